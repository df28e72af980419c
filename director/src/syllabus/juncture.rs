//! Reads a `juncture`: when it opens, the affordances that it offers, and how responses are judged.

use rules::text::{Cursor, Item, Line, Name, Parsed, Report};
use rules::{
    Env, EventId, EventPattern, EventType, FactId, FactType, Facts, Findings, Kinds, Occurrence, Query,
    Schema, Scope, Source, Term,
};
use vocabulary::assessment::Verdict;
use vocabulary::lesson::{Channels, Skill};
use vocabulary::{Bundle, Diagnostic};

use super::WHO;
use super::teaching::{named_move, wordings};

const USUALLY_LASTS_S: f32 = 12.0;
const VERDICTS: [(&str, Verdict); 4] = [
    ("good", Verdict::Good),
    ("partial", Verdict::Partial),
    ("poor", Verdict::Poor),
    ("missed", Verdict::Missed),
];
const LINES: [&str; 19] = [
    "skills",
    "about",
    "on",
    "when",
    "lasts",
    "until",
    "at",
    "every",
    "raised",
    "hint",
    "pause",
    "afterwards",
    "zoom",
    "highlight",
    "try",
    "good",
    "partial",
    "poor",
    "otherwise",
];

#[derive(Debug)]
pub struct Juncture {
    pub name: String,
    pub title: String,
    /// Where it is written.
    pub at: String,
    pub skills: Vec<String>,
    pub opens: Sign,
    pub lasts_s: f32,
    pub until: Option<Query>,
    pub most_times: u32,
    pub least_gap_s: f32,
    /// The moves that bring it about.
    pub raised_by: Vec<EventPattern>,
    /// [`Term::Any`] where none is named.
    pub about: Term,
    pub highlight: Term,
    pub zooms: bool,
    pub hints: Vec<String>,
    pub pauses: Vec<String>,
    /// For the next gap, if it went wrong.
    pub afterwards: Vec<String>,
    pub ways: Vec<Way>,
    /// The first that fits is the verdict.
    pub responses: Vec<Response>,
    /// The verdict if none does.
    pub lapse: (Verdict, String),
    pub is_open: FactId,
    pub handled: EventId,
    pub failed: EventId,
}

/// An affordance: something that the learner could do here, in any of some channels.
#[derive(Debug)]
pub struct Way {
    pub by: Channels,
    pub words: String,
}

#[derive(Debug)]
pub struct Response {
    pub verdict: Verdict,
    pub account: String,
    pub sign: Sign,
}

/// An event, a condition, or both.
#[derive(Debug)]
pub struct Sign {
    pub on: Vec<EventPattern>,
    /// How many roles are filled before it is looked for.
    filled: u8,
    query: Query,
}

impl Sign {
    pub fn find(&self, news: &[Occurrence], facts: &Facts, env: &Env) -> Option<Env> {
        if self.on.is_empty() {
            return self.query.first_match(facts, env);
        }
        let patterns =
            |event| self.on.iter().filter_map(move |pattern| pattern.bind(event, env, self.filled));
        news.iter().flat_map(patterns).find_map(|env| self.query.first_match(facts, &env))
    }

    fn read(block: &Line, scope: &mut Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Sign> {
        if block.all("on").chain(block.all("when")).next().is_none() {
            let error = Diagnostic::error(block.span(), "nothing says when this applies");
            diagnostics.push(error.help("add an `on` or a `when` line under it"));
        }
        let (on, filled) =
            block.value("on", diagnostics, |cursor| scope.on(&cursor.expression()?)).unwrap_or_default();
        let conditions = scope.conditions(block, "when", diagnostics);
        Some(Sign { on, filled, query: scope.query(conditions, &block.span()).report(diagnostics)? })
    }
}

pub fn declare(block: &Line, schema: &mut Schema) -> Parsed<()> {
    let (name, _) = header(block)?;
    let is_open = format!("at_juncture {}", name.text);
    if schema.fact_named(&is_open).is_some() {
        return Err(name.error(format!("two junctures are called `{}`", name.text)));
    }
    schema.add_fact(FactType::flag(&is_open, &WHO, Source::Engine));
    for family in ["handled", "failed"] {
        schema.add_event(EventType::new(&format!("{family} {}", name.text), &WHO, true));
    }
    Ok(())
}

impl Juncture {
    pub fn ways_open_to(&self, able: Channels) -> impl Iterator<Item = &Way> {
        self.ways.iter().filter(move |way| way.by.and(able) != Channels::NONE)
    }

    pub(super) fn read(
        item: &Item,
        skills: &[(Skill, FactId)],
        schema: &Schema,
        bundle: &Bundle,
        findings: &mut Findings,
    ) -> Option<Juncture> {
        let (block, mut scope) = (&item.line, Scope::all_knowing(schema));
        let (Name { text: name, .. }, title) = header(block).ok()?;
        block.allow(&LINES, &mut findings.diagnostics);
        let opens = Sign::read(block, &mut scope, &mut findings.diagnostics)?;
        findings.guard(item, block.span(), &opens.on, &opens.query);
        let mut responses = Vec::new();
        for line in &block.children {
            let response = response(line, scope.clone(), &mut findings.diagnostics);
            response.iter().for_each(|it| findings.guard(item, line.span(), &it.sign.on, &it.sign.query));
            responses.extend(response);
        }
        let diagnostics = &mut findings.diagnostics;
        let skill = |cursor: &mut Cursor| {
            let (name, known) =
                (cursor.name("a skill")?, || skills.iter().map(|(skill, _)| skill.name.as_str()));
            if known().any(|known| known == name.text) {
                Ok(name.text)
            } else {
                Err(name.unknown("skill", known()))
            }
        };
        let [about, highlight] =
            [("about", Kinds::CHARACTER), ("highlight", Kinds::ANYTHING)].map(|(keyword, kinds)| {
                block.value(keyword, diagnostics, |cursor| {
                    scope.clone().term(&cursor.name("a name")?.into(), kinds)
                })
            });
        let most_times = block.value("at", diagnostics, |cursor| {
            cursor.expect("most")?;
            let times = cursor.number_in(1.0..=1000.0)?;
            cursor.expect("times").map(|()| times as u32)
        });
        let raised_by = block.value("raised", diagnostics, |cursor| {
            cursor.expect("by")?;
            cursor.list(",", |cursor| named_move(cursor, schema))
        });
        let lapse = block.value("otherwise", diagnostics, |cursor| {
            let verdict = cursor.eat_any(&VERDICTS).unwrap_or(Verdict::Missed);
            Ok((verdict, cursor.text("what came of doing nothing")?.text))
        });
        Some(Juncture {
            at: block.span().place(bundle),
            skills: block.value("skills", diagnostics, |cursor| cursor.list(",", skill)).unwrap_or_default(),
            lasts_s: block.value("lasts", diagnostics, Cursor::seconds).unwrap_or(USUALLY_LASTS_S),
            until: block.value("until", diagnostics, |cursor| {
                scope.clone().when(&[cursor.expression()?], &block.span())
            }),
            most_times: most_times.unwrap_or(1),
            least_gap_s: block.value("every", diagnostics, Cursor::seconds).unwrap_or(0.0),
            raised_by: raised_by.unwrap_or_default(),
            about: about.unwrap_or(Term::Any),
            highlight: highlight.unwrap_or(Term::Any),
            zooms: block.value("zoom", diagnostics, |_| Ok(())).is_some(),
            hints: block.value("hint", diagnostics, wordings).unwrap_or_default(),
            pauses: block.value("pause", diagnostics, wordings).unwrap_or_default(),
            afterwards: block.value("afterwards", diagnostics, wordings).unwrap_or_default(),
            ways: block.all("try").filter_map(|line| line.rest(way).report(diagnostics)).collect(),
            lapse: lapse.unwrap_or((Verdict::Missed, "You let the moment pass.".into())),
            is_open: schema.fact_named(&format!("at_juncture {name}"))?,
            handled: schema.event_named(&format!("handled {name}"))?,
            failed: schema.event_named(&format!("failed {name}"))?,
            opens,
            responses,
            name,
            title,
        })
    }
}

/// Reads `KEYWORD name "title"`.
pub(super) fn header(block: &Line) -> Parsed<(Name, String)> {
    let mut cursor = block.header();
    cursor.last(|cursor| Ok((cursor.name("a name")?, cursor.text("its title")?.text)))
}

/// `None` too for a line that is no response.
fn response(line: &Line, mut scope: Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Response> {
    let mut cursor = line.cursor();
    let verdict = cursor.eat_any(&VERDICTS[..3])?;
    let account =
        cursor.last(|cursor| cursor.text("what the learner did, and what it does")).report(diagnostics);
    line.allow(&["on", "when"], diagnostics);
    Some(Response { verdict, sign: Sign::read(line, &mut scope, diagnostics)?, account: account?.text })
}

/// Reads `by voice or body "words"`.
fn way(cursor: &mut Cursor) -> Parsed<Way> {
    const CHANNELS: [(&str, Channels); 3] = [
        ("voice", Channels { voice: true, ..Channels::NONE }),
        ("body", Channels { body: true, ..Channels::NONE }),
        ("face", Channels { face: true, ..Channels::NONE }),
    ];
    cursor.expect("by")?;
    let each = cursor
        .list("or", |it| it.eat_any(&CHANNELS).ok_or_else(|| it.expected("`voice`, `body` or `face`")))?;
    Ok(Way {
        by: each.into_iter().fold(Channels::NONE, Channels::or),
        words: cursor.text("what to do")?.text,
    })
}
