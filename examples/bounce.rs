//! The least that it takes: a ball drops, and each bounce is printed until it comes to rest.
//!
//! `cargo run --release --example bounce`

use std::time::Duration;

use bevy::{app::ScheduleRunnerPlugin, prelude::*};
use rebond::prelude::*;

fn main() {
    let sixty_times_a_second = ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 60);
    App::new()
        .add_plugins((MinimalPlugins.set(sixty_times_a_second), PhysicsPlugin::default()))
        .add_systems(Startup, drop_ball)
        .add_systems(Update, report)
        .run();
}

fn drop_ball(mut commands: Commands, mut settings: ResMut<WorldSettings>) {
    settings.gravity = DVec2::new(0.0, -9.81);
    commands.spawn((Hitbox::Circle { radius: 0.2 }, Position(DVec2::Y), Restitution(0.6)));
}

fn report(mut bounces: MessageReader<Bounce>, mut exit: MessageWriter<AppExit>) {
    for bounce in bounces.read() {
        println!("at {:.3} s, it leaves at {:.3} m/s", bounce.time, bounce.velocity_after.y);
        if bounce.velocity_after == DVec2::ZERO {
            exit.write(AppExit::Success);
        }
    }
}
