"""Ranger's own Python client, managing services, policies and roles."""

import pytest
from apache_ranger.client.ranger_client import RangerClient
from apache_ranger.exceptions import RangerServiceException
from apache_ranger.model.grant_revoke_role_request import GrantRevokeRoleRequest
from apache_ranger.model.ranger_policy import RangerPolicy
from apache_ranger.model.ranger_role import RangerRole
from apache_ranger.model.ranger_service import RangerService
from catchment import ADMIN_PASSWORD, DATABASE_PASSWORD, URL


@pytest.fixture
def ranger(server):
    return RangerClient(URL, ("admin", ADMIN_PASSWORD))


def policy(name, service="hive", table="*", **who):
    levels = {"database": "dw", "table": table, "column": "*"}
    document = RangerPolicy(
        {
            "service": service,
            "name": name,
            "resources": {level: {"values": [value]} for level, value in levels.items()},
            "policyItems": [{"accesses": [{"type": "select"}], **who}],
        }
    )
    document.type_coerce_attrs()
    return document


def may_read(server, user, asset="dw.sales.total"):
    return server.call("POST", "access/check", {"user": user, "asset": asset})["allowed"]


def test_policies(server, ranger):
    made = ranger.create_policy(policy("销售 read", table="sal*", users=["analyst"]))
    assert may_read(server, "analyst") and not may_read(server, "finance")
    assert ranger.get_policy_by_id(made.id) == ranger.get_policy("hive", "销售 read") == made
    assert ranger.get_policies_in_service("hive") == [made]
    assert ranger.find_policies({"user": "analyst", "resource:table": "sales"}) == [made]
    assert not ranger.find_policies({"resource:table": "orders"})
    assert ranger.get_policy("hive", "other") is None

    made.policyItems[0].users = ["finance"]
    assert ranger.update_policy_by_id(made.id, made).version == 2
    assert may_read(server, "finance") and not may_read(server, "analyst")
    with pytest.raises(RangerServiceException, match="version 2"):
        ranger.update_policy("hive", made.name, made)

    assert ranger.apply_policy(policy("more", table="sal*", users=["support"])).id == made.id
    assert may_read(server, "finance") and may_read(server, "support")
    ranger.delete_policy("hive", made.name)
    ranger.delete_policy_by_id(ranger.apply_policy(policy("all", users=["support"])).id)
    assert not ranger.find_policies() and not may_read(server, "support")

    conditional = policy("office", users=["analyst"], conditions=[{"type": "ip-range"}])
    with pytest.raises(RangerServiceException, match="office.*ip-range"):
        ranger.create_policy(conditional)


def test_roles(server, ranger):
    role = ranger.create_role("hive", RangerRole({"name": "reader"}))
    ranger.create_role("hive", RangerRole({"name": "junior", "users": [{"name": "analyst"}]}))
    ranger.create_policy(policy("read", roles=["reader"]))
    request = GrantRevokeRoleRequest({"targetRoles": ["reader"], "roles": ["junior"]})
    # Its own `grant_role` fails on any reply of Ranger's: `RESTResponse` names the wrong class.
    call, service = ranger.client_http.call_api, {"name": "hive"}
    assert call(RangerClient.GRANT_ROLE.format_path(service), None, request)["statusCode"] == 0
    assert may_read(server, "analyst")
    assert ranger.get_user_roles("analyst") == ["junior", "reader"]
    assert ranger.get_role("reader", "admin", "hive").roles[0]["name"] == "junior"
    call(RangerClient.REVOKE_ROLE.format_path(service), None, request)
    assert not may_read(server, "analyst")

    role.users = [{"name": "finance"}]
    assert ranger.update_role(role.id, role) == ranger.get_role_by_id(role.id)
    assert may_read(server, "finance")
    ranger.delete_role("junior", "admin", "hive")
    assert ranger.get_all_role_names("admin", "hive") == ["reader"]
    assert [found.name for found in ranger.find_roles({"userName": "finance"})] == ["reader"]


def test_services(server, ranger):
    assert "select" in [access.name for access in ranger.get_service_def("hive").accessTypes]
    assert len(ranger.find_service_defs()) == 4
    configs = {"username": "hive", "password": DATABASE_PASSWORD}
    made = ranger.create_service(RangerService({"name": "dev", "type": "hive", "configs": configs}))
    assert ranger.get_service("dev") == ranger.get_service_by_id(made.id) == made
    assert [found.name for found in ranger.find_services({"serviceType": "hive"})] == [
        "dev",
        "hive",
    ]
    assert not server.stores(DATABASE_PASSWORD)

    ranger.create_policy(policy("read", service="dev", users=["analyst"]))
    made.configs["catchment.source"] = "dev"
    ranger.update_service("dev", made)
    assert may_read(server, "analyst", "dev:dw.sales.total") and not may_read(server, "analyst")
    assert ranger.get_service_tags("dev").serviceName == "dev"
    ranger.delete_service_by_id(made.id)
    assert ranger.get_service("dev") is None and not ranger.find_policies()

    with pytest.raises(RangerServiceException, match="wrong"):
        RangerClient(URL, ("admin", "not the password")).find_services()
