//! The controls and the table of a lesson's two vectors.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Ui};

use crate::app::{
    lab::vectors::{Operation, math_angle},
    language::{pair, phrase, signed, tr},
    panel::{
        Options,
        number_input::{NumberInput, Unit},
        theme::color32,
        tips::Tip,
        widgets::{choice, note},
    },
    view::palette::colors,
};
use crate::physics::Velocity;

const FACTOR: NumberInput =
    NumberInput::new(phrase!("vector-factor"), Unit::None, -2.0..=2.0, -10.0..=10.0, 1);

fn tips(options: &Options) -> Option<[DVec2; 2]> {
    options.shown.lesson.as_ref()?.vectors
}

pub(super) fn operations(ui: &mut Ui, options: &mut Options) {
    if tips(options).is_none() {
        return;
    }
    let vectors = &mut *options.vectors;
    let operations = [
        (Operation::Measure, phrase!("vector-measure")),
        (Operation::Sum, phrase!("vector-sum")),
        (Operation::Difference, phrase!("vector-difference")),
        (Operation::Scale, phrase!("vector-scale")),
        (Operation::Normalise, phrase!("vector-normalise")),
    ];
    choice(ui, None, &mut vectors.operation, &operations);
    if vectors.operation == Operation::Scale {
        ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = 180.0;
            FACTOR.slider(ui, &mut vectors.factor) | FACTOR.field(ui, &mut vectors.factor)
        });
    }
}

pub(super) fn table(ui: &mut Ui, options: &Options) {
    let Some([a, b]) = tips(options) else { return };
    let mut rows = vec![
        ("A".to_owned(), Some(a), colors().velocity),
        ("B".to_owned(), Some(b), colors().acceleration),
    ];
    rows.extend(options.vectors.result([a, b]).map(|(name, it)| (name, it, colors().cone)));
    let grid = egui::Grid::new("vectors").min_row_height(16.0).min_col_width(0.0);
    grid.spacing([0.03 * ui.available_width(), 2.0]).show(ui, |ui| {
        [String::new(), pair("x", "y"), tr!("wall-length")].into_iter().for_each(|it| note(ui, it));
        for name in [phrase!("vector-angle"), phrase!("heading")] {
            ui.label(egui::RichText::new(name.text().replacen(' ', "\n", 1)).small().weak())
                .tip(name.tip());
        }
        for (name, vector, color) in rows {
            ui.end_row();
            ui.colored_label(color32(color), name);
            let Some(vector) = vector else {
                ui.label(tr!("heading-none"));
                continue;
            };
            ui.label(pair(&signed(vector.x, 2), &signed(vector.y, 2)));
            ui.label(signed(vector.length(), 2));
            for angle in [math_angle(vector), Velocity(vector).heading()] {
                ui.label(match vector == DVec2::ZERO {
                    true => tr!("heading-none"),
                    false => format!("{}°", signed(angle, 0)),
                });
            }
        }
    });
}
