/// What a file is, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Sql,
    Shell,
    Markdown,
    AzkabanJob,
    AzkabanFlow,
    Json,
    Yaml,
    Properties,
    /// Code that is never read, but may move data.
    Program,
    /// Read only if a script uses it, or if it begins as a shell script does.
    Other,
    Unrelated,
}

impl FileKind {
    pub fn of(path: &str) -> Self {
        let name = base_name(path);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        match extension.to_ascii_lowercase().as_str() {
            "sql" | "hql" | "hiveql" | "ddl" | "q" | "sparksql" => Self::Sql,
            "sh" | "bash" | "ksh" => Self::Shell,
            "md" | "markdown" => Self::Markdown,
            "job" => Self::AzkabanJob,
            "flow" => Self::AzkabanFlow,
            "json" => Self::Json,
            "yaml" | "yml" => Self::Yaml,
            "properties" | "conf" => Self::Properties,
            "py" | "ktr" | "kjb" => Self::Program,
            "" | "txt" | "env" | "cfg" | "ini" | "config" | "cnf" | "opt" | "opts" | "list"
            | "lst" | "inc" | "rc" | "profile" | "hive" | "hiverc" | "tpl" | "template" => {
                Self::Other
            }
            _ => Self::Unrelated,
        }
    }
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn stem(path: &str) -> &str {
    let name = base_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
