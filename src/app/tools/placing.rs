//! Puts a part in the world, from the palette or from the clipboard.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};

use super::{
    Tool, Toolbox, outline,
    pointer::{Pointer, PointerEvent},
    sizing,
    snap::Snapper,
};
use crate::app::{
    edit::{Edit, Group, Similarity},
    files::parts::{Part, PartPasted},
    session::EditQueue,
    view::canvas::Canvas,
};

#[derive(Resource, Default)]
pub(crate) struct Placing {
    pub is_palette_open: bool,
    /// The part that the next click in the world places.
    pub held: Option<Arc<Part>>,
    /// Where the part is, while it is dragged from the palette or a press is on it.
    pub carried_to: Option<Vec2>,
    /// Whether the drag from the palette has ended there.
    pub is_dropped: bool,
}

impl Placing {
    pub(crate) fn put_back(&mut self) {
        *self = Self { is_palette_open: self.is_palette_open, ..default() };
    }
}

/// Centres `group` on a point of the screen. It is shifted, or else made smaller, to lie in the arena.
fn placement(group: &Group, scale: f64, at: Vec2, snapper: &Snapper) -> Similarity {
    let (bounds, arena) = (group.bounds(), snapper.settings.size);
    let by = Similarity::scale(DVec2::ZERO, scale.min((arena / bounds.size()).min_element()));
    let bounds = by.bounds(bounds);
    let shift = snapper.offset(snapper.free(at) - bounds.center());
    by.then_shift(shift.max(-0.5 * arena - bounds.min).min(0.5 * arena - bounds.max))
}

/// A part of the palette takes as much of this scene as it did of its own.
fn placement_to_suit(part: &Part, at: Vec2, snapper: &Snapper) -> Similarity {
    let scale = sizing::span(snapper.settings.size) / sizing::span(part.arena);
    placement(&part.group, sizing::two_digits(scale), at, snapper)
}

/// Takes the presses from the tools while a part is held.
pub(super) fn claim_presses(
    mut pointer: ResMut<Pointer>,
    mut placing: ResMut<Placing>,
    mut is_pressed: Local<bool>,
) {
    for event in pointer.claim(&mut is_pressed, |_| placing.held.is_some()) {
        match event {
            PointerEvent::Press(at) | PointerEvent::Drag(at) => placing.carried_to = Some(at),
            PointerEvent::Release(at) => {
                (placing.carried_to, placing.is_dropped) = (Some(at), true)
            }
            PointerEvent::Cancel => placing.put_back(),
        }
    }
}

/// What is placed arrives selected, with the tool that moves it.
pub(super) fn place(
    snapper: Snapper,
    pointer: Res<Pointer>,
    mut pasted: MessageReader<PartPasted>,
    mut placing: ResMut<Placing>,
    mut toolbox: ResMut<Toolbox>,
    mut edits: ResMut<EditQueue>,
) {
    let mut add = |group: &Group, by: Similarity| {
        edits.end_step();
        edits.add(vec![Edit::AddCopies(group.clone(), vec![by])]);
        toolbox.tool = Tool::Select;
    };
    for PartPasted(part) in pasted.read() {
        let at = pointer.hover.unwrap_or(snapper.view.viewport.center());
        add(&part.group, placement(&part.group, 1.0, at, &snapper));
    }
    if placing.is_dropped {
        // A part that is let go over a panel goes back to the palette.
        let at = placing.carried_to.filter(|&at| snapper.view.viewport.contains(at));
        if let Some((part, at)) = placing.held.as_ref().zip(at) {
            add(&part.group, placement_to_suit(part, at, &snapper));
        }
        placing.put_back();
    }
}

pub(super) fn put_back(mut placing: ResMut<Placing>) {
    placing.put_back();
}

pub(super) fn draw(
    snapper: Snapper,
    pointer: Res<Pointer>,
    placing: Res<Placing>,
    mut canvas: ResMut<Canvas>,
) {
    let at = placing.carried_to.or(pointer.hover).filter(|&at| snapper.view.viewport.contains(at));
    if let Some((part, at)) = placing.held.as_ref().zip(at) {
        let placement = placement_to_suit(part, at, &snapper);
        outline::preview(&mut canvas, &snapper.view.lens, &part.group, &[placement]);
    }
}
