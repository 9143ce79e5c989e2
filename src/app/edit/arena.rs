//! Moves the arena's floor or its ceiling.
//!
//! The origin is always the arena's middle, so everything else shifts by half as much the other way.

use bevy::{math::DVec2, prelude::*};

use super::{Refusal, Similarity};
use crate::physics::{Position, Rope, Seek, Snapshot, Wheel, WorldSettings, walls::refresh_walls};
use crate::scene::{
    Rules,
    fixture::{FixtureId, fixtures_in_order},
    game::GameRules,
    keys::WORLD,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    Floor,
    Ceiling,
}

impl Edge {
    /// The sign of its y.
    pub fn side(self) -> f64 {
        if self == Self::Floor { -1.0 } else { 1.0 }
    }

    /// How everything in the arena shifts when this edge goes out by `growth` metres.
    pub fn shift(self, growth: f64) -> DVec2 {
        DVec2::Y * -0.5 * self.side() * growth
    }
}

pub(super) fn move_edge(world: &mut World, edge: Edge, height: f64) -> Result<(), Refusal> {
    let mut settings = world.resource::<WorldSettings>().clone();
    if !WORLD.range("size").contains(&height) {
        return Err(Refusal::OutOfRange);
    }
    let growth = height - std::mem::replace(&mut settings.size.y, height);
    let shift = edge.shift(growth);
    let by = Similarity::shift(shift);
    let shifted = fixtures_in_order(world)
        .into_iter()
        .map(|(id, fixture)| (id, by.fixture(&fixture).with_progress_of(Some(&fixture))));
    let shifted: Vec<(FixtureId, _)> = shifted.collect();
    if !shifted.iter().all(|(_, fixture)| super::fixtures::can_be_saved(fixture)) {
        return Err(Refusal::OutOfRange);
    }
    // Only a smaller arena can squash a body.
    let before = (growth < 0.0).then(|| Snapshot::of(world));
    let entities = super::fixtures::entities(world);
    for (id, fixture) in shifted {
        fixture.insert(id, world.entity_mut(entities[&id]));
    }
    shift_bodies(world, shift);
    shift_rules(world, by);
    if let Some(before) = before
        && let Err(refusal) = super::fixtures::resize_arena(world, &settings)
    {
        before.restore(world);
        refresh_walls(world);
        return Err(refusal);
    }
    world.insert_resource(settings);
    Ok(())
}

/// Nothing is rounded, so that a pile keeps its contacts.
fn shift_bodies(world: &mut World, shift: DVec2) {
    let mut bodies = world.query::<(&mut Position, Option<&mut Rope>, Option<&mut Wheel>)>();
    for (mut position, rope, wheel) in bodies.iter_mut(world) {
        position.0 += shift;
        if let Some(mut rope) = rope {
            rope.anchor += shift;
        }
        if let Some(mut wheel) = wheel {
            wheel.last_position = wheel.last_position.map(|place| place + shift);
        }
    }
}

fn shift_rules(world: &mut World, by: Similarity) {
    if let Some(mut seek) = world.get_resource_mut::<Seek>() {
        seek.target = by.point(seek.target);
    }
    if let Some(GameRules::Race(race)) = &mut world.resource_mut::<Rules>().game {
        let regions = [&mut race.start, &mut race.finish].into_iter().chain(&mut race.generated);
        regions.for_each(|region| *region = by.bounds(*region));
    }
    if let Some(GameRules::Level(level)) = &mut world.resource_mut::<Rules>().game
        && let Some(plan) = &mut level.solution
    {
        let moves = plan.targets.iter_mut().chain(&mut plan.pointer).map(|(_, place)| place);
        let places = plan.walls.iter_mut().flatten().chain(moves);
        places.for_each(|place| *place = by.point(*place));
    }
}
