//! Flume, Maxwell and Canal: what flows from where to where, as whole records.

use catchment_model::{Dataset, Place};
use catchment_sql::Dialect;

use super::properties::Properties;
use crate::read::{Project, Work};
use crate::tools::Connection;
use crate::{Input, Matching, Output, SourceFile};

pub(super) fn read<'p>(project: &'p Project<'p>, file: &SourceFile) -> Option<Work<'p>> {
    let properties = Properties::parse(&file.text);
    let mut work = Work::of_file(project, file);
    let agents: Vec<_> = properties
        .0
        .keys()
        .filter_map(|key| key.strip_suffix(".channels"))
        .filter(|agent| !agent.contains('.'))
        .collect();
    if !agents.is_empty() {
        agents.into_iter().for_each(|name| {
            Agent {
                name,
                properties: &properties,
                file,
            }
            .read(&mut work)
        });
    } else if properties.get("producer") == Some("kafka") {
        maxwell(&mut work, &properties, file);
    } else if properties.get("canal.instance.filter.regex").is_some() {
        canal(&mut work, &properties, file);
    } else {
        return None;
    }
    Some(work)
}

struct Agent<'a> {
    name: &'a str,
    properties: &'a Properties,
    file: &'a SourceFile,
}

impl Agent<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.properties.get(&format!("{}.{key}", self.name))
    }

    fn names(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.get(key)
            .unwrap_or_default()
            .split([' ', '\t', ','])
            .filter(|name| !name.is_empty())
    }

    fn place(&self, component: &str) -> Place {
        Place::at(
            self.file.path.clone(),
            self.properties
                .line(&format!("{}.{component}.type", self.name)),
        )
    }

    fn read(&self, work: &mut Work<'_>) {
        for channel in self.names("channels") {
            let sources = self
                .names("sources")
                .map(|source| format!("sources.{source}"));
            let sources = sources.filter(|source| {
                self.names(&format!("{source}.channels"))
                    .any(|own| own == channel)
            });
            let mut inputs: Vec<_> = sources
                .flat_map(|source| self.datasets(work, &source))
                .collect();
            // A Kafka channel is a topic like any other, and needs neither source nor sink.
            let own = format!("channels.{channel}");
            let topics = self.datasets(work, &own);
            if !topics.is_empty() {
                copy(
                    work,
                    "Flume",
                    &self.place(&own),
                    &std::mem::replace(&mut inputs, topics.clone()),
                    &topics,
                );
            }
            let sinks = self.names("sinks").map(|sink| format!("sinks.{sink}"));
            for sink in sinks.filter(|sink| self.get(&format!("{sink}.channel")) == Some(channel)) {
                let outputs = self.datasets(work, &sink);
                if inputs.is_empty() && !outputs.is_empty() {
                    work.opaque(
                        "what this sink's source reads is not known",
                        &self.place(&sink),
                    );
                }
                copy(work, "Flume", &self.place(&sink), &inputs, &outputs);
            }
        }
    }

    /// What a source reads, or a sink writes.
    fn datasets(&self, work: &mut Work<'_>, component: &str) -> Vec<Dataset> {
        let place = self.place(component);
        let get = |key: &str| self.get(&format!("{component}.{key}"));
        let kind = get("type").unwrap_or_default().to_lowercase();
        let files = |work: &mut Work<'_>, path: &str| work.path(&format!("file://{path}"), &place);
        match kind.rsplit('.').next().unwrap_or_default() {
            "kafkasource" | "kafkachannel" | "kafkasink" => {
                let topics = get("kafka.topics")
                    .or_else(|| get("kafka.topic"))
                    .or_else(|| get("topic"));
                topics
                    .unwrap_or_default()
                    .split(',')
                    .filter(|topic| !topic.is_empty())
                    .filter_map(|topic| work.topic(topic, &place))
                    .collect()
            }
            "taildir" => self
                .names(&format!("{component}.filegroups"))
                .filter_map(|group| files(work, get(&format!("filegroups.{group}"))?))
                .collect(),
            "spooldir" => get("spoolDir")
                .and_then(|path| files(work, path))
                .into_iter()
                .collect(),
            "exec" => get("command")
                .and_then(|command| {
                    files(
                        work,
                        command
                            .rsplit(' ')
                            .next()
                            .filter(|path| path.starts_with('/'))?,
                    )
                })
                .into_iter()
                .collect(),
            "hdfs" => get("hdfs.path")
                .and_then(|path| work.path(path, &place))
                .into_iter()
                .collect(),
            "hive" => get("hive.table")
                .and_then(|table| {
                    work.table(
                        table,
                        &Connection::default().in_schema(get("hive.database")),
                        &place,
                    )
                })
                .into_iter()
                .collect(),
            _ => Vec::new(),
        }
    }
}

fn copy(work: &mut Work<'_>, tool: &str, place: &Place, inputs: &[Dataset], outputs: &[Dataset]) {
    for (input, output) in inputs
        .iter()
        .flat_map(|input| outputs.iter().map(move |output| (input, output)))
    {
        work.transfer(
            tool,
            place,
            Input::Whole(input.clone()),
            Output::to(output.clone()),
            Matching::Records,
        );
    }
}

fn maxwell(work: &mut Work<'_>, properties: &Properties, file: &SourceFile) {
    let place = Place::at(file.path.clone(), properties.line("kafka_topic"));
    let rules = properties
        .get("filter")
        .unwrap_or_default()
        .split(',')
        .filter_map(|rule| rule.split_once(':'));
    let (included, excluded): (Vec<_>, Vec<_>) =
        rules.partition(|(verb, _)| verb.trim() == "include");
    // Whatever is not excluded is sent.
    let rest = excluded
        .iter()
        .all(|(_, tables)| tables.trim() != "*.*")
        .then_some("*.*");
    let tables: Vec<_> = included
        .iter()
        .map(|(_, tables)| tables.trim().to_owned())
        .chain(rest.map(str::to_owned))
        .collect();
    let address = format!(
        "{}:{}",
        properties.get("host").unwrap_or_default(),
        properties.get("port").unwrap_or("3306")
    );
    changes(
        work,
        "Maxwell",
        &address,
        &tables,
        properties.get("kafka_topic").unwrap_or("maxwell"),
        &place,
    );
}

fn canal(work: &mut Work<'_>, properties: &Properties, file: &SourceFile) {
    let place = Place::at(
        file.path.clone(),
        properties.line("canal.instance.filter.regex"),
    );
    let patterns = properties
        .get("canal.instance.filter.regex")
        .unwrap_or_default()
        .split(',');
    let tables: Vec<_> = patterns
        .map(|pattern| pattern.trim().replace('\\', ""))
        .collect();
    match properties.get("canal.mq.topic") {
        Some(topic) => changes(
            work,
            "Canal",
            properties
                .get("canal.instance.master.address")
                .unwrap_or_default(),
            &tables,
            topic,
            &place,
        ),
        None => work.opaque(
            "Canal sends its changes to a client, which can't be read",
            &place,
        ),
    }
}

/// The changes of MySQL's tables, sent to a topic as JSON that names their columns.
fn changes(
    work: &mut Work<'_>,
    tool: &str,
    address: &str,
    tables: &[String],
    topic: &str,
    place: &Place,
) {
    let database = Connection::of(Dialect::MySql).at(address, work.project.settings);
    for name in tables {
        if name.matches('.').count() != 1
            || !name
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'))
        {
            work.opaque(
                &format!(
                    "{tool} sends the tables that match {name} to {topic}, without naming them"
                ),
                place,
            );
        } else if let Some(table) = work.table(name, &database, place) {
            let topic = topic
                .replace("%{database}", &table.schema)
                .replace("%{table}", &table.name);
            let topic = Vec::from_iter(work.topic(&topic, place));
            copy(work, tool, place, &[table], &topic);
        }
    }
}
