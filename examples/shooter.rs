//! A top-down shooter with 20,000 bullets. Aim with the pointer, and keep the swarm off the turret.
//!
//! `cargo run --release --example shooter`

use std::collections::VecDeque;

use bevy::{camera::ScalingMode, prelude::*};
// With Bevy's default features, these are in its prelude and in `DefaultPlugins`.
use bevy_gizmos::{GizmoPlugin, gizmos::Gizmos};
use bevy_gizmos_render::GizmoRenderPlugin;
use bevy_sprite::{Sprite, SpritePlugin};
use bevy_sprite_render::SpriteRenderPlugin;
use rebond::prelude::*;

const COVER: LayerMask = LayerMask::DEFAULT;
const BULLETS: LayerMask = LayerMask::layer(1);
const ENEMIES: LayerMask = LayerMask::layer(2);
const MOST_BULLETS: usize = 20_000;
const BULLETS_PER_TICK: u8 = 100;

#[derive(Resource, Default)]
struct Game {
    aim: DVec2,
    bullets: VecDeque<Entity>,
    downed: u32,
    breaches: u32,
}

#[derive(Component)]
struct Health(u32);

fn main() {
    let outlines = PhysicsDebugPlugin::default().showing(!BULLETS);
    App::new()
        .add_plugins((
            DefaultPlugins,
            SpritePlugin,
            SpriteRenderPlugin,
            GizmoPlugin,
            GizmoRenderPlugin,
        ))
        .add_plugins((PhysicsPlugin::default(), outlines))
        .insert_resource(Game { aim: DVec2::X, ..default() })
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, (fire, send_enemy, chase).before(PhysicsTick))
        .add_systems(Update, (aim, keep_score))
        .run();
}

fn set_up(mut commands: Commands, mut settings: ResMut<WorldSettings>) {
    (settings.size, settings.open, settings.ball_collisions) = (DVec2::splat(40.0), true, true);
    let scaling_mode = ScalingMode::AutoMin { min_width: 40.0, min_height: 40.0 };
    let lens = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(lens), Msaa::Off));
    for place in (0..7).map(|post| DVec2::from_angle(0.9 * f64::from(post) + 0.3) * 11.0) {
        commands.spawn(Wall::circle(place, 1.2));
    }
    commands.spawn((Sensor::circle(2.0), CollisionLayers::new(COVER, ENEMIES))).observe(
        |breach: On<SensorEntered>, mut game: ResMut<Game>, mut commands: Commands| {
            game.breaches += 1;
            commands.entity(breach.body).try_despawn();
        },
    );
}

fn fire(mut commands: Commands, mut game: ResMut<Game>, clock: Res<Clock>) {
    for shot in (0..BULLETS_PER_TICK).map(f64::from) {
        // The golden ratio spreads them evenly, with no random numbers.
        let share = ((clock.ticks as f64 * 101.0 + shot) * 0.618_034).fract();
        let way = DVec2::from_angle(share - 0.5).rotate(game.aim);
        let body =
            (Hitbox::Circle { radius: 0.03 }, Mass(0.002), CollisionLayers::new(BULLETS, !BULLETS));
        let motion = (Position(way * (2.0 + 0.002 * shot)), Velocity(way * (7.0 + 0.03 * shot)));
        let look = (
            Sprite::from_color(Color::srgb(1.0, 0.8, 0.3), Vec2::splat(0.08)),
            FollowPosition::default(),
        );
        game.bullets.push_back(commands.spawn((body, motion, look)).id());
    }
    let spent = game.bullets.len().saturating_sub(MOST_BULLETS);
    game.bullets.drain(..spent).for_each(|bullet| commands.entity(bullet).try_despawn());
}

fn send_enemy(mut commands: Commands, clock: Res<Clock>) {
    if clock.ticks.is_multiple_of(20) {
        let place = Position(DVec2::from_angle(0.12 * clock.ticks as f64) * 25.0);
        let body = (Hitbox::Circle { radius: 0.6 }, CollisionLayers::new(ENEMIES, LayerMask::ALL));
        commands.spawn((body, place, Health(60), ConstantForce::default())).observe(take_hit);
    }
}

fn take_hit(
    hit: On<Collided>,
    mut enemies: Query<&mut Health>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    if let Obstacle::Body(bullet) = hit.bounce.other
        && !enemies.contains(bullet)
        && let Ok(mut health) = enemies.get_mut(hit.entity)
    {
        commands.entity(bullet).try_despawn();
        health.0 -= 1;
        if health.0 == 0 {
            game.downed += 1;
            commands.entity(hit.entity).despawn();
        }
    }
}

/// An enemy heads for the turret, and sideways when cover is in its way.
fn chase(
    space: SpatialQuery,
    mut enemies: Query<(&Position, &Velocity, &Hitbox, &mut ConstantForce)>,
) {
    for (position, velocity, &hitbox, mut force) in &mut enemies {
        let way = -position.normalize_or_zero();
        let cover =
            space.cast_shape(hitbox, position.0, way, 3.0, &SpatialQueryFilter::from_mask(COVER));
        force.0 = 2.0 * (3.0 * if cover.is_some() { way.perp() } else { way } - velocity.0);
    }
}

fn aim(
    window: Single<&Window>,
    eye: Single<(&Camera, &GlobalTransform)>,
    space: SpatialQuery,
    mut game: ResMut<Game>,
    mut gizmos: Gizmos,
) {
    if let Some(Ok(place)) =
        window.cursor_position().map(|at| eye.0.viewport_to_world_2d(eye.1, at))
    {
        game.aim = place.as_dvec2().normalize_or(game.aim);
    }
    let target =
        space.cast_ray(DVec2::ZERO, game.aim, 40.0, &SpatialQueryFilter::from_mask(!BULLETS));
    let end = target.map_or(game.aim * 40.0, |hit| hit.point);
    gizmos.line_2d(Vec2::ZERO, end.as_vec2(), Color::srgb(1.0, 0.2, 0.2));
}

fn keep_score(game: Res<Game>, mut window: Single<&mut Window>) {
    let Game { downed, breaches, bullets, .. } = &*game;
    window.title = format!("{downed} down, {breaches} got through, {} bullets", bullets.len());
}
