"""A real Trino that takes its rules from the server does as the server's check says.

Each statement is run as the user, under the rules. Where the check allows it, the rewritten
statement is run as a superuser too, and both must give the same rows.
"""

import random
import time
from collections import Counter

import pytest
from catchment import URL
from trino import PORT, QueryFailed, query, running

ROUNDS = 6
USERS = ["analyst", "finance", "support", "stranger"]
TABLES = ["ods.users", "dw.users", "dw.calls", "analyst.notes"]
COLUMNS = ["id", "name", "phone", "born"]
MASKS = ["MASK", "MASK_HASH", "MASK_NULL", "MASK_NONE", "MASK_SHOW_LAST_4", "MASK_SHOW_FIRST_4"]
MASKS += ["MASK_DATE_SHOW_YEAR"]
ROWS = """(1, 'Zhang 三', '13900001111', DATE '1990-05-06'),
    (2, '李四', '13800002222', DATE '1985-12-01'), (3, NULL, '139', NULL)"""


@pytest.fixture
def trino(server, tmp_path):
    token = server.call("POST", "url-tokens", {"name": "trino", "purpose": "trino_rules"})["token"]
    rules = f"{URL}/api/v1/access/trino-rules?catalogs=lake&token={token}"
    configs = {"catchment.source": "default", "ranger.plugin.super.users": "etl"}
    server.call("PUT", "policy-services/hive", {"type": "hive", "configs": configs})
    hive = ["connector.name=hive", "hive.metastore=file", "hive.security=allow-all"]
    lake = {"catalog/lake.properties": [*hive, f"hive.metastore.catalog.dir=file://{tmp_path}/wh"]}
    # The rules let nobody make a schema, so the tables are made by a Trino without them.
    with running(tmp_path / "open", lake):
        for table in TABLES:
            columns = "id int, name varchar, phone varchar(20), born date"
            query(f"CREATE SCHEMA IF NOT EXISTS lake.{table.split('.')[0]}")
            query(f"CREATE TABLE lake.{table} ({columns})")
            query(f"INSERT INTO lake.{table} VALUES {ROWS}")
        server.sync("default", url=f"trino://etl@127.0.0.1:{PORT}/lake", aliases=["lake"])
    access = ["access-control.name=file", f"security.config-file={rules}"]
    settings = {"access-control.properties": [*access, "security.refresh-period=200ms"]}
    with running(tmp_path / "guarded", lake | settings):
        yield


def policy(name, levels, **rest):
    resources = {level: {"values": values} for level, values in levels.items()}
    service = "tags" if "tag" in levels else "hive"
    return {"service": service, "name": name, "resources": resources, **rest}


def generate(rng, name):
    def items(**more):
        kind, names = rng.choice(
            [("users", USERS[:3]), ("groups", ["bi", "public"]), ("roles", ["reader"])]
        )
        access = rng.choice(["select", "select", "all"])
        return [{kind: [rng.choice(names)], "accesses": [{"type": access}], **more}]

    levels = {
        "database": [rng.choice(["*", "*", "dw", "ods", "{USER}", "d?"])],
        "table": [rng.choice(["*", "*", "users", "c*"])],
        "column": rng.choice([["*"], ["*"], ["phone"], ["id", "name"], ["*n*"], ["born"]]),
    }
    kind = rng.choice(["allow", "allow", "allow", "deny", "mask", "mask", "filter"])
    if rng.random() < 0.25:
        levels = {"tag": ["pii"]}
    if kind == "filter":
        levels.pop("column", None)
    mask = {"dataMaskType": rng.choice(MASKS)}
    condition = {"filterExpr": rng.choice(["id > 1", "phone LIKE '139%'", ""])}
    rest = {
        "allow": {"policyItems": items(), "allowExceptions": items()[: rng.randrange(2)]},
        "deny": {"denyPolicyItems": items(), "denyExceptions": items()[: rng.randrange(2)]},
        "mask": {"policyType": 1, "dataMaskPolicyItems": items(dataMaskInfo=mask)},
        "filter": {"policyType": 2, "rowFilterPolicyItems": items(rowFilterInfo=condition)},
    }[kind]
    made = policy(name, levels, policyPriority=int(rng.random() < 0.15), **rest)
    if "column" in levels and levels["column"] != ["*"]:
        made["resources"]["column"]["isExcludes"] = rng.random() < 0.2
    return made


def attempt(sql, user):
    try:
        return sorted(query(sql, user), key=repr)
    except QueryFailed as failure:
        assert "Access Denied" in str(failure), sql
        return None


def test_trino_denies_masks_and_filters_as_the_check_says(server, trino):
    # A sync works under the rules too.
    assert server.sync("default")["created"] == 0 and server.has("dw.calls")
    copy = "INSERT INTO dw.calls SELECT * FROM ods.users"
    server.call("POST", "jobs", {"name": "copy", "sql": copy})
    server.call("PUT", "tags/pii", {"sensitive": True})
    server.call("PUT", "assets/ods.users.phone/tags/pii", {})
    server.call("PUT", "groups/bi", {"users": ["analyst", "finance"]})
    server.call("PUT", "roles/junior", {"users": [{"name": "support"}]})
    server.call("PUT", "roles/reader", {"roles": [{"name": "junior"}]})

    seen = Counter()
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        policies = [generate(rng, f"generated {number}") for number in range(14)]
        # Or nearly all would be denied.
        whole = {"database": ["*"], "table": ["*"], "column": ["*"]}
        readers = [{"users": rng.sample(USERS[:3], 2), "accesses": [{"type": "select"}]}]
        policies.append(policy("broad", whole, policyItems=readers))
        server.call("POST", "policies/import", {"policies": policies})
        # Trino fetches the rules again at the first query after they have expired.
        time.sleep(0.5)

        for user in USERS:
            for table in TABLES:
                column = rng.choice(COLUMNS)
                for sql in [
                    f"SELECT * FROM lake.{table}",
                    f"SELECT {column} FROM lake.{table}",
                    f"SELECT count(*) FROM lake.{table} WHERE phone LIKE '139%'",
                    f"INSERT INTO lake.{table} SELECT 0, '', '', current_date WHERE false",
                ]:
                    seen.update(compare(server, user, sql))
    print(dict(seen))
    assert all(seen[outcome] >= 10 for outcome in ["denied", "plain", "masked", "filtered"]), seen
    assert seen["stricter"] < seen.total() / 10, seen

    for sql in ["CREATE SCHEMA lake.mine", "SELECT * FROM tpch.tiny.nation"]:
        assert attempt(sql, "analyst") is None


def compare(server, user, sql):
    question = {"user": user, "sql": sql, "dialect": "trino", "rewrite": True}
    check, rows = server.call("POST", "access/statement", question), attempt(sql, user)
    if not check["allowed"]:
        assert rows is None, (user, sql, check)
        return ["denied"]
    if rows is None:
        # A rule can't tell INSERT of some columns from others, nor name a user that we don't know.
        assert sql.startswith("INSERT") or user == "stranger" or check["row_filters"], (user, sql)
        print("stricter:", user, sql)
        return ["stricter"]
    assert rows == attempt(check["rewritten"], "etl"), (user, sql, check)
    guards = {"masked": check["masks"], "filtered": check["row_filters"]}
    return [name for name, applied in guards.items() if applied] or ["plain"]
