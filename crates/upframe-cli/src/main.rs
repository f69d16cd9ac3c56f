//! The `upframe` program.

fn main() -> std::process::ExitCode {
    upframe_cli::run(std::env::args_os()).into()
}
