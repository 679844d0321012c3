//! What an admin does to operators' accounts. Unlike the shell, an admin cannot lock everyone out.

use super::operators::{self, Operator, Role};
use crate::audit::{Audit, Tx};
use crate::clock::{self, Millis};
use crate::db::Db;
use crate::domain::{Problem, Result, say, token};

pub struct Person {
    pub id: i64,
    pub name: String,
    pub role: Role,
    pub way_in: WayIn,
    pub passkeys: i64,
    /// Changes with their password and their set-up link.
    pub version: String,
    /// No other admin can sign in.
    pub is_last_admin: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WayIn {
    Password,
    Pretix,
    Oidc,
    /// A set-up link that is valid until then.
    Link(Millis),
    Nothing,
}

impl Person {
    pub fn can_sign_in(&self) -> bool {
        self.way_in == WayIn::Password || self.has_provider()
    }

    /// A provider sets the role anew at each sign-in, and keeps the password.
    pub fn has_provider(&self) -> bool {
        matches!(self.way_in, WayIn::Pretix | WayIn::Oidc)
    }

    pub fn allow_role_change(&self) -> Result<()> {
        self.require_own_account()?;
        self.allow_removal()
    }

    /// One's own reset would end the session that has to show the link.
    pub fn allow_reset_by(&self, admin: &Operator) -> Result<()> {
        if self.passkeys == 0 {
            self.require_own_account()?;
        }
        (self.id != admin.id).then_some(()).ok_or_else(|| Problem::conflict(say!(no_own_reset)))
    }

    pub fn allow_removal(&self) -> Result<()> {
        let refusal = || Problem::conflict(say!(last_admin_stays, name = self.name));
        (!self.is_last_admin).then_some(()).ok_or_else(refusal)
    }

    fn require_own_account(&self) -> Result<()> {
        let refusal = || Problem::conflict(say!(provider_keeps_account, name = self.name));
        (!self.has_provider()).then_some(()).ok_or_else(refusal)
    }
}

pub async fn list(db: impl sqlx::SqliteExecutor<'_>) -> Result<Vec<Person>> {
    let rows = sqlx::query!(
        r#"SELECT id AS "id!", name, role, subject,
             password_hash IS NOT NULL AS "has_password!: bool",
             (SELECT count(*) FROM passkeys WHERE operator_id = operators.id) AS "passkeys!: i64",
             concat(password_hash, (SELECT max(token_hash) FROM setup_links
                 WHERE operator_id = id)) AS "credential!: String",
             (SELECT max(expires_at) FROM setup_links
                 WHERE operator_id = id AND expires_at > ?) AS "link_until?: Millis"
           FROM operators ORDER BY name"#,
        clock::now()
    );
    let people = rows.map(|row| {
        let way_in = match row.subject {
            Some(subject) if subject.starts_with("pretix ") => WayIn::Pretix,
            Some(_) => WayIn::Oidc,
            None if row.has_password => WayIn::Password,
            None => row.link_until.map_or(WayIn::Nothing, WayIn::Link),
        };
        let (id, name, role, passkeys) = (row.id, row.name, row.role, row.passkeys);
        let version = token::digest(row.credential);
        Person { id, name, role, way_in, passkeys, version, is_last_admin: false }
    });
    let mut people = people.fetch_all(db).await?;
    let mut admins = people.iter_mut().filter(|one| one.role == Role::Admin && one.can_sign_in());
    if let (Some(only), None) = (admins.next(), admins.next()) {
        only.is_last_admin = true;
    }
    Ok(people)
}

pub async fn find(db: &Db, id: i64) -> Result<Person> {
    pick(list(db).await?, id)
}

/// Returns the token of a set-up link.
pub async fn invite(audit: &Audit, admin: &Operator, name: &str, role: Role) -> Result<String> {
    let mut tx = begin(audit, admin).await?;
    let operator = operators::insert(&mut tx, name, role).await?;
    let link = operators::new_link(&mut tx, Some(operator.id)).await?;
    operators::commit(tx, admin.actor(), say!(operator_added, name = operator.name, role)).await?;
    Ok(link)
}

/// `Store::follow_operators` must follow.
pub async fn set_role(audit: &Audit, admin: &Operator, id: i64, role: Role) -> Result<()> {
    let mut tx = begin(audit, admin).await?;
    let person = pick(list(tx.db()).await?, id)?;
    if person.role == role {
        return Ok(());
    }
    person.allow_role_change()?;
    operators::store_role(tx, admin.actor(), &person.name, role).await
}

/// Ends their password, passkeys and sessions. Unless a provider signs them in, returns the token
/// of a set-up link.
pub async fn reset(
    audit: &Audit,
    admin: &Operator,
    id: i64,
    version_shown: Option<&str>,
) -> Result<Option<String>> {
    let mut tx = begin(audit, admin).await?;
    let person = pick(list(tx.db()).await?, id)?;
    person.allow_reset_by(admin)?;
    // Reloading the page that shows the link sends the form again.
    if version_shown.is_some_and(|shown| shown != person.version) {
        return Err(Problem::conflict(say!(reset_is_outdated, name = person.name)));
    }
    operators::store_reset(tx, admin.actor(), &person.name, None).await
}

/// `Store::follow_operators` must follow.
pub async fn remove(audit: &Audit, admin: &Operator, id: i64) -> Result<()> {
    let mut tx = begin(audit, admin).await?;
    let person = pick(list(tx.db()).await?, id)?;
    person.allow_removal()?;
    operators::store_removal(tx, admin.actor(), &person.name).await
}

/// Looks at the admin again, because two of them may turn on each other at the same moment.
async fn begin<'a>(audit: &'a Audit, admin: &Operator) -> Result<Tx<'a>> {
    let mut tx = audit.begin().await?;
    let is_admin =
        |one: &Person| one.id == admin.id && one.role == Role::Admin && one.can_sign_in();
    if list(tx.db()).await?.iter().any(is_admin) {
        return Ok(tx);
    }
    Err(Problem::not_allowed(say!(no_longer_admin)))
}

fn pick(people: Vec<Person>, id: i64) -> Result<Person> {
    let found = people.into_iter().find(|person| person.id == id);
    found.ok_or_else(|| Problem::not_found(say!(no_such_person)))
}
