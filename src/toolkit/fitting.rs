//! Keeps an answer that is no list within what an agent can read at once.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::context::Context;
use super::listing::Headed;
use super::room::{ROOM, bytes_of};
use crate::domain::Result;

/// A `T` whose lists hold one page of their entries.
pub struct Fitted<T> {
    answer: Value,
    entries_to_come: usize,
    kind: PhantomData<fn() -> T>,
}

#[derive(Serialize, JsonSchema)]
struct Rest {
    /// What this page lacks, and how to get it.
    truncated: Option<String>,
    next_cursor: Option<String>,
}

/// What a page of some lists leaves for the next.
pub struct Cut {
    next: usize,
    entries_to_come: usize,
    shown: Vec<String>,
}

impl Cut {
    pub fn in_words(&self, tool: &str) -> String {
        let (shown, next) = (self.shown.join(", "), self.next);
        format!("This has only {shown}. For the rest, call {tool} with cursor \"{next}\".")
    }
}

/// Keeps the entries from `offset` on that fit, and at least one. `lists` are JSON pointers. All
/// are cut at the same place, so that a short one is whole on the first page.
pub fn cut(answer: &mut Value, lists: &[&str], offset: usize, room: usize) -> Option<Cut> {
    let take = |list: &&str| Some(std::mem::take(answer.pointer_mut(list)?.as_array_mut()?));
    let taken = Vec::from_iter(lists.iter().map(take));
    let longest = taken.iter().flatten().map(Vec::len).max().unwrap_or(0);
    let (mut bytes, mut next) = (bytes_of(&*answer), offset);
    while next < longest {
        let entries = taken.iter().flatten().filter_map(|entries| entries.get(next));
        bytes += entries.map(|entry| bytes_of(entry) + 1).sum::<usize>();
        if bytes > room && next > offset {
            break;
        }
        next += 1;
    }
    let mut cut = Cut { next, entries_to_come: 0, shown: Vec::new() };
    for (list, entries) in lists.iter().zip(taken) {
        let Some((place, entries)) = answer.pointer_mut(list).zip(entries) else { continue };
        if entries.len() > next {
            let name = list.trim_start_matches('/').replace('/', ".");
            cut.shown.push(format!("{name} {} to {next} of {}", offset + 1, entries.len()));
            cut.entries_to_come += entries.len() - next;
        }
        *place = entries.into_iter().take(next).skip(offset).collect();
    }
    (cut.entries_to_come > 0).then_some(cut)
}

impl<T: Serialize> Fitted<T> {
    /// `tool` is the one that takes the cursor.
    pub fn new(whole: &T, lists: &[&str], offset: usize, tool: &str) -> Result<Self> {
        let mut answer = serde_json::to_value(whole)?;
        let cut = cut(&mut answer, lists, offset, ROOM);
        let rest = Rest {
            truncated: cut.as_ref().map(|cut| cut.in_words(tool)),
            next_cursor: cut.as_ref().map(|cut| cut.next.to_string()),
        };
        Ok(Self {
            answer: serde_json::to_value(Headed { head: answer, list: rest })?,
            entries_to_come: cut.map_or(0, |cut| cut.entries_to_come),
            kind: PhantomData,
        })
    }

    /// Also gives the number of entries on later pages, if there are any.
    pub fn counting_rest_in(mut self, field: &str) -> Self {
        if let Some(fields) = self.answer.as_object_mut().filter(|_| self.entries_to_come > 0) {
            fields.insert(field.to_owned(), self.entries_to_come.into());
        }
        self
    }
}

impl Context {
    /// The page that the call's `cursor` asks for.
    pub fn fit<T: Serialize>(&self, whole: &T, lists: &[&str]) -> Result<Fitted<T>> {
        Fitted::new(whole, lists, self.window.offset, self.tool)
    }
}

impl<T> Serialize for Fitted<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.answer.serialize(serializer)
    }
}

impl<T: JsonSchema> JsonSchema for Fitted<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Fitted{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Headed::<T, Rest>::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::domain::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_pages_fit_and_together_hold_every_entry_once(
            one in prop::collection::vec("[a-zä\"]{0,20}", 0..30),
            other in prop::collection::vec(0..1000u32, 0..30),
            room in 100..400usize,
        ) {
            let whole = json!({"one": one, "in": {"other": other}});
            let (mut offset, mut seen) = (Some(0), [Vec::new(), Vec::new()]);
            while let Some(from) = offset {
                let (mut page, lists) = (whole.clone(), ["/one", "/in/other", "/absent"]);
                offset = cut(&mut page, &lists, from, room).map(|cut| cut.next);
                prop_assert!(bytes_of(&page) <= room);
                for (seen, list) in seen.iter_mut().zip(lists) {
                    seen.extend(page.pointer(list).unwrap().as_array().unwrap().clone());
                }
            }
            prop_assert_eq!(json!(seen), json!([one, other]));
        }
    }
}
