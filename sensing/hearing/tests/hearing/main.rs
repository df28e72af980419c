//! Hearing as its callers use it. Speech comes from the characters' own synthetic voices.

mod content;
mod files;
mod live;
mod room;
mod spoken;
mod support;
mod typed;
mod way_out;
