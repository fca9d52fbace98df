//! Masks as SQL. Letters of every script are masked: Hive's own `mask` lets Chinese through.

use crate::Mask;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskDialect {
    /// Also Spark.
    Hive,
    Trino,
    /// Every mask but a custom one gives NULL.
    Other,
}

impl Mask<'_> {
    pub fn is_exemption(&self) -> bool {
        self.kind == "MASK_NONE"
    }
}

/// An expression of the column's own type. A mask that does not fit the type gives NULL.
/// `column` is quoted already, and `data_type` is empty if it is not known.
pub fn mask_sql(
    kind: &str,
    custom: &str,
    column: &str,
    data_type: &str,
    dialect: MaskDialect,
) -> String {
    if kind == "CUSTOM" {
        return custom.replace("{col}", column);
    }
    let base = data_type.split(['(', ' ']).next().unwrap_or_default();
    let masked = match (base, dialect) {
        (_, MaskDialect::Other) => None,
        ("date" | "timestamp", _) if kind == "MASK_DATE_SHOW_YEAR" => Some(match dialect {
            MaskDialect::Trino => format!("date_trunc('year', {column})"),
            _ => format!("CAST(trunc({column}, 'YYYY') AS {base})"),
        }),
        ("string" | "varchar" | "char" | "text" | "", MaskDialect::Hive) => {
            of_text(kind, &format!("CAST({column} AS string)"), dialect)
        }
        ("string" | "text", MaskDialect::Trino) => of_text(kind, column, dialect),
        ("varchar" | "char", MaskDialect::Trino) => {
            let length = data_type
                .split(['(', ')'])
                .nth(1)
                .and_then(|n| n.trim().parse::<u32>().ok());
            let length = length.map_or(String::new(), |length| format!("({length})"));
            let text = of_text(kind, &format!("CAST({column} AS varchar)"), dialect);
            text.map(|text| format!("CAST({text} AS {base}{length})"))
        }
        _ => None,
    };
    // A bare NULL has no type, which Hive refuses in a subquery.
    masked.unwrap_or_else(|| format!("CASE WHEN 1 = 0 THEN {column} END"))
}

fn of_text(kind: &str, text: &str, dialect: MaskDialect) -> Option<String> {
    let is_trino = dialect == MaskDialect::Trino;
    let replace = |text: &str, pattern: &str, by: char| {
        let pattern = pattern.replace('\\', if is_trino { "\\" } else { "\\\\" });
        format!("regexp_replace({text}, '{pattern}', '{by}')")
    };
    Some(match kind {
        "MASK" => {
            let small = replace(text, r"[\p{Ll}\p{Lo}\p{Lm}\p{Lt}]", 'x');
            replace(&replace(&small, r"\p{Lu}", 'X'), r"\p{N}", '0')
        }
        "MASK_SHOW_LAST_4" => replace(text, "(?s).(?=.{4})", 'x'),
        "MASK_SHOW_FIRST_4" => replace(text, "(?s)(?<=.{4}).", 'x'),
        "MASK_HASH" if is_trino => format!("lower(to_hex(sha256(to_utf8({text}))))"),
        "MASK_HASH" => format!("sha2({text}, 256)"),
        "MASK_DATE_SHOW_YEAR" => format!("concat(substr({text}, 1, 4), '-01-01')"),
        _ => return None,
    })
}
