//! HTTP requests: certificates, redirects, and who gets the token.

use std::sync::Arc;

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_encode, utf8_percent_encode};
use ureq::http::{HeaderValue, Method, Request, Response, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::proxy::proxy_for;
use super::repo::Repo;
use super::retry::Failure;
use super::settings;
use warpwave_call::Result;

const REDIRECTS: usize = 10;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// What a server may leave raw in a link, although no address may hold it.
const UNSENDABLE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

/// A client for the user's endpoint.
#[derive(Clone)]
pub(super) struct Client {
    agent: Agent,
    endpoint: Uri,
    authorization: Option<HeaderValue>,
}

impl Client {
    pub fn new(repo: Repo) -> Result<Self> {
        let endpoint = settings::endpoint().parse().ok().filter(|endpoint| origin(endpoint).is_some());
        let endpoint = endpoint.ok_or_else(|| repo.error("HF_ENDPOINT is no http:// or https:// address"))?;
        let authorization = settings::token().map_err(|cause| repo.error(cause))?;
        let authorization = authorization.map(|token| HeaderValue::try_from(format!("Bearer {token}")));
        let authorization =
            authorization.transpose().map_err(|_| repo.error("the token has a line break in it; check HF_TOKEN"))?;
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far quicker than aws-lc")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).root_certs(trusted_roots());
        let timeout = Some(settings::timeout());
        let config = Agent::config_builder()
            .user_agent(concat!("warpwave/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(timeout)
            .timeout_per_read(timeout)
            .timeout_per_write(timeout);
        Ok(Self { agent: config.build().new_agent(), endpoint, authorization })
    }

    /// The address of an encoded path on the endpoint.
    pub fn address(&self, path: &str) -> Result<Uri, Failure> {
        join(&self.endpoint, format!("{}/{path}", self.endpoint.path().trim_end_matches('/')).as_bytes())
    }

    /// Asks for headers alone. A redirect to another host is the answer: it describes the file that is stored there.
    pub fn head(&self, address: &Uri) -> Result<Response<Body>, Failure> {
        self.follow(Method::HEAD, address.clone(), 0)
    }

    /// Asks for the bytes from `start` on. The answer is 416 if there are none.
    pub fn get(&self, address: &Uri, start: u64) -> Result<Response<Body>, Failure> {
        self.follow(Method::GET, address.clone(), start)
    }

    fn follow(&self, method: Method, mut address: Uri, start: u64) -> Result<Response<Body>, Failure> {
        for _ in 0..REDIRECTS {
            let response = self.send(method.clone(), &address, start)?;
            match (response.status().as_u16(), response.headers().get("location")) {
                (300..400, Some(location)) => address = join(&address, location.as_bytes())?,
                (200..300, _) => return Ok(response),
                (416, _) if start > 0 => return Ok(response),
                (status, _) => return Err(Failure::refusal(status, response.headers())),
            }
            if method == Method::HEAD && response.headers().contains_key("x-linked-etag") {
                return Ok(response);
            }
        }
        Err(Failure::Lasting("the server redirects without end".into()))
    }

    fn send(&self, method: Method, address: &Uri, start: u64) -> Result<Response<Body>, Failure> {
        // A compressed answer would have another length and other ranges than the file.
        let mut request = Request::builder().method(method).uri(address).header("accept-encoding", "identity");
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        if let Some(authorization) = &self.authorization
            && origin(address) == origin(&self.endpoint)
        {
            request = request.header("authorization", authorization);
        }
        let request = request.body(()).map_err(ureq::Error::from)?;
        Ok(self.agent.run(self.agent.configure_request(request).proxy(proxy_for(address)?).build())?)
    }
}

/// One segment of a path, as an address holds it.
pub(super) fn encode(segment: &str) -> String {
    utf8_percent_encode(segment, RESERVED).to_string()
}

/// The scheme, host and port of an HTTP address.
fn origin(address: &Uri) -> Option<(&str, String, u16)> {
    let scheme = address.scheme_str()?;
    let usual_port = match scheme {
        "https" => 443,
        "http" => 80,
        _ => return None,
    };
    Some((scheme, address.host()?.to_lowercase(), address.port_u16().unwrap_or(usual_port)))
}

/// Where a link on the page `base` leads. The `url` crate would bring two dozen crates of Unicode tables.
pub(super) fn join(base: &Uri, link: &[u8]) -> Result<Uri, Failure> {
    let link = percent_encode(link, UNSENDABLE).to_string();
    let (scheme, host) = (base.scheme_str().unwrap_or(""), base.authority().map_or("", |host| host.as_str()));
    let folder = base.path().rsplit_once('/').map_or("", |(folder, _)| folder);
    let whole = match link.as_bytes() {
        [b'/', b'/', ..] => format!("{scheme}:{link}"),
        [b'/', ..] => format!("{scheme}://{host}{link}"),
        [b'?', ..] => format!("{scheme}://{host}{}{link}", base.path()),
        _ if link.split(['/', '?']).next().is_some_and(|first| first.ends_with(':')) => link,
        _ => format!("{scheme}://{host}{folder}/{link}"),
    };
    let address = whole.parse().ok().filter(|address| origin(address).is_some());
    address.ok_or_else(|| Failure::Lasting("the server gave a broken link".into()))
}

/// The system's certificates, or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`, and the bundle that `requests` is given.
fn trusted_roots() -> RootCerts {
    let bundle = settings::path(&["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"]);
    let (file, folder) = (bundle.as_deref().filter(|it| it.is_file()), bundle.as_deref().filter(|it| it.is_dir()));
    let mut found = rustls_native_certs::load_native_certs().certs;
    found.extend(rustls_native_certs::load_certs_from_paths(file, folder).certs);
    let roots: Vec<_> = found.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
    // A slim container has no certificates of its own.
    if roots.is_empty() { RootCerts::WebPki } else { RootCerts::new_with_certs(&roots) }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        let tls = match &error {
            ureq::Error::Rustls(cause) => Some(cause),
            ureq::Error::Io(cause) => cause.get_ref().and_then(|cause| cause.downcast_ref()),
            _ => None,
        };
        if let Some(cause @ rustls::Error::InvalidCertificate(_)) = tls {
            return Self::Lasting(format!("{cause}; name your own authority's certificate in SSL_CERT_FILE"));
        }
        match error {
            // These errors would quote the address, which may be signed.
            ureq::Error::Http(_) | ureq::Error::BadUri(_) => Self::Lasting("check HF_ENDPOINT and HF_TOKEN".into()),
            cause => Self::passing(format!("the connection failed ({cause})")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_read_against_its_page() {
        let base: Uri = "https://hub.test/a/b?c=1".parse().unwrap();
        for (link, expected) in [
            ("/x y", "https://hub.test/x%20y"),
            ("x?to=http://y", "https://hub.test/a/x?to=http://y"),
            ("?c=2", "https://hub.test/a/b?c=2"),
            ("//cdn.test/x", "https://cdn.test/x"),
            ("http://cdn.test/x%2Fy", "http://cdn.test/x%2Fy"),
        ] {
            assert_eq!(join(&base, link.as_bytes()).unwrap(), expected);
        }
        assert!(join(&base, b"ftp://cdn.test/x").is_err());
    }

    #[test]
    fn an_origin_is_a_scheme_a_host_and_a_port() {
        let is_hub = |text: &str| origin(&text.parse().unwrap()) == Some(("https", "hub.test".into(), 443));
        assert!(is_hub("https://HUB.test:443/x"));
        for other in ["http://hub.test:443", "https://hub.test:444", "https://cdn.hub.test", "https://hub.test@x.test"]
        {
            assert!(!is_hub(other), "{other}");
        }
    }
}
