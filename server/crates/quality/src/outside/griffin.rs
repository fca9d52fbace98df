//! Griffin's measure JSON → rules. What has no exact equal is left out, with the reason.

use std::collections::BTreeMap;

use serde_json::Value;
use sqlparser::dialect::MySqlDialect;
use sqlparser::tokenizer::{Token, Tokenizer};

use crate::{Check, Reference, Result, Rule, Threshold, TimeFormat, ensure, invalid};

#[derive(Debug, Default)]
pub struct Import {
    pub rules: Vec<Rule>,
    /// The name that each measure would have had, and why it is left out.
    pub left_out: Vec<(String, String)>,
}

pub fn is_measure(document: &Value) -> bool {
    document
        .get(0)
        .unwrap_or(document)
        .get("data.sources")
        .is_some()
}

/// Takes a job, or a list of them. Each rule has the name under which the sink reports it.
pub fn import(document: &Value) -> Import {
    let mut import = Import::default();
    for job in document
        .as_array()
        .map_or(std::slice::from_ref(document), Vec::as_slice)
    {
        let name = text(&job["name"]);
        let mut add = |name: String, made: Result<Rule>| {
            let owner = job["owner"].as_str().map(String::from);
            let description = job["description"].as_str().map(String::from);
            match made {
                Ok(rule) => import.rules.push(Rule {
                    name,
                    owner,
                    description,
                    ..rule
                }),
                Err(why) => import.left_out.push((name, why.0)),
            }
        };
        let (measures, rules) = (
            items(&job["measures"]),
            items(&job["evaluate.rule"]["rules"]),
        );
        for measure in measures {
            add(
                format!("{name}.{}", text(&measure["name"])),
                of_measure(job, measure),
            );
        }
        for (number, rule) in (1..).zip(rules) {
            let name = if number == 1 {
                name.to_owned()
            } else {
                format!("{name}.{number}")
            };
            add(name, of_rule(job, rule));
        }
        if measures.is_empty() && rules.is_empty() {
            add(
                name.to_owned(),
                Err(invalid!("it has neither measures nor rules")),
            );
        }
    }
    import
}

/// The rule for a measure that Griffin goes on running itself, and reports through its sink.
pub fn as_external(rule: Rule) -> Rule {
    let columns = match &rule.check {
        Check::Accuracy { columns, .. } | Check::Completeness { columns, .. } => columns.clone(),
        Check::Schema { types } => types.keys().cloned().collect(),
        _ => Vec::new(),
    };
    let check = Check::External {
        columns,
        daily: rule.is_daily(),
    };
    Rule {
        check,
        partition: None,
        ..rule
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default().trim()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

struct Source {
    name: String,
    table: String,
    partition: Option<String>,
}

impl Source {
    /// The data source of this name or, without one, at this position.
    fn find(job: &Value, name: &Value, position: usize) -> Result<Self> {
        let sources = items(&job["data.sources"]);
        let source = match text(name) {
            "" => sources.get(position),
            name => sources.iter().find(|source| source["name"] == name),
        };
        let source = source.ok_or_else(|| invalid!("a data source is missing"))?;
        let (name, connector) = (text(&source["name"]), source.get("connector"));
        let connector = connector.unwrap_or(&source["connectors"][0]);
        let config = &connector["config"];
        let table = config.get("table.name").unwrap_or(&config["tablename"]);
        ensure!(
            !text(table).is_empty() && source["connectors"].get(1).is_none(),
            "the data source `{name}` is not one table"
        );
        ensure!(
            items(&connector["pre.proc"]).is_empty(),
            "the data source `{name}` has `pre.proc`"
        );
        let filter = Some(text(&config["where"])).filter(|filter| !filter.is_empty());
        Ok(Self {
            name: name.to_owned(),
            table: format!(
                "{}.{}",
                config["database"].as_str().unwrap_or("default"),
                text(table)
            ),
            partition: filter.map(partition).transpose()?,
        })
    }

    fn rule(&self, check: Check) -> Rule {
        Rule {
            partition: self.partition.clone(),
            ..Rule::new("", &self.table, check)
        }
    }

    fn reference(self, columns: Vec<String>) -> Reference {
        Reference {
            table: self.table,
            columns,
            partition: self.partition,
        }
    }
}

/// `dt=#YYYYMMdd#` → `dt='${date:yyyyMMdd}'`.
fn partition(filter: &str) -> Result<String> {
    let mut written = String::new();
    for (at, piece) in filter.split('#').enumerate() {
        if at % 2 == 0 {
            written += piece;
            continue;
        }
        ensure!(
            !piece.contains('H'),
            "it is checked by the hour, and rules are by the day"
        );
        let quote = if written.matches(['\'', '"']).count() % 2 == 1 {
            ""
        } else {
            "'"
        };
        written += &format!("{quote}${{date:{}}}{quote}", piece.replace('Y', "y"));
    }
    Ok(written)
}

fn of_measure(job: &Value, measure: &Value) -> Result<Rule> {
    let (source, config) = (
        Source::find(job, &measure["data.source"], 0)?,
        &measure["config"],
    );
    let expr = &config["expr"];
    let each = |key: &str| {
        items(expr)
            .iter()
            .map(|pair| text(&pair[key]).to_owned())
            .collect::<Vec<_>>()
    };
    Ok(match text(&measure["type"]).to_lowercase().as_str() {
        "accuracy" => source.rule(Check::Accuracy {
            columns: each("source.col"),
            reference: Source::find(job, &config["ref.source"], 1)?.reference(each("ref.col")),
        }),
        "completeness" => source.rule(Check::Completeness {
            columns: Vec::new(),
            condition: Some(text(expr).into()),
        }),
        "duplication" => source.rule(Check::Uniqueness {
            columns: names(text(expr))?,
        }),
        "profiling" => source.rule(Check::Profiling {
            columns: names(text(expr))?,
        }),
        "schemaconformance" => {
            let mut types = BTreeMap::new();
            for (column, name) in each("source.col").into_iter().zip(each("type")) {
                let plain = name.split('(').next().unwrap_or_default().to_lowercase();
                let known = serde_json::from_value(plain.into());
                types.insert(
                    column,
                    known.map_err(|_| invalid!("the type `{name}` is not known"))?,
                );
            }
            source.rule(Check::Schema { types })
        }
        "sparksql" => {
            let check = Check::Sql {
                query: with_sources(job, text(expr))?,
                bad: Some(text(&config["bad.record.definition"]).into()),
                columns: Vec::new(),
            };
            Rule::new("", source.table, check)
        }
        other => return Err(invalid!("the type `{other}` is not known")),
    })
}

/// Gives a query the data sources that it names, as CTEs.
fn with_sources(job: &Value, query: &str) -> Result<String> {
    let words = Vec::from_iter(query.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut tables = Vec::new();
    for name in items(&job["data.sources"])
        .iter()
        .map(|source| &source["name"])
    {
        if words
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text(name)))
        {
            let Source {
                name,
                table,
                partition,
            } = Source::find(job, name, 0)?;
            let filter = partition
                .map(|sql| format!(" WHERE {sql}"))
                .unwrap_or_default();
            tables.push(format!("{name} AS (SELECT * FROM {table}{filter})"));
        }
    }
    Ok(match tables.is_empty() {
        true => query.to_owned(),
        false => format!(
            "WITH {} SELECT * FROM ({query}) measured",
            tables.join(", ")
        ),
    })
}

fn of_rule(job: &Value, rule: &Value) -> Result<Rule> {
    let (details, expression) = (&rule["details"], text(&rule["rule"]));
    ensure!(
        text(&rule["dsl.type"]).eq_ignore_ascii_case("griffin-dsl"),
        "only rules in griffin-dsl are read: write this one as a check of the type `sql`"
    );
    let source = Source::find(job, &details["source"], 0)?;
    Ok(match text(&rule["dq.type"]).to_lowercase().as_str() {
        "accuracy" => {
            let target = Source::find(job, &details["target"], 1)?;
            let (columns, theirs) = pairs(expression, &source.name, &target.name)?;
            let check = Check::Accuracy {
                columns,
                reference: target.reference(theirs),
            };
            let threshold = Threshold {
                metric: "miss".into(),
                min: None,
                max: Some(0.0),
            };
            Rule {
                threshold: Some(threshold),
                ..source.rule(check)
            }
        }
        "completeness" => {
            ensure!(
                items(&rule["error.confs"]).is_empty(),
                "`error.confs` is not read: write a `condition`"
            );
            source.rule(Check::Completeness {
                columns: names(expression)?,
                condition: None,
            })
        }
        "uniqueness" | "distinctness" | "distinct" | "duplicate" => {
            let target = details
                .get("target")
                .map(|name| Source::find(job, name, 1))
                .transpose()?;
            ensure!(
                target
                    .is_none_or(|t| (&t.table, &t.partition) == (&source.table, &source.partition)),
                "it counts one table's keys in another"
            );
            source.rule(Check::Uniqueness {
                columns: names(expression)?,
            })
        }
        "timeliness" => {
            let Ok([begin, end]) = <[String; 2]>::try_from(names(expression)?) else {
                return Err(invalid!("timeliness needs the columns of both times"));
            };
            let threshold = Some(text(&details["threshold"])).filter(|text| !text.is_empty());
            source.rule(Check::Timeliness {
                begin,
                end,
                max_seconds: threshold.map(seconds).transpose()?,
                format: Some(TimeFormat::EpochMilliseconds),
            })
        }
        "profiling" => source.rule(Check::Profiling {
            columns: profiled(expression, &source.name)?,
        }),
        other => return Err(invalid!("the type `{other}` is not known")),
    })
}

fn seconds(duration: &str) -> Result<f64> {
    let time: std::result::Result<jiff::Span, _> = duration.parse();
    let total =
        time.and_then(|span| span.total((jiff::Unit::Second, jiff::civil::date(2000, 1, 1))));
    total.map_err(|_| invalid!("`{duration}` is no length of time"))
}

/// Names and signs, in lower case and without their quotes.
fn words(expression: &str) -> Result<Vec<String>> {
    let tokens = Tokenizer::new(&MySqlDialect {}, expression).tokenize();
    let tokens = tokens.map_err(|error| invalid!("`{expression}` can't be read: {error}"))?;
    let word = |token| match token {
        Token::Whitespace(_) => None,
        Token::Word(word) => Some(word.value.to_lowercase()),
        other => Some(other.to_string()),
    };
    Ok(tokens.into_iter().filter_map(word).collect())
}

/// `a, source.b`.
fn names(expression: &str) -> Result<Vec<String>> {
    let words = words(expression)?;
    let name = |item: &[String]| match item {
        [name] => Ok(name.clone()),
        [_, dot, name] if dot == "." => Ok(name.clone()),
        _ => Err(invalid!("`{expression}` is not a list of columns")),
    };
    words
        .split(|word| word == ",")
        .filter(|_| !words.is_empty())
        .map(name)
        .collect()
}

/// `source.a = target.b AND …`: the source's columns, and the target's.
fn pairs(expression: &str, source: &str, target: &str) -> Result<(Vec<String>, Vec<String>)> {
    let (words, source, target) = (
        words(expression)?,
        source.to_lowercase(),
        target.to_lowercase(),
    );
    let pair = |equation: &[String]| match Vec::from_iter(equation.iter().map(String::as_str))[..] {
        [a, ".", own, "=", b, ".", theirs] | [b, ".", theirs, "=", a, ".", own]
            if a == source && b == target =>
        {
            Ok((own.to_owned(), theirs.to_owned()))
        }
        _ => Err(invalid!("`{expression}` does more than equate columns")),
    };
    words.split(|word| word == "and").map(pair).collect()
}

/// The columns in `count(source.a) AS n, source.b.max()`, whose statistics a profile has.
fn profiled(expression: &str, source: &str) -> Result<Vec<String>> {
    let words = words(expression)?;
    ensure!(
        !words
            .iter()
            .any(|word| ["where", "group", "having"].contains(&word.as_str())),
        "it filters or groups: write it as a check of the type `sql`"
    );
    let named = words
        .windows(3)
        .filter(|three| three[0].eq_ignore_ascii_case(source) && three[1] == ".");
    let mut columns: Vec<_> = named
        .map(|three| three[2].clone())
        .filter(|name| name != "*")
        .collect();
    columns.sort();
    columns.dedup();
    Ok(columns)
}
