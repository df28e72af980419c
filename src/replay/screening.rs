//! Plays stored stages in the window or into a video.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use display::{Command, Overlay, Remote};
use records::Recording;
use sound::{Soundtrack, Speakers, Studio};
use vocabulary::time::STEPS_PER_SECOND;
use vocabulary::{Event, Setting, Stage, Time};

use super::player::{Player, Viewing};
use crate::play::film::Film;
use crate::play::room::Room;
use crate::play::take::Printing;
use crate::play::window;
use crate::{interrupt, output};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ended {
    Played,
    Escaped,
    /// The window was closed, or Ctrl-C was pressed.
    Quit,
}

/// Leaves the window's overlay empty.
pub fn watch(remote: &Remote, recording: &Recording, viewing: Viewing) -> Result<Ended> {
    let ended = play_in_window(remote, &Studio::new(), recording, Player::new(recording, viewing), || {});
    remote.overlay(|overlay| *overlay = Overlay::default());
    ended
}

/// As [`watch`], with the room's voices. The room is told if its scene is taken down.
pub fn watch_in_room(room: &mut Room, recording: &Recording, viewing: Viewing) -> Result<Ended> {
    let (remote, studio, player) = (room.remote, room.studio.clone(), Player::new(recording, viewing));
    let ended = play_in_window(remote, &studio, recording, player, || room.forget_scene());
    remote.overlay(|overlay| *overlay = Overlay::default());
    ended
}

/// Gives the video's path. Ctrl-C ends it where it has got to.
pub fn film(recording: &Recording, mut film: Film, viewing: &Viewing) -> Result<PathBuf> {
    let mut player = Player::new(recording, viewing.clone());
    let (mut staged, mut printed) = (Staged(None), viewing.from.0);
    film.expect(player.ticks_left() + 1);
    loop {
        let stage = player.stage()?;
        let (setting, bundle) = recording.setting_at(stage.time);
        if staged.changes_to(setting) {
            film.set_scene(bundle, setting, viewing.art_folder.as_deref())?;
        }
        print(recording, std::mem::replace(&mut printed, stage.time.0 + 1)..=stage.time.0, viewing.printing)?;
        film.add(&stage, &player.overlay(&stage), player.is_heard())?;
        if player.is_at_end() || interrupt::requested() {
            return film.finish(Some(&recording.heading));
        }
        player.tick();
    }
}

/// As they were stored, so that JSON has events of kinds that this release does not know, too.
pub fn print(recording: &Recording, steps: RangeInclusive<u32>, printing: Printing) -> Result<()> {
    let steps = steps.map_while(|step| recording.steps.get(step as usize));
    steps.flat_map(|step| &step.events).try_for_each(|json| match printing {
        Printing::Json => output::line(json),
        Printing::Text => {
            serde_json::from_str(json).map_or(Ok(()), |it| output::line(output::describe_event(&it)))
        }
        Printing::Nothing => Ok(()),
    })
}

/// The one of a recording's settings that is on show. Each edit of the content has its own.
struct Staged<'a>(Option<&'a Setting>);

impl<'a> Staged<'a> {
    fn changes_to(&mut self, setting: &'a Setting) -> bool {
        !self.0.replace(setting).is_some_and(|before| std::ptr::eq(before, setting))
    }
}

fn play_in_window(
    remote: &Remote,
    studio: &Studio,
    recording: &Recording,
    mut player: Player,
    mut on_new_scene: impl FnMut(),
) -> Result<Ended> {
    let (setting, bundle) = recording.setting_at(player.time());
    if !player.viewing.is_staged {
        window::tell(remote, &setting.title, "Getting ready. The first time, this downloads the models.");
    }
    let soundtrack = Soundtrack::new(studio, bundle, setting);
    soundtrack.prepare(lines_from(recording, player.time()));
    // The captions say all that the voices would.
    let _speakers = Speakers::open(&soundtrack, |_| {});
    let mut staged = Staged(player.viewing.is_staged.then_some(setting));
    let (mut printed, mut is_steered) = (player.time().0, false);
    let (mut shown, mut due) = (None::<Stage>, Instant::now());
    loop {
        let (setting, bundle) = recording.setting_at(player.time());
        if staged.changes_to(setting) {
            on_new_scene();
            soundtrack.set_scene(bundle, setting);
            remote
                .set_scene(bundle, setting, player.viewing.art_folder.as_deref())?
                .into_iter()
                .for_each(output::note);
        }
        let stage = player.stage()?;
        if shown.as_ref() != Some(&stage) {
            sound(&soundtrack, &stage, shown.map(|before| before.time), player.is_heard());
            remote.show(&stage, soundtrack.lips(&stage));
        }
        soundtrack.set_paused(!player.is_heard());
        remote.overlay(|overlay| {
            *overlay = Overlay { transport: Some(player.transport()), ..player.overlay(&stage) }
        });
        print(recording, printed..=stage.time.0, player.viewing.printing)?;
        (printed, shown) = (printed.max(stage.time.0 + 1), Some(stage));
        if player.is_at_end() && !player.is_paused && (player.viewing.ends || !is_steered) {
            return Ok(Ended::Played);
        }
        player.is_paused |= player.is_at_end();
        due = (due + TICK).max(Instant::now() - TICK);
        thread::sleep(due.saturating_duration_since(Instant::now()));
        player.tick();
        for command in remote.commands().try_iter() {
            match command {
                Command::Quit => return Ok(Ended::Quit),
                Command::Key { key, .. } if key == "escape" => return Ok(Ended::Escaped),
                Command::Key { key, shift } => player.press(&key, shift)?,
                Command::Seek(share) => player.seek(share),
                _ => continue,
            }
            is_steered = true;
        }
        if interrupt::requested() {
            return Ok(Ended::Quit);
        }
    }
}

fn sound(soundtrack: &Soundtrack, stage: &Stage, before: Option<Time>, is_heard: bool) {
    // Going back to the start breaks off whatever is being said.
    if !is_heard || before.is_some_and(|before| before.0 + 1 != stage.time.0) {
        soundtrack.follow(&Stage::default());
    }
    if is_heard {
        soundtrack.follow(stage);
    }
}

/// Each speaker, text and tongue, so that voices are ready before they are wanted.
fn lines_from(recording: &Recording, from: Time) -> Vec<(String, String, Option<String>)> {
    let line = |(time, event)| {
        let Event::Line { speaker, text, .. } = event else { return None };
        let stage = recording.stage_at(time).ok()?;
        let spoken =
            stage.people.into_iter().find(|person| person.id == speaker).and_then(|person| person.line);
        Some((speaker, text, spoken.and_then(|line| line.tongue)))
    };
    recording.events().filter(|(time, _)| *time >= from).filter_map(line).collect()
}
