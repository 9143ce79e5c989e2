//! New gates and switches, and the link between them, as plain functions.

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

/// A switch with the first name that is not `taken`: A to Z, then A2 to Z2, and so on.
pub(super) fn new_switch(region: Bounds, taken: &[&str]) -> Switch {
    let suffixes = (1u32..).map(|round| if round > 1 { round.to_string() } else { String::new() });
    let mut names =
        suffixes.flat_map(|end| ('A'..='Z').map(move |letter| format!("{letter}{end}")));
    let name = names.find(|name| !taken.contains(&&**name)).unwrap_or_default();
    Switch { name, region, needs: 1, entered: Vec::new() }
}
