//! The Rust and C half of `overhead.py`, which starts it with a folder of buffers and the two sizes.
//!
//! For each line that it reads, it upscales that many frames each way and prints the least CPU time of one, in
//! nanoseconds: through Rust, then through the C interface.

#![expect(unsafe_code, reason = "calls the C interface")]

use std::error::Error;
use std::ptr::null_mut;
use std::time::Duration;
use std::{env, fs, io};

use cpu_time::ProcessTime;
use upframe::{Frame, Image, JitterOffset, Size, Temporal, Upscaler};
use upframe_c::*;

fn least(count: u32, mut call: impl FnMut()) -> u128 {
    let time = |_| {
        let start = ProcessTime::now();
        call();
        start.elapsed()
    };
    (0..count).map(time).min().unwrap_or(Duration::ZERO).as_nanos()
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, render, output] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("run overhead.py".into());
    };
    let (render, output): (Size, Size) = (render.parse()?, output.parse()?);
    let read = |name| -> Result<Image, Box<dyn Error>> {
        let bytes = fs::read(format!("{folder}/{name}"))?;
        Ok(Image::from_vec(bytes.as_chunks().0.iter().map(|&value| f32::from_ne_bytes(value)).collect(), render)?)
    };
    let images = [read("colour")?, read("depth")?, read("motion")?];
    let (mut picture, mut native, mut handle) = (Image::<f32>::new(output, 3)?, Temporal::new(), null_mut());

    let [colour, depth, motion] = images.each_ref().map(Image::view);
    let frame = Frame::new(colour).linear_depth(depth).motion(motion).jitter(JitterOffset { x: 0.25, y: -0.125 });
    let [colour, depth, motion] = [colour, depth, motion].map(UpframeImage::from);
    let c_frame = UpframeFrame {
        struct_size: size_of::<UpframeFrame>(),
        colour: &colour,
        linear_depth: &depth,
        motion: &motion,
        jitter_offset: UpframeJitterOffset { x: 0.25, y: -0.125 },
        ..Default::default()
    };
    // SAFETY: the pointer is to a live variable.
    assert_eq!(unsafe { upframe_temporal_new(UpframeDevice::Cpu as u32, 0.0, &mut handle) }, UpframeStatus::Ok);

    for line in io::stdin().lines() {
        let count = line?.parse()?;
        let rust = least(count, || native.upscale(&frame, picture.view_mut()).unwrap());
        let target = picture.view_mut().into();
        // SAFETY: the handle and every image are alive.
        let c = least(count, || assert_eq!(unsafe { upframe_upscale(handle, &c_frame, &target) }, UpframeStatus::Ok));
        println!("{rust} {c}");
    }
    Ok(())
}
