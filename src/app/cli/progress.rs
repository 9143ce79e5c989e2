//! A progress bar on standard error, which appears only if a command takes long.

use std::{
    io::{self, IsTerminal},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);

pub(super) struct Progress {
    bar: ProgressBar,
    may_show: bool,
}

impl Progress {
    pub fn new(steps: u64, prints_rows: bool) -> Self {
        let bar = ProgressBar::with_draw_target(Some(steps), ProgressDrawTarget::hidden());
        if let Ok(style) = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left") {
            bar.set_style(style);
        }
        // Rows that scroll past on the same terminal would garble the bar.
        let shares_terminal = prints_rows && io::stdout().is_terminal();
        Self { bar, may_show: io::stderr().is_terminal() && !shares_terminal }
    }

    pub fn set_position(&self, step: u64) {
        if self.may_show {
            if self.bar.is_hidden() && self.bar.elapsed() > DELAY {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.set_position(step);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
