//! The `upframe` command, as a function that any program can call.
//!
//! ```
//! assert_eq!(upframe_cli::run(["upframe", "plan", "3840x2160", "--mode", "quality"]), 0);
//! assert_eq!(upframe_cli::run(["upframe", "plan", "large"]), 2);
//! ```

mod batch;
mod commands;
mod options;
mod report;
mod timing;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};

use anyhow::Result;
use clap::Parser;

use crate::commands::Command;
use crate::report::{Report, Usage, say};

/// Turns a renderer's small, noisy frames into finished pictures.
#[derive(Parser)]
#[command(name = "upframe", bin_name = "upframe", version, max_term_width = 120, args_override_self = true)]
#[command(after_help = "Start with `upframe demo`. Exit status: 0 done, 1 bad input, 2 bad usage.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Use this many threads in all [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 90)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the result as one JSON object
    #[arg(long, global = true, display_order = 91)]
    json: bool,
}

/// Runs a command line, whose first word is the program's name, and returns its exit status: 0 when done, 1 for bad
/// input or a problem that `check` found, and 2 for bad usage.
pub fn run(arguments: impl IntoIterator<Item: Into<OsString> + Clone>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    execute(arguments).unwrap_or_else(|error| {
        say(format_args!("error: {error:#}"));
        if error.is::<Usage>() { 2 } else { 1 }
    })
}

fn execute(Arguments { command, threads, json }: Arguments) -> Result<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build()?;
    let Report { text, facts, failed } = command.run(&pool)?;
    let printed = if json { facts.to_string() } else { text };
    match writeln!(std::io::stdout(), "{}", printed.trim_end()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            anyhow::bail!("cannot write to standard output: {error}")
        }
        _ => Ok(failed.into()),
    }
}
