//! What puts bodies that are not near each other in one island: a hinged wall, or a portal.
//!
//! A tie joins two nodes. A body's node is its slot, and the moving walls' nodes come after those.

use bevy::math::DVec2;

use super::{
    space::CrowdInTick,
    swept_body::{Mode, fat_half_size},
};
use crate::physics::{geometry::Bounds, walls::HingeView};

/// A body is taken to go this many times its width past an exit at most. One that goes further may
/// have the tick solved again.
const WIDTHS_PAST_EXIT: f64 = 2.0;

impl CrowdInTick<'_> {
    pub fn node_of(&self, hinge: &HingeView) -> u32 {
        self.bodies.len() as u32 + hinge.number
    }

    /// Whether a hinged wall can meet the body in a `slot`, if that is within an `area`.
    pub fn may_meet_hinge(&self, hinge: &HingeView, slot: u32, area: &Bounds) -> bool {
        hinge.may_reach(area)
            && !self.context.walls.ignores(hinge.first_piece, self.body(slot).hitbox.layers)
    }

    /// Adds the ties of the bodies, whose paths have these `bounds`.
    pub fn find_ties(&self, bounds: &[Bounds], ties: &mut Vec<[u32; 2]>) {
        for hinge in self.context.walls.moving.hinges().take_while(|_| !bounds.is_empty()) {
            self.grid.search(&self.within_world(hinge.envelope), |slot| {
                let is_tied = self.may_meet_hinge(&hinge, slot, &bounds[slot as usize]);
                ties.extend(is_tied.then_some([slot, self.node_of(&hinge)]));
            });
        }
        // Whether a body has room at an exit depends on the bodies there.
        let portals = self.context.walls.portals.iter();
        for portal in
            portals.take_while(|_| self.has_deferred && self.context.settings.ball_collisions)
        {
            let (mut first, mut reach) = (None, DVec2::ZERO);
            self.grid.search(
                &self.within_world(Bounds::between(portal.from[0], portal.from[1])),
                |slot| {
                    let body = self.body(slot);
                    if body.mode == Mode::Deferred {
                        let (half_size, travel) = (
                            fat_half_size(body.hitbox),
                            body.path.velocity.length() * self.context.span,
                        );
                        reach = reach.max(
                            half_size
                                + (2.0 * WIDTHS_PAST_EXIT * half_size).min(DVec2::splat(travel)),
                        );
                        ties.push([*first.get_or_insert(slot), slot]);
                    }
                },
            );
            if let Some(first) = first {
                let exit = Bounds::between(portal.to[0], portal.to[1]).grown(reach);
                self.grid.search(&self.within_world(exit), |slot| ties.push([first, slot]));
            }
        }
    }

    /// A search of the grid takes as long as its area is tall.
    fn within_world(&self, area: Bounds) -> Bounds {
        let Bounds { min, max } = self.context.walls.extent();
        Bounds { min: area.min.clamp(min, max), max: area.max.clamp(min, max) }
    }
}
