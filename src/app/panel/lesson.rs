//! A lesson's text, its task, and the way to the next one.

use bevy::math::DVec2;
use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls,
    theme::ink,
    widgets::{Dial, Unit, choice, note},
};
use crate::app::{
    catalogue,
    files::FileRequest,
    lab::{
        mistakes,
        vectors::{Operation, Vectors},
    },
    language::{pair, phrase, rounded, tr},
    mode::Mode,
    session::trace,
    view::palette::colors,
};
use crate::physics::Velocity;

const FACTOR: Dial = Dial::new(phrase!("vector-factor"), Unit::None, -2.0..=2.0, -10.0..=10.0, 1);

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let Some(lesson) = controls.options.shown.lesson.clone() else { return };
    steps(ui, controls);
    ui.label(controls.library.document.translated("text", &lesson.text));
    let listings = lesson.mistake.into_iter().flat_map(mistakes::listings);
    for (listing, (mark, color)) in
        listings.zip([(icon::X, colors().reversal), (icon::CHECK, colors().cone)])
    {
        ui.horizontal_top(|ui| {
            ui.colored_label(ink(color), mark);
            ui.label(RichText::new(listing).font(egui::FontId::monospace(11.5)).color(ink(color)));
        });
    }
    if !lesson.task.is_empty() {
        egui::Frame::NONE.fill(ink(colors().control)).inner_margin(7).corner_radius(4).show(
            ui,
            |ui| {
                ui.set_min_width(ui.available_width());
                let task = controls.library.document.translated("try", &lesson.task);
                ui.colored_label(ink(colors().warning), tr!("lesson-try", task = task));
            },
        );
    }
    if let Some(tips) = lesson.vectors {
        vectors(ui, &mut controls.options.vectors, tips);
    }
    ui.separator();
}

fn steps(ui: &mut Ui, controls: &mut Controls) {
    let lessons: Vec<_> = catalogue::of(Mode::Learn).collect();
    let Some(place) = lessons.iter().position(|entry| controls.library.document.is(entry.built_in))
    else {
        return;
    };
    ui.horizontal(|ui| {
        note(ui, tr!("lesson-count", number = place + 1, count = lessons.len()));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            for (text, name, index) in [
                (format!("{} {}", tr!("next"), icon::CARET_RIGHT), "next", place + 1),
                (icon::CARET_LEFT.to_owned(), "previous", place.wrapping_sub(1)),
            ] {
                let button = ui.add_enabled(index < lessons.len(), egui::Button::new(text));
                trace::layout(ui.ctx(), name, button.rect);
                if button.clicked() {
                    controls
                        .orders
                        .files
                        .request(FileRequest::OpenBuiltIn(lessons[index].built_in));
                }
            }
        });
    });
}

fn vectors(ui: &mut Ui, vectors: &mut Vectors, [a, b]: [DVec2; 2]) {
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
    let mut rows = vec![
        ("A".to_owned(), Some(a), colors().velocity),
        ("B".to_owned(), Some(b), colors().acceleration),
    ];
    rows.extend(vectors.result([a, b]).map(|(name, result)| (name, result, colors().cone)));
    ui.spacing_mut().interact_size.y = 16.0;
    egui::Grid::new("vectors").spacing([12.0, 2.0]).show(ui, |ui| {
        [String::new(), pair("x", "y"), tr!("wall-length"), tr!("heading")]
            .into_iter()
            .for_each(|title| note(ui, title));
        for (name, vector, color) in rows {
            ui.end_row();
            ui.colored_label(ink(color), name);
            let Some(vector) = vector else {
                ui.label(tr!("heading-none"));
                continue;
            };
            ui.label(pair(&rounded(vector.x, 2), &rounded(vector.y, 2)));
            ui.label(rounded(vector.length(), 2));
            ui.label(if vector == DVec2::ZERO {
                tr!("heading-none")
            } else {
                format!("{}°", rounded(Velocity(vector).heading(), 0))
            });
        }
    });
}
