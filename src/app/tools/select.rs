//! The select tool picks, moves and throws things, and drags their handles.

use std::collections::VecDeque;

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};
use bevy_egui::EguiContexts;

use super::{
    Tool, Toolbox, grips,
    handles::{self, DragTarget},
    pick::Picker,
    pointer::{Pointer, PointerEvent, THROW_SECONDS},
    readout,
    reshape::{self, Handle},
    selection::{BodyParts, Selection},
    snap::Snapper,
};
use crate::app::{
    edit::{Edge, Edit, Item, Similarity, Travel},
    language::{rounded, tr},
    session::{EditQueue, playback::Playback},
    view::{
        camera::Viewpoint,
        canvas::Canvas,
        palette::{colors, faded},
    },
};
use crate::physics::{Motion, WorldSettings, geometry::Bounds};
use crate::scene::{
    Body,
    fixture::{Fixture, FixtureId, FixtureParts},
};

/// A press that moves less than this, in points, only selects.
const MIN_DRAG: f32 = 4.0;
/// A throw has the pointer's mean velocity over this many seconds.
const FLICK_SECONDS: f64 = 0.08;
/// A drag scrolls a tall arena by this many points a second for each point that it is past the view's
/// edge, up to the second number.
const SCROLL_RATE: f32 = 10.0;
const FASTEST_SCROLL: f32 = 600.0;
/// A drag leaves the arena at least this fraction of its width in height.
const LOWEST_ARENA: f64 = 0.2;

#[derive(Resource, Default)]
pub(super) struct ActiveDrag(Option<Drag>);

struct Drag {
    target: DragTarget,
    /// The press on the screen, and in the world, which may scroll under it.
    from: Vec2,
    origin: DVec2,
    to: Vec2,
    has_moved: bool,
    /// Whether the press was on the empty space within a group's frame.
    is_on_frame: bool,
    /// The selection as it was at the press.
    fixtures: Vec<(FixtureId, Fixture)>,
    bodies: Vec<Body>,
    /// The pointer's recent times and positions, which give a throw its velocity.
    trail: VecDeque<(f64, DVec2)>,
    /// Where in the world the pointer was when the drag last took effect.
    reached: DVec2,
    /// The scale or the angle so far.
    caption: String,
}

impl Drag {
    fn edge(&self) -> Option<Edge> {
        if let DragTarget::Edge { edge, .. } = self.target { Some(edge) } else { None }
    }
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
    for stroke in tool.pointer.events.clone() {
        match (stroke, &mut active.0) {
            (PointerEvent::Press(at), _) => active.0 = Some(tool.begin_drag(at)),
            (PointerEvent::Drag(at) | PointerEvent::Release(at), Some(drag)) => {
                drag.to = at;
                drag.has_moved |= at.distance(drag.from) > MIN_DRAG;
                if matches!(stroke, PointerEvent::Release(_)) {
                    if drag.is_on_frame && !drag.has_moved {
                        tool.selection.items.clear();
                    }
                    tool.apply(drag);
                    active.0 = None;
                }
            }
            _ => active.0 = None,
        }
    }
    // A held body would otherwise fall while the pointer rests.
    let is_due = |drag: &&mut Drag| {
        tool.snapper.view.lens.world(drag.to) != drag.reached
            || (!tool.playback.paused
                && drag.target == DragTarget::Whole
                && !drag.bodies.is_empty())
    };
    if let Some(drag) = active.0.as_mut().filter(is_due) {
        tool.apply(drag);
    }
}

/// Scrolls toward a drag that has left the view, and holds the view still while an edge is dragged.
pub(super) fn move_view(active: Res<ActiveDrag>, time: Res<Time>, mut view: ResMut<Viewpoint>) {
    let drag = active.0.as_ref().filter(|drag| drag.has_moved);
    let edge = drag.and_then(Drag::edge);
    view.pin(edge.map(|edge| -edge.side()));
    if let Some(drag) = drag.filter(|_| edge.is_some() || view.scrolls()) {
        let beyond = drag.to.y - drag.to.clamp(view.viewport.min, view.viewport.max).y;
        let speed = (SCROLL_RATE * beyond).clamp(-FASTEST_SCROLL, FASTEST_SCROLL);
        view.scroll(speed * time.delta_secs());
    }
}

impl SelectTool<'_, '_> {
    fn begin_drag(&mut self, at: Vec2) -> Drag {
        let (view, is_adding) = (&*self.snapper.view, self.pointer.is_shift_down);
        let (origin, picked) = (view.lens.world(at), self.picker.at(at));
        let handle = handles::at(&self.selection, view, self.playback.paused, at);
        let anchor = self.picker.anchor_at(at).filter(|_| !is_adding);
        let is_in_frame = handles::frame(&self.selection, &view.lens)
            .is_some_and(|frame| frame.contains(&Bounds::around(origin, DVec2::ZERO)));
        let edge =
            grips::edge_at(&view.lens, &self.snapper.settings, at, picked.is_some() || is_in_frame);
        let mut is_on_frame = false;
        let target = match (handle, edge, anchor) {
            (Some(handle), ..) => handle,
            (_, Some(edge), _) => DragTarget::Edge { edge, least: self.least_height(edge) },
            (.., Some(body)) => {
                self.selection.items = [Item::Body(body)].into();
                DragTarget::Anchor(body)
            }
            _ if is_in_frame && picked.is_none() && !is_adding => {
                is_on_frame = true;
                DragTarget::Whole
            }
            _ => self.select(picked),
        };
        self.selection.refresh(&self.bodies, &self.fixtures);
        Drag {
            target,
            from: at,
            origin,
            to: at,
            has_moved: false,
            is_on_frame,
            fixtures: self.selection.fixtures.clone(),
            bodies: self.selection.bodies.iter().map(|(_, body)| body.clone()).collect(),
            trail: [(self.time.elapsed_secs_f64(), origin)].into(),
            reached: origin,
            caption: String::new(),
        }
    }

    fn select(&mut self, picked: Option<Item>) -> DragTarget {
        let items = &mut self.selection.items;
        let was_selected = picked.is_some_and(|item| items.contains(&item));
        match (picked, self.pointer.is_shift_down) {
            (Some(item), true) if was_selected => drop(items.remove(&item)),
            (_, true) => items.extend(picked),
            (_, false) if was_selected => {}
            (_, false) => *items = picked.into_iter().collect(),
        }
        if picked.is_some() { DragTarget::Whole } else { DragTarget::Marquee }
    }

    fn least_height(&self, edge: Edge) -> f64 {
        let (size, built) = (self.snapper.settings.size, self.picker.built_bounds());
        let furthest = if edge == Edge::Floor { -built.min.y } else { built.max.y };
        (0.5 * size.y + furthest).max(LOWEST_ARENA * size.x).min(size.y)
    }

    fn apply(&mut self, drag: &mut Drag) {
        if !drag.has_moved {
            return;
        }
        let place = self.snapper.view.lens.world(drag.to);
        drag.reached = place;
        match drag.target {
            DragTarget::Marquee => {
                let before = drag.fixtures.iter().map(|&(id, _)| Item::Fixture(id));
                let before = before.chain(drag.bodies.iter().map(|body| Item::Body(body.id)));
                let area = Bounds::between(drag.origin, place);
                self.selection.items = before.chain(self.picker.within(area)).collect();
            }
            DragTarget::Velocity => {
                let aimed = |(_, body): &(Entity, Body)| {
                    let velocity =
                        self.snapper.offset(place - body.motion.position) / THROW_SECONDS;
                    Body { motion: Motion { velocity, ..body.motion }, ..body.clone() }
                };
                let bodies = self.selection.bodies.iter().map(aimed).collect();
                self.edits.push(Edit::ChangeBodies(bodies));
            }
            DragTarget::Anchor(body) => {
                let is_rod = drag.bodies.iter().flat_map(|it| &it.rope).any(|rope| rope.is_rod);
                let anchor = Some(self.snapper.point(drag.to, None));
                self.edits.push(Edit::Tie { body, anchor, is_rod });
            }
            DragTarget::Handle(handle, shift) => {
                let (snapper, at) = (&self.snapper, drag.to + shift);
                let fixtures = self.changed_fixtures(drag, |id, fixture| {
                    let to = match (handle, reshape::anchor(fixture, handle)) {
                        (Handle::Radius, Some(center)) => {
                            center + DVec2::X * snapper.length(center.distance(snapper.free(at)))
                        }
                        (_, Some(anchor)) => snapper.end(anchor, at, Some(id)),
                        (Handle::Aim, None) => snapper.free(at),
                        (_, None) => snapper.point(at, Some(id)),
                    };
                    reshape::with_handle(fixture, handle, to)
                });
                self.change(fixtures, Vec::new());
            }
            DragTarget::Corner { own, opposite } => {
                let diagonal = own - opposite;
                let factor = 1.0 + (place - drag.origin).dot(diagonal) / diagonal.length_squared();
                let factor = self.snapper.factor(factor);
                drag.caption = format!("× {}", rounded(factor, 2));
                self.transform(drag, Similarity::scale(opposite, factor));
            }
            DragTarget::Turn { center } => {
                let [from, to] =
                    [drag.origin, place].map(|it| (it - center).to_angle().to_degrees());
                let degrees = self.snapper.angle(180.0 - (180.0 - to + from).rem_euclid(360.0));
                drag.caption = format!("{}°", rounded(degrees, 0));
                self.transform(drag, Similarity::turn(center, degrees));
            }
            DragTarget::Edge { edge, least } => {
                let before = self.snapper.settings.size.y;
                let height = self.snapper.length(0.5 * before + edge.side() * place.y).max(least);
                if height != before {
                    self.edits.push(Edit::MoveEdge(edge, height));
                }
            }
            DragTarget::Whole => self.carry(drag),
        }
    }

    /// Changes each fixture from its state at the press, but keeps its progress since then.
    fn changed_fixtures(
        &self,
        drag: &Drag,
        change: impl Fn(FixtureId, &Fixture) -> Option<Fixture>,
    ) -> Vec<(FixtureId, Fixture)> {
        let changed = self.selection.fixtures.iter().filter_map(|(id, live)| {
            let index = drag.fixtures.binary_search_by_key(id, |&(id, _)| id).ok()?;
            let first = drag.fixtures[index].1.clone().with_progress_of(Some(live));
            change(*id, &first).filter(|new| new != live).map(|new| (*id, new))
        });
        changed.collect()
    }

    fn change(&mut self, fixtures: Vec<(FixtureId, Fixture)>, bodies: Vec<Body>) {
        if !fixtures.is_empty() || !bodies.is_empty() {
            self.edits.push(Edit::ChangeTogether { fixtures, bodies, travel: Travel::Sweep });
        }
    }

    fn transform(&mut self, drag: &Drag, by: Similarity) {
        let fixtures = self.changed_fixtures(drag, |_, fixture| Some(by.fixture(fixture)));
        self.change(fixtures, drag.bodies.iter().map(|body| by.body(body)).collect());
    }

    /// While time runs, the bodies take the pointer's velocity, so a release throws them.
    fn carry(&mut self, drag: &mut Drag) {
        let (now, place) = (self.time.elapsed_secs_f64(), drag.reached);
        while drag.trail.get(1).is_some_and(|&(time, _)| now - time >= FLICK_SECONDS) {
            drag.trail.pop_front();
        }
        let flick = (place - drag.trail[0].1) / (now - drag.trail[0].0).max(FLICK_SECONDS);
        drag.trail.push_back((now, place));
        let (snapper, is_paused) = (&self.snapper, self.playback.paused);
        let offset = snapper.free(drag.to) - snapper.rounded(drag.origin);
        let by = Similarity::shift(snapper.offset(offset));
        let is_alone = drag.bodies.len() + drag.fixtures.len() == 1;
        let carried = |body: &Body| {
            // A body by itself leaves its anchor behind, and swings on it.
            let mut moved = if is_alone { body.clone() } else { by.body(body) };
            if is_alone {
                let position = body.motion.position + offset;
                moved.motion.position = if is_paused { snapper.offset(position) } else { position };
            }
            moved.motion.velocity = if is_paused { body.motion.velocity } else { flick };
            moved
        };
        let bodies = drag.bodies.iter().map(carried).collect();
        self.change(self.changed_fixtures(drag, |_, fixture| Some(by.fixture(fixture))), bodies);
    }
}

pub(super) fn draw(
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    playback: Res<Playback>,
    toolbox: Res<Toolbox>,
    pointer: Res<Pointer>,
    active: Res<ActiveDrag>,
    selection: Res<Selection>,
    mut canvas: ResMut<Canvas>,
) {
    if toolbox.tool != Tool::Select {
        return;
    }
    let (lens, drag) = (&view.lens, active.0.as_ref().filter(|drag| drag.has_moved));
    let is_on_edge = |at: &Vec2| grips::edge_at(lens, &settings, *at, false).is_some();
    if let Some(at) = pointer.hover.filter(is_on_edge).filter(|_| drag.is_none()) {
        readout::above(&mut canvas, within_sight(&view, at), tr!("arena-grip"));
    }
    if drag.is_none_or(|drag| !matches!(drag.target, DragTarget::Turn { .. } | DragTarget::Marquee))
    {
        handles::draw(&mut canvas, &selection, &view, playback.paused);
    }
    let Some(drag) = drag else { return };
    let caption = match (drag.target, selection.lone_fixture(), selection.lone_body()) {
        (DragTarget::Handle(..), Some((_, fixture)), _) => readout::of_fixture(fixture),
        (DragTarget::Velocity, _, Some(body)) => readout::speed(body.motion.velocity.length()),
        (DragTarget::Anchor(_), _, Some(Body { rope: Some(rope), .. })) => {
            readout::length(rope.length, 2)
        }
        (DragTarget::Corner { .. } | DragTarget::Turn { .. }, ..) => drag.caption.clone(),
        (DragTarget::Edge { .. }, ..) => readout::length(settings.size.y, 1),
        (DragTarget::Marquee, ..) => {
            let marquee = Rect::from_corners(lens.screen(drag.origin), drag.to);
            canvas.rectangle(marquee, faded(colors().accent, 0.04));
            return canvas.frame(marquee, 1.0, colors().accent);
        }
        _ => return,
    };
    readout::above(&mut canvas, within_sight(&view, drag.to), caption);
}

pub(super) fn show_grips(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    pointer: Res<Pointer>,
    active: Res<ActiveDrag>,
) -> Result {
    let hovered = || grips::edge_at(&view.lens, &settings, pointer.hover?, false);
    let lit = active.0.as_ref().map_or_else(hovered, Drag::edge);
    grips::paint(contexts.ctx_mut()?, &view, &settings, lit);
    Ok(())
}

/// The nearest point to `at` that has room for a readout above it.
fn within_sight(view: &Viewpoint, at: Vec2) -> Vec2 {
    at.max(view.viewport.min + Vec2::Y * 56.0).min(view.viewport.max)
}
