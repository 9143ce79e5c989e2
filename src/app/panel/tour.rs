//! The prompt that leads a newcomer through the first scene. It blocks nothing, and is shown once.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};
use egui_phosphor::regular as icon;
use serde::{Deserialize, Serialize};

use super::{
    focus,
    names::{self, Named},
    strip::take_strip,
    theme::color32,
    touch,
};
use crate::app::{
    catalogue,
    feel::Cue,
    files::{Document, preferences::Preferences, store::Stored},
    language::{Phrase, phrase},
    session::Session,
    tools::dispatch::UiState,
    view::palette::{colors, faded},
};
use crate::physics::{Seek, WorldSettings};

const FAREWELL_SECONDS: f32 = 15.0;
/// The ring round a control pulses five times, and then lets the window rest.
const PULSE_SECONDS: f32 = 2.5 * std::f32::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Step {
    Click,
    K,
    Angle,
    Seek,
    Farewell,
}

const STEPS: [(Step, Phrase); 5] = [
    (Step::Click, phrase!("tour-click")),
    (Step::K, phrase!("tour-k")),
    (Step::Angle, phrase!("tour-angle")),
    (Step::Seek, phrase!("tour-seek")),
    (Step::Farewell, phrase!("tour-farewell")),
];

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tour {
    done: BTreeSet<Step>,
}

impl Stored for Tour {
    const FORMAT: i64 = 1;

    fn merge(&mut self, _: &Self, other: Self) {
        self.done.extend(other.done);
    }
}

impl Tour {
    pub fn step(&self, document: &Document) -> Option<(Step, Phrase)> {
        let next = STEPS.into_iter().find(|(step, _)| !self.done.contains(step));
        next.filter(|_| document.built_in().is_some_and(catalogue::is_opening))
    }

    fn end(&mut self) {
        self.done.extend(STEPS.map(|(step, _)| step));
    }
}

/// Records the place of the control that `step` points at, for this pass.
pub(super) fn note_control(step: Step, control: &egui::Response) {
    control.ctx.data_mut(|data| data.insert_temp(egui::Id::new(step), Some(control.rect)));
}

pub(super) fn show(
    mut contexts: EguiContexts,
    document: Res<Document>,
    session: Res<Session>,
    ui_state: Res<UiState>,
    settings: Res<WorldSettings>,
    seek: Option<Res<Seek>>,
    mut cues: MessageReader<Cue>,
    time: Res<Time<Real>>,
    preferences: Res<Preferences>,
    mut tour: ResMut<Tour>,
    mut shown: Local<Option<(Step, f32)>>,
) -> Result {
    let (context, now) = (contexts.ctx_mut()?, time.elapsed_secs());
    let has_clicked = cues.read().any(|cue| matches!(cue, Cue::Spawn(_)));
    let Some((step, _)) = tour.step(&document) else {
        // A user who has opened another scene no longer needs the tour.
        if shown.take().is_some() {
            tour.end();
        }
        return Ok(());
    };
    shown.take_if(|(known, _)| *known != step);
    let age = now - shown.get_or_insert((step, now)).1;
    let (start, is_idle) =
        (&session.opened.world, !context.input(|input| input.pointer.any_down()));
    let steps = [
        (Step::Click, has_clicked),
        (Step::K, is_idle && (settings.restitution - start.restitution).abs() > 0.15),
        (Step::Angle, is_idle && (settings.reverse_angle - start.reverse_angle).abs() > 15.0),
        (Step::Seek, seek.is_some()),
        (Step::Farewell, step == Step::Farewell && (seek.is_none() || age > FAREWELL_SECONDS)),
    ];
    for (step, _) in steps.into_iter().filter(|&(_, is_done)| is_done) {
        tour.done.insert(step);
    }
    let id = egui::Id::new(step);
    let control: Option<egui::Rect> = context.data_mut(|data| data.remove_temp(id)).flatten();
    if ui_state.is_gallery_open || ui_state.is_panel_hidden {
        return Ok(());
    }
    if let Some(control) = control {
        let pulse = if preferences.reduces_motion {
            1.0
        } else {
            0.65 + 0.35 * (4.0 * age.min(PULSE_SECONDS)).cos()
        };
        if age < PULSE_SECONDS {
            context.request_repaint();
        }
        let stroke = egui::Stroke::new(2.0, color32(faded(colors().warning, pulse)));
        let painter = context.layer_painter(egui::LayerId::background());
        let ring = control.expand2(egui::vec2(4.0, 0.0));
        painter.rect_stroke(ring, 8.0, stroke, egui::StrokeKind::Outside);
    }
    Ok(())
}

/// Shows the step's words in a strip, which it takes from the bottom of `room`.
pub(super) fn prompt(
    ui: &mut egui::Ui,
    room: &mut egui::Rect,
    (step, words): (Step, Phrase),
    tour: &mut Tour,
) {
    let text = focus::wording(ui.ctx(), words).or_else(|| touch::wording(ui.ctx(), words));
    let text = text.unwrap_or_else(|| words.text());
    let (side, painter) = (ui.spacing().interact_size.y.max(26.0), ui.painter().clone());
    let (font, width) = (egui::FontId::proportional(14.0), room.width() - side - 54.0);
    let text = painter.layout(text, font, color32(colors().on_prompt), width.max(60.0));
    let size = egui::vec2(text.size().x + side + 46.0, side.max(text.size().y + 4.0));
    let strip = take_strip(ui, room, egui::Align::BOTTOM, size.y + 2.0);
    let pill = Align2::CENTER_TOP.anchor_size(strip.center_top(), size);
    painter.rect_filled(pill, 15.0, color32(colors().prompt));
    names::announce(&names::painted_text(ui, pill, "tour", text.text()));
    let mark = match step {
        Step::Farewell => icon::CHECK.to_owned(),
        _ => format!("{}/{}", step as u8 + 1, STEPS.len() - 1),
    };
    let (font, color) = (egui::FontId::proportional(12.5), color32(colors().on_prompt));
    let center = pill.left_center() + egui::vec2(22.0, 0.0);
    painter.text(center, Align2::CENTER_CENTER, mark, font, color);
    let corner = pill.left_center() + egui::vec2(42.0, -0.5 * text.size().y);
    // The text is drawn twice, because the font has no bold weight.
    painter.galley(corner, text.clone(), color);
    painter.galley(corner, text, color);
    let corner = Align2::RIGHT_CENTER.anchor_size(pill.right_center(), egui::Vec2::splat(side));
    let cross = egui::Button::new(RichText::new(icon::X).color(color)).frame(false);
    if ui.place(corner, cross).named(phrase!("tour-close")).clicked() {
        tour.end();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::files::Source;

    #[test]
    fn the_sample_of_format_1_goes_on_where_it_stopped() {
        let mut table: toml::Table =
            include_str!("../../../tests/samples/tour-1.toml").parse().unwrap();
        assert_eq!(table.remove("format"), Some(Tour::FORMAT.into()));
        let tour: Tour = table.try_into().unwrap();
        let document = Document::new(Source::BuiltIn(catalogue::opening(false)));
        assert_eq!(tour.step(&document).map(|(step, _)| step), Some(Step::Angle));
        assert_eq!(tour.step(&Document::new(Source::Blank)), None);
    }
}
