mod conditions;
mod hostile;
mod naive;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use vocabulary::{Bundle, Diagnostic, Span, Time};

use crate::text::{Cursor, Line, Report, outline};
use crate::*;

const DECLARED: &str = "
trait proud(character)
status angry(character) for 3 s
mutual trait kin(character, character)
number authority(character, character) default 50
mutual number alliance(character, character) from -10 to 10
level permission(character, object): observe < touch < own
status inside(character or object, place)
event wave(character, character)
event touch(character, object) for 2 s
define rules_over(A, B): authority(A, B) > authority(B, A) + 10
define has_kin(A): kin(A, B)
define standing(A, B): authority(A, B) - authority(B, A)
";

fn lines(text: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Line> {
    outline(Bundle::from_iter([("test.rules", text)]).get("test.rules").unwrap(), diagnostics)
}

fn schema(more: &str, diagnostics: &mut Vec<Diagnostic>) -> Schema {
    let mut schema = Schema::default();
    let entities = [("ann bo cy di", Kinds::CHARACTER), ("bread cup", Kinds::OBJECT), ("yard", Kinds::PLACE)];
    for (names, kinds) in entities {
        for name in names.split(' ') {
            schema.add_entity(name, kinds, &Span::default()).unwrap();
        }
    }
    declare(&mut schema, lines(&format!("{DECLARED}{more}"), diagnostics).iter(), diagnostics);
    schema
}

/// Applies a story: an effect a line, `wait N s`, or `before NAME` to limit who witnesses what follows.
fn facts(story: &str) -> Facts {
    let mut diagnostics = Vec::new();
    let schema = Arc::new(schema("", &mut diagnostics));
    let mut facts = Facts::new(schema.clone(), 1);
    let mut witnesses = EntitySet::EVERYONE;
    for line in lines(&story.replace("; ", "\n"), &mut diagnostics) {
        let mut cursor = line.cursor();
        if cursor.eat("wait") {
            facts.advance(facts.now().after(cursor.seconds().unwrap()));
        } else if cursor.eat("before") {
            witnesses = EntitySet::of(schema.entity(&cursor.name("").unwrap().text).unwrap());
        } else {
            let effect = Effect::read(&mut cursor, &mut Scope::all_knowing(&schema), false).unwrap();
            effect.apply(&mut facts, &Env::ALL_KNOWING, witnesses);
        }
    }
    assert_eq!(diagnostics, []);
    facts
}

fn query(schema: &Schema, condition: &str) -> Result<Query, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    let line = lines(condition, &mut diagnostics).pop();
    let node = line.and_then(|line| line.cursor().last(Cursor::expression).report(&mut diagnostics));
    let query = node
        .and_then(|node| Scope::of_witness(schema).when(&[node], &Span::default()).report(&mut diagnostics));
    query.ok_or(diagnostics)
}

#[test]
fn a_digest_tells_which_fact_holds_and_of_whom() {
    let digest = |story| BuildHasherDefault::<DefaultHasher>::default().hash_one(facts(story));
    assert_eq!(digest("proud(ann)"), digest("proud(ann)"));
    assert_ne!(digest("proud(ann)"), digest("proud(bo)"));
    assert_ne!(digest("proud(ann)"), digest("angry(ann)"));
}

#[test]
fn a_trigger_fires_once_when_its_condition_comes_to_hold() {
    let mut facts = facts("kin(ann, bo); kin(ann, cy)");
    let schema = facts.schema().clone();
    let block =
        &lines("trigger \"t\"\n  when kin(X, Y) and not angry(Y)\n  then proud(X)", &mut Vec::new())[0];
    let trigger = Trigger::read(block, Scope::all_knowing(&schema), &mut Vec::new()).unwrap();
    let mut state = TriggerState::default();
    assert_eq!(trigger.risen(&facts, &mut state).len(), 3, "ann counts once, though she has two kin");
    assert_eq!(trigger.risen(&facts, &mut state).len(), 0);
    facts.set_flag(schema.fact_named("angry").unwrap(), [Entity(0), Entity::NOBODY], true);
    assert_eq!(trigger.risen(&facts, &mut state).len(), 0);
    facts.advance(Time(90));
    assert_eq!(trigger.risen(&facts, &mut state).len(), 2, "her anger ran out");
}

#[test]
fn conditions_that_can_never_hold_are_explained() {
    let schema = schema("", &mut Vec::new());
    let never = |text: &str| {
        Sources::default().with_any_cast(&schema).why_never(&query(&schema, text).unwrap(), &schema)
    };
    assert_eq!(never("authority(X, Y) > 100").unwrap(), "no value of `authority` fits what is asked of it");
    assert!(never("authority(X, Y) > 60 and authority(X, Y) <= 60").is_some());
    assert!(never("proud(X) and not proud(X)").is_some());
    assert_eq!(never("angry(X)").unwrap(), "nothing sets `angry`");
    assert_eq!(never("wave(X) ever").unwrap(), "nothing makes `wave` happen");
    assert_eq!(never("wave(X) or proud(X)"), None);
    assert_eq!(never("authority(X, Y) > 60 and authority(X, Y) < 60.5 and not angry(X)"), None);
}
