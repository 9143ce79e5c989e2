//! Casts, and what lies at a place.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use crate::physics::{
    CollisionLayers, Hitbox, LayerMask, Obstacle, Position, Valid, Wall,
    geometry::{Bounded, Bounds, Facet, LazyTree, Path, Piece, Ray, RoundedBox, Separation},
    tolerances::{TOLERATED_OVERLAP, TOUCH},
    walls::WallIndex,
};

/// No cast goes further, in metres. It is more than any world's width.
const FURTHEST: f64 = 1e6;
const POINT: RoundedBox = RoundedBox::new(DVec2::ZERO, 0.0);

/// What a [`SpatialQuery`] may find. The default is everything.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpatialQueryFilter {
    /// The query finds what is on any of these layers. The border is on layer 0.
    pub mask: LayerMask,
    /// The query never finds these, such as the body that casts.
    pub excluded: Vec<Entity>,
}

impl Default for SpatialQueryFilter {
    fn default() -> Self {
        Self::from_mask(LayerMask::ALL)
    }
}

impl SpatialQueryFilter {
    /// Finds what is on any of these layers.
    pub fn from_mask(mask: LayerMask) -> Self {
        Self { mask, excluded: Vec::new() }
    }

    /// Leaves out this body or wall.
    pub fn excluding(mut self, entity: Entity) -> Self {
        self.excluded.push(entity);
        self
    }
}

/// The first thing in the way of a cast.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// A body, a wall or the border.
    pub obstacle: Obstacle,
    /// How far the cast went, in metres. It is zero if it began in the obstacle.
    pub distance: f64,
    /// Where the two touch, in metres.
    pub point: DVec2,
    /// The unit normal, pointing away from the obstacle.
    pub normal: DVec2,
}

/// A system parameter that casts rays and shapes, and tells what lies at a place.
///
/// A body is solid, and a wall is only its line. Sensors are never found. It sees the walls as they stood
/// when the latest tick or frame began or ended, and never what has been despawned.
///
/// After that, the first query for each layer mask notes where its bodies are, and the first in each
/// neighbourhood sorts the bodies there. Every other takes a time that grows with the logarithm of the world.
/// It reads [`Position`], [`Hitbox`] and [`CollisionLayers`], so
/// a system that also writes one of them needs a `ParamSet`.
///
/// ```
/// use bevy::{ecs::system::RunSystemOnce, prelude::*};
/// use rebond::prelude::*;
///
/// fn look_right(space: SpatialQuery) -> Option<CastHit> {
///     space.cast_ray(DVec2::ZERO, DVec2::X, 10.0, &SpatialQueryFilter::default())
/// }
///
/// let mut app = App::new();
/// let world = app.add_plugins(PhysicsPlugin::default()).world_mut();
/// let ball = world.spawn((Hitbox::Circle { radius: 0.5 }, Position(DVec2::new(2.0, 0.0)))).id();
/// let hit = world.run_system_once(look_right).unwrap().unwrap();
/// assert_eq!((hit.obstacle, hit.distance), (Obstacle::Body(ball), 1.5));
/// ```
#[derive(SystemParam)]
pub struct SpatialQuery<'w, 's> {
    index: Res<'w, WallIndex>,
    trees: Res<'w, BodyTrees>,
    walls: Query<'w, 's, (), (With<Wall>, Valid)>,
    bodies: Query<
        'w,
        's,
        (Entity, &'static Position, &'static Hitbox, Option<&'static CollisionLayers>),
        Valid,
    >,
}

/// The body trees by layer mask. Each is built when first asked for, so that a tick pays nothing
/// for them.
#[derive(Resource, Default)]
pub(in crate::physics) struct BodyTrees(Mutex<Vec<(LayerMask, Arc<BodyTree>)>>);

type BodyTree = LazyTree<PlacedBody>;

struct PlacedBody {
    body: Entity,
    position: DVec2,
    hitbox: Hitbox,
}

impl Bounded for PlacedBody {
    #[inline]
    fn bounds(&self) -> Bounds {
        Bounds::around(self.position, self.hitbox.half_size())
    }
}

pub(in crate::physics) fn forget_body_trees(trees: Res<BodyTrees>) {
    trees.forget();
}

impl BodyTrees {
    pub fn forget(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

impl SpatialQuery<'_, '_> {
    /// The first thing on the line from `origin` along `direction`, within `max_distance` metres.
    ///
    /// A ray that starts on a wall's line does not meet it there, so it can go on from a hit.
    pub fn cast_ray(
        &self,
        origin: DVec2,
        direction: DVec2,
        max_distance: f64,
        filter: &SpatialQueryFilter,
    ) -> Option<CastHit> {
        self.cast(POINT, origin, direction, max_distance, filter)
    }

    /// As [`Self::cast_ray`], for a circle or a box whose centre starts at `origin`.
    pub fn cast_shape(
        &self,
        shape: Hitbox,
        origin: DVec2,
        direction: DVec2,
        max_distance: f64,
        filter: &SpatialQueryFilter,
    ) -> Option<CastHit> {
        let shape = shape.is_valid().then(|| shape.shape())?;
        self.cast(shape, origin, direction, max_distance, filter)
    }

    /// The bodies that cover `point`, and the walls whose line passes through it, in no order.
    pub fn point_intersections(&self, point: DVec2, filter: &SpatialQueryFilter) -> Vec<Entity> {
        self.intersections(POINT, point, filter)
    }

    /// The bodies and walls that overlap or touch a circle or a box at `center`, in no order.
    pub fn shape_intersections(
        &self,
        shape: Hitbox,
        center: DVec2,
        filter: &SpatialQueryFilter,
    ) -> Vec<Entity> {
        if shape.is_valid() {
            self.intersections(shape.shape(), center, filter)
        } else {
            Vec::new()
        }
    }

    fn intersections(
        &self,
        shape: RoundedBox,
        center: DVec2,
        filter: &SpatialQueryFilter,
    ) -> Vec<Entity> {
        let (area, mut found) = (Bounds::around(center, shape.half_size() + TOUCH), Vec::new());
        self.index.search_all(None, area, 0.0, 0.0, |piece| {
            let touches = || self.index.separation(piece, 0.0, center, shape).gap <= TOUCH;
            found.extend(self.wall(piece, filter).and_then(Obstacle::entity).filter(|_| touches()));
        });
        found.sort_unstable();
        found.dedup();
        self.tree(filter.mask).search(area, |&PlacedBody { body, position, hitbox }| {
            let touches = shape.plus(hitbox.shape()).separation(center - position).gap <= TOUCH;
            found.extend((touches && self.admits(body, filter)).then_some(body));
        });
        found
    }

    fn cast(
        &self,
        shape: RoundedBox,
        origin: DVec2,
        direction: DVec2,
        max_distance: f64,
        filter: &SpatialQueryFilter,
    ) -> Option<CastHit> {
        let direction = direction.try_normalize().filter(|_| origin.is_finite())?;
        let mut reach = (max_distance >= 0.0).then(|| max_distance.min(FURTHEST))?;
        let (path, mut first) = (Path::straight(origin, direction), None);
        let mut offer = |hit: CastHit, reach: &mut f64| {
            // Trees follow the order of storage, which must not settle a tie.
            let rank =
                |it: &CastHit| [it.distance, it.point.x, it.point.y, it.normal.x, it.normal.y];
            if first.as_ref().is_none_or(|best| rank(&hit) < rank(best)) {
                (first, *reach) = (Some(hit), hit.distance);
            }
        };
        let ray = Ray { origin, direction, half_size: shape.half_size() };
        self.index.cast(&ray, &mut reach, &mut |number, reach| {
            let Some(obstacle) = self.wall(number, filter) else { return };
            for piece in self.index.piece_at(number, 0.0).by_quadrant() {
                let mut first_hit = FirstHit::new(piece.separation(origin, shape));
                piece.facets(shape, &mut |facet| {
                    let is_solid = |distance: f64, normal: DVec2| {
                        let front = piece.front(path.position_at(distance));
                        (shape != POINT || distance > TOUCH)
                            && (!self.index.is_one_way(number) || front.dot(normal) > 0.0)
                    };
                    first_hit.try_facet(facet, &path, *reach, is_solid);
                });
                if let FirstHit(Some((distance, normal))) = first_hit {
                    let point = touching_point(&piece, path.position_at(distance), shape, normal);
                    offer(CastHit { obstacle, distance, point, normal }, reach);
                }
            }
        });
        self.tree(filter.mask).cast(&ray, &mut reach, &mut |placed, reach| {
            let (body, position, hitbox) = (placed.body, placed.position, placed.hitbox.shape());
            let (both, seen) = (shape.plus(hitbox), Path::straight(origin - position, direction));
            let mut first_hit = FirstHit::new(both.separation(seen.position));
            both.facets(DVec2::ZERO, &mut |facet| {
                first_hit.try_facet(facet, &seen, *reach, |_, _| true)
            });
            if let FirstHit(Some((distance, normal))) = first_hit
                && self.admits(body, filter)
            {
                let Bounds { min, max } = Bounds::around(position, hitbox.half_size());
                let point = match hitbox.is_circle() && shape != POINT {
                    true => position + normal * hitbox.radius,
                    false => {
                        (path.position_at(distance) + shape.contact_offset(normal)).clamp(min, max)
                    }
                };
                offer(CastHit { obstacle: Obstacle::Body(body), distance, point, normal }, reach);
            }
        });
        first
    }

    /// The owner of a piece, if the `filter` admits it.
    fn wall(&self, piece: u32, filter: &SpatialQueryFilter) -> Option<Obstacle> {
        let &(obstacle, ref surface) = self.index.is_built().then(|| self.index.owner(piece))?;
        let is_there = |wall| self.walls.contains(wall) && !filter.excluded.contains(&wall);
        let is_wanted = surface.layers.memberships.intersects(filter.mask);
        (is_wanted && obstacle.entity().is_none_or(is_there)).then_some(obstacle)
    }

    fn admits(&self, body: Entity, filter: &SpatialQueryFilter) -> bool {
        self.bodies.contains(body) && !filter.excluded.contains(&body)
    }

    fn tree(&self, mask: LayerMask) -> Arc<BodyTree> {
        let mut trees = self.trees.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, tree)) = trees.iter().find(|(known, _)| *known == mask) {
            return tree.clone();
        }
        let bodies = (self.bodies.iter())
            .filter(|(_, position, hitbox, _)| position.is_finite() && hitbox.is_valid())
            .filter(|(.., layers)| layers.copied().unwrap_or_default().memberships.intersects(mask))
            .map(|(body, position, &hitbox, _)| PlacedBody { body, position: position.0, hitbox });
        trees.push((mask, Arc::new(LazyTree::new(bodies))));
        trees[trees.len() - 1].1.clone()
    }
}

/// A box's flat side may touch a piece anywhere along it, with one of the piece's ends.
fn touching_point(piece: &Piece, center: DVec2, shape: RoundedBox, normal: DVec2) -> DVec2 {
    let usual = piece.contact_point(center, shape, normal);
    let miss = |point: &DVec2| {
        piece.separation(*point, POINT).gap.abs() + shape.separation(*point - center).gap.abs()
    };
    let all = [usual, piece.point(0.0), piece.point(1.0)];
    all.into_iter().find(|point| miss(point) < 1e-7).unwrap_or(usual)
}

/// The distance and the normal of the nearest hit on one obstacle so far.
struct FirstHit(Option<(f64, DVec2)>);

impl FirstHit {
    fn new(Separation { gap, normal }: Separation) -> Self {
        Self((gap < -TOLERATED_OVERLAP).then_some((0.0, normal)))
    }

    fn try_facet(
        &mut self,
        facet: Facet,
        path: &Path,
        reach: f64,
        is_solid: impl Fn(f64, DVec2) -> bool,
    ) {
        let Some(distance) = facet.first_hit(path, reach) else { return };
        let normal = facet.separation(path.position_at(distance)).normal;
        if self.0.is_none_or(|(known, _)| distance < known) && is_solid(distance, normal) {
            self.0 = Some((distance, normal));
        }
    }
}
