//! Compares the spike detector with the rule "more than 3 times the average" on simulated shops.
//!
//! Both are asked every hour, as the watch asks. The seed is fixed; a number on the command line
//! replaces it.

use std::error::Error;
use std::time::Duration;

use pretix_mcp::detector::{DAYS, History, Thresholds, Traffic, Use};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Gamma, Poisson};
use statrs::distribution::DiscreteCDF;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Random = Xoshiro256PlusPlus;

const TRIALS: u32 = 4000;
/// Days of history, and three in which something may happen.
const HOURS: usize = (DAYS + 4) * 24;
const WEEKDAYS: [f64; 7] = [1.1, 1.0, 1.0, 1.1, 1.3, 0.8, 0.7];
/// The usual buyers a day of sparse and of busy codes.
const CODES: [(f64, f64); 2] = [(0.2, 2.0), (2.0, 30.0)];

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Quiet,
    Rush,
    Burst,
    Leak,
    SmallSpike,
    /// The days of a leak, without the leak.
    NoLeak,
}

impl Case {
    /// For how many days it is watched.
    fn days(self) -> usize {
        if matches!(self, Self::Leak | Self::NoLeak) { 3 } else { 1 }
    }
}

const CASES: [(Case, &str); 5] = [
    (Case::Quiet, "False alarms on a quiet day"),
    (Case::Rush, "False alarms in an 8× rush"),
    (Case::Burst, "Bursts caught (5×, and 8 or more extra buyers)"),
    (Case::Leak, "Three-day leaks at 3× caught"),
    (Case::SmallSpike, "One-day spikes at 3× caught"),
];

/// Buyers in each hour.
struct Shop {
    code: Vec<u32>,
    others: Vec<u32>,
    /// For how many hours the code has existed at the end.
    code_age: usize,
}

/// A code that runs for a while. Days count from the start of its campaign.
struct Campaign {
    length: i32,
    /// The last day of the simulation.
    today: i32,
    /// When the code was made.
    made: i32,
    /// When an earlier campaign of the same code and length began.
    earlier: Option<i32>,
    /// Each is a factor on the code's usual buyers.
    launch: f64,
    last_days: f64,
    weekly_peak: f64,
    peak_day: i32,
}

impl Campaign {
    /// It has run for at least `days`, of which the last is the one to be judged.
    fn draw(random: &mut Random, days: i32) -> Self {
        let length = random.random_range(14..=56);
        let (made, earlier) = match random.random_range(0..4) {
            0 => {
                let start = -length - random.random_range(7..=21);
                (start, Some(start))
            }
            1 => (-random.random_range(1..=14), None),
            _ => (0, None),
        };
        Self {
            length,
            today: random.random_range(days - 1..length),
            made,
            earlier,
            launch: between(random, 1.0, 3.0),
            last_days: between(random, 1.0, 2.0),
            weekly_peak: between(random, 1.0, 3.0),
            peak_day: random.random_range(0..7),
        }
    }

    fn factor(&self, days_ago: usize) -> f64 {
        let day = self.today - days_ago as i32;
        let mut runs = [0].into_iter().chain(self.earlier).map(|start| day - start);
        let Some(age) = runs.find(|age| (0..self.length).contains(age)) else { return 0.0 };
        let launch = 1.0 + (self.launch - 1.0) * (-f64::from(age) / 3.0).exp();
        let end = if age >= self.length - 2 { self.last_days } else { 1.0 };
        let weekly = match (day - self.peak_day).rem_euclid(7) {
            0 => self.weekly_peak,
            1 => self.weekly_peak.sqrt(),
            _ => 1.0,
        };
        launch * end * weekly
    }
}

fn between(random: &mut Random, low: f64, high: f64) -> f64 {
    random.random_range(low.ln()..high.ln()).exp()
}

/// A factor around 1.
fn mood(random: &mut Random, deviation: f64) -> Result<f64> {
    Ok(Gamma::new(deviation.powi(-2), deviation.powi(2))?.sample(random))
}

fn simulate(random: &mut Random, case: Case, rate: f64, has_campaigns: bool) -> Result<Shop> {
    let campaign = has_campaigns.then(|| Campaign::draw(random, case.days() as i32));
    let days = campaign.as_ref().map_or(365, |it| (it.today - it.made + 1) as usize);
    let other_rate = rate.max(2.0) * between(random, 4.0, 60.0);
    let mut shop = Shop { code: Vec::new(), others: Vec::new(), code_age: 24 * days };
    for day in 0..HOURS / 24 {
        let days_left = HOURS / 24 - day;
        let rush = if case == Case::Rush && days_left == 1 { 8.0 } else { 1.0 };
        let demand = WEEKDAYS[day % 7] * mood(random, 0.25)? * rush;
        let leak = match (case, days_left) {
            (Case::Leak, ..=3) | (Case::SmallSpike, 1) => 3.0,
            _ => 1.0,
        };
        let season = campaign.as_ref().map_or(1.0, |it| it.factor(days_left - 1));
        let own = rate * demand * mood(random, 0.25)? * leak * season;
        for hour in 0..24 {
            let share = if hour < 7 { 0.15 } else { 1.35 } / 24.0;
            let buyers = if own > 0.0 { Poisson::new(own * share)?.sample(random) } else { 0.0 };
            shop.code.push(buyers as u32);
            shop.others.push(Poisson::new(other_rate * demand * share)?.sample(random) as u32);
        }
    }
    if case == Case::Burst {
        for _ in 0..(4.0 * rate).ceil().max(8.0) as u32 {
            shop.code[HOURS - 1 - random.random_range(0..17)] += 1;
        }
    }
    Ok(shop)
}

/// Whether each of the two alarms at the end of that hour.
fn look(shop: &Shop, now: usize) -> [bool; 2] {
    let mut traffic = Traffic { daily: [0; DAYS], last_hour: shop.code[now] + shop.others[now] };
    let mut uses = Vec::new();
    for ago in 0..DAYS * 24 {
        traffic.daily[ago / 24] += shop.code[now - ago] + shop.others[now - ago];
        for _ in 0..shop.code[now - ago] {
            let age = Duration::from_secs(ago as u64 * 3600 + 1800);
            uses.push(Use { age, buyer: uses.len() as i64, tickets: 1 });
        }
    }
    let age = Duration::from_secs((shop.code_age + now + 1 - HOURS) as u64 * 3600);
    let verdict = History::new(&uses, &traffic, age, Thresholds::default()).verdict();
    [verdict.is_anomaly, verdict.ratio > 3.0]
}

/// In what share of the trials each raises an alert.
fn rates(
    random: &mut Random,
    case: Case,
    (low, high): (f64, f64),
    has_campaigns: bool,
) -> Result<[f64; 2]> {
    let first = HOURS - 24 * case.days();
    let mut alerts = [0_u32; 2];
    for _ in 0..TRIALS {
        let rate = between(random, low, high);
        let shop = simulate(random, case, rate, has_campaigns)?;
        let looks: Vec<[bool; 2]> = (first..HOURS).map(|now| look(&shop, now)).collect();
        for (rule, count) in alerts.iter_mut().enumerate() {
            *count += u32::from(looks.iter().any(|alarms| alarms[rule]));
        }
    }
    Ok(alerts.map(|count| 100.0 * f64::from(count) / f64::from(TRIALS)))
}

/// The share of three-day leaks that a test catches which knows the code's true rate and the
/// leak's days, faces no noise but Poisson's, and may be wrong in 0.5 % of cases.
fn ideal(low: f64, high: f64) -> Result<f64> {
    let mut caught = 0.0;
    for step in 0..100 {
        let usual = 3.0 * low * (high / low).powf((f64::from(step) + 0.5) / 100.0);
        let limit = statrs::distribution::Poisson::new(usual)?.inverse_cdf(0.995);
        caught += statrs::distribution::Poisson::new(3.0 * usual)?.sf(limit);
    }
    Ok(caught)
}

fn print_row(random: &mut Random, case: Case, title: &str, has_campaigns: bool) -> Result<()> {
    print!("| {title} |");
    for codes in CODES {
        let [ours, rule] = rates(random, case, codes, has_campaigns)?;
        print!(" {ours:.2} % | {rule:.2} % |");
    }
    println!();
    Ok(())
}

fn main() -> Result<()> {
    let seed = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(2027);
    let mut random = Random::seed_from_u64(seed);
    // Its own numbers, so that the shops of the other rows do not depend on it.
    let mut control = Random::seed_from_u64(!seed);
    for (kind, has_campaigns) in [("Steady codes", false), ("Codes in campaigns", true)] {
        println!(
            "| {kind} | Sparse: detector | Sparse: 3× rule | Busy: detector | Busy: 3× rule |"
        );
        println!("|---|---|---|---|---|");
        for (case, title) in CASES {
            print_row(&mut random, case, title, has_campaigns)?;
        }
        let title = "False alarms in three days without a leak";
        print_row(&mut control, Case::NoLeak, title, has_campaigns)?;
        println!();
    }
    let (low, high) = CODES[0];
    println!("An ideal test catches {:.0} % of the leaks of sparse codes.", ideal(low, high)?);
    Ok(())
}
