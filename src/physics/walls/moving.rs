//! The walls that move, arranged for quick search. Times are in seconds from the start of the tick.

use std::borrow::Cow;

use bevy::{math::DVec2, prelude::*};

use super::hinged::HingedWall;
use crate::physics::{
    Hinge, WallMotion,
    geometry::{Bounds, Piece, Ray, Tree},
    tolerances::POSE_ROUNDING,
};

#[derive(Clone, Default)]
pub(crate) struct MovingWalls {
    /// The walls are in the order of their pieces.
    walls: Vec<MovingWall>,
    /// This tree covers everywhere that each wall can ever be.
    envelopes: Tree,
    /// This tree covers everywhere that the hinged ones can be.
    hinged: Tree,
}

/// A hinged wall, as it is at the start of the tick.
#[derive(Clone, Copy)]
pub(crate) struct HingeView<'a> {
    /// Its place among the moving walls.
    pub number: u32,
    pub entity: Entity,
    pub wall: &'a HingedWall,
    pub motion: &'a WallMotion,
    pub first_piece: u32,
    pub envelope: Bounds,
}

impl HingeView<'_> {
    /// Whether the wall can ever be in `area`.
    pub fn may_reach(&self, area: &Bounds) -> bool {
        let nearest = self.motion.pivot.max(area.min).min(area.max);
        self.envelope.overlaps(area)
            && nearest.distance(self.motion.pivot) <= self.wall.reach + POSE_ROUNDING
    }
}

#[derive(Clone)]
pub(super) struct MovingWall {
    entity: Entity,
    motion: WallMotion,
    hinged: Option<HingedWall>,
    pieces: std::ops::Range<u32>,
    /// This tree holds the wall's pieces before any motion.
    tree: Tree,
    top_speed: f64,
    pub envelope: Bounds,
}

impl MovingWall {
    /// `first` is the index of the first of its `pieces`.
    pub fn new(
        entity: Entity,
        motion: WallMotion,
        hinge: Option<&Hinge>,
        first: u32,
        pieces: &[(Piece, u32)],
    ) -> Self {
        let mut leaves: Vec<_> =
            pieces.iter().map(|(piece, _)| piece.bounds()).zip(first..).collect();
        let farthest = |bounds: &Bounds| {
            (bounds.min - motion.pivot).abs().max((bounds.max - motion.pivot).abs()).length()
        };
        let reach = leaves.iter().map(|(bounds, _)| farthest(bounds)).fold(0.0, f64::max);
        let home = if motion.spin == 0.0 && motion.turned == 0.0 {
            leaves.iter().fold(Bounds::EMPTY, |all, (bounds, _)| all.union(*bounds))
        } else {
            Bounds::around(motion.pivot, DVec2::splat(reach))
        };
        let travel = motion.slide + motion.stride;
        let away = Bounds { min: home.min + travel, max: home.max + travel };
        let hinged = hinge.map(|&hinge| HingedWall::new(hinge, &motion, pieces));
        let envelope = hinged.as_ref().map_or(home.union(away), |it| it.envelope(&motion, pieces));
        Self {
            entity,
            motion,
            hinged,
            pieces: first..first + pieces.len() as u32,
            tree: Tree::new(&mut leaves),
            top_speed: motion.top_speed(reach),
            envelope: envelope.grown(DVec2::splat(POSE_ROUNDING)),
        }
    }

    #[inline]
    fn motion(&self) -> Cow<'_, WallMotion> {
        self.hinged
            .as_ref()
            .map_or(Cow::Borrowed(&self.motion), |it| Cow::Owned(it.swung(self.motion)))
    }

    #[inline]
    fn top_speed(&self) -> f64 {
        self.hinged.as_ref().map_or(self.top_speed, |it| self.motion().top_speed(it.reach))
    }

    /// A hinged wall keeps its rate, up to a limit, unless it has an `outcome`.
    fn advance(&mut self, seconds: f64, outcome: impl FnOnce(Entity) -> Option<WallMotion>) {
        let (motion, Some(hinged)) = (&mut self.motion, &self.hinged) else {
            return self.motion.advance(seconds);
        };
        let turned = hinged.hinge.turn(motion.turned, motion.spin * seconds);
        let spin = if turned == motion.turned { 0.0 } else { motion.spin };
        *motion = outcome(self.entity).unwrap_or(WallMotion { turned, spin, ..*motion });
        hinged.set_swing(motion.turned, motion.spin);
    }
}

impl MovingWalls {
    pub(super) fn new(walls: Vec<MovingWall>) -> Self {
        let hinged = walls.iter().zip(0..).filter(|(wall, _)| wall.hinged.is_some());
        let hinged =
            Tree::new(&mut Vec::from_iter(hinged.map(|(wall, number)| (wall.envelope, number))));
        Self { envelopes: Tree::numbered(walls.iter().map(|wall| wall.envelope)), hinged, walls }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    pub fn count(&self) -> usize {
        self.walls.len()
    }

    /// The place among the moving walls of the one that has this piece.
    #[inline]
    fn number(&self, piece: u32) -> Option<usize> {
        let number = self.walls.partition_point(|wall| wall.pieces.end <= piece);
        self.walls.get(number)?.pieces.contains(&piece).then_some(number)
    }

    /// How the wall that has this piece moves, if it does.
    #[inline]
    pub fn motion(&self, piece: u32) -> Option<Cow<'_, WallMotion>> {
        Some(self.walls[self.number(piece)?].motion())
    }

    #[inline]
    pub fn has_hinges(&self) -> bool {
        !self.hinged.is_empty()
    }

    /// The wall at this place among the moving ones, if it is hinged.
    pub fn hinge(&self, number: u32) -> Option<HingeView<'_>> {
        let MovingWall { entity, motion, hinged, pieces, envelope, .. } =
            &self.walls[number as usize];
        let (entity, first_piece, envelope) = (*entity, pieces.start, *envelope);
        hinged.as_ref().map(|wall| HingeView {
            number,
            entity,
            wall,
            motion,
            first_piece,
            envelope,
        })
    }

    pub fn hinges(&self) -> impl Iterator<Item = HingeView<'_>> {
        (0..self.walls.len() as u32).filter_map(|number| self.hinge(number))
    }

    /// The wall that has this piece, if it is hinged.
    #[inline]
    pub fn hinge_of(&self, piece: u32) -> Option<HingeView<'_>> {
        self.hinge(self.has_hinges().then(|| self.number(piece))?? as u32)
    }

    /// Visits each hinged wall that can ever be in `area`.
    pub fn search_hinges<'a>(&'a self, area: Bounds, mut visit: impl FnMut(HingeView<'a>)) {
        self.hinged.search(area, |number, _| {
            self.hinge(number)
                .filter(|hinge| hinge.may_reach(&area))
                .into_iter()
                .for_each(&mut visit)
        });
    }

    #[inline]
    pub fn may_have_hinge_in(&self, area: Bounds) -> bool {
        let mut has_one = false;
        self.search_hinges(area, |_| has_one = true);
        has_one
    }

    /// Visits each piece that may be in `area` within `duration` of `time`, with its top speed.
    #[inline]
    pub fn search(&self, area: Bounds, time: f64, duration: f64, mut visit: impl FnMut(u32, f64)) {
        self.envelopes.search(area, |wall, _| {
            let wall = &self.walls[wall as usize];
            let (motion, top_speed) = (wall.motion(), wall.top_speed());
            let reach = 0.5 * area.size().length() + top_speed * duration + POSE_ROUNDING;
            let home = Bounds::around(motion.pose(time).undo(area.center()), DVec2::splat(reach));
            wall.tree.search(home, |piece, _| visit(piece, top_speed));
        });
    }

    /// Visits each piece that `ray` may meet within `reach`, at the start of the tick.
    pub fn cast(&self, ray: &Ray, reach: &mut f64, visit: &mut impl FnMut(u32, &mut f64)) {
        self.envelopes.cast(ray, reach, &mut |wall, reach| {
            let MovingWall { motion, tree, .. } = &self.walls[wall as usize];
            let pose = motion.pose(0.0);
            let (origin, ahead) = (pose.undo(ray.origin), pose.undo(ray.origin + ray.direction));
            let half_size = DVec2::splat(ray.half_size.length() + POSE_ROUNDING);
            tree.cast(&Ray { origin, direction: ahead - origin, half_size }, reach, visit);
        });
    }

    pub(super) fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        self.walls.iter_mut().for_each(|wall| wall.entity = mapper.get_mapped(wall.entity));
    }

    /// The top speed of the walls that can ever be in `area`, if there are any.
    pub fn top_speed(&self, area: Bounds) -> Option<f64> {
        let mut fastest: Option<f64> = None;
        self.envelopes.search(area, |wall, _| {
            fastest = Some(self.walls[wall as usize].top_speed().max(fastest.unwrap_or(0.0)));
        });
        fastest
    }

    pub(super) fn motions(&self) -> impl Iterator<Item = (Entity, &WallMotion)> {
        self.walls.iter().map(|wall| (wall.entity, &wall.motion))
    }

    /// `outcome` gives the motion that the contact solver has left a hinged wall with, if it has run.
    pub fn advance(&mut self, seconds: f64, outcome: impl Fn(Entity) -> Option<WallMotion>) {
        self.walls.iter_mut().for_each(|wall| wall.advance(seconds, &outcome));
    }
}
