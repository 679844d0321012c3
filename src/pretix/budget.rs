//! The requests that pretix allows in a minute, shared by all work.
//!
//! Every request counts. Work that nobody waits for goes only while all of them together keep to an
//! even pace below the limit, so whatever someone does wait for finds room and pushes it back.

use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::time::Duration;

use tokio::time::Instant;

/// A second more than pretix counts, since a request takes time to arrive.
const WINDOW: Duration = Duration::from_secs(61);
/// A burst is not held against background work for longer.
const MOST_DEBT: Duration = Duration::from_secs(15);
/// A 429 after fewer requests says more about others than about our share.
const LEAST_LEARNT: usize = 100;
const LEARNT_FOR: Duration = Duration::from_secs(24 * 3600);

pub(super) struct Budget {
    set: Option<NonZeroU32>,
    /// From a 429, and when that came.
    learnt: Option<(u32, Instant)>,
    /// Within the window, oldest first.
    sent: VecDeque<Instant>,
    /// When the requests so far would have left at the even pace.
    paced_until: Instant,
}

impl Budget {
    pub fn new(set: Option<NonZeroU32>, now: Instant) -> Self {
        Self { set, learnt: None, sent: VecDeque::new(), paced_until: now }
    }

    fn limit(&self, now: Instant) -> Option<u32> {
        let learnt = self.learnt.filter(|(_, at)| now - *at < LEARNT_FOR).map(|(limit, _)| limit);
        self.set.map(NonZeroU32::get).or(learnt)
    }

    /// Between two requests at two thirds of the limit.
    pub fn gap(&self, now: Instant) -> Duration {
        self.limit(now).map_or(Duration::ZERO, |limit| Duration::from_secs(90) / limit)
    }

    pub fn count(&mut self, now: Instant) {
        while self.sent.pop_front_if(|at| now - *at >= WINDOW).is_some() {}
        self.sent.push_back(now);
        self.paced_until = (self.paced_until.max(now) + self.gap(now)).min(now + MOST_DEBT);
    }

    /// pretix has answered 429.
    pub fn learn(&mut self, now: Instant) {
        let taken = self.sent.len().saturating_sub(1);
        if taken >= LEAST_LEARNT {
            self.learnt = Some((u32::try_from(taken).unwrap_or(u32::MAX), now));
        }
    }

    /// Until a read may leave. A little is kept for writes, which must not wait behind the gate.
    pub fn wait_of_read(&self, now: Instant) -> Duration {
        let most = self.limit(now).map(|limit| (limit - limit / 30) as usize);
        let oldest = most.and_then(|most| self.sent.get(self.sent.len().checked_sub(most)?));
        oldest.map_or(Duration::ZERO, |at| *at + WINDOW - now)
    }

    pub fn wait_of_background(&self, now: Instant) -> Duration {
        self.paced_until - now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_millis(10);

    /// Sends whatever may leave for five minutes, and returns the most in any one minute.
    fn busiest_minute(
        budget: &mut Budget,
        mut sends: impl FnMut(&Budget, Instant) -> u32,
    ) -> usize {
        let (start, mut sent) = (budget.paced_until, Vec::new());
        for now in (0..30_000).map(|tick| start + TICK * tick) {
            for _ in 0..sends(budget, now) {
                budget.count(now);
                sent.push(now);
            }
        }
        let minute_from = |at: &Instant| *at..*at + Duration::from_secs(60);
        sent.iter()
            .map(|at| sent.iter().filter(|it| minute_from(at).contains(it)).count())
            .max()
            .unwrap()
    }

    fn hosted() -> Budget {
        Budget::new(NonZeroU32::new(360), Instant::now())
    }

    #[test]
    fn a_bulk_action_leaves_a_third_and_no_read_has_to_wait() {
        let most = busiest_minute(&mut hosted(), |budget, now| {
            assert!(budget.wait_of_read(now).is_zero());
            if budget.wait_of_background(now).is_zero() { 5 } else { 0 }
        });
        assert!((235..=245).contains(&most), "{most}");
    }

    #[test]
    fn reads_alone_stay_within_the_limit() {
        let sends = |budget: &Budget, now| budget.wait_of_read(now).is_zero().into();
        assert_eq!(busiest_minute(&mut hosted(), sends), 348);
    }

    #[test]
    fn a_limit_that_is_not_set_is_learnt_from_a_429_after_many_requests() {
        let now = Instant::now();
        let mut budget = Budget::new(None, now);
        for (requests, limit) in [(20, None), (341, Some(360))] {
            (0..requests).for_each(|_| budget.count(now));
            assert!(budget.wait_of_background(now).is_zero());
            budget.learn(now);
            assert_eq!(budget.limit(now), limit);
        }
        assert_eq!(budget.limit(now + LEARNT_FOR), None);
    }
}
