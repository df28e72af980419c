//! The tables of a session's circumstances.

use sha2::{Digest, Sha256};
use vocabulary::Input;

use super::{Book, T, listed};
use crate::Played;
use crate::clock::date;
use crate::export::subject::{Subject, describe};
use crate::learners::database::{hexadecimal, word};

pub(super) fn add(book: &mut Book, subject: &Subject) {
    let (recording, heading) = (subject.recording, &subject.recording.heading);
    let (start, outcome, since) = (&heading.start, recording.outcome(), heading.played.since());
    let digest = start
        .bundle
        .files()
        .fold(Sha256::new(), |all, file| all.chain_update(&*file.path).chain_update(&file.hash));
    let digest = hexadecimal(&digest.finalize());
    let mut abilities = start.lesson.abilities;
    let abilities = listed(abilities.named().into_iter().filter(|(_, is_so)| **is_so).map(|(name, _)| name));
    let simulated = if let Played::Simulated { learner } = &heading.played { Some(learner) } else { None };
    let strategy = start.lesson.strategy.as_deref().unwrap_or(session::USUAL_STRATEGY);
    book.table("sessions", "A session", [()])
        .column("scenario", "The scenario's name", |()| &start.scenario)
        .column("seed", "The seed of all chance in it", |()| start.seed)
        .column("strategy", "The teaching strategy", |()| strategy)
        .column("played", "live, files, demonstration, simulated, retry or what_if", |()| {
            heading.played.name()
        })
        .column("simulated_learner", "The type of the simulated learner, if one played", |()| simulated)
        .column("origin", "The session that it is a retry or a what-if of", |()| subject.origin())
        .column("started", "The date and time of its start, in UTC", |()| subject.started())
        .column("first_t", "Session time at its start: 0, but for a retry", |()| since.printed())
        .column("last_t", "Session time at its last step", |()| {
            vocabulary::Time(recording.length().0.saturating_sub(1)).printed()
        })
        .column("complete", "FALSE if the recording stops before the session did", |()| outcome.is_some())
        .column("outcome", "How it came out; `stopped` if it was cut short", |()| outcome.clone())
        .column("abilities", "The learner's ability profile, joined by semicolons", |()| &abilities)
        .column("intensity", "The ceiling of intensity: gentle, moderate or full", |()| {
            word(start.lesson.intensity)
        })
        .column("content_sha256", "The same for sessions that began with the same content", |()| &digest)
        .column("engine", "The version of the simulation", |()| heading.engine)
        .column("release", "The release that recorded it", |()| &heading.release)
        .done();
    book.table(
        "labels",
        "Something that a session is filed under, such as a study or a condition",
        &heading.labels,
    )
    .column("label", "Its name", |(label, _)| *label)
    .column("value", "Its value", |(_, value)| *value)
    .done();
    book.table("skills", "The estimate of one skill as a session began", &start.lesson.skills)
        .column("skill", "Its name", |(skill, _)| *skill)
        .column("mastery", "The chance of meeting a juncture well, from 0 to 1", |(_, it)| it.mastery)
        .column("uncertainty", "The standard deviation of that", |(_, it)| it.uncertainty)
        .column("judgements", "How many judgements it rests on", |(_, it)| it.judgements)
        .done();
    book.table("coach", "A command of the human coach", &subject.commands)
        .column("t", T, |(time, _)| time.printed())
        .column("command", "say, force, veto, allow, set or supply", |(_, command)| describe(command).0)
        .column("detail", "The words, the move with its roles, the effects, or the signal", |(_, it)| {
            describe(it).1
        })
        .done();
    let sensing = |(time, input): (_, &Input)| {
        if let Input::Sensing(channels) = input { Some((time, *channels)) } else { None }
    };
    book.table(
        "sensing",
        "A change in what could be sensed. Before the first, everything could",
        recording.inputs().filter_map(sensing),
    )
    .column("t", T, |(time, _)| time.printed())
    .column("voice", "Speech could be heard", |(_, can)| can.voice)
    .column("body", "The body could be seen", |(_, can)| can.body)
    .column("face", "The face could be seen", |(_, can)| can.face)
    .done();
    let dated = |unix_s: f64| (!subject.options.anonymous).then_some((unix_s * 1000.0).round() / 1000.0);
    book.table("marks", "A moment with its wall-clock time, for aligning other equipment", &recording.marks)
        .column("t", T, |mark| mark.t)
        .column("unix_s", "Seconds since 1970", |mark| dated(mark.unix_s))
        .column("time", "The same as a date and time in UTC", |mark| dated(mark.unix_s).map(date))
        .column("text", "What happened; `Clock` if it only ties the clocks together", |mark| {
            subject.words(&mark.text)
        })
        .done();
}
