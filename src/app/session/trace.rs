//! A log of what happens in the window, for bug reports and for the tests that read it.
//!
//! `RUST_LOG=rebond=debug` turns it on. Each line is an event's name, then `key=value` pairs.

use bevy::{
    log::{Level, tracing},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_egui::egui;

use crate::app::edit::Edit;
use crate::physics::{Bounce, Hitbox, Motion};
use crate::scene::tick::{Tick, TickSystems};

pub(super) fn plugin(app: &mut App) {
    if is_on() {
        app.add_systems(Tick, log_bounces.in_set(TickSystems::Observe));
    }
}

fn is_on() -> bool {
    tracing::enabled!(Level::DEBUG)
}

pub(super) fn edit(edit: &Edit) {
    match edit {
        Edit::Settings(world) => debug!(world.restitution, world.reverse_angle, "settings"),
        Edit::Seek(Some(seek)) => debug!(x = seek.target.x, y = seek.target.y, "seek"),
        Edit::Seek(None) => debug!("seek-off"),
        Edit::Spawn(_, motions) => {
            for Motion { position: at, velocity } in motions {
                debug!(x = at.x, y = at.y, vx = velocity.x, vy = velocity.y, "spawn");
            }
        }
        Edit::AddCopies(group, placements) => {
            debug!(count = group.len(), copies = placements.len(), "add-copies")
        }
        Edit::ChangeTogether { fixtures, bodies, .. } => {
            debug!(fixtures = fixtures.len(), bodies = bodies.len(), "change-together")
        }
        Edit::MoveEdge(_, height) => debug!(height, "move-edge"),
        Edit::Populate { count, .. } => debug!(count, "populate"),
        Edit::Tie { anchor, .. } => debug!(tied = u8::from(anchor.is_some()), "tie"),
        Edit::Clear => debug!("clear"),
        Edit::Add(new) => debug!(count = new.len(), "add"),
        Edit::ChangeFixtures(changes) => debug!(count = changes.len(), "change-fixtures"),
        Edit::ChangeBodies(bodies) => debug!(count = bodies.len(), "change-bodies"),
        Edit::Remove(items) => debug!(count = items.len(), "remove"),
        Edit::Experiment(it) => debug!(on_line = u8::from(it.is_on_one_line), "experiment"),
        Edit::Heat(factor) => debug!(factor, "heat"),
        Edit::Piston(x) => debug!(x, "piston"),
        Edit::Dividers { are_out } => debug!(out = u8::from(*are_out), "dividers"),
        Edit::Title(_) => debug!("title"),
        Edit::Follow(_) => debug!("follow"),
        Edit::Game(_) => debug!("game"),
        Edit::Restart(_) => debug!("restart"),
        Edit::Restore(_) | Edit::Input(_) | Edit::Reindex => {}
    }
}

/// Logs how many bodies the world holds after an event such as an undo.
pub(crate) fn contents(event: &str, world: &mut World) {
    if is_on() {
        let bodies = world.query::<&Hitbox>().query(world).count();
        debug!(bodies, "{event}");
    }
}

pub(crate) fn event(name: &str) {
    debug!("{name}");
}

pub(crate) fn command(command: impl std::fmt::Debug) {
    debug!(?command, "command");
}

/// Logs where a part of the window is, in pixels, whenever that changes.
pub(crate) fn layout(context: &egui::Context, name: &str, rect: egui::Rect) {
    if is_on() {
        let rect = rect * context.pixels_per_point();
        let previous = context.data_mut(|data| {
            let known = data.get_temp_mut_or_default::<HashMap<String, egui::Rect>>(egui::Id::NULL);
            known.insert(name.to_owned(), rect)
        });
        if previous != Some(rect) {
            let (left, top, right, bottom) = (rect.left(), rect.top(), rect.right(), rect.bottom());
            debug!(left, top, right, bottom, "layout-{name}");
        }
    }
}

fn log_bounces(mut bounces: MessageReader<Bounce>) {
    for bounce in bounces.read() {
        debug!(
            x = bounce.point.x,
            y = bounce.point.y,
            speed_in = bounce.velocity_before.length(),
            speed_out = bounce.velocity_after.length(),
            "bounce"
        );
    }
}
