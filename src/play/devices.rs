//! The camera, microphone and controller of the room. Any of them may be missing or unplugged.

use std::sync::Arc;
use std::time::{Duration, Instant};

use display::{Device, Mirror, Overlay};
use gestures::{NeutralFace, Recognizer};
use hearing::{Controls, Listener, Report, Status};
use records::Kept;
use vision::{Frame, Mounting, Picture, Seen, Watch, Watcher};
use vocabulary::body::{Bearing, BodySample};
use vocabulary::lesson::{Abilities, Channels};
use vocabulary::{Bundle, Setting, Signal, Time};

use super::controller::Controller;
use super::presence::Presence;
use crate::settings::{NO_DEVICE, Settings};

/// How long the screen tells of a voice that has brought no words.
const SIGN_LASTS: Duration = Duration::from_secs(4);

pub struct Devices {
    /// The one clock of everything that is sensed. Unlike the session's, it runs on through pauses.
    clock: Instant,
    watcher: Option<Watcher>,
    recognizer: Recognizer,
    abilities: Abilities,
    presence: Presence,
    keeps_frames: bool,
    listener: Option<Listener>,
    controller: Option<Controller>,
    camera: Device,
    microphone: Device,
    is_muted: bool,
    hint: Option<String>,
    mirror: Option<Arc<Mirror>>,
    /// When speech began whose words have not come yet.
    voice_began: Option<Instant>,
    overheard: Option<Instant>,
    /// Since the last poll.
    news: News,
}

#[derive(Default)]
pub struct News {
    pub signals: Vec<Signal>,
    pub bearing: Option<Bearing>,
    pub bodies: Vec<BodySample>,
    /// Raw media, only while they are being kept. Sound is mono at 16 kHz, each block with its time.
    pub frames: Vec<Frame>,
    pub sound: Vec<(f64, Vec<f32>)>,
    /// Changes in what is being used, and why.
    pub remarks: Vec<String>,
    /// Whether the camera works, if that has changed.
    pub camera_works: Option<bool>,
}

impl Devices {
    pub fn start(settings: &Settings, bundle: &Bundle, setting: Option<&Setting>) -> Devices {
        let unknown = |name: &str| Device { name: name.into(), detail: String::new(), working: false };
        let mut devices = Devices {
            clock: Instant::now(),
            watcher: None,
            recognizer: settings.neutral_face.map_or_else(Recognizer::new, Recognizer::with_neutral),
            abilities: Abilities::default(),
            presence: Presence::default(),
            keeps_frames: false,
            listener: None,
            controller: Controller::open(),
            camera: unknown("Camera"),
            microphone: unknown("Microphone"),
            is_muted: false,
            hint: None,
            mirror: None,
            voice_began: None,
            overheard: None,
            news: News::default(),
        };
        devices.know(bundle);
        match watch(settings, devices.clock, &mut devices.news) {
            Ok(watcher) => {
                set(&mut devices.camera, &mut devices.news, true, watcher.camera().name.clone());
                devices.watcher = Some(watcher);
            }
            Err(why) => set(
                &mut devices.camera,
                &mut devices.news,
                false,
                format!("{why}; use the keys and the mouse"),
            ),
        }
        match listen(settings, bundle, setting, devices.clock) {
            Ok(listener) => devices.listener = Some(listener),
            Err(why) => {
                set(&mut devices.microphone, &mut devices.news, false, format!("{why}; type what you say"))
            }
        }
        devices
    }

    pub fn hearing(&self) -> Option<Controls> {
        self.listener.as_ref().map(Listener::controls)
    }

    /// The gestures that this content has been taught are recognised from now on.
    pub fn know(&mut self, bundle: &Bundle) {
        self.recognizer.know(bundle);
    }

    pub fn adapt(&mut self, abilities: Abilities) {
        self.abilities = abilities;
        self.recognizer.adapt(abilities);
    }

    /// Expressions are measured against this face from now on.
    pub fn calibrate(&mut self, neutral: Option<NeutralFace>) {
        self.recognizer.restart(neutral);
    }

    pub fn neutral_face(&self) -> Option<NeutralFace> {
        self.recognizer.neutral_face()
    }

    /// Whoever is in view enters afresh, with no gesture under way. Raw media are reported if they are kept.
    pub fn begin_session(&mut self, kept: Kept) {
        self.recognizer.restart(self.recognizer.neutral_face());
        self.keep(kept);
    }

    pub fn keep(&mut self, kept: Kept) {
        self.keeps_frames = kept.video || kept.depth;
        self.hearing().iter().for_each(|hearing| hearing.keep_sound(kept.sound));
    }

    /// The part whose thread has panicked.
    pub fn failure(&self) -> Option<&'static str> {
        let vision = self.watcher.as_ref().is_some_and(Watcher::has_failed).then_some("Vision failed");
        vision.or(self.listener.as_ref().is_some_and(Listener::has_failed).then_some("Hearing failed"))
    }

    pub fn can_see(&self) -> bool {
        self.camera.working
    }

    /// A microphone with a noise gate seems muted until somebody speaks.
    pub fn can_hear(&self) -> bool {
        (self.microphone.working || self.is_muted) && !self.abilities.no_voice
    }

    pub fn is_in_view(&self) -> bool {
        self.can_see() && self.recognizer.is_present()
    }

    pub fn lifted_hand(&self) -> Option<f32> {
        self.recognizer.lifted_hand().filter(|_| self.can_see())
    }

    pub fn tracking(&self) -> Option<f32> {
        self.presence.tracking.filter(|_| self.can_see())
    }

    pub fn channels(&self) -> Channels {
        self.presence.channels(
            self.clock.elapsed().as_secs_f64(),
            self.can_see(),
            self.can_hear() && !self.is_muted,
        )
    }

    /// The learner has played a key or typed a line.
    pub fn keyed(&mut self) {
        self.presence.keyed(self.clock.elapsed().as_secs_f64());
    }

    pub fn is_at_keyboard(&self) -> bool {
        self.presence.is_at_keyboard(self.clock.elapsed().as_secs_f64())
    }

    /// Each device that has said how it is.
    pub fn states(&self) -> impl Iterator<Item = String> {
        let known = [&self.camera, &self.microphone].into_iter().filter(|device| !device.detail.is_empty());
        known.map(|device| format!("{}: {}", device.name, device.detail))
    }

    /// What has been sensed since the last call, timed for the step at `now`.
    pub fn poll(&mut self, now: Time) -> News {
        let watched: Vec<Watch> =
            self.watcher.iter().flat_map(|watcher| watcher.reports().try_iter()).collect();
        for report in watched {
            match report {
                Watch::Seen(seen) => self.see(*seen),
                Watch::Lost(why) => self.camera_changed(false, why),
                Watch::Back => {
                    let name = self.watcher.as_ref().map(|watcher| watcher.camera().name.clone());
                    self.camera_changed(true, name.unwrap_or_default());
                }
            }
        }
        let heard: Vec<Report> =
            self.listener.iter().flat_map(|listener| listener.reports().try_iter()).collect();
        heard.into_iter().for_each(|report| self.hear(report));
        let stances = self.controller.iter_mut().flat_map(Controller::signals);
        self.news.signals.extend(stances.map(|name| Signal::new(name, 0.0)));

        let ahead_s = self.clock.elapsed().as_secs_f64() - now.seconds();
        let mut news = std::mem::take(&mut self.news);
        news.signals =
            news.signals.into_iter().map(|signal| on_session_clock(signal, now, ahead_s)).collect();
        news.bearing.iter_mut().for_each(|bearing| bearing.t = now.printed());
        let times = news
            .bodies
            .iter_mut()
            .map(|sample| &mut sample.t)
            .chain(news.frames.iter_mut().map(|frame| &mut frame.t));
        times.chain(news.sound.iter_mut().map(|(t, _)| t)).for_each(|t| *t = (*t - ahead_s).max(0.0));
        news
    }

    pub fn show(&self, overlay: &mut Overlay) {
        let controller = self.controller.as_ref().and_then(Controller::name);
        let controller = controller.map(|detail| Device { name: "Controller".into(), detail, working: true });
        overlay.devices.extend([self.camera.clone(), self.microphone.clone()].into_iter().chain(controller));
        // A learner whose words were taken for someone else's must be able to tell.
        let overheard = self.overheard.filter(|at| at.elapsed() < SIGN_LASTS);
        let overheard = overheard.map(|_| "Someone else seemed to speak, so that did not count".into());
        let framing = self.hint.clone().filter(|_| !self.is_at_keyboard());
        overlay.hint = overheard.or(overlay.hint.take()).or(framing);
        overlay.mirror.clone_from(&self.mirror);
        overlay.listening = self.voice_began.is_some_and(|began| began.elapsed() < SIGN_LASTS);
    }

    fn see(&mut self, Seen { sighting, mirror: picture, frame, .. }: Seen) {
        // Lips that move little would make the learner's own words seem someone else's.
        if let Some(hearing) = self.hearing().filter(|_| !self.abilities.atypical_face) {
            hearing.body(&sighting.sample);
        }
        self.presence.see(&sighting.sample, sighting.hint);
        self.hint = sighting.hint.map(|hint| hint.to_string());
        self.mirror = Some(mirror(picture));
        self.news.signals.extend(self.recognizer.push(&sighting.sample));
        self.news.bearing = self.recognizer.bearing().or(self.news.bearing);
        self.news.bodies.push(sighting.sample);
        self.news.frames.extend(self.keeps_frames.then_some(frame));
    }

    fn hear(&mut self, report: Report) {
        match report {
            // Sounds that are not speech, and other people's words, must not be taken for theirs.
            Report::Signal(_) | Report::Overheard if self.abilities.no_voice => {}
            Report::Signal(signal) => {
                match signal.signal.as_str() {
                    Signal::VOICE => self.voice_began = Some(Instant::now()),
                    Signal::SPEECH => self.voice_began = None,
                    _ => {}
                }
                self.news.signals.push(*signal);
            }
            Report::Status(status) => {
                self.is_muted = matches!(status, Status::Muted { .. });
                set(&mut self.microphone, &mut self.news, !status.is_trouble(), status.to_string());
            }
            Report::Overheard => self.overheard = Some(Instant::now()),
            Report::Sound { t, samples } => self.news.sound.push((t, samples)),
            Report::Calibrated(_) => {}
        }
    }

    fn camera_changed(&mut self, works: bool, detail: String) {
        (self.hint, self.mirror, self.news.camera_works) = (None, None, Some(works));
        set(&mut self.camera, &mut self.news, works, detail);
    }
}

pub fn mirror(picture: Picture) -> Arc<Mirror> {
    Arc::new(Mirror { width: picture.width, height: picture.height, rgb: picture.rgb })
}

fn watch(settings: &Settings, clock: Instant, news: &mut News) -> anyhow::Result<Watcher> {
    let camera = settings.room.camera.as_deref();
    anyhow::ensure!(camera != Some(NO_DEVICE), "switched off");
    match Watcher::start(camera, settings.room.mounting, clock) {
        Err(error) if camera.is_some() && !settings.insists_on_camera => {
            news.remarks.push(format!("The camera that was set up does not work: {error}"));
            // Where that one was mounted says nothing about another.
            Ok(Watcher::start(None, Mounting::default(), clock)?)
        }
        started => Ok(started?),
    }
}

fn listen(
    settings: &Settings,
    bundle: &Bundle,
    setting: Option<&Setting>,
    clock: Instant,
) -> anyhow::Result<Listener> {
    anyhow::ensure!(settings.microphone.as_deref() != Some(NO_DEVICE), "switched off");
    Ok(Listener::start(&settings.hearing()?, bundle, setting, clock)?)
}

fn set(device: &mut Device, news: &mut News, working: bool, detail: String) {
    if (device.working, &device.detail) != (working, &detail) {
        news.remarks.push(format!("{}: {detail}", device.name));
        (device.working, device.detail) = (working, detail);
    }
}

/// The signal as decided at `now`, with its start and end as long before that as they really were.
fn on_session_clock(signal: Signal, now: Time, ahead_s: f64) -> Signal {
    let moved = |t: f64| (((t - ahead_s) * 1000.0).round() / 1000.0).clamp(0.0, now.printed());
    Signal { t: now.printed(), start: signal.start.map(moved), end: signal.end.map(moved), ..signal }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_does_not_move_the_start_of_a_signal_away_from_it() {
        let sensed = Signal { start: Some(61.0), end: Some(61.5), ..Signal::new("wave", 61.9) };
        let signal = on_session_clock(sensed, Time(60), 60.0);
        assert_eq!((signal.t, signal.start, signal.end), (2.0, Some(1.0), Some(1.5)));
    }
}
