//! Judging every user on every table would take users × columns decisions. Most tables meet the
//! same policies as many others, and most users are named by none of them.

use std::collections::BTreeSet;

use catchment_model::{Column, Dataset, Name};
use catchment_policy::{Engine, Match, OWNER, PUBLIC, Principal, USER};
use foldhash::HashMap;

use super::rulebook::{Documents, Engines};
use super::subject::Subject;
use crate::api::Policy;
use crate::error::Result;
use crate::service::Service;

/// Stands for the users of whom nothing is known here. They are in `public`.
pub const STRANGER: &str = "(anybody else)";
/// The name of a column or table that no policy names.
pub const UNNAMED: &str = "\u{fffd}";

/// All that decisions about a subject depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    policies: Vec<(i64, i64)>,
    tags: Vec<(Name, Match)>,
    owners: Vec<String>,
    /// Its names at the levels where a policy has `{USER}` or `{OWNER}`.
    names: Vec<Name>,
}

/// A table's columns, grouped by what bears on them.
pub struct Shape<'e> {
    pub table: Subject,
    /// One column of each group, with the positions of all. The first is one that nothing names.
    pub groups: Vec<(Subject, Vec<usize>)>,
    /// All that bear on the table or a column.
    pub policies: Vec<&'e Policy>,
    /// Tables with equal keys get equal decisions, group by group.
    pub key: Vec<Signature>,
}

impl Service {
    pub(super) fn shape<'e>(
        &self,
        engines: &[&'e Engine],
        dataset: &Dataset,
        columns: &[Column],
    ) -> Shape<'e> {
        let (table, other) = (
            self.subject(dataset, None),
            self.subject(dataset, Some(&UNNAMED.into())),
        );
        let mut shape = Shape {
            policies: table.policies(engines, true),
            key: vec![table.signature(engines), other.signature(engines)],
            groups: vec![(other, Vec::new())],
            table,
        };
        let is_whole = |policy: &&Policy| {
            let mut columns = policy
                .all_resources()
                .filter_map(|levels| levels.get("column"));
            columns.all(|column| column.values == ["*"])
        };
        let names_no_column = shape.policies.iter().all(is_whole);
        let tags_a_column = shape.table.tags.iter().any(|tag| tag.1 == Match::Below);
        // Most tables are so, and a report on all of them can't afford a subject for each column.
        if names_no_column && !tags_a_column {
            shape.groups[0].1.extend(0..columns.len());
            return shape;
        }
        for (at, column) in columns.iter().enumerate() {
            let (subject, other) = (
                self.subject(dataset, Some(&column.name)),
                &shape.groups[0].0,
            );
            let mut group = 0;
            if !names_no_column || subject.tags != other.tags {
                let signature = subject.signature(engines);
                group = shape.key[1..]
                    .iter()
                    .position(|known| *known == signature)
                    .unwrap_or(shape.groups.len());
                if group == shape.groups.len() {
                    shape.key.push(signature);
                    shape.groups.push((subject, Vec::new()));
                }
            }
            shape.groups[group].1.push(at);
        }
        shape
    }

    /// The users that have an account, or that anything names.
    pub(super) async fn people(&self, documents: &Documents, engines: &Engines) -> Result<People> {
        let accounts = self.projections.accounts().await?;
        let mut names: BTreeSet<String> = accounts
            .users
            .keys()
            .chain(documents.claims.keys())
            .cloned()
            .collect();
        names.extend(
            documents
                .groups
                .values()
                .flat_map(|group| group.users.iter().cloned()),
        );
        names.extend(
            documents
                .roles
                .values()
                .flat_map(|role| &role.users)
                .map(|user| user.name.clone()),
        );
        names.extend(
            documents
                .policies
                .values()
                .flat_map(|policy| policy.items())
                .flat_map(|item| item.users.iter().cloned()),
        );
        names.extend(
            documents
                .services
                .values()
                .flat_map(|service| service.settings().super_users),
        );
        names.extend(self.owning_users());
        names.retain(|name| ![USER, OWNER, STRANGER].contains(&name.as_str()));

        let mut people = People::default();
        for (at, name) in names
            .iter()
            .map(String::as_str)
            .chain([STRANGER])
            .enumerate()
        {
            let who = engines.principal(name, Vec::new());
            for (names, holders) in [std::slice::from_ref(&who.user), &who.groups, &who.roles]
                .into_iter()
                .zip(&mut people.named)
            {
                names
                    .iter()
                    .for_each(|name| holders.entry(name.clone()).or_default().push(at));
            }
            people.all.push(who);
        }
        Ok(people)
    }
}

impl Shape<'_> {
    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        [&self.table]
            .into_iter()
            .chain(self.groups.iter().map(|(column, _)| column))
    }

    /// Whether a user's own name matters to a policy here.
    pub fn is_personal(&self) -> bool {
        self.key.iter().any(|signature| !signature.names.is_empty())
    }
}

impl Subject {
    pub fn policies<'e>(&self, engines: &[&'e Engine], below: bool) -> Vec<&'e Policy> {
        let (resource, tags) = (self.resource(), self.policy_tags());
        engines
            .iter()
            .flat_map(|engine| engine.policies_on(&resource, &tags, below))
            .collect()
    }

    fn signature(&self, engines: &[&Engine]) -> Signature {
        let policies = self.policies(engines, false);
        let is_personal = |level: &str| {
            let levels = policies.iter().flat_map(|policy| policy.all_resources());
            let mut values = levels
                .filter_map(|levels| levels.get(level))
                .flat_map(|level| &level.values);
            values.any(|value| value.contains(USER) || value.contains(OWNER))
        };
        let personal = self
            .resource()
            .into_iter()
            .filter(|(level, _)| is_personal(level));
        Signature {
            names: personal.map(|(_, name)| name.into()).collect(),
            policies: policies
                .iter()
                .map(|policy| (policy.id, policy.version))
                .collect(),
            tags: self.tags.clone(),
            owners: self.owners.clone(),
        }
    }
}

#[derive(Default)]
pub struct People {
    /// In order of name, and then [`STRANGER`].
    all: Vec<Principal>,
    /// Positions in `all`, by user, group and role.
    named: [HashMap<String, Vec<usize>>; 3],
}

impl People {
    pub fn knows(&self, user: &str) -> bool {
        self.named[0].contains_key(user)
    }

    /// All whom these policies could allow anything. Nobody else need be judged.
    pub fn concerned(&self, engine: &Engine, policies: &[&Policy]) -> Vec<&Principal> {
        let mut found = BTreeSet::<usize>::new();
        let settings = engine.settings();
        let items = policies.iter().flat_map(|policy| &policy.policy_items);
        let lists = items.map(|item| [&item.users[..], &item.groups, &item.roles]);
        for lists in lists.chain([[&settings.super_users[..], &settings.super_groups, &[]]]) {
            let [users, groups, _] = lists;
            if users.iter().any(|user| user == USER || user == OWNER)
                || groups.iter().any(|group| group == PUBLIC)
            {
                return self.all.iter().collect();
            }
            for (names, holders) in lists.into_iter().zip(&self.named) {
                found.extend(names.iter().filter_map(|name| holders.get(name)).flatten());
            }
        }
        found.into_iter().map(|at| &self.all[at]).collect()
    }
}
