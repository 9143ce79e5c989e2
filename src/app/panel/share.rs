//! The buttons that make a picture, a clip, a video or a link.

use bevy_egui::egui::Ui;
use egui_phosphor::regular as icon;

use super::{
    Orders,
    widgets::{share_row, wide_button},
};
use crate::app::{language::tr, mode::Mode, tools::commands::Command};

pub(super) fn show(ui: &mut Ui, orders: &mut Orders, mode: Mode) {
    let mut buttons = vec![
        (Command::Screenshot, icon::CAMERA, tr!("share-screenshot")),
        (Command::Clip, icon::FILM_STRIP, tr!("share-clip")),
        (Command::Video, icon::VIDEO_CAMERA, tr!("share-video")),
        (Command::CopyLink, icon::LINK, tr!("share-link")),
    ];
    buttons
        .retain(|(command, ..)| command.is_offered() && (mode != Mode::Play || command.is_fair()));
    let has_icons = buttons.len() < 4;
    ui.horizontal(|ui| {
        let size = share_row(ui, buttons.len(), 22.0);
        for (command, icon, name) in buttons {
            let text = if has_icons { format!("{icon} {name}") } else { name };
            orders.button(ui, command, wide_button(text, size));
        }
    });
}
