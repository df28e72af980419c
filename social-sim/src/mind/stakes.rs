//! What an event does to whose values. The same lines serve to foresee a move and to appraise it afterwards.

use rules::text::{Line, Parsed, Report};
use rules::{Entity, Env, EventPattern, Facts, Kinds, Num, Occurrence, Query, Schema, Scope, Term};
use vocabulary::{Diagnostic, Span};

use super::values::Values;

/// Each phrase's sign, and whether it is only a prospect.
const VERBS: [(&str, (f64, bool)); 6] = [
    ("furthers", (1.0, false)),
    ("keeps", (1.0, false)),
    ("thwarts", (-1.0, false)),
    ("breaks", (-1.0, false)),
    ("may further", (1.0, true)),
    ("may thwart", (-1.0, true)),
];
const LINES: [&str; 6] = ["when", "furthers", "keeps", "thwarts", "breaks", "may"];

#[derive(Debug)]
pub struct Stakes {
    pub span: Span,
    pub on: Vec<EventPattern>,
    query: Query,
    lines: Vec<Stake>,
}

#[derive(Debug)]
struct Stake {
    value: usize,
    sign: f64,
    amount: Num,
    patient: Option<Term>,
    is_prospect: bool,
}

/// One value's success or failure.
#[derive(Clone, Copy, Debug)]
pub struct Bearing {
    pub value: usize,
    /// From -1 to 1.
    pub amount: f64,
    /// Whose goal it is; for a standard, towards whom it is kept or broken; for a preference, who is liked for it.
    pub patient: Entity,
    pub is_prospect: bool,
}

impl Stakes {
    /// Reads `stakes EVENT or EVENT`.
    pub fn read(
        block: &Line,
        values: &Values,
        schema: &Schema,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Stakes> {
        let (mut scope, mut header) = (Scope::of_witness(schema), block.header());
        let (on, _) = header.last(|header| scope.on(&header.expression()?)).report(diagnostics)?;
        Stakes::read_lines(block, on, scope, values, diagnostics)
    }

    pub fn read_lines(
        block: &Line,
        on: Vec<EventPattern>,
        mut scope: Scope,
        values: &Values,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Stakes> {
        block.allow(&LINES, diagnostics);
        let conditions = scope.conditions(block, "when", diagnostics);
        let query = scope.query(conditions, &block.span()).report(diagnostics)?;
        let written = block.children.iter().filter(|line| LINES[1..].contains(&line.keyword()));
        let lines =
            written.filter_map(|line| stake(line, scope.clone(), values).report(diagnostics)).collect();
        Some(Stakes { span: block.span(), on, query, lines })
    }

    pub fn apply_to(&self, event: &Occurrence, viewpoint: Entity, facts: &Facts) -> Option<Env> {
        let mut fitting = self.on.iter().filter(|pattern| pattern.id == event.id);
        self.holds(&fitting.find_map(|pattern| pattern.bind(event, &Env::of(&[viewpoint]), 1))?, facts)
    }

    pub fn holds(&self, env: &Env, facts: &Facts) -> Option<Env> {
        self.query.first_match(facts, env)
    }

    pub fn bearings(&self, env: &Env, agent: Entity, facts: &Facts) -> impl Iterator<Item = Bearing> {
        self.lines.iter().map(move |line| Bearing {
            value: line.value,
            amount: line.sign * line.amount.value(facts, env).clamp(0.0, 1.0),
            patient: line.patient.map_or(agent, |term| env.get(term)),
            is_prospect: line.is_prospect,
        })
    }
}

/// Reads `thwarts VALUE amount for ROLE`.
fn stake(line: &Line, mut scope: Scope, values: &Values) -> Parsed<Stake> {
    line.leaf()?.last(|cursor| {
        let (sign, is_prospect) =
            cursor.eat_any(&VERBS).ok_or_else(|| cursor.expected("`may further` or `may thwart`"))?;
        let (start, value) = (cursor.span(), values.read_name(cursor)?);
        if !values.all[value].is_leaf {
            return Err(Diagnostic::error(start, "this is a branch").help("name one of the values under it"));
        }
        let amount = scope.number(&cursor.sum()?)?;
        let patient =
            cursor.after("for", |cursor| scope.term(&cursor.name("a role")?.into(), Kinds::CHARACTER))?;
        Ok(Stake { value, sign, amount, patient, is_prospect })
    })
}
