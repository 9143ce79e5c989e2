//! Takes an island's bodies through portals.
//!
//! An entrance is a contact only for a body that lies on it and has no room at the exit. Any other
//! takes its step as if the entrance were not there, and the part beyond it is carried over to the exit.

use bevy::math::DVec2;

use super::{Environment, Impact, Island, Pair, wall_clearance::keep_out_of_walls};
use crate::physics::{
    Teleported,
    geometry::{Bounds, Facet, Path, Separation},
    tolerances::{CONTACT_GAP, INSTANT, LOADED_OVERLAP, TOUCH},
    walls::StepContext,
};

/// A body goes through portals at most this many times in a step, and then waits on an entrance.
const MOST_PASSAGES: u32 = 64;

impl Island {
    /// Before a step, takes through the bodies that are on an entrance, and marks those that cannot go.
    pub(super) fn enter_portals(&mut self, env: &mut Environment) {
        let mut touches = Vec::new();
        for (index, body) in (0..self.body_count()).zip(&mut self.bodies) {
            let (position, reach) = (body.position, CONTACT_GAP * body.size());
            body.is_held_by_portal = false;
            env.context.walls.search_entrances(
                Bounds::around(position, DVec2::splat(reach)),
                |piece, facet| {
                    let touch = facet.within(reach, position).filter(|_| !body.is_crushed);
                    touches.extend(touch.map(|separation| (body.id, piece, index, separation)));
                },
            );
        }
        // Of bodies that want one place, the oldest gets it. Of coincident entrances, the last added acts.
        touches.sort_unstable_by_key(|&(id, piece, ..)| (id, std::cmp::Reverse(piece)));
        touches.dedup_by_key(|touch| touch.0);
        for (_, piece, index, Separation { gap, normal }) in touches {
            let body = &self.bodies[index];
            let (approach, grazing) =
                (-normal.dot(body.velocity), Facet::grazing_speed(body.velocity));
            let is_pressed = approach >= -grazing && normal.dot(body.applied_acceleration) < 0.0;
            match self.passage(index, piece, self.time, DVec2::ZERO, env) {
                Some(passage) if gap <= TOUCH && (approach > grazing || is_pressed) => {
                    self.teleport(index, passage, env)
                }
                Some(_) => {}
                None => self.bodies[index].is_held_by_portal = true,
            }
        }
    }

    /// The time until a body is expected to be this many sizes `past` an entrance, or else the whole
    /// `duration`.
    pub(super) fn time_to_entrance(&self, past: f64, duration: f64, context: &StepContext) -> f64 {
        let near = self.contacts.near_walls.iter().map(|&index| &self.bodies[index as usize]);
        let free = near
            .take_while(|_| !context.walls.portals.is_empty())
            .filter(|it| !it.is_held_by_portal);
        let times = free.filter_map(|body| {
            let (time, _) = context.walls.first_entrance(&body.path(), duration)?;
            Some(
                time + (past * body.size() / body.path().velocity_at(time).length())
                    .max(INSTANT - time),
            )
        });
        times.fold(duration, f64::min)
    }

    /// Follows the move of each body that has come near an entrance, between two `times` of the tick.
    pub(super) fn cross_portals(&mut self, times: [f64; 2], env: &mut Environment) {
        let is_near =
            |&index: &usize| self.bodies[index].is_near_portal && !self.bodies[index].is_crushed;
        let mut near: Vec<usize> = (0..self.body_count()).filter(is_near).collect();
        near.sort_unstable_by_key(|&index| self.bodies[index].id);
        for index in near {
            self.follow_move(index, times, env);
            self.bodies[index].is_near_portal = false;
        }
    }

    /// A body with no room at an exit ends on the entrance, and keeps its speed for the next step's impact.
    fn follow_move(&mut self, index: usize, [mut time, end]: [f64; 2], env: &mut Environment) {
        let (context, body) = (env.context, &self.bodies[index]);
        let mut left = body.position - body.previous.position;
        for passages in 0.. {
            let body = &mut self.bodies[index];
            let from = body.previous.position;
            let hit = context.walls.first_entrance(&Path::straight(from, left), 1.0);
            let share = hit.map_or(1.0, |(share, _)| share);
            let (times, has_hinges) =
                ([time, time + share * (end - time)], !self.hinges.is_empty());
            body.position = from + left * share;
            keep_out_of_walls(body, from, times, has_hinges, context);
            body.sense_move(time, times[1] - time, context, env.entries);
            (time, left) = (times[1], left * (1.0 - share));

            // A wall may have pushed the body the last of the way.
            let hit = hit.or_else(|| {
                context.walls.first_entrance(&Path::straight(from, body.position - from), 1.0)
            });
            let Some((_, piece)) = hit.filter(|_| !body.is_crushed) else { return };
            body.is_trapped |= passages == MOST_PASSAGES;
            let passage = self.passage(index, piece, time, left, env);
            let Some(passage) = passage.filter(|_| passages < MOST_PASSAGES) else {
                self.bodies[index].is_near_portal = false;
                return keep_out_of_walls(
                    &mut self.bodies[index],
                    from,
                    times,
                    has_hinges,
                    context,
                );
            };
            self.teleport(index, passage, env);
            left = passage.rotation.rotate(left);
        }
    }

    /// How a body goes through, if it has room at the exit and after the move that it has `left`.
    fn passage(
        &mut self,
        index: usize,
        piece: u32,
        time: f64,
        left: DVec2,
        env: &mut Environment,
    ) -> Option<Teleported> {
        let body = &self.bodies[index];
        let passage = env.context.passage(piece, &body.solver_body_at(0.0), time)?;
        let has_room = |place: DVec2| {
            let found = &mut self.contacts.found;
            env.broad_phase
                .search(Bounds::around(place, body.hitbox.half_size() + body.size()), found);
            let mut others = found
                .drain(..)
                .filter(|&it| it as usize != index)
                .map(|it| &self.bodies[it as usize]);
            !others.any(|other| {
                let depth = -body.hitbox.plus(other.hitbox).separation(place - other.position).gap;
                depth > LOADED_OVERLAP * body.size().min(other.size())
                    && other.hitbox.meets(&body.hitbox)
                    && !other.is_crushed
            })
        };
        let places = [passage.to, passage.to + passage.rotation.rotate(left)];
        places.into_iter().all(has_room).then_some(Teleported { body: body.entity, ..passage })
    }

    /// Puts a body at the exit, among its new neighbours.
    fn teleport(&mut self, index: usize, passage: Teleported, env: &mut Environment) {
        let (number, body) = (index as u32, &mut self.bodies[index]);
        self.account.note_passage(body, &passage);
        env.context.sense_passage(&passage, env.entries);
        self.impacts.done.push(Impact::Passage(passage));
        self.earlier_trails.push((number, body.trail()));
        body.teleport(&passage);
        (self.is_loaded[index], self.is_disturbed, self.is_near_walls) = (false, true, true);

        let (hitbox, found) = (body.hitbox, &mut self.contacts.found);
        env.broad_phase.refile(number, body.fat_bounds, found);
        self.pairs.retain(|pair| !pair.bodies.contains(&number));
        let others = found
            .drain(..)
            .filter(|&it| it != number && self.bodies[it as usize].hitbox.meets(&hitbox));
        self.pairs.extend(others.map(|other| Pair { bodies: [number, other], ..Pair::default() }));
    }
}
