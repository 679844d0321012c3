//! CAMT.053, the XML statement of ISO 20022, in any version. CAMT.052 and .054 have the same entries.

use roxmltree::{Document, Node};

use super::{Line, Payer, Place, Transfer, values};
use crate::domain::{Money, Problem, Result, Text, say};

/// The XML in a text, without what was pasted around it.
pub fn within(text: &str) -> Option<&str> {
    let is_xml = text.trim_start().starts_with('<') || text.contains("BkToCstmr");
    let start = text.find('<').filter(|_| is_xml)?;
    text.get(start..text.rfind('>').map_or(text.len(), |end| end + 1))
}

pub fn read(xml: &str) -> Result<Vec<Line>> {
    // The parser's own messages can quote the text.
    let document = Document::parse(xml).map_err(|error| {
        use roxmltree::Error::{DtdDetected, UnclosedRootNode, UnexpectedEndOfStream};
        let cause = match error {
            DtdDetected => "has a DOCTYPE, which no bank statement has.".to_owned(),
            UnclosedRootNode | UnexpectedEndOfStream => {
                "is XML that breaks off before its end.".to_owned()
            }
            _ => format!("is not well-formed XML in line {}.", error.pos().row),
        };
        Problem::invalid(cause).next("Pass one whole file, as the bank saved it.")
    })?;
    let is_message = |node: &Node| node.tag_name().name().starts_with("BkToCstmr");
    let message = document.descendants().find(is_message);
    let message = message.ok_or_else(|| Problem::invalid("is XML, but no CAMT.053 statement."))?;
    let mut lines = Vec::new();
    for (section, statement) in message.children().enumerate() {
        for transfer in all(statement, "Ntry").flat_map(transfers) {
            let place = Place::Entry(lines.len() + 1);
            lines.push(Line { place, section, has_own_iban: false, transfer });
        }
    }
    Ok(lines)
}

fn all<'a>(node: Node<'a, 'a>, name: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

/// The element at the first of these paths that exists.
fn find<'a>(node: Node<'a, 'a>, paths: &[&'static str]) -> Option<Node<'a, 'a>> {
    paths
        .iter()
        .find_map(|path| path.split('/').try_fold(node, |node, name| all(node, name).next()))
}

fn text<'a>(node: Node<'a, 'a>, paths: &[&'static str]) -> &'a str {
    find(node, paths).and_then(|node| node.text()).unwrap_or_default().trim()
}

/// A batched entry holds several, which must add up to it.
fn transfers<'a>(entry: Node<'a, 'a>) -> Vec<Result<Transfer, Text>> {
    let whole = match whole(entry) {
        Ok(whole) => whole,
        Err(flaw) => return vec![Err(flaw)],
    };
    let details: Vec<Node> = all(entry, "NtryDtls").flat_map(|node| all(node, "TxDtls")).collect();
    let is_batch =
        text(entry, &["NtryDtls/Btch/NbOfTxs"]).parse().is_ok_and(|count: u64| count > 1);
    let batch = match details[..] {
        [] | [_] if is_batch && whole.amount.is_positive() => {
            return vec![Err(say!(bank_may_be_batch))];
        }
        [] => return vec![Ok(whole)],
        [only] => return vec![Ok(detailed(whole, only))],
        _ => details.iter().map(|details| {
            let amount = find(*details, &["Amt", "AmtDtls/TxAmt/Amt"])?;
            let value = values::plain_amount(amount.text()?).ok()?;
            let is_credit = match text(*details, &["CdtDbtInd"]) {
                "" => whole.amount.is_positive(),
                side => side == "CRDT",
            };
            let own = Transfer {
                amount: if is_credit { value } else { -value },
                currency: amount.attribute("Ccy").and_then(values::currency),
                // The entry's own text is about all of them.
                reference: String::new().into(),
                ..whole.clone()
            };
            Some(detailed(own, *details))
        }),
    };
    match batch.collect::<Option<Vec<Transfer>>>() {
        Some(batch) if batch.iter().map(|one| one.amount).sum::<Money>() == whole.amount => {
            batch.into_iter().map(Ok).collect()
        }
        _ => vec![Err(say!(bank_batch_does_not_add_up))],
    }
}

fn whole<'a>(entry: Node<'a, 'a>) -> Result<Transfer, Text> {
    if text(entry, &["Sts/Cd", "Sts"]) != "BOOK" {
        return Err(say!(bank_not_final));
    }
    let amount = values::plain_amount(text(entry, &["Amt"]))?;
    let day = text(entry, &["BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm"]);
    Ok(Transfer {
        day: values::day(day, None)?,
        is_booking_day: find(entry, &["BookgDt/Dt"]).is_some(),
        amount: if text(entry, &["CdtDbtInd"]) == "CRDT" { amount } else { -amount },
        currency: find(entry, &["Amt"]).and_then(|node| values::currency(node.attribute("Ccy")?)),
        is_reversal: matches!(text(entry, &["RvslInd"]), "true" | "1"),
        payer: Payer::default(),
        reference: values::words(text(entry, &["AddtlNtryInf"])),
    })
}

fn detailed<'a>(transfer: Transfer, details: Node<'a, 'a>) -> Transfer {
    let mut words: Vec<&str> = Vec::new();
    for remittance in all(details, "RmtInf") {
        words.extend(all(remittance, "Ustrd").filter_map(|node| node.text()));
        for structured in all(remittance, "Strd") {
            words.push(text(structured, &["CdtrRefInf/Ref"]));
            words.extend(all(structured, "AddtlRmtInf").filter_map(|node| node.text()));
        }
    }
    if words.is_empty() {
        words = vec![text(details, &["AddtlTxInf"]), transfer.reference.reveal()];
    }
    words.extend(Some(text(details, &["Refs/EndToEndId"])).filter(|id| *id != "NOTPROVIDED"));
    let is_reversal = transfer.is_reversal || find(details, &["RtrInf"]).is_some();
    // A reversal keeps the parties of the entry that it takes back.
    let payer = if transfer.amount.is_positive() != is_reversal {
        Payer::new(
            text(details, &["RltdPties/Dbtr/Nm", "RltdPties/Dbtr/Pty/Nm"]),
            text(details, &["RltdPties/DbtrAcct/Id/IBAN"]),
            text(
                details,
                &["RltdAgts/DbtrAgt/FinInstnId/BIC", "RltdAgts/DbtrAgt/FinInstnId/BICFI"],
            ),
        )
    } else {
        Payer::new("", text(details, &["RltdPties/CdtrAcct/Id/IBAN"]), "")
    };
    Transfer { is_reversal, payer, reference: values::words(&words.join(" ")), ..transfer }
}
