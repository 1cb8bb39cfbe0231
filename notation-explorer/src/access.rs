//! Who gets an answer: programs on this computer, the explorer's own page, and the sites that the user has named.

use hyper::StatusCode;
use hyper::header::{HOST, HeaderValue, ORIGIN};
use hyper::http::request::Parts;
use hyper::http::uri::{Authority, Uri};

use crate::reply::Refusal;

const OWN_HOSTS: [&str; 2] = ["127.0.0.1", "localhost"];

pub struct Access {
    origins: Vec<String>,
}

/// A site as a browser names it in `Origin`: a scheme and a host, with a port unless that is the usual one.
pub fn parse_origin(text: &str) -> Result<String, &'static str> {
    let uri =
        text.to_ascii_lowercase().parse::<Uri>().ok().filter(|uri| uri.path_and_query().is_none_or(|path| path == "/"));
    let origin = uri.as_ref().and_then(|uri| {
        let (scheme, host) = (uri.scheme_str()?, uri.host().filter(|host| !host.contains('*'))?);
        let port = uri.port_u16().filter(|&port| !matches!((scheme, port), ("http", 80) | ("https", 443)));
        Some(format!("{scheme}://{host}{}", port.map(|port| format!(":{port}")).unwrap_or_default()))
    });
    origin.ok_or("name one site, such as https://example.org")
}

impl Access {
    pub fn new(origins: Vec<String>) -> Access {
        Access { origins }
    }

    /// The site that sent the request, if it may read the answer.
    pub fn allowed_origin(&self, request: &Parts) -> Option<HeaderValue> {
        request.headers.get(ORIGIN).filter(|origin| self.origins.iter().any(|allowed| allowed == *origin)).cloned()
    }

    pub fn check(&self, request: &Parts) -> Result<(), Refusal> {
        // A site can point its own name at 127.0.0.1, and the browser would then let it read the answers.
        let is_own = |authority: &Authority| OWN_HOSTS.iter().any(|own| authority.host().eq_ignore_ascii_case(own));
        let host = request.headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        if !host.is_some_and(|host| is_own(&host)) || !request.uri.authority().is_none_or(is_own) {
            return Err(Refusal::new(
                StatusCode::MISDIRECTED_REQUEST,
                "the explorer answers only as 127.0.0.1 or localhost",
            ));
        }
        // Another site may link to the page. It gets no work done, since even the time of an answer tells something.
        let header = |name: &str| request.headers.get(name).map(HeaderValue::as_bytes);
        let is_foreign = !matches!(header("sec-fetch-site"), None | Some(b"same-origin" | b"none"));
        let is_link = request.uri.path() == "/" && header("sec-fetch-dest") == Some(b"document");
        if is_foreign && !is_link && self.allowed_origin(request).is_none() {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "another site is answered only if --allow-origin names it",
            ));
        }
        Ok(())
    }
}
