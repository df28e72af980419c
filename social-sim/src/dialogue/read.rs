//! Reads a `dialogue`: beats, and in each the statements that the learner might make.

use rules::text::{Cursor, Item, Line, Name, Parsed, Report, items};
use rules::{Effect, EventPattern, Findings, Kinds, Query, Schema, Scope, Term};
use vocabulary::option::Cue;
use vocabulary::{Diagnostic, Span};

/// The move that speaks a statement's `reply`.
const REPLY: &str = "reply";

#[derive(Debug)]
pub struct Dialogue {
    /// With whom it is open. One with none is reached only by a jump.
    pub opens: Option<Query>,
    pub beats: Vec<Vec<Statement>>,
}

#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    pub words: Template,
    /// Each way of filling its roles expands it into one more statement.
    pub query: Query,
    /// With none, it is only suggested, and other rules deal with it.
    pub on: Vec<EventPattern>,
    pub is_meant: Query,
    pub effects: Vec<Effect>,
    /// The move that answers it, and the words if they are written here.
    pub answer: Option<(EventPattern, Vec<Template>)>,
    pub next: Option<usize>,
    pub jump: Option<usize>,
    /// It returns to whatever jumped here.
    pub is_done: bool,
}

/// Text, and after each piece the role whose name stands there.
#[derive(Debug)]
pub struct Template(pub Vec<(String, Option<Term>)>);

/// In the order written. One that belongs to a game that is off never opens.
pub fn all(items_: &[Item], schema: &Schema, findings: &mut Findings) -> Vec<Dialogue> {
    let headers: Vec<_> = items(items_, "dialogue")
        .filter_map(|item| Some((item, header(&item.line).report(&mut findings.diagnostics)?)))
        .collect();
    let names: Vec<&str> = headers.iter().map(|(_, (name, _))| name.text.as_str()).collect();
    let mut dialogues = Vec::new();
    for (item, (_, partner)) in &headers {
        let (block, diagnostics) = (&item.line, &mut findings.diagnostics);
        block.allow(&["when", "beat"], diagnostics);
        let scope = Scope::given(schema, std::slice::from_ref(partner));
        let mut opening = scope.clone();
        let conditions = opening.conditions(block, "when", diagnostics);
        let opens = opening.query(conditions, &block.span()).report(diagnostics);
        let beat_name = |beat: &Line| {
            let mut cursor = beat.header();
            cursor
                .last(|cursor| Ok(cursor.name("the beat's name")?.text))
                .report(diagnostics)
                .unwrap_or_default()
        };
        let beat_names: Vec<String> = block.all("beat").map(beat_name).collect();
        if beat_names.is_empty() {
            diagnostics.push(
                Diagnostic::error(block.span(), "there is nothing to say in this dialogue")
                    .help("add a `beat`"),
            );
        }
        let reader =
            Reader { scope, dialogues: &names, beats: beat_names.iter().map(String::as_str).collect() };
        let beats = block.all("beat").map(|beat| {
            beat.allow(&["say"], &mut findings.diagnostics);
            beat.all("say").filter_map(|line| reader.statement(line, findings)).collect()
        });
        let can_open = item.is_active && block.all("when").next().is_some();
        dialogues.push(Dialogue { beats: beats.collect(), opens: opens.filter(|_| can_open) });
    }
    dialogues
}

/// Reads `dialogue name(Partner)`.
fn header(block: &Line) -> Parsed<(Name, (Name, Kinds))> {
    let mut cursor = block.header();
    cursor.last(|cursor| Ok((cursor.name("a name")?, rules::roles(cursor, Kinds::CHARACTER, 1)?.remove(0))))
}

struct Reader<'a> {
    scope: Scope<'a>,
    dialogues: &'a [&'a str],
    beats: Vec<&'a str>,
}

impl Reader<'_> {
    fn statement(&self, block: &Line, findings: &mut Findings) -> Option<Statement> {
        let (mut scope, mut header, diagnostics) =
            (self.scope.clone(), block.header(), &mut findings.diagnostics);
        block.allow(&["when", "on", "if", "then", "reply", "answer", "jump", "next", "done"], diagnostics);
        let conditions = scope.conditions(block, "when", diagnostics);
        let query = scope.query(conditions, &block.span()).report(diagnostics)?;
        let words = header.last(|header| template(header, &scope)).report(diagnostics)?;
        let event = |cursor: &mut Cursor| scope.clone().event(&cursor.call()?);
        let reply = block.value("reply", diagnostics, |cursor| {
            let (start, schema) = (cursor.span(), scope.schema);
            let lacking = || {
                Diagnostic::error(start, "nothing speaks a reply").help("switch the `conversation` game on")
            };
            let (id, learner) =
                schema.event_named(REPLY).zip(schema.entity(vocabulary::LEARNER)).ok_or_else(lacking)?;
            let terms = [Term::Slot(0), Term::Entity(learner), Term::Any];
            Ok((EventPattern { id, terms }, cursor.list("|", |cursor| template(cursor, &scope))?))
        });
        let answer = block.value("answer", diagnostics, event).map(|pattern| (pattern, Vec::new())).or(reply);
        let effects =
            |line: &Line| line.rest(|it| Effect::read_all(it, &mut scope.clone(), false)).report(diagnostics);
        let effects: Vec<Effect> = block.all("then").filter_map(effects).flatten().collect();
        effects.iter().for_each(|effect| findings.sources.add(effect));
        answer.iter().for_each(|(pattern, _)| findings.sources.add_event(pattern.id));
        let one_of = |cursor: &mut Cursor, what: &str, known: &[&str]| {
            let name = cursor.name(what)?;
            known
                .iter()
                .position(|known| *known == name.text)
                .ok_or_else(|| name.unknown(what, known.iter().copied()))
        };
        Some(Statement {
            span: block.span(),
            on: block.value("on", diagnostics, |cursor| cursor.list("or", event)).unwrap_or_default(),
            is_meant: block
                .value("if", diagnostics, |it| scope.clone().when(&[it.expression()?], &block.span()))
                .unwrap_or_default(),
            next: block.value("next", diagnostics, |cursor| one_of(cursor, "beat", &self.beats)),
            jump: block.value("jump", diagnostics, |cursor| one_of(cursor, "dialogue", self.dialogues)),
            is_done: block.value("done", diagnostics, |_| Ok(())).is_some(),
            words,
            query,
            effects,
            answer,
        })
    }
}

fn template(cursor: &mut Cursor, scope: &Scope) -> Parsed<Template> {
    let text = cursor.text("the words")?;
    Cue::refusal(&text.text).map_or(Ok(()), |why| Err(text.error(why)))?;
    scope.clone().pieces(&text).map(Template)
}
