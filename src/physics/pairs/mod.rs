//! Contact between bodies.
//!
//! Impacts are solved exactly and in time order, together with the walls. Bodies in lasting contact,
//! and those about to touch them, go to a substepped solver instead. Bodies that meet nothing in a
//! tick are left to the wall system.

mod crowd;
mod grid;
mod groups;
mod impacts;
pub(crate) mod links;
mod meeting;
mod member;
mod solver;

use bevy::prelude::*;

use super::{
    BodyId, Bounce, Clock, Mass, Threads, WorldSettings,
    geometry::Path,
    threads::CHUNK,
    walls::{MovingBody, WallIndex},
};
use crowd::Crowd;
use links::Links;
use member::Member;

/// Whether contact with other bodies has already taken this body through the tick.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Moved(pub bool);

type Bodies<'w, 's> =
    Query<'w, 's, (MovingBody, &'static BodyId, &'static Mass, &'static mut Moved)>;

pub(super) fn collide_bodies(
    (settings, clock, walls): (Res<WorldSettings>, Res<Clock>, Res<WallIndex>),
    threads: Res<Threads>,
    mut bodies: Bodies,
    (mut links, mut messages): (ResMut<Links>, MessageWriter<Bounce>),
    mut crowd: Local<Crowd>,
) {
    if !settings.ball_collisions {
        return links.all.clear();
    }
    gather(&mut bodies, &settings, &threads, &mut crowd);
    crowd.tick(&settings, &walls, &threads, &mut links, clock.seconds(&settings));
    scatter(&mut bodies, &threads, &crowd);
    messages.write_batch(crowd.outbox.drain());
}

fn gather(bodies: &mut Bodies, settings: &WorldSettings, threads: &Threads, crowd: &mut Crowd) {
    let mut rest = crowd.enrol(bodies.count());
    let mut first_row = 0;
    for ((entities, positions, velocities, _, pulls, hitboxes, restitutions), ids, masses, _) in
        bodies.contiguous_iter().into_iter().flatten()
    {
        let members = rest.split_off_mut(..entities.len()).unwrap_or_default();
        threads.for_each(members.chunks_mut(CHUNK).enumerate(), |(chunk, members)| {
            for (member, row) in members.iter_mut().zip(chunk * CHUNK..) {
                *member = Member {
                    path: Path::straight(positions[row].0, velocities[row].0),
                    hitbox: hitboxes[row].shape(),
                    pull: pulls[row].0,
                    inverse_mass: masses[row].0.recip(),
                    restitution: restitutions.map_or(settings.restitution, |own| own[row].0),
                    id: ids[row].0,
                    entity: entities[row],
                    row: (first_row + row) as u32,
                    ..default()
                };
            }
        });
        first_row += entities.len();
    }
}

fn scatter(bodies: &mut Bodies, threads: &Threads, crowd: &Crowd) {
    let mut first_row = 0;
    for ((entities, mut positions, mut velocities, mut counts, ..), _, _, mut moved) in
        bodies.contiguous_iter_mut().into_iter().flatten()
    {
        let chunks = (positions.bypass_change_detection().chunks_mut(CHUNK))
            .zip(velocities.bypass_change_detection().chunks_mut(CHUNK))
            .zip(counts.bypass_change_detection().chunks_mut(CHUNK))
            .zip(moved.bypass_change_detection().chunks_mut(CHUNK))
            .enumerate();
        threads.for_each(chunks, |(chunk, (((positions, velocities), counts), moved))| {
            for (index, moved) in moved.iter_mut().enumerate() {
                let member = crowd.moved_member(first_row + chunk * CHUNK + index);
                moved.0 = member.is_some();
                if let Some(member) = member {
                    positions[index].0 = member.path.position;
                    velocities[index].0 = member.path.velocity;
                    counts[index].0 += u64::from(member.bounces);
                }
            }
        });
        first_row += entities.len();
    }
}
