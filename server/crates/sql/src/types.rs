//! Nested types, read from their text in any engine's spelling.

use catchment_model::Name;

/// The type that `from_json` is given, which may also be a bare list of columns.
pub fn normalised(schema: &str) -> Name {
    let schema = schema.trim().to_lowercase();
    let is_type = matches!(arguments(&schema).0, "array" | "map" | "struct");
    if is_type {
        schema.into()
    } else {
        format!("struct<{schema}>").into()
    }
}

/// The names and types of `struct<a:int>`, `struct<a int>` or `row(a int)`.
pub fn fields(data_type: &str) -> Vec<(&str, &str)> {
    let (name, members) = arguments(data_type);
    let fields = members
        .into_iter()
        .filter(|_| matches!(name, "struct" | "row" | "tuple"));
    fields
        .filter_map(|field| field.split_once([':', ' ']))
        .map(|(name, inner)| {
            (
                name.trim_matches(['`', '"']),
                inner.trim_start_matches([':', ' ']),
            )
        })
        .collect()
}

/// The type of a struct's field, also within an array, or of a map's values.
pub fn field_type(outer: &str, name: &str) -> Option<String> {
    match arguments(outer) {
        ("array", _) => Some(format!(
            "array<{}>",
            field_type(
                element_type(outer).filter(|inner| arguments(inner).0 != "array")?,
                name
            )?
        )),
        ("map", _) => element_type(outer).map(str::to_owned),
        _ => fields(outer)
            .into_iter()
            .find(|field| field.0.eq_ignore_ascii_case(name))
            .map(|field| field.1.to_owned()),
    }
}

pub fn element_type(collection: &str) -> Option<&str> {
    match arguments(collection) {
        ("array" | "map" | "multiset", members) => members.last().copied(),
        _ => collection.strip_suffix("[]"),
    }
}

/// `map<string,int>` as `map` and `[string, int]`.
pub fn arguments(data_type: &str) -> (&str, Vec<&str>) {
    let Some((name, inner)) = data_type
        .trim()
        .strip_suffix(['>', ')'])
        .and_then(|open| open.split_once(['<', '(']))
    else {
        return (data_type, Vec::new());
    };
    let mut depth = 0;
    let members = inner.split(|c| {
        depth += i32::from(matches!(c, '<' | '(')) - i32::from(matches!(c, '>' | ')'));
        c == ',' && depth == 0
    });
    (name.trim(), members.map(str::trim).collect())
}
