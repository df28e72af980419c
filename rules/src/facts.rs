//! The store: what is so now, what was so, and what happened before whom.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use vocabulary::Time;

use crate::chance::Dice;
use crate::entity::{Entity, EntitySet, Kinds};
use crate::expr::Args;
use crate::history::History;
use crate::schema::{EventId, FactId, Schema};

/// Of each kind of event, older ones are forgotten.
const OCCURRENCES_REMEMBERED: usize = 1000;

#[derive(Clone, Debug)]
pub struct Facts {
    schema: Arc<Schema>,
    now: Time,
    dice: Dice,
    /// Indexed by [`Kinds`].
    present: [EntitySet; 16],
    tables: Vec<Table>,
    histories: BTreeMap<Key, History>,
    /// When a value runs out, and what takes its place.
    expiries: BTreeMap<Key, (Time, f64)>,
    occurrences: Vec<VecDeque<Occurrence>>,
    /// This step's and the last one's, of every kind, in order.
    news: VecDeque<Occurrence>,
    /// Which event was passed on, by whom and to whom.
    tellings: VecDeque<(u64, Entity, Entity)>,
    last_serial: u64,
    revision: u64,
    outcome: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occurrence {
    pub id: EventId,
    pub args: Args,
    pub time: Time,
    /// All who know of it, and of those, the ones who were only told.
    pub witnesses: EntitySet,
    pub told: EntitySet,
    /// False for a tale with nothing behind it, which only those who were told believe.
    pub is_true: bool,
    /// Counts events from 1, in the order that they happened.
    pub serial: u64,
}

type Key = (FactId, [Entity; 2]);
/// The values that differ from the default, in order of entity.
type Row = Vec<(Entity, f64)>;

/// One fact's values, kept both ways round so that either role can be the open one.
#[derive(Clone, Debug, Default)]
struct Table {
    default: f64,
    by_first: Vec<Row>,
    by_second: Vec<Row>,
}

impl Occurrence {
    /// As if it were happening now, before everyone.
    pub fn imagined(id: EventId, args: Args, time: Time) -> Occurrence {
        Occurrence {
            id,
            args,
            time,
            witnesses: EntitySet::EVERYONE,
            told: EntitySet::EMPTY,
            is_true: true,
            serial: 0,
        }
    }

    pub fn is_known_to(&self, viewpoint: Entity) -> bool {
        (viewpoint == Entity::NOBODY && self.is_true) || self.witnesses.contains(viewpoint)
    }
}

impl Facts {
    /// Everything stands at its default, and everyone is present.
    pub fn new(schema: Arc<Schema>, seed: u64) -> Facts {
        let mut facts = Facts {
            now: Time(0),
            dice: Dice(0).with(seed),
            present: [EntitySet::EMPTY; 16],
            tables: schema
                .facts()
                .map(|(_, fact)| Table { default: fact.default, ..Table::default() })
                .collect(),
            histories: BTreeMap::new(),
            expiries: BTreeMap::new(),
            occurrences: schema.events().map(|_| VecDeque::new()).collect(),
            news: VecDeque::new(),
            tellings: VecDeque::new(),
            last_serial: 0,
            revision: 0,
            outcome: None,
            schema,
        };
        facts.schema.entities().for_each(|entity| facts.set_present(entity, true));
        facts
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn dice(&self) -> Dice {
        self.dice
    }

    /// Grows whenever something happens or changes, measures aside.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Moves the clock on, and lets what has run out return to its default.
    pub fn advance(&mut self, to: Time) {
        let mut due: Vec<(Key, (Time, f64))> = self.expiries.extract_if(.., |_, (at, _)| *at <= to).collect();
        due.sort_by_key(|(_, (at, _))| *at);
        for (key, (at, after)) in due {
            self.now = at;
            self.store(key, after);
        }
        self.now = to;
        self.news.retain(|event| event.time.0 + 1 >= to.0);
    }

    /// Moves the clock on by a step in which no time passes: nothing runs out, and nothing grows older.
    pub fn hold(&mut self) {
        self.now.0 += 1;
        self.expiries.values_mut().for_each(|(at, _)| at.0 += 1);
        self.histories.values_mut().for_each(History::postpone);
        self.occurrences.iter_mut().flatten().chain(&mut self.news).for_each(|event| event.time.0 += 1);
    }

    /// Those of some kinds who can fill a role.
    pub fn present(&self, kinds: Kinds) -> EntitySet {
        self.present[kinds.index()]
    }

    pub fn set_present(&mut self, entity: Entity, present: bool) {
        let own = self.schema.kinds_of(entity).index();
        for (_, set) in self.present.iter_mut().enumerate().filter(|(kinds, _)| kinds & own != 0) {
            *set = if present { *set | EntitySet::of(entity) } else { *set - EntitySet::of(entity) };
        }
        self.revision += 1;
    }

    /// The places that a fact isn't about hold [`Entity::NOBODY`].
    pub fn get(&self, id: FactId, [first, second]: [Entity; 2]) -> f64 {
        let (row, default) = self.column(id, second);
        row.iter().find(|(entity, _)| *entity == first).map_or(default, |(_, value)| *value)
    }

    /// A fact about one entity.
    pub fn of(&self, id: FactId, entity: Entity) -> f64 {
        self.get(id, [entity, Entity::NOBODY])
    }

    /// Sets a fact for as long as its kind lasts.
    pub fn set(&mut self, id: FactId, about: [Entity; 2], value: f64) {
        self.set_for(id, about, value, self.schema.fact(id).lasts_s);
    }

    /// Sets a fact for some seconds, after which it returns to its default; or for good.
    pub fn set_for(&mut self, id: FactId, about: [Entity; 2], value: f64, seconds: Option<f32>) {
        let until = seconds
            .map(|seconds| (self.now.after(seconds).max(Time(self.now.0 + 1)), self.tables[id.0].default));
        self.set_until(id, about, value, until);
    }

    pub fn set_flag(&mut self, id: FactId, about: [Entity; 2], on: bool) {
        self.set(id, about, f64::from(u8::from(on)));
    }

    /// Sets a fact, within its range, until a later step at which it takes another value.
    pub fn set_until(
        &mut self,
        id: FactId,
        [first, second]: [Entity; 2],
        value: f64,
        until: Option<(Time, f64)>,
    ) {
        let fact = self.schema.fact(id);
        let (min, max) = fact.range();
        let value = value.max(min).min(max);
        for about in [Some([first, second]), fact.mutual.then_some([second, first])].into_iter().flatten() {
            match until {
                Some(until) => self.expiries.insert((id, about), until),
                None => self.expiries.remove(&(id, about)),
            };
            self.store((id, about), value);
        }
    }

    /// Returns every value of a fact that has no history to its default.
    pub fn clear(&mut self, id: FactId) {
        let table = &mut self.tables[id.0];
        table.by_first.iter_mut().chain(&mut table.by_second).for_each(Vec::clear);
    }

    pub fn record(&mut self, id: EventId, args: Args, witnesses: EntitySet) {
        let event = self.remember(Occurrence { witnesses, ..Occurrence::imagined(id, args, self.now) });
        self.news.push_back(event);
    }

    /// Makes a hearer believe in every such event that the teller does. If there is none, it is a false tale.
    pub fn tell(&mut self, teller: Entity, hearer: Entity, id: EventId, args: Args) {
        let is_meant = |event: &Occurrence| {
            event.is_known_to(teller)
                && args.iter().zip(event.args).all(|(said, real)| said.some().is_none_or(|it| it == real))
        };
        if !self.occurrences[id.0].iter().any(is_meant) {
            let (witnesses, told) = (EntitySet::of(hearer), EntitySet::of(hearer));
            let tale = self.remember(Occurrence {
                witnesses,
                told,
                is_true: false,
                ..Occurrence::imagined(id, args, self.now)
            });
            self.tellings.push_back((tale.serial, teller, hearer));
        }
        for event in self.occurrences[id.0].iter_mut().filter(|event| is_meant(event)) {
            event.told = event.told | (EntitySet::of(hearer) - event.witnesses);
            event.witnesses = event.witnesses | EntitySet::of(hearer);
            self.tellings.push_back((event.serial, teller, hearer));
        }
        self.tellings.drain(..self.tellings.len().saturating_sub(OCCURRENCES_REMEMBERED));
        self.revision += 1;
    }

    /// Whether one character has reason to think that another knows of an event: both saw it, the other did it,
    /// or one told the other. From nobody's viewpoint, whether the other really knows.
    pub(crate) fn is_thought_to_know(&self, other: Entity, event: &Occurrence, viewpoint: Entity) -> bool {
        let eyewitnesses = event.witnesses - event.told;
        let is_between_them = |(serial, teller, hearer): &(u64, Entity, Entity)| {
            *serial == event.serial && [(viewpoint, other), (other, viewpoint)].contains(&(*teller, *hearer))
        };
        match viewpoint.some() {
            None => event.witnesses.contains(other),
            Some(viewpoint) => {
                (eyewitnesses.contains(viewpoint) && eyewitnesses.contains(other))
                    || (event.witnesses.contains(viewpoint) && event.args[0] == other)
                    || self.tellings.iter().any(is_between_them)
            }
        }
    }

    fn remember(&mut self, event: Occurrence) -> Occurrence {
        self.last_serial += 1;
        self.revision += 1;
        let (kept, event) =
            (&mut self.occurrences[event.id.0], Occurrence { serial: self.last_serial, ..event });
        if kept.len() == OCCURRENCES_REMEMBERED {
            kept.pop_front();
        }
        kept.push_back(event);
        event
    }

    /// The serial of the latest event.
    pub fn last_serial(&self) -> u64 {
        self.last_serial
    }

    /// Newest first.
    pub fn occurrences(&self, id: EventId) -> impl Iterator<Item = &Occurrence> {
        self.occurrences[id.0].iter().rev()
    }

    /// What has happened since a reader last asked, oldest first. A reader must ask at every step.
    pub fn news(&self, last_read: &mut u64) -> Vec<Occurrence> {
        let after = std::mem::replace(last_read, self.last_serial);
        self.news.iter().filter(|event| event.serial > after).copied().collect()
    }

    /// How content has ended the session, if it has.
    pub fn outcome(&self) -> Option<&str> {
        self.outcome.as_deref()
    }

    /// The first ending stands.
    pub fn end(&mut self, outcome: Arc<str>) {
        self.outcome.get_or_insert(outcome);
    }

    /// Takes over from a store with another schema whatever still has a name here: all events, and the
    /// values that changed after its start. So an edited start takes effect where play has not overruled it.
    pub fn adopt(&mut self, old: &Facts) {
        let schema = self.schema.clone();
        let renamed =
            |entity: Entity| entity.some().map_or(Some(entity), |e| schema.entity(old.schema.name_of(e)));
        self.advance(old.now);
        for (key @ (id, [first, second]), history) in
            old.histories.iter().filter(|(_, history)| history.changed_in_play())
        {
            let was = old.schema.fact(*id);
            let id = schema
                .fact_named(&was.name)
                .filter(|id| schema.fact(*id).about == was.about && !was.is_the_engines());
            if let (Some(id), Some(first), Some(second)) = (id, renamed(*first), renamed(*second)) {
                self.set_until(id, [first, second], old.get(key.0, key.1), old.expiries.get(key).copied());
                self.histories.insert((id, [first, second]), history.clone());
            }
        }
        for (id, event) in old.schema.events() {
            let Some(new_id) = schema.event_named(&event.name) else { continue };
            let carried = old.occurrences[id.0].iter().filter_map(|event| {
                let args = [renamed(event.args[0])?, renamed(event.args[1])?, renamed(event.args[2])?];
                let [witnesses, told] =
                    [event.witnesses, event.told].map(|set| set.iter().filter_map(renamed).collect());
                Some(Occurrence { id: new_id, args, witnesses, told, ..*event })
            });
            self.occurrences[new_id.0] = carried.collect();
        }
        let tellings = old
            .tellings
            .iter()
            .filter_map(|(serial, from, to)| Some((*serial, renamed(*from)?, renamed(*to)?)));
        self.tellings = tellings.collect();
        self.news.clear();
        self.last_serial = self.last_serial.max(old.last_serial);
    }

    /// The values with a given first entity, by second entity, and the default for the rest.
    pub fn row(&self, id: FactId, first: Entity) -> (&[(Entity, f64)], f64) {
        let table = &self.tables[id.0];
        (table.by_first.get(row_index(first)).map_or(&[], Vec::as_slice), table.default)
    }

    /// As [`Facts::row`], the other way round.
    pub(crate) fn column(&self, id: FactId, second: Entity) -> (&[(Entity, f64)], f64) {
        let table = &self.tables[id.0];
        (table.by_second.get(row_index(second)).map_or(&[], Vec::as_slice), table.default)
    }

    pub(crate) fn first_passing(
        &self,
        id: FactId,
        about: [Entity; 2],
        between: (Time, Time),
        passes: impl Fn(f64) -> bool,
    ) -> Option<Option<Time>> {
        let never_set = History::default();
        self.histories.get(&(id, about)).unwrap_or(&never_set).first_passing(
            self.tables[id.0].default,
            between,
            passes,
        )
    }

    fn store(&mut self, (id, about): Key, value: f64) {
        let changed = self.get(id, about) != value;
        let fact = self.schema.fact(id);
        // The engine sets its facts again and again, which says nothing about when they came to be.
        if fact.has_history() && (changed || !fact.is_the_engines()) {
            self.histories.entry((id, about)).or_default().record(self.now, value);
            self.revision += u64::from(changed);
        }
        if changed {
            let table = &mut self.tables[id.0];
            let stored = (value != table.default).then_some(value);
            put(&mut table.by_first, about[0], about[1], stored);
            put(&mut table.by_second, about[1], about[0], stored);
        }
    }
}

impl Hash for Facts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for (fact, table) in (0u32..).zip(&self.tables) {
            for (first, row) in (0..=u8::MAX).zip(&table.by_first) {
                for (second, value) in row {
                    state.write(&fact.to_le_bytes());
                    state.write(&[first, second.0]);
                    state.write(&value.to_le_bytes());
                }
            }
        }
        state.write(&self.last_serial.to_le_bytes());
    }
}

/// Nobody's row comes first.
fn row_index(entity: Entity) -> usize {
    usize::from(entity.0.wrapping_add(1))
}

fn put(rows: &mut Vec<Row>, owner: Entity, key: Entity, value: Option<f64>) {
    if rows.len() <= row_index(owner) {
        rows.resize(row_index(owner) + 1, Row::new());
    }
    let row = &mut rows[row_index(owner)];
    match (row.binary_search_by_key(&key, |(entity, _)| *entity), value) {
        (Ok(at), Some(value)) => row[at].1 = value,
        (Ok(at), None) => drop(row.remove(at)),
        (Err(at), Some(value)) => row.insert(at, (key, value)),
        (Err(_), None) => {}
    }
}
