//! Norms, the transgressions against them, and how each is forgotten or atoned for.

mod lasting;

use rules::text::{Cursor, Item, Line, Name, Parsed, Report, items};
use rules::{
    Entity, EntitySet, Env, EventId, EventPattern, EventType, FactId, FactType, Facts, Findings, Kinds,
    Occurrence, Query, Schema, Scope, Shape, Source, Term,
};
use vocabulary::Diagnostic;
use vocabulary::outlook::Grievance;

pub use self::lasting::LastingWrong;
use super::emotion::kept_for_a_second;
use super::{WHO, named};

/// A grievance keeps one bit for each way of atoning.
const MOST_PATHS: usize = u64::BITS as usize;
/// Each kind's usual severity, and how long it takes to fade by half.
const KINDS: [(&str, (f64, Option<f32>)); 4] = [
    ("faux_pas", (15.0, Some(60.0))),
    ("taboo", (45.0, Some(1800.0))),
    ("material", (35.0, Some(600.0))),
    ("violent", (70.0, None)),
];
/// The share of a victim's grievance that someone has who saw it, and who was only told of it.
const SEEN: f64 = 0.4;
const HEARD_OF: f64 = 0.25;
/// Less than this is forgotten.
const SLIGHTEST: f64 = 3.0;
/// The same wrong sooner than this is one act.
const SAME_WRONG_S: f32 = 4.0;
const MOST_REMEMBERED: usize = 200;
const PAIR: [Kinds; 2] = [Kinds::CHARACTER; 2];

#[derive(Debug)]
pub struct Norms {
    all: Vec<Norm>,
    grievance: FactId,
    grudge: FactId,
    wronged: EventId,
}

#[derive(Debug)]
struct Norm {
    name: String,
    title: String,
    on: Vec<EventPattern>,
    /// Whether a witness holds to it, and finds it broken.
    query: Query,
    /// With none, it wrongs everyone who holds to it.
    victim: Option<Term>,
    severity: f64,
    half_life_s: Option<f32>,
    paths: Vec<Path>,
    holds_against: FactId,
    transgressed: EventId,
    atoned: EventId,
}

/// A step towards atonement. Each counts once for a wrong.
#[derive(Debug)]
struct Path {
    share: f64,
    by: Vec<EventPattern>,
    query: Query,
}

#[derive(Clone, Debug, Default)]
pub struct Wrongs(Vec<Wrong>);

#[derive(Clone, Debug)]
struct Wrong {
    norm: usize,
    cause: Occurrence,
    /// Of the `wronged` event, by which word of it spreads.
    serial: u64,
    /// Those who have made up their minds about it, one way or the other.
    considered: EntitySet,
    held: Vec<Held>,
}

#[derive(Clone, Debug)]
struct Held {
    /// Its viewpoint holds the grievance.
    env: Env,
    at_first: f64,
    left: f64,
    paths_taken: u64,
}

impl Norms {
    pub fn declare(all: &[Item], schema: &mut Schema, diagnostics: &mut Vec<Diagnostic>) -> Norms {
        for (name, ..) in items(all, "norm").filter_map(|item| header(&item.line).report(diagnostics)) {
            let holds_against = format!("holds_against {}", name.text);
            if schema.fact_named(&holds_against).is_none() {
                schema.add_fact(FactType::number(&holds_against, &PAIR, 0.0, Source::Measure));
                for family in ["transgressed", "atoned"] {
                    schema.add_event(EventType::new(&format!("{family} {}", name.text), &PAIR, true));
                }
            }
        }
        let grudge = FactType::number("grudge", &WHO, 1.0, Source::Trait);
        Norms {
            all: Vec::new(),
            grievance: schema.add_fact(FactType::number("grievance", &PAIR, 0.0, Source::Measure)),
            grudge: schema.add_fact(FactType { shape: Shape::Number { min: 0.0, max: 100.0 }, ..grudge }),
            wronged: schema.add_event(EventType::new("wronged", &PAIR, true)),
        }
    }

    /// A later norm takes the place of an earlier one of the same name.
    pub fn read(&mut self, all: &[Item], schema: &Schema, findings: &mut Findings) {
        for item in items(all, "norm") {
            if let Some(norm) = norm(&item.line, schema, &mut findings.diagnostics).filter(|_| item.is_active)
            {
                self.all.retain(|earlier| earlier.holds_against != norm.holds_against);
                self.all.push(norm);
            }
        }
    }

    pub fn follow(&self, wrongs: &mut Wrongs, event: &Occurrence, witnesses: EntitySet, facts: &mut Facts) {
        let mut has_changed = self.atone(wrongs, event, facts);
        for (index, norm) in
            self.all.iter().enumerate().filter(|(_, it)| it.on.iter().any(|on| on.id == event.id))
        {
            let (doer, now) = (event.args[0], facts.now());
            let is_the_same = |it: &Wrong| {
                (it.norm, it.cause.args[0]) == (index, doer) && now < it.cause.time.after(SAME_WRONG_S)
            };
            let held: Vec<Held> =
                witnesses.iter().filter_map(|who| norm.hold(event, who, SEEN, facts)).collect();
            let Some(most) = held.iter().max_by(|a, b| a.left.total_cmp(&b.left)) else { continue };
            if wrongs.0.iter().any(is_the_same) {
                continue;
            }
            let args = [doer, most.env.get(norm.victim.unwrap_or(Term::Slot(0))), Entity::NOBODY];
            let offended: EntitySet = held.iter().map(|held| held.env.viewpoint()).chain([doer]).collect();
            facts.record(norm.transgressed, args, offended);
            facts.record(self.wronged, args, offended);
            wrongs.0.drain(..wrongs.0.len().saturating_sub(MOST_REMEMBERED));
            wrongs.0.push(Wrong {
                norm: index,
                cause: *event,
                serial: facts.last_serial(),
                considered: witnesses,
                held,
            });
            has_changed = true;
        }
        if has_changed {
            self.publish(wrongs, facts);
        }
    }

    /// One second: grievances fade, and those who have been told of a wrong make up their minds.
    pub fn live(&self, wrongs: &mut Wrongs, minds: EntitySet, facts: &mut Facts) {
        for wrong in &mut wrongs.0 {
            let norm = &self.all[wrong.norm];
            for held in &mut wrong.held {
                let grudge = facts.of(self.grudge, held.env.viewpoint()) as f32;
                held.left *= norm.half_life_s.map_or(1.0, |seconds| kept_for_a_second(seconds * grudge));
            }
            let told = facts
                .occurrences(self.wronged)
                .find(|it| it.serial == wrong.serial)
                .map_or(EntitySet::EMPTY, |it| it.told);
            let hearers = (told & minds) - wrong.considered;
            wrong.held.extend(hearers.iter().filter_map(|who| norm.hold(&wrong.cause, who, HEARD_OF, facts)));
            wrong.considered = wrong.considered | hearers;
        }
        if !wrongs.0.is_empty() {
            self.publish(wrongs, facts);
        }
    }

    pub fn describe(&self, wrongs: &Wrongs, who: Entity, facts: &Facts) -> Vec<Grievance> {
        let own = wrongs.0.iter().flat_map(|wrong| wrong.held.iter().map(move |held| (wrong, held)));
        let grievance = |(wrong, held): (&Wrong, &Held)| Grievance {
            against: facts.schema().name_of(wrong.cause.args[0]).to_owned(),
            title: self.all[wrong.norm].title.clone(),
            size: held.left,
        };
        own.filter(|(_, held)| held.env.viewpoint() == who).map(grievance).collect()
    }

    /// True if it was a step along any path.
    fn atone(&self, wrongs: &mut Wrongs, event: &Occurrence, facts: &mut Facts) -> bool {
        let mut has_changed = false;
        for wrong in &mut wrongs.0 {
            let norm = &self.all[wrong.norm];
            for held in wrong.held.iter_mut().filter(|held| event.is_known_to(held.env.viewpoint())) {
                let was = held.left;
                for (index, path) in norm.paths.iter().enumerate() {
                    let fits = path.by.iter().any(|by| by.is_met_by(event, &held.env));
                    if fits && held.paths_taken & 1 << index == 0 && path.query.holds(facts, &held.env) {
                        held.left -= path.share * held.at_first;
                        held.paths_taken |= 1 << index;
                        has_changed = true;
                    }
                }
                if was >= SLIGHTEST && held.left < SLIGHTEST {
                    let args = [wrong.cause.args[0], held.env.viewpoint(), Entity::NOBODY];
                    facts.record(norm.atoned, args, EntitySet::from_iter(args));
                }
            }
        }
        has_changed
    }

    fn publish(&self, wrongs: &mut Wrongs, facts: &mut Facts) {
        wrongs.0.iter_mut().for_each(|wrong| wrong.held.retain(|held| held.left >= SLIGHTEST));
        wrongs.0.retain(|wrong| !wrong.held.is_empty());
        self.all
            .iter()
            .map(|norm| norm.holds_against)
            .chain([self.grievance])
            .for_each(|fact| facts.clear(fact));
        for (wrong, held) in
            wrongs.0.iter().flat_map(|wrong| wrong.held.iter().map(move |held| (wrong, held)))
        {
            let about = [held.env.viewpoint(), wrong.cause.args[0]];
            for fact in [self.all[wrong.norm].holds_against, self.grievance] {
                facts.set(fact, about, (facts.get(fact, about) + held.left).min(100.0));
            }
        }
    }
}

impl Norm {
    /// The grievance of someone who knows of an event. It is `bystanders` of a victim's, if they are none.
    fn hold(&self, cause: &Occurrence, who: Entity, bystanders: f64, facts: &Facts) -> Option<Held> {
        let bound = self.on.iter().find_map(|pattern| pattern.bind(cause, &Env::of(&[who]), 1))?;
        let env = self.query.first_match(facts, &bound).filter(|_| who != cause.args[0])?;
        let is_a_victim = self.victim.map_or(cause.is_known_to(who), |victim| env.get(victim) == who);
        let size = self.severity * if is_a_victim { 1.0 } else { bystanders };
        Some(Held { env, at_first: size, left: size, paths_taken: 0 })
    }
}

/// Reads `norm name KIND "title"`.
fn header(block: &Line) -> Parsed<(Name, (f64, Option<f32>), String)> {
    let (name, mut cursor) = named(block)?;
    let kind = cursor
        .eat_any(&KINDS)
        .ok_or_else(|| cursor.expected("`faux_pas`, `taboo`, `material` or `violent`"))?;
    Ok((name, kind, cursor.last(|cursor| cursor.text("what it is to break it"))?.text))
}

fn norm(block: &Line, schema: &Schema, diagnostics: &mut Vec<Diagnostic>) -> Option<Norm> {
    let (name, (severity, half_life_s), title) = header(block).ok()?;
    block.allow(&["on", "when", "against", "severity", "halves", "never", "atoned"], diagnostics);
    if block.all("on").next().is_none() {
        diagnostics.push(name.error("nothing says what breaks this norm").help("add an `on` line under it"));
    }
    if let Some(line) = block.all("atoned").nth(MOST_PATHS) {
        let message = format!("only the first {MOST_PATHS} `atoned` lines of a norm count");
        diagnostics.push(Diagnostic::warning(line.span(), message).help("join some of them with `or`"));
    }
    let mut scope = Scope::of_witness(schema);
    let (on, _) = block.value("on", diagnostics, |cursor| scope.on(&cursor.expression()?))?;
    let conditions = scope.conditions(block, "when", diagnostics);
    let query = scope.query(conditions, &block.span()).report(diagnostics)?;
    let path = |cursor: &mut Cursor| {
        let share = cursor.share()?;
        cursor.expect("by")?;
        let by = cursor.list("or", |cursor| scope.clone().event(&cursor.call()?))?;
        let when = cursor.after("when", Cursor::expression)?;
        Ok(Path { share, by, query: scope.clone().when(when.as_slice(), &block.span())? })
    };
    let halves =
        block.value("halves", diagnostics, |cursor| cursor.expect("in").and_then(|()| cursor.seconds()));
    let never = block.value("never", diagnostics, |cursor| cursor.expect("fades"));
    Some(Norm {
        paths: block
            .all("atoned")
            .take(MOST_PATHS)
            .filter_map(|line| line.rest(path).report(diagnostics))
            .collect(),
        victim: block.value("against", diagnostics, |it| {
            scope.clone().term(&it.name("a role")?.into(), Kinds::CHARACTER)
        }),
        severity: block
            .value("severity", diagnostics, |cursor| cursor.number_in(0.0..=100.0))
            .unwrap_or(severity),
        half_life_s: halves.or(half_life_s).filter(|_| never.is_none()),
        holds_against: schema.fact_named(&format!("holds_against {}", name.text))?,
        transgressed: schema.event_named(&format!("transgressed {}", name.text))?,
        atoned: schema.event_named(&format!("atoned {}", name.text))?,
        name: name.text,
        title,
        on,
        query,
    })
}
