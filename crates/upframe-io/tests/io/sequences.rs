//! Names as people make them.

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use upframe_io::{Destination, FrameRange, Gap, Note, Result, Sequence};

use crate::refused;

fn folder(names: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    names.iter().for_each(|name| std::fs::write(folder.path().join(name), "").unwrap());
    folder
}

fn numbers(input: impl AsRef<Path>) -> Result<Vec<i64>> {
    Ok(Sequence::open(input)?.entries().iter().map(|entry| entry.number).collect())
}

fn paths(output: impl AsRef<Path>, sequence: &Sequence) -> Result<Vec<PathBuf>> {
    Destination::new(output, sequence)?.paths(&[])
}

#[test]
fn a_folder_gives_its_sequence() {
    let cases: [(&[&str], &[i64]); 9] = [
        (&["10.exr", "9.exr", "0011.EXR"], &[9, 10, 11]),
        (&["sh010_v003.1001.exr", "sh010_v003.1002.exr"], &[1001, 1002]),
        (&["0007_v2.exr", "0008_v2.exr"], &[7, 8]),
        (&["scène été 1 (4k).png", "scène été 2 (4k).png"], &[1, 2]),
        (&["shot-1.exr", "shot-2.exr"], &[1, 2]),
        (&["shot.-001.exr", "shot.0000.exr", "shot.0001.exr"], &[-1, 0, 1]),
        (&["a.1.exr", "a.2.exr", "._a.1.exr", "._a.2.exr", "Thumbs.db", "a.3.exr.tmp"], &[1, 2]),
        (&["a.1.exr", "a.2.exr", "a.1.png", "a.2.png", "a.3.png"], &[1, 2]),
        (&["still.exr"], &[0]),
    ];
    for (names, expected) in cases {
        assert_eq!(numbers(folder(names).path()).unwrap(), expected, "{names:?}");
    }
    let strays = Sequence::open(folder(&["1.exr", "2.exr", "2 (1).exr", "ref.png"]).path()).unwrap();
    assert_eq!(strays.note(), Some(Note::Ignored(vec!["2 (1).exr".into(), "ref.png".into()])));
}

#[test]
fn an_ambiguous_folder_is_refused_with_the_choices() {
    let versions = folder(&["v1.01.exr", "v1.02.exr", "v2.01.exr", "v2.02.exr", "v3.01.exr"]);
    refused(numbers(versions.path()), &["v1.##.exr", "v2.##.exr"]);
    assert_eq!(numbers(versions.path().join("v2.##.exr")).unwrap(), [1, 2]);
    assert_eq!(numbers(versions.path().join("v1.%04d.EXR")).unwrap(), [1, 2]);
    refused(numbers(versions.path().join("v4.#.exr")), &["no files match", "v1.01.exr"]);
    refused(numbers(folder(&["1.exr", "01.exr"]).path()), &["both frame 1"]);
    refused(numbers(folder(&["notes.txt"]).path()), &["no .exr or .png"]);
    refused(numbers("no/such.exr"), &["no/such.exr"]);
    assert_eq!(numbers(folder(&["take #2.exr"]).path().join("take #2.exr")).unwrap(), [2]);
}

#[test]
fn ranges_and_gaps() {
    let sequence = Sequence::open(folder(&["1.exr", "2.exr", "5.exr", "6.exr"]).path()).unwrap();
    let select = |text: &str| sequence.select(text.parse().unwrap());
    assert_eq!(
        ["2-5", " 2 – 5 ", "2..5", "5", "3-", "-9--1"].map(|text| select(text).ok()),
        [Some(1..3), Some(1..3), Some(1..3), Some(2..3), Some(2..4), None]
    );
    refused(select("3-4"), &["3-4", "1 to 6"]);
    for text in ["", "5-1", "a", "1-2-3", "1,5", ":5"] {
        refused(text.parse::<FrameRange>(), &["1-24"]);
    }
    assert_eq!(
        [0, 1, 2, 3, 4].map(|i| sequence.gap_before(i)),
        [None, None, Some(Gap { first: 3, last: 4 }), None, None]
    );
}

#[test]
fn an_output_is_a_file_a_folder_or_a_pattern() {
    let input = folder(&["a.9.exr", "a.10.exr"]);
    let (all, one) = (Sequence::open(input.path()).unwrap(), Sequence::open(input.path().join("a.9.exr")).unwrap());
    assert_eq!(paths("out.v2", &all).unwrap(), ["out.v2/a.9.exr", "out.v2/a.10.exr"].map(Path::new));
    assert_eq!(paths("#1/b.###.png", &all).unwrap(), ["#1/b.009.png", "#1/b.010.png"].map(Path::new));
    assert_eq!(paths("50%_%d.exr", &all).unwrap(), ["50%_9.exr", "50%_10.exr"].map(Path::new));
    assert_eq!(paths("take #2.png", &one).unwrap(), [Path::new("take #2.png")]);
    assert_eq!(paths("out", &one).unwrap(), [Path::new("out/a.9.exr")]);
    refused(paths("b.exr", &all), &["2 frames"]);
    refused(paths("b.JPG", &one), &[".exr or .png"]);
}

#[test]
fn no_spelling_of_an_input_is_an_output() {
    let (input, other) = (folder(&["a.1.exr", "a.2.exr"]), folder(&["a.2.exr"]));
    let sequence = Sequence::open(input.path()).unwrap();
    for output in ["", ".", "new/..", "a.%d.exr"] {
        refused(paths(input.path().join(output), &sequence), &["overwrite the input", "a.1.exr"]);
    }
    let proxy = other.path().join("a.2.exr");
    refused(Destination::new(other.path(), &sequence).unwrap().paths(&[&proxy]), &["overwrite the input"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(input.path(), other.path().join("link")).unwrap();
        refused(paths(other.path().join("link"), &sequence), &["overwrite the input"]);
        std::fs::hard_link(input.path().join("a.2.exr"), other.path().join("a.1.exr")).unwrap();
        refused(paths(other.path(), &sequence), &["overwrite the input", "a.2.exr"]);
    }
}
