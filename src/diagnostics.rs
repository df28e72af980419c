//! Shows what is wrong with content: the file, the line, the text underlined and the likely fix.

use std::io::{IsTerminal, stderr};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use vocabulary::Diagnostic;
use vocabulary::diagnostic::nearest;

use crate::content::Content;
use crate::output;

/// Prints the errors that keep content from being used, and returns the error to end with.
pub fn refuse(content: &Content, diagnostics: &[Diagnostic]) -> anyhow::Error {
    let errors: Vec<&Diagnostic> = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).collect();
    for error in &errors {
        output::note(render(content, error, stderr().is_terminal()));
    }
    anyhow::anyhow!("the content has {}", output::count(errors.len(), "error"))
}

/// What to say of a name that is none of those known: the nearest, or else all of them.
pub fn hint(name: &str, known: &[String]) -> String {
    match nearest(name, known.iter().map(String::as_str)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("choose from: {}", known.join(", ")),
    }
}

/// The file's path on disk, or its path in the bundle if it is built in.
pub fn path(content: &Content, diagnostic: &Diagnostic) -> String {
    let place = &*diagnostic.span.path;
    content.origins.get(place).map_or(place.to_owned(), |origin| origin.display().to_string())
}

pub fn render(content: &Content, diagnostic: &Diagnostic, to_terminal: bool) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(diagnostic.message.as_str()));
    let (span, path) = (&diagnostic.span, path(content, diagnostic));
    group = match content.bundle.get(&span.path) {
        Some(file) => {
            let start = file.text.floor_char_boundary(span.start);
            let underlined = start..file.text.ceil_char_boundary(span.end.clamp(start, file.text.len()));
            group.element(
                Snippet::source(&*file.text).path(path).annotation(AnnotationKind::Primary.span(underlined)),
            )
        }
        None => group.element(Origin::path(path)),
    };
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(help.as_str()));
    }
    let coloured = to_terminal && std::env::var_os("NO_COLOR").is_none();
    let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group]) + "\n"
}
