//! A bot behind a URL. Nothing but that URL is called: no proxy, and no redirect.

use super::player::{Answer, Bot, Fault, Look, member};
use crate::runtime::{Error, Result};
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;
use ureq::http::{Request, Uri};
use ureq::tls::TlsConfig;
use ureq::{Agent, AsSendBody};

/// An answer is a move and a short shout.
const MAX_BYTES: u64 = 64 << 10;
/// The least time for the first call, which may have to wake the bot's host.
const GREETING: Duration = Duration::from_secs(5);

pub struct Remote {
    agent: Agent,
    /// The URL up to its query, with no slash at the end, and from there on.
    base: String,
    query: String,
}

impl Remote {
    pub fn new(url: &str) -> Result<Self> {
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
        if !url.parse().is_ok_and(|uri| is_web(&uri) && uri.host() != Some("")) {
            let url = format!("{url:.80}");
            return Err(Error::Input(format!(
                "{url:?} is no bot's URL: give one such as http://127.0.0.1:8000"
            )));
        }
        let url = url.split('#').next().unwrap_or(url);
        let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        #[allow(deprecated, reason = "its successor takes minutes to build")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .max_idle_connections(super::Match::MAX_CONCURRENCY)
            .max_idle_connections_per_host(super::Match::MAX_CONCURRENCY)
            .user_agent(concat!("viperpit/", env!("CARGO_PKG_VERSION")))
            .tls_config(
                TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build(),
            );
        let (base, query) = (base.trim_end_matches('/').into(), query.into());
        Ok(Self { agent: config.build().into(), base, query })
    }

    fn call(
        &self,
        method: &str,
        path: &str,
        body: impl AsSendBody,
        timeout: Duration,
    ) -> Result<Vec<u8>, Fault> {
        let url = format!("{}/{path}{}", self.base, self.query);
        let request = Request::builder().method(method).uri(url);
        let request = request.header("Content-Type", "application/json").body(body);
        let request = self.agent.configure_request(request.map_err(|it| fault(it.into()))?);
        let mut response =
            self.agent.run(request.timeout_global(Some(timeout)).build()).map_err(fault)?;
        match response.status() {
            status if status == 200 => {
                response.body_mut().with_config().limit(MAX_BYTES).read_to_vec().map_err(fault)
            }
            status if status.is_redirection() => {
                Err(Fault::Bad(format!("the status is {status}, and redirects are not followed")))
            }
            status => Err(Fault::Bad(format!("the status is {status}"))),
        }
    }
}

fn fault(error: ureq::Error) -> Fault {
    match error {
        ureq::Error::Timeout(_) => Fault::Late,
        ureq::Error::BodyExceedsLimit(_) => {
            Fault::Bad(format!("the answer is over {} KiB", MAX_BYTES >> 10))
        }
        ureq::Error::Io(cause) => Fault::Bad(cause.to_string()),
        other => Fault::Bad(other.to_string()),
    }
}

fn json(bytes: &[u8]) -> Result<Value, Fault> {
    let text = String::from_utf8_lossy(bytes);
    serde_json::from_str(&text)
        .map_err(|_| Fault::Bad(format!("{:?} is no JSON", format!("{text:.80}"))))
}

impl Bot for Remote {
    fn choose(&self, request: &Value, timeout: Duration) -> Result<Answer, Fault> {
        Answer::read(&json(&self.call("POST", "move", request.to_string(), timeout)?)?)
    }

    fn greet(&self, timeout: Duration) -> Result<Look, String> {
        let timeout = timeout.max(GREETING);
        let about = self.call("GET", "", (), timeout).and_then(|bytes| json(&bytes));
        let about = about.map_err(|fault| match fault {
            Fault::Late => format!("GET / has no answer within {} s", timeout.as_secs()),
            Fault::Bad(why) => format!("GET /: {why}"),
        })?;
        let text = |key, usual| match member(&about, key).as_str() {
            Some(text) if !text.is_empty() => format!("{text:.64}"),
            _ => usual,
        };
        let Look { color, head, tail } = Look::default();
        Ok(Look { color: text("color", color), head: text("head", head), tail: text("tail", tail) })
    }

    fn start(&self, request: &Value, timeout: Duration) {
        _ = self.call("POST", "start", request.to_string(), timeout);
    }

    fn end(&self, request: &Value, timeout: Duration) {
        _ = self.call("POST", "end", request.to_string(), timeout);
    }
}
