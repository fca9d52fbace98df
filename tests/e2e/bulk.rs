use serde_json::{Value, json};

use crate::harness::{Api, Reply, Server, each};
use crate::profiles::{patch, profile};
use crate::tags::{load_users, set, tags};

fn import(api: &Api, query: &str, file: impl AsRef<[u8]>) -> Reply {
    let request = api.request("POST", &format!("/api/v1/catalog.csv?{query}"));
    api.send(request, file.as_ref()).unwrap()
}

fn export(api: &Api) -> String {
    api.get("/api/v1/catalog.csv").as_str().unwrap().to_owned()
}

#[test]
fn an_export_comes_back_with_only_its_edits() {
    let server = Server::start();
    load_users(&server);
    set(&server, "ods.phone", "PII");
    let awkward = json!({
        "description": "=1+1, \"quoted\"\n第二行", "grain": "'=text", "certified": true,
        "owners": ["a;b", "c"], "labels": ["x", "y"], "properties": {"days": 30},
    });
    patch(&server, "ods", awkward.clone()).ok();
    let revision = patch(&server, "dwd", json!({"description": "old"})).ok()["revision"].clone();
    let file = export(&server);
    assert!(
        file.starts_with("\u{feff}asset,") && file.contains("\"'=1+1"),
        "{file}"
    );
    assert_eq!(
        import(&server, "", &file).ok(),
        json!({"revision": revision, "rows": 10, "ignored_columns": []})
    );

    patch(&server, "ads", json!({"description": "meanwhile"})).ok();
    let edited = file
        .replace("dw.ods.phone,string,,PII", "dw.ods.phone,string,,gold")
        .replace(",old,", ",new,")
        .replace("\"\"days\"\"", "\"\"weeks\"\"");
    import(&server, "", &edited).ok();
    assert_eq!(tags(&server, "ads.phone"), ["gold raw"]);
    assert_eq!(profile(&server, "dwd")["description"], "new");
    assert_eq!(profile(&server, "ads")["description"], "meanwhile");
    assert_eq!(profile(&server, "ods")["properties"], json!({"weeks": 30}));
    assert_eq!(profile(&server, "ods")["grain"], awkward["grain"]);

    let clashing = file
        .replace(",old,", ",other,")
        .replace("dw.ads,table,,", "dw.ads,table,,gold");
    import(&server, "", clashing).refused(409, "dw.dwd: description changed");
    assert!(tags(&server, "ads").is_empty());
}

#[test]
fn a_file_is_read_as_people_save_it() {
    let server = Server::start();
    load_users(&server);
    let expected = json!({"description": "手机号", "owners": ["a", "b"], "certified": true});
    let plain = "asset,description,owners,certified\ndw.ods.phone,手机号,a;b,true\n";
    let (gbk, ..) = encoding_rs::GBK.encode(plain);
    let typed = "用户表\r\n\r\n Asset ;Description;OWNERS;Certified;\r\n;;;;\r\nDW.ODS.PHONE; 手机号 ;a，b;是;\r\n";
    let utf16 = format!("\u{feff}{}", plain.replace(',', "\t"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (query, file) in [
        ("encoding=gbk", &gbk[..]),
        ("", typed.as_bytes()),
        ("", &utf16[..]),
    ] {
        let revision = import(&server, query, file).ok()["revision"].clone();
        assert_eq!(profile(&server, "ods.phone"), expected);
        let clear =
            json!({"revision": revision, "description": null, "owners": [], "certified": false});
        patch(&server, "ods.phone", clear).ok();
    }
    import(&server, "", &gbk).refused(400, "encoding=gbk");
    for (file, status, cause) in [
        ("name,owners\ndw.ods,a", 400, "the column asset"),
        ("asset,ownr\ndw.ods,a", 400, "\"ownr\""),
        ("asset,certified\n\ndw.ods,maybe", 400, "line 3: certified"),
        ("asset,grain\ndw.ods,a,b", 400, "under no heading"),
        (
            "asset,grain\ndw.ods,\"a\ndw.dwd,b\n",
            400,
            "line 2: a quote",
        ),
        ("asset,grain\ndw.ods,a\ndw.ods,b", 400, "also on line 2"),
        ("asset,grain\ndw.ods,a\ndw.none,b", 404, "no asset dw.none"),
    ] {
        import(&server, "", file).refused(status, cause);
    }
    assert_eq!(profile(&server, "ods"), json!({}));

    let noted = import(&server, "", "asset,grain,domain,notes\ndw.ods,a,user,ask").ok();
    assert_eq!(noted["ignored_columns"], json!(["notes"]));
    import(&server, "", "asset,grain,domain\ndw.ods,b,").refused(409, "already set");
    import(&server, "overwrite=true", "asset,grain,domain\ndw.ods,b,").ok();
    assert_eq!(
        profile(&server, "ods"),
        json!({"grain": "b", "domain": "user"})
    );
}

#[test]
fn tags_are_suggested_where_the_data_starts() {
    let server = Server::start();
    load_users(&server);
    server.submit(
        "crm",
        "create table crm (zj string comment '身份证号', user_email string, phone_model string)",
    );
    let suggested = || {
        let all: Value = server
            .all("/api/v1/suggestions?limit=1", "suggestions", "after")
            .into();
        let pairs = each(&all, "asset").into_iter().zip(each(&all, "tag"));
        Vec::from_iter(pairs.map(|(asset, tag)| format!("{asset} {tag}")))
    };
    assert_eq!(
        suggested(),
        [
            "dw.crm.zj id_card",
            "dw.crm.user_email email",
            "dw.ods.phone phone"
        ]
    );
    let verdicts = json!({
        "accept": [{"asset": "dw.ods.phone", "tag": "phone"}],
        "dismiss": [{"asset": "dw.crm.user_email", "tag": "email"}],
    });
    server.post("/api/v1/suggestions", verdicts);
    assert_eq!(suggested(), ["dw.crm.zj id_card"]);
    assert_eq!(server.get("/api/v1/tags/PII")["raw"], 2);
}

#[test]
fn a_field_is_suggested_in_place_of_its_masked_copy() {
    let server = Server::start();
    server.submit(
        "all",
        "create table inc (data struct<pay:decimal(16,2),phone:string,more:array<struct<email:string>>>, line string);
         create table zip as select concat(substr(data.phone, 1, 3), '*') phone, data.pay,
           get_json_object(line, '$.common.imei') imei from inc",
    );
    let suggestions = server.get("/api/v1/suggestions")["suggestions"].clone();
    let fields = suggestions
        .as_array()
        .unwrap()
        .iter()
        .map(|one| &one["fields"][0]);
    assert_eq!(
        Vec::from_iter(fields),
        ["$.phone", "$.more.email", "$.common.imei"]
    );
    server.post("/api/v1/suggestions", json!({"accept": suggestions}));
    assert_eq!(tags(&server, "zip.phone"), ["phone masked"]);
    assert_eq!(tags(&server, "zip.imei"), ["imei raw"]);
    assert!(tags(&server, "zip.pay").is_empty());
    assert_eq!(server.get("/api/v1/suggestions")["suggestions"], json!([]));
}
