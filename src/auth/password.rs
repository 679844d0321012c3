//! Password hashing with Argon2id.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

use crate::domain::{Problem, Result, say};

pub const MIN_PASSWORD_CHARS: usize = 10;
const MAX_PASSWORD_CHARS: usize = 256;

/// Each hash takes 19 MB.
static HASHERS: Semaphore = Semaphore::const_new(2);

pub async fn hash(password: &str) -> Result<String> {
    if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()) {
        return Err(Problem::invalid(say!(
            password_length,
            least = MIN_PASSWORD_CHARS,
            most = MAX_PASSWORD_CHARS
        )));
    }
    let password = password.to_owned();
    let hashed = blocking(move || Argon2::default().hash_password(password.as_bytes())).await?;
    Ok(hashed.map_err(Problem::internal)?.to_string())
}

/// Takes as long without a stored hash, so that timing does not tell which names exist.
pub async fn verify(password: &str, stored: Option<String>) -> Result<bool> {
    let password = password.to_owned();
    blocking(move || match stored.as_deref().map(PasswordHash::new) {
        Some(Ok(stored)) => Argon2::default().verify_password(password.as_bytes(), &stored).is_ok(),
        _ => {
            let _ = std::hint::black_box(Argon2::default().hash_password(password.as_bytes()));
            false
        }
    })
    .await
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let permit = HASHERS.acquire().await.map_err(Problem::internal)?;
    let work = move || {
        // Held by the work itself, which goes on if the browser hangs up.
        let _permit = permit;
        work()
    };
    tokio::task::spawn_blocking(work).await.map_err(Problem::internal)
}
