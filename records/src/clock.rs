//! Wall-clock time, as seconds since 1970 and as people read it.

use std::fs::DirEntry;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(crate) const DAY_S: f64 = 86_400.0;

pub(crate) fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0.0, |since| since.as_secs_f64())
}

/// How long ago a file was last written.
pub(crate) fn age_of(file: &DirEntry) -> Option<Duration> {
    file.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// As ISO 8601 in UTC.
pub(crate) fn date(unix_s: f64) -> String {
    /// The last that the format can write.
    const LATEST_MS: u64 = 253_402_300_799_000;
    let since = Duration::from_millis(((unix_s * 1000.0).round() as u64).min(LATEST_MS));
    humantime::format_rfc3339_millis(UNIX_EPOCH + since).to_string()
}

/// A time as `2031-04-09 14:05 UTC`.
pub fn date_and_time(unix_s: f64) -> String {
    let text = date(unix_s.floor());
    format!("{} {} UTC", &text[..10], &text[11..16])
}
