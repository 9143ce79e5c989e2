//! Everything that needs a window or a terminal. `docs/architecture.md` draws its layers.

mod catalogue;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod edit;
mod feel;
mod files;
mod games;
mod history;
mod lab;
mod language;
mod melody;
mod mode;
mod panel;
mod picture;
mod play;
mod session;
mod spreadsheet;
mod tools;
mod view;
mod window;

pub mod entry_points {
    #[cfg(not(target_family = "wasm"))]
    pub use super::cli::run_command_line;
    #[cfg(feature = "bench-internals")]
    #[doc(hidden)]
    pub use super::games::cascade::rules::bots::{Bot, Record, Skill};
    #[cfg(feature = "bench-internals")]
    #[doc(hidden)]
    pub use super::games::race::headless::HeadlessRace;
    #[cfg(feature = "bench-internals")]
    #[doc(hidden)]
    pub use super::panel::lab::rig::GasRig;
    #[cfg(feature = "bench-internals")]
    #[doc(hidden)]
    pub use super::view::offscreen::OffscreenView;
    #[cfg(target_family = "wasm")]
    pub use super::window::browser::run_in_browser;
}
