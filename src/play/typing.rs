//! Finds the acts in typed speech, on a thread of its own.

use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded};
use hearing::Understanding;
use session::Session;
use vocabulary::input::Intervention;
use vocabulary::{Input, Signal};

/// More lines than anyone can type while the model loads.
const WAITING_LINES: usize = 64;

pub struct Typist {
    pub lines: Sender<(String, Author)>,
    /// The speech in each line, or why it was not understood.
    pub speech: Receiver<Result<(Signal, Author), String>>,
}

/// Who typed the learner's words.
#[derive(Clone, Copy)]
pub enum Author {
    Learner,
    Coach,
}

impl Author {
    pub fn input(self, signal: Signal) -> Input {
        match self {
            Author::Learner => signal.into(),
            Author::Coach => Input::Coach(Intervention::Supply { signal: Box::new(signal) }),
        }
    }
}

impl Typist {
    /// Its model is a second copy of hearing's, so unless lines are expected it is loaded only when one comes.
    pub fn start(session: &Session, language: &str, expects_lines: bool) -> Typist {
        let ((lines, typed), (understood, speech)) =
            (bounded::<(String, Author)>(WAITING_LINES), bounded(WAITING_LINES));
        let (bundle, setting, language) =
            (session.bundle().clone(), session.setting().clone(), language.to_owned());
        thread::spawn(move || {
            let load = || Understanding::new(&bundle, Some(&setting), &language);
            let mut understanding = expects_lines.then(load);
            for (line, author) in typed {
                let result = match understanding.get_or_insert_with(load) {
                    Ok(understanding) => understanding.typed(&line, 0.0).map_err(|error| error.to_string()),
                    Err(error) => Err(error.to_string()),
                };
                if result
                    .transpose()
                    .is_some_and(|result| understood.send(result.map(|signal| (signal, author))).is_err())
                {
                    break;
                }
            }
        });
        Typist { lines, speech }
    }
}
