//! The levels by chapter, with the stars that each has given.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use crate::app::{
    catalogue::{self, Entry},
    files::FileRequest,
    game::progress::Progress,
    language::{Phrase, phrase, tr},
    mode::Mode,
    panel::{
        Library, Orders,
        theme::ink,
        widgets::{note, wide_button},
    },
    round::MOST_STARS,
    session::trace,
    view::palette::colors,
};

const CHAPTERS: [(&str, Phrase); 4] = [
    ("bank", phrase!("chapter-bank")),
    ("engineer", phrase!("chapter-engineer")),
    ("shepherd", phrase!("chapter-shepherd")),
    ("wheels", phrase!("chapter-wheels")),
];
const TILE: egui::Vec2 = egui::vec2(37.0, 34.0);

pub(super) fn show(ui: &mut Ui, library: &Library, orders: &mut Orders) {
    let progress = &*library.progress;
    let mut chosen = None;
    for (chapter, name) in CHAPTERS {
        let levels: Vec<_> = catalogue::of(Mode::Play)
            .filter(|entry| catalogue::chapter(entry.built_in.name) == chapter)
            .collect();
        let won: usize =
            levels.iter().map(|entry| usize::from(progress.stars(entry.built_in.name))).sum();
        let most = levels.len() * usize::from(MOST_STARS);
        note(ui, format!("{}   {} {won} / {}", name.text(), icon::STAR, most));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (index, entry) in levels.into_iter().enumerate() {
                if tile(ui, entry, index + 1, progress, library.document.is(entry.built_in)) {
                    chosen = Some(entry);
                }
            }
        });
    }
    ui.add_space(4.0);
    for rally in catalogue::of(Mode::Play).filter(|entry| entry.scene.rules.rally.is_some()) {
        let name = rally.translated("name", &rally.scene.presentation.title.name);
        let best = tr!("rally-best", score = progress.best_rally);
        let text = format!("{} {name}  ·  {}", icon::INFINITY, best);
        let button = ui.add(
            wide_button(text, egui::vec2(ui.available_width(), 28.0))
                .selected(library.document.is(rally.built_in)),
        );
        trace::layout(ui.ctx(), rally.built_in.name, button.rect);
        chosen = chosen.or(button.clicked().then_some(rally));
    }
    if let Some(entry) = chosen {
        orders.files.request(FileRequest::OpenBuiltIn(entry.built_in));
    }
}

fn tile(ui: &mut Ui, entry: &Entry, number: usize, progress: &Progress, is_open: bool) -> bool {
    let tile = ui.add(egui::Button::new("").min_size(TILE).selected(is_open));
    let (top, bottom) = (tile.rect.center_top(), tile.rect.center_bottom());
    ui.painter().text(
        top + egui::vec2(0.0, 3.0),
        egui::Align2::CENTER_TOP,
        number,
        egui::FontId::proportional(14.0),
        ink(colors().text),
    );
    let won = progress.stars(entry.built_in.name);
    super::stars(ui.painter(), bottom - egui::vec2(0.0, 8.0), 4.8, won);
    trace::layout(ui.ctx(), entry.built_in.name, tile.rect);
    tile.on_hover_text(entry.translated("name", &entry.scene.presentation.title.name)).clicked()
}
