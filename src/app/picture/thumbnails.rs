//! Draws the gallery's thumbnails from the scenes themselves, in the time that frames can spare.

use bevy::{
    platform::time::Instant, prelude::*, render::renderer::RenderDevice, window::RequestRedraw,
};
use wgpu::PollType;

use super::{Picture, draw_list::DrawList, headless_view::HeadlessView, rasterizer::Rasterizer};
use crate::app::{
    catalogue::{self, Entry},
    mode::Mode,
    session::FrameSystems,
    view::{camera::MARGIN, palette},
};
use crate::physics::Threads;
use crate::scene::{Presentation, Scene, fixture::Fixture};

/// The size of a thumbnail, and the border around its arena, in points.
const SIZE: Vec2 = Vec2::new(384.0, 256.0);
const BORDER: f32 = 14.0;
/// The fraction of a frame that goes on thumbnails which are not yet on the screen.
const IDLE_SHARE: f32 = 0.12;
const MAX_SECONDS_PER_FRAME: f32 = 0.03;
/// The first seconds are left to the opening scene.
const START_DELAY: f32 = 2.0;
const MAX_SWARM: usize = 3000;
/// With no more bodies than this, a thumbnail shows their trails, which say more than they do.
const FEW_BODIES: usize = 12;

pub(crate) fn plugin(app: &mut App) {
    let advance = advance.run_if(resource_exists::<RenderDevice>).after(FrameSystems::Label);
    app.init_resource::<Thumbnails>().init_non_send::<Worker>().add_systems(Update, advance);
}

/// A scene's name, and whether the theme is light.
pub(crate) type ThumbnailKey = (&'static str, bool);

#[derive(Resource, Default)]
pub(crate) struct Thumbnails {
    /// The scenes whose thumbnails are on the screen now, and so come first.
    pub wanted: Vec<&'static Entry>,
    /// The gallery takes these away.
    pub done: Vec<(ThumbnailKey, Picture)>,
    begun: Vec<ThumbnailKey>,
}

/// The worker is a non-send resource, since a headless view holds an `App`.
#[derive(Default)]
struct Worker {
    rasterizer: Option<Rasterizer<ThumbnailKey>>,
    job: Option<Job>,
}

struct Job {
    name: &'static str,
    view: HeadlessView,
    ticks_left: u32,
    seconds: f64,
}

impl Thumbnails {
    fn next(&mut self) -> Option<&'static Entry> {
        let all = [Mode::Sandbox, Mode::Play, Mode::Learn].into_iter().flat_map(catalogue::of);
        let subject = |entry: &Entry| (entry.built_in.name, palette::is_light());
        let entry =
            self.wanted.iter().copied().chain(all).find(|it| !self.begun.contains(&subject(it)))?;
        self.begun.push(subject(entry));
        Some(entry)
    }
}

/// Gives the scene to film for a scene as its file has it.
#[derive(Resource, Clone, Copy)]
pub(crate) struct FirstScreen(pub fn(Scene) -> Scene);

impl Job {
    fn of(entry: &'static Entry, FirstScreen(first_screen): FirstScreen) -> Option<Self> {
        let mut scene = entry.scene.clone();
        scene.swarms.iter_mut().for_each(|swarm| swarm.count = swarm.count.min(MAX_SWARM));
        let (seconds, mut scene) = (best_time(&scene), first_screen(scene));
        scene.presentation.overlays.trails |=
            !has_emitter(&scene) && scene.body_count() <= FEW_BODIES;
        let viewport = SIZE + 2.0 * (MARGIN - BORDER);
        let ticks_left = (seconds * scene.world.tick_rate) as u32;
        let view = HeadlessView::new(&scene, viewport, Threads::new(1)).ok()?;
        Some(Self { name: entry.built_in.name, view, ticks_left, seconds })
    }

    fn draw(mut self) -> DrawList {
        let mut list = self.view.draw_at(self.seconds);
        // Labels would be too small to read.
        list.labels.clear();
        list.framing.area = Rect::from_center_size(0.5 * SIZE + MARGIN - BORDER, SIZE);
        list
    }
}

fn has_emitter(scene: &Scene) -> bool {
    scene.fixtures.iter().any(|fixture| matches!(fixture, Fixture::Emitter(_)))
}

/// The time, in seconds, at which a scene shows best. A level must not reveal its solution.
fn best_time(scene: &Scene) -> f64 {
    let is_falling = scene.world.ball_collisions && scene.world.gravity.y < 0.0;
    match Mode::of(scene) {
        Mode::Play if scene.rules.race().is_some() => 5.0,
        Mode::Play => 0.0,
        _ if has_emitter(scene) => 6.0,
        // A crowd takes a while to pour or to settle.
        _ if is_falling && scene.body_count() > 100 => 7.0,
        _ => 1.6,
    }
}

/// The system is exclusive, since a headless view changes the palette of the whole process.
fn advance(world: &mut World) {
    let is_wanted = !world.resource::<Thumbnails>().wanted.is_empty();
    if !is_wanted && world.resource::<Time<Real>>().elapsed_secs() < START_DELAY {
        return;
    }
    let spare = IDLE_SHARE * world.resource::<Time<Real>>().delta_secs();
    let budget = if is_wanted { MAX_SECONDS_PER_FRAME } else { spare.min(MAX_SECONDS_PER_FRAME) };
    let Some(mut worker) = world.remove_non_send::<Worker>() else { return };
    let Worker { rasterizer, job } = &mut worker;
    let rasterizer =
        rasterizer.get_or_insert_with(|| Rasterizer::of(world.resource(), world.resource()));
    let first_screen = *world.resource();
    let mut thumbnails = world.resource_mut::<Thumbnails>();
    let start = Instant::now();
    while start.elapsed().as_secs_f32() < budget {
        if let Some(job) = job.take_if(|job| job.ticks_left == 0) {
            let subject = (job.name, palette::is_light());
            // The theme may have changed since the job began.
            thumbnails.begun.retain(|&(name, _)| name != job.name);
            thumbnails.begun.push(subject);
            rasterizer.start(job.draw(), subject);
        } else if let Some(job) = job {
            job.view.skip_tick();
            job.ticks_left -= 1;
        } else if let Some(entry) = thumbnails.next() {
            *job = Job::of(entry, first_screen);
        } else {
            break;
        }
    }
    while let Some(result) = rasterizer.poll(PollType::Poll) {
        thumbnails.done.extend(result.map(|(picture, subject)| (subject, picture)));
    }
    thumbnails.wanted.clear();
    palette::choose(world.resource::<Presentation>().palette);
    world.insert_non_send(worker);
    if is_wanted {
        world.write_message(RequestRedraw);
    }
}
