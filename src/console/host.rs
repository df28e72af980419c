//! The program, as the console sees it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use coach_console::Host;
use coach_console::host::{Announcement, Booking, GestureTask, Order, Room, Thoroughness, Watched};
use records::Recording;
use vocabulary::{Bundle, Diagnostic, Time};

use super::gesture;
use super::painter::Painter;
use super::reception::Reception;
use crate::content::{self, Sources};
use crate::{check, review};

pub struct Program {
    home: PathBuf,
    own_content: PathBuf,
    built_in: Bundle,
    painter: Painter,
    pub(super) reception: Reception,
}

impl Program {
    /// `home` holds the learners' records.
    pub fn new(home: PathBuf) -> Result<Program> {
        let (painter, reception) = Default::default();
        Ok(Program {
            home,
            own_content: content::rooms_own()?,
            built_in: content::built_in(),
            painter,
            reception,
        })
    }
}

impl Host for Program {
    fn home(&self) -> &Path {
        &self.home
    }

    fn own_content(&self) -> &Path {
        &self.own_content
    }

    fn built_in(&self) -> &Bundle {
        &self.built_in
    }

    fn content(&self) -> Result<Bundle, String> {
        Sources::default().read().map(|content| content.bundle).map_err(in_words)
    }

    fn check(&self, bundle: &Bundle, scenarios: &[String], thoroughness: Thoroughness) -> Vec<Diagnostic> {
        if thoroughness == Thoroughness::Rules {
            return session::check_without_plans(bundle, scenarios.iter().map(String::as_str)).diagnostics;
        }
        check::findings(
            bundle,
            &Sources::default(),
            scenarios.to_vec(),
            thoroughness == Thoroughness::Playing,
        )
        .diagnostics
    }

    fn start(&self, booking: Booking) -> Result<(), String> {
        self.reception.book(booking).map_err(in_words)?;
        // The next scene needs the memory that the last one's pictures hold.
        self.painter.clear();
        Ok(())
    }

    fn send(&self, order: Order) {
        self.reception.send(order);
    }

    fn announce(&self, announcement: Option<Announcement>) {
        self.reception.announce(announcement);
    }

    fn room(&self) -> Room {
        self.reception.room()
    }

    fn live_picture(&self, watched: &Watched, eyes: Option<&str>) -> Result<Vec<u8>, String> {
        self.painter.live(watched, eyes).map_err(in_words)
    }

    fn recorded_picture(
        &self,
        recording: Arc<Recording>,
        time: Time,
        eyes: Option<&str>,
    ) -> Result<Vec<u8>, String> {
        self.painter.recorded(&recording, time, eyes).map_err(in_words)
    }

    fn gesture(&self, name: &str, task: GestureTask) -> Result<Vec<String>, String> {
        gesture::for_console(name, task, &self.reception).map_err(in_words)
    }

    fn review_page(&self, recording: &Path) -> Result<String, String> {
        review::html(recording).map_err(in_words)
    }
}

pub(super) fn in_words(error: anyhow::Error) -> String {
    format!("{error:#}")
}
