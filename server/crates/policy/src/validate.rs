//! What a policy must be like before it is stored. A part that would be passed over in silence
//! is a reason to refuse the whole.

use jiff::tz::TimeZone;

use crate::definition::MARKERS;
use crate::pattern::{Style, is_special};
use crate::selector::Levels;
use crate::{Policy, PolicyItem, PolicyKind, Refusal, Resources, ServiceType, schedule};

/// Opens a piece of JavaScript in Ranger.
pub(crate) const EXPRESSION: &str = "${{";
const MAX_VALUE_BYTES: usize = 4096;

macro_rules! require {
    ($holds:expr, $($reason:tt)*) => {
        if !$holds {
            return Err(format!($($reason)*));
        }
    };
}

impl Policy {
    /// Refuses what only Ranger's own plugins can evaluate.
    pub(crate) fn check_evaluable(&self) -> Result<(), Refusal> {
        self.evaluable().map_err(|reason| self.refusal(reason))
    }

    pub fn validate(&self, service: ServiceType) -> Result<(), Refusal> {
        self.check_evaluable()?;
        self.well_formed(service)
            .map_err(|reason| self.refusal(reason))
    }

    fn evaluable(&self) -> Result<(), String> {
        let zone = &self.zone_name;
        require!(
            zone.is_empty(),
            "it is in the security zone {zone:?}, and zones are not supported"
        );
        let mut conditions = self
            .conditions
            .iter()
            .chain(self.items().flat_map(|i| &i.conditions));
        if let Some(condition) = conditions.next() {
            let name = &condition["type"];
            return Err(format!(
                "it has the condition {name}, and conditions are not evaluated"
            ));
        }
        let masks = || self.items().filter_map(|item| item.data_mask_info.as_ref());
        require!(
            masks().all(|mask| mask.condition_expr.trim().is_empty()),
            "a mask has a conditionExpr, and conditions are not evaluated"
        );
        let values = self
            .all_resources()
            .flat_map(|r| r.values())
            .flat_map(|r| &r.values);
        let filters = self
            .items()
            .filter_map(|i| i.row_filter_info.as_ref()?.filter_expr.as_ref());
        for text in values
            .chain(filters)
            .chain(masks().map(|mask| &mask.value_expr))
        {
            require!(
                !text.contains(EXPRESSION),
                "{text:?} holds a request expression, which is not evaluated"
            );
        }
        Ok(())
    }

    fn well_formed(&self, service: ServiceType) -> Result<(), String> {
        require!(
            matches!(self.policy_priority, 0 | 1),
            "policyPriority is 0, or 1 to override"
        );
        let own_items = match self.policy_type {
            PolicyKind::Mask => self.data_mask_policy_items.len(),
            PolicyKind::RowFilter => self.row_filter_policy_items.len(),
            PolicyKind::Access => {
                let others = self.data_mask_policy_items.len() + self.row_filter_policy_items.len();
                self.items().count() - others
            }
        };
        require!(
            own_items == self.items().count()
                && (!self.is_deny_all_else || self.policy_type == PolicyKind::Access),
            "it has items of another policyType: 0 is for access, 1 for masks and 2 for row filters"
        );
        for resources in self.all_resources() {
            check_resources(resources, self.policy_type, service)?;
        }
        for item in self.items() {
            check_item(item, self.policy_type, service)?;
        }
        let schedules = schedule::compile(&self.validity_schedules, &TimeZone::UTC)?;
        require!(
            !schedules.iter().any(|s| s.ends_before_it_starts()),
            "a schedule ends before it starts"
        );
        for recurrence in self.validity_schedules.iter().flat_map(|s| &s.recurrences) {
            let (days, weekdays) = (
                &recurrence.schedule.day_of_month,
                &recurrence.schedule.day_of_week,
            );
            require!(
                recurrence.interval != Default::default(),
                "a recurrence needs an interval"
            );
            require!(
                !days.trim().is_empty() || !weekdays.trim().is_empty(),
                "a recurrence needs dayOfMonth or dayOfWeek; `*` is every day"
            );
        }
        Ok(())
    }
}

fn check_resources(
    resources: &Resources,
    kind: PolicyKind,
    service: ServiceType,
) -> Result<(), String> {
    let def = service.def();
    if let Some(refinement) = def.refinement(kind) {
        let levels: Vec<&str> = refinement
            .resources
            .iter()
            .map(|level| &*level.name)
            .collect();
        require!(
            !levels.is_empty(),
            "a service of type {} has no masks or row filters",
            def.name
        );
        require!(
            resources.len() == levels.len()
                && levels.iter().all(|&level| resources.contains_key(level)),
            "its resources must have the levels {}",
            levels.join(", ")
        );
    }
    let is_chain = !resources.is_empty() && Levels::new(def).selector(resources, kind).is_some();
    let known = def.resources.iter().map(|level| match &*level.parent {
        "" => level.name.clone(),
        parent => format!("{} (below {parent})", level.name),
    });
    require!(
        is_chain,
        "its resources must be one chain of these levels: {}",
        known.collect::<Vec<_>>().join(", ")
    );
    for level in &def.resources {
        let (name, syntax) = (&level.name, def.syntax(level, kind));
        let Some(resource) = resources.get(name) else {
            continue;
        };
        require!(
            !resource.values.is_empty(),
            "the level {name} has no values; `*` is every name"
        );
        require!(
            !resource.is_excludes || service != ServiceType::Tag,
            "tags can't be excluded"
        );
        require!(
            !resource.is_recursive || syntax.style != Style::Name,
            "the level {name} can't be recursive"
        );
        for value in &resource.values {
            require!(
                (1..=MAX_VALUE_BYTES).contains(&value.len()) && !value.contains(is_special),
                "a value of {name} must be text of 1 to {MAX_VALUE_BYTES} bytes"
            );
            require!(
                value.trim() == value,
                "{value:?} begins or ends with a space"
            );
            require!(
                syntax.has_wildcards || !value.contains('*'),
                "a {name} is named without wildcards, unlike {value:?}"
            );
        }
    }
    Ok(())
}

fn check_item(item: &PolicyItem, kind: PolicyKind, service: ServiceType) -> Result<(), String> {
    let mut names = item
        .users
        .iter()
        .chain(&item.groups)
        .chain(&item.roles)
        .peekable();
    require!(
        names.peek().is_some(),
        "an item names no user, group or role"
    );
    require!(
        !item.accesses.is_empty() || item.delegate_admin,
        "an item names no access"
    );
    for access in &item.accesses {
        for_service(&access.name, service, "access", |service| {
            let names = service
                .def()
                .access_types
                .iter()
                .map(|access| &*access.name);
            names.chain(MARKERS).collect()
        })?;
    }
    require!(
        item.data_mask_info.is_some() == (kind == PolicyKind::Mask),
        "dataMaskInfo belongs in each item of a mask policy, and in no other"
    );
    require!(
        item.row_filter_info.is_some() == (kind == PolicyKind::RowFilter),
        "rowFilterInfo belongs in each item of a row filter policy, and in no other"
    );
    if let Some(mask) = &item.data_mask_info {
        let name = &mask.data_mask_type;
        for_service(name, service, "mask", |service| {
            service
                .def()
                .data_mask_def
                .mask_types
                .iter()
                .map(|mask| &*mask.name)
                .collect()
        })?;
        require!(
            !name.ends_with("CUSTOM") || !mask.value_expr.trim().is_empty(),
            "a CUSTOM mask needs a valueExpr"
        );
    }
    Ok(())
}

/// A tag policy may also speak to kinds of service that only Ranger has, such as `kafka:consume`.
fn for_service(
    name: &str,
    service: ServiceType,
    what: &str,
    known: impl Fn(ServiceType) -> Vec<&'static str>,
) -> Result<(), String> {
    let others = || {
        ServiceType::ALL
            .into_iter()
            .filter(|&other| other != ServiceType::Tag)
    };
    let (known, name) = match (service, name.split_once(':')) {
        (ServiceType::Tag, Some((prefix, name))) => {
            let Some(other) = others().find(|other| other.name().eq_ignore_ascii_case(prefix))
            else {
                return Ok(());
            };
            require!(
                other.name() == prefix,
                "`{prefix}:` is written `{}:`",
                other.name()
            );
            (known(other), name)
        }
        (ServiceType::Tag, None) => (others().flat_map(known).collect(), name),
        _ => (known(service), name),
    };
    require!(
        known.contains(&name),
        "the {what} {name:?} is not one of {}",
        known.join(", ")
    );
    Ok(())
}
