//! A German page may hold only words of the German messages, of the shop and of the agent.

use std::collections::BTreeSet;

use serde_json::Value;

use super::replay::{RECORDING, listen};
use super::{Example, id_of, planners};
use crate::auth::{Role, operators};
use crate::{outbound, web};

/// Names that settings, calls and the language switch use as they are, and a sample mail's code.
const NAMES: &str = "English olga stdio read write UTC en XXXXXXXXXXXXXXXX";

struct Browser {
    url: String,
    cookie: String,
    http: reqwest::Client,
    known: BTreeSet<String>,
}

impl Browser {
    async fn signed_in(Example { app, .. }: &Example) -> Self {
        let password = "a-long-enough-password";
        operators::add(&app.store().audit, "olga", Role::Admin, Some(password)).await.unwrap();
        let url = listen(web::router(&app.config, &app.services, axum::Router::new())).await;
        let http = outbound::client().build().unwrap();
        let form = format!("username=olga&password={password}");
        let request = http.post(format!("{url}/login")).body(form);
        let answer = request.header("Content-Type", "application/x-www-form-urlencoded").send();
        let cookie = answer.await.unwrap().headers()["set-cookie"].to_str().unwrap().to_owned();
        Self { url, cookie, http, known: german_words() }
    }

    async fn page(&self, path: &str, language: &str) -> String {
        let request = self.http.get(format!("{}{path}", self.url)).header("Cookie", &self.cookie);
        request.header("Accept-Language", language).send().await.unwrap().text().await.unwrap()
    }

    async fn strange_words(&self, path: &str, language: &str) -> BTreeSet<String> {
        let page = self.page(path, language).await;
        assert!(page.contains("<main"), "{path}");
        // A random id may consist of letters alone.
        let is_id = |word: &str| page.contains(&format!("/actions/{word}")) || path.ends_with(word);
        words(&readable(&page)).filter(|word| !self.known.contains(word) && !is_id(word)).collect()
    }
}

/// Without names such as `refund_order`, addresses and codes.
fn words(text: &str) -> impl Iterator<Item = String> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !"_.@-:/=".contains(c));
    let pieces = pieces.map(|piece| piece.trim_matches(['.', '-', ':']));
    pieces.filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic)).map(Into::into)
}

fn german_words() -> BTreeSet<String> {
    fn texts_in(value: &Value) -> String {
        match value {
            Value::String(text) => format!("{text} "),
            Value::Array(all) => all.iter().map(texts_in).collect(),
            Value::Object(all) => all.values().map(texts_in).collect(),
            _ => String::new(),
        }
    }
    let messages = include_str!(concat!(env!("OUT_DIR"), "/de.ftl")).lines();
    let mut all = format!("{NAMES} ");
    for line in messages.filter(|line| !line.starts_with('#')) {
        let sentence = line.split_once(" = ").or(line.split_once("] ")).unwrap_or_default().1;
        all.extend(
            sentence.split(' ').filter(|word| !word.starts_with('$')).flat_map(|w| [w, " "]),
        );
    }
    // pretix's settings hold English texts of its own.
    let is_german = |request: &str| !request.contains("/settings/") || request.ends_with(" de");
    let answers = RECORDING.answers.iter().filter(|(request, _)| is_german(request));
    all.extend(answers.flat_map(|(_, all)| all.values()).map(|answer| texts_in(&answer.body)));
    all.extend(RECORDING.calls.values().map(texts_in));
    words(&all).collect()
}

/// The text of a page and the attributes that people read, without the exact requests.
fn readable(page: &str) -> String {
    let mut text = String::new();
    for (tag, after) in page.split('<').filter_map(|piece| piece.split_once('>')) {
        for attribute in ["aria-label=\"", "placeholder=\"", "data-label=\"", "data-announce=\""] {
            let value = tag.split_once(attribute).and_then(|(_, rest)| rest.split('"').next());
            text += &format!(" {}", value.unwrap_or_default());
        }
        if !["pre", "code"].contains(&tag.split(' ').next().unwrap_or_default()) {
            text += &format!(" {after}");
        }
    }
    text
}

#[tokio::test]
async fn german_pages_hold_no_english_of_ours() {
    let example = Example::start().await;
    let (browser, mut found) = (Browser::signed_in(&example).await, Vec::new());
    let mut visit = async |path: String, about: &str| {
        let strange = browser.strange_words(&path, "de-DE,de;q=0.9,en;q=0.8").await;
        found.extend((!strange.is_empty()).then(|| format!("{about}: {strange:?}")));
    };
    for tool in planners() {
        let proposal = example.typical(tool.name).await;
        visit(format!("/actions/{}", id_of(&proposal)), tool.name).await;
        if tool.name == "send_lifecycle_nudge" {
            example.run(&proposal).await;
            visit(format!("/nudges/{}", id_of(&proposal)), "the nudge").await;
        } else if tool.name != "undo_action" {
            example.withdraw(&proposal).await;
        }
    }
    let others = "/ /history /audit /policy /agents /people /people/1 /passkeys /sales /sales/gala /nudges \
        /agents/reads?agent=olga /login /nowhere /p/x";
    for path in others.split(' ') {
        visit(path.to_owned(), path).await;
    }
    assert_eq!(found, [] as [String; 0]);
    assert!(browser.strange_words("/history", "en").await.contains("History"));
}

#[tokio::test]
async fn a_page_takes_the_first_language_that_we_have() {
    let example = Example::start().await;
    let browser = Browser::signed_in(&example).await;
    let path = format!("/actions/{}", id_of(&example.typical("change_order").await));
    for (wanted, language, total) in [
        ("de-CH", "de", "1.299,00 EUR"),
        ("fr, en;q=0.5, de;q=0.8", "de", "1.299,00 EUR"),
        ("en-US,de;q=0.9", "en", "1,299.00 EUR"),
        ("fr", "en", "1,299.00 EUR"),
        (";;q=x,", "en", "1,299.00 EUR"),
    ] {
        let page = browser.page(&path, wanted).await;
        assert!(page.contains(&format!("<html lang=\"{language}\"")), "{wanted}");
        assert!(page.contains(total) && page.contains("ada@example.org"), "{wanted}");
    }
}
