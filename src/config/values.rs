//! What a setting's value may be. Those that can hold a secret are never quoted in an error.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use secrecy::SecretString;
use strum::VariantNames;
use url::Url;

use crate::domain::excerpt;

pub fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().map_err(|error| anyhow!("{} is not valid: {error}", excerpt(text)))
}

pub fn checked_as<T: FromStr<Err: Display> + Display>(text: &str) -> Result<String> {
    Ok(parsed::<T>(text)?.to_string())
}

pub fn choice<T: FromStr + VariantNames>(text: &str) -> Result<T> {
    text.parse().map_err(|_| anyhow!("{} is not one of {}", excerpt(text), T::VARIANTS.join(", ")))
}

pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T> + Clone
where
    T: FromStr<Err: Display> + PartialOrd + Display + Clone,
{
    move |text| match parsed(text)? {
        value if range.contains(&value) => Ok(value),
        _ => bail!("must be between {} and {}", range.start(), range.end()),
    }
}

pub fn seconds(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<Duration> + Clone {
    move |text| within(range.clone())(text).map(Duration::from_secs)
}

/// A secret that callers present, so it must be beyond guessing.
pub fn token(text: &str) -> Result<SecretString> {
    if text.len() < 24 {
        bail!("must have 24 characters or more");
    }
    Ok(text.into())
}

/// An address that is, or holds, a credential.
pub fn secret_address(schemes: &'static [&str]) -> impl Fn(&str) -> Result<Url> + Clone {
    move |text| match Url::parse(text) {
        Ok(url) if schemes.contains(&url.scheme()) && url.has_host() => Ok(url),
        _ => bail!("must be an address that starts with {}://", schemes.join(":// or ")),
    }
}

pub fn web_address(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.context("must be an address that starts with https:// or http://")?;
    if !url.username().is_empty() || url.password().is_some() {
        bail!("must not hold a user name or password");
    }
    Ok(url)
}
