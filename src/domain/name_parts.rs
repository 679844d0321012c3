//! A given and a family name, in one of pretix's name schemes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct NameParts {
    #[serde(rename = "_scheme")]
    scheme: String,
    given_name: String,
    family_name: String,
}

impl NameParts {
    /// `None` if the scheme keeps a name in one piece.
    pub fn new(scheme: &str, given: &str, family: &str) -> Option<Self> {
        (scheme.contains("given") && scheme.contains("family")).then(|| Self {
            scheme: scheme.to_owned(),
            given_name: given.to_owned(),
            family_name: family.to_owned(),
        })
    }

    /// As pretix prints it.
    pub fn whole(&self) -> String {
        let Self { given_name: given, family_name: family, .. } = self;
        match self.scheme.as_str() {
            "family_given" => format!("{family} {given}"),
            "family_nospace_given" => format!("{family}{given}"),
            "family_comma_given" => format!("{family}, {given}"),
            _ => format!("{given} {family}"),
        }
    }
}
