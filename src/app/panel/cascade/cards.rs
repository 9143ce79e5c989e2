//! The cards over the board: the choice of an upgrade, and the end of a run.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Key, RichText, Ui},
};
use egui_phosphor::regular as icon;

use super::upgrades;
use crate::app::{
    cascade::{board::BOARDS, run::Stage, upgrades::Upgrade},
    files::{FileRequest, Files, preferences::Preferences},
    game::cascade::{Cascade, Order},
    language::{grouped, tr},
    panel::{
        game::stars,
        theme::ink,
        touch,
        widgets::{note, share_row, wide_button},
        world_rect,
    },
    session::trace,
    tools::{commands::Command, obey::Sheets},
    view::{camera::Viewpoint, palette::colors},
};

const WIDTH: f32 = 380.0;
/// For this many seconds a card takes no click, which was meant to hurry the shot.
const GRACE: f32 = 0.8;
const KEYS: [Key; 3] = [Key::Num1, Key::Num2, Key::Num3];

pub(in crate::app::panel) fn show(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    time: Res<Time<Real>>,
    preferences: Res<Preferences>,
    mut cascade: ResMut<Cascade>,
    mut files: ResMut<Files>,
    sheets: Res<Sheets>,
    mut since: Local<Option<f32>>,
) -> Result {
    let stage = cascade.run.stage;
    if matches!(stage, Stage::Aiming | Stage::Flying) {
        *since = None;
        return Ok(());
    }
    let age = time.elapsed_secs() - *since.get_or_insert(time.elapsed_secs());
    let (context, world) = (contexts.ctx_mut()?, world_rect(&view));
    if !preferences.reduces_motion && (stage != Stage::Lost || cascade.is_record) {
        let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(world);
        stars::confetti(&painter, world, if stage == Stage::Won { 240 } else { 50 }, age);
    }
    let has_keys =
        !sheets.is_gallery_open && files.is_idle() && !context.egui_wants_keyboard_input();
    let is_pressed = |key: Key| {
        // By its place too, since a French keyboard's digits need Shift.
        let is_it = |event: &egui::Event| {
            matches!(*event, egui::Event::Key { key: named, physical_key, pressed: true, repeat: false, .. }
                if named == key || physical_key == Some(key))
        };
        has_keys && context.input(|input| input.events.iter().any(is_it))
    };
    let area = egui::Area::new(egui::Id::new(("cascade-card", stage == Stage::Choosing)))
        .pivot(egui::Align2::CENTER_CENTER)
        .fixed_pos(world.center());
    let contents = |ui: &mut Ui| {
        ui.set_width(WIDTH.min(world.width() - 44.0).max(100.0));
        ui.set_opacity(if age > GRACE { 1.0 } else { 0.45 });
        match stage {
            Stage::Choosing => offer(ui, &cascade, KEYS.map(is_pressed)),
            _ => ending(ui, &cascade, &mut files, is_pressed(Key::Space)),
        }
    };
    let order = area.show(context, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(14).show(ui, contents).inner
    });
    if order.inner.is_some() && age > GRACE {
        cascade.order = order.inner;
    }
    Ok(())
}

fn offer(ui: &mut Ui, cascade: &Cascade, keys: [bool; 3]) -> Option<Order> {
    let run = &cascade.run;
    ui.vertical_centered(|ui| {
        let title = tr!("cascade-cleared", board = run.board() + 1);
        ui.label(RichText::new(title).size(22.0).color(ink(colors().cone)));
        if let spare @ 1.. = cascade.shots_left() {
            let points = cascade.board.bonus(spare);
            ui.colored_label(
                ink(colors().warning),
                tr!("cascade-spare", count = spare, points = points),
            );
        }
        note(ui, tr!("cascade-pick"));
    });
    let mut order = None;
    for (rank, (upgrade, is_pressed)) in run.offer().into_iter().zip(keys).enumerate() {
        ui.add_space(2.0);
        let card = card(ui, upgrade, run.upgrades.level(upgrade) + 1, rank + 1);
        trace::layout(ui.ctx(), &format!("upgrade-{}", rank + 1), card.rect);
        if card.clicked() || is_pressed {
            order = Some(Order::Choose(upgrade));
        }
    }
    order
}

fn card(ui: &mut Ui, upgrade: Upgrade, level: u32, key: usize) -> egui::Response {
    let (mark, phrase) = upgrades::describe(upgrade);
    let lay_out = |text: String, size: f32, color| {
        ui.painter().layout(
            text,
            egui::FontId::proportional(size),
            ink(color),
            ui.available_width() - 88.0,
        )
    };
    let name = lay_out(upgrades::name(upgrade, level), 17.0, colors().text);
    let tip = lay_out(phrase.tip(), 13.0, colors().faint_text);
    let size = egui::vec2(ui.available_width(), name.size().y + tip.size().y + 24.0);
    let (rect, response) = ui.allocate_exact_size(size, egui::Sense::click());
    let (painter, is_lit) = (ui.painter(), response.hovered() || response.has_focus());
    painter.rect_filled(
        rect,
        10,
        ink(if is_lit { colors().control_lit } else { colors().control }),
    );
    let write = |place, text: String, size, color| {
        painter.text(
            place,
            egui::Align2::CENTER_CENTER,
            text,
            egui::FontId::proportional(size),
            ink(color),
        )
    };
    write(rect.left_center() + egui::vec2(31.0, 0.0), mark.to_owned(), 32.0, colors().accent);
    if !touch::is_in_use(ui.ctx()) {
        write(
            rect.right_center() - egui::vec2(15.0, 0.0),
            key.to_string(),
            14.0,
            colors().faint_text,
        );
    }
    let corner = rect.left_top() + egui::vec2(62.0, 10.0);
    painter.galley(corner + egui::vec2(0.0, name.size().y + 3.0), tip, egui::Color32::WHITE);
    painter.galley(corner, name, egui::Color32::WHITE);
    response
}

fn ending(ui: &mut Ui, cascade: &Cascade, files: &mut Files, is_space: bool) -> Option<Order> {
    let run = &cascade.run;
    ui.vertical_centered(|ui| {
        if run.stage == Stage::Won {
            ui.label(RichText::new(icon::TROPHY).size(54.0).color(ink(colors().warning)));
            ui.label(RichText::new(tr!("cascade-won")).size(22.0).color(ink(colors().cone)));
        } else {
            ui.label(RichText::new(tr!("cascade-lost")).size(22.0));
            let board = tr!("cascade-board", board = run.board() + 1, count = BOARDS);
            let left = tr!("cascade-left", count = run.targets_left(&cascade.board));
            note(ui, format!("{board}  ·  {left}"));
        }
        ui.label(RichText::new(grouped(run.score())).size(40.0).color(ink(colors().warning)));
        if cascade.is_record {
            ui.colored_label(ink(colors().cone), tr!("outcome-record"));
        }
        if run.stage == Stage::Lost {
            ui.label(RichText::new(tr!("cascade-advice")).size(13.0));
        }
    });
    ui.add_space(6.0);
    let button = |ui: &mut Ui, name: &str, text: String, key: Option<Command>, size| {
        let key = key.filter(|_| !touch::is_in_use(ui.ctx()));
        let text = key.map_or_else(|| text.clone(), |key| format!("{text} ({})", key.keys()));
        let button = ui.add(wide_button(text, size).selected(name == "next"));
        trace::layout(ui.ctx(), name, button.rect);
        button.clicked()
    };
    let size = share_row(ui, 1, 36.0);
    let is_new = button(ui, "next", tr!("cascade-new"), Some(Command::TogglePause), size);
    let is_again = ui.horizontal(|ui| {
        let size = share_row(ui, 2, 30.0);
        let is_again = button(ui, "retry", tr!("cascade-again"), Some(Command::Reset), size);
        if button(ui, "share", format!("{} {}", icon::LINK, tr!("cascade-link")), None, size) {
            files.request(FileRequest::CopyLink);
        }
        is_again
    });
    (is_new || is_space || is_again.inner)
        .then_some(Order::Switch(is_again.inner.then_some(run.seed)))
}
