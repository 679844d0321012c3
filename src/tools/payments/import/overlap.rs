//! Which of an order's credits stand twice in a text, because statements were pasted together.

use std::collections::HashSet;

use super::booked::Trace;
use super::ledger::Credit;
use crate::tools::payments::statement::Place;

/// For each credit, where an earlier statement has it too. Formats word a transfer differently, so
/// only its day, amount and IBAN are compared.
pub fn repeats(credits: &[Credit]) -> Vec<Option<Place>> {
    let mut in_order = Vec::from_iter(credits);
    in_order.sort_by_key(|credit| credit.place);
    let (mut firsts, mut found) = (Vec::<&Credit>::new(), Vec::new());
    // A statement shows each transfer once, so two of its lines cannot repeat the same one.
    let mut paired = HashSet::new();
    for credit in in_order {
        let trace = Trace::of(credit.transfer);
        let alike = firsts.iter().enumerate().filter(|(index, first)| {
            first.section != credit.section
                && first.transfer.amount == credit.transfer.amount
                && !paired.contains(&(*index, credit.section))
        });
        let nearest = alike.filter_map(|(index, first)| {
            Some((trace.distance(&Trace::of(first.transfer))?, index, first.place))
        });
        match nearest.min() {
            Some((_, index, first)) => {
                paired.insert((index, credit.section));
                found.push((credit.place, first));
            }
            None => firsts.push(credit),
        }
    }
    let first_of = |credit: &Credit| found.iter().find(|(own, _)| *own == credit.place);
    credits.iter().map(|credit| first_of(credit).map(|(_, first)| *first)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::payments::statement::read;

    fn repeated(text: &str) -> Vec<bool> {
        let lines = read(text, None).unwrap();
        let credits = lines.iter().map(|line| Credit {
            place: line.place,
            section: line.section,
            transfer: line.transfer.as_ref().unwrap(),
            is_bare: false,
        });
        repeats(&Vec::from_iter(credits)).iter().map(Option::is_some).collect()
    }

    #[test]
    fn another_layout_repeats_each_transfer_at_most_once() {
        let first = "Buchungstag;Name;IBAN;Text;Betrag\n13.3.26;A;DE02120300000000202051;X;49\n";
        let with = |more: &str| repeated(&format!("{first}{more}"));
        assert_eq!(with("Valuta;Text;Betrag\n12.3.26;SVWZ+X;49"), [false, true]);
        assert_eq!(with("Valuta;Text;Betrag\n12.3.26;Y;49\n13.3.26;Y;49"), [false, true, false]);
        assert_eq!(with("Buchungstag;Text;Betrag\n12.3.26;X;49\n13.3.26;X;48"), [false; 3]);
        assert_eq!(
            with(&first.replace("02120300000000202051", "89370400440532013000")),
            [false; 2]
        );
    }

    #[test]
    fn a_page_of_mt940_continues_only_the_page_before_it() {
        let page = |from: &str, to: &str| {
            format!(":20:1\n:60M:C260313EUR{from},\n:61:260313C49,NTRF\n:62M:C260313EUR{to},\n-\n")
        };
        assert_eq!(repeated(&(page("0", "49") + &page("49", "98"))), [false, false]);
        assert_eq!(repeated(&page("0", "49").repeat(2)), [false, true]);
        assert_eq!(repeated(&page("0", "0").repeat(2)), [false, true]);
        assert_eq!(repeated(&":20:1\n:61:260313C49,NTRF\n".repeat(2)), [false, true]);
    }
}
