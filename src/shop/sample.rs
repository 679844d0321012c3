//! A shop and an order for tests that need no pretix.

use crate::domain::Money;

pub fn money(text: &str) -> Money {
    text.to_owned().try_into().unwrap()
}
