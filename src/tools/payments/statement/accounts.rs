//! Telling the payers' IBANs in a table from the account's own, which a refund must not go to.

use std::collections::{HashMap, HashSet};

use super::columns::{Columns, Role};
use super::values::squeezed;

/// The values in the column of IBANs that seem to be no payer's, squeezed. `titled` are the IBANs
/// above the headings.
pub fn own(columns: &Columns, rows: &[&[String]], titled: &HashSet<String>) -> HashSet<String> {
    let mut names = HashMap::<String, HashSet<String>>::new();
    for row in rows {
        let [account, name] = [Role::Iban, Role::Payer].map(|it| squeezed(columns.cell(it, row)));
        if !account.is_empty() {
            names.entry(account).or_default().insert(name);
        }
    }
    let is_open = !columns.says_whose_iban();
    let is_shared = |names: &HashSet<String>| is_open && names.len() > 1;
    // Banks put the account's own number first, and one export may cover several accounts.
    let are_all_own = is_open
        && columns.has_iban_before_day()
        && (names.len() == 1 || names.values().any(is_shared));
    names.retain(|account, names| are_all_own || is_shared(names) || titled.contains(account));
    names.into_keys().collect()
}
