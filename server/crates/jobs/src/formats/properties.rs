use std::collections::BTreeMap;

/// A Java properties file: each key's value, and the line on which it begins.
pub(super) struct Properties(pub BTreeMap<String, (String, u32)>);

impl Properties {
    pub fn parse(text: &str) -> Self {
        let mut properties = BTreeMap::new();
        let mut lines = text.lines().map(str::trim).zip(1..);
        while let Some((line, number)) = lines.next() {
            if line.starts_with(['#', '!']) {
                continue;
            }
            let mut line = line.to_owned();
            while line.ends_with('\\') && !line.ends_with("\\\\") {
                line.pop();
                line.push_str(lines.next().map_or("", |(next, _)| next));
            }
            if let Some((key, value)) = line.split_once(['=', ':']) {
                properties.insert(
                    key.trim().to_owned(),
                    (value.trim().replace("\\\\", "\\"), number),
                );
            }
        }
        Self(properties)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0
            .get(key)
            .map(|(value, _)| value.as_str())
            .filter(|value| !value.is_empty())
    }

    pub fn line(&self, key: &str) -> u32 {
        self.0.get(key).map_or(1, |(_, line)| *line)
    }
}
