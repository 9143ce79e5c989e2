//! The select tool: pick, move, drag handles, and throw.

use std::collections::VecDeque;

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    Tool, Toolbox,
    pick::{Picker, REACH},
    pointer::{Pointer, Stroke},
    readout,
    reshape::{self, Handle},
    selection::{BodyParts, Selection},
    snap::Snapper,
    spawner::THROW_SECONDS,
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
const LEAST_DRAG: f32 = 4.0;
/// An aim's handle is at least this far from its owner's rim, in points.
const LEAST_ARM: f32 = 30.0;
/// A fixture's handles keep this far from its middle, in points, so that a small one can be moved.
const LEAST_SPREAD: f32 = 26.0;
/// A throw has the pointer's mean velocity over this many seconds.
const FLICK_SECONDS: f64 = 0.08;

#[derive(Resource, Default)]
pub(super) struct Grab(Option<Hold>);

struct Hold {
    grip: Grip,
    from: Vec2,
    to: Vec2,
    has_moved: bool,
    /// The selection as it was at the press.
    fixtures: Vec<(FixtureId, Fixture)>,
    bodies: Vec<Body>,
    /// When the pointer was where.
    trail: VecDeque<(f64, DVec2)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Whole,
    /// With the way from where it is drawn to the place that it stands for, in points.
    Handle(Handle, Vec2),
    Velocity,
    Band,
}

#[derive(SystemParam)]
pub(super) struct Hand<'w, 's> {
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

pub(super) fn run(mut hand: Hand, mut grab: ResMut<Grab>) {
    let mut has_news = false;
    for stroke in hand.pointer.strokes.clone() {
        match (stroke, &mut grab.0) {
            (Stroke::Press(at), _) => grab.0 = Some(hand.take_hold(at)),
            (Stroke::Drag(at) | Stroke::Release(at), Some(hold)) => {
                (hold.to, has_news) = (at, true);
                hold.has_moved |= at.distance(hold.from) > LEAST_DRAG;
                if matches!(stroke, Stroke::Release(_)) {
                    hand.follow(hold);
                    grab.0 = None;
                }
            }
            _ => grab.0 = None,
        }
    }
    // A held body would otherwise fall while the pointer rests.
    let is_due = |hold: &&mut Hold| {
        has_news || (!hand.playback.paused && hold.grip == Grip::Whole && !hold.bodies.is_empty())
    };
    if let Some(hold) = grab.0.as_mut().filter(is_due) {
        hand.follow(hold);
    }
}

impl Hand<'_, '_> {
    fn take_hold(&mut self, at: Vec2) -> Hold {
        let lens = self.snapper.view.lens;
        let handles = handles(&self.selection, &lens, self.playback.paused).into_iter();
        let nearest = handles
            .map(|(grip, place)| (grip, lens.screen(place).distance(at)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let grip = nearest
            .filter(|&(_, distance)| distance < REACH + 2.0)
            .map_or_else(|| self.select(at), |(grip, _)| grip);
        self.selection.refresh(&self.bodies, &self.fixtures);
        let (fixtures, bodies) = (self.selection.fixtures.clone(), self.selection.bodies.iter());
        let bodies = bodies.map(|(_, body)| body.clone()).collect();
        let trail = [(self.time.elapsed_secs_f64(), lens.world(at))].into();
        Hold { grip, from: at, to: at, has_moved: false, fixtures, bodies, trail }
    }

    fn select(&mut self, at: Vec2) -> Grip {
        let (picked, items) = (self.picker.at(at), &mut self.selection.items);
        let was_selected = picked.is_some_and(|item| items.contains(&item));
        match (picked, self.pointer.is_shift_down) {
            (Some(item), true) if was_selected => drop(items.remove(&item)),
            (_, true) => items.extend(picked),
            (_, false) if was_selected => {}
            (_, false) => *items = picked.into_iter().collect(),
        }
        if picked.is_some() { Grip::Whole } else { Grip::Band }
    }

    fn follow(&mut self, hold: &mut Hold) {
        if !hold.has_moved {
            return;
        }
        let lens = self.snapper.view.lens;
        match hold.grip {
            Grip::Band => {
                let before = hold.fixtures.iter().map(|&(id, _)| Item::Fixture(id));
                let before = before.chain(hold.bodies.iter().map(|body| Item::Body(body.id)));
                let area = Bounds::between(lens.world(hold.from), lens.world(hold.to));
                self.selection.items = before.chain(self.picker.within(area)).collect();
            }
            Grip::Velocity => {
                let aimed = |(_, body): &(Entity, Body)| {
                    let velocity = self.snapper.offset(lens.world(hold.to) - body.motion.position)
                        / THROW_SECONDS;
                    Body { motion: Motion { velocity, ..body.motion }, ..body.clone() }
                };
                let bodies = self.selection.bodies.iter().map(aimed).collect();
                self.edits.push(Edit::ChangeBodies(bodies));
            }
            Grip::Handle(handle, shift) => self.change_fixtures(hold, |snapper, id, fixture| {
                let at = hold.to + shift;
                let to = match (handle, reshape::anchor(fixture, handle)) {
                    (Handle::Radius, Some(center)) => {
                        center + DVec2::X * snapper.length(center.distance(snapper.free(at)))
                    }
                    (_, Some(anchor)) => snapper.end(anchor, at, Some(id)),
                    (Handle::Aim, None) => snapper.free(at),
                    (_, None) => snapper.point(at, Some(id)),
                };
                reshape::with_handle(fixture, handle, to)
            }),
            Grip::Whole => {
                let offset = self.snapper.free(hold.to) - self.snapper.free(hold.from);
                self.change_fixtures(hold, |snapper, _, fixture| {
                    Some(reshape::shifted(fixture, snapper.offset(offset), &snapper.settings))
                });
                self.carry_bodies(hold, offset);
            }
        }
    }

    /// Changes each from what it was at the press, apart from what has run on since.
    fn change_fixtures(
        &mut self,
        hold: &Hold,
        change: impl Fn(&Snapper, FixtureId, &Fixture) -> Option<Fixture>,
    ) {
        let changed = self.selection.fixtures.iter().filter_map(|(id, live)| {
            let index = hold.fixtures.binary_search_by_key(id, |&(id, _)| id).ok()?;
            let first = hold.fixtures[index].1.clone().with_progress_of(Some(live));
            change(&self.snapper, *id, &first).filter(|new| new != live).map(|new| (*id, new))
        });
        let changed: Vec<_> = changed.collect();
        if !changed.is_empty() {
            self.edits.push(Edit::ChangeFixtures(changed));
        }
    }

    /// In play they take the pointer's velocity, and so are thrown when let go.
    fn carry_bodies(&mut self, hold: &mut Hold, offset: DVec2) {
        if hold.bodies.is_empty() {
            return;
        }
        let (now, place) = (self.time.elapsed_secs_f64(), self.snapper.view.lens.world(hold.to));
        while hold.trail.get(1).is_some_and(|&(time, _)| now - time >= FLICK_SECONDS) {
            hold.trail.pop_front();
        }
        let flick = (place - hold.trail[0].1) / (now - hold.trail[0].0).max(FLICK_SECONDS);
        hold.trail.push_back((now, place));
        let carried = |body: &Body| {
            let position = body.motion.position + offset;
            let motion = match self.playback.paused {
                true => Motion { position: self.snapper.offset(position), ..body.motion },
                false => Motion::new(position, flick),
            };
            Body { motion, ..body.clone() }
        };
        self.edits.push(Edit::ChangeBodies(hold.bodies.iter().map(carried).collect()));
    }
}

fn handles(selection: &Selection, lens: &Lens, is_paused: bool) -> Vec<(Grip, DVec2)> {
    if let Some(body) = selection.lone_body().filter(|_| is_paused) {
        let least = body.kind.hitbox.shape().inradius() + lens.metres(0.5 * LEAST_ARM);
        let arm = body.motion.velocity.normalize_or(DVec2::X)
            * (body.motion.velocity.length() * THROW_SECONDS).max(least);
        return vec![(Grip::Velocity, body.motion.position + arm)];
    }
    selection.lone_fixture().map(|(_, it)| fixture_handles(it, lens)).unwrap_or_default()
}

/// Those of a small fixture stand off from it. At their true places they would cover it.
fn fixture_handles(fixture: &Fixture, lens: &Lens) -> Vec<(Grip, DVec2)> {
    let mut handles = reshape::handles(fixture, lens.metres(LEAST_ARM));
    let spread = lens.metres(LEAST_SPREAD);
    let is_emitter = matches!(fixture, Fixture::Emitter(_));
    let small = Some(reshape::bounds(fixture))
        .filter(|bounds| !is_emitter && bounds.size().max_element() < 2.0 * spread);
    handles.retain(|(handle, _)| small.is_none() || *handle != Handle::Pivot);
    let drawn = |(handle, place): (Handle, DVec2)| {
        let shown = small.map_or(place, |bounds| {
            let way = place - bounds.center();
            bounds.center() + way.normalize_or(DVec2::Y) * way.length().max(spread)
        });
        (Grip::Handle(handle, lens.screen(place) - lens.screen(shown)), shown)
    };
    handles.into_iter().map(drawn).collect()
}

pub(super) fn draw(
    view: Res<Viewpoint>,
    playback: Res<Playback>,
    toolbox: Res<Toolbox>,
    grab: Res<Grab>,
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
    let Some(hold) = grab.0.as_ref().filter(|hold| hold.has_moved) else { return };
    let caption = match (hold.grip, selection.lone_fixture(), selection.lone_body()) {
        (Grip::Handle(..), Some((_, fixture)), _) => readout::of_fixture(fixture),
        (Grip::Velocity, _, Some(body)) => readout::speed(body.motion.velocity.length()),
        (Grip::Band, ..) => {
            let band = Rect::from_corners(hold.from, hold.to);
            canvas.rectangle(band, faded(colors().accent, 0.04));
            return canvas.frame(band, 1.0, colors().accent);
        }
        _ => return,
    };
    readout::above(&mut canvas, hold.to, caption);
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
