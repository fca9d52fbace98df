//! A stored view's query, made to stand in the place of its name.

use std::ops::Range;

use catchment_model::{Catalog, Dataset, Definition, Name, Place};

use crate::access::AccessLog;
use crate::resolve::is_default_name;
use crate::{Analyzer, Script};

/// A `CREATE VIEW` of a script.
pub(crate) struct ViewText {
    pub view: Dataset,
    pub place: Place,
    /// The bytes of its query.
    pub query: Range<usize>,
    /// The names that the query itself gives its columns.
    pub outputs: Vec<Name>,
}

/// The query by which `script` made this very definition. It names each table with its schema and
/// each column as the view does, so that it means the same inside any statement of its source.
///
/// Use it on a thread with [`STACK_SIZE`](crate::STACK_SIZE).
pub fn view_query(script: &Script, catalog: &dyn Catalog, view: &Definition) -> Option<String> {
    let mut analyzer = Analyzer::new(catalog);
    analyzer.job.access = Some(AccessLog::default());
    analyzer.run(script);
    let mut log = analyzer.job.access.take()?;
    let is_it = |text: &&ViewText| text.view == view.dataset && text.place == view.place;
    let ViewText { query, outputs, .. } = log.views.iter().rfind(is_it)?;

    log.scans.retain(|scan| {
        query.contains(&scan.name.start) && !script.text[scan.name.clone()].contains('.')
    });
    log.scans.sort_by_key(|scan| scan.name.start);
    log.scans.dedup_by_key(|scan| scan.name.start);
    let quoted = |name: &str| crate::access::quoted(script.dialect, name);
    let (mut text, mut copied) = (String::new(), query.start);
    for scan in &log.scans {
        text.extend([
            &script.text[copied..scan.name.start],
            &quoted(&scan.dataset.schema),
            ".",
        ]);
        copied = scan.name.start;
    }
    text.push_str(script.text[copied..query.end].trim_end());

    let names = view.columns.iter().map(|column| &column.name);
    if names.clone().eq(outputs) {
        return Some(text);
    }
    // Each engine has its own name for an expression that was given none.
    let is_named = |name: &Name| {
        !is_default_name(name) && outputs.iter().filter(|other| *other == name).count() == 1
    };
    (outputs.len() == view.columns.len() && outputs.iter().all(is_named)).then(|| {
        let items: Vec<_> = outputs
            .iter()
            .zip(names)
            .map(|(own, name)| format!("{} AS {}", quoted(own), quoted(name)))
            .collect();
        format!(
            "SELECT {} FROM ({text}\n) {}",
            items.join(", "),
            quoted(&view.dataset.name)
        )
    })
}
