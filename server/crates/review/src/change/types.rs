//! What a change of a column's type loses.

use std::collections::BTreeSet;

#[derive(Clone, Copy)]
enum Range {
    /// Digits before and after the point.
    Exact(u32, u32),
    /// Significant digits.
    Float(u32),
    /// Characters.
    Text(u32),
    Time {
        has_clock: bool,
    },
}

fn range(data_type: &str) -> Option<Range> {
    let mut words = data_type
        .split([' ', '(', ')', ','])
        .filter(|w| !w.is_empty());
    let name = words.next()?;
    let mut sizes = words.map_while(|size| size.parse::<u32>().ok());
    let (size, scale) = (sizes.next(), sizes.next().unwrap_or(0));
    Some(match name {
        "boolean" | "bool" => Range::Exact(1, 0),
        "tinyint" | "byte" => Range::Exact(3, 0),
        "smallint" | "short" => Range::Exact(5, 0),
        "mediumint" => Range::Exact(7, 0),
        "int" | "integer" => Range::Exact(10, 0),
        "bigint" | "long" => Range::Exact(19, 0),
        "decimal" | "numeric" => Range::Exact(size.unwrap_or(10).saturating_sub(scale), scale),
        "float" | "real" => Range::Float(7),
        "double" => Range::Float(15),
        "char" | "varchar" | "nvarchar" | "varchar2" => Range::Text(size.unwrap_or(u32::MAX)),
        "string" | "text" | "mediumtext" | "longtext" => Range::Text(u32::MAX),
        "date" => Range::Time { has_clock: false },
        "timestamp" | "datetime" => Range::Time { has_clock: true },
        _ => return None,
    })
}

/// Whether some value of the old type has no equal in the new one.
pub fn is_narrowed(old: &str, new: &str) -> bool {
    use Range::*;
    match range(old).zip(range(new)) {
        Some((Exact(whole, scale), Exact(new_whole, new_scale))) => {
            new_whole < whole || new_scale < scale
        }
        Some((Exact(whole, scale), Float(digits) | Text(digits))) => digits < whole + scale,
        Some((Float(old), Float(new) | Text(new)) | (Text(old), Text(new))) => new < old,
        Some((Time { has_clock }, Time { has_clock: keeps })) => has_clock && !keeps,
        Some((Time { .. }, Text(length))) => length < 10,
        Some(_) => true,
        None => false,
    }
}

/// The names of struct fields, at any depth, that only the old type has.
pub fn lost_fields<'t>(old: &'t str, new: &'t str) -> BTreeSet<&'t str> {
    let fields = |data_type: &'t str| -> BTreeSet<_> {
        let members = data_type.split(['<', ',']);
        let names = members.filter_map(|member| member.split_once(':'));
        names
            .map(|(name, _)| name.trim_matches([' ', '`']))
            .collect()
    };
    &fields(old) - &fields(new)
}
