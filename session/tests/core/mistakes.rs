//! Mistakes in content. Each file in `invalid/` holds one kind, and under each faulty line a comment
//! `#> underlined text :: words of the message or its help`.

use vocabulary::Diagnostic;

use super::*;

const PATH: &str = "scenarios/test/mistake.rules";
const SCENARIO: &str = "set = \"square\"\n[learner]\nat = \"entrance\"\n[cast.ann]\nat = \"middle\"\n[props.apple]\non = \"stall\"\n";

/// The library, and none of the games, so that it reads quickly.
fn bundle(scenario: &str, rules: &str) -> Bundle {
    static SHARED: std::sync::LazyLock<Bundle> = std::sync::LazyLock::new(|| {
        texts(&in_project("content"))
            .into_iter()
            .filter(|(path, _)| !path.starts_with("scenarios") && !path.starts_with("games"))
            .collect()
    });
    let mut bundle = SHARED.clone();
    bundle.insert("scenarios/test/scenario.toml", scenario);
    bundle.insert(PATH, rules);
    bundle
}

fn findings(bundle: &Bundle) -> Vec<(usize, String, String)> {
    let describe = |found: Diagnostic| {
        let underlined =
            bundle.get(&found.span.path).unwrap().text[found.span.start..found.span.end].to_owned();
        (
            found.span.line(bundle),
            underlined,
            format!("{:?}: {} / {}", found.severity, found.message, found.help.unwrap_or_default()),
        )
    };
    session::check(bundle).diagnostics.into_iter().map(describe).collect()
}

#[test]
fn every_mistake_is_found_in_one_run_underlined_and_explained() {
    let fixtures = texts(&in_project("session/tests/core/invalid"));
    assert!(!fixtures.is_empty());
    for (name, text) in fixtures {
        let comments = text
            .lines()
            .enumerate()
            .filter_map(|(above, line)| Some((above, line.trim().strip_prefix("#> ")?.split_once(" :: ")?)));
        let (expected, found): (Vec<_>, _) = (comments.collect(), findings(&bundle(SCENARIO, &text)));
        assert_eq!(found.len(), expected.len(), "{name}: {found:#?}");
        for ((line, underlined, said), (expected_line, (text, words))) in found.iter().zip(expected) {
            assert!(
                *line == expected_line && underlined == text && said.contains(words),
                "{name}:{line}: `{underlined}`: {said}"
            );
        }
    }
}

#[test]
fn mistakes_in_a_scenario_are_underlined_too() {
    let check = |from: &str, to: &str, underlined: &str, words: &str| {
        let found = findings(&bundle(&SCENARIO.replace(from, to), ""));
        assert!(found.len() == 1 && found[0].1 == underlined && found[0].2.contains(words), "{found:?}");
    };
    check("square", "sqare", "\"sqare\"", "did you mean `square`?");
    check("middle", "midle", "\"midle\"", "did you mean `middle`?");
    check("stall", "shop", "\"shop\"", "no fixture, place or character");
    check("cast.ann", "cast.Ann", "Ann", "small letter");
    check("props.apple", "props.ann", "ann", "two things are called");
    check("set =", "games = [\"chess\"]\nset =", "\"chess\"", "no game called");
    check("on =", "onn =", "onn", "unknown field");
}

#[test]
fn a_slip_in_the_scenario_hides_none_in_the_rules() {
    let found = findings(&bundle(&SCENARIO.replace("middle", "midle"), "start\n hungrey(ann)"));
    assert_eq!(
        found.iter().map(|(_, underlined, _)| underlined.as_str()).collect::<Vec<_>>(),
        ["hungrey", "\"midle\""]
    );
}

#[test]
fn a_norm_with_too_many_ways_to_atone_is_warned_of() {
    let is_warned = |count: usize| {
        let ways = " atoned 1% by wave(X)\n".repeat(count);
        let rules = format!("norm waving faux_pas \"waving\"\n on wave(X)\n{ways}");
        let found = findings(&bundle(SCENARIO, &rules));
        found.iter().any(|(.., said)| said.starts_with("Warning: only the first 64"))
    };
    assert!(is_warned(65) && !is_warned(64));
}

#[test]
fn a_file_of_nonsense_gets_a_list_of_bounded_length() {
    let found = findings(&bundle(SCENARIO, &"no sense here\n".repeat(9000)));
    assert!(found.len() == 201 && found[200].2.contains("8800 more"), "{:?}", found.last());
}

#[test]
fn triggers_that_run_away_are_reported_and_the_session_goes_on() {
    let flip_flop = "status lit\ntrigger \"Light\"\n when not lit\n then lit\ntrigger \"Douse\"\n when lit\n then not lit";
    let doubling =
        "event echo\ntrigger \"Echo\"\n on echo\n when elapsed >= 0\n then echo and echo\nstart\n echo";
    for (rules, culprit) in
        [(flip_flop, "\"Light\" (scenarios/test/mistake.rules:2)"), (doubling, "\"Echo\"")]
    {
        let bundle = bundle(SCENARIO, rules);
        assert!(
            findings(&bundle).iter().any(|(.., said)| said.starts_with("Error") && said.contains(culprit)),
            "{:?}",
            findings(&bundle)
        );
        let mut session =
            Session::new(&Start { bundle, scenario: "test".into(), ..Start::default() }).unwrap();
        assert_eq!(
            wait(&mut session, 3).iter().filter(|event| matches!(event, Event::Notice { .. })).count(),
            1
        );
    }
}

/// Lines of every kind are damaged, dropped and moved, and whatever is still accepted is played.
#[test]
fn no_damage_to_real_content_panics_or_hangs() {
    let mut sources = texts(&in_project("docs/examples"));
    sources.retain(|(path, _)| path.ends_with(".rules"));
    let scenario = texts(&in_project("docs/examples/behaviours"))
        .into_iter()
        .find(|(path, _)| path == "scenario.toml")
        .unwrap()
        .1;
    let words: Vec<&str> =
        sources.iter().flat_map(|(_, text)| text.split_inclusive(|c: char| !c.is_alphanumeric())).collect();
    let (mut dice, mut played) = (Dice(11), 0);
    for round in 0..400 {
        let code: Vec<&str> = sources[round % sources.len()]
            .1
            .split_inclusive('\n')
            .filter(|line| !line.starts_with('#') && !line.trim().starts_with('"'))
            .collect();
        let code = code.concat().replace("    expect trace\n", "    expect elapsed >= 0\n");
        let mut pieces: Vec<&str> = code.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..=dice.roll().below(2) {
            let at = dice.roll().below(pieces.len());
            pieces[at] = [
                words[dice.roll().below(words.len())],
                pieces[dice.roll().below(pieces.len())],
                "",
                "learner, ",
            ][dice.roll().below(4)];
        }
        let report = session::check(&bundle(&scenario, &pieces.concat()));
        played += report.plans_passed;
    }
    assert!(played > 50, "only {played} plans ran");
}
