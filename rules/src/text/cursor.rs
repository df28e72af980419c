//! Reads a line's tokens from left to right.

use vocabulary::{Diagnostic, Span};

use super::Parsed;
use super::token::{Token, TokenKind};

#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    tokens: &'a [Token],
    at: usize,
    /// How many brackets and prefixes are open.
    pub(super) depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    /// Roles begin with a capital letter.
    pub fn is_role(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span.clone(), message)
    }

    pub fn unknown<'a>(&self, what: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        Diagnostic::unknown(self.span.clone(), what, &self.text, known)
    }
}

const TIME_UNITS: [(&str, f64); 7] = [
    ("s", 1.0),
    ("second", 1.0),
    ("seconds", 1.0),
    ("ms", 0.001),
    ("min", 60.0),
    ("minute", 60.0),
    ("minutes", 60.0),
];

impl<'a> Cursor<'a> {
    pub(super) fn new(tokens: &'a [Token]) -> Cursor<'a> {
        Cursor { tokens, at: 0, depth: 0 }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    /// Whether these words and symbols, separated by spaces, come next.
    pub fn sees(&self, phrase: &str) -> bool {
        phrase.split(' ').enumerate().all(|(ahead, word)| {
            self.tokens
                .get(self.at + ahead)
                .is_some_and(|token| token.kind != TokenKind::Text && token.text == word)
        })
    }

    pub fn sees_a(&self, kind: TokenKind) -> bool {
        self.peek().is_some_and(|token| token.kind == kind)
    }

    /// Steps over a phrase if it comes next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let seen = self.sees(phrase);
        if seen {
            self.at += phrase.split(' ').count();
        }
        seen
    }

    /// Steps over the first phrase of a table that comes next, and gives its value.
    pub fn eat_any<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(phrase, _)| self.eat(phrase)).map(|(_, value)| *value)
    }

    /// Reads something only if a phrase introduces it.
    pub fn after<T>(&mut self, phrase: &str, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.eat(phrase) { read(self).map(Some) } else { Ok(None) }
    }

    /// One or more of something, with a separator between them.
    pub fn list<T>(
        &mut self,
        separator: &str,
        mut read: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![read(self)?];
        while self.eat(separator) {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// Reads something that must end the line.
    pub fn last<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let value = read(self)?;
        self.finish().map(|()| value)
    }

    pub fn expect(&mut self, phrase: &str) -> Parsed<()> {
        if self.eat(phrase) { Ok(()) } else { Err(self.expected(&format!("`{phrase}`"))) }
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        self.take(TokenKind::Word, what)
    }

    pub fn text(&mut self, what: &str) -> Parsed<Name> {
        self.take(TokenKind::Text, &format!("{what}, in double quotes"))
    }

    pub fn optional_text(&mut self) -> Option<String> {
        self.sees_a(TokenKind::Text).then(|| self.text("").ok()).flatten().map(|text| text.text)
    }

    /// A plain number, with or without a sign.
    pub fn number(&mut self) -> Parsed<f64> {
        const LARGEST: f64 = 1e9;
        let sign = self.eat_any(&[("-", -1.0), ("+", 1.0)]).unwrap_or(1.0);
        let digits = self.take(TokenKind::Number, "a number")?;
        match digits.text.parse::<f64>() {
            Ok(number) if number <= LARGEST => Ok(sign * number),
            _ => Err(digits.error(format!("this number is larger than {LARGEST}"))),
        }
    }

    /// A number that must lie in a range.
    pub fn number_in(&mut self, range: std::ops::RangeInclusive<f64>) -> Parsed<f64> {
        let start = self.span();
        let number = self.number()?;
        if range.contains(&number) {
            return Ok(number);
        }
        let message = format!("this must be from {} to {}", range.start(), range.end());
        Err(Diagnostic::error(self.since(&start), message))
    }

    /// A number with its `%`, as a share.
    pub fn share(&mut self) -> Parsed<f64> {
        let percent = self.number_in(0.0..=100.0)?;
        self.expect("%").map(|()| percent / 100.0)
    }

    /// A length of time with its unit, in seconds.
    pub fn seconds(&mut self) -> Parsed<f32> {
        const A_WEEK: f64 = 604_800.0;
        let amount = self.number_in(0.0..=A_WEEK)?;
        let unit =
            self.time_unit().ok_or_else(|| self.expected("a unit of time").help("add `s`, `ms` or `min`"))?;
        Ok((amount * unit) as f32)
    }

    pub(super) fn time_unit(&mut self) -> Option<f64> {
        self.eat_any(&TIME_UNITS)
    }

    pub fn is_finished(&self) -> bool {
        self.at == self.tokens.len()
    }

    pub fn finish(&self) -> Parsed<()> {
        if self.is_finished() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// The next token's place, or the last one's at the end of the line.
    pub fn span(&self) -> Span {
        self.tokens[self.at.min(self.tokens.len() - 1)].span.clone()
    }

    /// From `start` to the last token read.
    pub fn since(&self, start: &Span) -> Span {
        start.to(&self.tokens[self.at.saturating_sub(1)].span)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        match self.peek() {
            Some(token) => {
                Diagnostic::error(self.span(), format!("expected {what}, but found `{}`", token.text))
            }
            None => Diagnostic::error(self.span(), format!("expected {what} after this")),
        }
    }

    fn take(&mut self, kind: TokenKind, what: &str) -> Parsed<Name> {
        let token = self.peek().filter(|token| token.kind == kind).ok_or_else(|| self.expected(what))?;
        self.at += 1;
        Ok(Name { text: token.text.clone(), span: token.span.clone() })
    }
}
