//! A click spawns, a drag throws, and holding pours.

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, SeedableRng};

use super::{
    pointer::{CLICK_TOLERANCE, Pointer, PointerEvent, THROW_SECONDS, in_arena},
    readout, sizing,
    solids::Solids,
};
use crate::app::{
    edit::Edit,
    feel::Cue,
    session::{EditQueue, SceneLoaded, Session},
    view::{
        bodies,
        camera::Viewpoint,
        canvas::Canvas,
        forecast::PathPreview,
        palette::{colors, faded},
    },
};
use crate::physics::{Hitbox, Motion, Seek, WorldSettings, geometry::direction};
use crate::scene::{Body, BodyKind, Presentation, placement::Random};

/// A press that stays put for this many seconds pours.
const POUR_DELAY: f32 = 0.4;
const POURS_PER_SECOND: f32 = 30.0;
/// One frame adds at most this many seconds, so that a click across a slow frame is not a hold.
const LONGEST_HOLD_STEP: f32 = 0.05;

/// With topspin or backspin, the surface speed is this multiple of the throw's speed. That is
/// enough to bring a hoop back.
const THROW_SURFACE_SPEED: f64 = 2.0;

/// What a click spawns.
#[derive(Resource)]
pub(crate) struct Spawner {
    pub kind: BodyKind,
    pub count: usize,
    /// The speed of a body that is not thrown, in metres per second. Its direction is random.
    pub speed: f64,
    pub throw_spin: ThrowSpin,
    gesture: Option<Gesture>,
    random: Random,
}

/// The spin that a throw gives a ball with an inertia.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ThrowSpin {
    /// The ball keeps the spin of its kind.
    #[default]
    Own,
    Top,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Gesture {
    Pressed { at: Vec2, seconds: f32 },
    Aiming { from: Vec2, to: Vec2 },
    Pouring { at: Vec2, due: f32 },
}

/// A request to spawn bodies at a place on the screen. A throw also has the end of its drag.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Release {
    Click(Vec2),
    Throw(Vec2, Vec2),
    Pour(Vec2),
}

impl Default for Spawner {
    fn default() -> Self {
        Self {
            kind: default(),
            count: 1,
            speed: 0.0,
            throw_spin: default(),
            gesture: None,
            random: Random::seed_from_u64(0),
        }
    }
}

impl Spawner {
    pub(super) fn cancel(&mut self) {
        self.gesture = None;
    }

    /// The kind of body to spawn for a throw at `velocity`.
    fn thrown(&self, velocity: DVec2, settings: &WorldSettings) -> BodyKind {
        let sense = match self.throw_spin {
            ThrowSpin::Top if self.kind.rotates(settings) => -velocity.x.signum(),
            ThrowSpin::Back if self.kind.rotates(settings) => velocity.x.signum(),
            _ => return self.kind,
        };
        let surface_speed = sense * THROW_SURFACE_SPEED * velocity.length();
        BodyKind {
            spin: (surface_speed / self.kind.hitbox.half_size().x).to_degrees(),
            ..self.kind
        }
    }

    fn update(&mut self, stroke: PointerEvent) -> Option<Release> {
        use Gesture::{Aiming, Pouring, Pressed};
        self.gesture = match (self.gesture.take(), stroke) {
            (_, PointerEvent::Press(at)) => Some(Pressed { at, seconds: 0.0 }),
            (Some(Pressed { at, seconds }), PointerEvent::Drag(to))
                if at.distance(to) <= CLICK_TOLERANCE =>
            {
                Some(Pressed { at, seconds })
            }
            (Some(Pressed { at: from, .. } | Aiming { from, .. }), PointerEvent::Drag(to)) => {
                Some(Aiming { from, to })
            }
            (Some(Pouring { due, .. }), PointerEvent::Drag(at)) => Some(Pouring { at, due }),
            (Some(Pressed { at, .. }), PointerEvent::Release(_)) => {
                return Some(Release::Click(at));
            }
            (Some(Aiming { from, .. }), PointerEvent::Release(to)) => {
                return Some(Release::Throw(from, to));
            }
            _ => None,
        };
        None
    }

    /// Lets a frame of `seconds` pass with the button held.
    fn hold(&mut self, seconds: f32) -> Vec<Release> {
        match &mut self.gesture {
            Some(Gesture::Pressed { at, seconds: held }) => {
                *held += seconds.min(LONGEST_HOLD_STEP);
                if *held > POUR_DELAY {
                    self.gesture = Some(Gesture::Pouring { at: *at, due: 1.0 });
                }
                Vec::new()
            }
            Some(Gesture::Pouring { at, due }) => {
                *due += seconds.min(0.2) * POURS_PER_SECOND;
                let pours = *due as usize;
                *due = due.fract();
                vec![Release::Pour(*at); pours]
            }
            _ => Vec::new(),
        }
    }

    fn motions(
        &mut self,
        release: Release,
        view: &Viewpoint,
        settings: &WorldSettings,
        solids: &Solids,
    ) -> Vec<Motion> {
        let (at, throw) = match release {
            Release::Click(at) | Release::Pour(at) => (at, None),
            Release::Throw(from, to) => (from, Some(throw_velocity(from, to, view, settings))),
        };
        let center = solids.outside(in_arena(at, view, settings), self.kind.shape());
        // Bodies with equal velocities would move together, and look like one body.
        let is_alone = self.count == 1 && !matches!(release, Release::Pour(_));
        let spray = if is_alone { 0.0 } else { view.lens.metres(90.0) };
        let mut in_disc = |radius: f64| direction(360.0 * self.random.random::<f64>()) * radius;
        (0..self.count)
            .map(|index| {
                let fraction = ((index as f64 + 0.5) / self.count as f64).sqrt();
                let velocity =
                    throw.unwrap_or_else(|| in_disc(self.speed)) + in_disc(spray * fraction);
                Motion::new(center, settings.within_speed_limit(velocity))
            })
            .collect()
    }
}

fn throw_velocity(from: Vec2, to: Vec2, view: &Viewpoint, settings: &WorldSettings) -> DVec2 {
    ((view.lens.world(to) - view.lens.world(from)) / THROW_SECONDS)
        .clamp_length_max(settings.max_speed)
}

pub(super) fn run(
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    time: Res<Time<Real>>,
    pointer: Res<Pointer>,
    solids: Solids,
    mut spawner: ResMut<Spawner>,
    mut edits: ResMut<EditQueue>,
    mut cues: MessageWriter<Cue>,
) {
    let mut releases: Vec<Release> =
        pointer.events.iter().filter_map(|&stroke| spawner.update(stroke)).collect();
    releases.extend(spawner.hold(time.delta_secs()));
    cues.write_batch(releases.iter().filter_map(|&release| match release {
        Release::Click(at) | Release::Throw(at, _) => {
            Some(Cue::Spawn(in_arena(at, &view, &settings)))
        }
        Release::Pour(_) => None,
    }));
    let kind = match releases.first() {
        Some(&Release::Throw(from, to)) => {
            spawner.thrown(throw_velocity(from, to, &view, &settings), &settings)
        }
        _ => spawner.kind,
    };
    let motions_of = |release| spawner.motions(release, &view, &settings, &solids);
    let motions: Vec<Motion> = releases.into_iter().flat_map(motions_of).collect();
    if !motions.is_empty() {
        edits.push(Edit::Spawn(kind, motions));
    }
}

pub(super) fn adopt_scene_defaults(
    mut loaded: MessageReader<SceneLoaded>,
    shown: Res<Presentation>,
    session: Res<Session>,
    settings: Res<WorldSettings>,
    seek: Option<Res<Seek>>,
    mut spawner: ResMut<Spawner>,
) {
    if loaded.read().count() > 0 {
        let hitbox = Hitbox::Circle { radius: sizing::body_radius(&session.opened) };
        spawner.kind = shown.click.unwrap_or(BodyKind { hitbox, ..default() });
        (spawner.count, spawner.throw_spin) = (1, default());
        // With nothing to pull it, a body at rest would never bounce.
        let is_pulled = settings.gravity * spawner.kind.gravity_scale.unwrap_or(1.0) != DVec2::ZERO
            || seek.is_some();
        spawner.speed = if is_pulled { 0.0 } else { 0.5 * settings.size.min_element() };
    }
}

pub(super) fn draw(
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    spawner: Res<Spawner>,
    path_preview: PathPreview,
    solids: Solids,
    mut canvas: ResMut<Canvas>,
) {
    let (from, to) = match spawner.gesture {
        Some(Gesture::Pressed { at, .. }) => (at, None),
        Some(Gesture::Aiming { from, to }) => (from, Some(to)),
        _ => return,
    };
    let BodyKind { hitbox, appearance, .. } = spawner.kind;
    let place = solids.outside(in_arena(from, &view, &settings), spawner.kind.shape());
    let ghost = faded(colors().text, 0.3);
    canvas.add(bodies::look(&view.lens, place, &hitbox, appearance.look, None, ghost));
    if let Some(to) = to {
        let velocity = throw_velocity(from, to, &view, &settings);
        let (motion, kind) = (Motion::new(place, velocity), spawner.thrown(velocity, &settings));
        path_preview.draw_path(&mut canvas, &Body { motion, kind, ..default() }, default());
        if kind.rotates(&settings) && kind.spin != 0.0 {
            let radius = view.lens.points(hitbox.half_size().x) + 8.0;
            draw_spin(&mut canvas, view.lens.screen(place), radius, kind.spin);
        }
        canvas.arrow(from, to, 2.0, colors().velocity);
        let speed = readout::speed(velocity.length());
        readout::draw(&mut canvas, to - Vec2::Y * 16.0, speed, colors().velocity);
    }
}

/// Draws a curved arrow over a ball, in the direction of its spin.
fn draw_spin(canvas: &mut Canvas, center: Vec2, radius: f32, spin: f64) {
    let (top, sense) = (-std::f32::consts::FRAC_PI_2, -spin.signum() as f32);
    let [near, tip] = [0.9, 0.9 + 10.0 / radius]
        .map(|angle| center + Vec2::from_angle(top + sense * angle) * radius);
    canvas.arc(center, radius, [top, 0.9], 2.0, colors().acceleration);
    canvas.arrow(near, tip, 2.0, colors().acceleration);
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: Vec2 = Vec2::new(100.0, 100.0);

    #[test]
    fn a_click_across_a_very_slow_frame_is_one_click() {
        let mut spawner = Spawner::default();
        spawner.update(PointerEvent::Press(HERE));
        assert_eq!(spawner.hold(3.0), []);
        assert_eq!(spawner.hold(3.0), []);
        assert_eq!(spawner.update(PointerEvent::Release(HERE)), Some(Release::Click(HERE)));
    }

    #[test]
    fn a_drag_throws_however_long_it_is_held() {
        let (mut spawner, there) = (Spawner::default(), HERE * 2.0);
        spawner.update(PointerEvent::Press(HERE));
        spawner.update(PointerEvent::Drag(there));
        assert!((0..100).all(|_| spawner.hold(0.02).is_empty()));
        assert_eq!(spawner.update(PointerEvent::Release(there)), Some(Release::Throw(HERE, there)));
    }

    #[test]
    fn topspin_rolls_forward_whichever_way_the_throw_goes() {
        let settings = WorldSettings { inertia: crate::physics::Inertia::HOOP, ..default() };
        let spin = |throw_spin, x: f64| {
            Spawner { throw_spin, ..default() }.thrown(DVec2::X * x, &settings).spin
        };
        assert!(spin(ThrowSpin::Top, 1.0) < 0.0 && spin(ThrowSpin::Top, -1.0) > 0.0);
        assert_eq!(spin(ThrowSpin::Back, 1.0), 10f64.to_degrees());
        assert_eq!(spin(ThrowSpin::Own, 1.0), 0.0);
    }

    #[test]
    fn holding_pours_at_one_rate_whatever_the_frame_rate() {
        for frames in [32, 256] {
            let mut spawner =
                Spawner { gesture: Some(Gesture::Pouring { at: HERE, due: 0.0 }), ..default() };
            let poured: usize = (0..frames).map(|_| spawner.hold(1.0 / frames as f32).len()).sum();
            assert_eq!(poured, 30);
            assert_eq!(spawner.update(PointerEvent::Release(HERE)), None);
        }
    }
}
