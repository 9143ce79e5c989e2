//! The gallery's pictures, drawn from the scenes themselves in time that frames can spare.

use bevy::{platform::time::Instant, prelude::*, render::renderer::RenderDevice};

use super::{
    Picture,
    printer::{Print, Printer},
    still::{Framing, Still},
    studio::Studio,
};
use crate::app::{
    catalogue::{self, Entry},
    mode::Mode,
    session::FrameSystems,
    view::{camera::MARGIN, palette},
};
use crate::physics::Threads;
use crate::scene::{Presentation, Scene, fixture::Fixture};

/// In points.
const SIZE: Vec2 = Vec2::new(384.0, 256.0);
const BORDER: f32 = 14.0;
/// The share of a frame that goes on them before they are wanted, and the most it spends, in seconds.
const SHARE: f32 = 0.12;
const LONGEST: f32 = 0.03;
/// The first frames are left to the first scene, in seconds.
const HEAD_START: f32 = 2.0;
const LARGEST_SWARM: usize = 3000;
/// With no more bodies than this, a picture shows their trails, which say more than they do.
const FEW_BODIES: usize = 12;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Thumbnails>().init_non_send::<Workbench>().add_systems(
        Update,
        develop.run_if(resource_exists::<RenderDevice>).after(FrameSystems::Label),
    );
}

/// A scene's name, and whether the theme is light.
pub(crate) type Subject = (&'static str, bool);

#[derive(Resource, Default)]
pub(crate) struct Thumbnails {
    /// Those that are on the screen now. They come first.
    pub wanted: Vec<&'static Entry>,
    /// For the gallery to take.
    pub done: Vec<(Subject, Picture)>,
    begun: Vec<Subject>,
}

/// A studio holds an `App`, which must stay on its thread.
#[derive(Default)]
struct Workbench {
    printer: Option<Printer>,
    sitting: Option<Sitting>,
    prints: Vec<(Subject, Print)>,
}

struct Sitting {
    name: &'static str,
    studio: Studio,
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

impl Sitting {
    fn of(entry: &'static Entry) -> Option<Self> {
        let mut scene = entry.scene.clone();
        scene.swarms.iter_mut().for_each(|swarm| swarm.count = swarm.count.min(LARGEST_SWARM));
        let seconds = moment(&scene);
        scene.presentation.overlays.trails |=
            !has_emitter(&scene) && scene.body_count() <= FEW_BODIES;
        let viewport = SIZE + 2.0 * (MARGIN - BORDER);
        let studio = Studio::new(&scene, viewport, Threads::new(1)).ok()?;
        let ticks_left = (seconds * scene.world.tick_rate) as u32;
        Some(Self { name: entry.built_in.name, studio, ticks_left, seconds })
    }

    fn shoot(mut self) -> (Still, Framing) {
        let (mut still, framing) = self.studio.shoot(self.seconds);
        // They would be too small to read.
        still.labels.clear();
        let area = Rect::from_center_size(0.5 * SIZE + MARGIN - BORDER, SIZE);
        (still, Framing { area, ..framing })
    }
}

fn has_emitter(scene: &Scene) -> bool {
    scene.fixtures.iter().any(|fixture| matches!(fixture, Fixture::Emitter(_)))
}

/// When a scene shows best what it is, in seconds. A level must not give itself away.
fn moment(scene: &Scene) -> f64 {
    match Mode::of(scene) {
        Mode::Play => 0.0,
        _ if has_emitter(scene) => 6.0,
        // A crowd takes a while to pour or to settle.
        _ if scene.world.ball_collisions
            && scene.world.gravity.y < 0.0
            && scene.body_count() > 100 =>
        {
            7.0
        }
        _ => 1.6,
    }
}

/// It has the world to itself, since a studio changes the palette of the whole process.
fn develop(world: &mut World) {
    let is_wanted = !world.resource::<Thumbnails>().wanted.is_empty();
    if !is_wanted && world.resource::<Time<Real>>().elapsed_secs() < HEAD_START {
        return;
    }
    let spare = SHARE * world.resource::<Time<Real>>().delta_secs();
    let budget = if is_wanted { LONGEST } else { spare.min(LONGEST) };
    let Some(mut bench) = world.remove_non_send::<Workbench>() else { return };
    let Workbench { printer, sitting, prints } = &mut bench;
    let printer = printer.get_or_insert_with(|| Printer::of(world.resource(), world.resource()));
    let mut thumbnails = world.resource_mut::<Thumbnails>();
    let start = Instant::now();
    while start.elapsed().as_secs_f32() < budget {
        if let Some(over) = sitting.take_if(|sitting| sitting.ticks_left == 0) {
            let (subject, (still, framing)) = ((over.name, palette::is_light()), over.shoot());
            // The theme may have changed since it was begun.
            thumbnails.begun.retain(|&(name, _)| name != subject.0);
            thumbnails.begun.push(subject);
            prints.push((subject, printer.start(still, framing)));
        } else if let Some(sitting) = sitting {
            sitting.studio.skip_tick();
            sitting.ticks_left -= 1;
        } else if let Some(entry) = thumbnails.next() {
            *sitting = Sitting::of(entry);
        } else {
            break;
        }
    }
    let come = prints.extract_if(.., |(_, print)| printer.has_come(print));
    thumbnails
        .done
        .extend(come.filter_map(|(subject, print)| Some((subject, printer.finish(print).ok()?))));
    thumbnails.wanted.clear();
    palette::choose(world.resource::<Presentation>().palette);
    world.insert_non_send(bench);
}
