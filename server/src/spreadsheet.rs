//! CSV that spreadsheets open as it is meant.

mod read;

use std::borrow::Cow;
use std::io::{self, Write};

pub use read::{Table, decode};

pub const MEDIA_TYPE: &str = "text/csv; charset=utf-8";

pub struct Sheet<W: Write>(csv::Writer<W>);

impl<W: Write> Sheet<W> {
    pub fn new(mut out: W, header: &[&str]) -> io::Result<Self> {
        // Without a byte order mark, Excel takes UTF-8 for the local encoding.
        out.write_all("\u{feff}".as_bytes())?;
        let mut sheet = Self(csv::Writer::from_writer(out));
        sheet.row(header)?;
        Ok(sheet)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        let mut cells = cells.into_iter();
        // The kind of the error is kept, since a closed pipe is told by it.
        cells
            .try_for_each(|cell| self.0.write_field(&*as_text(cell.as_ref())))
            .and_then(|()| self.0.write_record(None::<&str>))
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(|error| error.into_error())
    }
}

/// A piece of a file that is sent as it is made. Only the first has a header.
pub fn piece(
    header: Option<&[&str]>,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
) -> io::Result<Vec<u8>> {
    let mut sheet = match header {
        Some(header) => Sheet::new(Vec::new(), header)?,
        None => Sheet(csv::Writer::from_writer(Vec::new())),
    };
    rows.into_iter().try_for_each(|row| sheet.row(row))?;
    sheet.finish()
}

/// A spreadsheet would run a cell that begins like a formula.
fn as_text(cell: &str) -> Cow<'_, str> {
    if is_formula(cell) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// Also behind apostrophes, so that reading can tell its own from the text's.
fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start_matches('\'');
    cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r'])
}

/// A variant's name, as JSON spells it.
pub fn word(value: impl serde::Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::String(word)) => word,
        _ => String::new(),
    }
}
