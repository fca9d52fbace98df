//! A resolution as the few lines that a fixture expects.

use catchment_model::{
    Certainty, Definition, Masking, Origin, PartitionFilter, Resolution, Step, ValueEdge,
};

fn joined<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    show: impl Fn(T) -> String,
) -> String {
    items
        .into_iter()
        .map(show)
        .collect::<Vec<_>>()
        .join(separator)
}

fn word(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

/// Without the schema that most names have.
fn short(name: impl ToString) -> String {
    let name = name.to_string();
    name.strip_prefix("s.").unwrap_or(&name).to_owned()
}

fn doubt(certainty: Certainty) -> String {
    if certainty == Certainty::Certain {
        String::new()
    } else {
        format!("?{}", word(certainty))
    }
}

fn filters(filters: &[PartitionFilter]) -> String {
    let filter = |f: &PartitionFilter| {
        f.value.as_ref().map_or(f.column.to_string(), |value| {
            format!("{} {} {value}", f.column, f.operator)
        })
    };
    format!("[{}]", joined(filters, " and ", filter))
}

/// What each step reads and writes, and the sources of each column.
pub fn sources(resolution: &Resolution) -> Vec<String> {
    let mut lines = Vec::new();
    for step in &resolution.steps {
        let reads = joined(&step.reads, " ", |read| short(&read.dataset));
        if step.writes.is_empty() {
            lines.push(format!("reads {reads}"));
        }
        for write in &step.writes {
            let columns = joined(&write.columns, "; ", |column| {
                format!(
                    "{}={}",
                    column.column,
                    joined(&column.sources, ",", |edge| short(&edge.source)
                        + &doubt(edge.certainty))
                )
            });
            lines.push(
                format!("{} <- {reads}: {columns}", short(&write.dataset))
                    .trim_end()
                    .to_owned(),
            );
        }
    }
    lines.extend(diagnostics(resolution));
    lines
}

/// All that each edge says.
pub fn edges(resolution: &Resolution) -> Vec<String> {
    resolution
        .steps
        .iter()
        .flat_map(step_in_full)
        .chain(diagnostics(resolution))
        .collect()
}

fn step_in_full(step: &Step) -> Vec<String> {
    let reads = joined(&step.reads, " ", |read| {
        short(&read.dataset) + &joined(&read.partitions, "", |scan| filters(scan))
    });
    let mut lines = vec![format!(
        "{}{} reads {reads}",
        word(step.kind),
        if step.is_complete { "" } else { " (partial)" }
    )];
    for write in &step.writes {
        let partitions = if write.partitions.is_empty() {
            String::new()
        } else {
            filters(&write.partitions)
        };
        lines.push(format!(
            "{} {}{partitions}",
            if write.overwrites {
                "overwrites"
            } else {
                "writes"
            },
            short(&write.dataset)
        ));
        for column in &write.columns {
            lines.extend(
                column
                    .sources
                    .iter()
                    .map(|edge| format!("  {} <- {}", column.column, edge_in_full(edge))),
            );
        }
        if !write.rows.is_empty() {
            lines.push(format!(
                "  rows: {}",
                joined(&write.rows, ", ", |edge| format!(
                    "{} {}{}",
                    short(&edge.source),
                    word(edge.kind),
                    doubt(edge.certainty)
                ))
            ));
        }
    }
    lines.extend(
        step.joins
            .iter()
            .map(|key| format!("joins {} = {}", short(&key.left), short(&key.right))),
    );
    lines.extend(
        step.functions
            .iter()
            .map(|function| format!("calls {function}")),
    );
    lines
}

fn edge_in_full(edge: &ValueEdge) -> String {
    let masking = if edge.masking == Masking::Raw {
        String::new()
    } else {
        format!(" {}", word(edge.masking))
    };
    let fields = joined(&edge.fields, "", |field| format!(" {field}"));
    let (source, kind) = (
        short(&edge.source) + &doubt(edge.certainty),
        word(edge.kind),
    );
    format!(
        "{source}{fields} {kind}{masking}, line {}: {}",
        edge.place.line,
        edge.expression.replace('\n', " ")
    )
}

/// The tables that it defines or changes, then its sources.
pub fn definitions(resolution: &Resolution) -> Vec<String> {
    let alterations = resolution.alterations.iter().map(|alteration| {
        format!(
            "alters {}: {}",
            short(&alteration.dataset),
            serde_json::to_string(&alteration.change).unwrap()
        )
    });
    resolution
        .definitions
        .iter()
        .map(definition)
        .chain(alterations)
        .chain(sources(resolution))
        .collect()
}

fn definition(table: &Definition) -> String {
    let quoted = |comment: &Option<String>| {
        comment
            .as_ref()
            .map_or(String::new(), |text| format!(" '{text}'"))
    };
    let columns = joined(&table.columns, ", ", |column| {
        let marks = [
            (column.is_partition, " partition"),
            (column.is_generated, " generated"),
        ]
        .map(|(is, mark)| if is { mark } else { "" });
        format!("{} {}", column.name, column.data_type)
            .trim_end()
            .to_owned()
            + &marks.concat()
            + &quoted(&column.comment)
    });
    let kind = if table.is_view {
        "view"
    } else if table.origin == Origin::Inferred {
        "inferred"
    } else {
        "table"
    };
    let storage = joined(
        table
            .format
            .as_deref()
            .into_iter()
            .chain(table.location.as_deref()),
        "",
        |part| format!(" {part}"),
    );
    let properties = joined(&table.properties, "", |(key, value)| {
        format!(" {key}={value}")
    });
    format!(
        "{kind} {}({columns}){}{storage}{properties}",
        short(&table.dataset),
        quoted(&table.comment)
    )
}

fn diagnostics(resolution: &Resolution) -> impl Iterator<Item = String> {
    resolution.diagnostics.iter().map(|d| {
        format!(
            "{} on line {}: {}",
            word(d.severity),
            d.place.line,
            d.message
        )
    })
}
