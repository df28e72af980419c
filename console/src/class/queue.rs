//! A class's queue: whose turn it is, and when the next begins.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{fs, io};

use records::learners::{LearnerId, Purpose, SessionId, Store, Whose};
use serde::{Deserialize, Serialize};

use crate::host::{Announcement, Booking, Host};

const FILE: &str = "class.json";
const FORMAT: u32 = 1;
pub const HANDOVER: Duration = Duration::from_secs(60);

/// It is kept on disk, so that a class outlasts the console. It names learners only by number.
#[derive(Debug, Serialize, Deserialize)]
pub struct Class {
    format: u32,
    pub scenario: String,
    pub strategy: Option<String>,
    pub seed: Option<u64>,
    pub hides_reviews: bool,
    pub turns: Vec<Turn>,
    /// When the next turn begins. With none, the queue waits for the coach.
    #[serde(skip)]
    pub due: Option<Instant>,
    /// Why the queue is waiting, if the coach didn't ask it to.
    #[serde(skip)]
    pub trouble: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Turn {
    pub learner: LearnerId,
    #[serde(flatten)]
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum State {
    Waiting,
    Playing {
        since_unix_s: f64,
    },
    /// There is no session if they left before it, or agreed to nothing being kept.
    Done {
        session: Option<SessionId>,
    },
    Skipped,
}

impl Class {
    pub fn new(booking: Booking, learners: impl IntoIterator<Item = LearnerId>, now: Instant) -> Class {
        Class {
            format: FORMAT,
            scenario: booking.scenario,
            strategy: booking.strategy,
            seed: booking.seed,
            hides_reviews: booking.hides_review,
            turns: learners.into_iter().map(|learner| Turn { learner, state: State::Waiting }).collect(),
            due: Some(now + HANDOVER),
            trouble: None,
        }
    }

    /// One that can't be read is only a queue: its sessions are on file.
    pub fn load(home: &Path) -> Option<Class> {
        serde_json::from_slice(&fs::read(home.join(FILE)).ok()?)
            .ok()
            .filter(|class: &Class| class.format <= FORMAT)
    }

    pub fn save(&self, home: &Path) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(home)?;
        file.write_all(&serde_json::to_vec_pretty(self)?)?;
        file.as_file().sync_all()?;
        file.persist(home.join(FILE)).map(drop).map_err(|failed| failed.error)
    }

    pub fn forget(home: &Path) -> io::Result<()> {
        fs::remove_file(home.join(FILE))
            .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }

    pub fn next(&self) -> Option<usize> {
        self.turns.iter().position(|turn| turn.state == State::Waiting)
    }

    pub fn playing(&self) -> Option<usize> {
        self.turns.iter().position(|turn| matches!(turn.state, State::Playing { .. }))
    }

    pub fn seconds_left(&self, now: Instant) -> Option<u64> {
        self.due.map(|due| due.saturating_duration_since(now).as_secs_f64().ceil() as u64)
    }

    /// Ends the turn that is over, counts down the handover, and begins the next turn when it is due.
    pub fn move_on(&mut self, host: &dyn Host, now: Instant) {
        if self.due.is_none() && self.playing().is_none() {
            return;
        }
        if let Err(why) = self.try_to_move_on(host, now) {
            (self.due, self.trouble) = (None, Some(why.to_string()));
            host.announce(None);
        }
    }

    fn try_to_move_on(&mut self, host: &dyn Host, now: Instant) -> Result<(), Box<dyn std::error::Error>> {
        let room = host.room();
        if room.booking.is_some() {
            // Whoever has the room, the next learner gets a whole handover after them.
            self.due = self.due.map(|_| now + HANDOVER);
            return Ok(());
        }
        let store = Store::open_as_it_is(host.home())?;
        if let Some(place) = self.playing() {
            let session = self.turns[place].session(&store)?;
            let failure = room.trouble.filter(|_| session.is_none());
            self.turns[place].state =
                if failure.is_some() { State::Waiting } else { State::Done { session } };
            self.save(host.home())?;
            failure.map_or(Ok(()), Err)?;
        }
        let (Some(place), Some(left_s)) = (self.next(), self.seconds_left(now)) else {
            self.due = None;
            host.announce(None);
            return Ok(());
        };
        let Ok(learner) = store.learner(self.turns[place].learner) else {
            // They have been erased since the class began.
            self.turns.remove(place);
            return Ok(self.save(host.home())?);
        };
        if left_s > 0 {
            let text =
                format!("Please take your place. We begin within {} seconds.", left_s.next_multiple_of(10));
            host.announce(Some(Announcement { title: format!("Next: {}", learner.profile.name), text }));
            return Ok(());
        }
        let since_unix_s = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs_f64().floor();
        host.start(Booking {
            scenario: self.scenario.clone(),
            learner: Some(learner.profile.code),
            strategy: self.strategy.clone(),
            seed: self.seed,
            hides_review: self.hides_reviews,
            ..Booking::default()
        })?;
        (self.turns[place].state, self.due) = (State::Playing { since_unix_s }, Some(now + HANDOVER));
        Ok(self.save(host.home())?)
    }
}

impl Turn {
    /// Their own attempt in this turn, and not a retry from its review.
    fn session(&self, store: &Store) -> records::learners::Result<Option<SessionId>> {
        const LOOKED_AT: u32 = 50;
        let State::Playing { since_unix_s } = self.state else { return Ok(None) };
        let latest = store.sessions(Whose::Learner(self.learner), 0, LOOKED_AT)?;
        let own = latest
            .iter()
            .find(|filed| filed.started_unix_s >= since_unix_s && filed.purpose == Purpose::Practice);
        Ok(own.map(|filed| filed.id))
    }
}
