//! All that depends on an asset.

use catchment_graph::Direction::Downstream;
use catchment_graph::{Edge, Node, Walk, WalkRequest};
use catchment_model::Certainty;
use foldhash::{HashMap, HashSet};

use super::{counts, or_nobody, page};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::lineage::MAX_NODES;
use crate::service::{Service, Sight};
use crate::spreadsheet::{Sheet, word};

/// Each dependent with the edge by which it is first reached.
struct Tree {
    lineage: Lineage,
    /// For each node, its parent and the position of its edge. The root's mean nothing.
    parents: Vec<(usize, usize)>,
    kinds: HashMap<String, AssetKind>,
    /// The nodes that were asked for, with their owners.
    chosen: Vec<(usize, Vec<String>)>,
}

impl Tree {
    fn dependent(&self, (at, owners): &(usize, Vec<String>)) -> Dependent {
        let Lineage { nodes, edges, .. } = &self.lineage;
        let way = std::iter::successors(Some(*at), |at| (*at > 0).then(|| self.parents[*at].0));
        let way: Vec<_> = way.collect();
        let edge_to = |at: &usize| &edges[self.parents[*at].1];
        let certainties = way
            .iter()
            .filter(|at| **at > 0)
            .map(|at| edge_to(at).certainty);
        let mut jobs = Vec::from_iter(edge_to(at).hops.iter().map(|hop| hop.job.clone()));
        jobs.dedup();
        Dependent {
            asset: nodes[*at].asset.clone(),
            dataset_kind: self.kind(*at),
            depth: nodes[*at].depth.unsigned_abs(),
            owners: owners.clone(),
            path: way
                .iter()
                .rev()
                .map(|at| nodes[*at].asset.name.clone())
                .collect(),
            edge: edge_to(at).kind,
            certainty: certainties.max().unwrap_or(Certainty::Certain),
            jobs,
        }
    }

    /// Leaves out what is hidden, and what is reached through it.
    fn keep_to(&mut self, sight: &Sight) {
        let mut is_seen = vec![true];
        for (node, (parent, _)) in self.lineage.nodes.iter().zip(&self.parents).skip(1) {
            is_seen.push(is_seen[*parent] && sight.sees(&node.asset.name));
        }
        self.chosen.retain(|(at, _)| is_seen[*at]);
        self.lineage.complete &= !is_seen.contains(&false);
    }

    fn kind(&self, at: usize) -> AssetKind {
        let asset = &self.lineage.nodes[at].asset;
        self.kinds
            .get(&asset.dataset)
            .copied()
            .unwrap_or(asset.kind)
    }
}

impl Service {
    pub async fn impact(&self, sight: &Sight, query: ImpactQuery) -> Result<Impact> {
        let mut tree = self.tree(&query).await?;
        tree.keep_to(sight);
        let (chosen, nodes) = (&tree.chosen, &tree.lineage.nodes);
        let (shown, next) = page(query.offset, query.limit, chosen.len())?;
        Ok(Impact {
            dependents: chosen[shown]
                .iter()
                .map(|node| tree.dependent(node))
                .collect(),
            total: chosen.len(),
            next,
            by_depth: counts(chosen.iter().map(|(at, _)| nodes[*at].depth)),
            by_kind: counts(chosen.iter().map(|(at, _)| word(tree.kind(*at)))),
            by_owner: counts(chosen.iter().flat_map(|(_, owners)| or_nobody(owners))),
            complete: tree.lineage.complete,
            truncated: tree.lineage.truncated,
            incomplete_jobs: tree.lineage.incomplete_jobs,
        })
    }

    pub async fn impact_csv(&self, query: ImpactQuery) -> Result<Vec<u8>> {
        let tree = self.tree(&query).await?;
        if tree.lineage.nodes.len() >= MAX_NODES as usize {
            let advice = format!("{MAX_NODES} or more assets depend on it: ask for a lesser depth");
            return Err(Error::TooLarge(advice));
        }
        let header = [
            "dataset",
            "column",
            "kind",
            "depth",
            "owners",
            "edge",
            "certainty",
            "jobs",
            "path",
        ];
        let write = || {
            let mut sheet = Sheet::new(Vec::new(), &header)?;
            for row in tree.chosen.iter().map(|node| tree.dependent(node)) {
                let jobs = Vec::from_iter(row.jobs.into_iter().map(|job| job.name));
                sheet.row([
                    row.asset.dataset,
                    row.asset.column.unwrap_or_default(),
                    word(row.dataset_kind),
                    row.depth.to_string(),
                    row.owners.join("; "),
                    word(row.edge),
                    word(row.certainty),
                    jobs.join("; "),
                    row.path.join(" > "),
                ])?;
            }
            sheet.finish()
        };
        tokio::task::block_in_place(write).map_err(Error::internal)
    }

    async fn tree(&self, query: &ImpactQuery) -> Result<Tree> {
        let revision = self.projections.revision();
        let found = self.find_in_lineage(&query.asset, revision).await?;
        let request = WalkRequest {
            dataset: &found.dataset.name,
            column: found.column.as_deref(),
            directions: &[Downstream],
            rows: true,
            max_depth: query.depth.unwrap_or(u32::MAX),
            max_nodes: MAX_NODES as usize,
        };
        let (mut walk, _room) = self.walk_in_turn(&request, revision).await?;
        let mut kinds = HashMap::default();
        if found.column.is_some() {
            let names: HashSet<_> = walk.nodes.iter().map(|n| n.dataset.clone()).collect();
            let datasets = self
                .dataset_details(Vec::from_iter(names), revision)
                .await?;
            kinds.extend(
                datasets
                    .iter()
                    .map(|(name, dataset)| (name.to_string(), dataset.summary.kind)),
            );
            self.add_dashboards(&mut walk, &kinds, &request, revision)
                .await?;
        }
        let mut reached = HashSet::from_iter([0]);
        walk.edges.retain(|edge| reached.insert(edge.to));
        let mut parents = vec![(0, 0); walk.nodes.len()];
        for (at, edge) in walk.edges.iter().enumerate() {
            parents[edge.to] = (edge.from, at);
        }
        let mut tree = Tree {
            lineage: self.describe(&walk, request.directions, revision).await?,
            parents,
            kinds,
            chosen: Vec::new(),
        };
        let governance = self.governance();
        for (at, LineageNode { asset, .. }) in tree.lineage.nodes.iter().enumerate().skip(1) {
            let owners = governance.owners(&asset.dataset, asset.column.as_deref());
            if query
                .kind
                .is_none_or(|kind| kind == tree.kind(at) || kind == asset.kind)
                && query
                    .owner
                    .as_ref()
                    .is_none_or(|owner| owners.contains(owner))
            {
                tree.chosen.push((at, owners.to_vec()));
            }
        }
        tree.chosen.sort_by_key(|(at, _)| walk.nodes[*at].depth);
        Ok(tree)
    }

    /// A dashboard shows whole charts, so no edge leads to it from their columns.
    async fn add_dashboards(
        &self,
        walk: &mut Walk,
        kinds: &HashMap<String, AssetKind>,
        request: &WalkRequest<'_>,
        revision: Revision,
    ) -> Result<()> {
        let wholes = walk.nodes.iter().filter(|node| node.column.is_none());
        let mut seen: HashSet<_> = wholes.map(|node| node.dataset.clone()).collect();
        let mut charts = HashSet::default();
        for from in 0..walk.nodes.len() {
            let (chart, depth) = (walk.nodes[from].dataset.clone(), walk.nodes[from].depth);
            if kinds.get(chart.as_str()) != Some(&AssetKind::Chart) || !charts.insert(chart.clone())
            {
                continue;
            }
            let onward = WalkRequest {
                dataset: &chart,
                column: None,
                max_depth: u32::from(depth.unsigned_abs() < request.max_depth),
                ..*request
            };
            let onward = self.walk(&onward, revision).await?;
            walk.nodes[from].has_more |= onward.nodes[0].has_more;
            for edge in onward.edges {
                let dataset = onward.nodes[edge.to].dataset.clone();
                if seen.insert(dataset.clone()) {
                    let to = walk.nodes.len();
                    walk.edges.push(Edge { from, to, ..edge });
                    walk.nodes.push(Node {
                        dataset,
                        column: None,
                        depth: depth + 1,
                        has_more: false,
                    });
                }
            }
        }
        Ok(())
    }
}
