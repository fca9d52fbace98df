//! A policy, as Ranger writes it in JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Refusal;

/// Names for each level of a resource, such as `database`, `table` and `column`.
pub type Resources = BTreeMap<String, PolicyResource>;

/// A policy in the JSON of Apache Ranger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Policy {
    /// Given by the server.
    pub id: i64,
    /// Counts the changes. An update that names an older one is refused; 0 names none.
    pub version: i64,
    pub service: String,
    /// Unique in its service.
    pub name: String,
    pub description: String,
    pub policy_labels: Vec<String>,
    pub is_enabled: bool,
    /// For Ranger's plugins. Catchment logs every decision that it makes.
    pub is_audit_enabled: bool,
    /// 0 for access, 1 for masks, 2 for row filters.
    #[cfg_attr(feature = "openapi", schema(value_type = u8))]
    pub policy_type: PolicyKind,
    /// 0, or 1 to override the policies that have 0.
    pub policy_priority: i32,
    /// By level: `database`, `table`, `column`, `path`, `tag`…
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, PolicyResource>))]
    pub resources: Resources,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<BTreeMap<String, PolicyResource>>))]
    pub additional_resources: Vec<Resources>,
    /// Who is allowed.
    pub policy_items: Vec<PolicyItem>,
    pub allow_exceptions: Vec<PolicyItem>,
    pub deny_policy_items: Vec<PolicyItem>,
    pub deny_exceptions: Vec<PolicyItem>,
    /// Denies whatever this policy does not allow on its resources.
    pub is_deny_all_else: bool,
    /// The first that fits the user counts.
    pub data_mask_policy_items: Vec<PolicyItem>,
    /// The first that fits the user counts.
    pub row_filter_policy_items: Vec<PolicyItem>,
    /// It holds during any of these, or always if there are none.
    pub validity_schedules: Vec<ValiditySchedule>,
    /// Must be empty.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub conditions: Vec<Value>,
    /// Must be empty.
    pub zone_name: String,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            id: 0,
            version: 0,
            service: String::new(),
            name: String::new(),
            description: String::new(),
            policy_labels: Vec::new(),
            is_enabled: true,
            is_audit_enabled: true,
            policy_type: PolicyKind::Access,
            policy_priority: 0,
            resources: Resources::new(),
            additional_resources: Vec::new(),
            policy_items: Vec::new(),
            allow_exceptions: Vec::new(),
            deny_policy_items: Vec::new(),
            deny_exceptions: Vec::new(),
            is_deny_all_else: false,
            data_mask_policy_items: Vec::new(),
            row_filter_policy_items: Vec::new(),
            validity_schedules: Vec::new(),
            conditions: Vec::new(),
            zone_name: String::new(),
        }
    }
}

impl Policy {
    pub fn all_resources(&self) -> impl Iterator<Item = &Resources> {
        [&self.resources]
            .into_iter()
            .chain(&self.additional_resources)
    }

    /// Of every list.
    pub fn items(&self) -> impl Iterator<Item = &PolicyItem> {
        let lists = [
            &self.policy_items,
            &self.allow_exceptions,
            &self.deny_policy_items,
            &self.deny_exceptions,
            &self.data_mask_policy_items,
            &self.row_filter_policy_items,
        ];
        lists.into_iter().flatten()
    }

    pub fn can_deny(&self) -> bool {
        self.is_deny_all_else || !self.deny_policy_items.is_empty()
    }

    pub fn refusal(&self, reason: impl Into<String>) -> Refusal {
        Refusal {
            policy: self.name.clone(),
            reason: reason.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum PolicyKind {
    Access,
    Mask,
    RowFilter,
}

impl PolicyKind {
    pub const ALL: [Self; 3] = [Self::Access, Self::Mask, Self::RowFilter];
}

impl From<PolicyKind> for u8 {
    fn from(kind: PolicyKind) -> Self {
        kind as u8
    }
}

impl TryFrom<u8> for PolicyKind {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        let kind = Self::ALL.get(usize::from(number)).copied();
        kind.ok_or("policyType is 0 for access, 1 for masks or 2 for row filters")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PolicyResource {
    /// They may hold `*`, `?`, `{USER}` and `{OWNER}`.
    pub values: Vec<String>,
    /// Everything but the values.
    pub is_excludes: bool,
    /// A path, and all that is below it.
    pub is_recursive: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PolicyItem {
    pub accesses: Vec<ItemAccess>,
    /// `{USER}` is anybody, and `{OWNER}` the resource's owner.
    pub users: Vec<String>,
    /// Everybody is in `public`.
    pub groups: Vec<String>,
    pub roles: Vec<String>,
    /// Kept for Ranger's plugins. It gives no right to change policies here.
    pub delegate_admin: bool,
    /// Must be empty.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub conditions: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_mask_info: Option<MaskInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_filter_info: Option<RowFilterInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ItemAccess {
    /// Such as `select`; in a tag policy, `hive:select`.
    #[serde(rename = "type")]
    pub name: String,
    /// If false, the item does not speak of this access.
    #[serde(default = "yes")]
    pub is_allowed: bool,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MaskInfo {
    /// `MASK`, `MASK_SHOW_LAST_4`, `MASK_SHOW_FIRST_4`, `MASK_HASH`, `MASK_NULL`, `MASK_NONE`,
    /// `MASK_DATE_SHOW_YEAR` or `CUSTOM`; in a tag policy, with `hive:` before it.
    pub data_mask_type: String,
    /// The SQL of a `CUSTOM` mask, with `{col}` for the column.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub value_expr: String,
    /// Must be empty.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub condition_expr: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RowFilterInfo {
    /// A condition in SQL. An empty one exempts the item's users.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter_expr: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ValiditySchedule {
    /// `yyyy/MM/dd HH:mm:ss`, included.
    pub start_time: String,
    /// `yyyy/MM/dd HH:mm:ss`, included.
    pub end_time: String,
    /// Such as `Asia/Shanghai`. UTC unless given.
    pub time_zone: String,
    pub recurrences: Vec<Recurrence>,
}

/// Holds for `interval` after each moment that `schedule` names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Recurrence {
    pub schedule: RecurrenceSchedule,
    pub interval: RecurrenceInterval,
}

/// Fields as in cron: `*`, `5`, `1-5`, `0,30`. Sunday is 1. Either of the days suffices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RecurrenceSchedule {
    pub minute: String,
    pub hour: String,
    pub day_of_month: String,
    pub day_of_week: String,
    pub month: String,
    pub year: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RecurrenceInterval {
    pub days: u16,
    pub hours: u16,
    pub minutes: u16,
}
