//! The three value trees, and the archetypes that weigh their branches anew for each character.

use rules::text::{Cursor, Item, Line, Parsed, Report, items};
use rules::{Entity, FactId, FactType, Facts, Schema, Source};
use vocabulary::Diagnostic;

use super::{WHO, alone, named};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tree {
    /// What they need now.
    Goals,
    /// How people should behave.
    Standards,
    /// How they would like the world to be.
    Preferences,
}

const TREES: [(&str, Tree); 3] =
    [("goals", Tree::Goals), ("standards", Tree::Standards), ("preferences", Tree::Preferences)];
const MOST_VALUES: usize = 200;

#[derive(Debug)]
pub struct Values {
    /// Each comes after its parent.
    pub all: Vec<Value>,
    archetypes: Vec<Archetype>,
}

#[derive(Debug)]
pub struct Value {
    name: String,
    pub title: String,
    pub tree: Tree,
    pub is_leaf: bool,
    parent: Option<usize>,
    weight: f64,
    cares: FactId,
}

#[derive(Debug)]
struct Archetype {
    is_of: FactId,
    varies: f64,
    factors: Vec<(usize, f64)>,
}

impl Values {
    pub fn declare(all: &[Item], schema: &mut Schema, diagnostics: &mut Vec<Diagnostic>) -> Values {
        let mut values = Values { all: Vec::new(), archetypes: Vec::new() };
        for item in all {
            if let Some(tree) = item.line.cursor().eat_any(&TREES) {
                item.line
                    .children
                    .iter()
                    .for_each(|line| values.branch(line, tree, None, schema, diagnostics));
            }
        }
        for (name, _) in items(all, "archetype").filter_map(|item| named(&item.line).ok()) {
            let name = format!("archetype {}", name.text);
            if schema.fact_named(&name).is_none() {
                schema.add_fact(FactType::flag(&name, &WHO, Source::Trait));
            }
        }
        values
    }

    pub fn read_archetypes(&mut self, all: &[Item], schema: &Schema, diagnostics: &mut Vec<Diagnostic>) {
        for item in items(all, "archetype") {
            let header = named(&item.line)
                .and_then(|(name, mut it)| Ok((name, it.last(|it| it.after("varies", Cursor::share))?)));
            let factor = |line: &Line| {
                line.leaf()?.last(|cursor| Ok((self.read_name(cursor)?, cursor.number_in(0.0..=100.0)?)))
            };
            let factors =
                item.line.children.iter().filter_map(|line| factor(line).report(diagnostics)).collect();
            let Some((name, varies)) = header.report(diagnostics).filter(|_| item.is_active) else {
                continue;
            };
            let is_of = schema.fact_named(&format!("archetype {}", name.text));
            self.archetypes.extend(is_of.map(|is_of| Archetype {
                is_of,
                varies: varies.unwrap_or(0.0),
                factors,
            }));
        }
    }

    pub fn read_name(&self, cursor: &mut Cursor) -> Parsed<usize> {
        let name = cursor.name("a value")?;
        let found = self.all.iter().position(|value| value.name == name.text);
        found.ok_or_else(|| name.unknown("value", self.all.iter().map(|value| value.name.as_str())))
    }

    /// How much each value matters to one character. It also tells the facts.
    pub fn settle(&self, who: Entity, facts: &mut Facts) -> Vec<f64> {
        let mut weights: Vec<f64> = self.all.iter().map(|value| value.weight).collect();
        let mut varies: f64 = 0.0;
        for archetype in self.archetypes.iter().filter(|archetype| facts.of(archetype.is_of, who) != 0.0) {
            archetype.factors.iter().for_each(|(value, factor)| weights[*value] *= factor);
            varies = varies.max(archetype.varies);
        }
        let own_dice = facts.dice().with_text(facts.schema().name_of(who));
        for (weight, value) in weights.iter_mut().zip(&self.all) {
            *weight *= 1.0 + varies * (2.0 * own_dice.with_text(&value.name).fraction() - 1.0);
        }
        let importance = self.importance(&weights);
        self.all.iter().zip(&importance).for_each(|(value, it)| facts.set(value.cares, alone(who), *it));
        importance
    }

    /// Of someone about whom nothing is known.
    pub fn usual(&self) -> Vec<f64> {
        self.importance(&self.all.iter().map(|value| value.weight).collect::<Vec<_>>())
    }

    /// Siblings share their parent's importance by weight. The dearest leaf of each tree is then made 1, so that
    /// a tree with many leaves is felt no less than one with few.
    fn importance(&self, weights: &[f64]) -> Vec<f64> {
        let mut shares: Vec<f64> = Vec::new();
        for (value, weight) in self.all.iter().zip(weights) {
            let siblings = self
                .all
                .iter()
                .zip(weights)
                .filter(|(it, _)| (it.tree, it.parent) == (value.tree, value.parent));
            let together: f64 = siblings.map(|(_, weight)| weight).sum();
            shares.push(
                value.parent.map_or(1.0, |parent| shares[parent]) * weight / together.max(f64::MIN_POSITIVE),
            );
        }
        let dearest = TREES.map(|(_, tree)| {
            let leaves = self.all.iter().zip(&shares).filter(|(it, _)| it.tree == tree && it.is_leaf);
            leaves.fold(f64::MIN_POSITIVE, |most, (_, share)| most.max(*share))
        });
        self.all
            .iter()
            .zip(&shares)
            .map(|(value, share)| (share / dearest[value.tree as usize]).min(1.0))
            .collect()
    }

    /// Reads `name weight "title"` and the lines under it. A name that is there already takes the new weight.
    fn branch(
        &mut self,
        line: &Line,
        tree: Tree,
        parent: Option<usize>,
        schema: &mut Schema,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let read = line
            .cursor()
            .last(|it| Ok((it.name("a value")?, it.number_in(0.0..=100.0)?, it.optional_text())));
        let Some((name, weight, title)) = read.report(diagnostics) else { return };
        let index = self.all.iter().position(|value| value.name == name.text).unwrap_or(self.all.len());
        match self.all.get_mut(index) {
            Some(value) if (value.tree, value.parent) == (tree, parent) => value.weight = weight,
            Some(_) => {
                return diagnostics.push(name.error(format!("`{}` is already on another branch", name.text)));
            }
            None if index == MOST_VALUES => {
                return diagnostics.push(name.error(format!("there are at most {MOST_VALUES} values")));
            }
            None => {
                let cares = schema.add_fact(FactType::number(
                    &format!("cares {}", name.text),
                    &WHO,
                    0.0,
                    Source::Measure,
                ));
                let title = title.unwrap_or_else(|| name.text.replace('_', " "));
                self.all.push(Value { name: name.text, title, tree, is_leaf: true, parent, weight, cares });
            }
        }
        parent.into_iter().for_each(|parent| self.all[parent].is_leaf = false);
        line.children.iter().for_each(|child| self.branch(child, tree, Some(index), schema, diagnostics));
    }
}
