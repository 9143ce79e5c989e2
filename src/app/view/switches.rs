//! Each switch, with its count and a link to each gate that it opens.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;

use super::{
    camera::Lens,
    canvas::{Canvas, sides},
    context::{DrawContext, has_labels},
    labels::Placement,
    palette::{Rgba, blend, colors, faded},
    walls,
};
use crate::app::language::{grouped, tr};
use crate::physics::{Gate, WallParts};
use crate::scene::{Rules, Switch};

const LINK_BUDGET: usize = 100;
/// The length of the bracket at each corner, and the greatest radius of the lamp, in points.
const BRACKET: f32 = 9.0;
const LAMP: f32 = 9.0;
/// A label has no more of a name than this many letters.
const NAME_LETTERS: usize = 16;

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, playback, .. }: DrawContext,
    switches: Query<&Switch>,
    gates: Query<WallParts, With<Gate>>,
    rules: Option<Res<Rules>>,
) {
    let (lens, has_labels) = (&view.lens, has_labels(&shown, rules.as_deref()));
    let linked = gates.iter().filter_map(|wall| Some((wall, wall.gate?.opened_by.as_ref()?)));
    for (wall, name) in linked.filter(|(wall, _)| !wall.is_gone()).take(LINK_BUDGET) {
        let Some(middle) = walls::middle(&wall.shape_at(playback.lag(&settings))) else { continue };
        // Any switch of that name opens the gate, but only the nearest has a link.
        let distance = |switch: &Switch| switch.region.center().distance(middle);
        let named = switches.iter().filter(|switch| switch.name == *name);
        match named.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(switch) if !shown.overlays.clean => {
                let color =
                    blend(colors().arena, colors().gate, if switch.is_set() { 0.9 } else { 0.55 });
                link(&mut canvas, lens, switch, lens.screen(middle), color);
            }
            None if has_labels => {
                canvas.label(lens.screen(middle), tr!("label-no-switch"), colors().warning)
            }
            _ => {}
        }
    }
    for known in &switches {
        switch(&mut canvas, lens, known);
        if has_labels {
            let rect = lens.rect(known.region);
            let [count, needs] = [known.count(), known.needs].map(|it| grouped(it as u64));
            let name: String = known.name.chars().take(NAME_LETTERS).collect();
            let text = format!("{name}  ·  {count} / {needs}");
            let place = rect.center().with_y(rect.min.y - 11.0);
            canvas.placed_label(Placement::Pinned, place, text, colors().gate);
        }
    }
}

/// Draws the line from a switch's edge to a place on the screen.
pub(crate) fn link(canvas: &mut Canvas, lens: &Lens, switch: &Switch, to: Vec2, color: Rgba) {
    let rect = lens.rect(switch.region);
    let inside = (rect.half_size() / (to - rect.center()).abs()).min_element().min(1.0);
    canvas.dashes(rect.center().lerp(to, inside), to, 1.5, color);
}

/// The ring round the lamp fills as bodies come, and the lamp lights when the switch is set.
pub(crate) fn switch(canvas: &mut Canvas, lens: &Lens, switch: &Switch) {
    let (rect, color) = (lens.rect(switch.region), colors().gate);
    canvas.rectangle(rect, faded(color, colors().fill * if switch.is_set() { 0.8 } else { 0.25 }));
    for [from, to] in sides(rect) {
        let length = BRACKET.min(0.3 * from.distance(to));
        canvas.line(from, from.move_towards(to, length), 2.0, color);
        canvas.line(to, to.move_towards(from, length), 2.0, color);
    }
    let (center, radius) = (rect.center(), LAMP.min(0.33 * rect.size().min_element()));
    let spread = PI * (switch.count() as f32 / switch.needs as f32).min(1.0);
    let dim = blend(colors().arena, color, 0.35);
    canvas.circle(center, radius, 2.0, dim);
    if spread > 0.0 {
        canvas.arc(center, radius, [spread - FRAC_PI_2, spread], 2.0, color);
    }
    canvas.disc(center, 0.55 * radius, if switch.is_set() { color } else { dim });
}
