//! Questions about the policies themselves, for what must judge many users or resources at once.

use jiff::Timestamp;

use crate::pattern::Tokens;
use crate::rule::Rule;
use crate::selector::Levels;
use crate::{Engine, Match, Policy, PolicyKind, Request, ServiceDef, Tag, schedule};

impl Engine {
    pub fn has(&self, kind: PolicyKind) -> bool {
        self.books()
            .any(|book| !book.rules[kind as usize].is_empty())
    }

    /// Of every kind, by tag and by resource.
    pub fn policies(&self) -> impl Iterator<Item = &Policy> {
        self.rules().map(|rule| &*rule.policy)
    }

    /// The ids of the policies that have a schedule and hold. Decisions change only when these do.
    pub fn scheduled_at(&self, time: Timestamp) -> Vec<i64> {
        let holds =
            |rule: &&Rule| !rule.schedules.is_empty() && schedule::holds(&rule.schedules, time);
        self.rules()
            .filter(holds)
            .map(|rule| rule.policy.id)
            .collect()
    }

    /// The policies of every kind that bear on a resource for some user at some time, and with
    /// `below` on what lies below it. Two resources with the same ones, the same tags and the same
    /// owners get the same decisions, unless a policy has `{USER}` or `{OWNER}` in a resource.
    pub fn policies_on(
        &self,
        resource: &[(&str, &str)],
        tags: &[Tag],
        below: bool,
    ) -> Vec<&Policy> {
        let mut found = Vec::new();
        for kind in PolicyKind::ALL {
            for tag in tags.iter().filter(|tag| below || tag.place != Match::Below) {
                found.extend(self.by_tag.matching(
                    kind,
                    &[("tag", tag.name)],
                    false,
                    Tokens::Anybody,
                ));
            }
            found.extend(
                self.by_resource
                    .matching(kind, resource, below, Tokens::Anybody),
            );
        }
        found
            .into_iter()
            .map(|bearing| &*bearing.rule.policy)
            .collect()
    }

    /// A policy that denies the request's user something that may lie below the request's path.
    pub fn denial_below(&self, request: &Request) -> Option<&Policy> {
        let &[(level, path)] = request.resource else {
            return None;
        };
        // An override may open the folder alone. A name that no policy spells tells if it does.
        let child = format!("{}/\0\0\0", path.trim_end_matches('/'));
        let resource = &[(level, child.as_str())];
        let inherited = self.decide(&Request {
            resource,
            ..*request
        });
        if !inherited.is_allowed()
            && inherited.policy.is_some()
            && self.decide(request).is_allowed()
        {
            return inherited.policy;
        }
        let (asker, wanted) = (self.vocabulary.asker(request), self.wanted(request));
        let denies = |rule: &&Rule| {
            let mut choices = rule.selectors.iter().flat_map(|selector| &selector.0);
            rule.verdict(&asker, wanted).denied != 0
                && schedule::holds(&rule.schedules, request.time)
                && choices.any(|choice| choice.may_match_below(path, request.into()))
        };
        let rules = &self.by_resource.rules[PolicyKind::Access as usize];
        rules
            .iter()
            .find(denies)
            .map(|rule| &*rule.policy)
            .filter(|_| !self.is_super(request.who))
    }

    fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.books().flat_map(|book| book.rules.iter().flatten())
    }
}

impl Policy {
    /// Whether one of its values at this level matches the name.
    pub fn covers_name(&self, def: &ServiceDef, level: &str, name: &str) -> bool {
        let levels = Levels::new(def);
        let level = def.resources.iter().position(|known| known.name == level);
        let selectors = self
            .all_resources()
            .filter_map(|resources| levels.selector(resources, self.policy_type));
        let mut choices = selectors.flat_map(|selector| selector.0);
        choices
            .any(|choice| Some(choice.level) == level && choice.matches(&[name], Tokens::Anybody))
    }

    /// Whether an item would mean the same in either.
    pub fn has_the_scope_of(&self, other: &Self) -> bool {
        self.service == other.service
            && self.policy_type == other.policy_type
            && self.policy_priority == other.policy_priority
            && self.is_enabled == other.is_enabled
            && self.is_deny_all_else == other.is_deny_all_else
            && self.validity_schedules == other.validity_schedules
            && self.all_resources().eq(other.all_resources())
    }

    /// With the items of `other` that it lacks.
    pub fn merged(&self, other: Self) -> Self {
        let mut merged = self.clone();
        for (own, more) in [
            (&mut merged.policy_items, other.policy_items),
            (&mut merged.allow_exceptions, other.allow_exceptions),
            (&mut merged.deny_policy_items, other.deny_policy_items),
            (&mut merged.deny_exceptions, other.deny_exceptions),
            (
                &mut merged.data_mask_policy_items,
                other.data_mask_policy_items,
            ),
            (
                &mut merged.row_filter_policy_items,
                other.row_filter_policy_items,
            ),
        ] {
            for item in more {
                if !own.contains(&item) {
                    own.push(item);
                }
            }
        }
        merged
    }
}
