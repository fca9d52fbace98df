//! The server's log, on standard error.

use std::io::IsTerminal;

use anyhow::Context;
use tracing_subscriber::EnvFilter;

#[derive(clap::Args)]
#[command(next_help_heading = "Logging")]
pub struct Logging {
    /// What to log: levels, by target. `access=info` adds a line for each request.
    #[arg(
        long,
        env = "CATCHMENT_LOG",
        value_name = "FILTER",
        default_value = "warn,catchment=info"
    )]
    log: String,
    /// The form of the log's lines.
    #[arg(
        long,
        env = "CATCHMENT_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text",
        ignore_case = true
    )]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Logging {
    pub fn start(&self) -> anyhow::Result<()> {
        // Errors are logged whatever else is asked for, and with them the ids of requests.
        let filter = EnvFilter::try_new(format!("error,{}", self.log));
        let log = tracing_subscriber::fmt()
            .with_env_filter(filter.context("--log is not valid")?)
            .with_writer(std::io::stderr)
            // On a full disk, it would panic as it tried to say so.
            .log_internal_errors(false);
        match self.log_format {
            Format::Text => log.with_ansi(std::io::stderr().is_terminal()).init(),
            Format::Json => log.json().flatten_event(true).with_span_list(false).init(),
        }
        Ok(())
    }
}
