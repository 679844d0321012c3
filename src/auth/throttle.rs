//! Slows password guessing, without letting one stranger lock an operator out.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::per_address::subscriber;
use crate::clock::Millis;
use crate::domain::token;

const WINDOW: Duration = Duration::from_secs(15 * 60);

/// A name's digest, an address, or both.
type Key = (Option<String>, Option<IpAddr>);

#[derive(Default)]
pub struct Throttle(Mutex<HashMap<Key, Vec<Millis>>>);

impl Throttle {
    /// Counts an attempt before it is checked, so that parallel guesses gain nothing.
    /// Fails with the time to wait.
    pub fn attempt(&self, name: &str, address: IpAddr, now: Millis) -> Result<(), Duration> {
        let mut attempts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        attempts.retain(|_, times| {
            times.retain(|at| now.since(*at) < WINDOW);
            !times.is_empty()
        });
        let limits = limits(name, address);
        let waits = limits.iter().filter_map(|(key, limit)| {
            let times = attempts.get(key).filter(|times| times.len() >= *limit)?;
            Some(times.first()?.plus(WINDOW).since(now))
        });
        if let Some(wait) = waits.max() {
            return Err(wait);
        }
        for (key, _) in limits {
            attempts.entry(key).or_default().push(now);
        }
        Ok(())
    }

    /// Takes back the attempt that turned out right.
    pub fn succeeded(&self, name: &str, address: IpAddr) {
        let mut attempts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (key, _) in limits(name, address) {
            attempts.get_mut(&key).and_then(Vec::pop);
        }
    }
}

fn limits(name: &str, address: IpAddr) -> [(Key, usize); 3] {
    let name = Some(token::digest(name.trim().to_lowercase()));
    let address = Some(subscriber(address));
    [((name.clone(), address), 5), ((None, address), 20), ((name, None), 100)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock;

    #[test]
    fn five_wrong_guesses_block_one_address_for_a_while() {
        let (throttle, now) = (Throttle::default(), clock::now());
        let [guesser, owner] = [[192, 0, 2, 1], [192, 0, 2, 2]].map(IpAddr::from);
        for _ in 0..5 {
            throttle.attempt("ada", guesser, now).unwrap();
        }
        assert_eq!(throttle.attempt("ADA ", guesser, now), Err(WINDOW));
        assert_eq!(throttle.attempt("ada", owner, now), Ok(()));
        assert_eq!(throttle.attempt("ada", guesser, now.plus(WINDOW)), Ok(()));
    }

    #[test]
    fn right_passwords_do_not_count() {
        let (throttle, address) = (Throttle::default(), IpAddr::from([192, 0, 2, 1]));
        for _ in 0..30 {
            assert_eq!(throttle.attempt("ada", address, clock::now()), Ok(()));
            throttle.succeeded("ada", address);
        }
    }
}
