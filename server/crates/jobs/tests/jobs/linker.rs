use std::collections::BTreeMap;
use std::sync::Arc;

use catchment_jobs::{Job, JobId, JobText, Linked, Linker, Links, Settings, Update, read_job};
use catchment_model::{Catalog, Cause, Column, Dataset, Definition, Origin, Place, Resolution};

/// A seeded number below `bound`.
pub fn next(state: &mut u64, bound: usize) -> usize {
    *state = state
        .wrapping_mul(6_364_136_223_846_793_005)
        .wrapping_add(1_442_695_040_888_963_407);
    (*state >> 33) as usize % bound
}

/// A linker with what a server would store beside it.
#[derive(Default)]
struct Store {
    linker: Linker,
    jobs: BTreeMap<JobId, Arc<Job>>,
    resolutions: BTreeMap<JobId, Resolution>,
    definitions: BTreeMap<Dataset, Definition>,
}

impl Store {
    /// An empty text removes the job.
    fn send(&mut self, batch: &[(&str, &str)]) -> Linked {
        let mut updates = Vec::new();
        for (name, sql) in batch {
            let id = JobId::new("p", *name);
            if sql.is_empty() {
                self.jobs.remove(&id);
                self.resolutions.remove(&id);
                updates.push(Update::Remove(id));
            } else {
                let job = Arc::new(read_job(name, JobText::Sql(sql), &Settings::default()));
                self.jobs.insert(id.clone(), job.clone());
                updates.push(Update::Job(id, job));
            }
        }
        let linked = self
            .linker
            .link(
                updates,
                |ids| Ok::<_, ()>(ids.iter().map(|id| self.jobs[id].clone()).collect()),
                |_| Ok(()),
            )
            .unwrap();
        self.resolutions.extend(
            linked
                .resolutions
                .iter()
                .filter(|job| job.is_changed)
                .map(|job| (job.id.clone(), job.resolution.clone())),
        );
        for (dataset, definition) in linked.definitions.iter().cloned() {
            match definition {
                Some(definition) => self.definitions.insert(dataset, definition),
                None => self.definitions.remove(&dataset),
            };
        }
        linked
    }

    fn columns(&self, name: &str) -> Vec<String> {
        let columns = self
            .linker
            .definition(&table(name))
            .map(|table| table.columns.clone());
        columns
            .unwrap_or_default()
            .iter()
            .map(|column| column.name.to_string())
            .collect()
    }
}

fn table(name: &str) -> Dataset {
    Dataset::table("default", "default", name)
}

#[test]
fn any_history_ends_where_one_batch_of_the_last_texts_does() {
    let mut state = 1;
    for _ in 0..150 {
        let (mut store, mut texts) = (Store::default(), BTreeMap::new());
        for _ in 0..12 {
            let (a, b, c) = (
                next(&mut state, 3),
                next(&mut state, 3),
                next(&mut state, 3),
            );
            let sql = match next(&mut state, 8) {
                0 => format!("create table t{a} (c{b} int, d int) location '/p{c}'"),
                1 | 2 => format!("create table t{a} as select * from t{b}"),
                3 => format!("alter table t{a} add columns (e{b} int)"),
                4 => format!("insert into t{a} select * from t{b}"),
                5 => format!("load data inpath '/p{c}' into table t{a}"),
                6 => format!("create table t{a} as select c{c} from t{b}"),
                _ => String::new(),
            };
            let name = format!("job{}", next(&mut state, 6));
            store.send(&[(&name, &sql)]);
            texts.insert(name, sql);
        }
        let mut fresh = Store::default();
        fresh.send(
            &texts
                .iter()
                .map(|(name, sql)| (name.as_str(), sql.as_str()))
                .collect::<Vec<_>>(),
        );
        assert!(
            store.resolutions == fresh.resolutions && store.definitions == fresh.definitions,
            "{texts:#?}"
        );
    }
}

#[test]
fn definitions_rank_and_other_jobs_alterations_follow() {
    let mut store = Store::default();
    store.send(&[
        ("a", "alter table t add columns (extra int)"),
        ("b", "create table t as select 1 as derived"),
    ]);
    assert_eq!(store.columns("t"), ["derived", "extra"]);
    store.send(&[
        ("d", "create table t (later int)"),
        ("c", "create table t (stated int)"),
    ]);
    assert_eq!(store.columns("t"), ["stated", "extra"]);
    let conflict = &store.resolutions[&JobId::new("p", "d")].diagnostics[0];
    assert!(
        conflict.cause == Cause::ConflictingDefinitions
            && conflict.message.contains("c:1")
            && conflict.message.contains("d:1")
    );

    let live = Definition::new(
        table("t"),
        Origin::LiveCatalog,
        vec![Column {
            name: "live".into(),
            ..Column::default()
        }],
        Place::default(),
    );
    let seen = Update::Observed(
        JobId::new("", "metastore"),
        Resolution {
            definitions: vec![live],
            ..Resolution::default()
        },
    );
    store
        .linker
        .link(
            vec![seen],
            |ids| Ok::<_, ()>(ids.iter().map(|id| store.jobs[id].clone()).collect()),
            |_| Ok(()),
        )
        .unwrap();
    assert_eq!(store.columns("t"), ["live"]);
}

#[test]
fn inferred_columns_are_shown_together_and_never_offered() {
    let mut store = Store::default();
    store.send(&[
        ("a", "create table x as select one from t"),
        ("b", "create table y as select two from t"),
    ]);
    let shown = &store.definitions[&table("t")];
    assert_eq!(
        (shown.origin, shown.columns.len(), store.columns("t").len()),
        (Origin::Inferred, 2, 0)
    );
}

#[test]
fn a_restored_linker_resolves_only_what_a_change_concerns() {
    let mut store = Store::default();
    store.send(&[
        ("ddl", "create table s (a int)"),
        ("copy", "create table t as select * from s"),
        ("other", "create table u (a int)"),
    ]);
    store.linker = Linker::new();
    store
        .resolutions
        .iter()
        .for_each(|(id, resolution)| store.linker.restore(id.clone(), &Links::of(resolution)));

    let again = store.send(&[("ddl", "create table s (a int)")]);
    assert!(again.definitions.is_empty() && again.resolutions.iter().all(|job| !job.is_changed));
    let changed = store.send(&[("ddl", "create table s (b int)")]);
    assert_eq!(
        changed
            .resolutions
            .iter()
            .map(|job| job.id.name.as_str())
            .collect::<Vec<_>>(),
        ["copy", "ddl"]
    );
    assert_eq!(store.columns("t"), ["b"]);
}

#[test]
fn a_batch_can_be_taken_back() {
    let mut store = Store::default();
    store.send(&[
        ("ddl", "create table s (a int)"),
        ("copy", "create table t as select * from s"),
    ]);
    let linked = store.send(&[
        ("ddl", "create table s (b int)"),
        ("new", "create table u (a int)"),
    ]);
    store.linker.undo(linked.undo);
    assert_eq!(
        (store.columns("t"), store.columns("u").len()),
        (vec!["a".to_owned()], 0)
    );

    assert!(
        store
            .linker
            .link(
                vec![Update::Remove(JobId::new("p", "ddl"))],
                |_| Err("the database is down"),
                |_| Ok(())
            )
            .is_err()
    );
    assert_eq!(store.columns("s"), ["a"]);
}

#[test]
fn tables_that_grow_from_one_another_stop_at_the_limit() {
    let mut store = Store::default();
    store.send(&[
        ("a", "create table x as select *, 1 from y"),
        ("b", "create table y as select *, 2 from x"),
        ("c", "create table y as select 1 as one"),
    ]);
    assert!(store.columns("x").len() < 100 && !store.columns("x").is_empty());
}
