//! The controls that place the selection as a whole, repeat it, and save it as a part.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{HEADING, POSITION};
use crate::app::{
    edit::{Similarity, Travel},
    files::parts::Part,
    language::{Phrase, phrase, tr},
    panel::{
        Actions, WorldState,
        names::Named,
        number_input::NumberInput,
        tips::Tip,
        touch,
        widgets::{add_traced, icon_button, note, row},
    },
    session::Tone,
    tools::{arrange, repeat::Repeat, selection::Selection},
};
use crate::physics::WorldSettings;
use crate::scene::limits;

const SIZE: NumberInput =
    NumberInput { name: phrase!("group-size"), allowed: limits::RADIUS, ..POSITION };
const TURN: NumberInput =
    NumberInput { name: phrase!("group-turn"), allowed: 0.0..=360.0, ..HEADING };
/// The angle that the turn buttons start with, in degrees.
const FIRST_TURN: f64 = 15.0;

/// Each has its axis, and the share of the way along the items that is lined up.
const ALIGNMENTS: [(&str, Phrase, usize, f64); 6] = [
    (icon::ALIGN_LEFT, phrase!("align-left"), 0, 0.0),
    (icon::ALIGN_CENTER_HORIZONTAL, phrase!("align-center"), 0, 0.5),
    (icon::ALIGN_RIGHT, phrase!("align-right"), 0, 1.0),
    (icon::ALIGN_TOP, phrase!("align-top"), 1, 1.0),
    (icon::ALIGN_CENTER_VERTICAL, phrase!("align-middle"), 1, 0.5),
    (icon::ALIGN_BOTTOM, phrase!("align-bottom"), 1, 0.0),
];
const DISTRIBUTIONS: [(&str, Phrase); 2] = [
    (icon::DOTS_THREE_OUTLINE, phrase!("distribute-x")),
    (icon::DOTS_THREE_OUTLINE_VERTICAL, phrase!("distribute-y")),
];

/// The name of a part that is about to be saved, which is stored in egui's memory.
#[derive(Clone, Default)]
struct Draft {
    name: String,
    has_had_focus: bool,
}

fn button(ui: &mut Ui, icon: &str, name: Phrase) -> bool {
    let side = ui.spacing().interact_size.y;
    let padding = std::mem::take(&mut ui.spacing_mut().button_padding);
    let button = add_traced(ui, name.0, icon_button(icon, side)).named(name);
    ui.spacing_mut().button_padding = padding;
    let button = button.tip_ui(|ui| {
        ui.label(name.text());
        if name.tip() != name.text() {
            note(ui, name.tip());
        }
    });
    button.clicked()
}

/// The buttons that any selection has.
pub(super) fn buttons(ui: &mut Ui, world: &WorldState, actions: &mut Actions) {
    let (selection, id) = (&*world.selection, ui.id().with("part name"));
    let mut draft = ui.data_mut(|data| data.remove_temp::<Draft>(id));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let (repeat, is_open) = (phrase!("repeat"), actions.repeating.0.is_some());
        let toggle = egui::Button::new(format!("{} {}", icon::DOTS_NINE, repeat.text()));
        let toggle = toggle.selected(is_open);
        if add_traced(ui, repeat.0, toggle).tip(repeat.tip()).clicked() {
            actions.repeating.0 = (!is_open).then(|| Repeat::new(selection, world.settings.size));
        }
        let mirrors = [
            (icon::FLIP_HORIZONTAL, phrase!("mirror-x"), Similarity::mirror_x as fn(_) -> _),
            (icon::FLIP_VERTICAL, phrase!("mirror-y"), Similarity::mirror_y),
        ];
        for (icon, name, mirror) in mirrors {
            if button(ui, icon, name) {
                let by = mirror(selection.bounds().center());
                actions.edits.push(arrange::transform(selection, by, Travel::Mirror));
            }
        }
        if button(ui, icon::BOOKMARK_SIMPLE, phrase!("part-save")) {
            draft = draft.is_none().then(Draft::default);
        }
    });
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    let Some(mut draft) = draft.filter(|_| !is_cancelled) else { return ui.skip_ahead_auto_ids(1) };
    if !ask_name(ui, &mut draft) {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return;
    }
    let text = Part::text(selection.group(), &world.settings);
    match text.and_then(|text| actions.saved_parts.save(&draft.name, text)) {
        Ok(name) => actions.notices.tell(Tone::News, tr!("notice-part-saved", name = name)),
        Err(error) => actions.notices.tell(Tone::Error, error),
    }
}

/// Returns whether the name is confirmed.
fn ask_name(ui: &mut Ui, Draft { name, has_had_focus }: &mut Draft) -> bool {
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
    let row = ui.allocate_ui_with_layout(size, layout, |ui| {
        let save = add_traced(ui, "part-confirm", egui::Button::new(tr!("command-save")));
        let field = egui::TextEdit::singleline(name).hint_text(tr!("part-name"));
        let field = ui.add(field.desired_width(f32::INFINITY)).named(phrase!("part-name"));
        // The click that opened the field would take the focus from it again.
        if !ui.input(|input| input.pointer.any_click()) && !std::mem::replace(has_had_focus, true) {
            field.request_focus();
        }
        if let Some(typed) = touch::typed_after_tap(&field, phrase!("part-name"), || name.clone()) {
            *name = typed;
        }
        save.clicked() || (field.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Enter)))
    });
    row.inner
}

/// The place, the size and the angle of several things, and the buttons that line them up.
pub(super) fn of_several(
    ui: &mut Ui,
    selection: &Selection,
    settings: &WorldSettings,
    actions: &mut Actions,
) {
    let (bounds, mut by) = (selection.bounds(), None);
    let (center, mut position) = (bounds.center(), bounds.center());
    if POSITION.pair(ui, &mut position).changed() && position != center {
        // Bodies cannot leave the arena, and would be parted from the rest.
        let room = (settings.reach() - 0.5 * bounds.size()).max(center.abs());
        let position =
            if selection.bodies.is_empty() { position } else { position.clamp(-room, room) };
        by = Some(Similarity::shift(position - center));
    }
    let mut size = bounds.size();
    if SIZE.pair(ui, &mut size).changed() && size != bounds.size() {
        let axis = usize::from(size.x == bounds.size().x);
        let scale = Some(size[axis] / bounds.size()[axis]).filter(|it| it.is_normal());
        by = scale.map(|scale| Similarity::scale(center, scale));
    }
    let id = egui::Id::new(TURN.name.0);
    let mut degrees = ui.data(|data| data.get_temp(id)).unwrap_or(FIRST_TURN);
    row(ui, TURN.name, 2.0, |ui| {
        TURN.field(ui, &mut degrees);
        ui.spacing_mut().item_spacing.x = 3.0;
        for (icon, name, sign) in [
            (icon::ARROW_ARC_LEFT, phrase!("turn-left"), 1.0),
            (icon::ARROW_ARC_RIGHT, phrase!("turn-right"), -1.0),
        ] {
            if button(ui, icon, name) {
                by = Some(Similarity::turn(center, sign * degrees));
            }
        }
    });
    ui.data_mut(|data| data.insert_temp(id, degrees));
    if let Some(by) = by {
        actions.edits.push(arrange::transform(selection, by, Travel::Jump));
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (icon, name, axis, share) in ALIGNMENTS {
            if button(ui, icon, name) {
                actions.edits.push(arrange::align(selection, axis, share));
            }
        }
        for (axis, (icon, name)) in DISTRIBUTIONS.into_iter().enumerate() {
            if selection.len() > 2 && button(ui, icon, name) {
                actions.edits.push(arrange::distribute(selection, axis));
            }
        }
    });
}
