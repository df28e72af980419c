//! Everything stored. A recording is an MCAP file that holds a session's start, its inputs step by step,
//! and what came of them; `docs/recordings.md` describes it.

pub mod backup;
pub mod campaigns;
mod clock;
mod container;
pub mod export;
mod format;
mod heading;
pub mod learners;
mod media;
mod output;
pub mod private;
mod read;
mod recording;
pub mod review;
pub mod showing;
pub mod study;
#[cfg(test)]
mod tests;
mod verify;
mod write;

use std::io;
use std::path::PathBuf;

pub use format::{FORMAT, Mark, storable};
pub use heading::{Heading, Kept, Played};
pub use media::{RawLens, RawPicture, RawSound};
pub use read::recordings_in;
pub use recording::{Ending, Recording, Step};
pub use verify::Mismatch;
pub use write::{MediaFeed, Recorder};

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("it exists already, and a recording never overwrites a file")]
    Exists,
    #[error("that is a recording, and nothing may overwrite one; give another name")]
    WouldOverwrite,
    #[error("that is a database or a backup, and an export never overwrites one; give another name")]
    WouldOverwriteRecords,
    #[error("the file is empty")]
    Empty,
    #[error("this is not a Good Stranger recording")]
    NotARecording,
    #[error("the recording is cut short or damaged before its first step")]
    NoStart,
    #[error("the recording ends before its first step, so there is nothing to show")]
    NoSteps,
    #[error("the recording is damaged at {0:.1} s")]
    Damaged(f64),
    #[error("the recording is in format {0}, and the newest known is {FORMAT}; use a newer release")]
    NewerFormat(u32),
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{0}")]
    Json(#[from] serde_json::Error),
    #[error("{0}")]
    Mcap(#[from] mcap::McapError),
}
