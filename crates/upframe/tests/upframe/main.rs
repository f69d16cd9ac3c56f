//! The library as a renderer uses it. Each test is written once and runs on every back end.

mod colour;
mod devices;
mod diagnose;
mod history;
mod rewind;
mod shared;
mod spatial;
