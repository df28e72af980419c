//! `simulate`: many headless sessions with a simulated learner, on every core.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use anyhow::{Result, ensure};
use coach_console::compare::statistics::Comparison;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use records::{Heading, Played, Recorder};
use serde::Serialize;
use session::campaign::Campaign;
use session::{Partner, Run, Start, Trials};
use vocabulary::lesson::{Abilities, Estimate, Intensity, LearnerModel, Lesson};
use vocabulary::{Bundle, Time};

use crate::campaign::{self, simulating::Watcher};
use crate::content::Sources;
use crate::teach::teammate;
use crate::{diagnostics, home, output, play};

const MOST_RUNS: u64 = 1_000_000;
/// What `--weak` takes a learner to have mastered: the one skill, and the others.
const WEAK: (f64, f64) = (0.2, 0.85);

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in scenario's name, or a scenario's folder
    scenario: String,
    /// How many sessions, each with the next seed
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=MOST_RUNS))]
    runs: u64,
    /// The simulated learner: a type or a teammate, TYPE:voice, TYPE:body, or repeat:ACT
    #[arg(long = "as", value_name = "TYPE", default_value = "tactful")]
    learner_type: String,
    /// Of a campaign, only this mission, as if nothing had come before it [default: the whole campaign]
    #[arg(long, value_name = "NAME")]
    mission: Option<String>,
    /// A teammate who plays beside the learner
    #[arg(long, value_name = "NAME")]
    partner: Option<String>,
    /// The director's strategy. Give two, as A,B, to compare them on the same seeds
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_value = session::USUAL_STRATEGY)]
    strategy: Vec<String>,
    /// The first seed. Give each machine its own range
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Tell the director that the learner has mastered every skill this far, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    mastery: Option<f64>,
    /// Tell the director that the learner is weak in this skill, and good at the others
    #[arg(long, value_name = "SKILL")]
    weak: Option<String>,
    /// The ceiling: gentle, moderate or full
    #[arg(long, value_name = "LEVEL", value_parser = play::intensity)]
    intensity: Option<Intensity>,
    /// An ability profile, as for `play`
    #[arg(long, value_name = "A,B", value_parser = play::abilities)]
    abilities: Option<Abilities>,
    /// Stop each session after this long [default: 15 minutes, or 3 if the scenario has no ending]
    #[arg(long, value_name = "SECONDS", value_parser = play::duration)]
    duration: Option<f64>,
    /// Record each session into this folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// How many sessions run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Lay a folder like `content/` over the built-in content
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// Print JSON Lines, one for each session
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    run: &'a Run,
    strategy: &'a str,
    #[serde(rename = "as")]
    learner_type: &'a str,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    ensure!(arguments.strategy.len() <= 2, "give one strategy, or two to compare");
    ensure!(arguments.seed.checked_add(arguments.runs).is_some(), "the last seed would be too large");
    let (sources, scenario) = Sources::for_scenario(&arguments.scenario, arguments.content.as_deref())?;
    let content = sources.read()?;
    let lesson = Lesson {
        skills: learner_model(arguments, &content.bundle)?,
        abilities: arguments.abilities.unwrap_or_default(),
        intensity: arguments.intensity.unwrap_or_default(),
        ..Lesson::default()
    };
    let refuse = |errors: Vec<_>| diagnostics::refuse(&content, &errors);
    let is_campaign = Campaign::exists(&content.bundle, &scenario);
    ensure!(is_campaign || arguments.mission.is_none(), "`{scenario}` is no campaign, so it has no missions");
    ensure!(!is_campaign || arguments.partner.is_none(), campaign::NO_PARTNER);
    let set_out = |mission: &str| {
        Campaign::begin(&content.bundle, &scenario, arguments.seed)?.set_out(&content.bundle, mission)
    };
    let carried = arguments.mission.as_deref().map(set_out).transpose().map_err(refuse)?;
    let trials_of = |start: &Start| -> Result<Trials> {
        let shown = teammate::for_learner(&arguments.learner_type, start)?;
        let mut trials = Trials::taught(start, &arguments.learner_type, &shown).map_err(refuse)?;
        if let Some(name) = &arguments.partner {
            trials.add_partner(name, &teammate::for_partner(name, start)?);
        }
        trials.longest = arguments.duration.map_or(trials.longest, Time::at_or_after);
        Ok(trials)
    };
    let prepare = |strategy: &String| {
        let lesson = Lesson { strategy: Some(strategy.clone()), ..lesson.clone() };
        let (bundle, scenario, campaign) = (content.bundle.clone(), scenario.clone(), carried.clone());
        let start = Start { bundle, scenario, lesson, campaign, ..Start::default() };
        let start = if arguments.partner.is_some() { Partner::cast(&start).map_err(refuse)? } else { start };
        trials_of(&start).map(|trials| (start, trials))
    };
    let sides: Vec<(Start, Trials)> = arguments.strategy.iter().map(prepare).collect::<Result<_>>()?;
    arguments.record.as_deref().map(home::create).transpose()?;

    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} sessions, {eta} left")?;
    let progress = ProgressBar::new(arguments.runs * sides.len() as u64).with_style(style);
    let progress = progress.with_finish(ProgressFinish::AndClear);
    let mut kept: Vec<Vec<Run>> = Vec::new();
    for ((start, trials), strategy) in sides.iter().zip(&arguments.strategy) {
        let one = |seed: u64| {
            let start = Start { seed, ..start.clone() };
            if is_campaign && carried.is_none() {
                let mission =
                    |start: &Start, see: Watcher| watched(&trials_of(start)?, start, arguments, see);
                return campaign::simulating::play_through(&content, &start, mission);
            }
            watched(trials, &start, arguments, &mut |_, _| {})
        };
        let mut runs = Vec::new();
        in_order(arguments, one, |run| {
            progress.inc(1);
            if arguments.json {
                let line = serde_json::to_string(&Printed {
                    run: &run,
                    strategy,
                    learner_type: &arguments.learner_type,
                })?;
                return progress.suspend(|| output::line(line));
            }
            runs.push(run);
            Ok(())
        })?;
        kept.push(runs);
    }
    progress.finish_and_clear();
    match (&kept[..], &arguments.strategy[..]) {
        _ if arguments.json => Ok(()),
        ([first, second], [a, b]) => {
            output::line(Comparison::of([(a, first), (b, second)], &session::skills(&content.bundle)))
        }
        _ => output::line(summary(&kept[0], arguments)),
    }
}

/// Runs each seed on whichever thread is free, and takes the results in order of seed.
fn in_order(
    arguments: &Arguments,
    one: impl Fn(u64) -> Result<Run> + Sync,
    mut take: impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    let jobs = arguments
        .jobs
        .or(thread::available_parallelism().ok())
        .map_or(1, usize::from)
        .min(arguments.runs as usize);
    let (begun, (sender, receiver)) = (AtomicU64::new(0), crossbeam_channel::bounded(jobs));
    thread::scope(|scope| {
        for sender in vec![sender; jobs] {
            let (begun, one) = (&begun, &one);
            scope.spawn(move || {
                let indices = std::iter::repeat_with(|| begun.fetch_add(1, Ordering::Relaxed));
                let mut indices = indices.take_while(|index| *index < arguments.runs);
                indices.all(|index| sender.send(one(arguments.seed + index)).is_ok())
            });
        }
        let (mut early, mut next) = (BTreeMap::new(), arguments.seed);
        // Leaving this loop drops the receiver, which stops the threads.
        for run in receiver {
            let run = run?;
            early.insert(run.seed, run);
            while let Some(run) = early.remove(&next) {
                take(run)?;
                next += 1;
            }
        }
        Ok(())
    })
}

/// One session, which is recorded if that was asked for.
fn watched(trials: &Trials, start: &Start, arguments: &Arguments, see: Watcher) -> Result<Run> {
    let Some(folder) = &arguments.record else {
        return Ok(trials.watch(start.seed, |session, _, events| see(session, events)));
    };
    let (learner_type, strategy) =
        (&arguments.learner_type, start.lesson.strategy.as_deref().unwrap_or(session::USUAL_STRATEGY));
    let mission = start.campaign.as_ref().map(|carried| {
        format!(
            "-{:02}-{}",
            carried.memory.tries.values().sum::<u32>() + 1,
            carried.mission.as_deref().unwrap_or_default()
        )
    });
    let (kind, mission) = (learner_type.replace(':', "-"), mission.unwrap_or_default());
    let name = format!("{}-{kind}-{strategy}-{}{mission}.mcap", start.scenario, start.seed);
    let heading =
        Heading { played: Played::Simulated { learner: learner_type.to_owned() }, ..Heading::new(start) };
    let (mut recorder, mut written) = (Recorder::create(&folder.join(name), &heading)?, Ok(()));
    let run = trials.watch(start.seed, |session, inputs, events| {
        see(session, events);
        if written.is_ok() {
            written = recorder.step(session, inputs, events);
        }
    });
    written.and(recorder.finish())?;
    Ok(run)
}

fn learner_model(arguments: &Arguments, bundle: &Bundle) -> Result<LearnerModel> {
    let skills: Vec<String> = session::skills(bundle).into_iter().map(|skill| skill.name).collect();
    if let Some(weak) = &arguments.weak {
        ensure!(
            skills.contains(weak),
            "there is no skill called `{weak}`; {}",
            diagnostics::hint(weak, &skills)
        );
    }
    let usual = arguments.mastery.or(arguments.weak.as_ref().map(|_| WEAK.1));
    let estimate = |skill: String| {
        let mastery = if arguments.weak.as_ref() == Some(&skill) { WEAK.0 } else { usual? };
        // As after a few sessions.
        Some((skill, Estimate { mastery, uncertainty: 0.1, judgements: 12 }))
    };
    Ok(skills.into_iter().filter_map(estimate).collect())
}

fn summary(runs: &[Run], arguments: &Arguments) -> String {
    let mean = |of: &dyn Fn(&Run) -> f64| runs.iter().map(of).sum::<f64>() / runs.len() as f64;
    let mut lines = vec![format!(
        "{} with the simulated learner `{}` and the strategy `{}`, from seed {}",
        output::count(
            runs.len(),
            if runs.iter().any(|run| !run.missions.is_empty()) { "campaign" } else { "session" }
        ),
        arguments.learner_type,
        arguments.strategy[0],
        arguments.seed
    )];
    for outcome in runs.iter().map(|run| &run.outcome).collect::<BTreeSet<_>>() {
        let times = runs.iter().filter(|run| run.outcome == *outcome).count();
        lines.push(format!("  {outcome:<14}{times:>6}  {:>5.1}%", 100.0 * times as f64 / runs.len() as f64));
    }
    let mut missions: Vec<&String> = Vec::new();
    let played = || runs.iter().flat_map(|run| &run.missions);
    played().for_each(|(mission, _)| missions.extend((!missions.contains(&mission)).then_some(mission)));
    for mission in missions {
        let outcomes = || played().filter(|(it, _)| it == mission).map(|(_, outcome)| outcome);
        let counted = |outcome| format!("{} {outcome}", outcomes().filter(|it| *it == outcome).count());
        let each: Vec<String> = BTreeSet::from_iter(outcomes()).into_iter().map(counted).collect();
        lines.push(format!("    {mission:<16}{}", each.join(", ")));
    }
    lines.push(format!(
        "On average: {:.0} s, {:.1} junctures, {:.1} remarks from the coach",
        mean(&|run| run.duration_s),
        mean(&|run| run.junctures.len() as f64),
        mean(&|run| f64::from(run.hints))
    ));
    lines.push(format!(
        "Different orders of moves: {}",
        runs.iter().map(|run| &run.moves).collect::<BTreeSet<_>>().len()
    ));
    lines.join("\n")
}

fn share(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "give a number from 0 to 1".into())
}
