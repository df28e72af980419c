//! Statements of the Experience API, version 1.0.3: what the learner did, and how it was judged.

use serde_json::{Value, json};
use uuid::Uuid;
use vocabulary::assessment::{Grade, Verdict};
use vocabulary::{Event, STOPPED, Time};

use super::subject::Subject;
use crate::learners::database::word;

/// Accounts and activities are named under it. It is reserved, and so is nobody's real address.
pub const USUAL_BASE: &str = "https://goodstranger.invalid";
const VERBS: &str = "http://adlnet.gov/expapi/verbs";
const ABANDONED: &str = "https://w3id.org/xapi/adl/verbs/abandoned";
const ACTIVITY_TYPES: &str = "http://adlnet.gov/expapi/activities";
/// The same in every room, whatever its base.
const EXTENSIONS: &str = "https://goodstranger.invalid/extensions";

struct Writer<'a> {
    subject: &'a Subject<'a>,
    base: &'a str,
}

/// What differs from one statement to the next.
struct Deed {
    verb: String,
    object: Value,
    result: Value,
}

pub fn statements(subject: &Subject) -> Vec<Value> {
    let base = subject.options.xapi_base.as_deref().unwrap_or(USUAL_BASE).trim_end_matches('/');
    let (writer, recording) = (Writer { subject, base }, subject.recording);
    let began = Deed { verb: verb("initialized"), object: writer.scenario(), result: Value::Null };
    let mut statements = vec![writer.statement("start", recording.heading.played.since(), began)];
    for it in &subject.events {
        let state = |event: &Event| {
            Some(writer.statement(&it.number.to_string(), it.time, writer.deed(it.time, event)?))
        };
        let Some(recorded) = state(&it.event) else { continue };
        // A store may have the statement already, and can only be told to void it.
        let corrected = it.corrected.as_ref().and_then(state).map(|corrected| {
            let object = json!({"objectType": "StatementRef", "id": recorded["id"]});
            [
                writer.statement("void", it.time, Deed { verb: verb("voided"), object, result: Value::Null }),
                corrected,
            ]
        });
        statements.extend([recorded].into_iter().chain(corrected.into_iter().flatten()));
    }
    if recording.outcome().is_none() {
        let result = json!({"completion": false, "duration": writer.duration(recording.length())});
        statements.push(writer.statement(
            "cut",
            recording.length(),
            Deed { verb: ABANDONED.into(), object: writer.scenario(), result },
        ));
    }
    statements
}

impl Writer<'_> {
    fn deed(&self, time: Time, event: &Event) -> Option<Deed> {
        let (name, object, result) = match event {
            Event::Signal(signal) => {
                let acts: Vec<&str> = signal.acts().collect();
                let details =
                    json!({"confidence": json_number(signal.confidence), "to": signal.to, "acts": acts});
                let result = json!({"response": signal.words.text, "extensions": extensions(details)});
                ("interacted", self.part("signals", &signal.signal, &signal.signal, "interaction"), result)
            }
            Event::Juncture(it) => {
                let success = (it.result != Verdict::NotObserved).then_some(it.result == Verdict::Good);
                let details = json!({"verdict": word(it.result), "skills": it.skills, "helped": it.helped});
                let result = json!({"success": success, "score": {"scaled": it.result.credit()}, "extensions": extensions(details)});
                let name = if success.is_some() { "responded" } else { "experienced" };
                (name, self.part("junctures", &it.name, &it.title, "interaction"), result)
            }
            Event::Rubric(it) => {
                let scaled = match it.grade {
                    Grade::Trained => Some(1.0),
                    Grade::PartlyTrained => Some(0.5),
                    Grade::Ineffective => Some(0.0),
                    Grade::NotObserved => None,
                };
                let (success, details) =
                    (scaled.map(|_| it.grade == Grade::Trained), json!({"grade": word(it.grade)}));
                let result = json!({"success": success, "score": {"scaled": scaled}, "extensions": extensions(details)});
                let name = if scaled.is_some() { "scored" } else { "experienced" };
                (name, self.part("rubrics", &it.name, &it.title, "objective"), result)
            }
            Event::End { outcome, .. } => {
                let (completion, details) = (outcome != STOPPED, extensions(json!({"outcome": outcome})));
                let result =
                    json!({"completion": completion, "duration": self.duration(time), "extensions": details});
                (if completion { "completed" } else { "terminated" }, self.scenario(), result)
            }
            _ => return None,
        };
        Some(Deed { verb: verb(name), object, result })
    }

    fn statement(&self, key: &str, time: Time, Deed { verb, object, result }: Deed) -> Value {
        let (subject, heading) = (self.subject, &self.subject.recording.heading);
        let account = subject.participant.clone().unwrap_or_else(|| format!("guest-{}", subject.id));
        // A store refuses a known id with another meaning, so the id rests on all that a later export may change.
        let meaning = json!([subject.id, key, self.base, account, object["id"], result]).to_string();
        let (is_void, is_part) = (object["objectType"] != "Activity", object["id"] != self.scenario()["id"]);
        let details = json!({
            "t": time.printed(),
            "played": heading.played.name(),
            "seed": heading.start.seed.to_string(),
            "strategy": heading.start.lesson.strategy,
            "labels": heading.labels,
        });
        let context = json!({
            "registration": subject.id,
            "platform": "Good Stranger",
            "contextActivities": {"parent": is_part.then(|| [self.scenario()])},
            "extensions": extensions(details),
        });
        without_empties(json!({
            "id": Uuid::new_v5(&Uuid::NAMESPACE_URL, meaning.as_bytes()).to_string(),
            "actor": {"objectType": "Agent", "account": {"homePage": self.base, "name": account}},
            "verb": {"id": verb, "display": {"en-US": verb.rsplit('/').next()}},
            "object": object,
            "result": result,
            "context": (!is_void).then_some(context),
            "timestamp": subject.date(time.printed()),
        }))
    }

    fn scenario(&self) -> Value {
        activity(self.scenario_id(), &self.subject.recording.setting().title, "simulation")
    }

    fn part(&self, kind: &str, name: &str, title: &str, its_type: &str) -> Value {
        activity(format!("{}/{kind}/{}", self.scenario_id(), in_address(name)), title, its_type)
    }

    fn scenario_id(&self) -> String {
        format!("{}/scenarios/{}", self.base, in_address(&self.subject.recording.heading.start.scenario))
    }

    fn duration(&self, until: Time) -> String {
        format!("PT{:.2}S", until.seconds_since(self.subject.recording.heading.played.since()))
    }
}

fn verb(name: &str) -> String {
    format!("{VERBS}/{name}")
}

fn activity(id: String, title: &str, its_type: &str) -> Value {
    let definition = json!({"name": {"en": title}, "type": format!("{ACTIVITY_TYPES}/{its_type}")});
    json!({"objectType": "Activity", "id": id, "definition": definition})
}

fn extensions(details: Value) -> Value {
    let Value::Object(details) = details else { return details };
    details.into_iter().map(|(name, value)| (format!("{EXTENSIONS}/{name}"), value)).collect()
}

/// With the digits that it was written with, and not those of its nearest double.
fn json_number(number: f32) -> Option<f64> {
    number.to_string().parse().ok()
}

fn in_address(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    name.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

/// A store must refuse a statement that has a null or an empty object.
fn without_empties(value: Value) -> Value {
    let is_empty = |value: &Value| [Value::Null, json!(""), json!([]), json!({})].contains(value);
    match value {
        Value::Array(items) => items.into_iter().map(without_empties).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| (name, without_empties(value)))
            .filter(|(_, it)| !is_empty(it))
            .collect(),
        other => other,
    }
}
