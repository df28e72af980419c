use serde_json::{Value, json};
use vocabulary::assessment::{Grade, Verdict};
use vocabulary::setting::CastMember;

use super::*;
use crate::learners::tests::{Room, events, heading};

fn said(t: f64, text: &str, act: &str) -> Value {
    json!({ "event": "signal", "t": t, "signal": "speech", "text": text, "act": act })
}

fn reason(rule: &str, weight: f64, always: bool) -> Value {
    json!({ "rule": rule, "weight": weight, "at": "a.rules:1", "always": always })
}

/// Ada's answer to the apology at `t`.
fn answer(t: f64, refused: bool, reasons: &[Value], against_rival: &[Value]) -> Value {
    json!({
        "event": "move", "t": t + 0.5, "actor": "ada", "move": "some_move", "game": "g",
        "told": if refused { "won't hear of it" } else { "lets it go" },
        "answers": { "t": t, "actor": "learner", "name": "apologize", "refused": refused },
        "volition": 1, "drama": 0, "pedagogy": 0, "reasons": reasons,
        "instead_of": [{ "move": "other_move", "volition": 0, "reasons": against_rival }],
    })
}

/// Two junctures, at 10 s and 20 s, and an apology that fails in the first and works outside any.
fn account() -> Account {
    let proud = reason("They are proud", 2.0, false);
    let story = [
        json!({ "event": "climate", "t": 0.0, "tension": 20, "trust": { "ada": 50 } }),
        said(10.0, "Sorry <b>about</b> that", "apologize"),
        json!({ "event": "reading", "t": 10.0, "readers": ["ada"], "actor": "learner", "as": "apologize", "rule": "An apology is for the wronged" }),
        json!({ "event": "reading", "t": 10.0, "readers": ["ada"], "actor": "learner", "as": "comfort", "rule": "An apology is for the wronged" }),
        answer(
            10.0,
            true,
            &[reason("They could refuse", 9.0, true), proud.clone()],
            &[reason("The wrong is still going on", -6.0, false), reason("They like you", 3.0, false)],
        ),
        json!({ "event": "line", "t": 11.0, "speaker": "ada", "text": "Words!", "end": 12.0 }),
        json!({ "event": "climate", "t": 11.0, "tension": 70, "trust": { "ada": 30 } }),
        json!({ "event": "signal", "t": 20.0, "signal": "calm_down", "to": "ada", "confidence": 0.3 }),
        said(40.0, "I am sorry", "apologize"),
        answer(40.0, false, &[reason("Things have been put right", 5.0, false), proud], &[]),
    ];
    let judged = events(&[Verdict::Poor, Verdict::Good], "peace").into_iter().map(|event| json!(event));
    let timed = |event: Value| {
        (Time::at_or_after(event["t"].as_f64().unwrap()), serde_json::from_value(event).unwrap())
    };
    let mut events: Vec<(Time, Event)> = story.into_iter().chain(judged).map(timed).collect();
    events.sort_by_key(|(time, _)| *time);
    let ada = CastMember { id: "ada".into(), name: "Ada".into(), height_m: 1.7, called: Vec::new() };
    let setting = Setting { title: "A Test".into(), cast: vec![ada], ..Setting::default() };
    Account::new(Heading::new(&Default::default()), setting, events, Time::at_or_after(99.0))
}

#[test]
fn a_juncture_says_what_was_done_how_it_was_taken_and_why() {
    let review = account().review();
    let [first, second] = &review.junctures[..] else { panic!("{:?}", review.junctures) };
    let [reading, answer] = &first.acts[0].responses[..] else { panic!("{:?}", first.acts) };
    assert_eq!(first.acts[0].text, "You said: “Sorry <b>about</b> that”");
    assert_eq!(reading.text, "Ada took it this way: An apology is for the wronged.");
    assert_eq!(
        (answer.text.as_str(), answer.reply.as_ref().unwrap().text.as_str()),
        ("Ada won't hear of it.", "Words!")
    );
    assert_eq!(answer.because, ["The wrong is still going on.", "They are proud."]);
    assert_eq!(first.trust[0].text, "Ada trusted you much less afterwards.");
    assert_eq!(first.spoken.last().unwrap(), "What would have worked: Name the feeling.");
    assert_eq!(second.acts[0].text, "You made a calming motion to Ada.");
    assert!(second.acts[0].doubt().is_some() && second.trust.is_empty());
}

#[test]
fn the_same_act_refused_and_accepted_is_explained_by_what_differed() {
    let review = account().review();
    let [lesson] = &review.lessons[..] else { panic!("{:?}", review.lessons) };
    assert_eq!(lesson.title, "An apology worked at one moment, and not at another");
    assert_eq!(lesson.refused[0].responses[0].because, ["The wrong is still going on."]);
    assert_eq!(lesson.accepted.as_ref().unwrap().responses[0].because, ["Things have been put right."]);
    let text = review.text();
    assert!(text.contains("Why: Things have been put right.") && !text.contains('_'), "{text}");
}

#[test]
fn every_claim_points_to_its_event_and_the_record_has_it() {
    fn claims<'a>(value: &'a Value, found: &mut Vec<&'a Value>) {
        found.extend(value.get("event").map(|_| value));
        let inner = value.as_object().into_iter().flat_map(|object| object.values());
        inner.chain(value.as_array().into_iter().flatten()).for_each(|inner| claims(inner, found));
    }
    let (account, mut found) = (account(), Vec::new());
    let review = account.review();
    let told = json!([review.junctures, review.lessons, review.scorecard, review.ending]);
    claims(&told, &mut found);
    assert!(found.len() > 12);
    for claim in found {
        let place = claim["event"].as_u64().unwrap() as usize;
        assert!(claim.get("t").is_none_or(|t| *t == json!(account.events[place].1)["t"]), "{claim}");
        assert!(review.record.iter().any(|entry| entry.event == place), "{claim}");
    }
}

#[test]
fn what_is_disputed_is_not_observed_and_the_scorecard_follows() {
    let mut account = account();
    assert_eq!(account.review().scorecard[0].grade, Grade::PartlyTrained);
    account.dispute(None, 10.0).unwrap();
    let review = account.review();
    let (juncture, score) = (&review.junctures[0], &review.scorecard[0]);
    assert_eq!((juncture.result, juncture.original), (Verdict::NotObserved, Some(Verdict::Poor)));
    assert!(!juncture.spoken.concat().contains("Sorry") && juncture.acts[0].is_disputed);
    assert_eq!(
        (score.grade, score.original, score.text.as_str()),
        (Grade::Trained, Some(Grade::PartlyTrained), "You kept it.")
    );
}

#[test]
fn a_misheard_act_excuses_a_missed_moment_and_only_the_one_that_it_fell_in() {
    let mut account = account();
    for (_, event) in &mut account.events {
        if let Event::Juncture(judged) = event {
            (judged.result, judged.evidence) = (Verdict::Missed, Vec::new());
        }
    }
    account.dispute(None, 20.0).unwrap();
    let results: Vec<Verdict> = account.review().junctures.iter().map(|it| it.result).collect();
    assert_eq!(results, [Verdict::Missed, Verdict::NotObserved]);
}

#[test]
fn a_refusal_is_not_pinned_on_an_act_that_only_came_before_it() {
    let mut account = account();
    let unprovoked =
        serde_json::from_value(answer(41.0, true, &[reason("They were ignored", 5.0, true)], &[])).unwrap();
    account.events.insert(account.events.len() - 2, (Time::at_or_after(41.5), unprovoked));
    let review = account.review();
    assert_eq!(
        (review.lessons[0].refused.len(), &review.setbacks[0].because[..]),
        (1, &["They were ignored.".to_owned()][..])
    );
}

#[test]
fn progress_runs_up_to_this_session_and_no_further() {
    let (room, mut account) = (Room::new(), account());
    let ben = room.add("Ben");
    room.play(&ben, &[Verdict::Poor; 3]);
    account.heading = heading(&ben);
    account.skills = vec![Skill { name: "calming".into(), title: "Calming".into(), meaning: String::new() }];
    room.file(&account.heading, &events(&[Verdict::Poor, Verdict::Good], "peace"));
    room.play(&ben, &[Verdict::Good]);
    account.consult(&room.store).unwrap();
    let review = account.review();
    assert_eq!((review.learner.as_deref(), review.sessions.len()), (Some("Ben"), 2));
    assert_eq!(review.progress[0].spoken.as_deref(), Some("Calming: better than before."));
    account.dispute(Some(&room.store), 10.0).unwrap();
    assert_eq!((account.review().progress[0].after.unwrap().judgements, room.evidence(&ben)), (4, 5));
}

#[test]
fn a_session_that_breaks_off_anywhere_still_has_a_review() {
    let whole = account();
    for count in 0..whole.events.len() {
        let length = whole.events[count].0;
        let review = Account { events: whole.events[..count].to_vec(), length, ..whole.clone() }.review();
        assert!(review.outcome.is_none() && review.text().contains("incomplete"));
    }
}
