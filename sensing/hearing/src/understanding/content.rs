//! Reads and checks the content's acts, topics and languages.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;
use vocabulary::{Bundle, ContentFile, Diagnostic, Span};

use super::language::{Language, Phrases, Word, joined};

/// The act of whatever is not understood.
pub const OTHER: &str = "other";
/// Below the acts that ask something of the hearer, and above the courtesies.
const USUAL_PRIORITY: u32 = 54;
/// With fewer, other wordings are seldom recognised.
const FEWEST_EXAMPLES: usize = 3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ActFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    priority: Option<u32>,
    politeness: Option<Spanned<f32>>,
    takes_turn: Option<bool>,
    least_score: Option<f32>,
    #[serde(default)]
    verbatim: bool,
    negated: Option<Spanned<String>>,
    softened: Option<Spanned<String>>,
    #[serde(default)]
    keywords: Vec<String>,
    #[serde(default)]
    deniable: Vec<String>,
    #[serde(default)]
    phrases: Vec<Spanned<String>>,
    #[serde(default)]
    examples: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopicFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    acts: Vec<Spanned<String>>,
    implies: Option<Spanned<String>>,
    #[serde(default)]
    unless: Vec<String>,
    #[serde(default)]
    keywords: Vec<String>,
    #[serde(default)]
    examples: Vec<Spanned<String>>,
}

#[derive(Default)]
pub(crate) struct Content {
    pub language: Language,
    pub acts: Vec<Act>,
    pub topics: Vec<Topic>,
    /// Acts that are never guessed from meaning, each with the words that make it wherever they stand.
    pub verbatim: Vec<(String, Phrases)>,
    /// Those words as they were written.
    pub verbatim_phrases: Vec<String>,
    /// Every act's set phrases.
    pub phrases: Phrases,
    /// Each phrase and example, as [`joined`] words, with the index of its act.
    pub examples: BTreeMap<String, usize>,
}

pub(crate) struct Act {
    pub name: String,
    pub priority: u32,
    pub politeness: f32,
    pub takes_turn: bool,
    pub least_score: f32,
    pub negated: Option<String>,
    pub softened: Option<String>,
    pub keywords: Phrases,
    /// The keywords, and the weaker words that also undo the act when they are negated.
    pub deniable: Phrases,
}

pub(crate) struct Topic {
    pub name: String,
    /// Empty for a topic of any act.
    pub acts: Vec<String>,
    pub implies: Option<String>,
    /// Words that rule the topic out, unless a more telling keyword is there too.
    pub unless: Phrases,
    pub keywords: Phrases,
    pub examples: Vec<Vec<Word>>,
}

/// What is wrong with the bundle's `acts/`, `topics/` and `languages/`.
pub fn check(bundle: &Bundle) -> Vec<Diagnostic> {
    let mut problems = Content::read(bundle, crate::DEFAULT_LANGUAGE).1;
    problems.extend(bundle.under("languages", "toml").filter_map(|file| language_of(file).err()));
    problems.sort();
    problems.dedup();
    problems
}

fn language_of(file: &ContentFile) -> Result<Language, Diagnostic> {
    file.toml().map(Language::new)
}

impl Content {
    /// A language with no file has no rules, and is understood by its examples alone.
    pub fn read(bundle: &Bundle, language: &str) -> (Content, Vec<Diagnostic>) {
        let mut reader = Reader {
            act_names: bundle.under("acts", "toml").map(ContentFile::stem).chain([OTHER]).collect(),
            ..Reader::default()
        };
        if let Some(file) = bundle.get(&format!("languages/{language}.toml")) {
            reader.content.language = reader.noting(language_of(file)).unwrap_or_default();
        }
        bundle.under("acts", "toml").for_each(|file| reader.act(file));
        bundle.under("topics", "toml").for_each(|file| reader.topic(file));
        reader.content.phrases = reader.content.language.phrases(&reader.phrases);
        (reader.content, reader.problems)
    }

    pub fn act(&self, name: &str) -> Option<&Act> {
        self.acts.iter().find(|act| act.name == name)
    }
}

#[derive(Default)]
struct Reader<'a> {
    act_names: Vec<&'a str>,
    content: Content,
    phrases: Vec<String>,
    problems: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn act(&mut self, file: &ContentFile) {
        let Some(written) = self.noting(file.toml::<ActFile>()) else { return };
        self.count_examples(file, written.phrases.len() + written.examples.len());
        if written.verbatim {
            let phrases = written.phrases.iter().chain(&written.examples).map(Spanned::get_ref);
            self.content.verbatim_phrases.extend(phrases.clone().cloned());
            return self
                .content
                .verbatim
                .push((file.stem().to_owned(), self.content.language.phrases(phrases)));
        }
        if let Some(politeness) =
            written.politeness.as_ref().filter(|it| !(-1.0..=1.0).contains(it.get_ref()))
        {
            let problem = Diagnostic::error(file.span(politeness.span()), "this politeness is out of range");
            self.problems.push(problem.help("it runs from -1 (rude) to 1 (courteous)"));
        }
        // A file of the same name in a subfolder adds its examples to the act.
        let known = self.content.acts.iter().position(|act| act.name == file.stem());
        let index = known.unwrap_or(self.content.acts.len());
        let act = Act {
            name: file.stem().to_owned(),
            priority: written.priority.unwrap_or(USUAL_PRIORITY),
            politeness: written.politeness.map_or(0.0, Spanned::into_inner),
            least_score: written.least_score.unwrap_or(0.0),
            takes_turn: written.takes_turn.unwrap_or(true),
            negated: written.negated.map(|name| self.act_name(file, name)),
            softened: written.softened.map(|name| self.act_name(file, name)),
            keywords: self.content.language.phrases(&written.keywords),
            deniable: self.content.language.phrases(written.keywords.iter().chain(&written.deniable)),
        };
        match known {
            None => self.content.acts.push(act),
            Some(_) if file.path.matches('/').count() == 1 => self.content.acts[index] = act,
            Some(_) => {}
        }
        for example in written.phrases.iter().chain(&written.examples) {
            self.example(file, example, index);
        }
        self.phrases.extend(written.phrases.into_iter().map(Spanned::into_inner));
    }

    fn example(&mut self, file: &ContentFile, example: &Spanned<String>, act: usize) {
        let Some(words) = self.words(file, example) else { return };
        let earlier = self.content.examples.insert(joined(&words), act).filter(|earlier| *earlier != act);
        if let Some(earlier) = earlier {
            let message = format!("this is also an example of `{}`", self.content.acts[earlier].name);
            let help = format!("it counts as `{}`; remove one of the two", file.stem());
            self.problems.push(Diagnostic::warning(file.span(example.span()), message).help(help));
        }
    }

    fn topic(&mut self, file: &ContentFile) {
        let Some(written) = self.noting(file.toml::<TopicFile>()) else { return };
        if written.keywords.is_empty() {
            self.count_examples(file, written.examples.len());
        }
        let topic = Topic {
            name: file.stem().to_owned(),
            acts: written.acts.into_iter().map(|name| self.act_name(file, name)).collect(),
            unless: self.content.language.phrases(&written.unless),
            implies: written.implies.map(|name| self.act_name(file, name)),
            keywords: self.content.language.phrases(&written.keywords),
            examples: written.examples.iter().filter_map(|example| self.words(file, example)).collect(),
        };
        self.content.topics.push(topic);
    }

    fn words(&mut self, file: &ContentFile, example: &Spanned<String>) -> Option<Vec<Word>> {
        let words = self.content.language.words(example.get_ref());
        if words.is_empty() {
            let problem = Diagnostic::error(file.span(example.span()), "this example has no words");
            self.problems.push(problem.help("write what a learner might say, or remove it"));
        }
        (!words.is_empty()).then_some(words)
    }

    fn count_examples(&mut self, file: &ContentFile, count: usize) {
        let (span, name): (Span, _) = (file.span(0..0), file.stem());
        let problem = match count {
            0 => Diagnostic::error(span, format!("`{name}` has no examples")),
            1..FEWEST_EXAMPLES => Diagnostic::warning(span, format!("`{name}` has few examples")),
            _ => return,
        };
        self.problems.push(problem.help("list five or more ways to say it: examples = [\"...\", \"...\"]"));
    }

    fn act_name(&mut self, file: &ContentFile, name: Spanned<String>) -> String {
        if !self.act_names.contains(&name.get_ref().as_str()) {
            let known = self.act_names.iter().copied();
            self.problems.push(Diagnostic::unknown(file.span(name.span()), "act", name.get_ref(), known));
        }
        name.into_inner()
    }

    fn noting<T>(&mut self, read: Result<T, Diagnostic>) -> Option<T> {
        read.map_err(|problem| self.problems.push(problem)).ok()
    }
}
