from datetime import UTC, datetime

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import DAG

with DAG("daily", schedule="@daily", start_date=datetime(2024, 1, 1, tzinfo=UTC)):
    SQLExecuteQueryOperator(
        task_id="totals",
        conn_id="shop",
        sql="INSERT INTO totals SELECT user_id, sum(amount) AS total FROM orders GROUP BY user_id",
    )
