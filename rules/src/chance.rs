//! Chance without state: a throw depends only on the seed and on what it is thrown for, so asking
//! twice, or in another order, changes nothing.

use vocabulary::numbers::split_mix;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dice(pub u64);

impl Dice {
    /// Dice for a narrower purpose.
    #[must_use]
    pub fn with(self, salt: u64) -> Dice {
        Dice(split_mix(&mut (self.0 ^ salt.rotate_left(32))))
    }

    #[must_use]
    pub fn with_text(self, text: &str) -> Dice {
        text.bytes().fold(self, |dice, byte| dice.with(u64::from(byte)))
    }

    /// From 0 up to, but never, 1.
    pub fn fraction(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

    /// Moves on to the next throw of a series, and gives it.
    pub fn roll(&mut self) -> Dice {
        *self = self.with(1);
        *self
    }
}
