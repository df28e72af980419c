//! Joins the rows of another copy of the records, attached as `theirs`, to ours.

use rusqlite::params;

use super::{Taking, Tally};
use crate::clock::{DAY_S, now};
use crate::learners::erasing::RETENTION;
use crate::learners::{LearnerId, Result, SessionId, Store};

/// `ours` maps their learners' ids to ours, and `our_sessions` their sessions'.
const JOIN_SESSIONS: &str = include_str!("sessions.sql");

/// A recording that a session here lacks, and the backup has.
pub struct Wanted {
    pub session: SessionId,
    pub uid: String,
    pub name_there: String,
}

/// One of their learners.
struct Stranger {
    id: LearnerId,
    uid: String,
    name: String,
    folded: String,
    code: String,
    group: Option<String>,
}

pub fn rows(store: &Store, taking: Taking) -> Result<Tally> {
    let count = |table: &str| -> Result<usize> {
        Ok(store.column::<u32>(&format!("SELECT count(*) FROM main.{table}"), [])?[0] as usize)
    };
    let (mut tally, before) = (Tally::default(), count("sessions")?);
    store.db.execute_batch("CREATE TEMP TABLE ours (there INTEGER PRIMARY KEY, here INTEGER NOT NULL)")?;
    let strangers = store.rows(
        "SELECT id, uid, name, folded, code, group_name FROM theirs.learners ORDER BY id",
        [],
        |row| {
            let (id, uid, name, folded, code, group) = row.try_into()?;
            Ok(Stranger { id, uid, name, folded, code, group })
        },
    )?;
    let first_new: LearnerId = store.column("SELECT coalesce(max(id), 0) + 1 FROM main.learners", [])?[0];
    for stranger in &strangers {
        if let Some(id) = join_learner(store, stranger, first_new, &mut tally)? {
            store.run("INSERT INTO ours VALUES (?1, ?2)", [stranger.id, id])?;
        }
    }
    warn(store, &mut tally)?;
    // In a room that has never had any, sessions keep their numbers.
    let is_new = store
        .column::<i64>("SELECT seq FROM main.sqlite_sequence WHERE name = 'sessions' AND seq > 0", [])?
        .is_empty();
    store.db.execute_batch(&JOIN_SESSIONS.replace("{id}", if is_new { "s.id" } else { "NULL" }))?;
    store.run(crate::learners::teaching::DROP_UNUSED, [])?;
    crate::campaigns::merge(store, &mut tally.warnings)?;
    if taking == Taking::Everything {
        take_policy(store, &mut tally)?;
        store.db.execute_batch(
            "INSERT OR IGNORE INTO main.files SELECT here, path, sha256 FROM theirs.files JOIN our_sessions ON there = session",
        )?;
    }
    store.db.execute_batch("DROP TABLE ours; DROP TABLE our_sessions")?;
    let everyone = store.column("SELECT id FROM main.learners", [])?;
    everyone.into_iter().try_for_each(|learner| store.refresh_skills(Some(learner)))?;
    Ok(Tally { sessions: count("sessions")? - before, ..tally })
}

/// Their id here, unless they were erased here.
fn join_learner(
    store: &Store,
    stranger: &Stranger,
    first_new: LearnerId,
    tally: &mut Tally,
) -> Result<Option<LearnerId>> {
    let Stranger { id: there, uid, name, folded, code, group } = stranger;
    let uids = "(SELECT ?1 UNION SELECT uid FROM theirs.aliases WHERE learner = ?2)";
    let find =
        |query: String| store.column::<LearnerId>(&query, params![uid, there]).map(|mut ids| ids.pop());
    if find(format!("SELECT 1 FROM main.erased WHERE uid IN {uids}"))?.is_some() {
        tally.warnings.push(format!("{code} was erased here, and stays erased"));
        return Ok(None);
    }
    let known = find(format!(
        "SELECT id FROM main.learners WHERE uid IN {uids} UNION SELECT learner FROM main.aliases WHERE uid IN {uids}"
    ))?;
    // Two rooms may each have their own "P01", so a code alone doesn't make two records one person's.
    let listed = store
        .column(
            "SELECT id FROM main.learners WHERE code = ?1 AND folded = ?2 AND name != code",
            [code, folded],
        )?
        .pop();
    let id = match known.or(listed) {
        Some(id) => id,
        None => {
            let mut free = code.clone();
            for number in 2.. {
                let is_theirs = free != *code
                    && !store
                        .column::<i64>("SELECT 1 FROM theirs.learners WHERE code = ?1", [&free])?
                        .is_empty();
                if !is_theirs && store.learner_with_code(&free)?.is_none() {
                    break;
                }
                free = format!("{code}-{number}");
            }
            let query = "SELECT code FROM main.learners WHERE folded = ?1 AND group_name IS ?2 AND id < ?3";
            if free != *code {
                tally.warnings.push(format!(
                    "{code} is someone else's code here, so the other room's {name} is now {free}"
                ));
            } else if let Some(other) =
                store.column::<String>(query, params![folded, group, first_new])?.pop()
            {
                tally.warnings.push(format!(
                    "{name} is both {other} and {code}; if they are one person, move the sessions"
                ));
            }
            store.run(
                "INSERT INTO main.learners (uid, name, folded, code, group_name, abilities, intensity, added, changed)
                 SELECT uid, iif(name = code, ?2, name), iif(name = code, lower(?2), folded), ?2, group_name, abilities,
                    intensity, added, changed
                 FROM theirs.learners WHERE id = ?1",
                params![there, free],
            )?;
            tally.learners += 1;
            store.db.last_insert_rowid()
        }
    };
    // The profile that was changed last stands.
    store.run(
        "UPDATE main.learners AS l SET name = iif(t.name = t.code, l.code, t.name),
            folded = iif(t.name = t.code, lower(l.code), t.folded), group_name = t.group_name,
            abilities = t.abilities, intensity = t.intensity, changed = t.changed
         FROM theirs.learners AS t WHERE l.id = ?1 AND t.id = ?2 AND t.changed > l.changed",
        [id, *there],
    )?;
    store.run(
        &format!("INSERT OR IGNORE INTO main.aliases SELECT *, ?3 FROM {uids}"),
        params![uid, there, id],
    )?;
    Ok(Some(id))
}

/// A retention period applies at once, so theirs is not taken where it would erase what only this room has.
fn take_policy(store: &Store, tally: &mut Tally) -> Result<()> {
    let query =
        "SELECT value FROM theirs.policy WHERE name = ?1 AND name NOT IN (SELECT name FROM main.policy)
        AND ?2 - value * ?3 > (SELECT min(at) FROM (
            SELECT started AS at FROM main.sessions WHERE uid NOT IN (SELECT uid FROM theirs.sessions)
            UNION ALL SELECT saved FROM main.campaigns WHERE uid NOT IN (SELECT uid FROM theirs.campaigns)
            UNION ALL SELECT changed FROM main.learners WHERE id NOT IN (SELECT here FROM ours)
                AND id NOT IN (SELECT learner FROM main.sessions WHERE learner NOT NULL)))";
    match store.column::<u32>(query, params![RETENTION, now(), DAY_S])?.pop() {
        Some(days) => tally.warnings.push(format!(
            "the backup's retention period of {days} days is not set, since it would erase records that only this room has"
        )),
        None => store.db.execute_batch("INSERT OR IGNORE INTO main.policy SELECT * FROM theirs.policy")?,
    }
    Ok(())
}

/// Of what only a person can settle.
fn warn(store: &Store, tally: &mut Tally) -> Result<()> {
    // The other room's retention period may be shorter than ours, so what it has erased is not erased here.
    let erased_there: Vec<String> = store.column(
        "SELECT code FROM main.learners WHERE uid IN theirs.erased
         OR id IN (SELECT learner FROM main.aliases WHERE uid IN theirs.erased)",
        [],
    )?;
    tally.warnings.extend(
        erased_there
            .iter()
            .map(|code| format!("{code} was erased in the other room, and is still on file here")),
    );
    let twice: Vec<String> = store.column(
        "SELECT code FROM theirs.enrolments AS t JOIN ours ON there = t.learner JOIN main.learners ON id = here
         JOIN main.enrolments AS m ON m.learner = here AND m.study = t.study AND m.at != t.at",
        [],
    )?;
    tally.warnings.extend(
        twice.iter().map(|code| {
            format!("{code} joined a study in both rooms; this room's condition and answers stand")
        }),
    );
    Ok(())
}

pub fn wanted_recordings(store: &Store) -> Result<Vec<Wanted>> {
    let query = "SELECT m.id, m.uid, t.recording, m.recording FROM main.sessions AS m JOIN theirs.sessions AS t USING (uid)
                 WHERE t.recording NOT NULL";
    let pairs: Vec<(SessionId, String, String, Option<String>)> =
        store.rows(query, [], |row| row.try_into())?;
    let lacking = pairs
        .into_iter()
        .filter(|(.., here)| !here.as_ref().is_some_and(|path| store.home.join(path).exists()));
    Ok(lacking.map(|(session, uid, name_there, _)| Wanted { session, uid, name_there }).collect())
}
