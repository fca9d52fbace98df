//! Accepts connections, with or without TLS, and ends them when the server stops.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::path::Path;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use axum::body::Body;
use axum::extract::{ConnectInfo, Request};
use axum::response::Response;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, crypto};

use super::load::{Load, Peer};
use super::{Application, express};

/// The most that a request's line and headers may hold.
const HEAD_LIMIT: usize = 64 << 10;
const LINGER: Duration = Duration::from_secs(5);

pub fn tls(certificates: &Path, key: &Path) -> anyhow::Result<TlsAcceptor> {
    let no_chain = || format!("cannot read PEM certificates in {}", certificates.display());
    let chain: Result<Vec<_>, _> =
        CertificateDer::pem_file_iter(certificates).and_then(Iterator::collect);
    let chain = chain.with_context(no_chain)?;
    ensure!(!chain.is_empty(), no_chain());
    let key = PrivateKeyDer::from_pem_file(key)
        .with_context(|| format!("cannot read an unencrypted PEM key in {}", key.display()))?;
    let config = ServerConfig::builder_with_provider(crypto::aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .context("the certificate and the key do not go together")?;
    Ok(Arc::new(config).into())
}

/// Serves until `stop` is ready, and then until the running requests have their replies.
pub async fn serve(
    mut listener: TcpListener,
    tls: Option<TlsAcceptor>,
    app: Application,
    load: Arc<Load>,
    stop: impl Future<Output = ()>,
) {
    let (stopping, mut stop) = (watch::Sender::new(()), pin!(stop));
    loop {
        let (stream, address) = tokio::select! {
            // This one waits out errors, such as having no file left.
            accepted = axum::serve::Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        let connection = Connection {
            address,
            peer: load.connect(),
            load: load.clone(),
            app: app.clone(),
            stopping: stopping.subscribe(),
        };
        tokio::spawn(connection.run(stream, tls.clone()));
    }
    drop(listener);
    stopping.send_replace(());
    stopping.closed().await;
}

struct Connection {
    address: SocketAddr,
    peer: Arc<Peer>,
    load: Arc<Load>,
    app: Application,
    stopping: watch::Receiver<()>,
}

impl Connection {
    async fn run(self, stream: TcpStream, tls: Option<TlsAcceptor>) {
        let patience = self.load.client_timeout();
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(patience));
        let stream = Box::pin(stream);
        let talk = async {
            let Some(tls) = tls else {
                return self.talk(stream).await;
            };
            match timeout(patience, tls.accept(stream)).await {
                Ok(Ok(stream)) => self.talk(stream).await,
                Ok(Err(error)) => tracing::debug!(client = %self.address, %error, "TLS failed"),
                Err(_) => {}
            }
        };
        tokio::select! {
            () = talk => {}
            () = self.peer.eviction.notified() => {}
        }
        self.load.disconnect(&self.peer);
    }

    async fn talk(&self, mut stream: impl AsyncRead + AsyncWrite + Unpin) {
        let (app, peer, address) = (self.app.clone(), self.peer.clone(), self.address);
        let answer = service_fn(move |request: Request<Incoming>| {
            respond(app.clone(), peer.clone(), address, request)
        });
        let mut stopping = self.stopping.clone();
        let ended = {
            let http = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(self.load.client_timeout())
                .max_buf_size(HEAD_LIMIT)
                .serve_connection(TokioIo::new(&mut stream), answer);
            let mut http = pin!(http);
            tokio::select! {
                ended = &mut http => ended,
                _ = stopping.changed() => {
                    http.as_mut().graceful_shutdown();
                    return drop(http.await);
                }
            }
        };
        // To close on a client that still sends a body would reset the connection, and lose the
        // refusal that is on its way.
        if ended.map_or_else(|error| error.is_parse(), |()| true) {
            let mut nowhere = tokio::io::sink();
            tokio::select! {
                _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut nowhere)) => {}
                _ = stopping.changed() => {}
            }
        }
    }
}

async fn respond(
    app: Application,
    peer: Arc<Peer>,
    address: SocketAddr,
    mut request: Request<Incoming>,
) -> Result<Response, Infallible> {
    if express::is_plain_check(&request)
        && let Some(caller) = app.express.admit(request.headers(), &peer).await
    {
        return Ok(app
            .express
            .answer(caller, address, request.map(Body::new))
            .await);
    }
    request.extensions_mut().insert(peer);
    request.extensions_mut().insert(ConnectInfo(address));
    let routed = TowerToHyperService::new(app.router).call(request);
    routed.await
}
