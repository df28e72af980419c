//! Tune: strategies and scenarios in forms, on a plan and as text.

pub mod cast;
pub mod copying;
pub mod culture;
mod document;
pub mod plan;
mod saving;
mod shelf;
pub mod strategy;
#[cfg(test)]
mod tests;
pub mod text;
pub mod versions;

use maud::{Markup, html};
use vocabulary::{Bundle, ContentFile};

pub use self::shelf::Shelf;
use crate::catalogue::{self, scenario_path, strategy_path};
use crate::page::{Page, Section, encoded};
use crate::server::{Answer, Asked, Failure};
use crate::{Console, words};

const TAKES_EFFECT: &str = "Saved. The next session uses it, and it also reaches one that is being played.";
const SCENARIO_PAGES: [(&str, &str); 5] = [
    ("cast", "Cast"),
    ("culture", "Culture"),
    ("plan", "Plan of the set"),
    ("rules", "Rules"),
    ("copy", "Copy"),
];

pub fn index(console: &Console, _: &Asked) -> Answer {
    let bundle = console.content()?;
    let body = html! {
        h2 { "Teaching strategies" }
        p.aside { "A strategy says when the coach hints, how help fades, and how hard the scene gets." }
        .cards { @for strategy in catalogue::strategies(&bundle) {
            section.card.entry {
                h3 {
                    a href={ "/tune/strategies/" (encoded(&strategy.name)) } { bdi { (strategy.title) } }
                    @if strategy.name == session::USUAL_STRATEGY { span.tag { "The usual one" } }
                    (origin(console, &bundle, &strategy_path(&strategy.name)))
                }
                p { (strategy.about) }
            }
        } }
        h2 { "Scenarios" }
        .cards { @for scenario in catalogue::scenarios(&bundle) {
            section.card.entry {
                h3 { bdi { (scenario.title) } (origin(console, &bundle, &scenario_path(&scenario.name))) }
                p { (scenario.about) }
                (scenario_links(&scenario.name, ""))
            }
        } }
        details.card {
            summary { "All files" }
            p.aside { "Everything that the scenarios are made of, to edit as text." }
            (file_list(console, &bundle, bundle.files(), |file| file.path.to_string()))
        }
    };
    Page::new(Section::Tune, "Tune", body)
        .about("Change how the room teaches. Every save keeps the earlier version, so nothing here is final.")
        .into()
}

pub fn rules(console: &Console, asked: &Asked) -> Answer {
    let (bundle, name) = (console.content()?, asked.text("scenario"));
    let (own, title) = (format!("scenarios/{name}"), |file: &ContentFile| words::titled(file.stem()));
    let body = html! {
        .cards {
            section.card {
                h2 { "This scenario’s own" }
                (file_list(console, &bundle, bundle.files().filter(|file| file.is_under(&own)), title))
            }
            section.card {
                h2 { "Social games" }
                p.aside { "Shared by every scenario that plays them." }
                (file_list(console, &bundle, bundle.under("games", "rules"), title))
            }
            section.card {
                h2 { "The library" }
                p.aside { "Shared by all scenarios." }
                (file_list(console, &bundle, bundle.under("library", "rules"), title))
            }
        }
    };
    scenario_page(&bundle, name, "rules", body)?.into()
}

/// One of a scenario's pages, under the links to the others.
fn scenario_page(bundle: &Bundle, name: &str, which: &str, body: Markup) -> Result<Page, Failure> {
    let scenario = catalogue::scenarios(bundle).into_iter().find(|scenario| scenario.name == name);
    let scenario = scenario.ok_or_else(|| Failure::missing("There is no such scenario."))?;
    Ok(Page::new(Section::Tune, scenario.title, html! { (scenario_links(name, which)) (body) })
        .below("Tune", "/tune"))
}

fn scenario_address(name: &str, which: &str) -> String {
    format!("/tune/scenarios/{}/{which}", encoded(name))
}

fn scenario_links(name: &str, current: &str) -> Markup {
    html! {
        .tabs { @for (which, title) in SCENARIO_PAGES {
            a href=(scenario_address(name, which)) aria-current=[(which == current).then_some("page")] { (title) }
        } }
    }
}

/// The foot of an editor's form: it stays in sight however long the form is.
fn save_bar(path: &str, more: Markup) -> Markup {
    html! {
        .actions.sticks {
            button.primary #save { "Save" }
            (more)
            a.last href=(versions::address(path)) { "Earlier versions" }
        }
    }
}

fn file_list<'a>(
    console: &Console,
    bundle: &Bundle,
    files: impl Iterator<Item = &'a ContentFile>,
    title: impl Fn(&ContentFile) -> String,
) -> Markup {
    html! {
        ul.files { @for file in files {
            li { a href=(text::address(&file.path)) { (title(file)) } (origin(console, bundle, &file.path)) }
        } }
    }
}

/// Marks what is not as it was built in.
fn origin(console: &Console, bundle: &Bundle, path: &str) -> Markup {
    html! {
        @match console.host.built_in().get(path) {
            None => span.tag.own { "Yours" },
            built_in if built_in != bundle.get(path) => span.tag.own { "Changed" },
            Some(_) => {},
        }
    }
}
