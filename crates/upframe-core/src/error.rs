//! What can be wrong with a frame, an option or a device.

/// A refusal. Its message names the field or buffer, what was found and what is needed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value or a buffer breaks the contract.
    #[error("{field}: found {found}, but {needed} is needed")]
    Invalid {
        /// The field or buffer.
        field: String,
        /// What it holds.
        found: String,
        /// What it must hold.
        needed: String,
    },
    /// The device is absent, lost or out of memory.
    #[error("{0}")]
    Device(String),
}

impl Error {
    /// An [`Error::Invalid`].
    pub fn invalid(field: impl ToString, found: impl ToString, needed: impl ToString) -> Self {
        Self::Invalid { field: field.to_string(), found: found.to_string(), needed: needed.to_string() }
    }
}

/// The result of a call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;
