//! Superset's exports: each chart as the query that it makes, and each dashboard with its charts.

use catchment_model::{Cause, Dataset, DatasetKind, Severity};
use catchment_sql::Dialect;
use foldhash::HashMap;
use serde_json::Value;

use super::document::{Document, Format, Loose, consumer, quoted};
use crate::read::{Project, Work};
use crate::text::Text;
use crate::tools::Connection;
use crate::{Declared, Input, Matching, Output, Task};

/// Where the kinds of chart keep their columns and their metrics.
const COLUMN_KEYS: [&str; 19] = [
    "x_axis",
    "granularity_sqla",
    "groupby",
    "groupby_b",
    "columns",
    "all_columns",
    "all_columns_x",
    "all_columns_y",
    "groupbyColumns",
    "groupbyRows",
    "series",
    "entity",
    "source",
    "target",
    "column",
    "id",
    "parent",
    "line_column",
    "series_columns",
];
const METRIC_KEYS: [&str; 10] = [
    "metric",
    "metrics",
    "metrics_b",
    "metric_2",
    "secondary_metric",
    "percent_metrics",
    "timeseries_limit_metric",
    "size",
    "x",
    "y",
];

type ByUuid<'d> = HashMap<&'d str, &'d Document<'d>>;

pub(super) fn read<'p>(project: &'p Project<'p>, documents: &[Document<'_>]) -> Vec<Work<'p>> {
    let by_uuid: ByUuid<'_> = documents
        .iter()
        .filter_map(|document| Some((document.root["uuid"].filled()?, document)))
        .collect();
    let read_one = |document: &Document<'_>| match document.format {
        Format::SupersetChart => Some(read_chart(project, document, &by_uuid)),
        Format::SupersetDashboard => Some(read_dashboard(project, document, &by_uuid)),
        _ => None,
    };
    documents.iter().filter_map(read_one).collect()
}

fn chart_named(name: &Value) -> Dataset {
    consumer("superset", DatasetKind::Chart, &name.scalar())
}

fn read_dashboard<'p>(
    project: &'p Project<'p>,
    dashboard: &Document<'_>,
    by_uuid: &ByUuid<'_>,
) -> Work<'p> {
    let mut work = Work::of_file(project, dashboard.file);
    let cells = dashboard.root["position"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(_, cell)| cell)
        .filter(|cell| cell["type"] == "CHART");
    let name = |cell: &Value| {
        chart_named(by_uuid.get(cell["meta"]["uuid"].text()).map_or(
            &cell["meta"]["sliceName"],
            |chart| &chart.root["slice_name"],
        ))
    };
    let reads = cells
        .map(name)
        .filter(|chart| !chart.name.is_empty())
        .collect();
    let writes = vec![consumer(
        "superset",
        DatasetKind::Dashboard,
        &dashboard.root["dashboard_title"].scalar(),
    )];
    work.push(Task::Declared(Declared {
        place: dashboard.place_of("dashboard_title"),
        reads,
        writes,
        is_opaque: false,
    }));
    work
}

fn read_chart<'p>(
    project: &'p Project<'p>,
    chart: &Document<'_>,
    by_uuid: &ByUuid<'_>,
) -> Work<'p> {
    let mut work = Work::of_file(project, chart.file);
    let place = chart.place_of("slice_name");
    let dataset = by_uuid.get(chart.root["dataset_uuid"].text());
    let database = dataset.and_then(|dataset| by_uuid.get(dataset.root["database_uuid"].text()));
    let Some((dataset, database)) = dataset.zip(database) else {
        work.report(
            Severity::Error,
            Cause::UnreadableFile,
            &place,
            "the chart's dataset, or its database, is not among the files".to_owned(),
        );
        return work;
    };
    work.show(dataset.file);
    let connection = Connection::of_url(database.root["sqlalchemy_uri"].text(), project.settings)
        .unwrap_or_default();
    let connection = connection
        .at(database.root["database_name"].text(), project.settings)
        .in_schema(dataset.root["schema"].filled());
    let query = Query {
        chart,
        dataset,
        dialect: connection.dialect,
    };
    let params = chart.root["params"].unpacked();
    let metrics = ["metric", "metrics"]
        .iter()
        .flat_map(|key| params[key].items());
    for lost in metrics
        .filter(|metric| query.metric(metric).is_none())
        .filter_map(Loose::filled)
    {
        let message = format!("the chart shows the metric {lost}, which its dataset does not have");
        work.report(
            Severity::Warning,
            Cause::UnknownColumn,
            &chart.place_of(lost),
            message,
        );
    }
    let query = query.text();
    let query = work.script(query, &connection, Vec::new());
    work.transfer(
        "Superset",
        &place,
        Input::Query(query),
        Output {
            creates: true,
            ..Output::to(chart_named(&chart.root["slice_name"]))
        },
        Matching::ByName,
    );
    work
}

struct Query<'q> {
    chart: &'q Document<'q>,
    dataset: &'q Document<'q>,
    dialect: Option<Dialect>,
}

impl Query<'_> {
    fn text(&self) -> Text {
        let (params, context) = (
            self.chart.root["params"].unpacked(),
            self.chart.root["query_context"].unpacked(),
        );
        let forms: Vec<_> = [&params]
            .into_iter()
            .chain(context["queries"].items())
            .collect();
        // A table's form keeps the settings of the mode that it is not in.
        let is_raw = params["query_mode"] == "raw";
        let is_used = |key: &&&str| {
            if is_raw {
                matches!(**key, "all_columns" | "columns")
            } else {
                **key != "all_columns" || params["query_mode"].is_null()
            }
        };
        let under = |keys: &'static [&str]| {
            forms.iter().flat_map(move |form| {
                keys.iter()
                    .filter(is_used)
                    .flat_map(|key| form[key].items())
            })
        };
        let mut items: Vec<_> = under(&COLUMN_KEYS)
            .filter_map(|column| self.column(column))
            .collect();
        items.extend(under(&METRIC_KEYS).filter_map(|metric| self.metric(metric)));
        let mut seen = foldhash::HashSet::default();
        items.retain(|(name, _)| seen.insert(name.to_lowercase()));

        let place = self.chart.place_of("slice_name");
        let item = |(name, expression): &(String, String)| {
            Text::made_at(
                &self.chart.place_of(name),
                &format!("{}\n as {}", without_jinja(expression), self.quote(name)),
            )
        };
        let selected = if items.is_empty() {
            Text::made_at(&place, "1 as one")
        } else {
            Text::join(&items.iter().map(item).collect::<Vec<_>>(), ", ")
        };
        let conditions: Vec<_> = params["adhoc_filters"]
            .items()
            .iter()
            .filter_map(|filter| self.condition(filter))
            .collect();
        let condition = if conditions.is_empty() {
            String::new()
        } else {
            format!("where ({}\n)", conditions.join("\n) and ("))
        };
        let from = match self.dataset.root["sql"].filled() {
            Some(sql) => Text::made_at(
                &self.dataset.place_of("sql:"),
                &format!(
                    "from ({}\n) virtual_table",
                    without_jinja(sql).trim().trim_end_matches(';')
                ),
            ),
            None => Text::made_at(
                &self.dataset.place_of("table_name"),
                &format!(
                    "from {}",
                    self.quote(&self.dataset.root["table_name"].scalar())
                ),
            ),
        };
        Text::join(
            [
                &Text::made_at(&place, "select"),
                &selected,
                &from,
                &Text::made_at(&place, &condition),
            ],
            " ",
        )
    }

    fn quote(&self, name: &str) -> String {
        quoted(name, self.dialect)
    }

    /// A column of the dataset, which may be calculated, or one that the chart writes in SQL.
    fn column(&self, column: &Value) -> Option<(String, String)> {
        let name = column
            .filled()
            .or(column["column_name"].filled())
            .or(column["sqlExpression"].filled())?;
        let label = column["label"].filled().unwrap_or(name).to_owned();
        match self.dataset.root["columns"]
            .items()
            .iter()
            .find(|own| own["column_name"] == name)
        {
            Some(own) => Some((
                label,
                own["expression"]
                    .filled()
                    .map_or_else(|| self.quote(name), str::to_owned),
            )),
            None => column["sqlExpression"]
                .filled()
                .map(|sql| (label, sql.to_owned())),
        }
    }

    /// A metric of the dataset, or one that the chart makes.
    fn metric(&self, metric: &Value) -> Option<(String, String)> {
        if let Some(name) = metric.filled() {
            let saved = self.dataset.root["metrics"]
                .items()
                .iter()
                .find(|saved| saved["metric_name"] == name)?;
            return Some((name.to_owned(), saved["expression"].filled()?.to_owned()));
        }
        let expression = match (metric["expressionType"].text(), metric["aggregate"].text()) {
            ("SQL", _) => metric["sqlExpression"].filled()?.to_owned(),
            (_, "COUNT_DISTINCT") => {
                format!("COUNT(DISTINCT {})", self.column(&metric["column"])?.1)
            }
            (_, aggregate) => format!("{aggregate}({})", self.column(&metric["column"])?.1),
        };
        Some((
            metric["label"].filled().unwrap_or(&expression).to_owned(),
            expression,
        ))
    }

    /// Only the columns that a filter uses matter, not what it asks of them.
    fn condition(&self, filter: &Value) -> Option<String> {
        match filter["expressionType"].text() {
            "SQL" => filter["sqlExpression"]
                .filled()
                .filter(|_| filter["clause"] != "HAVING")
                .map(without_jinja),
            _ if filter["comparator"] == "No filter" => None,
            _ => Some(format!(
                "({}) is not null",
                self.column(&filter["subject"])?.1
            )),
        }
    }
}

/// A template's values are unknown constants, and its tags are dropped.
fn without_jinja(sql: &str) -> String {
    [
        ("{{", "}}", "${template}"),
        ("{%", "%}", ""),
        ("{#", "#}", ""),
    ]
    .iter()
    .fold(sql.to_owned(), |sql, (open, close, stand_in)| {
        let mut parts = sql.split(open);
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |done, part| {
            done + stand_in + part.split_once(close).map_or(part, |(_, rest)| rest)
        })
    })
}
