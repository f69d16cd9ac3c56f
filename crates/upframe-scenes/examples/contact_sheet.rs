//! Writes a sheet of scenes to standard output as a PPM picture, and the time that they took to standard error.
//!
//! `cargo run --release -p upframe-scenes --example contact_sheet -- random > sheet.ppm`, or `lit`, `showcase`
//! or `room`.

use std::io::Write;
use std::time::Instant;

use upframe_core::{Image, JitterOffset, Size};
use upframe_scenes::{Scene, measure::display};

fn main() -> std::io::Result<()> {
    let start = Instant::now();
    let crop = Size::fixed(96, 96);
    let (columns, tiles): (u32, Vec<Image>) = match std::env::args().nth(1).as_deref() {
        Some("showcase") => (1, vec![Scene::showcase().truth(23, Size::fixed(960, 540), 16)]),
        Some("room") => {
            let (room, size) = (Scene::room(), Size::fixed(480, 270));
            (2, vec![room.path_trace(23, size, JitterOffset::default(), 1).colour, room.path_truth(23, size, 64)])
        }
        Some("lit") => (12, (0..72).map(|seed| Scene::random_lit(seed, crop).path_truth(12, crop, 64)).collect()),
        _ => (12, (0..96).map(|seed| Scene::random(seed, crop).truth(12, crop, 16)).collect()),
    };
    eprintln!("{} pictures in {:.2?}", tiles.len(), start.elapsed());

    let (width, height) = (tiles[0].size().width(), tiles[0].size().height());
    let rows = tiles.len() as u32 / columns;
    let mut ppm = format!("P6 {} {} 255\n", width * columns, height * rows).into_bytes();
    for y in 0..height * rows {
        for x in 0..width * columns {
            let pixel = tiles[(y / height * columns + x / width) as usize].pixel(x % width, y % height);
            ppm.extend(pixel[..3].iter().map(|&light| (display(light) * 255.0 + 0.5) as u8));
        }
    }
    std::io::stdout().write_all(&ppm)
}
