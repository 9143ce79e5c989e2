//! The paths that bodies took before the past was changed.

use bevy::prelude::*;

use super::{
    context::DrawContext,
    overlays::outline,
    palette::{blend, colors},
};
use crate::app::history::{
    Moment,
    tracks::{Tracks, steps},
};
use crate::physics::{BodyId, Hitbox};

/// A ghost's path shows this many seconds either side of now. A lone ghost shows more.
const SECONDS: f64 = 1.0;
const SECONDS_ALONE: f64 = 4.0;

pub(super) fn draw(
    DrawContext { mut canvas, view, settings, .. }: DrawContext,
    tracks: Res<Tracks>,
    moment: Res<Moment>,
    bodies: Query<(&BodyId, &Hitbox)>,
) {
    let watched = tracks.watched.filter(|id| tracks.ghosts.contains_key(id));
    let is_alone = watched.is_some() || tracks.ghosts.len() <= 2;
    let seconds = if is_alone { SECONDS_ALONE } else { SECONDS };
    let (now, reach) = (moment.now as f64, seconds * settings.tick_rate);
    for (id, ghost) in tracks.ghosts.iter().filter(|(id, _)| watched.is_none_or(|it| it == **id)) {
        let shown = ghost.samples.range(ghost.until(now - reach)..ghost.until(now + reach));
        for [from, to] in steps(shown) {
            let life = 1.0 - ((to.moment - now).abs() / reach).powi(2) as f32;
            let color = blend(colors().arena, colors().faint_text, 0.6 * life);
            let start = view.lens.screen(from.value.position);
            canvas.line(start, view.lens.screen(to.value.position), 1.5, color);
        }
        if let Some(here) = ghost.samples.get(ghost.until(now).wrapping_sub(1))
            && now - here.moment < 0.02 * settings.tick_rate
            && let Some((_, hitbox)) = bodies.iter().find(|(known, _)| *known == id)
        {
            outline(&mut canvas, &view.lens, here.value.position, hitbox, colors().faint_text);
        }
    }
}
