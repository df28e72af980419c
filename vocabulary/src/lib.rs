//! Plain data that crosses crates. Nothing here decides anything, and nothing here knows a story.

pub mod action;
pub mod assessment;
pub mod body;
pub mod bundle;
pub mod crowd;
pub mod diagnostic;
pub mod event;
pub mod gesture;
pub mod input;
pub mod lesson;
pub mod numbers;
pub mod option;
pub mod outlook;
pub mod set;
pub mod setting;
pub mod signal;
pub mod space;
pub mod stage;
pub mod text;
pub mod time;

pub use bundle::{Bundle, ContentFile};
pub use diagnostic::{Diagnostic, Severity, Span};
pub use event::Event;
pub use input::Input;
pub use setting::Setting;
pub use signal::Signal;
pub use space::{Placement, Ray, Screen, Side};
pub use stage::Stage;
pub use time::Time;

/// The learner's name in facts, events and the stage.
pub const LEARNER: &str = "learner";
/// The coach's name in facts, events and the stage.
pub const COACH: &str = "coach";
/// The name of a teammate who stands beside the learner.
pub const PARTNER: &str = "partner";
/// The outcome of a session that was cut short. It is not graded.
pub const STOPPED: &str = "stopped";
