//! The facets of a dataset: its schema, its other name and its lineage.

use catchment_model::{DatasetKind, Origin, RowKind, ValueKind};

use super::event::{Dataset, Entity, FieldLineage, Lineage, Transformation};
use crate::hooks::Reported;
use crate::hooks::facts::{Flow, Seen, Source, column};

/// `origin` is the rank of its schema, unless the event says that it was just created or altered.
pub fn seen(dataset: &Dataset, origin: Origin) -> Seen {
    let facets = &dataset.facets;
    let change = facets.lifecycle_state_change["lifecycleStateChange"].as_str();
    let origin = match change {
        Some("CREATE" | "ALTER") => Origin::EngineEvent,
        _ => origin,
    };
    let schema = facets.schema.as_ref().map(|schema| {
        let mut fields = Vec::from_iter(&schema.fields);
        fields.sort_by_key(|field| field.ordinal_position);
        let columns = fields.into_iter().map(|field| {
            let data_type = field.data_type.as_deref().unwrap_or_default();
            column(&field.name, data_type, field.description.clone())
        });
        (origin, columns.collect())
    });
    let mut links = facets.symlinks.iter().flat_map(|links| &links.identifiers);
    let lineage = facets.lineage.as_ref().or(facets.column_lineage.as_ref());
    Seen {
        name: Reported::new(&dataset.namespace, &dataset.name),
        link: links.find_map(link),
        schema,
        comment: facets.documentation["description"]
            .as_str()
            .map(String::from),
        lineage: lineage.map(flow),
        overwrites: matches!(change, Some("CREATE" | "OVERWRITE" | "TRUNCATE")),
    }
}

fn link(identifier: &Entity) -> Option<Reported> {
    let named = Reported::new(&identifier.namespace, &identifier.name);
    match (identifier.kind.as_deref()?, named.kind()) {
        ("TABLE", DatasetKind::Table) | ("LOCATION", DatasetKind::Path) => Some(named),
        // Without a Metastore's address, Spark gives the warehouse's folder as the namespace.
        // A topic stays a topic: Flink's table for it may live only as long as its session.
        ("TABLE", DatasetKind::Path) if !identifier.name.contains('/') => {
            Some(Reported::new("hive", &identifier.name))
        }
        _ => None,
    }
}

pub fn flow(lineage: &Lineage) -> Flow {
    let mut flow = Flow::default();
    for (target, field) in &lineage.fields {
        let mut sources = Vec::new();
        for input in &field.inputs {
            add_rows(&mut flow, input, None);
            sources.extend(source(input, field));
        }
        flow.columns.push((target.clone(), sources));
    }
    for input in lineage
        .dataset
        .iter()
        .chain(lineage.inputs.iter().flatten())
    {
        add_rows(&mut flow, input, Some(RowKind::Filter));
    }
    flow.rows.sort();
    flow.rows.dedup();
    let datasets = |inputs: &Vec<Entity>| inputs.iter().filter_map(Entity::dataset).collect();
    flow.datasets = lineage.inputs.as_ref().map(datasets);
    flow
}

fn add_rows(flow: &mut Flow, input: &Entity, otherwise: Option<RowKind>) {
    let (Some(dataset), Some(field)) = (input.dataset(), &input.field) else {
        return;
    };
    let mut kinds = Vec::from_iter(input.transformations.iter().filter_map(row_kind));
    if kinds.is_empty() {
        kinds.extend(otherwise);
    }
    flow.rows.extend(
        kinds
            .into_iter()
            .map(|kind| (dataset.clone(), field.clone(), kind)),
    );
}

/// None for an input that only picks rows, which some producers repeat under every column.
fn source(input: &Entity, field: &FieldLineage) -> Option<Source> {
    let mut source = Source::somehow(input.dataset()?, input.field.as_ref()?);
    let mut description = &field.transformation_description;
    if input.transformations.is_empty() {
        if field.transformation_type.as_deref() == Some("IDENTITY") {
            source.kind = ValueKind::Identity;
        }
    } else {
        let of_values = input
            .transformations
            .iter()
            .filter(|t| row_kind(t).is_none());
        let strongest = of_values.max_by_key(|t| value_kind(t))?;
        source.kind = value_kind(strongest);
        description = &strongest.description;
    }
    source.expression = description.clone().unwrap_or_default();
    Some(source)
}

fn row_kind(transformation: &Transformation) -> Option<RowKind> {
    match transformation.subtype.as_deref()? {
        "FILTER" => Some(RowKind::Filter),
        "JOIN" => Some(RowKind::Join),
        "GROUP_BY" => Some(RowKind::Group),
        "SORT" => Some(RowKind::Sort),
        _ => None,
    }
}

fn value_kind(transformation: &Transformation) -> ValueKind {
    match (
        transformation.kind.as_deref(),
        transformation.subtype.as_deref(),
    ) {
        (_, Some("IDENTITY")) => ValueKind::Identity,
        (_, Some("AGGREGATION")) => ValueKind::Aggregation,
        (_, Some("WINDOW")) => ValueKind::Window,
        (Some("INDIRECT"), _) => ValueKind::Condition,
        _ => ValueKind::Transformation,
    }
}

impl Entity {
    pub fn dataset(&self) -> Option<Reported> {
        let is_dataset = self.kind.as_deref() != Some("JOB") && !self.name.is_empty();
        is_dataset.then(|| Reported::new(&self.namespace, &self.name))
    }
}
