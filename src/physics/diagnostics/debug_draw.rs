//! Draws what the physics sees, with gizmos.

use bevy::{math::DVec2, prelude::*};
use bevy_color::{Color, palettes::css};
use bevy_gizmos::{config::GizmoConfigStore, gizmos::Gizmos};

use crate::physics::{
    CollisionLayers, Hitbox, LayerMask, Occupants, Portal, Position, Rope, Sensor, Spin, Valid,
    Velocity, WallParts, WorldSettings,
    geometry::{Piece, direction},
};

/// An arrow shows where a body's velocity takes it in so many seconds.
const ARROW_SECONDS: f64 = 0.1;
const STEPS_PER_ARC: u8 = 12;

/// Outlines the border, walls, bodies, ropes and sensors, and shows velocities. It needs the
/// `debug-draw` feature, and Bevy's gizmos, which `DefaultPlugins` has.
///
/// It is also a resource, which can be changed at any time.
///
/// ```no_run
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// App::new().add_plugins((DefaultPlugins, PhysicsPlugin::default(), PhysicsDebugPlugin::scaled(100.0)));
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct PhysicsDebugPlugin {
    /// Units of `Transform` for each metre.
    pub scale: f64,
    /// Only what is on one of these layers is drawn. The border is on layer 0.
    pub mask: LayerMask,
}

impl Default for PhysicsDebugPlugin {
    /// One unit for each metre.
    fn default() -> Self {
        Self::scaled(1.0)
    }
}

impl PhysicsDebugPlugin {
    /// With this many units of `Transform` for each metre, such as 100 pixels.
    pub fn scaled(scale: f64) -> Self {
        Self { scale, mask: LayerMask::ALL }
    }

    /// Draws only what is on one of these layers.
    pub fn showing(self, mask: LayerMask) -> Self {
        Self { mask, ..self }
    }

    fn shows(&self, layers: Option<&CollisionLayers>) -> bool {
        layers.copied().unwrap_or_default().memberships.intersects(self.mask)
    }

    fn place(&self, point: DVec2) -> Vec2 {
        (point * self.scale).as_vec2()
    }

    fn outline(&self, gizmos: &mut Gizmos, shape: Hitbox, center: DVec2, color: impl Into<Color>) {
        let (center, half) = (self.place(center), self.place(shape.half_size()));
        match shape {
            Hitbox::Circle { .. } => drop(gizmos.circle_2d(center, half.x, color)),
            Hitbox::Box { .. } => gizmos.rect_2d(center, 2.0 * half, color),
        }
    }
}

impl Plugin for PhysicsDebugPlugin {
    fn build(&self, app: &mut App) {
        let draw = (draw_walls, draw_bodies, draw_sensors).before(TransformSystems::Propagate);
        app.insert_resource(*self)
            .register_type::<Self>()
            .add_systems(PostUpdate, draw.run_if(resource_exists::<GizmoConfigStore>));
    }
}

fn draw_walls(
    pen: Res<PhysicsDebugPlugin>,
    settings: Res<WorldSettings>,
    walls: Query<WallParts, Valid>,
    portals: Query<&Portal, Valid>,
    mut gizmos: Gizmos,
) {
    if !settings.open && pen.shows(None) {
        pen.outline(&mut gizmos, Hitbox::Box { size: settings.size }, DVec2::ZERO, css::GRAY);
    }
    for portal in portals.iter().filter(|_| pen.shows(None)) {
        for ([first, second], color) in [(portal.from, css::DODGER_BLUE), (portal.to, css::VIOLET)]
        {
            gizmos.line_2d(pen.place(first), pen.place(second), color);
        }
    }
    for wall in walls.iter().filter(|it| !it.is_broken() && pen.shows(Some(&it.surface.layers))) {
        wall.shape_at(0.0).pieces(|piece| {
            let steps = if matches!(piece, Piece::Arc { .. }) { STEPS_PER_ARC } else { 1 };
            let point = |step| pen.place(piece.point(f64::from(step) / f64::from(steps)));
            gizmos.linestrip_2d((0..=steps).map(point), css::WHITE);
        });
    }
}

fn draw_bodies(
    pen: Res<PhysicsDebugPlugin>,
    bodies: Query<
        (&Hitbox, &Position, &Velocity, Option<&Spin>, Option<&Rope>, Option<&CollisionLayers>),
        Valid,
    >,
    mut gizmos: Gizmos,
) {
    let shown = bodies.iter().filter(|(.., layers)| pen.shows(*layers));
    for (&hitbox, &Position(center), velocity, spin, rope, _) in shown {
        pen.outline(&mut gizmos, hitbox, center, css::ORANGE);
        let spoke = spin.map(|spin| center + direction(spin.angle) * hitbox.half_size().x);
        let ahead = Some(center + velocity.0 * ARROW_SECONDS);
        let anchor = rope.map(|rope| rope.anchor);
        for (end, color) in [(spoke, css::ORANGE), (ahead, css::SKY_BLUE), (anchor, css::GRAY)] {
            end.into_iter()
                .for_each(|end| gizmos.line_2d(pen.place(center), pen.place(end), color));
        }
    }
}

fn draw_sensors(
    pen: Res<PhysicsDebugPlugin>,
    sensors: Query<(&Sensor, &Position, &Occupants, Option<&CollisionLayers>), Valid>,
    mut gizmos: Gizmos,
) {
    for (sensor, center, occupants, _) in sensors.iter().filter(|(.., layers)| pen.shows(*layers)) {
        let color = if occupants.is_empty() { css::SEA_GREEN } else { css::YELLOW };
        pen.outline(&mut gizmos, sensor.shape, center.0, color);
    }
}
