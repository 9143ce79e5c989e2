//! The dotted path that a body will take through its next bounces.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, math::DVec2, platform::time::Instant, prelude::*};

use super::{
    camera::Viewpoint,
    canvas::Canvas,
    overlays::outline,
    palette::{colors, faded},
};
use crate::app::language::fixed;
use crate::physics::{Predictor, Spin, Waypoint, geometry::Path};
use crate::scene::{
    Body,
    fixture::{Role, Zone},
};

/// Prediction stops after this long, since a trapped body has thousands of legs in each tick.
const TIME_BUDGET: Duration = Duration::from_millis(8);
const DOT_SPACING: f32 = 8.0;
const DOTS: usize = 2000;

/// How much of a path is shown: up to whichever limit comes first.
#[derive(Clone, Copy)]
pub(crate) struct PreviewLimits {
    pub bounces: usize,
    pub seconds: f64,
    /// Whether each bounce is labelled with the angle that the path turns by.
    pub shows_turns: bool,
}

impl Default for PreviewLimits {
    fn default() -> Self {
        Self { bounces: 5, seconds: 6.0, shows_turns: false }
    }
}

/// A point of the path.
struct Stop {
    /// Where the body comes to, and where it goes on from. Only a portal parts the two.
    arrival: DVec2,
    departure: DVec2,
    /// In degrees, if the body bounces here.
    turn: Option<f64>,
}

#[derive(SystemParam)]
pub(crate) struct PathPreview<'w, 's> {
    view: Res<'w, Viewpoint>,
    predictor: Predictor<'w>,
    zones: Query<'w, 's, &'static Zone>,
}

impl PathPreview<'_, '_> {
    pub fn draw_path(&self, canvas: &mut Canvas, body: &Body, reach: PreviewLimits) {
        let (route, kind) = (self.route(body, reach), &body.kind);
        let (mut gap, mut dots, mut passed) = (0.0, 0, 0);
        for leg in route.windows(2) {
            let [from, to] =
                [leg[0].departure, leg[1].arrival].map(|place| self.view.lens.screen(place));
            let color = faded(colors().text, 0.7 - 0.5 * passed as f32 / reach.bounces as f32);
            while gap < from.distance(to) && dots < DOTS {
                canvas.disc(from.move_towards(to, gap), 1.4, color);
                (gap, dots) = (gap + DOT_SPACING, dots + 1);
            }
            gap -= from.distance(to);
            if let Some(turn) = leg[1].turn {
                outline(
                    canvas,
                    &self.view.lens,
                    leg[1].arrival,
                    &kind.hitbox,
                    faded(colors().text, 0.2),
                );
                passed += 1;
                if reach.shows_turns && turn.is_finite() {
                    canvas.label(to, format!("{}°", fixed(turn, 0)), colors().text);
                }
            }
        }
    }

    fn route(&self, Body { motion, kind, rope, .. }: &Body, reach: PreviewLimits) -> Vec<Stop> {
        let (position, velocity) = (motion.position, motion.velocity);
        let path = self.predictor.path_on_layers(position, velocity, kind.hitbox, kind.layers);
        let mut path = path.with_spin(Spin::new(kind.spin), kind.inertia);
        if let Some(rope) = rope {
            path = path.with_rope(**rope);
        }
        if let Some(own) = kind.restitution {
            path = path.with_restitution(own);
        }
        if let Some(own) = kind.friction {
            path = path.with_friction(own);
        }
        if let Some(own) = kind.drag {
            path = path.with_drag(own);
        }
        if let Some(scale) = kind.gravity_scale {
            path = path.with_gravity_scale(scale);
        }
        let (mut route, mut bounces, start) = (Vec::<Stop>::new(), 0, Instant::now());
        let mut last: Option<Waypoint> = None;
        for waypoint in path.take_while(|waypoint| waypoint.time <= reach.seconds) {
            let previous = last.replace(waypoint);
            let arrival = waypoint.teleport.map_or(waypoint.position, |passage| passage.from);
            if let Some(end) = previous.and_then(|it| self.drained_at(&it, arrival, waypoint.time))
            {
                route.push(Stop { arrival: end, departure: end, turn: None });
                break;
            }
            let turn = waypoint.bounce.filter(|it| !it.applied.is_repeat).map(|bounce| {
                bounce.velocity_before.angle_to(bounce.velocity_after).abs().to_degrees()
            });
            route.push(Stop { arrival, departure: waypoint.position, turn });
            bounces += usize::from(turn.is_some());
            if bounces == reach.bounces || start.elapsed() > TIME_BUDGET {
                break;
            }
        }
        route
    }

    /// Gives the point at which a zone removes a body that would be at `to` at this `time`, if one does.
    fn drained_at(&self, from: &Waypoint, to: DVec2, time: f64) -> Option<DVec2> {
        let duration = Some(time - from.time).filter(|&duration| duration > 1e-9)?;
        let bend = to - from.position - from.velocity * duration;
        let (position, velocity) = (from.position, from.velocity);
        let path = Path { position, velocity, acceleration: 2.0 * bend / (duration * duration) };
        let zones = self.zones.iter().filter(|zone| zone.role != Role::Gem);
        let near = zones.filter(|zone| zone.region.overlaps(&path.bounds(duration)));
        let entries = near.filter_map(|zone| path.first_entry(&zone.region, duration));
        entries.reduce(f64::min).map(|time| path.position_at(time))
    }
}
