//! Small pieces of signal processing that voices, effects and the mixer share.

use std::f32::consts::TAU;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler, WindowFunction};

pub fn gain_of(decibels: f32) -> f32 {
    10f32.powf(decibels / 20.0)
}

pub fn ratio_of(semitones: f32) -> f32 {
    (semitones / 12.0).exp2()
}

pub fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len().max(1) as f32).sqrt()
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

pub fn amplify(samples: &mut [f32], gain: f32) {
    samples.iter_mut().for_each(|sample| *sample *= gain);
}

/// Leaves all but the loudest samples alone, and bends those so that they never pass 1.
pub fn limit(sample: f32) -> f32 {
    const KNEE: f32 = 0.6;
    let over = sample.abs() - KNEE;
    if over <= 0.0 { sample } else { (KNEE + (1.0 - KNEE) * (over / (1.0 - KNEE)).tanh()).copysign(sample) }
}

/// Mono sound at another rate. It is empty if either rate is zero.
pub fn resample(samples: &[f32], from_hz: u32, to_hz: u32) -> Vec<f32> {
    const CHUNK: usize = 1024;
    if from_hz == to_hz {
        return samples.to_vec();
    }
    let convert = || {
        let input = InterleavedSlice::new(samples, 1, samples.len()).ok()?;
        let mut resampler = Fft::<f32>::new_custom(
            from_hz as usize,
            to_hz as usize,
            CHUNK,
            1,
            1,
            WindowFunction::BlackmanHarris2,
            FixedSync::Input,
        )
        .ok()?;
        Some(resampler.process_all(&input, samples.len(), None).ok()?.take_data())
    };
    convert().unwrap_or_default()
}

/// A state-variable filter, which stays stable while its frequency moves.
#[derive(Clone, Copy, Default)]
pub struct Filter {
    warp: f32,
    damping: f32,
    scale: f32,
    state: [f32; 2],
}

/// One sample, split about a filter's frequency. The three add up to it.
pub struct Bands {
    pub low: f32,
    pub band: f32,
    pub high: f32,
}

impl Filter {
    /// The resonance of a filter with no peak.
    pub const FLAT: f32 = std::f32::consts::FRAC_1_SQRT_2;

    pub fn new(hz: f32, resonance: f32, rate_hz: f32) -> Filter {
        let mut filter = Filter { damping: 1.0 / resonance, ..Filter::default() };
        filter.tune(hz, rate_hz);
        filter
    }

    pub fn tune(&mut self, hz: f32, rate_hz: f32) {
        self.warp = (TAU / 2.0 * (hz / rate_hz).min(0.49)).tan();
        self.scale = 1.0 / (1.0 + self.warp * (self.warp + self.damping));
    }

    pub fn split(&mut self, sample: f32) -> Bands {
        let high = (sample - (self.damping + self.warp) * self.state[0] - self.state[1]) * self.scale;
        let band = self.warp * high + self.state[0];
        let low = self.warp * band + self.state[1];
        self.state = [2.0 * band - self.state[0], 2.0 * low - self.state[1]];
        Bands { low, band: band * self.damping, high }
    }
}

/// Chance that is the same in every run and release, so that an invented word never changes.
#[derive(Clone)]
pub struct Dice(u64);

impl Dice {
    pub fn seeded(words: &[&str], number: u64) -> Dice {
        let bytes = words.iter().flat_map(|word| word.bytes().chain([0]));
        bytes.fold(Dice(number), |mut dice, byte| Dice(dice.bits() ^ u64::from(byte)))
    }

    fn bits(&mut self) -> u64 {
        vocabulary::numbers::split_mix(&mut self.0)
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// From -1 up to 1.
    pub fn signed(&mut self) -> f32 {
        2.0 * self.unit() - 1.0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get((self.unit() * choices.len() as f32) as usize)
    }
}
