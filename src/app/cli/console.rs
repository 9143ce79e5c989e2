//! The console on Windows, where a program that has a window is given none.

use std::ptr;

use windows_sys::Win32::{
    System::Console::{
        ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE,
        STD_OUTPUT_HANDLE, SetStdHandle,
    },
    UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW},
};

/// Joins the console that the program was started from, if any. A redirected stream stays redirected.
pub(super) fn attach() {
    // SAFETY: the calls take no pointers, and each handle that is set has come from the system.
    unsafe {
        let streams = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE]
            .map(|stream| (stream, GetStdHandle(stream)));
        AttachConsole(ATTACH_PARENT_PROCESS);
        for (stream, handle) in streams.into_iter().filter(|(_, handle)| !handle.is_null()) {
            SetStdHandle(stream, handle);
        }
    }
}

/// Shows an error in a dialog, if a double click has left nowhere to print it.
pub(super) fn show_unprinted(error: &str) {
    let [text, title] = [error, "Rebond"].map(|it| Vec::from_iter(it.encode_utf16().chain([0])));
    // SAFETY: both strings end in a zero, and outlive the call.
    unsafe {
        if GetStdHandle(STD_ERROR_HANDLE).is_null() {
            MessageBoxW(ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR);
        }
    }
}
