//! The referee of one shot: what hits and reversals do beyond the physics, and when it is over.

use bevy::{
    ecs::{entity::EntityHashMap, message::MessageCursor},
    math::DVec2,
    prelude::*,
};

use super::{
    board::{Board, GRAVITY, Role},
    bucket::Bucket,
    run::{Landing, Run},
    shards,
    upgrades::{Upgrade, Upgrades},
};
use crate::physics::{
    BodyId, Effects, Hitbox, Position, Seek, Velocity, WallHit, Wheel, despawn_all,
};
use crate::scene::{fixture::FixtureId, flow::Arrivals};

/// The fraction of its speed that a reversal takes from a wheel.
const BRAKE: f64 = 0.2;
const MOST_MULTIPLIER: u64 = 20;
/// A ball that is slower than this, in metres per second, is lying on something.
const REST_SPEED: f64 = 0.6;
/// A ball may lie for this many ticks before it crushes what it lies on.
const LONGEST_REST: u32 = 20;
/// A shot ends after this many ticks with no hit.
const TICKS_WITHOUT_HIT: u32 = 240;
const TICKS_AFTER_LAST_TARGET: u32 = 50;
/// The net gives way after this many ticks, or it would throw one ball back for a minute.
const NET_TICKS: u32 = 600;
/// Seek begins with this hit of a shot.
const SEEK_FROM: u32 = 3;
/// A spark flies each time the multiplier has risen by this much.
const SPARK_STEP: u64 = 3;

/// Something for the window to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    Scored(u64),
    /// A wall that the referee has broken, and not a ball.
    Crushed(Entity),
    Blast(DVec2, f64),
    Spark([DVec2; 2]),
    /// A reversal here has raised the multiplier.
    Charged(DVec2),
    /// The bucket has caught a ball here.
    Caught(DVec2),
}

pub(crate) struct PegState {
    entity: Entity,
    role: Role,
    pub place: DVec2,
    /// The hits that it takes in all, and those that it has left.
    pub hits: u64,
    pub left: u64,
}

impl PegState {
    fn stands_as(&self, role: Role) -> bool {
        self.role == role && self.left > 0
    }
}

#[derive(Default)]
struct Ball {
    reversals: u64,
    resting_ticks: u32,
}

pub(crate) struct Shot {
    pub ticks: u32,
    pub points: u64,
    /// Its hits so far.
    pub combo: u32,
    /// When and where the last target broke.
    pub cleared: Option<(u32, DVec2)>,
    pub last_hit: (u32, DVec2),
    pub is_caught: bool,
    pub is_over: bool,
    pub events: Vec<Event>,
    upgrades: Upgrades,
    damage: u64,
    /// Where the bucket was at the start.
    bucket: Bucket,
    pegs: Vec<PegState>,
    /// The balls that left the cannon. Prisms make the others.
    fired: Vec<Entity>,
    balls: EntityHashMap<Ball>,
    hits: MessageCursor<WallHit>,
    charge: f64,
    seek_began: Option<u32>,
}

impl Shot {
    /// `world` has just been given the board's scene.
    pub fn new(world: &mut World, run: &Run, board: &Board) -> Self {
        let mut walls = world.query::<(&FixtureId, Entity, Option<&Effects>)>();
        let walls = walls.iter(world).sort::<&FixtureId>().zip(&board.pegs);
        let pegs = walls.map(|((_, entity, effects), peg)| {
            let left = effects.and_then(Effects::hits_left).unwrap_or(0);
            PegState { entity, role: peg.role, place: peg.place, hits: peg.hits(), left }
        });
        Self {
            pegs: pegs.collect(),
            fired: world.query_filtered::<Entity, With<Hitbox>>().iter(world).collect(),
            bucket: run.bucket,
            ticks: 0,
            points: 0,
            combo: 0,
            cleared: None,
            is_caught: false,
            is_over: false,
            events: Vec::new(),
            upgrades: run.upgrades.clone(),
            damage: run.damage(),
            balls: default(),
            hits: world.resource::<Messages<WallHit>>().get_cursor_current(),
            last_hit: default(),
            charge: 0.0,
            seek_began: None,
        }
    }

    pub fn multiplier(&self) -> u64 {
        (1 + self.charge as u64).min(MOST_MULTIPLIER)
    }

    pub fn ball_count(&self) -> usize {
        self.balls.len()
    }

    /// The pegs of this `role` that have yet to break.
    pub fn standing(&self, role: Role) -> impl Iterator<Item = &PegState> {
        self.pegs.iter().filter(move |peg| peg.stands_as(role))
    }

    /// The hits that each peg has taken, in this shot and before.
    pub fn struck(&self) -> Vec<u64> {
        self.pegs.iter().map(|peg| peg.hits - peg.left).collect()
    }

    pub fn landing(&self) -> Landing {
        let Self { points, is_caught, .. } = *self;
        Landing { struck: self.struck(), points, is_caught, bucket: self.bucket() }
    }

    pub fn bucket(&self) -> Bucket {
        self.bucket.after(self.ticks.into())
    }

    /// Applies the rules after a tick of the physics.
    pub fn referee(&mut self, world: &mut World) {
        if self.is_over {
            return;
        }
        self.ticks += 1;
        let hits: Vec<WallHit> = self.hits.read(world.resource()).copied().collect();
        for hit in hits {
            let Some(peg) = self.pegs.iter().position(|peg| peg.entity == hit.wall) else {
                continue;
            };
            self.combo += 1;
            // A prism gives all its splits, however hard it is hit.
            let is_crushable = matches!(self.pegs[peg].role, Role::Plain | Role::Target);
            self.strike(world, peg, if is_crushable { self.damage } else { 1 });
        }
        shards::shrink_copies(world, &self.fired, &self.upgrades);
        let sparks = self.multiplier() / SPARK_STEP;
        self.follow_balls(world);
        for _ in sparks..self.multiplier() / SPARK_STEP {
            self.spark(world);
        }
        self.seek(world);
        self.catch(world.resource());
        if self.ticks == NET_TICKS
            && let Some(net) = self.pegs.iter().rposition(|peg| peg.role == Role::Fitting)
        {
            self.strike(world, net, u64::MAX);
        }
        let end = self.cleared.map_or(self.last_hit.0 + TICKS_WITHOUT_HIT, |(tick, _)| {
            tick + TICKS_AFTER_LAST_TARGET
        });
        self.is_over = self.balls.is_empty() || self.ticks >= end;
        if self.is_over {
            despawn_all::<With<Hitbox>>(world);
            world.remove_resource::<Seek>();
        }
    }

    /// Only a ball from the cannon counts, since one of a crowd would always fall in.
    fn catch(&mut self, arrivals: &Arrivals) {
        let mut fallen = arrivals.0.iter().filter(|it| self.fired.contains(&it.body));
        let caught = fallen.find(|it| !self.is_caught && self.bucket().catches(it.position.x));
        self.is_caught |= caught.is_some();
        self.events.extend(caught.map(|it| Event::Caught(it.position)));
    }

    fn standing_targets(&self) -> impl Iterator<Item = usize> {
        (0..self.pegs.len()).filter(|&it| self.pegs[it].stands_as(Role::Target))
    }

    fn nearest(&self, among: impl Iterator<Item = usize>, place: DVec2) -> Option<usize> {
        let distance = |&peg: &usize| self.pegs[peg].place.distance_squared(place);
        among.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn strike(&mut self, world: &mut World, peg: usize, damage: u64) {
        let PegState { entity, role, place, hits, left } = self.pegs[peg];
        let Some(mut effects) = world.get_mut::<Effects>(entity).filter(|_| left > 0) else {
            return;
        };
        let dealt = damage.min(left);
        self.pegs[peg].left -= dealt;
        // The physics has counted the ball's own hits of this tick already.
        let (was_broken, struck) = (effects.is_broken(), effects.struck.max(hits - left + dealt));
        effects.bypass_change_detection().struck = struck;
        if effects.is_broken() && !was_broken {
            effects.set_changed();
            self.events.push(Event::Crushed(entity));
        }
        let points = dealt * role.points() * self.multiplier();
        (self.points, self.last_hit) = (self.points + points, (self.ticks, place));
        self.events.extend((points > 0).then_some(Event::Scored(points)));
        if role == Role::Target && dealt == left {
            if self.standing_targets().next().is_none() {
                self.cleared = Some((self.ticks, place));
            }
            self.blast(world, place, hits);
        }
    }

    /// Damages the pegs around a target that took this many `hits` to break.
    fn blast(&mut self, world: &mut World, center: DVec2, hits: u64) {
        if self.upgrades.level(Upgrade::Blast) == 0 {
            return;
        }
        let radius = 1.3 + self.upgrades.bonus(Upgrade::Blast, 0.4);
        self.events.push(Event::Blast(center, radius));
        for peg in 0..self.pegs.len() {
            let PegState { role, place, .. } = self.pegs[peg];
            if matches!(role, Role::Plain | Role::Target) && place.distance(center) <= radius {
                self.strike(world, peg, hits.div_ceil(2));
            }
        }
    }

    fn spark(&mut self, world: &mut World) {
        let from = self.last_hit.1;
        for _ in 0..self.upgrades.level(Upgrade::Spark) {
            let Some(peg) = self.nearest(self.standing_targets(), from) else { return };
            self.events.push(Event::Spark([from, self.pegs[peg].place]));
            self.strike(world, peg, self.pegs[peg].hits.div_ceil(4));
        }
    }

    fn seek(&mut self, world: &mut World) {
        if self.upgrades.level(Upgrade::Seek) == 0 || self.combo < SEEK_FROM {
            return;
        }
        let lasted = self.ticks - *self.seek_began.get_or_insert(self.ticks);
        let is_on = f64::from(lasted) < 30.0 + self.upgrades.bonus(Upgrade::Seek, 60.0);
        match self.nearest(self.standing_targets(), self.last_hit.1).filter(|_| is_on) {
            Some(peg) => world.insert_resource(Seek::new(self.pegs[peg].place, 2.0 * GRAVITY)),
            None => drop(world.remove_resource::<Seek>()),
        }
    }

    /// Charges the multiplier and brakes the wheels that have reversed, and frees balls that lie still.
    fn follow_balls(&mut self, world: &mut World) {
        let kick = self.upgrades.bonus(Upgrade::Backspin, 2.5);
        let flywheel = self.upgrades.level(Upgrade::Flywheel);
        let brake = BRAKE / f64::from(1 + flywheel);
        let (mut reversals, mut lying, mut place) = (0, Vec::new(), DVec2::ZERO);
        self.balls.retain(|&ball, _| world.get::<Wheel>(ball).is_some());
        let mut balls = world.query::<(Entity, &BodyId, &mut Wheel, &Position, &mut Velocity)>();
        for (entity, &id, mut wheel, position, mut velocity) in balls.iter_mut(world) {
            let ball = self
                .balls
                .entry(entity)
                .or_insert(Ball { reversals: wheel.reversals, resting_ticks: 0 });
            if std::mem::replace(&mut ball.reversals, wheel.reversals) < wheel.reversals {
                (reversals, place) = (reversals + 1, position.0);
                // The top of a steep arc reverses a wheel too, and a kick there would never end.
                let kick = if velocity.length() > REST_SPEED { kick } else { 0.0 };
                velocity.0 = velocity.0 * (1.0 - brake) + kick * DVec2::Y;
                // The kick must not count as a turn.
                wheel.last_move = velocity.0;
            }
            ball.resting_ticks =
                if velocity.length() < REST_SPEED { ball.resting_ticks + 1 } else { 0 };
            if ball.resting_ticks > LONGEST_REST {
                ball.resting_ticks = 0;
                lying.push((id, entity, position.0));
            }
        }
        let before = self.multiplier();
        // The charge is divided among the balls, or any crowd would fill the multiplier at once.
        self.charge += f64::from(reversals * (1 + flywheel)) / self.balls.len().max(1) as f64;
        self.events.extend((self.multiplier() > before).then_some(Event::Charged(place)));
        lying.sort_unstable_by_key(|&(id, ..)| id);
        for (_, ball, place) in lying {
            let standing = (0..self.pegs.len()).filter(|&peg| self.pegs[peg].left > 0);
            match self
                .nearest(standing, place)
                .filter(|&it| self.pegs[it].place.distance(place) < 0.8)
            {
                Some(peg) => {
                    self.strike(world, peg, self.damage.max(self.pegs[peg].hits.div_ceil(4)))
                }
                None => drop(world.despawn(ball)),
            }
        }
    }
}
