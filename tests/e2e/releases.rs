//! The data folder of each release is kept, with replies that it gave, and must open whole.
//! `UPDATE_FIXTURE=1 cargo test --test e2e releases` makes this version's from the demo.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::audit::assert_chained;
use crate::harness::{Api, PASSWORD, Process, catchment, each};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/releases");
const REPLIES: &str = "replies.json";
/// Their replies change neither with the day nor when a new version resolves the jobs again.
const LISTS: [&str; 6] = ["users", "tokens", "tags", "glossary", "policies", "groups"];

fn start(command: &str, data: &Path) -> (Process, Api) {
    let mut start = catchment();
    start.args([command, "--listen", "127.0.0.1:0", "--data"]);
    let process = Process::start(start.arg(data).env("CATCHMENT_ADMIN_PASSWORD", PASSWORD));
    let api = Api::anonymous(&process.url).sign_in("admin", PASSWORD);
    (process, api)
}

fn paths(api: &Api) -> Vec<String> {
    let revision = api.get("/api/v1/summary")["revision"].take();
    let mut paths = Vec::from(LISTS.map(String::from));
    paths.push(format!("audit?to={revision}&limit=1000"));
    for dataset in api.datasets() {
        let dataset = dataset.replace('%', "%25").replace('/', "%2F");
        let page = format!("assets/{dataset}?as_of={revision}");
        let columns = each(&api.get(&format!("/api/v1/{page}"))["columns"], "name");
        let columns = columns
            .iter()
            .take(2)
            .map(|name| format!("{dataset}.{name}"));
        let walks = columns.chain([dataset.clone()]);
        paths.extend(walks.map(|asset| format!("lineage?asset={asset}&depth=1&as_of={revision}")));
        paths.push(page);
    }
    for job in api.all("/api/v1/jobs?limit=1000", "jobs", "after") {
        let [project, name] = ["project", "name"].map(|key| job[key].as_str().unwrap());
        let name = name.replace('/', "%2F");
        paths.push(format!("jobs/{project}/{name}?as_of={revision}"));
    }
    paths.iter().map(|path| format!("/api/v1/{path}")).collect()
}

fn make(archive: &Path) {
    let data = TempDir::new().unwrap();
    let (process, api) = start("demo", data.path());
    let reply = |path: String| (path.clone(), api.get(&path));
    let replies: Map<_, _> = paths(&api).into_iter().map(reply).collect();
    drop(process);
    fs::write(data.path().join(REPLIES), Value::from(replies).to_string()).unwrap();

    fs::create_dir_all(FOLDER).unwrap();
    let mut zip = ZipWriter::new(File::create(archive).unwrap());
    for entry in walkdir::WalkDir::new(data.path()) {
        let file = entry.unwrap().into_path();
        if file.is_file() {
            let name = file.strip_prefix(data.path()).unwrap().to_str().unwrap();
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(&fs::read(&file).unwrap()).unwrap();
        }
    }
    zip.finish().unwrap();
}

/// Whether `now` says all that `then` did. Objects may have gained fields.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().all(|(key, then)| holds(&now[key], then))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn the_data_folder_of_each_release_opens_whole() {
    let own = PathBuf::from(format!("{FOLDER}/{}.zip", env!("CARGO_PKG_VERSION")));
    if std::env::var_os("UPDATE_FIXTURE").is_some() {
        make(&own);
    }
    println!("Until this version is released, UPDATE_FIXTURE=1 makes {own:?} again.");
    assert!(own.exists());
    for archive in fs::read_dir(FOLDER).unwrap() {
        let (archive, data) = (archive.unwrap().path(), TempDir::new().unwrap());
        let mut zip = ZipArchive::new(File::open(&archive).unwrap()).unwrap();
        zip.extract(data.path()).unwrap();
        let replies = fs::read(data.path().join(REPLIES)).unwrap();
        let replies: Map<_, _> = serde_json::from_slice(&replies).unwrap();
        assert!(replies.len() > 100);

        let (_process, api) = start("serve", data.path());
        for (path, then) in replies {
            let now = api.get(&path);
            assert!(holds(&now, &then), "{archive:?}, {path}:\n{now}\n{then}");
        }
        api.submit("later", "create table latecomer (a int)");
        assert_eq!(api.get("/api/v1/search?q=")["total"], api.datasets().len());
        assert_chained(&api);
    }
}
