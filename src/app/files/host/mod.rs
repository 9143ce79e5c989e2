//! The platform layer. The desktop and the browser each implement the same functions.
//!
//! "Stored" files are the program's own, such as the settings. The others are the user's.

#[cfg(not(target_family = "wasm"))]
pub(crate) mod atomic;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
pub(crate) mod page;

use std::path::PathBuf;

use bevy::prelude::Resource;

#[cfg(target_family = "wasm")]
pub(crate) use browser::*;
#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::*;

pub(crate) const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// The folders for stored files. Each is `None` if the system has no such place.
#[derive(Resource, Clone, Default)]
pub(crate) struct Folders {
    pub config: Option<PathBuf>,
    pub data: Option<PathBuf>,
    pub recovery: Option<PathBuf>,
    /// The folder that the program lies in.
    #[cfg(not(target_family = "wasm"))]
    pub program: Option<PathBuf>,
}
