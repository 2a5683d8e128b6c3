//! Accepting connections, and ending them.
//!
//! `axum::serve` has no time limits, no limit on connections, and no lingering close, so this
//! drives hyper itself.

use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{Sleep, sleep, timeout};

/// More clients wait in the system's backlog.
const MAX_CONNECTIONS: u32 = 4096;
/// The most that is read ahead on one connection, and so the limit on its headers.
const BUFFER_BYTES: usize = 64 << 10;
/// A client that has been silent for so long is not in the middle of a body.
const LINGER: Duration = Duration::from_secs(1);

/// Serves until `stop`, and then until every request that has begun has been answered.
pub(crate) async fn serve(
    mut listener: TcpListener,
    router: Router,
    limit: Duration,
    stop: impl Future<Output = ()>,
) {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    let (stopping, _) = watch::channel(());
    let accept = async {
        while let Ok(permit) = permits.clone().acquire_owned().await {
            // This one waits and tries again when the process is out of file descriptors.
            let (stream, _) = Listener::accept(&mut listener).await;
            let connection = converse(stream, router.clone(), limit, stopping.subscribe());
            tokio::spawn(async move {
                connection.await;
                drop(permit);
            });
        }
    };
    tokio::select! {
        () = accept => {}
        () = stop => {}
    }
    drop((listener, stopping));
    let _ = permits.acquire_many(MAX_CONNECTIONS).await;
}

/// hyper drops a request's future as soon as its client hangs up, which is what frees its work.
async fn converse(
    mut stream: TcpStream,
    router: Router,
    limit: Duration,
    mut stopping: watch::Receiver<()>,
) {
    let _ = stream.set_nodelay(true);
    let socket = TimedWrites {
        stream: &mut stream,
        limit,
        deadline: None,
    };
    let mut builder = http1::Builder::new();
    (builder.timer(TokioTimer::new()).header_read_timeout(limit)).max_buf_size(BUFFER_BYTES);
    let service = TowerToHyperService::new(router);
    let outcome = {
        let mut connection = pin!(builder.serve_connection(TokioIo::new(socket), service));
        tokio::select! {
            biased;
            outcome = &mut connection => outcome,
            _ = stopping.changed() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };
    if outcome.is_ok() {
        let _ = timeout(limit, discard_input(&stream)).await;
    }
}

/// Closing with input unread resets the connection. Many clients read nothing until their whole
/// body is sent, and would get a broken pipe in place of the 413 or the 401 that explains it.
async fn discard_input(stream: &TcpStream) {
    let mut buffer = vec![0; BUFFER_BYTES];
    while let Ok(Ok(())) = timeout(LINGER, stream.readable()).await {
        match stream.try_read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Ok(0) | Err(_) => break,
            Ok(_) => tokio::task::yield_now().await,
        }
    }
}

/// A socket on which an answer, from its first blocked write to its flush, has a time limit.
struct TimedWrites<'a> {
    stream: &'a mut TcpStream,
    limit: Duration,
    deadline: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for TimedWrites<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for TimedWrites<'_> {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write_vectored(context, slices);
        if written.is_ready() {
            return written;
        }
        let limit = self.limit;
        let deadline = self.deadline.get_or_insert_with(|| Box::pin(sleep(limit)));
        ready!(deadline.as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.deadline = None;
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
