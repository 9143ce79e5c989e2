//! The layout of an upright phone: the world fills it, K and the reverse angle lie under the thumb,
//! and the rest is in a sheet.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, essentials,
    game::GameDisplay,
    inspector,
    lab::{self, LabData},
    lesson::{self, Reading, sheet::Part},
    menu,
    names::Named,
    parts, scenes, sections, status,
    theme::FINGER,
    timeline, toolbar, transport,
    widgets::{self, add_traced, equal_button_size, icon_button, wide_button},
};
use crate::app::{
    lab::quiz::Stage,
    language::{Phrase, phrase},
    mode::Mode,
    play::PlayRequest,
    tools::{Tool, commands::Command},
};
use crate::physics::WorldSettings;

/// The most that a sheet takes of the room between the bars.
const SHEET_SHARE: f32 = 0.55;
/// The same for a lesson and for the lab, which gains nothing from more than a height in points.
const TALL_SHEET_SHARE: f32 = 0.68;
const TALLEST_LAB: f32 = 350.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sheet {
    Lesson,
    Tools,
    Lab,
    More,
}

const TABS: [(Sheet, &str, Phrase); 4] = [
    (Sheet::Lesson, icon::BOOK_OPEN, phrase!("sheet-lesson")),
    (Sheet::Tools, icon::PENCIL_SIMPLE, phrase!("sheet-tools")),
    (Sheet::Lab, icon::FLASK, phrase!("sheet-lab")),
    (Sheet::More, icon::SLIDERS_HORIZONTAL, phrase!("sheet-more")),
];

#[derive(Default)]
pub(super) struct Phone {
    sheet: Option<Sheet>,
    was_lab_open: bool,
    part: Part,
    was_running: bool,
}

impl Phone {
    /// A new scene is seen whole, but a lesson is read first.
    pub fn greet(&mut self, mode: Mode, is_lab_open: bool) {
        let sheet = if mode == Mode::Learn {
            Some(Sheet::Lesson)
        } else {
            is_lab_open.then_some(Sheet::Lab)
        };
        *self = Self { sheet, was_lab_open: is_lab_open, ..Self::default() };
    }

    /// Whether the world is down to a sliver, with no room for captions.
    pub fn has_tall_sheet(&self) -> bool {
        self.sheet.is_some_and(|sheet| sheet != Sheet::Tools)
    }

    pub fn show(
        &mut self,
        root: &mut Ui,
        controls: &mut Controls,
        lab_data: &mut LabData,
        mut game: Option<&mut dyn GameDisplay>,
        reading: &mut Reading,
        settings: &mut WorldSettings,
    ) {
        // A key opens and closes the lab too.
        match (
            std::mem::replace(&mut self.was_lab_open, controls.options.lab.is_open),
            self.was_lab_open,
        ) {
            (false, true) => self.sheet = Some(Sheet::Lab),
            (true, false) => drop(self.sheet.take_if(|sheet| *sheet == Sheet::Lab)),
            _ => {}
        }
        // A pupil who has watched the run in the lab comes back to its result.
        let stage = controls.options.quiz.stage;
        if std::mem::replace(&mut self.was_running, stage == Stage::Running)
            && matches!(stage, Stage::Compared(_))
        {
            (self.sheet, self.part) = (Some(Sheet::Lesson), Part::Questions);
        }
        let is_playing = *controls.library.mode == Mode::Play;
        let frame =
            egui::Frame::side_top_panel(root.style()).inner_margin(egui::Margin::symmetric(8, 4));
        let bar = |panel: egui::Panel| panel.resizable(false).frame(frame);
        let had_sheet = self.sheet.is_some();
        bar(egui::Panel::top("phone-top")).show(root, |ui| self.top(ui, controls, is_playing));
        if is_playing && self.sheet.is_some() && !had_sheet {
            controls.play.request(PlayRequest::Pause);
        }
        let id = egui::Id::new(("phone-bottom", is_playing));
        bar(egui::Panel::bottom(id)).show(root, |ui| {
            if let Some(game) = &mut game {
                return game.show_status(ui, controls);
            }
            essentials::show_compact(ui, settings);
            self.tabs(ui, controls);
        });

        let Some(sheet) = self.sheet else { return };
        let room = root.available_height();
        let panel = bar(egui::Panel::bottom(egui::Id::new(("sheet", sheet as u8))));
        let place = (reading.visit, sheet as u8);
        match sheet {
            Sheet::Lab => {
                panel.exact_size((TALL_SHEET_SHARE * room).min(TALLEST_LAB)).show(root, |ui| {
                    widgets::confined(ui, |ui| {
                        timeline::show(ui, controls);
                        lab::show(ui, controls, lab_data, reading.visit);
                    })
                })
            }
            Sheet::Lesson => panel.show(root, |ui| {
                lesson::sheet::show(ui, controls, reading, &mut self.part, TALL_SHEET_SHARE * room)
            }),
            Sheet::Tools | Sheet::More => panel.show(root, |ui| {
                widgets::scroll(ui, place, SHEET_SHARE * room, |ui| match sheet {
                    Sheet::Tools => tools(ui, controls),
                    _ => more(ui, controls, game, settings),
                });
            }),
        };
    }

    fn top(&mut self, ui: &mut Ui, controls: &mut Controls, is_playing: bool) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            let others = if is_playing { 1.0 } else { 3.0 };
            let width = ui.available_width() - others * (FINGER + ui.spacing().item_spacing.x);
            scenes::gallery_button(ui, controls, egui::vec2(width, FINGER));
            if is_playing {
                let (_, icon, _) = TABS[Sheet::More as usize];
                let button = icon_button(icon, FINGER).selected(self.sheet.is_some());
                self.tab(ui, controls, Sheet::More, button);
            } else {
                menu::undo(ui, controls, FINGER);
                transport::pause(ui, controls, FINGER);
                let reset = icon_button(icon::ARROW_COUNTER_CLOCKWISE, FINGER);
                controls.actions.button(ui, Command::Reset, reset);
            }
        });
    }

    fn tabs(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let has_lesson = controls.options.shown.lesson.is_some();
        let tabs = &TABS[usize::from(!has_lesson)..];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let size = equal_button_size(ui, TABS.len(), FINGER);
            for &(sheet, icon, name) in tabs {
                let button = wide_button(format!("{icon} {}", name.text()), size);
                self.tab(ui, controls, sheet, button.selected(self.sheet == Some(sheet)));
            }
            if !has_lesson {
                let text = format!("{} {}", icon::FLAG_CHECKERED, scenes::RACE.text());
                scenes::race_tab(ui, controls, wide_button(text, size));
            }
        });
    }

    fn tab(&mut self, ui: &mut Ui, controls: &mut Controls, sheet: Sheet, button: egui::Button) {
        let (.., name) = TABS[sheet as usize];
        if add_traced(ui, name.0, button).named(name).clicked() {
            self.sheet = (self.sheet != Some(sheet)).then_some(sheet);
            // A lesson's lab also draws in the world, which its words refer to.
            let lesson = controls.options.shown.lesson.as_ref();
            self.was_lab_open =
                self.sheet == Some(Sheet::Lab) || lesson.is_some_and(|it| it.page.is_some());
            controls.options.lab.is_open = self.was_lab_open;
        }
    }
}

fn tools(ui: &mut Ui, controls: &mut Controls) {
    // The palette comes first, since a part is dragged up from it.
    ui.scope(|ui| controls.options.placing.is_palette_open.then(|| parts::show(ui, controls)));
    toolbar::grid(ui, controls);
    // The inspector has the same buttons for what is selected, but none that chooses a mechanism.
    if controls.world.selection.is_empty() || controls.options.toolbox.tool == Tool::Mechanism {
        ui.horizontal_wrapped(|ui| toolbar::options(ui, controls));
    }
    inspector::show(ui, &controls.world, &mut controls.actions);
}

fn more(
    ui: &mut Ui,
    controls: &mut Controls,
    game: Option<&mut dyn GameDisplay>,
    settings: &mut WorldSettings,
) {
    if let Some(game) = game {
        game.show_more(ui, controls);
    } else {
        ui.horizontal_wrapped(|ui| {
            menu::show(ui, controls);
            menu::redo(ui, controls, FINGER);
            let clear = format!("{} {}", icon::BROOM, Command::Clear.name().text());
            controls.actions.button(ui, Command::Clear, egui::Button::new(clear));
        });
        sections::of_scene(ui, controls, settings);
    }
    sections::of_user(ui, controls);
    status::show(ui, controls);
    status::lag(ui, controls);
}
