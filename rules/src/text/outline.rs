//! Nests a file's lines by their indentation.

use vocabulary::{ContentFile, Diagnostic, Span};

use super::token::{Token, TokenKind, tokens};
use super::{
    Cursor, DEEPEST_NESTING, MOST_BYTES_IN_A_FILE, MOST_LINES_IN_A_FILE, MOST_TOKENS_IN_A_LINE, Parsed,
    Report,
};

/// One statement, which is never empty, and those indented under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    tokens: Vec<Token>,
    pub children: Vec<Line>,
}

impl Line {
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.tokens)
    }

    /// A cursor that stands after the keyword.
    pub fn header(&self) -> Cursor<'_> {
        let mut cursor = self.cursor();
        cursor.eat(self.keyword());
        cursor
    }

    /// A cursor for a statement that takes no lines under it.
    pub fn leaf(&self) -> Parsed<Cursor<'_>> {
        match self.children.first() {
            None => Ok(self.cursor()),
            Some(child) => {
                Err(Diagnostic::error(child.span(), "this line is indented under one that takes none")
                    .help("line it up with the line above"))
            }
        }
    }

    /// Reads all that follows the keyword of a statement that takes no lines under it.
    pub fn rest<'a, T>(&'a self, read: impl FnOnce(&mut Cursor<'a>) -> Parsed<T>) -> Parsed<T> {
        let mut cursor = self.leaf()?;
        cursor.eat(self.keyword());
        cursor.last(read)
    }

    /// The lines under this one that begin with a keyword.
    pub fn all<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = &'a Line> {
        self.children.iter().filter(move |line| line.keyword() == keyword)
    }

    /// As [`Line::all`], where there may be one at most.
    pub fn only<'a>(&'a self, keyword: &'a str, diagnostics: &mut Vec<Diagnostic>) -> Option<&'a Line> {
        let extra =
            |line: &Line| Diagnostic::error(line.span(), format!("there is already a line for `{keyword}`"));
        diagnostics.extend(self.all(keyword).skip(1).map(extra));
        self.all(keyword).next()
    }

    /// Reads the rest of the one line under this that begins with a keyword, if there is one and it is sound.
    pub fn value<'a, T>(
        &'a self,
        keyword: &'a str,
        diagnostics: &mut Vec<Diagnostic>,
        read: impl FnOnce(&mut Cursor<'a>) -> Parsed<T>,
    ) -> Option<T> {
        self.only(keyword, diagnostics)?.rest(read).report(diagnostics)
    }

    /// Reports the lines under this one that begin with none of the keywords.
    pub fn allow(&self, keywords: &[&str], diagnostics: &mut Vec<Diagnostic>) {
        let strays = self.children.iter().filter(|line| !keywords.contains(&line.keyword()));
        diagnostics
            .extend(strays.map(|line| line.unexpected(&format!("under `{}`", self.keyword()), keywords)));
    }

    pub fn keyword(&self) -> &str {
        if self.tokens[0].kind == TokenKind::Text { "\"" } else { &self.tokens[0].text }
    }

    pub fn span(&self) -> Span {
        self.tokens[0].span.to(&self.tokens[self.tokens.len() - 1].span)
    }

    /// The error for a line that begins with none of the words that could stand there.
    pub fn unexpected(&self, within: &str, keywords: &[&str]) -> Diagnostic {
        let first = &self.tokens[0];
        let mut error = Diagnostic::unknown(first.span.clone(), "", &first.text, keywords.iter().copied());
        error.message = format!("a line {within} can't begin with `{}`", first.text);
        error.help.get_or_insert_with(|| format!("choose from: {}", keywords.join(", ")));
        error
    }
}

/// The file's top-level lines. A line with an error is left out, with everything under it.
pub fn outline(file: &ContentFile, diagnostics: &mut Vec<Diagnostic>) -> Vec<Line> {
    let too_large = (file.text.len() > MOST_BYTES_IN_A_FILE)
        .then(|| format!("is larger than {} MB", MOST_BYTES_IN_A_FILE >> 20));
    let too_long = (file.text.lines().count() > MOST_LINES_IN_A_FILE)
        .then(|| format!("has more than {MOST_LINES_IN_A_FILE} lines"));
    if let Some(excess) = too_large.or(too_long) {
        diagnostics.push(
            Diagnostic::error(file.span(0..0), format!("this file {excess}")).help("split it into several"),
        );
        return Vec::new();
    }
    let mut statements = statements(file, diagnostics).into_iter().peekable();
    nest(&mut statements, None, 0, diagnostics)
}

/// A line with its continuations. It has no tokens if it had an error.
struct Statement {
    indent: usize,
    tokens: Vec<Token>,
}

fn statements(file: &ContentFile, diagnostics: &mut Vec<Diagnostic>) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut offset = 0;
    for line in file.text.split('\n') {
        let read = tokens(file, line, offset).report(diagnostics);
        offset += line.len() + 1;
        match (read, statements.last_mut()) {
            (Some(tokens), _) if tokens.is_empty() => {}
            (Some(tokens), Some(last)) if continues(&last.tokens, &tokens) => {
                if !last.tokens.is_empty() {
                    last.tokens.extend(tokens);
                }
            }
            (read, _) => {
                statements.push(Statement { indent: indent(line), tokens: read.unwrap_or_default() })
            }
        }
    }
    for statement in statements.iter_mut().filter(|s| s.tokens.len() > MOST_TOKENS_IN_A_LINE) {
        let message = format!("this line has more than {MOST_TOKENS_IN_A_LINE} words and symbols");
        let error = Diagnostic::error(statement.tokens[0].span.clone(), message);
        diagnostics.push(error.help("give its parts names with `define`"));
        statement.tokens.clear();
    }
    statements
}

fn continues(earlier: &[Token], next: &[Token]) -> bool {
    let joins =
        |token: &Token| token.kind != TokenKind::Text && ["and", "or", "|", ","].contains(&&*token.text);
    let ends_in_a_sign =
        earlier.last().is_some_and(|token| token.kind == TokenKind::Symbol && "+-*/".contains(&*token.text));
    ends_in_a_sign || earlier.last().is_some_and(joins) || next.first().is_some_and(joins)
}

fn indent(line: &str) -> usize {
    const TAB_WIDTH: usize = 4;
    line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum()
}

type Statements = std::iter::Peekable<std::vec::IntoIter<Statement>>;

fn nest(
    rest: &mut Statements,
    parent: Option<usize>,
    depth: usize,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut column = None;
    while let Some(Statement { indent, tokens }) = rest.next_if(|next| Some(next.indent) > parent) {
        let span = tokens.first().map(|token| token.span.clone());
        if depth >= DEEPEST_NESTING {
            let message = format!("lines are nested more than {DEEPEST_NESTING} deep");
            diagnostics.extend(span.map(|span| Diagnostic::error(span, message)));
            while rest.next_if(|next| Some(next.indent) > parent).is_some() {}
            break;
        }
        if *column.get_or_insert(indent) != indent {
            let error = |span| Diagnostic::error(span, "this line doesn't line up with those before it");
            diagnostics.extend(
                span.map(|span| error(span).help("indent it as far as the lines that it belongs with")),
            );
        }
        let children = nest(rest, Some(indent), depth + 1, diagnostics);
        if !tokens.is_empty() {
            lines.push(Line { tokens, children });
        }
    }
    lines
}
