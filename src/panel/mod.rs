//! The side panel, and the text that lies over the world.

mod captions;
mod click;
mod crowd;
mod essentials;
mod help;
mod overlays;
mod seek;
mod status;
mod theme;
mod transport;
mod widgets;
mod world;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

use crate::{
    edit::Edit,
    physics::{Hitbox, Restitution, Seek, Wall, WorldSettings},
    scene::Presentation,
    session::{PassSystems, Session, playback::Playback, trace},
    tools::{
        keys::{Command, Sheets},
        spawner::Spawner,
    },
    view::{camera::Viewpoint, wheel_overlay::WheelOverlay},
};

const WIDTH: f32 = 300.0;
/// A narrower window shows only the world.
const WIDTH_FOR_PANEL: f32 = 420.0;
/// In a lower window, all of the panel scrolls, and not just its lower part.
const HEIGHT_FOR_FIXED_TOP: f32 = 480.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default()).add_systems(
        EguiPrimaryContextPass,
        (theme::install.run_if(run_once), show_panel, captions::show, help::show)
            .chain()
            .in_set(PassSystems::Panel),
    );
}

/// What the panel's sections read and change.
#[derive(SystemParam)]
struct Controls<'w, 's> {
    settings: Res<'w, WorldSettings>,
    seek: Option<Res<'w, Seek>>,
    bodies: Query<'w, 's, &'static Hitbox>,
    own_restitutions: Query<'w, 's, &'static Restitution>,
    walls: Query<'w, 's, &'static Wall>,
    session: ResMut<'w, Session>,
    commands: MessageWriter<'w, Command>,
    playback: ResMut<'w, Playback>,
    shown: ResMut<'w, Presentation>,
    spawner: ResMut<'w, Spawner>,
    wheel_overlay: ResMut<'w, WheelOverlay>,
    /// Where the slider for the number of bodies is being held.
    wanted_count: Local<'s, Option<f64>>,
    /// Whether that slider is out of its section.
    is_count_in_sight: Local<'s, bool>,
}

fn show_panel(
    mut contexts: EguiContexts,
    sheets: Res<Sheets>,
    mut controls: Controls,
    mut view: ResMut<Viewpoint>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let window = context.viewport_rect();
    view.viewport = Rect::new(0.0, 0.0, window.width(), window.height());
    view.pixels_per_point = context.pixels_per_point();
    if sheets.is_panel_hidden || window.width() < WIDTH_FOR_PANEL {
        controls.wheel_overlay.is_forced = false;
        return Ok(());
    }
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(window);
    let mut root = egui::Ui::new(context.clone(), "window".into(), builder);

    let mut settings = controls.settings.clone();
    let frame =
        egui::Frame::side_top_panel(root.style()).inner_margin(egui::Margin::symmetric(14, 10));
    let panel = egui::Panel::right("panel").resizable(false).exact_size(WIDTH).frame(frame);
    let panel = panel.show(&mut root, |ui| {
        let footer = egui::Frame::NONE.inner_margin(egui::Margin { top: 8, ..default() });
        egui::Panel::bottom("status").frame(footer).show(ui, |ui| status::show(ui, &controls));
        let is_top_fixed = window.height() >= HEIGHT_FOR_FIXED_TOP;
        if is_top_fixed {
            top(ui, &mut controls, &mut settings);
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if !is_top_fixed {
                top(ui, &mut controls, &mut settings);
            }
            crowd::collisions(ui, &mut settings);
            // Once out it stays out, so that it does not vanish from under the hand that lowers it.
            *controls.is_count_in_sight |= controls.bodies.count() > crowd::LARGE;
            if *controls.is_count_in_sight {
                crowd::count(ui, &mut controls);
            }
            ui.separator();
            widgets::section(ui, "World", |ui| {
                world::show(ui, &mut settings);
                if !*controls.is_count_in_sight {
                    crowd::count(ui, &mut controls);
                }
            });
            widgets::section(ui, "Seek", |ui| seek::show(ui, &mut controls));
            widgets::section(ui, "What a click spawns", |ui| {
                click::show(ui, &mut controls.spawner)
            });
            widgets::section(ui, "Overlays", |ui| overlays::show(ui, &mut controls));
        });
    });
    if settings != *controls.settings {
        controls.session.edit(Edit::Settings(settings));
    }

    view.viewport.max.x = panel.response.rect.left();
    trace::layout(context, "panel", panel.response.rect);
    Ok(())
}

/// The part that is always in sight.
fn top(ui: &mut egui::Ui, controls: &mut Controls, settings: &mut WorldSettings) {
    transport::show(ui, controls);
    ui.separator();
    essentials::show(ui, controls, settings);
}
