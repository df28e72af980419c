//! Perceptual types: how a thing or a person looks to each character, and what can be done about it when it does.

use rules::text::{Item, Line, Name, Parsed, Report, items};
use rules::{
    Args, Entity, EntitySet, Env, EventId, FactId, FactType, Facts, Findings, Kinds, Occurrence, Query,
    Schema, Scope, Source,
};
use vocabulary::Diagnostic;

use super::body::Body;
use super::named;
use super::stakes::Stakes;
use super::values::Values;

/// What a character overlooks, they overlook for this long.
const OVERLOOKED_STEPS: u32 = 300;

/// A scenario's own come first, and the first that fits is how a thing looks.
#[derive(Debug)]
pub struct Percepts(Vec<Percept>);

#[derive(Debug)]
struct Percept {
    title: String,
    fact: FactId,
    kinds: Kinds,
    query: Query,
    affords: Vec<Stakes>,
}

#[derive(Clone, Debug)]
pub struct Perceived {
    percept: usize,
    /// The perceiver, then the thing.
    env: Env,
    /// Each affordance that is open, with its roles filled.
    open: Vec<(usize, Env)>,
}

impl Percepts {
    pub fn declare(all: &[Item], schema: &mut Schema, diagnostics: &mut Vec<Diagnostic>) -> Percepts {
        for (name, ..) in items(all, "percept").filter_map(|item| header(&item.line).report(diagnostics)) {
            let name = format!("perceives {}", name.text);
            if schema.fact_named(&name).is_none() {
                schema.add_fact(FactType::flag(&name, &[Kinds::CHARACTER, Kinds::ANYTHING], Source::Measure));
            }
        }
        Percepts(Vec::new())
    }

    pub fn read(&mut self, all: &[Item], values: &Values, schema: &Schema, findings: &mut Findings) {
        let (own, shared): (Vec<&Item>, Vec<&Item>) =
            items(all, "percept").partition(|item| item.is_scenarios_own);
        for item in own.into_iter().chain(shared) {
            let percept = percept(&item.line, values, schema, &mut findings.diagnostics);
            let afforded = percept.iter().flat_map(|percept| &percept.affords).flat_map(|stakes| &stakes.on);
            afforded.for_each(|pattern| findings.sources.add_event(pattern.id));
            self.0.extend(percept.filter(|_| item.is_active));
        }
    }

    pub fn afforded(&self) -> impl Iterator<Item = EventId> {
        self.0.iter().flat_map(|percept| &percept.affords).map(|stakes| stakes.on[0].id)
    }

    pub fn perceive(&self, minds: EntitySet, body: &Body, facts: &mut Facts) -> Vec<Perceived> {
        let mut perceived: Vec<Perceived> = Vec::new();
        let while_ = u64::from(facts.now().0 / OVERLOOKED_STEPS) << 8;
        for who in minds.iter() {
            let mut untyped = facts.present(Kinds::ANYTHING) - EntitySet::of(who);
            for (index, percept) in self.0.iter().enumerate() {
                for thing in (untyped & facts.present(percept.kinds)).iter() {
                    let Some(env) = percept.query.first_match(facts, &Env::of(&[who, thing])) else {
                        continue;
                    };
                    untyped = untyped - EntitySet::of(thing);
                    if body.notices(who, while_ | u64::from(thing.0), facts) {
                        let open = percept
                            .affords
                            .iter()
                            .enumerate()
                            .filter_map(|(at, it)| Some((at, it.holds(&env, facts)?)));
                        perceived.push(Perceived { percept: index, env, open: open.collect() });
                    }
                }
            }
        }
        self.0.iter().for_each(|percept| facts.clear(percept.fact));
        perceived
            .iter()
            .for_each(|it| facts.set_flag(self.0[it.percept].fact, [it.env.0[0], it.env.0[1]], true));
        perceived
    }

    pub fn on_offer<'a>(&'a self, perceived: &'a [Perceived]) -> impl Iterator<Item = (EventId, Args)> {
        perceived
            .iter()
            .flat_map(|it| self.open(it))
            .map(|(stakes, env)| (stakes.on[0].id, env.args(&stakes.on[0].terms)))
    }

    /// What the thing promised to someone who did, or thinks of doing, what it afforded them.
    pub fn stakes_of(
        &self,
        perceived: &[Perceived],
        who: Entity,
        deed: &Occurrence,
    ) -> Option<(&Stakes, Env)> {
        let own = perceived.iter().filter(|it| it.env.viewpoint() == who && deed.args[0] == who);
        own.flat_map(|it| self.open(it)).find(|(stakes, env)| stakes.on[0].is_met_by(deed, env))
    }

    pub fn describe(&self, perceived: &[Perceived], who: Entity, facts: &Facts) -> Vec<(String, String)> {
        let own = perceived.iter().filter(|it| it.env.viewpoint() == who);
        own.map(|it| (facts.schema().name_of(it.env.0[1]).to_owned(), self.0[it.percept].title.clone()))
            .collect()
    }

    fn open<'a>(&'a self, perceived: &Perceived) -> impl Iterator<Item = (&'a Stakes, Env)> {
        perceived.open.iter().map(|(at, env)| (&self.0[perceived.percept].affords[*at], *env))
    }
}

/// Reads `percept name(Thing) "title"`.
fn header(block: &Line) -> Parsed<(Name, (Name, Kinds), Option<String>)> {
    let (name, mut cursor) = named(block)?;
    let role = rules::roles(&mut cursor, Kinds::OBJECT, 1)?.remove(0);
    Ok((name, role, cursor.last(|cursor| Ok(cursor.optional_text()))?))
}

fn percept(
    block: &Line,
    values: &Values,
    schema: &Schema,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Percept> {
    let (name, role, title) = header(block).ok()?;
    block.allow(&["when", "affords"], diagnostics);
    let kinds = role.1;
    let mut scope =
        Scope::given(schema, &[(Name { text: String::new(), span: block.span() }, Kinds::CHARACTER), role]);
    let conditions = scope.conditions(block, "when", diagnostics);
    let query = scope.query(conditions, &block.span()).report(diagnostics)?;
    let affordance = |line: &Line| {
        let mut cursor = line.header();
        let node = cursor.last(|cursor| cursor.call()).report(diagnostics)?;
        let pattern = scope.clone().event(&node).report(diagnostics)?;
        if pattern.terms[0] != rules::Term::Slot(0) {
            diagnostics.push(
                node.error("a thing affords something to whoever perceives it")
                    .help("make `me` the first role"),
            );
        }
        Stakes::read_lines(line, vec![pattern], scope.clone(), values, diagnostics)
    };
    Some(Percept {
        fact: schema.fact_named(&format!("perceives {}", name.text))?,
        title: title.unwrap_or_else(|| name.text.replace('_', " ")),
        affords: block.all("affords").filter_map(affordance).collect(),
        kinds,
        query,
    })
}
