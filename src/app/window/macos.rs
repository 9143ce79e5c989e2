//! Quitting on macOS, where the menu, Cmd+Q, the Dock and a logout would end the process at once.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::{ecs::system::NonSendMarker, prelude::*};
use objc2::{
    class,
    ffi::class_addMethod,
    msg_send,
    runtime::{AnyClass, AnyObject, Sel},
    sel,
};

use crate::app::files::{FileRequest, Files, OpenWork};

/// The values of `NSApplicationTerminateReply`.
const TERMINATE_CANCEL: usize = 0;
const TERMINATE_NOW: usize = 1;

/// AppKit asks between frames, when the world cannot be reached.
static IS_WORK_AT_RISK: AtomicBool = AtomicBool::new(false);
static IS_QUIT_WANTED: AtomicBool = AtomicBool::new(false);

type ShouldTerminate = extern "C" fn(*mut AnyObject, Sel, *mut AnyObject) -> usize;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, intercept_termination).add_systems(Last, relay_quit);
}

/// winit's application delegate has no `applicationShouldTerminate:`, so it is given one.
fn intercept_termination(_main_thread: NonSendMarker) {
    // SAFETY: this is the main thread, and the type string describes `should_terminate`.
    unsafe {
        let application: *mut AnyObject = msg_send![class!(NSApplication), sharedApplication];
        let delegate: *mut AnyObject = msg_send![application, delegate];
        let Some(delegate) = delegate.as_ref() else { return };
        let class: *const AnyClass = delegate.class();
        let method =
            std::mem::transmute::<ShouldTerminate, unsafe extern "C" fn()>(should_terminate);
        let selector = sel!(applicationShouldTerminate:).as_ptr();
        class_addMethod(class.cast_mut().cast(), selector, Some(method), c"Q@:@".as_ptr());
    }
}

extern "C" fn should_terminate(_: *mut AnyObject, _: Sel, _: *mut AnyObject) -> usize {
    // With nothing to lose, it must not hold up a logout.
    if !IS_WORK_AT_RISK.load(Ordering::Relaxed) {
        return TERMINATE_NOW;
    }
    IS_QUIT_WANTED.store(true, Ordering::Relaxed);
    TERMINATE_CANCEL
}

fn relay_quit(work: OpenWork, mut files: ResMut<Files>) {
    IS_WORK_AT_RISK.store(work.is_at_risk(&files), Ordering::Relaxed);
    if IS_QUIT_WANTED.swap(false, Ordering::Relaxed) {
        files.request(FileRequest::Quit);
    }
}
