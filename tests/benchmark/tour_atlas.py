"""The tour of Atlas's paths. Calls that share their code, and differ only in how they name an
entity or in the kind of glossary object, are made in one form."""

import json

ADMIN, V2 = "/api/atlas/admin", "/api/atlas/v2"
BY_NAME = "uniqueAttribute/type/{type}"


def named(name):
    return {"attr:qualifiedName": f"{name}@primary"}


def guid_of(tour, type_name, name):
    reply = tour.call(f"GET {V2}/entity/{BY_NAME}/header", type_name, **named(name))
    return reply["guid"]


def types(tour, _, key):
    options = {"applicableEntityTypes": '["DataSet"]'}
    budget = {"name": "budget", "typeName": "int", "options": options}
    definitions = {
        "classificationDefs": [{"name": f"class_{key}"}],
        "businessMetadataDefs": [{"name": f"group_{key}", "attributeDefs": [budget]}],
    }
    tour.call(f"POST {V2}/types/typedefs", body=definitions)
    tour.call(f"PUT {V2}/types/typedefs", body=definitions)
    tour.call(f"GET {V2}/types/typedefs")
    tour.call(f"GET {V2}/types/typedefs/headers")
    found = tour.call(f"GET {V2}/types/typedef/name/{{name}}", "hive_table")
    tour.call(f"GET {V2}/types/typedef/guid/{{guid}}", found["guid"])
    unused = {"classificationDefs": [{"name": "unused"}]}
    tour.call(f"POST {V2}/types/typedefs", body=unused)
    tour.call(f"DELETE {V2}/types/typedefs", body=unused)
    tour.call(f"POST {V2}/types/typedefs", body=unused)
    tour.call(f"DELETE {V2}/types/typedef/name/{{name}}", "unused")


def reads(tour, sample, _):
    table = guid_of(tour, "hive_table", sample["table"])
    tour.read(f"GET {V2}/entity/guid/{{guid}}", table)
    tour.read(f"GET {V2}/entity/{BY_NAME}", "hive_table", **named(sample["table"]))
    tour.read(f"GET {V2}/entity/bulk", guid=table)
    name = {"attr_0:qualifiedName": f"{sample['table']}@primary"}
    tour.read(f"GET {V2}/entity/bulk/{BY_NAME}", "hive_table", **name)
    tour.read(f"GET {V2}/entity/{{guid}}/audit", table)
    tour.read(f"GET {V2}/lineage/{{guid}}", table)
    tour.read(f"GET {V2}/lineage/{BY_NAME}", "hive_column", **named(sample["column"]))
    tour.read(f"GET {V2}/search/relationship", guid=table, relation="columns")
    for route in ("version", "session", "status", "import/progress"):
        tour.read(f"GET {ADMIN}/{route}")
    tour.read("GET /api/atlas/entities", type="hive_table")


def searches(tour, sample, key):
    name, column = sample["table"].split(".")[1], sample["column_name"]
    tour.read(f"GET {V2}/search/basic for all tables", typeName="hive_table")
    tour.read(f"GET {V2}/search/basic for a table's name", typeName="hive_table", query=name)
    tour.read(f"GET {V2}/search/basic for a column's name", typeName="hive_column", query=column)
    is_named = {"attributeName": "name", "operator": "=", "attributeValue": name}
    parameters = {"typeName": "hive_table", "entityFilters": is_named}
    tour.read(f"POST {V2}/search/basic", body=parameters)
    tour.read(f"GET {V2}/search/quick", query=name)
    tour.read(f"GET {V2}/search/quick for a common word", query=column.split("_")[0])
    tour.read(f"POST {V2}/search/quick", body={"query": name, "typeName": "hive_table"})
    tour.read(f"GET {V2}/search/fulltext", query=name)
    tour.read(f"GET {V2}/search/attribute", typeName="hive_table", attrValuePrefix=name)
    tour.read(f"GET {V2}/search/suggestions", prefixString=name)
    tour.read(f"GET {V2}/search/dsl for a table", query=f'hive_table where name = "{name}"')
    tour.read(f"GET {V2}/search/dsl for a column", query=f'hive_column where name = "{column}"')
    search = {"name": key, "searchType": "BASIC", "searchParameters": parameters}
    saved = tour.call(f"POST {V2}/search/saved", body=search)
    tour.call(f"PUT {V2}/search/saved", body=saved)
    for route in ("saved", "saved/{name}", "saved/execute/{name}"):
        tour.read(f"GET {V2}/search/{route}", key)
    tour.call(f"DELETE {V2}/search/saved/{{guid}}", saved["guid"])


def marks(tour, sample, key):
    table, entity = guid_of(tour, "hive_table", sample["table"]), f"{V2}/entity/guid/{{guid}}"
    column, tag = guid_of(tour, "hive_column", sample["column"]), {"typeName": f"class_{key}"}
    for method in ("POST", "PUT"):
        tour.call(f"{method} {entity}/classifications", column, body=[tag])
    tour.call(f"GET {entity}/classifications", column)
    tour.call(f"GET {entity}/classification/{{name}}", column, tag["typeName"])
    tour.read(f"GET {V2}/search/basic by classification", classification=tag["typeName"])
    tour.call(f"DELETE {entity}/classification/{{name}}", column, tag["typeName"])
    many = {"classification": tag, "entityGuids": [column]}
    tour.call(f"POST {V2}/entity/bulk/classification", body=many)
    none = {"guidHeaderMap": {column: {"typeName": "hive_column", "classifications": []}}}
    tour.call(f"POST {V2}/entity/bulk/setClassifications", body=none)
    for method in ("POST", "PUT", "DELETE"):
        tour.call(f"{method} {entity}/labels", table, body=[key])
    for method in ("POST", "DELETE"):
        tour.call(
            f"{method} {entity}/businessmetadata", table, body={f"group_{key}": {"budget": 1}}
        )


def entities(tour, sample, key):
    def entity(type_name, name):
        attributes = {
            "qualifiedName": f"/tour/{key}/{name}",
            "name": name,
            "path": f"/{key}/{name}",
        }
        return {"typeName": type_name, "attributes": attributes}

    def created(reply):
        return reply["mutatedEntities"]["CREATE"][0]["guid"]

    path = created(tour.call(f"POST {V2}/entity", body={"entity": entity("hdfs_path", "a")}))
    copy = {"entities": [entity("Process", "copy")]}
    process = created(tour.call(f"POST {V2}/entity/bulk", body=copy))
    tour.call(f"PUT {V2}/entity/guid/{{guid}}", path, name="description", body="changed")
    ends = {
        "end1": {"guid": process},
        "end2": {"guid": guid_of(tour, "hive_table", sample["table"])},
    }
    link = tour.call(f"POST {V2}/relationship", body={"typeName": "dataset_process_inputs"} | ends)
    tour.call(f"PUT {V2}/relationship", body={"guid": link["guid"], "propagateTags": "NONE"})
    for method in ("GET", "DELETE"):
        tour.call(f"{method} {V2}/relationship/guid/{{guid}}", link["guid"])
    tour.call(f"DELETE {V2}/entity/guid/{{guid}}", path)
    tour.call(f"DELETE {V2}/entity/bulk", guid=process)
    tour.call(f"PUT {ADMIN}/purge", body=[path, process])
    message = {"type": "ENTITY_CREATE_V2", "entities": {"entities": [entity("hdfs_path", "b")]}}
    messages = [{"version": {"version": "1.0.0"}, "message": message}]
    tour.call(f"POST {V2}/notification/topic/ATLAS_HOOK", body=json.dumps(messages).encode())


def glossary(tour, sample, key):
    root = f"{V2}/glossary"
    book = tour.call(f"POST {root}", body={"name": f"book {key}"})["guid"]
    member = {"name": key, "anchor": {"glossaryGuid": book}}
    tour.call(f"POST {root}/categories", body=[member])
    term = tour.call(f"POST {root}/term", body=member)
    guid, assigned = term["guid"], [{"guid": guid_of(tour, "hive_column", sample["column"])}]
    tour.call(f"PUT {root}/term/{{guid}}", guid, body=term | {"longDescription": "changed"})
    tour.call(f"PUT {root}/term/{{guid}}/partial", guid, body={"abbreviation": key})
    tour.call(f"POST {root}/terms/{{guid}}/assignedEntities", guid, body=assigned)
    for route in ("term/{guid}", "terms/{guid}/related", "terms/{guid}/assignedEntities"):
        tour.call(f"GET {root}/{route}", guid)
    for route in ("", "/{guid}/detailed", "/{guid}/terms", "/{guid}/categories/headers"):
        tour.call(f"GET {root}{route}", book)
    tour.call(f"DELETE {root}/terms/{{guid}}/assignedEntities", guid, body=assigned)
    tour.call(f"DELETE {root}/{{guid}}", book)


PARTS = types, reads, searches, marks, entities, glossary
