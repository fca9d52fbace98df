//! No password in an event is kept or shown.

use serde_json::{Value, json};

use crate::harness::Server;

const PLANTED: &str = "pl4nted";

fn events() -> Vec<(&'static str, Value)> {
    let jdbc = format!("jdbc:mysql://db/shop?user=etl&password={PLANTED}");
    let sql = format!("create table dw.t using jdbc options (url '{jdbc}', password '{PLANTED}')");
    let source = json!({
        "namespace": format!("postgres://etl:{PLANTED};x@pg"), "name": "crm.public.a", "field": "x",
        "transformations": [{"type": "DIRECT", "description": format!("lookup('{jdbc}', x)")}],
    });
    let location = format!("s3a://key:{PLANTED}@lake");
    let facets = json!({
        "documentation": {"description": format!("Copied from {jdbc}")},
        "schema": {"fields": [{"name": "x", "description": jdbc}]},
        "symlinks": {"identifiers": [{"namespace": location, "name": "t", "type": "LOCATION"}]},
        "columnLineage": {"fields": {"x": {"inputFields": [source]}}},
    });
    let openlineage = json!({
        "eventTime": "2024-05-02T03:00:00Z",
        "eventType": "FAIL",
        "run": {"runId": "1", "facets": {"errorMessage": {"message": format!("no {jdbc}")}}},
        "job": {"namespace": jdbc, "name": format!("copy {jdbc}"), "facets": {"sql": {"query": sql}}},
        "inputs": [{"namespace": "file", "name": format!("/ftp://etl:{PLANTED}@host/a.csv")}],
        "outputs": [{"namespace": "hive://metastore", "name": "dw.t", "facets": facets}],
    });
    let mut trino: Value =
        serde_json::from_str(include_str!("../samples/trino-insert.json")).unwrap();
    trino["metadata"]["query"] = sql.clone().into();
    let hive = json!({
        "timestamp": 1, "queryText": sql,
        "edges": [{"sources": [], "targets": [0], "expression": jdbc, "edgeType": "PROJECTION"}],
        "vertices": [{"id": 0, "vertexType": "COLUMN", "vertexId": "dw.h.x"}],
    });
    let command = format!("mysql -uetl -p{PLANTED} -e 'select 1'");
    let run = json!({"id": "2", "job": command, "state": "failed", "message": command});
    vec![
        ("lineage/batch", json!([openlineage, {"inputs": jdbc}])),
        ("hooks/trino", trino),
        ("hooks/hive", hive),
        ("hooks/hive", json!({"queryText": "", "timestamp": jdbc})),
        ("runs", run),
    ]
}

#[test]
fn passwords_reach_no_file_and_no_reply() {
    let server = Server::start();
    let send = |(hook, event)| server.post(&format!("/api/v1/{hook}"), event);
    let mut replies = Vec::from_iter(events().into_iter().map(send));
    replies.extend(server.snapshot(&server.datasets(), ""));
    replies.extend(["runs", "audit"].map(|list| server.get(&format!("/api/v1/{list}"))));
    let jobs = server.all("/api/v1/jobs?limit=10", "jobs", "after");
    assert_eq!(jobs.len(), 3);
    for job in &jobs {
        let part = |key: &str| job[key].as_str().unwrap().replace('/', "%2F");
        let path = format!("/api/v1/jobs/{}/{}", part("project"), part("name"));
        replies.push(server.get(&path.replace('?', "%3F")));
    }
    for reply in replies {
        assert!(!reply.to_string().contains(PLANTED), "{reply}");
    }
    let files = walkdir::WalkDir::new(server.data.path()).into_iter();
    for file in files.flatten() {
        let bytes = std::fs::read(file.path()).unwrap_or_default();
        assert!(
            !String::from_utf8_lossy(&bytes).contains(PLANTED),
            "{file:?}"
        );
    }
}
