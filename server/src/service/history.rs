//! Moments, as callers name them: a revision or a time.

use jiff::Timestamp;

use super::Service;
use crate::api::Revision;
use crate::error::{Error, Result};
use crate::store::log;

#[derive(Clone, Copy)]
pub enum Moment {
    Revision(Revision),
    Microseconds(i64),
}

impl Moment {
    pub fn parse(text: &str) -> Result<Self> {
        if let Ok(revision @ 0..) = text.parse() {
            return Ok(Self::Revision(revision));
        }
        // The `+` of an offset becomes a space in a URL unless it is encoded.
        let with_plus = text
            .rsplit_once(' ')
            .map(|(time, offset)| format!("{time}+{offset}"));
        let time = text.parse::<Timestamp>().ok();
        let time = time.or_else(|| with_plus?.parse().ok()).ok_or_else(|| {
            Error::Invalid(format!(
                "{text:?} is neither a revision nor a time such as 2024-05-01T08:00:00+08:00"
            ))
        })?;
        Ok(Self::Microseconds(time.as_microsecond()))
    }
}

impl Service {
    /// The revision that a read is to show: the latest, unless `as_of` names another.
    pub(super) async fn revision_as_of(&self, as_of: Option<&str>) -> Result<Revision> {
        let Some(as_of) = as_of else {
            return Ok(self.projections.revision());
        };
        let revision = self.revision_at(Moment::parse(as_of)?).await?;
        if revision > self.projections.revision() {
            self.projections.catch_up().await?;
        }
        match self.projections.revision() {
            latest if revision > latest => Err(Error::Invalid(format!(
                "there is no revision {revision} yet; the latest is {latest}"
            ))),
            _ => Ok(revision),
        }
    }

    pub(super) async fn revision_at(&self, moment: Moment) -> Result<Revision> {
        match moment {
            Moment::Revision(revision) => Ok(revision),
            Moment::Microseconds(time) => log::revision_at(&mut self.store.read(), time).await,
        }
    }
}
