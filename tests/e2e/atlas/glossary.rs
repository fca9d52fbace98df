use serde_json::{Value, json};

use super::*;
use crate::harness::{Server, each};

#[test]
fn the_glossary_is_our_own() {
    let server = Server::start();
    server.submit("users", USERS_SQL);
    server.define("classificationDefs", json!([{ "name": "PII" }]));
    let make = |path: &str, body: Value| text(&server.atlas("POST", path, body).is(200)["guid"]);
    let glossary = make("glossary", json!({ "name": "Shop" }));
    let anchor = json!({ "glossaryGuid": glossary });
    let category = make(
        "glossary/category",
        json!({ "name": "Contact", "anchor": anchor }),
    );
    let phone = json!({ "name": "Phone", "shortDescription": "A number", "anchor": anchor, "categories": [{ "categoryGuid": category }] });
    let term = make("glossary/term", phone.clone());
    let synonym = make(
        "glossary/term",
        json!({ "name": "Mobile", "anchor": anchor, "synonyms": [{ "termGuid": term }] }),
    );
    server
        .atlas("POST", "glossary/term", phone)
        .fails("409-00-009", "Phone@Shop");
    server
        .atlas("POST", "glossary/term", json!({ "name": "Loose" }))
        .fails("400-00-072", "anchor");
    assert_eq!(
        server.read(&format!("glossary/terms/{term}/related"))["SYNONYMS"][0]["termGuid"],
        synonym
    );
    assert_eq!(
        each(&server.read(&format!("glossary/{glossary}/terms")), "name"),
        ["Mobile", "Phone"]
    );
    assert_eq!(
        each(
            &server.read(&format!("glossary/category/{category}/terms")),
            "displayText"
        ),
        ["Phone"]
    );

    let column = json!([{ "guid": server.guid("hive_column", "ods.users.phone@primary") }]);
    let assigned = format!("glossary/terms/{term}/assignedEntities");
    server.atlas("POST", &assigned, column.clone()).is(204);
    server.classify(&term, json!({ "typeName": "PII" }));
    let ours = server.get(&format!("/api/v1/glossary/terms/{term}"));
    assert_eq!(
        (&ours["definition"], &ours["assets"]),
        (&json!("A number"), &json!(["ods.users.phone"]))
    );
    assert_eq!(server.tags_of("dw.users.mobile"), ["PII"]);
    assert_eq!(
        server.classifications(&server.guid("hive_column", "dw.users.mobile@primary")),
        ["PII"]
    );
    assert_eq!(
        sorted(
            &server.read("search/dsl?query=hive_column hasTerm 'Phone@Shop'")["entities"],
            "/displayText"
        ),
        ["phone"]
    );
    server
        .atlas("DELETE", &format!("glossary/{glossary}"), Value::Null)
        .fails("400-00-084", "Phone");
    server.atlas("PUT", &assigned, column).is(204);
    assert!(server.tags_of("dw.users.mobile").is_empty());
    server
        .atlas(
            "PUT",
            &format!("glossary/{glossary}/partial"),
            json!({ "name": "Store" }),
        )
        .is(200);
    assert_eq!(
        server.read(&format!("glossary/term/{term}"))["qualifiedName"],
        "Phone@Store"
    );
    server
        .atlas("DELETE", &format!("glossary/{glossary}"), Value::Null)
        .is(204);
    assert_eq!(server.get("/api/v1/glossary")["terms"], json!([]));

    server
        .call(
            "PUT",
            "/api/v1/glossary/terms/gmv",
            json!({ "name": "GMV", "definition": "Sales before refunds" }),
        )
        .ok();
    let unfiled = server.read("glossary");
    let term = server.read(&format!(
        "glossary/term/{}",
        text(&unfiled[0]["terms"][0]["termGuid"])
    ));
    assert_eq!(
        (&term["qualifiedName"], &term["shortDescription"]),
        (&json!("GMV@Unfiled"), &json!("Sales before refunds"))
    );
}

#[test]
fn the_categories_below_one_follow_its_name() {
    let server = Server::start();
    let glossary = server
        .atlas("POST", "glossary", json!({ "name": "Shop" }))
        .is(200);
    let mut parent = Value::Null;
    let [top, _, low] = ["Top", "Mid", "Low"].map(|name| {
        let body = json!({ "name": name, "anchor": { "glossaryGuid": glossary["guid"] }, "parentCategory": parent });
        let guid = text(&server.atlas("POST", "glossary/category", body).is(200)["guid"]);
        parent = json!({ "categoryGuid": guid });
        format!("glossary/category/{guid}")
    });
    let mut head = server
        .atlas("PUT", &format!("{top}/partial"), json!({ "name": "Head" }))
        .is(200);
    assert_eq!(server.read(&low)["qualifiedName"], "Low.Mid.Head@Shop");
    head["childrenCategories"] = json!([]);
    server.atlas("PUT", &top, head).is(200);
    assert_eq!(server.read(&low)["qualifiedName"], "Low.Mid@Shop");
}
