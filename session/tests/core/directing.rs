//! The director, the coach and the simulated learners, in Breaking Bread.

use session::{Run, Trials};
use vocabulary::COACH;
use vocabulary::assessment::{Grade, Judgement, Verdict};
use vocabulary::input::Intervention;
use vocabulary::lesson::{Abilities, Channels, Estimate, Intensity, Lesson};

use super::*;

fn kitchen(lesson: Lesson) -> Start {
    Start { scenario: "breaking-bread".into(), lesson, ..sandbox(1) }
}

fn with_strategy(name: &str) -> Lesson {
    Lesson { strategy: Some(name.into()), ..Lesson::default() }
}

fn knowing(mastery: impl Fn(&str) -> f64) -> Lesson {
    let estimate =
        |name: String| (name.clone(), Estimate { mastery: mastery(&name), uncertainty: 0.1, judgements: 9 });
    let skills = session::skills(&sandbox(0).bundle).into_iter().map(|skill| estimate(skill.name));
    Lesson { skills: skills.collect(), ..Lesson::default() }
}

fn all_events(lesson: Lesson, learner: &str, seed: u64) -> (Run, Vec<Event>) {
    let mut all = Vec::new();
    let run = Trials::new(&kitchen(lesson), learner).unwrap().watch(seed, |session, _, events| {
        assert_eq!(session.flaw(), None);
        all.extend_from_slice(events);
    });
    (run, all)
}

/// How the greeting is judged, when some inputs arrive while it is open.
fn greeting(lesson: Lesson, inputs: impl Fn(&Session) -> Vec<Input>) -> Judgement {
    let mut session = Session::new(&kitchen(Lesson { strategy: Some("off".into()), ..lesson })).unwrap();
    wait(&mut session, 7);
    let events = [session.step(&inputs(&session)), wait(&mut session, 12)].concat();
    let judged = |event| if let Event::Juncture(judgement) = event { Some(*judgement) } else { None };
    events.into_iter().find_map(judged).filter(|judgement| judgement.name == "greeting").unwrap()
}

fn coach(session: &mut Session, intervention: Intervention) -> Vec<Event> {
    session.step(&[Input::Coach(intervention)])
}

#[test]
fn a_verdict_points_to_its_signal_and_a_miss_says_what_would_have_worked() {
    let good = greeting(Lesson::default(), |session| vec![signal(session, "says greet")]);
    assert_eq!((good.result, &good.evidence[..]), (Verdict::Good, &[7.0][..]));
    let missed = greeting(Lesson::default(), |_| Vec::new());
    assert_eq!((missed.result, missed.would_have_worked.len()), (Verdict::Missed, 2));
}

#[test]
fn what_was_unsensed_or_doubtful_is_never_a_fault() {
    let deaf =
        greeting(Lesson::default(), |_| vec![Input::Sensing(Channels { voice: false, ..Channels::ALL })]);
    let mumbled = greeting(Lesson::default(), |session| vec![signal(session, "says other")]);
    let misheard = greeting(Lesson::default(), |session| {
        let Input::Signal(order) = signal(session, "says order") else { unreachable!() };
        vec![Signal { confidence: 0.35, ..*order }.into()]
    });
    assert_eq!([deaf.result, mumbled.result, misheard.result], [Verdict::NotObserved; 3]);
    assert_eq!(
        greeting(Lesson::default(), |session| vec![signal(session, "says order")]).result,
        Verdict::Poor
    );
}

#[test]
fn a_learner_with_no_voice_is_not_told_to_speak_and_needs_no_microphone() {
    let lesson =
        Lesson { abilities: Abilities { no_voice: true, ..Abilities::default() }, ..Lesson::default() };
    let missed = greeting(lesson, |_| vec![Input::Sensing(Channels { voice: false, ..Channels::ALL })]);
    assert_eq!(missed.result, Verdict::Missed);
    assert_eq!(missed.would_have_worked, ["Greet him back with the same gesture that he used."]);
}

#[test]
fn the_coach_speaks_over_nobody_and_says_less_to_a_skilled_learner() {
    let (lost, events) = all_events(with_strategy("guided"), "passive", 3);
    let line = |event: &Event| match event {
        Event::Line { t, speaker, end, .. } => Some((speaker == COACH, *t, *end)),
        _ => None,
    };
    let (coachs, others): (Vec<_>, Vec<_>) = events.iter().filter_map(line).partition(|line| line.0);
    assert!(coachs.len() > 8 && others.len() > 15);
    for (_, start, end) in coachs {
        assert!(others.iter().all(|(_, from, to)| *to <= start || *from >= end), "at {start}");
    }
    let hints = |lesson| all_events(lesson, "passive", 3).0.hints;
    let (new, skilled) = (hints(Lesson::default()), hints(knowing(|_| 0.85)));
    assert!(lost.hints > new && new > 2 * skilled, "{} {new} {skilled}", lost.hints);
}

#[test]
fn a_tactical_pause_holds_everyone_still_and_keeps_what_the_learner_does_in_it() {
    let mut session = Session::new(&kitchen(Lesson::default())).unwrap();
    while !session.stage().is_held {
        assert!(session.outcome().is_none());
        session.step(&[]);
    }
    let places = |session: &Session| session.stage().people.iter().map(|it| it.placement).collect::<Vec<_>>();
    let (before, mut events) = (places(&session), session.step(&[signal(&session, "says insult to host")]));
    while session.stage().is_held {
        assert_eq!(places(&session), before);
        events.extend(session.step(&[]));
    }
    assert_eq!(moves(&events).count(), 0);
    assert!(moves(&wait(&mut session, 1)).any(|made| made.name == "take_offence"));
}

#[test]
fn an_edit_keeps_what_the_learner_did_in_a_tactical_pause() {
    let mut session = Session::new(&kitchen(Lesson::default())).unwrap();
    while !session.stage().is_held {
        assert!(session.outcome().is_none());
        session.step(&[]);
    }
    session.step(&[signal(&session, "says insult to host")]);
    session.step(&[Input::Content { bundle: session.bundle().clone() }]);
    assert!(moves(&wait(&mut session, 3)).any(|made| made.name == "take_offence"));
}

#[test]
fn the_director_steers_to_a_weak_skill_with_moves_that_characters_want() {
    let weak = || knowing(|skill| if skill == "self_awareness" { 0.2 } else { 0.85 });
    let met = |strategy: &str| {
        let trials =
            Trials::new(&kitchen(Lesson { strategy: Some(strategy.into()), ..weak() }), "tactful").unwrap();
        let junctures = (1..4).flat_map(|seed| trials.run(seed).junctures);
        junctures.filter(|judgement| judgement.skills[0] == "self_awareness").count()
    };
    assert!(met("apprenticeship") >= 2 * met("off").max(2));
    let events = all_events(weak(), "tactful", 1).1;
    assert!(moves(&events).any(|made| made.actor != COACH && made.pedagogy > 3.0));
    assert!(moves(&events).any(|made| made.drama != 0.0));
    assert!(moves(&events).all(|made| made.volition >= 5.0));
}

#[test]
fn the_ceiling_of_intensity_is_kept() {
    let made =
        |intensity| all_events(Lesson { intensity, ..Lesson::default() }, "passive", 3).0.moves.join(", ");
    let [gentle, moderate, full] = [Intensity::Gentle, Intensity::Moderate, Intensity::Full].map(made);
    assert!(full.contains("raise_hammer") && full.contains("take_aim"), "{full}");
    assert!(
        moderate.contains("smash_plate")
            && !moderate.contains("raise_hammer")
            && !moderate.contains("take_aim")
    );
    assert!(gentle.contains("expel") && !gentle.contains("plate") && !gentle.contains("rifle"), "{gentle}");
}

#[test]
fn a_pleaser_fails_the_mission_and_a_stopped_session_is_not_graded() {
    let grade = |events: &[Event], name: &str| {
        events.iter().find_map(|event| match event {
            Event::Rubric(rubric) if rubric.name == name => Some(rubric.grade),
            _ => None,
        })
    };
    assert_eq!(grade(&all_events(Lesson::default(), "pleaser", 2).1, "mission"), Some(Grade::Ineffective));
    assert_eq!(grade(&all_events(Lesson::default(), "tactful", 2).1, "mission"), Some(Grade::Trained));
    for stop in ["time_out", "says end_scene"] {
        let mut session = Session::new(&kitchen(Lesson::default())).unwrap();
        wait(&mut session, 20);
        let events = session.step(&[signal(&session, stop)]);
        assert_eq!((session.outcome(), grade(&events, "mission")), (Some("stopped"), None));
    }
}

#[test]
fn a_simulated_learner_is_late_and_loses_some_signals() {
    let trials = Trials::new(&sandbox(0), "repeat:nod").unwrap();
    let (session, mut learner) = trials.begin(0);
    let stage_at = |step| vocabulary::Stage { time: vocabulary::Time(step), ..session.stage().clone() };
    let arrivals: Vec<u32> = (0..100_000).filter(|step| !learner.step(&stage_at(*step)).is_empty()).collect();
    let attempts = 100_000.0 / 30.0 / 3.27;
    assert!((0.8..0.9).contains(&(arrivals.len() as f64 / attempts)), "{}", arrivals.len());
    assert!(arrivals[0] >= 11);
}

#[test]
fn a_human_coach_can_speak_veto_force_set_and_supply() {
    let mut session = Session::new(&kitchen(with_strategy("off"))).unwrap();
    coach(&mut session, Intervention::Veto { name: "welcome".into(), actor: "host".into() });
    assert_eq!(moves(&wait(&mut session, 6)).count(), 0);
    let option = session.outlook().options.into_iter().find(|option| option.name == "welcome").unwrap();
    assert!(option.is_vetoed && !option.reasons.is_empty());

    let said = coach(&mut session, Intervention::Say { text: "<b>Look up</b>".into() });
    assert!(said.iter().any(|event| matches!(event, Event::Line { speaker, text, .. } if speaker == COACH && text == "<b>Look up</b>")));
    let forced = coach(&mut session, Intervention::Force { name: option.name, roles: option.roles });
    assert!(moves(&forced).any(|made| made.name == "welcome"));

    coach(&mut session, Intervention::Set { effects: "alliance(host, learner) = 77".into() });
    assert_eq!(session.outlook().characters[0].trust, Some(77.0));
    let Input::Signal(signal) = signal(&session, "says greet") else { unreachable!() };
    assert!(moves(&coach(&mut session, Intervention::Supply { signal })).any(|made| made.name == "warm_to"));

    for (effects, why) in [("aliance(host, learner) = 1", "did you mean `alliance`"), ("", "expected")] {
        let refused = coach(&mut session, Intervention::Set { effects: effects.into() });
        assert!(
            refused.iter().any(|event| matches!(event, Event::Notice { text, .. } if text.contains(why))),
            "{refused:?}"
        );
    }
}

#[test]
fn the_sandbox_shows_a_signal_as_mastered_once_it_has_been_given_twice() {
    let mut session = Session::new(&sandbox(0)).unwrap();
    let mastered = |session: &Session| -> Vec<String> {
        session
            .stage()
            .learner
            .mastered
            .iter()
            .filter(|(_, is_so)| *is_so)
            .map(|(name, _)| name.clone())
            .collect()
    };
    play(&mut session, &[("bow", 3), ("wave", 3)]);
    assert!(mastered(&session).is_empty() && session.stage().learner.mastered.len() == 5);
    play(&mut session, &[("wave", 1)]);
    assert_eq!(mastered(&session), ["wave"]);
}

#[test]
fn a_faulty_custom_or_strategy_is_named() {
    let refusal = |path: &str, from: &str, to: &str| {
        let mut start = kitchen(Lesson::default());
        let text = start.bundle.get(path).unwrap().text.replace(from, to);
        start.bundle.insert(path, &text);
        Session::new(&start).unwrap_err()[0].one_line(&start.bundle)
    };
    let (scenario, strategy) = ("scenarios/breaking-bread/scenario.toml", "strategies/apprenticeship.toml");
    assert!(refusal(scenario, "\"waving\"", "\"kissing\"").contains("`greeting` must be one of \"bowing\""));
    assert!(refusal(scenario, "\ntaboo =", "\ntabo =").contains("did you mean `taboo`"));
    assert!(refusal(strategy, "drama = 1.0", "drama = nan").contains("`drama` must be from 0 to 10"));
}
