//! Checking a whole SQL statement, and rewriting it with masks and row filters.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_jobs::on_analysis_threads;
use catchment_model::{Catalog, DEFAULT_SOURCE, Dataset, DatasetKind, Definition, Name, SourceMap};
use catchment_policy::{MaskDialect, Principal, Request, mask_sql};
use catchment_sql::{Accesses, Dialect, Guard, Operation, Script, Use};
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::runtime::Handle;

use super::check::{principal, record};
use super::rulebook::Engines;
use super::subject::SELECT;
use super::views::Behind;
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::Service;
use crate::store::assets;
use crate::store::decisions::Record;

/// The most views that one statement may pass through. It ends views that read each other too.
const MAX_VIEWS: usize = 256;

/// The catalog at one revision, read as the resolver asks for it.
struct StoredCatalog {
    service: Service,
    runtime: Handle,
    revision: Revision,
    failure: Mutex<Option<Error>>,
}

impl StoredCatalog {
    fn read<T: Default>(&self, reading: impl Future<Output = Result<T>>) -> T {
        self.runtime.block_on(reading).unwrap_or_else(|error| {
            *self.failure.lock() = Some(error);
            T::default()
        })
    }
}

impl Catalog for StoredCatalog {
    fn definition(&self, table: &Dataset) -> Option<Arc<Definition>> {
        self.read(self.service.definition(&table.to_string(), self.revision))
            .map(Arc::new)
    }

    fn tables_at(&self, path: &Dataset) -> Vec<Arc<Definition>> {
        let around = self.read(self.service.tables_around(&path.name));
        let there = around.iter().filter(|(folder, _)| *folder == path.name);
        there
            .filter_map(|(_, table)| self.definition(table))
            .collect()
    }
}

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
        let accesses = self
            .accesses(question.sql, dialect, schema.clone(), revision)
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
            check.function(&schema, function);
        }
        let mut guards = BTreeMap::new();
        for used in &accesses.uses {
            if let Some(protection) = check.operation(used).await? {
                guards.insert(&used.dataset, protection);
            }
        }
        if question.rewrite && !question.draft && check.answer.denials.is_empty() {
            check.rewrite(&accesses, dialect, &guards);
        }
        check.answer.allowed = check.answer.denials.is_empty();
        if !question.draft {
            check.log(caller)?;
        }
        Ok(check.answer)
    }

    async fn accesses(
        &self,
        sql: String,
        dialect: Dialect,
        schema: Dataset,
        revision: Revision,
    ) -> Result<Accesses> {
        let aliases = self.aliases().await?;
        let catalog = StoredCatalog {
            service: self.clone(),
            runtime: Handle::current(),
            revision,
            failure: Mutex::default(),
        };
        let resolve = move || {
            let map = SourceMap::of_file(&"statement".into(), &sql);
            let catalogs = aliases.catalogs("trino", &sql);
            let script = Script {
                source: &schema.source,
                default_schema: &schema.schema,
                catalogs: &catalogs,
                ..Script::new(&sql, &map, dialect)
            };
            let accesses = catchment_sql::accesses(&script, &catalog);
            catalog.failure.into_inner().map_or(Ok(accesses), Err)
        };
        tokio::task::spawn_blocking(|| on_analysis_threads(resolve)).await?
    }

    /// None unless it is known for sure.
    pub(super) async fn definition(
        &self,
        name: &str,
        revision: Revision,
    ) -> Result<Option<Definition>> {
        let found = assets::by_name(&mut self.store.read(), &[name.to_owned()], revision)
            .await?
            .pop();
        found
            .filter(|asset| asset.is_defined)
            .map_or(Ok(None), |asset| asset.definition())
    }
}

/// What must be applied where a table or view is scanned.
#[derive(Default)]
struct Protection {
    /// With each column's type.
    masks: BTreeMap<Name, (AppliedMask, Name)>,
    filter: Option<String>,
    /// A table behind the view, whose masks or filter can only be applied inside the view.
    out_of_reach: Option<String>,
}

impl Protection {
    fn is_none(&self) -> bool {
        self.masks.is_empty() && self.filter.is_none() && self.out_of_reach.is_none()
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
                protection
                    .masks
                    .insert(column.clone(), (mask.clone(), type_of(column)));
                add_once(&mut self.answer.masks, mask);
            }
            if let Some(filter) = &decision.row_filter {
                protection.filter = Some(filter.expression.clone());
                add_once(&mut self.answer.row_filters, filter);
            }
        }

        let reads = match self.service.behind(table, self.revision).await? {
            Behind::Nothing => return Ok(protection),
            Behind::Reads(reads) if self.views_passed < MAX_VIEWS => reads,
            Behind::Reads(_) | Behind::Unknown => {
                self.deny(
                    Some(&name),
                    through,
                    "what this view reads is not known for sure".into(),
                );
                return Ok(protection);
            }
        };
        self.views_passed += 1;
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
            let behind = Box::pin(read).await?;
            // A mask moves out to the view's column only where that is a plain copy.
            let mut is_out_of_reach = behind.filter.is_some();
            for link in &links {
                match (behind.masks.get(&link.from), &link.to) {
                    (Some(mask), Some(to)) if link.is_copy => {
                        let outer = protection
                            .masks
                            .entry(to.clone())
                            .or_insert_with(|| mask.clone());
                        is_out_of_reach |= (&outer.0.kind, &outer.0.expression)
                            != (&mask.0.kind, &mask.0.expression);
                        outer.1.clone_from(&mask.1);
                    }
                    (Some(_), _) => is_out_of_reach = true,
                    (None, _) => {}
                }
            }
            let out_of_reach = behind.out_of_reach.or(is_out_of_reach.then_some(source));
            protection.out_of_reach = protection.out_of_reach.take().or(out_of_reach);
        }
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

    fn rewrite(
        &mut self,
        accesses: &Accesses,
        dialect: Dialect,
        guards: &BTreeMap<&Dataset, Protection>,
    ) {
        for (view, protection) in guards {
            if let Some(table) = &protection.out_of_reach {
                let reason = "its masks and row filters can't be applied from outside the view";
                self.deny(Some(table), Some(&view.to_string()), reason.into());
            }
        }
        let dialect = match dialect {
            Dialect::Hive | Dialect::Spark => MaskDialect::Hive,
            Dialect::Trino => MaskDialect::Trino,
            _ => MaskDialect::Other,
        };
        let rewritten = accesses.rewrite(|dataset| {
            let protection = guards
                .get(dataset)
                .filter(|protection| !protection.is_none())?;
            let masks = protection.masks.iter().map(|(column, (mask, data_type))| {
                let custom = mask.expression.as_deref().unwrap_or_default();
                (
                    column.clone(),
                    mask_sql(
                        &mask.kind,
                        custom,
                        &accesses.quoted(column),
                        data_type,
                        dialect,
                    ),
                )
            });
            let (masks, filter) = (masks.collect(), protection.filter.clone());
            Some(Guard { masks, filter })
        });
        match rewritten {
            Ok(sql) => self.answer.rewritten = self.answer.denials.is_empty().then_some(sql),
            Err(cause) => {
                self.deny(Some(&cause.dataset.to_string()), None, cause.to_string());
            }
        }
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
