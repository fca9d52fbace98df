//! A Kylin cube, as the query that it makes of its model's tables.

use catchment_model::{Cause, DatasetKind, Severity};
use catchment_sql::Dialect;
use serde_json::Value;

use super::document::{Document, Format, Loose, consumer, quoted};
use crate::kinds::stem;
use crate::read::{Project, Work};
use crate::text::Text;
use crate::tools::Connection;
use crate::{Input, Matching, Output};

pub(super) fn read<'p>(
    project: &'p Project<'p>,
    cube: &Document<'_>,
    documents: &[Document<'_>],
) -> Work<'p> {
    let mut work = Work::of_file(project, cube.file);
    let place = cube.place_of("\"model_name\"");
    let name = cube.root["model_name"].text();
    let Some(model) = documents.iter().find(|model| {
        model.format == Format::KylinModel && model.root["name"].text().eq_ignore_ascii_case(name)
    }) else {
        work.report(
            Severity::Error,
            Cause::UnreadableFile,
            &place,
            format!("the cube's model, {name}, is not among the files"),
        );
        return work;
    };
    work.show(model.file);
    let model = Model(&model.root);
    let dimensions = model.dimensions(&cube.root);
    let measures = cube.root["measures"].items().iter().map(|measure| {
        (
            measure["name"].text().to_owned(),
            model.measure(&measure["function"]),
        )
    });
    let items: Vec<_> = dimensions
        .iter()
        .cloned()
        .chain(measures)
        .map(|(name, expression)| {
            Text::made_at(
                &cube.place_of(&format!("\"{name}\"")),
                &format!("{expression} as {}", quote(&name)),
            )
        })
        .collect();
    let grouped: Vec<_> = dimensions.into_iter().map(|(_, column)| column).collect();
    let group_by = if grouped.is_empty() {
        String::new()
    } else {
        format!(" group by {}", grouped.join(", "))
    };
    let parts = [
        Text::made_at(&place, "select"),
        Text::join(&items, ", "),
        Text::made_at(&place, &format!("from {}{group_by}", model.tables())),
    ];
    let query = work.script(
        Text::join(&parts, " "),
        &Connection::of(Dialect::Hive),
        Vec::new(),
    );
    let output = Output {
        creates: true,
        ..Output::to(consumer(
            "kylin",
            DatasetKind::Cube,
            cube.root["name"].filled().unwrap_or(stem(&cube.file.path)),
        ))
    };
    work.transfer(
        "Kylin",
        &place,
        Input::Query(query),
        output,
        Matching::ByName,
    );
    work
}

fn quote(name: &str) -> String {
    quoted(name, Some(Dialect::Hive))
}

fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

struct Model<'m>(&'m Value);

impl Model<'_> {
    fn fact_alias(&self) -> &str {
        self.0["fact_table_alias"]
            .filled()
            .unwrap_or_else(|| last_part(self.0["fact_table"].text()))
    }

    /// A column is written bare, as `ALIAS.COLUMN` or as `DB.TABLE.COLUMN`.
    fn column(&self, name: &str, table: &str) -> String {
        let mut parts = name.rsplit('.');
        let column = parts.next().unwrap_or(name);
        format!(
            "{}.{}",
            quote(parts.next().unwrap_or(last_part(table))),
            quote(column)
        )
    }

    fn tables(&self) -> String {
        let table = |name: &Value| {
            name.text()
                .split('.')
                .map(quote)
                .collect::<Vec<_>>()
                .join(".")
        };
        let mut from = format!(
            "{} {}",
            table(&self.0["fact_table"]),
            quote(self.fact_alias())
        );
        for lookup in self.0["lookups"].items() {
            let alias = lookup["alias"]
                .filled()
                .unwrap_or_else(|| last_part(lookup["table"].text()));
            let keys = lookup["join"]["primary_key"]
                .items()
                .iter()
                .zip(lookup["join"]["foreign_key"].items());
            let equal: Vec<_> = keys
                .map(|(own, foreign)| {
                    format!(
                        "{} = {}",
                        self.column(own.text(), alias),
                        self.column(foreign.text(), self.fact_alias())
                    )
                })
                .collect();
            from += &format!(
                " join {} {} on {}",
                table(&lookup["table"]),
                quote(alias),
                equal.join(" and ")
            );
        }
        from + &self.0["filter_condition"]
            .filled()
            .map(|condition| format!(" where {condition}"))
            .unwrap_or_default()
    }

    /// Each dimension's name and column. A derived dimension stands for each column that it lists.
    fn dimensions(&self, cube: &Value) -> Vec<(String, String)> {
        let mut dimensions = Vec::new();
        for dimension in cube["dimensions"].items() {
            let derived = dimension["derived"].items();
            let columns = if derived.is_empty() {
                dimension["column"].items()
            } else {
                derived
            };
            for column in columns.iter().map(Loose::text) {
                let name = dimension["name"]
                    .filled()
                    .filter(|_| columns.len() == 1)
                    .unwrap_or(last_part(column));
                dimensions.push((
                    name.to_owned(),
                    self.column(
                        column,
                        dimension["table"].filled().unwrap_or(self.fact_alias()),
                    ),
                ));
            }
        }
        dimensions
    }

    fn measure(&self, function: &Value) -> String {
        let parameters = std::iter::successors(function.get("parameter"), |parameter| {
            parameter.get("next_parameter")
        });
        let columns = parameters
            .filter(|parameter| {
                parameter["value"].filled().is_some() && parameter["type"] != "constant"
            })
            .map(|parameter| self.column(parameter["value"].text(), self.fact_alias()));
        let columns = columns.collect::<Vec<_>>().join(", ");
        match function["expression"].text().to_lowercase().as_str() {
            _ if columns.is_empty() => "count(1)".to_owned(),
            "count_distinct" => format!("count(distinct {columns})"),
            name @ ("sum" | "min" | "max" | "count") => format!("{name}({columns})"),
            // TOP_N, PERCENTILE and RAW keep the values themselves.
            _ => format!("collect_list(struct({columns}))"),
        }
    }
}
