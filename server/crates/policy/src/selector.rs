//! The resources of a policy, matched against the resource of a request.

use smallvec::SmallVec;

use crate::pattern::{Pattern, Syntax, Tokens};
use crate::{Match, PolicyKind, Resources, ServiceDef};

/// The levels of a service. They form trees, and a resource is a chain from a root.
pub(crate) struct Levels(Vec<Level>);

struct Level {
    name: String,
    parent: Option<usize>,
    /// For each kind of policy.
    syntax: [Syntax; 3],
}

/// The resource of a request, from its root downward.
pub(crate) type Target<'a> = SmallVec<[Step<'a>; 3]>;

pub(crate) struct Step<'a> {
    pub level: usize,
    pub names: SmallVec<[&'a str; 1]>,
}

impl Levels {
    pub fn new(def: &ServiceDef) -> Self {
        let levels = def.resources.iter().map(|level| Level {
            name: level.name.clone(),
            parent: def
                .resources
                .iter()
                .position(|other| other.name == level.parent),
            syntax: PolicyKind::ALL.map(|kind| def.syntax(level, kind)),
        });
        Self(levels.collect())
    }

    pub fn syntax(&self, level: usize, kind: PolicyKind) -> Syntax {
        self.0[level].syntax[kind as usize]
    }

    /// None unless the levels form a chain from a root.
    pub fn target<'a>(&self, resource: &[(&str, &'a str)]) -> Option<Target<'a>> {
        let mut steps = Target::new();
        for &(level, name) in resource {
            let level = self.0.iter().position(|known| known.name == level)?;
            match steps.iter_mut().find(|step| step.level == level) {
                Some(step) => step.names.push(name),
                None => steps.push(Step {
                    level,
                    names: SmallVec::from_buf([name]),
                }),
            }
        }
        let mut parent = None;
        for at in 0..steps.len() {
            let child = (at..steps.len()).find(|&i| self.0[steps[i].level].parent == parent)?;
            steps.swap(at, child);
            parent = Some(steps[at].level);
        }
        Some(steps)
    }

    /// None unless the levels form a chain from a root.
    pub fn selector(&self, resources: &Resources, kind: PolicyKind) -> Option<Selector> {
        let levels: Vec<_> = resources.keys().map(|level| (&**level, &**level)).collect();
        let chain = self
            .target(&levels)?
            .into_iter()
            .map(|Step { level, names }| {
                let (resource, syntax) = (&resources[names[0]], self.syntax(level, kind));
                let values = resource.values.iter().filter(|value| !value.is_empty());
                let patterns =
                    values.map(|value| Pattern::new(value, resource.is_recursive, syntax));
                Choice {
                    level,
                    syntax,
                    excludes: resource.is_excludes,
                    patterns: patterns.collect::<Option<_>>().unwrap_or_default(),
                }
            });
        Some(Selector(chain.collect()))
    }
}

/// The names that a policy has at one level.
pub(crate) struct Choice {
    pub level: usize,
    pub syntax: Syntax,
    pub excludes: bool,
    /// Empty for every name.
    pub patterns: SmallVec<[Pattern; 1]>,
}

impl Choice {
    pub fn is_any(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn matches(&self, names: &[&str], tokens: Tokens) -> bool {
        if self.is_any() {
            return !self.excludes;
        }
        if self.excludes
            && matches!(tokens, Tokens::Anybody)
            && self.patterns.iter().any(|p| p.has_tokens)
        {
            return true;
        }
        // A request for every name is only met by a policy for every name.
        if matches!(names, ["" | "*"]) {
            return false;
        }
        let fits = |name: &&str| {
            self.patterns
                .iter()
                .any(|p| p.matches(name, self.syntax, tokens))
        };
        names.iter().any(fits) != self.excludes
    }

    /// Whether it may match something below a path that it does not match itself.
    pub fn may_match_below(&self, path: &str, tokens: Tokens) -> bool {
        let folder = format!("{}/", path.trim_end_matches('/'));
        self.patterns.iter().any(|pattern| {
            let spares_only_the_folder = self.excludes
                && !pattern.is_recursive
                && pattern.matches(path, self.syntax, tokens);
            spares_only_the_folder || pattern.may_match_below(&folder)
        })
    }
}

/// One chain of levels of a policy, from the root downward.
pub(crate) struct Selector(pub SmallVec<[Choice; 3]>);

impl Selector {
    pub fn place(&self, target: &[Step], tokens: Tokens) -> Option<Match> {
        let fits = |(choice, step): (&Choice, &Step)| {
            choice.level == step.level && choice.matches(&step.names, tokens)
        };
        if !self.0.iter().zip(target).all(fits) {
            return None;
        }
        match self.0.get(target.len()..) {
            None if self.0.is_empty() => None,
            None => Some(Match::Above),
            Some([]) => Some(Match::Itself),
            Some(rest) if rest.iter().any(|choice| choice.is_any() && choice.excludes) => None,
            Some(rest) if rest.iter().all(Choice::is_any) => Some(Match::Whole),
            Some(_) => Some(Match::Below),
        }
    }
}
