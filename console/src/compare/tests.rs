use session::Run;

use super::statistics::{Comparison, Interval, Measure};

fn runs(each: impl IntoIterator<Item = (&'static str, u32)>) -> Vec<Run> {
    let run = |(seed, (outcome, hints)): (u64, (&str, u32))| Run {
        seed,
        outcome: outcome.into(),
        hints,
        ..Run::default()
    };
    (0..).zip(each).map(run).collect()
}

fn measure(first: &[Run], second: &[Run], title: &str) -> Measure {
    let comparison = Comparison::of([("A", first), ("B", second)], &[]);
    let mut measures = comparison.topics.into_iter().flat_map(|topic| topic.measures);
    measures.find(|measure| measure.title == title).unwrap()
}

#[track_caller]
fn assert_near(interval: Interval, expected: [f64; 3]) {
    let found = [interval.mean, interval.low, interval.high];
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 2e-3), "{found:?}");
}

/// The expected figures are SciPy's: `ttest_1samp`, `ttest_rel` and `binomtest(...).proportion_ci(method="wilson")`.
#[test]
fn intervals_agree_with_scipy() {
    let first =
        runs([1, 4, 9, 2, 7, 12, 3, 6, 10, 5].map(|hints| (if hints > 8 { "peace" } else { "war" }, hints)));
    let second = runs([2, 6, 9, 3, 9, 13, 5, 6, 11, 7].map(|hints| ("war", hints)));
    let hints = measure(&first, &second, "Hints in a session");
    assert_near(hints.sides[0], [5.9, 3.3218, 8.4782]);
    assert_near(hints.difference, [1.2, 0.6357, 1.7643]);
    // The sides' own intervals overlap widely: only the pairing shows the difference.
    assert_eq!(hints.verdict(), "more");
    let peace = measure(&first, &second, "Peace");
    assert_near(peace.sides[0], [0.3, 0.1078, 0.6032]);
    assert_near(peace.sides[1], [0.0, 0.0, 0.2775]);
}

#[test]
fn runs_are_paired_by_seed_in_whatever_order_they_finished() {
    let (first, mut second) =
        (runs((0..6).map(|hints| ("war", hints))), runs((1..5).map(|hints| ("war", hints))));
    second.reverse();
    let hints = measure(&first, &second, "Hints in a session");
    assert_eq!(hints.pairs, 4);
    assert_near(hints.difference, [1.0; 3]);
}

#[test]
fn equal_shares_are_called_different_about_one_time_in_twenty_at_most() {
    let mut state = 7_u64;
    let mut draw = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (if (state >> 33) % 10 < 3 { "peace" } else { "war" }, 0)
    };
    let mut side = || runs((0..40).map(|_| draw()));
    let false_alarms = (0..1000).filter(|_| measure(&side(), &side(), "Peace").is_clear()).count();
    assert!((25..=70).contains(&false_alarms), "{false_alarms} in 1000");
}

#[test]
fn no_runs_or_one_print_no_nonsense_and_still_say_that_learners_are_simulated() {
    for count in [0, 1] {
        let some = runs((0..count).map(|hints| ("war", hints)));
        let text = Comparison::of([("A", &some), ("B", &some)], &[]).to_string();
        assert!(
            text.contains("simulated learners") && !text.contains("NaN") && !text.contains("inf"),
            "{text}"
        );
    }
}
