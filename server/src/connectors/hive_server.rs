//! HiveServer2's protocol, which Spark's Thrift server and Kyuubi speak too. The numbers are those
//! of the fields in Hive's `TCLIService.thrift`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tokio_util::sync::CancellationToken;

use super::address::NO_KERBEROS;
use super::thrift::{Argument, Argument::*, Client, Value};
use super::{Address, CONNECT_TIMEOUT, Refusal, Row, Secret};

/// `HIVE_CLI_SERVICE_PROTOCOL_V6`, the first that sends results by column.
const PROTOCOL: i32 = 5;
const MAX_ROWS: i64 = 100;
const MAX_PAUSE: Duration = Duration::from_millis(200);

/// Blocks. Gives the first rows. A query that is given up is cancelled.
pub fn query(
    address: &Address,
    secret: Option<&Secret>,
    sql: &str,
    limit: Duration,
    stop: &CancellationToken,
) -> Result<Vec<Row>> {
    let place = address.authority();
    let user = Some(address.user()).filter(|user| !user.is_empty());
    let user = user.as_deref().unwrap_or("catchment");
    let mut client = connect(address, user, secret, limit)
        .with_context(|| format!("can't connect to {place}"))?;
    let opened = call(
        &mut client,
        "OpenSession",
        &[(1, I32(PROTOCOL)), (2, Text(user))],
    );
    // It is no fault of the query's if there is no session.
    let opened = opened.map_err(|error| anyhow::anyhow!("{place} opens no session: {error:#}"))?;
    let id = identifier(opened.field(3));
    let session = Struct(&[(1, Struct(&id))]);
    let rows = execute(&mut client, session, sql, Instant::now() + limit, stop);
    let _ = call(&mut client, "CloseSession", &[(1, session)]);
    rows
}

fn connect(
    address: &Address,
    user: &str,
    secret: Option<&Secret>,
    limit: Duration,
) -> Result<Client> {
    let mut options = address.url.query_pairs();
    if options.any(|(_, auth)| auth.eq_ignore_ascii_case("nosasl")) {
        return Client::connect(&address.authority(), limit);
    }
    let mut stream = Client::stream(&address.authority(), CONNECT_TIMEOUT)?;
    // A server that checks no password still refuses an empty one.
    let password = secret.map_or("anonymous", Secret::reveal);
    sign_in(&mut stream, &format!("\0{user}\0{password}"))?;
    stream.set_read_timeout(Some(limit))?;
    Client::framed(stream)
}

/// SASL's PLAIN, in Thrift's framing: a status, a length and a payload.
fn sign_in(stream: &mut TcpStream, credentials: &str) -> Result<()> {
    const START: u8 = 1;
    const OK: u8 = 2;
    const COMPLETE: u8 = 5;
    for (status, payload) in [(START, "PLAIN"), (OK, credentials)] {
        let length = u32::try_from(payload.len())?.to_be_bytes();
        stream.write_all(&[&[status], &length[..], payload.as_bytes()].concat())?;
    }
    let mut header = [0; 5];
    let advice = "it does not answer SASL: for a server without, add ?auth=nosasl";
    stream.read_exact(&mut header).context(advice)?;
    let [status, length @ ..] = header;
    ensure!(status <= COMPLETE, advice);
    let mut words = Vec::new();
    stream
        .take(u32::from_be_bytes(length).min(4096).into())
        .read_to_end(&mut words)?;
    let words = String::from_utf8_lossy(&words);
    ensure!(
        !words.contains("Unsupported mechanism"),
        "it takes no password, and {NO_KERBEROS}"
    );
    ensure!(status == COMPLETE, "it refuses the user: {words}");
    Ok(())
}

fn execute(
    client: &mut Client,
    session: Argument,
    sql: &str,
    deadline: Instant,
    stop: &CancellationToken,
) -> Result<Vec<Row>> {
    let started = call(
        client,
        "ExecuteStatement",
        &[(1, session), (2, Text(sql)), (4, Bool(true))],
    )?;
    let id = identifier(started.field(2));
    let operation = Struct(&[(1, Struct(&id)), (2, I32(0)), (3, Bool(true))]);
    let mut pause = Duration::from_millis(5);
    loop {
        let status = call(client, "GetOperationStatus", &[(1, operation)])?;
        match status.field(2).integer() {
            Some(2) => break,
            // Initialised, running or pending.
            Some(0 | 1 | 7) if stop.is_cancelled() || Instant::now() > deadline => {
                call(client, "CancelOperation", &[(1, operation)])?;
                bail!("it was given up");
            }
            Some(0 | 1 | 7) => thread::sleep(pause),
            Some(5) => bail!(refusal(status.field(5))),
            _ => bail!("the server has stopped the query"),
        }
        pause = MAX_PAUSE.min(pause + pause / 4);
    }
    let fetched = call(
        client,
        "FetchResults",
        &[(1, operation), (2, I32(0)), (3, I64(MAX_ROWS))],
    )?;
    let columns: Vec<_> = fetched
        .field(3)
        .field(3)
        .items()
        .iter()
        .map(column)
        .collect();
    let count = columns.iter().map(Vec::len).min().unwrap_or(0);
    Ok((0..count)
        .map(|at| columns.iter().map(|values| values[at].clone()).collect())
        .collect())
}

/// A union of one struct for each type, which holds the values and a bit for each NULL.
fn column(union: &Value) -> Vec<Option<String>> {
    let Value::Struct(fields) = union else {
        return Vec::new();
    };
    let typed = fields.first().map_or(&Value::Other, |field| &field.1);
    let nulls = typed.field(2).bytes();
    let text = |(at, value): (usize, &Value)| match value {
        _ if nulls
            .get(at / 8)
            .is_some_and(|bits| bits >> (at % 8) & 1 == 1) =>
        {
            None
        }
        Value::Integer(number) => Some(number.to_string()),
        Value::Double(number) => Some(number.to_string()),
        other => Some(other.text().to_owned()),
    };
    typed
        .field(1)
        .items()
        .iter()
        .enumerate()
        .map(text)
        .collect()
}

/// The GUID and the secret of a session's or an operation's handle.
fn identifier(handle: &Value) -> [(i16, Argument<'_>); 2] {
    [1, 2].map(|id| (id, Bytes(handle.field(1).field(id).bytes())))
}

fn call(client: &mut Client, method: &str, request: &[(i16, Argument)]) -> Result<Value> {
    let response = client
        .call(method, &[(1, Struct(request))])
        .context("the connection broke off")?;
    let status = response.field(1);
    // Success, success with information, or still executing.
    if !matches!(status.field(1).integer(), Some(0..=2)) {
        bail!(refusal(status.field(5)));
    }
    Ok(response)
}

/// The first line: a plan or a stack trace follows.
fn refusal(message: &Value) -> Refusal {
    Refusal(
        message
            .text()
            .lines()
            .next()
            .unwrap_or("the server gives no reason")
            .into(),
    )
}
