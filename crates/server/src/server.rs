//! Starting and stopping.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;

use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{self, Runtime};
use tokio::sync::mpsc;
use triad_resolver::Resolver;

use crate::access::{self, Access};
use crate::body::Bodies;
use crate::queue::Queues;
use crate::routes::{self, Service};
use crate::{Error, Event, Model, Settings, connection};

/// The standard library's 128 would make a burst of clients wait a second to connect.
const BACKLOG: u32 = 1024;

/// A port that is open, and the settings to serve it with.
///
/// It has its own async runtime, so use it on an ordinary thread.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    host: String,
    settings: Settings,
    runtime: Runtime,
}

impl Server {
    /// Opens a port of a host, which is a name or an address. Port 0 is any free one. Clients that
    /// connect before [`run`](Self::run) wait for it.
    pub fn bind(host: &str, port: u16, settings: Settings) -> Result<Self, Error> {
        // One thread is enough, since it only moves bytes.
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(Error::Start)?;
        let host = access::without_brackets(host).to_owned();
        match runtime.block_on(listen(&host, port)) {
            Ok((listener, address)) => Ok(Self {
                listener,
                address,
                host,
                settings,
                runtime,
            }),
            Err(cause) => Err(Error::Listen { host, port, cause }),
        }
    }

    /// The address that it listens on, with the port that was chosen.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether other machines can use it without a token.
    pub fn is_unprotected(&self) -> bool {
        !access::is_loopback(self.address.ip()) && self.settings.token.is_none()
    }

    /// Serves until SIGTERM or Ctrl-C, and returns once the requests under way are answered. A
    /// second signal returns at once, with [`Error::Interrupted`].
    ///
    /// Each size class of text gets as many threads as the caller's rayon pool has.
    pub fn run(
        self,
        resolver: Resolver,
        on_event: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let signals = self.runtime.block_on(signals()).map_err(Error::Start)?;
        self.run_until(resolver, on_event, signals)
    }

    /// A [`run`](Self::run) for tests, in which each message stands for a signal.
    #[doc(hidden)]
    pub fn run_until(
        self,
        model: impl Model,
        on_event: impl Fn(Event) + Send + Sync + 'static,
        mut signals: mpsc::UnboundedReceiver<()>,
    ) -> Result<(), Error> {
        let settings = self.settings;
        let service = Arc::new(Service {
            access: Access {
                loopback_host: access::is_loopback(self.address.ip()).then_some(self.host),
                token: settings.token.clone(),
            },
            bodies: Bodies::new(&settings),
            queues: Queues::new(&settings).map_err(Error::Start)?,
            model: Arc::new(model),
            on_event: Box::new(on_event),
        });
        let (router, queues) = (routes::router(service.clone()), &service.queues);
        let stop = tokio::sync::Notify::new();
        let serve = async {
            let limit = settings.client_timeout;
            connection::serve(self.listener, router, limit, stop.notified()).await;
            queues.idle().await;
        };
        let interrupt = async {
            signals.recv().await;
            stop.notify_one();
            (service.on_event)(Event::Stopping(queues.running() + queues.waiting()));
            signals.recv().await
        };
        (service.on_event)(Event::Ready);
        self.runtime.block_on(async {
            tokio::select! {
                () = serve => Ok(()),
                Some(()) = interrupt => Err(Error::Interrupted),
            }
        })
    }
}

async fn listen(host: &str, port: u16) -> io::Result<(TcpListener, SocketAddr)> {
    // `localhost` has an address of each kind, and every client tries the one of IPv4.
    let addresses = (host, port).to_socket_addrs()?;
    let address = addresses.min_by_key(SocketAddr::is_ipv6);
    let address = address.ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4(),
        SocketAddr::V6(_) => TcpSocket::new_v6(),
    }?;
    // So that a restart need not wait for old connections. On Windows it would share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let address = socket.local_addr()?;
    Ok((socket.listen(BACKLOG)?, address))
}

/// A message for each request to stop.
async fn signals() -> io::Result<mpsc::UnboundedReceiver<()>> {
    #[cfg(unix)]
    let kinds = {
        use tokio::signal::unix::{SignalKind, signal};
        [SignalKind::interrupt(), SignalKind::terminate()].map(signal)
    };
    #[cfg(windows)]
    let kinds = [tokio::signal::windows::ctrl_c()];

    let (sender, signals) = mpsc::unbounded_channel();
    for kind in kinds {
        let (mut kind, sender) = (kind?, sender.clone());
        tokio::spawn(
            async move { while kind.recv().await.is_some() && sender.send(()).is_ok() {} },
        );
    }
    Ok(signals)
}
