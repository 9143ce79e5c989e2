//! Adds copies of a group: a duplicate, a paste, a part, or a whole field of them.

use bevy::prelude::*;

use super::{Group, Refusal, Similarity, bodies, fixtures, mechanisms};
use crate::physics::Gate;
use crate::scene::{Switch, fixture::Fixture, limits};

/// One edit copies this many bodies at most, since each may need a search for room.
pub(super) const MOST_BODIES: usize = 20_000;

pub(super) fn add(
    world: &mut World,
    group: &Group,
    placements: &[Similarity],
) -> Result<(), Refusal> {
    check_count(group, placements.len())?;
    let mut all = Group::default();
    let mut names = world.query::<&Switch>().iter(world).map(|it| it.name.clone()).collect();
    let awaited =
        world.query::<&Gate>().iter(world).filter_map(|it| it.opened_by.clone()).collect();
    for placement in placements {
        let mut copy = group.transformed(placement);
        mechanisms::name_apart(&mut copy.fixtures, &mut names, &awaited);
        all.bodies.extend(copy.bodies);
        all.fixtures.extend(copy.fixtures);
    }
    fixtures::add(world, &all.fixtures, |world| bodies::add(world, &all.bodies))
}

/// Refuses so many `copies` as even an empty scene could not take. It makes none of them.
pub(crate) fn check_count(group: &Group, copies: usize) -> Result<(), Refusal> {
    let total = |each: usize| each.saturating_mul(copies);
    let segments = group.fixtures.iter().map(Fixture::segment_count).sum();
    let others = group.fixtures.iter().filter(|fixture| fixture.wall().is_none()).count();
    if total(segments) > limits::WALL_SEGMENTS || total(others) > limits::EMITTERS_AND_ZONES {
        Err(Refusal::TooManyFixtures)
    } else if total(group.bodies.len()) > MOST_BODIES {
        Err(Refusal::TooManyCopies)
    } else {
        Ok(())
    }
}
