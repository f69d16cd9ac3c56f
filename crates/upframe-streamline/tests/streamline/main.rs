//! The binding against the test double. None of this shows that DLSS itself runs.

#![cfg(target_os = "linux")]

mod failures;
mod frames;
mod lifetimes;
mod loading;
mod probe;
mod rig;
