//! The `viperpit` command.

fn main() -> std::process::ExitCode {
    viperpit::cli::main(std::env::args_os()).into()
}
