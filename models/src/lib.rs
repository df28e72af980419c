//! Fetches, verifies, converts and loads models and art data.
//!
//! Each thing that the program downloads is a [`Model`] in the [`catalog`]. [`fetch`] returns the
//! folder that holds its files, downloading and converting them on first need, and [`onnx`] loads one
//! of those files.

pub mod catalog;
mod download;
mod error;
mod manifest;
mod model;
mod runtime;
mod shelf;
mod store;
#[cfg(test)]
mod tests;
mod tflite;
mod whisper;

use std::path::PathBuf;

pub use error::Error;
pub use model::{Conversion, ConversionError, Model, Source};
pub use runtime::{onnx, onnx_from_memory};
pub use shelf::Shelf;
pub use store::{State, Store};

/// The folder of a model's verified files in the user's store, fetched first if need be.
pub fn fetch(model: &Model) -> Result<PathBuf, Error> {
    Store::from_env()?.fetch(model)
}
