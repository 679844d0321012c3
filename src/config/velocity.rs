//! When redemptions count as a spike.

use clap::Args;

use super::values::within;

#[derive(Clone, Copy, Args)]
pub struct Thresholds {
    /// The chance of a false alarm that one look may take, over all windows.
    #[arg(long = "VELOCITY_P_VALUE", value_parser = within(0.000_000_001..=0.5))]
    #[arg(default_value_t = Self::default().p_value)]
    pub p_value: f64,
    #[arg(long = "VELOCITY_MIN_BUYERS", value_parser = within(2..=100_000_u32))]
    #[arg(default_value_t = Self::default().min_buyers)]
    pub min_buyers: u32,
    /// Times the expectation.
    #[arg(long = "VELOCITY_MIN_FACTOR", value_parser = within(1.0..=1000.0))]
    #[arg(default_value_t = Self::default().min_factor)]
    pub min_factor: f64,
    /// By one buyer within a day.
    #[arg(long = "VELOCITY_REPEAT_ORDERS", value_parser = within(2..=100_000_u32))]
    #[arg(default_value_t = Self::default().repeat_orders)]
    pub repeat_orders: u32,
    #[arg(long = "VELOCITY_MEDIUM_RATIO", value_parser = within(1.0..=1000.0))]
    #[arg(default_value_t = Self::default().medium_ratio)]
    pub medium_ratio: f64,
    #[arg(long = "VELOCITY_HIGH_RATIO", value_parser = within(1.0..=1000.0))]
    #[arg(default_value_t = Self::default().high_ratio)]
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
