//! What a change of a column's type loses.

use catchment_sql::field_type;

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

/// The first field on a path such as `$.a.b` that only the old type has.
pub fn lost_field<'p>(old: &str, new: &str, path: &'p str) -> Option<&'p str> {
    let (mut old, mut new) = (old.to_owned(), new.to_owned());
    for field in path.split('.').skip(1) {
        old = field_type(without_arrays(&old), field)?;
        match field_type(without_arrays(&new), field) {
            Some(inner) => new = inner,
            None => return Some(field),
        }
    }
    None
}

/// A path has no steps for the elements of arrays.
fn without_arrays(mut data_type: &str) -> &str {
    while let Some(inner) = data_type.trim().strip_prefix("array").and_then(|rest| {
        rest.trim_start()
            .strip_prefix(['<', '('])?
            .strip_suffix(['>', ')'])
    }) {
        data_type = inner;
    }
    data_type
}
