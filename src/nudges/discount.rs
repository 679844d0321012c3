//! One single-use voucher for each recipient, made just before their message.

use serde_json::json;

use super::compose::VOUCHER_CODE_CHARS;
use super::outbox::Delivery;
use super::{Courier, Nudge};
use crate::clock::{self, DAY};
use crate::domain::{Code, Id, Personal, Problem, Result, say, token};
use crate::plan::campaign::Discount;
use crate::pretix::{Answer, Method, Path, Request};

impl Courier {
    /// The code follows from the delivery and is unique in pretix, so no retry can make a second.
    pub(super) async fn voucher(
        &self,
        nudge: &Nudge,
        discount: &Discount,
        delivery: &Delivery,
    ) -> Result<(Id, Personal)> {
        let signature =
            token::sign(&self.nudges.secret, &format!("voucher {} {}", nudge.id, delivery.subject));
        let code = token::spell(signature.get(..VOUCHER_CODE_CHARS).unwrap_or_default());
        if let Some(id) = delivery.voucher {
            return Ok((id, code.into()));
        }
        let path = Path::event(&nudge.terms.criteria.event.slug).join("vouchers");
        let body = json!({
            "code": code,
            "price_mode": "percent",
            "value": discount.percent,
            "budget": discount.budget,
            "max_usages": 1,
            "valid_until": clock::now().plus(DAY * discount.valid_days.into()).rfc3339(),
            "block_quota": false,
            "allow_ignore_quota": false,
            "show_hidden_items": false,
            "tag": format!("nudge-{}", nudge.id),
        });
        let request = Request { method: Method::Post, path: path.clone(), body };
        let (created, problem) = match self.writer.send(&request, &token::random_secret()?).await {
            Answer::Accepted(created) => (Some(created), None),
            answer => {
                let earlier = self.nudges.reader.page(&path.with("code", &code), 1).await?;
                let problem =
                    if let Answer::Refused(problem) = answer { Some(problem) } else { None };
                (earlier.results.into_iter().next(), problem)
            }
        };
        let id = created.and_then(|voucher| voucher["id"].as_u64()).ok_or_else(|| {
            problem.unwrap_or_else(|| Problem::new(Code::PretixUnavailable, say!(voucher_not_made)))
        })?;
        Ok((Id(id), code.into()))
    }
}
