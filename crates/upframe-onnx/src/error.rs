//! Why a file cannot serve as a model.

use std::path::PathBuf;

/// A file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a model, and the details.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The file, or one that holds its weights, cannot be read.
    #[error("cannot be read ({0})")]
    Unreadable(String),
    /// It is damaged, or of another format.
    #[error("is not a valid ONNX model ({0})")]
    NotOnnx(String),
    /// It uses an operator, or a form of one, that `rten` lacks.
    #[error("uses an unsupported operator ({0})")]
    UnsupportedOperator(String),
    /// It does not turn one picture into another.
    #[error("is not an image-to-image model: {0}")]
    NotImageToImage(String),
    /// It stopped while running.
    #[error("failed on a picture ({0})")]
    Failed(String),
    /// An option is out of range.
    #[error(transparent)]
    Option(#[from] upframe::Error),
}

impl From<rten::LoadError> for Problem {
    fn from(error: rten::LoadError) -> Self {
        use rten::LoadErrorKind::{ExternalDataError, IoError, OperatorInvalid};
        match error.kind() {
            IoError | ExternalDataError => Self::Unreadable(error.to_string()),
            OperatorInvalid => Self::UnsupportedOperator(error.to_string()),
            _ => Self::NotOnnx(error.to_string()),
        }
    }
}
