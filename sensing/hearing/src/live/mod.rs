//! Live hearing, on three threads: the microphone's, the ear's, and one for words, which may fall behind.

mod microphone;
mod threads;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded, never};
use vocabulary::body::BodySample;
use vocabulary::{Bundle, Setting, Signal};

use crate::Options;
use crate::ear::{Lips, VoicePrint};
use crate::error::{Error, failure};
use microphone::{Block, News};
pub use microphone::{microphones, try_microphone};
use threads::{EarThread, ToEar, WordsThread};

/// About ten seconds of microphone, speakers and camera.
const EAR_QUEUE: usize = 2_048;
/// Two minutes of frames.
const WORDS_QUEUE: usize = 4_096;
const REPORT_QUEUE: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// `voice`, `raised_voice` or `speech`.
    Signal(Box<Signal>),
    Status(Status),
    /// Somebody other than the learner spoke. Their words are not written down.
    Overheard,
    /// What [`Controls::calibrate`] asked for, to keep as [`Options::voice`].
    Calibrated(VoicePrint),
    /// What [`Controls::keep_sound`] asked for: mono at 16 kHz, with the echo taken out, from `t` on.
    Sound {
        t: f64,
        samples: Vec<f32>,
    },
}

/// How hearing is. It displays as one line for the learner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Listening {
        name: String,
    },
    Muted {
        name: String,
    },
    Lost {
        name: String,
        cause: String,
    },
    Missing {
        cause: String,
    },
    /// This machine's speed called for a size of Whisper other than `base`.
    Resized {
        model: String,
    },
    /// Something went wrong in hearing itself, which carries on.
    Fault {
        cause: String,
    },
}

impl Status {
    pub fn is_trouble(&self) -> bool {
        !matches!(self, Status::Listening { .. } | Status::Resized { .. })
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Status::Listening { name } => write!(out, "Listening with {name}."),
            Status::Muted { name } => write!(out, "{name} sends only silence. Is it muted?"),
            Status::Lost { name, cause } => write!(out, "Lost {name}: {cause}. Plug it in again, or type."),
            Status::Missing { cause } => write!(out, "No microphone: {cause}. Plug one in, or type."),
            Status::Resized { model } => write!(out, "Using Whisper {model}, to suit this machine's speed."),
            Status::Fault { cause } => write!(out, "Hearing had trouble: {cause}."),
        }
    }
}

/// Listens until it is dropped.
pub struct Listener {
    reports: Receiver<Report>,
    controls: Controls,
    stop: Arc<AtomicBool>,
    threads: Vec<JoinHandle<()>>,
}

/// Tells the listener what else is going on. No call waits, so device callbacks may make them.
#[derive(Clone)]
pub struct Controls(Sender<ToEar>);

impl Listener {
    /// Loads the models and starts. With no microphone it says so, and keeps looking for one.
    /// Times are seconds since `clock`.
    pub fn start(
        options: &Options,
        bundle: &Bundle,
        setting: Option<&Setting>,
        clock: Instant,
    ) -> Result<Listener, Error> {
        let (to_ear, for_ear) = bounded(EAR_QUEUE);
        let (to_words, for_words) = bounded(WORDS_QUEUE);
        let (to_owner, reports) = bounded(REPORT_QUEUE);
        let words = WordsThread::new(options, bundle, setting, clock, to_owner.clone())?;
        let ear = EarThread::new(options, clock, to_words, to_owner)?;
        let mut listener = Listener {
            reports,
            controls: Controls(to_ear.clone()),
            stop: Arc::default(),
            threads: Vec::new(),
        };
        let wanted = options.microphone.clone();
        listener.spawn("words", move |stop| words.run(&for_words, stop))?;
        listener.spawn("ear", move |stop| ear.run(&for_ear, stop))?;
        listener.spawn("microphone", move |stop| {
            microphone::keep_listening(wanted.as_deref(), stop, |news| {
                // It fails only once the ear has stopped.
                let _ = to_ear.send(match news {
                    News::Block(block) => ToEar::Heard(block),
                    News::Status(status) => ToEar::Status(status),
                });
            });
        })?;
        Ok(listener)
    }

    pub fn reports(&self) -> &Receiver<Report> {
        &self.reports
    }

    pub fn controls(&self) -> Controls {
        self.controls.clone()
    }

    /// One of its threads has panicked, and nothing more will be heard.
    pub fn has_failed(&self) -> bool {
        self.threads.iter().any(JoinHandle::is_finished)
    }

    fn spawn(&mut self, name: &str, work: impl FnOnce(&AtomicBool) + Send + 'static) -> Result<(), Error> {
        let stop = self.stop.clone();
        let thread = std::thread::Builder::new().name(name.to_owned()).spawn(move || work(&stop));
        self.threads.push(thread.map_err(failure("starting a thread"))?);
        Ok(())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        // Frees a thread that is waiting for room to report.
        std::mem::replace(&mut self.reports, never()).try_iter().for_each(drop);
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}

impl Controls {
    /// Each block that goes to the speakers, silent ones too.
    pub fn played(&self, interleaved: &[f32], rate_hz: u32, channels: u16) {
        let (interleaved, channels) = (interleaved.to_vec(), usize::from(channels));
        self.tell(ToEar::Played(Block { interleaved, rate_hz, channels, came: Instant::now() }));
    }

    /// Each view of the learner, for their lips.
    pub fn body(&self, sample: &BodySample) {
        if let Some(opening) = Lips::opening(sample) {
            self.tell(ToEar::Lips { t: sample.t, opening });
        }
    }

    pub fn talk_button(&self, is_down: bool) {
        self.tell(ToEar::Button { is_down, at: Instant::now() });
    }

    /// Edited content, or a new scene. If it has errors, they are reported and the old content stays.
    pub fn content(&self, bundle: &Bundle, setting: Option<&Setting>) {
        self.tell(ToEar::Content(Box::new((bundle.clone(), setting.cloned()))));
    }

    /// What a page offers, which is listened out for until it is replaced.
    pub fn expect(&self, choices: &[String]) {
        self.tell(ToEar::Choices(choices.to_vec()));
    }

    /// Takes the next two or three sentences as the learner's usual voice.
    pub fn calibrate(&self) {
        self.tell(ToEar::Calibrate);
    }

    /// Another learner has taken the last one's place.
    pub fn new_speaker(&self) {
        self.tell(ToEar::NewSpeaker);
    }

    /// Whether the sound itself is reported, for a recording.
    pub fn keep_sound(&self, is_kept: bool) {
        self.tell(ToEar::KeepSound(is_kept));
    }

    fn tell(&self, message: ToEar) {
        // The queue is full only if the ear is ten seconds behind, and then sound is being lost anyway.
        let _ = self.0.try_send(message);
    }
}
