//! Walls that a program steers.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    math::DVec2,
    prelude::*,
};

use crate::physics::{
    Position, Valid, Wall, WallMotion, WorldSettings, components::wall_motion::Stride,
    tolerances::SKIN,
};

/// Makes a [`Wall`] travel toward a target, in a straight line and at an even speed within each tick.
///
/// It hits the bodies on its way and gives them speed, where a wall whose shape is changed only
/// appears at its new place. The simulation moves the wall's shape, removes its [`WallMotion`], and keeps
/// the entity's [`Position`] at the middle of the shape. A body that it leaves no room is
/// [`Crushed`](crate::physics::Crushed).
///
/// ```
/// use rebond::{Scene, prelude::*};
///
/// let mut simulation = Simulation::new(&Scene::parse("ball = [{ position = [0, 0] }]", "bat")?)?;
/// let bat = Wall::line(DVec2::new(-1.0, -1.0), DVec2::new(-1.0, 1.0));
/// simulation.world_mut().spawn((bat, Paddle::new(DVec2::ZERO, 2.0)));
/// simulation.run(30);
/// // A ball at rest leaves at twice the paddle's speed.
/// assert!(simulation.bodies().all(|ball| ball.velocity.abs_diff_eq(DVec2::new(4.0, 0.0), 1e-9)));
/// # Ok::<(), rebond::SceneError>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[component(on_insert = locate)]
#[require(Position, Stride)]
#[non_exhaustive]
pub struct Paddle {
    /// Where the middle of the wall is to go, in metres.
    pub target: DVec2,
    /// The fastest that it goes there, in metres per second. A `max_speed` that the world sets caps it.
    pub max_speed: f64,
}

impl Paddle {
    /// Heads for `target`, in metres, at up to `max_speed` metres per second.
    pub fn new(target: DVec2, max_speed: f64) -> Self {
        Self { target, max_speed }
    }
}

fn middle(wall: &Wall) -> DVec2 {
    wall.shape.bounds().center()
}

/// Sets a new paddle's position, so that it is drawn in the right place before its first tick.
fn locate(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(middle) = world.get::<Wall>(entity).map(middle)
        && let Some(mut position) = world.get_mut::<Position>(entity)
    {
        position.0 = middle;
    }
}

pub(in crate::physics) fn start_strides(
    settings: Res<WorldSettings>,
    mut paddles: Query<
        (Entity, &Paddle, &Wall, &mut Stride, &mut Position, Has<WallMotion>),
        Valid,
    >,
    mut commands: Commands,
) {
    for (entity, paddle, wall, mut next, mut position, has_motion) in &mut paddles {
        position.set_if_neq(Position(middle(wall)));
        let speed = paddle.max_speed.max(0.0).min(settings.max_speed);
        next.set_if_neq(Stride(stride(position.0, paddle.target, speed, &settings)));
        if has_motion {
            commands.entity(entity).remove::<WallMotion>();
        }
    }
}

/// Between ticks a paddle is a fixed wall, which is what a prediction and a saved scene need.
pub(in crate::physics) fn finish_strides(
    settings: Res<WorldSettings>,
    mut paddles: Query<(&mut Wall, &mut Stride, &mut Position), (With<Paddle>, Valid)>,
) {
    for (mut wall, mut stride, mut position) in &mut paddles {
        if stride.0.is_some() {
            finish_stride(&mut wall, &mut stride, &settings);
            position.0 = middle(&wall);
        }
    }
}

/// The motion of one tick toward `target`, or `None` if the wall is already there.
pub(in crate::physics) fn stride(
    from: DVec2,
    target: DVec2,
    speed: f64,
    settings: &WorldSettings,
) -> Option<WallMotion> {
    let stride = (target - from).clamp_length_max(speed.max(0.0) * settings.tick_seconds());
    // A target that is not a number fails this test too.
    (stride.length() > SKIN).then(|| WallMotion {
        stride,
        glide: stride * settings.tick_rate,
        ..WallMotion::about(from)
    })
}

pub(in crate::physics) fn finish_stride(
    wall: &mut Wall,
    stride: &mut Stride,
    settings: &WorldSettings,
) {
    wall.shape =
        wall.shape.moved_by(stride.0.take().as_ref(), settings.tick_seconds()).into_owned();
}
