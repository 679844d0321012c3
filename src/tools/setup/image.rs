use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::pretix::picture::Picture;
use crate::toolkit::prelude::*;

const MOST_BYTES: usize = 2_000_000;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Place {
    #[default]
    Logo,
    Social,
    Invoice,
}

/// Set or remove the shop's logo, the picture for shared links, or the logo on invoices, which always
/// needs approval. Give the file itself; no address is fetched.
#[derive(Deserialize, JsonSchema)]
pub struct SetArgs {
    event: EventSlug,
    /// A PNG, JPEG or GIF file of up to 2 MB, in base64 or as a data URL.
    #[schemars(length(max = 2_800_000))]
    image: Option<String>,
    /// Where it goes. Default logo.
    kind: Option<Place>,
    /// Remove the picture instead.
    #[serde(default)]
    remove: bool,
}

pub async fn set(cx: Context, args: SetArgs) -> Result<Part> {
    let picture = match (args.image.filter(|text| !text.trim().is_empty()), args.remove) {
        (Some(text), false) => Some(read(&text).map_err(|problem| problem.at("image"))?),
        (None, true) => None,
        _ => return Err(Problem::invalid("Give image or remove: one of the two.")),
    };
    let (event, place) = (cx.event(&args.event).await?, args.kind.unwrap_or_default());
    let (key, label) = match place {
        Place::Logo => ("logo_image", say!(shop_logo)),
        Place::Social => ("og_image", say!(social_picture)),
        Place::Invoice => ("invoice_logo_image", say!(invoice_logo)),
    };
    let has_one = !event.settings[key].is_null();
    if picture.is_none() && !has_one {
        return Err(already_so(&label));
    }
    let shown = picture.as_ref().map_or(say!(none), |Picture { format, bytes }| {
        say!(picture_file, format = format.to_uppercase(), kilobytes = bytes.len().div_ceil(1000))
    });
    let before = if has_one { say!(an_earlier_picture) } else { say!(none) };
    let summary = match picture {
        Some(_) => say!(set_picture, label),
        None => say!(remove_picture, label),
    };
    let value = picture.as_ref().map(Picture::data_url);
    let fields = Fields::new(&event.locale).changing(&event.settings).replace(
        key,
        label,
        value,
        Some(before),
        shown,
    );
    let path = event.path.join("settings");
    let (step, check) =
        fields.update("settings", &say!(settings_of, event = event.title()), &path)?;
    let part = Part::new(&event, summary)
        .targeting(path.join(key))
        .check(check)
        .step(step.without_undo().marking(MarkKind::Setting, [key.to_owned()]))
        .when(has_one, |part| part.irreversible(say!(earlier_picture_is_deleted)))
        // A picture can show a bank account as well as a text can.
        .when(place == Place::Invoice, |part| {
            part.standing_for("set_invoice_details", Toolset::Setup, Class::HighRisk)
                .note(say!(setting_needs_permission, permission = "invoicing"))
        });
    Ok(Part { control_page: Some(event.control_page("settings/")), ..part })
}

fn read(text: &str) -> Result<Picture> {
    let text = text.trim();
    if text.starts_with("http") {
        return Err(Problem::invalid("is an address, and this server fetches none.")
            .next("Give the file's content in base64."));
    }
    let data = text
        .strip_prefix("data:")
        .and_then(|rest| rest.split_once(','))
        .map_or(text, |(_, data)| data);
    let lenient =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let bytes = GeneralPurpose::new(&STANDARD, lenient)
        .decode(data.replace(char::is_whitespace, ""))
        .map_err(|_| Problem::invalid("is not valid base64."))?;
    if bytes.len() > MOST_BYTES {
        return Err(Problem::invalid("is larger than 2 MB."));
    }
    Picture::of(bytes)
        .ok_or_else(|| Problem::invalid("is not a PNG, JPEG or GIF file, or is cut short."))
}
