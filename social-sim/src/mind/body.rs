//! Physiology as tanks and valves, the stress that comes of it, and the way of coping that the stress sets.

use rules::text::{Cursor, Item, Line, Parsed, Report, items};
use rules::{
    Entity, Env, EventId, FactId, FactType, Facts, Findings, Num, Query, Schema, Scope, Shape, Source,
};
use vocabulary::Diagnostic;
use vocabulary::outlook::Mind;

use super::stakes::Bearing;
use super::{WHO, alone, named};

/// Janis and Mann's five patterns, in order of rising stress.
const MODES: [&str; 5] = ["adherence", "change", "vigilance", "avoidance", "panic"];
const VIGILANCE: usize = 2;
const FULL: f64 = 100.0;

#[derive(Debug)]
pub struct Body {
    tanks: Vec<FactId>,
    valves: Vec<Valve>,
    stress: Option<Num>,
    modes: [Mode; 5],
    stress_fact: FactId,
    coping: FactId,
}

#[derive(Debug)]
struct Valve {
    from: Option<FactId>,
    to: Option<FactId>,
    a_minute: Num,
    query: Query,
}

#[derive(Clone, Debug)]
pub struct Mode {
    /// The stress at which it begins. One that content doesn't describe is never reached.
    from: f64,
    notices: f64,
    /// How many of an act's consequences are weighed.
    weighs: usize,
    /// The share of each cost that is looked away from.
    ignores_costs: f64,
    /// If there are any, no other move comes to mind.
    pub only: Vec<EventId>,
}

impl Body {
    pub fn declare(all: &[Item], schema: &mut Schema, diagnostics: &mut Vec<Diagnostic>) -> Body {
        let mut tank = |item: &Item| {
            let id = item.line.rest(|cursor| {
                let name = cursor.name("the tank's name")?;
                schema.check_free(&name)?;
                let default = cursor.after("default", |cursor| cursor.number_in(0.0..=FULL))?.unwrap_or(FULL);
                let fact = FactType::number(&name.text, &WHO, default, Source::Trait);
                Ok(schema.add_fact(FactType { shape: Shape::Number { min: 0.0, max: FULL }, ..fact }))
            });
            id.report(diagnostics).filter(|_| item.is_active)
        };
        let tanks = items(all, "tank").filter_map(&mut tank).collect();
        let coping = FactType::number("coping", &WHO, VIGILANCE as f64, Source::Measure);
        let unreached =
            Mode { from: f64::MAX, notices: 1.0, weighs: usize::MAX, ignores_costs: 0.0, only: Vec::new() };
        Body {
            tanks,
            valves: Vec::new(),
            stress: None,
            modes: std::array::from_fn(|_| unreached.clone()),
            stress_fact: schema.add_fact(FactType::number("stress", &WHO, 0.0, Source::Measure)),
            coping: schema
                .add_fact(FactType { shape: Shape::Level(MODES.map(str::to_owned).into()), ..coping }),
        }
    }

    pub fn read(&mut self, all: &[Item], schema: &Schema, findings: &mut Findings) {
        let diagnostics = &mut findings.diagnostics;
        for item in all {
            match item.line.keyword() {
                "valve" => {
                    self.valves.extend(valve(&item.line, schema, diagnostics).filter(|_| item.is_active))
                }
                "stress" => {
                    let stress = item.line.rest(|cursor| Scope::of_witness(schema).number(&cursor.sum()?));
                    self.stress =
                        stress.report(diagnostics).filter(|_| item.is_active).or(self.stress.take());
                }
                "coping" => {
                    if let Some((rank, mode)) =
                        mode(&item.line, schema, diagnostics).filter(|_| item.is_active)
                    {
                        self.modes[rank] = mode;
                    }
                }
                _ => {}
            }
        }
        let flows = self.valves.iter().flat_map(|valve| valve.from.into_iter().chain(valve.to));
        flows.for_each(|tank| findings.sources.add_fact(tank));
    }

    /// One second of life.
    pub fn live(&self, who: Entity, facts: &mut Facts) {
        for valve in &self.valves {
            let Some(env) = valve.query.first_match(facts, &Env::of(&[who])) else { continue };
            let wanted = valve.a_minute.value(facts, &env).max(0.0) / 60.0;
            let flow = valve.from.map_or(wanted, |tank| wanted.min(facts.of(tank, who)));
            for (tank, change) in [(valve.from, -flow), (valve.to, flow)] {
                tank.into_iter().for_each(|tank| facts.set(tank, alone(who), facts.of(tank, who) + change));
            }
        }
        if let Some(stress) = &self.stress {
            let stress = stress.value(facts, &Env::of(&[who])).clamp(0.0, FULL);
            facts.set(self.stress_fact, alone(who), stress);
            let rank = self.modes.iter().rposition(|mode| mode.from <= stress).unwrap_or(VIGILANCE);
            facts.set(self.coping, alone(who), rank as f64);
        }
    }

    /// `None` if stress is off.
    pub fn mode(&self, who: Entity, facts: &Facts) -> Option<&Mode> {
        self.stress.as_ref().map(|_| &self.modes[facts.of(self.coping, who) as usize])
    }

    pub fn is_vigilant(&self, who: Entity, facts: &Facts) -> bool {
        facts.of(self.coping, who) as usize == VIGILANCE
    }

    /// Whether they take in something that isn't aimed at them. The same `occasion` gives the same answer.
    pub fn notices(&self, who: Entity, occasion: u64, facts: &Facts) -> bool {
        self.mode(who, facts)
            .is_none_or(|mode| facts.dice().with(occasion).with(who.0.into()).fraction() < mode.notices)
    }

    pub fn describe(&self, who: Entity, facts: &Facts, mind: &mut Mind) {
        mind.tanks = self
            .tanks
            .iter()
            .map(|tank| (facts.schema().fact(*tank).name.clone(), facts.of(*tank, who)))
            .collect();
        if self.stress.is_some() {
            mind.stress = Some(facts.of(self.stress_fact, who));
            mind.coping = Some(MODES[facts.of(self.coping, who) as usize].to_owned());
        }
    }
}

impl Mode {
    /// Keeps the consequences that come to mind: the few that touch them most.
    pub fn narrow(&self, bearings: &mut Vec<Bearing>, importance: &[f64]) {
        let costs = bearings.iter_mut().filter(|bearing| bearing.amount < 0.0);
        costs.for_each(|cost| cost.amount *= 1.0 - self.ignores_costs);
        let pull = |bearing: &Bearing| bearing.amount.abs() * importance[bearing.value];
        if bearings.len() > self.weighs {
            bearings.sort_by(|a, b| pull(b).total_cmp(&pull(a)));
            bearings.truncate(self.weighs);
        }
    }
}

fn valve(block: &Line, schema: &Schema, diagnostics: &mut Vec<Diagnostic>) -> Option<Valve> {
    let (mut scope, mut header) = (Scope::of_witness(schema), block.header());
    header.last(|header| header.text("what the valve does")).report(diagnostics);
    block.allow(&["when", "from", "to", "rate"], diagnostics);
    let conditions = scope.conditions(block, "when", diagnostics);
    let query = scope.query(conditions, &block.span()).report(diagnostics)?;
    let tank = |cursor: &mut Cursor| -> Parsed<FactId> {
        let is_a_tank = |fact: &FactType| {
            fact.about == WHO && matches!(fact.shape, Shape::Number { .. }) && !fact.is_the_engines()
        };
        let (name, tanks) = (cursor.name("a tank")?, || schema.facts().filter(|(_, fact)| is_a_tank(fact)));
        let found = tanks().find(|(_, fact)| fact.name == name.text).map(|(id, _)| id);
        found.ok_or_else(|| name.unknown("tank", tanks().map(|(_, fact)| fact.name.as_str())))
    };
    let [from, to] = ["from", "to"].map(|keyword| block.value(keyword, diagnostics, tank));
    if block.all("rate").next().is_none() || block.all("from").chain(block.all("to")).next().is_none() {
        let error = Diagnostic::error(block.span(), "nothing flows through this valve");
        diagnostics.push(error.help("give it a `rate` a minute, and a tank to flow `from` or `to`"));
    }
    Some(Valve {
        from,
        to,
        a_minute: block.value("rate", diagnostics, |cursor| scope.number(&cursor.sum()?))?,
        query,
    })
}

fn mode(block: &Line, schema: &Schema, diagnostics: &mut Vec<Diagnostic>) -> Option<(usize, Mode)> {
    let header = named(block).and_then(|(name, mut cursor)| {
        let rank = MODES
            .iter()
            .position(|mode| *mode == name.text)
            .ok_or_else(|| name.unknown("way of coping", MODES))?;
        cursor.expect("from")?;
        Ok((rank, cursor.last(|cursor| cursor.number_in(0.0..=1000.0))?))
    });
    let (rank, from) = header.report(diagnostics)?;
    block.allow(&["notices", "weighs", "ignores", "only"], diagnostics);
    let only =
        |cursor: &mut Cursor| cursor.list(",", |it| Ok(Scope::all_knowing(schema).event(&it.call()?)?.id));
    let of_costs =
        |cursor: &mut Cursor| cursor.share().and_then(|share| cursor.expect("of costs").map(|()| share));
    let mode = Mode {
        from,
        notices: block.value("notices", diagnostics, Cursor::share).unwrap_or(1.0),
        weighs: block
            .value("weighs", diagnostics, |it| it.number_in(0.0..=100.0))
            .map_or(usize::MAX, |most| most as usize),
        ignores_costs: block.value("ignores", diagnostics, of_costs).unwrap_or(0.0),
        only: block.value("only", diagnostics, only).unwrap_or_default(),
    };
    Some((rank, mode))
}
