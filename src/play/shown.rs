//! Plays a session in the room, in real time. This thread only steps it: sensing, voices and drawing have
//! their own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use display::{Command, Overlay};
use session::Session;
use vocabulary::lesson::Channels;
use vocabulary::{Bundle, Input, Signal, Time};

use super::devices::{Devices, News};
use super::fault;
use super::link::{Order, Phase};
use super::pausing::{Pause, Pausing};
use super::reload::Reloader;
use super::room::{Room, Tick};
use super::take::Take;
use super::typing::{Author, Typist};
use crate::check;
use crate::content::Sources;

const NOTICE_LASTS: Duration = Duration::from_secs(8);
/// Whoever watches through the link gets a copy of the session this often, and this many of its events.
const WATCHED_EVERY: Duration = Duration::from_millis(200);
const EVENTS_WATCHED: usize = 200;

#[derive(Clone, Copy)]
pub struct Showing<'a> {
    /// Edits to these take effect while playing.
    pub sources: Option<&'a Sources>,
    /// Someone in the room is the learner.
    pub with_devices: bool,
}

struct Show<'a, 'r> {
    room: &'a mut Room<'r>,
    take: &'a mut Take,
    showing: Showing<'a>,
    /// As last reported.
    speakers_worked: Option<bool>,
    sensing: Option<Channels>,
    typist: Typist,
    reloader: Option<Reloader>,
    /// For the next step.
    inputs: Vec<Input>,
    pausing: Pausing,
    was_paused: bool,
    /// Why the session had to stop.
    failure: Option<&'static str>,
    notice: Option<(String, Instant)>,
    /// When the link was last told, and how many events there were then.
    watched: (Instant, usize),
}

/// Plays until the session is over, or `is_enough`. After that it can be played on.
pub fn show(
    room: &mut Room,
    take: &mut Take,
    showing: Showing,
    mut is_enough: impl FnMut(&mut Take) -> bool,
) -> Result<()> {
    let mut show = Show::open(room, take, showing)?;
    while !show.take.is_over() && !is_enough(show.take) {
        let tick = show.room.gather(show.take.session.time());
        show.gather(tick);
        if show.pausing.pause().is_none() || show.inputs.contains(&Input::Stop) {
            show.step();
        }
        show.present();
        if show.watched.0.elapsed() >= WATCHED_EVERY {
            show.tell_link();
        }
        if show.room.rest() && showing.with_devices && show.pausing.pause().is_none() {
            show.pausing.set(Some(Pause::Slept));
        }
    }
    show.tell_link();
    let failure = show.failure;
    room.soundtrack.leave_scene();
    room.devices.iter_mut().for_each(|devices| devices.keep(records::Kept::default()));
    failure.map_or(Ok(()), |what| Err(fault::report(what)))
}

impl<'a, 'r> Show<'a, 'r> {
    fn open(room: &'a mut Room<'r>, take: &'a mut Take, showing: Showing<'a>) -> Result<Show<'a, 'r>> {
        let session = &take.session;
        if !room.has_staged(session) {
            room.say_getting_ready(&session.setting().title);
        }
        let warnings = room.stage(session, take.art_folder.as_deref())?;
        if showing.with_devices {
            room.wake();
        }
        let editable = showing.sources.filter(|sources| sources.are_editable());
        let mut show = Show {
            reloader: editable.map(|sources| Reloader::start(sources.clone(), session.bundle().clone())),
            typist: typist(room, session, showing),
            sensing: (session.time() == Time(0)).then_some(Channels::ALL),
            watched: (Instant::now(), take.events().len()),
            room,
            take,
            showing,
            speakers_worked: None,
            inputs: Vec::new(),
            pausing: Pausing::default(),
            was_paused: false,
            failure: None,
            notice: None,
        };
        warnings.into_iter().for_each(|warning| show.notify(warning));
        // The clock must not run behind a black screen.
        show.present();
        show.room.remote.show_still(show.take.session.stage());
        while !show.room.remote.is_drawn() && !show.room.is_closed() {
            show.room.rest();
        }
        if let Some(devices) = show.room.devices.as_mut().filter(|_| showing.with_devices) {
            // What was sensed while the scene was being built was not meant for anyone in it.
            devices.poll(Time(0));
            devices.begin_session(show.take.kept());
            devices.states().for_each(|state| show.take.mark(&state));
        }
        show.room.enter(Phase::Playing);
        show.take.mark("Ready");
        Ok(show)
    }

    fn step(&mut self) {
        if self.take.step(std::mem::take(&mut self.inputs)) {
            self.typist = typist(self.room, &self.take.session, self.showing);
            // A mistake in an edit must not end the session that it is being tried in.
            let staged = self.room.stage(&self.take.session, self.take.art_folder.as_deref());
            let mut notices = staged.unwrap_or_else(|error| vec![format!("{error:#}")]);
            notices.insert(0, "The edited content is in play".into());
            notices.into_iter().for_each(|notice| self.notify(notice));
        }
        let stage = self.take.session.stage();
        self.room.soundtrack.follow(stage);
        self.room.remote.show(stage, self.room.soundtrack.lips(stage));
    }

    fn gather(&mut self, Tick { commands, orders, news }: Tick) {
        if self.showing.with_devices {
            self.sense(news);
        }
        commands.into_iter().for_each(|command| self.obey(command));
        orders.into_iter().for_each(|order| self.follow(order));
        if self.room.is_closed() {
            self.inputs.push(Input::Stop);
        }
        while let Ok(speech) = self.typist.speech.try_recv() {
            match speech {
                Ok((signal, author)) => self.add(signal, author),
                Err(why) => self.notify(why),
            }
        }
        if let Some(edit) = self.reloader.as_ref().and_then(|reloader| reloader.edits.try_recv().ok()) {
            match edit.and_then(vetted) {
                Ok(bundle) => self.inputs.push(Input::Content { bundle }),
                Err(why) => self.notify(why),
            }
        }
        let pause = self.pausing.pause();
        if pause.is_some() != std::mem::replace(&mut self.was_paused, pause.is_some()) {
            self.room.soundtrack.set_paused(pause.is_some());
            self.take.mark(if pause.is_some() { "Paused" } else { "Resumed" });
        }
        self.mind_the_speakers();
    }

    fn sense(&mut self, mut news: News) {
        let Some(devices) = &self.room.devices else { return };
        news.remarks.iter().for_each(|remark| self.take.mark(remark));
        if let Some(what) = devices.failure() {
            self.take.mark(what);
            self.failure = Some(what);
            self.inputs.push(Input::Stop);
        }
        let was_playing = self.pausing.pause().is_none();
        let signals = std::mem::take(&mut news.signals);
        let signals =
            self.pausing.sense(signals, news.camera_works, devices.is_at_keyboard(), Instant::now());
        if was_playing {
            self.inputs.extend(super::steered::kept(&news, devices.channels(), self.take, &mut self.sensing));
        }
        signals.into_iter().for_each(|signal| self.push(signal, Author::Learner));
    }

    fn obey(&mut self, command: Command) {
        if matches!(command, Command::Signal(_) | Command::Typed(_)) {
            self.room.devices.iter_mut().for_each(Devices::keyed);
        }
        match command {
            Command::Signal(signal) => self.add(signal, Author::Learner),
            Command::Typed(line) => self.type_in(line, Author::Learner),
            Command::EndScene => self.add(Signal::new(gestures::TIME_OUT, 0.0), Author::Learner),
            Command::Pause => self.pausing.set(self.pausing.pause().is_none().then_some(Pause::Asked)),
            Command::Mark => self.notify("Marked".into()),
            Command::Quit => self.inputs.push(Input::Stop),
            _ => {}
        }
    }

    fn follow(&mut self, order: Order) {
        match order {
            Order::Pause(paused) => self.pausing.set(paused.then_some(Pause::Coach)),
            Order::Mark(text) => self.take.mark(&text),
            Order::Coach(intervention) => self.inputs.push(Input::Coach(intervention)),
            Order::Typed(line) => self.type_in(line, Author::Coach),
            Order::Stop => self.inputs.push(Input::Stop),
            Order::Choose(_) => {}
        }
    }

    fn type_in(&mut self, line: String, author: Author) {
        if self.typist.lines.try_send((line, author)).is_err() {
            self.notify("That line was typed too soon after the others".into());
        }
    }

    /// Takes a signal that was made at an instant, by key or by typing.
    fn add(&mut self, signal: Signal, author: Author) {
        if self.pausing.pause().is_none() || signal.asks_to_stop() || matches!(author, Author::Coach) {
            self.push(
                Signal { t: self.take.session.time().printed(), start: None, end: None, ..signal },
                author,
            );
        }
    }

    fn push(&mut self, signal: Signal, author: Author) {
        // Content ends the scene on these too, but the learner's way out must not depend on anyone's edits.
        let stop = signal.asks_to_stop().then_some(Input::Stop);
        self.inputs.extend([author.input(signal)].into_iter().chain(stop));
    }

    fn mind_the_speakers(&mut self) {
        let speakers = self.room.speakers();
        if self.speakers_worked.replace(speakers.working) != Some(speakers.working) {
            let was_lost = !speakers.working && self.room.speakers.is_ok();
            let state = if was_lost { " has been lost; read the captions" } else { "" };
            self.take.mark(&format!("Speakers: {}{state}", speakers.detail));
        }
        self.room.soundtrack.take_problems().into_iter().for_each(|problem| self.notify(problem));
    }

    fn notify(&mut self, text: String) {
        self.take.mark(&text);
        self.notice = Some((text, Instant::now()));
    }

    fn present(&mut self) {
        let recent = self.notice.as_ref().filter(|(_, since)| since.elapsed() < NOTICE_LASTS);
        self.room.present(Overlay {
            notice: self.take.recording_failure().or_else(|| recent.map(|(text, _)| text.clone())),
            paused: self.pausing.pause().is_some(),
            hint: self.pausing.pause().and_then(Pause::advice).map(str::to_owned),
            sign: self.take.sign(),
            ..Overlay::default()
        });
    }

    fn tell_link(&mut self) {
        let events = self.take.events();
        let (_, told) = std::mem::replace(&mut self.watched, (Instant::now(), events.len()));
        if !self.room.link.is_watched() {
            return;
        }
        let session = Arc::new(self.take.session.clone());
        self.room.link.post(|live| {
            let Some(watched) = &mut live.session else { return };
            (watched.session, watched.paused) =
                (session, self.pausing.pause().map(|pause| pause.reason().to_owned()));
            watched.events.extend(events[told..].iter().cloned().map(Arc::new));
            watched.events.drain(..watched.events.len().saturating_sub(EVENTS_WATCHED));
        });
    }
}

fn typist(room: &Room, session: &Session, showing: Showing) -> Typist {
    let must_type = showing.with_devices && !room.devices.as_ref().is_some_and(Devices::can_hear);
    Typist::start(session, &room.settings.language, must_type)
}

/// The session checks its own part of edited content. Errors in the other parts would pass in silence.
fn vetted(bundle: Bundle) -> Result<Bundle, String> {
    match check::senses_and_sound(&bundle).iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => Err(error.one_line(&bundle)),
        None => Ok(bundle),
    }
}
