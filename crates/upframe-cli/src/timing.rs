//! Times in milliseconds.

use std::time::Instant;

use upframe::AnyDevice;

/// What `work` returns, and how long it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

/// The time from textures to texture, where a GPU has measured one since the last call.
pub fn gpu_time(device: &mut AnyDevice) -> Option<f64> {
    device.take_gpu_time().map(|time| time.as_secs_f64() * 1e3)
}

/// The middle time, to a tenth of a microsecond; 0 if there are none.
pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times.get(times.len() / 2).map_or(0.0, |time| (time * 1e4).round() / 1e4)
}
