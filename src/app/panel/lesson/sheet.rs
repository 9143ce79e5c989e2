//! A lesson in a phone's sheet. Its parts take turns, since there is no room for two.

use bevy_egui::egui::{self, Ui};

use super::{Reading, button, has_results, has_task, set_size, task, text};
use crate::app::{
    lab::quiz::Stage,
    language::phrase,
    panel::{
        Controls, focus, scenes,
        theme::FINGER,
        widgets::{self, note},
    },
};

const FONT_SIZE: f32 = 15.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::app::panel) enum Part {
    #[default]
    Text,
    /// The current question, or else the results.
    Questions,
    Task,
}

/// Takes at most `height` points.
pub(in crate::app::panel) fn show(
    ui: &mut Ui,
    controls: &mut Controls,
    reading: &mut Reading,
    part: &mut Part,
    height: f32,
) {
    let is_asking = controls.options.quiz.stage != Stage::Free;
    let mut tabs = vec![(Part::Text, phrase!("sheet-text"))];
    tabs.extend(is_asking.then_some((Part::Questions, phrase!("sheet-question"))));
    tabs.extend(has_results(controls).then_some((Part::Questions, phrase!("quiz-finish"))));
    tabs.extend((!is_asking && has_task(controls)).then_some((Part::Task, phrase!("sheet-try"))));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 6.0;
        widgets::options(ui, part, &tabs);
        if let Some((place, count)) = scenes::rank(&controls.library).filter(|_| tabs.len() < 3) {
            note(ui, format!(" {}/{count}", place + 1));
        }
        scenes::neighbours(ui, &controls.library, &mut controls.actions);
    });
    let mut rest = tabs.iter().map(|(part, _)| *part).skip_while(|it| it != part);
    let (shown, next) = (rest.next().unwrap_or_default(), rest.next());
    let is_question = shown == Part::Questions && is_asking;
    let place = if is_question { reading.place(controls) } else { egui::Id::new(reading.visit) };
    widgets::scroll(ui, (place, shown), height - FINGER - 12.0, |ui| {
        focus::scroll_by_keys(ui);
        set_size(ui, FONT_SIZE);
        match shown {
            Part::Text => text(ui, controls),
            Part::Questions if !is_asking => _ = reading.results(ui, controls),
            Part::Questions | Part::Task => task(ui, controls),
        }
        let goes_on = next.is_some()
            && button(ui, phrase!("lesson-go-on"), ui.available_width(), true).clicked();
        *part = next.filter(|_| goes_on).unwrap_or(shown);
    });
}
