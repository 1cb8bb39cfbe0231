//! HTTP. One thread serves all connections, and each answer is worked out on a thread of its own.

use std::convert::Infallible;
use std::io::{self, BufWriter, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use hyper::body::{Body, Bytes, Frame, Incoming, SizeHint};
use hyper::header::{self, HeaderValue};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::runtime::{Builder, Handle};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use crate::reply::{Download, PGN, Refusal, Reply};
use crate::request::Request;
use crate::routes::Site;

/// The most bytes of a request's address and headers, and how long they may take to arrive.
const HEAD_BYTES: usize = 64 << 10;
const HEAD_TIME: Duration = Duration::from_secs(10);

/// How many answers and downloads may be under way. More are refused at once, so that none waits for another.
const MOST_ANSWERS: usize = 64;
const MOST_DOWNLOADS: usize = 8;

/// A download is sent in pieces, and is given up if the client takes none for so long.
const PIECE_BYTES: usize = 64 << 10;
const PIECE_TIME: Duration = Duration::from_secs(60);

/// As much as a program's main thread has, for deeply nested variations and conditions.
const STACK_BYTES: usize = 8 << 20;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Server {
    site: Site,
    answers: Arc<Semaphore>,
    downloads: Arc<Semaphore>,
}

pub fn serve(listener: std::net::TcpListener, site: Site) -> io::Result<()> {
    let [answers, downloads] = [MOST_ANSWERS, MOST_DOWNLOADS].map(|most| Arc::new(Semaphore::new(most)));
    let server = Arc::new(Server { site, answers, downloads });
    listener.set_nonblocking(true)?;
    Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // The process has run out of descriptors, until idle connections are closed.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            _ = stream.set_nodelay(true);
            let server = server.clone();
            let service = service_fn(move |request| server.clone().respond(request));
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_header_size(HEAD_BYTES);
            tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
        }
    })
}

impl Server {
    async fn respond(self: Arc<Server>, request: hyper::Request<Incoming>) -> Result<Response<Content>, Infallible> {
        let (request, body) = request.into_parts();
        let mut response = self.answer(&request, body.is_end_stream()).await.unwrap_or_else(|refusal| {
            let mut response = whole("text/plain; charset=utf-8", refusal.message + "\n");
            *response.status_mut() = refusal.status;
            response
        });
        let mut set = |name: &'static str, value| response.headers_mut().insert(name, HeaderValue::from_static(value));
        set("content-security-policy", POLICY);
        set("cross-origin-resource-policy", "same-origin");
        set("x-content-type-options", "nosniff");
        set("referrer-policy", "no-referrer");
        set("cache-control", "no-store");
        set("allow", "GET, HEAD, OPTIONS");
        if let Some(origin) = self.site.access.allowed_origin(&request) {
            // Clients of Lichess send it a token, which is of no account here.
            set("access-control-allow-headers", "*, authorization");
            set("access-control-allow-private-network", "true");
            response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        }
        Ok(response)
    }

    async fn answer(self: &Arc<Server>, request: &Parts, is_empty: bool) -> Result<Response<Content>, Refusal> {
        self.site.access.check(request)?;
        match request.method {
            Method::GET | Method::HEAD if is_empty => {}
            Method::GET | Method::HEAD => {
                return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "a request has no body"));
            }
            Method::OPTIONS => return Ok(whole("text/plain", String::new())),
            _ => return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "the explorer only reads: use GET")),
        }
        let (request, _waiting) = Request::new(request.uri.path(), request.uri.query().unwrap_or_default());
        let (server, permit) = (self.clone(), permit(&self.answers)?);
        let work = tokio::task::spawn_blocking(move || (server.site.answer(&request), permit).0);
        match work.await.map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error))?? {
            Reply::Whole(media_type, text) => Ok(whole(media_type, text)),
            Reply::Download(write) => Ok(download(write, self::permit(&self.downloads)?)),
        }
    }
}

fn permit(permits: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit, Refusal> {
    let busy = |_| Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too many requests are under way; try again");
    permits.clone().try_acquire_owned().map_err(busy)
}

fn whole(media_type: &'static str, text: String) -> Response<Content> {
    let mut response = Response::new(Content::Whole(Some(text.into())));
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

fn download(write: Download, permit: OwnedSemaphorePermit) -> Response<Content> {
    let (sender, receiver) = mpsc::channel(4);
    let mut out = BufWriter::with_capacity(PIECE_BYTES, Pieces(sender, Handle::current()));
    tokio::task::spawn_blocking(move || {
        if write(&mut out).is_ok() && out.flush().is_ok() {
            _ = out.get_ref().send(None);
        }
        drop((out.into_parts(), permit));
    });
    let mut response = Response::new(Content::Pieces(receiver));
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(PGN));
    response.headers_mut().insert(header::CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    response
}

/// Sends a download's pieces, and `None` once it is complete.
struct Pieces(mpsc::Sender<Option<Bytes>>, Handle);

impl Pieces {
    fn send(&self, piece: Option<Bytes>) -> io::Result<()> {
        self.1.block_on(self.0.send_timeout(piece, PIECE_TIME)).map_err(|_| io::ErrorKind::ConnectionAborted.into())
    }
}

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(Some(Bytes::copy_from_slice(bytes))).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

enum Content {
    Whole(Option<Bytes>),
    Pieces(mpsc::Receiver<Option<Bytes>>),
}

impl Body for Content {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        match self.get_mut() {
            Content::Whole(bytes) => Poll::Ready(bytes.take().map(|bytes| Ok(Frame::data(bytes)))),
            // An error breaks the connection, so that the client cannot take a part for the whole.
            Content::Pieces(receiver) => receiver.poll_recv(context).map(|piece| match piece {
                Some(piece) => piece.map(|bytes| Ok(Frame::data(bytes))),
                None => Some(Err(io::ErrorKind::UnexpectedEof.into())),
            }),
        }
    }

    fn size_hint(&self) -> SizeHint {
        match self {
            Content::Whole(bytes) => SizeHint::with_exact(bytes.as_ref().map_or(0, |bytes| bytes.len() as u64)),
            Content::Pieces(_) => SizeHint::new(),
        }
    }
}
