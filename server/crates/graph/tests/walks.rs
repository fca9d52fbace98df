use std::collections::{BTreeMap, BTreeSet};

use catchment_graph::Direction::{Downstream, Upstream};
use catchment_graph::{Graph, Link, Passage, Walk, WalkRequest};

/// Each link is `from>to`, or `from>` for a row edge.
fn insert(graph: &mut Graph, id: i64, from: &str, to: &str, links: &str) {
    let links = links.split_whitespace().map(|link| {
        let (from, to) = link.split_once('>').unwrap();
        let to = Some(to).filter(|to| !to.is_empty());
        let passage = Passage::COPY;
        Link { from, to, passage }
    });
    graph.insert(id, 0, from, to, links);
}

fn warehouse() -> Graph {
    let mut graph = Graph::default();
    insert(&mut graph, 1, "ods", "dwd", "price>amount id>id state>");
    insert(&mut graph, 2, "dwd", "dws", "amount>total");
    insert(&mut graph, 3, "dws", "dws", "total>total");
    insert(&mut graph, 4, "dwd", "dws", "amount>total");
    graph
}

fn upstream(asset: &str) -> WalkRequest<'_> {
    let mut parts = asset.split('.');
    WalkRequest {
        dataset: parts.next().unwrap(),
        column: parts.next(),
        directions: &[Upstream],
        rows: false,
        max_depth: u32::MAX,
        max_nodes: usize::MAX,
    }
}

fn edges(walk: &Walk) -> Vec<String> {
    let name = |at: usize| match &walk.nodes[at] {
        node if node.column.is_none() => node.dataset.to_string(),
        node => format!("{}.{}", node.dataset, node.column.as_ref().unwrap()),
    };
    let edges = walk.edges.iter();
    edges
        .map(|e| format!("{}>{}", name(e.from), name(e.to)))
        .collect()
}

#[test]
fn each_edge_comes_once_with_every_flow_that_makes_it() {
    let walk = warehouse().walk(&upstream("dws.total"));
    let expected = [
        "dwd.amount>dws.total",
        "dws.total>dws.total",
        "ods.price>dwd.amount",
    ];
    assert_eq!(edges(&walk), expected);
    let flows: Vec<_> = walk.edges[0].via.iter().map(|via| via.flow).collect();
    assert_eq!(flows, [2, 4]);
    assert!(walk.nodes.iter().all(|node| !node.has_more));
}

#[test]
fn both_directions_leave_out_siblings() {
    let mut graph = warehouse();
    insert(&mut graph, 5, "ods", "other", "id>id");
    let mut request = upstream("dwd");
    request.directions = &[Upstream, Downstream];
    let walk = graph.walk(&request);
    assert_eq!(edges(&walk), ["ods>dwd", "dwd>dws", "dws>dws"]);
    let depths: Vec<_> = walk.nodes.iter().map(|node| node.depth).collect();
    assert_eq!(depths, [0, -1, 1]);
}

#[test]
fn row_edges_are_followed_on_request() {
    let graph = warehouse();
    let mut request = upstream("dwd.constant");
    assert!(graph.walk(&request).edges.is_empty());
    request.rows = true;
    assert_eq!(edges(&graph.walk(&request)), ["ods.state>dwd"]);

    let mut request = upstream("ods.state");
    request.directions = &[Downstream];
    assert!(graph.walk(&request).edges.is_empty());
    request.rows = true;
    let expected = ["ods.state>dwd", "dwd>dws", "dws>dws"];
    assert_eq!(edges(&graph.walk(&request)), expected);
}

#[test]
fn a_limit_marks_where_it_cut() {
    for (max_depth, max_nodes) in [(1, 100), (100, 2)] {
        let walk = warehouse().walk(&WalkRequest {
            max_depth,
            max_nodes,
            ..upstream("dws.total")
        });
        let cut: Vec<_> = walk.nodes.iter().map(|node| node.has_more).collect();
        assert_eq!(cut, [false, true]);
    }
}

#[test]
fn a_graph_that_was_updated_walks_as_a_plain_search_of_its_flows() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut graph = Graph::default();
    let mut flows = BTreeMap::new();
    for _ in 0..500 {
        let id = random.i64(0..40);
        if random.u8(0..3) == 0 {
            graph.remove(id);
            flows.remove(&id);
        } else {
            let [from, to] = [(); 2].map(|()| random.char('a'..='h').to_string());
            let [read, written] = [(); 2].map(|()| random.char('x'..='z'));
            insert(&mut graph, id, &from, &to, &format!("{read}>{written}"));
            flows.insert(id, (format!("{from}.{read}"), format!("{to}.{written}")));
        }

        let mut reached = BTreeSet::from(["a.x"]);
        let mut expected = BTreeSet::new();
        for _ in 0..flows.len() {
            for (from, to) in flows.values() {
                if reached.contains(to.as_str()) {
                    reached.insert(from);
                    expected.insert(format!("{from}>{to}"));
                }
            }
        }
        let mut found = edges(&graph.walk(&upstream("a.x")));
        found.sort();
        assert_eq!(found, Vec::from_iter(expected));
        assert_eq!(graph.value_link_count(), flows.len());
    }
}
