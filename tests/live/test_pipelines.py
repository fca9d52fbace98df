"""Airflow and dbt, each with its own OpenLineage integration, working on PostgreSQL."""

import json
import os
import shutil
from pathlib import Path

import pytest
from catchment import DATABASE_PASSWORD, URL
from processes import TOOLS, run

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def shop(postgres):
    postgres("""SET ROLE reader;
        CREATE TABLE orders (user_id int, amount numeric);
        CREATE TABLE totals (user_id int, total numeric);""")


@pytest.fixture(autouse=True)
def source(server, shop):
    server.sync("pg", url="postgres://reader@127.0.0.1:23432/shop", secret="in_file")
    yield
    assert not server.stores(DATABASE_PASSWORD)


def environment(tool, **variables):
    return {**os.environ, "PATH": f"{TOOLS / tool}/bin:{os.environ['PATH']}", **variables}


def test_airflow(server, tmp_path):
    auth = {"type": "api_key", "apiKey": server.hook_token}
    connection = {"conn_type": "postgres", "host": "127.0.0.1", "port": 23432, "schema": "shop"}
    connection |= {"login": "reader", "password": DATABASE_PASSWORD}
    variables = environment(
        "airflow",
        AIRFLOW_HOME=str(tmp_path),
        AIRFLOW__CORE__DAGS_FOLDER=str(HERE / "dags"),
        AIRFLOW__CORE__LOAD_EXAMPLES="false",
        AIRFLOW__OPENLINEAGE__NAMESPACE="airflow",
        AIRFLOW__OPENLINEAGE__TRANSPORT=json.dumps({"type": "http", "url": URL, "auth": auth}),
        AIRFLOW__OPENLINEAGE__EXECUTION_TIMEOUT="120",
        AIRFLOW_CONN_SHOP=json.dumps(connection),
    )
    run(["airflow", "db", "migrate"], env=variables)
    run(["airflow", "dags", "test", "daily", "2024-05-01"], env=variables)
    assert server.upstream("pg:public.totals.total") == {"pg:public.orders.amount"}
    [task] = server.get("runs", project="openlineage:airflow", job="daily.totals")["runs"]
    assert (task["state"], task["date"]) == ("succeeded", "2024-05-01")


def test_dbt(server, tmp_path):
    project = shutil.copytree(HERE / "dbt_project", tmp_path / "project")
    variables = environment(
        "dbt",
        DBT_SEND_ANONYMOUS_USAGE_STATS="false",
        DBT_ENV_SECRET_PASSWORD=DATABASE_PASSWORD,
        OPENLINEAGE_URL=URL,
        OPENLINEAGE_API_KEY=server.hook_token,
        OPENLINEAGE_NAMESPACE="dbt",
    )
    run(["dbt-ol", "run", "--profiles-dir", "."], env=variables, cwd=project)
    assert server.upstream("pg:public.spend.spent") == {"pg:public.orders.amount"}
    assert server.upstream("pg:public.big_spenders.spent") == {"pg:public.spend.spent"}
    assert {run["state"] for run in server.get("runs")["runs"]} == {"succeeded"}
