use jiff::Timestamp;
use serde::Deserialize;

/// Asks whether anything is allowed on a resource or below it.
pub const ANY_ACCESS: &str = "_any";

/// Who asks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Principal {
    pub user: String,
    pub groups: Vec<String>,
    /// With those that enclose them: see [`Roles::principal`](crate::Roles::principal).
    pub roles: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub who: &'a Principal,
    /// Levels with their names. Of several names for one level, any may match.
    pub resource: &'a [(&'a str, &'a str)],
    pub access: &'a str,
    pub owner: Option<&'a str>,
    pub tags: &'a [Tag<'a>],
    pub time: Timestamp,
    /// Policies for what is below the resource count too, as they do for [`ANY_ACCESS`].
    pub includes_descendants: bool,
    /// So do their denials.
    pub heeds_denials_below: bool,
}

impl<'a> Request<'a> {
    /// Without tags or an owner.
    pub fn new(
        who: &'a Principal,
        resource: &'a [(&'a str, &'a str)],
        access: &'a str,
        time: Timestamp,
    ) -> Self {
        Self {
            who,
            resource,
            access,
            owner: None,
            tags: &[],
            time,
            includes_descendants: false,
            heeds_denials_below: false,
        }
    }

    pub(crate) fn is_for_any_access(&self) -> bool {
        self.access == ANY_ACCESS || self.access.is_empty()
    }

    pub(crate) fn looks_below(&self) -> bool {
        self.includes_descendants || self.is_for_any_access()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag<'a> {
    pub name: &'a str,
    pub place: Match,
}

/// Where a policy or a tag sits, seen from the resource of a request. The nearest is the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub enum Match {
    #[default]
    #[serde(rename = "SELF")]
    Itself,
    /// Below it, on everything there.
    #[serde(rename = "SELF_AND_ALL_DESCENDANTS")]
    Whole,
    #[serde(rename = "ANCESTOR")]
    Above,
    #[serde(rename = "DESCENDANT")]
    Below,
}
