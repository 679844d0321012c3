//! Making a message, and what can be put into one.

use super::{Piece, Text};
use crate::domain::{Channel, Currency, EventSlug, Id, MASK, OrderCode, Personal};

/// The messages in `messages/en/`, as `build.rs` declares them. Stored plans may still hold one
/// that no code makes any longer.
#[allow(non_camel_case_types, dead_code)]
pub(crate) mod known {
    include!(concat!(env!("OUT_DIR"), "/en.rs"));
}

/// A message with its variables: `say!(refund_on_order, amount, code = order.code)`.
/// An unknown message does not compile, nor does a variable too many or too few.
macro_rules! say {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($message:ident $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        let _ = $crate::domain::known::$message { $($name: ()),* };
        $crate::domain::Text::message(stringify!($message), vec![$((
            stringify!($name),
            $crate::domain::ToText::to_text(&$crate::domain::say!(@value $name $($value)?)),
        )),*])
    }};
}
pub(crate) use say;

pub trait ToText {
    fn to_text(&self) -> Text;
}

impl<T: ToText + ?Sized> ToText for &T {
    fn to_text(&self) -> Text {
        (**self).to_text()
    }
}

impl ToText for Text {
    fn to_text(&self) -> Text {
        self.clone()
    }
}

impl ToText for Personal {
    fn to_text(&self) -> Text {
        Text::masked_as(self.reveal(), MASK)
    }
}

impl ToText for bool {
    fn to_text(&self) -> Text {
        if *self { say!(yes) } else { say!(no) }
    }
}

macro_rules! as_written {
    ($($type:ty),*) => {$(
        impl ToText for $type {
            fn to_text(&self) -> Text {
                self.to_string().into()
            }
        }
    )*};
}

macro_rules! as_count {
    ($($type:ty),*) => {$(
        impl ToText for $type {
            fn to_text(&self) -> Text {
                Text(Piece::Count(count(*self)))
            }
        }
    )*};
}

as_written!(str, String, Channel, Currency, EventSlug, Id, OrderCode);
as_count!(i8, u8, u16, i32, u32, i64, u64, usize);

fn count(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}
