//! The panel, the bars round the world, and the text that lies over it.

mod accordion;
mod captions;
mod click;
mod color;
mod controls;
mod crowd;
mod desktop;
mod dialogs;
mod embedded;
pub(crate) mod essentials;
mod fade_in;
pub(crate) mod focus;
mod gallery;
pub(crate) mod game;
mod help;
mod inspector;
mod kind;
pub(crate) mod lab;
mod labels;
mod layers;
mod lesson;
mod math;
mod menu;
pub(crate) mod names;
pub(crate) mod number_input;
mod overlays;
mod own_settings;
mod parts;
mod phone;
mod preferences;
mod property;
mod scale;
mod scenes;
mod scroll_bar;
mod sections;
mod seek;
mod sound;
mod spin;
mod status;
mod strip;
pub(crate) mod theme;
mod timeline;
pub(crate) mod tips;
mod title;
mod toolbar;
pub(crate) mod touch;
mod tour;
mod transport;
mod video;
pub(crate) mod widgets;
mod world;

use bevy::{
    ecs::system::{SystemParam, SystemState},
    prelude::*,
};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

use crate::app::{
    edit::Edit,
    files::{FileRequest, Files, Source, store},
    mode::{Embedded, Mode},
    session::{PassSystems, SceneLoaded},
    view::camera::{self, Viewpoint},
};
use crate::scene::lesson::Page;
use controls::{Actions, Library, Options, WorldState};
pub(crate) use controls::{Controls, GameEditors};
use game::{GameDisplay, GameHelp, GameOverlays};

/// A narrower window shows only the world, unless it is upright.
const WIDTH_FOR_PANEL: f32 = 420.0;
/// An upright window of such a width, and at least this high, is laid out as a phone.
const PHONE_WIDTHS: std::ops::Range<f32> = 310.0..650.0;
const PHONE_HEIGHT: f32 = 480.0;
/// A phone leaves only this many points round the arena.
const PHONE_MARGIN: f32 = 4.0;
/// An arena whose width is more than this many times its height is enlarged on a phone.
const WIDE_ARENA: f64 = 1.7;

pub(crate) fn plugin(app: &mut App) {
    store::install_data::<tour::Tour>(app, "tour.toml");
    let below_games = (
        theme::follow_preferences,
        focus::notice_use,
        show_panels,
        scenes::fit_opening_to_window,
        labels::show,
    );
    let above_games = (
        fade_in::show,
        tour::show.run_if(not(resource_exists::<Embedded>)),
        video::show,
        help::show,
        gallery::show,
        dialogs::show,
        focus::outline,
        pass_on_copies,
    );
    let systems =
        (below_games.chain().before(GameOverlays), above_games.chain().after(GameOverlays));
    app.add_plugins(EguiPlugin::default())
        .init_resource::<GameHelp>()
        .init_resource::<GameEditors>()
        .add_systems(Update, theme::install_fonts)
        .configure_sets(EguiPrimaryContextPass, GameOverlays.in_set(PassSystems::Panel))
        .add_systems(EguiPrimaryContextPass, systems.in_set(PassSystems::Panel));
}

/// bevy_egui's own way to copy fails on a page that is served by plain HTTP.
fn pass_on_copies(mut contexts: EguiContexts, mut files: ResMut<Files>) -> Result {
    contexts.ctx_mut()?.output_mut(|output| {
        output.commands.retain(|command| {
            let egui::OutputCommand::CopyText(text) = command else { return true };
            files.request(FileRequest::CopyText { text: text.clone(), notice: None });
            false
        });
    });
    Ok(())
}

/// Of a window of this size, in points.
fn is_upright(window: egui::Vec2) -> bool {
    PHONE_WIDTHS.contains(&window.x) && window.y > window.x.max(PHONE_HEIGHT)
}

pub(crate) fn is_phone(context: &egui::Context) -> bool {
    is_upright(context.viewport_rect().size())
}

fn has_room_for_panel(window: egui::Vec2) -> bool {
    is_upright(window) || window.x >= WIDTH_FOR_PANEL
}

pub(crate) fn world_rect(view: &Viewpoint) -> egui::Rect {
    [view.viewport.min, view.viewport.max].map(|corner| egui::pos2(corner.x, corner.y)).into()
}

#[derive(SystemParam)]
struct Panels<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    captions: captions::Captions<'w>,
    loaded: MessageReader<'w, 's, SceneLoaded>,
    controls: Controls<'w, 's>,
    lab_data: lab::LabData<'w, 's>,
    view: ResMut<'w, Viewpoint>,
    phone: Local<'s, phone::Phone>,
    reading: Local<'s, lesson::Reading>,
}

/// It takes the whole world, because the type of the game's resource is not known here.
fn show_panels(world: &mut World, state: &mut SystemState<Panels>) -> Result {
    let mut result = Ok(());
    game::with_game(world, &mut |world, game| {
        result =
            state.get_mut(world).map_err(BevyError::from).and_then(|panels| lay_out(panels, game));
    });
    result
}

fn lay_out(panels: Panels, game: Option<&mut dyn GameDisplay>) -> Result {
    let Panels {
        mut contexts,
        mut captions,
        mut loaded,
        mut controls,
        mut lab_data,
        mut view,
        mut phone,
        mut reading,
    } = panels;
    *captions.game_help =
        game.as_deref().map(|game| GameHelp::of(game, &controls.play)).unwrap_or_default();
    let context = contexts.ctx_mut()?;
    let (window, mode) = (context.viewport_rect(), **controls.library.mode);
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(window);
    let mut root = egui::Ui::new(context.clone(), "window".into(), builder);
    accordion::follow_selection(context, controls.world.selection.items.first().copied());
    if loaded.read().count() > 0 {
        phone.greet(mode, controls.options.lab.is_open);
        reading.visit += 1;
        controls.options.placing.is_palette_open =
            controls.library.document.source == Source::Blank;
        accordion::cover_lesson(context, false);
    }
    let mut settings = controls.world.settings.clone();
    let is_embedded = controls.library.embedded.is_some();
    if is_embedded {
        embedded::show(&mut root, &mut controls, game, &mut settings);
    } else if (mode == Mode::Play || !captions.ui_state.is_panel_hidden)
        && has_room_for_panel(window.size())
    {
        if is_phone(context) {
            phone.show(&mut root, &mut controls, &mut lab_data, game, &mut reading, &mut settings)
        } else {
            desktop::show(
                &mut root,
                &mut controls,
                &mut lab_data,
                game,
                &mut reading,
                &mut settings,
            )
        }
    }
    if settings != *controls.world.settings {
        controls.actions.edits.push(Edit::Settings(settings));
    }
    let is_cramped = is_embedded || (is_phone(context) && phone.has_tall_sheet());
    let is_wide = controls.world.settings.size.x > WIDE_ARENA * controls.world.settings.size.y;
    view.can_enlarge = is_phone(context) && mode == Mode::Sandbox && is_wide && !is_cramped;
    let rest = captions.show(&mut root, &mut controls, &mut view, is_cramped);
    tips::confine(context, rest);
    view.viewport = Rect::new(rest.left(), rest.top(), rest.right(), rest.bottom());
    view.pixels_per_point = context.pixels_per_point();
    view.extra_margin = match controls.options.lab.shown() {
        Some(Page::Wheel) if is_cramped => PHONE_MARGIN,
        Some(Page::Wheel) => 0.1 * rest.height(),
        _ if is_phone(context) => PHONE_MARGIN - camera::MARGIN.x,
        _ => 0.0,
    };
    view.can_scroll = mode != Mode::Play;
    scroll_bar::show(&mut root, &mut view);
    Ok(())
}
