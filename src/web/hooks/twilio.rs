//! Twilio's signed callbacks: what became of a message, and replies such as STOP.

use axum::Form;
use axum::extract::{FromRequest, Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use crate::channels::{Fault, sms};
use crate::domain::{Personal, Problem, say};
use crate::nudges::hear_of_sms;
use crate::web::Site;

const STOP_WORDS: [&str; 8] =
    ["stop", "stopall", "stopp", "unsubscribe", "cancel", "end", "quit", "revoke"];

type Refusal = (StatusCode, &'static str);

/// A callback whose signature holds.
pub struct Callback(Vec<(String, String)>);

impl Callback {
    fn get(&self, name: &str) -> &str {
        self.0.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value)
    }
}

impl FromRequest<Site> for Callback {
    type Rejection = Refusal;

    async fn from_request(request: Request, site: &Site) -> Result<Self, Refusal> {
        let refusal = (StatusCode::FORBIDDEN, "This is not signed by Twilio for PUBLIC_URL.\n");
        let url = format!("{}{}", site.config.http.public_url, request.uri());
        let signature = request.headers().get("x-twilio-signature").cloned().ok_or(refusal)?;
        let Form(fields) =
            Form::<Vec<_>>::from_request(request, site).await.map_err(|_| refusal)?;
        let account = site.config.nudges.sms.as_ref().ok_or(refusal)?;
        let is_signed =
            sms::is_signed(account, &url, &fields, signature.to_str().unwrap_or_default());
        is_signed.then_some(Self(fields)).ok_or(refusal)
    }
}

pub async fn status(
    State(site): State<Site>,
    Path(delivery): Path<i64>,
    callback: Callback,
) -> Result<StatusCode, Refusal> {
    let outcome = match callback.get("MessageStatus") {
        "sent" | "delivered" => Ok(()),
        "failed" | "undelivered" => {
            let code = callback.get("ErrorCode").parse().unwrap_or(0);
            // Twilio has tried its best, so this message is not sent by SMS again.
            let fault = Some(sms::fault_of(code)).filter(|fault| *fault != Fault::Outage);
            Err(fault
                .unwrap_or(Fault::Refused)
                .because(say!(twilio_reported, code = code.to_string())))
        }
        _ => return Ok(StatusCode::NO_CONTENT),
    };
    let to = Personal::from(callback.get("To").to_owned());
    hear_of_sms(&site.services.nudges, delivery, &to, outcome).await.map_err(unwritable)?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn inbound(
    State(site): State<Site>,
    callback: Callback,
) -> Result<impl IntoResponse, Refusal> {
    let word = Some(callback.get("OptOutType"))
        .filter(|kind| !kind.is_empty())
        .unwrap_or(callback.get("Body"));
    let word = word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let is_stop = STOP_WORDS.contains(&word.as_str());
    if is_stop || word == "start" || word == "unstop" {
        let from = Personal::from(callback.get("From").to_owned());
        site.services.nudges.set_stopped(&from, is_stop).await.map_err(unwritable)?;
    }
    Ok(([(CONTENT_TYPE, "text/xml")], "<Response/>"))
}

fn unwritable(_: Problem) -> Refusal {
    (StatusCode::SERVICE_UNAVAILABLE, "The database cannot be written.\n")
}
