//! What can go wrong with a file.

use std::io;
use std::path::{Path, PathBuf};

/// A failure. Its message names the file and the cause and, where there is one, the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused: no such file, no permission, a full disk.
    #[error("{}: cannot {action} it: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What was tried.
        action: &'static str,
        /// The system's answer.
        cause: io::Error,
    },
    /// A file or folder does not hold what the job needs.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What was found, and what to do.
        problem: String,
    },
}

/// The result of a call that touches files.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure whose file the caller knows.
#[derive(Debug)]
pub(crate) enum Fault {
    Io(io::Error),
    Problem(String),
}

impl Fault {
    pub(crate) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Problem(format!("the file is damaged ({cause}); render or copy it again"))
    }

    pub(crate) fn truncated() -> Self {
        Self::Problem("the file is truncated or still being written; render or copy it again".into())
    }

    pub(crate) fn at(self, action: &'static str, path: &Path) -> Error {
        match self {
            Self::Io(cause) => Error::Io { path: path.into(), action, cause },
            Self::Problem(problem) => Error::file(path, problem),
        }
    }
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.into(), problem: problem.to_string() }
    }

    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), action, cause }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::truncated() } else { Self::Io(error) }
    }
}

impl From<String> for Fault {
    fn from(problem: String) -> Self {
        Self::Problem(problem)
    }
}

impl From<upframe_core::Error> for Fault {
    fn from(error: upframe_core::Error) -> Self {
        Self::Problem(error.to_string())
    }
}

/// Names for a message: quoted, and cut short if there are many.
pub(crate) fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 24;
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(MOST).map(|name| format!("{:?}", name.as_ref())).collect();
    match names.count() {
        0 if shown.is_empty() => "none".into(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
