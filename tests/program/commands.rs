//! `check`, `doctor`, `models` and `sense --video`.

use std::fs;

use serde_json::json;

use crate::support::{Home, Running, find};

#[test]
fn the_built_in_content_has_no_errors_or_warnings() {
    let report = Home::new().run("check").ok().stdout;
    assert!(report.starts_with("0 errors, 0 warnings"), "{report}");
}

/// It keeps the machine's id and its unsent reports in the user's folder. It is off by itself where it sees signs of CI.
#[test]
fn the_model_runtime_starts_no_telemetry() {
    let home = Home::new();
    home.write("words.txt", "Might I trouble you for a cup of water?");
    fs::create_dir(home.path("user")).unwrap();
    let mut command = home.command("sense words.txt");
    command.env_clear().env("HOME", home.path("user"));
    command.env("GOODSTRANGER_CACHE", models::Store::from_env().unwrap().root());
    assert!(Running::start(&mut command).finish().ok().stdout.contains("speech"));
    let left: Vec<_> = fs::read_dir(home.path("user")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(left.is_empty(), "{left:?}");
}

#[test]
fn the_examples_in_the_docs_pass_their_checks() {
    let examples: Vec<_> =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples")).unwrap().collect();
    assert!(!examples.is_empty());
    for example in examples {
        let report =
            Running::start(Home::new().command("check").arg(example.unwrap().path())).finish().ok().stdout;
        assert!(report.starts_with("0 errors, 0 warnings"), "{report}");
    }
}

#[test]
fn a_scenario_folder_plays_and_check_underlines_each_of_its_mistakes() {
    let home = Home::new();
    let scenario =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/content/scenarios/sandbox/scenario.toml"))
            .unwrap();
    home.write("market/scenario.toml", &scenario);
    home.write("market/notes.docx", b"PK\x03\x04");
    home.tool(&format!("cp -rn {}/content/scenarios/sandbox/. market", env!("CARGO_MANIFEST_DIR")));
    home.run("check market").ok();
    home.run("play market --headless --duration 1").ok();

    home.write("market/scenario.toml", scenario.replace("set = \"square\"", "set = \"sqare\""));
    home.write("market/acts/mine.toml", "format = 1\n[[[");
    let checked = home.run("check market");
    assert_eq!(checked.status, Some(1));
    let line = 1 + scenario.lines().position(|line| line.starts_with("set = ")).unwrap();
    for part in [
        &format!("market/scenario.toml:{line}"),
        "^^^^^",
        "did you mean `square`?",
        "market/acts/mine.toml:2",
    ] {
        assert!(checked.stdout.contains(part), "no {part} in:\n{}", checked.stdout);
    }
    assert_eq!(home.run("play market --headless").status, Some(1));
}

#[test]
fn doctor_says_how_to_mend_what_is_missing_and_downloads_nothing() {
    let home = Home::new();
    let outcome =
        Running::start(home.command("doctor --json").env("GOODSTRANGER_CACHE", home.path("cache"))).finish();
    assert_eq!(outcome.status, Some(1));
    let findings: Vec<_> = outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for part in ["camera", "microphone", "speakers", "graphics"] {
        assert!(find(&findings, &json!({"part": part})).is_some(), "no {part} in {findings:#?}");
    }
    let models = find(&findings, &json!({"part": "models", "working": false})).unwrap();
    assert!(models["detail"].as_str().unwrap().contains("goodstranger models fetch"));
    assert!(!home.path("cache/downloads").exists());
}

#[test]
fn one_machines_downloads_serve_another() {
    let (home, model) = (Home::new(), &models::catalog::runtime::ONNX_RUNTIME);
    let here = models::Store::from_env().unwrap();
    here.fetch(model).unwrap();
    let there = |arguments: &str| {
        Running::start(home.command(arguments).env("GOODSTRANGER_CACHE", home.path("cache"))).finish()
    };
    home.write("stick/nothing", "");
    there("models fetch onnxruntime --from stick").refused(&["stick holds no intact onnxruntime"]);
    std::os::unix::fs::symlink(here.downloads(), home.path("downloads")).unwrap();
    there("models fetch onnxruntime --from downloads").ok();
    assert!(
        there("models list")
            .ok()
            .stdout
            .lines()
            .any(|line| line.split_whitespace().take(2).eq(["onnxruntime", "ready"]))
    );
}

#[test]
fn the_mirror_view_of_a_video_lasts_a_second_longer() {
    let home = Home::new();
    home.tool("ffmpeg -v error -f lavfi -i testsrc=size=320x240:rate=7:duration=2 empty-room.mp4");
    assert!(home.run("sense empty-room.mp4 --json --video mirror.mp4").json().is_empty());
    let length = home.tool("ffprobe -v error -show_entries format=duration -of csv=p=0 mirror.mp4");
    let length_s: f64 = String::from_utf8(length).unwrap().trim().parse().unwrap();
    assert!((length_s - 3.0).abs() < 0.2, "{length_s}");
}
