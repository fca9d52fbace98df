use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

pub use crate::database::block_on;
use crate::database::{Postgres, Session};

pub const PASSWORD: &str = "correct horse";

/// The binary, with none of the developer's settings.
pub fn catchment() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_catchment"));
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("CATCHMENT_") {
            command.env_remove(name);
        }
    }
    command
}

#[track_caller]
pub fn eventually(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "it never came about"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Asserts that the command could not do its work for this cause, and returns all that it said.
#[track_caller]
pub fn assert_fails(command: &mut Command, cause: &str) -> String {
    let output = command.stderr(Stdio::piped()).output().unwrap();
    command.stderr(Stdio::inherit());
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(
        output.status.code() == Some(2) && said.contains(cause),
        "{output:?}"
    );
    said
}

/// The demo, and its admin. Without `data` it keeps a folder of its own.
pub fn start_demo(data: Option<&Path>) -> (Process, Api) {
    let mut command = catchment();
    command.args(["demo", "--listen", "127.0.0.1:0"]);
    if let Some(data) = data {
        command.arg("--data").arg(data);
    }
    let demo = Process::start(command.env("CATCHMENT_ADMIN_PASSWORD", PASSWORD));
    let api = Api::anonymous(&demo.url).sign_in("admin", PASSWORD);
    (demo, api)
}

/// A server with a database of its own. It is killed when dropped.
pub struct Server {
    pub process: Process,
    pub data: TempDir,
    postgres: Option<Arc<Postgres>>,
    admin: Api,
}

impl std::ops::Deref for Server {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.admin
    }
}

impl Server {
    pub fn start() -> Self {
        Self::on(Postgres::create().map(Arc::new), TempDir::new().unwrap())
    }

    /// Another server on the same database. None on SQLite.
    pub fn replica(&self) -> Option<Self> {
        Some(Self::on(
            Some(self.postgres.clone()?),
            TempDir::new().unwrap(),
        ))
    }

    fn on(postgres: Option<Arc<Postgres>>, data: TempDir) -> Self {
        let process = Process::start(&mut serve(data.path(), postgres.as_deref()));
        let admin = Api::anonymous(&process.url).sign_in("admin", PASSWORD);
        Self {
            process,
            data,
            postgres,
            admin,
        }
    }

    /// The command that started it.
    pub fn command(&self) -> Command {
        serve(self.data.path(), self.postgres.as_deref())
    }

    /// As `kill -9` does.
    pub fn kill(&mut self) {
        self.process.kill();
    }

    pub fn restart(&mut self) {
        self.restart_with(&mut self.command());
    }

    pub fn restart_with(&mut self, command: &mut Command) {
        self.kill();
        self.process = Process::start(command);
        self.admin.url.clone_from(&self.process.url);
    }

    /// A client with a new API token, which is named after its role.
    pub fn with_role(&self, role: &str) -> Api {
        let issued = self.post("/api/v1/tokens", json!({"name": role, "role": role}));
        self.with_token(issued["token"].as_str().unwrap())
    }

    /// Runs a statement behind the server's back.
    pub fn execute(&self, statement: &str) {
        Session::open(&self.storage_url()).execute(statement);
    }

    /// Keeps all writers waiting until the result is dropped.
    pub fn lock_head(&self) -> Session {
        let mut session = Session::open(&self.storage_url());
        session.execute("BEGIN; UPDATE head SET last_id = last_id");
        session
    }

    pub fn allow_connections(&self, is_allowed: bool) {
        self.postgres
            .as_ref()
            .unwrap()
            .allow_connections(is_allowed);
    }

    /// None on SQLite.
    pub fn database_url(&self) -> Option<&str> {
        Some(&self.postgres.as_ref()?.url)
    }

    fn storage_url(&self) -> String {
        let file = || format!("sqlite://{}/catchment.db", self.data.path().display());
        self.database_url().map_or_else(file, Into::into)
    }

    /// Another command on this server's data folder and database.
    pub fn tool(&self, name: &str) -> Command {
        tool(name, self.data.path(), self.postgres.as_deref())
    }

    /// A server whose database is restored from a backup.
    pub fn restored(backup: &Path) -> Self {
        let (postgres, data) = (Postgres::create(), TempDir::new().unwrap());
        let output = tool("restore", data.path(), postgres.as_ref())
            .arg(backup)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        Self::on(postgres.map(Arc::new), data)
    }
}

pub fn tool(name: &str, data: &Path, postgres: Option<&Postgres>) -> Command {
    let mut command = catchment();
    command.args([name, "--data"]).arg(data);
    command.envs(postgres.map(|postgres| ("CATCHMENT_DATABASE", &postgres.url)));
    command
}

fn serve(data: &Path, postgres: Option<&Postgres>) -> Command {
    let mut command = tool("serve", data, postgres);
    command.args(["--listen", "127.0.0.1:0"]);
    command.env("CATCHMENT_ADMIN_PASSWORD", PASSWORD);
    command
}

pub struct Process {
    pub child: Child,
    pub url: String,
    /// What it printed until it was ready.
    pub greeting: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let command = command.env("CATCHMENT_LOG", "warn").stdout(Stdio::piped());
        let mut process = Self {
            child: command.spawn().unwrap(),
            url: String::new(),
            greeting: String::new(),
        };
        for line in BufReader::new(process.child.stdout.take().unwrap()).lines() {
            let line = line.unwrap();
            process.greeting += &format!("{line}\n");
            if let Some(url) = line.strip_prefix("Catchment is at ") {
                process.url = url.into();
                return process;
            }
        }
        panic!("the server did not start");
    }

    fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// A string, if it is not JSON.
    pub body: Value,
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }

    /// Asserts that it is a problem with this status, whose detail holds `words`.
    #[track_caller]
    pub fn refused(self, status: u16, words: &str) {
        assert_eq!(self.status, status, "{}", self.body);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert_eq!(self.body["status"], status);
        assert!(
            self.body["detail"].as_str().unwrap().contains(words),
            "{}",
            self.body
        );
    }
}

#[derive(Clone)]
pub struct Api {
    agent: ureq::Agent,
    pub url: String,
    pub token: Option<String>,
}

impl Api {
    pub fn anonymous(url: &str) -> Self {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None);
        Self {
            agent: config.build().into(),
            url: url.into(),
            token: None,
        }
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self {
            token: Some(token.into()),
            ..self.clone()
        }
    }

    pub fn try_sign_in(&self, username: &str, password: &str) -> Reply {
        self.call(
            "POST",
            "/api/v1/login",
            json!({"username": username, "password": password}),
        )
    }

    #[track_caller]
    pub fn sign_in(&self, username: &str, password: &str) -> Self {
        self.with_token(
            self.try_sign_in(username, password).ok()["token"]
                .as_str()
                .unwrap(),
        )
    }

    pub fn send(
        &self,
        request: ureq::http::request::Builder,
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        let request = match &self.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        };
        let mut response = self.agent.run(request.body(body).unwrap())?;
        let text = response.body_mut().with_config().read_to_string()?;
        Ok(Reply {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            body: serde_json::from_str(&text).unwrap_or(Value::String(text)),
        })
    }

    pub fn request(&self, method: &str, path: &str) -> ureq::http::request::Builder {
        let escape = |byte: u8| match byte.is_ascii_graphic() {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        let path: String = path.bytes().map(escape).collect();
        Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
    }

    /// A null body is not sent.
    pub fn call(&self, method: &str, path: &str, body: Value) -> Reply {
        let body = if body.is_null() {
            String::new()
        } else {
            body.to_string()
        };
        self.send(self.request(method, path), body.as_bytes())
            .unwrap()
    }

    pub fn try_get(&self, path: &str) -> Reply {
        self.call("GET", path, Value::Null)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.try_get(path).ok()
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.call("POST", path, body).ok()
    }

    #[track_caller]
    pub fn put(&self, path: &str, body: Value) -> Value {
        self.call("PUT", path, body).ok()
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.call("DELETE", path, Value::Null)
    }

    /// Submits SQL whose default schema is `dw`.
    #[track_caller]
    pub fn submit(&self, name: &str, sql: &str) -> Value {
        self.post(
            "/api/v1/jobs",
            json!({"name": name, "sql": sql, "default_schema": "dw"}),
        )
    }

    /// The edges for a lineage query that begins with the asset, sorted, as `from > to`.
    #[track_caller]
    pub fn edges(&self, query: &str) -> Vec<String> {
        let lineage = self.get(&format!("/api/v1/lineage?asset={query}"));
        let ends = each(&lineage["edges"], "from")
            .into_iter()
            .zip(each(&lineage["edges"], "to"));
        let mut edges: Vec<_> = ends.map(|(from, to)| format!("{from} > {to}")).collect();
        edges.sort();
        edges
    }

    /// Every page of a list, which has its items under `key` and takes its cursor as `cursor`.
    pub fn all(&self, path: &str, key: &str, cursor: &str) -> Vec<Value> {
        let (mut items, mut page) = (Vec::new(), self.get(path));
        loop {
            items.extend(page[key].as_array().unwrap().iter().cloned());
            let next = match &page["next"] {
                Value::Null => return items,
                Value::String(next) => next.clone(),
                next => next.to_string(),
            };
            page = self.get(&format!("{path}&{cursor}={next}"));
        }
    }

    /// All that is known of these datasets and their columns, without ids and revisions.
    /// `as_of` is empty, or `&as_of=…`.
    pub fn snapshot(&self, datasets: &BTreeSet<String>, as_of: &str) -> Vec<Value> {
        let mut replies = Vec::new();
        for dataset in datasets {
            let page = self.get(&format!(
                "/api/v1/assets/{}?{as_of}",
                dataset.replace('/', "%2F")
            ));
            let columns = each(&page["columns"], "name").into_iter().take(3);
            let columns = columns.map(|column| format!("{dataset}.{column}"));
            for asset in columns.chain([dataset.clone()]) {
                let query = format!("asset={asset}&direction=both&rows=true{as_of}");
                replies.push(self.get(&format!("/api/v1/lineage?{query}")));
            }
            replies.push(page);
        }
        for reply in &mut replies {
            let fields = reply.as_object_mut().unwrap();
            fields.retain(|key, _| key != "id" && key != "revision");
        }
        replies
    }

    pub fn datasets(&self) -> BTreeSet<String> {
        let assets = self.all("/api/v1/assets?limit=50", "assets", "after");
        each(&assets.into(), "name").into_iter().collect()
    }
}

/// One text field of each item of a list.
#[track_caller]
pub fn each(list: &Value, field: &str) -> Vec<String> {
    let items = list.as_array().unwrap().iter();
    items
        .map(|item| item[field].as_str().unwrap().to_owned())
        .collect()
}

/// Orders go from ODS through DWD to a total in ADS that reads itself.
pub fn load_orders(api: &Api) {
    api.submit(
        "ddl.sql",
        "create table ods_order (data string comment '原始订单', state string) comment '订单日志';
         create table dwd_order (id string, amount decimal(16,2) comment '分摊金额');
         create table ads_total (total decimal(16,2)) comment '证券代码汇总';",
    );
    api.submit(
        "dwd/order.sql",
        "insert overwrite table dwd_order
         select get_json_object(data, '$.id'),
                get_json_object(data, '$.amount')
         from ods_order where state = 'paid'",
    );
    api.submit(
        "ads/total.sql",
        "insert overwrite table ads_total
         select total from ads_total
         union all
         select sum(amount) from dwd_order",
    );
}
