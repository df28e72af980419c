use super::*;

const SCHEMA: &str = r#"{"schema": [
    {"category": "feeling", "types": ["Trust"], "directionType": "directed", "isBoolean": false, "defaultValue": 40},
    {"category": "bond", "types": ["old friends"], "directionType": "reciprocal", "isBoolean": true, "defaultValue": false},
    {"category": "mood", "types": ["sulky"], "directionType": "undirected", "isBoolean": true, "defaultValue": false, "duration": 2},
    {"category": "deed", "types": ["rude", "kind"], "directionType": "directed", "isBoolean": true, "defaultValue": false, "duration": 0}
]}"#;
const HISTORY: &str = r#"{"history": [
    {"pos": 0, "data": [{"category": "bond", "type": "old friends", "first": "a", "second": "b"},
                        {"category": "mood", "type": "sulky", "first": "c", "value": true}]},
    {"pos": 1, "data": [{"category": "deed", "type": "rude", "first": "a", "second": "c", "value": true},
                        {"category": "feeling", "type": "trust", "first": "c", "second": "a", "operator": "-", "value": 90}]},
    {"pos": 2, "data": [{"category": "deed", "type": "kind", "first": "a", "second": "c", "value": true}]},
    {"pos": 3, "data": []}
]}"#;

fn world(conditions: &str) -> Result<World, WorldError> {
    let effect = r#"{"category": " Feeling ", "type": "TRUST", "first": "x", "second": "y", "weight": 2, "intentType": true, "stray": []}"#;
    let rules = format!(
        "\u{feff}{{\"type\": \"volition\", \"rules\": [{{\"name\": \"r\", \"conditions\": [{conditions}], \"effects\": [{effect}]}}]}}"
    );
    World::read([
        ("schema.json", SCHEMA),
        ("cast.json", r#"{"cast": ["a", "b", "c", "d"]}"#),
        ("history.json", HISTORY),
        ("v.json", &rules),
    ])
}

/// Each condition is `category/type/first[/second][;rest of its JSON]`.
#[track_caller]
fn check(conditions: &[&str], expected: &str) {
    let json = |condition: &&str| {
        let (head, rest) = condition.split_once(';').unwrap_or((condition, r#""note": 0"#));
        let fields = ["category", "type", "first", "second"].iter().zip(head.split('/'));
        format!(
            "{{{}{rest}}}",
            fields.map(|(key, value)| format!(r#""{key}": "{value}", "#)).collect::<String>()
        )
    };
    let world = world(&conditions.iter().map(json).collect::<Vec<_>>().join(",")).unwrap();
    let mut found: Vec<String> = world
        .volitions(&world.score())
        .iter()
        .map(|v| format!("{}{}{}", v.first, v.second, v.weight))
        .collect();
    found.sort();
    assert_eq!(found.join(" "), expected);
}

#[test]
fn a_third_role_adds_its_weight_for_each_filling() {
    check(&["bond/old friends/x/y"], "ab2 ba2");
    check(&["bond/old friends/x/y", r#"mood/sulky/z;"value": false"#], "ab4 ba4");
}

#[test]
fn unset_facts_take_the_default_and_set_ones_stay_in_range() {
    check(&[r#"feeling/trust/x/y;"operator": "<", "value": 40"#], "ca2");
    check(&[r#"feeling/trust/x/y;"value": 0"#], "ca2");
}

#[test]
fn a_window_means_any_turn_in_it() {
    check(&["deed/rude/x/y"], "");
    check(&[r#"deed/rude/x/y;"turnsAgoBetween": [2, 2]"#], "ac2");
    check(&[r#"deed/rude/x/y;"turnsAgoBetween": ["NOW", 1]"#], "");
    check(&[r#"deed/rude/x/y;"turnsAgoBetween": ["start", "now"]"#], "ac2");
    check(&[r#"mood/sulky/x;"turnsAgoBetween": [2, 2]"#], "ca2 cb2 cd2");
    check(&[r#"mood/sulky/x;"turnsAgoBetween": [0, 1]"#], "");
    check(&[r#"mood/sulky/x;"turnsAgoBetween": [7, 9]"#], "");
}

#[test]
fn ordered_conditions_must_have_come_in_order() {
    let step =
        |name: &str, order: u32| format!(r#"deed/{name}/x/y;"turnsAgoBetween": [0, 3], "order": {order}"#);
    check(&[&step("kind", 1), &step("rude", 0)], "ac2");
    check(&[&step("kind", 0), &step("rude", 1)], "");
}

#[test]
fn history_and_rules_may_be_missing_but_not_the_cast() {
    let world = World::read([("schema.json", SCHEMA), ("cast.json", r#"{"cast": {"a": {}}}"#)]).unwrap();
    assert_eq!(world.volitions(&world.score()), []);
    assert_eq!(World::read([("schema.json", SCHEMA)]).unwrap_err().file, "cast.json");
}

#[test]
fn a_type_matches_in_any_letter_case_and_is_reported_as_its_rule_spells_it() {
    let world = world("").unwrap();
    assert_eq!(world.volitions(&world.score())[0].name, "TRUST");
}

#[test]
fn a_fault_names_its_file_and_rule() {
    let error = world(r#"{"category": "mood", "type": "happy", "first": "x"}"#).unwrap_err();
    assert_eq!(error.to_string(), "v.json: \"r\": the schema has no type `happy` in a category `mood`");
}
