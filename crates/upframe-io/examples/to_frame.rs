//! Saves what Upframe reads from a renderer's file as a frame file, to look at in any OpenEXR viewer.
//!
//! `cargo run -p upframe-io --example to_frame -- IN.exr OUT.exr [VIEW]`

use upframe_core::MotionConvention;
use upframe_io::{FrameFile, Purpose, ReadOptions, WriteOptions, write_frame};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (input, output) = arguments.next().zip(arguments.next()).ok_or("usage: IN.exr OUT.exr [VIEW]")?;
    let file = FrameFile::read(input, &ReadOptions { view: arguments.next(), ..Purpose::Denoise.into() })?;
    file.notes().iter().for_each(|note| println!("note: {note}"));

    let mut frame = file.frame();
    println!("motion covers: {:?}", frame.settings.motion.coverage);
    frame.settings.motion = MotionConvention::default();
    Ok(write_frame(output, &frame, &WriteOptions::default())?)
}
