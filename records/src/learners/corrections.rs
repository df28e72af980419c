//! Corrections to what a session decided. They are laid over the original, which is always kept.

use rusqlite::params;
use serde::{Deserialize, Serialize};
use vocabulary::Event;
use vocabulary::assessment::{Grade, Judgement, Rubric, Verdict};

use super::database::{json_in, new_uid, word, word_in};
use super::notes::checked_text;
use super::{Result, SessionId, Store, refuse};
use crate::clock::now;

/// Times that people type are rounded, and steps are further apart than twice this.
const SAME_MOMENT_S: f64 = 0.011;
const PROVOKES_WITHIN_S: f64 = 1.0;

/// A session's judgements and scorecard.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Assessment {
    pub judgements: Vec<Judgement>,
    pub rubrics: Vec<Rubric>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub id: i64,
    pub at_unix_s: f64,
    pub by: Author,
    pub reason: String,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    Learner,
    Coach,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum Change {
    /// "That's not what I said": the signal at `t` was misread, so what rests on it was not observed.
    Signal { t: f64, meant: Option<String> },
    /// Another result for a juncture, by its place among the session's judgements, from 0.
    Verdict { juncture: usize, result: Verdict },
    /// Another grade for a rubric, by its name.
    Grade { rubric: String, grade: Grade },
}

impl Correction {
    /// One that is not on file, as in practice without recording.
    pub fn unfiled(by: Author, change: Change) -> Correction {
        Correction { id: 0, at_unix_s: now(), by, reason: String::new(), change }
    }

    pub fn is_of_signal(&self, at: f64) -> bool {
        matches!(self.change, Change::Signal { t, .. } if (t - at).abs() < SAME_MOMENT_S)
    }

    /// Whether it bears on the judgement that has this place in the session.
    pub fn is_of_judgement(&self, place: usize, judgement: &Judgement) -> bool {
        // A misread signal may have been the very thing that was wanted, or may have provoked the juncture.
        let window = judgement.opened - PROVOKES_WITHIN_S..=judgement.t;
        matches!(self.change, Change::Verdict { juncture, .. } if juncture == place)
            || judgement.evidence.iter().any(|t| self.is_of_signal(*t))
            || matches!(self.change, Change::Signal { t, .. } if judgement.result != Verdict::Good && window.contains(&t))
    }
}

impl Assessment {
    pub fn of<'a>(events: impl IntoIterator<Item = &'a Event>) -> Assessment {
        let mut assessment = Assessment::default();
        for event in events {
            match event {
                Event::Juncture(judgement) => assessment.judgements.push((**judgement).clone()),
                Event::Rubric(rubric) => assessment.rubrics.push((**rubric).clone()),
                _ => {}
            }
        }
        assessment
    }

    /// As it stands after some corrections, oldest first. A result or a grade that was set by hand stands
    /// over one that follows from another correction.
    #[must_use]
    pub fn corrected(&self, corrections: &[Correction]) -> Assessment {
        let Assessment { mut judgements, mut rubrics } = self.clone();
        for (place, judgement) in judgements.iter_mut().enumerate() {
            let own = || corrections.iter().filter(|correction| correction.is_of_judgement(place, judgement));
            let by_hand = own().rev().find_map(|correction| match correction.change {
                Change::Verdict { result, .. } => Some(result),
                _ => None,
            });
            judgement.result =
                by_hand.or(own().next().map(|_| Verdict::NotObserved)).unwrap_or(judgement.result);
        }
        for rubric in &mut rubrics {
            let by_hand = corrections.iter().rev().find_map(|correction| match &correction.change {
                Change::Grade { rubric: name, grade } if *name == rubric.name => Some(*grade),
                _ => None,
            });
            let mut pairs = judgements.iter().zip(&self.judgements);
            let is_affected =
                pairs.any(|(now, was)| now.result != was.result && rubric.from.contains(&now.name));
            rubric.grade =
                by_hand.or(is_affected.then(|| rubric.grade_from(&judgements))).unwrap_or(rubric.grade);
        }
        Assessment { judgements, rubrics }
    }
}

impl Store {
    /// As the session itself decided it.
    pub fn original_assessment(&self, session: SessionId) -> Result<Assessment> {
        let query = |what: &str| format!("SELECT {what} FROM {what}s WHERE session = ?1 ORDER BY position");
        Ok(Assessment {
            judgements: self.rows(&query("judgement"), [session], |row| json_in(row, 0))?,
            rubrics: self.rows(&query("rubric"), [session], |row| json_in(row, 0))?,
        })
    }

    /// As it stands, with its corrections.
    pub fn assessment(&self, session: SessionId) -> Result<Assessment> {
        Ok(self.original_assessment(session)?.corrected(&self.corrections(session)?))
    }

    /// Oldest first.
    pub fn corrections(&self, session: SessionId) -> Result<Vec<Correction>> {
        let query =
            "SELECT id, at, author, reason, change FROM corrections WHERE session = ?1 ORDER BY at, id";
        self.rows(query, [session], |row| {
            Ok(Correction {
                id: row.get(0)?,
                at_unix_s: row.get(1)?,
                by: word_in(row, 2)?,
                reason: row.get(3)?,
                change: json_in(row, 4)?,
            })
        })
    }

    /// The scorecard and the learner model follow at once. The reason may be empty.
    pub fn correct(&self, session: SessionId, by: Author, change: &Change, reason: &str) -> Result<()> {
        let reason = checked_text(reason)?;
        self.together(|| {
            let (filed, original) = (self.session(session)?, self.original_assessment(session)?);
            match change {
                Change::Signal { t, .. } if !t.is_finite() || *t < 0.0 => return refuse("that is no time in the session"),
                Change::Signal { meant: Some(meant), .. } => drop(checked_text(meant)?),
                Change::Verdict { juncture, .. } if *juncture >= original.judgements.len() => {
                    return refuse(format!("the session has only {} moments on file", original.judgements.len()));
                }
                Change::Grade { rubric, .. } if !original.rubrics.iter().any(|it| it.name == *rubric) => {
                    let names: Vec<&str> = original.rubrics.iter().map(|it| it.name.as_str()).collect();
                    return refuse(match names[..] {
                        [] => "the session has no scorecard".to_owned(),
                        _ => format!("the scorecard has no `{rubric}`; it has: {}", names.join(", ")),
                    });
                }
                _ => {}
            }
            // The later one stands, even if the clock was put back in between.
            self.run(
                "INSERT INTO corrections (uid, session, at, author, reason, change) VALUES (?1, ?2,
                 max(?3, (SELECT coalesce(max(at), 0) + 0.001 FROM corrections WHERE session = ?2)), ?4, ?5, ?6)",
                params![new_uid()?, session, now(), word(by), reason, serde_json::to_string(change)?],
            )?;
            self.refresh_skills(filed.learner)
        })
    }

    pub fn withdraw_correction(&self, session: SessionId, id: i64) -> Result<()> {
        self.together(|| {
            self.remove_from_session("correction", session, id)?;
            self.refresh_skills(self.session(session)?.learner)
        })
    }
}
