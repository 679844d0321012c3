//! Getting one message out by email, SMS or Web Push, and saying honestly what became of it.

mod email;
pub mod push;
pub mod sms;

use std::time::Duration;

pub use self::email::Mailer;

use crate::domain::{Text, say};

const TIMEOUT: Duration = Duration::from_secs(60);

pub type Outcome = Result<(), Failure>;

pub struct Failure {
    pub fault: Fault,
    /// In our own words and codes: a provider's text can quote the recipient.
    pub cause: Text,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// Nothing left, and nothing will leave on this channel for a while.
    Outage,
    /// Nothing left; this message may get through later.
    Later,
    /// This message is not taken.
    Refused,
    /// Nothing will ever reach this address.
    Undeliverable,
    /// The recipient has told the provider to stop.
    OptedOut,
    /// It may have left, so it must not be sent again.
    Unknown,
}

impl Fault {
    pub fn because(self, cause: Text) -> Failure {
        Failure { fault: self, cause }
    }
}

/// Sends a request to `whom`. Only without a connection is it certain that nothing arrived.
async fn post(request: reqwest::RequestBuilder, whom: Text) -> Result<reqwest::Response, Failure> {
    request.timeout(TIMEOUT).send().await.map_err(|error| match error.is_connect() {
        true => Fault::Outage.because(say!(cannot_be_reached, whom)),
        false => Fault::Unknown.because(say!(did_not_answer, whom)),
    })
}

fn client() -> reqwest::Result<reqwest::Client> {
    let client = crate::outbound::client().connect_timeout(Duration::from_secs(10));
    // A request on a connection that the other side is just closing would have an unknown outcome.
    client.pool_idle_timeout(Duration::from_millis(1500)).build()
}
