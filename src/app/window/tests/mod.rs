//! The whole app, frame by frame on a manual clock, with no display.
//!
//! A [`Rig`] runs the app. `input` acts as a user does, and `screen` finds controls by their labels.

mod arcade;
mod building;
mod cascade;
mod embedded;
#[cfg(target_os = "linux")]
mod exports;
mod first_minute;
mod games;
mod groups;
mod idling;
mod input;
mod keyboard;
mod lessons;
mod mechanisms;
mod palette;
mod panel;
mod phone_lab;
mod playing;
mod portal_paths;
mod races;
mod screen;
mod screen_reader;
mod sharing;
mod tall_arena;
mod tools;

use std::{fs, path::Path, time::Duration};

use bevy::{
    math::DVec2,
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimeUpdateStrategy,
    winit::WinitPlugin,
};
use tempfile::TempDir;

use super::*;
use crate::app::{
    edit::Edit,
    files::{FileRequest, Files},
    mode::Mode,
    session::{EditQueue, playback::Playback},
    tools::commands::Command,
};
use crate::physics::{Bounce, Clock, Hitbox, Motion, Position, Wall, WorldSettings};
use crate::scene::{
    BuiltIn,
    tick::{Tick, TickSystems},
};

const FRAME: Duration = Duration::from_millis(50);
const FRAMES_PER_SECOND: usize = 20;

/// The labels of the two sliders that are always in sight.
const K: &str = "K (restitution)";
const REVERSE_ANGLE: &str = "Reverse angle";

#[derive(Deref, DerefMut)]
struct Rig {
    #[deref]
    app: App,
    /// The user's folder.
    home: TempDir,
    /// A wait fails after this many frames.
    timeout: usize,
}

/// Every bounce since the launch.
#[derive(Resource, Default)]
struct Bounces(Vec<Bounce>);

impl Rig {
    /// Starts the app as the command line does, on this file or built-in scene.
    fn launch(scene: &str) -> Self {
        Self::launch_in(tempfile::tempdir().unwrap(), scene)
    }

    /// Starts the app on the user's file `scene.toml`, which has this text.
    fn open(text: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("scene.toml");
        fs::write(&path, text).unwrap();
        Self::launch_in(home, path.to_str().unwrap())
    }

    fn launch_in(home: TempDir, scene: &str) -> Self {
        let mut app =
            simulate(Scene::load(scene, &[]).unwrap(), Source::of(Path::new(scene))).unwrap();
        let render_creation = WgpuSettings { backends: None, ..default() }.into();
        let plugins = bevy_plugins(default()).disable::<WinitPlugin>().disable::<LogPlugin>();
        app.add_plugins(plugins.set(RenderPlugin { render_creation, ..default() }))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        // The tests would otherwise play on the speakers of whoever runs them.
        #[cfg(any(feature = "sound", not(target_os = "linux")))]
        app.insert_resource(GlobalVolume::new(bevy::audio::Volume::SILENT));
        let folder = Some(home.path().to_owned());
        let folders = Folders {
            config: folder.clone(),
            data: folder.clone(),
            recovery: None,
            program: folder,
        };
        add_game(&mut app, Some(Language::En), folders);
        app.add_plugins(screen::plugin)
            .init_resource::<Bounces>()
            .add_systems(Tick, (record_bounces, forbid_escapes).in_set(TickSystems::Observe));
        app.finish();
        app.cleanup();
        let mut rig = Self { app, home, timeout: 120 * FRAMES_PER_SECOND };
        rig.settle();
        rig
    }

    /// Quits by the keys, and starts the same user's app again on another scene.
    #[track_caller]
    fn relaunch(mut self, scene: &str) -> Self {
        self.quit();
        Self::launch_in(self.home, scene)
    }

    #[track_caller]
    fn quit(&mut self) {
        self.queue_chord("Ctrl+q");
        self.wait_until(|rig| rig.should_exit().is_some());
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    /// Runs the frames in which input becomes a command, the command an edit, and the edit a picture.
    fn settle(&mut self) {
        self.frames(3);
    }

    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..self.timeout {
            if is_done(self) {
                return;
            }
            self.frames(1);
        }
        panic!("timed out on a screen with {:?}", self.texts());
    }

    #[track_caller]
    fn wait_for_text(&mut self, text: &str) {
        self.wait_until(|rig| rig.shows(text));
    }

    #[track_caller]
    fn next_bounce(&mut self) -> Bounce {
        let count = self.bounces().len();
        self.wait_until(|rig| rig.bounces().len() > count);
        self.bounces()[count]
    }

    /// Saves `scene.toml` by the keys, and gives its text.
    fn save(&mut self) -> String {
        self.keys("Ctrl+s");
        self.read("scene.toml")
    }

    #[track_caller]
    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.home.path().join(file)).unwrap()
    }

    fn get<R: Resource>(&self) -> &R {
        self.world().resource()
    }

    /// Changes a resource, and gives the app the frames that it needs to act on that.
    fn change<R: Resource + Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        change: impl FnOnce(&mut R),
    ) {
        change(&mut self.world_mut().resource_mut());
        self.settle();
    }

    fn request(&mut self, request: FileRequest) {
        self.change(|files: &mut Files| files.request(request));
    }

    /// Opens a built-in scene, as its card in the gallery does.
    fn pick(&mut self, name: &str) {
        self.request(FileRequest::OpenBuiltIn(BuiltIn::named(name).unwrap()));
    }

    fn command(&mut self, command: Command) {
        self.world_mut().write_message(command);
        self.settle();
    }

    /// Spawns a body at rest, as a click does.
    fn spawn(&mut self, x: f64, y: f64) {
        let edit = Edit::Spawn(default(), vec![Motion::new(DVec2::new(x, y), DVec2::ZERO)]);
        self.change(|edits: &mut EditQueue| {
            edits.push(edit);
            edits.end_step();
        });
    }

    fn ticks(&self) -> u64 {
        self.get::<Clock>().ticks
    }

    fn motions(&self) -> Vec<Motion> {
        Scene::of(self.world()).balls.iter().map(|ball| ball.motion).collect()
    }

    fn body_count(&self) -> usize {
        self.count::<Hitbox>()
    }

    fn wall_count(&self) -> usize {
        self.count::<Wall>()
    }

    fn count<C: Component>(&self) -> usize {
        let query = self.world().try_query_filtered::<(), With<C>>();
        query.map_or(0, |mut query| query.iter(self.world()).count())
    }

    fn settings(&self) -> &WorldSettings {
        self.get()
    }

    fn bounces(&self) -> &[Bounce] {
        &self.get::<Bounces>().0
    }
}

fn record_bounces(mut messages: MessageReader<Bounce>, mut bounces: ResMut<Bounces>) {
    bounces.0.extend(messages.read());
}

fn forbid_escapes(settings: Res<WorldSettings>, bodies: Query<&Position, With<Hitbox>>) {
    for position in &bodies {
        assert!(position.abs().cmple(settings.reach()).all(), "a body has escaped: {position:?}");
    }
}

#[track_caller]
fn near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}
