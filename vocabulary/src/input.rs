//! Everything that can reach a session after it starts. Each input is recorded.

use serde::{Deserialize, Serialize};

use crate::action::Report;
use crate::body::Bearing;
use crate::bundle::Bundle;
use crate::lesson::Channels;
use crate::signal::Signal;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "input", rename_all = "snake_case")]
pub enum Input {
    Signal(Box<Signal>),
    Bearing(Bearing),
    /// Edited content. If it has errors, the session says so and keeps what it had.
    Content {
        bundle: Bundle,
    },
    /// What can be sensed from now on. Until this says otherwise, everything can.
    Sensing(Channels),
    /// A human coach steps in.
    Coach(Intervention),
    /// Another engine says that an act ended early, or failed.
    Report(Report),
    /// The learner's partner begins an act: words, a gesture, or both. With no partner in the cast, nothing happens.
    Partner {
        signals: Vec<Signal>,
    },
    /// Ends the session as `stopped`.
    Stop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Intervention {
    /// The coach character says this as soon as the floor is free.
    Say {
        text: String,
    },
    /// Takes an option that is on offer. `roles` begins with the actor.
    Force {
        name: String,
        roles: Vec<String>,
    },
    /// Keeps a character from a move for the rest of the session, or until it is allowed again.
    Veto {
        name: String,
        actor: String,
    },
    Allow {
        name: String,
        actor: String,
    },
    /// Effects in the rule language, such as `alliance(NAME, learner) + 10 and not afraid(NAME)`.
    Set {
        effects: String,
    },
    /// A signal that the sensors missed. Its `t` is ignored.
    Supply {
        signal: Box<Signal>,
    },
}

impl From<Signal> for Input {
    fn from(signal: Signal) -> Input {
        Input::Signal(Box::new(signal))
    }
}
