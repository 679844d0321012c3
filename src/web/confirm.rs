//! A page that asks before something that cannot be taken back.
//!
//! Links to it stand at the right edge and its button at the left, so a double tap confirms nothing.

use askama::Template;

use super::frame::Frame;
use crate::domain::{Text, say};

#[derive(Template)]
#[template(path = "confirm.html")]
pub struct Confirm {
    pub frame: Frame,
    pub question: Text,
    pub consequences: Vec<Text>,
    pub button: Text,
    /// Where the form goes.
    pub target: String,
    /// Sent along, so that the form counts only for what the page showed.
    pub fields: Vec<(&'static str, String)>,
    pub back: String,
}
