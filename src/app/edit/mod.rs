//! Every change to the world, from a tool or the panel, is one [`Edit`] applied between ticks.
//!
//! An edit names things by id and depends only on the state, so the timeline can replay it.

mod apparatus;
mod arena;
mod bodies;
mod copies;
mod fixtures;
pub(crate) mod group;
mod mechanisms;
pub(crate) mod similarity;

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};

use crate::app::language::tr;
use crate::physics::{
    BodyId, Hitbox, Input, Ledger, Motion, NextIds, Seek, Snapshot, Totals, WorldSettings,
    despawn_all,
    walls::{refresh_walls, update_walls},
};
use crate::scene::{
    Body, BodyKind, Experiment, Follow, Presentation, Rules, Scene, Title,
    fixture::{Fixture, FixtureId, fixtures_in_order},
    game::GameRules,
    limits, line,
    spawn::set_resource,
};
pub(crate) use arena::Edge;
pub(crate) use copies::check_count as check_copies;
pub(crate) use fixtures::Travel;
pub(crate) use group::Group;
pub(crate) use mechanisms::free_switch_name;
pub(crate) use similarity::Similarity;

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Settings(WorldSettings),
    Seek(Option<Seek>),
    Follow(Follow),
    Input(Input),
    Experiment(Experiment),
    /// Multiplies the temperature, and the thermostat's.
    Heat(f64),
    /// Sends the pistons to this x.
    Piston(f64),
    /// Takes the dividers out, or puts them back.
    Dividers {
        are_out: bool,
    },
    Title(Title),
    Game(Option<GameRules>),
    /// Adds bodies at or near these places.
    Spawn(BodyKind, Vec<Motion>),
    /// Adds a copy of the group at each placement. It adds all or none.
    AddCopies(Group, Vec<Similarity>),
    /// Removes the newest bodies, or scatters more of this kind and speed, to reach a count.
    Populate {
        count: usize,
        kind: BodyKind,
        speed: f64,
    },
    /// Removes every body.
    Clear,
    /// Gives bodies these names, motions, kinds and ropes. Their bounce counts and angles stay.
    ChangeBodies(Vec<Body>),
    /// Ties a body to an anchor from where it is, or with none, unties it.
    Tie {
        body: BodyId,
        anchor: Option<DVec2>,
        is_rod: bool,
    },
    /// Adds fixtures, which take the next ids in order.
    Add(Vec<Fixture>),
    /// A wall that changes its place pushes the bodies in its way.
    ChangeFixtures(Vec<(FixtureId, Fixture)>),
    /// Changes fixtures and bodies together, or none of them.
    ChangeTogether {
        fixtures: Vec<(FixtureId, Fixture)>,
        bodies: Vec<Body>,
        travel: Travel,
    },
    Remove(Vec<Item>),
    /// Moves one edge to give the arena this height. What is in it keeps its distance from the other.
    MoveEdge(Edge, f64),
    /// Indexes the walls afresh after a drag. It is an edit so that a replay does so at the same tick.
    Reindex,
    /// Puts this scene's bodies where they start, and keeps everything else as it is now.
    Restart(Arc<Scene>),
    Restore(Snapshot),
}

/// Something that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Item {
    Body(BodyId),
    Fixture(FixtureId),
}

/// Why an edit changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    NoRoom,
    TooCrowded,
    NoRoomForAll,
    NoRoomToRestart,
    NoRoomOnLine,
    TooManyBodies,
    TooManyCopies,
    TooManyFixtures,
    Squeezes,
    TooMuchToPush,
    OutOfRange,
}

impl Refusal {
    pub fn message(self) -> String {
        match self {
            Self::NoRoom => tr!("refusal-no-room"),
            Self::TooCrowded => tr!("refusal-too-crowded"),
            Self::NoRoomForAll => tr!("refusal-no-room-for-all"),
            Self::NoRoomToRestart => tr!("refusal-no-room-to-restart"),
            Self::NoRoomOnLine => tr!("refusal-no-room-on-line"),
            Self::TooManyBodies => tr!("refusal-too-many-bodies", limit = limits::BODIES),
            Self::TooManyCopies => tr!("refusal-too-many-copies", limit = copies::MOST_BODIES),
            Self::TooManyFixtures => {
                tr!(
                    "refusal-too-many-fixtures",
                    segments = limits::WALL_SEGMENTS,
                    others = limits::EMITTERS_AND_ZONES
                )
            }
            Self::Squeezes => tr!("refusal-squeezes"),
            Self::TooMuchToPush => tr!("refusal-too-much-to-push"),
            Self::OutOfRange => tr!("refusal-out-of-range"),
        }
    }
}

impl Edit {
    pub fn apply(&self, world: &mut World) -> Result<(), Refusal> {
        update_walls(world);
        // A restored world brings its own ledger.
        let has_ledger = world.contains_resource::<Ledger>()
            && !matches!(self, Self::Restart(_) | Self::Restore(_));
        let energy_before = has_ledger.then(|| Totals::of(world).energy());
        match self {
            Self::Settings(settings) => change_settings(world, settings)?,
            Self::Seek(seek) => set_resource(world, *seek),
            Self::Follow(follow) => world.resource_mut::<Rules>().follow = *follow,
            Self::Input(input) => world.insert_resource(*input),
            Self::Experiment(experiment) => apparatus::set_up(world, *experiment)?,
            Self::Heat(factor) => apparatus::heat(world, *factor),
            Self::Piston(x) => apparatus::send_pistons(world, *x),
            Self::Dividers { are_out } => apparatus::move_dividers(world, *are_out)?,
            Self::Title(title) => world.resource_mut::<Presentation>().title = title.clone(),
            Self::Game(game) => world.resource_mut::<Rules>().game = game.clone(),
            Self::Spawn(kind, motions) => bodies::spawn(world, kind, motions)?,
            Self::AddCopies(group, placements) => copies::add(world, group, placements)?,
            Self::Populate { count, kind, speed } => {
                bodies::populate(world, *count, *kind, *speed)?
            }
            Self::Clear => despawn_all::<With<Hitbox>>(world),
            Self::ChangeBodies(bodies) => bodies::change(world, bodies)?,
            &Self::Tie { body, anchor, is_rod } => bodies::tie(world, body, anchor, is_rod),
            Self::Add(new) => fixtures::add(world, new, |_| Ok(()))?,
            Self::ChangeFixtures(changes) => fixtures::change(world, changes)?,
            Self::ChangeTogether { fixtures, bodies, travel } => {
                let rest = |world: &mut World| bodies::change(world, bodies);
                fixtures::change_with(world, fixtures, *travel, bodies, rest)?
            }
            &Self::MoveEdge(edge, height) => arena::move_edge(world, edge, height)?,
            Self::Reindex => {}
            Self::Remove(items) => remove(world, items),
            Self::Restart(scene) => restart(world, scene)?,
            Self::Restore(snapshot) => snapshot.restore(world),
        }
        line::line_up(world);
        if self.comes_every_frame() {
            update_walls(world)
        } else {
            refresh_walls(world)
        }
        if let Some(before) = energy_before {
            world.resource_mut::<Ledger>().work.edits += Totals::of(world).energy() - before;
        }
        Ok(())
    }

    /// Whether a drag repeats it, so that it may leave the wall index patched.
    fn comes_every_frame(&self) -> bool {
        matches!(
            self,
            Self::ChangeFixtures(_) | Self::ChangeTogether { .. } | Self::Input(_) | Self::Seek(_)
        )
    }

    /// Whether it adds bodies at places that the user chose.
    pub fn places_bodies(&self) -> bool {
        matches!(self, Self::Spawn(..) | Self::AddCopies(..)) && self.is_about_bodies()
    }

    pub fn adds_fixtures(&self) -> bool {
        match self {
            Self::AddCopies(group, _) => !group.fixtures.is_empty(),
            _ => matches!(self, Self::Add(_)),
        }
    }

    /// Whether it adds, changes or removes bodies.
    pub fn is_about_bodies(&self) -> bool {
        match self {
            Self::Settings(_)
            | Self::Seek(_)
            | Self::Follow(_)
            | Self::Input(_)
            | Self::Experiment(_)
            | Self::Piston(_)
            | Self::Dividers { .. }
            | Self::Title(_)
            | Self::Game(_)
            | Self::Add(_)
            | Self::Reindex
            | Self::ChangeFixtures(_) => false,
            Self::AddCopies(Group { bodies, .. }, _) | Self::ChangeTogether { bodies, .. } => {
                !bodies.is_empty()
            }
            Self::Remove(items) => items.iter().any(|item| matches!(item, Item::Body(_))),
            _ => true,
        }
    }

    /// Whether it would move or remove a body or a wall that earlier bounces involved.
    pub fn outdates_bounces(&self, world: &World) -> bool {
        match self {
            Self::Settings(settings) => {
                settings.reach() != world.resource::<WorldSettings>().reach()
            }
            Self::Clear | Self::ChangeFixtures(_) | Self::Remove(_) => true,
            Self::ChangeTogether { fixtures, .. } => !fixtures.is_empty(),
            Self::MoveEdge(..) | Self::Restart(_) | Self::Restore(_) => true,
            _ => false,
        }
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Spawn(_, motions) => size_of_val(&**motions),
                Self::AddCopies(group, placements) => group.bytes() + size_of_val(&**placements),
                Self::ChangeBodies(bodies) => size_of_val(&**bodies),
                Self::ChangeTogether { fixtures, bodies, .. } => {
                    size_of_val(&**bodies)
                        + fixtures.iter().map(|(_, new)| new.bytes()).sum::<usize>()
                }
                Self::Add(new) => new.iter().map(Fixture::bytes).sum(),
                Self::ChangeFixtures(changes) => changes.iter().map(|(_, new)| new.bytes()).sum(),
                Self::Remove(items) => size_of_val(&**items),
                Self::Restart(scene) => size_of_val(&*scene.balls),
                Self::Restore(snapshot) => snapshot.bytes(),
                _ => 0,
            }
    }
}

fn change_settings(world: &mut World, settings: &WorldSettings) -> Result<(), Refusal> {
    let old = world.resource::<WorldSettings>().clone();
    if (settings.size, settings.ball_collisions) != (old.size, old.ball_collisions) {
        apparatus::check_line(world, settings, 0.0)?;
    }
    if settings.reach() != old.reach() {
        fixtures::resize_arena(world, settings)?;
    }
    if settings.ball_collisions && !old.ball_collisions {
        bodies::separate(world)?;
    }
    world.insert_resource(settings.clone());
    Ok(())
}

fn remove(world: &mut World, items: &[Item]) {
    let items: std::collections::HashSet<&Item> = items.iter().collect();
    let mut things = world.query::<(Entity, AnyOf<(&BodyId, &FixtureId)>)>();
    let is_named = |(body, fixture): (Option<&BodyId>, Option<&FixtureId>)| {
        let item = body.copied().map(Item::Body).or(fixture.copied().map(Item::Fixture));
        item.is_some_and(|item| items.contains(&item))
    };
    let named: Vec<Entity> =
        things.iter(world).filter(|&(_, ids)| is_named(ids)).map(|(entity, _)| entity).collect();
    for entity in named {
        world.despawn(entity);
    }
}

fn restart(world: &mut World, scene: &Scene) -> Result<(), Refusal> {
    let ids = fixtures_in_order(world).into_iter().map(|(id, _)| id);
    let (start, next_id) = (scene.rebuilt_as(world), world.resource::<NextIds>().wall);
    start.spawn_numbered(world, ids, next_id).map_err(|_| Refusal::NoRoomToRestart)
}

#[cfg(test)]
mod tests;
