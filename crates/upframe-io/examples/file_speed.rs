//! Copies the colour of a sequence on one thread, and prints the median time to fingerprint, read and write a frame.
//!
//! `cargo run --release -p upframe-io --example file_speed -- IN OUT [ROLE=NAME]...`

use std::process::ExitCode;
use std::time::Instant;

use upframe_io::{Destination, Fingerprint, FrameFile, Notes, ReadOptions, Sequence, WriteOptions, write_result};

fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed().as_secs_f64() * 1e3);
    result
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [input, output, maps @ ..] = arguments.as_slice() else { return Err("usage: IN OUT [ROLE=NAME]...".into()) };
    let read =
        ReadOptions { channels: maps.iter().map(|map| map.parse()).collect::<Result<_, _>>()?, ..Default::default() };
    let write = WriteOptions { overwrite: true, ..Default::default() };
    let sequence = Sequence::open(input)?;

    let (mut times, mut notes) = ([Vec::new(), Vec::new(), Vec::new()], Notes::default());
    for (entry, path) in sequence.entries().iter().zip(Destination::new(output, &sequence)?.paths(&[])?) {
        timed(&mut times[0], || Fingerprint::of_file(&entry.path))?;
        let files = timed(&mut times[1], || FrameFile::read_views(&entry.path, &read))?;
        let views: Vec<_> = files.iter().map(|file| (*file.frame().colour(), file.metadata())).collect();
        timed(&mut times[2], || write_result(&path, &views, &write))?;
        notes.add(&files[0]).iter().for_each(|note| eprintln!("note: {note}"));
    }
    notes.finish().iter().for_each(|note| eprintln!("note: {note}"));
    for (step, mut times) in ["fingerprint", "read", "write"].into_iter().zip(times) {
        times.sort_by(f64::total_cmp);
        println!("{step}: {:.1} ms", times[times.len() / 2]);
    }
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
