//! The menu that winit gives an app on macOS.

use objc2::sel;
use objc2_app_kit::NSApplication;
use objc2_foundation::MainThreadMarker;

/// Its Quit, and so Cmd+Q, would end the process at once. Closing the window asks about unsaved work.
pub(super) fn make_quit_close_the_window() {
    let Some(main_thread) = MainThreadMarker::new() else { return };
    // SAFETY: this is the main thread, and every window answers to `performClose:`.
    unsafe {
        let Some(bar) = NSApplication::sharedApplication(main_thread).mainMenu() else { return };
        for menu in bar.itemArray().iter().filter_map(|title| title.submenu()) {
            for item in
                menu.itemArray().iter().filter(|item| item.action() == Some(sel!(terminate:)))
            {
                item.setAction(Some(sel!(performClose:)));
            }
        }
    }
}
