//! The walls that move, arranged for quick search. Times are in seconds from the start of the tick.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    WallMotion,
    geometry::{Bounds, Piece, Ray, Tree},
    tolerances::POSE_ROUNDING,
};

#[derive(Clone, Default)]
pub(crate) struct MovingWalls {
    /// The walls are in the order of their pieces.
    walls: Vec<MovingWall>,
    /// This tree covers everywhere that each wall can ever be.
    envelopes: Tree,
}

#[derive(Clone)]
pub(super) struct MovingWall {
    entity: Entity,
    motion: WallMotion,
    pieces: std::ops::Range<u32>,
    /// This tree holds the wall's pieces before any motion.
    tree: Tree,
    top_speed: f64,
    pub envelope: Bounds,
}

impl MovingWall {
    /// `first` is the index of the first of its `pieces`.
    pub fn new(entity: Entity, motion: WallMotion, first: u32, pieces: &[(Piece, u32)]) -> Self {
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
        Self {
            entity,
            motion,
            pieces: first..first + pieces.len() as u32,
            tree: Tree::new(&mut leaves),
            top_speed: motion.top_speed(reach),
            envelope: home.union(away).grown(DVec2::splat(POSE_ROUNDING)),
        }
    }
}

impl MovingWalls {
    pub(super) fn new(walls: Vec<MovingWall>) -> Self {
        Self { envelopes: Tree::numbered(walls.iter().map(|wall| wall.envelope)), walls }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    /// How the wall that has this piece moves, if it does.
    #[inline]
    pub fn motion(&self, piece: u32) -> Option<&WallMotion> {
        let wall = self.walls.get(self.walls.partition_point(|wall| wall.pieces.end <= piece))?;
        wall.pieces.contains(&piece).then_some(&wall.motion)
    }

    /// Visits each piece that may be in `area` within `duration` of `time`, with its top speed.
    pub fn search(&self, area: Bounds, time: f64, duration: f64, mut visit: impl FnMut(u32, f64)) {
        self.envelopes.search(area, |wall, _| {
            let MovingWall { motion, tree, top_speed, .. } = &self.walls[wall as usize];
            let reach = 0.5 * area.size().length() + top_speed * duration + POSE_ROUNDING;
            let home = Bounds::around(motion.pose(time).undo(area.center()), DVec2::splat(reach));
            tree.search(home, |piece, _| visit(piece, *top_speed));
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
            fastest = Some(self.walls[wall as usize].top_speed.max(fastest.unwrap_or(0.0)));
        });
        fastest
    }

    pub(super) fn motions(&self) -> impl Iterator<Item = (Entity, &WallMotion)> {
        self.walls.iter().map(|wall| (wall.entity, &wall.motion))
    }

    pub fn advance(&mut self, seconds: f64) {
        self.walls.iter_mut().for_each(|wall| wall.motion.advance(seconds));
    }
}
