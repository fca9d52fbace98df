use crate::api::{Account, Role};
use crate::error::{Error, Result};

/// What a route or a change asks of its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    SignedIn,
    Read,
    Report,
    Edit,
    /// Reading policies, and asking about other users' access.
    Inspect,
    Audit,
    Administer,
}

impl Permission {
    pub fn roles(self) -> &'static [Role] {
        use Role::*;
        match self {
            Self::SignedIn => &[Admin, Steward, Auditor, Viewer, Hook],
            Self::Read => &[Admin, Steward, Auditor, Viewer],
            Self::Report => &[Admin, Steward, Hook],
            Self::Edit => &[Admin, Steward],
            Self::Inspect => &[Admin, Steward, Auditor],
            Self::Audit => &[Admin, Auditor],
            Self::Administer => &[Admin],
        }
    }

    pub fn require(self, caller: &Account) -> Result<()> {
        if self.roles().contains(&caller.role) {
            return Ok(());
        }
        let roles: Vec<String> = self.roles().iter().map(Role::to_string).collect();
        Err(Error::Forbidden(format!(
            "this needs the role {}, and {} has the role {}",
            roles.join(" or "),
            caller.name,
            caller.role
        )))
    }
}
