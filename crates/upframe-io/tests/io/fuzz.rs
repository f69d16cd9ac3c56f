//! Seeded fuzzing: no text or damaged file causes a panic, and what is accepted is consistent.

use exr::prelude::{Compression, Encoding};
use fastrand::Rng;
use upframe_core::{Image, Size};
use upframe_io::*;

use crate::{part, refused, save};

const PIECES: [&str; 28] = [
    "0",
    "1",
    "007",
    "99999999999999999999",
    "9223372036854775807",
    "-",
    "−",
    "#",
    "##",
    "%",
    "%0",
    "d",
    "%04d",
    ".",
    "..",
    ",",
    "=",
    " ",
    " | ",
    "é",
    "日",
    "v",
    "_",
    ".exr",
    ".PNG",
    "nan",
    "1e39",
    "none",
];

fn noise(random: &mut Rng, most: usize) -> String {
    (0..random.usize(..=most)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

/// `text` with a stretch replaced by noise.
fn mutated(random: &mut Rng, text: &str) -> String {
    let start = random.usize(..=text.len());
    let end = text.len().min(start + random.usize(..6));
    [&text[..start], &noise(random, 3), &text[end..]].concat()
}

#[test]
fn maps_ranges_and_notes() {
    let (mut random, mut accepted) = (Rng::with_seed(1), [0; 3]);
    for _ in 0..20_000 {
        if let Ok(map) = mutated(&mut random, "motion=mv.x,-mv.y").parse::<ChannelMapping>() {
            assert_eq!(map.to_string().parse(), Ok(map));
            accepted[0] += 1;
        }
        if let Ok(range) = noise(&mut random, 4).parse::<FrameRange>() {
            assert_eq!(range.to_string().parse(), Ok(range));
            accepted[1] += 1;
        }
        let note = "upframe/1 jitter=0.2,-0.5 view=1,0,0,0,0,1,0,0,0,0,1,-3 perspective=2,4,0.1,0,1,9 reset=1 | mine";
        if let Ok(Some(note)) = BlenderNote::parse(&mutated(&mut random, note)) {
            assert!(note.jitter_offset.x.is_finite() && note.camera.is_none_or(|camera| camera.projection.is_finite()));
            accepted[2] += 1;
        }
    }
    assert!(accepted.iter().all(|&count| count > 100), "{accepted:?}");
}

#[test]
fn names_and_patterns() {
    let (mut random, mut round_trips) = (Rng::with_seed(2), 0);
    for _ in 0..400 {
        let (input, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (before, after) = (noise(&mut random, 3), noise(&mut random, 3));
        for number in [8, 9, 10] {
            std::fs::write(input.path().join(format!("x{before}x{number}x{after}.exr")), "").unwrap();
        }
        let sequence = Sequence::open(input.path()).unwrap();
        assert_eq!(
            sequence.entries().iter().map(|entry| entry.number).collect::<Vec<_>>(),
            [8, 9, 10],
            "{before} {after}"
        );

        // Whatever names a pattern gives, it finds them again.
        let pattern = output.path().join(mutated(&mut random, "shot.####.v1") + ".exr");
        if let Ok(paths) = Destination::new(&pattern, &sequence).and_then(|destination| destination.paths(&[])) {
            paths.iter().for_each(|path| std::fs::write(path, "").unwrap());
            assert!(
                Sequence::open(&pattern).unwrap().entries().iter().map(|entry| &entry.path).eq(&paths),
                "{pattern:?}"
            );
            round_trips += 1;
        }
    }
    assert!(round_trips > 100);
}

#[test]
fn damaged_and_truncated_files() {
    let folder = tempfile::tempdir().unwrap();
    let image = Image::from_fn(Size::fixed(9, 20), |x, y| [x as f32 / 9.0, y as f32 / 20.0, 0.0, 0.5]);
    let mut files = Vec::from(["a.exr", "a.png"].map(|name| {
        write_image(folder.path().join(name), image.view(), &WriteOptions::default()).unwrap();
        std::fs::read(folder.path().join(name)).unwrap()
    }));
    for compression in
        [Compression::RLE, Compression::PIZ, Compression::PXR24, Compression::B44A, Compression::DWAA(None)]
    {
        let parts = [
            ("a", &["L.Combined.R", "L.Combined.G", "L.Combined.B"]),
            ("b", &["L.Depth.Z", "L.Vector.X", "L.Vector.Y"]),
        ];
        let parts = parts.map(|(name, channels)| {
            let mut part = part(channels);
            (part.attributes.layer_name, part.encoding) =
                (Some(name.into()), Encoding { compression, ..Encoding::FAST_LOSSLESS });
            part
        });
        files.push(std::fs::read(save(parts.into(), (8, 4))).unwrap());
    }

    let (mut random, path) = (Rng::with_seed(3), folder.path().join("bad.exr"));
    let read = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        FrameFile::read(&path, &ReadOptions::default())
    };
    for whole in &files {
        read(whole).unwrap();
        for length in (0..whole.len() - 12).step_by(7) {
            refused(read(&whole[..length]), &["bad.exr"]);
        }
        refused(read(&whole[..whole.len() - 20]), &["truncated"]);
        for _ in 0..500 {
            let mut bytes = whole.clone();
            (0..random.u8(1..4))
                .for_each(|_| bytes[random.usize(..whole.len())] = [0, 1, 127, 255, random.u8(..)][random.usize(..5)]);
            if let Err(error) = read(&bytes) {
                assert!(error.to_string().contains("bad.exr"));
            }
        }
    }
}
