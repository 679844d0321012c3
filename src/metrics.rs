//! What this process has counted since it started. Labels hold no caller's text.

use std::sync::LazyLock;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub static METRICS: LazyLock<Metrics> = LazyLock::new(|| Metrics {
    requests: Family::default(),
    calls: Family::default(),
    pretix_answers: Family::default(),
    call_seconds: Histogram::new(exponential_buckets(0.001, 4.0, 9)),
    pretix_seconds: Histogram::new(exponential_buckets(0.016, 2.0, 11)),
});

type Counters<const LABELS: usize> = Family<[(&'static str, String); LABELS], Counter>;

pub struct Metrics {
    requests: Counters<2>,
    calls: Counters<2>,
    pretix_answers: Counters<1>,
    call_seconds: Histogram,
    pretix_seconds: Histogram,
}

impl Metrics {
    pub fn count_request(&self, route: &str, status: u16) {
        self.requests
            .get_or_create(&[("route", route.to_owned()), ("status", status.to_string())])
            .inc();
    }

    pub fn count_call(&self, tool: &'static str, outcome: String, took: Duration) {
        self.calls.get_or_create(&[("tool", tool.to_owned()), ("outcome", outcome)]).inc();
        self.call_seconds.observe(took.as_secs_f64());
    }

    pub fn count_pretix(&self, status: Option<u16>, took: Duration) {
        let status = status.map_or_else(|| "none".to_owned(), |status| status.to_string());
        self.pretix_answers.get_or_create(&[("status", status)]).inc();
        self.pretix_seconds.observe(took.as_secs_f64());
    }

    pub fn registry(&self) -> Registry {
        let mut all = Registry::with_prefix("pretix_mcp");
        all.register("http_requests", "Requests answered", self.requests.clone());
        all.register("tool_calls", "Tool calls, ok or by error code", self.calls.clone());
        all.register("tool_call_seconds", "Time to answer a tool call", self.call_seconds.clone());
        all.register("pretix_requests", "Requests to pretix", self.pretix_answers.clone());
        all.register(
            "pretix_request_seconds",
            "Time that pretix took",
            self.pretix_seconds.clone(),
        );
        all
    }
}
