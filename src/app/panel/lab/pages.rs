//! The choice of the lab's page: tabs where they fit on one row, and else one menu.

use bevy_egui::egui::{self, Ui, containers::menu::MenuButton};
use egui_phosphor::regular as icon;

use super::{LabData, explanation, gas, plot};
use crate::app::{
    lab::Lab,
    language::{Phrase, phrase, tr},
    panel::{
        Controls, is_phone,
        tips::Tip,
        widgets::{fits, icon_button, note, options, options_or_menu},
    },
    session::trace,
};
use crate::scene::lesson::{Page, Quantity};

/// The room that the buttons which choose an event take, in points.
const EVENT_BUTTONS: f32 = 300.0;
const MENU_WIDTH: f32 = 330.0;

/// A tab, and its pages. It opens on the first.
struct Tab {
    name: Phrase,
    pages: Vec<(Page, Phrase)>,
}

/// A counter's plot is offered where there is a counter, and while it is the chosen one.
fn tabs(lab: &Lab, data: &LabData) -> [Tab; 6] {
    let lone = |page, name| Tab { name, pages: vec![(page, name)] };
    let collisions =
        [(Page::Bodies, phrase!("plot-bodies")), (Page::Impact, phrase!("lab-impact"))];
    let lacks_counts = data.counters.is_empty() && lab.quantity != Quantity::Counts;
    let plots = &plot::QUANTITIES[..plot::QUANTITIES.len() - usize::from(lacks_counts)];
    let plots = plots.iter().map(|&(quantity, name)| (Page::Plot(quantity), name));
    [
        lone(Page::Bounce, phrase!("lab-bounce")),
        lone(Page::Wheel, phrase!("lab-wheel")),
        Tab { name: phrase!("lab-collisions"), pages: collisions.into() },
        Tab {
            name: phrase!("lab-gas"),
            pages: gas::PLOTS.map(|(it, name)| (Page::Gas(it), name)).into(),
        },
        Tab { name: phrase!("lab-plots"), pages: plots.collect() },
        lone(Page::Ledger, phrase!("lab-ledger")),
    ]
}

impl Tab {
    fn name_of(&self, page: Page) -> Option<Phrase> {
        self.pages.iter().find(|(it, _)| *it == page).map(|(_, name)| *name)
    }

    fn has_choice(&self) -> bool {
        self.pages.len() > 1
    }
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, data: &mut LabData) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let lab = &mut *controls.options.lab;
        let tabs = tabs(lab, data);
        if !is_phone(ui.ctx()) {
            lab.is_open ^= ui.add(icon_button(icon::X, 22.0)).tip(tr!("dismiss")).clicked();
        }
        let has_events = matches!(lab.page, Page::Bounce | Page::Wheel | Page::Impact);
        let spare = if has_events { EVENT_BUTTONS } else { 0.0 };
        let open = tabs.iter().find(|tab| tab.name_of(lab.page).is_some());
        let subpages = open.filter(|tab| tab.has_choice()).map_or(&[][..], |tab| &tab.pages);
        // The choice does not depend on the page, or a click would turn the tabs into a menu.
        if fits(ui, tabs.iter().map(|tab| tab.name.text()), EVENT_BUTTONS) {
            let entry = |tab: &Tab| match tab.pages[0].0 {
                _ if tab.name_of(lab.page).is_some() => (lab.page, tab.name),
                Page::Plot(_) => (Page::Plot(lab.quantity), tab.name),
                first => (first, tab.name),
            };
            let entries = tabs.each_ref().map(entry);
            options(ui, &mut lab.page, &entries);
            ui.separator();
            if !subpages.is_empty() {
                options_or_menu(ui, &mut lab.page, subpages, spare);
            }
        } else {
            let names = open.and_then(|tab| Some((tab.name, tab.name_of(lab.page)?)));
            let title = names.map(|(tab, page)| match has_events || tab == page {
                true => page.text(),
                false => format!("{}  ·  {}", tab.text(), page.text()),
            });
            let title = title.unwrap_or_default();
            ui.spacing_mut().button_padding.x = 8.0;
            let button = MenuButton::new(format!("{title} {}", icon::CARET_DOWN));
            let (button, _) = button.ui(ui, |ui| menu(ui, &mut lab.page, &tabs));
            trace::layout(ui.ctx(), "lab-pages", button.rect);
        }
        if has_events {
            explanation::choose_event(ui, controls, data);
        }
    });
}

fn menu(ui: &mut Ui, page: &mut Page, tabs: &[Tab]) {
    ui.set_width(MENU_WIDTH.min(ui.ctx().viewport_rect().width() - 30.0));
    ui.set_style(ui.ctx().global_style());
    ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
    ui.spacing_mut().button_padding.x = 9.0;
    let (groups, lone): (Vec<_>, Vec<_>) = tabs.iter().partition(|tab| tab.has_choice());
    ui.horizontal_wrapped(|ui| lone.iter().for_each(|tab| options(ui, page, &tab.pages)));
    for tab in groups {
        note(ui, tab.name.text());
        ui.horizontal_wrapped(|ui| options(ui, page, &tab.pages));
    }
}
