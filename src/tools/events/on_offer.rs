//! Everything that publishing vouches for: shown to the approver, and held fixed until it runs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::settings::Labels;
use crate::actions::marks;
use crate::pretix::Locale;
use crate::toolkit::prelude::*;

/// These move as test buyers try the shop, or by themselves.
const NOT_AN_EDIT: &[&str] =
    &["redeemed", "budget_used", "last_modified", "valid_keys", "checkin_count", "position_count"];
const NO_PAYMENT: [&str; 9] = [
    "autocheckin",
    "badges",
    "checkinlists",
    "reports",
    "returnurl",
    "sendmail",
    "statistics",
    "ticketoutputpdf",
    "webcheckin",
];

pub struct OnOffer {
    pub quotas: Vec<Found<Quota>>,
    names: Names,
    taxes: Vec<Found<TaxRule>>,
    categories: Vec<Found<Category>>,
    dates: Vec<Found<Subevent>>,
    vouchers: Vec<Found<Voucher>>,
    discounts: Vec<Found<Discount>>,
    questions: Vec<Found<Question>>,
    pub lists: Vec<Found<CheckinList>>,
    written_settings: BTreeSet<String>,
    labels: Labels,
}

impl OnOffer {
    pub async fn load(cx: &Context, event: &Event) -> Result<Self> {
        let (items, quotas, taxes, categories) =
            tokio::try_join!(event.all(), event.all(), event.all(), event.all())?;
        let (dates, vouchers, discounts, questions) =
            tokio::try_join!(event.all(), event.all(), event.all(), event.all())?;
        Ok(Self {
            names: Names::new(items, &dates),
            lists: event.all().await?,
            written_settings: marks::settings(cx.store().db(), &event.slug).await?,
            labels: Labels::of(event).await?,
            quotas,
            taxes,
            categories,
            dates,
            vouchers,
            discounts,
            questions,
        })
    }

    /// The API does not tell which providers are enabled, only which plugins are.
    pub fn lacks_payment_plugin(&self, event: &Event) -> bool {
        let has_price = |item: &Found<Item>| {
            item.offers().iter().any(|offer| item.price(*offer, None).is_positive())
        };
        let takes_none =
            |plugin: &String| NO_PAYMENT.contains(&plugin.trim_start_matches("pretix.plugins."));
        self.names.items.iter().any(has_price) && event.plugins.iter().all(takes_none)
    }

    pub fn describe(&self, event: &Event, mut part: Part) -> Part {
        let locale = &event.locale;
        part = part
            .fact(
                "Takes place",
                period(locale, Some(&event.date_from), event.date_to.as_ref()).unwrap_or_default(),
            )
            .fact(
                "Sales",
                period(locale, event.presale_start.as_ref(), event.presale_end.as_ref())
                    .unwrap_or("open at once".into()),
            )
            .fact("Listed publicly", Shown::plain(&event.is_public.into()))
            .fact(
                "Plugins",
                show_list(
                    event
                        .plugins
                        .iter()
                        .map(|p| p.trim_start_matches("pretix.plugins.").to_owned()),
                ),
            );
        if let Some(doors) = &event.date_admission {
            part = part.fact("Doors open", locale.time(doors.at));
        }
        let tables = [
            self.products(locale),
            self.quotas(),
            self.dates(locale),
            self.vouchers(locale),
            self.discounts(locale),
            self.questions(),
            self.checkin_lists(),
            self.settings(event),
            self.texts(event),
        ];
        part.tables.extend(tables.into_iter().filter(|table| !table.rows.is_empty()));
        let settings = Source::Object(event.path.join("settings"));
        part.checks.extend([
            Check::whole("the event", Source::Object(event.path.clone()), &event.raw, NOT_AN_EDIT),
            Check::whole("the settings", settings, &event.settings, &[]),
            fixed("the products", event, &self.names.items),
            fixed("the quotas", event, &self.quotas),
            fixed("the tax rules", event, &self.taxes),
            fixed("the categories", event, &self.categories),
            fixed("the dates", event, &self.dates),
            fixed("the vouchers", event, &self.vouchers),
            fixed("the discounts", event, &self.discounts),
            fixed("the questions", event, &self.questions),
            fixed("the check-in lists", event, &self.lists),
        ]);
        part
    }

    fn products(&self, locale: &Locale) -> Table {
        let offers = self
            .names
            .items
            .iter()
            .flat_map(|item| item.offers().into_iter().map(move |offer| (item, offer)));
        let rows = offers.map(|(item, offer)| {
            let tax = self.taxes.iter().find(|tax| Some(tax.id) == item.tax_rule);
            [
                self.names.product(item.id, offer.map(|variation| variation.id)),
                locale.money(item.price(offer, None)),
                tax.map_or("no tax".to_owned(), |tax| tax.describe()),
                self.conditions(locale, item, offer),
            ]
        });
        table("On sale", ["Product", "Price", "Tax", "Conditions"], rows)
    }

    fn conditions(&self, locale: &Locale, item: &Item, offer: Option<&Variation>) -> String {
        let category = |id| self.categories.iter().find(|category| Some(category.id) == id);
        let in_quota = self
            .quotas
            .iter()
            .any(|quota| quota.covers(item.id, offer.map(|variation| variation.id)));
        let flags = [
            (!item.active || offer.is_some_and(|variation| !variation.active), "inactive"),
            (!in_quota, "in no quota, so it cannot be bought"),
            (item.require_voucher || item.hide_without_voucher, "with a voucher only"),
            (
                offer.is_some_and(|variation| variation.hide_without_voucher),
                "hidden without a voucher",
            ),
            (category(item.category).is_some_and(|category| category.is_addon), "add-on"),
            (item.free_price, "buyers may pay more"),
            (item.require_approval, "orders need approval"),
            (item.admission, "admits to the event"),
        ];
        let mut conditions: Vec<String> = flags
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, words)| (*words).to_owned())
            .collect();
        conditions.extend(period(
            locale,
            item.available_from.as_ref(),
            item.available_until.as_ref(),
        ));
        conditions.extend(
            offer.and_then(|v| {
                period(locale, v.available_from.as_ref(), v.available_until.as_ref())
            }),
        );
        conditions.extend(item.addons.iter().map(|addon| {
            addon.describe(
                category(Some(addon.addon_category)).map_or("", |category| &category.name),
            )
        }));
        conditions.extend(item.bundles.iter().map(|bundle| {
            let product = self.names.product(bundle.bundled_item, bundle.bundled_variation);
            format!("includes {} × {product}", bundle.count)
        }));
        let rules = &item.rules;
        let validity =
            period(locale, rules.validity_fixed_from.as_ref(), rules.validity_fixed_until.as_ref());
        let is_fixed = rules.validity_mode.as_deref() == Some("fixed");
        conditions
            .extend(validity.filter(|_| is_fixed).map(|period| format!("tickets valid {period}")));
        conditions.extend(rules.issue_giftcard.then(|| "a gift card".to_owned()));
        show_list(conditions)
    }

    fn quotas(&self) -> Table {
        let rows = self.quotas.iter().map(|quota| {
            let name = self
                .names
                .date_name(quota.subevent)
                .map_or(quota.name.clone(), |date| format!("{} ({date})", quota.name));
            [
                name,
                quota.size.map_or("unlimited".to_owned(), |size| size.to_string()),
                show_list(self.names.products(&quota.items)),
            ]
        });
        table("Quotas", ["Quota", "Size", "Products"], rows)
    }

    fn dates(&self, locale: &Locale) -> Table {
        let rows = self.dates.iter().map(|date| {
            let overrides = date.item_price_overrides.iter().chain(&date.variation_price_overrides);
            let prices = overrides.filter_map(|entry| {
                let name = self
                    .names
                    .item_name(entry.item)
                    .or(self.names.variation_name(entry.variation))?;
                Some(format!("{name}: {}", locale.money(entry.price?)))
            });
            let sales = period(locale, date.presale_start.as_ref(), date.presale_end.as_ref());
            [
                date.name(),
                if date.active { sales.unwrap_or("open".into()) } else { "inactive".into() },
                show_list(prices),
            ]
        });
        table("Dates", ["Date", "Sales", "Special prices"], rows)
    }

    /// Vouchers on the same terms share a row.
    fn vouchers(&self, locale: &Locale) -> Table {
        let mut groups = BTreeMap::<[String; 3], usize>::new();
        for terms in self.vouchers.iter().map(|voucher| &voucher.terms) {
            let quota = self.quotas.iter().find(|quota| Some(quota.id) == terms.quota);
            let scope = terms.item.map(|item| self.names.product(item, terms.variation));
            let scope = scope.or(quota.map(|quota| quota.title())).unwrap_or("all products".into());
            let flags = [
                (terms.block_quota, "holds seats"),
                (terms.allow_ignore_quota, "ignores quotas"),
                (terms.show_hidden_items, "shows hidden products"),
            ];
            let mut limits = vec![format!("{} each", count_of(terms.max_usages, "use"))];
            limits.extend(period(locale, None, terms.valid_until.as_ref()));
            limits.extend(self.names.date_name(terms.subevent));
            limits.extend(
                flags.iter().filter(|(holds, _)| *holds).map(|(_, words)| (*words).to_owned()),
            );
            let discount = terms.price_mode.describe(terms.value.unwrap_or_default(), locale);
            *groups.entry([discount, scope, show_list(limits)]).or_default() += 1;
        }
        let rows = groups.into_iter().map(|([discount, scope, limits], count)| {
            [count_of(count, "code"), discount, scope, limits]
        });
        table("Vouchers", ["Codes", "Discount", "For", "Terms"], rows)
    }

    fn discounts(&self, locale: &Locale) -> Table {
        let rows = self.discounts.iter().map(|discount| {
            let when =
                period(locale, discount.available_from.as_ref(), discount.available_until.as_ref());
            let when =
                if discount.active { when.unwrap_or("always".into()) } else { "inactive".into() };
            [discount.internal_name.clone(), discount.describe(&self.names, locale), when]
        });
        table("Automatic discounts", ["Discount", "Rule", "When"], rows)
    }

    fn questions(&self) -> Table {
        let rows = self.questions.iter().map(|question| {
            let need = if question.hidden {
                "hidden"
            } else if question.required {
                "required"
            } else {
                "optional"
            };
            let options = show_list(question.options.iter().map(|option| option.answer.clone()));
            [
                question.question.clone(),
                need.to_owned(),
                options,
                show_list(self.names.products(&question.items)),
            ]
        });
        table("Questions to buyers", ["Question", "Answer", "Choices", "Products"], rows)
    }

    fn checkin_lists(&self) -> Table {
        let rows = self.lists.iter().map(|list| {
            let products = if list.all_products {
                "all".into()
            } else {
                show_list(self.names.products(&list.limit_products))
            };
            [list.name.clone(), products, Shown::plain(&list.include_pending.into())]
        });
        table("Check-in lists", ["List", "Products", "Admits unpaid orders"], rows)
    }

    fn settings(&self, event: &Event) -> Table {
        let row =
            |key: &String| [self.labels.get(key), Shown::time(&event.settings[key], &event.locale)];
        table(
            "Settings that agents wrote",
            ["Setting", "Value"],
            self.written_settings.iter().map(row),
        )
    }

    /// Every text that the tables above do not show in full, in every language.
    fn texts(&self, event: &Event) -> Table {
        let mut rows = Vec::new();
        let mut seen = BTreeSet::new();
        let mut add = |owner: String, raw: &Value, fields: &[&str]| {
            for field in fields {
                let Some(texts) = raw[field].as_object() else { continue };
                let is_shown_above =
                    texts.len() == 1 && matches!(*field, "name" | "value" | "question" | "answer");
                let text = Shown::plain(&raw[field]);
                if !is_shown_above && !text.is_empty() && seen.insert(text.clone()) {
                    rows.push([format!("{owner}: {}", field.replace('_', " ")), text]);
                }
            }
        };
        add(event.title(), &event.raw, &["name", "location"]);
        for item in &self.names.items {
            add(item.title(), &item.raw, &["name", "description"]);
            children(&item.raw, "variations")
                .for_each(|raw| add(item.title(), raw, &["value", "description"]));
        }
        for question in &self.questions {
            add(question.title(), &question.raw, &["question", "help_text"]);
            children(&question.raw, "options")
                .for_each(|raw| add(question.title(), raw, &["answer"]));
        }
        self.categories
            .iter()
            .for_each(|category| add(category.title(), &category.raw, &["name", "description"]));
        self.taxes.iter().for_each(|tax| add(tax.title(), &tax.raw, &["name"]));
        self.dates
            .iter()
            .for_each(|date| add(date.title(), &date.raw, &["name", "location", "frontpage_text"]));
        rows.extend(
            self.categories.iter().map(|category| ["category".to_owned(), category.name.clone()]),
        );
        table("Texts in the shop", ["Where", "Text"], rows.into_iter())
    }
}

fn children<'a>(raw: &'a Value, field: &str) -> impl Iterator<Item = &'a Value> {
    raw[field].as_array().into_iter().flatten()
}

fn table<const N: usize>(
    title: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Table {
    Table::new(title, &columns, rows.map(|row| row.map(Text::from).to_vec()).collect())
}

fn fixed<T: Resource>(what: &str, event: &Event, rows: &[Found<T>]) -> Check {
    let rows = rows.iter().map(|row| row.raw.clone()).collect();
    Check::whole(what, Source::List(event.collection::<T>()), &rows, NOT_AN_EDIT)
}

fn period(locale: &Locale, from: Option<&Time>, until: Option<&Time>) -> Option<String> {
    match (from.map(|time| locale.time(time.at)), until.map(|time| locale.time(time.at))) {
        (Some(from), Some(until)) => Some(format!("{from} to {until}")),
        (Some(from), None) => Some(format!("from {from}")),
        (None, until) => until.map(|until| format!("until {until}")),
    }
}
