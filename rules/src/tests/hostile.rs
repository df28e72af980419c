//! No text panics or hangs the reader.

use super::*;

/// Reads text in every way that this crate can, and runs whatever is accepted.
fn errors_in(text: &str) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let schema = Arc::new(schema(text, &mut diagnostics));
    Scope::check_definitions(&schema, &mut diagnostics);
    let mut facts = Facts::new(schema.clone(), 0);
    for block in lines(text, &mut Vec::new()).iter().filter(|line| line.keyword() == "trigger") {
        let Some(trigger) = Trigger::read(block, Scope::all_knowing(&schema), &mut diagnostics) else {
            continue;
        };
        for env in trigger.risen(&facts, &mut TriggerState::default()) {
            trigger.effects.iter().for_each(|effect| effect.apply(&mut facts, &env, EntitySet::EVERYONE));
        }
    }
    diagnostics
}

#[track_caller]
fn is_refused_for(text: &str, cause: &str) {
    let errors = errors_in(text);
    assert!(errors.iter().any(|error| error.message.contains(cause)), "{:?}", errors.first());
}

#[test]
fn each_limit_is_named() {
    is_refused_for(&format!("define d: {}1{}", "(".repeat(100), ")".repeat(100)), "nested more than 32");
    is_refused_for(&format!("define d: {}proud(ann)", "not ".repeat(100)), "nested more than 32");
    is_refused_for(&format!("define d: {}", "(".repeat(100_000)), "more than 400 words");
    is_refused_for(
        &(0..1000).map(|depth| format!("{}x\n", " ".repeat(depth))).collect::<String>(),
        "nested more than 32",
    );
    is_refused_for(&"#".repeat(2 << 20), "larger than 1 MB");
    is_refused_for("define a: b\ndefine b: a", "by way of itself");
    let doubling: String = (1..30).map(|n| format!("define d{n}: d{0} and d{0}\n", n - 1)).collect();
    is_refused_for(&format!("define d0: proud(ann)\n{doubling}"), "at most 600 parts");
    let doubling = format!("{}1{}", "random(".repeat(30), ", 2)".repeat(30));
    is_refused_for(&format!("trigger \"t\"\n when 0 < {doubling}\n then angry(ann)"), "at most 600 parts");
    is_refused_for(&"status\n".repeat(10_001), "more than 10000 lines");
    let roles: Vec<String> = (0..12).map(|n| format!("proud(R{n})")).collect();
    is_refused_for(
        &format!("trigger \"t\"\n when {}\n then angry(R0)", roles.join(" and ")),
        "too many roles",
    );
}

#[test]
fn the_longest_sum_allowed_is_read() {
    assert_eq!(errors_in(&format!("trigger \"t\"\n when 0 < 1{}\n then angry(ann)", " + 1".repeat(190))), []);
}

#[test]
fn hundreds_of_negations_are_read_through_definitions() {
    let chain: String = (1..10).map(|n| format!("define d{n}: {}d{}\n", "not ".repeat(30), n - 1)).collect();
    assert_eq!(errors_in(&format!("define d0: proud(ann)\n{chain}")), []);
}

#[test]
fn damaged_text_gets_errors_that_point_into_it() {
    let sound = "trigger \"t\"\n  when rules_over(X, Y) and count(Z: kin(X, Z)) < 2 or (wave(X) then touch(X, _)) since wave(Y)\n  \
        when times(wave(X) ever) <= random(0, 1) and permission(X, O) < own\n  then angry(X) for 2 s and authority(X, Y) + 1\n";
    assert_eq!(errors_in(sound), []);
    let pieces: Vec<&str> = sound
        .split_inclusive(|c: char| !c.is_alphanumeric())
        .chain(["“", "\"", "é", "\t", "\0", "_"])
        .collect();
    let mut dice = Dice(7);
    let mut refusals = 0;
    for _ in 0..3000 {
        let mut text = pieces[..pieces.len() - 6].to_vec();
        for _ in 0..=dice.roll().below(4) {
            let at = dice.roll().below(text.len());
            text[at] = if dice.roll().below(3) == 0 { "" } else { pieces[dice.roll().below(pieces.len())] };
        }
        let text = text.concat();
        let errors = errors_in(&text);
        refusals += usize::from(!errors.is_empty());
        assert!(
            errors.iter().all(|e| e.span.start <= e.span.end && e.span.end <= DECLARED.len() + text.len()),
            "{text}"
        );
    }
    assert!(refusals > 2000, "only {refusals} damaged texts were refused");
}
