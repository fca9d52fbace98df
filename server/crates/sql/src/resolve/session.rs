use catchment_model::Name;
use foldhash::HashMap;

use super::flow::{Flow, NodeId, RowsId};
use super::relation::Rowset;
use crate::Dialect;

/// What one statement of a script leaves for the next.
pub struct Session {
    pub schema: Name,
    /// The source that `USE catalog.schema` chose.
    pub source: Option<Name>,
    /// From the first condition or loop on, a statement may not run.
    pub has_branched: bool,
    /// Temporary tables and views, by schema and name. The schema is empty if none was given.
    temporary: HashMap<(Name, Name), Rowset>,
    /// The value of each variable, and the rows that it was taken from.
    variables: HashMap<Name, (NodeId, RowsId)>,
    flow: Option<Flow>,
}

impl Session {
    pub fn new(schema: &str) -> Self {
        Self {
            schema: schema.to_lowercase().into(),
            source: None,
            has_branched: false,
            temporary: HashMap::default(),
            variables: HashMap::default(),
            flow: None,
        }
    }

    pub(super) fn lend_flow(&mut self) -> Flow {
        self.flow.take().unwrap_or_else(Flow::new)
    }

    pub(super) fn return_flow(&mut self, flow: Flow) {
        self.flow = (!self.temporary.is_empty() || !self.variables.is_empty()).then_some(flow);
    }

    /// In columns and edges, of which one takes the memory of about four nodes.
    pub fn size(&self) -> usize {
        self.flow.as_ref().map_or(0, Flow::node_count) / 4
    }

    /// Drops what points into a flow that was not given back.
    pub fn forget_flow(&mut self) {
        self.temporary.clear();
        self.variables.clear();
    }

    /// Snowflake sets `x` and reads `$x`.
    pub(super) fn variable(&self, name: &str) -> Option<(NodeId, RowsId)> {
        self.variables.get(name.trim_start_matches('$')).copied()
    }

    pub(super) fn set_variable(&mut self, name: &Name, value: NodeId, rows: RowsId) {
        self.variables.insert(name.clone(), (value, rows));
    }

    fn key(parts: &[Name]) -> (Name, Name) {
        match parts {
            [.., schema, name]
                if !matches!(&**schema, "global_temp" | "pg_temp" | "tempdb" | "_session") =>
            {
                (schema.clone(), name.clone())
            }
            _ => (Name::default(), parts.last().cloned().unwrap_or_default()),
        }
    }

    /// The key under which a name is a temporary table, if it is one.
    fn existing_key(&self, parts: &[Name], dialect: Dialect) -> Option<(Name, Name)> {
        if self.temporary.is_empty() {
            return None;
        }
        let (schema, name) = Self::key(parts);
        let other = match schema.as_str() {
            "" => self.schema.clone(),
            // In Hive a temporary table is in a schema; in Spark `db.t` passes a temporary view `t` by.
            current if dialect != Dialect::Spark && current == self.schema => Name::default(),
            _ => schema.clone(),
        };
        [(schema, name.clone()), (other, name)]
            .into_iter()
            .find(|key| self.temporary.contains_key(key))
    }

    pub(super) fn temporary(&mut self, parts: &[Name], dialect: Dialect) -> Option<&mut Rowset> {
        let key = self.existing_key(parts, dialect)?;
        self.temporary.get_mut(&key)
    }

    pub(super) fn remove_temporary(&mut self, parts: &[Name], dialect: Dialect) -> Option<Rowset> {
        let key = self.existing_key(parts, dialect)?;
        self.temporary.remove(&key)
    }

    pub(super) fn set_temporary(&mut self, parts: &[Name], rowset: Rowset) {
        self.temporary.insert(Self::key(parts), rowset);
    }
}
