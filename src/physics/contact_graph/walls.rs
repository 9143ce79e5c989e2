//! Adds the contacts with walls and ropes to those between bodies.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use crate::physics::{
    Contact, Hitbox, Position, Rope, Valid, WallMotion,
    body_collision::{links::Links, touches::Touches},
    storage::{
        buffers::{refill, scratch},
        columns::Columns,
    },
    tick_io::TickInputs,
    walls::{LoadSolver, LoadedBody, Push},
};

/// The number of bodies in one piece of parallel work.
const BATCH: usize = 64;

#[derive(SystemParam)]
pub(in crate::physics) struct LoadedBodies<'w, 's> {
    places: Columns<'w, 's, (Entity, &'static Position, &'static Hitbox, Has<Rope>)>,
    bodies: Query<'w, 's, LoadedBody, Valid>,
}

impl LoadedBodies<'_, '_> {
    pub fn count(&self) -> usize {
        self.places.count()
    }
}

/// Buffers that are kept from tick to tick.
#[derive(Default)]
pub(in crate::physics) struct WallContacts {
    /// The bodies that are awake and near a wall, and the forces of others on each.
    near: Vec<Entity>,
    pushes: Vec<Vec<Push>>,
    /// By an entity's index, its place among those.
    places: Vec<u32>,
    batches: Vec<(LoadSolver, Vec<Contact>)>,
}

impl WallContacts {
    pub fn add(
        &mut self,
        inputs: &TickInputs,
        all: &LoadedBodies,
        links: &Links,
        touches: &mut Touches,
    ) {
        self.near.clear();
        all.places.iter().for_each(|(body, position, hitbox, has_rope)| {
            if (has_rope || inputs.walls.may_bear(position.0, hitbox)) && !links.has_slept(body) {
                self.near.push(body);
            }
        });
        self.find_pushes(&touches.contacts);

        let (context, batches) =
            (inputs.context(), scratch(&mut self.batches, self.near.len().div_ceil(BATCH)));
        // The index still has each hinged wall as the tick began.
        for view in context.walls.moving.hinges() {
            if let Some(WallMotion { turned, spin, .. }) =
                touches.hinges.get(&view.entity).map(|it| it.motion)
            {
                view.wall.set_swing(turned - spin * context.span, spin);
            }
        }
        let hinge_acceleration = |wall| touches.hinges.get(&wall).map_or(0.0, |it| it.acceleration);
        let work = batches.iter_mut().zip(self.near.chunks(BATCH).zip(self.pushes.chunks(BATCH)));
        inputs.threads.for_each(work, |((solver, contacts), (near, pushes))| {
            for (&entity, pushes) in near.iter().zip(pushes) {
                let Ok(body) = all.bodies.get(entity) else { continue };
                let loads = solver.solve(&context, &body, pushes, hinge_acceleration);
                contacts.extend(loads.iter().map(|it| Contact {
                    entity,
                    other: it.obstacle,
                    point: it.point,
                    normal: it.normal,
                    force: it.force,
                }));
            }
        });
        batches.iter_mut().for_each(|(_, contacts)| touches.contacts.append(contacts));
    }

    fn find_pushes(&mut self, between_bodies: &[Contact]) {
        let index = |body: &Entity| body.index_u32() as usize;
        refill(
            &mut self.places,
            self.near.iter().map(index).max().map_or(0, |last| last + 1),
            u32::MAX,
        );
        (0..).zip(&self.near).for_each(|(place, body)| self.places[index(body)] = place);
        let pushes = scratch(&mut self.pushes, self.near.len());
        pushes.iter_mut().for_each(Vec::clear);
        for &Contact { entity, other, normal, force, .. } in between_bodies {
            for (body, sign) in [(entity, 1.0), (other.entity().unwrap_or(entity), -1.0)] {
                let own = self.places.get(index(&body)).and_then(|&it| pushes.get_mut(it as usize));
                if let Some(own) = own.filter(|_| force != DVec2::ZERO) {
                    own.push(Push { force: force * sign, turning: -normal.perp_dot(force) });
                }
            }
        }
    }
}
