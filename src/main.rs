//! The `rebond` command, or the game in a web page.

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    rebond::run_command_line()
}

#[cfg(target_family = "wasm")]
fn main() {
    rebond::run_in_browser();
}
