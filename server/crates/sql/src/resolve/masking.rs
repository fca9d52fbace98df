//! Whether a call hides its arguments. Where that is not sure, it does not.

use catchment_model::Masking;

use crate::syntax::ast::Expr;

/// The most characters that a masked value may show at each end: an ID number's region code.
const SHOWN: i64 = 6;
/// The fewest characters that must be hidden between the two ends.
const HIDDEN: i64 = 3;

pub fn of_call(name: &str, arguments: &[Expr]) -> Option<Masking> {
    let is_masked = match (name, arguments) {
        (
            "md5" | "sha" | "sha1" | "sha2" | "sha256" | "sha512" | "sm3" | "hash" | "xxhash64"
            | "crc32" | "mask_hash" | "hashbytes" | "standard_hash" | "farm_fingerprint"
            | "cityhash64" | "siphash64" | "murmur_hash",
            _,
        ) => return Some(Masking::Hashed),
        (
            "mask" | "mask_show_first_n" | "mask_show_last_n" | "mask_first_n" | "mask_last_n",
            [_],
        ) => true,
        ("mask", [_, replacements @ ..]) => replacements
            .iter()
            .all(|with| matches!(with, Expr::Text(_))),
        ("mask_show_first_n" | "mask_show_last_n", [_, Expr::Integer(shown), ..]) => {
            *shown <= SHOWN
        }
        ("mask_first_n" | "mask_last_n", [_, Expr::Integer(hidden), ..]) => *hidden >= HIDDEN,
        ("regexp_replace", [_, Expr::Text(pattern), with]) => {
            is_stars(with) && matches_any_digits(pattern) && !keeps_all_groups(pattern, with)
        }
        ("overlay", [_, with, ..]) | ("insert" | "stuff", [_, _, _, with]) => is_stars(with),
        ("concat", parts) => shows_only_ends(parts),
        ("concat_ws", [_, parts @ ..]) => shows_only_ends(parts),
        _ => false,
    };
    is_masked.then_some(Masking::Masked)
}

fn is_stars(expr: &Expr) -> bool {
    match expr {
        Expr::Text(text) => text.contains('*') || text.to_ascii_lowercase().contains("xxx"),
        Expr::Call(call) => {
            matches!(&*call.name, "repeat" | "rpad" | "lpad")
                && call
                    .arguments
                    .iter()
                    .all(|part| matches!(part, Expr::Text(_) | Expr::Integer(_)))
                && call.arguments.iter().any(is_stars)
        }
        _ => false,
    }
}

fn matches_any_digits(pattern: &str) -> bool {
    ["\\d", "\\w", "[0-9]", ".{", ".*", ".+"]
        .iter()
        .any(|class| pattern.contains(class))
}

/// Whether the pattern is nothing but groups, and the replacement puts each of them back.
fn keeps_all_groups(pattern: &str, replacement: &Expr) -> bool {
    let Expr::Text(replacement) = replacement else {
        return false;
    };
    let groups = pattern.matches('(').count();
    let inner = pattern.trim_start_matches('^').trim_end_matches('$');
    let is_all_groups =
        inner.starts_with('(') && inner.ends_with(')') && inner.matches(")(").count() + 1 == groups;
    let is_kept = |group: usize| {
        ["$", "\\"]
            .iter()
            .any(|mark| replacement.contains(&format!("{mark}{group}")))
    };
    is_kept(0) || is_all_groups && (1..=groups).all(is_kept)
}

/// `concat(substr(phone, 1, 3), '****', substr(phone, 8))` and its kin.
fn shows_only_ends(parts: &[Expr]) -> bool {
    let (mut head, mut tail_start) = (0, i64::MAX);
    for part in parts
        .iter()
        .filter(|part| !matches!(part, Expr::Text(_)) && !is_stars(part))
    {
        match end_shown(part) {
            Some(End::Head(length)) => head = head.max(length),
            Some(End::From(start)) => tail_start = tail_start.min(start),
            Some(End::Tail) => {}
            None => return false,
        }
    }
    parts.iter().any(is_stars) && tail_start > head + HIDDEN
}

enum End {
    Head(i64),
    /// All from this position on.
    From(i64),
    Tail,
}

fn end_shown(part: &Expr) -> Option<End> {
    let call = match part {
        Expr::Call(call) => call,
        // The domain of an address: `split(email, '@')[1]`.
        Expr::Element(pieces, index) => {
            let is_at_sign = matches!(&**pieces, Expr::Call(call) if call.name == "split" && matches!(&call.arguments[..], [_, Expr::Text(at)] if at == "@"));
            return (is_at_sign && matches!(**index, Expr::Integer(1))).then_some(End::Tail);
        }
        _ => return None,
    };
    match (&*call.name, call.arguments.get(1..)?) {
        ("substr", [Expr::Integer(0 | 1), Expr::Integer(length)])
        | ("left", [Expr::Integer(length)]) => (*length <= SHOWN).then_some(End::Head(*length)),
        ("substr", [Expr::Integer(start), ..]) if *start < 0 => {
            (-start <= SHOWN).then_some(End::Tail)
        }
        ("substr", [Expr::Integer(start), ..]) => Some(End::From(*start)),
        ("right", [Expr::Integer(length)]) => (*length <= SHOWN).then_some(End::Tail),
        ("substring_index", [Expr::Text(at), Expr::Integer(-1)])
        | ("split_part", [Expr::Text(at), Expr::Integer(2)]) => (at == "@").then_some(End::Tail),
        _ => None,
    }
}
