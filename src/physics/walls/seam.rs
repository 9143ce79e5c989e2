//! The further walls that one impact meets, as at the seam of two bricks.
//!
//! One surface turns the body. Every other wall that it meets at that instant only gets a message.

use bevy::math::DVec2;

use super::WallIndex;
use crate::physics::{
    Bounce, Obstacle,
    contact::Applied,
    geometry::{Bounds, Facet, RoundedBox},
    tolerances::{SAME_NORMAL, TOUCH},
};

/// Visits a `bounce`, which came `time` seconds into the tick, and then a repeat of it for each
/// other wall that it met, in the order of the walls.
#[inline]
pub(crate) fn for_each_wall_met(
    walls: &WallIndex,
    bounce: Bounce,
    hitbox: RoundedBox,
    time: f64,
    mut visit: impl FnMut(Bounce),
) {
    visit(bounce);
    if walls.bare_interior().is_none() {
        SeamSearch { walls, bounce: &bounce, hitbox, time }.visit_repeats(&mut visit);
    }
}

struct SeamSearch<'a> {
    walls: &'a WallIndex,
    bounce: &'a Bounce,
    hitbox: RoundedBox,
    time: f64,
}

impl SeamSearch<'_> {
    fn visit_repeats(&self, visit: &mut dyn FnMut(Bounce)) {
        let mut is_alone = true;
        self.search(|piece| is_alone &= !self.is_of_another_wall(piece));
        if is_alone {
            return;
        }
        let (position, mut next_owner) = (self.touching_position(), 0);
        while let Some((piece, normal)) = self.first_met(position, next_owner) {
            let Self { walls, bounce, hitbox, time } = *self;
            visit(Bounce {
                other: walls.owner(piece).0,
                point: walls.piece_at(piece, time).contact_point(position, hitbox, normal),
                normal,
                impulse: DVec2::ZERO,
                applied: Applied { is_repeat: true, is_shared: true, ..bounce.applied },
                ..*bounce
            });
            next_owner = walls.pieces[piece as usize].1 + 1;
        }
    }

    fn search(&self, visit: impl FnMut(u32)) {
        let area = Bounds::around(self.bounce.position, self.hitbox.half_size() + TOUCH);
        self.walls.search_all(None, area, self.time, 0.0, visit);
    }

    fn is_of_another_wall(&self, piece: u32) -> bool {
        let owner = self.walls.owner(piece).0;
        matches!(owner, Obstacle::Wall(_)) && owner != self.bounce.other
    }

    /// Where the body just touches the wall that turned it. A pile places it only roughly there.
    fn touching_position(&self) -> DVec2 {
        let (Bounce { position, normal, other, .. }, mut gap) = (*self.bounce, f64::INFINITY);
        self.search(|piece| {
            let separation = self.walls.separation(piece, self.time, position, self.hitbox);
            if self.walls.owner(piece).0 == other
                && separation.normal.abs_diff_eq(normal, SAME_NORMAL)
            {
                gap = gap.min(separation.gap);
            }
        });
        if gap.is_finite() { position - normal * gap } else { position }
    }

    /// The piece and normal of the first wall that the body meets, from `least_owner` on.
    fn first_met(&self, position: DVec2, least_owner: u32) -> Option<(u32, DVec2)> {
        let (walls, mut first) = (self.walls, None);
        let rank = |piece: u32| (walls.pieces[piece as usize].1, piece);
        self.search(|piece| {
            if rank(piece).0 < least_owner
                || first.is_some_and(|(known, _)| rank(known) <= rank(piece))
                || !self.is_of_another_wall(piece)
            {
                return;
            }
            for part in walls.piece_at(piece, self.time).by_quadrant() {
                part.facets(self.hitbox, &mut |facet| {
                    if let Some(touch) = facet.touch(TOUCH, position)
                        && self.is_met_unreported(piece, touch.normal)
                        && !walls.lets_through(piece, self.time, position, self.hitbox)
                    {
                        first = Some((piece, touch.normal));
                    }
                });
            }
        });
        first
    }

    /// Whether the body ran into a piece that it touches, and will have no bounce of its own there.
    fn is_met_unreported(&self, piece: u32, normal: DVec2) -> bool {
        let Bounce { position, velocity_before, velocity_after, applied, .. } = *self.bounce;
        let point = position + self.hitbox.contact_offset(normal);
        let wall_velocity = self.walls.velocity(piece, self.time, point);
        let approaches =
            |velocity: DVec2| normal.dot(wall_velocity - velocity) > Facet::grazing_speed(velocity);
        // A shared impact has a message for each direction already.
        (!applied.is_shared || normal.abs_diff_eq(self.bounce.normal, SAME_NORMAL))
            && approaches(velocity_before)
            && !approaches(velocity_after)
    }
}
