//! The built program, run as a user would on files made from the built-in scenes.

mod bad_input;
mod bridge;
mod check;
mod desk;
mod dlss;
mod farms;
mod reconstruct;
mod tools;
