//! Keeps track of a rule's roles while its parts are read: their names, slots and kinds.

use vocabulary::{Diagnostic, Span};

use crate::entity::{Entity, Kinds};
use crate::expr::{Cond, Env, EventPattern, Term};
use crate::query::{Query, Variable};
use crate::schema::Schema;
use crate::text::{Cursor, Form, Line, Name, Node, Parsed, Period, Report};

/// A condition may try this many combinations of roles, which takes some tens of milliseconds.
const MOST_COMBINATIONS: f64 = 5e6;

#[derive(Clone, Debug)]
pub struct Scope<'a> {
    pub schema: &'a Schema,
    /// By slot.
    roles: Vec<Role>,
    /// How many slots are filled before the next query runs.
    filled: usize,
    has_viewpoint: bool,
    pub(crate) frame: Frame,
    /// How many `not`s, `or`s and `count`s enclose what is being read.
    pub(crate) guards: usize,
    /// How many pieces have been read, with definitions written out.
    pub(crate) size: usize,
}

#[derive(Clone, Debug)]
struct Role {
    /// Empty for a role that was written `_`.
    name: String,
    kinds: Kinds,
    /// The kinds that can arrive in it, if something other than a query fills it.
    arrives_as: Option<Kinds>,
    /// Uses under this many guards narrow its kinds; deeper ones only have to agree with them.
    narrowed_at: Option<usize>,
}

/// What is in sight: a definition sees only its own roles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub first_slot: usize,
    pub arguments: Vec<(String, Term)>,
    pub definitions: Vec<usize>,
}

impl<'a> Scope<'a> {
    /// For rules that belong to nobody and know of every event.
    pub fn all_knowing(schema: &'a Schema) -> Scope<'a> {
        Scope { has_viewpoint: false, ..Scope::of_witness(schema) }
    }

    /// For rules that are run for one character, who is `me`.
    pub fn of_witness(schema: &'a Schema) -> Scope<'a> {
        let me = Role { name: String::new(), kinds: Kinds::CHARACTER, arrives_as: None, narrowed_at: None };
        Scope {
            schema,
            roles: vec![me],
            filled: 1,
            has_viewpoint: true,
            frame: Frame::default(),
            guards: 0,
            size: 0,
        }
    }

    /// For rules whose roles are filled by the caller. The first is the viewpoint.
    pub fn given(schema: &'a Schema, roles: &[(Name, Kinds)]) -> Scope<'a> {
        let role = |(name, kinds): &(Name, Kinds)| Role {
            name: name.text.clone(),
            kinds: *kinds,
            arrives_as: None,
            narrowed_at: None,
        };
        Scope { roles: roles.iter().map(role).collect(), filled: roles.len(), ..Scope::of_witness(schema) }
    }

    /// As [`Scope::given`], but the first query fills the roles in every way that it can.
    pub fn open(schema: &'a Schema, roles: &[(Name, Kinds)]) -> Scope<'a> {
        let mut scope = Scope { filled: 0, ..Scope::given(schema, roles) };
        scope.roles.iter_mut().for_each(|role| role.narrowed_at = Some(0));
        scope
    }

    /// Takes in the roles that a node names, leaving those under a `not`, `or` or `count` to it.
    pub fn introduce(&mut self, node: &Node) -> Parsed<()> {
        match &node.form {
            Form::Name(name) if name.is_role() && self.find(&name.text).is_none() => self.add(name).map(drop),
            Form::Call(_, parts) | Form::Then(parts) | Form::All(parts) => {
                parts.iter().try_for_each(|p| self.introduce(p))
            }
            Form::Arithmetic(_, left, right)
            | Form::Compare(_, left, right)
            | Form::During(left, Period::Since(right)) => {
                self.introduce(left).and_then(|()| self.introduce(right))
            }
            Form::During(inner, _) => self.introduce(inner),
            _ => Ok(()),
        }
    }

    /// A query that fills the roles not yet filled. They stay in sight for whatever is read next.
    pub fn query(&mut self, mut parts: Vec<Cond>, span: &Span) -> Parsed<Query> {
        for (slot, role) in self.roles.iter_mut().enumerate() {
            if role.arrives_as.take().is_some_and(|arriving| arriving != role.kinds) {
                parts.push(Cond::IsA(Term::Slot(slot as u8), role.kinds));
            }
            role.narrowed_at = None;
        }
        let query = self.query_from(self.filled, parts);
        self.filled = self.roles.len();
        self.check_cost(&query, span).map(|()| query)
    }

    pub(crate) fn check_cost(&self, query: &Query, span: &Span) -> Parsed<()> {
        if query.cost(self.schema) > MOST_COMBINATIONS {
            let error = Diagnostic::error(span.clone(), "this has too many roles to try them all in time");
            return Err(error.help("use fewer, or split it with a trigger that sets a status"));
        }
        Ok(())
    }

    /// The query for conditions that must all hold.
    pub fn when(&mut self, conditions: &[Node], span: &Span) -> Parsed<Query> {
        conditions.iter().try_for_each(|node| self.introduce(node))?;
        let parts = conditions.iter().map(|node| self.condition(node)).collect::<Parsed<_>>()?;
        self.query(parts, span)
    }

    /// Reads the conditions on every line of a block that begins with a keyword, reporting each faulty part.
    pub fn conditions(
        &mut self,
        block: &Line,
        keyword: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Cond> {
        let nodes: Vec<_> =
            block.all(keyword).filter_map(|line| line.rest(Cursor::expression).report(diagnostics)).collect();
        for node in &nodes {
            self.introduce(node).report(diagnostics);
        }
        let parts = nodes.iter().flat_map(|node| node.conjuncts());
        parts.filter_map(|part| self.attempt(|scope| scope.condition(part)).report(diagnostics)).collect()
    }

    /// Leaves the scope as it was if reading fails, so that one error causes no others.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let before = self.clone();
        read(self).inspect_err(|_| *self = before)
    }

    /// Reads each definition once by itself, so that its errors show even if nothing uses it.
    pub fn check_definitions(schema: &Schema, diagnostics: &mut Vec<Diagnostic>) {
        for definition in &schema.definitions {
            let roles: Vec<_> = definition.roles.iter().map(|role| (role.clone(), Kinds::ANYTHING)).collect();
            let scope =
                if roles.is_empty() { Scope::of_witness(schema) } else { Scope::given(schema, &roles) };
            if scope.clone().number(&definition.body).is_err() {
                let mut scope = scope;
                let as_condition =
                    scope.introduce(&definition.body).and_then(|()| scope.condition(&definition.body));
                as_condition.report(diagnostics);
            }
        }
    }

    /// Reads `a(X) or b(X)`: events that fill the roles that they name. Also gives how many slots were filled before.
    pub fn on(&mut self, node: &Node) -> Parsed<(Vec<EventPattern>, u8)> {
        let events =
            if let Form::Any(events) = &node.form { events.as_slice() } else { std::slice::from_ref(node) };
        let before = self.roles.len();
        events.iter().try_for_each(|event| self.introduce(event))?;
        let mut patterns = Vec::new();
        for event in events {
            let pattern = self.event(event)?;
            if let Some(missing) =
                (before..self.roles.len()).find(|slot| !pattern.terms.contains(&Term::Slot(*slot as u8)))
            {
                let error =
                    event.error(format!("this event doesn't say who `{}` is", self.roles[missing].name));
                return Err(error.help("events joined by `or` must name the same roles"));
            }
            patterns.push(pattern);
        }
        self.roles[before..].iter_mut().for_each(|role| role.arrives_as = Some(Kinds::ANYTHING));
        self.filled = self.roles.len();
        Ok((patterns, before as u8))
    }

    /// One entity or role, which must be able to be of the given kinds.
    pub fn term(&mut self, node: &Node, kinds: Kinds) -> Parsed<Term> {
        let name = node.name().ok_or_else(|| node.error("expected a role or a name here"))?;
        let term = match name.text.as_str() {
            "nobody" => return Ok(Term::Entity(Entity::NOBODY)),
            "_" => {
                return Err(name
                    .error("`_` stands for anything, and here it must be known which")
                    .help("name a role"));
            }
            "me" if self.has_viewpoint => Term::Slot(0),
            "me" => {
                return Err(name
                    .error("this rule belongs to nobody, so there is no `me`")
                    .help("use a `reading`"));
            }
            text if name.is_role() => self.find(text).ok_or_else(|| self.unknown_role(name))?,
            text => Term::Entity(self.schema.entity(text).ok_or_else(|| self.unknown_entity(name))?),
        };
        let has = self.kinds_of(term);
        let Some(shared) = has.shared(kinds) else {
            let (name, has, wanted) = (&name.text, has.describe(), kinds.describe());
            return Err(node
                .error(format!("`{name}` is {has}, but {wanted} belongs here"))
                .help("check the order of the roles"));
        };
        if let Term::Slot(slot) = term
            && self.roles[usize::from(slot)].narrowed_at == Some(self.guards)
        {
            self.roles[usize::from(slot)].kinds = shared;
        }
        Ok(term)
    }

    /// Splits words at each `{Role}`: text, and after each piece but the last, the role whose name stands there.
    pub fn pieces(&mut self, words: &Name) -> Parsed<Vec<(String, Option<Term>)>> {
        let (mut pieces, mut rest) = (Vec::new(), words.text.as_str());
        while let Some((before, after)) = rest.split_once('{') {
            let (role, after) =
                after.split_once('}').ok_or_else(|| words.error("a `{` in this line is never closed"))?;
            let role = Name { text: role.to_owned(), span: words.span.clone() };
            pieces.push((before.to_owned(), Some(self.term(&role.into(), Kinds::ANYTHING)?)));
            rest = after;
        }
        pieces.push((rest.to_owned(), None));
        Ok(pieces)
    }

    /// The slot of a role, if the name is one.
    pub fn slot(&self, name: &Name) -> Parsed<u8> {
        match self.find(&name.text) {
            Some(Term::Slot(slot)) => Ok(slot),
            _ => Err(self.unknown_role(name)),
        }
    }

    pub(crate) fn kinds_of(&self, term: Term) -> Kinds {
        match term {
            Term::Slot(slot) => self.roles[usize::from(slot)].kinds,
            Term::Entity(entity) => self.schema.kinds_of(entity),
            Term::Any => Kinds::ANYTHING,
        }
    }

    pub(crate) fn slots_used(&self) -> usize {
        self.roles.len()
    }

    /// Bits for the viewpoint and every role with a name.
    pub(crate) fn named_slots(&self) -> u16 {
        let named = self.roles.iter().enumerate().filter(|(_, role)| !role.name.is_empty());
        named.fold(1, |slots, (slot, _)| slots | 1 << slot)
    }

    /// A new role, which has no name if it is written `_`.
    pub(crate) fn add(&mut self, name: &Name) -> Parsed<Term> {
        if self.roles.len() == Env::SLOTS {
            return Err(name.error(format!("a rule can have at most {} roles at once", Env::SLOTS - 1)));
        }
        let name = if name.is_role() { name.text.clone() } else { String::new() };
        self.roles.push(Role {
            name,
            kinds: Kinds::ANYTHING,
            arrives_as: None,
            narrowed_at: Some(self.guards),
        });
        Ok(Term::Slot(self.roles.len() as u8 - 1))
    }

    pub(crate) fn add_blank(&mut self, blank: &Name, kinds: Kinds) -> Parsed<Term> {
        let term = self.add(blank)?;
        let slot = self.roles.len() - 1;
        self.roles[slot].kinds = kinds;
        Ok(term)
    }

    /// Ends the roles from a slot on, and gives the query that fills them.
    pub(crate) fn close(&mut self, from: usize, part: Cond) -> Query {
        let query = self.query_from(from, vec![part]);
        self.roles.truncate(from);
        query
    }

    pub(crate) fn find(&self, name: &str) -> Option<Term> {
        let own = (self.frame.first_slot..self.roles.len()).rev().find(|slot| self.roles[*slot].name == name);
        let argument = || self.frame.arguments.iter().find(|(role, _)| role == name).map(|(_, term)| *term);
        own.map(|slot| Term::Slot(slot as u8)).or_else(argument)
    }

    fn query_from(&self, from: usize, parts: Vec<Cond>) -> Query {
        let arguments = self.frame.arguments.iter().fold(0, |slots, (_, term)| slots | term.slots());
        let variable = |slot: usize| {
            let earlier =
                (self.frame.first_slot..slot).filter(|earlier| !self.roles[*earlier].name.is_empty());
            let rivals = earlier.fold(arguments, |slots, earlier| slots | 1 << earlier);
            let role = &self.roles[slot];
            Variable {
                slot: slot as u8,
                kinds: role.kinds,
                distinct_from: if role.name.is_empty() { 0 } else { rivals },
            }
        };
        Query::new((from..self.roles.len()).map(variable).collect(), parts)
    }

    fn unknown_role(&self, name: &Name) -> Diagnostic {
        let names = self.roles[self.frame.first_slot..].iter().map(|role| role.name.as_str());
        let mut error = name.unknown("role", names.filter(|name| !name.is_empty()));
        error.help.get_or_insert_with(|| "name it in a condition first".into());
        error
    }

    fn unknown_entity(&self, name: &Name) -> Diagnostic {
        if self.find(&name.text.to_uppercase()).is_some() {
            return name
                .error("a role begins with a capital letter")
                .help(format!("write `{}`", name.text.to_uppercase()));
        }
        name.unknown(
            "character, object, place or group",
            self.schema.entities().map(|e| self.schema.name_of(e)),
        )
    }
}
