//! What becomes of an action as time passes.

use std::time::Duration;

use super::{Example, id_of};
use crate::actions::State;
use crate::clock::{self, HOUR};
use crate::domain::Language;

#[tokio::test]
async fn a_proposal_expires_on_the_second() {
    let example = Example::start().await;
    let proposal = example.typical("refund_order").await;
    let state = async || example.app.store().get(id_of(&proposal)).await.unwrap().state;
    let end = example.app.store().get(id_of(&proposal)).await.unwrap().expires_at;
    clock::set(end.minus(Duration::from_secs(1)));
    assert_eq!(state().await, State::Pending);
    clock::set(end.plus(Duration::from_secs(1)));
    assert_eq!(state().await, State::Expired);
}

#[tokio::test]
async fn a_purged_action_loses_its_people_and_keeps_its_languages() {
    let example = Example::start().await;
    let (store, mut ids) = (example.app.store(), Vec::new());
    for tool in ["edit_attendee", "refund_order"] {
        let proposal = example.typical(tool).await;
        example.withdraw(&proposal).await;
        ids.push(id_of(&proposal).to_owned());
    }
    let name = crate::domain::Personal::from("Ada".to_owned());
    let summary = crate::domain::say!(tickets_for_buyer, tickets = "1 × Loge", buyer = name);
    let plant = sqlx::query!(
        "UPDATE actions SET headline = json_set(headline, '$.summary', json(?)) WHERE id = ?",
        summary,
        ids[0]
    );
    plant.execute(store.db()).await.unwrap();
    store.purge(clock::now().plus(HOUR)).await.unwrap();
    let mut summaries = Vec::new();
    for id in &ids {
        let action = store.get(id).await.unwrap();
        assert!(action.is_purged);
        summaries.push(action.headline.summary.for_person(Language::German));
    }
    let refund = "20,00 EUR für Bestellung ZAHLT erstatten; die Tickets bleiben gültig.";
    assert_eq!(summaries, ["1 × Loge für [masked].", refund]);
}
