//! Finds the few policies that can match a resource, in a time that their number does not change.
//!
//! It is a trie with a step for each level, kept in one hash table: a node's key is the hash of
//! the way to it. Keys that collide only add candidates, which are matched in full afterwards.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::PolicyKind;
use crate::selector::{Choice, Levels, Selector, Step};

/// A longer prefix is cut to this many characters.
const MAX_PREFIX: usize = 127;
/// A policy's lists of names multiply. Past this many nodes, a level counts as `*`.
const MAX_NODES: usize = 4096;
const ROOT: u64 = 0xcbf2_9ce4_8422_2325;
/// No character has this number.
const END_OF_NAME: u32 = u32::MAX;

pub(crate) type Candidates = SmallVec<[u32; 16]>;

#[derive(Default)]
pub(crate) struct Index {
    nodes: HashMap<u64, Node>,
    /// The policies that end further down, for each node that has any.
    below: HashMap<u64, Vec<u32>>,
}

#[derive(Default)]
struct Node {
    /// The policies that end here, or go on with nothing but `*`.
    rules: SmallVec<[u32; 2]>,
    /// A bit for each length of prefix that leads to a child.
    prefix_lengths: u128,
    has_whole_names: bool,
}

fn step(hash: u64, number: u32) -> u64 {
    (hash.rotate_left(5) ^ u64::from(number)).wrapping_mul(0x517c_c1b7_2722_0a95)
}

fn descend(parent: u64, level: usize) -> u64 {
    step(parent, END_OF_NAME - 1 - level as u32)
}

impl Index {
    pub fn add(&mut self, selector: &Selector, rule: u32) {
        let depth = selector.0.iter().rposition(|choice| !choice.is_any());
        let mut keys = vec![ROOT];
        for choice in &selector.0[..depth.map_or(0, |last| last + 1)] {
            let is_too_wide = keys.len() > 1 && keys.len() * choice.patterns.len() > MAX_NODES;
            let starts = match choice.is_any() || choice.excludes || is_too_wide {
                true => vec![("", false)],
                false => choice
                    .patterns
                    .iter()
                    .map(|pattern| pattern.start())
                    .collect(),
            };
            let mut children = Vec::new();
            for key in keys {
                self.below.entry(key).or_default().push(rule);
                let node = self.nodes.entry(key).or_default();
                children.extend(starts.iter().map(|&start| node.child(key, choice, start)));
            }
            keys = children;
        }
        for key in keys {
            self.nodes.entry(key).or_default().rules.push(rule);
        }
    }

    /// In ascending order, each once.
    pub fn find(
        &self,
        levels: &Levels,
        kind: PolicyKind,
        target: &[Step],
        below: bool,
    ) -> Candidates {
        let mut search = Search {
            index: self,
            levels,
            kind,
            below,
            found: Candidates::new(),
        };
        search.visit(ROOT, target);
        search.found.sort_unstable();
        search.found.dedup();
        search.found
    }
}

impl Node {
    fn child(&mut self, key: u64, choice: &Choice, (start, is_whole): (&str, bool)) -> u64 {
        let characters = choice.syntax.key(start).map(u32::from);
        let key = descend(key, choice.level);
        if is_whole {
            self.has_whole_names = true;
            return characters.chain([END_OF_NAME]).fold(key, step);
        }
        let prefix: Vec<u32> = characters.take(MAX_PREFIX).collect();
        self.prefix_lengths |= 1 << prefix.len();
        prefix.into_iter().fold(key, step)
    }
}

struct Search<'a> {
    index: &'a Index,
    levels: &'a Levels,
    kind: PolicyKind,
    below: bool,
    found: Candidates,
}

impl Search<'_> {
    fn visit(&mut self, key: u64, target: &[Step]) {
        let Some(node) = self.index.nodes.get(&key) else {
            return;
        };
        self.found.extend_from_slice(&node.rules);
        let Some((first, rest)) = target.split_first() else {
            if let Some(below) = self.index.below.get(&key).filter(|_| self.below) {
                self.found.extend_from_slice(below);
            }
            return;
        };
        let syntax = self.levels.syntax(first.level, self.kind);
        for name in &first.names {
            let (mut hash, mut lengths) = (descend(key, first.level), node.prefix_lengths);
            let mut characters = syntax.key(name);
            while lengths != 0 || node.has_whole_names {
                if lengths & 1 == 1 {
                    self.visit(hash, rest);
                }
                let Some(next) = characters.next() else {
                    if node.has_whole_names {
                        self.visit(step(hash, END_OF_NAME), rest);
                    }
                    break;
                };
                (hash, lengths) = (step(hash, next.into()), lengths >> 1);
            }
        }
    }
}
