//! Random values from a seed. The mapping from bits to values is ours, so that it cannot change.

use std::ops::RangeInclusive;
use std::str::FromStr;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A share from 0 to 1, in units of 2^-32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Share(u64);

impl Share {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(1 << 32);

    pub const fn percent(percent: u64) -> Self {
        Self((percent << 32) / 100)
    }

    /// As its shortest decimal would be read, so that a number and an option give the same grids.
    pub fn from_float(number: f64) -> Option<Self> {
        format!("{:.24}", number.to_string()).parse().ok()
    }

    /// This share of a number, rounded to the nearest.
    pub fn of(self, whole: u64) -> u64 {
        ((u128::from(whole) * u128::from(self.0) + (1 << 31)) >> 32) as u64
    }
}

impl FromStr for Share {
    type Err = ();

    /// Reads a decimal such as `0.4`, `.4` or `1`.
    fn from_str(text: &str) -> Result<Self, ()> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = format!("{whole}{fraction}");
        if digits.len() > 24 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(());
        }
        let (numerator, denominator): (u128, u128) =
            (digits.parse().map_err(drop)?, 10u128.pow(fraction.len() as u32));
        (numerator <= denominator).then(|| Self(((numerator << 32) / denominator) as u64)).ok_or(())
    }
}

/// SplitMix64's step: a bijection under which neighbouring numbers look unrelated.
pub(super) fn scramble(number: u64) -> u64 {
    let mut bits = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[derive(Clone)]
pub(super) struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream of one grid.
    pub fn new(seed: u64, index: u64) -> Self {
        let mut word = scramble(seed) ^ index;
        let mut state = [0; 32];
        for bytes in state.chunks_exact_mut(8) {
            word = scramble(word);
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Self(Xoshiro256PlusPlus::from_seed(state))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline]
    fn scaled(&mut self, limit: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(limit)) >> 64) as u64
    }

    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        self.scaled(limit as u64) as usize
    }

    #[inline]
    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn share(&mut self, range: &RangeInclusive<Share>) -> Share {
        Share(range.start().0 + self.scaled(range.end().0 - range.start().0 + 1))
    }

    pub fn one_in(&mut self, cases: usize) -> bool {
        self.below(cases) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// 64 bits, each set with the given chance.
    ///
    /// Each bit compares a random fraction of its own with the chance, from the highest binary
    /// digit down. One word gives all 64 their next digit, and settles half of those still tied.
    #[inline]
    pub fn bits(&mut self, chance: Share) -> u64 {
        /// After this many digits a tie is left in one word of 16, so the loop's exit predicts well.
        const ALWAYS_COMPARED: u32 = 10;
        if chance == Share::ALL {
            return u64::MAX;
        }
        let (mut below, mut tied) = (0, u64::MAX);
        let mut compare = |place: u32| {
            let (digit, differs) = ((chance.0 >> (31 - place) & 1).wrapping_neg(), self.word());
            below |= tied & differs & digit;
            tied &= !differs;
            tied
        };
        for place in 0..ALWAYS_COMPARED - 1 {
            compare(place);
        }
        for place in ALWAYS_COMPARED - 1..32 {
            if compare(place) == 0 {
                break;
            }
        }
        below
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_are_read_exactly() {
        for (text, percent) in [("0", 0), ("0.4", 40), (".05", 5), ("1", 100), ("1.000", 100)] {
            assert_eq!(text.parse(), Ok(Share::percent(percent)), "{text}");
        }
        for text in ["", ".", "1.01", "40", "-0.1", "+.5", "1e-1", "0.1.2", "nan"] {
            assert_eq!(text.parse::<Share>(), Err(()), "{text}");
        }
    }

    #[test]
    fn bits_are_set_as_often_as_asked() {
        const WORDS: u64 = 100_000;
        for text in ["0", "0.0001", "0.1", "0.4", "0.5", "0.999", "1"] {
            let (chance, mut random) = (text.parse().unwrap(), Random::new(1, 2));
            let set: u64 = (0..WORDS).map(|_| u64::from(random.bits(chance).count_ones())).sum();
            let expected = chance.of(64 * WORDS);
            let deviation = expected.min(64 * WORDS - expected).isqrt();
            assert!(set.abs_diff(expected) <= 4 * deviation, "{text}: {set} for {expected}");
        }
    }
}
