//! A review for a terminal, a pull request, and code scanning.

use std::collections::BTreeSet;
use std::io::{self, Write};

use catchment_jobs::counted;
use catchment_model::DatasetKind;
use catchment_review::{Action, Change, Concern, Reached, Review};

use crate::cli::print::{self, Remark, printable, shortened};
use crate::spreadsheet::word;

const NAMES_SHOWN: usize = 6;
/// Five sections of this size fit into the 65,536 characters of a comment on GitHub.
const SECTION_BYTES: usize = 12_000;

fn verdict(review: &Review) -> String {
    let Review {
        breaks, warnings, ..
    } = review;
    let counts = [
        (breaks.len(), "break"),
        (warnings.len(), "warning"),
        (changes(review).len(), "change"),
    ];
    if counts.iter().all(|(count, _)| *count == 0) {
        return "No change to any table, column or edge".into();
    }
    let counts = counts.map(|(count, noun)| counted(count, noun)).join(", ");
    format!(
        "{counts}, reaching {}",
        counted(review.reaches.len(), "dataset")
    )
}

fn listed(names: &BTreeSet<impl AsRef<str>>) -> String {
    let shown = Vec::from_iter(names.iter().take(NAMES_SHOWN).map(AsRef::as_ref)).join(", ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Each change as its action, its asset and the rest. A table that came or went stands for its columns.
fn changes(review: &Review) -> Vec<[String; 3]> {
    let is_whole = |c: &&Change| c.column.is_none() && c.action <= Action::Removed;
    let wholes = BTreeSet::from_iter(review.changes.iter().filter(is_whole).map(|c| &c.dataset));
    let row = |change: &Change| {
        let sides = [&change.before, &change.after];
        let is_value = change.action == Action::Recomputed && change.column.is_some();
        let shown = sides.map(|side| side.as_deref().or(is_value.then_some("no column")));
        let values = Vec::from_iter(shown.into_iter().flatten().map(shortened));
        let mut details = Vec::from_iter(Some(values.join(" -> ")).filter(|text| !text.is_empty()));
        for (label, sources) in [
            ("now from", &change.sources_added),
            ("no longer from", &change.sources_removed),
        ] {
            details.extend((!sources.is_empty()).then(|| format!("{label} {}", listed(sources))));
        }
        if details.is_empty() && change.action == Action::Recomputed {
            details.push("its conditions or constants differ".into());
        }
        [word(change.action), change.asset(), details.join("; ")]
    };
    let shown = review
        .changes
        .iter()
        .filter(|c| c.column.is_none() || !wholes.contains(&c.dataset));
    shown.map(row).collect()
}

/// Its name, its kind, what of it is reached, and its owners.
fn reach(reached: &Reached) -> [String; 4] {
    let rows = (reached.rows && reached.kind != DatasetKind::Dashboard).then(|| "its rows".into());
    let columns = (!reached.columns.is_empty()).then(|| listed(&reached.columns));
    let parts = Vec::from_iter(columns.into_iter().chain(rows)).join("; ");
    [
        reached.dataset.clone(),
        word(reached.kind),
        parts,
        listed(&reached.owners),
    ]
}

fn with_remarks<T>(review: &Review, take: impl FnOnce(Vec<Remark>) -> T) -> T {
    let warnings = review.warnings.iter().map(|concern| ("warning", concern));
    let concerns = warnings.chain(review.breaks.iter().map(|concern| ("error", concern)));
    let concerns =
        Vec::from_iter(concerns.map(|(level, concern)| (level, word(concern.kind), concern)));
    let remarks = concerns.iter().map(|(level, rule, concern)| Remark {
        level,
        rule,
        message: &concern.message,
        place: &concern.place,
        excerpt: &concern.excerpt,
        highlight: concern.highlight,
        remedy: "",
    });
    take(remarks.collect())
}

/// The gravest comes last, where a terminal leaves it in sight.
pub fn text(review: &Review, out: &mut dyn Write) -> io::Result<()> {
    let changes = changes(review)
        .into_iter()
        .map(|[action, asset, details]| format!("{action:11}{asset}  {details}"));
    let reaches = review
        .reaches
        .iter()
        .map(reach)
        .map(|[name, kind, parts, owners]| {
            let owners = if owners.is_empty() {
                owners
            } else {
                format!("  (owned by {owners})")
            };
            format!("{kind:11}{name}  {parts}{owners}")
        });
    let sections = [
        ("Changes", Vec::from_iter(changes)),
        ("Downstream", Vec::from_iter(reaches)),
        (
            "Not checked in full (`catchment analyze` says why)",
            review.incomplete_jobs.clone(),
        ),
        (
            "The server could not be asked",
            Vec::from_iter(review.server_error.clone()),
        ),
    ];
    for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        writeln!(out, "{title}")?;
        for line in lines {
            writeln!(out, "  {}", printable(line.trim_end()))?;
        }
        writeln!(out)?;
    }
    with_remarks(review, |remarks| {
        remarks.iter().try_for_each(|remark| remark.print(out))
    })?;
    writeln!(out, "{}", verdict(review))
}

pub fn sarif(review: &Review, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    print::json(
        &with_remarks(review, |remarks| print::sarif(remarks, prefix)),
        out,
    )
}

pub fn markdown(review: &Review) -> String {
    let concerns = |concerns: &[Concern]| {
        let row = |c: &Concern| {
            [
                word(c.kind),
                c.place.to_string(),
                c.message.replace('`', ""),
            ]
        };
        Vec::from_iter(concerns.iter().map(row))
    };
    let jobs = review.incomplete_jobs.iter().map(|job| [job.clone()]);
    [
        format!("## Catchment: {}\n", verdict(review)),
        table("Breaks", ["Kind", "Where", "Why"], concerns(&review.breaks)),
        table(
            "Warnings",
            ["Kind", "Where", "Why"],
            concerns(&review.warnings),
        ),
        table("Changes", ["Change", "Asset", "Details"], changes(review)),
        table(
            "Downstream",
            ["Dataset", "Kind", "Reached", "Owners"],
            review.reaches.iter().map(reach).collect(),
        ),
        table("Not checked in full", ["Job"], jobs.collect()),
        table(
            "The server could not be asked",
            ["Why"],
            Vec::from_iter(review.server_error.clone().map(|why| [why])),
        ),
    ]
    .concat()
}

fn table<const N: usize>(title: &str, header: [&str; N], rows: Vec<[String; N]>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut text = format!(
        "\n### {title}\n\n| {} |\n{}|\n",
        header.join(" | "),
        "| --- ".repeat(N)
    );
    for (at, row) in rows.iter().enumerate() {
        let line = format!(
            "| {} |\n",
            row.each_ref().map(|cell| code(cell)).join(" | ")
        );
        if text.len() + line.len() > SECTION_BYTES {
            return format!("{text}\nAnd {} more.\n", rows.len() - at);
        }
        text += &line;
    }
    text
}

/// In a code span, the text of a file can make no link, mention or tag.
fn code(text: &str) -> String {
    match printable(text)
        .replace('`', "'")
        .replace('\\', "＼")
        .replace('|', "\\|")
    {
        text if text.is_empty() => text,
        text => format!("`{text}`"),
    }
}
