//! Runs the program in a scratch folder, and makes input files for it.

use std::fmt::Write;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Only a failing test waits this long. It allows for software rendering on a busy machine.
const PATIENCE: Duration = Duration::from_secs(240);

/// Small and plain enough for software rendering.
pub const SMALL_PICTURE: &str = "--size 320x180 --quality low";

/// The working folder and `GOODSTRANGER_HOME` of one test.
pub struct Home(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    pub fn new() -> Home {
        Home(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The program with these arguments, split at spaces, and with no display or sound server.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_goodstranger"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("GOODSTRANGER_HOME", self.path("home")).env("PULSE_SERVER", self.path("no-sound-server"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Running::start(&mut self.command(arguments)).finish()
    }

    /// Runs another program in this folder, and returns what it printed.
    pub fn tool(&self, line: &str) -> Vec<u8> {
        let mut words = line.split_whitespace();
        let output =
            Command::new(words.next().unwrap()).args(words).current_dir(self.0.path()).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    pub fn recordings(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.path("home/recordings")).into_iter().flatten();
        files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "mcap").collect()
    }

    /// Writes a sound file of a synthetic voice, with silence around it.
    pub fn say(&self, name: &str, text: &str) {
        // The coach's own voice, saying what the coach has just said, would be taken for an echo.
        let speech = sound::Studio::new().speak("kristin", text, Default::default()).unwrap();
        speech.write_wav(&self.path("spoken.wav")).unwrap();
        self.tool(&format!("ffmpeg -v error -y -i spoken.wav -af adelay=500,apad=pad_dur=1 {name}"));
    }

    /// Writes a Kinect skeleton of someone who stands for four seconds, and in that time may wave.
    pub fn skeleton(&self, name: &str, waves: bool) {
        let mut text = String::from("Timestamp");
        for (joint, _) in pose(0.0, waves) {
            write!(text, ",{joint}X,{joint}Y,{joint}Z").unwrap();
        }
        for t in (0..120).map(|frame| frame as f32 / 30.0) {
            write!(text, "\n{t:.4}").unwrap();
            pose(t, waves).iter().for_each(|(_, [x, y])| write!(text, ",{x:.3},{y:.3},2.500").unwrap());
        }
        self.write(name, text);
    }
}

/// Joints in metres from a sensor at the height of the hips.
fn pose(t: f32, waves: bool) -> Vec<(String, [f32; 2])> {
    let spine =
        [("SpineBase", 0.0), ("SpineMid", 0.3), ("SpineShoulder", 0.5), ("Neck", 0.57), ("Head", 0.7)];
    let mut joints: Vec<_> = spine.map(|(name, y)| (name.to_owned(), [0.0, y])).into();
    for (side, sign) in [("Left", -1.0), ("Right", 1.0)] {
        let raised = if waves && side == "Right" { ((t - 0.7) / 0.6).clamp(0.0, 1.0) } else { 0.0 };
        let swing = 0.45 * ((t - 1.3).max(0.0) * 12.0).sin();
        let towards = |from: [f32; 2], angle: f32, length: f32| {
            [from[0] + length * angle.sin(), from[1] - length * angle.cos()]
        };
        let (shoulder, forearm) = ([0.19, 0.48], 0.1 + raised * (2.9 + swing));
        let elbow = towards(shoulder, 0.1 + raised * 1.2, 0.29);
        let arm = [
            ("Shoulder", shoulder),
            ("Elbow", elbow),
            ("Wrist", towards(elbow, forearm, 0.26)),
            ("Hand", towards(elbow, forearm, 0.34)),
        ];
        let leg = [
            ("Hip", [0.09, -0.02]),
            ("Knee", [0.1, -0.45]),
            ("Ankle", [0.1, -0.87]),
            ("Foot", [0.11, -0.93]),
        ];
        joints.extend(
            arm.into_iter().chain(leg).map(|(name, [x, y])| (format!("{name}{side}"), [sign * x, y])),
        );
    }
    joints
}

impl Outcome {
    #[track_caller]
    pub fn ok(self) -> Outcome {
        assert_eq!(self.status, Some(0), "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// The JSON Lines of a run that succeeded.
    #[track_caller]
    pub fn json(self) -> Vec<Value> {
        self.ok().stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Standard error, less the news of a model from whichever test is the first to need it.
    pub fn complaints(&self) -> Vec<&str> {
        self.stderr
            .lines()
            .filter(|line| !line.starts_with("Fetching ") && !line.starts_with("Waiting "))
            .collect()
    }

    /// It failed with status 1 and one line, which holds each of these words.
    #[track_caller]
    pub fn refused(&self, words: &[&str]) {
        let lines = self.complaints();
        assert!(self.status == Some(1) && lines.len() == 1, "{words:?}: {:?}\n{}", self.status, self.stderr);
        assert!(words.iter().all(|word| lines[0].contains(word)), "{words:?} is not in: {}", lines[0]);
    }
}

/// The first event that has all of the pattern's fields.
pub fn find<'a>(events: &'a [Value], pattern: &Value) -> Option<&'a Value> {
    events.iter().find(|event| pattern.as_object().unwrap().iter().all(|(key, value)| event[key] == *value))
}

/// The events that follow the first one that has the pattern's fields.
#[track_caller]
pub fn after<'a>(events: &'a [Value], pattern: &Value) -> &'a [Value] {
    let place = events.iter().position(|event| find(std::slice::from_ref(event), pattern).is_some());
    &events[place.unwrap_or_else(|| panic!("no {pattern} in {events:#?}")) + 1..]
}

/// A process whose output can be watched as it runs. Dropping it ends the process.
pub struct Running {
    pub child: Child,
    /// Standard output, then standard error.
    printed: [Arc<Mutex<String>>; 2],
    readers: Vec<JoinHandle<()>>,
}

impl Running {
    pub fn start(command: &mut Command) -> Running {
        let spawned = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child =
            spawned.unwrap_or_else(|error| panic!("{command:?}: {error}; `make test` installs it"));
        let printed: [Arc<Mutex<String>>; 2] = Default::default();
        let pipes: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        let collect = |(pipe, text): (_, Arc<Mutex<String>>)| {
            let lines = BufReader::new(pipe).lines().map_while(Result::ok);
            thread::spawn(move || lines.for_each(|line| writeln!(text.lock().unwrap(), "{line}").unwrap()))
        };
        let readers = pipes.into_iter().zip(printed.clone()).map(collect).collect();
        Running { child, printed, readers }
    }

    pub fn stdout(&self) -> String {
        self.printed[0].lock().unwrap().clone()
    }

    pub fn stderr(&self) -> String {
        self.printed[1].lock().unwrap().clone()
    }

    pub fn events(&self) -> Vec<Value> {
        self.stdout().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Waits for something to come true, and fails at once if the process ends first.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut is_so: impl FnMut(&mut Running) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let is_hopeless = Instant::now() > deadline
                || self.readers.iter().all(JoinHandle::is_finished)
                    && self.child.try_wait().unwrap().is_some();
            if is_so(self) {
                return;
            }
            assert!(!is_hopeless, "waited in vain for {what}\n{}\n{}", self.stdout(), self.stderr());
            thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn until_said(&mut self, words: &str) {
        self.until(words, |running| running.stderr().contains(words));
    }

    #[track_caller]
    pub fn until_event(&mut self, pattern: &Value) {
        self.until(&pattern.to_string(), |running| find(&running.events(), pattern).is_some());
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.child.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        self.until("the end", |running| running.child.try_wait().unwrap().is_some());
        self.readers.drain(..).for_each(|reader| reader.join().unwrap());
        Outcome { status: self.child.wait().unwrap().code(), stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The root mean square of 16-bit samples, from 0 to 1.
pub fn loudness(samples: &[u8]) -> f64 {
    let squares =
        samples.as_chunks().0.iter().map(|bytes| (f64::from(i16::from_le_bytes(*bytes)) / 32768.0).powi(2));
    (squares.sum::<f64>() / (samples.len() / 2).max(1) as f64).sqrt()
}
