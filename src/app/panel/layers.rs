//! The control for the collision layers of a body, an emitter or a wall.

use bevy_egui::egui::{self, Ui};

use super::{
    tips::Tip,
    widgets::{add_traced, wide_button},
};
use crate::app::language::{Phrase, phrase};
use crate::physics::{CollisionLayers, LayerMask};

/// This many layers have a button, unless a higher one is treated in a way of its own.
const USUAL_LAYERS: u32 = 8;

/// It is folded away, since few scenes use layers.
pub(super) fn show(ui: &mut Ui, layers: &mut CollisionLayers) {
    let name = phrase!("layers");
    let header = egui::CollapsingHeader::new(name.text()).id_salt(name.0);
    let header =
        header.default_open(*layers != CollisionLayers::DEFAULT).show_unindented(ui, |ui| {
            let is_usual =
                |mask: LayerMask| [0, u32::MAX >> USUAL_LAYERS].contains(&(mask.0 >> USUAL_LAYERS));
            let count = if is_usual(layers.memberships) && is_usual(layers.filters) {
                USUAL_LAYERS
            } else {
                u32::BITS
            };
            switches(ui, phrase!("layers-own"), &mut layers.memberships, count);
            switches(ui, phrase!("layers-met"), &mut layers.filters, count);
        });
    header.header_response.tip(name.tip());
}

fn switches(ui: &mut Ui, name: Phrase, mask: &mut LayerMask, count: u32) {
    ui.label(name.text()).tip(name.tip());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = egui::Vec2::splat(ui.spacing().interact_size.y);
        for number in 0..count {
            let layer = LayerMask::layer(number);
            let button = wide_button(number.to_string(), size).selected(mask.intersects(layer));
            if add_traced(ui, &format!("{}-{number}", name.0), button).tip(name.tip()).clicked() {
                mask.0 ^= layer.0;
            }
        }
    });
}
