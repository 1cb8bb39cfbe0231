//! The parameters of a request, and whether its client still waits.

use std::collections::HashMap;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::reply::Refusal;

/// Longer names and conditions than this would only make the server work.
const LONGEST_FILTER: usize = 2000;

#[derive(Clone)]
pub struct Request {
    pub path: String,
    parameters: HashMap<String, String>,
    is_abandoned: Arc<AtomicBool>,
}

/// Marks its request as abandoned when it is dropped, which happens when the client goes away.
pub struct Waiting(Arc<AtomicBool>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Request {
    pub fn new(path: &str, query: &str) -> (Request, Waiting) {
        let (parameters, flag) = (form_urlencoded::parse(query.as_bytes()).into_owned().collect(), Arc::default());
        (Request { path: path.into(), parameters, is_abandoned: Arc::clone(&flag) }, Waiting(flag))
    }

    pub fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Ordering::Relaxed)
    }

    /// An empty parameter counts as none, since a form sends those.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(|text| text.trim()).filter(|text| !text.is_empty())
    }

    pub fn filter(&self, name: &str) -> Result<Option<&str>, Refusal> {
        match self.text(name) {
            Some(text) if text.len() > LONGEST_FILTER => {
                Err(Refusal::bad_request(format_args!("`{name}` may have at most {LONGEST_FILTER} bytes")))
            }
            text => Ok(text),
        }
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let wrong =
            |_| Refusal::bad_request(format_args!("`{name}` must be a whole number that is not negative or huge"));
        self.text(name).map(|text| text.parse().map_err(wrong)).transpose()
    }
}
