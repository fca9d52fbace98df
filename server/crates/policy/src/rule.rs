//! A policy made ready for deciding: accesses are bits, and users, groups and roles are numbers.

use std::sync::Arc;

use foldhash::HashMap;
use jiff::tz::TimeZone;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::schedule::{self, Schedule};
use crate::selector::{Levels, Selector};
use crate::{OWNER, PUBLIC, Policy, PolicyItem, PolicyKind, Refusal, Request, ServiceDef, USER};

/// A bit for each type of access.
pub(crate) type Accesses = u128;

/// Ranger's name for the right to pass a grant on.
const ADMIN_ACCESS: &str = "_admin";

/// The numbers of all that a service's policies name.
#[derive(Default)]
pub(crate) struct Vocabulary {
    accesses: Vec<String>,
    /// Those that the service defines.
    pub all_accesses: Accesses,
    /// Users, groups and roles.
    members: [HashMap<SmolStr, u32>; 3],
    member_count: u32,
}

/// A request's user, in a vocabulary's numbers.
pub(crate) struct Asker {
    members: SmallVec<[u32; 16]>,
    is_owner: bool,
}

impl Vocabulary {
    pub fn new(def: &ServiceDef) -> Self {
        let mut vocabulary = Self::default();
        for access in &def.access_types {
            vocabulary.all_accesses |= vocabulary.add_access(&access.name).unwrap_or(0);
        }
        vocabulary
    }

    pub fn access(&self, name: &str) -> Option<Accesses> {
        let at = self
            .accesses
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))?;
        Some(1 << at)
    }

    pub fn asker(&self, request: &Request) -> Asker {
        let who = request.who;
        let names = [std::slice::from_ref(&who.user), &who.groups, &who.roles];
        let mut members = SmallVec::new();
        for (names, numbers) in names.into_iter().zip(&self.members) {
            members.extend(
                names
                    .iter()
                    .filter_map(|name| numbers.get(name.as_str()).copied()),
            );
        }
        Asker {
            members,
            is_owner: request.owner == Some(&who.user),
        }
    }

    /// None when the bits have run out.
    fn add_access(&mut self, name: &str) -> Option<Accesses> {
        if self.access(name).is_none() && self.accesses.len() < Accesses::BITS as usize {
            self.accesses.push(name.to_owned());
        }
        self.access(name)
    }

    fn add_members(&mut self, item: &PolicyItem) -> SmallVec<[u32; 4]> {
        let mut members = SmallVec::new();
        for (names, numbers) in [&item.users, &item.groups, &item.roles]
            .iter()
            .zip(&mut self.members)
        {
            for name in *names {
                members.push(*numbers.entry(name.into()).or_insert_with(|| {
                    self.member_count += 1;
                    self.member_count
                }));
            }
        }
        members.sort_unstable();
        members
    }
}

#[derive(Clone, Copy)]
enum Effect {
    Allow,
    NotAllow,
    Deny,
    NotDeny,
}

struct Grant {
    accesses: Accesses,
    members: SmallVec<[u32; 4]>,
    effect: Effect,
    is_for_all: bool,
    is_for_owner: bool,
}

impl Grant {
    fn covers(&self, asker: &Asker) -> bool {
        self.is_for_all
            || self.is_for_owner && asker.is_owner
            || asker
                .members
                .iter()
                .any(|member| self.members.binary_search(member).is_ok())
    }
}

/// What one policy says of one user.
pub(crate) struct Verdict {
    pub allowed: Accesses,
    pub denied_by_item: Accesses,
    pub denied: Accesses,
}

pub(crate) struct Rule {
    pub policy: Arc<Policy>,
    pub priority: i32,
    pub selectors: SmallVec<[Selector; 1]>,
    pub schedules: Box<[Schedule]>,
    /// For masks and row filters, one for each item, in their order.
    grants: SmallVec<[Grant; 2]>,
    denies_all_else: bool,
}

/// What policies are compiled against.
pub(crate) struct Compiler<'a> {
    pub service: &'a ServiceDef,
    /// That of the policies: the service's, or its tag service's.
    pub def: &'a ServiceDef,
    pub levels: &'a Levels,
    pub zone: &'a TimeZone,
    pub vocabulary: &'a mut Vocabulary,
}

impl Compiler<'_> {
    pub fn rule(&mut self, policy: Arc<Policy>) -> Result<Rule, Refusal> {
        policy.check_evaluable()?;
        let lists = match policy.policy_type {
            PolicyKind::Access if !self.def.has_denials() => {
                vec![(&policy.policy_items, Effect::Allow)]
            }
            PolicyKind::Access => vec![
                (&policy.policy_items, Effect::Allow),
                (&policy.allow_exceptions, Effect::NotAllow),
                (&policy.deny_policy_items, Effect::Deny),
                (&policy.deny_exceptions, Effect::NotDeny),
            ],
            PolicyKind::Mask => vec![(&policy.data_mask_policy_items, Effect::Allow)],
            PolicyKind::RowFilter => vec![(&policy.row_filter_policy_items, Effect::Allow)],
        };
        let mut grants = SmallVec::new();
        for (items, effect) in lists {
            for item in items {
                let grant = self.grant(item, effect);
                grants.push(
                    grant.ok_or_else(|| policy.refusal("it names too many types of access"))?,
                );
            }
        }
        let selector = |resources| self.levels.selector(resources, policy.policy_type);
        let selectors = policy.all_resources().filter_map(selector).collect();
        let schedules = schedule::compile(&policy.validity_schedules, self.zone);
        Ok(Rule {
            selectors,
            schedules: schedules.map_err(|reason| policy.refusal(reason))?,
            priority: policy.policy_priority,
            denies_all_else: policy.is_deny_all_else,
            grants,
            policy,
        })
    }

    fn grant(&mut self, item: &PolicyItem, effect: Effect) -> Option<Grant> {
        let mut names = Vec::from_iter(item.delegate_admin.then_some(ADMIN_ACCESS));
        for access in item.accesses.iter().filter(|access| access.is_allowed) {
            if let Some(name) = self.service.own(&access.name) {
                let prefixed = format!("{}:{name}", self.service.name);
                names.push(name);
                names.extend(self.service.implied_by(name));
                names.extend(
                    self.def
                        .implied_by(&prefixed)
                        .into_iter()
                        .filter_map(|name| self.service.own(name)),
                );
            }
        }
        let mut accesses = 0;
        let mask = item.data_mask_info.as_ref();
        if mask.is_none_or(|mask| self.service.own(&mask.data_mask_type).is_some()) {
            for name in names {
                accesses |= self.vocabulary.add_access(name)?;
            }
        }
        let names_user = |name| item.users.iter().any(|user| user == name);
        Some(Grant {
            accesses,
            members: self.vocabulary.add_members(item),
            effect,
            is_for_all: names_user(USER) || item.groups.iter().any(|group| group == PUBLIC),
            is_for_owner: names_user(OWNER),
        })
    }
}

impl Rule {
    pub fn verdict(&self, asker: &Asker, wanted: Accesses) -> Verdict {
        let mut said = [0; 4];
        for grant in &self.grants {
            if grant.accesses & wanted != 0 && grant.covers(asker) {
                said[grant.effect as usize] |= grant.accesses & wanted;
            }
        }
        let [allow, not_allow, deny, not_deny]: [Accesses; 4] = said;
        let denied_by_item = deny & !not_deny;
        let allowed = allow & !not_allow & !denied_by_item;
        Verdict {
            allowed,
            denied_by_item,
            denied: if self.denies_all_else {
                wanted & !allowed
            } else {
                denied_by_item
            },
        }
    }

    /// The mask or row filter item that counts for a user.
    pub fn first_item(&self, asker: &Asker, wanted: Accesses) -> Option<&PolicyItem> {
        let fits = |grant: &Grant| grant.accesses & wanted != 0 && grant.covers(asker);
        let items = match self.policy.policy_type {
            PolicyKind::Mask => &self.policy.data_mask_policy_items,
            _ => &self.policy.row_filter_policy_items,
        };
        items.get(self.grants.iter().position(fits)?)
    }
}
