//! The rules and results of other tools.

pub mod dbt;
pub mod griffin;
pub mod griffin_sink;
pub mod openlineage;

use jiff::Timestamp;
use jiff::civil::Date;

use crate::{Check, Figures, Rule, Severity, Status};

/// A result that another tool sends.
#[derive(Clone, Debug, PartialEq)]
pub struct Reported {
    /// Its rule's name.
    pub rule: String,
    /// The rule to make if there is none of that name.
    pub template: Option<Rule>,
    /// Without it, the rule's threshold decides.
    pub status: Option<Status>,
    /// How bad a failure is, if the tool says. It can only be milder than its rule.
    pub severity: Option<Severity>,
    pub figures: Figures,
    /// The tool's own words, which may quote data.
    pub detail: Option<String>,
    pub date: Option<Date>,
    pub time: Option<Timestamp>,
}

impl Reported {
    pub fn of(rule: impl Into<String>, figures: Figures) -> Self {
        Self {
            rule: rule.into(),
            template: None,
            status: None,
            severity: None,
            figures,
            detail: None,
            date: None,
            time: None,
        }
    }

    /// With an external rule as its template.
    pub fn on(self, table: &str, columns: Vec<String>, severity: Severity) -> Self {
        let daily = self.date.is_some();
        let rule = Rule {
            severity,
            on_write: false,
            ..Rule::new(&self.rule, table, Check::External { columns, daily })
        };
        Self {
            template: Some(rule),
            ..self
        }
    }
}
