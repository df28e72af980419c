//! Gestures by example: shown to the room's camera, or sent as files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::html;
use serde::{Deserialize, Serialize};
use vocabulary::Bundle;

use crate::host::GestureTask;
use crate::page::{Page, Section, field, hidden, table};
use crate::server::{Answer, Asked, Failure, Reply};
use crate::{Console, words};

pub const ADDRESS: &str = "/teach/gestures";
const FOLDER: &str = "library/taught";
const LARGEST_FILES_MB: usize = 40;
/// What those files come to, once a form has encoded them.
pub const LARGEST_UPLOAD: usize = (LARGEST_FILES_MB << 20) / 2 * 3;

#[derive(Serialize, Deserialize)]
pub struct TaughtGesture {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub about: String,
}

/// A file that can't be read is listed too, so that it can be forgotten.
pub fn taught_gestures(bundle: &Bundle) -> Vec<TaughtGesture> {
    let listed = |file: &vocabulary::ContentFile| {
        let about = file.toml().map_or("(its file can’t be read)".into(), |read: TaughtGesture| read.about);
        TaughtGesture { name: file.stem().to_owned(), about }
    };
    bundle.under(FOLDER, "toml").map(listed).collect()
}

pub fn show(console: &Console, _: &Asked) -> Answer {
    page(console, "", None)?.into()
}

pub fn change(console: &Console, asked: &Asked) -> Answer {
    let typed = asked.line("name", "The name", 80)?;
    let task = match asked.text("do") {
        "camera" => GestureTask::BeforeTheCamera,
        "forget" => GestureTask::Forget,
        "files" => {
            let decoded = |(name, text): (&str, &str)| Some((name.to_owned(), STANDARD.decode(text).ok()?));
            let files: Option<Vec<_>> = asked.all("file_name").zip(asked.all("file")).map(decoded).collect();
            let files = files.filter(|files| !files.is_empty());
            GestureTask::FromFiles(files.ok_or_else(|| Failure::refused("The files did not arrive."))?)
        }
        _ => return Err(Failure::refused("That is not something that can be done.")),
    };
    // A coach writes "Hill greeting", and rules need one word.
    let name = typed.to_lowercase().replace([' ', '-'], "_");
    match console.host.gesture(&name, task) {
        Ok(said) => {
            Reply::done(ADDRESS, said.iter().map(|it| words::sentence(it)).collect::<Vec<_>>().join(" "))
        }
        Err(why) => Ok(Reply::Again(page(console, &typed, Some(&why))?)),
    }
}

fn page(console: &Console, typed: &str, complaint: Option<&str>) -> Result<Page, Failure> {
    let taught = taught_gestures(&console.content()?);
    let name = || {
        let input = html! { input name="name" value=(typed) required maxlength="40" autocomplete="off"; };
        field("Its name", "Such as “hill greeting”. Rules will know it as hill_greeting.", input)
    };
    let rows = html! { @for gesture in &taught { tr {
        th scope="row" { code { (gesture.name) } }
        td { (words::sentence(&gesture.about)) }
        td { a href=(crate::tune::text::address(&format!("{FOLDER}/{}.rules", gesture.name))) { "Its rules" } }
        td { form method="post" action=(ADDRESS) {
            (hidden("name", &gesture.name))
            button name="do" value="forget" data-asks=(format!("Forget {}?", gesture.name)) { "Forget" }
        } }
    } } };
    let body = html! {
        (super::tabs(ADDRESS))
        @if let Some(why) = complaint { p.notice.bad role="alert" { b { "Not done. " } (words::sentence(why)) } }
        .split {
            form.card.stack method="post" action=(ADDRESS) {
                h2 { "Show it to the camera" }
                p.aside {
                    "Stand before the big screen with your arms down. When the count appears, perform it three times, "
                    "and rest for a second after each. This page waits until you have finished."
                }
                (name())
                button.primary #camera name="do" value="camera" { "Start on the big screen" }
            }
            form.card.stack method="post" action=(ADDRESS) {
                h2 { "Or teach it from files" }
                (field(
                    "Videos, skeletons or recordings",
                    &format!("Three performances in all, in one file or several; {LARGEST_FILES_MB} MB at most. Videos take a while."),
                    html! { input type="file" multiple required data-sent-as="file"; },
                ))
                (name())
                (hidden("do", "files"))
                button #files { "Teach from these" }
            }
        }
        section.card #gestures {
            h2 { "Taught gestures" }
            p.aside {
                "Learners’ performances are recognised in every scenario, and characters who mirror the learner do them back. "
                "Rules can ask for one, or have a character make it."
            }
            @if taught.is_empty() { p { "There are none yet." } } @else { (table(["Gesture", "Made with", "", ""], rows)) }
        }
    };
    Ok(Page::new(Section::Teach, "Teach", body).about("Perform a new gesture three times, and name it."))
}
