//! New gates and switches, and the link between them, as plain functions.

use crate::app::edit::free_switch_name;
use crate::physics::{Gate, WallDefinition, geometry::Bounds};
use crate::scene::Switch;

/// A new gate is closed for this many seconds, and then open for as many, in turn.
pub(crate) const WAIT: f64 = 2.0;

pub(crate) fn timed() -> Box<Gate> {
    Box::new(Gate::repeating(WAIT, 2.0 * WAIT, 2.0 * WAIT).at(0.0))
}

/// A gate that opens as soon as this switch is set, and stays open.
pub(crate) fn switched(name: &str) -> Box<Gate> {
    Box::new(Gate::opened_by(name).at(0.0))
}

/// Makes `wall` a gate of this switch, or a plain wall if it is one already.
pub(super) fn toggle_link(wall: &mut WallDefinition, switch: &Switch) {
    let was_linked = wall.gate.take().is_some_and(|it| it.opened_by.as_ref() == Some(&switch.name));
    wall.gate = (!was_linked).then(|| switched(&switch.name));
}

/// A switch with the first name that is not `taken`.
pub(super) fn new_switch(region: Bounds, taken: &[&str]) -> Switch {
    let name = free_switch_name(|name| taken.contains(&name));
    Switch { name, region, needs: 1, entered: Vec::new() }
}
