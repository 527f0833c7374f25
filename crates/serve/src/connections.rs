//! Accepts connections, and sees that those of strangers never crowd out the user's.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::AbortHandle;

use crate::reply::{Site, reply_to};

/// Open connections that have not given the secret. A browser opens six ahead of need, and the rest of the process's
/// descriptors must be left for reading the index.
const MOST_STRANGERS: usize = 16;
/// A connection that starts no request for this long is closed.
const IDLE: Duration = Duration::from_secs(30);
/// The pause after a failed `accept`, in which descriptors may come free.
const PAUSE: Duration = Duration::from_millis(50);

struct Connection {
    task: AbortHandle,
    gave_secret: Arc<AtomicBool>,
}

/// Serves `listener` for as long as the runtime lives.
pub(crate) async fn accept(listener: TcpListener, site: Arc<Site>) {
    let mut strangers: VecDeque<Connection> = VecDeque::new();
    loop {
        let accepted = listener.accept().await;
        strangers.retain(|it| !it.task.is_finished() && !it.gave_secret.load(Ordering::Relaxed));
        if (accepted.is_err() || strangers.len() >= MOST_STRANGERS)
            && let Some(oldest) = strangers.pop_front()
        {
            oldest.task.abort();
        }
        match accepted {
            Ok((stream, _)) => {
                strangers.push_back(serve(stream, site.clone()));
                // A request that has already arrived is read before its connection can become the oldest.
                tokio::task::yield_now().await;
            }
            Err(_) => tokio::time::sleep(PAUSE).await,
        }
    }
}

fn serve(stream: TcpStream, site: Arc<Site>) -> Connection {
    let gave_secret = Arc::new(AtomicBool::new(false));
    let noted = gave_secret.clone();
    let service = service_fn(move |request: hyper::Request<_>| {
        let (request, _unread_body) = request.into_parts();
        noted.fetch_or(site.below_secret(request.uri.path()).is_some(), Ordering::Relaxed);
        let site = site.clone();
        async move { Ok::<_, Infallible>(reply_to(site, request).await) }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE).half_close(true);
    // A client that has gone, or that speaks no HTTP, needs no more.
    let task = tokio::spawn(http.serve_connection(TokioIo::new(stream), service)).abort_handle();
    Connection { task, gave_secret }
}
