//! Who an event's invoices come from. Where the money goes stays closed to agents.

use crate::toolkit::prelude::*;

/// Set the sender, tax numbers and number prefix of an event's invoices, and the link to its imprint.
/// Invoices already issued stay as they are. Bank details are refused. "" empties a field.
#[derive(Deserialize, JsonSchema)]
pub struct SetArgs {
    event: EventSlug,
    /// The sender's name.
    #[schemars(length(max = 190))]
    name: Option<String>,
    /// Street and number.
    #[schemars(length(max = 190))]
    street: Option<String>,
    /// Postcode.
    #[schemars(length(max = 30))]
    zipcode: Option<String>,
    /// City.
    #[schemars(length(max = 190))]
    city: Option<String>,
    /// Two letters.
    country: Option<String>,
    /// Such as DE123456789.
    #[schemars(length(max = 20))]
    vat_id: Option<String>,
    /// The domestic tax number.
    #[schemars(length(max = 30))]
    tax_id: Option<String>,
    /// Before each invoice number; %Y is the year.
    #[schemars(length(max = 50))]
    number_prefix: Option<String>,
    /// The same for cancellations.
    #[schemars(length(max = 50))]
    cancellation_prefix: Option<String>,
    /// Web address of the imprint.
    #[schemars(length(max = 500))]
    imprint_url: Option<String>,
}

pub async fn set(cx: Context, args: SetArgs) -> Result<Part> {
    args.require_sound()?;
    let event = cx.event(&args.event).await?;
    let country = args.country.as_deref().map(|given| match given.trim() {
        "" => Ok(String::new()),
        given => country_code(given).map_err(|problem| problem.at("country")),
    });
    let is_unreachable = [&args.number_prefix, &args.cancellation_prefix]
        .into_iter()
        .flatten()
        .any(|prefix| prefix.contains(['/', '.']));
    let entries = [
        ("invoice_address_from_name", say!(invoice_sender), args.name),
        ("invoice_address_from", say!(street), args.street),
        ("invoice_address_from_zipcode", say!(postcode), args.zipcode),
        ("invoice_address_from_city", say!(city), args.city),
        ("invoice_address_from_country", say!(country), country.transpose()?),
        ("invoice_address_from_vat_id", say!(vat_id), args.vat_id),
        ("invoice_address_from_tax_id", say!(tax_number), args.tax_id),
        ("invoice_numbers_prefix", say!(invoice_number_prefix), args.number_prefix),
        (
            "invoice_numbers_prefix_cancellations",
            say!(cancellation_number_prefix),
            args.cancellation_prefix,
        ),
    ];
    let mut fields = Fields::new(&event.locale).changing(&event.settings);
    for (key, label, given) in entries {
        // pretix refuses an empty text, and empties a setting with null.
        let given = given.map(|text| Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
        let is_so = given == Some(None) && Shown::plain(&event.settings[key]).is_empty();
        fields = fields.plain(key, label, given.filter(|_| !is_so));
    }
    let is_on_invoices = !fields.is_empty();
    let fields = fields.text(
        "imprint_url",
        say!(imprint),
        args.imprint_url.map(|url| url.trim().to_owned()),
    );
    let (path, title) =
        (event.path.join("settings"), say!(invoice_details_of, event = event.title()));
    let (step, check) = fields.update("settings", &title, &path)?;
    let keys: Vec<String> = check.expected.keys().cloned().collect();
    let part = Part::new(&event, describe_change(&title, &step.rows))
        .targeting(path.join("invoices"))
        .check(check)
        .step(step.marking(MarkKind::Setting, keys).without_undo())
        .when(is_on_invoices, |part| {
            part.note(say!(issued_invoices_stay))
                .note(say!(setting_needs_permission, permission = "invoicing"))
        })
        .when(is_unreachable, |part| part.note(say!(prefix_hides_invoices)));
    Ok(Part { control_page: Some(event.control_page("settings/invoice")), ..part })
}

impl SetArgs {
    fn require_sound(&self) -> Result<()> {
        let prefixes = [
            ("number_prefix", &self.number_prefix),
            ("cancellation_prefix", &self.cancellation_prefix),
        ];
        let texts = [
            ("name", &self.name),
            ("street", &self.street),
            ("zipcode", &self.zipcode),
            ("city", &self.city),
            ("vat_id", &self.vat_id),
            ("tax_id", &self.tax_id),
        ];
        for (name, text) in texts.iter().chain(&prefixes) {
            let (text, is_words) =
                (text.as_deref().unwrap_or_default(), matches!(*name, "name" | "street" | "city"));
            if names_bank_account(text) || is_words && has_long_number(text) {
                return Err(Problem::not_allowed(format!(
                    "{name}: seems to hold bank details, which agents may not set."
                ))
                .next("Ask the organiser to enter them in pretix."));
            }
        }
        for (name, prefix) in prefixes {
            if !prefix.as_deref().is_none_or(is_prefix) {
                return Err(Problem::invalid(format!(
                    "{name}: takes letters, digits, the signs -_./# and %Y, %y, %m or %d for the date."
                )));
            }
        }
        let is_web_address = |text: &str| {
            url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
        };
        match self.imprint_url.as_deref().map(str::trim) {
            Some(text) if !text.is_empty() && !is_web_address(text) => Err(Problem::invalid(
                "imprint_url: must be a web address that starts with https://.",
            )),
            _ => Ok(()),
        }
    }
}

fn is_prefix(text: &str) -> bool {
    let plain = ["%Y", "%y", "%m", "%d"]
        .iter()
        .fold(text.trim().to_owned(), |rest, part| rest.replace(part, ""));
    plain.chars().all(|c| c.is_ascii_alphanumeric() || "-_./#".contains(c))
}

/// By the usual words beside a number, or by a number that passes an IBAN's own check.
fn names_bank_account(text: &str) -> bool {
    const WORDS: [&str; 10] = [
        "IBAN",
        "BIC",
        "SWIFT",
        "BLZ",
        "KONTO",
        "KTO",
        "BANKVERBINDUNG",
        "ACCOUNT",
        "ACCT",
        "ROUTING",
    ];
    let text = text.to_uppercase();
    let words = Vec::from_iter(
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()),
    );
    let is_label = |word: &&str| {
        WORDS.contains(word) || word.starts_with("IBAN") || word.starts_with("KONTON")
    };
    let is_iban_from = |start: usize| {
        let mut joined = String::new();
        words.iter().skip(start).any(|word| {
            joined += word;
            is_iban(&joined)
        })
    };
    words.iter().any(is_label) && text.chars().filter(char::is_ascii_digit).count() >= 6
        || (0..words.len()).any(is_iban_from)
}

/// No name, street or city has eight digits in a row, with or without spaces between them.
fn has_long_number(text: &str) -> bool {
    text.replace(' ', "").split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 8)
}

fn is_iban(text: &str) -> bool {
    let Some(([a, b, c, d], rest)) = text.as_bytes().split_first_chunk() else { return false };
    let digits = rest.iter().chain([a, b, c, d]).filter_map(|byte| char::from(*byte).to_digit(36));
    (15..=34).contains(&text.len())
        && [a, b].into_iter().all(u8::is_ascii_alphabetic)
        && [c, d].into_iter().all(u8::is_ascii_digit)
        && digits.fold(0, |rest, digit| (rest * if digit > 9 { 100 } else { 10 } + digit) % 97) == 1
}

#[cfg(test)]
mod tests {
    use super::{has_long_number, names_bank_account};

    #[test]
    fn a_bank_account_is_told_from_an_address() {
        for text in [
            "Pay to de02 1203 0000 0000 2020 51 only",
            "Kai 1\nGB33BUKB20201555555555",
            "Konto 12345678",
            "Account number 123456, sort code 20-20-15",
            "Kto.-Nr. 202051",
            "IBANDE02120300000000202051",
        ] {
            assert!(names_bank_account(text), "{text}");
        }
        for text in
            ["Swift Events Ltd", "Bankstraße 12", "DE123456789", "NL123456789B01", "12/345/67890"]
        {
            assert!(!names_bank_account(text), "{text}");
        }
        assert!(
            has_long_number("Pier 7, DE02 1203 0000")
                && !has_long_number("Unit 1204, 1250-1260 Main")
        );
    }
}
