//! Files sessions: as they begin, as they end, and when nobody lived to do it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::params;
use vocabulary::Event;

use super::database::{make_folder, word};
use super::{Assessment, Data, Error, Filed, Learner, Purpose, RECORDINGS, Result, SessionId, State, Store};
use crate::clock::age_of;
use crate::{Ending, Heading, Recording};

/// The folder of the locks that show which sessions are being played.
pub(crate) const PLAYING: &str = "playing";
/// A recording that is being written is synced far more often than this.
const QUIET_WHEN_DEAD: Duration = Duration::from_secs(10);

/// A session that is being played. If it is dropped, or the process dies, the next [`Store::open`] files
/// the session from its recording.
pub struct Sitting {
    /// None where nothing is being kept.
    held: Option<(SessionId, File)>,
}

impl Sitting {
    pub fn id(&self) -> Option<SessionId> {
        self.held.as_ref().map(|(id, _)| *id)
    }
}

impl Store {
    /// Files a session under the learner whose code its heading has. Nothing is filed where there is no
    /// recording, and no learner who lets their results be kept.
    pub fn begin(&self, heading: &Heading, title: &str, recording: Option<&Path>) -> Result<Sitting> {
        self.together(|| {
            let keeps_results = self.learner_of(heading)?.is_some_and(|it| it.consent.allows(Data::Results));
            if recording.is_none() && !keeps_results {
                return Ok(Sitting { held: None });
            }
            let id = self.insert_session(heading, title, recording)?;
            // It is being played now, so it follows the learner's others, even if the clock has been put back.
            let statement =
                "UPDATE sessions SET started = max(started, (SELECT coalesce(max(o.started), 0) + 0.001
                FROM sessions o WHERE o.learner = sessions.learner AND o.id != ?1)) WHERE id = ?1";
            self.run(statement, [id])?;
            // Before anyone else can see the row.
            let (lock, path) = (self.lock_file(id)?, self.lock_path(id));
            lock.lock().map_err(Error::at(&path))?;
            Ok(Sitting { held: Some((id, lock)) })
        })
    }

    /// Takes all the session's events, or just its junctures, rubrics and end.
    pub fn finish(&self, sitting: Sitting, events: &[Event]) -> Result<Option<Filed>> {
        let Some((id, _lock)) = sitting.held else { return Ok(None) };
        self.together(|| self.conclude(id, events, 0.0))?;
        let _ = fs::remove_file(self.lock_path(id));
        self.session(id).map(Some)
    }

    /// The session that a recording is of. It is filed if it is not on file yet.
    pub fn file_recording(&self, path: &Path, recording: &Recording) -> Result<Filed> {
        self.together(|| {
            let heading = &recording.heading;
            if let Some(filed) = self.session_of(heading)? {
                if !filed.recording.is_some_and(|known| known.exists()) {
                    let statement = "UPDATE sessions SET recording = ?2 WHERE id = ?1";
                    self.run(statement, params![filed.id, self.stored_path(path)])?;
                }
                return self.session(filed.id);
            }
            let id = self.insert_session(heading, &recording.setting().title, Some(path))?;
            self.conclude(id, &events_of(recording), recording.length().seconds())?;
            self.session(id)
        })
    }

    pub(super) fn file_abandoned(&self) -> Result<()> {
        for filed in self.sessions_where("state = ?1", [word(State::Playing)])? {
            let lock = self.lock_file(filed.id)?;
            if lock.try_lock().is_err() {
                continue;
            }
            let recording = filed.recording.and_then(|path| Recording::open(&path).ok());
            let (events, length_s) =
                recording.map(|it| (events_of(&it), it.length().seconds())).unwrap_or_default();
            self.together(|| {
                // It may have ended, or been erased, since the list was made.
                let is_open = self.session(filed.id).is_ok_and(|now| now.state == State::Playing);
                if is_open { self.conclude(filed.id, &events, length_s) } else { Ok(()) }
            })?;
            let _ = fs::remove_file(self.lock_path(filed.id));
        }
        Ok(())
    }

    pub(super) fn file_strays(&self) -> Result<()> {
        let known: BTreeSet<String> =
            self.column("SELECT recording FROM sessions WHERE recording NOT NULL", [])?.into_iter().collect();
        for entry in fs::read_dir(self.home.join(RECORDINGS)).into_iter().flatten().flatten() {
            let name = format!("{RECORDINGS}/{}", entry.file_name().to_string_lossy());
            if !name.ends_with(".mcap") || known.contains(&name) {
                continue;
            }
            let Ok(recording) = Recording::open(&entry.path()) else { continue };
            let quiet = age_of(&entry);
            if recording.ending != Ending::Cut || quiet.is_some_and(|quiet| quiet > QUIET_WHEN_DEAD) {
                self.file_recording(&entry.path(), &recording)?;
            }
        }
        Ok(())
    }

    fn learner_of(&self, heading: &Heading) -> Result<Option<Learner>> {
        Ok(heading.learner.as_deref().map(|code| self.learner_with_code(code)).transpose()?.flatten())
    }

    fn insert_session(&self, heading: &Heading, title: &str, recording: Option<&Path>) -> Result<SessionId> {
        let start = &heading.start;
        let ids: Vec<SessionId> = self.column(
            "INSERT INTO sessions (uid, learner, scenario, title, seed, strategy, purpose, state, started, recording)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
             ON CONFLICT (uid) DO UPDATE SET state = ?8, recording = ?10
             RETURNING id",
            params![
                heading.id,
                self.learner_of(heading)?.map(|learner| learner.id),
                start.scenario,
                title,
                start.seed.to_string(),
                start.lesson.strategy,
                word(Purpose::of(&heading.played)),
                word(State::Playing),
                heading.started_unix_s,
                recording.map(|path| self.stored_path(path)),
            ],
        )?;
        if let Some(study) = heading.labels.get(crate::study::FINGERPRINT_LABEL) {
            let position =
                heading.labels.get(crate::study::POSITION_LABEL).and_then(|it| it.parse::<u32>().ok());
            let values = params![ids[0], study, position.unwrap_or(0)];
            self.run("INSERT OR IGNORE INTO study_sessions VALUES (?1, ?2, ?3)", values)?;
        }
        Ok(ids[0])
    }

    fn conclude(&self, id: SessionId, events: &[Event], length_s: f64) -> Result<()> {
        let learner = self.session(id)?.learner;
        let end = events.iter().rev().find_map(|event| match event {
            Event::End { t, outcome, .. } => Some((*t, outcome)),
            _ => None,
        });
        let state = if end.is_some() { State::Complete } else { State::Incomplete };
        let keeps_results = match learner {
            Some(learner) => self.learner(learner)?.consent.allows(Data::Results),
            None => true,
        };
        let outcome = end.map(|(_, outcome)| outcome).filter(|_| keeps_results);
        self.run(
            "UPDATE sessions SET state = ?2, outcome = ?3, duration_s = ?4 WHERE id = ?1",
            params![id, word(state), outcome, end.map_or(length_s, |(t, _)| t)],
        )?;
        let Assessment { judgements, rubrics } = Assessment::of(if keeps_results { events } else { &[] });
        for (position, judgement) in (0..).zip(&judgements) {
            let values = params![id, position, serde_json::to_string(judgement)?];
            self.run("INSERT OR REPLACE INTO judgements VALUES (?1, ?2, ?3)", values)?;
        }
        for (position, rubric) in (0..).zip(&rubrics) {
            let values = params![id, position, serde_json::to_string(rubric)?];
            self.run("INSERT OR REPLACE INTO rubrics VALUES (?1, ?2, ?3)", values)?;
        }
        self.refresh_skills(learner)
    }

    /// From the home folder if it is inside it, so that the folder can be moved.
    pub(super) fn stored_path(&self, path: &Path) -> String {
        let full =
            path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned());
        full.strip_prefix(&self.home).unwrap_or(&full).to_string_lossy().into_owned()
    }

    fn lock_path(&self, id: SessionId) -> PathBuf {
        self.home.join(PLAYING).join(id.to_string())
    }

    fn lock_file(&self, id: SessionId) -> Result<File> {
        make_folder(&self.home.join(PLAYING))?;
        let path = self.lock_path(id);
        crate::private::file().append(true).create(true).open(&path).map_err(Error::at(&path))
    }
}

fn events_of(recording: &Recording) -> Vec<Event> {
    recording.events().map(|(_, event)| event).collect()
}
