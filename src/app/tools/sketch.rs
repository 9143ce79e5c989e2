//! The tools that draw walls, emitters, zones and counters.

use bevy::{math::DVec2, prelude::*};

use super::{
    Tool, Toolbox, hinges,
    pointer::{CLICK_TOLERANCE, Pointer, PointerEvent},
    readout, reshape, sizing,
    snap::Snapper,
    spawner::Spawner,
};
use crate::app::{
    edit::{
        Edit,
        similarity::{corners, round_off},
    },
    session::{EditQueue, Notices, Tone},
    view::{
        canvas::Canvas,
        counters, flow,
        palette::colors,
        walls::{self, SurfaceKind},
    },
};
use crate::physics::{Surface, WallDefinition, WallShape, WorldSettings, geometry::Bounds};
use crate::scene::{
    counter::Counter,
    fixture::{Emitter, Fixture, Zone},
    limits,
};

/// The furthest that a freehand path may deviate from the pointer's path, in points.
const SMOOTHING: f32 = 1.2;
/// Half the side of a zone that is placed by a click, in points.
pub(super) const CLICKED_HALF_SIDE: f32 = 26.0;
/// The minimum width of a new counter's bins, in points.
const MIN_BIN_WIDTH: f32 = 40.0;
const MAX_BINS: usize = 12;
const MAX_SAMPLES: usize = 4000;

/// Where the pointer has been since the press.
#[derive(Resource, Default)]
pub(super) struct Sketch(Vec<Vec2>);

impl Sketch {
    /// The fixture that the drag would add if it ended now.
    fn fixture(&self, toolbox: &Toolbox, snapper: &Snapper, spawner: &Spawner) -> Option<Fixture> {
        let (&first, &last) = (self.0.first()?, self.0.last()?);
        let is_click = self.0.iter().all(|at| at.distance(first) <= CLICK_TOLERANCE);
        let start = snapper.point(first, None);
        let area = Some(Bounds::between(start, snapper.point(last, None)))
            .filter(|area| area.size().min_element() > 0.0);
        let shape = match toolbox.tool {
            Tool::Emitter => {
                let usual = Emitter {
                    position: start,
                    heading: 180.0,
                    spread: 20.0,
                    speed: 1.0,
                    limit: 2000,
                    kind: spawner.kind,
                    ..default()
                };
                let mut emitter =
                    if is_click { usual } else { reshape::aimed(usual, snapper.free(last)) };
                emitter.heading = snapper.angle(emitter.heading);
                return Some(Fixture::Emitter(emitter));
            }
            Tool::Circle => {
                let radius = match is_click {
                    true => sizing::peg_radius(snapper.settings.size, snapper.wall_shapes()),
                    false => snapper.length(start.distance(snapper.free(last))),
                };
                let radius = radius.max(*limits::RADIUS.start());
                WallShape::Circle { center: start, radius, arc: None }
            }
            Tool::Zone | Tool::Counter => {
                let half = snapper.length(snapper.view.lens.metres(CLICKED_HALF_SIDE));
                let square = Bounds { min: round_off(start - half), max: round_off(start + half) };
                let region = if is_click { square } else { area? };
                let bins = (snapper.view.lens.points(region.size().x) / MIN_BIN_WIDTH) as usize;
                let bins = bins.clamp(1, MAX_BINS);
                return Some(match toolbox.tool {
                    Tool::Zone => Fixture::Zone(Zone { region, role: toolbox.role, sense: None }),
                    _ => Fixture::Counter(Counter { region, bins, ..default() }),
                });
            }
            _ if is_click => return None,
            Tool::Box => WallShape::Polyline { points: corners(area?).to_vec(), closed: true },
            Tool::Arc => self.arc(start, snapper.point(last, None), snapper)?,
            Tool::Freehand => self.freehand(start, snapper),
            _ => {
                let end = Some(snapper.end(start, last, None)).filter(|&end| end != start)?;
                WallShape::Polyline { points: vec![start, end], closed: false }
            }
        };
        let surface = surface(toolbox.surface, &shape, &snapper.settings);
        Some(Fixture::Wall(WallDefinition { surface, ..WallDefinition::new(shape) }))
    }

    /// The arc bends as far as the pointer left the straight line. A straight drag makes a bowl.
    fn arc(&self, start: DVec2, end: DVec2, snapper: &Snapper) -> Option<WallShape> {
        let across = (end - start).try_normalize()?.perp();
        let heights = self.0.iter().map(|&at| across.dot(snapper.free(at) - start));
        let mut bulge = heights.max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
        if snapper.view.lens.points(bulge.abs()) < 1.5 * CLICK_TOLERANCE {
            bulge = -0.25 * start.distance(end) * across.y.signum();
        }
        reshape::arc_through(start, start.midpoint(end) + across * bulge, end)
    }

    fn freehand(&self, start: DVec2, snapper: &Snapper) -> WallShape {
        let (mut kept, last) = (vec![self.0[0]], self.0[self.0.len() - 1]);
        simplify(&self.0, &mut kept);
        let closed = kept.len() > 3 && last.distance(self.0[0]) < 1.5 * CLICK_TOLERANCE;
        let middle = kept[1..kept.len() - 1].iter().map(|&at| snapper.free(at));
        let end = (!closed).then(|| snapper.point(last, None));
        let mut points: Vec<DVec2> = [start].into_iter().chain(middle).chain(end).collect();
        points.dedup();
        WallShape::Polyline { points, closed }
    }
}

/// Simplifies a path by Ramer–Douglas–Peucker. Every kept point but the first is added to `kept`.
fn simplify(points: &[Vec2], kept: &mut Vec<Vec2>) {
    let (from, to) = (points[0], points[points.len() - 1]);
    let deviation = |point: Vec2| {
        let fraction =
            ((point - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
        point.distance(from.lerp(to, fraction))
    };
    let furthest =
        (0..points.len()).max_by(|&a, &b| deviation(points[a]).total_cmp(&deviation(points[b])));
    match furthest.filter(|&index| deviation(points[index]) > SMOOTHING) {
        Some(index) => {
            simplify(&points[..=index], kept);
            simplify(&points[index..], kept);
        }
        None => kept.push(to),
    }
}

/// Gives `wall` a kind of surface, and keeps which bodies it stops. A spring cannot be hinged.
pub(crate) fn resurface(wall: &mut WallDefinition, kind: SurfaceKind, settings: &WorldSettings) {
    let Surface { one_way, layers, .. } = wall.surface;
    if kind == SurfaceKind::Spring {
        hinges::unhinge(wall);
    }
    wall.surface = Surface { one_way, layers, ..surface(kind, &wall.shape, settings) };
}

/// The preset values for a kind of surface.
fn surface(kind: SurfaceKind, shape: &WallShape, settings: &WorldSettings) -> Surface {
    let mut surface = Surface::default();
    match kind {
        SurfaceKind::Plain => {}
        SurfaceKind::Trampoline => surface.restitution = Some(1.3),
        SurfaceKind::Damper => surface.restitution = Some(0.1),
        SurfaceKind::Rough => surface.friction = Some(0.8),
        SurfaceKind::Belt => {
            surface.belt = Some(((2.5 * settings.size.min_element()).round() / 10.0).max(0.01));
            surface.friction = (settings.friction < 0.3).then_some(0.8);
        }
        SurfaceKind::Spring => {
            let normal = match shape {
                WallShape::Polyline { points, closed: false } => {
                    reshape::baseline(points, false).perp().normalize()
                }
                _ => DVec2::Y,
            };
            // A spring launches upward, or toward the middle from an upright wall, at a visible
            // speed.
            let normal =
                normal * normal.dot(DVec2::new(-1e-3 * shape.center().x.signum(), 1.0)).signum();
            let speed = (1.2 * settings.gravity.length() * settings.size.y)
                .sqrt()
                .max(0.5 * settings.size.y);
            let part =
                |part: f64| (part.abs() > 0.05).then(|| (part * speed * 10.0).round() / 10.0);
            (surface.launch_vx, surface.launch_vy) = (part(normal.x), part(normal.y));
        }
    }
    surface
}

pub(super) fn run(
    pointer: Res<Pointer>,
    toolbox: Res<Toolbox>,
    spawner: Res<Spawner>,
    snapper: Snapper,
    mut sketch: ResMut<Sketch>,
    mut edits: ResMut<EditQueue>,
    mut notices: ResMut<Notices>,
) {
    for &stroke in &pointer.events {
        match stroke {
            PointerEvent::Press(at) => sketch.0 = vec![at],
            _ if sketch.0.is_empty() => {}
            PointerEvent::Drag(at) => {
                sketch.0.truncate(MAX_SAMPLES);
                sketch.0.push(at);
            }
            PointerEvent::Release(at) => {
                sketch.0.push(at);
                if let Some(fixture) = sketch.fixture(&toolbox, &snapper, &spawner) {
                    edits.add(vec![Edit::Add(vec![fixture])]);
                } else {
                    notices.tell(Tone::News, toolbox.tool.name().tip());
                }
                sketch.0.clear();
            }
            PointerEvent::Cancel => sketch.0.clear(),
        }
    }
}

pub(super) fn draw(
    pointer: Res<Pointer>,
    toolbox: Res<Toolbox>,
    spawner: Res<Spawner>,
    sketch: Res<Sketch>,
    snapper: Snapper,
    mut canvas: ResMut<Canvas>,
) {
    let lens = &snapper.view.lens;
    if toolbox.tool.sketches()
        && let Some(at) = sketch.0.first().or(pointer.hover.as_ref())
    {
        canvas.circle(lens.screen(snapper.point(*at, None)), 4.0, 1.5, colors().accent);
    }
    let Some(fixture) = sketch.fixture(&toolbox, &snapper, &spawner) else { return };
    match &fixture {
        Fixture::Wall(wall) => {
            walls::stroke(&mut canvas, lens, &wall.shape, 3.0, toolbox.surface.color())
        }
        Fixture::Emitter(emitter) => flow::emitter(&mut canvas, lens, emitter),
        Fixture::Zone(zone) => flow::zone(&mut canvas, lens, zone),
        Fixture::Counter(counter) => counters::outline(&mut canvas, lens, counter),
        Fixture::Label(_) | Fixture::Portal(_) | Fixture::Switch(_) => {}
    }
    readout::above(&mut canvas, sketch.0[sketch.0.len() - 1], readout::of_fixture(&fixture));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_freehand_path_keeps_its_corners_and_loses_its_tremble() {
        let points =
            [[0.0, 0.0], [10.0, 0.5], [20.0, -0.5], [30.0, 0.0], [30.5, 10.0], [30.0, 20.0]]
                .map(Vec2::from);
        let mut kept = Vec::new();
        simplify(&points, &mut kept);
        assert_eq!(kept, [points[3], points[5]]);
    }

    #[test]
    fn a_new_kind_of_surface_keeps_which_bodies_a_wall_stops() {
        let mut wall = WallDefinition::line(DVec2::X, DVec2::ONE);
        let layers = crate::physics::CollisionLayers::NONE;
        let plain = Surface { one_way: true, layers, ..default() };
        wall.surface = Surface { belt: Some(1.0), ..plain };
        resurface(&mut wall, SurfaceKind::Damper, &default());
        assert_eq!(wall.surface, Surface { restitution: Some(0.1), ..plain });
    }

    #[test]
    fn each_kind_of_surface_is_drawn_as_itself() {
        let wall = WallDefinition::line(DVec2::X, DVec2::ONE);
        for (kind, _) in SurfaceKind::NAMED {
            assert_eq!(SurfaceKind::of(&surface(kind, &wall.shape, &default())), kind);
        }
        assert!(surface(SurfaceKind::Spring, &wall.shape, &default()).launch_vx < Some(0.0));
    }
}
