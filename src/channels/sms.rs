//! Twilio's message API, and the signature of its callbacks.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use reqwest::header::CONTENT_TYPE;
use secrecy::ExposeSecret;
use serde_json::Value;
use sha1::Sha1;
use url::form_urlencoded::Serializer;

use super::{Fault, Outcome};
use crate::config::SmsConfig;
use crate::domain::{Personal, say, token};

pub const MOST_CHARS: usize = 1600;

pub struct Twilio {
    config: SmsConfig,
    client: reqwest::Client,
}

impl Twilio {
    pub fn new(config: &SmsConfig) -> reqwest::Result<Self> {
        Ok(Self { config: config.clone(), client: super::client()? })
    }

    pub async fn send(&self, to: &Personal, text: &str, status_url: &str) -> Outcome {
        let SmsConfig { base_url, account, token, from } = &self.config;
        let is_service = from.starts_with("MG") && from.len() == 34;
        let sender = if is_service { "MessagingServiceSid" } else { "From" };
        let fields =
            [("To", to.reveal()), (sender, from), ("Body", text), ("StatusCallback", status_url)];
        let form = Serializer::new(String::new()).extend_pairs(fields).finish();
        let request = self
            .client
            .post(format!("{base_url}/2010-04-01/Accounts/{account}/Messages.json"))
            .basic_auth(account, Some(token.expose_secret()))
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        let answer = super::post(request.body(form), "Twilio".into()).await?;
        let status = answer.status().as_u16();
        let body = answer.bytes().await.unwrap_or_default();
        let body: Value = serde_json::from_slice(&body).unwrap_or_default();
        let code = body["code"].as_u64().unwrap_or(status.into());
        let fault = match status {
            200 | 201 if body["sid"].is_string() => return Ok(()),
            400 => fault_of(code),
            300..=499 => Fault::Outage,
            _ => Fault::Unknown,
        };
        Err(fault.because(say!(twilio_answered, code = code.to_string())))
    }
}

/// By Twilio's error code, from an answer or from a status callback.
pub fn fault_of(code: u64) -> Fault {
    match code {
        21610 => Fault::OptedOut,
        21211 | 21614 | 30005 | 30006 => Fault::Undeliverable,
        // The account or its sender is at fault.
        20429 | 21212 | 21606 | 21609 | 21659 | 21701 => Fault::Outage,
        _ => Fault::Refused,
    }
}

/// Whether Twilio sent these fields to `url`.
pub fn is_signed(
    config: &SmsConfig,
    url: &str,
    fields: &[(String, String)],
    signature: &str,
) -> bool {
    let mut sorted: Vec<_> = fields.iter().collect();
    sorted.sort();
    sorted.dedup();
    Hmac::<Sha1>::new_from_slice(config.token.expose_secret().as_bytes()).is_ok_and(|mac| {
        let mac = sorted.iter().fold(mac.chain_update(url), |mac, (name, value)| {
            mac.chain_update(name).chain_update(value)
        });
        token::same_secret(&BASE64_STANDARD.encode(mac.finalize().into_bytes()), signature)
    })
}

/// In how many parts a text is sent and billed.
pub fn segments(text: &str) -> usize {
    let septets = |c: char| match c {
        '^' | '{' | '}' | '\\' | '[' | '~' | ']' | '|' | '€' | '\u{c}' => Some(2),
        '`' => None,
        ' '..='z' | '\n' | '\r' => Some(1),
        _ => "£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà".contains(c).then_some(1),
    };
    let (widths, alone, joined): (Vec<usize>, _, _) = match text.chars().map(septets).collect() {
        Some(widths) => (widths, 160, 153),
        None => (text.chars().map(char::len_utf16).collect(), 70, 67),
    };
    if widths.iter().sum::<usize>() <= alone {
        return 1;
    }
    // A character of two units is never split between parts.
    let fill = |(parts, used), width| {
        if used + width > joined { (parts + 1, width) } else { (parts, used + width) }
    };
    widths.into_iter().fold((1, 0), fill).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_follow_the_alphabet() {
        for (letter, times, parts) in [
            ("ü", 160, 1),
            ("a", 161, 2),
            ("a", 306, 2),
            ("a", 307, 3),
            ("€", 80, 1),
            ("€", 153, 3),
            ("ł", 70, 1),
            ("ł", 71, 2),
            ("🎉", 35, 1),
            ("🎉", 67, 3),
        ] {
            assert_eq!(segments(&letter.repeat(times)), parts, "{times} × {letter}");
        }
    }
}
