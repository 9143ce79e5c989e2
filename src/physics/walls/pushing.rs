//! Walls that push a body along ahead of them, with no speed added.

use bevy::{math::DVec2, prelude::*};

use super::{DraggedWalls, StepContext, WallIndex, clearance::Clearance};
use crate::physics::{
    geometry::{Bounds, RoundedBox},
    tolerances::SHIFT_STEP,
};

const STEPS_PER_TICK: u32 = 4096;

/// Why a body could not be kept ahead of a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trapped {
    NoRoom,
    OutOfSteps,
}

/// Where moving walls leave a body that they push from `since` to the end of the span. `None` if they
/// crush it.
pub(super) fn carry(
    context: &StepContext,
    from: DVec2,
    hitbox: RoundedBox,
    since: f64,
) -> Option<DVec2> {
    let area = Bounds::around(from, hitbox.half_size());
    let Some(speed) = context.walls.moving.top_speed(area) else { return Some(from) };
    let duration = (context.span - since).max(0.0);
    let time = |share: f64| since + share * duration;
    let moment =
        |share, (position, earlier)| context.walls.at(time(share)).since(position, time(earlier));
    push_along(from, hitbox, speed * duration, moment, &mut { STEPS_PER_TICK }).ok()
}

/// Where dragged walls leave a body, among the other `walls`.
pub(crate) fn push_by_drag(
    drag: &DraggedWalls,
    walls: &WallIndex,
    position: DVec2,
    hitbox: RoundedBox,
    steps_left: &mut u32,
) -> Result<DVec2, Trapped> {
    if !drag.tree.overlaps(Bounds::around(position, hitbox.half_size())) {
        return Ok(position);
    }
    let moment = |share, _| walls.now().during(drag, share);
    push_along(position, hitbox, drag.travel, moment, steps_left)
}

/// Keeps a body clear of the walls at each `moment` from 0 to 1. That is also given the place and
/// the moment at which the body was last clear. No wall goes further than `travel`.
fn push_along<'a>(
    mut position: DVec2,
    hitbox: RoundedBox,
    travel: f64,
    moment: impl Fn(f64, (DVec2, f64)) -> Clearance<'a>,
    steps_left: &mut u32,
) -> Result<DVec2, Trapped> {
    let slack = SHIFT_STEP * hitbox.inradius();
    let mut share = 0.0;
    while share < 1.0 {
        *steps_left = steps_left.checked_sub(1).ok_or(Trapped::OutOfSteps)?;
        let clear = (position, share);
        let gap = if travel > slack {
            moment(share, clear).gap_to_moving(position, hitbox, travel * (1.0 - share))
        } else {
            0.0
        };
        share = (share + (gap + slack) / travel).min(1.0);
        position = moment(share, clear).way_out(position, hitbox).ok_or(Trapped::NoRoom)?;
    }
    Ok(position)
}
