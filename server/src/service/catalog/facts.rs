//! What the graph and the pages need of a resolution, under the names that are published.

use std::collections::BTreeMap;

use catchment_model::{
    Certainty, Dataset, Masking, Origin, Place, Resolution, RowKind, Severity, Step, StepKind,
    ValueKind, Write,
};
use foldhash::HashMap;

use super::renames::{self, Rename, Renames};
use crate::api::EdgeKind;
use crate::error::Result;
use crate::store::flows::{FlowBody, NewFlow, StoredLink, StoredPlace, StoredValue};
use crate::store::uses::Access;

#[derive(Default)]
pub struct Facts {
    pub flows: Vec<NewFlow>,
    /// Each use, and whether the job's lineage through it is whole.
    pub uses: BTreeMap<(Dataset, Access), bool>,
}

impl Facts {
    pub fn of(resolution: &Resolution, renames: &Renames) -> Result<Self> {
        let mut facts = Self::default();
        // A statement that gave no lineage may have touched any of the job's tables.
        let has_no_error = resolution
            .diagnostics
            .iter()
            .all(|d| d.severity != Severity::Error);
        let defined = resolution
            .definitions
            .iter()
            .filter(|table| table.origin != Origin::Inferred);
        let altered = resolution
            .alterations
            .iter()
            .map(|altered| &altered.dataset);
        for dataset in defined.map(|table| &table.dataset).chain(altered) {
            facts.add_use(renames.published(dataset), Access::Defines, true);
        }
        for step in &resolution.steps {
            let is_complete = step.is_complete && has_no_error;
            for read in &step.reads {
                facts.add_use(renames.published(&read.dataset), Access::Reads, is_complete);
            }
            for write in &step.writes {
                let target = renames.published(&write.dataset);
                facts.add_use(target, Access::Writes, is_complete);
                for (source, flow) in flows_of(step, write) {
                    facts.add_flow(renames.published(source), target, flow, is_complete)?;
                }
            }
        }
        for rename in renames::of_job(&resolution.alterations) {
            let (from, to) = (renames.published(rename.from), renames.published(rename.to));
            if from != to {
                facts.add_flow(from, to, copy_of(&rename, resolution), true)?;
            }
        }
        Ok(facts)
    }

    fn add_use(&mut self, dataset: &Dataset, access: Access, is_complete: bool) {
        *self.uses.entry((dataset.clone(), access)).or_insert(true) &= is_complete;
    }

    fn add_flow(
        &mut self,
        from: &Dataset,
        to: &Dataset,
        flow: Flow,
        is_complete: bool,
    ) -> Result<()> {
        self.add_use(from, Access::Reads, is_complete);
        self.add_use(to, Access::Writes, is_complete);
        self.flows.push(NewFlow {
            source: from.to_string(),
            target: to.to_string(),
            body: flow.body.encode()?,
        });
        Ok(())
    }
}

/// A flow's body as it is put together.
struct Flow<'a> {
    body: FlowBody<'a>,
    texts: HashMap<&'a str, usize>,
}

impl<'a> Flow<'a> {
    fn new(statement: StepKind, place: &'a Place) -> Self {
        let (file, line, end_line) = (&*place.file, place.line, place.end_line);
        Self {
            body: FlowBody {
                statement,
                place: StoredPlace {
                    file: 0,
                    line,
                    end_line,
                },
                texts: vec![file],
                links: Vec::new(),
            },
            texts: HashMap::from_iter([(file, 0)]),
        }
    }

    fn text(&mut self, text: &'a str) -> usize {
        *self.texts.entry(text).or_insert_with(|| {
            self.body.texts.push(text);
            self.body.texts.len() - 1
        })
    }

    fn value(&mut self, to: &'a str, expression: &'a str, place: &'a Place) -> StoredValue<'a> {
        let (file, line, end_line) = (self.text(&place.file), place.line, place.end_line);
        StoredValue {
            to,
            masking: Masking::Raw,
            fields: Vec::new(),
            expression: self.text(expression),
            place: StoredPlace {
                file,
                line,
                end_line,
            },
        }
    }

    fn link(
        &mut self,
        from: &'a str,
        kind: EdgeKind,
        certainty: Certainty,
        value: Option<StoredValue<'a>>,
    ) {
        self.body.links.push(StoredLink {
            from,
            kind,
            certainty,
            value,
        });
    }
}

/// One flow for each dataset that goes into a write.
fn flows_of<'a>(step: &'a Step, write: &'a Write) -> BTreeMap<&'a Dataset, Flow<'a>> {
    let new_flow = || Flow::new(step.kind, &step.place);
    let reads = step.reads.iter().map(|read| (&read.dataset, new_flow()));
    let mut flows: BTreeMap<_, _> = reads.collect();
    for column in &write.columns {
        for edge in &column.sources {
            let flow = flows.entry(&edge.source.dataset).or_insert_with(new_flow);
            let value = StoredValue {
                masking: edge.masking,
                fields: edge.fields.iter().map(|field| field.as_str()).collect(),
                ..flow.value(&column.column, &edge.expression, &edge.place)
            };
            flow.link(
                &edge.source.column,
                edge.kind.into(),
                edge.certainty,
                Some(value),
            );
        }
    }
    for edge in &write.rows {
        let flow = flows.entry(&edge.source.dataset).or_insert_with(new_flow);
        flow.link(&edge.source.column, edge.kind.into(), edge.certainty, None);
    }
    flows
}

/// The new name gets each column of the old one as it is.
fn copy_of<'a>(rename: &Rename<'a>, resolution: &'a Resolution) -> Flow<'a> {
    let mut flow = Flow::new(StepKind::CreateTable, rename.place);
    let table = resolution
        .definitions
        .iter()
        .find(|table| table.dataset == *rename.to);
    for column in table.iter().flat_map(|table| &table.columns) {
        let value = flow.value(&column.name, &column.name, rename.place);
        flow.link(
            &column.name,
            EdgeKind::Identity,
            Certainty::Certain,
            Some(value),
        );
    }
    flow
}

impl From<ValueKind> for EdgeKind {
    fn from(kind: ValueKind) -> Self {
        match kind {
            ValueKind::Window => Self::Window,
            ValueKind::Condition => Self::Condition,
            ValueKind::Identity => Self::Identity,
            ValueKind::Transformation => Self::Transformation,
            ValueKind::Aggregation => Self::Aggregation,
        }
    }
}

impl From<RowKind> for EdgeKind {
    fn from(kind: RowKind) -> Self {
        match kind {
            RowKind::Filter => Self::Filter,
            RowKind::Join => Self::Join,
            RowKind::Group => Self::Group,
            RowKind::Sort => Self::Sort,
        }
    }
}
