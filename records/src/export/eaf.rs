//! ELAN's annotation format, version 3.0, with a tier for each channel of each participant.

use std::path::Path;

use vocabulary::{COACH, Event, LEARNER, Signal};

use super::behaviour::{Doing, Stretch, stretches};
use super::subject::{Subject, describe};
use super::xml::Xml;
use crate::Error;
use crate::clock::date;
use crate::learners::database::word;

/// ELAN has no annotation without a length, so an instant is given this one.
const INSTANT_MS: u64 = 100;
const TYPE: &str = "default-lt";
const SCENE: &str = "scene";
const HUMAN_COACH: &str = "human_coach";
/// Every other signal that is not of the voice is a gesture.
const OF_THE_GAZE: &str = "look_at";

/// Each is there even when it is empty, so that files of one scenario have the same tiers.
const LEARNER_CHANNELS: [&str; 6] = ["speech", "act", "voice", "gesture", "face", "gaze"];
const CHARACTER_CHANNELS: [&str; 8] =
    ["speech", "move", "reading", "gesture", "face", "gaze", "walk", "hold"];
const OTHER_TIERS: [(&str, &str); 7] = [
    (COACH, "speech"),
    (COACH, "move"),
    (HUMAN_COACH, "command"),
    (SCENE, "juncture"),
    (SCENE, "episode"),
    (SCENE, "outcome"),
    (SCENE, "mark"),
];

#[derive(Default)]
struct Tiers(Vec<Tier>);

struct Tier {
    who: String,
    channel: &'static str,
    /// The start and end in milliseconds, and the value.
    annotations: Vec<(u64, u64, String)>,
}

pub fn document(subject: &Subject) -> Result<String, Error> {
    let mut tiers = Tiers::default();
    let cast = subject.recording.setting().cast.iter();
    let cast = cast.flat_map(|member| CHARACTER_CHANNELS.map(|channel| (member.id.as_str(), channel)));
    for (who, channel) in
        LEARNER_CHANNELS.map(|channel| (LEARNER, channel)).into_iter().chain(cast).chain(OTHER_TIERS)
    {
        tiers.tier(who, channel);
    }
    subject
        .events
        .iter()
        .for_each(|it| tiers.add_event(it.time.seconds(), it.corrected.as_ref().unwrap_or(&it.event)));
    stretches(subject)?.into_iter().for_each(|stretch| tiers.add_stretch(stretch));
    for (time, command) in &subject.commands {
        let (kind, detail) = describe(command);
        tiers.add(HUMAN_COACH, "command", [time.seconds(); 2], format!("{kind} {detail}").trim_end());
    }
    for mark in subject.recording.marks.iter().filter(|_| !subject.options.anonymous) {
        tiers.add(SCENE, "mark", [mark.t; 2], &format!("{} ({})", mark.text, date(mark.unix_s)));
    }
    Ok(write(subject, tiers.0.into_iter().flat_map(Tier::without_overlaps).collect()))
}

impl Tiers {
    fn tier(&mut self, who: &str, channel: &'static str) -> &mut Tier {
        let known = self.0.iter().position(|tier| tier.who == who && tier.channel == channel);
        let index = known.unwrap_or_else(|| {
            self.0.push(Tier { who: who.to_owned(), channel, annotations: Vec::new() });
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    fn add(&mut self, who: &str, channel: &'static str, during_s: [f64; 2], value: &str) {
        let [start, end] = during_s.map(|seconds| (seconds * 1000.0).round() as u64);
        let end = if end > start { end } else { start.saturating_add(INSTANT_MS) };
        self.tier(who, channel).annotations.push((start, end, value.to_owned()));
    }

    fn add_event(&mut self, t: f64, event: &Event) {
        match event {
            Event::Signal(signal) => self.add_signal(signal),
            Event::Move(made) => {
                self.add(&made.actor, "move", [t; 2], &aimed(&made.name, made.target.as_ref()))
            }
            Event::Reading { readers, actor, meaning, target, .. } => {
                let value = format!("{actor}: {}", aimed(meaning, target.as_ref()));
                readers.iter().for_each(|reader| self.add(reader, "reading", [t; 2], &value));
            }
            Event::Episode { name, result, roles, .. } => {
                self.add(SCENE, "episode", [t; 2], &format!("{name}({}): {result}", roles.join(", ")));
            }
            Event::Juncture(it) => {
                self.add(SCENE, "juncture", [it.opened, t], &format!("{}: {}", it.name, word(it.result)))
            }
            Event::End { outcome, .. } => self.add(SCENE, "outcome", [t; 2], outcome),
            // Lines come from the stages, which know when one was broken off.
            Event::Line { .. } | Event::Climate { .. } | Event::Rubric(_) | Event::Notice { .. } => {}
        }
    }

    fn add_signal(&mut self, signal: &Signal) {
        let during_s = [signal.began(), signal.end.unwrap_or(signal.t)];
        let channel = match signal.signal.as_str() {
            Signal::SPEECH => {
                self.add(LEARNER, "speech", during_s, signal.words.text.as_deref().unwrap_or_default());
                let acts = signal.acts().collect::<Vec<_>>().join(", ");
                return self.add(LEARNER, "act", during_s, &aimed(&acts, signal.to.as_ref()));
            }
            Signal::VOICE | Signal::RAISED_VOICE => "voice",
            OF_THE_GAZE => "gaze",
            name if Signal::OF_THE_FACE.contains(&name) => "face",
            _ => "gesture",
        };
        self.add(LEARNER, channel, during_s, &aimed(&signal.signal, signal.to.as_ref()));
    }

    fn add_stretch(&mut self, Stretch { who, doing, start, end, target, .. }: Stretch) {
        let (channel, value) = match doing {
            Doing::Speech { text, .. } => ("speech", text),
            Doing::Gesture { name, .. } => ("gesture", aimed(&name, target.as_ref())),
            Doing::Face(name) => ("face", name),
            Doing::Gaze { at, is_glance } => {
                ("gaze", at.unwrap_or_else(|| "elsewhere".into()) + if is_glance { " (glance)" } else { "" })
            }
            Doing::Walk => ("walk", aimed("walk", target.as_ref())),
            Doing::Hold { prop, .. } => ("hold", prop),
        };
        self.add(&who, channel, [start.seconds(), end.seconds()], &value);
    }
}

impl Tier {
    /// Annotations on one tier may not overlap, so those that would go to further ones. Each is given its id.
    fn without_overlaps(mut self) -> Vec<(String, Tier)> {
        self.annotations.sort();
        let mut lanes = vec![Vec::<(u64, u64, String)>::new()];
        for annotation in self.annotations {
            match lanes.iter_mut().find(|lane| lane.last().is_none_or(|last| last.1 <= annotation.0)) {
                Some(lane) => lane.push(annotation),
                None => lanes.push(vec![annotation]),
            }
        }
        let (who, channel) = (&self.who, self.channel);
        let id = |number: u32| {
            if number == 1 { format!("{channel}@{who}") } else { format!("{channel}{number}@{who}") }
        };
        (1..)
            .map(id)
            .zip(lanes.into_iter().map(|annotations| Tier { who: who.clone(), channel, annotations }))
            .collect()
    }
}

fn aimed(name: &str, target: Option<&String>) -> String {
    target.map_or_else(|| name.to_owned(), |target| format!("{name} to {target}"))
}

fn write(subject: &Subject, tiers: Vec<(String, Tier)>) -> String {
    let annotations = || tiers.iter().flat_map(|(_, tier)| &tier.annotations);
    // Each has slots of its own, or moving one in ELAN would move others. Slots are listed in order of time.
    let mut slots: Vec<(u64, usize)> =
        annotations().flat_map(|(start, end, _)| [*start, *end]).zip(1..).collect();
    slots.sort_unstable();
    let mut xml = Xml::new();
    xml.open(
        "ANNOTATION_DOCUMENT",
        &[
            ("AUTHOR", "Good Stranger"),
            // The format requires one.
            ("DATE", &subject.started().unwrap_or_else(|| date(0.0))),
            ("FORMAT", "3.0"),
            ("VERSION", "3.0"),
            ("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"),
            ("xsi:noNamespaceSchemaLocation", "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"),
        ],
    );
    xml.open("HEADER", &[("MEDIA_FILE", ""), ("TIME_UNITS", "milliseconds")]);
    if let Some(media) = subject.options.media.as_deref().filter(|_| !subject.options.anonymous) {
        link(&mut xml, media);
    }
    xml.text("PROPERTY", &[("NAME", "session")], &subject.id);
    xml.text("PROPERTY", &[("NAME", "lastUsedAnnotationId")], &annotations().count().to_string()).close();
    xml.open("TIME_ORDER", &[]);
    for (ms, slot) in slots {
        xml.empty("TIME_SLOT", &[("TIME_SLOT_ID", &format!("ts{slot}")), ("TIME_VALUE", &ms.to_string())]);
    }
    xml.close();
    let mut numbers = 1..;
    for (id, Tier { who, annotations, .. }) in &tiers {
        let participant = subject.participant.as_ref().filter(|_| who == LEARNER).unwrap_or(who);
        xml.open("TIER", &[("LINGUISTIC_TYPE_REF", TYPE), ("PARTICIPANT", participant), ("TIER_ID", id)]);
        for ((_, _, value), number) in annotations.iter().zip(&mut numbers) {
            let [id, start, end] =
                [format!("a{number}"), format!("ts{}", 2 * number - 1), format!("ts{}", 2 * number)];
            xml.open("ANNOTATION", &[]);
            xml.open(
                "ALIGNABLE_ANNOTATION",
                &[("ANNOTATION_ID", &id), ("TIME_SLOT_REF1", &start), ("TIME_SLOT_REF2", &end)],
            );
            xml.text("ANNOTATION_VALUE", &[], value).close().close();
        }
        xml.close();
    }
    xml.empty(
        "LINGUISTIC_TYPE",
        &[("GRAPHIC_REFERENCES", "false"), ("LINGUISTIC_TYPE_ID", TYPE), ("TIME_ALIGNABLE", "true")],
    );
    xml.finish()
}

fn link(xml: &mut Xml, media: &Path) {
    let full = std::path::absolute(media).unwrap_or_else(|_| media.to_owned());
    let is_sound = media.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wav"));
    xml.empty(
        "MEDIA_DESCRIPTOR",
        &[
            ("MEDIA_URL", &format!("file://{}", full.display())),
            ("MIME_TYPE", if is_sound { "audio/x-wav" } else { "video/mp4" }),
            // ELAN looks here when the files have been moved together.
            ("RELATIVE_MEDIA_URL", &format!("./{}", media.file_name().unwrap_or_default().display())),
        ],
    );
}
