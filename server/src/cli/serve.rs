//! `catchment serve`: runs the service.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::FromArgMatches;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::logging::Logging;
use super::storage::Storage;
use crate::http::{self, Limits, Load, connections};
use crate::secret::random_hex;
use crate::service::{ADMIN, AccessSettings, Service};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8080";
const PASSWORD_VARIABLE: &str = "CATCHMENT_ADMIN_PASSWORD";
/// How long requests may still take once the server is told to stop, and then the last writes.
const GRACE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub storage: Storage,
    /// The address and port to listen on.
    #[arg(long, env = "CATCHMENT_LISTEN", value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    pub listen: String,
    /// Speak HTTPS, with the certificate and its chain in this PEM file.
    #[arg(
        long,
        env = "CATCHMENT_TLS_CERT",
        value_name = "FILE",
        requires = "tls_key"
    )]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM.
    #[arg(
        long,
        env = "CATCHMENT_TLS_KEY",
        value_name = "FILE",
        requires = "tls_cert"
    )]
    tls_key: Option<PathBuf>,
    /// Give the user `admin` its role back, and a new password as on the first start.
    #[arg(long)]
    reset_admin: bool,
    #[command(flatten)]
    logging: Logging,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    access: AccessSettings,
}

impl Args {
    /// The defaults. The environment, which may name a real catalog, only says what to log.
    pub fn defaults() -> Result<Self, clap::Error> {
        let command = <Self as clap::Args>::augment_args(clap::Command::new("serve"));
        let command = command.mut_args(|option| match option.get_id() == "log" {
            true => option,
            false => option.env(None),
        });
        Self::from_arg_matches(&command.try_get_matches_from(["serve"])?)
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    serve(args, async |_, _| Ok(()))
}

/// Serves until it is told to stop. `prepare` gets the server's URL, and runs before it is ready.
pub fn serve(
    args: Args,
    prepare: impl AsyncFnOnce(&Service, &str) -> anyhow::Result<()>,
) -> anyhow::Result<ExitCode> {
    args.logging.start()?;
    keep_memory_small();
    let files = args.tls_cert.as_ref().zip(args.tls_key.as_ref());
    let tls = files.map(|(certificate, key)| connections::tls(certificate, key));
    let tls = tls.transpose()?;
    let _lock = args.storage.lock()?;
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(async {
        let listener = TcpListener::bind(&args.listen).await;
        let listener = listener.with_context(|| format!("cannot listen on {}", args.listen))?;
        let address = listener.local_addr()?;
        if tls.is_none() && !address.ip().is_loopback() {
            tracing::warn!("without --tls-cert or a proxy, tokens cross the network in the clear");
        }
        let url = url_of(address, tls.is_some());
        let load = Arc::new(Load::new(args.limits));
        let service = Service::start(&args.storage.data, args.storage.database.as_deref()).await?;
        service.configure_access(args.access).await?;
        set_up_admin(&service, args.reset_admin).await?;

        let (stop, stopped) = oneshot::channel::<()>();
        let stopped = async { stopped.await.unwrap_or(()) };
        let app = http::application(service.clone(), load.clone());
        let server = tokio::spawn(connections::serve(listener, tls, app, load, stopped));
        let signal = stop_signal()?;
        prepare(&service, &url).await?;
        service.announce();
        println!("Catchment is at {url}");

        signal.await;
        tracing::info!("stopping");
        drop(stop);
        if timeout(GRACE, server).await.is_err() {
            tracing::warn!("some requests were cut off");
        }
        let _ = timeout(GRACE, service.close()).await;
        Ok(ExitCode::SUCCESS)
    });
    // What is still at work, such as the index, catches up at the next start.
    runtime.shutdown_background();
    served
}

fn keep_memory_small() {
    // Huge pages double a small server's memory, and make a large one no faster.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    // The allocator gives freed memory back only while it is in use, so never after the last request.
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(Duration::from_secs(1));
            mimalloc::collect(true);
        }
    });
}

async fn set_up_admin(service: &Service, reset: bool) -> anyhow::Result<()> {
    let given = std::env::var(PASSWORD_VARIABLE)
        .ok()
        .filter(|text| !text.is_empty());
    let password = given.clone().unwrap_or_else(random_hex::<10>);
    let is_set = match reset {
        true => service.reset_admin(password.clone()).await.map(|_| true),
        false => service.create_first_admin(password.clone()).await,
    };
    if is_set.with_context(|| format!("cannot make the user {ADMIN} with {PASSWORD_VARIABLE}"))? {
        match given {
            Some(_) => println!("Sign in as {ADMIN} with the password in {PASSWORD_VARIABLE}"),
            None => println!("Sign in as {ADMIN} with the password {password} (shown only once)"),
        }
    }
    Ok(())
}

/// Where this machine reaches the server.
fn url_of(mut address: SocketAddr, has_tls: bool) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    let scheme = if has_tls { "https" } else { "http" };
    format!("{scheme}://{address}")
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
