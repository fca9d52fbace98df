#!/usr/bin/env python3
"""Answer lineage cases (docs/sql.md) by asking Spark's analyzer. No query is ever run.

    pip install 'pyspark==3.5.*'    # needs Java 17
    spark_oracle.py < cases.jsonl > answers.jsonl

INTERSECT takes values from both sides, EXCEPT from the left; every
output of a generator or unknown function comes from all its arguments; a CTE or temporary view
that nothing uses is not read; plain DDL writes nothing; a created column without a name of its
own is left out. What it cannot be sure of (EXISTS as a value, TRANSFORM, MERGE) is an error.
"""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from typing import Any, cast

from pyspark.sql import SparkSession

Json = dict[str, Any]
Jvm = Any  # an object in Spark's JVM
Sources = frozenset[str]
Scope = dict[int, Sources]  # by expression id

UNSURE: Sources = frozenset({"?"})
SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-Xss16m -XX:+UseSerialGC -XX:TieredStopAtLevel=1",
    "spark.sql.ansi.enabled": "false",
    "spark.sql.variable.substitute": "false",
    "spark.sql.legacy.charVarcharAsString": "true",
    "spark.sql.legacy.ctePrecedencePolicy": "CORRECTED",
    "spark.sql.legacy.timeParserPolicy": "LEGACY",
    "spark.sql.legacy.allowHashOnMapType": "true",
}
SAME_COLUMNS = {
    "Filter",
    "Sort",
    "GlobalLimit",
    "LocalLimit",
    "Offset",
    "Distinct",
    "Sample",
    "SubqueryAlias",
    "View",
    "ResolvedHint",
    "Repartition",
    "RepartitionByExpression",
    "RebalancePartitions",
    "Except",
}
NO_LINEAGE = {
    "SetCommand",
    "ResetCommand",
    "AddJarsCommand",
    "AddFilesCommand",
    "CreateNamespace",
    "CreateFunction",
    "CreateFunctionCommand",
    "DropFunction",
    "DropFunctionCommand",
    "AddPartitions",
    "DropPartitions",
    "RepairTable",
    "AnalyzeTable",
    "RefreshTable",
}
# A function that Spark lacks, or whose arguments it checks more strictly than Hive does.
NO_FUNCTION = re.compile(
    r"\[(?:UNRESOLVED_ROUTINE|ROUTINE_NOT_FOUND)\].*? function \S*`(\w+)`"
    r'|\[DATATYPE_MISMATCH\.\w+\] Cannot resolve "(\w+)\('
)
TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|--[^\n]*|/\*.*?\*/|.""", re.S)


class Unsure(Exception):
    """The statement has no answer that can be trusted."""


def kind(node: Jvm) -> str:
    return str(node.nodeName())


def items(seq: Jvm) -> list[Jvm]:
    return [seq.apply(i) for i in range(seq.size())]


def ids(attributes: Jvm) -> list[int]:
    return [int(n) for n in re.findall(r"#(\d+)L?\x01", attributes.mkString("", "\x01", "\x01"))]


def lowered(names: Jvm) -> list[str]:
    return [name for name in names.mkString("\x01").lower().split("\x01") if name]


def column_names(plan: Jvm) -> list[str]:
    return [name.lower() for name in plan.schema().fieldNames()]


def merged(parts: Iterator[Sources]) -> Sources:
    return frozenset().union(*parts)


def statements(script: str) -> list[str]:
    tokens = (
        " " if t.startswith(("--", "/*")) else "\0" if t == ";" else t
        for t in TOKEN.findall(script)
    )
    return [text.strip() for text in "".join(tokens).split("\0") if text.strip()]


def with_stand_in(sql: str, function: str) -> str:
    """Replace calls of a function by one that takes anything and depends on all of it."""
    call = rf"(?<![\w.`])(?:`?\w+`?\.)?`?{function}`?\s*\("
    view = rf"(lateral\s+view\s+(?:outer\s+)?){call}(.*?)\)(\s*\w+\s+as\s+\w+((?:\s*,\s*\w+)*))"

    def generator(m: re.Match[str]) -> str:
        keys = ", 'k'" * (m[4].count(",") + 1)
        return f"{m[1]}json_tuple(stand_in({m[2]}){keys}){m[3]}"

    return re.sub(call, "stand_in(", re.sub(view, generator, sql, flags=re.I | re.S), flags=re.I)


class Tracer:
    """Follows expression ids through an analyzed plan, noting the tables that it meets."""

    def __init__(self, nested: Jvm) -> None:
        self.nested = nested
        self.reads: set[str] = set()
        self.ctes: dict[int, Jvm] = {}
        self.traced: dict[int, list[Sources]] = {}

    def plan(self, node: Jvm, outer: Scope) -> list[Sources]:
        """The sources of each of the node's output columns."""
        name = kind(node)
        if name == "LogicalRelation":
            table = node.catalogTable().get().identifier()
            stored = f"{table.database().get()}.{table.table()}".lower()
            self.reads.add(stored)
            return [frozenset({f"{stored}.{column}"}) for column in column_names(node)]
        if name in ("OneRowRelation", "LocalRelation", "Range"):
            return [frozenset()] * int(node.output().size())
        if name == "WithCTE":
            self.ctes.update({cte.id(): cte.child() for cte in items(node.cteDefs())})
            return self.plan(node.plan(), outer)
        if name == "CTERelationRef":
            if (cte := node.cteId()) not in self.traced:
                self.traced[cte] = self.plan(self.ctes[cte], outer)
            return self.traced[cte]

        children = items(node.children())
        inputs = [self.plan(child, outer) for child in children]
        if name in ("Union", "Intersect"):
            return [merged(iter(column)) for column in zip(*inputs, strict=True)]
        own: Scope = {}
        for child, columns in zip(children, inputs, strict=False):
            for key, sources in zip(ids(child.output()), columns, strict=True):
                own[key] = sources if own.get(key, sources) == sources else UNSURE
        scope = outer | own
        subqueries = [self.plan(query, scope) for query in items(node.subqueries())]
        if name in SAME_COLUMNS:
            return inputs[0]
        output = ids(node.output())
        if name == "LateralJoin":
            return inputs[0] + subqueries[0][: len(output) - len(inputs[0])]
        return [
            own[key]
            if key in own and name != "Expand"
            else merged(self.expression(e, scope) for e in self.makers(node, i, len(output)))
            for i, key in enumerate(output)
        ]

    @staticmethod
    def makers(node: Jvm, position: int, width: int) -> list[Jvm]:
        """The expressions that make one output column of a node."""
        match kind(node):
            case "Project":
                return [node.projectList().apply(position)]
            case "Aggregate":
                return [node.aggregateExpressions().apply(position)]
            case "Window":
                added = node.windowExpressions()
                return [added.apply(position - width + added.size())]
            case "Generate":
                return [node.generator()]
            case "Expand":
                return [row.apply(position) for row in items(node.projections())]
        raise Unsure(f"unsupported operator {kind(node)}")

    def expression(self, node: Jvm, scope: Scope) -> Sources:
        if not node.containsAnyPattern(self.nested):
            return merged(scope[key] for key in ids(node.references()))
        match kind(node):
            case "OuterReference":
                return self.expression(node.e(), scope)
            case "ScalarSubquery" | "ListQuery":
                return merged(iter(self.plan(node.plan(), scope)))
            case "Exists":
                return UNSURE
        return merged(self.expression(child, scope) for child in items(node.children()))


class Oracle:
    def __init__(self, warehouse: str) -> None:
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        builder = SparkSession.builder.master("local[1]")
        self.spark = builder.config(
            map={**SETTINGS, "spark.sql.warehouse.dir": warehouse}
        ).getOrCreate()
        self.spark.sparkContext.setLogLevel("OFF")
        self.spark.udf.register("stand_in", lambda *_: None, "string")
        self.state: Jvm = self.spark._jsparkSession.sessionState()
        self.jvm = cast(Jvm, self.spark._jvm)
        pattern = self.jvm.org.apache.spark.sql.catalyst.trees.TreePattern
        self.nested = self.jvm.PythonUtils.toSeq(
            [pattern.PLAN_EXPRESSION(), pattern.OUTER_REFERENCE()]
        )
        self.tables: dict[str, Json] = {}
        self.schema = "default"

    def use(self, schema: str) -> None:
        self.spark.sql(f"CREATE DATABASE IF NOT EXISTS `{schema}`")
        self.spark.sql(f"USE `{schema}`")
        self.schema = schema

    def define(self, name: str, table: Json | None) -> None:
        """Make the catalog hold this table, or none of that name. Partitions are last columns."""
        if self.tables.get(name) == table:
            return
        schema, bare = name.split(".")
        if self.tables.pop(name, None):
            self.spark.sql(f"DROP TABLE `{schema}`.`{bare}`")
        if table:
            fields = ", ".join(
                f"`{c}` {t}" for c, t in table["columns"] + table.get("partitions", [])
            )
            self.spark.sql(f"CREATE DATABASE IF NOT EXISTS `{schema}`")
            self.spark.sql(f"CREATE TABLE `{schema}`.`{bare}` ({fields}) USING parquet")
            self.tables[name] = table

    def qualified(self, parts: Jvm) -> str:
        return ".".join([self.schema, *lowered(parts)][-2:])

    def answer(self, case: Json) -> Json:
        self.state.catalog().clearTempTables()
        for name in self.tables.keys() | case["tables"].keys():
            self.define(name, case["tables"].get(name))
        self.use(case.get("default_schema") or "default")
        regex_names = re.search(r"quoted\.identifiers\s*=\s*none", case["sql"], re.I)
        self.spark.conf.set("spark.sql.parser.quotedRegexColumnNames", bool(regex_names))
        self.hive, self.tracer = case.get("dialect") == "hive", Tracer(self.nested)
        self.written: dict[str, dict[str, Sources]] = {}
        for sql in statements(case["sql"]):
            if self.hive:  # Hive reads `db.t` as db.t
                sql = re.sub(
                    r"(?i)\b((?:table|view|exists|from|join)\s+)`(\w+)\.(\w+)`", r"\1\2.\3", sql
                )
            # Spark would turn grouping(x) into a bit mask and forget x.
            sql = with_stand_in(with_stand_in(sql, "grouping"), "grouping_id")
            while missing := self.attempt(sql):
                if sql == (sql := with_stand_in(sql, missing)):
                    raise Unsure(f"no stand-in fits {missing}")
        columns = {
            f"{table}.{column}": sorted(sources)
            for table, made in self.written.items()
            for column, sources in made.items()
        }
        if doubtful := [name for name, sources in columns.items() if UNSURE <= set(sources)]:
            raise Unsure(f"no sure source for {doubtful[0]}")
        return {
            "reads": sorted(self.tracer.reads),
            "writes": sorted(self.written),
            "columns": columns,
        }

    def attempt(self, sql: str) -> str | None:
        """Take one statement, or return the name of a function that needs a stand-in."""
        try:
            self.statement(self.state.sqlParser().parsePlan(sql), sql)
        except Exception as error:
            if found := NO_FUNCTION.search(str(error)):
                return found[1] or found[2]
            raise
        return None

    def statement(self, node: Jvm, sql: str, ctes: Jvm = None) -> None:
        match name := kind(node):
            case "UnresolvedWith" if ctes is None:
                self.statement(node.child(), sql, node)
            case "Union" if kind(node.children().head()).startswith("InsertInto"):
                for insert in items(node.children()):
                    self.statement(insert, sql, ctes)
            case "InsertIntoStatement":
                self.insert(node, *self.trace(node.query(), ctes))
            case "InsertIntoDir":
                self.trace(node.child(), ctes)
            case "CreateTableAsSelect" | "ReplaceTableAsSelect":
                self.create(self.qualified(node.name().nameParts()), node.query(), [])
            case "CreateView":
                given = [pair._1().lower() for pair in items(node.userSpecifiedColumns())]
                self.create(self.qualified(node.child().nameParts()), node.query(), given)
            case "CreateViewCommand":  # a temporary view: registered, not run
                self.spark.sql(sql)
            case "CreateTable":
                table = self.qualified(node.name().nameParts())
                keys = [
                    lowered(key.ref().parts())[0]
                    for key in items(node.partitioning())
                    if key.name() == "identity"
                ]
                types = {f.name().lower(): f.dataType().sql() for f in node.tableSchema().fields()}
                if not (node.ignoreIfExists() and table in self.tables):
                    self.define(
                        table,
                        {
                            "columns": [[c, t] for c, t in types.items() if c not in keys],
                            "partitions": [[key, types[key]] for key in keys],
                        },
                    )
            case "DropTable" | "DropView":
                if not self.spark.catalog.dropTempView(".".join(lowered(node.child().nameParts()))):
                    self.define(self.qualified(node.child().nameParts()), None)
            case "SetCatalogAndNamespace" | "SetNamespaceCommand":
                self.use(sql.split()[-1].strip("`").lower())
            case "LoadData":
                self.written.setdefault(self.qualified(node.child().multipartIdentifier()), {})
            case _ if re.match(r"(?i)\(|(select|with|from|values)\b", sql) and not name.endswith(
                "Table"
            ):
                self.trace(node, ctes)
            case _ if name not in NO_LINEAGE:
                raise Unsure(f"unsupported statement {name}")

    def trace(self, query: Jvm, ctes: Jvm = None) -> tuple[Jvm, list[Sources]]:
        if ctes is not None:
            query = ctes.withNewChildren(self.jvm.PythonUtils.toSeq([query]))
        tracker = self.jvm.org.apache.spark.sql.catalyst.QueryPlanningTracker(
            self.jvm.scala.Option.empty()
        )
        plan = self.state.analyzer().executeAndCheck(query, tracker)
        return plan, self.tracer.plan(plan, {})

    def write(self, table: str, made: dict[str, Sources]) -> None:
        known = self.written.setdefault(table, {})
        known.update({name: known.get(name, frozenset()) | new for name, new in made.items()})

    def insert(self, node: Jvm, plan: Jvm, values: list[Sources]) -> None:
        name = self.qualified(node.table().multipartIdentifier())
        if name not in self.tables:
            raise Unsure(f"unknown target {name}")
        data, keys = (
            [c for c, _ in self.tables[name].get(part, [])] for part in ("columns", "partitions")
        )
        spec = {p._1().lower(): p._2().isDefined() for p in items(node.partitionSpec().toList())}
        if spec.keys() - set(keys):
            raise Unsure(f"no such partition column in {name}")
        targets = column_names(plan) if node.byName() else lowered(node.userSpecifiedCols())
        targets = targets or data + [key for key in keys if not spec.get(key)]
        if len(targets) != len(values) or set(targets) - {*data, *keys}:
            raise Unsure(f"columns do not fit {name}: {len(values)} given, {len(targets)} wanted")
        self.write(
            name,
            dict.fromkeys(data + keys, frozenset[str]()) | dict(zip(targets, values, strict=False)),
        )

    def create(self, name: str, query: Jvm, given: list[str]) -> None:
        plan, values = self.trace(query)
        names = given or column_names(plan)
        if len(set(names)) != len(values):
            raise Unsure(f"the columns of {name} have no unique names")
        if self.hive and not given and "unresolvedalias(cast(" in query.toString():
            raise Unsure("Hive and Spark name a bare CAST differently")
        self.write(
            name,
            {c: v for c, v in zip(names, values, strict=False) if re.fullmatch(r"(?!\d+$)\w+", c)},
        )
        types = [
            field.dataType().sql().replace("VOID", "STRING") for field in plan.schema().fields()
        ]
        self.define(name, {"columns": [list(pair) for pair in zip(names, types, strict=False)]})


def main() -> None:
    with tempfile.TemporaryDirectory() as warehouse:
        oracle = Oracle(warehouse)
        for line in filter(str.strip, sys.stdin):
            case = json.loads(line)
            try:
                answer = oracle.answer(case)
            except Exception as error:  # whatever Spark refuses is this case's answer
                answer = {"error": " ".join(str(error).split())[:300] or type(error).__name__}
            print(json.dumps({"id": case["id"], **answer}, ensure_ascii=False), flush=True)
        oracle.spark.stop()


if __name__ == "__main__":
    main()
