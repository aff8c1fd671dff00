//! The `winproof` command.

fn main() -> std::process::ExitCode {
    winproof::run(std::env::args_os())
}
