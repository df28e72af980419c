//! What the ear's thread and the words' thread do.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use vocabulary::{Bundle, Setting, Signal};

use super::microphone::Block;
use super::{Report, Status};
use crate::ear::{Activity, Ear, Noticed, Tick};
use crate::echo::Echo;
use crate::error::Error;
use crate::model::ModelChoice;
use crate::mono::Mono;
use crate::turns::{Interpreter, Turns};
use crate::understanding::Understanding;
use crate::whisper::Recogniser;
use crate::{FRAME_S, Options, to_millisecond};

/// How soon a wish to stop is noticed.
const POLL: Duration = Duration::from_millis(100);
/// The share of a block's lateness that is put down to the microphone's clock running slow.
const CLOCK_FOLLOWING: f64 = 0.005;
/// A block that is this late comes after a gap.
const GAP_S: f64 = 1.0;
/// With more frames than this waiting, words are behind.
const SMALL_BACKLOG: usize = 3;

type NewContent = Box<(Bundle, Option<Setting>)>;

pub(super) enum ToEar {
    Heard(Block),
    Played(Block),
    Status(Status),
    Lips { t: f64, opening: f32 },
    Button { is_down: bool, at: Instant },
    Calibrate,
    NewSpeaker,
    KeepSound(bool),
    Content(NewContent),
    Choices(Vec<String>),
}

pub(super) enum ToWords {
    Tick(Tick),
    Content(NewContent),
    Choices(Vec<String>),
}

/// Sends reports to the listener's owner, who may have gone.
struct Reporter {
    owner: Sender<Report>,
    clock: Instant,
}

impl Reporter {
    fn report(&self, report: Report) {
        let _ = self.owner.send(report);
    }

    /// Live, a signal is decided when the work is done, which is later than its sound.
    fn signal(&self, signal: Signal) {
        let t = to_millisecond(self.clock.elapsed().as_secs_f64()).max(signal.t);
        self.report(Report::Signal(Box::new(Signal { t, ..signal })));
    }

    fn fault(&self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.report(Report::Status(Status::Fault { cause: error.to_string() }));
        }
    }
}

fn until_stopped<T>(messages: &Receiver<T>, stop: &AtomicBool, mut handle: impl FnMut(T)) {
    while !stop.load(Ordering::Relaxed) {
        match messages.recv_timeout(POLL) {
            Ok(message) => handle(message),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

pub(super) struct EarThread {
    heard: Option<Mono>,
    played: Option<Mono>,
    echo: Echo,
    ear: Ear,
    /// The time at which the microphone's first sample would have come.
    origin_s: Option<f64>,
    keeps_sound: bool,
    words: Sender<ToWords>,
    reporter: Reporter,
}

impl EarThread {
    pub fn new(
        options: &Options,
        clock: Instant,
        words: Sender<ToWords>,
        owner: Sender<Report>,
    ) -> Result<Self, Error> {
        let (echo, ear) = (Echo::new()?, Ear::new(Activity::load()?, options));
        Ok(EarThread {
            heard: None,
            played: None,
            echo,
            ear,
            origin_s: None,
            keeps_sound: false,
            words,
            reporter: Reporter { owner, clock },
        })
    }

    pub fn run(mut self, messages: &Receiver<ToEar>, stop: &AtomicBool) {
        until_stopped(messages, stop, |message| {
            let handled = self.handle(message);
            self.reporter.fault(handled);
        });
    }

    fn handle(&mut self, message: ToEar) -> Result<(), Error> {
        match message {
            ToEar::Heard(block) => self.hear(&block)?,
            ToEar::Played(block) => self.echo.play(&to_mono(&mut self.played, &block)?)?,
            ToEar::Status(status) => {
                if matches!(status, Status::Lost { .. }) {
                    let tick = self.ear.close(self.seconds_at(Instant::now()));
                    self.pass_on(tick);
                }
                self.reporter.report(Report::Status(status));
            }
            ToEar::Lips { t, opening } => self.ear.lips.see(t, opening),
            ToEar::Button { is_down, at } => self.ear.talk_button(is_down, self.seconds_at(at)),
            ToEar::Calibrate => self.ear.calibrate(),
            ToEar::NewSpeaker => self.ear.new_speaker(),
            ToEar::KeepSound(is_kept) => self.keeps_sound = is_kept,
            ToEar::Content(content) => drop(self.words.send(ToWords::Content(content))),
            ToEar::Choices(choices) => drop(self.words.send(ToWords::Choices(choices))),
        }
        Ok(())
    }

    fn seconds_at(&self, moment: Instant) -> f64 {
        moment.saturating_duration_since(self.reporter.clock).as_secs_f64()
    }

    fn hear(&mut self, block: &Block) -> Result<(), Error> {
        let frames = self.echo.hear(&to_mono(&mut self.heard, block)?);
        // A block can be late but never early, so the earliest of them tells the time.
        let implied_s = self.seconds_at(block.came) - self.echo.heard_s();
        let followed = |origin_s: f64| implied_s.min(origin_s + CLOCK_FOLLOWING * (implied_s - origin_s));
        let origin_s =
            self.origin_s.filter(|origin_s| implied_s - origin_s < GAP_S).map_or(implied_s, followed);
        self.origin_s = Some(origin_s);
        for mut frame in frames {
            frame.end_s += origin_s;
            if self.keeps_sound {
                self.reporter
                    .report(Report::Sound { t: frame.end_s - FRAME_S, samples: frame.samples.to_vec() });
            }
            let tick = self.ear.hear(&frame)?;
            self.pass_on(tick);
        }
        Ok(())
    }

    fn pass_on(&mut self, tick: Tick) {
        for noticed in self.ear.noticed.drain(..) {
            match noticed {
                Noticed::Signal(signal) => self.reporter.signal(*signal),
                Noticed::SomeoneElse => self.reporter.report(Report::Overheard),
                Noticed::Calibrated(print) => self.reporter.report(Report::Calibrated(print)),
            }
        }
        // It fails only once the words' thread has stopped.
        let _ = self.words.send(ToWords::Tick(tick));
    }
}

fn to_mono(slot: &mut Option<Mono>, block: &Block) -> Result<Vec<f32>, Error> {
    Ok(Mono::fitting(slot, block.rate_hz, block.channels)
        .map_err(Error::Setting)?
        .convert(&block.interleaved))
}

pub(super) struct WordsThread {
    options: Options,
    interpreter: Interpreter,
    turns: Turns,
    reporter: Reporter,
}

impl WordsThread {
    pub fn new(
        options: &Options,
        bundle: &Bundle,
        setting: Option<&Setting>,
        clock: Instant,
        owner: Sender<Report>,
    ) -> Result<WordsThread, Error> {
        let interpreter = Interpreter {
            recogniser: Recogniser::load(&options.model.path()?, &options.language)?,
            understanding: Understanding::new(bundle, setting, &options.language)?,
        };
        let reporter = Reporter { owner, clock };
        Ok(WordsThread { options: options.clone(), interpreter, turns: Turns::default(), reporter })
    }

    pub fn run(mut self, messages: &Receiver<ToWords>, stop: &AtomicBool) {
        if self.options.model == ModelChoice::Auto {
            let resized = self.suit_the_machine();
            self.reporter.fault(resized);
        }
        until_stopped(messages, stop, |message| {
            let handled = self.handle(message, messages.len() <= SMALL_BACKLOG);
            self.reporter.fault(handled);
        });
    }

    fn suit_the_machine(&mut self) -> Result<(), Error> {
        let model = ModelChoice::for_this_machine(&mut self.interpreter.recogniser)?;
        if model != ModelChoice::Base {
            self.interpreter.recogniser = Recogniser::load(&model.path()?, &self.options.language)?;
            self.reporter.report(Report::Status(Status::Resized { model: model.to_string() }));
        }
        Ok(())
    }

    fn handle(&mut self, message: ToWords, has_time: bool) -> Result<(), Error> {
        match message {
            ToWords::Tick(tick) => {
                let signals = self.turns.tick(tick, has_time, &mut self.interpreter)?;
                signals.into_iter().for_each(|signal| self.reporter.signal(signal));
            }
            ToWords::Choices(choices) => self.turns.choices = choices,
            ToWords::Content(content) => {
                let (bundle, setting) = *content;
                self.interpreter.understanding =
                    Understanding::new(&bundle, setting.as_ref(), &self.options.language)?;
            }
        }
        Ok(())
    }
}
