//! Seeded queries that Spark accepts, over tables of integers with names in common.

use fastrand::Rng;

pub const TABLES: [(&str, &[&str]); 3] = [
    ("t", &["a", "b", "c"]),
    ("u", &["a", "d", "e"]),
    ("v", &["b", "d", "f", "g"]),
];

pub struct Query {
    pub sql: String,
    pub columns: Vec<String>,
}

/// One seed gives one query, whatever `prefix` its aliases have.
pub fn query(seed: u64, prefix: &str) -> Query {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        prefix,
        aliases: 0,
        ctes: Vec::new(),
    };
    let width = generator.rng.usize(1..=4);
    generator.query(3, width)
}

struct Generator<'a> {
    rng: Rng,
    prefix: &'a str,
    aliases: usize,
    /// The CTEs in scope, with their columns.
    ctes: Vec<(String, Vec<String>)>,
}

/// A `FROM`, and the ways to name its columns.
struct From {
    sql: String,
    columns: Vec<String>,
}

impl Generator<'_> {
    fn alias(&mut self) -> String {
        self.aliases += 1;
        format!("{}{}", self.prefix, self.aliases)
    }

    fn aliases(&mut self, count: usize) -> Vec<String> {
        (0..count).map(|_| self.alias()).collect()
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn query(&mut self, depth: u32, width: usize) -> Query {
        match if depth == 0 { 0 } else { self.rng.u8(..9) } {
            5 => {
                let (left, right) = (self.query(depth - 1, width), self.query(depth - 1, width));
                let operator = self.pick(&["UNION ALL", "UNION", "INTERSECT", "EXCEPT"]);
                Query {
                    sql: format!("({}) {operator} ({})", left.sql, right.sql),
                    columns: left.columns,
                }
            }
            6 => {
                let (name, inner_width) = (self.alias(), self.rng.usize(1..=3));
                let inner = self.query(depth - 1, inner_width);
                let columns = self.aliases(inner_width);
                let with = format!("WITH {name} ({}) AS ({})", columns.join(", "), inner.sql);
                self.ctes.push((name, columns));
                let body = self.select(depth - 1, width);
                self.ctes.pop();
                Query {
                    sql: format!("{with} {}", body.sql),
                    ..body
                }
            }
            7 => {
                let (inner, name) = (self.query(depth - 1, width), self.alias());
                let star = self.pick(&["*".to_owned(), format!("{name}.*")]);
                Query {
                    sql: format!("SELECT {star} FROM ({}) {name}", inner.sql),
                    ..inner
                }
            }
            _ => self.select(depth, width),
        }
    }

    fn select(&mut self, depth: u32, width: usize) -> Query {
        let from = self.from(depth);
        let columns = self.aliases(width);
        let key = (self.rng.u8(..4) == 0).then(|| self.pick(&from.columns));
        let items: Vec<_> = columns
            .iter()
            .map(|alias| format!("{} AS {alias}", self.item(&from.columns, key.as_deref())))
            .collect();
        let mut sql = format!("SELECT {} FROM {}", items.join(", "), from.sql);
        match self.rng.u8(..6) {
            0 => sql += &format!(" WHERE {} > 0", self.expr(&from.columns, 1)),
            1 => {
                sql += &format!(
                    " WHERE {} IN ({})",
                    self.pick(&from.columns),
                    self.query(0, 1).sql
                )
            }
            _ => {}
        }
        if let Some(key) = key {
            sql += &format!(
                " GROUP BY {key}{}",
                self.pick(&["", " WITH ROLLUP", " HAVING count(*) > 1"])
            );
        }
        Query { sql, columns }
    }

    fn item(&mut self, columns: &[String], key: Option<&str>) -> String {
        let [value, other] = [2, 0].map(|depth| self.expr(columns, depth));
        match (key, self.rng.u8(..8)) {
            (Some(key), 0..=2) => key.to_owned(),
            (Some(_), 3) => "count(*)".to_owned(),
            (Some(_), 4) => format!("max({value}) FILTER (WHERE {other} > 0)"),
            (Some(_), _) => format!("{}({value})", self.pick(&["sum", "min", "count"])),
            (None, 0) => format!(
                "sum({value}) OVER (PARTITION BY {other} ORDER BY {})",
                self.pick(columns)
            ),
            (None, 1) => format!("(SELECT max(g) FROM v) + {other}"),
            (None, _) => value,
        }
    }

    fn expr(&mut self, columns: &[String], depth: u32) -> String {
        if depth == 0 || self.rng.bool() {
            return self.pick(columns);
        }
        let [x, y, z] = [(); 3].map(|()| self.expr(columns, depth - 1));
        match self.rng.u8(..9) {
            0 => format!("({x} + {y})"),
            1 => format!("CASE WHEN {x} > 0 THEN {y} ELSE {z} END"),
            2 => format!("if({x} BETWEEN 1 AND {y}, {z}, 0)"),
            3 => format!("coalesce({x}, {y})"),
            4 => format!("CAST({x} AS bigint)"),
            5 => format!("array({x}, {y})[0]"),
            6 => format!("nullif({x}, {y})"),
            7 => format!("map(1, {x})[CAST({y} AS int)]"),
            _ => "abs(-7)".to_owned(),
        }
    }

    fn relation(&mut self, depth: u32) -> (String, String, Vec<String>) {
        let (source, columns) = match self.rng.u8(..4) {
            0 | 1 if depth > 0 => {
                let width = self.rng.usize(1..=3);
                let inner = self.query(depth - 1, width);
                (format!("({})", inner.sql), inner.columns)
            }
            2 | 3 if !self.ctes.is_empty() => self.pick(&self.ctes.clone()),
            _ => {
                let (table, columns) = self.pick(&TABLES);
                (
                    table.to_owned(),
                    columns.iter().map(ToString::to_string).collect(),
                )
            }
        };
        let alias = self.alias();
        (format!("{source} {alias}"), alias, columns)
    }

    fn from(&mut self, depth: u32) -> From {
        let qualified = |alias: &str, names: &[String]| -> Vec<String> {
            names.iter().map(|name| format!("{alias}.{name}")).collect()
        };
        let (mut sql, alias, mut bare) = self.relation(depth);
        let mut columns = qualified(&alias, &bare);
        if self.rng.bool() {
            let (right, alias, names) = self.relation(depth);
            let kind = self.pick(&["", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI"]);
            let key = names
                .iter()
                .find(|name| bare.contains(name))
                .filter(|_| self.rng.bool())
                .cloned();
            let constraint = match &key {
                Some(key) => format!("USING ({key})"),
                None => format!("ON {} = {alias}.{}", self.pick(&columns), self.pick(&names)),
            };
            sql += &format!(" {kind} JOIN {right} {constraint}");
            if !kind.contains(' ') {
                columns.extend(qualified(&alias, &names));
                let both = [bare, names].concat();
                bare = both
                    .iter()
                    .filter(|name| both.iter().filter(|other| other == name).count() == 1)
                    .cloned()
                    .collect();
                columns.retain(|column| {
                    key.as_ref()
                        .is_none_or(|key| !column.ends_with(&format!(".{key}")))
                });
                bare.extend(key);
            }
        }
        columns.extend(bare);
        if self.rng.u8(..6) == 0 {
            let [view, element] = [(); 2].map(|()| self.alias());
            sql += &format!(
                " LATERAL VIEW explode(array({}, {})) {view} AS {element}",
                self.pick(&columns),
                self.pick(&columns)
            );
            columns.push(element);
        }
        From { sql, columns }
    }
}
