//! Finding the sequence among the files of a folder.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Entry;
use super::pattern::{MAX_DIGITS, Pattern};
use crate::error::list;
use crate::{Error, Format, Result};

/// The name and path of everything in `folder` but other folders, by name.
fn files(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(Error::io("list", folder))? {
        let entry = entry.map_err(Error::io("list", folder))?;
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
        }
    }
    files.sort();
    Ok(files)
}

/// The files that fit `pattern`. Where two paddings give one number, the pattern's own wins.
pub(super) fn matching(folder: &Path, pattern: &Pattern, input: &Path) -> Result<Vec<Entry>> {
    let files = files(folder)?;
    let numbered = || files.iter().filter_map(|(name, path)| Some((pattern.number(name)?, name, path)));
    let exact: HashSet<_> = numbered().filter(|(n, name, _)| pattern.name(*n) == **name).map(|(n, ..)| n).collect();
    let kept = numbered().filter(|(n, name, _)| !exact.contains(n) || pattern.name(*n) == **name);
    let entries: Vec<_> = kept.map(|(number, _, path)| Entry { number, path: path.clone() }).collect();
    if entries.is_empty() {
        let images = files.iter().map(|(name, _)| name).filter(|name| Format::of(name).is_some());
        return Err(Error::file(input, format!("no files match this pattern; the images there are {}", list(images))));
    }
    Ok(entries)
}

/// Each number in a name and where it stands. A hyphen is a sign only where it cannot be a separator.
fn numbers(name: &str) -> Vec<(i64, Range<usize>)> {
    let (mut found, mut start) = (Vec::new(), 0);
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() && run.len() <= MAX_DIGITS {
            let signed =
                name[..start].strip_suffix('-').is_some_and(|head| head.is_empty() || head.ends_with(['.', '_']));
            let span = start - usize::from(signed)..start + run.len();
            found.extend(name[span.clone()].parse().ok().map(|number| (number, span)));
        }
        start += run.len();
    }
    found
}

pub(super) fn last_number(path: &Path) -> Option<i64> {
    let name = path.file_stem()?.to_string_lossy();
    numbers(&name).into_iter().max_by_key(|(_, span)| !is_version(&name, span)).map(|(number, _)| number)
}

fn is_version(name: &str, span: &Range<usize>) -> bool {
    name[..span.start].strip_suffix(['v', 'V']).is_some_and(|head| !head.ends_with(char::is_alphabetic))
}

/// The folder's one sequence, and the names of the other images.
///
/// A file's frame number is the one that most other files differ from it in, a version such as `v002` coming last.
/// OpenEXR frames win over PNG previews beside them.
pub(super) fn sequence(folder: &Path) -> Result<(Vec<Entry>, Vec<String>)> {
    let mut images = files(folder)?;
    images.retain(|(name, _)| !name.starts_with('.') && Format::of(name).is_some());
    let stem = |name: &'_ str| name.rfind('.').unwrap_or(name.len());
    let key = |name: &str, span: &Range<usize>| {
        (Format::of(name), name[..span.start].to_owned(), name[span.end..stem(name)].to_owned())
    };
    let mut counts = HashMap::new();
    for (name, _) in &images {
        numbers(name).iter().for_each(|(_, span)| *counts.entry(key(name, span)).or_insert(0) += 1);
    }
    let mut groups = BTreeMap::<_, (String, Vec<Entry>)>::new();
    for (name, path) in &images {
        let best =
            numbers(name).into_iter().max_by_key(|(_, span)| (!is_version(name, span), counts[&key(name, span)]));
        if let Some((number, span)) = best {
            let pattern = || format!("{}{}{}", &name[..span.start], "#".repeat(span.len()), &name[span.end..]);
            let group = groups.entry(key(name, &span)).or_insert_with(|| (pattern(), Vec::new()));
            group.1.push(Entry { number, path: path.clone() });
        }
    }

    let rank = |format: Option<Format>, entries: &[Entry]| (entries.len() > 1, format == Some(Format::Exr));
    let best = groups.iter().map(|(key, group)| rank(key.0, &group.1)).max();
    groups.retain(|key, group| Some(rank(key.0, &group.1)) == best);
    let mut groups: Vec<_> = groups.into_values().collect();
    let entries = match (groups.as_mut_slice(), images.as_slice()) {
        ([(_, entries)], _) => std::mem::take(entries),
        ([], [(_, path)]) => vec![Entry { number: 0, path: path.clone() }],
        ([], []) => return Err(Error::file(folder, "this folder holds no .exr or .png files")),
        ([], _) => {
            let names = list(images.iter().map(|(name, _)| name));
            return Err(Error::file(folder, format!("none of its images is numbered: {names}; name one of them")));
        }
        (several, _) => {
            let patterns = list(several.iter().map(|(pattern, _)| pattern));
            return Err(Error::file(
                folder,
                format!("it holds several sequences: {patterns}; name one by its pattern"),
            ));
        }
    };
    let taken: HashSet<_> = entries.iter().map(|entry| &entry.path).collect();
    let ignored = images.iter().filter(|(_, path)| !taken.contains(path)).map(|(name, _)| name.clone()).collect();
    Ok((entries, ignored))
}
