//! Each upgrade's icon and name.

use bevy_egui::egui::{RichText, Ui};
use egui_phosphor::regular as icon;

use super::rules::{run::Run, upgrades::Upgrade};
use crate::app::{
    language::{Phrase, phrase},
    panel::{is_phone, theme::color32, tips::Tip, widgets::note},
    view::palette::colors,
};

/// The phrase's tip says what it does.
pub(super) fn describe(upgrade: Upgrade) -> (&'static str, Phrase) {
    match upgrade {
        Upgrade::Springy => (icon::ARROW_FAT_LINES_UP, phrase!("upgrade-springy")),
        Upgrade::Heavy => (icon::BARBELL, phrase!("upgrade-heavy")),
        Upgrade::Wide => (icon::ARROWS_OUT, phrase!("upgrade-wide")),
        Upgrade::Twin => (icon::CIRCLES_THREE_PLUS, phrase!("upgrade-twin")),
        Upgrade::Backspin => (icon::ARROW_COUNTER_CLOCKWISE, phrase!("upgrade-backspin")),
        Upgrade::Seek => (icon::MAGNET, phrase!("upgrade-seek")),
        Upgrade::Sight => (icon::BINOCULARS, phrase!("upgrade-sight")),
        Upgrade::Spare => (icon::PLUS_CIRCLE, phrase!("upgrade-spare")),
        Upgrade::Net => (icon::ARROW_U_RIGHT_UP, phrase!("upgrade-net")),
        Upgrade::Blast => (icon::BOMB, phrase!("upgrade-blast")),
        Upgrade::Spark => (icon::LIGHTNING, phrase!("upgrade-spark")),
        Upgrade::Flywheel => (icon::GEAR, phrase!("upgrade-flywheel")),
        Upgrade::Prisms => (icon::DIAMONDS_FOUR, phrase!("upgrade-prisms")),
        Upgrade::Fission => (icon::ARROWS_SPLIT, phrase!("upgrade-fission")),
        Upgrade::Echo => (icon::WAVES, phrase!("upgrade-echo")),
    }
}

/// The name has the level after it, from the second level on.
pub(super) fn name(upgrade: Upgrade, level: u32) -> String {
    let name = describe(upgrade).1.text();
    if level > 1 { format!("{name} {level}") } else { name }
}

pub(super) fn taken(ui: &mut Ui, run: &Run) {
    let levels = Upgrade::ALL.map(|upgrade| (upgrade, run.upgrades.level(upgrade)));
    // A finger cannot hover, so a phone shows the tips as notes.
    let has_notes = is_phone(ui.ctx());
    let list = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        for (upgrade, level) in levels.into_iter().filter(|&(_, level)| level > 0) {
            let (mark, phrase) = describe(upgrade);
            let text = format!("{mark} {}", name(upgrade, level)).replace(' ', "\u{a0}");
            ui.label(RichText::new(text).color(color32(colors().accent))).tip(phrase.tip());
            if has_notes {
                note(ui, phrase.tip());
            }
        }
    };
    if has_notes || run.upgrades.0.is_empty() {
        list(ui)
    } else {
        ui.horizontal_wrapped(list).inner
    }
}
