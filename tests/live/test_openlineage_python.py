import pytest
from catchment import URL
from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import (
    InputDataset,
    Job,
    OutputDataset,
    Run,
    RunEvent,
    RunState,
)
from openlineage.client.facet_v2 import column_lineage_dataset as lineage
from openlineage.client.facet_v2 import error_message_run, schema_dataset, sql_job
from openlineage.client.uuid import generate_new_uuid

HIVE = "hive://metastore:9083"


@pytest.fixture(params=[None, "gzip"])
def emit(server, request):
    auth = {"type": "api_key", "apiKey": server.hook_token}
    transport = {"type": "http", "url": URL, "auth": auth, "compression": request.param}
    client = OpenLineageClient(config={"transport": transport})

    def send(state, minute, run, job, **datasets):
        time = f"2024-05-02T03:{minute:02}:00+08:00"
        client.emit(RunEvent(eventType=state, eventTime=time, run=run, job=job, **datasets))

    return send


def test_column_lineage_with_the_start_reported_last(server, emit):
    run, job = Run(str(generate_new_uuid())), Job("etl", "totals")
    summed = lineage.Transformation("DIRECT", "AGGREGATION")
    amount = lineage.InputField(HIVE, "dw.orders", "amount", [summed])
    column = schema_dataset.SchemaDatasetFacetFields("total", "double", "总额")
    facets = {
        "schema": schema_dataset.SchemaDatasetFacet([column]),
        "columnLineage": lineage.ColumnLineageDatasetFacet({"total": lineage.Fields([amount])}),
    }
    output = OutputDataset(HIVE, "dw.totals", facets=facets)
    emit(RunState.COMPLETE, 5, run, job, outputs=[output])
    emit(RunState.START, 0, run, job, inputs=[InputDataset(HIVE, "dw.rates")])
    assert server.upstream("dw.totals.total") == {"dw.orders.amount"}
    assert server.upstream("dw.totals") == {"dw.orders", "dw.rates"}
    assert server.columns("dw.totals") == [("total", "double", "总额", False)]
    [reported] = server.get("runs", project="openlineage:etl", job="totals")["runs"]
    assert (reported["state"], reported["started_at"]) == ("succeeded", "2024-05-01T19:00:00Z")


def test_sql_is_analysed_where_there_is_no_column_lineage(server, emit):
    query = "INSERT INTO dw.b (y) SELECT upper(x) FROM dw.a"
    job = Job("etl", "copy", {"sql": sql_job.SQLJobFacet(query)})
    error = error_message_run.ErrorMessageRunFacet("no jdbc:mysql://db/a?password=hunter2", "java")
    run = Run(str(generate_new_uuid()), {"errorMessage": error})
    emit(RunState.FAIL, 0, run, job, outputs=[OutputDataset(HIVE, "dw.b")])
    assert server.upstream("dw.b.y") == {"dw.a.x"}
    assert server.get("runs")["runs"][0]["state"] == "failed"
    assert not server.stores("hunter2")
