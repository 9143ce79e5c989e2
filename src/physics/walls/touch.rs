//! The fixed walls that a body touches at one instant, with each surface counted once.

use bevy::math::DVec2;

use super::{WallIndex, index::WallFacet};
use crate::physics::{
    SolverBody,
    geometry::{Bounds, Separation},
    tolerances::{EQUAL_NORMAL, SAME_NORMAL, SKIN, TOUCH},
};

/// More distinct walls than this at one place add nothing that matters.
const MOST_TOUCHES: usize = 6;

#[derive(Clone, Copy)]
pub(crate) struct WallTouch {
    pub wall: WallFacet,
    pub gap: f64,
    pub normal: DVec2,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct WallTouches([Option<WallTouch>; MOST_TOUCHES]);

impl WallTouches {
    pub fn new(walls: &WallIndex, body: &SolverBody) -> Self {
        let SolverBody { position, hitbox, ring, .. } = *body;
        let mut touches = Self::default();
        let area = Bounds::around(position, hitbox.half_size() + TOUCH);
        walls.search_with(ring, area, |piece, _| {
            walls.piece(piece).facets(hitbox, &mut |facet| {
                if let Some(Separation { gap, normal }) = facet.touch(TOUCH, position)
                    && !walls.lets_through(piece, 0.0, position, hitbox)
                {
                    touches.add(WallTouch { wall: WallFacet { facet, piece }, gap, normal });
                }
            });
        });
        touches
    }

    fn add(&mut self, new: WallTouch) {
        let is_same = |known: &WallTouch| known.normal.abs_diff_eq(new.normal, SAME_NORMAL);
        // The nearer wall acts. Of coincident walls, the last added acts.
        let wins = |known: WallTouch| match known.gap - new.gap {
            lead if lead.abs() > 0.25 * SKIN => lead > 0.0,
            _ => known.wall.piece < new.wall.piece,
        };
        if let Some(slot) = self.0.iter_mut().find(|slot| slot.as_ref().is_none_or(is_same))
            && slot.is_none_or(wins)
        {
            *slot = Some(new);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &WallTouch> + Clone {
        self.0.iter().map_while(Option::as_ref)
    }

    /// Whether a wall faces the one with this `normal`, and leaves no room to bounce between them.
    pub fn oppose(&self, normal: DVec2) -> bool {
        self.iter().any(|touch| touch.normal.abs_diff_eq(-normal, EQUAL_NORMAL))
    }
}
