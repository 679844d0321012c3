//! What the columns of a statement hold, by the headings that banks give them.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::values::{self, DateOrder};
use crate::domain::{Currency, Text, say};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    BookingDay,
    OtherDay,
    Amount,
    Credit,
    Debit,
    /// That of one transfer in a batch.
    PartAmount,
    /// Says whether the amount came in or went out.
    Side,
    Currency,
    Reference,
    Payer,
    Iban,
    Bic,
    Status,
    /// Says what kind of entry it is.
    Kind,
    /// Sometimes says that the entry is not final.
    Remark,
    /// Only banks that put the day first have it.
    DayFirstSign,
}

/// Of several columns with one role, the one that is named first here counts.
const HEADINGS: [(Role, &str); 16] = [
    (
        Role::BookingDay,
        "Buchungstag|Buchungsdatum|Buchung|Booking date|Booked at|Gebucht am|Date de comptabilisation",
    ),
    (
        Role::OtherDay,
        "Completed date|Date completed|Datum des Abschlusses|Finished on|Posting date|Posted date|Date|Datum|\
         Transaction date|Valutadatum|Valuta|Wertstellung|Wertstellungsdatum|Value date|Valuta date|Abschlussdatum",
    ),
    (
        Role::Amount,
        "Betrag|Amount|Umsatz|Buchungsbetrag|Credit/Debit amount|Transaction amount|\
         Target amount (after fees)|Value|Montant",
    ),
    (
        Role::Credit,
        "Haben|Gutschrift|Eingang|Zahlungseingang|Credit|Credit amount|Paid in|Money in|Crédit",
    ),
    (
        Role::Debit,
        "Soll|Belastung|Lastschrift|Ausgang|Zahlungsausgang|Debit|Debit amount|Paid out|Money out|Débit",
    ),
    (Role::PartAmount, "Einzelbetrag|Teilbetrag|Individual amount|Single amount|Sous-montant"),
    (
        Role::Side,
        "Soll/Haben|Haben/Soll|S/H|Soll/Haben-Kennzeichen|S/H-Kennzeichen|Vorzeichen|Richtung|Debit/Credit|\
         Credit/Debit|Credit/Debit indicator|Debit/Credit indicator|D/C|C/D|DR/CR|CR/DR|Direction|In/Out|Sign|Af Bij",
    ),
    (Role::Currency, "Währung|Currency|Whg|Payment currency|Target currency|Ccy"),
    (
        Role::Reference,
        "Verwendungszweck|Vorgang/Verwendungszweck|VWZ|Verwendungszweckzeile|Zahlungszweck|Zahlungsreferenz|Referenz|\
         Mitteilung|Mitteilungen|Reference|Payment reference|Remittance information|Purpose|Memo|Notes and #tags|\
         Buchungsdetails|Avisierungstext|Beschreibung|Description|Transaction description|Details|Narrative|Text|\
         Buchungstext|Umsatztext|Kundenreferenz|Kundenreferenz (End-to-End)",
    ),
    (
        Role::Payer,
        "Zahlungspflichtige*r|Zahlungspflichtiger|Begünstigter/Zahlungspflichtiger|Empfänger/Zahlungspflichtiger|\
         Name Zahlungsbeteiligter|Auftraggeber/Empfänger|Auftraggeber/Begünstigter|Begünstigter/Auftraggeber|\
         Auftraggeber|Sender|Payer|Payer name|Source name|Partner name|Partnername|Counterparty|Counterparty name|\
         Name|Payee|Empfänger",
    ),
    (
        Role::Iban,
        "IBAN Zahlungsbeteiligter|Partner IBAN|Payer IBAN|Counterparty IBAN|Kontonummer/IBAN|IBAN/Kontonummer|IBAN|\
         Kontonummer|Account number",
    ),
    (Role::Bic, "BIC (SWIFT-Code) Zahlungsbeteiligter|BIC (SWIFT-Code)|BIC|BLZ"),
    (Role::Status, "Status|State"),
    (Role::Kind, "Umsatzart|Umsatztyp|Buchungsart|Art|Typ|Type|Transaction type"),
    (Role::Remark, "Info"),
    (Role::DayFirstSign, "Sort code|TransferWise ID"),
];

/// Some banks put the account's own number under these.
const OF_ANY_ACCOUNT: [&str; 3] = ["IBAN", "Kontonummer", "Account number"];

/// Each heading's role and rank, by its key.
static KNOWN: LazyLock<HashMap<String, (Role, usize)>> = LazyLock::new(|| {
    let each = HEADINGS.iter().flat_map(|(role, headings)| {
        headings.split('|').enumerate().map(|(rank, heading)| (key(heading), (*role, rank)))
    });
    each.collect()
});

/// The same for "Währung 2", "WAEHRUNG", and "Währung" read in a wrong encoding.
fn key(heading: &str) -> String {
    let mut key = heading.to_lowercase();
    for umlaut in ["ae", "oe", "ue", "a\u{308}", "o\u{308}", "u\u{308}"] {
        key = key.replace(umlaut, "");
    }
    key.retain(|c| c.is_ascii_alphabetic());
    key
}

struct Column {
    index: usize,
    role: Role,
    rank: usize,
    /// As in "Amount (EUR)".
    currency: Option<Currency>,
}

impl Column {
    fn of(index: usize, heading: &str) -> Option<Self> {
        if heading.len() > 80 {
            return None;
        }
        let (name, unit) = heading
            .trim_end_matches([')', ']'])
            .rsplit_once([' ', '(', '[', '_'])
            .unwrap_or_default();
        let named =
            KNOWN.get(&key(name.trim_end().trim_end_matches(" in").trim_end_matches(" IN")));
        let ((role, rank), currency) = match (KNOWN.get(&key(heading)), values::currency(unit)) {
            (Some(known), currency) => (*known, currency.filter(|_| !unit.is_ascii())),
            (None, currency) => (*named?, Some(currency?)),
        };
        Some(Self { index, role, rank, currency })
    }
}

pub struct Columns {
    known: Vec<Column>,
    headings: Vec<String>,
    pub width: usize,
}

impl Columns {
    pub fn of(headings: &[String]) -> Self {
        let known =
            headings.iter().enumerate().filter_map(|(index, heading)| Column::of(index, heading));
        Self { known: known.collect(), headings: headings.to_vec(), width: headings.len() }
    }

    /// What a statement needs and these lack.
    pub fn missing(&self) -> Vec<&'static str> {
        let needs = [
            (self.has(Role::BookingDay) || self.has(Role::OtherDay), "the date (\"Date\")"),
            (self.has(Role::Amount) || self.has(Role::Credit), "the amount (\"Amount\")"),
            (self.has(Role::Reference), "the reference (\"Reference\")"),
        ];
        needs.into_iter().filter(|(is_there, _)| !is_there).map(|(_, what)| what).collect()
    }

    pub fn has(&self, role: Role) -> bool {
        self.best(role).is_some()
    }

    fn best(&self, role: Role) -> Option<&Column> {
        self.known.iter().filter(|column| column.role == role).min_by_key(|column| column.rank)
    }

    pub fn cell<'a>(&self, role: Role, row: &'a [String]) -> &'a str {
        self.best(role).and_then(|column| row.get(column.index)).map_or("", String::as_str)
    }

    /// Of all columns with this role, the best first.
    pub fn indexes(&self, role: Role) -> Vec<usize> {
        let mut own: Vec<&Column> =
            self.known.iter().filter(|column| column.role == role).collect();
        own.sort_by_key(|column| column.rank);
        own.iter().map(|column| column.index).collect()
    }

    pub fn cells<'a>(&self, role: Role, row: &'a [String]) -> Vec<&'a str> {
        self.indexes(role).iter().filter_map(|index| row.get(*index)).map(String::as_str).collect()
    }

    pub fn day<'a>(&self, row: &'a [String]) -> &'a str {
        self.cell(if self.has(Role::BookingDay) { Role::BookingDay } else { Role::OtherDay }, row)
    }

    /// The cell that holds the row's amount, and whether it is in the column of debits.
    pub fn amount<'a>(&self, row: &'a [String]) -> (&'a str, bool) {
        let is_filled = |role: &Role| self.cell(*role, row).contains(|c| matches!(c, '1'..='9'));
        let role = [Role::Debit, Role::Credit].into_iter().find(is_filled);
        let usual = if self.has(Role::Amount) { Role::Amount } else { Role::Credit };
        (self.cell(role.unwrap_or(usual), row), role == Some(Role::Debit))
    }

    pub fn currency(&self, row: &[String]) -> Result<Option<Currency>, Text> {
        let Some(amount) = self.best(Role::Amount).or(self.best(Role::Credit)) else {
            return Ok(None);
        };
        // A balance may have a currency column of its own.
        let columns = self.known.iter().filter(|column| column.role == Role::Currency);
        let nearest = columns.min_by_key(|column| column.index != amount.index + 1);
        match nearest.and_then(|column| row.get(column.index)).filter(|cell| !cell.is_empty()) {
            Some(cell) if amount.currency.is_none() => {
                values::currency(cell).map(Some).ok_or_else(|| say!(bank_currency_unreadable))
            }
            _ => Ok(amount.currency.clone()),
        }
    }

    pub fn role_at(&self, index: usize) -> Option<Role> {
        self.known.iter().find(|column| column.index == index).map(|column| column.role)
    }

    pub fn is_unnamed(&self, index: usize) -> bool {
        self.headings.get(index).is_some_and(|heading| key(heading).is_empty())
    }

    pub fn says_whose_iban(&self) -> bool {
        let heading = self.best(Role::Iban).and_then(|column| self.headings.get(column.index));
        heading.is_some_and(|heading| OF_ANY_ACCOUNT.iter().all(|any| key(any) != key(heading)))
    }

    pub fn has_iban_before_day(&self) -> bool {
        let day = self.best(Role::BookingDay).or(self.best(Role::OtherDay));
        self.best(Role::Iban).zip(day).is_some_and(|(iban, day)| iban.index < day.index)
    }

    pub fn date_order(&self) -> Option<DateOrder> {
        self.has(Role::DayFirstSign).then_some(DateOrder::DayFirst)
    }
}
