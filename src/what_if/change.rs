//! The other conditions: content, strategy and seed. From a later moment, they come as an edit of the content.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail};
use records::Recording;
use session::{Session, SimulatedLearner, Start};
use vocabulary::diagnostic::nearest;
use vocabulary::{Bundle, Time};

use super::Arguments;
use crate::content::{Content, Sources};
use crate::diagnostics;

pub struct Change {
    /// All of the content, in place of the recording's.
    whole: Option<Bundle>,
    /// The user's files, to lay over it.
    files: Content,
    /// The recorded strategy, and the other one.
    strategies: Option<[String; 2]>,
    seed: Option<u64>,
}

impl Change {
    pub fn read(arguments: &Arguments, recording: &Recording) -> Result<Change> {
        let start = &recording.heading.start;
        let whole = arguments.current.then(|| Sources::default().read()).transpose()?.map(|it| it.bundle);
        let mut files = Content::default();
        if let Some(folder) = &arguments.content {
            let sources = Sources::for_folder(folder)?;
            let Content { bundle, origins } = sources.read()?;
            // A copy of the scenario stands for it, whatever its folder is called.
            let [own, recorded] = [sources.own_scenario().unwrap_or(&start.scenario), &start.scenario]
                .map(|it| format!("scenarios/{it}/"));
            for (path, origin) in origins.into_iter().filter(|(_, origin)| origin.starts_with(folder)) {
                let place = path.strip_prefix(&own).map_or(path.clone(), |rest| format!("{recorded}{rest}"));
                files.bundle.insert(&place, bundle.get(&path).map_or("", |file| &file.text));
                files.origins.insert(place, origin);
            }
        }
        let mut change = Change { whole, files, strategies: None, seed: arguments.seed };
        if let Some(other) = &arguments.strategy {
            let known = session::strategies(&change.applied_to(&start.bundle));
            let names: Vec<&str> = known.iter().map(|(name, _)| name.as_str()).collect();
            if !names.contains(&other.as_str()) {
                let hint =
                    nearest(other, names.iter().copied()).map(|near| format!("did you mean `{near}`? "));
                let (hint, names) = (hint.unwrap_or_default(), names.join(", "));
                bail!(
                    "the recording has no strategy called `{other}`; {hint}it has {names}, and --current brings in newer ones"
                );
            }
            let recorded = start.lesson.strategy.as_deref().unwrap_or(session::USUAL_STRATEGY);
            change.strategies = Some([recorded.to_owned(), other.clone()]).filter(|_| recorded != other);
        }
        Ok(change)
    }

    /// The start, and its session. Content with errors is refused here, even if it is for later.
    pub fn beginning(&self, recording: &Recording, from: Time) -> Result<(Start, Session)> {
        let changed = self.start(recording);
        let session = Session::new(&changed).map_err(|errors| self.refuse(&changed, &errors))?;
        if from == Time(0) {
            Ok((changed, session))
        } else {
            Ok((recording.heading.start.clone(), recording.session()?))
        }
    }

    pub fn learner(&self, recording: &Recording, name: &str) -> Result<SimulatedLearner> {
        let start = self.start(recording);
        let shown = crate::teach::teammate::for_learner(name, &start)?;
        SimulatedLearner::taught(&start, name, &shown).map_err(|errors| match &errors[..] {
            // It is about the name that was asked for, and has no place in the content.
            [only] if only.span.end == 0 => {
                anyhow!(
                    "{}{}",
                    only.message,
                    only.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default()
                )
            }
            _ => self.refuse(&start, &errors),
        })
    }

    /// A session keeps the name of its strategy, so the other one's text is put under that name.
    pub fn applied_to(&self, recorded: &Bundle) -> Bundle {
        let mut bundle = self.whole.as_ref().unwrap_or(recorded).clone();
        self.files.bundle.files().for_each(|file| bundle.insert(&file.path, &file.text));
        if let Some([recorded, other]) =
            self.strategies.as_ref().map(|names| names.each_ref().map(|it| format!("strategies/{it}.toml")))
            && let Some(other) = bundle.get(&other).cloned()
        {
            bundle.insert(&recorded, &other.text);
        }
        bundle
    }

    /// The paths of the files that differ from the recording's.
    pub fn files(&self, recording: &Recording, from: Time) -> BTreeSet<String> {
        let before = recording.setting_at(from).1;
        let after = self.applied_to(before);
        let differing = before
            .files()
            .chain(after.files())
            .filter(|file| before.get(&file.path) != after.get(&file.path));
        differing.map(|file| file.path.to_string()).collect()
    }

    fn start(&self, recording: &Recording) -> Start {
        let mut start = recording.heading.start.clone();
        start.bundle = self.applied_to(&start.bundle);
        start.seed = self.seed.unwrap_or(start.seed);
        if let Some([_, other]) = &self.strategies {
            start.lesson.strategy = Some(other.clone());
        }
        start
    }

    fn refuse(&self, start: &Start, errors: &[vocabulary::Diagnostic]) -> anyhow::Error {
        diagnostics::refuse(
            &Content { bundle: start.bundle.clone(), origins: self.files.origins.clone() },
            errors,
        )
    }
}
