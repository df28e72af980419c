//! Reads `tailor` rules, and what the coach says outside junctures.

use rules::text::{Cursor, Line, Parsed, Report};
use rules::{EventPattern, Num, Query, Schema, Scope};
use vocabulary::option::Cue;
use vocabulary::{Bundle, Diagnostic};

#[derive(Debug)]
pub struct Tailoring {
    pub label: String,
    pub at: String,
    pub query: Query,
    pub favours: Vec<(EventPattern, Num)>,
}

#[derive(Debug)]
pub struct Saying {
    pub at: String,
    pub wordings: Vec<String>,
    pub query: Query,
}

pub fn tailoring(
    block: &Line,
    schema: &Schema,
    bundle: &Bundle,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Tailoring> {
    let (mut scope, mut header) = (Scope::all_knowing(schema), block.header());
    let label = header.last(|header| header.text("what the rule is for")).report(diagnostics);
    block.allow(&["when", "favour"], diagnostics);
    let conditions = scope.conditions(block, "when", diagnostics);
    let query = scope.query(conditions, &block.span()).report(diagnostics)?;
    let favour =
        |cursor: &mut Cursor| Ok((named_move(cursor, schema)?, scope.clone().number(&cursor.sum()?)?));
    let favours = block.all("favour").filter_map(|line| line.rest(favour).report(diagnostics)).collect();
    if block.all("favour").next().is_none() {
        let error = Diagnostic::error(block.span(), "this rule favours nothing");
        diagnostics.push(error.help("add a line such as `favour greet(_, learner) + 5`"));
    }
    Some(Tailoring { label: label?.text, at: block.span().place(bundle), query, favours })
}

/// Reads `KEYWORD "words" | "other words"`, with any `when` lines under it.
pub fn saying(
    block: &Line,
    schema: &Schema,
    bundle: &Bundle,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Saying> {
    let (mut scope, mut header) = (Scope::all_knowing(schema), block.header());
    let wordings = header.last(wordings).report(diagnostics);
    block.allow(if block.keyword() == "advice" { &["when"] } else { &[] }, diagnostics);
    let conditions = scope.conditions(block, "when", diagnostics);
    let query = scope.query(conditions, &block.span()).report(diagnostics)?;
    Some(Saying { at: block.span().place(bundle), wordings: wordings?, query })
}

/// Reads `gap when CONDITION`.
pub fn gap(block: &Line, schema: &Schema, diagnostics: &mut Vec<Diagnostic>) -> Option<Query> {
    block.allow(&[], diagnostics);
    let condition = |cursor: &mut Cursor| {
        cursor.expect("when")?;
        Scope::all_knowing(schema).when(&[cursor.expression()?], &block.span())
    };
    block.rest(condition).report(diagnostics)
}

pub fn wordings(cursor: &mut Cursor) -> Parsed<Vec<String>> {
    cursor.list("|", |cursor| {
        let words = cursor.text("the words")?;
        Cue::refusal(&words.text).map_or(Ok(()), |why| Err(words.error(why))).map(|()| words.text)
    })
}

/// A move, with names or `_` for as many of its roles as matter.
pub fn named_move(cursor: &mut Cursor, schema: &Schema) -> Parsed<EventPattern> {
    Scope::all_knowing(schema).event(&cursor.call()?)
}
