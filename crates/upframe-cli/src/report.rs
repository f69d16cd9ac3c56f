//! What a command tells its user: a report on standard output, and notes and progress on standard error.

use std::fmt::Display;
use std::io::Write;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;

/// A command's result, for people and for `--json`.
pub struct Report {
    pub text: String,
    pub facts: Value,
    /// The command ran, and found its input wanting.
    pub failed: bool,
}

impl Report {
    pub fn new(text: String, facts: Value) -> Self {
        Self { text, facts, failed: false }
    }
}

/// Options that cannot go together, found after parsing. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Writes a line to standard error. A closed one is no reason to stop the work.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub fn note(note: impl Display) {
    say(format_args!("note: {note}"));
}

/// A bar that shows only on a terminal, and clears itself when dropped.
pub fn progress(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// "1 frame", "2 frames".
pub fn frames(count: usize) -> String {
    format!("{count} frame{}", if count == 1 { "" } else { "s" })
}
