//! The `notation` command.

fn main() -> std::process::ExitCode {
    notation_cli::run(std::env::args_os()).into()
}
