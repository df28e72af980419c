//! The screen, the speakers and the devices, kept open from one page or session to the next.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use display::{Command, Device, Overlay, Page, Remote, Window};
use records::learners::Profile;
use session::Session;
use sound::{Played, Soundtrack, Speakers, Studio};
use vocabulary::lesson::Abilities;
use vocabulary::time::STEPS_PER_SECOND;
use vocabulary::{Bundle, Setting, Time};

use super::devices::{Devices, News};
use super::link::{Link, Order, Phase};
use super::window;
use crate::content::Sources;
use crate::settings::Settings;
use crate::{console, interrupt, output};

const STEP: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);
/// A short stall is made up for. After a longer one, hurrying would be worse than being late.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);
/// No stall is this long. The machine has slept.
const SHORTEST_SLEEP: Duration = Duration::from_secs(3);

pub struct Room<'a> {
    pub remote: &'a Remote,
    pub settings: Settings,
    /// What a learner with no record has chosen, until someone else takes their place.
    pub guest: Profile,
    pub(super) link: Link,
    /// It holds the voices' models, so whatever speaks in the room shares it.
    pub studio: Studio,
    pub soundtrack: Soundtrack,
    pub(super) speakers: Result<Speakers, String>,
    /// Started when they are first needed.
    pub(super) devices: Option<Devices>,
    pub(super) abilities: Abilities,
    /// The code of whoever the devices last sensed in a session, which is empty for a guest.
    pub(super) last_sensed: Option<String>,
    /// The microphone that is to be told what the speakers play.
    listener: Arc<Mutex<Option<hearing::Controls>>>,
    /// What the window has built, which takes a while.
    staged: Option<(Bundle, Setting)>,
    next_tick: Instant,
    /// The last tick by both clocks, of which only the second runs on in a suspend.
    last_tick: (Instant, SystemTime),
}

/// Everything that has come in since the last one.
pub(super) struct Tick {
    pub commands: Vec<Command>,
    pub orders: Vec<Order>,
    pub news: News,
}

/// Runs `work` in the room, which it has to itself. `holder` is how another process is told who that is.
/// It must be called on the main thread, and only once.
pub fn open<T: Send>(
    holder: &str,
    settings: Settings,
    size: Option<[u32; 2]>,
    link: Link,
    work: impl FnOnce(&mut Room) -> Result<T> + Send,
) -> Result<T> {
    let _claim = console::devices::claim(holder)?;
    match Window::open(window::options(&settings, size)?) {
        Ok(window) => in_window(window, settings, link, work),
        Err(error) => {
            output::note(format_args!("No window ({error}), so sessions go on unseen."));
            interrupt::catch();
            work(&mut Room::new(&Remote::detached(), settings, link))
        }
    }
}

pub fn in_window<T: Send>(
    window: Window,
    settings: Settings,
    link: Link,
    work: impl FnOnce(&mut Room) -> Result<T> + Send,
) -> Result<T> {
    interrupt::catch();
    window::beside(window, |remote| work(&mut Room::new(remote, settings, link)))
}

impl<'a> Room<'a> {
    fn new(remote: &'a Remote, settings: Settings, link: Link) -> Room<'a> {
        let studio = Studio::new();
        let soundtrack = Soundtrack::new(&studio, &Bundle::default(), &Setting::default());
        let listener = Arc::<Mutex<Option<hearing::Controls>>>::default();
        let told = listener.clone();
        let speakers = Speakers::open(&soundtrack, move |played: Played| {
            if let Ok(Some(listener)) = told.try_lock().as_deref() {
                listener.played(played.samples, played.rate_hz, 1);
            }
        });
        Room {
            remote,
            settings,
            guest: Profile::default(),
            link,
            studio,
            soundtrack,
            speakers: speakers.map_err(|error| format!("{error}; read the captions")),
            devices: None,
            abilities: Abilities::default(),
            last_sensed: None,
            listener,
            staged: None,
            next_tick: Instant::now(),
            last_tick: (Instant::now(), SystemTime::now()),
        }
    }

    /// The window has been closed, or Ctrl-C pressed.
    pub fn is_closed(&self) -> bool {
        interrupt::requested() || self.remote.is_closing()
    }

    /// Whether a camera is watching.
    pub fn can_see(&mut self) -> bool {
        self.wake();
        self.devices.as_ref().is_some_and(Devices::can_see)
    }

    /// Lets go of the camera and the microphone, until they are next needed.
    pub fn release_devices(&mut self) {
        self.devices = None;
        self.soundtrack.hush();
    }

    /// Starts the devices and the coach's voice, if they are not running.
    pub(super) fn wake(&mut self) {
        self.devices.take_if(|devices| devices.failure().is_some());
        if self.devices.is_some() {
            return;
        }
        self.say_getting_ready("Good Stranger");
        let own = || Sources::default().read().map(|content| content.bundle).unwrap_or_default();
        let (bundle, setting) =
            self.staged.clone().map_or_else(|| (own(), None), |(bundle, setting)| (bundle, Some(setting)));
        if setting.is_none() {
            self.soundtrack.set_scene(&bundle, &Setting::default());
        }
        let mut devices = Devices::start(&self.settings, &bundle, setting.as_ref());
        devices.adapt(self.abilities);
        *self.listener.lock().unwrap_or_else(PoisonError::into_inner) = devices.hearing();
        self.devices = Some(devices);
    }

    pub(super) fn adapt(&mut self, abilities: Abilities) {
        self.abilities = abilities;
        self.devices.iter_mut().for_each(|devices| devices.adapt(abilities));
    }

    /// Gets ready to show and sound a session. Gives warnings for its author.
    pub(super) fn stage(&mut self, session: &Session, art_folder: Option<&Path>) -> Result<Vec<String>> {
        let (bundle, setting) = (session.bundle(), session.setting());
        let mut warnings = Vec::new();
        let is_new = !self.has_staged(session);
        if is_new {
            // Fetched in mid-session, a voice would miss its first lines. The soundtrack reports one that can't be had.
            sound::models_for(bundle, setting).into_iter().for_each(|voice| drop(models::fetch(voice)));
            warnings = self.remote.set_scene(bundle, setting, art_folder)?;
            self.staged = Some((bundle.clone(), setting.clone()));
            self.devices.iter_mut().for_each(|devices| devices.know(bundle));
            if let Some(hearing) = self.devices.as_ref().and_then(Devices::hearing) {
                hearing.content(bundle, Some(setting));
            }
        }
        self.soundtrack.set_scene(bundle, setting);
        if is_new {
            self.soundtrack.prepare(session.lines());
        }
        Ok(warnings)
    }

    /// Something else has been built in the window, so the next session must be staged afresh.
    pub fn forget_scene(&mut self) {
        self.staged = None;
    }

    pub(super) fn has_staged(&self, session: &Session) -> bool {
        self.staged
            .as_ref()
            .is_some_and(|(bundle, setting)| (bundle, setting) == (session.bundle(), session.setting()))
    }

    pub fn say_getting_ready(&mut self, title: &str) {
        let page = Page::new(title, "Getting ready. The first time, this downloads the models.");
        self.present(Overlay { page: Some(page), ..Overlay::default() });
    }

    pub fn enter(&self, phase: Phase) {
        self.link.post(|live| live.phase = phase);
    }

    /// What is sensed is timed for a session's step at `now`.
    pub(super) fn gather(&mut self, now: Time) -> Tick {
        let mut commands: Vec<Command> = self.remote.commands().try_iter().collect();
        commands.retain(|command| !self.obey(command));
        let news = self.devices.as_mut().map(|devices| devices.poll(now)).unwrap_or_default();
        Tick { commands, orders: self.link.take_orders(), news }
    }

    /// Whether the command was one that means the same on a page and in play.
    fn obey(&mut self, command: &Command) -> bool {
        match command {
            Command::Talk(down) => {
                self.devices.iter().filter_map(Devices::hearing).for_each(|ear| ear.talk_button(*down))
            }
            Command::CaptionScale(scale) => {
                if let Err(error) = Settings::update(|settings| settings.caption_scale = *scale) {
                    output::error(&error);
                }
            }
            _ => return false,
        }
        true
    }

    /// Shows an overlay, with what the room itself has to add to it.
    pub(super) fn present(&mut self, mut overlay: Overlay) {
        if let Some(devices) = &self.devices {
            devices.show(&mut overlay);
        }
        overlay.devices.push(self.speakers());
        (overlay.push_to_talk, overlay.describes_sound) =
            (self.settings.push_to_talk, self.abilities.hard_of_hearing);
        self.link.post(|live| {
            (live.page, live.devices) = (overlay.page.clone(), overlay.devices.clone());
            live.hint.clone_from(&overlay.hint);
            live.sensing = self.devices.as_ref().map(Devices::channels);
            live.tracking = self.devices.as_ref().and_then(Devices::tracking);
        });
        self.remote.overlay(|shown| *shown = overlay);
    }

    /// Sleeps until it is time for the next tick. Gives whether the machine itself has slept since the last one.
    pub(super) fn rest(&mut self) -> bool {
        let now = Instant::now();
        self.next_tick = if now > self.next_tick + LONGEST_CATCH_UP { now } else { self.next_tick + STEP };
        thread::sleep(self.next_tick.saturating_duration_since(now));
        let (steady, wall) = std::mem::replace(&mut self.last_tick, (Instant::now(), SystemTime::now()));
        let unseen = wall.elapsed().unwrap_or_default().saturating_sub(steady.elapsed());
        unseen.max(now.elapsed()) > SHORTEST_SLEEP
    }

    pub(super) fn speakers(&self) -> Device {
        let detail = self.speakers.as_ref().map_or_else(String::clone, Speakers::name);
        Device {
            name: "Speakers".into(),
            detail,
            working: self.speakers.as_ref().is_ok_and(Speakers::is_working),
        }
    }
}
