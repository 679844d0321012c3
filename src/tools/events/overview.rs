//! The long tables of a large series in a few rows, so that whatever differs stands out.

use std::collections::BTreeMap;

use crate::domain::{Text, ToText, say};
use crate::pretix::Locale;
use crate::toolkit::prelude::*;

pub fn quotas(quotas: &[Found<Quota>], names: &Names) -> Table {
    let rows = quotas.iter().map(|quota| {
        let size = quota.size.map_or(say!(unlimited), |size| size.to_text());
        let mut items = quota.items.clone();
        items.sort_unstable();
        ([quota.name(), size, show_list(names.products(&items))], names.subevent(quota.subevent))
    });
    grouped(say!(quotas_in_brief), [say!(quota), say!(size), say!(products)], rows)
}

pub fn dates(dates: &[Found<Subevent>], names: &Names, locale: &Locale) -> Table {
    let rows = dates.iter().map(|date| {
        let sales = match (date.active, date.presale_start.as_ref().or(date.presale_end.as_ref())) {
            (false, _) => say!(inactive),
            (_, Some(_)) => say!(own_sales_period),
            (_, None) => say!(open),
        };
        ([Text::from(&date.name), sales, special_prices(date, names, locale)], Some(&date.model))
    });
    grouped(say!(dates_in_brief), [say!(name), say!(sales), say!(special_prices)], rows)
}

pub fn checkin_lists(lists: &[Found<CheckinList>], names: &Names) -> Table {
    let rows = lists.iter().map(|list| {
        let admits_unpaid = Shown::plain(&list.include_pending.into());
        ([list.name(), admitted(list, names), admits_unpaid], names.subevent(list.subevent))
    });
    let columns = [say!(list), say!(products), say!(admits_unpaid_orders)];
    grouped(say!(check_in_lists_in_brief), columns, rows)
}

pub fn special_prices(date: &Subevent, names: &Names, locale: &Locale) -> Text {
    let overrides = date.item_price_overrides.iter().chain(&date.variation_price_overrides);
    show_list(overrides.filter_map(|entry| {
        let name = names.item_name(entry.item).or(names.variation_name(entry.variation))?;
        Some(Text::from(name) + ": " + locale.money(entry.price?))
    }))
}

pub fn admitted(list: &CheckinList, names: &Names) -> Text {
    if list.all_products { say!(all) } else { show_list(names.products(&list.limit_products)) }
}

/// Rows that are alike but for their date share one, the rarest first. It is empty where the
/// full table is short enough to be shown whole.
fn grouped<'a>(
    title: Text,
    columns: [Text; 3],
    rows: impl ExactSizeIterator<Item = ([Text; 3], Option<&'a Subevent>)>,
) -> Table {
    let (is_long, mut groups) = (rows.len() > Table::LONG, BTreeMap::<_, Vec<_>>::new());
    for (terms, date) in rows.filter(|_| is_long) {
        groups.entry(terms).or_default().push(date.map(|date| &date.date_from));
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, starts)| starts.len());
    let rows = groups.into_iter().map(|(terms, starts)| {
        let dated = || starts.iter().flatten();
        let span = match (dated().min_by_key(|it| it.at), dated().max_by_key(|it| it.at)) {
            (Some(first), Some(last)) if first.at != last.at => {
                say!(from_to, from = first.wall_clock(), until = last.wall_clock())
            }
            (only, _) => only.map(|start| Text::default() + start.wall_clock()).unwrap_or_default(),
        };
        terms.into_iter().chain([starts.len().to_text(), span]).collect()
    });
    let columns = Vec::from_iter(columns.into_iter().chain([say!(how_many_alike), say!(dates)]));
    Table::new(title, columns, rows.collect())
}
