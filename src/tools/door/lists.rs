use crate::domain::say;
use crate::toolkit::prelude::*;

/// List an event's check-in lists, one for each entrance, with how many are checked in.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<CheckinList>> {
    cx.list(&args.event).await
}

#[derive(Deserialize, JsonSchema)]
struct Admission {
    /// Admits every product.
    all_products: Option<bool>,
    /// Or only these product ids.
    limit_products: Option<Vec<Id>>,
    /// Only this date.
    subevent: Option<Id>,
    /// Admits unpaid orders.
    include_pending: Option<bool>,
}

impl Admission {
    async fn add_to<'a>(
        self,
        fields: Fields<'a>,
        event: &Event,
        name: Option<String>,
    ) -> Result<Fields<'a>> {
        let is_limited = self.limit_products.as_ref().map(|products| !products.is_empty());
        if self.all_products == Some(true) && is_limited == Some(true) {
            return Err(Problem::invalid("Give all_products or limit_products, not both."));
        }
        let products = fields.products("limit_products", &self.limit_products);
        let old_date = fields.resulting("subevent").as_u64().map(Id);
        let dates = old_date.into_iter().chain(self.subevent);
        let (items, dates) =
            tokio::try_join!(event.products(&products), event.dates(dates.collect()))?;
        Ok(fields
            .label("name", say!(name), name)
            .plain(
                "all_products",
                say!(all_products),
                self.all_products.or(is_limited.map(|limited| !limited)),
            )
            .references("limit_products", say!(products), self.limit_products, &items)
            .reference("subevent", say!(date), self.subevent, &dates)
            .plain("include_pending", say!(admits_unpaid_orders), self.include_pending))
    }
}

/// Add a check-in list for an entrance. It admits all products unless you limit it.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Its name.
    #[schemars(length(max = 190))]
    name: String,
    #[serde(flatten)]
    admission: Admission,
}

pub async fn create(cx: Context, mut args: CreateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    args.admission.limit_products.get_or_insert_default();
    args.admission.include_pending.get_or_insert(false);
    let fields = args.admission.add_to(cx.fields(&event), &event, Some(args.name.clone())).await?;
    Part::create::<CheckinList>(&event, args.name.trim(), fields)
}

/// Change whom a check-in list admits. Scanners follow at their next sync.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Its id.
    checkin_list_id: Id,
    /// Its name.
    #[schemars(length(max = 190))]
    name: Option<String>,
    #[serde(flatten)]
    admission: Admission,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let list = event.find::<CheckinList>(args.checkin_list_id).await?;
    Part::update(
        &event,
        &list,
        args.admission.add_to(cx.changes(&event, &list), &event, args.name).await?,
    )
}

/// Delete a check-in list and every scan recorded on it.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
    /// Its id.
    checkin_list_id: Id,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let list = event.find::<CheckinList>(args.checkin_list_id).await?;
    Ok(Part::delete(&event, &list, &["name", "checkin_count"])
        .fact(say!(checked_in), list.checkin_count.unwrap_or_default().to_string())
        .irreversible(say!(scans_are_deleted)))
}
