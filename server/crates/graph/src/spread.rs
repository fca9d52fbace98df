//! Where one tag goes from one origin: a breadth-first search that keeps, at each spot, every
//! state that no other outdoes.

use catchment_model::{Masking, Name};
use foldhash::HashMap;
use petgraph::stable_graph::NodeIndex;

use crate::past::{NEVER, Route};
use crate::propagation::{Origin, Setup, Spot};
use crate::{ColumnId, Graph, Passage, Revision, StoredLink, WHOLE};

/// A tag's arrival at a spot. The origin's own steps come first, and have no `previous`.
pub(crate) struct Step {
    pub spot: Spot,
    pub state: State,
    pub previous: Option<usize>,
    /// False if the data is no longer here, or another step here shows more of the data.
    pub is_shown: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct State {
    pub form: Masking,
    pub is_residual: bool,
    /// A position in the origin's fields. None for the whole value.
    pub field: Option<usize>,
    /// Whether its last edge is retired.
    pub is_cut_off: bool,
    /// The first revision at which the data could be here.
    since: Revision,
    /// In a view, the data is only there while the edges to it are.
    until: Revision,
    cleared_at: Revision,
}

impl State {
    /// Whether `other` can neither show more nor lead anywhere new.
    fn outdoes(&self, other: &Self) -> bool {
        self.covers(other) && self.is_residual <= other.is_residual && self.since <= other.since
    }

    fn covers(&self, other: &Self) -> bool {
        let has_part = self.field.is_none() || self.field == other.field;
        let lasts = self.until >= other.until && self.cleared_at >= other.cleared_at;
        has_part && lasts && self.form <= other.form
    }

    fn hides(&self, other: &Self) -> bool {
        self.covers(other) && (self.form, self.is_residual) <= (other.form, other.is_residual)
    }
}

/// Serves many origins, so that each dataset's routes are put together once.
pub(crate) struct Spreader<'g> {
    graph: &'g Graph,
    setup: &'g Setup,
    routes: HashMap<NodeIndex, Vec<Route<'g>>>,
}

impl<'g> Spreader<'g> {
    pub fn new(graph: &'g Graph, setup: &'g Setup) -> Self {
        let routes = HashMap::default();
        Self {
            graph,
            setup,
            routes,
        }
    }

    pub fn spread(&mut self, origin: &Origin) -> Vec<Step> {
        let mut found = Found::default();
        let parts = (0..origin.fields.len()).map(Some);
        for field in parts.chain(origin.fields.is_empty().then_some(None)) {
            let state = State {
                form: Masking::Raw,
                is_residual: false,
                field,
                is_cut_off: false,
                since: origin.since,
                until: NEVER,
                cleared_at: NEVER,
            };
            found.add(origin.spot.clone(), state, None);
        }
        let mut at = 0;
        while let Some(step) = found.steps.get(at).filter(|_| origin.propagates) {
            let mut hops = self.hops(origin, step);
            // In order of name, so that a path does not depend on the order in which flows came.
            hops.sort_unstable();
            for (spot, state) in hops {
                found.add(spot, state, Some(at));
            }
            at += 1;
        }
        found.steps
    }

    fn hops(&mut self, origin: &Origin, step: &Step) -> Vec<(Spot, State)> {
        let (graph, setup, here) = (self.graph, self.setup, step.state);
        let column = match &step.spot.column {
            Some(name) => graph.columns.ids.get(name).copied(),
            None => Some(WHOLE),
        };
        let (Some(&dataset), Some(column)) = (graph.datasets.get(&step.spot.dataset), column)
        else {
            return Vec::new();
        };
        let routes = self.routes.entry(dataset);
        let mut hops = Vec::new();
        for route in routes.or_insert_with(|| graph.routes(dataset)) {
            let held = here.since.max(route.held.start)..here.until.min(route.held.end);
            let is_cut_off = held.end != NEVER;
            if held.is_empty() || held.end > here.cleared_at || is_cut_off && !origin.is_sensitive {
                continue;
            }
            for (to, passage, field) in carried(graph, route, column, origin, here.field) {
                let spot = Spot {
                    dataset: graph.topology[route.to].clone(),
                    column: graph.columns.name(to).cloned(),
                };
                let Some(least) = setup.least_form(&origin.tag, &step.spot, &spot) else {
                    continue;
                };
                let cleared_at = is_cut_off.then(|| setup.cleared_at(&origin.tag, &spot));
                let state = State {
                    form: here.form.max(passage.masking).max(least),
                    is_residual: here.is_residual || is_cut_off,
                    field,
                    is_cut_off,
                    // Time only matters to what retired flows can carry.
                    since: if origin.is_sensitive {
                        held.start
                    } else {
                        here.since
                    },
                    until: if passage.is_stored { NEVER } else { held.end },
                    cleared_at: cleared_at
                        .flatten()
                        .filter(|&at| at >= held.end)
                        .unwrap_or(NEVER),
                };
                hops.push((spot, state));
            }
        }
        hops
    }
}

/// The columns to which a route takes a tag, each with the way there and the part that is tagged.
fn carried<'g>(
    graph: &'g Graph,
    route: &Route,
    column: ColumnId,
    origin: &Origin,
    field: Option<usize>,
) -> Vec<(ColumnId, &'g Passage, Option<usize>)> {
    static UNKNOWN: Passage = Passage::COPY;
    let values = route.links.iter().filter(|link| link.1 != WHOLE);
    let passage_of = |link: &StoredLink| &graph.passages[link.2 as usize];
    if column == WHOLE {
        let most_open = values.map(passage_of).min_by_key(|passage| passage.masking);
        let passage = most_open.or(route.links.is_empty().then_some(&UNKNOWN));
        return Vec::from_iter(passage.map(|passage| (WHOLE, passage, None)));
    }
    let links = values
        .filter(|link| link.0 == column)
        .map(|link| (link.1, passage_of(link)));
    let taken =
        links.filter(|(_, passage)| field.is_none_or(|at| uses(passage, &origin.fields[at])));
    taken
        .map(|(to, passage)| (to, passage, field.filter(|_| passage.is_copy)))
        .collect()
}

#[derive(Default)]
struct Found {
    steps: Vec<Step>,
    by_spot: HashMap<Spot, Vec<usize>>,
}

impl Found {
    fn add(&mut self, spot: Spot, state: State, previous: Option<usize>) {
        let rivals = self.by_spot.entry(spot.clone()).or_default();
        let mut states = rivals.iter().map(|&at| self.steps[at].state);
        if states.clone().any(|rival| rival.outdoes(&state)) {
            return;
        }
        let is_there = state.until.min(state.cleared_at) == NEVER;
        let is_shown = is_there && !states.any(|rival| rival.hides(&state));
        for &at in rivals.iter().filter(|_| is_shown) {
            let rival = &mut self.steps[at];
            rival.is_shown &= rival.previous.is_none() || !state.hides(&rival.state);
        }
        rivals.push(self.steps.len());
        self.steps.push(Step {
            spot,
            state,
            previous,
            is_shown,
        });
    }
}

/// Whether an edge takes the part at this JSON path, a piece of it, or something that holds it.
fn uses(passage: &Passage, part: &str) -> bool {
    let overlaps = |used: &Name| {
        let mut keys = used.split('.').zip(part.split('.'));
        keys.all(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    passage.fields.is_empty() || passage.fields.iter().any(overlaps)
}
