//! The console's pictures. They are drawn on the thread that asks, from copies, and only when asked for.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Result, ensure};
use coach_console::host::Watched;
use records::Recording;
use vocabulary::{Setting, Time};

use crate::content::Sources;
use crate::pictures::{Stills, Viewpoint};

const SIZE: [u32; 2] = [768, 432];
/// After a live picture, the next waits this many times as long as it took, however many browsers ask.
/// The big screen needs the processor more than they do.
const RESTS_FOR: u32 = 3;

/// One for each use, so that reviewing during a session doesn't build the scenes by turns.
#[derive(Default)]
pub struct Painter {
    live: Mutex<Easel>,
    recorded: Mutex<Easel>,
}

#[derive(Default)]
struct Easel {
    stills: Option<Stills>,
    last: Option<Drawn>,
}

struct Drawn {
    /// The scenario, the seed and whose eyes.
    of: (String, u64, Option<String>),
    time: Time,
    rests_until: Instant,
    jpeg: Vec<u8>,
}

impl Painter {
    pub fn live(&self, watched: &Watched, eyes: Option<&str>) -> Result<Vec<u8>> {
        const LONGEST_REST: std::time::Duration = std::time::Duration::from_secs(3);
        let (mut easel, session) =
            (self.live.lock().unwrap_or_else(PoisonError::into_inner), &watched.session);
        let (of, began) = ((watched.scenario.clone(), watched.seed, eyes.map(str::to_owned)), Instant::now());
        let will_do =
            |last: &&Drawn| last.of == of && (last.time == session.time() || began < last.rests_until);
        if let Some(last) = easel.last.as_ref().filter(will_do) {
            return Ok(last.jpeg.clone());
        }
        let viewpoint = viewpoint(session.setting(), eyes)?;
        let jpeg = easel.stills(&watched.scenario)?.jpeg(
            session.bundle(),
            session.setting(),
            session.stage(),
            &viewpoint,
        )?;
        // The first picture builds the scene too, which says nothing of the next.
        let rests_until = Instant::now() + (began.elapsed() * RESTS_FOR).min(LONGEST_REST);
        easel.last = Some(Drawn { of, time: session.time(), rests_until, jpeg: jpeg.clone() });
        Ok(jpeg)
    }

    pub fn recorded(&self, recording: &Recording, time: Time, eyes: Option<&str>) -> Result<Vec<u8>> {
        let viewpoint = viewpoint(recording.setting_at(time).0, eyes)?;
        let mut easel = self.recorded.lock().unwrap_or_else(PoisonError::into_inner);
        easel.stills(&recording.heading.start.scenario)?.jpeg_at(recording, time, &viewpoint)
    }

    /// Lets go of the scenes that were built for pictures, unless one is being drawn.
    pub fn clear(&self) {
        for easel in [&self.live, &self.recorded] {
            if let Ok(mut easel) = easel.try_lock() {
                *easel = Easel::default();
            }
        }
    }
}

impl Easel {
    fn stills(&mut self, scenario: &str) -> Result<&mut Stills> {
        let stills = match &mut self.stills {
            Some(stills) => stills,
            none => none.insert(Stills::new(SIZE)?),
        };
        stills.art_folder = Sources::default().art_folder(scenario);
        Ok(stills)
    }
}

fn viewpoint(setting: &Setting, eyes: Option<&str>) -> Result<Viewpoint> {
    let Some(id) = eyes else { return Ok(Viewpoint::Learner) };
    ensure!(setting.cast.iter().any(|member| member.id == id), "there is no such character");
    Ok(Viewpoint::Eyes(id.to_owned()))
}
