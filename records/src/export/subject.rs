//! A recording as it may be exported. Words and dates reach every format through here, so that an anonymous
//! export loses them in one place.

use uuid::Uuid;
use vocabulary::input::Intervention;
use vocabulary::{Event, Input, Time};

use super::Options;
use crate::clock::date;
use crate::learners::Assessment;
use crate::{Played, Recording};

pub struct Subject<'a> {
    pub recording: &'a Recording,
    pub options: &'a Options,
    pub id: String,
    pub participant: Option<String>,
    /// A retry's begin where it does: the earlier ones are another session's.
    pub events: Vec<Numbered>,
    /// What the human coach did.
    pub commands: Vec<(Time, Intervention)>,
}

pub struct Numbered {
    /// Its place among the recording's events, from 1.
    pub number: usize,
    pub time: Time,
    pub event: Event,
    /// A juncture or rubric as it stands after corrections, if that differs.
    pub corrected: Option<Event>,
}

impl<'a> Subject<'a> {
    pub fn new(recording: &'a Recording, options: &'a Options) -> Subject<'a> {
        let (since, mut events) = (recording.heading.played.since(), Vec::from_iter(recording.events()));
        events.iter_mut().filter(|_| options.anonymous).for_each(|(_, event)| remove_words(event));
        let now = Assessment::of(events.iter().map(|(_, event)| event)).corrected(&options.corrections);
        let (mut judgements, mut rubrics) = (now.judgements.into_iter(), now.rubrics.into_iter());
        let numbered = events.into_iter().zip(1..).map(|((time, event), number)| {
            let corrected = match event {
                Event::Juncture(_) => judgements.next().map(|judgement| Event::Juncture(judgement.into())),
                Event::Rubric(_) => rubrics.next().map(|rubric| Event::Rubric(rubric.into())),
                _ => None,
            };
            Numbered { number, time, corrected: corrected.filter(|now| *now != event), event }
        });
        let command = |(time, input): (Time, &Input)| match input {
            Input::Coach(command) if time >= since => Some((time, command.clone())),
            _ => None,
        };
        let mut commands: Vec<_> = recording.inputs().filter_map(command).collect();
        for (_, command) in commands.iter_mut().filter(|_| options.anonymous) {
            match command {
                Intervention::Say { text } => text.clear(),
                Intervention::Supply { signal } => signal.words.text = None,
                _ => {}
            }
        }
        Subject {
            recording,
            options,
            id: id_of(recording, options),
            participant: options.participant(recording),
            events: numbered.filter(|numbered| numbered.time >= since).collect(),
            commands,
        }
    }

    /// For the names of files. A recording's own has its date.
    pub fn stem(&self) -> String {
        let own = self.recording.path().file_stem().filter(|_| !self.options.anonymous);
        own.map_or_else(|| format!("session-{}", self.id), |stem| stem.to_string_lossy().into_owned())
    }

    /// The session that it is a retry or a what-if of.
    pub fn origin(&self) -> Option<String> {
        match &self.recording.heading.played {
            Played::Retry { of, .. } | Played::WhatIf { of } => Some(disguised(of, self.options)),
            _ => None,
        }
    }

    /// Words that are not an event's.
    pub fn words(&self, text: &str) -> String {
        if self.options.anonymous { String::new() } else { text.to_owned() }
    }

    /// The wall-clock time of a moment, by the last mark before it. A session that ran as fast as it could is
    /// dated as if it had been played out.
    pub fn unix_s(&self, t: f64) -> Option<f64> {
        let heading = &self.recording.heading;
        let is_in_real_time = matches!(heading.played, Played::Live | Played::Retry { .. });
        let mark = self.recording.marks.iter().rfind(|mark| is_in_real_time && mark.t <= t);
        let unix_s = mark
            .map_or(heading.started_unix_s + t - heading.played.since().seconds(), |it| it.unix_s + t - it.t);
        (!self.options.anonymous).then_some(unix_s)
    }

    /// As ISO 8601 in UTC.
    pub fn date(&self, t: f64) -> Option<String> {
        self.unix_s(t).map(date)
    }

    pub fn started(&self) -> Option<String> {
        self.date(self.recording.heading.played.since().printed())
    }
}

pub fn id_of(recording: &Recording, options: &Options) -> String {
    disguised(&recording.heading.id, options)
}

/// A command's kind, and what it is about.
pub fn describe(command: &Intervention) -> (&'static str, String) {
    match command {
        Intervention::Say { text } => ("say", text.clone()),
        Intervention::Force { name, roles } => ("force", format!("{name}({})", roles.join(", "))),
        Intervention::Veto { name, actor } => ("veto", format!("{name}({actor})")),
        Intervention::Allow { name, actor } => ("allow", format!("{name}({actor})")),
        Intervention::Set { effects } => ("set", effects.clone()),
        Intervention::Supply { signal } => {
            let parts =
                [signal.signal.as_str()].into_iter().chain(signal.acts()).chain(signal.words.text.as_deref());
            ("supply", parts.collect::<Vec<_>>().join(" "))
        }
    }
}

fn disguised(id: &str, options: &Options) -> String {
    if options.anonymous {
        Uuid::new_v5(&Uuid::NAMESPACE_OID, id.as_bytes()).to_string()
    } else {
        id.to_owned()
    }
}

/// Characters' lines go too, since a coach can type one, and so can name the learner.
fn remove_words(event: &mut Event) {
    match event {
        Event::Signal(signal) => signal.words.text = None,
        Event::Line { text, .. } | Event::Notice { text, .. } => text.clear(),
        Event::Juncture(judgement) => judgement.account.clear(),
        Event::Move(_) | Event::Reading { .. } | Event::Episode { .. } => {}
        Event::Climate { .. } | Event::Rubric(_) | Event::End { .. } => {}
    }
}
