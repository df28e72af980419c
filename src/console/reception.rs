//! Takes the console's bookings to the room. The room is opened when it is first needed, so that a console
//! that only tunes and reviews leaves the devices to others.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use coach_console::host::{self, Announcement, Booking, Device};
use display::Page;
use records::learners::Profile;

use super::devices;
use super::host::in_words;
use crate::play::fault;
use crate::play::link::{Link, Order, Phase};
use crate::play::room::{self, Room};
use crate::play::visit::{self, Skips, Visit};
use crate::settings::Settings;
use crate::teach::{expert, gesture};
use crate::{interrupt, output};

const HOLDER: &str = "the coach's console";
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Reception {
    link: Link,
    desk: Mutex<Desk>,
}

#[derive(Default)]
struct Desk {
    /// It stays until the visit is over.
    booking: Option<Booking>,
    announcement: Option<Announcement>,
    trouble: Option<String>,
    has_room: bool,
    /// What the coach last showed to the camera.
    taught: Option<gestures::Lesson>,
}

impl Reception {
    pub fn book(&self, booking: Booking) -> Result<()> {
        let mut desk = self.desk();
        ensure!(desk.booking.is_none(), "someone is in the room; end their visit first");
        if !desk.has_room {
            drop(devices::claim(HOLDER)?);
        }
        (desk.booking, desk.announcement, desk.trouble) = (Some(booking), None, None);
        Ok(())
    }

    /// Has the coach show a gesture in the room, and waits until they have.
    pub fn teach(&self, name: &str) -> Result<gestures::Lesson> {
        self.book(Booking { gesture: Some(name.to_owned()), ..Booking::default() })?;
        while self.desk().booking.as_ref().is_some_and(|it| it.gesture.is_some()) && !interrupt::requested() {
            thread::sleep(PATIENCE);
        }
        let mut desk = self.desk();
        desk.taught.take().ok_or_else(|| anyhow!(desk.trouble.take().unwrap_or("the room was closed".into())))
    }

    pub fn announce(&self, announcement: Option<Announcement>) {
        self.desk().announcement = announcement;
    }

    pub fn send(&self, order: Order) {
        self.link.send(order);
    }

    pub fn room(&self) -> host::Room {
        let (live, desk) = (self.link.live(), self.desk());
        let is_playing = live.phase == Phase::Playing && desk.booking.is_some();
        let device = |device: display::Device| Device {
            name: device.name,
            detail: device.detail,
            works: device.working,
        };
        host::Room {
            booking: desk.booking.clone(),
            page: live.page.filter(|_| live.phase != Phase::Idle).map(|page| {
                let text = Page { title: String::new(), ..page.clone() }.in_words();
                (Announcement { title: page.title, text }, page.choices)
            }),
            devices: live.devices.into_iter().map(device).collect(),
            sensing: live.sensing,
            tracking: live.tracking,
            advice: live.hint,
            watched: live.session.filter(|watched| is_playing && watched.session.outcome().is_none()),
            trouble: desk.trouble.clone(),
        }
    }

    /// Until Ctrl-C, or until the window is closed, since a process can open only one.
    pub fn run(&self, settings: &Settings, size: Option<[u32; 2]>) -> Result<()> {
        while !interrupt::requested() {
            thread::sleep(PATIENCE);
            let mut desk = self.desk();
            desk.has_room = desk.booking.is_some() || desk.announcement.is_some();
            if !desk.has_room {
                continue;
            }
            drop(desk);
            let mut was_opened = false;
            let opened = room::open(HOLDER, settings.clone(), size, self.link.clone(), |room| {
                was_opened = true;
                self.receive(room);
                Ok(())
            });
            match opened {
                // Another process has the devices, and may let go of them.
                Err(error) if !was_opened => {
                    *self.desk() = Desk { trouble: Some(in_words(error)), ..Desk::default() }
                }
                ended => return ended,
            }
        }
        Ok(())
    }

    fn receive(&self, room: &mut Room) {
        while !room.is_closed() {
            let (booking, shown) = self.wishes();
            let Some(booking) = booking else {
                let page = match &shown {
                    Some(Announcement { title, text }) => Page::new(title, text),
                    None => Page::new("Good Stranger", "Your coach will start the next session."),
                };
                room.wait(page, || (self.wishes() != (None, shown.clone())).then_some(()));
                continue;
            };
            let ended = fault::contain("The visit", || match (&booking.replay, &booking.gesture) {
                (_, Some(name)) => gesture::Place::at(None)
                    .and_then(|place| gesture::before_the_camera(room, &place, name))
                    .map(|lesson| self.desk().taught = Some(lesson)),
                (Some(it), _) => expert::present(room, &it.recording, it.moment, it.teammate.as_deref()),
                (None, None) => {
                    // A guest who plays again with no briefing can't set their terms again, so those stand.
                    if booking.simulated.is_none() && (booking.learner.is_some() || !booking.skips_briefing) {
                        room.guest = Profile::default();
                    }
                    visit::run(room, &visit(booking)).map(drop)
                }
            });
            let failure = ended.inspect_err(output::error).err();
            let mut desk = self.desk();
            (desk.booking, desk.trouble) = (None, failure.map(in_words));
        }
    }

    fn wishes(&self) -> (Option<Booking>, Option<Announcement>) {
        let desk = self.desk();
        (desk.booking.clone(), desk.announcement.clone())
    }

    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn visit(booking: Booking) -> Visit {
    let Booking {
        scenario, learner, strategy, seed, simulated, partner, skips_briefing, hides_review, ..
    } = booking;
    let skips = Skips { briefing: skips_briefing, calibration: skips_briefing, review: hides_review };
    Visit { scenario, learner, strategy, seed, simulated, partner, skips, ..Visit::default() }
}
