//! How many buyers a code should have in a window, going by the days before it.
//!
//! Nobody tells us when a campaign starts or on which weekday its newsletter goes out. So we try
//! several courses that the code may be taking, and believe each as far as it fits those days.

use std::ops::Range;

use statrs::function::beta::checked_beta_reg;

use super::{DAYS, History, Span, sum};

/// What a brand-new code may have without being remarkable: a share of the others, and a floor.
const LAUNCH_SHARE: f64 = 0.2;
const LAUNCH_BUYERS: f64 = 2.0;
const LAUNCH_SPREAD: f64 = 0.35;
/// The first guess at a code's usual share, which its own buyers soon outweigh.
const FIRST_SHARE: f64 = 0.08;
/// The day-to-day variance of a share, relative to its square, unless the code shows more.
const USUAL_SPREAD: f64 = 0.12;
/// Buyers of one day share its luck. However many they are, they prove no more than so many.
const BUYERS_OF_PROOF: f64 = 4.0;
/// A slow day for the shop lowers what is expected of the code to this part, and no further.
const SLOW_DAY: f64 = 0.75;

/// The chance of each kind of launch, and the use on its first day: strong, even or slow.
const LAUNCHES: [(f64, f64); 3] = [(0.65, 2.2), (0.3, 1.0), (0.05, 0.2)];
const LAUNCH_FADES_IN_DAYS: f64 = 3.4;
/// The use by days since a weekly peak. Our days start at any hour, so it spills both ways.
const PEAK: [f64; 7] = [2.8, 1.5, 1.0, 1.0, 1.0, 1.0, 1.5];
/// Of a peak on a given weekday. All odds compare a course with one that lacks the trait.
const PEAK_ODDS: f64 = 0.2;
/// A code may be made up to so many days ahead of its launch.
const LEAD_DAYS: usize = 14;
const LEAD_ODDS: f64 = 0.04;
const SHORTEST_PAUSE_DAYS: usize = 7;
const PAUSE_ODDS: f64 = 0.02;
/// Use on fewer days is an earlier spike, and no campaign that could pause.
const SHORTEST_CAMPAIGN_DAYS: usize = 3;

/// A negative binomial: a Poisson count whose rate is uncertain by `spread`.
pub struct Forecast {
    pub mean: f64,
    spread: f64,
}

/// One way in which the use of a code may rise and fall.
struct Course {
    odds: f64,
    /// On each day, a factor on the code's usual share.
    levels: [f64; DAYS],
}

/// A course, held against the baseline.
struct Fit {
    log_odds: f64,
    /// The code's share of the others on each day.
    shares: [f64; DAYS],
}

/// The days from which a forecast learns.
struct Baseline<'a> {
    history: &'a History,
    days: Range<usize>,
    days_in_use: usize,
    /// The other buyers of an average day.
    usual_others: f64,
    /// The buyers of an average day on which the code had any.
    usual_buyers: f64,
    /// What each buyer proves, from 0 to 1.
    proof: f64,
    /// What all of them prove, plus one for the first guess.
    evidence: f64,
}

impl Forecast {
    pub fn new(history: &History, span: Span, other_buyers: u32) -> Self {
        let (length, window) = (span.length(), 0..span.days());
        let baseline = Baseline::new(history, history.baseline(window.end));
        // One more a day, so that a code which has the event to itself is judged by its own rate.
        let exposure = f64::from(other_buyers) + length;
        let exposure = exposure.max(SLOW_DAY * baseline.usual_others * length);
        if baseline.days.is_empty() {
            let mean = (LAUNCH_SHARE * exposure).max(LAUNCH_BUYERS * length);
            return Self { mean, spread: LAUNCH_SPREAD };
        }

        let fits = Vec::from_iter(baseline.courses().iter().map(|course| baseline.fit(course)));
        let best = fits.iter().max_by(|a, b| a.log_odds.total_cmp(&b.log_odds));
        let top = best.map_or(0.0, |fit| fit.log_odds);
        let in_window = history.exposure(&[1.0; DAYS], &window);
        let (mut total, mut shares, mut squares) = (0.0, 0.0, 0.0);
        for fit in &fits {
            let belief = (fit.log_odds - top).exp();
            let share = history.exposure(&fit.shares, &window) / in_window;
            total += belief;
            shares += belief * share;
            squares += belief * share.powi(2);
        }
        let share = shares / total;
        // Where the courses disagree, or few buyers back them, the forecast is wider.
        let unsure = squares / total / share.powi(2) * (1.0 + 1.0 / baseline.evidence) - 1.0;
        let own = best.map_or(USUAL_SPREAD, |fit| baseline.spread(fit)) / length.max(1.0);
        Self { mean: share * exposure, spread: unsure + own }
    }

    pub fn chance_of(&self, at_least: u32) -> f64 {
        let size = 1.0 / self.spread;
        checked_beta_reg(at_least.into(), size, self.mean / (self.mean + size)).unwrap_or(1.0)
    }
}

impl<'a> Baseline<'a> {
    fn new(history: &'a History, days: Range<usize>) -> Self {
        let days_in_use = days.clone().filter(|day| history.buyers[*day] > 0).count();
        let buyers = sum(&history.buyers, &days);
        let usual_buyers = buyers / days_in_use.max(1) as f64;
        let usual_others = sum(&history.others, &days) / days.len().max(1) as f64 + 1.0;
        let proof = 1.0 / (1.0 + usual_buyers / BUYERS_OF_PROOF);
        let evidence = 1.0 + proof * buyers;
        Self { history, days, days_in_use, usual_others, usual_buyers, proof, evidence }
    }

    fn courses(&self) -> Vec<Course> {
        let mut courses = Vec::new();
        for (odds, pause) in self.pauses() {
            // A launch before the baseline has all but faded, so one kind will do.
            let launches: &[_] = if pause.start > DAYS { &[(1.0, 1.0)] } else { &LAUNCHES };
            for (chance, height) in launches {
                let (odds, levels) = (odds * chance, self.levels(&pause, *height));
                courses.push(Course { odds, levels });
                courses.extend((0..7).map(|peak| Course {
                    odds: odds * PEAK_ODDS,
                    levels: std::array::from_fn(|day| levels[day] * PEAK[(day + peak) % 7]),
                }));
            }
        }
        courses
    }

    /// The stretches in which the code may have been out of service, each with its odds.
    /// A code that has lain unused for long has none: its first buyers may come from a leak.
    fn pauses(&self) -> Vec<(f64, Range<usize>)> {
        let age = self.history.days;
        let (mut pauses, mut start) = (vec![(1.0, age..age)], self.days.start);
        for run in self.history.buyers[self.days.clone()].split(|buyers| *buyers > 0) {
            let unused = start..start + run.len();
            start = unused.end + 1;
            if unused.end == age && (1..=LEAD_DAYS).contains(&run.len()) {
                pauses.push((LEAD_ODDS, unused));
            } else if run.len() >= SHORTEST_PAUSE_DAYS && self.days_in_use >= SHORTEST_CAMPAIGN_DAYS
            {
                pauses.push((PAUSE_ODDS, unused));
            }
        }
        pauses
    }

    /// Of a code that is launched with that height after the pause.
    fn levels(&self, pause: &Range<usize>, height: f64) -> [f64; DAYS] {
        let History { buyers, days: age, .. } = self.history;
        let mut levels = std::array::from_fn(|day| match pause.start.checked_sub(day + 1) {
            Some(since) => 1.0 + (height - 1.0) * (-(since as f64) / LAUNCH_FADES_IN_DAYS).exp(),
            None => f64::from((pause.end..*age).contains(&day)),
        });
        // The first day may have had only an hour or two of the campaign.
        let first = pause.start.saturating_sub(1);
        if self.days.contains(&first) {
            let part = (f64::from(buyers[first]) + 0.5) / (f64::from(buyers[first - 1]) + 0.5);
            levels[first] *= part.min(1.0);
        }
        levels
    }

    /// The buyers are taken as Poisson counts, and the usual share as exponential around a guess.
    fn fit(&self, Course { odds, levels }: &Course) -> Fit {
        // The first guess must not drag down a code that is plainly more popular.
        let guess = FIRST_SHARE.max(self.usual_buyers.max(1.0) / self.usual_others);
        let buyers = |day: usize| f64::from(self.history.buyers[day]);
        let in_use = self.days.clone().filter(|day| buyers(*day) > 0.0);
        let matched: f64 = in_use.map(|day| buyers(day) * levels[day].ln()).sum();
        let exposure = 1.0 / guess + self.proof * self.history.exposure(levels, &self.days);
        let share = self.evidence / exposure;
        Fit {
            log_odds: odds.ln() + self.proof * matched - self.evidence * exposure.ln(),
            shares: levels.map(|level| level * share),
        }
    }

    /// How much the share varies from day to day, beyond chance and beyond its course.
    fn spread(&self, fit: &Fit) -> f64 {
        // As if some days had shown the usual spread.
        const USUAL_WEIGHT: f64 = 100.0;
        let (mut excess, mut weight) = (USUAL_SPREAD * USUAL_WEIGHT, USUAL_WEIGHT);
        for day in self.days.clone() {
            let expected = self.history.exposure(&fit.shares, &(day..day + 1));
            // One earlier spike must not excuse the next.
            let found = f64::from(self.history.buyers[day]).min(3.0 * expected + 3.0);
            excess += (found - expected).powi(2) - expected * (1.0 + fit.shares[day]);
            weight += expected.powi(2);
        }
        (excess / weight).max(USUAL_SPREAD)
    }
}

impl History {
    /// The other buyers of those days and one more for each, times that day's factor.
    fn exposure(&self, factors: &[f64; DAYS], days: &Range<usize>) -> f64 {
        days.clone().map(|day| factors[day] * (f64::from(self.others[day]) + 1.0)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_is_that_of_a_negative_binomial() {
        // With size 1 it is geometric: (mean ÷ (mean + 1)) to the power of k.
        let forecast = Forecast { mean: 3.0, spread: 1.0 };
        assert!((forecast.chance_of(5) - 0.75_f64.powi(5)).abs() < 1e-12);
        assert_eq!(forecast.chance_of(0), 1.0);
    }
}
