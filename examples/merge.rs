//! A merging game, in pixels. Click to drop a fruit: two of a kind that touch become the next. The
//! title keeps score, and the game is over when the heap stays above the line.
//!
//! `cargo run --release --example merge`

use bevy::{camera::ScalingMode, prelude::*};
// With Bevy's default features, these are in its prelude and in `DefaultPlugins`.
use bevy_sprite::{Sprite, SpritePlugin};
use bevy_sprite_render::{ColorMaterial, MeshMaterial2d, SpriteRenderPlugin};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rebond::prelude::*;

const JAR: Vec2 = Vec2::new(440.0, 680.0);
const LINE: f32 = 220.0;
const HAND: f32 = 285.0;
const KINDS: u8 = 10;
const DROPPED_KINDS: u8 = 4;
const SECONDS_BETWEEN_DROPS: f32 = 0.4;
const SECONDS_OVER_THE_LINE: f32 = 2.0;

#[derive(Component, Clone, Copy, PartialEq)]
struct Fruit(u8);

/// The fruit that is to be dropped next.
#[derive(Component)]
struct Held;

#[derive(Resource, Default)]
struct Game {
    score: u32,
    aim: f32,
    since_drop: f32,
    over_the_line: f32,
}

#[derive(Resource, Deref, DerefMut)]
struct Dice(Xoshiro256PlusPlus);

impl Fruit {
    fn radius(self) -> f32 {
        16.0 * 1.26f32.powi(self.0.into())
    }

    fn body(self) -> impl Bundle {
        let mass = Mass(f64::from(self.radius() / 16.0).powi(2));
        // The small ones are slippery, and so find their way down between the others.
        let friction = Friction(0.1 + 0.05 * f64::from(self.0));
        (Hitbox::circle(self.radius()), mass, friction, Inertia::DISC, FollowPosition::default())
    }
}

impl Game {
    fn is_over(&self) -> bool {
        self.over_the_line >= SECONDS_OVER_THE_LINE
    }
}

fn main() {
    let mut settings = WorldSettings::default();
    settings.size = JAR.into();
    settings.gravity = DVec2::new(0.0, -1500.0);
    settings.restitution = 0.15;
    settings.rolling_resistance = 0.02;
    settings.ball_collisions = true;
    let seed = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    App::new()
        .add_plugins((DefaultPlugins, SpritePlugin, SpriteRenderPlugin))
        .add_plugins((PhysicsPlugin::default(), ContactPlugin))
        .insert_resource(settings)
        .insert_resource(Dice(Xoshiro256PlusPlus::seed_from_u64(seed)))
        .init_resource::<Game>()
        .add_observer(paint)
        .add_observer(merge)
        .add_systems(Startup, set_up)
        .add_systems(Update, (aim, restart, take_fruit, drop_fruit, show_score).chain())
        .add_systems(FixedUpdate, watch_the_line.after(PhysicsTick))
        .run();
}

fn set_up(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: JAR.x + 40.0, min_height: JAR.y + 40.0 };
    let lens = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(lens)));
    let jar = Sprite::from_color(Color::srgb(0.98, 0.93, 0.8), JAR);
    commands.spawn((jar, Transform::from_xyz(0.0, 0.0, -2.0)));
    let line = Sprite::from_color(Color::WHITE, Vec2::new(JAR.x, 4.0));
    let sensor = Sensor::rectangle(DVec2::new(JAR.x.into(), 4.0));
    commands.spawn((line, sensor, Transform::from_xyz(0.0, LINE, -1.0)));
}

/// Gives a new fruit its colour, and eyes that show how it rolls.
fn paint(
    new: On<Add, Fruit>,
    fruits: Query<&Fruit>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) -> Result {
    let fruit = fruits.get(new.entity)?;
    let mut disc = |radius: f32, color: Color| {
        (
            Mesh2d(meshes.add(Circle::new(radius).mesh().resolution(64))),
            MeshMaterial2d(materials.add(color)),
        )
    };
    let (radius, hue) = (fruit.radius(), 97.0 * f32::from(fruit.0) % 360.0);
    let mut body = commands.entity(new.entity);
    body.insert(disc(radius, Color::hsl(hue, 0.7, 0.55)));
    for side in [-0.3, 0.3] {
        let place = Transform::from_xyz(side * radius, 0.2 * radius, 0.1);
        body.with_child((disc(0.1 * radius, Color::BLACK), place));
    }
    Ok(())
}

fn aim(window: Single<&Window>, eye: Single<(&Camera, &GlobalTransform)>, mut game: ResMut<Game>) {
    let pointer = window.cursor_position().map(|at| eye.0.viewport_to_world_2d(eye.1, at));
    if let Some(Ok(place)) = pointer {
        game.aim = place.x;
    }
}

fn take_fruit(
    held: Query<&Held>,
    time: Res<Time>,
    mut game: ResMut<Game>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    game.since_drop += time.delta_secs();
    if held.is_empty() && game.since_drop > SECONDS_BETWEEN_DROPS && !game.is_over() {
        let fruit = Fruit(dice.random_range(0..DROPPED_KINDS));
        commands.spawn((fruit, Held, Transform::from_xyz(game.aim, HAND, 0.0)));
    }
}

/// A fruit becomes a body as it is let go, and starts from its `Transform`.
fn drop_fruit(
    held: Single<(Entity, &Fruit, &mut Transform), With<Held>>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    let (entity, fruit, mut transform) = held.into_inner();
    let reach = 0.5 * JAR.x - fruit.radius();
    transform.translation.x = game.aim.clamp(-reach, reach);
    if buttons.just_pressed(MouseButton::Left) {
        commands.entity(entity).remove::<Held>().insert(fruit.body());
        game.since_drop = 0.0;
    }
}

/// A fruit that has merged is gone by the time that its other contacts are told.
fn merge(
    contact: On<ContactStarted>,
    fruits: Query<(&Fruit, &Position, &Velocity)>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    let Obstacle::Body(other) = contact.other else { return };
    if let Ok([(&kind, here, own), (&its_kind, there, its)]) =
        fruits.get_many([contact.entity, other])
        && kind == its_kind
        && !game.is_over()
    {
        commands.entity(contact.entity).despawn();
        commands.entity(other).despawn();
        let next = Fruit(kind.0 + 1);
        game.score += u32::from(next.0).pow(2);
        if next.0 < KINDS {
            let motion = (Position(here.midpoint(there.0)), Velocity(own.midpoint(its.0)));
            commands.spawn((next, next.body(), motion));
        }
    }
}

/// A fruit that only falls past the line touches nothing, and does not count.
fn watch_the_line(
    line: Single<(&Occupants, &mut Sprite)>,
    contacts: Contacts,
    time: Res<Time>,
    mut game: ResMut<Game>,
) {
    let (occupants, mut sprite) = line.into_inner();
    let is_heaped = |fruit| contacts.of(fruit).any(|it| it.other != Obstacle::Border);
    let is_full = game.is_over() || occupants.iter().any(is_heaped);
    game.over_the_line = if is_full { game.over_the_line + time.delta_secs() } else { 0.0 };
    let alarm = (game.over_the_line / SECONDS_OVER_THE_LINE).min(1.0);
    sprite.color = Color::srgb(0.8, 0.7, 0.55).mix(&Color::srgb(0.9, 0.1, 0.1), alarm);
}

fn restart(
    fruits: Query<Entity, With<Fruit>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyR) {
        fruits.iter().for_each(|fruit| commands.entity(fruit).despawn());
        *game = Game::default();
    }
}

fn show_score(mut window: Single<&mut Window>, game: Res<Game>) {
    let state = if game.is_over() { "The jar is full. R starts again" } else { "Click to drop" };
    window.title = format!("Merge: {} points. {state}", game.score);
}
