use serde_json::Value;

use crate::domain::{Text, say};
use crate::toolkit::prelude::*;

/// Set exactly which add-on categories buyers can choose from with a product. [] removes all.
#[derive(Deserialize, JsonSchema)]
pub struct SetArgs {
    event: EventSlug,
    /// Product id.
    item_id: Id,
    /// One entry per category.
    #[schemars(length(max = 50))]
    addons: Vec<Choice>,
}

#[derive(Deserialize, JsonSchema)]
struct Choice {
    /// Category id.
    addon_category: Id,
    /// Default 0.
    min_count: Option<u32>,
    /// Default 1.
    max_count: Option<u32>,
    /// They cost nothing extra.
    #[serde(default)]
    price_included: bool,
    /// The same one may be chosen twice.
    #[serde(default)]
    multi_allowed: bool,
}

pub async fn set(cx: Context, args: SetArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let (item, categories) =
        tokio::try_join!(event.find::<Item>(args.item_id), event.all::<Category>())?;
    let collection = item.path.join("addons");
    let existing = cx.reader().all(&collection).await?;
    let title = |id: &Value| {
        say!(addons_from, category = name_in(&categories, id.as_u64().map(Id)).unwrap_or_default())
    };
    let mut part = Part::on(&event, &item, say!(set_addons, product = item.title()))
        .check(Check::fields(&item, &["addons"]));
    for (position, choice) in args.addons.iter().enumerate() {
        let id = choice.addon_category;
        if args.addons.iter().take(position).any(|earlier| earlier.addon_category == id) {
            return Err(Problem::invalid(format!("addons: category {id} comes twice.")));
        }
        let title = title(&id.0.into());
        let old = existing.iter().find(|old| old["addon_category"] == id.0);
        let fields = choice.fields(
            Fields::new(&event.locale).known("addon_category", [id], &categories),
            old,
            position,
        )?;
        let step = match old {
            Some(old) if choice.is(old, position) => continue,
            Some(old) => fields.update("add-on", &title, &collection.key(&old["id"]))?.0,
            None => Step::post(
                say!(offer_addons, title),
                collection.clone(),
                fields.technical("addon_category", id.0),
            )?
            .witnessed_by(Probe::count(&collection))
            .reports(
                Verb::Created,
                "add-on",
                &["addon_category", "min_count", "max_count"],
            ),
        };
        part = part.step(step.labelled(&title));
    }
    let is_kept = |old: &&Value| {
        args.addons.iter().any(|choice| old["addon_category"] == choice.addon_category.0)
    };
    for old in existing.iter().filter(|old| !is_kept(old)) {
        let title = title(&old["addon_category"]);
        let step = Step::delete(say!(stop_offering_addons, title), &collection.key(&old["id"]))
            .reports(Verb::Deleted, "add-on", &[])
            .telling("addon_category", old["addon_category"].clone());
        part = part.outcome(title, say!(offered), say!(not_offered)).step(step);
    }
    if part.steps.is_empty() {
        return Err(already_so(&item.title()));
    }
    Ok(part)
}

impl Choice {
    fn values(&self, position: usize) -> [(&'static str, Text, Value); 5] {
        let least = self.min_count.unwrap_or(0);
        [
            ("min_count", say!(at_least), least.into()),
            ("max_count", say!(at_most), self.max_count.unwrap_or(least.max(1)).into()),
            ("price_included", say!(at_no_charge), self.price_included.into()),
            ("multi_allowed", say!(same_one_twice), self.multi_allowed.into()),
            ("position", say!(sort_order), position.into()),
        ]
    }

    fn is(&self, old: &Value, position: usize) -> bool {
        self.values(position).iter().all(|(key, _, value)| old[key] == *value)
    }

    /// pretix wants both counts in every request, so unchanged values are sent too.
    fn fields<'a>(
        &self,
        fields: Fields<'a>,
        old: Option<&'a Value>,
        position: usize,
    ) -> Result<Fields<'a>> {
        if self.max_count.is_some_and(|most| most < self.min_count.unwrap_or(0)) {
            return Err(Problem::invalid("addons: max_count is below min_count."));
        }
        let mut fields = match old {
            Some(old) => fields.changing(old),
            None => fields,
        };
        for (key, label, value) in self.values(position) {
            let is_minor = key == "position" || old.is_some_and(|old| old[key] == value);
            let (before, after) = (old.map(|old| Shown::plain(&old[key])), Shown::plain(&value));
            fields = fields
                .replace(key, label, value, before, after)
                .when(is_minor, |fields| fields.minor(key));
        }
        Ok(fields)
    }
}
