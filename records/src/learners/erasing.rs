//! Erases learners and sessions for good, on request or when they are past the retention period.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use rusqlite::params;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::database::hexadecimal;
use super::{Error, Filed, LearnerId, RECORDINGS, Result, SessionId, State, Store, refuse};
use crate::clock::{DAY_S, age_of, now};
use crate::{Heading, Recording};

pub(crate) const RETENTION: &str = "retention_days";

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Erased {
    pub learners: usize,
    pub sessions: usize,
    pub files: Vec<PathBuf>,
    /// Those that are past the retention period themselves. A learner's own go with them, uncounted.
    #[serde(skip)]
    pub campaigns: usize,
}

/// Learners, and sessions that include all of theirs.
#[derive(Default)]
struct Doomed(Vec<LearnerId>, Vec<Filed>);

impl Store {
    /// Their profile, consent, sessions, notes, answers and campaigns, their recordings, and the pages made of them.
    pub fn erase_learner(&self, id: LearnerId) -> Result<Erased> {
        self.erase(|| self.all_of(id))
    }

    /// What [`Store::erase_learner`] would remove.
    pub fn would_erase_learner(&self, id: LearnerId) -> Result<Erased> {
        self.survey(&self.all_of(id)?)
    }

    pub fn erase_session(&self, id: SessionId) -> Result<Erased> {
        self.erase(|| Ok(Doomed(Vec::new(), vec![self.session(id)?])))
    }

    /// Remembers a file that was made from a session, so that it is erased with it unless it has changed.
    pub fn attach_file(&self, session: SessionId, path: &Path) -> Result<()> {
        let digest = digest_of(path).map_err(Error::at(path))?;
        let values = params![session, self.stored_path(path), digest];
        self.run("INSERT OR REPLACE INTO files VALUES (?1, ?2, ?3)", values).map(drop)
    }

    /// None if everything is kept until it is erased by hand.
    pub fn retention_days(&self) -> Result<Option<u32>> {
        Ok(self.column("SELECT value FROM policy WHERE name = ?1", [RETENTION])?.pop())
    }

    /// It applies at once, and whenever the records are opened.
    pub fn set_retention_days(&self, days: Option<u32>) -> Result<Erased> {
        match days {
            Some(0) => return refuse("the retention period must be at least a day"),
            Some(days) => {
                self.run("INSERT OR REPLACE INTO policy VALUES (?1, ?2)", params![RETENTION, days])?
            }
            None => self.run("DELETE FROM policy WHERE name = ?1", [RETENTION])?,
        };
        self.apply_retention()
    }

    /// What a retention period would remove now.
    pub fn would_expire(&self, days: u32) -> Result<Erased> {
        let Erased { learners, sessions, files, .. } = self.survey(&self.older_than(days)?)?;
        let files: BTreeSet<PathBuf> = files.into_iter().chain(self.unreadable_older_than(days)).collect();
        let campaigns = self.campaigns_saved_before(now() - f64::from(days) * DAY_S)?;
        Ok(Erased { learners, sessions, files: files.into_iter().collect(), campaigns })
    }

    pub(crate) fn apply_retention(&self) -> Result<Erased> {
        let Some(days) = self.retention_days()? else { return Ok(Erased::default()) };
        // Those that can't be read are on nobody's file, and are no less private.
        let unreadable = self.unreadable_older_than(days);
        unreadable.iter().try_for_each(|path| remove(path))?;
        let before = now() - f64::from(days) * DAY_S;
        let campaigns = self.campaigns_saved_before(before)?;
        self.erase_campaigns_where("saved < ?1", before)?;
        let Doomed(learners, sessions) = self.older_than(days)?;
        let mut erased = if learners.is_empty() && sessions.is_empty() {
            Erased::default()
        } else {
            self.erase(|| self.older_than(days))?
        };
        erased.files.extend(unreadable);
        Ok(Erased { campaigns, ..erased })
    }

    fn campaigns_saved_before(&self, unix_s: f64) -> Result<usize> {
        Ok(self.column::<i64>("SELECT id FROM campaigns WHERE saved < ?1", [unix_s])?.len())
    }

    fn all_of(&self, learner: LearnerId) -> Result<Doomed> {
        Ok(Doomed(vec![self.learner(learner)?.id], self.sessions_where("learner = ?1", [learner])?))
    }

    /// Old sessions, and learners of whom nothing has been heard for as long.
    fn older_than(&self, days: u32) -> Result<Doomed> {
        let before = [now() - f64::from(days) * DAY_S];
        let learners = self.column(
            "SELECT id FROM learners WHERE changed < ?1
             AND id NOT IN (SELECT learner FROM sessions WHERE learner NOT NULL AND (started >= ?1 OR state = 'playing'))
             AND id NOT IN (SELECT learner FROM consents WHERE at >= ?1)
             AND id NOT IN (SELECT learner FROM enrolments WHERE at >= ?1)
             AND id NOT IN (SELECT learner FROM answers WHERE at >= ?1)
             AND id NOT IN (SELECT learner FROM campaigns WHERE learner NOT NULL AND saved >= ?1)",
            before,
        )?;
        Ok(Doomed(learners, self.sessions_where("started < ?1 AND state != 'playing'", before)?))
    }

    fn unreadable_older_than(&self, days: u32) -> Vec<PathBuf> {
        let is_old = |entry: &fs::DirEntry| {
            age_of(entry).is_some_and(|age| age.as_secs_f64() > f64::from(days) * DAY_S)
        };
        let old = fs::read_dir(self.home.join(RECORDINGS)).into_iter().flatten().flatten().filter(is_old);
        let paths =
            old.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == "mcap"));
        paths.filter(|path| Heading::read(path).is_err()).collect()
    }

    fn erase(&self, choose: impl FnOnce() -> Result<Doomed>) -> Result<Erased> {
        let erased = self.together(|| {
            let doomed = choose()?;
            if doomed.1.iter().any(|filed| filed.state == State::Playing) {
                return refuse("one of the sessions is being played; end it first");
            }
            let erased = self.survey(&doomed)?;
            // The files go first: if one can't, the rows that lead to it stay, and this can be done again.
            erased.files.iter().try_for_each(|path| remove(path))?;
            for id in &doomed.0 {
                self.run("INSERT OR IGNORE INTO erased SELECT uid FROM aliases WHERE learner = ?1", [id])?;
            }
            let sessions = doomed.1.iter().map(|filed| ("sessions", filed.id));
            for (table, id) in sessions.chain(doomed.0.iter().map(|id| ("learners", *id))) {
                self.run(
                    &format!("INSERT OR IGNORE INTO erased SELECT uid FROM {table} WHERE id = ?1"),
                    [id],
                )?;
                self.run(&format!("DELETE FROM {table} WHERE id = ?1"), [id])?;
            }
            let affected: BTreeSet<_> = doomed.1.iter().map(|filed| filed.learner).collect();
            affected.into_iter().try_for_each(|learner| self.refresh_skills(learner))?;
            Ok(erased)
        })?;
        // Deleted rows are overwritten already. This drops the free pages, and what splitting pages left in them.
        self.db.execute_batch("VACUUM")?;
        Ok(erased)
    }

    fn survey(&self, Doomed(learners, sessions): &Doomed) -> Result<Erased> {
        let (mut files, mut recordings) = (BTreeSet::new(), BTreeSet::new());
        for filed in sessions {
            let made: Vec<(String, String)> =
                self.rows("SELECT path, sha256 FROM files WHERE session = ?1", [filed.id], |row| {
                    row.try_into()
                })?;
            let made = made.into_iter().map(|(path, digest)| (self.home.join(path), digest));
            files.extend(
                made.filter(|(path, digest)| digest_of(path).is_ok_and(|now| now == *digest)).map(|it| it.0),
            );
            let is_our_wreck = |path: &Path| path.starts_with(&self.home) && Heading::read(path).is_err();
            if let Some(path) = &filed.recording
                && (!path.exists() || is_our_wreck(path) || self.is_still_of(path, filed)?)
            {
                recordings.insert(path.as_path());
            }
        }
        files.extend(with_companions(&recordings));
        Ok(Erased {
            learners: learners.len(),
            sessions: sessions.len(),
            files: files.into_iter().collect(),
            campaigns: 0,
        })
    }

    /// Another file may have taken a recording's name.
    pub(crate) fn is_still_of(&self, path: &Path, filed: &Filed) -> Result<bool> {
        let Ok(heading) = Heading::read(path) else { return Ok(Recording::is_at(path)) };
        Ok(self.session_of(&heading)?.is_some_and(|found| found.id == filed.id))
    }
}

/// Recordings and the files that are named after them, such as `NAME.mcap.mp4`, as far as they exist.
fn with_companions(recordings: &BTreeSet<&Path>) -> Vec<PathBuf> {
    let folders: BTreeSet<&Path> = recordings.iter().filter_map(|path| path.parent()).collect();
    let beside = folders.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let is_named_so = |path: &PathBuf| {
        let stem = path.with_extension("");
        // Beside a recording that is called just `notes`, `notes.txt` is no business of ours.
        let is_companion =
            stem.extension().is_some_and(|it| it == "mcap") && recordings.contains(stem.as_path());
        recordings.contains(path.as_path()) || (is_companion && !Recording::is_at(path))
    };
    beside.filter(|path| is_named_so(path) && path.is_file()).collect()
}

/// SHA-256 of a file, in hexadecimal. It is read in pieces, since a recording may be of gigabytes.
pub fn digest_of(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (fs::File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hexadecimal(&hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::at(path)(error)),
        _ => Ok(()),
    }
}
