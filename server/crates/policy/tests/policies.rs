use catchment_policy::{Engine, Policy, Principal, Request, ServiceType, Settings, cases};
use serde_json::{Value, json};

fn table(database: &str, table: &str, column: &str) -> Value {
    json!({ "database": { "values": [database] }, "table": { "values": [table] }, "column": { "values": [column] } })
}

fn everybody(access: &str) -> Value {
    json!([{ "groups": ["public"], "accesses": [{ "type": access }] }])
}

fn result(mut suite: Value, mut request: Value) -> Value {
    request["user"] = "analyst".into();
    suite["tests"] = json!([{ "name": "it", "request": request }]);
    let answer = cases::answer(&suite.to_string());
    assert_eq!(answer["error"], Value::Null);
    answer["results"][0].clone()
}

fn select_phone() -> Value {
    json!({ "access_type": "select", "resource": { "database": "dw", "table": "users", "column": "phone" } })
}

#[test]
fn a_recursive_path_covers_what_is_below_it_and_not_its_neighbours() {
    for (value, path, expected) in [
        ("/data", "/data/a/b", true),
        ("/data", "/database", false),
        ("/data/", "/data/", true),
        ("/data/", "/data", false),
        ("/data/*/log", "//data/shop//log/dt=1", true),
        ("/data/*/log", "/data/shop/logs", false),
        ("/home/{USER}", "/home/analyst/notes", true),
        ("/home/\\{USER}", "/home/analyst", false),
        ("/", "/", true),
    ] {
        let resources = json!({ "path": { "values": [value], "isRecursive": true } });
        let suite = json!({
            "service_def": ServiceType::Hdfs.document(),
            "policies": [{ "resources": resources, "policyItems": everybody("read") }],
        });
        let request = json!({ "access_type": "read", "resource": { "path": path } });
        assert_eq!(
            result(suite, request)["allowed"],
            expected,
            "{value} on {path}"
        );
    }
}

#[test]
fn a_schedule_recurs_in_its_own_zone() {
    let schedule =
        json!({ "minute": "0", "hour": "9", "dayOfWeek": "2-6", "month": "*", "year": "*" });
    let suite = json!({ "policies": [{
        "resources": table("*", "*", "*"),
        "policyItems": everybody("select"),
        "validitySchedules": [{
            "timeZone": "GMT+8", "endTime": "2024/05/31 23:59:59",
            "recurrences": [{ "schedule": schedule, "interval": { "hours": 9 } }],
        }],
    }] });
    for (time, expected) in [
        ("2024-05-06T09:00:00+08:00", true),
        ("2024-05-06T18:00:00+08:00", true),
        ("2024-05-06T18:00:01+08:00", false),
        ("2024-05-06T08:59:59+08:00", false),
        ("2024-05-05T10:00:00+08:00", false),
        ("2024-06-03T10:00:00+08:00", false),
    ] {
        let mut request = select_phone();
        request["time"] = time.into();
        assert_eq!(
            result(suite.clone(), request)["allowed"],
            expected,
            "{time}"
        );
    }
}

#[test]
fn the_mask_of_a_tag_yields_only_to_a_higher_priority() {
    let masking = |id: u8, resources: Value, kind: &str, priority: u8| {
        let mut items = everybody("select");
        items[0]["dataMaskInfo"] = json!({ "dataMaskType": kind });
        json!({ "id": id, "policyType": 1, "policyPriority": priority, "resources": resources, "dataMaskPolicyItems": items })
    };
    let mut request = select_phone();
    request["tags"] = json!([{ "type": "table", "match_type": "ANCESTOR" }, { "type": "pii" }]);
    for (priority, expected) in [(0, "MASK_HASH"), (1, "MASK_NONE")] {
        let suite = json!({
            "policies": [masking(1, table("dw", "users", "phone"), "MASK_NONE", priority)],
            "tag_policies": [
                masking(2, json!({ "tag": { "values": ["table"] } }), "hive:MASK", 0),
                masking(3, json!({ "tag": { "values": ["pii"] } }), "hive:MASK_HASH", 0),
            ],
        });
        assert_eq!(result(suite, request.clone())["mask"]["type"], expected);
    }
}

#[test]
fn what_a_refused_policy_could_reach_is_denied() {
    let mut conditional = everybody("select");
    conditional[0]["conditions"] = json!([{ "type": "ip-range", "values": ["10.*"] }]);
    let suite = json!({ "policies": [
        { "resources": table("*", "*", "*"), "policyItems": everybody("select") },
        { "name": "office", "resources": table("dw", "*", "*"), "denyPolicyItems": conditional },
    ] });
    assert_eq!(
        cases::answer(&suite.to_string())["refused"][0]["policy"],
        "office"
    );
    assert_eq!(result(suite, select_phone())["allowed"], false);
}

#[test]
fn a_policy_is_refused_for_any_part_that_would_be_passed_over() {
    let refusal = |field: &str, value: Value| {
        let mut policy = json!({
            "name": "p", "guid": "1", "options": {}, "description": null,
            "resources": table("dw", "*", "*"), "policyItems": everybody("select"),
        });
        policy[field] = value;
        Policy::read(policy)
            .and_then(|policy| policy.validate(ServiceType::Hive))
            .err()
    };
    assert_eq!(refusal("isEnabled", "true".into()), None);
    for (field, value, expected) in [
        (
            "denyPolicyItem",
            everybody("select"),
            "`denyPolicyItem` is not known",
        ),
        (
            "denyPolicyItems",
            everybody("selct"),
            "\"selct\" is not one of",
        ),
        (
            "denyPolicyItems",
            json!([{ "accesses": [{ "type": "select" }] }]),
            "no user",
        ),
        (
            "dataMaskPolicyItems",
            everybody("select"),
            "another policyType",
        ),
        (
            "conditions",
            json!([{ "type": "_expression" }]),
            "\"_expression\"",
        ),
        ("zoneName", "sales".into(), "zone"),
        ("policyType", 3.into(), "policyType is 0"),
        (
            "resources",
            json!({ "table": { "values": ["t"] } }),
            "table (below database)",
        ),
        (
            "resources",
            table("${{USER.dept}}", "*", "*"),
            "request expression",
        ),
        ("resources", table("dw ", "*", "*"), "space"),
        (
            "validitySchedules",
            json!([{ "endTime": "next week" }]),
            "not a time",
        ),
        (
            "validitySchedules",
            json!([{ "timeZone": "Mars/Olympus" }]),
            "time zone",
        ),
    ] {
        let refusal = refusal(field, value).expect(expected);
        assert!(
            refusal.policy == "p" && refusal.reason.contains(expected),
            "{refusal}"
        );
    }
}

#[test]
fn a_folder_that_a_denial_excludes_is_safe_below_only_if_that_is_recursive() {
    for is_recursive in [false, true] {
        let path = json!({ "values": ["/open"], "isExcludes": true, "isRecursive": is_recursive });
        let policy = json!({ "resources": { "path": path }, "denyPolicyItems": everybody("read") });
        let engine = Engine::new(
            (
                ServiceType::Hdfs.def(),
                vec![Policy::read(policy).unwrap().into()],
            ),
            (ServiceType::Tag.def(), Vec::new()),
            Settings::default(),
        );
        let (engine, who) = (engine.unwrap(), Principal::default());
        let read = |path| Request::new(&who, path, "read", jiff::Timestamp::UNIX_EPOCH);
        let denied = engine.decide(&read(&[("path", "/open/file")])).policy;
        assert_eq!(denied.is_none(), is_recursive);
        assert_eq!(engine.denial_below(&read(&[("path", "/open")])), denied);
    }
}

#[test]
fn an_override_of_a_folder_alone_leaves_what_is_below_denied() {
    for (denied, is_recursive) in [("*", false), ("/a", false), ("/a", true)] {
        let policies = [
            json!({
                "id": 1, "name": "closed", "denyPolicyItems": everybody("read"),
                "resources": { "path": { "values": [denied], "isRecursive": true } },
            }),
            json!({
                "id": 2, "name": "open", "policyPriority": 1, "policyItems": everybody("read"),
                "resources": { "path": { "values": ["/a/b"], "isRecursive": is_recursive } },
            }),
        ];
        let policies = policies.map(|policy| Policy::read(policy).unwrap().into());
        let engine = Engine::new(
            (ServiceType::Hdfs.def(), policies.into()),
            (ServiceType::Tag.def(), Vec::new()),
            Settings::default(),
        );
        let (engine, who) = (engine.unwrap(), Principal::default());
        let folder = Request::new(
            &who,
            &[("path", "/a/b")],
            "read",
            jiff::Timestamp::UNIX_EPOCH,
        );
        assert!(engine.decide(&folder).is_allowed());
        assert_eq!(engine.denial_below(&folder).is_none(), is_recursive);
    }
}
