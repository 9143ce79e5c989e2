//! The `rebond` command, or the game in a web page.

// Windows would open a console beside the window. The commands join the one that they are run from.
#![windows_subsystem = "windows"]

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    rebond::run_command_line()
}

#[cfg(target_family = "wasm")]
fn main() {
    rebond::run_in_browser();
}
