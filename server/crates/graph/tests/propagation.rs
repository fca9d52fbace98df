use std::collections::{BTreeMap, BTreeSet};

use catchment_graph::{Graph, Link, Origin, Passage, Propagation, Rule, Setup, Spot};
use catchment_model::Masking::{self, *};

const NEVER: i64 = i64::MAX;

#[derive(Clone, Debug)]
struct Edge {
    from: Spot,
    to: Spot,
    passage: Passage,
    held: std::ops::Range<i64>,
}

impl Edge {
    fn link(&self) -> [Link<'_>; 1] {
        [Link {
            from: self.from.column.as_deref().unwrap(),
            to: self.to.column.as_deref(),
            passage: self.passage.clone(),
        }]
    }

    fn add_to(&self, graph: &mut Graph, id: usize) {
        let (from, to) = (&self.from.dataset, &self.to.dataset);
        match self.held.end {
            NEVER => graph.insert(id as i64, self.held.start, from, to, self.link()),
            _ => graph.insert_past(self.held.clone(), from, to, self.link()),
        }
    }
}

/// Follows each change as the service does.
#[derive(Default)]
struct World {
    revision: i64,
    edges: Vec<Edge>,
    origins: BTreeSet<Origin>,
    setup: Setup,
    graph: Graph,
    tags: Propagation<()>,
}

fn spot(name: &str) -> Spot {
    match name.split_once('.') {
        Some((dataset, column)) => Spot::new(dataset, Some(column)),
        None => Spot::new(name, None),
    }
}

fn passage(masking: Masking, field: Option<&str>) -> Passage {
    Passage {
        masking,
        is_copy: false,
        is_stored: true,
        fields: field.into_iter().map(Into::into).collect(),
    }
}

impl World {
    fn commit(&mut self) {
        let origins = self.origins.iter().map(|origin| (origin.clone(), ()));
        self.tags.configure(origins, self.setup.clone());
        let changed = self.graph.take_changed();
        self.tags.refresh(&self.graph, &changed);
        self.revision += 1;
    }

    fn connect(&mut self, from: &str, to: &str, passage: Passage) -> usize {
        let edge = Edge {
            from: spot(from),
            to: spot(to),
            passage,
            held: self.revision..NEVER,
        };
        edge.add_to(&mut self.graph, self.edges.len());
        self.edges.push(edge);
        self.commit();
        self.edges.len() - 1
    }

    fn retire(&mut self, id: usize) {
        self.graph.remove(id as i64);
        self.edges[id].held.end = self.revision;
        self.edges[id].add_to(&mut self.graph, id);
        self.commit();
    }

    /// A tag whose name begins with `s` is sensitive.
    fn tag(&mut self, tag: &str, at: &str, field: Option<&str>) {
        self.origins.insert(Origin {
            tag: tag.into(),
            spot: spot(at),
            term: None,
            fields: field.into_iter().map(Into::into).collect(),
            propagates: true,
            is_sensitive: tag.starts_with('s'),
            since: self.revision,
        });
        self.commit();
    }

    fn rule(&mut self, tag: &str, from: &str, to: &str, form: Option<Masking>) {
        let (from, tag) = (Some(spot(from)), tag.into());
        let rules = self.setup.rules.entry(spot(to)).or_default();
        rules.push(Rule { from, tag, form });
        self.commit();
    }

    fn clear(&mut self, tag: &str, at: &str) {
        let cleared = self.setup.clearances.entry(tag.into()).or_default();
        cleared.insert(spot(at), self.revision);
        self.commit();
    }

    fn at(&self, name: &str) -> Vec<String> {
        let Spot { dataset, column } = spot(name);
        self.tags
            .at(&dataset, column.as_deref())
            .map(describe)
            .collect()
    }
}

fn describe(arrival: catchment_graph::Arrival<()>) -> String {
    let path: Vec<_> = arrival.path().iter().map(ToString::to_string).collect();
    let field = arrival.field().map_or("", |field| field);
    let residual = if arrival.is_residual() {
        " residual"
    } else {
        ""
    };
    let (tag, form) = (&arrival.origin().tag, arrival.form());
    format!("{tag}{field} {form:?}{residual} {}", path.join(">"))
}

#[test]
fn the_path_that_shows_most_counts() {
    let mut world = World::default();
    world.connect("a.x", "c.x", passage(Hashed, None));
    world.tag("s", "a.x", None);
    assert_eq!(world.at("c.x"), ["s Hashed a.x>c.x"]);
    world.connect("a.x", "b.x", passage(Masked, None));
    world.connect("b.x", "c.x", Passage::COPY);
    assert_eq!(world.at("c.x"), ["s Masked a.x>b.x>c.x"]);
    world.rule("s", "b.x", "c.x", None);
    assert_eq!(world.at("c.x"), ["s Hashed a.x>c.x"]);
    world.rule("s", "a", "c", Some(Aggregated));
    assert_eq!(world.at("c.x"), ["s Aggregated a.x>c.x"]);
}

#[test]
fn a_cycle_does_not_keep_an_ordinary_tag() {
    let mut world = World::default();
    let first = world.connect("a.x", "b.x", Passage::COPY);
    world.connect("b.x", "c.x", Passage::COPY);
    world.connect("c.x", "b.x", Passage::COPY);
    world.tag("o", "a.x", None);
    assert_eq!(world.at("c.x"), ["o Raw a.x>b.x>c.x"]);
    world.retire(first);
    assert!(world.at("b.x").is_empty() && world.at("c.x").is_empty());
}

#[test]
fn copied_data_stays_until_it_is_cleared() {
    let mut world = World::default();
    let raw = world.connect("a.x", "b.x", Passage::COPY);
    let export = world.connect("b.x", "c.x", Passage::COPY);
    world.connect("b.x", "d.x", Passage::COPY);
    world.tag("s", "a.x", None);
    world.retire(raw);
    world.retire(export);
    world.connect("a.x", "b.x", passage(Masked, None));
    assert_eq!(world.at("b.x"), ["s Raw residual a.x>b.x"]);
    assert_eq!(world.at("d.x"), ["s Raw residual a.x>b.x>d.x"]);

    world.clear("s", "b.x");
    assert_eq!(world.at("b.x"), ["s Masked a.x>b.x"]);
    assert_eq!(world.at("d.x"), ["s Masked a.x>b.x>d.x"]);
    assert_eq!(world.at("c.x"), ["s Raw residual a.x>b.x>c.x"]);

    let again = world.connect("a.x", "b.x", Passage::COPY);
    world.retire(again);
    assert_eq!(world.at("b.x"), ["s Raw residual a.x>b.x"]);
}

#[test]
fn a_tag_on_a_part_goes_where_the_part_may_go() {
    let mut world = World::default();
    world.connect("a.json", "b.json", Passage::COPY);
    world.connect("b.json", "c.phone", passage(Raw, Some("$.User.phone")));
    world.connect("b.json", "c.user", passage(Raw, Some("$.user")));
    world.connect(
        "b.json",
        "c.model",
        passage(Raw, Some("$.user.phone_model")),
    );
    world.connect("b.json", "c.parsed", passage(Raw, None));
    world.tag("s", "a.json", Some("$.user.phone"));
    assert_eq!(world.at("b.json"), ["s$.user.phone Raw a.json>b.json"]);
    for column in ["c.phone", "c.user", "c.parsed"] {
        assert_eq!(world.at(column), [format!("s Raw a.json>b.json>{column}")]);
    }
    assert!(world.at("c.model").is_empty());
}

#[test]
fn a_tag_on_a_dataset_follows_values_and_not_filters() {
    let mut world = World::default();
    world.connect("a.x", "b.x", passage(Hashed, None));
    world.connect("a.x", "c", Passage::COPY);
    world.tag("o", "a", None);
    assert_eq!(world.at("b"), ["o Hashed a>b"]);
    assert!(world.at("b.x").is_empty() && world.at("c").is_empty());
}

/// A spot, whether only the origin's part of it is tagged, and the form.
type Held = BTreeSet<(Spot, bool, Masking)>;

/// Runs every edge that holds at `revision` until nothing new is copied. Adds what tables keep to
/// `stored`, and returns that with what views show.
fn run_jobs(world: &World, origin: &Origin, revision: i64, stored: &mut Held) -> Held {
    let mut held = stored.clone();
    loop {
        let before = held.clone();
        for edge in world
            .edges
            .iter()
            .filter(|edge| edge.held.contains(&revision))
        {
            let rules = world.setup.rules.get(&edge.to).into_iter().flatten();
            let rules = rules.filter(|r| r.tag == origin.tag && r.from == Some(edge.from.clone()));
            let Some(forms) = rules.map(|rule| rule.form).collect::<Option<Vec<_>>>() else {
                continue;
            };
            for (_, is_part, form) in before.iter().filter(|held| held.0 == edge.from) {
                let used = &edge.passage.fields;
                if !is_part || used.is_empty() || *used == origin.fields {
                    let forms = forms.iter().chain([form, &edge.passage.masking]);
                    let is_part = *is_part && edge.passage.is_copy;
                    let arrived = (edge.to.clone(), is_part, *forms.max().unwrap());
                    stored.extend(edge.passage.is_stored.then(|| arrived.clone()));
                    held.insert(arrived);
                }
            }
        }
        if held == before {
            return held;
        }
    }
}

/// For each origin and spot, the form that shows most and whether it is residual, by living
/// through the whole history again.
fn replay(world: &World) -> BTreeMap<(Origin, Spot), (Masking, bool)> {
    let mut expected = BTreeMap::new();
    for origin in &world.origins {
        let mut stored = Held::from([(origin.spot.clone(), !origin.fields.is_empty(), Raw)]);
        let today = run_jobs(world, origin, world.revision, &mut stored.clone());
        let mut ever = Held::new();
        for revision in (origin.since..=world.revision).filter(|_| origin.is_sensitive) {
            ever = run_jobs(world, origin, revision, &mut stored);
        }
        for held in today.union(&ever) {
            let state = (held.2, !today.contains(held));
            let least = expected
                .entry((origin.clone(), held.0.clone()))
                .or_insert(state);
            *least = state.min(*least);
        }
    }
    expected
}

fn change_at_random(world: &mut World, random: &mut fastrand::Rng, may_clear: bool) {
    let mut column = || format!("t{}.c{}", random.u8(..4), random.u8(..2));
    let (a, b) = (column(), column());
    let tag = random.choice(["s1", "s2", "o"]).unwrap();
    let field = random
        .choice([None, None, Some("$.a"), Some("$.b")])
        .unwrap();
    let form = random.choice([Raw, Raw, Masked, Hashed, Derived]).unwrap();
    let live = (0..world.edges.len()).filter(|&id| world.edges[id].held.end == NEVER);
    match (random.u8(..14), random.choice(Vec::from_iter(live))) {
        (0..=2, Some(id)) => world.retire(id),
        (3, Some(id)) => {
            let (from, to) = (
                world.edges[id].from.to_string(),
                world.edges[id].to.to_string(),
            );
            world.rule(tag, &from, &to, random.bool().then_some(form));
        }
        (4 | 5, _) => world.tag(tag, &a, field),
        (6, _) => {
            world.origins.pop_first();
            world.setup.rules.remove(&spot(&a));
            world.commit();
        }
        (7, _) if may_clear => world.clear(tag, &a),
        (8, _) => {
            let view = Passage {
                is_stored: false,
                ..passage(form, None)
            };
            world.connect(&a, &b, view);
        }
        (9..=11, _) => drop(world.connect(&a, &b, Passage::COPY)),
        _ => drop(world.connect(&a, &b, passage(form, field))),
    }
}

fn all(tags: &Propagation<()>) -> Vec<catchment_graph::Arrival<'_, ()>> {
    let datasets = BTreeSet::from_iter(tags.datasets()).into_iter();
    datasets.flat_map(|dataset| tags.within(dataset)).collect()
}

#[test]
fn updates_give_what_a_replay_of_history_gives() {
    let mut residuals = 0;
    for seed in 0..40 {
        let (mut world, mut random) = (World::default(), fastrand::Rng::with_seed(seed));
        for _ in 0..40 {
            change_at_random(&mut world, &mut random, false);
            let mut found = BTreeMap::new();
            for arrival in all(&world.tags) {
                let state = (arrival.form(), arrival.is_residual());
                let key = (arrival.origin().clone(), arrival.spot().clone());
                let least = found.entry(key).or_insert(state);
                *least = state.min(*least);
                residuals += usize::from(arrival.is_residual());
            }
            assert_eq!(found, replay(&world), "seed {seed}");
        }
    }
    assert!(residuals > 1000, "{residuals}");
}

#[test]
fn updates_give_the_paths_that_a_rebuild_gives() {
    for seed in 0..100 {
        let (mut world, mut random) = (World::default(), fastrand::Rng::with_seed(seed));
        for _ in 0..60 {
            change_at_random(&mut world, &mut random, true);
        }
        let mut rebuilt = World {
            origins: world.origins.clone(),
            setup: world.setup.clone(),
            ..World::default()
        };
        for (id, edge) in world.edges.iter().enumerate().rev() {
            edge.add_to(&mut rebuilt.graph, id);
        }
        rebuilt.commit();
        let [updated, rebuilt] = [&world, &rebuilt]
            .map(|world| Vec::from_iter(all(&world.tags).into_iter().map(describe)));
        assert_eq!(updated, rebuilt, "seed {seed}");
    }
}
