//! Measures this learner's face at rest, just before they play.

use std::time::Instant;

use display::Page;
use gestures::NeutralFace;
use vocabulary::COACH;

use crate::output;
use crate::play::asking::Reply;
use crate::play::devices::Devices;
use crate::play::link::Phase;
use crate::play::room::Room;

/// Time to hear the prompt and let go of any expression, and when the measuring is done.
const SETTLES_S: f32 = 2.0;
const MEASURED_S: f32 = 4.0;
/// A slow machine needs longer, and a covered face will never do.
const GIVEN_UP_S: f32 = 8.0;

/// Whether the learner wants to go on. Nothing of the learner before them is used again.
pub fn run(room: &mut Room) -> bool {
    room.wake();
    forget(room);
    if !room.can_see() || room.abilities.atypical_face {
        return true;
    }
    room.enter(Phase::Calibrating);
    let text = "Take the place where you will play, and look at the screen.";
    let page = Page { progress: Some(0.0), ..Page::new("Relax your face", text).choosing(["Skip this"]) };
    let (spoken, mut samples, mut began) = (page.in_words(), Vec::new(), Instant::now());
    let reply = room.hold(page, (COACH, &spoken), |page, tick, room| {
        if !room.devices.as_ref().is_some_and(Devices::is_in_view) {
            (samples, began) = (Vec::new(), Instant::now());
        }
        let waited_s = began.elapsed().as_secs_f32();
        samples.extend(tick.news.bodies.iter().filter(|_| waited_s > SETTLES_S).cloned());
        page.progress = Some(waited_s / MEASURED_S);
        let face = (waited_s > MEASURED_S).then(|| NeutralFace::measure(&samples))?;
        (face.is_some() || waited_s > GIVEN_UP_S).then_some(face)
    });
    if let Reply::Came(face) = reply {
        output::note(if face.is_some() {
            "Your face at rest is measured"
        } else {
            "Your face could not be measured"
        });
        room.devices.iter_mut().for_each(|devices| devices.calibrate(face));
    }
    !matches!(reply, Reply::Left)
}

/// Drops the face at rest and the usual voice of whoever played before.
pub fn forget(room: &mut Room) {
    room.devices.iter_mut().for_each(|devices| devices.calibrate(None));
    room.devices.iter().filter_map(Devices::hearing).for_each(|hearing| hearing.new_speaker());
}
