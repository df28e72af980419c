//! What content tells the director: skills, junctures, the drama's shape, tailoring, coaching and rubrics.

mod juncture;
mod rubric;
mod shape;
mod teaching;

use rules::text::{Item, Line, Parsed, Report, items, outline};
use rules::{Entity, FactId, FactType, Findings, Kinds, Query, Schema, Shape, Source};
use vocabulary::lesson::{Abilities, Intensity, Lesson, Skill};
use vocabulary::{Bundle, Diagnostic, LEARNER, Span};

pub(crate) use juncture::{Juncture, Response};

use crate::strategy::{Strategy, USUAL_STRATEGY};

/// The words that begin this crate's top-level statements.
pub const KEYWORDS: [&str; 9] =
    ["skill", "juncture", "drama", "tailor", "advice", "praise", "gap", "rubric", "outcome"];
/// A juncture whose name begins so is the chance to give the signal that the rest names.
pub(crate) const SIGNAL_JUNCTURE: &str = "give_";

/// Compiled content. It never changes, so sessions share it.
#[derive(Debug)]
pub struct Syllabus {
    pub(crate) learner: Entity,
    pub(crate) facts: Known,
    pub(crate) strategy: Strategy,
    /// Each with its `mastery`.
    pub(crate) skills: Vec<(Skill, FactId)>,
    pub(crate) junctures: Vec<Juncture>,
    pub(crate) shape: shape::DramaShape,
    pub(crate) tailoring: Vec<teaching::Tailoring>,
    pub(crate) advice: Vec<teaching::Saying>,
    pub(crate) praise: Option<teaching::Saying>,
    /// Each holds between two parts of the story, where the coach can look back.
    pub(crate) gaps: Vec<Query>,
    pub(crate) rubrics: Vec<rubric::Rubric>,
    outcomes: Vec<(String, String)>,
}

/// The facts that the director keeps, which `docs/director.md` describes.
#[derive(Debug)]
pub(crate) struct Known {
    /// In the order of [`Abilities::named`].
    pub abilities: [FactId; 6],
    pub strategy: Option<FactId>,
    pub difficulty: FactId,
    pub help: FactId,
    pub intensity: FactId,
    pub tension: FactId,
}

const WHO: [Kinds; 1] = [Kinds::CHARACTER];

impl Syllabus {
    /// Gives the schema its names. `asked_at` is blamed for a strategy that doesn't exist.
    pub fn declare(
        all: &[Item],
        bundle: &Bundle,
        lesson: &Lesson,
        asked_at: &Span,
        schema: &mut Schema,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Syllabus {
        let name = lesson.strategy.as_deref().unwrap_or(USUAL_STRATEGY);
        let strategy = Strategy::named(bundle, name, asked_at).report(diagnostics).unwrap_or_default();
        let mut flag = |name: String| schema.add_fact(FactType::flag(&name, &WHO, Source::Engine));
        let abilities = Abilities::default().named().map(|(name, _)| flag(format!("ability {name}")));
        Strategy::files(bundle).for_each(|file| _ = flag(format!("strategy {}", file.stem())));
        let levels = Shape::Level(Intensity::NAMED.map(|(name, _)| name.to_owned()).into());
        let measure = |name: &str| FactType::number(name, &[], 0.0, Source::Measure);
        let facts = Known {
            abilities,
            strategy: schema.fact_named(&format!("strategy {name}")),
            difficulty: schema.add_fact(measure("difficulty")),
            help: schema.add_fact(measure("help")),
            intensity: schema.add_fact(FactType { shape: levels, ..measure("intensity") }),
            tension: schema.add_fact(measure("tension")),
        };
        let mut skills: Vec<(Skill, FactId)> = Vec::new();
        for item in items(all, "skill") {
            let Some(skill) = skill(&item.line).report(diagnostics) else { continue };
            if skills.iter().any(|(earlier, _)| earlier.name == skill.name) {
                let message = format!("there is already a skill called `{}`", skill.name);
                diagnostics.push(Diagnostic::warning(item.line.span(), message).help("remove or rename one"));
            }
            let mastery = FactType::number(&format!("mastery {}", skill.name), &WHO, 0.0, Source::Measure);
            skills.push((skill, schema.add_fact(mastery)));
        }
        items(all, "juncture").for_each(|item| _ = juncture::declare(&item.line, schema).report(diagnostics));
        Syllabus {
            learner: schema.entity(LEARNER).unwrap_or(Entity::NOBODY),
            facts,
            strategy,
            skills,
            junctures: Vec::new(),
            shape: Default::default(),
            tailoring: Vec::new(),
            advice: Vec::new(),
            praise: None,
            gaps: Vec::new(),
            rubrics: Vec::new(),
            outcomes: Vec::new(),
        }
    }

    /// Reads the bodies, once the schema has every name. A game that is off is checked, and nothing of it is kept.
    pub fn read(&mut self, all: &[Item], schema: &Schema, bundle: &Bundle, findings: &mut Findings) {
        for item in items(all, "juncture") {
            let juncture = Juncture::read(item, &self.skills, schema, bundle, findings);
            self.junctures.extend(juncture.filter(|_| item.is_active));
        }
        let diagnostics = &mut findings.diagnostics;
        for item in all {
            let (block, is_active) = (&item.line, item.is_active);
            match block.keyword() {
                "drama" if is_active => self.shape.read(block, schema, bundle, diagnostics),
                "tailor" => self
                    .tailoring
                    .extend(teaching::tailoring(block, schema, bundle, diagnostics).filter(|_| is_active)),
                "advice" => self
                    .advice
                    .extend(teaching::saying(block, schema, bundle, diagnostics).filter(|_| is_active)),
                "praise" if is_active => self.praise = teaching::saying(block, schema, bundle, diagnostics),
                "gap" => self.gaps.extend(teaching::gap(block, schema, diagnostics).filter(|_| is_active)),
                "rubric" if is_active => {
                    let rubric = rubric::Rubric::read(block, self, schema, diagnostics);
                    self.rubrics.extend(rubric);
                }
                "outcome" if is_active => self.outcomes.extend(outcome(block).report(diagnostics)),
                "drama" | "praise" | "rubric" | "outcome" => {
                    diagnostics.extend(self.warnings(block, schema, bundle))
                }
                _ => {}
            }
        }
    }

    /// What would be wrong with a `drama`, `praise`, `rubric` or `outcome` if its game were on.
    fn warnings(&self, block: &Line, schema: &Schema, bundle: &Bundle) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        match block.keyword() {
            "drama" => shape::DramaShape::default().read(block, schema, bundle, &mut found),
            "praise" => _ = teaching::saying(block, schema, bundle, &mut found),
            "rubric" => _ = rubric::Rubric::read(block, self, schema, &mut found),
            _ => found.extend(outcome(block).err()),
        }
        let soften =
            |it: Diagnostic| Diagnostic { help: it.help, ..Diagnostic::warning(it.span, it.message) };
        found.into_iter().map(soften).collect()
    }

    pub fn has_ending(&self) -> bool {
        !self.outcomes.is_empty()
    }

    pub fn outcome_in_words(&self, outcome: &str) -> Option<&str> {
        self.outcomes.iter().find(|(name, _)| name == outcome).map(|(_, words)| words.as_str())
    }

    /// The skills that some juncture is about.
    pub fn skills_taught(&self) -> impl Iterator<Item = &str> {
        let names = self.skills.iter().map(|(skill, _)| &skill.name);
        names
            .filter(|name| self.junctures.iter().any(|juncture| juncture.skills.contains(name)))
            .map(String::as_str)
    }

    pub fn signals_taught(&self) -> impl Iterator<Item = &str> {
        self.junctures.iter().filter_map(|juncture| juncture.name.strip_prefix(SIGNAL_JUNCTURE))
    }

    /// All that the coach might say.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let coached = self.junctures.iter().filter(|juncture| !juncture.hints.is_empty());
        let at_junctures = coached
            .flat_map(|it| it.hints.iter().chain(&it.pauses).chain(it.ways.iter().map(|way| &way.words)));
        let others = self.advice.iter().chain(&self.praise).flat_map(|saying| &saying.wordings);
        let afterwards = self.junctures.iter().flat_map(|juncture| &juncture.afterwards);
        at_junctures.chain(afterwards).chain(others).map(String::as_str)
    }

    /// Whether the strategy lets the coach speak at all.
    pub fn has_a_coach(&self) -> bool {
        self.strategy.hints.most > 0
    }
}

/// The skills that the library declares.
pub fn skills(bundle: &Bundle) -> Vec<Skill> {
    let lines = bundle.under("library", "rules").flat_map(|file| outline(file, &mut Vec::new()));
    lines.filter(|line| line.keyword() == "skill").filter_map(|line| skill(&line).ok()).collect()
}

/// Reads `outcome NAME "meaning"`.
fn outcome(line: &Line) -> Parsed<(String, String)> {
    line.rest(|cursor| Ok((cursor.name("the outcome's name")?.text, cursor.text("what it means")?.text)))
}

/// Reads `skill NAME "title", "meaning"`.
fn skill(line: &Line) -> Parsed<Skill> {
    line.rest(|cursor| {
        let (name, title) = (cursor.name("the skill's name")?.text, cursor.text("its title")?.text);
        Ok(Skill {
            name,
            title,
            meaning: cursor.after(",", |it| it.text("what it means"))?.map_or(String::new(), |it| it.text),
        })
    })
}
