//! The bar under the world, which scrubs through the last minute, steps, and sets the speed.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls,
    number_input::{NumberInput, Unit},
    tips::Tip,
    touch, transport,
    widgets::icon_button,
};
use crate::app::{
    language::{fixed, phrase, tr},
    tools::commands::Command,
};

const SPEED: NumberInput =
    NumberInput::new(phrase!("playback-speed"), Unit::Times, 0.02..=2.0, 0.001..=10.0, 2);
/// In a narrower bar, the speed has only its field.
const WIDTH_FOR_SLIDER: f32 = 700.0;
/// In a bar narrower than this, the lab's button has only its icon, and the time is left out.
const WIDTH_FOR_WORDS: f32 = 470.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let is_wide = ui.available_width() > WIDTH_FOR_SLIDER;
    // A phone has a pause and a lab button of its own.
    let is_phone = super::is_phone(ui.ctx());
    let has_words = ui.available_width() > WIDTH_FOR_WORDS;
    ui.horizontal(|ui| {
        controls.actions.button(ui, Command::StepBack, icon_button(icon::SKIP_BACK, 24.0));
        if !is_phone {
            transport::pause(ui, controls, 24.0);
        }
        controls.actions.button(ui, Command::Step, icon_button(icon::SKIP_FORWARD, 24.0));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let lab = match has_words {
                true => egui::Button::new(format!("{} {}", icon::FLASK, tr!("command-lab"))),
                false => icon_button(icon::FLASK, 24.0),
            };
            let lab = lab.selected(controls.options.lab.is_open);
            if !is_phone {
                controls.actions.button(ui, Command::ToggleLab, lab);
                ui.separator();
            }
            SPEED.field(ui, &mut controls.time.playback.speed);
            if is_wide {
                ui.spacing_mut().slider_width = 70.0;
                SPEED.slider(ui, &mut controls.time.playback.speed);
                ui.label(icon::GAUGE).tip(SPEED.name.text());
                ui.separator();
            }
            indicators(ui, controls);
            let seconds = controls.world.clock.seconds(&controls.world.settings);
            let time = fixed(seconds, 2) + &Unit::Seconds.suffix();
            if has_words {
                ui.add_sized([58.0, 20.0], egui::Label::new(time).extend());
            }
            scrubber(ui, controls);
        });
    });
}

fn indicators(ui: &mut Ui, controls: &mut Controls) {
    ui.scope(|ui| {
        if !controls.time.tracks.ghosts.is_empty() {
            let button = ui.add(icon_button(icon::GHOST, 24.0).selected(true));
            if button.tip(tr!("timeline-ghosts")).clicked() {
                controls.time.tracks.forget_ghosts();
            }
        }
        let timeline = &controls.time.history.timeline;
        if timeline.is_shortened() {
            let seconds = (timeline.range().end() - timeline.range().start()) as f64
                / controls.world.settings.tick_rate;
            let text =
                egui::RichText::new(tr!("timeline-short", seconds = fixed(seconds, 0))).small();
            ui.label(text.color(ui.visuals().warn_fg_color)).tip(phrase!("timeline-short").tip());
        }
    });
}

fn scrubber(ui: &mut Ui, controls: &mut Controls) {
    let range = controls.time.history.timeline.range();
    let mut moment =
        controls.actions.edits.moment(&controls.time.history).clamp(*range.start(), *range.end());
    ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(10.0);
    let rail = *range.start()..=*range.end().max(&(range.start() + 1));
    let slider = egui::Slider::new(&mut moment, rail).show_value(false).smart_aim(false);
    let mut slider = ui.add(slider);
    if let Some(fraction) = touch::quick_tap(ui, &slider) {
        moment = range.start() + (fraction * (range.end() - range.start()) as f64).round() as u64;
        slider.mark_changed();
    }

    if slider.tip(tr!("timeline")).changed() {
        controls.time.playback.paused = true;
        controls.actions.edits.go_to(moment);
    }
}
