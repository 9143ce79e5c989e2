//! The select tool picks, moves and throws things, and drags their handles.

use std::collections::VecDeque;

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    Tool, Toolbox,
    pick::{Picker, REACH},
    pointer::{Pointer, PointerEvent, THROW_SECONDS},
    readout,
    reshape::{self, Handle},
    selection::{BodyParts, Selection},
    snap::Snapper,
};
use crate::app::{
    edit::{Edit, Item},
    session::{EditQueue, playback::Playback},
    view::{
        camera::{Lens, Viewpoint},
        canvas::Canvas,
        palette::{colors, faded},
    },
};
use crate::physics::{Motion, geometry::Bounds};
use crate::scene::{
    Body,
    fixture::{Fixture, FixtureId, FixtureParts},
};

/// A press that moves less than this, in points, only selects.
const MIN_DRAG: f32 = 4.0;
/// A velocity's handle is at least this far from its body or emitter, in points.
const MIN_ARM: f32 = 30.0;
/// Handles keep this far from a fixture's centre, in points, so that a small fixture can be moved.
const MIN_HANDLE_DISTANCE: f32 = 26.0;
/// A throw has the pointer's mean velocity over this many seconds.
const FLICK_SECONDS: f64 = 0.08;

#[derive(Resource, Default)]
pub(super) struct ActiveDrag(Option<Drag>);

struct Drag {
    target: DragTarget,
    from: Vec2,
    to: Vec2,
    has_moved: bool,
    /// The selection as it was at the press.
    fixtures: Vec<(FixtureId, Fixture)>,
    bodies: Vec<Body>,
    /// The pointer's recent times and positions, which give a throw its velocity.
    trail: VecDeque<(f64, DVec2)>,
}

#[derive(Clone, Copy, PartialEq)]
enum DragTarget {
    Whole,
    /// The offset leads from where the handle is drawn to the point that it moves, in points.
    Handle(Handle, Vec2),
    Velocity,
    Marquee,
}

#[derive(SystemParam)]
pub(super) struct SelectTool<'w, 's> {
    pointer: Res<'w, Pointer>,
    playback: Res<'w, Playback>,
    time: Res<'w, Time<Real>>,
    picker: Picker<'w, 's>,
    snapper: Snapper<'w, 's>,
    bodies: Query<'w, 's, BodyParts>,
    fixtures: Query<'w, 's, (&'static FixtureId, FixtureParts)>,
    selection: ResMut<'w, Selection>,
    edits: ResMut<'w, EditQueue>,
}

pub(super) fn run(mut tool: SelectTool, mut active: ResMut<ActiveDrag>) {
    let mut has_input = false;
    for stroke in tool.pointer.events.clone() {
        match (stroke, &mut active.0) {
            (PointerEvent::Press(at), _) => active.0 = Some(tool.begin_drag(at)),
            (PointerEvent::Drag(at) | PointerEvent::Release(at), Some(drag)) => {
                (drag.to, has_input) = (at, true);
                drag.has_moved |= at.distance(drag.from) > MIN_DRAG;
                if matches!(stroke, PointerEvent::Release(_)) {
                    tool.apply(drag);
                    active.0 = None;
                }
            }
            _ => active.0 = None,
        }
    }
    // A held body would otherwise fall while the pointer rests.
    let is_due = |drag: &&mut Drag| {
        has_input
            || (!tool.playback.paused
                && drag.target == DragTarget::Whole
                && !drag.bodies.is_empty())
    };
    if let Some(drag) = active.0.as_mut().filter(is_due) {
        tool.apply(drag);
    }
}

impl SelectTool<'_, '_> {
    fn begin_drag(&mut self, at: Vec2) -> Drag {
        let lens = self.snapper.view.lens;
        let handles = handles(&self.selection, &lens, self.playback.paused).into_iter();
        let nearest = handles
            .map(|(target, place)| (target, lens.screen(place).distance(at)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let target = nearest
            .filter(|&(_, distance)| distance < REACH + 2.0)
            .map_or_else(|| self.select(at), |(target, _)| target);
        self.selection.refresh(&self.bodies, &self.fixtures);
        let (fixtures, bodies) = (self.selection.fixtures.clone(), self.selection.bodies.iter());
        let bodies = bodies.map(|(_, body)| body.clone()).collect();
        let trail = [(self.time.elapsed_secs_f64(), lens.world(at))].into();
        Drag { target, from: at, to: at, has_moved: false, fixtures, bodies, trail }
    }

    fn select(&mut self, at: Vec2) -> DragTarget {
        let (picked, items) = (self.picker.at(at), &mut self.selection.items);
        let was_selected = picked.is_some_and(|item| items.contains(&item));
        match (picked, self.pointer.is_shift_down) {
            (Some(item), true) if was_selected => drop(items.remove(&item)),
            (_, true) => items.extend(picked),
            (_, false) if was_selected => {}
            (_, false) => *items = picked.into_iter().collect(),
        }
        if picked.is_some() { DragTarget::Whole } else { DragTarget::Marquee }
    }

    fn apply(&mut self, drag: &mut Drag) {
        if !drag.has_moved {
            return;
        }
        let lens = self.snapper.view.lens;
        match drag.target {
            DragTarget::Marquee => {
                let before = drag.fixtures.iter().map(|&(id, _)| Item::Fixture(id));
                let before = before.chain(drag.bodies.iter().map(|body| Item::Body(body.id)));
                let area = Bounds::between(lens.world(drag.from), lens.world(drag.to));
                self.selection.items = before.chain(self.picker.within(area)).collect();
            }
            DragTarget::Velocity => {
                let aimed = |(_, body): &(Entity, Body)| {
                    let velocity = self.snapper.offset(lens.world(drag.to) - body.motion.position)
                        / THROW_SECONDS;
                    Body { motion: Motion { velocity, ..body.motion }, ..body.clone() }
                };
                let bodies = self.selection.bodies.iter().map(aimed).collect();
                self.edits.push(Edit::ChangeBodies(bodies));
            }
            DragTarget::Handle(handle, shift) => {
                self.change_fixtures(drag, |snapper, id, fixture| {
                    let at = drag.to + shift;
                    let to = match (handle, reshape::anchor(fixture, handle)) {
                        (Handle::Radius, Some(center)) => {
                            center + DVec2::X * snapper.length(center.distance(snapper.free(at)))
                        }
                        (_, Some(anchor)) => snapper.end(anchor, at, Some(id)),
                        (Handle::Aim, None) => snapper.free(at),
                        (_, None) => snapper.point(at, Some(id)),
                    };
                    reshape::with_handle(fixture, handle, to)
                })
            }
            DragTarget::Whole => {
                let offset = self.snapper.free(drag.to) - self.snapper.free(drag.from);
                self.change_fixtures(drag, |snapper, _, fixture| {
                    Some(reshape::shifted(fixture, snapper.offset(offset), &snapper.settings))
                });
                self.move_bodies(drag, offset);
            }
        }
    }

    /// Changes each fixture from its state at the press, but keeps its progress since then.
    fn change_fixtures(
        &mut self,
        drag: &Drag,
        change: impl Fn(&Snapper, FixtureId, &Fixture) -> Option<Fixture>,
    ) {
        let changed = self.selection.fixtures.iter().filter_map(|(id, live)| {
            let index = drag.fixtures.binary_search_by_key(id, |&(id, _)| id).ok()?;
            let first = drag.fixtures[index].1.clone().with_progress_of(Some(live));
            change(&self.snapper, *id, &first).filter(|new| new != live).map(|new| (*id, new))
        });
        let changed: Vec<_> = changed.collect();
        if !changed.is_empty() {
            self.edits.push(Edit::ChangeFixtures(changed));
        }
    }

    /// While time runs, the bodies take the pointer's velocity, so a release throws them.
    fn move_bodies(&mut self, drag: &mut Drag, offset: DVec2) {
        if drag.bodies.is_empty() {
            return;
        }
        let (now, place) = (self.time.elapsed_secs_f64(), self.snapper.view.lens.world(drag.to));
        while drag.trail.get(1).is_some_and(|&(time, _)| now - time >= FLICK_SECONDS) {
            drag.trail.pop_front();
        }
        let flick = (place - drag.trail[0].1) / (now - drag.trail[0].0).max(FLICK_SECONDS);
        drag.trail.push_back((now, place));
        let carried = |body: &Body| {
            let position = body.motion.position + offset;
            let motion = match self.playback.paused {
                true => Motion { position: self.snapper.offset(position), ..body.motion },
                false => Motion::new(position, flick),
            };
            Body { motion, ..body.clone() }
        };
        self.edits.push(Edit::ChangeBodies(drag.bodies.iter().map(carried).collect()));
    }
}

fn handles(selection: &Selection, lens: &Lens, is_paused: bool) -> Vec<(DragTarget, DVec2)> {
    if let Some(body) = selection.lone_body().filter(|_| is_paused) {
        let least = body.kind.hitbox.shape().inradius() + lens.metres(0.5 * MIN_ARM);
        let arm = body.motion.velocity.normalize_or(DVec2::X)
            * (body.motion.velocity.length() * THROW_SECONDS).max(least);
        return vec![(DragTarget::Velocity, body.motion.position + arm)];
    }
    selection.lone_fixture().map(|(_, it)| fixture_handles(it, lens)).unwrap_or_default()
}

/// The handles of a small fixture are moved outward, because they would otherwise cover it.
fn fixture_handles(fixture: &Fixture, lens: &Lens) -> Vec<(DragTarget, DVec2)> {
    let mut handles = reshape::handles(fixture, lens.metres(MIN_ARM));
    let spread = lens.metres(MIN_HANDLE_DISTANCE);
    let is_emitter = matches!(fixture, Fixture::Emitter(_));
    let small = Some(reshape::bounds(fixture))
        .filter(|bounds| !is_emitter && bounds.size().max_element() < 2.0 * spread);
    handles.retain(|(handle, _)| small.is_none() || *handle != Handle::Pivot);
    let drawn = |(handle, place): (Handle, DVec2)| {
        let shown = small.map_or(place, |bounds| {
            let offset = place - bounds.center();
            bounds.center() + offset.normalize_or(DVec2::Y) * offset.length().max(spread)
        });
        (DragTarget::Handle(handle, lens.screen(place) - lens.screen(shown)), shown)
    };
    handles.into_iter().map(drawn).collect()
}

pub(super) fn draw(
    view: Res<Viewpoint>,
    playback: Res<Playback>,
    toolbox: Res<Toolbox>,
    active: Res<ActiveDrag>,
    selection: Res<Selection>,
    mut canvas: ResMut<Canvas>,
) {
    if toolbox.tool != Tool::Select {
        return;
    }
    for (_, place) in handles(&selection, &view.lens, playback.paused) {
        if let Some(body) = selection.lone_body().filter(|body| body.motion.velocity != DVec2::ZERO)
        {
            let from = view.lens.screen(body.motion.position);
            canvas.arrow(from, view.lens.screen(place), 2.0, colors().velocity);
        }
        canvas.handle(view.lens.screen(place));
    }
    let Some(drag) = active.0.as_ref().filter(|drag| drag.has_moved) else { return };
    let caption = match (drag.target, selection.lone_fixture(), selection.lone_body()) {
        (DragTarget::Handle(..), Some((_, fixture)), _) => readout::of_fixture(fixture),
        (DragTarget::Velocity, _, Some(body)) => readout::speed(body.motion.velocity.length()),
        (DragTarget::Marquee, ..) => {
            let marquee = Rect::from_corners(drag.from, drag.to);
            canvas.rectangle(marquee, faded(colors().accent, 0.04));
            return canvas.frame(marquee, 1.0, colors().accent);
        }
        _ => return,
    };
    readout::above(&mut canvas, drag.to, caption);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::{Wall, WallDefinition};

    #[test]
    fn no_handle_is_within_reach_of_a_press_on_a_small_wall() {
        // This lens shows a metre as a point.
        let (lens, center) = (Lens::default(), DVec2::new(40.0, 70.0));
        for half in [2.0, 6.0, 12.0] {
            let walls = [
                Wall::circle(center, half),
                Wall::rectangle(center, DVec2::splat(2.0 * half)),
                Wall::line(center - DVec2::X * half, center + DVec2::X * half),
            ];
            for wall in walls {
                let handles =
                    fixture_handles(&Fixture::Wall(WallDefinition::new(wall.shape)), &lens);
                let gaps = handles.iter().map(|(_, place)| place.distance(center) - half);
                assert!(gaps.reduce(f64::min).unwrap() > f64::from(REACH + 2.0), "{half}");
            }
        }
    }
}
