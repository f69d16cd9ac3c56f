//! `upframe-io` as its callers use it.

mod round_trip;
mod sequences;

/// Asserts a refusal whose message holds each of `words`.
#[track_caller]
fn refused<T, E: ToString>(result: Result<T, E>, words: &[&str]) {
    let message = result.map(|_| ()).map_err(|error| error.to_string()).expect_err("it should be refused");
    words.iter().for_each(|word| assert!(message.contains(word), "{word:?} is not in {message:?}"));
}
