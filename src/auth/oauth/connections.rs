//! The OAuth agents whose place a new connection can take.

use sqlx::types::Json;
use url::Url;

use crate::clock::{self, DAY, Millis};
use crate::domain::{Limits, Result};

pub struct Connection {
    pub agent_id: String,
    pub name: String,
    pub limits: Json<Limits>,
    pub expires_at: Option<Millis>,
    pub is_revoked: bool,
    pub client_id: String,
    operator_id: Option<i64>,
    redirect_uri: String,
}

/// The live ones, and those revoked in the last 30 days whose name nobody has had since:
/// many clients revoke their token before they connect again.
pub async fn replaceable(db: impl sqlx::SqliteExecutor<'_>) -> Result<Vec<Connection>> {
    let all = sqlx::query_as!(
        Connection,
        r#"SELECT a.id AS "agent_id!", name, limits, expires_at, client_id, operator_id,
             redirect_uri, revoked_at IS NOT NULL AS "is_revoked!: bool"
           FROM agents a JOIN oauth_grants ON a.id = agent_id
           WHERE (revoked_at IS NULL OR revoked_at > ?)
             AND NOT EXISTS (SELECT * FROM agents later
                 WHERE later.name = a.name AND later.rowid > a.rowid)
           ORDER BY revoked_at IS NOT NULL, name"#,
        clock::now().minus(30 * DAY)
    );
    Ok(all.fetch_all(db).await?)
}

/// The one that this client surely comes back to. What a client calls itself counts for nothing.
pub fn evident<'a>(
    all: &'a [Connection],
    client_id: &str,
    back: &Url,
    operator_id: i64,
) -> Option<&'a Connection> {
    // All users of a product share the address of its metadata document.
    let is_shared = client_id.contains("://");
    // A client id is no secret, so any program could use a hosted client's with a loopback address.
    let leads_back = |one: &&Connection| {
        Url::parse(&one.redirect_uri)
            .is_ok_and(|was| (was.scheme(), was.host()) == (back.scheme(), back.host()))
    };
    let mut own =
        all.iter().filter(|one| one.client_id == client_id && !one.is_revoked).filter(leads_back);
    match (own.next(), own.next()) {
        (Some(only), None) if !is_shared || only.operator_id == Some(operator_id) => Some(only),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOCUMENT: &str = "https://chat.example/client.json";

    fn connection(name: &str, client_id: &str, is_revoked: bool) -> Connection {
        Connection {
            agent_id: name.to_owned(),
            name: name.to_owned(),
            limits: Json::default(),
            expires_at: None,
            is_revoked,
            client_id: client_id.to_owned(),
            operator_id: Some(1),
            redirect_uri: "https://chat.example/back".to_owned(),
        }
    }

    #[test]
    fn only_a_clients_one_live_agent_is_evident() {
        let all = [
            connection("desk", "once", false),
            connection("first", "twice", false),
            connection("second", "twice", false),
            connection("gone", "revoked", true),
            connection("chat", DOCUMENT, false),
        ];
        let [back, local] = ["https://chat.example/back", "http://localhost:1/back"]
            .map(|url| Url::parse(url).unwrap());
        assert!(evident(&all, "once", &local, 1).is_none());
        for (client_id, operator_id, expected) in [
            ("once", 2, Some("desk")),
            ("twice", 1, None),
            ("revoked", 1, None),
            ("stranger", 1, None),
            (DOCUMENT, 1, Some("chat")),
            (DOCUMENT, 2, None),
        ] {
            assert_eq!(
                evident(&all, client_id, &back, operator_id).map(|one| &*one.name),
                expected
            );
        }
    }
}
