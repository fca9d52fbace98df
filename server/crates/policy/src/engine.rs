//! Decisions: which policies bear on a request, and which of them wins.

use std::cmp::Reverse;
use std::sync::Arc;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::index::Index;
use crate::pattern::Tokens;
use crate::rule::{Accesses, Compiler, Rule, Vocabulary};
use crate::selector::{Levels, Step};
use crate::{
    Match, Policy, PolicyItem, PolicyKind, Principal, Refusal, Request, ServiceDef, order, schedule,
};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// They are allowed everything, unmasked.
    pub super_users: Vec<String>,
    pub super_groups: Vec<String>,
    /// For schedules that name none. UTC unless given.
    pub zone: Option<TimeZone>,
}

/// The policies of one service, with those of its tag service.
pub struct Engine {
    def: ServiceDef,
    settings: Settings,
    pub(crate) vocabulary: Vocabulary,
    can_deny: bool,
    pub(crate) by_resource: Book,
    pub(crate) by_tag: Book,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    SuperUser,
    Allowed,
    Denied,
    /// The policy denies all that it does not allow.
    DeniedAllElse,
    NoPolicy,
}

#[derive(Clone, Copy, Debug)]
pub struct Decision<'e, 'r> {
    pub reason: Reason,
    pub policy: Option<&'e Policy>,
    /// The tag through which the policy applies.
    pub tag: Option<&'r str>,
}

impl Decision<'_, '_> {
    pub fn is_allowed(&self) -> bool {
        matches!(self.reason, Reason::SuperUser | Reason::Allowed)
    }

    fn without_policy(reason: Reason) -> Self {
        let (policy, tag) = (None, None);
        Self {
            reason,
            policy,
            tag,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Mask<'e> {
    pub policy: &'e Policy,
    /// Such as `MASK_HASH`. `MASK_NONE` exempts the user.
    pub kind: &'e str,
    /// The SQL of a `CUSTOM` mask.
    pub expression: &'e str,
}

#[derive(Clone, Copy, Debug)]
pub struct RowFilter<'e> {
    pub policy: &'e Policy,
    /// An empty one exempts the user.
    pub expression: &'e str,
}

/// The policies that are written for one definition, by kind.
pub(crate) struct Book {
    levels: Levels,
    /// Each list is in the order in which its policies are tried.
    pub(crate) rules: [Vec<Rule>; 3],
    indexes: [Index; 3],
}

/// A policy that bears on a request.
#[derive(Clone, Copy)]
pub(crate) struct Bearing<'e, 'r> {
    pub(crate) rule: &'e Rule,
    place: Match,
    tag: Option<&'r str>,
}

type Bearings<'e, 'r> = SmallVec<[Bearing<'e, 'r>; 8]>;

impl Engine {
    pub fn new(
        (def, policies): (&ServiceDef, Vec<Arc<Policy>>),
        (tag_def, tag_policies): (&ServiceDef, Vec<Arc<Policy>>),
        settings: Settings,
    ) -> Result<Self, Refusal> {
        let can_deny = policies
            .iter()
            .chain(&tag_policies)
            .any(|policy| policy.is_enabled && policy.can_deny());
        let mut vocabulary = Vocabulary::new(def);
        let zone = settings.zone.clone().unwrap_or(TimeZone::UTC);
        let mut book = |own: &ServiceDef, mut policies: Vec<Arc<Policy>>, is_by_tag: bool| {
            policies.retain(|policy| policy.is_enabled);
            policies.sort_by_cached_key(|policy| {
                let goes_by_name = is_by_tag && policy.policy_type != PolicyKind::Access;
                let breadth = if goes_by_name {
                    0
                } else {
                    order::breadth(policy, own)
                };
                (
                    Reverse((policy.policy_priority, breadth)),
                    policy.name.clone(),
                )
            });
            let levels = Levels::new(own);
            let mut compiler = Compiler {
                service: def,
                def: own,
                levels: &levels,
                zone: &zone,
                vocabulary: &mut vocabulary,
            };
            let (mut rules, mut indexes): ([Vec<Rule>; 3], [Index; 3]) = Default::default();
            for policy in policies {
                let kind = policy.policy_type as usize;
                let rule = compiler.rule(policy)?;
                for selector in &rule.selectors {
                    indexes[kind].add(selector, rules[kind].len() as u32);
                }
                rules[kind].push(rule);
            }
            Ok::<_, Refusal>(Book {
                levels,
                rules,
                indexes,
            })
        };
        Ok(Self {
            by_resource: book(def, policies, false)?,
            by_tag: book(tag_def, tag_policies, true)?,
            def: def.clone(),
            can_deny,
            settings,
            vocabulary,
        })
    }

    /// The highest priority that says anything decides. Within it a denial wins, and a tag's
    /// policy is named before a resource's.
    pub fn decide<'r>(&self, request: &Request<'r>) -> Decision<'_, 'r> {
        if self.is_super(request.who) {
            return Decision::without_policy(Reason::SuperUser);
        }
        let mut bearings = self.bearings(PolicyKind::Access, request);
        let wanted = self.wanted(request);
        if bearings.is_empty() || wanted == 0 {
            return Decision::without_policy(Reason::NoPolicy);
        }
        bearings.sort_by_key(|bearing| Reverse(bearing.rule.priority));
        let asker = self.vocabulary.asker(request);
        // For any access, one that is allowed suffices, unless denials below are to be heeded.
        let needs_all = request.heeds_denials_below;
        let (mut denied, mut allowed): (Accesses, Accesses) = (0, 0);
        let (mut denial, mut permit) = (None, None);
        for peers in bearings.chunk_by(|a, b| a.rule.priority == b.rule.priority) {
            let open = wanted & !denied & !allowed;
            for bearing in peers {
                let verdict = bearing.rule.verdict(&asker, open);
                let is_heeded = bearing.place != Match::Below || request.heeds_denials_below;
                if verdict.denied != 0 && is_heeded {
                    denied |= verdict.denied;
                    denial.get_or_insert(bearing.decision(match verdict.denied_by_item {
                        0 => Reason::DeniedAllElse,
                        _ => Reason::Denied,
                    }));
                }
                if verdict.allowed != 0 {
                    allowed |= verdict.allowed;
                    permit.get_or_insert(bearing.decision(Reason::Allowed));
                }
            }
            match (denial, permit) {
                (Some(denial), _) if needs_all || denied == wanted => return denial,
                (_, Some(permit)) if !needs_all || allowed == wanted => return permit,
                _ => {}
            }
        }
        Decision::without_policy(Reason::NoPolicy)
    }

    pub fn mask(&self, request: &Request) -> Option<Mask<'_>> {
        self.first_item(PolicyKind::Mask, request, |policy, item| {
            let info = item.data_mask_info.as_ref()?;
            Some(Mask {
                policy,
                kind: self.def.own(&info.data_mask_type)?,
                expression: &info.value_expr,
            })
        })
    }

    pub fn row_filter(&self, request: &Request) -> Option<RowFilter<'_>> {
        self.first_item(PolicyKind::RowFilter, request, |policy, item| {
            let expression = item.row_filter_info.as_ref()?.filter_expr.as_ref()?;
            Some(RowFilter { policy, expression })
        })
    }

    /// Whether the service defines this type of access.
    pub fn knows_access(&self, name: &str) -> bool {
        let bit = self.vocabulary.access(name).unwrap_or(0);
        name == crate::ANY_ACCESS || bit & self.vocabulary.all_accesses != 0
    }

    /// The first tag's policy that has an item for the user counts, unless a resource's policy of
    /// higher priority has one. Of tags' masks, those of the column itself come first.
    fn first_item<'e, T>(
        &'e self,
        kind: PolicyKind,
        request: &Request,
        read: impl Fn(&'e Policy, &'e PolicyItem) -> Option<T>,
    ) -> Option<T> {
        let mut bearings = self.bearings(kind, request);
        if bearings.is_empty() || self.is_super(request.who) {
            return None;
        }
        let tagged = bearings
            .iter()
            .take_while(|bearing| bearing.tag.is_some())
            .count();
        let (by_tag, by_resource) = bearings.split_at_mut(tagged);
        by_tag.sort_by_key(|Bearing { rule, place, .. }| {
            let nearness = (kind == PolicyKind::Mask).then_some(*place);
            (nearness, Reverse(rule.priority), &rule.policy.name)
        });
        let (asker, wanted) = (self.vocabulary.asker(request), self.wanted(request));
        let first = |bearings: &[Bearing<'e, '_>]| {
            bearings.iter().find_map(|&Bearing { rule, .. }| {
                Some((
                    rule.priority,
                    read(&rule.policy, rule.first_item(&asker, wanted)?)?,
                ))
            })
        };
        let found = [first(by_tag), first(by_resource)].into_iter().flatten();
        found
            .min_by_key(|(priority, _)| Reverse(*priority))
            .map(|(_, item)| item)
    }

    /// The policies in force that bear on a request: those of its tags, then those of its name.
    fn bearings<'r>(&self, kind: PolicyKind, request: &Request<'r>) -> Bearings<'_, 'r> {
        let mut bearings = Bearings::new();
        let below = request.looks_below();
        for tag in request
            .tags
            .iter()
            .filter(|tag| below || tag.place != Match::Below)
        {
            let rules = self
                .by_tag
                .matching(kind, &[("tag", tag.name)], false, request.into());
            bearings.extend(rules.into_iter().map(|bearing| Bearing {
                place: tag.place,
                tag: Some(tag.name),
                ..bearing
            }));
        }
        bearings.extend(
            self.by_resource
                .matching(kind, request.resource, below, request.into()),
        );
        bearings.retain(|bearing| schedule::holds(&bearing.rule.schedules, request.time));
        bearings
    }

    /// Whether any policy could.
    pub fn can_deny(&self) -> bool {
        self.can_deny
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn books(&self) -> impl Iterator<Item = &Book> {
        [&self.by_tag, &self.by_resource].into_iter()
    }

    pub(crate) fn wanted(&self, request: &Request) -> Accesses {
        match request.is_for_any_access() {
            true => self.vocabulary.all_accesses,
            false => self.vocabulary.access(request.access).unwrap_or(0),
        }
    }

    pub(crate) fn is_super(&self, who: &Principal) -> bool {
        let Settings {
            super_users,
            super_groups,
            ..
        } = &self.settings;
        super_users.contains(&who.user)
            || super_groups
                .iter()
                .any(|group| group == crate::PUBLIC || who.groups.contains(group))
    }
}

impl Book {
    pub(crate) fn matching<'r>(
        &self,
        kind: PolicyKind,
        resource: &[(&str, &str)],
        below: bool,
        tokens: Tokens,
    ) -> Bearings<'_, 'r> {
        let (rules, mut found) = (&self.rules[kind as usize], Bearings::new());
        if rules.is_empty() {
            return found;
        }
        let Some(target) = self.levels.target(resource) else {
            return found;
        };
        for number in self.indexes[kind as usize].find(&self.levels, kind, &target, below) {
            let rule = &rules[number as usize];
            if let Some(place) = place(rule, &target, below, tokens) {
                found.push(Bearing {
                    rule,
                    place,
                    tag: None,
                });
            }
        }
        found
    }
}

/// A policy that ends above a resource does not cover it, though a tag there does.
fn place(rule: &Rule, target: &[Step], below: bool, tokens: Tokens) -> Option<Match> {
    let places = rule
        .selectors
        .iter()
        .filter_map(|selector| selector.place(target, tokens));
    places
        .filter(|&place| place < Match::Above || below && place == Match::Below)
        .min()
}

impl<'e, 'r> Bearing<'e, 'r> {
    fn decision(&self, reason: Reason) -> Decision<'e, 'r> {
        Decision {
            reason,
            policy: Some(&self.rule.policy),
            tag: self.tag,
        }
    }
}
