//! The buttons that make a picture, a clip or a link.

use bevy_egui::egui::Ui;
use egui_phosphor::regular as icon;

use super::{
    Orders,
    widgets::{share_row, wide_button},
};
use crate::app::{language::tr, tools::commands::Command};

pub(super) fn show(ui: &mut Ui, orders: &mut Orders) {
    let mut buttons = vec![
        (Command::Screenshot, icon::CAMERA, tr!("share-screenshot")),
        (Command::Clip, icon::FILM_STRIP, tr!("share-clip")),
        (Command::CopyLink, icon::LINK, tr!("share-link")),
    ];
    buttons.retain(|(command, ..)| command.is_offered());
    ui.horizontal(|ui| {
        let size = share_row(ui, buttons.len(), 22.0);
        for (command, icon, name) in buttons {
            orders.button(ui, command, wide_button(format!("{icon} {name}"), size));
        }
    });
}
