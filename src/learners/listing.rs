//! Shows learners and sessions.

use anyhow::Result;
use records::learners::{Filed, Learner, Profile, State, Store, Whose, date_and_time};
use records::review::{clock, level_words};
use vocabulary::lesson::{Intensity, Skill};

use super::{list, privacy, report, suggestion, table};
use crate::content::Sources;

#[derive(clap::Args)]
pub struct Sessions {
    /// Only this learner's: a name or a participant code
    #[arg(group = "whose")]
    learner: Option<String>,
    /// Only this group's
    #[arg(long, value_name = "NAME", group = "whose")]
    group: Option<String>,
    /// Only those that are filed under no learner
    #[arg(long, group = "whose")]
    nobody: bool,
}

impl Sessions {
    pub fn run(&self, store: &Store, json: bool) -> Result<()> {
        let whose = match (&self.learner, &self.group) {
            (Some(learner), _) => Whose::Learner(store.find_learner(learner)?.id),
            (_, Some(group)) => Whose::Group(group),
            _ if self.nobody => Whose::Nobody,
            _ => Whose::Everyone,
        };
        list(json, &store.sessions(whose, 0, u32::MAX)?, "There are no such sessions.", sessions)
    }
}

pub fn learners(store: &Store, group: Option<&str>, json: bool) -> Result<()> {
    let learners = group.map_or_else(|| store.learners(), |group| store.learners_in(group))?;
    let row = |learner: &Learner| {
        let Profile { name, code, group, .. } = learner.profile.clone();
        let last = learner.last_played_unix_s.map(date_and_time).unwrap_or_default();
        vec![name, code, group.unwrap_or_default(), learner.sessions.to_string(), last]
    };
    list(
        json,
        &learners,
        "There are no such learners. Add one with `goodstranger learners add NAME`.",
        |learners| table(&["Name", "Code", "Group", "Sessions", "Last played"], learners.iter().map(row)),
    )
}

pub fn learner(store: &Store, learner: &Learner, json: bool) -> Result<()> {
    let bundle = Sources::default().read()?.bundle;
    let (lesson, progress) = (store.lesson(learner.id)?, store.progress(learner.id)?);
    let played = store.sessions(Whose::Learner(learner.id), 0, u32::MAX)?;
    let next = suggestion(Some(learner.id), &bundle)?;
    let skill = |skill: &Skill| {
        let estimate = lesson.skills.get(&skill.name);
        let history = progress.iter().filter_map(|point| point.skills.get(&skill.name));
        let history: Vec<String> = history.map(|it| format!("{:.0}", it.mastery * 100.0)).collect();
        vec![
            skill.title.clone(),
            level_words(estimate).to_owned(),
            estimate
                .map(|it| format!("{:.0} ± {:.0}", it.mastery * 100.0, it.uncertainty * 100.0))
                .unwrap_or_default(),
            estimate.map_or(0, |it| it.judgements).to_string(),
            history[history.len().saturating_sub(10)..].join(" "),
        ]
    };
    let parts = [
        Some(profile(&learner.profile)),
        Some(table(
            &["Skill", "Level", "Out of 100", "Moments", "Session by session"],
            session::skills(&bundle).iter().map(skill),
        )),
        (!lesson.mastered_signals.is_empty())
            .then(|| format!("Signals mastered: {}", lesson.mastered_signals.join(", "))),
        Some(privacy::consent_table(&learner.consent)),
        (!played.is_empty()).then(|| sessions(&played)),
        next.as_ref().map(|next| format!("Next: {}. {}", next.title, next.reason)),
    ];
    let whole = serde_json::json!({
        "learner": learner,
        "mastered_signals": lesson.mastered_signals,
        "progress": progress,
        "sessions": played,
        "suggestion": next,
    });
    report(json, &whole, parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
}

pub fn profile(profile: &Profile) -> String {
    let mut abilities = profile.abilities;
    let abilities =
        abilities.named().into_iter().filter(|(_, has)| **has).map(|(name, _)| name.replace('_', " "));
    let ceiling = Intensity::NAMED.iter().find(|(_, it)| *it == profile.intensity && *it != Intensity::Full);
    let parts = [format!("{} ({})", profile.name, profile.code)]
        .into_iter()
        .chain(profile.group.as_ref().map(|it| format!("in {it}")));
    parts
        .chain(abilities)
        .chain(ceiling.map(|(name, _)| format!("{name} scenes at most")))
        .collect::<Vec<_>>()
        .join(", ")
}

fn sessions(sessions: &[Filed]) -> String {
    let row = |filed: &Filed| {
        let outcome = match filed.state {
            State::Playing => "playing",
            State::Incomplete => "incomplete",
            State::Complete => filed.outcome.as_deref().unwrap_or("not kept"),
        };
        vec![
            filed.id.to_string(),
            date_and_time(filed.started_unix_s),
            filed.learner_name.clone().unwrap_or_default(),
            filed.scenario.clone(),
            clock(filed.duration_s),
            outcome.to_owned(),
            filed.why_no_evidence().map_or("yes".into(), |why| format!("no: {why}")),
            filed.recording.as_ref().map(|path| path.display().to_string()).unwrap_or_default(),
        ]
    };
    table(
        &["No.", "Began", "Learner", "Scenario", "Length", "Outcome", "Counts", "Recording"],
        sessions.iter().map(row),
    )
}
