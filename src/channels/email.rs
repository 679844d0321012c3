//! SMTP, command by command, since the command that failed tells whether a mail may have left.

use lettre::Message;
use lettre::address::Envelope;
use lettre::message::MessageBuilder;
use lettre::transport::smtp::Error as SmtpError;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, Extension, MailParameter};
use percent_encoding::percent_decode_str;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::{Failure, Fault, Outcome, TIMEOUT};
use crate::config::MailConfig;
use crate::domain::{Result, say, token};

/// Keeps its connection from one mail to the next.
pub struct Mailer {
    config: MailConfig,
    connection: Option<AsyncSmtpConnection>,
}

impl Mailer {
    pub fn new(config: &MailConfig) -> Self {
        Self { config: config.clone(), connection: None }
    }

    /// A mail with its sender and an id that does not name this machine.
    pub fn draft(&self) -> Result<MessageBuilder> {
        let from = &self.config.from;
        let id = format!("<{}@{}>", token::random_secret()?, from.email.domain());
        Ok(Message::builder().from(from.clone()).message_id(Some(id)))
    }

    pub async fn send(&mut self, message: &Message) -> Outcome {
        let opened = timeout(TIMEOUT, self.open_transaction(message)).await;
        let mut connection = opened.map_err(silence)??;
        match timeout(TIMEOUT, connection.message(&message.formatted())).await {
            Ok(Ok(_)) => {
                self.connection = Some(connection);
                Ok(())
            }
            Ok(Err(error)) if error.is_transient() => Err(failure(Fault::Later, &error)),
            Ok(Err(error)) if error.is_permanent() => Err(failure(Fault::Refused, &error)),
            _ => Err(Fault::Unknown.because(say!(mail_not_confirmed))),
        }
    }

    /// Connects and signs in, and sends nothing.
    pub async fn check(&mut self) -> Outcome {
        self.connection = Some(timeout(TIMEOUT, self.connect()).await.map_err(silence)??);
        self.hang_up().await;
        Ok(())
    }

    pub async fn hang_up(&mut self) {
        if let Some(mut connection) = self.connection.take() {
            let _ = timeout(std::time::Duration::from_secs(2), connection.quit()).await;
        }
    }

    /// All that comes before the mail's text, and so cannot deliver anything.
    async fn open_transaction(
        &mut self,
        message: &Message,
    ) -> Result<AsyncSmtpConnection, Failure> {
        let (envelope, outage) = (message.envelope(), |error| failure(Fault::Outage, &error));
        let kept = match self.connection.take() {
            Some(connection) => name_sender(connection, envelope).await.ok(),
            None => None,
        };
        // A server may close a connection that was idle, or that has carried many mails.
        let mut connection = match kept {
            Some(connection) => connection,
            None => name_sender(self.connect().await?, envelope).await?,
        };
        for to in envelope.to() {
            let named = connection.command(Rcpt::new(to.clone(), Vec::new())).await;
            named.map_err(|error| {
                failure(
                    fault_of_recipient(error.status().map(u16::from), &error.to_string()),
                    &error,
                )
            })?;
        }
        connection.command(Data).await.map_err(outage)?;
        Ok(connection)
    }

    async fn connect(&self) -> Result<AsyncSmtpConnection, Failure> {
        let (url, outage) = (&self.config.smtp, |error| failure(Fault::Outage, &error));
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let name = ClientId::Domain(self.config.from.email.domain().to_owned());
        let tls = || TlsParameters::new(host.to_owned()).map_err(outage);
        let is_upgraded = url.scheme() == "smtp+starttls";
        let connected = if url.scheme() == "smtps" {
            let server = (host, url.port().unwrap_or(465));
            AsyncSmtpConnection::connect_tokio1(server, None, &name, Some(tls()?), None).await
        } else {
            let port = url.port().unwrap_or(if is_upgraded { 587 } else { 25 });
            let stream = TcpStream::connect((host, port)).await.map_err(|error| {
                Fault::Outage.because(say!(mail_server_unreachable, error = error.to_string()))
            })?;
            // A mail's final dot is written apart, and would wait for an acknowledgement.
            let _ = stream.set_nodelay(true);
            AsyncSmtpConnection::connect_with_transport(Box::new(stream), &name).await
        };
        let mut connection = connected.map_err(outage)?;
        if is_upgraded {
            connection.starttls(tls()?, &name).await.map_err(outage)?;
        }
        if let Some(password) = url.password() {
            let [user, password] = [url.username(), password]
                .map(|text| percent_decode_str(text).decode_utf8_lossy().into_owned());
            let credentials = Credentials::new(user, password);
            connection.auth(DEFAULT_MECHANISMS, &credentials).await.map_err(outage)?;
        }
        Ok(connection)
    }
}

async fn name_sender(
    mut connection: AsyncSmtpConnection,
    envelope: &Envelope,
) -> Result<AsyncSmtpConnection, Failure> {
    let needs_utf8 = envelope.to().iter().any(|to| !to.to_string().is_ascii());
    if needs_utf8 && !connection.server_info().supports_feature(Extension::SmtpUtfEight) {
        return Err(Fault::Refused.because(say!(mail_needs_ascii)));
    }
    let options = Vec::from_iter(needs_utf8.then_some(MailParameter::SmtpUtfEight));
    let named = connection.command(Mail::new(envelope.from().cloned(), options)).await;
    named.map_err(|error| failure(Fault::Outage, &error))?;
    Ok(connection)
}

/// A server that will not relay for us refuses every recipient, and none of them is at fault.
fn fault_of_recipient(code: Option<u16>, text: &str) -> Fault {
    let says = |words: &[&str]| words.iter().any(|word| text.to_lowercase().contains(word));
    match code {
        None | Some(421 | 530) => Fault::Outage,
        Some(..500) => Fault::Later,
        _ if says(&["5.1.7", "5.1.8", "sender"]) => Fault::Outage,
        _ if says(&["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.2.1"]) => Fault::Undeliverable,
        _ if says(&["relay", "authentic"]) => Fault::Outage,
        Some(550 | 551 | 553) if !says(&["5.2.2", "5.3.", "5.4.", "5.7.", "quota"]) => {
            Fault::Undeliverable
        }
        Some(_) => Fault::Refused,
    }
}

fn silence(_: tokio::time::error::Elapsed) -> Failure {
    Fault::Outage.because(say!(mail_server_silent))
}

fn failure(fault: Fault, error: &SmtpError) -> Failure {
    fault.because(match error.status() {
        Some(code) => say!(mail_server_answered, code = code.to_string()),
        None if error.is_response() => say!(mail_answer_not_smtp),
        None => say!(mail_connection_failed, error = error.to_string()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bad_mailbox_is_held_against_the_recipient() {
        for (code, text, fault) in [
            (550, "5.1.1 User unknown in relay recipient table", Fault::Undeliverable),
            (550, "no such user", Fault::Undeliverable),
            (554, "5.7.1 Relay access denied", Fault::Outage),
            (550, "relay not permitted", Fault::Outage),
            (550, "Sender verify failed", Fault::Outage),
            (550, "5.2.2 mailbox full", Fault::Refused),
            (550, "5.7.1 Recipient address rejected: Access denied", Fault::Refused),
            (450, "4.7.1 greylisted", Fault::Later),
        ] {
            assert_eq!(fault_of_recipient(Some(code), text), fault, "{text}");
        }
    }
}
