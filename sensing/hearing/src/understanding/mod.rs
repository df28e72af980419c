//! From words to what they do: acts, addressee, object, topic and politeness.

mod classifier;
mod clauses;
mod content;
mod language;
mod meaning;
mod names;

use vocabulary::signal::Words;
use vocabulary::{Bundle, Diagnostic, Setting, Signal};

use crate::error::Error;
use crate::whisper::Expected;
use classifier::Classifier;
use clauses::{Clause, Divider};
use content::{Content, Topic};
pub use content::{OTHER, check};
use language::{Break, Found, Word, joined};
pub(crate) use meaning::dot;
use meaning::{Encoder, Sentence};
use names::Names;

/// A clause that scores less yields the main act to one that scores more, whatever their priorities.
const SURE_SCORE: f32 = 0.5;
/// The cosine to one of a topic's examples from which a clause has that topic.
const TOPIC_CLOSENESS: f32 = 0.66;
/// A longer utterance is a sentence, not a command.
const COMMAND_WORDS: usize = 4;
const COMMAND_SCORE: f32 = 0.7;
/// After the words of a verbatim act there is room for "right now, please".
const TRAILING_WORDS: usize = 3;

/// Understands typed or recognised text. It needs no speech recogniser, and is quick to load.
pub struct Understanding {
    content: Content,
    names: Names,
    encoder: Encoder,
    classifier: Classifier,
    /// The meanings of each topic's examples, worked out when first needed.
    topic_examples: Vec<Option<Vec<Sentence>>>,
}

/// What a text means, and whether more is likely to follow.
pub(crate) struct Reading {
    pub signal: Signal,
    pub shape: Shape,
    pub word_count: usize,
    pub takes_turn: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Command,
    Sentence,
    Unfinished,
}

impl Understanding {
    /// Without a setting, no addressee or object is known.
    pub fn new(bundle: &Bundle, setting: Option<&Setting>, language: &str) -> Result<Understanding, Error> {
        let (content, problems) = Content::read(bundle, language);
        if let Some(problem) = problems.into_iter().find(Diagnostic::is_error) {
            return Err(Error::Content(problem.one_line(bundle)));
        }
        let mut encoder = Encoder::load()?;
        Ok(Understanding {
            names: setting.map(|setting| Names::new(setting, &content.language)).unwrap_or_default(),
            classifier: Classifier::new(&content.examples, content.acts.len(), &mut encoder)?,
            topic_examples: content.topics.iter().map(|_| None).collect(),
            encoder,
            content,
        })
    }

    /// The `speech` signal for a line of text, or `None` if the line is blank.
    pub fn typed(&mut self, text: &str, t: f64) -> Result<Option<Signal>, Error> {
        if text.trim().is_empty() {
            return Ok(None);
        }
        Ok(Some(Signal { t, ..self.read(text)?.signal }))
    }

    /// Fills in what a scripted `speech` signal's text implies and the script left out.
    pub fn complete(&mut self, signal: &mut Signal) -> Result<(), Error> {
        let Some(text) = signal.words.text.as_deref().filter(|_| signal.signal == Signal::SPEECH) else {
            return Ok(());
        };
        let (read, words) = (self.read(text)?.signal, &mut signal.words);
        if words.act.is_none() && words.acts.is_empty() {
            (words.act, words.acts) = (read.words.act.clone(), read.words.acts);
        }
        words.act = words.act.take().or_else(|| words.acts.first().cloned());
        if words.act == read.words.act {
            words.topic = words.topic.take().or(read.words.topic);
        }
        words.object = words.object.take().or(read.words.object);
        words.politeness = words.politeness.or(read.words.politeness);
        signal.to = signal.to.take().or(read.to);
        Ok(())
    }

    pub(crate) fn expected(&self) -> Expected<'_> {
        Expected {
            lone_words: &self.content.language.lone_words,
            phrases: &self.content.verbatim_phrases,
            choices: &[],
            names: &self.names.written,
        }
    }

    pub(crate) fn with_names_respelt(&self, text: &str) -> String {
        let is_ordinary =
            |word: &str| self.content.examples.keys().any(|it| it.split(' ').any(|known| known == word));
        self.names.respelt(text, is_ordinary)
    }

    pub(crate) fn read(&mut self, text: &str) -> Result<Reading, Error> {
        let Understanding { content, names, encoder, classifier, topic_examples } = self;
        let words = content.language.words(text);
        if let Some(reading) = verbatim(content, text, &words) {
            return Ok(reading);
        }
        let mut divider = Divider { content, names, classifier, encoder, addressee: None };
        let clauses = divider.clauses(&words)?;
        let mut ranked = clauses.clone();
        let priority = |clause: &Clause| content.act(clause.act).map_or(0, |act| act.priority);
        let is_weighty = |clause: &Clause| clause.act != OTHER && takes_turn(content, clause.act);
        // Beside other clauses, a bare "why" or "left" is seldom meant as it would be alone.
        let is_sure = |it: &Clause| {
            it.score >= SURE_SCORE && (it.words.len() > 1 || content.phrases.leading(it.words).is_some())
        };
        ranked.sort_by_key(|it| std::cmp::Reverse((is_weighty(it), is_sure(it), priority(it))));
        let main = ranked.first().copied().unwrap_or(Clause { words: &[], act: OTHER, score: 0.0 });
        let mut topic = None;
        for clause in &ranked {
            if topic.is_none() {
                topic = topic_of(clause, content, topic_examples, divider.encoder)?;
            }
        }

        let mut signal = Signal::new(Signal::SPEECH, 0.0);
        signal.confidence = hundredths(if main.act == OTHER { 1.0 } else { main.score });
        signal.to = divider.addressee.map(str::to_owned);
        let said = &mut signal.words;
        said.text = Some(text.trim().to_owned());
        said.act = Some(main.act.to_owned());
        said.acts = acts_in_order(&clauses, main.act, topic);
        said.topic = topic.map(|topic| topic.name.clone());
        said.object = ranked.iter().find_map(|clause| names.object(clause.words)).map(str::to_owned);
        let of_acts: f32 =
            said.acts.iter().filter_map(|act| content.act(act)).map(|act| act.politeness).sum();
        said.politeness = Some(hundredths((of_acts + content.language.politeness(&words)).clamp(-1.0, 1.0)));
        let shape = shape(content, text, &words, &clauses);
        Ok(Reading { signal, shape, word_count: words.len(), takes_turn: takes_turn(content, main.act) })
    }
}

/// Such an act is all that the utterance does, and nothing more is waited for.
fn verbatim(content: &Content, text: &str, words: &[Word]) -> Option<Reading> {
    // A sentence that goes on long after the words only mentions them.
    let is_meant = |found: Found| {
        let ends = words[found.end - 1].after != Break::None || words.len() - found.end <= TRAILING_WORDS;
        ends && !content.language.is_negated(words, found.start)
    };
    let (act, _) = content.verbatim.iter().find(|(_, phrases)| phrases.found(words).any(is_meant))?;
    let mut signal = Signal::new(Signal::SPEECH, 0.0);
    signal.words = Words {
        text: Some(text.trim().to_owned()),
        act: Some(act.clone()),
        acts: vec![act.clone()],
        ..Words::default()
    };
    Some(Reading { signal, shape: Shape::Command, word_count: words.len(), takes_turn: true })
}

fn takes_turn(content: &Content, act: &str) -> bool {
    content.act(act).is_none_or(|act| act.takes_turn)
}

fn acts_in_order(clauses: &[Clause], main: &str, topic: Option<&Topic>) -> Vec<String> {
    let spoken = clauses.iter().map(|clause| clause.act).filter(|act| *act != OTHER);
    let mut acts: Vec<String> = Vec::new();
    for act in spoken.chain([main]).chain(topic.and_then(|topic| topic.implies.as_deref())) {
        if !acts.iter().any(|known| known == act) {
            acts.push(act.to_owned());
        }
    }
    acts
}

/// A listed example decides, then the most telling keyword, then the nearest example.
fn topic_of<'a>(
    clause: &Clause,
    content: &'a Content,
    meanings: &mut [Option<Vec<Sentence>>],
    encoder: &mut Encoder,
) -> Result<Option<&'a Topic>, Error> {
    let (language, words, text) = (&content.language, clause.words, joined(clause.words));
    let applies = |topic: &&Topic| {
        let fits_act = topic.acts.is_empty() || topic.acts.iter().any(|act| act == clause.act);
        fits_act && topic.unless.found(words).max() <= topic.keywords.found(words).max()
    };
    let keyword =
        |topic: &Topic| topic.keywords.found(words).filter(|it| !language.is_negated(words, it.start)).max();
    let topics = || content.topics.iter().filter(applies);
    let listed = topics().find(|topic| topic.examples.iter().any(|example| joined(example) == text));
    let by_keyword = || topics().filter(|topic| keyword(topic).is_some()).max_by_key(|topic| keyword(topic));
    if let Some(topic) = listed.or_else(by_keyword) {
        return Ok(Some(topic));
    }
    let sentence = encoder.encode(&text)?;
    let mut best = (TOPIC_CLOSENESS, None);
    for (topic, meanings) in content.topics.iter().zip(meanings).filter(|(topic, _)| applies(topic)) {
        if meanings.is_none() {
            let encoded = topic.examples.iter().map(|example| encoder.encode(&joined(example)));
            *meanings = Some(encoded.collect::<Result<_, _>>()?);
        }
        for (example, meaning) in topic.examples.iter().zip(meanings.iter().flatten()) {
            let closeness = meaning.closeness(&sentence);
            if closeness > best.0 && language.has_negation(example) == language.has_negation(words) {
                best = (closeness, Some(topic));
            }
        }
    }
    Ok(best.1)
}

fn shape(content: &Content, text: &str, words: &[Word], clauses: &[Clause]) -> Shape {
    let Some(last) = clauses.last() else { return Shape::Sentence };
    let is_listed = content.examples.contains_key(&joined(last.words));
    let dangles = content.language.unfinished.trailing(last.words).is_some();
    let trails_off = text.trim_end().ends_with("...") || text.trim_end().ends_with([',', '-', '…']);
    let is_half = content.language.conditions.leading(last.words).is_some() && last.score < COMMAND_SCORE;
    let is_understood = last.act != OTHER && last.score >= COMMAND_SCORE;
    if !(is_listed && is_understood) && (dangles || trails_off || is_half) {
        Shape::Unfinished
    } else if is_understood && words.len() <= COMMAND_WORDS {
        Shape::Command
    } else {
        Shape::Sentence
    }
}

pub(crate) fn hundredths(value: f32) -> f32 {
    (value * 100.0).round() / 100.0 + 0.0
}
