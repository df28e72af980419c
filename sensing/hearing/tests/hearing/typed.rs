use hearing::Understanding;
use vocabulary::Signal;

use crate::support::{bundle, setting};

fn understanding() -> Understanding {
    Understanding::new(&bundle(), Some(&setting()), "en").unwrap()
}

/// The acts with the main one first, then `@addressee`, `#topic` and `=object`.
fn summary(signal: &Signal) -> String {
    let marked = [("@", &signal.to), ("#", &signal.words.topic), ("=", &signal.words.object)];
    let marked = marked.into_iter().filter_map(|(mark, value)| Some(format!("{mark}{}", value.as_ref()?)));
    signal.acts().map(str::to_owned).chain(marked).collect::<Vec<_>>().join(" ")
}

/// Each line is `text => summary`, and must hold as written, in capitals, and with no punctuation.
fn check(cases: &str) {
    let (mut understanding, mut wrong) = (understanding(), Vec::new());
    for (text, wanted) in cases.lines().filter_map(|line| line.trim().split_once(" => ")) {
        let bare: String = text.to_lowercase().chars().filter(|it| !it.is_ascii_punctuation()).collect();
        for text in [text, &text.to_uppercase().replace('\'', "’"), &bare] {
            let got = summary(&understanding.typed(text, 0.0).unwrap().unwrap());
            if got != wanted {
                wrong.push(format!("{text} => {got}, not {wanted}"));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn short_commands() {
    check(
        "Yes. => agree
        No! => refuse
        No, no, no. => refuse
        STOOOP!!! => stop
        Hey, stop! => stop
        No, stop! => stop refuse
        Hmmm... => backchannel
        Uh-huh. => backchannel
        No, thanks. => refuse
        No problem. => reassure
        Okay, bye. => farewell
        Help! => call_help
        Seven. => other
        The kettle is made of copper. => other",
    );
}

#[test]
fn negation_undoes_an_act() {
    check(
        "Don't stop. => order
        Please don't stop! => request
        I'm not sorry. => refuse
        I'm really not sorry about any of it. => refuse
        I don't really agree with that. => refuse
        I don't think that's true. => refuse
        You aren't wrong about that. => agree
        I'm never going to hit you. => reassure
        Why don't you just stop? => stop
        I can't thank you enough for this. => thank
        Don't move, stop! => stop",
    );
    let mut understanding = understanding();
    for text in [
        "Don't ever stop",
        "I never said stop",
        "You don't have to stop",
        "do not stop the car",
        "never stop",
    ] {
        let signal = understanding.typed(text, 0.0).unwrap().unwrap();
        assert!(signal.acts().all(|act| act != "stop"), "{text}");
    }
}

#[test]
fn an_utterance_holds_several_acts() {
    check(
        "Sorry, sir. Put that down. => order apologize @oren #drop
        Hello, my name is Dana. => introduce greet
        Thank you, goodbye. => farewell thank
        I can see you're angry. Please sit down. => request acknowledge
        Calm down, nobody is going to hurt you. => calm reassure
        Put the cup down and step back. => order #drop =cup
        Stop or I'll shoot! => threaten
        Good morning! How are you? => greet ask #wellbeing",
    );
}

#[test]
fn addressee_topic_and_object() {
    check(
        "Mira, bring me the lantern. => order @mira #fetch =lamp
        Can I have the mug, Teo? => request @teo #fetch =cup
        Pass me the green apple, please. => request #fetch =green_apple
        Give me an apple. => order #fetch =apple
        Give me the cup back. => order #give_back =cup
        Old man, come here! => order @oren #come
        Hello, Mira. => greet @mira
        Where is Mira? => ask #place
        Give the cup to Oren. => order =cup
        Could you step back, madam? => request @mira #move_back
        What's your name? => ask #name
        Sorry, what did you say? => ask apologize #repeat
        What am I meant to do now? => ask #what_to_do
        I'll take the lantern. => take =lamp
        Look at this mug. => show =cup
        Here, take this cup. => offer =cup
        I'll put the lantern down. => put_down =lamp
        Walk forward. => travel #forward
        Turn right. => travel #right
        Turn around. => travel #around",
    );
}

#[test]
fn wording_sets_politeness() {
    let mut understanding = understanding();
    let texts = [
        "Shut up and sit the hell down.",
        "Sit down.",
        "Sit down, please.",
        "Could you please sit down, sir?",
    ];
    let values = texts.map(|text| understanding.typed(text, 0.0).unwrap().unwrap().words.politeness.unwrap());
    assert!(values.is_sorted_by(|a, b| a < b) && values[1] < 0.0 && values[2] > 0.0, "{values:?}");
}

#[test]
fn odd_text_is_other_and_blank_text_is_nothing() {
    let mut understanding = understanding();
    assert_eq!(understanding.typed(" \t", 0.0).unwrap(), None);
    for text in ["?!", "'", "*", "\u{0}", "🙂", &"x".repeat(5_000), &"table ".repeat(500)] {
        assert_eq!(summary(&understanding.typed(text, 0.0).unwrap().unwrap()), "other", "{text:.20}");
    }
}

#[test]
fn a_script_keeps_what_it_says_and_gains_the_rest() {
    let mut signal = Signal::new(Signal::SPEECH, 2.0);
    signal.words.text = Some("Mira, bring me the cup.".into());
    let mut stated = signal.clone();
    stated.words.act = Some("greet".into());
    let mut understanding = understanding();
    understanding.complete(&mut signal).unwrap();
    understanding.complete(&mut stated).unwrap();
    assert_eq!((summary(&signal).as_str(), signal.t), ("order @mira #fetch =cup", 2.0));
    assert_eq!(summary(&stated), "greet @mira =cup");
}

#[test]
fn only_its_own_words_end_the_scene() {
    check(
        "End the scene. => end_scene
        Please stop the scene! => end_scene
        I'm sorry, I want to end the scene right now please. => end_scene
        Stop! => stop
        Stop it. => stop",
    );
    let mut understanding = understanding();
    for said in [
        "Don't end the scene.",
        "Stop making a scene!",
        "End this now.",
        "Stop the search.",
        "And the scene that we found there was awful.",
    ] {
        let signal = understanding.typed(said, 0.0).unwrap().unwrap();
        assert!(signal.acts().all(|act| act != "end_scene"), "{said}");
    }
}
