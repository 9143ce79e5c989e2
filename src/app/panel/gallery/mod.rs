//! The built-in scenes as pictures, by mode and in groups.

mod card;
mod search;

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, RichText, Ui},
};
use egui_phosphor::regular as icon;

use super::{
    Actions, Library, is_phone,
    names::Named,
    scenes::{self, MODES},
    theme::color32,
    widgets::{equal_button_size, icon_button, wide_button},
};
use crate::app::{
    catalogue::{self, Entry},
    files::FileRequest,
    language::{phrase, tr},
    mode::Mode,
    picture::thumbnails::{ThumbnailKey, Thumbnails},
    play::progress::MOST_STARS,
    session::{SceneLoaded, Tone},
    tools::dispatch::UiState,
    view::{
        canvas::Canvas,
        palette::{self, colors},
    },
};
use card::Card;
use search::Exit;

/// A card's minimum width on a phone and elsewhere, in points.
const CARD_WIDTHS: [f32; 2] = [140.0, 195.0];
const MAX_WIDTH: f32 = 1500.0;
const SEARCH_WIDTH: f32 = 318.0;
const GAP: f32 = 12.0;

#[derive(Default)]
pub(super) struct Gallery {
    /// The mode whose scenes are shown, while the gallery is open.
    tab: Option<Mode>,
    /// Whether a card has yet to be given the keyboard focus.
    needs_focus: bool,
    had_error: bool,
    query: String,
    pictures: HashMap<ThumbnailKey, egui::TextureHandle>,
}

pub(super) fn show(
    mut contexts: EguiContexts,
    library: Library,
    mut actions: Actions,
    mut loaded: MessageReader<SceneLoaded>,
    mut ui_state: ResMut<UiState>,
    mut thumbnails: ResMut<Thumbnails>,
    mut gallery: Local<Gallery>,
    mut canvas: ResMut<Canvas>,
) -> Result {
    let context = contexts.ctx_mut()?;
    for (subject, picture) in thumbnails.done.drain(..) {
        let size = picture.size.to_array().map(|side| side as usize);
        let image = egui::ColorImage::from_rgba_unmultiplied(size, picture.pixels.as_flattened());
        gallery.pictures.retain(|&(name, _), _| name != subject.0);
        gallery.pictures.insert(subject, context.load_texture(subject.0, image, default()));
    }
    // A dropped file or a pasted scene closes the gallery, whether it loads or fails.
    let has_error = actions.notices.shown.as_ref().is_some_and(|notice| notice.tone == Tone::Error);
    let is_new_error = !std::mem::replace(&mut gallery.had_error, has_error) && has_error;
    ui_state.is_gallery_open &= loaded.read().count() == 0 && !is_new_error;
    if !ui_state.is_gallery_open {
        gallery.tab = None;
        gallery.query.clear();
        return Ok(());
    }
    // The tools and the game still draw while the gallery is open.
    canvas.clear();
    gallery.needs_focus |= gallery.tab.is_none();
    let mut tab = gallery.tab.unwrap_or(**library.mode);
    let (window, margin) = (context.viewport_rect(), if is_phone(context) { 8.0 } else { 20.0 });
    let size = egui::vec2(window.width().min(MAX_WIDTH), window.height())
        - egui::Vec2::splat(2.0 * margin);
    let modal = egui::Modal::new("gallery".into()).backdrop_color(color32(colors().backdrop));
    let is_over = modal.frame(egui::Frame::NONE).show(context, |ui| {
        let size = size.max(egui::Vec2::splat(60.0));
        ui.set_min_size(size);
        ui.set_max_size(size);
        // In the light theme, a button's usual colour is the backdrop's.
        ui.visuals_mut().widgets.inactive.weak_bg_fill = color32(colors().control_lit);
        let (is_closed, exit) = header(ui, &mut tab, &mut gallery.query, &library, &mut actions);
        gallery.needs_focus |= exit == Some(Exit::ToCards);
        let mut groups = search::groups(tab, &gallery.query);
        let opening = catalogue::opening(is_phone(context));
        for (_, entries) in &mut groups {
            entries.retain(|it| !catalogue::is_opening(it.built_in) || it.built_in == opening);
        }
        groups.retain(|(_, entries)| !entries.is_empty());
        let first = groups.first().map(|(_, entries)| entries[0]);
        let scroll = egui::ScrollArea::vertical().id_salt((tab, &gallery.query)).auto_shrink(false);
        let clicked = scroll.show(ui, |ui| gallery.groups(ui, groups, &library, &mut thumbnails));
        let chosen = clicked.inner.or(first.filter(|_| exit == Some(Exit::OpenFirst)));
        if let Some(entry) = chosen {
            actions.files.request(FileRequest::OpenBuiltIn(entry.built_in));
        }
        is_closed || chosen.is_some()
    });
    gallery.needs_focus |= gallery.tab.replace(tab).is_some_and(|before| before != tab);
    if is_over.inner || context.input(|input| input.key_pressed(egui::Key::Escape)) {
        ui_state.is_gallery_open = false;
    }
    Ok(())
}

/// Returns whether the gallery should close, and how the search field was left.
fn header(
    ui: &mut Ui,
    tab: &mut Mode,
    query: &mut String,
    library: &Library,
    actions: &mut Actions,
) -> (bool, Option<Exit>) {
    let (mut is_closed, side) = (false, ui.spacing().interact_size.y.max(34.0));
    ui.horizontal(|ui| {
        let width = (ui.available_width() - side - GAP).clamp(30.0, 480.0);
        ui.allocate_ui(egui::vec2(width, side), |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let size = equal_button_size(ui, MODES.len(), side);
            for (mode, name) in MODES {
                let button = wide_button(name.text(), size);
                if ui.add(button.selected(mode == *tab && query.is_empty())).clicked() {
                    *tab = mode;
                    query.clear();
                }
            }
        });
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            is_closed |= ui.add(icon_button(icon::X, side)).named(phrase!("dismiss")).clicked();
        });
    });
    ui.add_space(4.0);
    let row = ui.horizontal_wrapped(|ui| {
        let size = egui::vec2((0.48 * ui.available_width()).min(SEARCH_WIDTH), side);
        let exit = search::field(ui, query, size);
        let new = egui::Button::new(format!("{} {}", icon::FILE, tr!("command-new")));
        if *tab == Mode::Sandbox && ui.add(new.min_size(egui::vec2(0.0, side))).clicked() {
            actions.files.request(FileRequest::New);
            is_closed = true;
        }
        if *tab == Mode::Play {
            stars(ui, &catalogue::levels().collect::<Vec<_>>(), library);
        }
        exit
    });
    is_closed |= scenes::back_link(ui, library, actions, *tab);
    (is_closed, row.inner)
}

fn stars(ui: &mut Ui, levels: &[&Entry], library: &Library) {
    let won = library.progress.total(levels.iter().map(|entry| entry.built_in.name));
    let most = levels.len() * usize::from(MOST_STARS);
    ui.colored_label(color32(colors().warning), format!("{} {won} / {most}", icon::STAR));
}

impl Gallery {
    /// Returns the scene that was clicked.
    fn groups(
        &mut self,
        ui: &mut Ui,
        groups: Vec<(String, Vec<&'static Entry>)>,
        library: &Library,
        thumbnails: &mut Thumbnails,
    ) -> Option<&'static Entry> {
        let is_phone = is_phone(ui.ctx());
        // The scroll bar and the focus ring need a margin.
        let room = ui.available_width() - 10.0 + GAP;
        let columns = (room / (CARD_WIDTHS[usize::from(!is_phone)] + GAP)).floor().max(1.0);
        let mut entries = groups.iter().flat_map(|(_, entries)| entries);
        let has_open_scene = entries.any(|entry| library.document.is(entry.built_in));
        let mut rows: Vec<Vec<(&Entry, egui::Response)>> = Vec::new();
        if groups.is_empty() {
            ui.add_space(GAP);
            ui.label(tr!("gallery-no-match"));
        }
        for (title, entries) in groups {
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                ui.label(RichText::new(title).size(19.0));
                if entries.iter().all(|entry| entry.scene.rules.level().is_some()) {
                    stars(ui, &entries, library);
                }
            });
            for row in entries.chunks(columns as usize) {
                let card = |&entry| Card::new(ui, entry, library, room / columns - GAP);
                let cards: Vec<Card> = row.iter().map(card).collect();
                let height = cards.iter().map(Card::height).fold(0.0, f32::max);
                let responses = rows.push_mut(Vec::new());
                ui.horizontal(|ui| {
                    ui.add_space(3.0);
                    ui.spacing_mut().item_spacing.x = GAP;
                    for card in cards {
                        let entry = card.entry;
                        let picture =
                            self.pictures.get(&(entry.built_in.name, palette::is_light()));
                        let is_first = self.needs_focus && (card.is_open || !has_open_scene);
                        let response = card.show(ui, height, picture);
                        if picture.is_none() && ui.is_rect_visible(response.rect) {
                            thumbnails.wanted.push(entry);
                        }
                        // A modal takes no focus in the pass that measures it.
                        if is_first && !ui.is_sizing_pass() {
                            response.request_focus();
                            response
                                .scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
                            self.needs_focus = false;
                        }
                        responses.push((entry, response));
                    }
                });
                ui.add_space(GAP - ui.spacing().item_spacing.y);
            }
        }
        self.needs_focus &= ui.is_sizing_pass();
        follow_arrows(ui, &rows);
        rows.iter().flatten().find(|(_, card)| card.clicked()).map(|&(entry, _)| entry)
    }
}

/// Moves the focus between cards. egui's own navigation would reach controls behind the gallery.
fn follow_arrows(ui: &Ui, rows: &[Vec<(&Entry, egui::Response)>]) {
    let places: Vec<_> = (0..rows.len())
        .flat_map(|row| (0..rows[row].len()).map(move |column| (row, column)))
        .collect();
    let card = |(row, column): (usize, usize)| &rows[row][column.min(rows[row].len() - 1)].1;
    let Some(at) = places.iter().position(|&place| card(place).has_focus()) else { return };
    let presses = |key| ui.input(|input| input.num_presses(key));
    let step = |from: usize, [back, on]: [egui::Key; 2], count: usize| {
        (from + presses(on)).saturating_sub(presses(back)).min(count - 1)
    };
    let (row, column) =
        places[step(at, [egui::Key::ArrowLeft, egui::Key::ArrowRight], places.len())];
    let next = card((step(row, [egui::Key::ArrowUp, egui::Key::ArrowDown], rows.len()), column));
    if !next.has_focus() || next.gained_focus() {
        ui.scroll_to_rect(next.rect.expand(40.0), None);
    }
    if presses(egui::Key::Tab) == 0 {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    if !next.has_focus() {
        next.request_focus();
    }
}
