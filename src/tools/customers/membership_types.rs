//! The kinds of membership. pretix names them only to a token that may change the organizer's
//! settings, so they are also known by the products that ask for them or grant them.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::pretix::{Locale, Path};
use crate::toolkit::prelude::*;

const MOST_EVENTS: usize = 50;

#[derive(Serialize, JsonSchema)]
pub struct MembershipType {
    pub id: Id,
    /// Absent if the API token may not read it.
    pub name: Option<String>,
    /// The products that need it, at events that are not over.
    pub opens: Vec<String>,
    /// The products that come with it there.
    pub sold_as: Vec<String>,
}

pub struct MembershipTypes {
    pub all: Vec<MembershipType>,
    /// pretix has listed them, so there is no other.
    is_complete: bool,
}

impl MembershipTypes {
    pub async fn gather(cx: &Context, locale: &Locale) -> Result<Self> {
        let name = |raw: &Value| raw["name"].as_object().map(|texts| locale.pick(texts).to_owned());
        let mut types = BTreeMap::new();
        let listed = match cx.reader().all(&Path::organizer().join("membershiptypes")).await {
            Err(problem) if problem.code == Code::NotAllowed && !problem.is_about_token() => None,
            listed => Some(listed?),
        };
        for raw in listed.iter().flatten() {
            entry(&mut types, &raw["id"]).into_iter().for_each(|own| own.name = name(raw));
        }
        let coming = Path::events().with("is_past", false).with("ordering", "-date_from");
        for event in cx.reader().first(&coming, MOST_EVENTS).await?.results {
            let slug: EventSlug = crate::pretix::parse(event["slug"].clone())?;
            for item in cx.reader().all(&Path::event(&slug).join("items")).await? {
                let product = format!("{} ({slug})", name(&item).unwrap_or_default());
                let variations = item["variations"].as_array().into_iter().flatten();
                let asking =
                    variations.chain([&item]).filter(|one| one["require_membership"] == true);
                for id in
                    asking.filter_map(|one| one["require_membership_types"].as_array()).flatten()
                {
                    let own = entry(&mut types, id).filter(|own| !own.opens.contains(&product));
                    own.into_iter().for_each(|own| own.opens.push(product.clone()));
                }
                let granted = entry(&mut types, &item["grant_membership_type"]);
                granted.into_iter().for_each(|own| own.sold_as.push(product.clone()));
            }
        }
        Ok(Self { all: types.into_values().collect(), is_complete: listed.is_some() })
    }

    /// By its id or its name.
    pub fn find(self, given: &str) -> Result<MembershipType> {
        let (given, known) = (given.trim(), show_list(self.all.iter().map(MembershipType::title)));
        let id = given.parse().ok().map(Id);
        let is_meant = |own: &MembershipType| {
            Some(own.id) == id
                || own.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(given))
        };
        let unlisted = id.filter(|_| !self.is_complete).map(MembershipType::unnamed);
        self.all.into_iter().find(is_meant).or(unlisted).ok_or_else(|| {
            Problem::not_found(format!("{} is not known. There are: {known}.", excerpt(given)))
                .next("Give an id from membership_types in list_memberships.")
        })
    }
}

fn entry<'a>(
    types: &'a mut BTreeMap<Id, MembershipType>,
    id: &Value,
) -> Option<&'a mut MembershipType> {
    let id = Id(id.as_u64()?);
    Some(types.entry(id).or_insert_with(|| MembershipType::unnamed(id)))
}

impl MembershipType {
    fn unnamed(id: Id) -> Self {
        Self { id, name: None, opens: Vec::new(), sold_as: Vec::new() }
    }

    pub fn title(&self) -> Text {
        let number = format!("#{}", self.id);
        self.name.as_ref().map_or_else(|| (&number).into(), |name| Text::from(name).noting(&number))
    }
}
