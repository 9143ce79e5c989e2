//! The `rebond` command.

fn main() -> std::process::ExitCode {
    rebond::run_command_line()
}
