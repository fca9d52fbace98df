use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use super::*;
use crate::harness::Server;

const RAW: &str = "00000000-0000-4000-8000-000000000001";
const PHONE: &str = "00000000-0000-4000-8000-000000000002";

fn zip(files: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn import(api: &Api, zip: &[u8]) -> Reply {
    let head = "--cut\r\nContent-Disposition: form-data; name=\"request\"\r\n\r\n{}\r\n\
        --cut\r\nContent-Disposition: form-data; name=\"data\"; filename=\"a.zip\"\r\n\r\n";
    let request = api
        .request("POST", "/api/atlas/admin/import")
        .header("content-type", "multipart/form-data; boundary=cut");
    api.send(
        request,
        &[head.as_bytes(), zip, b"\r\n--cut--\r\n"].concat(),
    )
    .unwrap()
}

/// An old Atlas's export: references among the attributes, and a tag from a table that it lacks.
fn old_export() -> Vec<(String, String)> {
    let types = json!({ "classificationDefs": [{ "name": "PII" }, { "name": "Log Data" }] });
    let table = json!({
        "entity": {
            "typeName": "hive_table",
            "guid": RAW,
            "createTime": 1_500_000_000_000_i64,
            "attributes": {
                "qualifiedName": "dw.raw@cl1", "name": "raw", "retention": "long", "colour": "red",
                "db": { "guid": "left-behind" }, "columns": [{ "guid": PHONE }],
            },
            "classifications": [{ "typeName": "Log Data", "entityGuid": "elsewhere" }],
        },
        "referredEntities": { PHONE: {
            "typeName": "hive_column",
            "guid": PHONE,
            "attributes": { "qualifiedName": "dw.raw.phone@cl1", "name": "phone", "type": "string", "table": { "guid": RAW } },
            "classifications": [{ "typeName": "PII" }],
        } },
    });
    let files = [
        ("atlas-typesdef", types),
        ("atlas-export-order", json!([RAW])),
        (RAW, table),
    ];
    files
        .map(|(name, content)| (format!("{name}.json"), content.to_string()))
        .into()
}

fn export(server: &Server) -> (Vec<u8>, BTreeMap<String, Value>) {
    let file = server.data.path().join("export.zip");
    let mut command = crate::harness::catchment();
    command
        .args(["atlas", "export"])
        .arg(&file)
        .env("CATCHMENT_URL", &server.url);
    assert!(
        command
            .env("CATCHMENT_TOKEN", server.token.as_ref().unwrap())
            .status()
            .unwrap()
            .success()
    );
    let bytes = std::fs::read(file).unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(&bytes)).unwrap();
    let mut files = BTreeMap::new();
    for guid in
        serde_json::from_reader::<_, Vec<String>>(zip.by_name("atlas-export-order.json").unwrap())
            .unwrap()
    {
        let mut text = String::new();
        zip.by_name(&format!("{guid}.json"))
            .unwrap()
            .read_to_string(&mut text)
            .unwrap();
        files.insert(guid, serde_json::from_str(&text).unwrap());
    }
    (bytes, files)
}

#[test]
fn both_layouts_import_and_say_what_they_leave_out() {
    let files = old_export();
    let in_one_file = [
        files[0].clone(),
        (
            "entities.json".into(),
            format!("\u{feff}[{}, {{}}]", files[2].1),
        ),
    ];
    let repacked = files.iter().flat_map(|(name, text)| {
        [
            (format!("out/{name}"), text.clone()),
            (format!("__MACOSX/._{name}"), "\0".into()),
        ]
    });
    for files in [files.clone(), in_one_file.into(), repacked.collect()] {
        let server = Server::start();
        server.submit("copy", "CREATE TABLE dw.copy AS SELECT phone FROM dw.raw");
        let report = import(&server, &zip(&files)).is(200);
        assert_eq!(report["metrics"]["entity:hive_column:created"], 1);
        let losses = report["notCarriedOver"].as_object().unwrap();
        let examples = Vec::from_iter(losses.values().map(|loss| text(&loss["examples"][0])));
        let expected = [
            "hive_table.colour",
            "Log Data on raw",
            "left-behind",
            "hive_table.retention",
        ];
        assert!(
            examples.len() == 4
                && examples
                    .iter()
                    .zip(expected)
                    .all(|(all, part)| all.contains(part)),
            "{report}"
        );
        let entity = server.named("hive_table", "dw.raw@cl1");
        assert_eq!(
            (&entity["guid"], &entity["createTime"]),
            (&json!(RAW), &json!(1_500_000_000_000_i64))
        );
        assert_eq!(server.tags_of("dw.raw"), ["Log Data"]);
        assert!(server.tags_of("dw.copy.phone").contains(&"PII".into()));
        assert_eq!(
            import(&server, &zip(&files)).is(200)["metrics"]["entity:hive_table:unchanged"],
            1
        );
    }
}

#[test]
fn an_export_imported_elsewhere_exports_the_same() {
    let (first, second) = (Server::start(), Server::start());
    import(&first, &zip(&old_export())).is(200);
    load_diamond(&first);
    first.submit("users", USERS_SQL);
    let phone = first.guid("hive_column", "ods.users.phone@primary");
    first.classify(&phone, json!({ "typeName": "PII" }));
    first
        .atlas(
            "PUT",
            &format!("entity/guid/{phone}/labels"),
            json!(["gold"]),
        )
        .is(204);
    let glossary = first
        .atlas("POST", "glossary", json!({ "name": "Shop" }))
        .is(200);
    let term = first
        .atlas(
            "POST",
            "glossary/term",
            json!({ "name": "Phone", "anchor": { "glossaryGuid": glossary["guid"] } }),
        )
        .is(200);
    first
        .atlas(
            "POST",
            &format!("glossary/terms/{}/assignedEntities", text(&term["guid"])),
            json!([{ "guid": phone }]),
        )
        .is(204);
    let input = first.named("spark_process", "join")["relationshipAttributes"]["inputs"][0].take();
    first
        .atlas(
            "PUT",
            "relationship",
            json!({ "guid": input["relationshipGuid"], "propagateTags": "NONE" }),
        )
        .is(200);
    first
        .atlas(
            "DELETE",
            &by_name("hive_table", "dw.right@cm", ""),
            Value::Null,
        )
        .is(200);

    let (bytes, exported) = export(&first);
    import(&second, &bytes).is(200);
    let again = export(&second).1;
    for (guid, file) in &exported {
        assert_eq!(Some(file), again.get(guid));
    }
    assert_eq!(again.len(), exported.len());
    assert_eq!(second.datasets(), first.datasets());
    assert_eq!(second.tags_of("dw.users.mobile"), ["PII"]);
}

#[test]
fn a_broken_or_oversized_zip_changes_nothing() {
    let server = Server::start();
    let viewer = server.with_role("viewer");
    let revision = || server.get("/api/v1/audit?limit=1")["events"].take();
    let (before, files) = (revision(), old_export());
    let whole = zip(&files);
    let mut cut_short = files.clone();
    cut_short[2].1.truncate(100);
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 0xff;
    // The size that the directory gives for the first file.
    let sized = |size: u32| {
        let (mut zip, at) = (
            whole.clone(),
            whole
                .windows(4)
                .position(|bytes| bytes == b"PK\x01\x02")
                .unwrap(),
        );
        zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        zip
    };
    for (bytes, code, words) in [
        (b"not a ZIP".to_vec(), "400-00-09F", "the ZIP is broken"),
        (
            whole[..whole.len() - 30].to_vec(),
            "400-00-09F",
            "the ZIP is broken",
        ),
        (flipped, "400-00-09F", RAW),
        (zip(&cut_short), "400-00-09F", "EOF while parsing"),
        (zip(&files[..2]), "400-00-09F", "but the ZIP lacks"),
        (zip(&files[2..]), "400-00-09F", "no export of Atlas"),
        (zip(&[]), "400-00-08A", "no entities"),
        (sized(3 << 30), "413-00-001", "2 GiB"),
        (sized(5), "400-00-09F", "atlas-typesdef.json"),
    ] {
        import(&server, &bytes).fails(code, words);
    }
    import(&viewer, b"").fails("403-00-001", "viewer");
    assert_eq!(revision(), before);
}
