//! Everything that publishing vouches for: shown to the approver, and held fixed until it runs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::overview;
use super::settings::Labels;
use crate::actions::marks;
use crate::domain::{Text, ToText, say};
use crate::pretix::Locale;
use crate::toolkit::prelude::*;

/// These move as test buyers try the shop, or by themselves.
const NOT_AN_EDIT: &[&str] = &["redeemed", "budget_used", "last_modified", "valid_keys"];

pub struct OnOffer {
    pub quotas: Vec<Found<Quota>>,
    names: Names,
    taxes: Vec<Found<TaxRule>>,
    categories: Vec<Found<Category>>,
    dates: Vec<Found<Subevent>>,
    vouchers: Vec<Found<Voucher>>,
    discounts: Vec<Found<Discount>>,
    questions: Vec<Found<Question>>,
    lists: Vec<Found<CheckinList>>,
    /// pretix sends them once the shop is live. A clone has those of its source.
    scheduled_mails: Vec<Value>,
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
            lists: event.all_in(&event.uncounted_lists()).await?,
            scheduled_mails: event.reader.all(&event.path.join("sendmail_rules")).await?,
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

    /// `event` with the lists that are too long for a reader to remember by itself.
    pub fn as_read(&self, event: &Event) -> Event {
        let mut event = event.clone();
        event.reader.assume(&event.collection::<Subevent>(), raw_rows(&self.dates));
        event.reader.assume(&event.uncounted_lists(), raw_rows(&self.lists));
        event
    }

    pub fn describe(&self, event: &Event, mut part: Part) -> Part {
        let locale = &event.locale;
        part = part
            .fact(
                say!(takes_place),
                period(locale, Some(&event.date_from), event.date_to.as_ref()).unwrap_or_default(),
            )
            .fact(
                say!(sales),
                period(locale, event.presale_start.as_ref(), event.presale_end.as_ref())
                    .unwrap_or(say!(open_at_once)),
            )
            .fact(say!(listed_publicly), Shown::plain(&event.is_public.into()))
            .fact(
                say!(plugins),
                show_list(
                    event
                        .plugins
                        .iter()
                        .map(|p| p.trim_start_matches("pretix.plugins.").to_owned()),
                ),
            );
        if let Some(doors) = &event.date_admission {
            part = part.fact(say!(doors_open), locale.time(doors.at));
        }
        let tables = [
            self.products(locale),
            overview::quotas(&self.quotas, &self.names),
            self.quotas(),
            overview::dates(&self.dates, &self.names, locale),
            self.dates(locale),
            self.vouchers(locale),
            self.discounts(locale),
            self.questions(),
            overview::checkin_lists(&self.lists, &self.names),
            self.checkin_lists(),
            self.scheduled_mails(),
            self.settings(event),
            self.texts(event),
        ];
        part.tables.extend(tables.into_iter().filter(|table| !table.rows.is_empty()));
        let settings = Source::Object(event.path.join("settings"));
        let mails = Source::List(event.path.join("sendmail_rules"));
        let doors = Source::List(event.uncounted_lists());
        part.checks.extend([
            Check::whole(
                say!(the_event),
                Source::Object(event.path.clone()),
                &event.raw,
                NOT_AN_EDIT,
            ),
            Check::whole(say!(the_settings), settings, &event.settings, &[]),
            fixed(say!(the_products), event, &self.names.items),
            fixed(say!(the_quotas), event, &self.quotas),
            fixed(say!(the_tax_rules), event, &self.taxes),
            fixed(say!(the_categories), event, &self.categories),
            fixed(say!(the_dates), event, &self.dates),
            fixed(say!(the_vouchers), event, &self.vouchers),
            fixed(say!(the_discounts), event, &self.discounts),
            fixed(say!(the_questions), event, &self.questions),
            Check::whole(say!(the_check_in_lists), doors, &raw_rows(&self.lists), NOT_AN_EDIT),
            Check::whole(
                say!(the_scheduled_mails),
                mails,
                &self.scheduled_mails.clone().into(),
                &[],
            ),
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
                tax.map_or(say!(no_tax), |tax| tax.describe()),
                self.conditions(locale, item, offer),
            ]
        });
        table(say!(on_sale), [say!(product), say!(price), say!(tax), say!(conditions)], rows)
    }

    fn conditions(&self, locale: &Locale, item: &Item, offer: Option<&Variation>) -> Text {
        let category = |id| self.categories.iter().find(|category| Some(category.id) == id);
        let in_quota = self
            .quotas
            .iter()
            .any(|quota| quota.covers(item.id, offer.map(|variation| variation.id)));
        let flags = [
            (!item.active || offer.is_some_and(|variation| !variation.active), say!(inactive)),
            (!in_quota, say!(offer_in_no_quota)),
            (item.require_voucher || item.hide_without_voucher, say!(offer_needs_voucher)),
            (offer.is_some_and(|variation| variation.hide_without_voucher), say!(offer_is_hidden)),
            (category(item.category).is_some_and(|category| category.is_addon), say!(add_on)),
            (item.free_price, say!(offer_has_free_price)),
            (item.require_approval, say!(offer_needs_approval)),
            (item.admission, say!(offer_admits)),
        ];
        let mut conditions: Vec<Text> =
            flags.iter().filter(|(holds, _)| *holds).map(|(_, words)| words.clone()).collect();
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
            say!(offer_includes, count = bundle.count, product)
        }));
        let rules = &item.rules;
        let validity =
            period(locale, rules.validity_fixed_from.as_ref(), rules.validity_fixed_until.as_ref());
        let is_fixed = rules.validity_mode.as_deref() == Some("fixed");
        conditions.extend(validity.filter(|_| is_fixed).map(|period| say!(offer_validity, period)));
        conditions.extend(rules.issue_giftcard.then(|| say!(offer_is_gift_card)));
        show_list(conditions)
    }

    fn quotas(&self) -> Table {
        let rows = self.quotas.iter().map(|quota| {
            let name = self
                .names
                .date_name(quota.subevent)
                .map_or(quota.name(), |date| quota.name().noting(date));
            [
                name,
                quota.size.map_or(say!(unlimited), |size| size.to_text()),
                show_list(self.names.products(&quota.items)),
            ]
        });
        table(say!(quotas), [say!(quota), say!(size), say!(products)], rows)
    }

    fn dates(&self, locale: &Locale) -> Table {
        let rows = self.dates.iter().map(|date| {
            let sales = period(locale, date.presale_start.as_ref(), date.presale_end.as_ref());
            [
                date.name(),
                if date.active { sales.unwrap_or(say!(open)) } else { say!(inactive) },
                overview::special_prices(date, &self.names, locale),
            ]
        });
        table(say!(dates), [say!(date), say!(sales), say!(special_prices)], rows)
    }

    /// Vouchers on the same terms share a row.
    fn vouchers(&self, locale: &Locale) -> Table {
        let mut groups = BTreeMap::<[Text; 3], usize>::new();
        for terms in self.vouchers.iter().map(|voucher| &voucher.terms) {
            let quota = self.quotas.iter().find(|quota| Some(quota.id) == terms.quota);
            let scope = terms.item.map(|item| self.names.product(item, terms.variation));
            let scope = scope
                .or(quota.map(|quota| quota.title()))
                .unwrap_or(say!(voucher_for_all_products));
            let flags = [
                (terms.block_quota, say!(voucher_holds_seats)),
                (terms.allow_ignore_quota, say!(voucher_ignores_quotas)),
                (terms.show_hidden_items, say!(voucher_shows_hidden)),
            ];
            let mut limits =
                vec![say!(uses_each, uses = say!(count_use, count = terms.max_usages))];
            limits.extend(period(locale, None, terms.valid_until.as_ref()));
            limits.extend(self.names.date_name(terms.subevent));
            limits.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, words)| words.clone()));
            let discount = terms.price_mode.describe(terms.value.unwrap_or_default(), locale);
            *groups.entry([discount, scope, show_list(limits)]).or_default() += 1;
        }
        let rows = groups.into_iter().map(|([discount, scope, limits], count)| {
            [say!(count_code, count = count), discount, scope, limits]
        });
        table(say!(vouchers), [say!(codes), say!(discount), say!(for_what), say!(terms)], rows)
    }

    fn discounts(&self, locale: &Locale) -> Table {
        let rows = self.discounts.iter().map(|discount| {
            let when =
                period(locale, discount.available_from.as_ref(), discount.available_until.as_ref());
            let when = if discount.active { when.unwrap_or(say!(always)) } else { say!(inactive) };
            [discount.name(), discount.describe(&self.names, locale), when]
        });
        table(say!(automatic_discounts), [say!(discount), say!(rule), say!(when)], rows)
    }

    fn questions(&self) -> Table {
        let rows = self.questions.iter().map(|question| {
            let need = if question.hidden {
                say!(hidden)
            } else if question.required {
                say!(required)
            } else {
                say!(optional)
            };
            let options = show_list(question.options.iter().map(|option| option.answer.clone()));
            [question.name(), need, options, show_list(self.names.products(&question.items))]
        });
        table(
            say!(questions_to_buyers),
            [say!(question), say!(answer), say!(choices), say!(products)],
            rows,
        )
    }

    fn checkin_lists(&self) -> Table {
        let rows = self.lists.iter().map(|list| {
            let products = overview::admitted(list, &self.names);
            [list.name(), products, Shown::plain(&list.include_pending.into())]
        });
        table(say!(check_in_lists), [say!(list), say!(products), say!(admits_unpaid_orders)], rows)
    }

    fn scheduled_mails(&self) -> Table {
        let enabled = self.scheduled_mails.iter().filter(|rule| rule["enabled"] == true);
        let rows =
            enabled.map(|rule| ["subject", "template"].map(|text| Shown::plain(&rule[text])));
        table(say!(mails_that_pretix_will_send), [say!(subject), say!(message)], rows)
    }

    fn settings(&self, event: &Event) -> Table {
        let row =
            |key: &String| [self.labels.get(key), Shown::time(&event.settings[key], &event.locale)];
        table(
            say!(settings_that_agents_wrote),
            [say!(setting), say!(value)],
            self.written_settings.iter().map(row),
        )
    }

    /// Every text that the tables above do not show in full, in every language.
    fn texts(&self, event: &Event) -> Table {
        let mut rows = Vec::new();
        let mut seen = BTreeSet::new();
        let mut add = |owner: Text, raw: &Value, fields: &[&str]| {
            for field in fields {
                let Some(texts) = raw[field].as_object() else { continue };
                let is_shown_above =
                    texts.len() == 1 && matches!(*field, "name" | "value" | "question" | "answer");
                let text = Shown::plain(&raw[field]);
                if !is_shown_above && !text.is_empty() && seen.insert(text.clone()) {
                    rows.push([owner.clone() + ": " + text_field(field), text]);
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
        rows.extend(self.categories.iter().map(|category| [Category::kind(), category.name()]));
        table(say!(texts_in_the_shop), [say!(text_place), say!(text)], rows.into_iter())
    }
}

fn text_field(field: &str) -> Text {
    match field {
        "location" => say!(text_location),
        "description" => say!(text_description),
        "value" => say!(text_variation),
        "question" => say!(text_question),
        "help_text" => say!(text_help),
        "answer" => say!(text_answer),
        "frontpage_text" => say!(text_frontpage),
        _ => say!(text_name),
    }
}

fn children<'a>(raw: &'a Value, field: &str) -> impl Iterator<Item = &'a Value> {
    raw[field].as_array().into_iter().flatten()
}

fn table<const N: usize>(
    title: Text,
    columns: [Text; N],
    rows: impl Iterator<Item = [Text; N]>,
) -> Table {
    Table::new(title, columns, rows.map(Vec::from).collect())
}

fn fixed<T: Resource>(what: Text, event: &Event, rows: &[Found<T>]) -> Check {
    Check::whole(what, Source::List(event.collection::<T>()), &raw_rows(rows), NOT_AN_EDIT)
}

fn raw_rows<T>(rows: &[Found<T>]) -> Value {
    rows.iter().map(|row| row.raw.clone()).collect()
}

fn period(locale: &Locale, from: Option<&Time>, until: Option<&Time>) -> Option<Text> {
    match (from.map(|time| locale.time(time.at)), until.map(|time| locale.time(time.at))) {
        (Some(from), Some(until)) => Some(say!(from_to, from, until)),
        (Some(from), None) => Some(say!(from_time, from)),
        (None, until) => until.map(|until| say!(until_time, until)),
    }
}
