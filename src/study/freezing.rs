//! From a design to a frozen study, and from that to the settings that it is run with.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use records::study::{Design, EXAMPLE, Frozen, Study};
use serde_json::Value;
use session::{Session, Start};
use vocabulary::lesson::Lesson;

use crate::content::{self, Content, Sources};
use crate::settings::Settings;
use crate::{diagnostics, home, output, text};

/// The rest describe a room, or whoever calibrated last.
const FROZEN_SETTINGS: [&str; 5] = ["speech_model", "language", "push_to_talk", "quality", "caption_scale"];
/// In place of `auto`, which would hear participants differently on different machines.
const SPEECH_MODEL: &str = "base";

pub fn new(path: &Path) -> Result<()> {
    ensure!(!path.exists(), "{}: it exists already", path.display());
    let scenario = content::first_with_an_ending(&Sources::default().read()?.bundle)?;
    home::write(path, EXAMPLE.replace("{scenario}", &scenario).as_bytes())?;
    output::line(format_args!("Edit {0}, and then: goodstranger study freeze {0}", path.display()))
}

pub fn freeze(path: &Path, out: &Path) -> Result<()> {
    let design = Design::parse(path, &text::read(path)?)?;
    ensure!(
        !out.exists(),
        "{}: it exists already, and a frozen study is never replaced; give another with --out",
        out.display()
    );
    let folder = design.content.as_ref().map(|folder| content::parent(path).join(folder));
    let content = Sources::with_tree(folder.as_deref()).read()?;
    check_sessions(&design, &content).with_context(|| path.display().to_string())?;

    let mut settings = Settings::load()?;
    settings.speech_model =
        settings.speech_model.filter(|model| model != "auto").or(Some(SPEECH_MODEL.into()));
    settings.hearing()?;
    let Value::Object(mut frozen_settings) = serde_json::to_value(&settings)? else {
        anyhow::bail!("the settings can't be frozen")
    };
    frozen_settings.retain(|name, _| FROZEN_SETTINGS.contains(&name.as_str()));
    let study = Study {
        design,
        release: env!("CARGO_PKG_VERSION").into(),
        engine: session::ENGINE_VERSION,
        models: models(&settings)?,
        settings: frozen_settings,
        bundle: content.bundle,
    };
    let text = study.freeze()?;
    home::write(out, text.as_bytes())?;
    output::line(format_args!(
        "Frozen in {}, with the fingerprint {}",
        out.display(),
        Frozen::parse(&text)?.fingerprint
    ))
}

/// Every session must start, and must end without anyone stopping it.
pub fn check_sessions(design: &Design, content: &Content) -> Result<()> {
    let scenarios = content::scenario_names(&content.bundle);
    let strategies: Vec<String> =
        session::strategies(&content.bundle).into_iter().map(|(name, _)| name).collect();
    for part in design.conditions.iter().flat_map(|condition| design.parts(condition)) {
        let scenario = &part.scenario;
        ensure!(
            scenarios.contains(scenario),
            "there is no scenario called `{scenario}`; there are: {}",
            scenarios.join(", ")
        );
        if let Some(name) = &part.strategy {
            ensure!(
                strategies.contains(name),
                "there is no strategy called `{name}`; there are: {}",
                strategies.join(", ")
            );
        }
        let lesson = Lesson { strategy: part.strategy.clone(), ..Lesson::default() };
        let start = Start {
            bundle: content.bundle.clone(),
            scenario: scenario.clone(),
            seed: part.seed,
            lesson,
            ..Start::default()
        };
        let session = Session::new(&start).map_err(|errors| diagnostics::refuse(content, &errors))?;
        ensure!(
            session.has_ending() || part.duration_s.is_some(),
            "`{scenario}` has no ending, so its session needs a `duration_s`"
        );
    }
    Ok(())
}

/// This room's settings, with the study's laid over them.
pub fn settings(study: &Study) -> Result<Settings> {
    let mut settings = serde_json::to_value(Settings::load()?)?;
    study.settings.iter().for_each(|(name, value)| settings[name] = value.clone());
    serde_json::from_value(settings).context("the study's settings don't suit this release")
}

/// The digests of this release's models, and of a speech model of the user's own.
pub fn models(settings: &Settings) -> Result<BTreeMap<String, String>> {
    let mut digests = crate::play::take::model_digests();
    if let hearing::ModelChoice::File(path) = settings.hearing()?.model {
        digests.insert(
            "own speech model".into(),
            records::learners::digest_of(&path).with_context(|| path.display().to_string())?,
        );
    }
    Ok(digests)
}
