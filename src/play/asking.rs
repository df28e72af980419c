//! Pages in the room. Each is read aloud, and can be answered by hand, voice, key or mouse, or by a coach.

use std::time::{Duration, Instant};

use display::{Command, Overlay, Page};
use vocabulary::{COACH, Signal, Time};

use super::choosing::{self, Hand};
use super::devices::Devices;
use super::link::{Order, Phase};
use super::room::{Room, Tick};
use crate::output;

/// The first choice of most pages. "Next" and "okay" take it too.
pub const GO_ON: &str = "Go on";
/// With more, neither a hand nor an eye at three metres can tell them apart.
const MOST_CHOICES: usize = 7;
/// Words that chose nothing are shown, so that the learner can tell why.
const HEARD_SHOWN: Duration = Duration::from_secs(4);

pub(super) enum Reply<T> {
    Chosen(usize),
    Words(String),
    /// What the page was watching for.
    Came(T),
    Left,
}

impl Room<'_> {
    /// Shows a page until one of its choices is taken. `None` if the learner leaves it.
    pub fn ask(&mut self, page: Page) -> Option<usize> {
        let spoken = page.in_words();
        self.ask_saying(page, &spoken)
    }

    pub fn ask_saying(&mut self, page: Page, spoken: &str) -> Option<usize> {
        self.ask_as(COACH, page, spoken)
    }

    pub fn ask_as(&mut self, speaker: &str, page: Page, spoken: &str) -> Option<usize> {
        match self.hold(page, (speaker, spoken), |_, _, _| None::<()>) {
            Reply::Chosen(choice) => Some(choice),
            _ => None,
        }
    }

    /// What is said or typed in answer, which is empty if one of the page's choices was taken.
    pub fn ask_words(&mut self, page: Page) -> Option<String> {
        let spoken = page.in_words();
        match self.hold(Page { takes_words: true, ..page }, (COACH, &spoken), |_, _, _| None::<()>) {
            Reply::Words(words) => Some(words),
            Reply::Chosen(_) => Some(String::new()),
            Reply::Came(()) | Reply::Left => None,
        }
    }

    /// Offers any number of `items` a few at a time, above the page's own choices, and counts the items first.
    pub fn ask_among(&mut self, page: Page, items: &[String]) -> Option<usize> {
        let fits = items.len() + page.choices.len() <= MOST_CHOICES;
        let at_once =
            if fits { items.len() } else { MOST_CHOICES.saturating_sub(page.choices.len() + 1) }.max(1);
        let mut first = 0;
        loop {
            let shown = &items[first..items.len().min(first + at_once)];
            let more = Vec::from_iter((!fits).then(|| "More…".to_owned()));
            let choices = [shown, &more, &page.choices].concat();
            match self.ask(Page { choices, ..page.clone() })? {
                choice if choice < shown.len() => return Some(first + choice),
                choice if fits || choice > shown.len() => {
                    return Some(items.len() + choice - shown.len() - more.len());
                }
                _ => first = Some(first + at_once).filter(|next| *next < items.len()).unwrap_or(0),
            }
        }
    }

    /// Shows a page in silence until `until` gives something. `None` once the room is closed.
    pub fn wait<T>(&mut self, page: Page, mut until: impl FnMut() -> Option<T>) -> Option<T> {
        self.enter(Phase::Idle);
        while !self.is_closed() {
            if let Reply::Came(found) = self.hold(page.clone(), (COACH, ""), |_, _, _| until()) {
                return Some(found);
            }
        }
        None
    }

    /// `watch` sees each tick first, and may change the page.
    pub(super) fn hold<T>(
        &mut self,
        mut page: Page,
        (speaker, spoken): (&str, &str),
        mut watch: impl FnMut(&mut Page, &Tick, &Room) -> Option<T>,
    ) -> Reply<T> {
        self.wake();
        // What was sensed before the page was shown is no answer to it.
        self.devices
            .iter_mut()
            .for_each(|devices| devices.poll(Time(0)).remarks.iter().for_each(output::note));
        // The terminal keeps what was asked, for a screen reader or a helper at the keyboard.
        let numbered = page.choices.iter().zip(1..).map(|(choice, number)| format!("\n  {number}. {choice}"));
        let asked = format!("{}{}", page.in_words(), String::from_iter(numbered));
        self.present(Overlay { page: Some(page.clone()), ..Overlay::default() });
        output::note(asked);
        if self.speakers().working && !spoken.is_empty() {
            self.soundtrack.narrate(speaker, spoken);
        }
        let hearing = self.devices.as_ref().and_then(Devices::hearing);
        hearing.iter().for_each(|hearing| hearing.expect(&page.choices));
        let (mut hand, mut heard, began) = (Hand::default(), None, Instant::now());
        let reply = loop {
            let tick = self.gather(Time(0));
            tick.news.remarks.iter().chain(&self.soundtrack.take_problems()).for_each(output::note);
            let height = self.devices.as_ref().and_then(Devices::lifted_hand);
            let pointing = hand.follow(began.elapsed().as_secs_f32(), height, page.choices.len());
            let held = pointing.filter(|(_, held)| *held >= 1.0).map(|(choice, _)| Reply::Chosen(choice));
            let reply =
                watch(&mut page, &tick, self).map(Reply::Came).or_else(|| answer(&page, &tick)).or(held);
            if let Some(reply) = reply.or(self.is_closed().then_some(Reply::Left)) {
                break reply;
            }
            for words in tick.news.signals.iter().filter_map(|signal| signal.words.text.as_ref()) {
                output::note(format_args!("Heard “{words}”"));
                heard = Some((format!("Heard “{words}”"), Instant::now()));
            }
            heard.take_if(|(_, at)| at.elapsed() > HEARD_SHOWN);
            let ways = || self.devices.as_ref().filter(|_| !page.choices.is_empty()).and_then(ways_to_choose);
            let hint = heard.as_ref().map(|(words, _)| words.clone()).or_else(ways);
            self.present(Overlay { page: Some(page.clone()), pointing, hint, ..Overlay::default() });
            self.rest();
        };
        hearing.iter().for_each(|hearing| hearing.expect(&[]));
        self.soundtrack.hush();
        reply
    }
}

fn answer<T>(page: &Page, tick: &Tick) -> Option<Reply<T>> {
    let chosen = |choice: usize| (choice < page.choices.len()).then_some(Reply::Chosen(choice));
    let words = |words: &str| page.takes_words.then(|| Reply::Words(words.to_owned()));
    let keyed = tick.commands.iter().find_map(|command| match command {
        Command::Choose(choice) => chosen(*choice),
        Command::Typed(typed) => words(typed),
        Command::Quit => Some(Reply::Left),
        _ => None,
    });
    let ordered = tick.orders.iter().find_map(|order| match order {
        Order::Choose(choice) => chosen(*choice),
        Order::Typed(typed) => words(typed),
        Order::Stop => Some(Reply::Left),
        _ => None,
    });
    let said = tick.news.signals.iter().filter(|signal| signal.signal == Signal::SPEECH).find_map(|signal| {
        let text = signal.words.text.as_deref()?;
        choosing::named(text, &page.choices).and_then(chosen).or_else(|| words(text))
    });
    keyed.or(ordered).or(said)
}

fn ways_to_choose(devices: &Devices) -> Option<String> {
    const BY_HAND: &str = "raise a hand above your shoulder, move it up or down, and hold it still";
    match (devices.is_in_view(), devices.can_hear()) {
        (true, true) => Some(format!("Say your choice, or {BY_HAND}")),
        (true, false) => Some(format!("To choose, {BY_HAND}")),
        // Whatever keeps the camera from seeing them matters more.
        (false, true) if !devices.can_see() => Some("Say your choice or its number".into()),
        (false, _) => None,
    }
}
