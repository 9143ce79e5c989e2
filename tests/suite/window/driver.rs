//! Starts the real game on a private Xvfb display, drives it with xdotool, and reads its log.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError, mpsc},
    time::{Duration, Instant},
};

use bevy::math::DVec2;

use crate::command_line::rebond;

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(45);

/// The size of the display, in pixels.
pub const SCREEN_SIZE: DVec2 = DVec2::new(2560.0, 1440.0);

/// Software rendering takes every core, so windows take turns.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A child that is killed when dropped, so that a failed test leaves nothing running.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    _server: Process,
    display: String,
    /// The user's folders, and any file that a test needs.
    pub home: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Screen {
    pub fn new() -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]);
        command.arg(format!("{}x{}x24", SCREEN_SIZE.x, SCREEN_SIZE.y));
        let server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb is missing; scripts/test installs it"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let (display, home) = (format!(":{}", number.trim()), tempfile::tempdir().unwrap());
        Self { _server: server, display, home, _turn: turn }
    }

    /// Chooses the keyboard's layout, by arguments for `setxkbmap`.
    pub fn set_layout(&self, arguments: &str) {
        let mut command = Command::new("setxkbmap");
        command.args(["-display", &self.display]).args(arguments.split(' '));
        assert!(command.status().unwrap().success());
    }

    /// The game, set up for this screen.
    pub fn command(&self) -> Command {
        let mut command = rebond();
        command.env("DISPLAY", &self.display).current_dir(&self.home);
        for folder in ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"] {
            command.env(folder, self.home.path());
        }
        command
    }

    /// Opens a scene with this text, at this scale factor.
    pub fn open(&self, scene: &str, scale: u32) -> Game<'_> {
        std::fs::write(self.home.path().join("scene.toml"), scene).unwrap();
        self.launch(
            self.command().arg("scene.toml").env("WINIT_X11_SCALE_FACTOR", scale.to_string()),
        )
    }

    /// Opens a scene with this text under Weston, whose own window is on this display.
    pub fn open_on_wayland(&self, scene: &str) -> (Game<'_>, impl Drop + use<>) {
        let mut weston = Command::new("weston");
        weston.env("DISPLAY", &self.display).env("XDG_RUNTIME_DIR", self.home.path());
        weston.args(["--backend=x11-backend.so", "--use-pixman", "--shell=kiosk-shell.so"]);
        weston.args(["--no-config", "--socket=wayland", "--width=1280", "--height=720"]);
        let weston = weston.stderr(Stdio::piped()).spawn();
        let mut weston = Process(weston.expect("weston is missing; scripts/test installs it"));
        // It has its socket by the time that it loads its shell.
        let mut log = BufReader::new(weston.0.stderr.take().unwrap()).lines().map_while(Result::ok);
        assert!(log.any(|line| line.contains("Loading") && line.contains("kiosk-shell")));
        std::thread::spawn(move || log.count());

        std::fs::write(self.home.path().join("scene.toml"), scene).unwrap();
        let mut command = self.command();
        command.arg("scene.toml").env_remove("DISPLAY").env("WAYLAND_DISPLAY", "wayland");
        (self.launch_in("--class Weston", &mut command), weston)
    }

    pub fn launch(&self, command: &mut Command) -> Game<'_> {
        self.launch_in("--name Rebond", command)
    }

    /// `window` is how xdotool finds the one that the game is in.
    fn launch_in(&self, window: &str, command: &mut Command) -> Game<'_> {
        command.env("RUST_LOG", "rebond=debug").env("NO_COLOR", "1").stderr(Stdio::piped());
        let mut process = Process(command.spawn().unwrap());
        let log = BufReader::new(process.0.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            log.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut game = Game { screen: self, process, lines, history: Vec::new() };
        game.wait_for("layout-arena", |arena| arena["right"] - arena["left"] > 100.0);
        // With no window manager, nothing else gives the window the keyboard.
        game.xdotool(&format!(
            "search --sync --onlyvisible {window} windowmove %1 0 0 windowfocus --sync %1",
        ));
        if game.count("focus") == 0 {
            game.next("focus");
        }
        game.settle();
        game
    }
}

pub type Fields = HashMap<String, f64>;

pub struct Game<'a> {
    screen: &'a Screen,
    process: Process,
    lines: mpsc::Receiver<String>,
    history: Vec<(String, Fields)>,
}

impl Game<'_> {
    pub fn xdotool(&self, arguments: &str) {
        // A --sync that fails would otherwise wait for ever.
        let mut command = Command::new("timeout");
        command.arg(TIMEOUT.as_secs().to_string()).arg("xdotool");
        let status = command
            .env("DISPLAY", &self.screen.display)
            .args(arguments.split_whitespace())
            .status();
        assert!(status.unwrap().success(), "xdotool {arguments}");
    }

    pub fn on_window(&self, arguments: &str) {
        self.xdotool(&format!("search --name Rebond {arguments}"));
    }

    /// Reads the log up to the next `event` that `accepts` takes.
    #[track_caller]
    pub fn wait_for(&mut self, event: &str, accepts: impl Fn(&Fields) -> bool) -> Fields {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let Ok(line) =
                self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            else {
                panic!(
                    "no {event} after {:?}",
                    &self.history[self.history.len().saturating_sub(8)..]
                );
            };
            let (name, fields) = self.record(&line);
            if name == event && accepts(fields) {
                return fields.clone();
            }
        }
    }

    /// Reads all that has been logged so far, so that the next event is a new one.
    pub fn read_pending(&mut self) {
        while let Ok(line) = self.lines.try_recv() {
            self.record(&line);
        }
    }

    fn record(&mut self, line: &str) -> &(String, Fields) {
        assert!(!line.contains("panicked") && !line.contains("escaped"), "{line}");
        // The time, the level and the module come before the event.
        let mut words = line.split_once(": ").map_or(line, |(_, event)| event).split(' ');
        let name = words.next().unwrap().to_owned();
        let field = |word: &str| {
            let (key, value) = word.split_once('=')?;
            Some((key.to_owned(), value.parse().ok()?))
        };
        self.history.push_mut((name, words.filter_map(field).collect()))
    }

    #[track_caller]
    pub fn next(&mut self, event: &str) -> Fields {
        self.wait_for(event, |_| true)
    }

    /// Waits until the game has dealt with all the input so far, by pressing a key that it logs.
    #[track_caller]
    pub fn settle(&mut self) {
        for _ in 0..2 {
            self.xdotool("key h");
            self.next("command");
        }
    }

    /// Presses Ctrl+Q, and waits until the game has ended with no error.
    pub fn quit(mut self) {
        self.xdotool("key ctrl+q");
        let end = std::iter::repeat_with(|| self.lines.recv_timeout(TIMEOUT)).find_map(Result::err);
        assert_eq!(end, Some(mpsc::RecvTimeoutError::Disconnected));
        assert!(self.process.0.wait().unwrap().success());
    }

    /// How many times `event` has been read from the log.
    pub fn count(&self, event: &str) -> usize {
        self.history.iter().filter(|(name, _)| name == event).count()
    }

    /// The last `event` that has been read from the log.
    #[track_caller]
    fn latest(&self, event: &str) -> &Fields {
        &self.history.iter().rfind(|(name, _)| name == event).expect(event).1
    }

    /// The pixel at these fractions of a part's width and height.
    #[track_caller]
    pub fn spot(&self, part: &str, across: f64, down: f64) -> DVec2 {
        let sides = self.latest(&format!("layout-{part}"));
        let (min, max) =
            (DVec2::new(sides["left"], sides["top"]), DVec2::new(sides["right"], sides["bottom"]));
        (min + (max - min) * DVec2::new(across, down)).round()
    }

    /// The pixel that shows this place in a 6 by 4 metre arena.
    pub fn place(&self, x: f64, y: f64) -> DVec2 {
        self.spot("arena", 0.5 + x / 6.0, 0.5 - y / 4.0)
    }

    /// Clicks the middle of a part of the window, once the frames so far have said where it is.
    #[track_caller]
    pub fn press(&mut self, part: &str) {
        self.settle();
        self.click(self.spot(part, 0.5, 0.5));
    }

    pub fn click(&self, pixel: DVec2) {
        self.xdotool(&format!("mousemove {} {} click 1", pixel.x, pixel.y));
    }

    pub fn drag(&mut self, from: DVec2, to: DVec2) {
        self.xdotool(&format!("mousemove {} {} mousedown 1", from.x, from.y));
        self.xdotool(&format!("mousemove {} {}", to.x, to.y));
        self.xdotool("mouseup 1");
    }
}
