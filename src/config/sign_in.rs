//! Signing operators in through pretix or an OpenID Connect provider.

use anyhow::{Context, Result, bail};
use clap::Args;
use secrecy::SecretString;

use super::Source;
use super::values::web_address;

pub struct SignInConfig {
    pub pretix: Option<OauthApp>,
    pub oidc: Option<OidcConfig>,
}

pub struct OauthApp {
    pub client_id: String,
    pub secret: SecretString,
}

/// Each member is a verified email address, or `group:NAME`.
pub struct OidcConfig {
    pub issuer: String,
    pub app: OauthApp,
    pub admins: Vec<String>,
    pub approvers: Vec<String>,
    pub viewers: Vec<String>,
}

#[derive(Args)]
pub(super) struct Settings {
    #[arg(long = "PRETIX_OAUTH_CLIENT_ID")]
    pretix_id: Option<String>,
    #[arg(long = "PRETIX_OAUTH_CLIENT_SECRET", hide = true)]
    pretix_secret: Option<SecretString>,
    #[command(flatten)]
    oidc: OidcSettings,
}

#[derive(Args)]
struct OidcSettings {
    #[arg(long = "OIDC_ISSUER")]
    issuer: Option<String>,
    #[arg(long = "OIDC_CLIENT_ID")]
    id: Option<String>,
    #[arg(long = "OIDC_CLIENT_SECRET", hide = true)]
    secret: Option<SecretString>,
    #[arg(long = "OIDC_ADMINS")]
    admins: Vec<String>,
    #[arg(long = "OIDC_APPROVERS")]
    approvers: Vec<String>,
    #[arg(long = "OIDC_VIEWERS")]
    viewers: Vec<String>,
}

impl SignInConfig {
    pub fn read(source: &Source) -> Result<Self> {
        let Settings { pretix_id, pretix_secret, oidc } = source.read()?;
        Ok(Self {
            pretix: OauthApp::new("PRETIX_OAUTH", pretix_id, pretix_secret)?,
            oidc: OidcConfig::new(oidc)?,
        })
    }
}

impl OauthApp {
    fn new(prefix: &str, id: Option<String>, secret: Option<SecretString>) -> Result<Option<Self>> {
        match (id, secret) {
            (Some(client_id), Some(secret)) => Ok(Some(Self { client_id, secret })),
            (Some(_), None) => bail!("{prefix}_CLIENT_SECRET: is required with {prefix}_CLIENT_ID"),
            (None, Some(_)) => bail!("{prefix}_CLIENT_ID: is required with {prefix}_CLIENT_SECRET"),
            (None, None) => Ok(None),
        }
    }
}

impl OidcConfig {
    fn new(given: OidcSettings) -> Result<Option<Self>> {
        let OidcSettings { issuer, id, secret, admins, approvers, viewers } = given;
        let Some(app) = OauthApp::new("OIDC", id, secret)? else {
            return issuer
                .map_or(Ok(None), |_| bail!("OIDC_CLIENT_ID: is required with OIDC_ISSUER"));
        };
        let issuer = issuer.context("OIDC_ISSUER: is required with OIDC_CLIENT_ID")?;
        web_address(&issuer).context("OIDC_ISSUER")?;
        for (role, members) in
            [("ADMINS", &admins), ("APPROVERS", &approvers), ("VIEWERS", &viewers)]
        {
            let has_prefix =
                |member: &str| ["group:", "subject:"].iter().any(|it| member.starts_with(it));
            if members.iter().any(|member| !has_prefix(member) && !member.contains('@')) {
                bail!("OIDC_{role}: takes email addresses, group:NAME and subject:ID");
            }
        }
        if admins.is_empty() && approvers.is_empty() && viewers.is_empty() {
            bail!("OIDC_APPROVERS: it, OIDC_ADMINS or OIDC_VIEWERS must say who may sign in");
        }
        let issuer = issuer.trim_end_matches('/').to_owned();
        Ok(Some(Self { issuer, app, admins, approvers, viewers }))
    }
}
