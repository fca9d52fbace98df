"""Apache Atlas's own Python client, as scripts use it."""

import pytest
from apache_atlas.client.base_client import AtlasClient
from apache_atlas.exceptions import AtlasServiceException
from apache_atlas.model.misc import SearchFilter
from catchment import ADMIN_PASSWORD, URL

SQL = """
CREATE TABLE ods.users (id BIGINT, phone STRING);
CREATE TABLE dw.users AS SELECT id, trim(phone) AS mobile FROM ods.users;
"""


@pytest.fixture
def atlas(server):
    server.call("POST", "jobs", {"name": "users", "sql": SQL})
    client = AtlasClient(URL, ("admin", ADMIN_PASSWORD))
    client.typedef.create_atlas_typedefs({"classificationDefs": [{"name": "PII"}]})
    return client


def named(atlas, type_name, name):
    return atlas.entity.get_entity_by_attribute(type_name, {"qualifiedName": name}).entity


def test_a_table_from_sql_has_column_lineage_and_passes_classifications_on(atlas):
    columns = named(atlas, "hive_table", "dw.users@primary").relationshipAttributes["columns"]
    mobile = columns[1]["guid"]
    phone = named(atlas, "hive_column", "ods.users.phone@primary").guid
    lineage = atlas.lineage.get_lineage_info(mobile, "INPUT", 3)
    assert {one.displayText for one in lineage.guidEntityMap.values()} > {"phone", "mobile"}

    atlas.entity.add_classification({"classification": {"typeName": "PII"}, "entityGuids": [phone]})
    inherited = atlas.entity.get_classifications(mobile).list
    assert [(one.typeName, one.entityGuid) for one in inherited] == [("PII", phone)]
    found = atlas.discovery.basic_search("hive_column", "PII", None, True).entities
    assert {one.guid for one in found} == {phone, mobile}
    atlas.entity.delete_classification(phone, "PII")
    assert atlas.discovery.dsl_search("hive_column isa PII").entities is None


def test_entities_of_a_new_type_from_creation_to_purge(atlas, server):
    ends = {
        "endDef1": {"type": "sheet", "name": "tables", "cardinality": "SET"},
        "endDef2": {"type": "hive_table", "name": "sheets", "cardinality": "SET"},
    }
    options = {"applicableEntityTypes": '["sheet"]'}
    cost = {"name": "cost", "typeName": "int", "options": options}
    atlas.typedef.create_atlas_typedefs(
        {
            "entityDefs": [{"name": "sheet", "superTypes": ["DataSet"]}],
            "relationshipDefs": [{"name": "shows", "relationshipCategory": "ASSOCIATION", **ends}],
            "businessMetadataDefs": [{"name": "money", "attributeDefs": [cost]}],
        }
    )
    assert atlas.typedef.get_entitydef_by_name("sheet").superTypes == ["DataSet"]
    wanted = SearchFilter()
    wanted.params = {"name": "sheet"}
    headers = atlas.typedef.get_all_typedef_headers(wanted)
    assert [one["name"] for one in headers] == ["sheet"]

    sheet = {"typeName": "sheet", "guid": "-1", "attributes": {"qualifiedName": "q1", "name": "Q1"}}
    guid = atlas.entity.create_entities({"entities": [sheet]}).guidAssignments["-1"]
    atlas.entity.partial_update_entity_by_guid(guid, "First quarter", "description")
    atlas.entity.add_labels_by_guid(guid, ["gold"])
    atlas.entity.add_or_update_business_attributes(guid, False, {"money": {"cost": 3}})
    entity = atlas.entity.get_entities_by_guids([guid]).entities[0]
    assert (entity.labels, entity.businessAttributes) == (["gold"], {"money": {"cost": 3}})
    assert server.asset("sheet:q1")["comment"] == "First quarter"

    table = named(atlas, "hive_table", "dw.users@primary").guid
    link = {"typeName": "shows", "end1": {"guid": guid}, "end2": {"guid": table}}
    link = atlas.relationship.create_relationship(link).guid
    related = atlas.discovery.relationship_search(table, "sheets", "name", None, True)
    assert [one.guid for one in related.entities] == [guid]
    atlas.relationship.delete_relationship_by_guid(link)

    assert atlas.discovery.get_suggestions("Q", "name").suggestions == ["Q1"]
    assert atlas.entity.get_audit_events(guid, None, None, 10)[-1]["action"] == "ENTITY_CREATE"
    atlas.entity.delete_entities_by_guids([guid])
    assert atlas.admin.get_metrics().entity["entityDeleted"] == {"sheet": 1}
    atlas.entity.purge_entities_by_guids([guid])
    with pytest.raises(AtlasServiceException, match="ATLAS-404-00-005"):
        atlas.entity.get_entity_by_guid(guid)


def test_the_glossary_and_saved_searches(atlas):
    glossary = atlas.glossary.create_glossary({"name": "Shop"}).guid
    term = {"name": "Phone", "anchor": {"glossaryGuid": glossary}}
    term = atlas.glossary.create_glossary_term(term).guid
    phone = named(atlas, "hive_column", "ods.users.phone@primary").guid
    atlas.glossary.assign_term_to_entities(term, [{"guid": phone}])
    atlas.glossary.partial_update_term_by_guid(term, {"usage": "Delivery"})
    assert atlas.glossary.get_glossary_ext_info(glossary).termInfo[term].usage == "Delivery"

    search = {"name": "phones", "searchParameters": {"termName": "Phone@Shop"}}
    saved = atlas.discovery.add_saved_search(search).guid
    found = atlas.discovery.execute_saved_search_with_search_guid(saved).entities
    assert [one.guid for one in found] == [phone]
    atlas.discovery.delete_saved_search(saved)
    assert atlas.discovery.get_saved_searches("admin") == []
    atlas.glossary.disassociate_term_from_entities(term, [{"guid": phone}])
    atlas.glossary.delete_glossary_by_guid(glossary)
    assert atlas.glossary.get_all_glossaries() == []
