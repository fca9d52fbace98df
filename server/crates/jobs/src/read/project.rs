//! The files of a project, and how the paths in its scripts find them.

use foldhash::HashMap;

use crate::kinds::{base_name, folder_of};
use crate::shell::Memo;
use crate::{Settings, SourceFile};

/// Where scripts are told that the project stands.
pub(crate) const ROOT: &str = "/project-root";

pub(crate) struct Project<'f> {
    /// In order of path.
    pub files: &'f [SourceFile],
    pub settings: &'f Settings,
    pub memo: Memo,
    by_name: HashMap<&'f str, Vec<&'f SourceFile>>,
}

/// `path` as seen from `folder`, without `.` and `..`.
pub(crate) fn absolute(folder: &str, path: &str) -> String {
    let start = if path.starts_with(['/', '~', '$']) {
        ""
    } else {
        folder
    };
    let mut segments = Vec::new();
    for segment in start.split('/').chain(path.split('/')) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    format!("/{}", segments.join("/"))
}

impl<'f> Project<'f> {
    pub fn new(files: &'f [SourceFile], settings: &'f Settings) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for file in files {
            by_name.entry(base_name(&file.path)).or_default().push(file);
        }
        Self {
            files,
            settings,
            memo: Memo::default(),
            by_name,
        }
    }

    /// Whether a path that found no file has namesakes which it might mean.
    pub fn is_ambiguous(&self, path: &str) -> bool {
        self.inside(path).is_none() && self.by_name.contains_key(base_name(path))
    }

    /// The files whose paths begin so.
    pub fn starting_with(&self, start: &str) -> &'f [SourceFile] {
        let rest = &self.files[self.files.partition_point(|file| &*file.path < start)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(start))]
    }

    /// An absolute path from the project's root, if it is known to lie inside.
    fn inside<'a>(&self, path: &'a str) -> Option<&'a str> {
        let mut roots = self
            .settings
            .deployed_at
            .iter()
            .map(|root| root.trim_end_matches('/'))
            .chain([ROOT]);
        roots
            .find_map(|root| {
                path.strip_prefix(root)
                    .filter(|rest| rest.is_empty() || rest.starts_with('/'))
            })
            .map(|rest| rest.trim_start_matches('/'))
    }

    /// The file that a script means: the one at that very path, or else the only one whose path
    /// ends most like it.
    pub fn find(&self, written: &str, folder: &str) -> Option<&'f SourceFile> {
        let candidates = self.by_name.get(base_name(written))?;
        let path = absolute(folder, written.trim_start_matches("file://"));
        if let Some(inside) = self.inside(&path) {
            let exact = candidates.iter().find(|file| &*file.path == inside);
            if exact.is_some() || (written.starts_with('/') && !written.starts_with(ROOT)) {
                return exact.copied();
            }
        }
        let wanted = absolute("", written);
        // Of equals, one beside the script is meant before one elsewhere, and a backup last.
        let rank = |path: &str| {
            let is_beside = self.inside(folder) == Some(folder_of(path));
            Some((self.likeness(path, &wanted)?, is_beside, !is_backup(path)))
        };
        let plausible = candidates
            .iter()
            .filter_map(|file| Some((rank(&file.path)?, *file)));
        only_best(plausible.collect()).or_else(|| {
            // Of namesakes, a bare name means the one nearest to the script.
            let here = self.inside(folder).filter(|_| !written.contains('/'))?;
            let nearness = |file: &SourceFile| {
                file.path
                    .split('/')
                    .zip(here.split('/'))
                    .take_while(|(a, b)| a == b)
                    .count()
            };
            only_best(
                candidates
                    .iter()
                    .map(|file| (nearness(file), *file))
                    .collect(),
            )
        })
    }

    /// How many segments at their ends two paths share. None if `wanted` leads into another of
    /// the project's folders.
    fn likeness(&self, path: &str, wanted: &str) -> Option<usize> {
        let (mut ours, mut theirs) = (path, wanted);
        let mut shared = 0;
        while !ours.is_empty() && base_name(ours) == base_name(theirs) {
            (ours, theirs, shared) = (folder_of(ours), folder_of(theirs), shared + 1);
        }
        let sibling = format!("{}/{}/", folder_of(ours), base_name(theirs));
        let leads_elsewhere = !ours.is_empty()
            && !theirs.is_empty()
            && shared > 1
            && !self
                .starting_with(sibling.trim_start_matches('/'))
                .is_empty();
        (!leads_elsewhere).then_some(shared)
    }

    /// The files directly in the folder that an absolute path means.
    pub fn files_in(&self, folder: &str) -> Vec<&'f SourceFile> {
        let is_meant = |own: &str| match self.inside(folder) {
            Some(inside) => own == inside,
            None => {
                !own.is_empty()
                    && folder
                        .strip_suffix(own)
                        .is_some_and(|before| before.ends_with('/'))
            }
        };
        self.files
            .iter()
            .filter(|file| is_meant(folder_of(&file.path)))
            .collect()
    }
}

fn is_backup(path: &str) -> bool {
    let names = ["bk", "bak", "backup", "backups", "old", "archive", "备份"];
    let mut folders = folder_of(path).split('/');
    folders.any(|folder| names.iter().any(|name| name.eq_ignore_ascii_case(folder)))
}

fn only_best<S: Ord + Copy>(scored: Vec<(S, &SourceFile)>) -> Option<&SourceFile> {
    let best = scored.iter().map(|(score, _)| *score).max()?;
    let mut winners = scored.into_iter().filter(|(score, _)| *score == best);
    winners
        .next()
        .filter(|_| winners.next().is_none())
        .map(|(_, file)| file)
}
