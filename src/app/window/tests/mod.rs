//! The whole app, frame by frame, with no display and no graphics driver.

mod building;
mod games;
mod lessons;

use std::{path::Path, time::Duration};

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
use crate::physics::{Clock, Motion};
use crate::scene::BuiltIn;

#[derive(Deref, DerefMut)]
struct Rig {
    #[deref]
    app: App,
    /// The user's folder.
    home: TempDir,
}

impl Rig {
    /// As the command line starts it on this file or built-in scene.
    fn launch(scene: &str) -> Self {
        Self::launch_in(tempfile::tempdir().unwrap(), scene)
    }

    fn launch_in(home: TempDir, scene: &str) -> Self {
        let mut app =
            simulate(Scene::load(scene, &[]).unwrap(), Source::of(Path::new(scene))).unwrap();
        let render_creation = WgpuSettings { backends: None, ..default() }.into();
        let plugins = bevy_plugins(default()).disable::<WinitPlugin>().disable::<LogPlugin>();
        app.add_plugins(plugins.set(RenderPlugin { render_creation, ..default() }))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)));
        let folder = Some(home.path().to_owned());
        let folders = Folders { config: folder.clone(), data: folder, recovery: None };
        add_game(&mut app, Some(Language::En), folders);
        app.finish();
        app.cleanup();
        let mut rig = Self { app, home };
        rig.frames(3);
        rig
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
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
        self.frames(3);
    }

    fn request(&mut self, request: FileRequest) {
        self.change(|files: &mut Files| files.request(request));
    }

    /// As a card of the gallery does.
    fn pick(&mut self, name: &str) {
        self.request(FileRequest::OpenBuiltIn(BuiltIn::named(name).unwrap()));
    }

    fn command(&mut self, command: Command) {
        self.world_mut().write_message(command);
        self.frames(3);
    }

    /// As a click does.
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
}
