//! `catchment serve`: runs the service.

use std::fs::{DirBuilder, File, TryLockError};
use std::io::IsTerminal;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tracing_subscriber::EnvFilter;

use crate::secret::random_hex;
use crate::service::{ADMIN, Service};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8080";
const PASSWORD_VARIABLE: &str = "CATCHMENT_ADMIN_PASSWORD";
/// How long requests may still take once the server is told to stop.
const GRACE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the search index and, without --database, the database.
    #[arg(
        long,
        env = "CATCHMENT_DATA",
        value_name = "DIR",
        default_value = "catchment-data"
    )]
    pub data: PathBuf,
    /// The address and port to listen on.
    #[arg(long, env = "CATCHMENT_LISTEN", value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    pub listen: String,
    /// A postgres:// URL to use in place of SQLite.
    #[arg(
        long,
        env = "CATCHMENT_DATABASE",
        value_name = "URL",
        hide_env_values = true
    )]
    pub database: Option<String>,
    /// Give the user `admin` its role back, and a new password as on the first start.
    #[arg(long)]
    pub reset_admin: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    serve(args, async |_, _| Ok(()))
}

/// Serves until it is told to stop. `prepare` gets the server's URL, and runs before it is ready.
pub fn serve(
    args: Args,
    prepare: impl AsyncFnOnce(&Service, &str) -> anyhow::Result<()>,
) -> anyhow::Result<ExitCode> {
    start_logging();
    let _lock = lock_folder(&args.data)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(async {
        let listener = TcpListener::bind(&args.listen).await;
        let listener = listener.with_context(|| format!("cannot listen on {}", args.listen))?;
        let url = url_of(listener.local_addr()?);
        let service = Service::start(&args.data, args.database.as_deref()).await?;
        set_up_admin(&service, args.reset_admin).await?;

        let (stop, stopped) = oneshot::channel::<()>();
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let server = axum::serve(listener, crate::http::router(service.clone()));
        let server = server.with_graceful_shutdown(async { stopped.await.unwrap_or(()) });
        let server = tokio::spawn(server.into_future());
        let signal = stop_signal()?;
        prepare(&service, &url).await?;
        service.announce();
        println!("Catchment is at {url}");

        signal.await;
        drop(stop);
        let _ = tokio::time::timeout(GRACE, async {
            let _ = server.await;
            service.close().await;
        })
        .await;
        Ok(ExitCode::SUCCESS)
    });
    // What is still at work, such as the index, catches up at the next start.
    runtime.shutdown_background();
    served
}

fn start_logging() {
    let filter = EnvFilter::try_from_env("CATCHMENT_LOG");
    tracing_subscriber::fmt()
        .with_env_filter(filter.unwrap_or_else(|_| "warn,catchment=info".into()))
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .init();
}

/// Makes the folder, for its owner alone, and keeps other processes out of it.
fn lock_folder(folder: &Path) -> anyhow::Result<File> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(folder);
    let file = made.and_then(|()| File::create(folder.join("lock")));
    let file = file.with_context(|| format!("cannot write to {}", folder.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            bail!("another process is serving from {}", folder.display())
        }
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock the data folder"),
    }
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
fn url_of(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    format!("http://{address}")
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
