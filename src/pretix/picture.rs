//! A picture in a request. A plan holds it as a data URL, and the writer uploads it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

/// The settings that hold one.
pub const SETTINGS: [&str; 3] = ["logo_image", "og_image", "invoice_logo_image"];

/// Those that pretix takes, each with the bytes that it starts with and those that mark its end.
const FORMATS: [(&str, &[u8], &[u8]); 3] = [
    ("png", b"\x89PNG\r\n\x1a\n", b"IEND"),
    ("jpeg", b"\xff\xd8\xff", b"\xff\xd9"),
    ("gif", b"GIF8", b"\0;"),
];

pub struct Picture {
    pub format: &'static str,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// `None` unless it is a whole PNG, JPEG or GIF file.
    pub fn of(bytes: Vec<u8>) -> Option<Self> {
        let holds = |end: &[u8]| bytes.windows(end.len()).rev().any(|some| some == end);
        let (format, ..) =
            FORMATS.iter().find(|(_, start, end)| bytes.starts_with(start) && holds(end))?;
        Some(Self { format, bytes })
    }

    /// The one that a request's body holds, with its field.
    pub fn in_body(body: &Value) -> Option<(&'static str, Self)> {
        SETTINGS.into_iter().find_map(|field| {
            let (_, data) = body[field].as_str()?.strip_prefix("data:")?.split_once(',')?;
            Some((field, Self::of(BASE64_STANDARD.decode(data).ok()?)?))
        })
    }

    pub fn media_type(&self) -> String {
        format!("image/{}", self.format)
    }

    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type(), BASE64_STANDARD.encode(&self.bytes))
    }
}
