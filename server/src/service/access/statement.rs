//! Checking a whole SQL statement.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{DEFAULT_SOURCE, Dataset, DatasetKind, Definition, Name};
use catchment_policy::{Principal, Request};
use catchment_sql::{Dialect, Operation, Use};
use jiff::Timestamp;

use super::check::{principal, record};
use super::resolver::Session;
use super::rewrite::{ColumnMask, Protection, rewrite};
use super::rulebook::Engines;
use super::subject::SELECT;
use super::views::Behind;
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::Service;
use crate::store::decisions::Record;

/// The most views that one statement may pass through. It ends views that read each other too.
const MAX_VIEWS: usize = 256;

impl Service {
    pub async fn check_statement(
        &self,
        caller: &Account,
        mut question: StatementQuestion,
    ) -> Result<StatementDecision> {
        let rulebook = self.rulebook().await?;
        let engines = rulebook.engines()?;
        let who = principal(
            engines,
            caller,
            question.user.as_deref(),
            std::mem::take(&mut question.groups),
        )?;
        let dialect = question
            .dialect
            .as_deref()
            .map(str::parse::<Dialect>)
            .transpose();
        let dialect = dialect
            .map_err(|error| Error::Invalid(error.to_string()))?
            .unwrap_or_default();
        let schema = Dataset::table(
            question.source.as_deref().unwrap_or(DEFAULT_SOURCE),
            question
                .default_schema
                .as_deref()
                .unwrap_or("default")
                .to_lowercase(),
            "",
        );
        let revision = self.projections.revision();
        let (session, sql) = (
            Session {
                dialect,
                schema,
                revision,
            },
            question.sql,
        );
        let accesses = self
            .with_resolver(&session, move |resolver| resolver.accesses(&sql))
            .await?;

        let mut check = Check {
            service: self,
            engines,
            who: &who,
            time: Timestamp::now(),
            revision,
            views_passed: 0,
            decisions: Vec::new(),
            answer: StatementDecision::default(),
        };
        for doubt in &accesses.doubts {
            check.deny(
                None,
                None,
                format!("line {}: {}", doubt.place.line, doubt.message),
            );
        }
        for function in &accesses.functions {
            check.function(&session.schema, function);
        }
        let mut protections = BTreeMap::new();
        for used in &accesses.uses {
            if let Some(protection) = check.operation(used).await? {
                protections.insert(used.dataset.clone(), protection);
            }
        }
        if question.rewrite && !question.draft && check.answer.denials.is_empty() {
            match self
                .with_resolver(&session, move |resolver| {
                    rewrite(resolver, &accesses, &protections)
                })
                .await?
            {
                Ok(sql) => check.answer.rewritten = Some(sql),
                Err(cause) => {
                    check.deny(Some(&cause.dataset.to_string()), None, cause.to_string());
                }
            }
        }
        check.answer.allowed = check.answer.denials.is_empty();
        if !question.draft {
            check.log(caller)?;
        }
        Ok(check.answer)
    }
}

struct Check<'a> {
    service: &'a Service,
    engines: &'a Engines,
    who: &'a Principal,
    time: Timestamp,
    revision: Revision,
    views_passed: usize,
    decisions: Vec<AccessDecision>,
    answer: StatementDecision,
}

impl Check<'_> {
    async fn operation(&mut self, used: &Use) -> Result<Option<Protection>> {
        let Use {
            dataset,
            operation,
            columns,
        } = used;
        if dataset.kind == DatasetKind::Path {
            self.path(dataset, *operation).await?;
            return Ok(None);
        }
        let access = match operation {
            Operation::Select => {
                let table = self
                    .service
                    .definition(&dataset.to_string(), self.revision)
                    .await?;
                return self
                    .read(dataset, table.as_ref(), columns, None)
                    .await
                    .map(Some);
            }
            Operation::Insert | Operation::Update | Operation::Delete => "update",
            Operation::Create => "create",
            Operation::Alter => "alter",
            Operation::Drop => "drop",
        };
        self.require(
            dataset,
            if *operation == Operation::Create {
                &[]
            } else {
                columns
            },
            access,
            None,
        );
        if matches!(access, "update" | "alter") {
            // As in Ranger: a rename would shed the mask, and an update would probe hidden values.
            self.require_unguarded(dataset, None, "it can't be changed")
                .await?;
        }
        Ok(None)
    }

    /// Reading a view needs the same of all that the view reads for these columns.
    async fn read(
        &mut self,
        dataset: &Dataset,
        table: Option<&Definition>,
        columns: &[Name],
        through: Option<&str>,
    ) -> Result<Protection> {
        let (name, mut protection) = (dataset.to_string(), Protection::default());
        let first = self.decisions.len();
        let counted = table
            .filter(|_| columns.is_empty())
            .and_then(|table| self.column_to_count(table));
        match counted {
            Some(decision) => self.take(
                AccessDecision {
                    mask: None,
                    ..decision
                },
                through,
            ),
            None => self.require(dataset, columns, SELECT, through),
        }
        let Some(table) = table else {
            self.deny(
                Some(&name),
                through,
                "its columns are not known for sure".into(),
            );
            return Ok(protection);
        };
        let type_of = |column: &str| {
            table
                .position(column)
                .map(|at| table.columns[at].data_type.clone())
                .unwrap_or_default()
        };
        for (at, decision) in self.decisions[first..].iter().enumerate() {
            if let Some((mask, column)) = decision.mask.as_ref().zip(columns.get(at)) {
                let (applied, data_type) = (mask.clone(), type_of(column));
                protection
                    .masks
                    .insert(column.clone(), ColumnMask { applied, data_type });
                add_once(&mut self.answer.masks, mask);
            }
            if let Some(filter) = &decision.row_filter {
                protection.filter = Some(filter.expression.clone());
                add_once(&mut self.answer.row_filters, filter);
            }
        }

        let (reads, job_ids) = match self.service.behind(table, self.revision).await? {
            Behind::Nothing => return Ok(protection),
            Behind::Reads(reads, job_ids) if self.views_passed < MAX_VIEWS => (reads, job_ids),
            Behind::Reads(..) | Behind::Unknown => {
                self.deny(
                    Some(&name),
                    through,
                    "what this view reads is not known for sure".into(),
                );
                return Ok(protection);
            }
        };
        self.views_passed += 1;
        let mut behind = Vec::new();
        for (source, mut links) in reads {
            let Some(inner) = self.service.definition(&source, self.revision).await? else {
                self.deny(
                    Some(&source),
                    Some(&name),
                    "its columns are not known for sure".into(),
                );
                continue;
            };
            links.retain(|link| link.to.as_ref().is_none_or(|to| columns.contains(to)));
            let needed = Vec::from_iter(BTreeSet::from_iter(
                links.iter().map(|link| link.from.clone()),
            ));
            let read = self.read(
                &inner.dataset,
                Some(&inner),
                &needed,
                through.or(Some(&name)),
            );
            let inner_protection = Box::pin(read).await?;
            behind.push((inner.dataset, inner_protection, links));
        }
        protection.add_behind(table, job_ids, behind);
        Ok(protection)
    }

    /// Whoever may read a column may count the rows, though no policy speaks of the whole table.
    fn column_to_count(&self, table: &Definition) -> Option<AccessDecision> {
        let columns = table.columns.iter().map(|column| Some(&column.name));
        let subjects = [None]
            .into_iter()
            .chain(columns)
            .map(|column| self.service.subject(&table.dataset, column));
        let mut decisions =
            subjects.map(|subject| subject.decide(self.engines, self.who, SELECT, self.time));
        decisions.find(|decision| decision.allowed)
    }

    /// A path stands for all that is below it, and for the tables that keep their rows there.
    async fn path(&mut self, path: &Dataset, operation: Operation) -> Result<()> {
        let (access, of_table) = if operation == Operation::Select {
            ("read", SELECT)
        } else {
            ("write", "update")
        };
        if path
            .name
            .split('/')
            .any(|segment| matches!(segment, "." | "..") || segment.contains(['*', '?', '{', '[']))
        {
            self.deny(
                Some(&path.name),
                None,
                "a path with `..` or a wildcard is not checked".into(),
            );
        }
        self.require(path, &[], access, None);
        let folder = self.service.subject(path, None);
        let denial = folder.engine(self.engines).and_then(|engine| {
            folder.with_request(self.who, access, self.time, |request| {
                engine.denial_below(&request)
            })
        });
        if let Some(policy) = denial {
            let reason = format!(
                "the policy \"{}\" denies something that may lie below it",
                policy.name
            );
            self.deny(Some(&path.name), None, reason).policy = Some(policy.into());
        }
        for (_, table) in self.service.tables_around(&path.name).await? {
            let columns = self
                .require_unguarded(&table, Some(&path.name), "its files are closed")
                .await?;
            self.require(&table, &columns, of_table, Some(&path.name));
        }
        Ok(())
    }

    /// A function that the engine does not bring needs `select` on it, as in Ranger.
    fn function(&mut self, schema: &Dataset, function: &str) {
        let (database, udf) = function
            .rsplit_once('.')
            .unwrap_or((&schema.schema, function));
        let mut decision = AccessDecision::denied(format!("{database}.{udf}()"), SELECT);
        decision.reason = "no service of policies governs its source".into();
        if let Some(engine) = self.engines.of(ServiceType::Hive, &schema.source) {
            let resource = [("database", database), ("udf", udf)];
            decision.fill(
                engine,
                &Request::new(self.who, &resource, SELECT, self.time),
            );
        }
        self.take(decision, None);
    }

    /// Makes one decision for each column, or one for the dataset if there are none.
    fn require(
        &mut self,
        dataset: &Dataset,
        columns: &[Name],
        access: &str,
        through: Option<&str>,
    ) {
        for column in columns
            .iter()
            .map(Some)
            .chain(columns.is_empty().then_some(None))
        {
            let subject = self.service.subject(dataset, column);
            self.take(
                subject.decide(self.engines, self.who, access, self.time),
                through,
            );
        }
    }

    /// Denies a table that has any mask or row filter for the user. Returns its columns.
    async fn require_unguarded(
        &mut self,
        dataset: &Dataset,
        through: Option<&str>,
        so: &str,
    ) -> Result<Vec<Name>> {
        let name = dataset.to_string();
        let table = self.service.definition(&name, self.revision).await?;
        let columns: Vec<_> = table
            .into_iter()
            .flat_map(|table| table.columns)
            .map(|column| column.name)
            .collect();
        let whole = self.service.subject(dataset, None);
        let policy = whole.engine(self.engines).and_then(|engine| {
            let mask = |column| {
                self.service
                    .subject(dataset, Some(column))
                    .mask(engine, self.who, self.time)
            };
            let filter = whole
                .row_filter(engine, self.who, self.time)
                .map(|filter| filter.policy);
            filter.or_else(|| columns.iter().find_map(mask).map(|mask| mask.policy))
        });
        if let Some(policy) = policy {
            let reason = format!(
                "the policy \"{}\" masks or filters it, so {so}",
                policy.name
            );
            self.deny(Some(&name), through, reason).policy = Some(policy);
        }
        Ok(columns)
    }

    fn take(&mut self, decision: AccessDecision, through: Option<&str>) {
        if !decision.allowed {
            let denial = Denial {
                asset: Some(decision.asset.clone()),
                access: Some(decision.access.clone()),
                reason: decision.reason.clone(),
                policy: decision.policy.clone(),
                through: through.map(Into::into),
            };
            self.answer.denials.push(denial);
        }
        self.decisions.push(decision);
    }

    /// For a cause other than a policy's own word.
    fn deny(&mut self, asset: Option<&str>, through: Option<&str>, reason: String) -> &mut Denial {
        self.answer.denials.push(Denial {
            asset: asset.map(Into::into),
            access: None,
            reason,
            policy: None,
            through: through.map(Into::into),
        });
        self.answer.denials.last_mut().expect("one was just added")
    }

    /// Logs each decision, and the statement as a whole. Its text may hold data, and is not kept.
    fn log(&self, caller: &Account) -> Result<()> {
        let first = self.answer.denials.first();
        let whole = Record {
            time: self.time.as_microsecond(),
            actor: &caller.name,
            user: &self.who.user,
            action: "statement",
            asset: first
                .and_then(|denial| denial.asset.as_deref())
                .unwrap_or_default(),
            is_allowed: self.answer.allowed,
            reason: match first {
                Some(Denial { asset: None, .. }) => "it is not resolved in full",
                Some(denial) => &denial.reason,
                None => "all that it does is allowed",
            },
            policy_id: first.and_then(|denial| Some(denial.policy.as_ref()?.id)),
            ..Record::default()
        };
        let parts = self
            .decisions
            .iter()
            .map(|decision| record(caller, &self.who.user, decision, self.time));
        self.service.log_decisions(parts.chain([whole]))
    }
}

fn add_once<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) {
    if !list.contains(item) {
        list.push(item.clone());
    }
}
