//! When redemptions count as a spike.

use anyhow::Result;

use super::Source;

#[derive(Clone, Copy)]
pub struct Thresholds {
    /// The chance of a false alarm that one look may take, over all windows.
    pub p_value: f64,
    pub min_buyers: u32,
    /// Times the expectation.
    pub min_factor: f64,
    /// By one buyer within a day.
    pub repeat_orders: u32,
    pub medium_ratio: f64,
    pub high_ratio: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            p_value: 0.005,
            min_buyers: 4,
            min_factor: 2.0,
            repeat_orders: 5,
            medium_ratio: 3.0,
            high_ratio: 5.0,
        }
    }
}

impl Thresholds {
    pub fn read(source: &Source) -> Result<Self> {
        let usual = Self::default();
        Ok(Self {
            p_value: source.within("VELOCITY_P_VALUE", 0.000_000_001..=0.5, usual.p_value)?,
            min_buyers: source.within("VELOCITY_MIN_BUYERS", 2..=100_000, usual.min_buyers)?,
            min_factor: source.within("VELOCITY_MIN_FACTOR", 1.0..=1000.0, usual.min_factor)?,
            repeat_orders: source.within(
                "VELOCITY_REPEAT_ORDERS",
                2..=100_000,
                usual.repeat_orders,
            )?,
            medium_ratio: source.within(
                "VELOCITY_MEDIUM_RATIO",
                1.0..=1000.0,
                usual.medium_ratio,
            )?,
            high_ratio: source.within("VELOCITY_HIGH_RATIO", 1.0..=1000.0, usual.high_ratio)?,
        })
    }

    pub fn describe(&self) -> String {
        let Self { p_value, min_buyers, min_factor, repeat_orders, medium_ratio, high_ratio } =
            self;
        format!(
            "An anomaly is, within an hour, a day or three days, at least {min_buyers} buyers and \
             {min_factor} times the code's usual share of sales, at p < {p_value}; or one buyer with \
             {repeat_orders} orders in a day. risk_level is high for an anomaly with a \
             velocity_ratio above {high_ratio}, medium for any other anomaly or a ratio above \
             {medium_ratio}, else low."
        )
    }
}
