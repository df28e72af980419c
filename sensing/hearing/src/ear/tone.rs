//! The loudness, pitch and spectrum of a voiced frame.

use std::f32::consts::PI;
use std::ops::Range;

use vocabulary::numbers::median;

use crate::bands::{BANDS, Spectrometer};
use crate::understanding::dot;
use crate::{FRAME, RATE_HZ};

/// Pitch needs a little more than one frame.
pub(crate) const WINDOW: usize = 768;
pub(crate) const TIMBRE: usize = 10;
/// Periods in samples, from 615 Hz down to 60 Hz.
const PERIODS: Range<usize> = 26..266;
/// YIN's measure of how far from periodic a sound is.
const MOST_APERIODIC: f32 = 0.3;
/// Multiples of the period fit about as well, so the shortest that comes this near the best is taken.
const OCTAVE_MARGIN: f32 = 0.1;
const REFERENCE_PITCH_HZ: f32 = 100.0;
const LOW_BAND_HZ: Range<f32> = 100.0..1000.0;
const HIGH_BAND_HZ: Range<f32> = 1000.0..5000.0;
/// Lower coefficients follow effort and the microphone more than they follow the speaker.
const FIRST_COEFFICIENT: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tone {
    pub level_db: f32,
    /// Above 100 Hz.
    pub pitch_semitones: f32,
    /// The power above 1 kHz against that below. It rises with effort, whatever the microphone's gain.
    pub brightness_db: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Voiced {
    pub tone: Tone,
    /// Mel-cepstral coefficients, in decibels.
    pub timbre: [f32; TIMBRE],
}

impl Tone {
    pub fn median(tones: impl Iterator<Item = Tone> + Clone) -> Option<Tone> {
        let of = |measure: fn(Tone) -> f32| median(tones.clone().map(measure));
        Some(Tone {
            level_db: of(|tone| tone.level_db)?,
            pitch_semitones: of(|tone| tone.pitch_semitones)?,
            brightness_db: of(|tone| tone.brightness_db)?,
        })
    }

    pub fn above(self, usual: Tone) -> Tone {
        Tone {
            level_db: self.level_db - usual.level_db,
            pitch_semitones: self.pitch_semitones - usual.pitch_semitones,
            brightness_db: self.brightness_db - usual.brightness_db,
        }
    }
}

impl Voiced {
    /// Measures the frame that ends the window, if it has a pitch.
    pub fn measure(window: &[f32; WINDOW], spectrometer: &Spectrometer) -> Option<Voiced> {
        let mean = window.iter().sum::<f32>() / WINDOW as f32;
        let window = window.map(|sample| sample - mean);
        let pitch_hz = RATE_HZ as f32 / period(&window)?;
        let frame = &window[WINDOW - FRAME..];
        let spectrum = spectrometer.spectrum(frame);
        let tone = Tone {
            level_db: decibels(dot(frame, frame) / FRAME as f32),
            pitch_semitones: 12.0 * (pitch_hz / REFERENCE_PITCH_HZ).log2(),
            brightness_db: decibels(spectrum.power(HIGH_BAND_HZ)) - decibels(spectrum.power(LOW_BAND_HZ)),
        };
        let bands = spectrum.bands().map(decibels);
        Some(Voiced {
            tone,
            timbre: std::array::from_fn(|index| coefficient(&bands, FIRST_COEFFICIENT + index)),
        })
    }
}

/// The period in samples, by YIN (de Cheveigné and Kawahara, 2002).
fn period(window: &[f32; WINDOW]) -> Option<f32> {
    let length = WINDOW - PERIODS.end;
    let (head, mut sum) = (&window[..length], 0.0);
    let head_power = dot(head, head);
    let mut aperiodicity = [1.0; PERIODS.end];
    for (lag, value) in aperiodicity.iter_mut().enumerate().skip(1) {
        let later = &window[lag..lag + length];
        let difference = head_power + dot(later, later) - 2.0 * dot(head, later);
        sum += difference;
        *value = if sum > 0.0 { difference * lag as f32 / sum } else { 1.0 };
    }
    let least = aperiodicity[PERIODS].iter().copied().fold(f32::INFINITY, f32::min);
    let near = PERIODS.into_iter().find(|lag| aperiodicity[*lag] <= least + OCTAVE_MARGIN)?;
    let bottom = (near..PERIODS.end - 1).find(|lag| aperiodicity[lag + 1] >= aperiodicity[*lag])?;
    (aperiodicity[bottom] < MOST_APERIODIC).then_some(bottom as f32)
}

fn coefficient(bands: &[f32; BANDS], order: usize) -> f32 {
    let wave = |band: usize| (PI * order as f32 * (band as f32 + 0.5) / BANDS as f32).cos();
    bands.iter().enumerate().map(|(band, level)| level * wave(band)).sum::<f32>() * 2_f32.sqrt()
        / BANDS as f32
}

fn decibels(power: f32) -> f32 {
    10.0 * (power + 1e-12).log10()
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;

    #[test]
    fn the_pitch_of_a_buzz_is_found_even_without_its_lowest_harmonic() {
        for pitch_hz in [75.0, 120.0, 230.0, 440.0_f32] {
            let phase = |index: usize| TAU * pitch_hz * index as f32 / RATE_HZ as f32;
            let buzz =
                std::array::from_fn(|index| (2..6).map(|n| (n as f32 * phase(index)).sin() * 0.05).sum());
            let found = Voiced::measure(&buzz, &Spectrometer::new()).unwrap().tone.pitch_semitones;
            assert!((found - 12.0 * (pitch_hz / 100.0).log2()).abs() < 0.3, "{pitch_hz} Hz gave {found}");
        }
        assert!(Voiced::measure(&[0.2; WINDOW], &Spectrometer::new()).is_none());
    }
}
