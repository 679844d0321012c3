use crate::domain::{Text, say};
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{mail_link, yes};

/// pretix takes no other names through its API than `admin` and those under `api:`.
const OUR_BLOCK: &str = "api:agent";

pub struct Ticket {
    pub event: Event,
    pub position: Found<Position>,
    pub order: Found<Order>,
}

impl Ticket {
    pub async fn load(cx: &Context, slug: &EventSlug, id: Id) -> Result<Self> {
        let event = cx.event(slug).await?;
        let (position, order) = event.ticket(id).await?;
        Ok(Self { event, position, order })
    }

    /// A part that says whose ticket it is.
    pub async fn part(&self, summary: Text, watched: &[&str]) -> Result<Part> {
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
            .fact(
                say!(ticket),
                event.names(vec![position.item], vec![position.subevent]).await?.ticket(position),
            )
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

    pub fn blocks(&self) -> &[String] {
        self.position.blocked.as_deref().unwrap_or_default()
    }

    fn block_named(&self, name: &str) -> Fields<'_> {
        Fields::new(&self.event.locale).technical("name", name)
    }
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
