//! Two strategies side by side, over runs that are paired by seed. Every interval is one of 95% confidence.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use session::Run;
use vocabulary::assessment::{Judgement, Verdict};
use vocabulary::lesson::Skill;

use crate::words;

pub const CAUTION: &str = "These are simulated learners, not people. They show how a strategy behaves, and \
    are no evidence that it teaches anyone better.";
/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_964;

/// It prints as a plain table.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub titles: [String; 2],
    /// How many seeds both played.
    pub seeds: usize,
    pub topics: Vec<Topic>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub title: &'static str,
    pub measures: Vec<Measure>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub title: String,
    pub unit: Unit,
    /// The seeds at which both sides have a value.
    pub pairs: usize,
    pub sides: [Interval; 2],
    /// The second less the first.
    pub difference: Interval,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// From 0 to 1.
    Share,
    Count,
    Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Comparison {
    /// A seed that only one side has played is left out, and so is a mean of fewer than two pairs.
    pub fn of(sides: [(&str, &[Run]); 2], skills: &[Skill]) -> Comparison {
        let [first, second] =
            sides.map(|(_, runs)| runs.iter().map(|run| (run.seed, run)).collect::<BTreeMap<_, _>>());
        let pairs: Vec<[&Run; 2]> =
            first.iter().filter_map(|(seed, run)| Some([*run, *second.get(seed)?])).collect();
        let mean = |title: &str, unit, value: &dyn Fn(&Run) -> Option<f64>| {
            let values: Vec<[f64; 2]> =
                pairs.iter().filter_map(|[a, b]| Some([value(a)?, value(b)?])).collect();
            Measure::of_means(title, unit, &values)
        };
        let junctures = |title: &str, counts: &dyn Fn(&Judgement) -> bool| {
            mean(title, Unit::Count, &|run| {
                Some(run.junctures.iter().filter(|judged| counts(judged)).count() as f64)
            })
        };

        let endings: BTreeSet<&str> = pairs.iter().flatten().map(|run| run.outcome.as_str()).collect();
        let outcomes = endings.into_iter().map(|outcome| {
            let happened: Vec<[bool; 2]> =
                pairs.iter().map(|pair| pair.map(|run| run.outcome == outcome)).collect();
            Some(Measure::of_shares(&words::titled(outcome), &happened))
        });
        let hints = [
            mean("Hints in a session", Unit::Count, &|run| Some(run.hints.into())),
            mean("Time to the first hint", Unit::Seconds, &|run| run.first_hint_s),
        ];
        let practised = |skill: &&Skill| {
            pairs
                .iter()
                .flatten()
                .flat_map(|run| &run.junctures)
                .any(|judged| judged.skills.contains(&skill.name))
        };
        let skills: Vec<&Skill> = skills.iter().filter(practised).collect();
        let met = [
            junctures("Junctures in a session", &|_| true),
            junctures("Junctures met well", &|judged| judged.result == Verdict::Good),
        ];
        let met_for_each = skills.iter().map(|skill| {
            junctures(&format!("Junctures for “{}”", skill.title), &|judged| {
                judged.skills.contains(&skill.name)
            })
        });
        let estimates = skills.iter().map(|skill| {
            let mastery = |run: &Run| {
                run.skills.get(&skill.name).map_or(session::unjudged().mastery, |estimate| estimate.mastery)
            };
            mean(&skill.title, Unit::Share, &|run| Some(mastery(run)))
        });
        let length = mean("Length of a session", Unit::Seconds, &|run| Some(run.duration_s));
        let mut topics = vec![
            Topic { title: "Hints given", measures: hints.into_iter().flatten().collect() },
            Topic { title: "Outcomes", measures: outcomes.chain([length]).flatten().collect() },
            Topic {
                title: "Junctures met",
                measures: met.into_iter().chain(met_for_each).flatten().collect(),
            },
            Topic { title: "Skill estimates at the end", measures: estimates.flatten().collect() },
        ];
        topics.retain(|topic| !topic.measures.is_empty());
        Comparison { titles: sides.map(|(title, _)| title.to_owned()), seeds: pairs.len(), topics }
    }
}

impl Measure {
    /// Whether the interval of the difference leaves out zero.
    pub fn is_clear(&self) -> bool {
        self.difference.low > 0.0 || self.difference.high < 0.0
    }

    /// What the second side does, against the first.
    pub fn verdict(&self) -> &'static str {
        match (self.is_clear(), self.difference.mean > 0.0, self.unit) {
            (false, ..) => "no clear difference",
            (true, true, Unit::Seconds) => "longer",
            (true, false, Unit::Seconds) => "shorter",
            (true, true, Unit::Count) => "more",
            (true, false, Unit::Count) => "fewer",
            (true, true, Unit::Share) => "higher",
            (true, false, Unit::Share) => "lower",
        }
    }

    /// Student's intervals, that of the difference from each seed's own difference.
    fn of_means(title: &str, unit: Unit, values: &[[f64; 2]]) -> Option<Measure> {
        let most = if unit == Unit::Share { 1.0 } else { f64::INFINITY };
        let side = |side: usize| Interval::of_mean(values.iter().map(|pair| pair[side])).within(0.0, most);
        (values.len() >= 2).then(|| Measure {
            title: title.to_owned(),
            unit,
            pairs: values.len(),
            sides: [side(0), side(1)],
            difference: Interval::of_mean(values.iter().map(|[first, second]| second - first)),
        })
    }

    /// Wilson's intervals, and for the difference Agresti and Min's. Both stay honest at none and at all.
    fn of_shares(title: &str, happened: &[[bool; 2]]) -> Measure {
        let count = |is_counted: &dyn Fn(&[bool; 2]) -> bool| {
            happened.iter().filter(|pair| is_counted(pair)).count() as f64
        };
        let n = happened.len() as f64;
        let side = |side: usize| {
            let (mean, pull) = (count(&|pair| pair[side]) / n, Z * Z / n);
            let (middle, half) = (mean + pull / 2.0, Z * ((mean * (1.0 - mean) + pull / 4.0) / n).sqrt());
            Interval { mean, low: (middle - half) / (1.0 + pull), high: (middle + half) / (1.0 + pull) }
                .within(0.0, 1.0)
        };
        let (gained, lost) = (count(&|pair| *pair == [false, true]), count(&|pair| *pair == [true, false]));
        let (net, padded) = (gained - lost, n + 2.0);
        let half = Z * (gained + lost + 1.0 - net * net / padded).sqrt();
        let difference = Interval { mean: net / n, low: (net - half) / padded, high: (net + half) / padded };
        Measure {
            title: title.to_owned(),
            unit: Unit::Share,
            pairs: happened.len(),
            sides: [side(0), side(1)],
            difference: difference.within(-1.0, 1.0),
        }
    }
}

impl Interval {
    fn of_mean(values: impl ExactSizeIterator<Item = f64> + Clone) -> Interval {
        let count = values.len();
        let mean = values.clone().sum::<f64>() / count as f64;
        let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1) as f64;
        let half = student(count - 1) * (variance / count as f64).sqrt();
        Interval { mean, low: mean - half, high: mean + half }
    }

    fn within(self, least: f64, most: f64) -> Interval {
        Interval { low: self.low.max(least), high: self.high.min(most), ..self }
    }
}

/// The 97.5th percentile of Student's t. Beyond the first few, a series in 1/ν is good to a thousandth.
fn student(freedom: usize) -> f64 {
    const FIRST: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    let series = |v: f64| Z + 2.372_272 / v + 2.822_500 / v.powi(2) + 2.555_850 / v.powi(3);
    FIRST.get(freedom - 1).copied().unwrap_or_else(|| series(freedom as f64))
}

impl Unit {
    pub fn figure(self, value: f64) -> String {
        format!("{}{}", self.digits(value), self.suffix())
    }

    /// "2.1 to 3.4".
    pub fn range(self, interval: Interval) -> String {
        format!("{} to {}", self.digits(interval.low), self.digits(interval.high))
    }

    /// With its sign. A difference of shares is in percentage points.
    pub fn change(self, value: f64) -> String {
        let digits = self.digits(value);
        let is_a_rise = digits.parse().is_ok_and(|shown: f64| shown > 0.0);
        format!(
            "{}{digits}{}",
            if is_a_rise { "+" } else { "" },
            if self == Unit::Share { " points" } else { self.suffix() }
        )
    }

    fn digits(self, value: f64) -> String {
        // Adding zero turns a negative zero into a plain one.
        match self {
            Unit::Share => format!("{:.0}", (value * 100.0).round() + 0.0),
            _ => format!("{:.1}", (value * 10.0).round() / 10.0 + 0.0),
        }
    }

    fn suffix(self) -> &'static str {
        match self {
            Unit::Share => "%",
            Unit::Count => "",
            Unit::Seconds => " s",
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut rows = vec![[
            String::new(),
            self.titles[0].clone(),
            self.titles[1].clone(),
            "The second, against the first".into(),
        ]];
        for topic in &self.topics {
            rows.push([topic.title.to_owned(), String::new(), String::new(), String::new()]);
            rows.extend(topic.measures.iter().map(|measure| {
                let Measure { unit, difference, .. } = *measure;
                let [first, second] =
                    measure.sides.map(|side| format!("{} ({})", unit.figure(side.mean), unit.range(side)));
                let change = format!(
                    "{} ({}): {}",
                    unit.change(difference.mean),
                    unit.range(difference),
                    measure.verdict()
                );
                [format!("  {}", measure.title), first, second, change]
            }));
        }
        let [a, b, c] =
            [0, 1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        for [title, first, second, change] in rows {
            writeln!(out, "{}", format!("{title:a$}  {first:b$}  {second:c$}  {change}").trim_end())?;
        }
        write!(out, "Over {}, with 95% confidence intervals.\n{CAUTION}", words::count(self.seeds, "seed"))
    }
}
