//! The time that a frame of moving bodies takes, beside the same drawn as Bevy's `Sprite`s.
//!
//! It needs a graphics driver, but no window. Preparing ends just before the render graph runs.

use std::time::Instant;

use bevy::{
    app::{TaskPoolOptions, TaskPoolThreadAssignmentPolicy},
    camera::{RenderTarget, ScalingMode},
    log::LogPlugin,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    window::ExitCondition,
    winit::WinitPlugin,
};
use rebond::{OffscreenView, Scene, SceneError, prelude::*};

const FRAMES: usize = 9;

#[derive(Resource)]
struct Prepared(Instant);

fn scene(bodies: usize) -> Result<Scene, SceneError> {
    let text = format!(
        "world.size = [150, 100]\nswarm = [{{ count = {bodies}, radius = 0.08, speed = 5 }}]"
    );
    Scene::parse(&text, "drawing")
}

/// An app that renders to an image, with everything on one thread so that its time is CPU time.
fn renderer() -> (App, RenderTarget) {
    let defaults = TaskPoolOptions::default();
    let compute = TaskPoolThreadAssignmentPolicy { max_threads: 1, ..defaults.compute.clone() };
    let no_window =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = DefaultPlugins
        .set(no_window)
        .set(TaskPoolPlugin { task_pool_options: TaskPoolOptions { compute, ..defaults } })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    #[cfg(any(feature = "sound", not(target_os = "linux")))]
    let plugins = plugins.disable::<bevy::audio::AudioPlugin>();
    let mut app = App::new();
    app.add_plugins(plugins).insert_resource(Threads::new(1));
    let stop_clock = |mut prepared: ResMut<Prepared>| prepared.0 = Instant::now();
    app.sub_app_mut(RenderApp).insert_resource(Prepared(Instant::now())).add_systems(
        Render,
        stop_clock.after(RenderSystems::Prepare).before(RenderSystems::Render),
    );
    let image = Image::new_target_texture(1280, 720, TextureFormat::Rgba8UnormSrgb, None);
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(image).into();
    (app, target)
}

fn instanced(bodies: usize) -> Result<App, SceneError> {
    let (mut app, target) = renderer();
    app.add_plugins(OffscreenView { target, size: Vec2::new(1280.0, 720.0) });
    scene(bodies)?.spawn(app.world_mut())?;
    Ok(app)
}

fn sprites(bodies: usize) -> Result<App, SceneError> {
    let (mut app, target) = renderer();
    app.add_plugins((bevy_sprite::SpritePlugin, bevy_sprite_render::SpriteRenderPlugin));
    app.add_systems(Update, |mut sprites: Query<(&Position, &mut Transform)>| {
        for (position, mut transform) in &mut sprites {
            transform.translation = position.as_vec2().extend(0.0);
        }
    });
    let scaling_mode = ScalingMode::AutoMin { min_width: 150.0, min_height: 100.0 };
    let projection = Projection::from(OrthographicProjection {
        scaling_mode,
        ..OrthographicProjection::default_2d()
    });
    app.world_mut().spawn((Camera2d, target, projection, Msaa::Off));
    for body in Simulation::new(&scene(bodies)?)?.bodies() {
        let sprite = bevy_sprite::Sprite::from_color(Color::WHITE, Vec2::splat(0.16));
        app.world_mut().spawn((sprite, Position(body.position)));
    }
    Ok(app)
}

/// The median milliseconds of preparing a frame, and of all of it until the GPU has finished.
fn frame_times(mut app: App) -> [f64; 2] {
    app.finish();
    app.cleanup();
    let mut frame = || {
        let start = Instant::now();
        app.update();
        let world = app.sub_app(RenderApp).world();
        let _ = world.resource::<RenderDevice>().poll(PollType::wait_indefinitely());
        [world.resource::<Prepared>().0.saturating_duration_since(start), start.elapsed()]
    };
    let mut frames: Vec<_> = (0..2 * FRAMES).map(|_| frame()).skip(FRAMES).collect();
    [0, 1].map(|part| {
        frames.sort_by_key(|times| times[part]);
        1e3 * frames[FRAMES / 2][part].as_secs_f64()
    })
}

fn main() -> Result<(), SceneError> {
    println!("| Drawn as | Bodies | Preparing, ms | Whole frame, ms |\n|---|--:|--:|--:|");
    let report = |name: &str, bodies: usize, app: App| {
        let [preparing, whole] = frame_times(app);
        println!("| {name} | {bodies} | {preparing:.2} | {whole:.2} |");
    };
    for bodies in [0, 100_000] {
        report("Instances", bodies, instanced(bodies)?);
        report("Sprites", bodies, sprites(bodies)?);
    }
    report("Instances", 1_000_000, instanced(1_000_000)?);
    Ok(())
}
