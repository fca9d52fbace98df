//! The lineage as Mermaid and as Graphviz's DOT.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use catchment_model::{Certainty, Dataset};

use super::Analysis;

/// A dataset, or one of its columns.
type Node<'a> = (&'a Dataset, Option<&'a str>);

/// A title, and the number and label of each node.
type Group = (Option<String>, Vec<(usize, String)>);

pub(super) struct Diagram<'a> {
    /// Each with its number.
    nodes: BTreeMap<Node<'a>, usize>,
    /// From source to target, with whether the edge is certain.
    edges: BTreeMap<(Node<'a>, Node<'a>), bool>,
}

impl<'a> Diagram<'a> {
    pub fn of(analysis: &'a Analysis, draws_columns: bool) -> Self {
        let mut edges = BTreeMap::new();
        for (step, write) in analysis
            .steps()
            .flat_map(|step| step.writes.iter().map(move |write| (step, write)))
        {
            if !draws_columns || write.columns.is_empty() {
                edges.extend(
                    step.reads
                        .iter()
                        .map(|read| (((&read.dataset, None), (&write.dataset, None)), true)),
                );
                continue;
            }
            for (column, edge) in write
                .columns
                .iter()
                .flat_map(|column| column.sources.iter().map(move |edge| (column, edge)))
            {
                let ends = (
                    (&edge.source.dataset, Some(edge.source.column.as_str())),
                    (&write.dataset, Some(column.column.as_str())),
                );
                *edges.entry(ends).or_default() |= edge.certainty == Certainty::Certain;
            }
        }
        let mut nodes: BTreeMap<_, _> = edges
            .keys()
            .flat_map(|(from, to)| [(*from, 0), (*to, 0)])
            .collect();
        nodes
            .values_mut()
            .zip(1..)
            .for_each(|(own, number)| *own = number);
        Self { nodes, edges }
    }

    /// Each dataset's nodes, with their numbers and labels, and its name if they are columns.
    fn groups(&self) -> Vec<Group> {
        let nodes: Vec<_> = self.nodes.iter().collect();
        let labelled = |((dataset, column), number): &(&Node<'_>, &usize)| {
            (
                **number,
                column.map_or_else(|| dataset.to_string(), str::to_owned),
            )
        };
        let groups = nodes.chunk_by(|a, b| a.0.0 == b.0.0);
        groups
            .map(|group| {
                (
                    group
                        .iter()
                        .find_map(|((dataset, column), _)| column.map(|_| dataset.to_string())),
                    group.iter().map(labelled).collect(),
                )
            })
            .collect()
    }

    fn numbered_edges(&self) -> impl Iterator<Item = (usize, usize, bool)> {
        self.edges
            .iter()
            .map(|((from, to), is_certain)| (self.nodes[from], self.nodes[to], *is_certain))
    }

    pub fn print_mermaid(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "flowchart LR")?;
        for (index, (title, nodes)) in self.groups().into_iter().enumerate() {
            if let Some(title) = &title {
                writeln!(out, "  subgraph t{index}[\"{}\"]", mermaid_text(title))?;
            }
            for (number, label) in nodes {
                writeln!(out, "  n{number}[\"{}\"]", mermaid_text(&label))?;
            }
            if title.is_some() {
                writeln!(out, "  end")?;
            }
        }
        self.numbered_edges()
            .try_for_each(|(from, to, is_certain)| {
                writeln!(
                    out,
                    "  n{from} {} n{to}",
                    if is_certain { "-->" } else { "-.->" }
                )
            })
    }

    pub fn print_dot(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "digraph lineage {{\n  rankdir=LR;\n  node [shape=box];"
        )?;
        for (index, (title, nodes)) in self.groups().into_iter().enumerate() {
            if let Some(title) = &title {
                writeln!(
                    out,
                    "  subgraph cluster_{index} {{\n  label=\"{}\";",
                    dot_text(title)
                )?;
            }
            for (number, label) in nodes {
                writeln!(out, "  n{number} [label=\"{}\"];", dot_text(&label))?;
            }
            if title.is_some() {
                writeln!(out, "  }}")?;
            }
        }
        for (from, to, is_certain) in self.numbered_edges() {
            writeln!(
                out,
                "  n{from} -> n{to}{};",
                if is_certain { "" } else { " [style=dashed]" }
            )?;
        }
        writeln!(out, "}}")
    }
}

fn mermaid_text(label: &str) -> String {
    label.chars().fold(String::new(), |mut text, c| {
        let _ = if c.is_alphanumeric() || "_.:/- ".contains(c) {
            write!(text, "{c}")
        } else {
            write!(text, "#{};", u32::from(c))
        };
        text
    })
}

fn dot_text(label: &str) -> String {
    label
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, " ")
}
