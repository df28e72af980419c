//! Who is in a study, in which condition, and how far they have come.

use std::collections::BTreeMap;

use rusqlite::params;
use sha2::{Digest, Sha256};

use super::{Condition, Design, FINGERPRINT_LABEL, Frozen, POSITION_LABEL, Part, Phase, Question};
use crate::clock::now;
use crate::learners::notes::checked_text;
use crate::learners::{Data, Error, Filed, Learner, LearnerId, Profile, Result, State, Store, refuse};

/// A study's participants in one room's records. Pilots are kept apart, so that they upset no balance.
pub struct Arm<'a> {
    pub store: &'a Store,
    pub frozen: &'a Frozen,
    pub is_pilot: bool,
}

#[derive(Clone, Debug)]
pub struct Participant {
    pub learner: Learner,
    pub condition: Condition,
    pub enrolled_unix_s: f64,
    /// Each session that they are to play, with their attempts at it, oldest first.
    pub parts: Vec<(Part, Vec<Filed>)>,
    /// By [`Phase::key`]. None where they chose not to answer.
    pub answers: BTreeMap<String, Option<String>>,
    /// Each with its time, oldest first.
    pub deviations: Vec<(f64, String)>,
}

impl Arm<'_> {
    pub fn design(&self) -> &Design {
        &self.frozen.study.design
    }

    /// In the order that they joined.
    pub fn participants(&self) -> Result<Vec<Participant>> {
        let ids =
            self.store.column("SELECT learner FROM enrolments WHERE study = ?1 ORDER BY at", [self.key()])?;
        ids.into_iter().filter_map(|id| self.participant(id).transpose()).collect()
    }

    /// The learner with a code or a name, if they have joined.
    pub fn find(&self, code: &str) -> Result<Option<Participant>> {
        match self.store.find_learner(code) {
            Err(Error::NotFound(_)) => Ok(None),
            found => self.participant(found?.id),
        }
    }

    pub fn participant(&self, id: LearnerId) -> Result<Option<Participant>> {
        let (store, own) = (self.store, params![id, self.key()]);
        let query = "SELECT condition, at FROM enrolments WHERE learner = ?1 AND study = ?2";
        let Some((name, enrolled_unix_s)) =
            store.rows(query, own, |row| <(String, f64)>::try_from(row))?.pop()
        else {
            return Ok(None);
        };
        let Some(condition) = self.design().conditions.iter().find(|it| it.name == name) else {
            return refuse(format!("the study has no condition `{name}`"));
        };
        let attempts = |(position, part): (u32, Part)| {
            let query = "learner = ?1 AND sessions.id IN (SELECT session FROM study_sessions WHERE study = ?2 AND position = ?3)
                         ORDER BY started";
            let mut attempts = store.sessions_where(query, params![id, self.key(), position])?;
            attempts.retain(|filed| filed.purpose != crate::learners::Purpose::Retry);
            Ok((part, attempts))
        };
        let answers =
            "SELECT phase || '_' || question, answer FROM answers WHERE learner = ?1 AND study = ?2";
        let deviations = "SELECT at, text FROM deviations WHERE learner = ?1 AND study = ?2 ORDER BY at";
        Ok(Some(Participant {
            learner: store.learner(id)?,
            condition: condition.clone(),
            enrolled_unix_s,
            parts: (1..).zip(self.design().parts(condition)).map(attempts).collect::<Result<_>>()?,
            answers: store.rows(answers, own, |row| row.try_into())?.into_iter().collect(),
            deviations: store.rows(deviations, own, |row| row.try_into())?,
        }))
    }

    /// Takes in someone who has just agreed, and records their consent. With no code, one is drawn.
    pub fn enrol(&self, code: Option<&str>) -> Result<Participant> {
        let store = self.store;
        store.together(|| {
            let code = code.map_or_else(|| store.drawn_code(), |code| Ok(code.to_owned()))?;
            let learner = match store.find_learner(&code) {
                Err(Error::NotFound(_)) => store.add_learner(&Profile { code, ..Profile::default() })?,
                found => found?,
            };
            self.design()
                .data()
                .into_iter()
                .try_for_each(|kind| store.set_consent(learner.id, kind, true))?;
            let values = params![learner.id, self.key(), self.next_condition()?, now()];
            if store.run("INSERT OR IGNORE INTO enrolments VALUES (?1, ?2, ?3, ?4)", values)? > 0
                && learner.sessions > 0
            {
                self.log(
                    learner.id,
                    &format!("they had played before joining (sessions: {})", learner.sessions),
                )?;
            }
            self.participant(learner.id)?.ok_or_else(|| Error::NotFound("the participant is gone".into()))
        })
    }

    /// The first answer to a question stands.
    pub fn answer(
        &self,
        learner: LearnerId,
        phase: Phase,
        question: &Question,
        answer: Option<&str>,
    ) -> Result<()> {
        let values = params![learner, self.key(), phase.name(), question.name, answer, now()];
        self.store.run("INSERT OR IGNORE INTO answers VALUES (?1, ?2, ?3, ?4, ?5, ?6)", values).map(drop)
    }

    /// Logs something that did not go as the study has it. The same thing is logged only once.
    pub fn log(&self, learner: LearnerId, text: &str) -> Result<()> {
        let text = checked_text(text)?;
        if text.is_empty() {
            return refuse("the deviation is empty");
        }
        let statement = "INSERT INTO deviations SELECT ?1, ?2, ?3, ?4
                         WHERE NOT EXISTS (SELECT 1 FROM deviations WHERE learner = ?1 AND study = ?2 AND text = ?4)";
        self.store.run(statement, params![learner, self.key(), now(), text]).map(drop)
    }

    /// For the heading of a participant's recording, by which it is filed. Sessions count from 1.
    pub fn labels(&self, participant: &Participant, position: usize) -> BTreeMap<String, String> {
        let labels = [
            ("study", self.design().title.clone()),
            ("condition", participant.condition.name.clone()),
            (FINGERPRINT_LABEL, self.key()),
            (POSITION_LABEL, position.to_string()),
        ];
        labels.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// One of the emptiest conditions, drawn from the seed. That deals them out in shuffled blocks, and
    /// refills the place of anyone who has withdrawn.
    fn next_condition(&self) -> Result<&str> {
        let mut participants = self.participants()?;
        participants.retain(|participant| !participant.has_withdrawn());
        let order = |condition: &&Condition| {
            let size = participants
                .iter()
                .filter(|participant| participant.condition.name == condition.name)
                .count();
            let draw = Sha256::digest(format!("{} {size} {}", self.design().seed, condition.name));
            (size, draw.to_vec())
        };
        Ok(self.design().conditions.iter().min_by_key(order).map_or("", |condition| &condition.name))
    }

    fn key(&self) -> String {
        format!("{}{}", self.frozen.fingerprint, if self.is_pilot { "-pilot" } else { "" })
    }
}

impl Participant {
    /// The attempt at a session that stands for it: the first that reached an end, or else the last.
    pub fn standing(attempts: &[Filed]) -> Option<&Filed> {
        attempts.iter().find(|filed| filed.state == State::Complete).or(attempts.last())
    }

    /// The sessions that have reached no end yet, each with its number from 1.
    pub fn unplayed(&self) -> Vec<(usize, Part)> {
        let open = (1..)
            .zip(&self.parts)
            .filter(|(_, (_, attempts))| attempts.iter().all(|it| it.state != State::Complete));
        open.map(|(position, (part, _))| (position, part.clone())).collect()
    }

    pub fn unasked<'a>(&self, design: &'a Design, phase: Phase) -> Vec<&'a Question> {
        design
            .questions(phase)
            .iter()
            .filter(|question| !self.answers.contains_key(&phase.key(question)))
            .collect()
    }

    pub fn has_finished(&self, design: &Design) -> bool {
        self.unplayed().is_empty() && Phase::BOTH.iter().all(|phase| self.unasked(design, *phase).is_empty())
    }

    pub fn has_withdrawn(&self) -> bool {
        !self.learner.consent.allows(Data::Research)
    }
}
