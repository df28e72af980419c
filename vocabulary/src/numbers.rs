//! Arithmetic that several crates need.

/// The middle value, which a minority of wild ones cannot move.
pub fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    quantile(values, 0.5)
}

/// The value that `share` of them lie below, between its neighbours if it falls on none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    let place = share * values.len().checked_sub(1)? as f32;
    let (low, high) = (*values.get(place.floor() as usize)?, *values.get(place.ceil() as usize)?);
    Some(if low == high { low } else { low + (high - low) * place.fract() })
}

/// Moves SplitMix64 on, and gives its next bits. No library's generator promises to stay the same for ever, as
/// seeded sessions, faces and invented words must.
pub fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_lies_between_its_neighbours() {
        assert_eq!([median([]), median([9.0, 1.0, 2.0]), median([4.0, 1.0])], [None, Some(2.0), Some(2.5)]);
        assert_eq!([0.0, 0.25, 1.0].map(|share| quantile([8.0, 0.0], share)), [0.0, 2.0, 8.0].map(Some));
    }

    #[test]
    fn the_generator_gives_the_published_series() {
        let state = &mut 0;
        assert_eq!([split_mix(state), split_mix(state)], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }
}
