//! Reshapes a fixture by its handles, as plain functions.

use bevy::math::DVec2;

use super::pointer::THROW_SECONDS;
use crate::app::edit::{
    Similarity,
    similarity::{corners, round_off},
};
use crate::physics::{
    Portal, Velocity, WallDefinition, WallShape,
    components::wall_shape::start_and_sweep,
    geometry::{Bounds, direction},
};
use crate::scene::{
    Switch,
    fixture::{Emitter, Fixture, Zone},
    limits,
};

/// A path with more points has handles only on its ends.
const MAX_HANDLES: usize = 24;

/// A part of a fixture that can be dragged by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handle {
    /// A vertex of a polyline, a corner of a region, or the start, middle or end of an arc. A portal
    /// has three on each mouth: its two ends, and then its middle.
    Point(usize),
    Radius,
    Aim,
    Pivot,
    Slide,
}

/// The vector from a path's first point to its last, or along a closed path's first side.
pub(crate) fn baseline(points: &[DVec2], closed: bool) -> DVec2 {
    let mut ends = points.last().filter(|_| !closed).into_iter().chain(points);
    ends.find(|&&end| end != points[0]).map_or(DVec2::X, |&end| end - points[0])
}

/// The length of a path, without the side that would close it.
pub(crate) fn open_length(points: &[DVec2]) -> f64 {
    points.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
}

/// The arc from `start` through `middle` to `end`, or `None` if they are collinear.
pub(super) fn arc_through(start: DVec2, middle: DVec2, end: DVec2) -> Option<WallShape> {
    let (a, b) = (middle - start, end - start);
    let turn = a.perp_dot(b);
    let center = start + (b * a.length_squared() - a * b.length_squared()).perp() / (-2.0 * turn);
    let radius = center.distance(start);
    let ends = if turn > 0.0 { [start, end] } else { [end, start] };
    let (from, sweep) = start_and_sweep(ends.map(|end| (end - center).to_angle().to_degrees()));
    let arc = Some(round_off(DVec2::new(from, from + sweep)).to_array());
    let shape = WallShape::Circle {
        center: round_off(center),
        radius: round_off(DVec2::X * radius).x,
        arc,
    };
    (radius < 50.0 * b.length() && limits::RADIUS.contains(&radius)).then_some(shape)
}

fn arc_points(center: DVec2, radius: f64, arc: [f64; 2]) -> [DVec2; 3] {
    let (start, sweep) = start_and_sweep(arc);
    [0.0, 0.5, 1.0].map(|fraction| center + direction(start + fraction * sweep) * radius)
}

/// Lists the handles with their positions. `min_arm` keeps an emitter's handle clear of it.
pub(super) fn handles(fixture: &Fixture, min_arm: f64) -> Vec<(Handle, DVec2)> {
    let numbered =
        |points: &[DVec2]| (0..).map(Handle::Point).zip(points.iter().copied()).collect::<Vec<_>>();
    match fixture {
        Fixture::Zone(zone) => numbered(&corners(zone.region)),
        Fixture::Counter(counter) => numbered(&corners(counter.region)),
        Fixture::Switch(switch) => numbered(&corners(switch.region)),
        Fixture::Portal(Portal { from: [a, b], to: [c, d] }) => {
            numbered(&[*a, *b, a.midpoint(*b), *c, *d, c.midpoint(*d)])
        }
        Fixture::Label(_) => Vec::new(),
        Fixture::Emitter(emitter) => {
            let arm = (emitter.speed * THROW_SECONDS).max(min_arm);
            vec![(Handle::Aim, emitter.position + Velocity::from_heading(emitter.heading, arm).0)]
        }
        Fixture::Wall(wall) => {
            let mut handles = match wall.shape {
                WallShape::Polyline { ref points, .. } => numbered(points),
                WallShape::Circle { center, radius, arc: Some(arc) } => {
                    numbered(&arc_points(center, radius, arc))
                }
                WallShape::Circle { center, radius, .. } => {
                    vec![(Handle::Radius, center + DVec2::X * radius)]
                }
            };
            if handles.len() > MAX_HANDLES {
                handles.drain(1..handles.len() - 1);
            }
            if let Some(motion) = wall.motion {
                let pose = motion.pose(0.0);
                // The pivot comes first, so that it can be dragged off an end that it lies on.
                if motion.spin != 0.0 || wall.hinge.is_some() || wall.control.is_some() {
                    handles.insert(0, (Handle::Pivot, motion.pivot));
                }
                handles.iter_mut().for_each(|(_, place)| *place = pose.point(*place));
                if motion.slide != DVec2::ZERO {
                    handles.push((Handle::Slide, motion.pivot + motion.slide));
                }
            }
            handles
        }
    }
}

/// The place that a handle's line starts from, for snapping its angle and length.
pub(super) fn anchor(fixture: &Fixture, handle: Handle) -> Option<DVec2> {
    if let (Fixture::Portal(portal), Handle::Point(index)) = (fixture, handle) {
        let [first, second] = if index < 3 { portal.from } else { portal.to };
        return [second, first].get(index % 3).copied();
    }
    let wall = fixture.wall()?;
    match (handle, &*wall.shape_at(0.0)) {
        (Handle::Slide, _) => wall.motion.map(|motion| motion.pivot),
        (Handle::Radius, WallShape::Circle { center, .. }) => Some(*center),
        (Handle::Point(index), WallShape::Polyline { points, closed: false }) => {
            points.get(if index == 0 { 1 } else { index - 1 }).copied()
        }
        _ => None,
    }
}

/// Moves one handle to `to`. Returns `None` if the shape would be degenerate.
pub(super) fn with_handle(fixture: &Fixture, handle: Handle, to: DVec2) -> Option<Fixture> {
    let stretched = |region, corner: usize| Bounds::between(corners(region)[(corner + 2) % 4], to);
    Some(match (fixture, handle) {
        (Fixture::Zone(zone), Handle::Point(corner)) => {
            Fixture::Zone(Zone { region: stretched(zone.region, corner), ..*zone })
        }
        (Fixture::Counter(counter), Handle::Point(corner)) => {
            Fixture::Counter(counter.over(stretched(counter.region, corner)))
        }
        (Fixture::Switch(switch), Handle::Point(corner)) => {
            Fixture::Switch(Switch { region: stretched(switch.region, corner), ..switch.clone() })
        }
        (&Fixture::Portal(mut portal), Handle::Point(index)) => {
            let mouth = if index < 3 { &mut portal.from } else { &mut portal.to };
            match mouth.get_mut(index % 3) {
                Some(end) => *end = to,
                None => *mouth = centered(*mouth, to),
            }
            Fixture::Portal(Some(portal).filter(Portal::is_valid)?)
        }
        (Fixture::Emitter(emitter), _) => Fixture::Emitter(aimed(*emitter, to)),
        (Fixture::Wall(wall), _) => Fixture::Wall(wall_with_handle(wall.clone(), handle, to)?),
        _ => return None,
    })
}

/// Moves a portal's mouth, so that its middle is at `middle`.
pub(crate) fn centered([first, second]: [DVec2; 2], middle: DVec2) -> [DVec2; 2] {
    [-0.5, 0.5].map(|share| round_off(middle + (second - first) * share))
}

pub(super) fn aimed(emitter: Emitter, at: DVec2) -> Emitter {
    let velocity = Velocity((at - emitter.position) / THROW_SECONDS);
    Emitter {
        heading: velocity.heading().round() + 0.0,
        speed: (velocity.length() * 100.0).round() / 100.0,
        ..emitter
    }
}

fn wall_with_handle(mut wall: WallDefinition, handle: Handle, to: DVec2) -> Option<WallDefinition> {
    let local = round_off(wall.motion.map_or(to, |motion| motion.pose(0.0).undo(to)));
    match (handle, &mut wall.shape, &mut wall.motion) {
        (Handle::Slide, _, Some(motion)) => motion.slide = round_off(to - motion.pivot),
        (Handle::Pivot, _, Some(motion)) => {
            // The wall stays where it is, and only the axle moves.
            let pose = motion.pose(0.0);
            let shift = pose.point(local) - local - (pose.point(motion.pivot) - motion.pivot);
            motion.pivot = local;
            return Some(Similarity::shift(shift).wall(&wall));
        }
        (Handle::Radius, WallShape::Circle { center, radius, .. }, _) => {
            *radius = round_off(DVec2::X * center.distance(local)).x.max(*limits::RADIUS.start());
        }
        (Handle::Point(index), &mut WallShape::Circle { center, radius, arc }, _) => {
            let mut points = arc_points(center, radius, arc?);
            points[index] = local;
            wall.shape = arc_through(points[0], points[1], points[2])?;
        }
        (Handle::Point(index), WallShape::Polyline { points, closed }, _) => {
            if *closed && is_rectangle(points) {
                let opposite = points[(index + 2) % 4];
                for side in [1, 3].map(|step| (index + step) % 4) {
                    points[side] = round_off(
                        opposite + (local - opposite).project_onto(points[side] - opposite),
                    );
                }
            }
            *points.get_mut(index)? = local;
            points.iter().find(|point| point.distance(local) > 1e-6)?;
        }
        _ => return None,
    }
    Some(wall)
}

fn is_rectangle(points: &[DVec2]) -> bool {
    let [a, b, c, d] = *points else { return false };
    let sides = (b - a).try_normalize().zip((d - a).try_normalize());
    sides.is_some_and(|(x, y)| x.dot(y).abs() < 1e-6) && (a + c).abs_diff_eq(b + d, 1e-6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arc_passes_through_its_three_points_whichever_way_it_was_drawn() {
        let bowl =
            Some(WallShape::Circle { center: DVec2::ONE, radius: 2.0, arc: Some([180.0, 360.0]) });
        let [left, bottom, right] = [[-1.0, 1.0], [1.0, -1.0], [3.0, 1.0]].map(DVec2::from);
        assert_eq!(arc_through(left, bottom, right), bowl);
        assert_eq!(arc_through(right, bottom, left), bowl);
        assert_eq!(arc_through(left, DVec2::ONE, right), None);
    }

    #[test]
    fn a_box_stays_a_box_when_a_corner_is_dragged() {
        let square = |to: DVec2| {
            let points = corners(Bounds::between(DVec2::ZERO, to)).to_vec();
            Fixture::Wall(WallDefinition::new(WallShape::Polyline { points, closed: true }))
        };
        let to = DVec2::new(3.0, 2.0);
        assert_eq!(with_handle(&square(DVec2::ONE), Handle::Point(2), to), Some(square(to)));
    }
}
