//! The `goodstranger` program: the command line, and the threads that join the crates.

mod backup;
mod bench;
mod bridge;
mod campaign;
mod check;
mod console;
mod content;
mod diagnostics;
mod doctor;
mod export;
mod fetch;
mod home;
mod inputs;
mod interrupt;
mod learners;
mod manual;
mod menu;
mod mirror_video;
mod output;
mod pictures;
mod play;
mod replay;
mod review;
mod sense;
mod settings;
mod settlements;
mod setup;
mod sheets;
mod simulate;
mod study;
mod teach;
mod text;
mod volitions;
mod what_if;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// It serves the native libraries too. glibc's allocator keeps some 300 MB of what the threads of earlier scenes freed.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

/// Practise hard encounters with strangers, using your own body and voice.
///
/// With no command, opens the learner's menu; with no display either, renders a demonstration.
#[derive(Parser)]
#[command(version, after_help = ENVIRONMENT, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Open the menu full screen, with no way for a learner to quit or to change the set-up
    #[arg(long)]
    kiosk: bool,
}

const ENVIRONMENT: &str = "\
Environment:
  GOODSTRANGER_HOME   The folder of recordings and settings
  GOODSTRANGER_CACHE  The folder of models";

#[derive(Subcommand)]
enum Command {
    /// Play one session of a scenario
    Play(Box<play::Arguments>),
    /// Print the signals in videos, photos, sound, text and skeleton files
    Sense(sense::Arguments),
    /// Show a recording, or verify it
    Replay(replay::Arguments),
    /// Show the after-action review of a recording
    Review(review::Arguments),
    /// Write recordings in another tool's format
    Export(export::Arguments),
    /// Run a recording's inputs again under other conditions, and show where it parts
    WhatIf(what_if::Arguments),
    /// Run many headless sessions with a simulated learner
    Simulate(simulate::Arguments),
    /// Learn a teammate or a gesture from examples, and mark good and poor ones
    #[command(subcommand)]
    Teach(teach::Command),
    /// Generate a settlement, let days pass in it, and print its people, schedules or factions
    Settlement(Box<settlements::Arguments>),
    /// Serve the coach's web console
    Console(console::Arguments),
    /// Let another engine or sensor drive a session over WebSocket
    Bridge(Box<bridge::Arguments>),
    /// List learners, and manage their profiles, consent and records
    Learners(learners::Arguments),
    /// List, show and restart saved campaigns
    Campaigns(campaign::Arguments),
    /// Freeze, run and export a study
    Study(study::Arguments),
    /// Back up, restore or merge a room's records
    Backup(backup::Arguments),
    /// Check content and run its test plans
    Check(check::Arguments),
    /// Say what everyone wants in a scenario or an Ensemble world, and why
    Volitions(volitions::Arguments),
    /// Fit the program to this room, and to your face and voice
    Setup(setup::Arguments),
    /// Say what works on this machine, and how to mend the rest
    Doctor(doctor::Arguments),
    /// Download or list the models
    #[command(subcommand)]
    Models(fetch::Command),
    /// Render contact sheets of the characters, their expressions and their gestures
    Sheets(sheets::Arguments),
    /// Measure speed on this machine
    Bench(bench::Arguments),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Write the pages for `man` into a folder
    Manual {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match privately(|| quietly(|| run(arguments))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<output::Closed>() => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<output::Reported>() {
                output::error(&error);
            }
            ExitCode::FAILURE
        }
    }
}

/// ONNX Runtime gives the machine an id and reports to Microsoft as it loads, before any call can turn that off.
fn privately<T>(program: impl FnOnce() -> T) -> T {
    temp_env::with_var("ORT_DISABLE_TELEMETRY", Some("1"), program)
}

/// Native libraries print what looks like errors, and listen only to the environment.
fn quietly<T>(program: impl FnOnce() -> T) -> T {
    // Away from a desktop, the layer of Mesa that asks Wayland for its GPU complains, and has no use.
    let off_desktop = std::env::var_os("XDG_RUNTIME_DIR").is_none().then_some(("NODEVICE_SELECT", Some("1")));
    temp_env::with_vars(Vec::from_iter(off_desktop), || vision::with_quiet_libraries(program))
}

fn run(Arguments { command, kiosk }: Arguments) -> anyhow::Result<()> {
    match command {
        None => menu::run(kiosk),
        Some(Command::Play(arguments)) => play::run(&arguments),
        Some(Command::Sense(arguments)) => sense::run(&arguments),
        Some(Command::Replay(arguments)) => replay::run(&arguments),
        Some(Command::Review(arguments)) => review::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::WhatIf(arguments)) => what_if::run(&arguments),
        Some(Command::Simulate(arguments)) => simulate::run(&arguments),
        Some(Command::Teach(command)) => teach::run(&command),
        Some(Command::Settlement(arguments)) => settlements::run(&arguments),
        Some(Command::Console(arguments)) => console::run(&arguments),
        Some(Command::Bridge(arguments)) => bridge::run(&arguments),
        Some(Command::Learners(arguments)) => learners::run(&arguments),
        Some(Command::Campaigns(arguments)) => campaign::run(&arguments),
        Some(Command::Study(arguments)) => study::run(&arguments),
        Some(Command::Backup(arguments)) => backup::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Volitions(arguments)) => volitions::run(&arguments),
        Some(Command::Setup(arguments)) => setup::run(&arguments),
        Some(Command::Doctor(arguments)) => doctor::run(&arguments),
        Some(Command::Models(command)) => fetch::run(command),
        Some(Command::Sheets(arguments)) => sheets::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Completions { shell }) => manual::completions(Arguments::command(), shell),
        Some(Command::Manual { folder }) => manual::pages(Arguments::command(), &folder),
    }
}
