//! The docs' links and commands, and what the program writes about itself.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::support::{Home, Running};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
/// A server, a live session or a long sweep that has run this long without complaint is taken to work.
const LONG_ENOUGH: Duration = Duration::from_secs(8);
/// The part of each command that needs what a test doesn't have, and the words with which it must say so.
const CANNOT_RUN_HERE: [(&str, &str); 11] = [
    ("goodstranger setup", "window"),
    ("--kiosk", "needs a display"),
    ("--from /media/stick", "/media/stick"),
    ("teach gesture hill_greeting  ", "there is no camera"),
    ("teach gesture hill_greeting three-times.mp4", "no body is in it"),
    ("replay session.mcap  ", "window"),
    ("fetch whisper-small", "whisper-small"),
    ("learners erase", "add --yes"),
    ("study check", "FAILED"),
    ("study run hints.study  ", "the room is not ready"),
    ("study export", "no participants"),
];

fn pages() -> Vec<(PathBuf, String)> {
    let folders = [PathBuf::from(PROJECT), Path::new(PROJECT).join("docs")];
    let paths = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|it| it.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|letter| letter.is_alphanumeric() || "-_".contains(*letter)).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (mut links, mut broken) = (0, Vec::new());
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split_once(')')).map(|(link, _)| link);
        for link in targets.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|it| it.starts_with('#') && anchor(it) == heading);
            if !file.exists() || !(heading.is_empty() || fs::read_to_string(&file).is_ok_and(has_heading)) {
                broken.push(format!("{}: {link}", page.display()));
            }
            links += 1;
        }
    }
    assert!(links > 100 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn shells_and_man_are_told_of_every_command() {
    let home = Home::new();
    home.write("goodstranger.bash", home.run("completions bash").ok().stdout);
    home.write(
        "try.bash",
        "source goodstranger.bash; COMP_WORDS=(goodstranger play --lea); COMP_CWORD=2\n\
         _goodstranger goodstranger --lea play; echo ${COMPREPLY[@]}",
    );
    assert_eq!(home.tool("bash try.bash"), b"--learner\n");
    home.run("manual man").ok();
    assert!(String::from_utf8(home.read("man/goodstranger.1")).unwrap().contains("goodstranger\\-play(1)"));
    assert!(String::from_utf8(home.read("man/goodstranger-play.1")).unwrap().contains("learner"));
}

/// The files that the docs speak of.
fn furnish(home: &Home) {
    home.say("stop.wav", "Stop!");
    home.tool("ffmpeg -v error -f lavfi -i testsrc=duration=1:size=160x120 me.mp4");
    home.skeleton("wave.csv", true);
    home.write("said.txt", "Sorry, sir. Put that down.\n");
    home.write("greeting.jsonl", r#"{"t": 1, "signal": "wave"}"#);
    home.write("census.csv", "name,age\nAna Dorn,34\n");
    home.run("play breaking-bread --as tactful --headless --record session.mcap").ok();
    home.run("play sandbox --headless --duration 1").ok();
    for (from, to) in [
        ("me.mp4", "clip.mp4"),
        ("me.mp4", "learner.mp4"),
        ("me.mp4", "three-times.mp4"),
        ("session.mcap", "FILE"),
    ] {
        home.write(to, home.read(from));
    }
    home.tool(&format!("cp -r {PROJECT}/docs docs"));
    home.tool("cp -r docs/examples/first-game my-scenario");
}

#[test]
#[ignore = "runs some seventy commands"]
fn every_command_in_the_docs_runs() {
    let (furnished, mut failures, mut count) = (Home::new(), Vec::new(), 0);
    furnish(&furnished);
    for (page, text) in pages() {
        let home = Home::new();
        home.tool(&format!("cp -r {}/. .", furnished.path("").display()));
        let lines = text.lines().map(|line| line.trim_start().trim_start_matches("$ "));
        for line in lines.filter(|line| line.starts_with("goodstranger ")) {
            let (program, mut shell) = (home.command(""), Command::new("sh"));
            let rest = line.trim_start_matches("goodstranger");
            shell.args(["-c", &format!("exec \"$0\" {rest}")]).arg(program.get_program());
            for (name, value) in program.get_envs() {
                match value {
                    Some(value) => shell.env(name, value),
                    None => shell.env_remove(name),
                };
            }
            shell.current_dir(home.path("")).stdin(std::process::Stdio::null());
            let (mut running, began) = (Running::start(&mut shell), Instant::now());
            // The commands that follow may need what this one records.
            let must_end =
                line.contains("--record") || line.contains("--headless") || line.contains(" teach ");
            let has_ended = |running: &mut Running| running.child.try_wait().unwrap().is_some();
            running.until(line, |running| has_ended(running) || !must_end && began.elapsed() > LONG_ENOUGH);
            count += 1;
            if has_ended(&mut running) {
                let outcome = running.finish();
                let said = format!("{}{}", outcome.stdout, outcome.stderr);
                let is_excused = |(part, words): &(&str, &str)| line.contains(part) && said.contains(words);
                if outcome.status != Some(0)
                    && !(outcome.status == Some(1) && CANNOT_RUN_HERE.iter().any(is_excused))
                {
                    failures.push(format!("{}: {line}\n{}", page.display(), outcome.stderr));
                }
            }
        }
    }
    assert!(count > 50 && failures.is_empty(), "{}", failures.join("\n"));
}
