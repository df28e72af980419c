use std::io::Write;
use std::net::TcpStream;

use records::Recording;
use vocabulary::Input;

use super::browser::{ENTER, TAB};
use super::{Console, NAME, WORDS};
use crate::support::Home;

#[test]
fn a_coach_starts_a_session_by_keyboard_and_steps_in_and_it_all_replays() {
    let home = Home::new();
    let console = Console::start(&home);
    let mut browser = console.browse(&home, "/review");
    browser.type_in("#adding [name=name]", &format!("{NAME}{ENTER}"));
    browser.until_text(".notice", NAME);
    browser.choose("Live");
    browser.assert_sound();
    browser.tab_to("[name=learner]");
    browser.press(&format!("Z{TAB}Breaking"));
    browser.tab_to("[name=skips_briefing]");
    browser.press(&format!(" {TAB} {TAB}3{ENTER}"));
    browser.until_text("#clock", "Playing");
    browser.until_text("main > header", NAME);

    browser.tab_to("#pause");
    browser.press(ENTER);
    browser.until_text("#pause", "Resume");
    browser.click("#beforehand summary");
    browser.click("#veto");
    browser.until_text("#toast", "Vetoed");
    browser.click("#effects summary");
    for (field, text, said) in [
        ("#say-text", WORDS, "will say it"),
        ("#mark-text", WORDS, "Marked at"),
        ("#set-text", "not such(host)", "Sent."),
    ] {
        browser.type_in(field, &format!("{text}{ENTER}"));
        browser.until_text("#toast", said);
    }
    browser.click("#change-host summary");
    browser.replace("#value-alliance-host-learner", &format!("7{ENTER}"));
    browser.until_text("#toast", "when you resume");
    browser.choose("Bow");
    browser.click("#supply");
    browser.until_text("#toast", "Supplied");
    browser.click("#pause");
    browser.until_text("#feed", &format!("The coach says “{WORDS}”"));
    browser.until_text("#feed", "refused");
    browser.until_text("#feed", "The learner bowed");
    browser.type_in("#typed-text", &format!("{WORDS}{ENTER}"));
    browser.until_text("#feed", &format!(": “{WORDS}"));
    browser.until("document.querySelector('#viewer img').naturalWidth > 0");

    // Options come and go, so a coach pauses to choose among them.
    let has_option = "document.querySelector('[id^=veto-]') !== null";
    while {
        browser.until(has_option);
        browser.click("#pause[value=pause]");
        browser.until_text("#pause", "Resume");
        browser.run("location.reload()");
        browser.until_text("#pause", "Resume");
        browser.run(&format!("return {has_option}")) != true
    } {
        browser.click("#pause[value=resume]");
    }
    browser.assert_sound();
    for (button, said) in [("[id^=force-]", "Forced"), ("[id^=veto-]", "Vetoed")] {
        browser.tab_to(button);
        browser.press(ENTER);
        browser.until_text("#toast", said);
    }
    browser.click("#pause");
    browser.until_text("#pause", "Pause");
    browser.click("#stop");
    browser.agree();
    browser.until_text("tbody", "Stopped");
    browser.until_text("tbody", NAME);

    let path = home.recordings().pop().unwrap();
    home.run(&format!("replay {} --verify", path.display())).ok();
    let recording = Recording::open(&path).unwrap();
    let commands = recording.inputs().filter(|(_, input)| matches!(input, Input::Coach(_)));
    let commands: Vec<_> =
        commands.map(|(_, input)| serde_json::to_value(input).unwrap()["command"].clone()).collect();
    assert_eq!(commands, ["veto", "say", "set", "set", "supply", "supply", "force", "veto"]);
    assert!(
        recording.heading.start.seed == 3 && recording.marks.iter().any(|mark| mark.text.contains(WORDS))
    );

    browser.click("tbody a");
    browser.until_text("#transcript", &format!("asked the coach to say “{WORDS}”"));
    browser.assert_sound();
}

#[test]
fn a_session_goes_on_past_stalled_browsers_and_a_second_console_says_who_has_the_room() {
    let home = Home::new();
    let (mut first, second) = (Console::start(&home), Console::start(&home));
    let start = "scenario=breaking-bread&simulated=passive";
    assert_eq!(first.send("POST /live/start", start).0, 303);
    first.until_clock(0);
    // These ask for far more than a socket holds, and never read any of it.
    let requests =
        format!("GET /tune/text?file=games/authority.rules HTTP/1.1\r\nHost: {}\r\n\r\n", first.address)
            .repeat(150);
    let stalled = ["GET /live/pa", &requests].map(|text| {
        let mut stream = TcpStream::connect(&first.address).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    });
    let (status, refusal) = second.send("POST /live/start", start);
    let holder = format!("in use by the coach's console (process {})", first.running.child.id());
    assert!(status == 400 && refusal.contains(&holder), "{refusal}");
    assert_eq!(second.send("POST /review/learners", "name=Ana").0, 303);
    assert!(first.send("GET /review", "").1.contains("Ana"));
    first.until_clock(2);

    first.running.signal("INT");
    first.running.finish().ok();
    drop(stalled);
    assert!(second.send("GET /review/sessions", "").1.contains("Stopped"));
    assert_eq!(second.send("POST /live/start", start).0, 303);
}
