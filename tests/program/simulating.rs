//! `simulate`, and what the scenarios must show over many seeds.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Home;

const MANY: usize = 200;
const GRADED: [&str; 4] = ["breaking-bread", "front-desk", "missing-person", "checkpoint"];

/// From the best to the two worst.
fn outcomes(scenario: &str) -> [&'static str; 5] {
    let [bad, worst] = if scenario == "checkpoint" { ["scatter", "riot"] } else { ["expelled", "violence"] };
    ["cooperation", "compliance", "withdrawal", bad, worst]
}

fn runs(scenario: &str, count: usize, flags: &str) -> Vec<Value> {
    let runs = Home::new().run(&format!("simulate {scenario} --runs {count} --json {flags}")).json();
    assert_eq!(runs.len(), count);
    runs
}

fn share(runs: &[Value], outcomes: &[&str]) -> f64 {
    runs.iter().filter(|run| outcomes.iter().any(|outcome| run["outcome"] == *outcome)).count() as f64
        / runs.len() as f64
}

/// The share of `cooperation`, which is printed for the record.
fn cooperation(scenario: &str, learner: &str, all: &mut Vec<Value>) -> f64 {
    let runs = runs(scenario, MANY, &format!("--as {learner}"));
    let shares =
        outcomes(scenario).map(|outcome| format!("{outcome} {:.1}%", 100.0 * share(&runs, &[outcome])));
    println!("{scenario} {learner}: {}", shares.join(", "));
    all.extend_from_slice(&runs);
    share(&runs, &["cooperation"])
}

#[test]
fn tact_wins_and_doing_nothing_ends_badly_whatever_the_threads() {
    let tactful = runs("breaking-bread", 4, "--as tactful --seed 1");
    assert!(share(&tactful, &["cooperation"]) >= 0.75);
    assert_eq!(runs("breaking-bread", 2, "--as tactful --seed 3 --jobs 1"), tactful[2..]);
    for scenario in &GRADED[1..] {
        assert_eq!(share(&runs(scenario, 2, "--as tactful"), &["cooperation"]), 1.0, "{scenario}");
    }
    for scenario in GRADED {
        assert_eq!(share(&runs(scenario, 2, "--as passive"), &outcomes(scenario)[3..]), 1.0, "{scenario}");
    }
}

#[test]
fn it_records_only_on_request_and_compares_two_strategies() {
    let home = Home::new();
    let compared =
        home.run("simulate breaking-bread --runs 2 --duration 20 --as passive --strategy guided,off").ok();
    assert!(compared.stdout.contains("simulated") && home.recordings().is_empty(), "{}", compared.stdout);
    let recording = "simulate breaking-bread --runs 1 --seed 5 --duration 20 --record kept";
    assert!(home.run(recording).ok().stdout.contains("stopped"));
    home.run("replay --verify kept/breaking-bread-tactful-apprenticeship-5.mcap").ok();
    home.run(recording).refused(&["exists already"]);
}

#[test]
fn an_unknown_learner_strategy_or_skill_is_named_with_the_nearest() {
    for (flag, meant) in
        [("--as tactfull", "tactful"), ("--strategy guidd", "guided"), ("--weak raport", "rapport")]
    {
        let outcome = Home::new().run(&format!("simulate breaking-bread {flag}"));
        assert!(
            outcome.status == Some(1) && outcome.stderr.contains(&format!("`{meant}`")),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
#[ignore = "200 sessions for each learner"]
fn breaking_bread_rewards_tact_alone() {
    let (orders, [shortest_s, longest_s]) = rewards_tact_alone("breaking-bread");
    assert!(orders >= 150 && shortest_s >= 120.0 && longest_s <= 600.0);
}

#[test]
#[ignore = "200 sessions for each learner"]
fn the_front_desk_rewards_tact_alone() {
    rewards_tact_alone("front-desk");
}

#[test]
#[ignore = "200 sessions for each learner"]
fn the_search_for_a_missing_person_rewards_tact_alone() {
    rewards_tact_alone("missing-person");
}

#[test]
#[ignore = "200 sessions for each learner"]
fn the_checkpoint_rewards_tact_alone() {
    rewards_tact_alone("checkpoint");
}

/// The two learners differ only in their harsh orders.
#[test]
#[ignore = "800 sessions"]
fn a_provocateur_and_harsh_orders_each_make_a_riot_more_likely() {
    let riots = |has_provocateur: bool, learner: &str| {
        let (home, settings) =
            (Home::new(), include_str!("../../content/scenarios/checkpoint/scenario.toml"));
        let fixed =
            settings.replace("provocateur = [true, false]", &format!("provocateur = {has_provocateur}"));
        home.write("edits/scenarios/checkpoint/scenario.toml", fixed);
        let command = format!("simulate checkpoint --runs {MANY} --json --content edits --as {learner}");
        let share = share(&home.run(&command).json(), &["riot"]);
        println!("provocateur {has_provocateur}, {learner}: riot {:.1}%", 100.0 * share);
        share
    };
    let [[neither, harsh], [provoked, both]] =
        [false, true].map(|has_provocateur| ["plodding", "domineering"].map(|it| riots(has_provocateur, it)));
    assert!(provoked > neither + 0.1 && harsh > neither + 0.1 && both >= provoked.max(harsh));
}

/// Gives how many different orders of moves the tactful learner met, and the shortest and the longest session.
fn rewards_tact_alone(scenario: &str) -> (usize, [f64; 2]) {
    let mut all = Vec::new();
    assert!(cooperation(scenario, "tactful", &mut all) >= 0.7);
    let orders: BTreeSet<String> = all.iter().map(|run| run["moves"].to_string()).collect();
    assert!(
        cooperation(scenario, "passive", &mut all) <= 0.1
            && share(&all[MANY..], &outcomes(scenario)[3..]) >= 0.7
    );
    for (learner, most) in [("domineering", 0.1), ("pleaser", 0.1), ("random", 0.15)] {
        assert!(cooperation(scenario, learner, &mut all) <= most, "{learner}");
    }
    for learner in ["tactful:voice", "tactful:body"] {
        assert!(cooperation(scenario, learner, &mut all) >= 0.4, "{learner}");
    }
    cooperation(scenario, "novice", &mut all);
    let lengths = || all.iter().filter_map(|run| run["duration_s"].as_f64());
    let (shortest, longest) = (lengths().fold(f64::MAX, f64::min), lengths().fold(0.0, f64::max));
    println!("{} orders of moves; from {shortest:.0} s to {longest:.0} s", orders.len());
    assert!(outcomes(scenario).iter().all(|outcome| share(&all, &[outcome]) > 0.0));
    (orders.len(), [shortest, longest])
}

#[test]
#[ignore = "200 sessions for each act"]
fn repeating_any_one_act_wins_nothing() {
    let signals = "wave point beckon dismiss stop calm_down reach offer raise_hand hands_up shrug clap thumbs_up \
        hand_on_heart aim bow crouch arms_crossed hands_on_hips turn_away approach retreat nod head_shake smile frown \
        brows_raised raised_voice";
    let acts = "greet farewell thank apologize agree refuse say_stop calm reassure acknowledge explain set_limit \
        call_help ask request order say_offer introduce praise insult threaten backchannel other";
    for act in signals.split(' ').chain(acts.split(' ')) {
        for scenario in GRADED {
            assert!(
                cooperation(scenario, &format!("repeat:{act}"), &mut Vec::new()) <= 0.15,
                "{scenario} {act}"
            );
        }
    }
}

#[test]
#[ignore = "400 sessions for each skill"]
fn a_weak_skill_gets_more_practice_and_a_skilled_learner_less_coaching() {
    let skills = "reading_cues perspective managing rapport self_control self_awareness affordances";
    for skill in skills.split(' ') {
        let met = |strategy: &str| {
            let runs = runs("breaking-bread", MANY, &format!("--weak {skill} --strategy {strategy}"));
            let junctures = runs.iter().flat_map(|run| run["junctures"].as_array().unwrap());
            junctures
                .filter(|juncture| juncture["skills"].as_array().unwrap().contains(&skill.into()))
                .count() as f64
        };
        let ratio = met("apprenticeship") / met("off");
        println!("weak in {skill}: {ratio:.2} times the junctures");
        assert!(ratio >= 1.3);
    }
    let hints = |mastery: f64| {
        let runs = runs("breaking-bread", MANY, &format!("--as novice --mastery {mastery}"));
        runs.iter().filter_map(|run| run["hints"].as_f64()).sum::<f64>() / MANY as f64
    };
    let (unskilled, skilled) = (hints(0.2), hints(0.85));
    println!("remarks from the coach: {unskilled:.1} at mastery 0.2, {skilled:.1} at 0.85");
    assert!(skilled < unskilled / 2.0);
}
