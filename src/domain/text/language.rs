//! The languages that people can read, each with its messages and its way of writing numbers.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentResource, FluentValue};
use icu_decimal::DecimalFormatter;
use icu_decimal::input::Decimal;
use icu_decimal::options::GroupingStrategy;
use icu_locale_core::Locale;
use strum::{VariantArray, VariantNames};

type Messages = FluentBundle<FluentResource>;

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    strum::Display,
    strum::EnumString,
    VariantArray,
    VariantNames,
)]
#[strum(ascii_case_insensitive)]
pub enum Language {
    #[default]
    #[strum(serialize = "en")]
    English,
    #[strum(serialize = "de")]
    German,
}

impl Language {
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as VariantArray>::VARIANTS.iter().copied()
    }

    /// From a tag such as `de-AT`, or pretix's `de-informal`.
    pub fn of(tag: &str) -> Option<Self> {
        tag.split('-').next()?.parse().ok()
    }

    pub(super) fn messages(self) -> &'static Messages {
        static ENGLISH: LazyLock<Messages> = LazyLock::new(|| Language::English.load());
        static GERMAN: LazyLock<Messages> = LazyLock::new(|| Language::German.load());
        match self {
            Self::English => &ENGLISH,
            Self::German => &GERMAN,
        }
    }

    pub(super) fn source(self) -> &'static str {
        match self {
            Self::English => include_str!(concat!(env!("OUT_DIR"), "/en.ftl")),
            Self::German => include_str!(concat!(env!("OUT_DIR"), "/de.ftl")),
        }
    }

    /// Rewrites a number such as "1234.50".
    pub(super) fn number(self, plain: &str) -> String {
        // Agents read English too, and copy its numbers into their calls.
        match self {
            Self::English => self.write(plain, GroupingStrategy::Never),
            _ => self.grouped(plain),
        }
    }

    /// Like [`Self::number`], but always with separators between thousands.
    pub(super) fn grouped(self, plain: &str) -> String {
        self.write(plain, GroupingStrategy::Auto)
    }

    fn write(self, plain: &str, grouping: GroupingStrategy) -> String {
        let locale = self.to_string().parse().unwrap_or(Locale::UNKNOWN);
        match (DecimalFormatter::try_new(locale.into(), grouping.into()), plain.parse::<Decimal>())
        {
            (Ok(formatter), Ok(number)) => formatter.format(&number).to_string(),
            _ => plain.to_owned(),
        }
    }

    fn count(self, value: &FluentValue) -> Option<String> {
        let FluentValue::Number(count) = value else { return None };
        Some(self.number(&count.as_string()))
    }

    fn load(self) -> Messages {
        let mut messages = Messages::new_concurrent(Vec::from_iter(self.to_string().parse().ok()));
        // Pages spell out invisible characters, and agents would copy them.
        messages.set_use_isolating(false);
        messages.set_formatter(Some(match self {
            Self::English => |value, _| Self::English.count(value),
            Self::German => |value, _| Self::German.count(value),
        }));
        // The build has refused any message that does not parse.
        let resource = FluentResource::try_new(self.source().to_owned());
        messages.add_resource_overriding(resource.unwrap_or_else(|(valid, _)| valid));
        messages
    }
}
