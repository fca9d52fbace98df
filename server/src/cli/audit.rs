//! `catchment audit verify`: checks the audit log in the database itself, trusting no server.

use std::process::ExitCode;

use super::print::say;
use super::storage::Storage;
use crate::store::{Store, chain, decisions};

#[derive(Clone, clap::ValueEnum)]
enum Action {
    /// Finds an altered or removed event, and then exits with 1. The server may be running.
    Verify,
}

#[derive(clap::Args)]
pub struct Args {
    action: Action,
    #[command(flatten)]
    storage: Storage,
    /// The head that an earlier run printed. With it, a cut-off or rewritten end is found too.
    #[arg(long, value_name = "NUMBER:HASH")]
    head: Option<String>,
    /// The same, for the log of access decisions and sign-ins.
    #[arg(long, value_name = "NUMBER:HASH")]
    decisions_head: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args {
        action: Action::Verify,
        storage,
        head,
        decisions_head,
    } = args;
    tokio::runtime::Runtime::new()?.block_on(async {
        let store = Store::open_as_it_is(&storage.data, storage.database.as_deref()).await?;
        let mut db = store.read();
        let events = chain::verify(&mut db, head.as_deref()).await?;
        let decided = decisions::verify_beside_expiry(&mut db, decisions_head.as_deref()).await?;
        store.close().await;
        let is_whole = events.fault.is_none() && decided.fault.is_none();
        for (log, flag, count, head, fault) in [
            ("audit", "head", events.events, events.head, events.fault),
            (
                "decision",
                "decisions-head",
                decided.decisions,
                decided.head,
                decided.fault,
            ),
        ] {
            say(&match fault {
                Some(fault) => format!("The {log} log is not whole: {fault}."),
                None if count == 0 => format!("The {log} log is empty."),
                None => format!(
                    "The {log} log is whole, with {count} entries. Keep elsewhere: --{flag} {head}"
                ),
            })?;
        }
        Ok(if is_whole {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    })
}
