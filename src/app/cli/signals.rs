//! Handles Ctrl+C and the other signals that end a command, so that none leaves a draft behind.

use std::{
    ffi::c_int,
    io,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Duration,
};

use signal_hook::{consts, flag, low_level};

use crate::app::files::host::atomic;

/// The number of the signal that has come, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, a signal deletes the drafts before it ends the process.
pub(super) fn watch() -> io::Result<()> {
    for signal in ending_signals() {
        flag::register_usize(signal, RECEIVED.clone(), signal as usize)?;
    }
    // With SIGXFSZ caught, a write past `ulimit -f` fails as a write to a full disk does.
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::default())?;
    // A handler may do no more than set a flag, and the main thread may be deep in a long tick.
    let watcher = thread::Builder::new().spawn(|| {
        loop {
            thread::sleep(Duration::from_millis(20));
            end_if_received();
        }
    });
    watcher.map(drop)
}

/// Ends the process as the signal itself would have, so that a shell's loop stops too.
pub(super) fn end_if_received() {
    if let signal @ 1.. = RECEIVED.load(Ordering::SeqCst) {
        let _no_more_drafts = atomic::discard_all();
        let _ = low_level::emulate_default_handler(signal as c_int);
    }
}

/// Leaves out the signals that the parent process has set to be ignored, as `nohup` does.
#[cfg(unix)]
fn ending_signals() -> impl Iterator<Item = c_int> {
    consts::TERM_SIGNALS.iter().copied().chain([consts::SIGHUP]).filter(|&signal| {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction != libc::SIG_IGN
        }
    })
}

#[cfg(not(unix))]
fn ending_signals() -> impl Iterator<Item = c_int> {
    consts::TERM_SIGNALS.iter().copied()
}
