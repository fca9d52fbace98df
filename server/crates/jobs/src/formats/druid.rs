//! Druid's ingestion specs, in today's form and in the older one with a `parser`.

use catchment_model::{Dataset, Place};
use serde_json::Value;

use super::document::{Document, Loose};
use crate::read::{Project, Work};
use crate::{Field, Input, Matching, Output};

pub(super) fn read<'p>(project: &'p Project<'p>, document: &Document<'_>) -> Work<'p> {
    let mut work = Work::of_file(project, document.file);
    let spec = document.root.get("spec").unwrap_or(&document.root);
    let (schema, io) = (&spec["dataSchema"], &spec["ioConfig"]);
    let place = document.place_of("\"dataSource\"");
    let name = work.with_variables(schema["dataSource"].text());
    let inputs = inputs(&mut work, io, &place);
    if inputs.is_empty() {
        work.opaque(
            "this ingestion reads from a kind of source that is not known",
            &place,
        );
    }
    if work.require_known(&name, &place).is_some() {
        let (fields, is_whole) = fields(schema, io);
        let output = Output {
            creates: true,
            ..Output::to(data_source(&name))
        };
        for input in inputs {
            work.transfer(
                "Druid",
                &place,
                Input::Fields(input.clone(), fields.clone()),
                output.clone(),
                Matching::ByName,
            );
            if is_whole {
                work.transfer(
                    "Druid",
                    &place,
                    Input::Whole(input),
                    output.clone(),
                    Matching::ByName,
                );
            }
        }
    }
    work
}

/// As Druid's own SQL names it.
fn data_source(name: &str) -> Dataset {
    Dataset::table("druid", "druid", name.to_lowercase())
}

fn inputs(work: &mut Work<'_>, io: &Value, place: &Place) -> Vec<Dataset> {
    if let Some(topic) = io["topic"].filled() {
        return Vec::from_iter(work.topic(topic, place));
    }
    let source = ["inputSource", "firehose", "inputSpec"]
        .iter()
        .find_map(|key| io.get(key))
        .unwrap_or(&Value::Null);
    if let Some(name) = source["dataSource"].filled() {
        return vec![data_source(name)];
    }
    let listed = ["paths", "uris", "prefixes"]
        .iter()
        .flat_map(|key| source[key].items())
        .flat_map(|paths| paths.text().split(','));
    let local = source["baseDir"]
        .filled()
        .map(|folder| format!("file:///{folder}"));
    listed
        .map(str::to_owned)
        .chain(local)
        .filter_map(|path| work.path(&path, place))
        .collect()
}

/// What is stored, in terms of the input's fields, and whether all other fields are stored too.
fn fields(schema: &Value, io: &Value) -> (Vec<Field>, bool) {
    let old = &schema["parser"]["parseSpec"];
    let part = |key: &str| {
        schema
            .get(key)
            .or(io["inputFormat"].get(key))
            .unwrap_or(&old[key])
    };
    let stored = |name: &str| match part("columns")
        .items()
        .iter()
        .position(|column| *column == name)
    {
        Some(position) => Field::At(position),
        None => Field::Named(name.to_lowercase().into()),
    };
    let flattened = |name: &str| {
        let field = part("flattenSpec")["fields"]
            .items()
            .iter()
            .find(|field| field["name"] == name);
        let root = field.and_then(|field| {
            field["expr"]
                .filled()?
                .trim_start_matches(['$', '.'])
                .split(['.', '['])
                .next()
        });
        stored(root.unwrap_or(name))
    };
    let field = |name: &str, from: &str, aggregate: Option<&str>| {
        let transform = schema["transformSpec"]["transforms"]
            .items()
            .iter()
            .find(|transform| transform["name"] == from || transform["name"] == name);
        let expression = transform.map_or(from, |transform| transform["expression"].text());
        let uses = if transform.is_some() {
            identifiers(expression)
        } else {
            Vec::from_iter(Some(from).filter(|from| !from.is_empty()))
        };
        let time = part("timestampSpec")["column"]
            .filled()
            .unwrap_or("timestamp");
        Field::Computed {
            name: name.to_lowercase().into(),
            expression: aggregate.map_or_else(
                || expression.to_owned(),
                |kind| format!("{kind}({expression})"),
            ),
            uses: uses
                .into_iter()
                .map(|used| flattened(if used == "__time" { time } else { used }))
                .collect(),
            aggregates: aggregate.is_some(),
        }
    };
    let dimensions = part("dimensionsSpec")["dimensions"].items();
    let mut fields = vec![field(
        "__time",
        part("timestampSpec")["column"]
            .filled()
            .unwrap_or("timestamp"),
        None,
    )];
    fields.extend(
        dimensions
            .iter()
            .map(|dimension| dimension["name"].filled().unwrap_or(dimension.text()))
            .map(|name| field(name, name, None)),
    );
    fields.extend(schema["metricsSpec"].items().iter().map(|metric| {
        field(
            metric["name"].text(),
            metric["fieldName"].text(),
            Some(metric["type"].text()),
        )
    }));
    (
        fields,
        dimensions.is_empty() || part("dimensionsSpec")["useSchemaDiscovery"] == true,
    )
}

/// The fields that one of Druid's expressions names: words that are no function, bare or in double quotes.
fn identifiers(expression: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for code in expression.split('\'').step_by(2) {
        for (index, part) in code.split('"').enumerate() {
            if index % 2 == 1 {
                names.push(part);
                continue;
            }
            let words = part
                .split_inclusive(|c: char| !c.is_alphanumeric() && c != '_')
                .filter(|word| !word.ends_with('('));
            let words =
                words.map(|word| word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_'));
            names.extend(
                words.filter(|word| {
                    word.starts_with(|c: char| !c.is_ascii_digit()) && *word != "null"
                }),
            );
        }
    }
    names
}
