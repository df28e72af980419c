//! Reads a `rubric`, and grades by it.

use rules::text::{Cursor, Line, Report};
use rules::{Env, Facts, Query, Schema, Scope};
use vocabulary::Diagnostic;
use vocabulary::assessment::{self, Grade, Judgement, Standard};

use super::Syllabus;
use super::juncture::header;

/// Each grade's line, and the share of the credit that it takes unless the line says.
const GRADES: [(&str, Grade, f64); 3] = [
    ("trained", Grade::Trained, 0.7),
    ("partly", Grade::PartlyTrained, 0.35),
    ("ineffective", Grade::Ineffective, 0.0),
];

#[derive(Debug)]
pub struct Rubric {
    name: String,
    title: String,
    from: Vec<String>,
    standards: Vec<(Standard, Query)>,
}

impl Rubric {
    pub fn read(
        block: &Line,
        syllabus: &Syllabus,
        schema: &Schema,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Rubric> {
        let (name, title) = header(block).report(diagnostics)?;
        block.allow(&["from", "trained", "partly", "ineffective"], diagnostics);
        let junctures = |cursor: &mut Cursor| {
            let name = cursor.name("a juncture or a skill")?;
            let skills = syllabus.skills.iter().map(|(skill, _)| skill.name.as_str());
            let known = || schema.family("at_juncture").chain(skills.clone());
            if !known().any(|known| known == name.text) {
                return Err(name.unknown("juncture or skill", known()));
            }
            let meant =
                syllabus.junctures.iter().filter(|it| it.name == name.text || it.skills.contains(&name.text));
            Ok(meant.map(|juncture| juncture.name.clone()).collect::<Vec<_>>())
        };
        let mut from = block
            .value("from", diagnostics, |cursor| cursor.list(",", junctures))
            .unwrap_or_default()
            .concat();
        from.sort();
        from.dedup();
        let standard = |(keyword, grade, usual_share): (&'static str, Grade, f64)| {
            block.value(keyword, diagnostics, |cursor| {
                let text = cursor.text("what the learner is told")?.text;
                cursor.eat(",");
                let share = cursor.after("at", Cursor::share)?;
                let when = cursor.after("when", Cursor::expression)?;
                let query = Scope::all_knowing(schema).when(when.as_slice(), &block.span())?;
                Ok((Standard { grade, text, least_share: share.unwrap_or(usual_share), holds: true }, query))
            })
        };
        let standards = GRADES.into_iter().filter_map(standard).collect();
        if block.all("trained").next().is_none() {
            let error = Diagnostic::error(block.span(), "nobody could be trained by this rubric");
            diagnostics.push(error.help("add a `trained` line under it"));
        }
        Some(Rubric { name: name.text, title, from, standards })
    }

    pub fn grade(&self, judgements: &[Judgement], facts: &Facts) -> assessment::Rubric {
        let standard = |(standard, query): &(Standard, Query)| Standard {
            holds: query.holds(facts, &Env::ALL_KNOWING),
            ..standard.clone()
        };
        let ungraded = assessment::Rubric {
            t: facts.now().printed(),
            name: self.name.clone(),
            title: self.title.clone(),
            grade: Grade::NotObserved,
            from: self.from.clone(),
            standards: self.standards.iter().map(standard).collect(),
        };
        assessment::Rubric { grade: ungraded.grade_from(judgements), ..ungraded }
    }
}
