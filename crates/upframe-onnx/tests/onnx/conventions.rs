//! Layouts, ranges, sizes, tiles and refusals.

use upframe::Image;
use upframe::colour::Model;
use upframe_onnx::{Onnx, Options, Problem, Range};

use crate::writer::Chain;
use crate::{gap, noise};

const SMALL_TILES: Options = Options { range: None, output_range: None, tile: Some(32), overlap: None };

fn rgb() -> Chain {
    Chain::new(Chain::FLOAT, &[0, 3, 0, 0])
}

fn add(chain: Chain, value: f32) -> Chain {
    chain.then("Add", &[(&[1], &[value])], &[])
}

/// A 3 × 3 box on each channel.
fn blur(chain: Chain, pad: i64) -> Chain {
    chain.then(
        "Conv",
        &[(&[3, 1, 3, 3], &[1.0 / 9.0; 27])],
        &[("group", &[3]), ("pads", &[pad; 4]), ("kernel_shape", &[3, 3])],
    )
}

fn mapped(image: &Image, change: impl Fn(usize, f32) -> f32) -> Image {
    Image::from_vec(image.samples().iter().enumerate().map(|(i, &value)| change(i % 3, value)).collect(), image.size())
        .unwrap()
}

fn answer(chain: Chain, options: Options, picture: &Image) -> Image {
    Onnx::load_with(chain.save(), options).unwrap().answer(picture).unwrap()
}

#[test]
fn either_layout_works_at_free_and_fixed_sizes() {
    let gains = [0.5, 1.0, 0.25];
    for picture in [noise(70, 45), noise(1, 1)] {
        for (shape, last) in [
            ([1, 3, 0, 0], false),
            ([0, 0, 0, 3], true),
            ([0; 4], false),
            ([1, 3, 24, 40], false),
            ([1, 20, 0, 3], true),
        ] {
            let chain =
                Chain::new(Chain::FLOAT, &shape).then("Mul", &[(if last { &[3] } else { &[3, 1, 1] }, &gains)], &[]);
            assert!(
                gap(&answer(chain, SMALL_TILES, &picture), &mapped(&picture, |c, value| value * gains[c])) < 1e-6,
                "{shape:?}"
            );
        }
    }
}

#[test]
fn a_luma_model_keeps_the_chroma() {
    let picture = noise(40, 20);
    for shape in [[1, 1, 0, 0], [1, 0, 0, 1]] {
        let found = answer(add(Chain::new(Chain::FLOAT, &shape), 0.1), SMALL_TILES, &picture);
        assert!(gap(&found, &mapped(&picture, |_, value| value + 0.1)) < 1e-6);
    }
}

#[test]
fn ranges_are_given_declared_or_seen() {
    let (picture, default) = (noise(20, 20), Options::default());
    let given = |text: &str| Options { range: Some(text.parse().unwrap()), ..default };
    for (chain, options) in [
        (add(rgb(), 0.2), given("-1..1")),
        (add(rgb(), 0.2).metadata("Image.NominalPixelRange", "Normalized_1_1"), default),
        (add(rgb(), 25.5), given("0..255")),
        (add(rgb(), 25.5), default),
        (add(rgb(), 0.1).then("Mul", &[(&[1], &[255.0])], &[]), Options { output_range: Some(Range::Byte), ..default }),
    ] {
        assert!(
            gap(&answer(chain, options, &picture), &mapped(&picture, |_, value| value + 0.1)) < 1e-6,
            "{options:?}"
        );
    }
    let negative = answer(rgb().then("Neg", &[], &[]), default, &picture);
    assert!(gap(&negative, &mapped(&picture, |_, value| 1.0 - value)) < 1e-6);
    let bytes = answer(
        Chain::new(Chain::BYTE, &[1, 0, 0, 3]).then("Transpose", &[], &[("perm", &[0, 3, 1, 2])]),
        default,
        &picture,
    );
    assert!(gap(&bytes, &picture) < 0.002);
    let blue_first =
        rgb().then("Mul", &[(&[3, 1, 1], &[0.0, 1.0, 1.0])], &[]).metadata("Image.BitmapPixelFormat", "Bgr8");
    assert!(answer(blue_first, default, &picture).samples().chunks(3).all(|pixel| pixel[0] > 0.0 && pixel[2] == 0.0));
}

#[test]
fn tiles_leave_no_seams() {
    let picture = noise(101, 67);
    let strided = || {
        let down = blur(rgb(), 1).then("AveragePool", &[], &[("kernel_shape", &[4, 4]), ("strides", &[4, 4])]);
        down.then("ConvTranspose", &[(&[3, 3, 8, 8], &[0.3; 576])], &[("kernel_shape", &[8, 8]), ("strides", &[8, 8])])
    };
    let chains: [(&dyn Fn() -> Chain, u32); 3] =
        [(&|| blur(blur(rgb(), 1), 1), 1), (&|| blur(blur(rgb(), 0), 1), 1), (&strided, 2)];
    for (chain, scale) in chains {
        let whole = answer(chain(), Options::default(), &picture);
        assert_eq!(whole.size(), picture.size().scaled(scale.into()).unwrap());
        assert!(gap(&answer(chain(), SMALL_TILES, &picture), &whole) < 1e-6);
        let block = |x, y, c: usize| {
            (0..scale * scale).map(|i| whole.pixel(x * scale + i % scale, y * scale + i / scale)[c]).sum::<f32>()
        };
        let reduced = Image::from_fn(picture.size(), |x, y| [0, 1, 2].map(|c| block(x, y, c) / (scale * scale) as f32));
        assert!(gap(&Onnx::load_with(chain().save(), SMALL_TILES).unwrap().run(&picture).unwrap(), &reduced) < 1e-6);
    }
    let [cropping, padded] = [0, 1].map(|pad| answer(blur(rgb(), pad), SMALL_TILES, &picture));
    assert!((cropping.pixel(50, 30)[0] - padded.pixel(50, 30)[0]).abs() < 1e-6);
}

#[test]
fn tiles_of_a_global_model_are_faded() {
    let chain = rgb().then("InstanceNormalization", &[(&[3], &[0.1; 3]), (&[3], &[0.5; 3])], &[]);
    let ramp = Image::from_fn(noise(300, 20).size(), |x, _| [x as f32 / 300.0; 3]);
    let found = answer(chain, Options { tile: Some(128), ..Options::default() }, &ramp);
    // A hard cut would jump by about 0.17.
    assert!((1..300).all(|x| (found.pixel(x, 9)[0] - found.pixel(x - 1, 9)[0]).abs() < 0.01));
}

#[test]
fn other_files_are_named_errors() {
    let halve = |chain: Chain| chain.then("MaxPool", &[], &[("kernel_shape", &[2, 2]), ("strides", &[2, 2])]);
    let problem = |chain: Chain| Onnx::load(chain.save()).unwrap_err().problem;
    assert!(
        matches!(problem(rgb().then("Teleport", &[], &[])), Problem::UnsupportedOperator(why) if why.contains("Teleport"))
    );
    for chain in [
        rgb().then("GlobalAveragePool", &[], &[]),
        rgb().then("Flatten", &[], &[]),
        halve(rgb()),
        halve(Chain::new(Chain::FLOAT, &[1, 3, 64, 64])),
        add(Chain::new(Chain::FLOAT, &[1, 10]), 1.0),
        add(Chain::new(Chain::FLOAT, &[1, 8, 32, 32]), 1.0),
        add(Chain::new(Chain::FLOAT, &[1, 3, 1 << 20, 1 << 20]), 1.0),
    ] {
        let problem = problem(chain);
        assert!(matches!(problem, Problem::NotImageToImage(_)), "{problem}");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.onnx");
    assert!(matches!(Onnx::load(&path).unwrap_err().problem, Problem::Unreadable(_)));
    for text in ["", "version https://git-lfs.github.com/spec/v1"] {
        std::fs::write(&path, text).unwrap();
        assert!(Onnx::load(&path).unwrap_err().to_string().contains("model.onnx: is not a valid ONNX model"));
    }
    assert!(
        Onnx::load_with(&path, Options { overlap: Some(9), ..SMALL_TILES })
            .unwrap_err()
            .to_string()
            .contains("overlap")
    );
}
