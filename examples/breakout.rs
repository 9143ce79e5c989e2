//! Breakout. The pointer moves the paddle, dots show where the ball will go, and the title keeps score.
//!
//! `cargo run --release --example breakout`

use bevy::{camera::ScalingMode, prelude::*};
// With Bevy's default features, `Sprite` is in its prelude and these plugins in `DefaultPlugins`.
use bevy_sprite::{Sprite, SpritePlugin};
use bevy_sprite_render::SpriteRenderPlugin;
use rebond::prelude::*;

const ARENA: DVec2 = DVec2::new(6.0, 4.0);
const BALL: DVec2 = DVec2::splat(0.12);
const BRICK: DVec2 = DVec2::new(0.54, 0.18);
const PADDLE: DVec2 = DVec2::new(1.0, 0.12);
const HOME: DVec2 = DVec2::new(0.0, -1.7);
const SPEED: f64 = 3.5;

#[derive(Component)]
struct Brick;
#[derive(Component)]
struct Dot;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, SpritePlugin, SpriteRenderPlugin, PhysicsPlugin::default()))
        .add_systems(Startup, set_up)
        .add_systems(
            Update,
            (steer, show_path, keep_score, serve.run_if(not(any_with_component::<Hitbox>))),
        )
        .add_systems(Update, lay_bricks.run_if(not(any_with_component::<Brick>)))
        .add_systems(FixedUpdate, referee.after(PhysicsSystems::Finish))
        .run();
}

fn block(color: Color, size: DVec2, place: DVec2, layer: f32) -> (Sprite, Transform) {
    let transform = Transform::from_translation(place.as_vec2().extend(layer));
    (Sprite::from_color(color, size.as_vec2()), transform)
}

fn set_up(mut commands: Commands, mut settings: ResMut<WorldSettings>) {
    settings.size = ARENA;
    let scaling_mode = ScalingMode::AutoMin { min_width: 6.2, min_height: 4.2 };
    let lens = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(lens), Msaa::Off));
    commands.spawn(block(Color::BLACK, ARENA, DVec2::ZERO, -2.0));
    let paddle =
        (Wall::rectangle(HOME, PADDLE), Paddle::new(HOME, 20.0), FollowPosition::default());
    commands.spawn((paddle, block(Color::WHITE, PADDLE, HOME, 0.0)));
    commands.spawn_batch(
        (0..12).map(|_| (Dot, block(Color::srgb(0.4, 0.4, 0.4), BALL / 4.0, HOME, -1.0))),
    );
}

/// The last brick may go while the ball is among them, so a new round starts with a serve.
fn lay_bricks(mut commands: Commands, balls: Query<Entity, With<Hitbox>>) {
    balls.iter().for_each(|ball| commands.entity(ball).despawn());
    for (column, row) in (0..10u8).flat_map(|column| (0..5u8).map(move |row| (column, row))) {
        let place = DVec2::new(0.58 * (f64::from(column) - 4.5), 1.5 - 0.22 * f64::from(row));
        let color = Color::hsl(40.0 * f32::from(row), 0.7, 0.6);
        commands.spawn((Brick, Wall::rectangle(place, BRICK), block(color, BRICK, place, 0.0)));
    }
}

fn steer(
    window: Single<&Window>,
    eye: Single<(&Camera, &GlobalTransform)>,
    mut paddle: Single<&mut Paddle>,
) {
    if let Some(Ok(place)) =
        window.cursor_position().map(|at| eye.0.viewport_to_world_2d(eye.1, at))
    {
        let reach = 0.5 * (ARENA.x - PADDLE.x);
        paddle.target.x = f64::from(place.x).clamp(-reach, reach);
    }
}

fn serve(mut commands: Commands, paddle: Single<&Position, With<Paddle>>) {
    let place = paddle.0 + DVec2::new(0.0, 0.2);
    let ball = (Hitbox::Box { size: BALL }, Position(place), Velocity::from_heading(20.0, SPEED));
    commands.spawn((ball, FollowPosition::default(), block(Color::WHITE, BALL, place, 0.0)));
}

fn keep_score(
    mut window: Single<&mut Window>,
    bricks: Query<&Brick>,
    served: Query<(), Added<Hitbox>>,
    mut balls: Local<usize>,
) {
    *balls += served.count();
    window.title = format!("Breakout: ball {}, {} bricks left", *balls, bricks.count());
}

fn referee(
    mut commands: Commands,
    mut bounces: MessageReader<Bounce>,
    bricks: Query<&Brick>,
    paddles: Query<&Position, With<Paddle>>,
) {
    for bounce in bounces.read() {
        match bounce.other {
            Obstacle::Wall(wall) if bricks.contains(wall) => commands.entity(wall).try_despawn(),
            Obstacle::Wall(wall) if let Ok(paddle) = paddles.get(wall) => {
                // The further from the middle it lands, the wider it leaves.
                let heading =
                    (100.0 * (bounce.position.x - paddle.x) / PADDLE.x).clamp(-60.0, 60.0);
                commands.entity(bounce.body).try_insert(Velocity::from_heading(heading, SPEED));
            }
            Obstacle::Border if bounce.normal == DVec2::Y => {
                commands.entity(bounce.body).try_despawn()
            }
            _ => {}
        }
    }
}

fn show_path(
    predictor: Predictor,
    ball: Query<(&Position, &Velocity, &Hitbox)>,
    mut dots: Query<(&mut Transform, &mut Visibility), With<Dot>>,
) {
    let path =
        ball.iter().flat_map(|(at, velocity, hitbox)| predictor.path(at.0, velocity.0, *hitbox));
    let mut places = path.step_by(3).map(|waypoint| waypoint.position.as_vec2());
    for (mut transform, mut visibility) in &mut dots {
        let place = places.next();
        *visibility = if place.is_some() { Visibility::Visible } else { Visibility::Hidden };
        transform.translation = place.unwrap_or_default().extend(-1.0);
    }
}
