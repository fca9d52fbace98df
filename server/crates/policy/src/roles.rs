//! Roles, which hold users, groups and other roles.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{PUBLIC, Principal};

/// A role in the JSON of Apache Ranger.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = AccessRole))]
pub struct Role {
    /// Given by the server.
    pub id: i64,
    pub name: String,
    pub description: String,
    pub users: Vec<Member>,
    pub groups: Vec<Member>,
    /// Their members hold this role too.
    pub roles: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = RoleMember))]
pub struct Member {
    pub name: String,
    /// Kept for Ranger's plugins. It gives no right to change the role here.
    #[serde(default)]
    pub is_admin: bool,
}

/// The roles that name each user, group and role.
#[derive(Default)]
pub struct Roles {
    of_user: HashMap<String, Vec<String>>,
    of_group: HashMap<String, Vec<String>>,
    of_role: HashMap<String, Vec<String>>,
}

impl Roles {
    pub fn new<'a>(roles: impl IntoIterator<Item = &'a Role>) -> Self {
        let mut index = Self::default();
        for role in roles {
            for (members, holders) in [
                (&role.users, &mut index.of_user),
                (&role.groups, &mut index.of_group),
                (&role.roles, &mut index.of_role),
            ] {
                for member in members {
                    let held = holders.entry(member.name.clone()).or_default();
                    held.push(role.name.clone());
                }
            }
        }
        index
    }

    /// A user with every role that it holds, through groups and other roles too.
    pub fn principal(&self, user: String, groups: Vec<String>) -> Principal {
        let all_groups = groups.iter().map(String::as_str).chain([PUBLIC]);
        let of_groups = all_groups.filter_map(|group| self.of_group.get(group));
        let direct = of_groups.chain(self.of_user.get(&user)).flatten();
        let roles = self.enclosing(direct.map(String::as_str).collect());
        Principal {
            roles: roles.into_iter().map(str::to_owned).collect(),
            user,
            groups,
        }
    }

    pub fn contains_itself(&self, role: &str) -> bool {
        let holders = self.of_role.get(role).into_iter().flatten();
        self.enclosing(holders.map(String::as_str).collect())
            .contains(role)
    }

    fn enclosing<'a>(&'a self, mut waiting: Vec<&'a str>) -> BTreeSet<&'a str> {
        let mut held = BTreeSet::new();
        while let Some(role) = waiting.pop() {
            if held.insert(role) {
                waiting.extend(
                    self.of_role
                        .get(role)
                        .into_iter()
                        .flatten()
                        .map(String::as_str),
                );
            }
        }
        held
    }
}
