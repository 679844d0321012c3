//! Amounts and ids as SQLite integers, checked names as its text, and wording as JSON.

use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::sqlite::{SqliteTypeInfo, SqliteValueRef};
use sqlx::types::Json;
use sqlx::{Database, Decode, Encode, Sqlite, Type};

use super::{Currency, EventSlug, Id, Money, Text};

macro_rules! stored_as_integer {
    ($type:ty, $write:expr, $read:expr) => {
        impl Type<Sqlite> for $type {
            fn type_info() -> SqliteTypeInfo {
                <i64 as Type<Sqlite>>::type_info()
            }
        }

        impl Encode<'_, Sqlite> for $type {
            fn encode_by_ref(
                &self,
                buffer: &mut <Sqlite as Database>::ArgumentBuffer,
            ) -> Result<IsNull, BoxDynError> {
                <i64 as Encode<Sqlite>>::encode($write(*self), buffer)
            }
        }

        impl Decode<'_, Sqlite> for $type {
            fn decode(value: SqliteValueRef<'_>) -> Result<Self, BoxDynError> {
                <i64 as Decode<Sqlite>>::decode(value).map($read)
            }
        }
    };
}

macro_rules! read_from_text {
    ($type:ty) => {
        impl Type<Sqlite> for $type {
            fn type_info() -> SqliteTypeInfo {
                <String as Type<Sqlite>>::type_info()
            }
        }

        impl Decode<'_, Sqlite> for $type {
            fn decode(value: SqliteValueRef<'_>) -> Result<Self, BoxDynError> {
                Ok(<String as Decode<Sqlite>>::decode(value)?.try_into()?)
            }
        }
    };
}

read_from_text!(Currency);
read_from_text!(EventSlug);
stored_as_integer!(Money, Money::hundredths, Money::from_hundredths);
stored_as_integer!(Id, |id: Id| id.0.cast_signed(), |id: i64| Id(id.cast_unsigned()));

impl Type<Sqlite> for Text {
    fn type_info() -> SqliteTypeInfo {
        <String as Type<Sqlite>>::type_info()
    }
}

impl Encode<'_, Sqlite> for Text {
    fn encode_by_ref(
        &self,
        buffer: &mut <Sqlite as Database>::ArgumentBuffer,
    ) -> Result<IsNull, BoxDynError> {
        <Json<&Self> as Encode<Sqlite>>::encode(Json(self), buffer)
    }
}

impl Decode<'_, Sqlite> for Text {
    fn decode(value: SqliteValueRef<'_>) -> Result<Self, BoxDynError> {
        <Json<Self> as Decode<Sqlite>>::decode(value).map(|json| json.0)
    }
}
