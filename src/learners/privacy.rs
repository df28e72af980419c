//! Consent, erasing, and the retention period.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use records::learners::{self, Data, Erased, Store, Whose};

use super::{find_session, report, table};
use crate::output::{self, count};
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Consent {
    /// A name or a participant code
    learner: String,
    /// The kinds of data that they agree to
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = kinds())]
    give: Vec<Data>,
    /// The kinds that they don't, or no longer do
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = kinds())]
    refuse: Vec<Data>,
}

#[derive(clap::Args)]
pub struct Erase {
    /// A name or a participant code
    #[arg(required_unless_present = "session")]
    learner: Option<String>,
    /// Erase only this session: its number, or its recording
    #[arg(long, conflicts_with = "learner")]
    session: Option<String>,
    /// Don't ask first
    #[arg(long)]
    yes: bool,
}

#[derive(clap::Args)]
pub struct Retention {
    /// How many days each session is kept
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    days: Option<u32>,
    /// Keep everything until it is erased by hand
    #[arg(long, conflicts_with = "days")]
    forever: bool,
    /// Don't ask before erasing what is older already
    #[arg(long)]
    yes: bool,
}

impl Consent {
    pub fn run(&self, store: &Store, json: bool) -> Result<()> {
        let both = self.give.iter().find(|kind| self.refuse.contains(kind));
        ensure!(both.is_none(), "`{}` can't be both given and refused", both.map_or("", |kind| kind.name()));
        let learner = store.find_learner(&self.learner)?;
        for (kinds, given) in [(&self.give, true), (&self.refuse, false)] {
            kinds.iter().try_for_each(|kind| store.set_consent(learner.id, *kind, given))?;
        }
        if !self.refuse.is_empty() && learner.sessions > 0 {
            output::note(
                "That holds from now on. `goodstranger learners erase` removes what is kept already.",
            );
        }
        let consent = store.learner(learner.id)?.consent;
        report(json, &consent, consent_table(&consent))
    }
}

impl Erase {
    pub fn run(&self, store: &Store, json: bool) -> Result<()> {
        let erased = match (&self.session, self.learner.as_deref().unwrap_or_default()) {
            (Some(session), _) => {
                let filed = find_session(store, session)?;
                confirm(self.yes, &format!("session {} and its files", filed.id))?;
                store.erase_session(filed.id)?
            }
            (None, learner) => {
                let learner = store.find_learner(learner)?;
                let Erased { sessions, files, .. } = store.would_erase_learner(learner.id)?;
                let (name, sessions, files) =
                    (&learner.profile.name, count(sessions, "session"), count(files.len(), "file"));
                confirm(
                    self.yes,
                    &format!("{name} ({}), with {sessions} and {files}", learner.profile.code),
                )?;
                let was_last =
                    store.sessions(Whose::Everyone, 0, 1)?.iter().any(|it| it.learner == Some(learner.id));
                let erased = store.erase_learner(learner.id)?;
                if was_last {
                    forget_calibration()?;
                }
                erased
            }
        };
        let files: String = erased.files.iter().map(|path| format!("\n  {}", path.display())).collect();
        report(json, &erased, format!("Erased {}{files}", amount(&erased)))?;
        output::note("Backups, and copies that were made by hand, are not touched.");
        Ok(())
    }
}

impl Retention {
    pub fn run(&self, store: &Store, json: bool) -> Result<()> {
        if let Some(days) = self.days {
            let doomed = store.would_expire(days)?;
            confirm(self.yes || doomed == Erased::default(), &amount(&doomed))?;
        }
        if self.days.is_some() || self.forever {
            let erased = store.set_retention_days(self.days)?;
            if erased != Erased::default() {
                output::note(format_args!("Erased {}", amount(&erased)));
            }
        }
        let days = store.retention_days()?;
        let text = days.map_or("Records are kept until they are erased by hand.".into(), |days| {
            format!(
                "Each session is erased after {}, and a learner after as long without one.",
                count(days as usize, "day")
            )
        });
        report(json, &serde_json::json!({ "retention_days": days }), text)
    }
}

pub fn consent_table(consent: &learners::Consent) -> String {
    let row = |kind: Data| {
        let answer =
            consent.answer(kind).map_or("not asked", |given| if given { "given" } else { "refused" });
        [kind.name(), answer, if consent.allows(kind) { "yes" } else { "no" }, kind.meaning()]
            .map(str::to_owned)
            .into()
    };
    table(&["Data", "Consent", "Allowed", "What it is"], Data::ALL.map(row))
}

/// The settings remember the face and voice of whoever calibrated last.
fn forget_calibration() -> Result<()> {
    if !Settings::path()?.exists() {
        return Ok(());
    }
    Settings::update(|settings| (settings.neutral_face, settings.voice) = (None, None))
}

fn confirm(is_sure: bool, what: &str) -> Result<()> {
    if is_sure {
        return Ok(());
    }
    ensure!(io::stdin().is_terminal(), "this would erase {what}, for good; add --yes to go ahead");
    output::note(format_args!("This erases {what}, for good. Type yes to go ahead."));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(answer.trim().eq_ignore_ascii_case("yes"), "nothing was erased");
    Ok(())
}

fn amount(erased: &Erased) -> String {
    let campaigns = match erased.campaigns {
        0 => String::new(),
        number => format!(", {}", count(number, "campaign")),
    };
    format!(
        "{}, {}{campaigns} and {}",
        count(erased.learners, "learner"),
        count(erased.sessions, "session"),
        count(erased.files.len(), "file")
    )
}

fn kinds() -> impl TypedValueParser<Value = Data> {
    PossibleValuesParser::new(Data::ALL.map(Data::name))
        .try_map(|name| Data::named(&name).ok_or("no such kind"))
}
