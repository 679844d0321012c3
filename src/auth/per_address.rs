//! A rate limit for callers who are known only by their address.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

const BAD_TOKENS_A_MINUTE: NonZeroU32 = NonZeroU32::MIN.saturating_add(59);
const PASSKEY_SIGN_INS_A_MINUTE: NonZeroU32 = NonZeroU32::MIN.saturating_add(19);

pub struct PerAddress(DefaultKeyedRateLimiter<IpAddr>);

impl PerAddress {
    pub fn new(quota: Quota) -> Self {
        Self(RateLimiter::keyed(quota))
    }

    pub fn of_bad_tokens() -> Self {
        Self::new(Quota::per_minute(BAD_TOKENS_A_MINUTE))
    }

    pub fn of_passkey_sign_ins() -> Self {
        Self::new(Quota::per_minute(PASSKEY_SIGN_INS_A_MINUTE))
    }

    /// Fails with the time to wait.
    pub fn count(&self, address: IpAddr) -> Result<(), Duration> {
        if self.0.len().is_multiple_of(1024) {
            self.0.retain_recent();
        }
        self.0
            .check_key(&subscriber(address))
            .map_err(|until| until.wait_time_from(self.0.clock().now()))
    }
}

/// One IPv6 subscriber has a whole /64.
pub(super) fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(v6) => IpAddr::V6((v6.to_bits() >> 64 << 64).into()),
        v4 => v4,
    }
}
