//! Content that is edited while a session runs.

use std::sync::Arc;

use vocabulary::{Bundle, ContentFile, Event};

use crate::content::Content;
use crate::{Session, Start, Strategy};

impl Session {
    /// Carries on under edited content, or says what is wrong with it and keeps the old.
    pub(crate) fn reload(&mut self, bundle: &Bundle, events: &mut Vec<Event>) {
        const IN_PLAY: &str = "the edited content is now in play";
        let start = Start { bundle: bundle.clone(), ..self.content.start.clone() };
        let text = match Content::compile(&start) {
            // Nothing but the director reads a strategy, so nothing else need be broken off.
            Ok((content, _)) if differ_in_strategies_alone(bundle, self.bundle()) => {
                self.director.change_strategy(content.syllabus.clone(), &mut self.facts);
                self.content = Arc::new(content);
                IN_PLAY.to_owned()
            }
            Ok((content, _)) => {
                let mut next = Session::of(Arc::new(content), self.seed);
                next.facts.adopt(&self.facts);
                next.performance.adopt(&self.performance, &mut next.facts);
                next.social.adopt(&self.social, &self.facts, &next.facts);
                next.director.adopt(&self.director, &mut next.facts);
                next.set_stage(true);
                // Signals go by names, so they outlast an edit. What a partner had begun ends, as every act does.
                *self = Session { time: self.time, waiting: std::mem::take(&mut self.waiting), ..next };
                IN_PLAY.to_owned()
            }
            Err(errors) => {
                let more = if errors.len() > 1 {
                    format!("; `check` shows {} more", errors.len() - 1)
                } else {
                    String::new()
                };
                let text = format!("the edit is not in play: {}{more}", errors[0].one_line(bundle));
                self.performance.show_notice(text.clone(), &self.facts);
                text
            }
        };
        events.push(Event::Notice { t: self.time.printed(), text });
    }
}

fn differ_in_strategies_alone(one: &Bundle, other: &Bundle) -> bool {
    let is_alike =
        |(a, b): (&ContentFile, &ContentFile)| a.path == b.path && (a.hash == b.hash || Strategy::is_in(a));
    one != other
        && one.files().count() == other.files().count()
        && one.files().zip(other.files()).all(is_alike)
}
