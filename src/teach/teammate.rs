//! `teach teammate`, and finding a teammate for a session.

use anyhow::{Context, Result, bail};
use imitation::Demonstration;
use records::learners::Store;
use serde_json::json;
use session::Start;

use super::Recordings;
use crate::content::Sources;
use crate::diagnostics;
use crate::learners::{self, report};
use crate::output::{self, count};

#[derive(clap::Args)]
pub struct Arguments {
    /// Letters, digits, `-` and `_`. One who exists already learns from these recordings too
    name: String,
    #[command(flatten)]
    recordings: Recordings,
    /// Forget what it was learned from before
    #[arg(long)]
    replace: bool,
}

pub fn run(Arguments { name, recordings, replace }: &Arguments) -> Result<()> {
    let (store, taken) = (learners::store()?, session::reserved_names(&Sources::default().read()?.bundle));
    let teammate = store.teach(name, &Vec::from_iter(&recordings.open(&store)?), *replace, &taken)?;
    let deeds: usize = store.shown_to(name)?.iter().map(Demonstration::deed_count).sum();
    if deeds == 0 {
        output::note(format_args!(
            "warning: nobody does anything in these sessions, so {name} will do nothing either"
        ));
    }
    let (sessions, scenario) = (teammate.sessions.len(), &teammate.sessions[0].filed.scenario);
    let text = format!(
        "{name} has learned from {} in {}. Try:\n  goodstranger simulate {scenario} --as {name}\n  \
         goodstranger play {scenario} --partner {name}\n  goodstranger teach list {name}",
        count(deeds, "act"),
        count(sessions, "session")
    );
    report(recordings.json, &json!({ "teammate": name, "sessions": sessions, "acts": deeds }), text)
}

pub fn describe(store: &Store, name: &str, json: bool) -> Result<()> {
    for lesson in store.learned_by(name, &Sources::default().read()?.bundle)? {
        let causes = lesson.prompted_by.iter().map(|cause| format!("\n    when {cause}")).collect::<String>();
        let text = format!("{}, {}: {}{causes}", lesson.scenario, count(lesson.times, "time"), lesson.act);
        report(json, &lesson, text.replace(|c: char| c.is_control() && c != '\n', " "))?;
    }
    Ok(())
}

/// What `--as` is to be learned from. Nothing, for a type that the content has.
pub fn for_learner(kind: &str, start: &Start) -> Result<Vec<Demonstration>> {
    let name = kind.split_once(':').map_or(kind, |(name, _)| name);
    let types = session::learner_types(&start.bundle, &start.scenario);
    if name == session::REPEAT || types.iter().any(|known| known == name) {
        return Ok(Vec::new());
    }
    let Some(store) = learners::existing_store()? else { return Ok(Vec::new()) };
    // With no teammates, it is for the content to say what it has.
    if store.teammates()?.is_empty() {
        Ok(Vec::new())
    } else {
        shown(&store, name, start, "simulated learner", types)
    }
}

pub fn for_partner(name: &str, start: &Start) -> Result<Vec<Demonstration>> {
    let store =
        learners::existing_store()?.filter(|store| store.teammates().is_ok_and(|all| !all.is_empty()));
    let store = store
        .context("a partner is a teammate, and there are none; `goodstranger teach teammate` makes one")?;
    shown(&store, name, start, "teammate", Vec::new())
}

fn shown(
    store: &Store,
    name: &str,
    start: &Start,
    what: &str,
    mut known: Vec<String>,
) -> Result<Vec<Demonstration>> {
    let Some(teammate) = store.teammate(name)? else {
        known.extend(store.teammates()?.into_iter().map(|teammate| teammate.name));
        let hint = diagnostics::hint(name, &known);
        bail!("there is no {what} called `{name}`; {hint}");
    };
    let shown = store.shown_to(name)?;
    if !teammate.knows(&start.scenario) {
        output::note(format_args!(
            "warning: {name} was never shown `{}`, and goes by what it saw in other scenarios",
            start.scenario
        ));
    }
    Ok(shown)
}
