//! Minds: bodies that tire, stress, values and emotion, affordances, foresight and grievances.
//!
//! None of this is a second way to decide. Each part keeps facts that rules can read, or adds terms to the
//! volition sum. Each is off unless a game that is on describes it.

mod affordance;
mod body;
mod emotion;
mod foresight;
mod norms;
mod stakes;
mod values;

use std::collections::BTreeSet;

use rules::text::{Item, items};
use rules::{Args, Entity, EntitySet, Facts, Findings, IntentId, Kinds, Occurrence, Schema, Scores};
use vocabulary::outlook::Mind;
use vocabulary::time::STEPS_PER_SECOND;
use vocabulary::{Diagnostic, Span};

pub use self::norms::LastingWrong;
use crate::games::Games;

/// The words that begin this module's top-level statements.
pub const KEYWORDS: [&str; 12] = [
    "tank",
    "valve",
    "stress",
    "coping",
    "goals",
    "standards",
    "preferences",
    "archetype",
    "emotions",
    "stakes",
    "percept",
    "norm",
];

/// Compiled content.
#[derive(Debug)]
pub struct Psychology {
    body: body::Body,
    values: values::Values,
    emotions: emotion::Emotions,
    stakes: Vec<stakes::Stakes>,
    /// The events that any stakes or affordance is about.
    at_stake: BTreeSet<rules::EventId>,
    percepts: affordance::Percepts,
    norms: norms::Norms,
    foresight: rules::FactId,
}

/// What minds hold besides their facts. All of it is plain data.
#[derive(Clone, Debug, Default)]
pub struct Psyche {
    /// By character: how much each value matters, from 0 to 1.
    importance: Vec<Vec<f64>>,
    prospects: Vec<emotion::Prospect>,
    percepts: Vec<affordance::Perceived>,
    models: foresight::Models,
    wrongs: norms::Wrongs,
}

/// A part of a volition that no rule gave.
#[derive(Clone, Debug)]
pub struct Term {
    pub intent: IntentId,
    pub args: Args,
    pub amount: f64,
    pub why: Why,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Why {
    /// The value that weighed most.
    Value(usize),
    /// The reply that they expect.
    Foresight(IntentId),
}

impl Psychology {
    pub fn declare(all: &[Item], schema: &mut Schema, diagnostics: &mut Vec<Diagnostic>) -> Psychology {
        Psychology {
            body: body::Body::declare(all, schema, diagnostics),
            values: values::Values::declare(all, schema, diagnostics),
            emotions: emotion::Emotions::declare(schema),
            stakes: Vec::new(),
            at_stake: BTreeSet::new(),
            percepts: affordance::Percepts::declare(all, schema, diagnostics),
            norms: norms::Norms::declare(all, schema, diagnostics),
            foresight: foresight::declare(schema),
        }
    }

    /// Reads the bodies, once the schema has every name. What belongs to a game that is off is only checked.
    pub fn read(&mut self, all: &[Item], schema: &Schema, findings: &mut Findings) {
        self.body.read(all, schema, findings);
        self.percepts.read(all, &self.values, schema, findings);
        self.norms.read(all, schema, findings);
        let diagnostics = &mut findings.diagnostics;
        self.values.read_archetypes(all, schema, diagnostics);
        items(all, "emotions").for_each(|item| self.emotions.read(item, schema, diagnostics));
        for item in items(all, "stakes") {
            let stakes = stakes::Stakes::read(&item.line, &self.values, schema, diagnostics);
            self.stakes.extend(stakes.filter(|_| item.is_active));
        }
        let written = self.stakes.iter().flat_map(|stakes| &stakes.on).map(|pattern| pattern.id);
        self.at_stake = written.chain(self.percepts.afforded()).collect();
    }

    /// The events of the moves that things afford.
    pub fn afforded(&self) -> impl Iterator<Item = rules::EventId> {
        self.percepts.afforded()
    }

    /// Of those who could see something, the ones who take it in. Whoever it concerns always does.
    pub fn heeding(&self, onlookers: EntitySet, concerned: &[Entity], facts: &Facts) -> EntitySet {
        let heeds = |who: &Entity| {
            concerned.contains(who) || self.body.notices(*who, u64::from(facts.now().0), facts)
        };
        onlookers.iter().filter(heeds).collect()
    }

    /// Whether their way of coping leaves a move open to someone.
    pub fn can_think_of(&self, who: Entity, event: rules::EventId, facts: &Facts) -> bool {
        self.body.mode(who, facts).is_none_or(|mode| mode.only.is_empty() || mode.only.contains(&event))
    }

    pub fn in_words(&self, term: &Term, games: &Games) -> String {
        match term.why {
            Why::Value(value) if term.amount > 0.0 => {
                format!("They care about {}", self.values.all[value].title)
            }
            Why::Value(value) => {
                format!("It goes against what they care about: {}", self.values.all[value].title)
            }
            Why::Foresight(reply) => {
                let reply = &games.intents[reply.0];
                format!("They expect that the other {}", reply.told.as_deref().unwrap_or(&reply.name))
            }
        }
    }
}

impl Psyche {
    /// Call it once the scenario's start has said who is of which archetype.
    pub fn new(games: &Games, facts: &mut Facts) -> Psyche {
        let everyone = facts.schema().all(Kinds::CHARACTER);
        let importance = everyone.iter().map(|who| games.psychology.values.settle(who, facts)).collect();
        Psyche { importance, ..Psyche::default() }
    }

    /// Bodies and feelings move on once a second.
    pub fn live(&mut self, games: &Games, facts: &mut Facts) {
        if !facts.now().0.is_multiple_of(STEPS_PER_SECOND) {
            return;
        }
        let (psychology, minds) = (&games.psychology, minds(games, facts));
        psychology.emotions.let_prospects_lapse(&mut self.prospects, facts);
        for who in minds.iter() {
            psychology.emotions.decay(who, facts);
            psychology.body.live(who, facts);
        }
        self.percepts = psychology.percepts.perceive(minds, &psychology.body, facts);
        psychology.norms.live(&mut self.wrongs, minds, facts);
    }

    /// Each witness appraises an event, and holds it against its doer or lets it atone.
    pub fn follow(&mut self, games: &Games, event: &Occurrence, facts: &mut Facts) {
        let (psychology, witnesses) = (&games.psychology, event.witnesses & minds(games, facts));
        psychology.norms.follow(&mut self.wrongs, event, witnesses, facts);
        for who in witnesses
            .iter()
            .filter(|_| psychology.emotions.are_on() && psychology.at_stake.contains(&event.id))
        {
            let bearings = self.bearings(psychology, who, event, facts).0;
            if bearings.is_empty() {
                continue;
            }
            let felt =
                psychology.appraise(who, event.args[0], &bearings, &self.importance[who.index()], facts);
            psychology.emotions.feel(
                who,
                felt,
                &bearings,
                &self.importance[who.index()],
                &mut self.prospects,
                facts,
            );
            if who != event.args[0] && facts.of(psychology.foresight, who) > 0.0 {
                self.models.observe(who, event.args[0], &bearings, &psychology.values);
            }
        }
    }

    pub fn lasting_wrongs(&self, games: &Games, facts: &Facts) -> Vec<LastingWrong> {
        games.psychology.norms.lasting(&self.wrongs, facts)
    }

    pub fn recall(&mut self, games: &Games, wrong: &LastingWrong, since_s: f64, facts: &mut Facts) {
        games.psychology.norms.recall(&mut self.wrongs, wrong, since_s, facts);
    }

    /// Gives a score to each move that something affords.
    pub fn offer(&self, games: &Games, scores: &mut Scores) {
        for (event, args) in games.psychology.percepts.on_offer(&self.percepts) {
            games.deeds.get(&event).into_iter().for_each(|intent| scores.adjust(*intent, args, 0.0));
        }
    }

    /// Adds to each possible move what its actor expects to feel from it.
    pub fn weigh(
        &self,
        games: &Games,
        scores: &mut Scores,
        is_possible: impl Fn(IntentId, Args) -> bool,
        facts: &Facts,
    ) -> Vec<Term> {
        /// No feeling makes up for this much, so such a move isn't worth appraising.
        const RULED_OUT: f64 = -12.0;
        let (psychology, mut terms) = (&games.psychology, Vec::new());
        if !psychology.emotions.are_on() {
            return terms;
        }

        for total in scores.totals.iter().filter(|total| total.value > RULED_OUT) {
            let (intent, args, who) = (total.intent, total.args, total.args[0]);
            let deed =
                games.as_if_done(intent, args, facts).filter(|deed| psychology.at_stake.contains(&deed.id));
            let Some(deed) = deed.filter(|_| is_possible(intent, args)) else { continue };
            let (mut bearings, Some(span)) = self.bearings(psychology, who, &deed, facts) else { continue };
            let importance = &self.importance[who.index()];
            psychology.body.mode(who, facts).iter().for_each(|mode| mode.narrow(&mut bearings, importance));
            let amount = psychology.points(who, who, &bearings, importance, facts);
            let pull = |it: &&stakes::Bearing| it.amount * importance[it.value] * amount.signum();
            if let Some(chief) =
                bearings.iter().max_by(|a, b| pull(a).total_cmp(&pull(b))).filter(|_| amount != 0.0)
            {
                terms.push(Term { intent, args, amount, why: Why::Value(chief.value), span: span.clone() });
            }
            if let Some((reply, amount)) = foresight::look_ahead(self, games, &deed, facts) {
                terms.push(Term { intent, args, amount, why: Why::Foresight(reply), span: span.clone() });
            }
        }
        terms.iter().for_each(|term| scores.adjust(term.intent, term.args, term.amount));
        terms
    }

    /// `None` if no part of a mind is on.
    pub fn describe(&self, games: &Games, who: Entity, facts: &Facts) -> Option<Mind> {
        const VALUES_SHOWN: usize = 5;
        let psychology = &games.psychology;
        let mut mind = Mind::default();
        psychology.body.describe(who, facts, &mut mind);
        if psychology.emotions.are_on() {
            psychology.emotions.describe(who, facts, &mut mind);
            let leaves =
                psychology.values.all.iter().zip(&self.importance[who.index()]).filter(|(it, _)| it.is_leaf);
            mind.values = leaves.map(|(value, importance)| (value.title.clone(), *importance)).collect();
            mind.values.sort_by(|a, b| b.1.total_cmp(&a.1));
            mind.values.truncate(VALUES_SHOWN);
        }
        mind.percepts = psychology.percepts.describe(&self.percepts, who, facts);
        mind.grievances = psychology.norms.describe(&self.wrongs, who, facts);
        (mind != Mind::default()).then_some(mind)
    }

    /// What an event does to whose values, as one character sees it, and where the first of that is written.
    fn bearings<'a>(
        &self,
        psychology: &'a Psychology,
        who: Entity,
        event: &Occurrence,
        facts: &Facts,
    ) -> (Vec<stakes::Bearing>, Option<&'a Span>) {
        let (mut bearings, mut span) = (Vec::new(), None);
        let afforded = psychology.percepts.stakes_of(&self.percepts, who, event);
        let written =
            psychology.stakes.iter().filter_map(|stakes| Some((stakes, stakes.apply_to(event, who, facts)?)));
        for (stakes, env) in afforded.into_iter().chain(written) {
            bearings.extend(stakes.bearings(&env, event.args[0], facts));
            span.get_or_insert(&stakes.span);
        }
        (bearings, span)
    }
}

/// Nobody works out what the learner feels.
fn minds(games: &Games, facts: &Facts) -> EntitySet {
    facts.present(Kinds::CHARACTER) - EntitySet::of(games.senses.learner)
}

const WHO: [Kinds; 1] = [Kinds::CHARACTER];

fn alone(who: Entity) -> [Entity; 2] {
    [who, Entity::NOBODY]
}

/// Reads a block's `KEYWORD name`, and leaves the rest of its line.
fn named(block: &rules::text::Line) -> rules::text::Parsed<(rules::text::Name, rules::text::Cursor<'_>)> {
    let mut cursor = block.header();
    Ok((cursor.name("a name")?, cursor))
}
