//! DolphinScheduler's exported workflows: a job for each task.

use std::collections::BTreeMap;

use catchment_model::Place;
use foldhash::HashMap;
use serde_json::Value;

use super::datax;
use super::document::{Document, Format, Loose};
use crate::read::{Project, Work};
use crate::shell::dates::{Shift, is_literal_date};
use crate::text::Text;
use crate::tools::{Connection, column_names, without_conditions};
use crate::{Field, Input, Matching, Output, SourceFile, shell};

struct Workflow<'d> {
    file: &'d SourceFile,
    definition: &'d Value,
    relations: &'d [Value],
    tasks: &'d [Value],
}

impl<'d> Workflow<'d> {
    /// Since 3.3, what was a process is a workflow.
    fn of(file: &'d SourceFile, export: &'d Value) -> Self {
        let either = |key: &str| {
            export
                .get(format!("process{key}"))
                .unwrap_or(&export[format!("workflow{key}")])
        };
        Self {
            file,
            definition: either("Definition"),
            relations: either("TaskRelationList").items(),
            tasks: export["taskDefinitionList"].items(),
        }
    }

    fn job_name(&self, task: &Value) -> String {
        format!("{}/{}", self.file.path, self.alias(task))
    }

    fn alias(&self, task: &Value) -> String {
        format!("{}/{}", self.definition["name"].text(), task["name"].text())
    }
}

pub(super) fn read<'p>(project: &'p Project<'p>, documents: &[Document<'_>]) -> Vec<Work<'p>> {
    let exports = documents
        .iter()
        .filter(|document| document.format == Format::DolphinScheduler);
    let workflows: Vec<_> = exports
        .flat_map(|export| {
            export
                .root
                .items()
                .iter()
                .map(|item| Workflow::of(export.file, item))
        })
        .collect();
    // The jobs that the code of a task or of a workflow stands for.
    let mut by_code: HashMap<String, Vec<String>> = HashMap::default();
    for (workflow, task) in workflows
        .iter()
        .flat_map(|workflow| workflow.tasks.iter().map(move |task| (workflow, task)))
    {
        for code in [&task["code"], &workflow.definition["code"]] {
            by_code
                .entry(code.scalar())
                .or_default()
                .push(workflow.job_name(task));
        }
    }
    let mut works = Vec::new();
    for (workflow, task) in workflows
        .iter()
        .flat_map(|workflow| workflow.tasks.iter().map(move |task| (workflow, task)))
    {
        let mut work = Work::new(project, workflow.job_name(task), &workflow.file.path);
        let params = task["taskParams"].unpacked();
        let before = workflow
            .relations
            .iter()
            .filter(|relation| relation["postTaskCode"] == task["code"])
            .map(|relation| &relation["preTaskCode"]);
        let awaited = params["dependence"]["dependTaskList"]
            .items()
            .iter()
            .flat_map(|group| group["dependItemList"].items());
        let awaited = awaited.map(|item| {
            if item["depTaskCode"].as_i64().is_some_and(|code| code > 0) {
                &item["depTaskCode"]
            } else {
                &item["definitionCode"]
            }
        });
        let codes = before.chain(awaited).chain([
            &params["processDefinitionCode"],
            &params["workflowDefinitionCode"],
        ]);
        work.depends_on = codes
            .filter(|code| !code.is_null())
            .filter_map(|code| by_code.get(&code.scalar()))
            .flatten()
            .cloned()
            .collect();
        work.aliases.push(workflow.alias(task));
        if task["flag"] != "NO" {
            let global = workflow.definition["globalParams"].unpacked();
            let given = global
                .items()
                .iter()
                .chain(params["localParams"].items())
                .filter(|given| given["value"].filled().is_some());
            let parameters = given
                .map(|given| {
                    (
                        given["prop"].text().to_owned(),
                        given["value"].text().to_owned(),
                    )
                })
                .collect();
            TaskReader {
                work: &mut work,
                file: workflow.file,
                params: &params,
                parameters,
            }
            .read(task["taskType"].text());
        }
        works.push(work);
    }
    works
}

struct TaskReader<'t, 'p> {
    work: &'t mut Work<'p>,
    file: &'t SourceFile,
    params: &'t Value,
    parameters: BTreeMap<String, String>,
}

impl TaskReader<'_, '_> {
    fn read(&mut self, kind: &str) {
        let params = self.params;
        let place = Place::at(self.work.name.as_str(), 1);
        match kind {
            "SHELL" => self.shell(params["rawScript"].text()),
            "SQOOP" if params["jobType"] == "CUSTOM" => self.shell(params["customShell"].text()),
            "SQOOP" => drop(self.sqoop(&place)),
            "SQL" => {
                let statements = params["preStatements"]
                    .items()
                    .iter()
                    .chain([&params["sql"]])
                    .chain(params["postStatements"].items());
                let sql = self.script(
                    &statements
                        .map(Loose::text)
                        .collect::<Vec<_>>()
                        .join("\n;\n"),
                );
                self.work.run_sql(
                    sql,
                    &self.connection(&params["type"], &params["datasource"]),
                    Vec::new(),
                );
            }
            "HIVECLI" | "SPARK" | "FLINK"
                if params["hiveSqlScript"].filled().is_some() || params["programType"] == "SQL" =>
            {
                let sql = self.script(
                    params["hiveSqlScript"]
                        .filled()
                        .unwrap_or(params["rawScript"].text()),
                );
                let engine = kind.trim_end_matches("CLI").to_lowercase();
                self.work.run_sql(
                    sql,
                    &engine.parse().map(Connection::of).unwrap_or_default(),
                    Vec::new(),
                );
            }
            "DATAX" if params["customConfig"] == 1 => {
                let job = self.script(params["json"].text());
                datax::read(self.work, &job, &[]);
            }
            "DATAX" => drop(self.datax_form(&place)),
            "DEPENDENT" | "SUB_PROCESS" | "SUB_WORKFLOW" | "CONDITIONS" | "SWITCH" | "HTTP" => {}
            other => self
                .work
                .opaque(&format!("a task of the type {other} can't be read"), &place),
        }
    }

    /// A task's script is shown as a file of its own, since the export has it on one line.
    fn script(&mut self, written: &str) -> Text {
        let file = SourceFile::new(self.work.name.as_str(), written);
        let mut text = Text::of_file(&file);
        self.work.show(&file);
        for (name, value) in &self.parameters {
            let used = format!("${{{name}}}");
            if text.matches(&used).count() * value.len() < 1 << 20 && text.len() < 4 << 20 {
                text = text.replace(
                    &used,
                    if is_literal_date(value) {
                        "${date}"
                    } else {
                        value
                    },
                );
            }
        }
        for (name, days) in [
            ("system.biz.date", -1),
            ("system.biz.curdate", 0),
            ("system.datetime", 0),
        ] {
            text = text.replace(&format!("${{{name}}}"), &Shift::days(days).to_string());
        }
        let formats: std::collections::BTreeSet<_> = text
            .split("$[")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(']')?.0.to_owned()))
            .take(1_000)
            .collect();
        for (format, shift) in formats
            .iter()
            .filter_map(|format| Some((format, shift_of(format)?)))
        {
            text = text.replace(&format!("$[{format}]"), &shift.to_string());
        }
        text
    }

    fn shell(&mut self, script: &str) {
        let script = self.script(script);
        shell::read(self.work, self.file, script);
    }

    /// A data source is only a number here, which the settings may give a source.
    fn connection(&self, engine: &Value, id: &Value) -> Connection {
        Connection::of_engine(engine.text()).at(&id.scalar(), self.work.project.settings)
    }

    fn datax_form(&mut self, place: &Place) -> Option<()> {
        let params = self.params;
        let query = self.script(params["sql"].text());
        let query = self.work.script(
            query,
            &self.connection(&params["dsType"], &params["dataSource"]),
            Vec::new(),
        );
        let table = self.work.table(
            params["targetTable"].text(),
            &self.connection(&params["dtType"], &params["dataTarget"]),
            place,
        )?;
        self.work.transfer(
            "DataX",
            place,
            Input::Query(query),
            Output::to(table),
            Matching::ByName,
        );
        Some(())
    }

    fn sqoop(&mut self, place: &Place) -> Option<()> {
        let (from, to) = (
            self.params["sourceParams"].unpacked(),
            self.params["targetParams"].unpacked(),
        );
        let (from_kind, to_kind) = (&self.params["sourceType"], &self.params["targetType"]);
        let hive = |side: &Value| Connection::default().in_schema(side["hiveDatabase"].filled());
        let database = self.connection(from_kind, &from["srcDatasource"]);
        let input = match from_kind.text() {
            "HIVE" => Input::Whole(self.work.table(
                from["hiveTable"].text(),
                &hive(&from),
                place,
            )?),
            "HDFS" => Input::Whole(self.folder(&from["exportDir"], place)?),
            _ if from["srcQueryType"].scalar() == "1" => {
                let query = without_conditions(&self.script(from["srcQuerySql"].text()));
                Input::Query(self.work.script(query, &database, Vec::new()))
            }
            _ => match (
                self.work.table(from["srcTable"].text(), &database, place)?,
                from["srcColumns"].filled(),
            ) {
                (table, Some(columns)) => Input::Fields(
                    table,
                    column_names(columns)
                        .into_iter()
                        .map(Field::Named)
                        .collect(),
                ),
                (table, None) => Input::Whole(table),
            },
        };
        let output = match to_kind.text() {
            "HIVE" => Output {
                creates: true,
                overwrites: to["hiveOverWrite"] == true,
                ..Output::to(self.work.table(to["hiveTable"].text(), &hive(&to), place)?)
            },
            "HDFS" => Output {
                creates: true,
                ..Output::to(self.folder(&to["targetPath"], place)?)
            },
            _ => {
                let table = self.work.table(
                    to["targetTable"].text(),
                    &self.connection(to_kind, &to["targetDatasource"]),
                    place,
                )?;
                Output {
                    columns: column_names(to["targetColumns"].text()),
                    ..Output::to(table)
                }
            }
        };
        // A Hive table is exported through HCatalog.
        self.work.transfer(
            "Sqoop",
            place,
            input,
            output,
            if from_kind == "HIVE" {
                Matching::ByName
            } else {
                Matching::ByPosition
            },
        );
        Some(())
    }

    fn folder(&mut self, path: &Value, place: &Place) -> Option<catchment_model::Dataset> {
        let path = self.script(path.text());
        self.work.path(&path, place)
    }
}

/// The inside of `$[yyyyMMdd-1]`, `$[yyyy-MM-dd+7*2]` or `$[add_months(yyyyMMdd,-1)]`.
fn shift_of(format: &str) -> Option<Shift> {
    let product = |factors: &str| {
        factors.split('*').try_fold(1_i32, |product, factor| {
            product.checked_mul(factor.trim().parse().ok()?)
        })
    };
    if !format.contains("yy") || !format.contains("dd") {
        return None;
    }
    if let Some((function, arguments)) = format.split_once('(') {
        let months = product(arguments.trim_end_matches(')').rsplit(',').next()?)
            .filter(|_| function == "add_months")?;
        return Some(Shift { months, days: 0 });
    }
    let offset = format
        .trim_start_matches(|c: char| c.is_ascii_alphabetic())
        .rsplit(|c: char| c.is_ascii_alphabetic())
        .next()?;
    Some(Shift::days(if offset.is_empty() || offset.contains('/') {
        0
    } else {
        product(offset)?
    }))
}
