//! Says why something is wanted: the rules that fired, and their weights.

use rules::{Args, Contribution, Entity, Env, Facts, IntentId, Num, Scores, Total, WeightedRule};
use serde::Serialize;
use vocabulary::Span;
use vocabulary::event::LostOption;
use vocabulary::option::Reason;

use crate::deliberate::{Minds, PROMPTED};
use crate::dialogue::Talks;
use crate::games::{Games, Role};
use crate::names;

/// One line of `volitions --json`. The field names are Ensemble's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Volition {
    pub first: String,
    /// The same as `first`, for something that concerns nobody else.
    pub second: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub third: Option<String>,
    /// In a scenario: `motivation`, `move`, `episode` or `join`.
    pub category: String,
    #[serde(rename = "type")]
    pub name: String,
    /// True to raise or start.
    #[serde(rename = "intentType")]
    pub intent_type: bool,
    pub weight: f64,
    /// For a move or an episode: whether it could be chosen now. It may lack what it needs, or anything to answer.
    #[serde(rename = "option", skip_serializing_if = "Option::is_none")]
    pub is_option: Option<bool>,
    pub reasons: Vec<Reason>,
}

impl Minds {
    pub fn reasons(&self, games: &Games, talks: &Talks, ticket: usize) -> Vec<Reason> {
        let choice = self.choice(ticket);
        let part = choice.turn.map(|turn| {
            let episode = &games.intents[turn.episode.0];
            reason(games, &format!("it is their part in `{}`", episode.name), turn.volition, &episode.span)
        });
        let asked = talks
            .due
            .as_ref()
            .filter(|_| choice.is_prompted)
            .map(|it| reason(games, "They were asked", PROMPTED.0, &it.span));
        strongest_first(
            part.into_iter()
                .chain(asked)
                .chain(self.move_reasons(games, choice.intent, choice.args))
                .collect(),
        )
    }

    pub fn rival_replies(&self, games: &Games, ticket: usize, facts: &Facts) -> Vec<LostOption> {
        let choice = self.choice(ticket);
        let Some(event) = choice.answers.and_then(|serial| self.question_numbered(serial)) else {
            return Vec::new();
        };
        let is_a_rival = |total: &&Total| {
            let (intent, env) = (&games.intents[total.intent.0], Env::of(&total.args));
            total.intent != choice.intent
                && total.args[0] == choice.args[0]
                && intent.answers.iter().any(|pattern| pattern.is_met_by(event, &env))
                && intent.needs.holds(facts, &env)
        };
        let lost = |total: &Total| LostOption {
            name: games.intents[total.intent.0].name.clone(),
            target: names(facts, &total.args[1..2]).pop(),
            volition: total.value as f32,
            reasons: self.move_reasons(games, total.intent, total.args),
        };
        let mut rivals: Vec<LostOption> =
            self.move_scores().totals.iter().filter(is_a_rival).map(lost).collect();
        rivals.sort_by(|a, b| b.volition.total_cmp(&a.volition));
        rivals
    }

    pub fn volitions(&self, games: &Games, facts: &Facts) -> Vec<Volition> {
        let motives = self.motives.iter().map(|((id, args), motive)| {
            (*id, *args, motive.strength, self.motive_reasons(games, *id, *args))
        });
        let moves = self
            .move_scores()
            .totals
            .iter()
            .map(|t| (t.intent, t.args, t.value, self.move_reasons(games, t.intent, t.args)));
        let volition = |(id, args, weight, reasons): (IntentId, Args, f64, Vec<Reason>)| {
            let (intent, who) = (&games.intents[id.0], names(facts, &args));
            let category = match intent.role {
                Role::Motivation(_) => "motivation",
                Role::Joining => "join",
                Role::Deed(_) if intent.episode.is_some() => "episode",
                Role::Deed(_) => "move",
            };
            Volition {
                first: who[0].clone(),
                second: who.get(1).unwrap_or(&who[0]).clone(),
                third: who.get(2).cloned(),
                category: category.into(),
                name: intent.name.trim_start_matches("join ").into(),
                intent_type: true,
                weight,
                is_option: matches!(intent.role, Role::Deed(_)).then(|| self.offers(id, args)),
                reasons,
            }
        };
        motives.chain(moves).map(volition).collect()
    }

    fn move_reasons(&self, games: &Games, id: IntentId, args: Args) -> Vec<Reason> {
        let with_sources = |(rule, part): (&WeightedRule, &Contribution)| {
            let used = rule
                .weights
                .iter()
                .filter(|weight| weight.intent == id)
                .flat_map(|weight| weight.amount.facts());
            let because = used.filter_map(|fact| {
                let motivation =
                    games.intents.iter().position(|intent| intent.role == Role::Motivation(fact.id))?;
                let [first, second] = fact.about(&part.env);
                Some(self.motive_reasons(games, IntentId(motivation), [first, second, Entity::NOBODY]))
            });
            Reason {
                because: because.flatten().collect(),
                // Every rule asks that it isn't the learner who wants.
                always: rule.query.parts().count() <= 1
                    && rule.weights.iter().all(|it| matches!(it.amount, Num::Constant(_))),
                ..reason(games, &rule.label, part.amount, &rule.span)
            }
        };
        let terms = self.terms.iter().filter(|term| (term.intent, term.args) == (id, args));
        let felt =
            terms.map(|term| reason(games, &games.psychology.in_words(term, games), term.amount, &term.span));
        strongest_first(
            parts(self.move_scores(), &games.move_rules, id, args).map(with_sources).chain(felt).collect(),
        )
    }

    fn motive_reasons(&self, games: &Games, id: IntentId, args: Args) -> Vec<Reason> {
        let rules = parts(&self.motivation_scores, &games.motivation_rules, id, args);
        let mut reasons: Vec<Reason> =
            rules.map(|(rule, part)| reason(games, &rule.label, part.amount, &rule.span)).collect();
        let motive = self.motives.get(&(id, args)).copied().unwrap_or_default();
        let others = [
            (
                if motive.from_boldness > 0.0 {
                    "It is in their nature"
                } else {
                    "It is not in their nature"
                },
                motive.from_boldness,
            ),
            ("They have not forgotten", motive.from_memory),
        ];
        for (label, weight) in others.into_iter().filter(|(_, weight)| *weight != 0.0) {
            let always = weight == motive.from_boldness;
            reasons.push(Reason { always, ..reason(games, label, weight, &games.intents[id.0].span) });
        }
        strongest_first(reasons)
    }
}

fn parts<'a>(
    scores: &'a Scores,
    rules: &'a [WeightedRule],
    id: IntentId,
    args: Args,
) -> impl Iterator<Item = (&'a WeightedRule, &'a Contribution)> {
    let total = scores.find(id, args);
    let own = scores.contributions.iter().filter(move |part| Some(part.total as usize) == total);
    own.map(|part| (&rules[part.rule as usize], part))
}

fn reason(games: &Games, label: &str, weight: f64, span: &Span) -> Reason {
    Reason::new(label.to_owned(), weight, &span.place(&games.bundle))
}

pub fn strongest_first(mut reasons: Vec<Reason>) -> Vec<Reason> {
    reasons.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
    reasons
}
