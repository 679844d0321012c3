//! The samples are written for these tests, after the shapes that the banks export.

use proptest::prelude::*;

use super::*;

const SPARKASSE: &str = include_str!("../../../../tests/examples/statements/sparkasse.csv");
const CAMT: &str = include_str!("../../../../tests/examples/statements/camt.xml");
const MT940: &str = include_str!("../../../../tests/examples/statements/mt940.sta");
const IBAN: &str = "DE02120300000000202051";

fn show(line: &Line) -> String {
    match &line.transfer {
        Ok(Transfer { day, amount, currency, payer, reference, is_reversal, .. }) => {
            let currency = currency.as_ref().map(ToString::to_string).unwrap_or_default();
            let [name, iban, words] = [&payer.name, &payer.iban, reference].map(Personal::reveal);
            let reversal = if *is_reversal { "|reversal" } else { "" };
            format!("{day}|{amount}|{currency}|{name}|{iban}|{words}{reversal}")
                .replace(IBAN, "IBAN")
        }
        Err(flaw) => format!("{}: {flaw}", line.place.name()),
    }
}

fn lines(text: &str) -> Vec<String> {
    read(text, None)
        .map_or_else(|problem| vec![problem.to_string()], |all| all.iter().map(show).collect())
}

/// Each line starts as expected.
#[track_caller]
fn assert_reads(text: &str, expected: &[&str]) {
    let found = lines(text);
    let fits = found.iter().zip(expected).all(|(line, start)| line.starts_with(start));
    assert!(fits && found.len() == expected.len(), "{found:#?}");
}

fn simple(rows: &str) -> String {
    format!("Date;Amount;Reference\n{rows}")
}

#[test]
fn german_banks() {
    let credit = "2026-03-13|1234.50|EUR|Jürgen Groß|IBAN|GALA-7JKSQ";
    assert_reads(SPARKASSE, &[credit, "2026-03-13|-49.00|EUR", "Line 4: The bank has not booked"]);
    let volksbank = "IBAN Auftragskonto;Buchungstag;Valutadatum;Name Zahlungsbeteiligter;IBAN Zahlungsbeteiligter;\
        Buchungstext;Verwendungszweck;Betrag;Waehrung;Saldo nach Buchung\n\
        DE89370400440532013000;13.03.2026;12.03.2026;Jürgen Groß;#;Gutschrift;GALA-7JKSQ;1234,50;EUR;9,00";
    let deutsche = "Umsätze Konto;;Kundennummer: 1\nLetzter Kontostand;;;;5,00;EUR\n\
        Buchungstag;Wert;Umsatzart;Begünstigter / Auftraggeber;Verwendungszweck;IBAN / Kontonummer;Betrag;Soll;Haben;Währung\n\
        13.3.2026;12.3.2026;SEPA-Gutschrift;Jürgen Groß;GALA-7JKSQ;#;;;1.234,50;EUR\nKontostand;13.3.2026;;;9,00;EUR";
    let n26 = "Booking Date,Value Date,Partner Name,Partner Iban,Type,Payment Reference,Amount (EUR),Original Currency\n\
        2026-03-13,2026-03-13,Jürgen Groß,#,Credit Transfer,GALA-7JKSQ,1234.5,USD";
    for text in [volksbank, deutsche, n26] {
        assert_reads(&text.replace('#', IBAN), &[credit]);
    }
    let dkb = "Girokonto;DE89370400440532013000\n\nKontostand vom 16.03.2026:;9 €\n\
        Buchungsdatum;Status;Zahlungspflichtige*r;Zahlungsempfänger*in;Verwendungszweck;Umsatztyp;IBAN;Betrag (€)\n\
        13.03.26;Gebucht;Jürgen Groß;Wir;GALA-7JKSQ;Eingang;#;1.234,5\n13.03.26;Gebucht;A;Wir;B;Eingang;;1.234\n\
        16.03.26;Vorgemerkt;A;Wir;C;Eingang;;49";
    assert_reads(
        &dkb.replace('#', IBAN),
        &[credit, "2026-03-13|1234.00|EUR", "Line 7: The bank has not"],
    );
    let marked = "Buchungstag;Empfänger/Zahlungspflichtiger;IBAN;Vorgang/Verwendungszweck;Währung;Umsatz; \n\
        13.03.2026;Jürgen Groß;#;\"GALA-7JKSQ\nDanke\";EUR;1.234,50;H\n13.03.2026;A;;Miete;EUR;49,00;S";
    assert_reads(&marked.replace('#', IBAN), &[credit, "2026-03-13|-49.00"]);
    let ing = "Buchung;Valuta;Auftraggeber/Empfänger;Buchungstext;Verwendungszweck;Saldo;Währung;Betrag;Währung\n\
        13.03.2026;13.03.2026;A;Gutschrift;GALA-7JKSQ;9,00;USD;49,00;EUR";
    assert_reads(ing, &["2026-03-13|49.00|EUR|A||GALA-7JKSQ"]);
    let commerzbank = "Buchungstag;Wertstellung;Umsatzart;Buchungstext;Betrag;Währung;IBAN Auftraggeberkonto\n\
        13.03.2026;13.03.2026;Gutschrift;A GALA-7JKSQ;49,00;EUR;#";
    assert_reads(&commerzbank.replace('#', IBAN), &["2026-03-13|49.00|EUR|||A GALA-7JKSQ"]);
    let postbank = "Buchungsdatum;Umsatzart;Buchungsdetails;Auftraggeber;Empfänger;Betrag (€);Saldo (€)\n\
        13.03.2026;Gutschrift;GALA-7JKSQ;A;Wir;49,00 €;9,00 €";
    assert_reads(postbank, &["2026-03-13|49.00|EUR|A||GALA-7JKSQ"]);
}

#[test]
fn british_and_swiss_banks() {
    let revolut = "Type,Started Date,Completed Date,Description,Amount,Fee,Currency,State\n\
        TOPUP,2026-03-12 23:10:00,2026-03-13 08:00:00,GALA-7JKSQ,49.00,0.00,GBP,COMPLETED\n\
        TOPUP,2026-03-13 09:00:00,,GALA-MN3PR,49.00,0.00,GBP,REVERTED";
    assert_reads(revolut, &["2026-03-13|49.00|GBP|||GALA-7JKSQ", "Line 3: The bank has not"]);
    let wise = "\"TransferWise ID\",Date,Amount,Currency,Description,\"Payment Reference\",\"Payer Name\"\n\
        TRANSFER-1,02-03-2026,49.00,GBP,Received money,GALA-7JKSQ,A";
    assert_reads(wise, &["2026-03-02|49.00|GBP|A||GALA-7JKSQ"]);
    let lloyds = "Transaction Date,Sort Code,Transaction Description,Debit Amount,Credit Amount,Balance\n\
        02/03/2026,'30-00-00,GALA-7JKSQ,,49.00,9.00\n03/03/2026,'30-00-00,RENT,49.00,,9.00";
    assert_reads(lloyds, &["2026-03-02|49.00||||GALA-7JKSQ", "2026-03-03|-49.00"]);
    let nationwide = "Date,Description,Paid out,Paid in\n02 Mar 2026,GALA-7JKSQ,,\"£1,234.50\"";
    assert_reads(nationwide, &["2026-03-02|1234.50|GBP"]);
    let postfinance = "Buchungsdatum;Avisierungstext;Gutschrift in CHF;Lastschrift in CHF\n\
        13.03.2026;GALA-7JKSQ;1'234.50;\n13.03.2026;Miete;;-49.00";
    assert_reads(postfinance, &["2026-03-13|1234.50|CHF", "2026-03-13|-49.00|CHF"]);
    // The IBAN is the account's own, and the reference goes on in the next row.
    let raiffeisen = "Währung:;CHF\nIBAN;Booked At;Text;Credit/Debit Amount\n#;2026-03-13 00:00:00.0;Gutschrift;49\n;;GALA-7JKSQ;";
    assert_reads(&raiffeisen.replace('#', IBAN), &["2026-03-13|49.00|CHF|||Gutschrift GALA-7JKSQ"]);
}

#[test]
fn a_statement_reads_the_same_however_it_was_saved() {
    for variant in [
        format!("\u{FEFF}sep=;\r\nUmsätze\r\n{}", SPARKASSE.replace('\n', "\r\n")),
        format!("```csv\n{SPARKASSE}```"),
        SPARKASSE.replace('\n', "\r"),
        SPARKASSE.replace('"', "").replace(';', "\t"),
        SPARKASSE.replace(';', ","),
        SPARKASSE.replace("Waehrung", "W\u{FFFD}hrung").replace("Beguenstigter", "BEGÃ¼NSTIGTER"),
    ] {
        assert_eq!(lines(&variant)[..2], lines(SPARKASSE)[..2], "{variant}");
    }
}

#[test]
fn amounts_and_dates_are_read_in_every_usual_spelling() {
    for amount in [
        "-49",
        "49,00-",
        "(49.00)",
        "−49,00 €",
        "49,00 S",
        "EUR -49.00",
        "49.00 DR",
        "-49,-",
        "Fr.-49.00",
    ] {
        assert_reads(&simple(&format!("2026-03-13;{amount};A")), &["2026-03-13|-49.00"]);
    }
    for day in [
        "13.3.26",
        "13/03/2026",
        "3/13/26",
        "20260313",
        "2026/03/13",
        "2026-03-13T10:00:00Z",
        "13-Mar-26",
        "Fri, March 13, 2026",
        "13. März 2026",
        "13th March 2026",
        "13.03.2026 10:00",
    ] {
        assert_reads(&simple(&format!("{day};+49,00;A")), &["2026-03-13|49.00"]);
    }
}

#[test]
fn what_is_ambiguous_or_unreadable_costs_only_its_line() {
    let good = "2026-03-13|5.00";
    for (row, flaw) in [
        ("2026-03-13;1.234;A", "Line 2: In its amount 1.234, the mark could"),
        ("01/02/2026;5;A", "Line 2: Its date 01/02/2026 could be day first"),
        ("26-03-13;5;A", "Line 2: Its date cannot be read"),
        ("31.02.2026;5;A", "Line 2: Its date cannot be read"),
        ("2026-03-13;1.2E+3;A", "Line 2: Its amount cannot be read"),
        ("2026-03-13;Ada;A", "Line 2: Its amount cannot be read"),
        ("2026-03-13;;A", "Line 2: Its amount cannot be read"),
        ("2026-03-13;5;A;B", "Line 2: It has more cells"),
        (";5;Sum", "Line 2: It has no booking date"),
    ] {
        assert_reads(&simple(&format!("{row}\n2026-03-13;5;B")), &[flaw, good]);
    }
}

#[test]
fn an_unknown_currency_is_not_taken_for_the_events() {
    let text = "Date;Amount;Currency;Reference\n13.3.26;5;US dollars;A\n13.3.26;5;EUR.;A\n13.3.26;$5;CAD;A";
    assert_reads(
        text,
        &["Line 2: Its currency cannot", "2026-03-13|5.00|EUR", "2026-03-13|5.00|CAD"],
    );
}

#[test]
fn other_lines_or_the_caller_settle_the_order_of_a_date() {
    assert_reads(&simple("01/02/2026;5;A\n13/02/2026;5;B"), &["2026-02-01", "2026-02-13"]);
    assert_reads(&simple("01/02/2026;5;A\n01/13/2026;5;B"), &["2026-01-02", "2026-01-13"]);
    let told = read(&simple("01/02/2026;5;A"), Some(DateOrder::MonthFirst)).unwrap();
    assert!(show(&told[0]).starts_with("2026-01-02"));
}

#[test]
fn camt_of_new_and_old_versions() {
    let expected = [
        "2026-03-13|1234.50|EUR|Jürgen Groß|IBAN|GALA-7J KSQ",
        "2026-03-13|49.00|EUR|||GALA-MN3PR",
        "2026-03-16|-49.00|EUR|||Storno GALA-MN3PR|reversal",
        "Entry 4: The bank has not booked",
    ];
    assert_reads(CAMT, &expected);
    let old = ["<Cd>", "</Cd>", "<Pty>", "</Pty>"]
        .iter()
        .fold(CAMT.to_owned(), |xml, tag| xml.replace(tag, ""));
    assert_reads(&format!("```xml\n{}\n```", old.replace("001.08", "001.02")), &expected);
    let uneven = lines(&CAMT.replace("1283.5", "1283.4"));
    assert_eq!(uneven[0], "Entry 1: The transfers in this batch do not add up to its amount.");
}

#[test]
fn mt940_with_structured_and_free_details() {
    let expected = [
        "2026-03-13|1234.50|EUR|Jürgen Groß|IBAN|Karten fuer die GALA-7JKSQ",
        "2026-03-16|49.00|EUR|A Voorbeeld|NL91ABNA0417164300|GALA-MN3PR",
        "2026-03-16|-49.00|EUR|||Storno GALA-MN3PR|reversal",
    ];
    assert_reads(MT940, &expected);
    assert_reads(&MT940.replace('\n', "@@"), &expected);
    assert_reads(
        ":61:2512310102C5,NTRF\n:61:260230RD5,NTRF",
        &["2026-01-02|5.00", "2026-02-28|5.00|||||reversal"],
    );
    assert_reads(":61:260313C12", &["Line 1: Its amount cannot be read"]);
    assert_reads(":34F:EUR0,\n:61:260313C5,NTRF", &["Line 2: The bank has not booked"]);
}

#[test]
fn a_text_that_is_no_statement_is_refused_with_the_cause() {
    let deep = format!("{}{}", "<a>".repeat(200_000), "</a>".repeat(200_000));
    for (text, cause) in [
        ("Dear Ada", "is neither CAMT.053 nor MT940"),
        (
            "Datum;Verwendungszweck\n1.1.26;A",
            "the headings in line 1 name no column for the amount",
        ),
        (&simple(""), "holds no transfer"),
        (&simple("2026-03-13;5;\"A\n2026-03-13;5;B"), "line 2 opens a quotation mark"),
        (&CAMT[..600], "is XML that breaks off"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>", "has a DOCTYPE"),
        (&deep, "is XML, but no CAMT.053"),
    ] {
        assert_reads(text, &[&format!("statement: {cause}")]);
    }
}

#[test]
fn a_batch_is_split_or_stays_unbooked() {
    let ubs = "Abschlussdatum;Buchungsdatum;Belastung;Gutschrift;Einzelbetrag;Beschreibung1;Beschreibung2\n\
        13.3.26;13.3.26;;98.00;;Sammelgutschrift;\n13.3.26;;;;49.00;Zoe;GALA-7JKSQ\n13.3.26;;;;49.00;Otto;Spende";
    let parts = ["2026-03-13|49.00||||Zoe GALA-7JKSQ", "2026-03-13|49.00||||Otto Spende"];
    assert_eq!(lines(ubs), parts);
    assert_reads(&ubs.replace(";98.00", "98.00;"), &["2026-03-13|-49.00"; 2]);
    assert_reads(&ubs.replace("98.00", "99.00"), &["Line 2: The transfers in this batch"]);
    for text in [
        ubs.replace("Einzelbetrag", "Posten").replace("Sammelgutschrift", ""),
        simple("13.3.26;98;Gutschrift\n;;GALA-7JKSQ CHF 49.00\n;;Spende CHF 49.00"),
        simple("13.3.26;98;Sammelgutschrift\n;;GALA-7JKSQ\n;;Spende"),
    ] {
        assert_reads(&text, &["Line 2: It seems to be the sum"]);
    }
    assert_reads(&simple("13.3.26;49;A\n;;vom 12.03.26 CHF 49.00"), &["2026-03-13|49.00"]);
}

#[test]
fn the_accounts_own_iban_is_no_payers() {
    let (none, kept) = ("2026-03-13|5.00||A||X", "2026-03-13|5.00||A|IBAN|X");
    for (text, first) in [
        ("IBAN;Datum;Name;Text;Betrag\n#;13.3.26;A;X;5", none),
        ("Datum;Name;IBAN;Text;Betrag\n13.3.26;A;#;X;5\n13.3.26;B;#;Y;-5", none),
        ("Konto;#\nDatum;Name;IBAN;Text;Betrag\n13.3.26;A;#;X;5", none),
        ("Datum;Name;IBAN;Text;Betrag\n13.3.26;A;#;X;5\n13.3.26;A;#;Y;5", kept),
        ("Payer IBAN;Datum;Name;Text;Betrag\n#;13.3.26;A;X;5\n#;13.3.26;B;Y;5", kept),
    ] {
        assert_eq!(lines(&text.replace('#', IBAN))[0], first, "{text}");
    }
}

#[test]
fn an_amount_without_a_sign_is_a_credit_only_if_its_marker_says_so() {
    let (debit, credit, unknown) =
        ("2026-03-13|-49", "2026-03-13|5.00", "Line 2: It does not show");
    for (heading, first, second, expected) in [
        ("Type", "Withdrawal", "Deposit", debit),
        ("Soll/Haben", "-", "+", debit),
        ("+/-", "-", "+", debit),
        ("", "S", "", debit),
        ("Buchungstext", "Lastschrift", "Gutschrift", debit),
        ("Type", "Payout", "Deposit", unknown),
        ("Soll/Haben", "", "H", unknown),
        ("Flow", "Uit", "In", unknown),
    ] {
        let text =
            format!("Date;Amount;Memo;{heading}\n13.3.26;49;A;{first}\n13.3.26;5;B;{second}");
        assert_reads(&text, &[expected, credit]);
    }
    let signed = "Date;Amount;Memo;Type;Tag\n13.3.26;-49;A;Transfer;-\n13.3.26;5;B;Transfer;-";
    assert_reads(signed, &[debit, credit]);
    assert_reads("Date;Amount;Memo;Type\n13.3.26;+5;B;Transfer", &[credit]);
}

#[test]
fn a_text_of_several_formats_is_refused() {
    let commas = "Date,Amount,Reference\n2026-03-13,5.00,A";
    let mut pairs = vec![(SPARKASSE, commas), (CAMT, "13.3.26;5,00;A"), (MT940, "13.3.26;5,00;A")];
    pairs.extend([(MT940, SPARKASSE), (CAMT, SPARKASSE), (CAMT, MT940)]);
    for (one, other) in pairs {
        assert_reads(&format!("{one}\n{other}"), &["statement: mixes several formats"]);
        assert_reads(&format!("{other}\n{one}"), &["statement: mixes several formats"]);
    }
    assert_reads(&commas.repeat(2), &["statement: line 2 has headings that"]);
}

#[test]
fn an_iban_needs_its_check_digits() {
    assert_eq!(iban("de02 1203 0000 0000 2020 51").unwrap().reveal(), IBAN);
    assert!(iban("DE02120300000000202052").is_none() && iban("202051").is_none());
}

proptest! {
    #![proptest_config(crate::domain::seeded())]

    #[test]
    fn no_damage_makes_it_panic_or_quote_a_name(
        sample in prop::sample::select(vec![SPARKASSE, CAMT, MT940]),
        at in any::<prop::sample::Index>(),
        cut in 0usize..12,
        put in "[0-9.,;:/?<>\"äR \n-]{0,6}",
    ) {
        let mut chars: Vec<char> = sample.chars().collect();
        let at = at.index(chars.len());
        chars.splice(at..(at + cut).min(chars.len()), put.chars());
        let said = match read(&String::from_iter(chars), None) {
            Ok(lines) => Text::join(lines.into_iter().filter_map(|line| line.transfer.err()), " "),
            Err(problem) => problem.cause,
        };
        prop_assert!(!said.to_string().contains("Groß") && !said.to_string().contains(IBAN));
    }
}
