//! Serves an index to a browser on this machine.
//!
//! The server listens on loopback only, and answers only below a path that holds a secret. It writes nothing, and opens
//! no file that a request names: a request names rows and columns, and the index says where those are.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod connections;
mod reply;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use tokio::sync::oneshot;
use warpwave_call::{Error, Result};
use warpwave_explorer::Explorer;
use warpwave_store::Index;

use self::reply::Site;

/// Requests that are answered at a time. Each has all the cores, and memory is bounded for each.
const WORKERS: usize = 2;

/// What to serve beside the index, and where.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The port; 0 takes any that is free.
    pub port: u16,
    /// Other indexes in which to look for overlap.
    pub against: Vec<PathBuf>,
    /// Files or folders in which to look for inputs that have moved.
    pub inputs: Vec<PathBuf>,
}

/// A running explorer. It stops when it is dropped.
pub struct Server {
    address: SocketAddr,
    site: Arc<Site>,
    /// Dropping the sender ends the thread.
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// Works out the index's figures, and then answers on threads of its own.
    pub fn start(index: &Index, options: &Options) -> Result<Self> {
        let refused = |cause: io::Error| Error::Io {
            path: format!("127.0.0.1:{}", options.port).into(),
            cause: io::Error::new(cause.kind(), format!("{cause}; choose another --port, or 0 for any free one")),
        };
        // The port is taken first, so that a wrong one is known before a large index has been read.
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        let against = options.against.iter().map(Index::open).collect::<Result<Vec<_>>>()?;
        let site = Arc::new(Site::new(Explorer::open(index, &against, &options.inputs)?).map_err(refused)?);
        let running = Some(run(listener, site.clone()).map_err(refused)?);
        Ok(Self { address, site, running })
    }

    /// The address to open in a browser. It holds the secret, so whoever has it can read the corpus.
    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.address, self.site.secret)
    }

    /// What the user should know, such as that the inputs have moved. The page says the same.
    pub fn notices(&self) -> &[String] {
        self.site.explorer.notices()
    }
}

/// Starts the thread that minds all connections.
fn run(listener: TcpListener, site: Arc<Site>) -> io::Result<(oneshot::Sender<()>, JoinHandle<()>)> {
    let runtime = tokio::runtime::Builder::new_current_thread().max_blocking_threads(WORKERS).enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = {
        let _context = runtime.enter();
        tokio::net::TcpListener::from_std(listener)?
    };
    runtime.spawn(connections::accept(listener, site));
    let (stop, stopped) = oneshot::channel();
    let thread = std::thread::Builder::new().spawn(move || runtime.block_on(stopped).unwrap_or(()))?;
    Ok((stop, thread))
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            // The runtime catches the panics of its tasks, so there is no failure to pass on.
            drop(thread.join());
        }
    }
}
