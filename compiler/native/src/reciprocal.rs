//! Signed division by a constant, as a multiplication and a shift.

/// `n / divisor` is `n * multiplier >> (64 + shift)`, plus one if `n` is negative.
pub struct Reciprocal {
    pub multiplier: u64,
    pub shift: u32,
}

impl Reciprocal {
    /// For a divisor above 2 that is not a power of two.
    pub fn of(divisor: i64) -> Self {
        let divisor = divisor as u128;
        // Rounding the reciprocal up adds an error, which over 2^63 dividends has to stay below one part in the divisor.
        let is_exact = |shift: &u32| divisor - (1 << (64 + shift)) % divisor <= 2 << shift;
        let shift = (0..divisor.ilog2()).find(is_exact).unwrap_or(divisor.ilog2());
        Self { multiplier: ((1u128 << (64 + shift)) / divisor + 1) as u64, shift }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_division_around_every_edge() {
        let near_powers = (2..63).flat_map(|power| [(1 << power) - 1, (1 << power) + 1]);
        for divisor in (3..2000)
            .chain(near_powers)
            .chain([1_000_000_007, i64::MAX])
            .filter(|divisor: &i64| divisor.count_ones() > 1)
        {
            let Reciprocal { multiplier, shift } = Reciprocal::of(divisor);
            let multiples = [
                0,
                divisor,
                -divisor,
                i64::MAX / divisor * divisor,
                i64::MIN / divisor * divisor,
                i64::MAX,
                i64::MIN,
            ];
            for dividend in multiples
                .into_iter()
                .flat_map(|multiple| [-1, 0, 1].map(|step| multiple.saturating_add(step)))
            {
                let floor = (i128::from(dividend) * i128::from(multiplier)) >> (64 + shift);
                assert_eq!(
                    floor as i64 + i64::from(dividend < 0),
                    dividend / divisor,
                    "{dividend} / {divisor}"
                );
            }
        }
    }
}
