use upframe_core::{Image, Size};
use upframe_scenes::measure::{display, flicker, flip, flip_map, mean_brightness, mse, psnr};

const SIZE: Size = Size::fixed(53, 37);

fn flat(value: f32) -> Image {
    Image::from_fn(SIZE, |_, _| [value; 3])
}

fn pattern(shift: u32) -> Image {
    Image::from_fn(SIZE, |x, y| {
        let x = x + shift;
        [(x / 7 % 3) as f32, ((x + 2 * y) % 11) as f32 / 8.0, ((x * y) % 5 * shift) as f32 / 10.0, 0.5]
    })
}

#[test]
fn display_compresses_then_encodes() {
    assert_eq!([-1.0, 0.0].map(display), [0.0; 2]);
    assert!((display(1.0) - 0.735_357).abs() < 1e-6 && (display(f32::INFINITY) - 1.0).abs() < 1e-6);
}

#[test]
fn errors_of_flat_pictures_are_known() {
    let (black, grey, step) = (flat(0.0), flat(1.0), 0.735_357f64.powi(2));
    assert!((mse(&grey, &black).unwrap() - step).abs() < 1e-6);
    assert_eq!(psnr(0.001).round(), 30.0);
    assert_eq!(flicker([&grey, &grey], [&black, &black]).unwrap(), 0.0);
    assert!((flicker([&black, &grey], [&black, &black]).unwrap() - step).abs() < 1e-6);
    assert_eq!([0.5, 100.0].map(|value| mean_brightness(&flat(value)).unwrap()), [0.5, 8.0]);
}

/// The figures are those of NVIDIA's flip-evaluator on the same pictures.
#[test]
fn flip_agrees_with_its_authors() {
    assert_eq!(flip(&pattern(1), &pattern(1)).unwrap(), 0.0);
    let map = flip_map(&pattern(1), &pattern(0)).unwrap();
    let found = [
        flip(&pattern(1), &pattern(0)).unwrap(),
        flip(&pattern(9), &flat(0.01)).unwrap(),
        map.pixel(0, 0)[0].into(),
        map.pixel(20, 18)[0].into(),
    ];
    assert!(found.iter().zip([0.52309, 0.96627, 0.57324, 0.58095]).all(|(a, b)| (a - b).abs() < 2e-4), "{found:?}");
}

#[test]
fn unfit_pictures_are_refused_by_name() {
    let message = |result: &Image| mse(result, &flat(0.0)).unwrap_err().to_string();
    assert!(message(&Image::new(Size::fixed(4, 5), 3).unwrap()).contains("4x5"));
    assert!(message(&Image::new(SIZE, 1).unwrap()).contains("channel count"));
    let mut broken = flat(1.0);
    broken.pixel_mut(3, 2)[1] = f32::NAN;
    assert!(message(&broken).contains("result's pixel (3, 2)"));
}
