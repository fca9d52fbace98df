//! Passwords of connections. Only their names are stored.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

const FOLDER_VARIABLE: &str = "CATCHMENT_SECRETS";

/// It has no `Debug`, `Display` or `Serialize`, so that it can't be logged or sent by mistake.
pub struct Secret(String);

impl Secret {
    /// The variable `CATCHMENT_SECRET_<NAME>`, or else the file `name` in `$CATCHMENT_SECRETS`.
    ///
    /// No other variable or file can be named: whoever defines a connection also chooses the host
    /// that receives the value.
    pub fn read(name: &str) -> Result<Self> {
        Self::check_name(name)?;
        let variable = format!("CATCHMENT_SECRET_{}", name.to_uppercase());
        if let Ok(value) = env::var(&variable) {
            return Ok(Self(value));
        }
        let Some(folder) = env::var_os(FOLDER_VARIABLE) else {
            bail!("the server has neither {variable} nor {FOLDER_VARIABLE} in its environment");
        };
        let text = fs::read_to_string(Path::new(&folder).join(name)).with_context(|| {
            format!("{variable} is not set, and `{name}` in ${FOLDER_VARIABLE} can't be read")
        })?;
        let line = text.trim_start_matches('\u{feff}');
        Ok(Self(line.trim_end_matches(['\r', '\n']).to_owned()))
    }

    pub fn check_name(name: &str) -> Result<()> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_';
        ensure!(
            !name.is_empty() && name.chars().all(is_allowed),
            "`secret` is the name of a password, in letters, digits and `_`, not the password"
        );
        Ok(())
    }

    pub(super) fn reveal(&self) -> &str {
        &self.0
    }
}
