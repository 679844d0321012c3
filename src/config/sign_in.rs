//! Signing operators in through pretix or an OpenID Connect provider.

use anyhow::{Context, Result, bail};
use secrecy::SecretString;

use super::{Source, web_address};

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

impl SignInConfig {
    pub fn read(source: &Source) -> Result<Self> {
        Ok(Self {
            pretix: OauthApp::read(source, "PRETIX_OAUTH")?,
            oidc: OidcConfig::read(source)?,
        })
    }
}

impl OauthApp {
    fn read(source: &Source, prefix: &str) -> Result<Option<Self>> {
        let (id_key, secret_key) =
            (format!("{prefix}_CLIENT_ID"), format!("{prefix}_CLIENT_SECRET"));
        match (source.text(&id_key), source.secret(&secret_key)?) {
            (Some(id), Some(secret)) => Ok(Some(Self { client_id: id.to_owned(), secret })),
            (Some(_), None) => bail!("{secret_key}: is required with {id_key}"),
            (None, Some(_)) => bail!("{id_key}: is required with {secret_key}"),
            (None, None) => Ok(None),
        }
    }
}

impl OidcConfig {
    fn read(source: &Source) -> Result<Option<Self>> {
        let Some(app) = OauthApp::read(source, "OIDC")? else {
            return source
                .text("OIDC_ISSUER")
                .map_or(Ok(None), |_| bail!("OIDC_CLIENT_ID: is required with OIDC_ISSUER"));
        };
        let issuer =
            source.text("OIDC_ISSUER").context("OIDC_ISSUER: is required with OIDC_CLIENT_ID")?;
        web_address(issuer).context("OIDC_ISSUER")?;
        let members = |key: &str| {
            let all: Vec<String> = source.list(key)?;
            if all.iter().any(|member| !member.starts_with("group:") && !member.contains('@')) {
                bail!("{key}: takes email addresses and group:NAME");
            }
            Ok(all)
        };
        let (admins, approvers, viewers) =
            (members("OIDC_ADMINS")?, members("OIDC_APPROVERS")?, members("OIDC_VIEWERS")?);
        if admins.is_empty() && approvers.is_empty() && viewers.is_empty() {
            bail!("OIDC_APPROVERS: it, OIDC_ADMINS or OIDC_VIEWERS must say who may sign in");
        }
        Ok(Some(Self {
            issuer: issuer.trim_end_matches('/').to_owned(),
            app,
            admins,
            approvers,
            viewers,
        }))
    }
}
