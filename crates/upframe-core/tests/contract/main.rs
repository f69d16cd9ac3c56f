//! The contract, as a renderer meets it.

mod cameras;
mod constants;
mod frames;
mod needs;
mod options;
mod plan;
mod views;

use std::fmt::Debug;

use upframe_core::{Error, Result};

/// Asserts that `result` is a refusal that names `field`, and gives its message.
#[track_caller]
fn refused(result: Result<impl Debug>, field: &str) -> String {
    let error = result.expect_err(field);
    assert!(matches!(&error, Error::Invalid { field: named, .. } if named == field), "not about {field}: {error}");
    error.to_string()
}

fn streamline_data(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/streamline");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}
