use crate::domain::{Text, say};
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{mail_link, yes};

/// pretix takes no other names through its API than `admin` and those under `api:`.
const OUR_BLOCK: &str = "api:agent";

struct Ticket {
    event: Event,
    position: Found<Position>,
    order: Found<Order>,
}

impl Ticket {
    async fn load(cx: &Context, slug: &EventSlug, id: Id) -> Result<Self> {
        let event = cx.event(slug).await?;
        let (position, order) = event.ticket(id).await?;
        Ok(Self { event, position, order })
    }

    /// A part that says whose ticket it is.
    async fn part(&self, summary: Text, watched: &[&str]) -> Result<Part> {
        let Self { event, position, order } = self;
        let holder = if position.attendee_name.is_empty() {
            order.buyer_name()
        } else {
            position.attendee_name.clone()
        };
        Ok(Part::on(event, position, summary)
            .targeting(order.path.key(position.id))
            .check(Check::fields(
                position,
                &[watched, &["item", "subevent", "attendee_name"]].concat(),
            ))
            .fact(say!(ticket), event.names(vec![position.subevent]).await?.ticket(position))
            .when(!holder.is_empty(), |part| part.fact(say!(holder), &holder)))
    }

    /// A POST to one of the ticket's own endpoints, which changes `field`.
    fn step(
        &self,
        title: fn(Text) -> Text,
        endpoint: &'static str,
        fields: Fields,
        field: &str,
    ) -> Result<Step> {
        let path = &self.position.path;
        Ok(Step::post(title(self.position.title()), path.join(endpoint), fields)?
            .witnessed_by(Probe::object(path, &[field]))
            .reports(Verb::Updated, Position::NOUN, &["id", "order", "positionid", "blocked"]))
    }

    fn blocks(&self) -> &[String] {
        self.position.blocked.as_deref().unwrap_or_default()
    }

    fn block_named(&self, name: &str) -> Fields<'_> {
        Fields::new(&self.event.locale).technical("name", name)
    }

    /// Why the door would turn it away, as far as reads can tell.
    fn refusal_at(&self, list: &CheckinList) -> Option<String> {
        let Self { position, order, .. } = self;
        let may_be_unpaid = order.status == OrderStatus::Pending
            && !order.require_approval
            && (order.valid_if_pending || list.include_pending);
        let last = position
            .checkins
            .iter()
            .filter(|scan| scan.list == list.id)
            .max_by_key(|scan| scan.datetime.at);
        let may_enter = list.allow_multiple_entries
            || last.is_none_or(|scan| scan.direction == "exit" && list.allow_entry_after_exit);
        let now = crate::clock::now().timestamp();
        Some(match () {
            _ if order.status != OrderStatus::Paid && !may_be_unpaid => {
                format!("its order is {}", order.status)
            }
            _ if !self.blocks().is_empty() => "it is blocked".to_owned(),
            _ if !list.all_products && !list.limit_products.contains(&position.item) => {
                "the list does not admit its product".to_owned()
            }
            _ if list.subevent.is_some_and(|date| Some(date) != position.subevent) => {
                "it is for another date".to_owned()
            }
            _ if position.valid_from.as_ref().is_some_and(|start| now < start.at) => {
                "it is not valid yet".to_owned()
            }
            _ if position.valid_until.as_ref().is_some_and(|end| end.at < now) => {
                "it is no longer valid".to_owned()
            }
            _ if !may_enter => "it is checked in already".to_owned(),
            _ => return None,
        })
    }
}

/// Check a ticket in by hand, as if it had been scanned. Refused if the door would refuse it.
#[derive(Deserialize, JsonSchema)]
pub struct CheckInArgs {
    event: EventSlug,
    /// List id.
    checkin_list_id: Id,
    /// The ticket's id.
    position_id: Id,
}

pub async fn check_in(cx: Context, args: CheckInArgs) -> Result<Part> {
    let ticket = Ticket::load(&cx, &args.event, args.position_id).await?;
    let Ticket { event, position, order } = &ticket;
    let list = event.find::<CheckinList>(args.checkin_list_id).await?;
    if let Some(cause) = ticket.refusal_at(&list) {
        return Err(Problem::conflict(format!("The door refuses {}: {cause}.", position.title())));
    }
    let names = event.names(Vec::new()).await?;
    if names.item(position.item).is_some_and(|item| item.rules.media_policy.is_some()) {
        return Err(crate::shop::unsupported(say!(unsupported_media_exchange)));
    }
    let has_rules = list.raw["rules"].as_object().is_some_and(|rules| !rules.is_empty());
    let title = say!(check_in_at, ticket = position.title(), list = list.name);
    let fields = Fields::new(&event.locale)
        .technical("type", "entry")
        .technical("force", false)
        .technical("ignore_unpaid", list.include_pending)
        .technical("questions_supported", false);
    let step = Step::post(
        title.clone(),
        list.path.join("positions").key(position.id).join("redeem"),
        fields,
    )?
    .witnessed_by(Probe::object(&position.path, &["checkins.id"]))
    .reports(Verb::Created, "check-in", &["status"])
    .telling("position_id", position.id.0);
    let part = ticket.part(title + ".", &["checkins.id", "blocked"]).await?;
    Ok(part
        .check(Check::fields(order, &["status"]))
        .step(step)
        .when(has_rules, |part| part.caution(Caution::DoorHasRules))
        .irreversible(say!(check_in_is_final)))
}

/// Make the door refuse one ticket, such as a lost or stolen one. Its order stays as it is.
#[derive(Deserialize, JsonSchema)]
pub struct BlockArgs {
    event: EventSlug,
    /// The ticket's id.
    position_id: Id,
}

pub async fn block(cx: Context, args: BlockArgs) -> Result<Part> {
    let ticket = Ticket::load(&cx, &args.event, args.position_id).await?;
    if ticket.blocks().iter().any(|block| block == OUR_BLOCK) {
        return Err(already_so(&ticket.position.title()));
    }
    let step = ticket.step(
        |ticket| say!(block_ticket, ticket),
        "add_block",
        ticket.block_named(OUR_BLOCK),
        "blocked",
    )?;
    let before = if ticket.blocks().is_empty() { say!(not_blocked) } else { say!(blocked) };
    Ok(ticket
        .part(step.title.clone() + ".", &["blocked"])
        .await?
        .outcome(say!(at_the_door), before, say!(blocked))
        .step(step))
}

/// Let the door accept a blocked ticket again. This lifts blocks set by people too.
#[derive(Deserialize, JsonSchema)]
pub struct UnblockArgs {
    event: EventSlug,
    /// The ticket's id.
    position_id: Id,
}

pub async fn unblock(cx: Context, args: UnblockArgs) -> Result<Part> {
    let ticket = Ticket::load(&cx, &args.event, args.position_id).await?;
    let (title, blocks) = (ticket.position.title(), ticket.blocks());
    if blocks.is_empty() {
        return Err(Problem::conflict(format!("The {title} is not blocked."))
            .next("No further call is needed."));
    }
    if blocks.iter().any(|block| block != "admin" && !block.starts_with("api:")) {
        return Err(Problem::not_allowed(say!(blocked_by_plugin, title)));
    }
    let mut part = ticket
        .part(say!(unblock_ticket, ticket = title) + ".", &["blocked"])
        .await?
        .outcome(say!(blocked_by), blocks.join(", "), say!(nothing));
    for block in blocks {
        part = part.step(ticket.step(
            |ticket| say!(unblock_ticket, ticket),
            "remove_block",
            ticket.block_named(block),
            "blocked",
        )?);
    }
    Ok(part)
}

/// Give one ticket a new barcode, so that a lost or copied one stops working.
#[derive(Deserialize, JsonSchema)]
pub struct ReissueArgs {
    event: EventSlug,
    /// The ticket's id.
    position_id: Id,
    /// Mail the buyer the link to the new one.
    #[serde(default = "yes")]
    send_email: bool,
}

pub async fn reissue(cx: Context, args: ReissueArgs) -> Result<Part> {
    let ticket = Ticket::load(&cx, &args.event, args.position_id).await?;
    let Ticket { event, order, .. } = &ticket;
    let step = ticket.step(
        |ticket| say!(new_barcode, ticket),
        "regenerate_secrets",
        Fields::new(&event.locale),
        "secret",
    )?;
    let part = ticket
        .part(step.title.clone() + ".", &[])
        .await?
        .step(step)
        .irreversible(say!(old_barcode_stops))
        .when(!ticket.blocks().is_empty(), |part| part.note(say!(ticket_stays_blocked)));
    if !args.send_email || order.email.is_empty() {
        return Ok(part);
    }
    mail_link(part.check(Check::fields(order, &["email"])), event, order)
}
