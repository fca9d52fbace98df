//! Where the values of sensitive columns newly arrive unmasked.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use catchment_model::{Dataset, Masking, Name, ValueEdge};
use foldhash::HashSet;
use globset::GlobSet;

use super::flows::Flows;
use super::schema::Schemas;
use super::{Concern, ConcernKind, Node};
use crate::names::globs;

/// The columns whose raw values should not spread.
pub struct Sensitive {
    names: GlobSet,
    tagged: HashSet<String>,
}

const USUAL_NAMES: &[&str] = &[
    "{,*_}{phone,telephone,tel,email,idcard,id_card,passport,password,passwd,ssn,bank_card}",
    "{,*_}{phone,mobile,idcard,id_card,passport,bank_card}_{no,num,number}",
    "{,user_}mobile",
];

impl Sensitive {
    /// `patterns` are over a column's own or full name; without them, the usual names count.
    /// `tagged` are the full names of more.
    pub fn new(patterns: Option<&[String]>, tagged: impl IntoIterator<Item = String>) -> Self {
        Self {
            names: patterns.map_or_else(|| globs(USUAL_NAMES), globs),
            tagged: tagged.into_iter().collect(),
        }
    }

    fn includes(&self, table: &Dataset, column: &Name) -> bool {
        let name = format!("{table}.{column}");
        let is_flag = column.starts_with("is_") || column.starts_with("has_");
        self.tagged.contains(&name)
            || !is_flag && (self.names.is_match(&**column) || self.names.is_match(name))
    }

    /// Each column that a sensitive one reaches unmasked, with that one and the last edge.
    fn raw<'w>(&self, flows: &Flows<'w>) -> BTreeMap<Node<'w>, (Node<'w>, &'w ValueEdge)> {
        let links = flows.next.values().flatten();
        let hiding = links.filter(|(_, edge)| edge.is_some_and(|edge| hides(edge.masking)));
        let masked: HashSet<_> = hiding.map(|(to, _)| *to).collect();
        let is_origin = |node: &&Node| {
            node.1.is_some_and(|column| self.includes(node.0, column)) && !masked.contains(*node)
        };
        let origins: BTreeSet<_> = flows.next.keys().filter(is_origin).collect();
        let mut queue: VecDeque<_> = origins.into_iter().map(|node| (*node, *node)).collect();
        let mut arrivals = BTreeMap::new();
        while let Some((node, origin)) = queue.pop_front() {
            for (to, edge) in flows.next.get(&node).into_iter().flatten() {
                if let Some(edge) = edge.filter(|edge| edge.masking == Masking::Raw)
                    && *to != node
                    && !arrivals.contains_key(to)
                {
                    arrivals.insert(*to, (origin, edge));
                    queue.push_back((*to, origin));
                }
            }
        }
        arrivals
    }

    pub(super) fn newly_raw(
        &self,
        before: &Flows,
        after: &Flows,
        schemas: &Schemas,
    ) -> Vec<Concern> {
        let (old, new) = rayon::join(|| self.raw(before), || self.raw(after));
        let renamed = old
            .keys()
            .map(|(table, column)| (*table, column.map(|c| schemas.new_name(table, c))));
        let old: HashSet<_> = renamed.collect();
        let name = |(table, column): Node| format!("{table}.{}", column.map_or("", Name::as_str));
        let news = new.into_iter().filter(|(node, _)| !old.contains(node));
        news.map(|(node, (origin, edge))| {
            let (target, origin) = (name(node), name(origin));
            let message = format!("`{target}` now holds the sensitive `{origin}` unmasked");
            Concern::new(ConcernKind::SensitiveData, &edge.place, target, message)
        })
        .collect()
    }
}

fn hides(masking: Masking) -> bool {
    matches!(
        masking,
        Masking::Masked | Masking::Hashed | Masking::Aggregated
    )
}
