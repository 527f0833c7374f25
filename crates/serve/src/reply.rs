//! One request, and its reply.

use std::io;
use std::sync::Arc;

use hyper::http::request::Parts;
use hyper::{Method, Response, StatusCode};
use percent_encoding::percent_decode_str;
use subtle::ConstantTimeEq;
use warpwave_call::Error;
use warpwave_explorer::Explorer;

/// As many as in Jupyter's token.
const SECRET_BYTES: usize = 24;

/// With these, no other site can frame, embed or guess at a reply.
const GUARDS: [(&str, &str); 5] = [
    ("Cache-Control", "no-store"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
];

/// What is served, and to whom.
pub(crate) struct Site {
    pub explorer: Explorer,
    /// The first segment of every path. A cookie would also go to other users' servers, on the other ports of this host.
    pub secret: String,
}

impl Site {
    pub fn new(explorer: Explorer) -> io::Result<Self> {
        let mut secret = [0; SECRET_BYTES];
        getrandom::fill(&mut secret).map_err(|cause| io::Error::other(cause.to_string()))?;
        Ok(Self { explorer, secret: secret.iter().map(|byte| format!("{byte:02x}")).collect() })
    }

    /// The rest of a path that starts with the secret.
    pub fn below_secret<'a>(&self, path: &'a str) -> Option<&'a str> {
        let (given, rest) = path.strip_prefix('/')?.split_at_checked(self.secret.len())?;
        bool::from(given.as_bytes().ct_eq(self.secret.as_bytes())).then_some(rest)
    }
}

fn reply(status: StatusCode, media_type: &str, body: String) -> Response<String> {
    let headers = GUARDS.into_iter().chain([("Content-Type", media_type)]);
    let head = headers.fold(Response::builder(), |head, (name, value)| head.header(name, value));
    head.status(status).body(body).expect("these headers are ASCII")
}

fn refusal(status: StatusCode, why: impl ToString) -> Response<String> {
    reply(status, "text/plain; charset=utf-8", why.to_string())
}

pub(crate) async fn reply_to(site: Arc<Site>, request: Parts) -> Response<String> {
    let values_of = |name| request.headers.get_all(name).iter().map(|value| value.to_str().unwrap_or(""));
    if !matches!(values_of("Host").collect::<Vec<_>>()[..], [host] if is_loopback(host)) {
        return refusal(StatusCode::FORBIDDEN, "The explorer answers only as localhost or 127.0.0.1.");
    }
    let Some(path) = site.below_secret(request.uri.path()).map(String::from) else {
        return refusal(StatusCode::FORBIDDEN, "Open the whole address that `warpwave serve` printed when it started.");
    };
    if !matches!(request.method, Method::GET | Method::HEAD) {
        return refusal(StatusCode::METHOD_NOT_ALLOWED, "The explorer only reads, so it takes only GET and HEAD.");
    }
    if path.is_empty() {
        // The page's own requests are relative, so its address must end in a slash.
        let mut moved = refusal(StatusCode::TEMPORARY_REDIRECT, "");
        moved.headers_mut().insert("location", format!("{}/", site.secret).parse().expect("the secret is ASCII"));
        return moved;
    }
    if path != "/" && values_of("Sec-Fetch-Site").any(|site| site != "same-origin" && site != "none") {
        return refusal(StatusCode::FORBIDDEN, "The explorer answers only its own page.");
    }
    let query = percent_decode_str(request.uri.query().unwrap_or("")).decode_utf8_lossy().into_owned();
    tokio::task::spawn_blocking(move || answer(&site.explorer, &path, &query)).await.unwrap_or_else(|_| {
        refusal(StatusCode::INTERNAL_SERVER_ERROR, "warpwave failed on this request, which is a bug in warpwave.")
    })
}

fn answer(explorer: &Explorer, path: &str, query: &str) -> Response<String> {
    if path == "/" {
        return reply(StatusCode::OK, "text/html; charset=utf-8", explorer.page());
    }
    match path.strip_prefix("/api/").and_then(|path| explorer.answer(path, query)) {
        Some(Ok(body)) => reply(StatusCode::OK, "application/json", body),
        Some(Err(error @ Error::Usage(_))) => refusal(StatusCode::BAD_REQUEST, error),
        Some(Err(error @ Error::InputChanged { .. })) => refusal(StatusCode::GONE, error),
        Some(Err(error)) => refusal(StatusCode::INTERNAL_SERVER_ERROR, error),
        None => refusal(StatusCode::NOT_FOUND, "There is nothing at this address."),
    }
}

/// A page elsewhere can point its own name at 127.0.0.1, and then only the `Host` tells it from ours.
/// Any port will do, since an SSH tunnel may have another at its near end.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|ours| name.eq_ignore_ascii_case(ours))
}

#[cfg(test)]
mod tests {
    use super::is_loopback;

    #[test]
    fn only_this_machine_s_own_names_are_loopback() {
        assert!(["localhost", "LOCALHOST:80", "127.0.0.1:8642", "[::1]", "[::1]:9"].into_iter().all(is_loopback));
        let foreign =
            ["", "example.com", "localhost.example.com", "127.0.0.1.example.com:80", "localhost:80@example.com"];
        assert!(!foreign.into_iter().any(is_loopback));
    }
}
