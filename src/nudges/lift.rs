//! How much more often the nudged converted than those who were held out.

use schemars::JsonSchema;
use serde::Serialize;

/// The normal quantile for 95 %.
const Z: f64 = 1.959_964;

/// In percentage points.
#[derive(Serialize, JsonSchema)]
pub struct Lift {
    pub points: f64,
    /// The ends of the 95 % interval.
    pub low: f64,
    pub high: f64,
    /// The interval does not include zero.
    pub is_significant: bool,
}

impl Lift {
    /// Each group is its conversions and its size. This is Newcombe's interval, which holds up
    /// for small groups and for rates near zero.
    pub fn between(nudged: (u32, u32), held_out: (u32, u32)) -> Option<Self> {
        let ([low_a, a, high_a], [low_b, b, high_b]) = (wilson(nudged)?, wilson(held_out)?);
        let low = a - b - (a - low_a).hypot(high_b - b);
        let high = a - b + (high_a - a).hypot(b - low_b);
        let points = |share: f64| (share * 1000.0).round() / 10.0 + 0.0;
        Some(Self {
            points: points(a - b),
            low: points(low),
            high: points(high),
            is_significant: low > 0.0 || high < 0.0,
        })
    }
}

/// A rate between the ends of its score interval.
fn wilson((hits, size): (u32, u32)) -> Option<[f64; 3]> {
    let (hits, size) = (f64::from(hits), f64::from(std::num::NonZeroU32::new(size)?.get()));
    let middle = hits + Z * Z / 2.0;
    let spread = Z * (hits * (size - hits) / size + Z * Z / 4.0).sqrt();
    Some([(middle - spread) / (size + Z * Z), hits / size, (middle + spread) / (size + Z * Z)])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The examples in Newcombe, Statistics in Medicine 17 (1998), 873–890.
    #[test]
    fn the_interval_is_the_published_one() {
        for (a, b, ends) in [
            ((56, 70), (48, 80), (5.2, 33.4)),
            ((9, 10), (3, 10), (17.1, 80.9)),
            ((0, 10), (0, 20), (-16.1, 27.8)),
        ] {
            let lift = Lift::between(a, b).unwrap();
            assert_eq!((lift.low, lift.high), ends);
        }
        assert!(Lift::between((1, 2), (0, 0)).is_none());
    }
}
