//! A picture in a request. A plan holds it as a data URL, and the writer uploads it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

/// The settings that hold one.
pub const SETTINGS: [&str; 3] = ["logo_image", "og_image", "invoice_logo_image"];

/// Those that pretix takes, each with the bytes that it starts with.
const FORMATS: [(&str, &[u8]); 3] =
    [("png", b"\x89PNG\r\n\x1a\n"), ("jpeg", b"\xff\xd8\xff"), ("gif", b"GIF8")];

pub struct Picture {
    pub format: &'static str,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// `None` unless it is a PNG, JPEG or GIF file.
    pub fn of(bytes: Vec<u8>) -> Option<Self> {
        let (format, _) = FORMATS.iter().find(|(_, start)| bytes.starts_with(start))?;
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
