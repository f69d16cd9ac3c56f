//! A file name with a place for the frame's number.

use std::path::Path;

/// More digits than this are a date or a hash, and would overflow.
pub(super) const MAX_DIGITS: usize = 18;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    before: String,
    width: usize,
    after: String,
}

impl Pattern {
    /// Reads the last `%d` or `%04d` of a file name, or else its last run of `#`. Folders' names are never patterns.
    pub fn parse(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let printf = name.rmatch_indices('%').find_map(|(start, _)| {
            let rest = &name[start + 1..];
            let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let digits = &rest[..rest.len() - after.len()];
            let width = if digits.is_empty() { 1 } else { digits.parse().ok().filter(|&w| w <= MAX_DIGITS)? };
            Some((&name[..start], width, after.strip_prefix('d')?))
        });
        let (before, width, after) = printf.or_else(|| {
            let (head, after) = name.split_at(name.rfind('#')? + 1);
            let before = head.trim_end_matches('#');
            Some((before, head.len() - before.len(), after))
        })?;
        Some(Self { before: before.into(), width, after: after.into() })
    }

    /// Whether the placeholder may be plain text.
    pub fn is_doubtful(&self) -> bool {
        self.width == 1 && self.after.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn name(&self, number: i64) -> String {
        format!("{}{number:0width$}{}", self.before, self.after, width = self.width)
    }

    /// The number in a name that fits, however it is padded and whatever the case of its extension.
    pub fn number(&self, name: &str) -> Option<i64> {
        let rest = name.strip_prefix(&self.before)?;
        let (number, after) = rest.split_at_checked(rest.len().checked_sub(self.after.len())?)?;
        let (stem, extension) = self.after.split_at(self.after.rfind('.').unwrap_or(self.after.len()));
        let digits = number.strip_prefix('-').unwrap_or(number);
        let fits = after.strip_prefix(stem)?.eq_ignore_ascii_case(extension)
            && digits.len() <= MAX_DIGITS
            && digits.bytes().all(|byte| byte.is_ascii_digit());
        fits.then(|| number.parse().ok())?
    }
}
