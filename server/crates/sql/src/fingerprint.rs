use crate::Dialect;
use crate::text::{Piece, Scanner, is_word_byte};

/// A script without its spacing, comments, letter case and dates: the same for each day's run.
pub fn fingerprint(text: &str, dialect: Dialect) -> Vec<u8> {
    let mut tokens = Vec::with_capacity(text.len());
    let mut follows_gap = false;
    for (piece, bytes) in Scanner::new(text, dialect) {
        let written = &text.as_bytes()[bytes];
        if piece == Piece::Gap {
            follows_gap = true;
            continue;
        }
        let would_join =
            tokens.last().is_some_and(|b| is_word_byte(*b)) && is_word_byte(written[0]);
        if std::mem::take(&mut follows_gap) && would_join {
            tokens.push(b' ');
        }
        let start = tokens.len();
        push_without_dates(&mut tokens, written);
        if piece != Piece::Quoted {
            tokens[start..].make_ascii_lowercase();
        }
    }
    while tokens.pop_if(|last| *last == b';').is_some() {}
    tokens
}

fn push_without_dates(tokens: &mut Vec<u8>, text: &[u8]) {
    let mut at = 0;
    while at < text.len() {
        // A date within a name, such as `tmp_20240501`, makes another table.
        let starts_word = at == 0 || !is_word_byte(text[at - 1]);
        if let Some(length) = date_length(&text[at..]).filter(|_| starts_word) {
            tokens.extend_from_slice(b"${date}");
            at += length;
        } else {
            tokens.push(text[at]);
            at += 1;
        }
    }
}

/// The length of the `2024-05-01` or `20240501` that starts a text. `9999-12-31` is no run's date.
fn date_length(text: &[u8]) -> Option<usize> {
    let (month, length) = match text {
        [b'2', b'0', b'0'..=b'9', b'0'..=b'9', rest @ ..] => match rest {
            [
                b'-' | b'/',
                m @ b'0'..=b'1',
                n,
                b'-' | b'/',
                b'0'..=b'3',
                b'0'..=b'9',
                ..,
            ] => ([*m, *n], 10),
            [m @ b'0'..=b'1', n, b'0'..=b'3', b'0'..=b'9', ..] => ([*m, *n], 8),
            _ => return None,
        },
        _ => return None,
    };
    let is_month = month[1].is_ascii_digit() && (*b"01"..=*b"12").contains(&month);
    let ends_word = text.get(length).is_none_or(|next| !is_word_byte(*next));
    (is_month && ends_word).then_some(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_same(a: &str, b: &str) -> bool {
        fingerprint(a, Dialect::Hive) == fingerprint(b, Dialect::Hive)
    }

    #[test]
    fn layout_and_dates_make_no_new_version() {
        assert!(is_same(
            "SELECT a , b FROM t -- daily\r\n WHERE dt = '2024-05-01' AND d=20240501;",
            "select a,b from t where dt='2024-06-30' and d = 20240630"
        ));
    }

    #[test]
    fn names_strings_and_far_dates_do() {
        assert!(!is_same("select a b from t", "select ab from t"));
        assert!(!is_same("select 'A'", "select 'a'"));
        assert!(!is_same(
            "select * from t_20240501",
            "select * from t_20240502"
        ));
        assert!(!is_same("select '9999-12-31'", "select '2024-05-01'"));
    }
}
