//! The one place that reads the time. The database stores it as Unix milliseconds.

use std::time::Duration;

use jiff::Timestamp;

pub const HOUR: Duration = Duration::from_secs(3600);
pub const DAY: Duration = Duration::from_secs(24 * 3600);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
#[sqlx(transparent)]
pub struct Millis(i64);

pub fn now() -> Millis {
    #[cfg(test)]
    if let Some(set) = SET.get() {
        return set;
    }
    Timestamp::now().into()
}

#[cfg(test)]
thread_local!(static SET: std::cell::Cell<Option<Millis>> = const { std::cell::Cell::new(None) });

/// Stops the clock at that time for one test, whose tasks all run on its own thread.
#[cfg(test)]
pub fn set(now: Millis) {
    SET.set(Some(now));
}

impl Millis {
    pub const fn from_unix(millis: i64) -> Self {
        Self(millis)
    }

    pub fn plus(self, span: Duration) -> Self {
        Self(self.0.saturating_add(whole_millis(span)))
    }

    pub fn minus(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(whole_millis(span)))
    }

    /// Zero when `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(u64::try_from(self.0.saturating_sub(earlier.0)).unwrap_or(0))
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or(Timestamp::MAX)
    }

    /// RFC 3339 in UTC, to the second.
    pub fn rfc3339(self) -> String {
        format!("{:.0}", self.timestamp())
    }
}

impl From<Timestamp> for Millis {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.as_millisecond())
    }
}

fn whole_millis(span: Duration) -> i64 {
    i64::try_from(span.as_millis()).unwrap_or(i64::MAX)
}
