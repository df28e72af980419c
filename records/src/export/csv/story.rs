//! The tables of a session's events.

use vocabulary::assessment::{Judgement, Rubric};
use vocabulary::event::MoveMade;
use vocabulary::option::Reason;
use vocabulary::{Event, LEARNER, Signal};

use super::{Book, Draft, T, listed};
use crate::export::subject::{Numbered, Subject};
use crate::learners::database::word;

const EVENT: &str = "The event's number in its session, from 1, which joins the tables";

pub(super) fn add(book: &mut Book, subject: &Subject) {
    events(book, subject);
    signals(book, subject);
    moves(book, subject);
    readings(book, subject);
    assessment(book, subject);
}

/// A table with rows for each event of some kind, and the columns that say which event.
fn of_events<'a, 's: 'a, Row: 'a, Rows: IntoIterator<Item = Row>>(
    book: &'a mut Book,
    subject: &'s Subject,
    (name, about): (&'static str, &str),
    rows: impl Fn(&'s Event) -> Rows,
) -> Draft<'a, (&'s Numbered, Row)> {
    let rows = subject.events.iter().flat_map(|it| rows(&it.event).into_iter().map(move |row| (it, row)));
    book.table(name, about, rows)
        .column("event", EVENT, |(it, _)| it.number)
        .column("t", T, |(it, _)| it.time.printed())
}

#[derive(Default)]
struct Gist<'a> {
    kind: &'static str,
    actor: &'a str,
    name: &'a str,
    target: Option<&'a String>,
    result: String,
    text: Option<&'a String>,
    end: Option<f64>,
}

fn gist(event: &Event) -> Gist<'_> {
    let of = |kind, actor, name| Gist { kind, actor, name, ..Gist::default() };
    match event {
        Event::Signal(signal) => Gist {
            target: signal.to.as_ref(),
            result: listed(signal.acts()),
            text: signal.words.text.as_ref(),
            end: signal.end,
            ..of("signal", LEARNER, &signal.signal)
        },
        Event::Move(made) => Gist {
            target: made.target.as_ref(),
            text: made.told.as_ref(),
            ..of("move", &made.actor, &made.name)
        },
        Event::Line { speaker, text, end, .. } => {
            Gist { text: Some(text), end: Some(*end), ..of("line", speaker, "") }
        }
        Event::Reading { actor, meaning, target, rule, .. } => {
            Gist { target: target.as_ref(), text: Some(rule), ..of("reading", actor, meaning) }
        }
        Event::Episode { name, result, roles, .. } => Gist {
            target: roles.get(1),
            result: result.clone(),
            ..of("episode", roles.first().map_or("", String::as_str), name)
        },
        Event::Juncture(it) => Gist {
            target: it.about.as_ref(),
            result: word(it.result),
            text: Some(&it.account),
            ..of("juncture", LEARNER, &it.name)
        },
        Event::Climate { tension, .. } => {
            Gist { result: tension.to_string(), ..of("climate", "", "tension") }
        }
        Event::Rubric(it) => {
            Gist { result: word(it.grade), text: Some(&it.title), ..of("rubric", LEARNER, &it.name) }
        }
        Event::Notice { text, .. } => Gist { text: Some(text), ..of("notice", "", "") },
        Event::End { outcome, told, .. } => {
            Gist { result: outcome.clone(), text: told.as_ref(), ..of("end", "", "") }
        }
    }
}

fn events(book: &mut Book, subject: &Subject) {
    of_events(book, subject, ("events", "An event of any kind, in brief"), |event| [gist(event)])
        .column(
            "kind",
            "signal, move, line, reading, episode, juncture, climate, rubric, notice or end",
            |(_, it)| it.kind,
        )
        .column("actor", "Whose doing it is", |(_, it)| it.actor)
        .column("name", "Of the signal, move, meaning, episode, juncture or rubric", |(_, it)| it.name)
        .column("target", "Whom or what it is aimed at or about", |(_, it)| it.target)
        .column("result", "The speech acts, result, tension, grade or outcome", |(_, it)| it.result.clone())
        .column(
            "text",
            "The words, or a description. One that begins with = + - or @ has an apostrophe put before it",
            |(_, it)| it.text,
        )
        .column("end", "When a signal or a line ends", |(_, it)| it.end)
        .done();
    let line = |event| {
        if let &Event::Line { ref speaker, ref text, end, .. } = event {
            Some((speaker, text, end))
        } else {
            None
        }
    };
    of_events(book, subject, ("lines", "A line of a character or of the coach"), line)
        .column("end", "When it ends, unless it is broken off", |(_, (_, _, end))| *end)
        .column("speaker", "Who says it", |(_, (speaker, ..))| *speaker)
        .column("text", "Its words", |(_, (_, text, _))| *text)
        .done();
}

fn signals(book: &mut Book, subject: &Subject) {
    fn signal(event: &Event) -> Option<&Signal> {
        if let Event::Signal(signal) = event { Some(signal) } else { None }
    }
    let is_disputed =
        |signal: &Signal| subject.options.corrections.iter().any(|it| it.is_of_signal(signal.t));
    of_events(book, subject, ("signals", "Something that the learner was seen or heard to do"), signal)
        .column(
            "start",
            "When they began it, where that is known; `t` is when it could be decided",
            |(_, it)| it.start,
        )
        .column("end", "When they ended it, where that is known", |(_, it)| it.end)
        .column("signal", "Its name", |(_, it)| &it.signal)
        .column("confidence", "The recogniser's, from 0 to 1", |(_, it)| it.confidence)
        .column("disputed", "The learner or the coach has said that it was misread", |(_, it)| {
            is_disputed(it)
        })
        .column("to", "Whom or what it is aimed at", |(_, it)| it.to.as_ref())
        .column("side", "left, right or both", |(_, it)| it.side.map(word))
        .column("size", "About 0.2 is slight, and 1 is as large as the body allows", |(_, it)| it.size)
        .column("speed", "The peak speed of the moving part, in arm lengths a second", |(_, it)| it.speed)
        .column("text", "The words as they were heard or typed", |(_, it)| it.words.text.as_ref())
        .column("act", "The main speech act", |(_, it)| it.acts().next())
        .column("acts", "Every speech act, joined by semicolons", |(_, it)| listed(it.acts()))
        .column("object", "The prop spoken of", |(_, it)| it.words.object.as_ref())
        .column("topic", "What it is about", |(_, it)| it.words.topic.as_ref())
        .column("politeness", "From -1 (rude wording) to 1 (courteous wording)", |(_, it)| {
            it.words.politeness
        })
        .column("loudness_db", "Against the speaker's own baseline", |(_, it)| {
            it.words.vocalics.map(|v| v.loudness_db)
        })
        .column("pitch_semitones", "Against the speaker's own baseline", |(_, it)| {
            it.words.vocalics.map(|v| v.pitch_semitones)
        })
        .column("pace", "1 is their usual pace", |(_, it)| {
            it.words.vocalics.map(|v| v.pace).filter(|pace| *pace > 0.0)
        })
        .column("pauses", "Within the utterance", |(_, it)| it.words.vocalics.map(|v| v.pauses))
        .column("raised", "Their voice was raised", |(_, it)| it.words.vocalics.map(|v| v.raised))
        .column("interrupting", "It began while a character was speaking", |(_, it)| {
            it.words.vocalics.map(|v| v.interrupting)
        })
        .done();
}

fn moves(book: &mut Book, subject: &Subject) {
    fn made(event: &Event) -> Option<&MoveMade> {
        if let Event::Move(made) = event { Some(made) } else { None }
    }
    fn with_depth(reasons: &[Reason], depth: u32) -> Vec<(u32, &Reason)> {
        reasons
            .iter()
            .flat_map(|it| [(depth, it)].into_iter().chain(with_depth(&it.because, depth + 1)))
            .collect()
    }
    of_events(book, subject, ("moves", "A decision of a character or of the coach"), made)
        .column("actor", "Who makes the move", |(_, it)| &it.actor)
        .column("move", "Its name", |(_, it)| &it.name)
        .column("target", "Whom or what it is aimed at", |(_, it)| it.target.as_ref())
        .column("with", "Its other roles, joined by semicolons", |(_, it)| listed(&it.with))
        .column("game", "The social game that it belongs to", |(_, it)| &it.game)
        .column("volition", "How much the actor wanted it", |(_, it)| it.volition)
        .column("drama", "The director's score for drama", |(_, it)| it.drama)
        .column("pedagogy", "The director's score for teaching", |(_, it)| it.pedagogy)
        .column("answers", "The signal, move or act that it is a reply to", |(_, it)| {
            it.answers.as_ref().map(|to| &to.name)
        })
        .column("answers_actor", "Whose that was", |(_, it)| it.answers.as_ref().map(|to| &to.actor))
        .column("answers_t", "When that was", |(_, it)| it.answers.as_ref().map(|to| to.t))
        .column("refuses", "The reply turns it down", |(_, it)| it.answers.as_ref().map(|to| to.refused))
        .done();
    fn reasons(event: &Event) -> impl Iterator<Item = (&str, (u32, &Reason))> {
        let parts =
            made(event).into_iter().flat_map(|it| [("volition", &it.reasons), ("director", &it.directed)]);
        parts.flat_map(|(part, reasons)| with_depth(reasons, 0).into_iter().map(move |reason| (part, reason)))
    }
    of_events(book, subject, ("reasons", "One rule's part in the score of a move"), reasons)
        .column("part", "volition, or director for drama and pedagogy", |(_, (part, _))| *part)
        .column(
            "depth",
            "0 for the move's own; more for one behind the last row of a lesser depth",
            |(_, (_, it))| it.0,
        )
        .column("rule", "The rule's description", |(_, (_, it))| &it.1.rule)
        .column("weight", "What it added", |(_, (_, it))| it.1.weight)
        .column("at", "Its file and line", |(_, (_, it))| &it.1.at)
        .done();
    let lost = |event| made(event).into_iter().flat_map(|made| (1u32..).zip(&made.instead_of));
    of_events(book, subject, ("options", "An option that lost to a move"), lost)
        .column("rank", "1 for the best of those that lost", |(_, it)| it.0)
        .column("move", "Its name", |(_, it)| &it.1.name)
        .column("target", "Whom or what it would have been aimed at", |(_, it)| it.1.target.as_ref())
        .column("volition", "How much the actor wanted it", |(_, it)| it.1.volition)
        .done();
}

fn readings(book: &mut Book, subject: &Subject) {
    fn read(event: &Event) -> Vec<(&String, Gist<'_>)> {
        let Event::Reading { readers, .. } = event else { return Vec::new() };
        readers.iter().map(|reader| (reader, gist(event))).collect()
    }
    fn measures(event: &Event) -> Vec<(Option<&String>, f64)> {
        let Event::Climate { tension, trust, .. } = event else { return Vec::new() };
        [(None, *tension)].into_iter().chain(trust.iter().map(|(who, trust)| (Some(who), *trust))).collect()
    }
    of_events(book, subject, ("readings", "What one character took another's conduct to mean"), read)
        .column("reader", "Who took it so", |(_, it)| it.0)
        .column("actor", "Whose conduct it was", |(_, it)| it.1.actor)
        .column("meaning", "What it was taken as", |(_, it)| it.1.name)
        .column("target", "Whom or what it was aimed at", |(_, it)| it.1.target)
        .column("rule", "The rule that read it", |(_, it)| it.1.text)
        .done();
    of_events(book, subject, ("climate", "A measure of the scene, which holds until its next row"), measures)
        .column("measure", "tension or trust", |(_, it)| if it.0.is_some() { "trust" } else { "tension" })
        .column("character", "Whose trust in the learner it is", |(_, it)| it.0)
        .column("value", "From 0 to 100", |(_, it)| it.1)
        .done();
}

fn assessment(book: &mut Book, subject: &Subject) {
    fn judgement(event: &Event) -> Option<&Judgement> {
        if let Event::Juncture(judgement) = event { Some(judgement) } else { None }
    }
    fn rubric(event: &Event) -> Option<&Rubric> {
        if let Event::Rubric(rubric) = event { Some(rubric) } else { None }
    }
    let verdict =
        |(it, own): &(&Numbered, &Judgement)| it.corrected.as_ref().and_then(judgement).unwrap_or(own).result;
    of_events(book, subject, ("junctures", "A critical juncture; `t` is when it was judged"), judgement)
        .column("opened", "When it began", |(_, it)| it.opened)
        .column("juncture", "Its name", |(_, it)| &it.name)
        .column("about", "The character at the centre of it", |(_, it)| it.about.as_ref())
        .column("skills", "The skills that it tests, joined by semicolons", |(_, it)| listed(&it.skills))
        .column("result", "good, partial, poor, missed or not_observed, after any correction", |row| {
            word(verdict(row))
        })
        .column("credit", "1, 0.5 or 0; empty if it was not observed", |row| verdict(row).credit())
        .column("recorded_result", "As the director judged it", |(_, it)| word(it.result))
        .column("helped", "The coach had told them what to do", |(_, it)| it.helped)
        .column("evidence", "The times of the signals that it rests on, joined by semicolons", |(_, it)| {
            listed(it.evidence.iter().map(f64::to_string))
        })
        .column("account", "What the learner did or left undone", |(_, it)| &it.account)
        .done();
    of_events(book, subject, ("rubrics", "A line of the scorecard"), rubric)
        .column("rubric", "Its name", |(_, it)| &it.name)
        .column("title", "What it grades", |(_, it)| &it.title)
        .column(
            "grade",
            "trained, partly_trained, ineffective or not_observed, after any correction",
            |(it, own)| word(it.corrected.as_ref().and_then(rubric).unwrap_or(own).grade),
        )
        .column("recorded_grade", "As the session ended", |(_, it)| word(it.grade))
        .done();
}
