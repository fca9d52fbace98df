use serde_json::{Value, json};

use crate::harness::{Api, Server, each};
use crate::policies::*;

/// Every word of what is hidden holds `zebra`.
fn warehouse() -> (Server, Api) {
    let server = Server::start();
    server.submit(
        "ddl",
        "create table ods_in (a string, b string); create table ads_out (a string)",
    );
    server.submit("more_ddl", "create table dwd_zebra (zebra_pay string comment 'zebra money', k string) comment 'zebra notes'");
    server.submit("load", "insert into dwd_zebra select a, b from ods_in");
    server.submit("publish", "insert into ads_out select upper(zebra_pay) from dwd_zebra z join ods_in i on z.k = i.b order by 1");
    server.submit(
        "broken",
        "insert into ads_out select nothing from dwd_zebra, unknown",
    );
    server.submit("open", "insert into ads_out select lower(a) from ods_in");
    server.mark_pii("dw.dwd_zebra.zebra_pay");
    server.post(
        "/api/v1/runs",
        json!({ "id": "1", "job": "load", "state": "succeeded", "date": "2024-05-01" }),
    );
    server.add_policy(policy("read", "dw.*.*", allowing("@public", "select")));
    server.check("analyst", "dw.dwd_zebra.zebra_pay");
    let mut hiding = policy_in("metadata", "dataset", "dw.dwd_*", denying("@public", "see"));
    hiding["denyExceptions"] = json!([item("insider", "see")]);
    server.add_policy(hiding);
    let viewer = server.new_user("analyst", "viewer");
    (server, viewer)
}

#[test]
fn a_hidden_asset_is_absent_and_a_placeholder_in_a_graph() {
    let (server, viewer) = warehouse();
    viewer
        .try_get("/api/v1/assets/DW.dwd_zebra")
        .refused(404, "there is no asset");
    let found = viewer.get("/api/v1/search?q=zebra");
    assert_eq!(
        (&found["total"], &found["facets"]["layer"]),
        (&0.into(), &json!([]))
    );
    let listed = viewer.all("/api/v1/assets?limit=1", "assets", "after");
    assert_eq!(
        each(&listed.into(), "name"),
        ["dw.ads_out", "dw.ods_in", "dw.unknown"]
    );
    let summary = viewer.get("/api/v1/summary");
    assert_eq!(summary["datasets"], 3);
    assert!(
        summary["column_edges"].as_i64() < server.get("/api/v1/summary")["column_edges"].as_i64()
    );

    let edges = viewer.edges("dw.ods_in.a&direction=downstream");
    assert_eq!(
        edges,
        [
            "dw.ods_in.a > dw.ads_out.a",
            "dw.ods_in.a > hidden-1.hidden-1",
            "hidden-1.hidden-1 > dw.ads_out.a"
        ]
    );
    assert_eq!(
        server
            .new_user("insider", "viewer")
            .get("/api/v1/search?q=zebra")["total"],
        1
    );
    let statement = json!({ "sql": "select * from dwd_zebra", "default_schema": "dw" });
    viewer
        .call("POST", "/api/v1/access/statement", statement)
        .refused(404, "no such asset");
}

#[test]
fn a_tag_hides_its_copies_and_a_policy_the_sql_of_a_job() {
    let (server, viewer) = warehouse();
    let open_job = || {
        viewer.get("/api/v1/jobs/default/open").to_string()
            + &viewer.get("/api/v1/lineage?asset=dw.ads_out.a").to_string()
    };
    assert!(open_job().contains("lower("));
    server.add_policy(policy_in(
        "metadata",
        "project",
        "default",
        denying("analyst", "see"),
    ));
    assert!(!open_job().contains("lower("));

    server.add_policy(policy_in(
        "tags",
        "tag",
        "pii",
        denying("analyst", "metadata:see"),
    ));
    assert_eq!(viewer.try_get("/api/v1/assets/dw.ads_out").status, 404);
}

/// It is made from the API's description, so it covers routes that are added later.
#[test]
fn no_route_that_reads_gives_a_hidden_name_away() {
    let (server, _) = warehouse();
    let callers = [
        server.new_user("auditor", "auditor"),
        server.new_user("steward", "steward"),
    ];
    let document = serde_json::to_value(catchment::http::openapi()).unwrap();
    let (mut seen_by_admin, mut leaks) = (0, Vec::new());
    for (template, methods) in document["paths"].as_object().unwrap() {
        let Some(operation) = methods.get("get") else {
            continue;
        };
        let mut paths = std::collections::BTreeSet::new();
        for (asset, job) in [
            ("dw.ods_in", "load"),
            ("dw.ods_in.a", "publish"),
            ("dw.ads_out", "broken"),
            ("dw.ads_out.a", "more_ddl"),
        ] {
            for is_full in [false, true] {
                let (mut path, mut query) = (template.clone(), String::new());
                for parameter in operation["parameters"].as_array().into_iter().flatten() {
                    let name = parameter["name"].as_str().unwrap();
                    let value = match name {
                        "name" if template.contains("{project}") => job,
                        "job" => job,
                        "project" => "default",
                        "from" if template.ends_with("paths") => "dw.ods_in",
                        "to" if template.ends_with("paths") => "dw.ads_out",
                        "name" | "asset" => asset,
                        "tag" => "pii",
                        "from" => "1",
                        "q" => "d",
                        "direction" => "both",
                        "date" => "2024-05-01",
                        _ => "",
                    };
                    if parameter["in"] == "path" {
                        path = path.replace(&format!("{{{name}}}"), value);
                    } else if !value.is_empty() && (is_full || parameter["required"] == true) {
                        query += &format!("&{name}={value}");
                    }
                }
                paths.insert(format!("{path}?{query}"));
            }
        }
        let leak = |api: &Api, path: &str| {
            let body: Value = api.try_get(path).body;
            body.to_string()
                .to_lowercase()
                .contains("zebra")
                .then(|| format!("{path}: {body}"))
        };
        for path in paths {
            seen_by_admin += leak(&server, &path).iter().count();
            leaks.extend(callers.iter().find_map(|api| leak(api, &path)));
        }
    }
    assert!(seen_by_admin > 20, "{seen_by_admin}");
    assert!(leaks.is_empty(), "{}", leaks.join("\n\n"));
}

#[test]
fn impact_and_the_worklist_count_nothing_hidden() {
    let (server, viewer) = warehouse();
    let [all, seen] = [&*server, &viewer].map(|api| api.get("/api/v1/impact?asset=dw.ods_in"));
    assert_eq!([&all["total"], &seen["total"]], [2, 1]);
    let unowned = "/api/v1/lint/findings?rule=no-owner";
    let totals = [&*server, &viewer].map(|api| api.get(unowned)["total"].clone());
    assert_eq!(totals, [3, 2]);
}

#[test]
fn a_tag_shows_without_its_hidden_origin_which_is_not_counted() {
    let (server, viewer) = warehouse();
    let tag = &viewer.get("/api/v1/assets/dw.ads_out.a")["tags"][0];
    assert_eq!([&tag["form"], &tag["origin"]], ["raw", "hidden"]);
    let path = format!("/api/v1/tags/{}", tag["name"].as_str().unwrap());
    assert_eq!(
        [&server.get(&path)["assets"], &viewer.get(&path)["assets"]],
        [2, 1]
    );
    assert_eq!(viewer.get(&format!("{path}/assets"))["total"], 1);
}

#[test]
fn what_arrives_after_a_users_first_request_is_hidden_too() {
    let (server, viewer) = warehouse();
    let sql_of = |job: &str| {
        viewer
            .get(&format!("/api/v1/jobs/default/{job}"))
            .to_string()
    };
    assert!(sql_of("open").contains("lower("));

    server.submit(
        "open",
        "insert into ads_out select lower(k) from `dwd_zebra`",
    );
    assert!(!sql_of("open").contains("lower("));
    server.submit(
        "late",
        "create table dwd_late as select trim(a) a from ods_in",
    );
    assert_eq!(viewer.try_get("/api/v1/assets/dw.dwd_late").status, 404);
    assert!(!sql_of("late").contains("trim("));
    server.submit("rename", "alter table dwd_late rename to ads_late");
    assert_eq!(viewer.try_get("/api/v1/assets/dw.ads_late").status, 404);
    server.submit(
        "shown",
        "create table ads_new as select trim(a) a from ods_in",
    );
    assert!(sql_of("shown").contains("trim("));

    server.submit(
        "stage",
        "create table stage as select trim(a) zebra_pay, b k from ods_in",
    );
    assert!(sql_of("stage").contains("trim("));
    server.submit("swap", "alter table stage rename to dwd_zebra");
    assert!(!sql_of("stage").contains("trim("));

    let newcomer = server.new_user("newcomer", "viewer");
    for path in ["/api/v1/assets", "/api/v1/summary", "/api/v1/search"] {
        assert_eq!(viewer.get(path), newcomer.get(path), "{path}");
    }
}
