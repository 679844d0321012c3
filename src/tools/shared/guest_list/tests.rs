use proptest::prelude::*;

use super::*;
use crate::domain::seeded;

fn cells(text: &str) -> Vec<BTreeMap<Column, String>> {
    read(text).unwrap().rows.into_iter().map(|row| row.cells).collect()
}

#[test]
fn a_doubtful_list_is_refused_with_the_row_and_the_cause() {
    for (text, expected) in [
        ("Ada,ada@example.org", "has no header row"),
        ("Name,Email", "has a header, but no guests"),
        ("Name,Plus one\nAda,1", "row 1: \"Plus one\" may count tickets"),
        ("Name,Email\n\u{1b}[32mAda,a@b.c", "row 2: has a cell with a tab or another control"),
        ("Name,Email,E-Mail\nAda,a@b.c,", "row 1: \"E-Mail\" is a second column"),
        ("Guests\n\nName,Email\n\n\nLee, Ada,a@b.c", "row 6: has more cells"),
        ("Name;Anzahl\nAda;1\n;2", "row 3: has neither"),
        ("Name;Anzahl\nAda;1\nSumme;1", "row 3: looks like a total"),
        ("Name;Anzahl\nAda;1\nExported yesterday", "row 3: looks like a total or a note"),
        ("Name,Email\nAda,a@b.c\nAda,a@b.c", "row 3: repeats row 2"),
        ("Name,Email\n\"Ada,a@b.c\nBo,b@b.c\n", "row 2: has a cell that runs over"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{text:?}: {error}");
    }
}

#[test]
fn a_single_column_keeps_its_commas_and_markdown_is_a_table() {
    let expected = [BTreeMap::from([(Column::Name, "Lee, Ada".to_owned())])];
    assert_eq!(cells("Name\nLee, Ada"), expected);
    assert_eq!(cells("| Name | Table |\n|:--|---|\n| Lee, Ada | 4 |"), expected);
    assert_eq!(cells("```csv\nName\nLee, Ada\n```"), expected);
    assert_eq!(read("Name,Table\nAda,4").unwrap().ignored, ["Table"]);
}

/// Each guest as `first/last` or a whole name, with the quantity.
fn guests(text: &str) -> String {
    let sheet = read(text).unwrap_or_else(|problem| panic!("{text:?}: {problem}"));
    let show = |row: &Row| {
        require_counted(row).unwrap_or_else(|problem| panic!("{text:?}: {problem}"));
        let shown = [Column::Name, Column::FirstName, Column::LastName, Column::Quantity];
        Vec::from_iter(shown.iter().filter_map(|column| row.cells.get(column).cloned())).join("/")
    };
    Vec::from_iter(sheet.rows.iter().map(show)).join("; ")
}

fn assert_refused(text: &str, expected: &str) {
    let counted = read(text).and_then(|sheet| sheet.rows.iter().try_for_each(require_counted));
    let error = counted.err().map(|problem| problem.to_string()).unwrap_or_default();
    assert!(error.contains(expected), "{text:?}: {error}");
}

#[test]
fn only_those_who_come_are_guests() {
    for (header, yes, no) in [
        ("approval_status", "approved", "waitlist"),
        ("Attendee Status", "Checked In", "Not Attending"),
        ("RSVP", "Yes", "Waiting List"),
        ("RSVP", "Accepts with pleasure", "Regretfully declines"),
        ("Response", "Accepted", "Declined"),
        ("Can you attend?", "Yes, I'll be there", "Sorry, can’t make it"),
        ("Kommst du?", "Ja, ich komme gern!", "Leider nicht"),
        ("Zusage (ja/nein)", "x", "nein"),
        ("Teilnahme", "WAHR", "FALSCH"),
        ("Attending", "✓", "❌"),
        ("Status", "bezahlt", "storniert"),
        ("Antwort", "Zugesagt", "Abgelehnt"),
        ("Absage", "", "x"),
        ("Cancelled", "false", "true"),
    ] {
        let sheet = read(&format!("Name;{header}\nBo;{no}\nAda;{yes}")).unwrap();
        let lines = Vec::from_iter(sheet.rows.iter().map(|row| row.line));
        assert_eq!((lines, sheet.absent, sheet.ignored), (vec![3], vec![2], vec![]), "{header}");
    }
    assert_eq!(guests("Name;RSVP;Refunded\nAda;yes;\nBo;yes;yes"), "Ada");
    assert_eq!(guests("Name;RSVP;Attending dinner\nAda;yes;no"), "Ada");
}

#[test]
fn a_column_that_says_nothing_of_coming_stays_unused() {
    for (header, one, other) in [
        ("Status", "VIP", "Student"),
        ("Status", "invited", "invited"),
        ("Status", "1", "0"),
        ("Attendance", "Required Attendee", "Optional Attendee"),
        ("RSVP", "", ""),
        ("Guests", "0", ""),
        ("Guests", "1", "1"),
        ("Companion", "no", "-"),
        ("Vegan", "yes", "no"),
        ("Ticket name", "Standard", "Standard"),
    ] {
        let sheet = read(&format!("Name;{header}\nAda;{one}\nBo;{other}")).unwrap();
        assert_eq!((sheet.rows.len(), sheet.ignored), (2, vec![header.to_owned()]));
    }
}

#[test]
fn a_doubtful_status_is_refused() {
    for status in [
        "pending_approval",
        "Maybe",
        "Mit Vorbehalt",
        "invited",
        "",
        "No response",
        "2",
        "Yes, if I can",
        "Ja, mit Begleitung",
        "Yes +1",
        "unsubscribed",
        "Sorry, I'll be late",
    ] {
        assert_refused(&format!("Name;Status\nAda;yes\nBo;{status}"), "row 3: \"Status\"");
    }
    assert_refused("Name;RSVP\nAda;pending", "says \"pending\"");
    assert_refused("Name;RSVP;Status\nAda;yes;declined", "row 2: has one status that says yes");
    assert_refused("Name;Attending the gala?\nAda;no", "may say who comes");
    assert_refused("Name;RSVP\nAda;no", "has nobody who comes");
    assert_refused("Name,RSVP\nAda,no,yes", "row 2: has more cells");
}

#[test]
fn companions_are_counted_or_refused() {
    for name in ["+1", "+ 1", "(+1)", "plus one", "and guest", "& Guest", "mit Begleitung"] {
        assert_eq!(guests(&format!("Name\nIda Probe {name}")), "Ida Probe/2");
    }
    assert_eq!(guests("Vorname;Name\nIda;Probe (+2)"), "Ida/Probe/3");
    assert_eq!(
        guests("Name;Anzahl\nIda+1;2\nIda & Tom;2\nA & B Ltd;1"),
        "Ida/2; Ida & Tom/2; A & B Ltd/1"
    );
    assert_eq!(guests("Name;Tickets;Kinder\nIda;4;2"), "Ida/4");
    assert_eq!(guests("Name;Party size\nSandy Gast;3"), "Sandy Gast/3");
    for name in [
        "Ida & Tom",
        "Ida und Tom",
        "Ida + Tom",
        "Familie Probe",
        "Ida (2)",
        "Ida x2",
        "Tisch 4 + 5",
        "Probe & Partner",
        "Ida mit Partner",
    ] {
        assert_refused(&format!("Name\n{name}"), "may stand for several people");
    }
    assert_refused("Name;Note\nIda;+1", "may stand for several people");
    assert_refused("Name;Anzahl\nIda +1;1", "row 2: has companions in its name");
    for (header, cell) in [
        ("guests", "2"),
        ("Gäste", "+1"),
        ("Kinder", "1"),
        ("Companion", "Tom"),
        ("How many?", "two"),
    ] {
        assert_refused(&format!("Name;{header}\nIda;{cell}"), "may count tickets");
    }
}

#[test]
fn no_part_of_a_name_is_lost_or_doubled() {
    for text in [
        "name,lastname\nIda,Probe",
        "name,lastname\nIda Probe,Probe",
        "Name,Vorname\nProbe,Ida",
        "Name,First name\nIda Probe,Ida",
        "name,first_name,last_name\nIda Probe,Ida,Probe",
        "Buyer First Name,Ticket First Name,Ticket Last Name,Ticket Email\nBo,Ida,Probe,i@a.de",
        "Vorname (Gast);Nachname des Teilnehmers\nIda;Probe",
        "Dein Vorname;Dein Nachname\nIda;Probe",
        "FNAME,LNAME\nIda,Probe",
    ] {
        assert_eq!(guests(text), "Ida/Probe", "{text:?}");
    }
    assert_eq!(guests("Name;Surname\nProbe, Ida;Probe"), "Probe, Ida");
    assert_eq!(guests("Name;First name;Surname\nDr. Ida Probe;Ida;Probe"), "Dr. Ida Probe");
    assert_eq!(guests("Name;Guest first name\nIda Probe;Tom"), "Ida Probe");
    assert_eq!(guests("Timestamp,What is your name?\n1,Ida Probe"), "Ida Probe");
}

#[test]
fn a_list_cannot_be_made_costly_by_its_shape() {
    let wide = format!("Name{}\n{}", ",RSVP".repeat(1000), "Ada\n".repeat(1000));
    assert_refused(&wide, "has more than 1000000 cells");
    assert_refused(&format!("Name,RSVP\n{}", "Ada,no\n".repeat(20_001)), "more than 5000 guests");
}

#[test]
fn a_garbled_name_or_header_is_refused() {
    assert_refused("Name\nAda\nZoÃ«", "row 3: name: has garbled letters");
    assert_refused("Name;PlÃ¤tze\nAda;2", "row 1: has garbled letters");
    assert_eq!(guests("Name;RSVP\nAda;yes\nZoÃ«;no"), "Ada");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_ordinary_way_of_saving_gives_the_same_rows(
        names in prop::collection::btree_set("[A-Zäö][a-zß]{3,6}[ ,;\"'-]{1,2}[A-Z][a-z]{3,6}", 1..6),
        delimiter in prop::sample::select(vec![b',', b';', b'\t']),
        header in prop::sample::select(vec![["Name", "Email", "Quantity"], ["NAME", " e-mail ", "qty"], ["Gast", "E-Mail-Adresse", "Anzahl"]]),
        before in prop::sample::select(vec!["", "\u{FEFF}", "Guests, 2027\n\n", "sep=;\n"]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
        quotes_all in any::<bool>(),
    ) {
        let style = if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).quote_style(style).from_writer(Vec::new());
        writer.write_record(header).unwrap();
        let mut expected = Vec::new();
        for (number, name) in names.into_iter().enumerate() {
            let row = [name, format!("guest{number}@example.org"), number.to_string()];
            writer.write_record(&row).unwrap();
            writer.write_record(["", "", ""]).unwrap();
            expected.push(BTreeMap::from_iter([Column::Name, Column::Email, Column::Quantity].into_iter().zip(row)));
        }
        let text = before.to_owned() + &String::from_utf8(writer.into_inner().unwrap()).unwrap().replace('\n', line_end);
        prop_assert_eq!(cells(&text), expected);
    }

    #[test]
    fn every_row_that_is_read_has_a_guest(text in "(Name|Mail|Qty|[,;\t|\"\n\r é@a-]){0,30}") {
        for row in read(&text).into_iter().flat_map(|sheet| sheet.rows) {
            prop_assert!(row.cells.keys().any(|column| *column <= Column::Email));
        }
    }
}
