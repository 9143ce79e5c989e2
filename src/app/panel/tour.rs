//! The prompt that leads a newcomer through the first scene. It blocks nothing, and is shown once.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};
use egui_phosphor::regular as icon;
use serde::{Deserialize, Serialize};

use super::{theme::color32, touch, world_rect};
use crate::app::{
    catalogue,
    feel::Cue,
    files::{Document, preferences::Preferences, store::Stored},
    language::{Phrase, phrase},
    session::Session,
    tools::dispatch::UiState,
    view::{
        camera::Viewpoint,
        palette::{colors, faded},
    },
};
use crate::physics::{Seek, WorldSettings};

/// The height that the prompt may cover at the bottom of the world, in points.
pub(super) const HEIGHT: f32 = 44.0;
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

/// Above a sheet or the lab, the prompt would hide too much of what is left of the world.
pub(super) fn has_room(context: &egui::Context, view: &Viewpoint) -> bool {
    view.viewport.height() > 0.65 * context.viewport_rect().height()
}

/// Records the place of the control that `step` points at, for this pass.
pub(super) fn note_control(step: Step, control: &egui::Response) {
    control.ctx.data_mut(|data| data.insert_temp(egui::Id::new(step), Some(control.rect)));
}

pub(super) fn show(
    mut contexts: EguiContexts,
    document: Res<Document>,
    session: Res<Session>,
    view: Res<Viewpoint>,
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
    let Some((step, words)) = tour.step(&document) else {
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
    if ui_state.is_gallery_open || ui_state.is_panel_hidden || !has_room(context, &view) {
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
    let text = touch::wording(context, words).unwrap_or_else(|| words.text());
    if prompt(context, world_rect(&view), step, &text) {
        tour.end();
    }
    Ok(())
}

/// Returns whether the prompt was dismissed. Only its close button takes clicks.
fn prompt(context: &egui::Context, world: egui::Rect, step: Step, text: &str) -> bool {
    let side = context.global_style().spacing.interact_size.y.max(30.0);
    let painter = context.layer_painter(egui::LayerId::background());
    let (font, room) = (egui::FontId::proportional(14.5), world.width() - side - 70.0);
    let text = painter.layout(text.to_owned(), font, color32(colors().on_prompt), room.max(60.0));
    let size = egui::vec2(text.size().x + side + 54.0, side.max(text.size().y + 6.0));
    let pill =
        Align2::CENTER_BOTTOM.anchor_size(world.center_bottom() - egui::vec2(0.0, 3.0), size);
    painter.rect_filled(pill, 15.0, color32(colors().prompt));
    let mark = match step {
        Step::Farewell => icon::CHECK.to_owned(),
        _ => format!("{}/{}", step as u8 + 1, STEPS.len() - 1),
    };
    let (font, color) = (egui::FontId::proportional(12.5), color32(colors().on_prompt));
    let center = pill.left_center() + egui::vec2(24.0, 0.0);
    painter.text(center, Align2::CENTER_CENTER, mark, font, color);
    let corner = pill.left_center() + egui::vec2(46.0, -0.5 * text.size().y);
    // The text is drawn twice, because the font has no bold weight.
    painter.galley(corner, text.clone(), color);
    painter.galley(corner, text, color);
    let area =
        egui::Area::new("tour".into()).pivot(Align2::RIGHT_CENTER).fixed_pos(pill.right_center());
    let cross = egui::Button::new(RichText::new(icon::X).color(color)).frame(false);
    area.show(context, |ui| ui.add_sized([side, side], cross)).inner.clicked()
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
