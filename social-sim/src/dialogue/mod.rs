//! Dialogue graphs: where each conversation with the learner stands, what they might say next, and who answers.

mod read;

use std::collections::BTreeMap;

use rules::{Args, Entity, EntitySet, Env, EventId, Facts, Kinds, Occurrence};
use vocabulary::{Span, Time};

pub use read::{Dialogue, all as read};

use crate::games::Games;

/// An answer that couldn't be given within this time is let go.
const ANSWER_WITHIN_S: f32 = 6.0;
/// Dialogues that jump to each other go no deeper.
const DEEPEST: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Talks {
    /// By dialogue and partner: the dialogue and beat of each jump. One that is missing stands at its first beat.
    places: BTreeMap<(usize, Entity), Vec<(usize, usize)>>,
    pub due: Option<Answer>,
}

/// A move that a statement calls for.
#[derive(Clone, Debug)]
pub struct Answer {
    pub event: EventId,
    pub args: Args,
    /// With each name as `{id}`.
    pub words: Option<String>,
    pub span: Span,
    until: Time,
}

impl Talks {
    /// True if one of this step's events made a statement, which then needs no other reply.
    pub fn follow(&mut self, games: &Games, events: &[Occurrence], facts: &mut Facts) -> bool {
        self.due.take_if(|answer| facts.now() > answer.until);
        let own: Vec<&Occurrence> =
            events.iter().filter(|event| event.args[0] == games.senses.learner).collect();
        let Some(addressed) = own.first().map(|event| event.args[1]) else { return false };
        let mut open = self.open(games, facts);
        open.sort_by_key(|(_, partner)| *partner != addressed);
        self.places.retain(|talk, _| open.contains(talk));
        let made = open.into_iter().find_map(|talk| {
            let is_made = |(statement, env): &(&read::Statement, Env)| {
                let heard = own.iter().filter(|event| event.is_known_to(talk.1));
                heard.into_iter().any(|event| statement.on.iter().any(|on| on.is_met_by(event, env)))
                    && statement.is_meant.holds(facts, env)
            };
            Some((talk, self.statements(games, talk, facts).into_iter().find(is_made)?))
        });
        let Some((talk, (statement, env))) = made else { return false };
        statement.effects.iter().for_each(|effect| effect.apply(facts, &env, own[0].witnesses));
        self.due = statement.answer.as_ref().map(|(pattern, wordings)| Answer {
            event: pattern.id,
            args: env.args(&pattern.terms),
            words: wordings
                .get(facts.dice().with(facts.last_serial()).below(wordings.len()))
                .map(|it| it.filled(&env, facts)),
            span: statement.span.clone(),
            until: facts.now().after(ANSWER_WITHIN_S),
        });
        let place = self.places.entry(talk).or_insert_with(|| vec![(talk.0, 0)]);
        place.last_mut().into_iter().for_each(|(_, beat)| *beat = statement.next.unwrap_or(*beat));
        if statement.is_done {
            place.pop();
        }
        place.extend(statement.jump.filter(|_| place.len() < DEEPEST).map(|dialogue| (dialogue, 0)));
        self.due.is_some()
    }

    /// What the learner might say now, with each name as `{id}`. Later dialogues, which are a scenario's own, come first.
    pub fn suggestions(&self, games: &Games, facts: &Facts) -> Vec<String> {
        let mut all: Vec<String> = Vec::new();
        for (statement, env) in
            self.open(games, facts).into_iter().flat_map(|talk| self.statements(games, talk, facts))
        {
            let words = statement.words.filled(&env, facts);
            all.extend((!all.contains(&words)).then_some(words));
        }
        all
    }

    fn open(&self, games: &Games, facts: &Facts) -> Vec<(usize, Entity)> {
        let partners = facts.present(Kinds::CHARACTER) - EntitySet::of(games.senses.learner);
        let each = games
            .dialogues
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(index, it)| Some((index, it.opens.as_ref()?)));
        let talks =
            each.flat_map(|(index, opens)| partners.iter().map(move |partner| (index, opens, partner)));
        talks
            .filter(|(_, opens, partner)| opens.holds(facts, &Env::of(&[*partner])))
            .map(|(index, _, partner)| (index, partner))
            .collect()
    }

    fn statements<'a>(
        &self,
        games: &'a Games,
        talk: (usize, Entity),
        facts: &Facts,
    ) -> Vec<(&'a read::Statement, Env)> {
        let (dialogue, beat) =
            self.places.get(&talk).and_then(|place| place.last().copied()).unwrap_or((talk.0, 0));
        let expanded = games.dialogues[dialogue].beats[beat].iter().flat_map(|statement| {
            statement.query.matches(facts, &Env::of(&[talk.1])).into_iter().map(move |env| (statement, env))
        });
        expanded.collect()
    }
}

impl read::Template {
    fn filled(&self, env: &Env, facts: &Facts) -> String {
        let name = |role: &Option<rules::Term>| {
            role.map(|it| format!("{{{}}}", facts.schema().name_of(env.get(it))))
        };
        self.0.iter().map(|(text, role)| format!("{text}{}", name(role).unwrap_or_default())).collect()
    }
}
