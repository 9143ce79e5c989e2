//! The mechanism tool makes hinged walls, gates, switches and portals. Its ropes are in `tie`.
//!
//! A drag draws a new one. A click acts on the wall under it, or on the selected switch or portal.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    Mechanism, Tool, Toolbox, gates,
    hinges::Loads,
    pick::{Picker, REACH},
    pointer::{CLICK_TOLERANCE, Pointer, PointerEvent},
    portals::Mouths,
    readout,
    selection::{Selection, highlight_fixture},
    sketch::CLICKED_HALF_SIDE,
    snap::Snapper,
};
use crate::app::{
    edit::{Edit, Item, similarity::round_off},
    language::tr,
    session::{EditQueue, Notices, Tone},
    view::{
        canvas::Canvas,
        hinges,
        palette::{colors, faded},
        portals, switches, walls,
    },
};
use crate::physics::{Gate, Portal, WallDefinition, WallShape, geometry::Bounds};
use crate::scene::{
    Switch,
    fixture::{Fixture, FixtureId},
};

/// Where the pointer was pressed, and where it is now.
#[derive(Resource, Default)]
pub(super) struct Gesture(Option<[Vec2; 2]>);

/// What a gesture does when it ends.
enum Outcome {
    Add(Fixture),
    /// Changes a fixture, and selects it.
    Change(FixtureId, Fixture),
    /// Links a wall to a switch, or unlinks it. The switch is selected, for its next gate.
    Link {
        switch: (FixtureId, Switch),
        wall: (FixtureId, Fixture),
    },
    Select(FixtureId, Fixture),
}

#[derive(SystemParam)]
pub(super) struct MechanismTool<'w, 's> {
    toolbox: Res<'w, Toolbox>,
    pointer: Res<'w, Pointer>,
    picker: Picker<'w, 's>,
    snapper: Snapper<'w, 's>,
    loads: Loads<'w, 's>,
    mouths: Mouths<'w>,
    switches: Query<'w, 's, &'static Switch>,
    gates: Query<'w, 's, &'static Gate>,
    portals: Query<'w, 's, &'static Portal>,
}

impl MechanismTool<'_, '_> {
    fn outcome(&self, [from, to]: [Vec2; 2], selection: &Selection) -> Option<Outcome> {
        let mechanism = self.toolbox.mechanism;
        if mechanism == Mechanism::Switch {
            return self.switch([from, to], selection);
        }
        if from.distance(to) > CLICK_TOLERANCE {
            let start = self.snapper.point(from, None);
            let ends = [start, Some(self.snapper.end(start, to, None)).filter(|&it| it != start)?];
            return Some(Outcome::Add(match mechanism {
                Mechanism::Hinge => Fixture::Wall(self.loads.seesaw(ends)),
                Mechanism::Gate => Fixture::Wall(WallDefinition {
                    gate: Some(gates::timed()),
                    ..WallDefinition::line(ends[0], ends[1])
                }),
                _ => Fixture::Portal(self.mouths.portal(ends)),
            }));
        }
        Some(match (mechanism, self.picker.fixture_at(to)) {
            (Mechanism::Hinge, Some((id, Fixture::Wall(mut wall)))) => {
                let pivot = self.pivot(&wall.shape_at(0.0), to);
                self.loads.hinge(&mut wall, pivot);
                Outcome::Change(id, Fixture::Wall(wall))
            }
            (Mechanism::Gate, Some((id, Fixture::Wall(wall)))) if wall.gate.is_none() => {
                let gate = Some(gates::timed());
                Outcome::Change(id, Fixture::Wall(WallDefinition { gate, ..wall }))
            }
            (Mechanism::Gate, Some((id, it @ Fixture::Wall(_))))
            | (Mechanism::Portal, Some((id, it @ Fixture::Portal(_)))) => Outcome::Select(id, it),
            (Mechanism::Portal, _) => {
                let &(id, Fixture::Portal(portal)) = selection.lone_fixture()? else { return None };
                let exit = self.mouths.exit(portal.to, self.snapper.point(to, None));
                Outcome::Change(id, Fixture::Portal(Portal::new(portal.from, exit)))
            }
            _ => return None,
        })
    }

    /// A drag from a switch to a wall links them, as does a click on a wall while a switch is selected.
    fn switch(&self, [from, to]: [Vec2; 2], selection: &Selection) -> Option<Outcome> {
        let is_click = from.distance(to) <= CLICK_TOLERANCE;
        let as_switch = |found| match found {
            Some((id, Fixture::Switch(switch))) => Some((id, switch)),
            _ => None,
        };
        let pressed = as_switch(self.picker.fixture_at(from));
        let selected = as_switch(selection.lone_fixture().filter(|_| is_click).cloned());
        match (pressed.clone().or(selected), self.picker.fixture_at(to)) {
            (Some(switch), Some((id, Fixture::Wall(mut wall)))) => {
                gates::toggle_link(&mut wall, &switch.1);
                return Some(Outcome::Link { switch, wall: (id, Fixture::Wall(wall)) });
            }
            _ if let Some((id, switch)) = pressed => {
                return Some(Outcome::Select(id, Fixture::Switch(switch)));
            }
            _ => {}
        }
        let start = self.snapper.point(from, None);
        let half = self.snapper.length(self.snapper.view.lens.metres(CLICKED_HALF_SIDE));
        let region = match is_click {
            true => Bounds::between(round_off(start - half), round_off(start + half)),
            false => Bounds::between(start, self.snapper.point(to, None)),
        };
        // A gate that has lost its switch must not be taken over by the next one unasked.
        let awaited = self.gates.iter().filter_map(|gate| gate.opened_by.as_deref());
        let taken = Vec::from_iter(self.switches.iter().map(|it| &*it.name).chain(awaited));
        (region.size().min_element() > 0.0)
            .then(|| Outcome::Add(Fixture::Switch(gates::new_switch(region, &taken))))
    }

    /// The wall's centre or corner if one is near the pointer, or else the place under it.
    fn pivot(&self, shape: &WallShape, at: Vec2) -> DVec2 {
        let corners: &[DVec2] = match shape {
            WallShape::Polyline { points, .. } => points,
            // A ring is picked by its rim, but turns about its centre.
            WallShape::Circle { center, arc: None, .. } => return *center,
            WallShape::Circle { .. } => &[],
        };
        let distance = |place: &DVec2| self.snapper.view.lens.screen(*place).distance(at);
        let places = corners.iter().copied().chain([shape.center()]);
        (places.filter(|place| distance(place) < 2.0 * REACH))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or_else(|| self.snapper.point(at, None))
    }
}

pub(super) fn run(
    tool: MechanismTool,
    mut gesture: ResMut<Gesture>,
    mut selection: ResMut<Selection>,
    mut edits: ResMut<EditQueue>,
    mut notices: ResMut<Notices>,
) {
    for &stroke in tool.pointer.events.iter().filter(|_| !tool.toolbox.mechanism.is_rope()) {
        gesture.0 = match (stroke, gesture.0) {
            (PointerEvent::Press(at), _) => Some([at; 2]),
            (PointerEvent::Drag(to), Some([from, _])) => Some([from, to]),
            (PointerEvent::Release(to), Some([from, _])) => {
                let outcome = tool.outcome([from, to], &selection);
                let mut select = |id| selection.items = [Item::Fixture(id)].into();
                match outcome {
                    Some(Outcome::Add(new)) => edits.add(vec![Edit::Add(vec![new])]),
                    Some(Outcome::Change(id, changed)) => {
                        edits.push(Edit::ChangeFixtures(vec![(id, changed)]));
                        select(id);
                    }
                    Some(Outcome::Link { switch, wall }) => {
                        edits.push(Edit::ChangeFixtures(vec![wall]));
                        select(switch.0);
                    }
                    Some(Outcome::Select(id, _)) => select(id),
                    None => notices.tell(Tone::News, tool.toolbox.hint().tip()),
                }
                None
            }
            _ => None,
        };
    }
}

/// Shows what a release or a click would do, and warns of a selected portal that cannot work.
pub(super) fn draw(
    tool: MechanismTool,
    gesture: Res<Gesture>,
    selection: Res<Selection>,
    mut canvas: ResMut<Canvas>,
) {
    let (canvas, lens) = (&mut *canvas, &tool.snapper.view.lens);
    if let Some((_, Fixture::Portal(portal))) = selection.lone_fixture() {
        for [a, b] in [portal.from, portal.to].into_iter().filter(|it| !tool.mouths.has_room(*it)) {
            canvas.label(lens.screen(a.midpoint(b)), tr!("label-no-room"), colors().warning);
        }
    }
    let is_chosen = tool.toolbox.tool == Tool::Mechanism && !tool.toolbox.mechanism.is_rope();
    let ends = gesture.0.or(tool.pointer.hover.map(|at| [at; 2])).filter(|_| is_chosen);
    let Some(ends @ [from, to]) = ends else { return };
    let (width, faint) = (walls::width(lens, &tool.snapper.settings), faded(colors().accent, 0.2));
    match tool.outcome(ends, &selection) {
        Some(Outcome::Add(new)) if gesture.0.is_some() => {
            match &new {
                Fixture::Wall(wall) if let Some(motion) = wall.motion => {
                    walls::stroke(canvas, lens, &wall.shape, width, colors().hinge);
                    hinges::axle(canvas, lens.screen(motion.pivot), width);
                }
                Fixture::Wall(wall) => {
                    walls::stroke(canvas, lens, &wall.shape, width, colors().gate)
                }
                Fixture::Switch(switch) => switches::switch(canvas, lens, switch),
                Fixture::Portal(portal) => {
                    let color = portals::color(tool.portals.count());
                    portals::portal(canvas, lens, portal, width, color)
                }
                _ => {}
            }
            readout::above(canvas, to, readout::of_fixture(&new));
        }
        Some(Outcome::Change(_, Fixture::Portal(Portal { to: [a, b], .. }))) => {
            canvas.line(lens.screen(a), lens.screen(b), 3.0 * width, faint)
        }
        Some(Outcome::Change(_, fixture) | Outcome::Select(_, fixture)) => {
            highlight_fixture(canvas, lens, &fixture, 0.0, faint);
            match &fixture {
                Fixture::Wall(WallDefinition { motion: Some(motion), .. })
                    if tool.toolbox.mechanism == Mechanism::Hinge =>
                {
                    hinges::axle(canvas, lens.screen(motion.pivot), width)
                }
                Fixture::Switch(switch) => switches::link(canvas, lens, switch, to, colors().gate),
                _ => {}
            }
        }
        Some(Outcome::Link { switch, wall }) => {
            highlight_fixture(canvas, lens, &wall.1, 0.0, faint);
            switches::link(canvas, lens, &switch.1, to, colors().gate);
        }
        Some(Outcome::Add(_)) | None => {
            canvas.circle(lens.screen(tool.snapper.point(from, None)), 4.0, 1.5, colors().accent)
        }
    }
}
