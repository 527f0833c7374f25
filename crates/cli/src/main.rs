//! The `warpwave` command.

fn main() -> std::process::ExitCode {
    warpwave::run(std::env::args_os()).into()
}
