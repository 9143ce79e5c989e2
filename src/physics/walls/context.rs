//! The settings and the walls that hold for a tick.

use bevy::{
    ecs::entity::{Entity, EntityHashMap},
    math::DVec2,
};

use super::WallIndex;
use crate::physics::{
    BodySettings, Law, Motion, SolverBody, Surface, Teleported, Work, WorldSettings,
    contact::{self, Contact, Response, Traction},
    geometry::{Bounds, Path, RoundedBox},
    resistance::Resistance,
    sensors::{Entries, Sensors},
    speed_limit::clamp_speed,
    tolerances::{SHORTEST_EASING, STRONG_ACCELERATION},
};

pub(crate) struct StepContext<'a> {
    pub settings: &'a WorldSettings,
    pub walls: &'a WallIndex,
    /// The time to be covered, in seconds.
    pub span: f64,
    /// The world's resistance over the span, which most bodies have.
    usual_resistance: Resistance,
    pub sensors: Option<&'a Sensors>,
    /// The bodies that have settings of their own, if there are any. Working copies are kept small by
    /// leaving those out.
    pub own_settings: Option<&'a EntityHashMap<BodySettings>>,
}

impl<'a> StepContext<'a> {
    pub fn new(span: f64, settings: &'a WorldSettings, walls: &'a WallIndex) -> Self {
        let usual_resistance = Resistance::new(settings.drag, settings.cloth_deceleration(), span);
        Self { settings, walls, span, usual_resistance, sensors: None, own_settings: None }
    }

    #[inline]
    pub fn settings_of(&self, body: Entity) -> BodySettings {
        let own = self.own_settings.and_then(|all| all.get(&body));
        own.copied().unwrap_or_else(|| BodySettings::of_world(self.settings))
    }

    /// Whether any body may be moved before the wall system runs.
    pub fn has_body_collision(&self) -> bool {
        self.settings.ball_collisions || self.walls.moving.has_hinges()
    }

    #[inline]
    pub fn surface(&self, piece: u32) -> &Surface {
        &self.walls.owner(piece).1
    }

    /// Notes the sensors that `body` enters on a `path`, which begins `start` seconds into the tick.
    #[inline]
    pub fn sense(
        &self,
        body: Entity,
        hitbox: RoundedBox,
        path: &Path,
        start: f64,
        duration: f64,
        entries: &mut Entries,
    ) {
        if let Some(sensors) = self.sensors
            && sensors.may_reach(&path.bounds(duration).grown(hitbox.half_size()))
        {
            sensors.sweep(body, hitbox, path, start, duration, entries);
        }
    }

    /// Notes the jump of a `passage`, whose time is from the start of the tick.
    pub fn sense_passage(&self, passage: &Teleported, entries: &mut Entries) {
        self.sensors.inspect(|sensors| sensors.note_jump(passage, &mut entries.regions));
    }

    /// What the touched wall would do to `body`.
    #[inline]
    pub fn respond(&self, body: &SolverBody, contact: &Contact) -> Response {
        let (surface, law) = (self.surface(contact.piece), self.law(contact.piece));
        let mut response = contact::bounce(body, contact, surface, law, self.settings);
        if contact.wall_velocity != DVec2::ZERO && !response.applied.is_launched {
            response.velocity = self.limit_runaway(body, contact, &response);
        }
        response
    }

    /// Limits the speed off a moving wall. A piston or a paddle goes only where it is sent, and so
    /// cannot feed a runaway.
    fn limit_runaway(&self, body: &SolverBody, contact: &Contact, response: &Response) -> DVec2 {
        if self.walls.moving.motion(contact.piece).is_some_and(|it| it.glide != DVec2::ZERO) {
            return response.velocity;
        }
        let [arrival, wall_speed] = [body.velocity, contact.wall_velocity].map(DVec2::length);
        let limit = self.settings.moving_wall_limit(arrival, wall_speed, response.restitution);
        clamp_speed(response.velocity, limit)
    }

    /// A rope always has the normal law, since the whole law would stop its body dead. So has a
    /// hinged wall, which keeps angular momentum.
    #[inline]
    pub fn law(&self, piece: u32) -> Law {
        let is_normal = self.walls.is_ring(piece) || self.walls.moving.hinge_of(piece).is_some();
        if is_normal { Law::Normal } else { self.settings.law }
    }

    #[inline]
    pub fn traction(&self, piece: u32, body: &BodySettings) -> Traction {
        Traction::of_wall(self.surface(piece), body, self.settings)
    }

    /// The path for the next `duration` seconds, if it clearly meets neither a wall nor the speed
    /// limit, and does not stop on the cloth.
    // If this were a call, it would double the time of a tick without collisions.
    #[inline(always)]
    pub fn open_path(
        &self,
        start: Motion,
        applied_acceleration: DVec2,
        drag: f64,
        half_size: DVec2,
        duration: f64,
    ) -> Option<Path> {
        let is_open = |area: &Bounds| self.walls.is_open(area);
        let resistance = self.resistance(drag, duration);
        if resistance.time_to_stop(start.velocity, applied_acceleration).is_some() {
            return None;
        }
        let acceleration = resistance.acceleration(start.velocity, applied_acceleration);
        self.path_within(is_open, start, acceleration, half_size, duration)
    }

    /// As [`Self::open_path`], with the caller's own test for walls, and the whole `acceleration`.
    #[inline(always)]
    pub fn path_within(
        &self,
        is_open: impl Fn(&Bounds) -> bool,
        Motion { position, velocity }: Motion,
        acceleration: DVec2,
        half_size: DVec2,
        duration: f64,
    ) -> Option<Path> {
        let path = Path { position, velocity, acceleration };
        let fastest = velocity.length_squared().max(path.velocity_at(duration).length_squared());
        let is_open = (fastest <= self.settings.max_speed * self.settings.max_speed)
            & is_open(&path.bounds(duration).grown(half_size));
        is_open.then_some(path)
    }

    /// What slows a body that has this `drag`, over `duration`.
    #[inline(always)]
    pub fn resistance(&self, drag: f64, duration: f64) -> Resistance {
        match (drag, duration) == (self.settings.drag, self.span) {
            true => self.usual_resistance,
            false => Resistance::new(drag, self.settings.cloth_deceleration(), duration),
        }
    }

    /// The time at which a strong acceleration takes `body` to the speed limit, if that is within
    /// `remaining`. Easing would make the acceleration weaker before a bounce than after it.
    #[inline]
    pub(super) fn time_to_speed_limit(&self, body: &SolverBody, remaining: f64) -> Option<f64> {
        let WorldSettings { max_speed, tick_rate, .. } = *self.settings;
        let strong = STRONG_ACCELERATION * max_speed * tick_rate;
        if body.applied_acceleration.length_squared() <= strong.powi(2) {
            return None;
        }
        let velocity = self.settings.within_speed_limit(body.velocity);
        let acceleration = self
            .resistance(body.settings.drag, remaining)
            .acceleration(velocity, body.applied_acceleration);
        let time =
            Path { position: body.position, velocity, acceleration }.time_to_speed(max_speed);
        (time > SHORTEST_EASING && time < remaining).then_some(time)
    }

    /// The parabola that ends on the right velocity, given the `resistance` and the speed limit.
    pub(super) fn free_path(
        &self,
        body: &SolverBody,
        resistance: Resistance,
        duration: f64,
    ) -> Path {
        let velocity = self.settings.within_speed_limit(body.velocity);
        let mut acceleration = resistance.acceleration(velocity, body.applied_acceleration);
        let wanted = velocity + acceleration * duration;
        let allowed = self.settings.within_speed_limit(wanted);
        if allowed != wanted && duration > SHORTEST_EASING {
            acceleration = (allowed - velocity) / duration;
        }
        Path { position: body.position, velocity, acceleration }
    }

    /// The work of each force over the first `time` seconds of a free path.
    pub fn work_along(
        &self,
        path: &Path,
        applied_acceleration: DVec2,
        body: &BodySettings,
        time: f64,
    ) -> Work {
        let step = path.position_at(time) - path.position;
        let resisted = (path.acceleration - applied_acceleration).dot(step);
        let friction = resisted.max(-self.settings.cloth_deceleration() * step.length()).min(0.0);
        let seek = applied_acceleration - body.gravity;
        Work { friction, drag: resisted - friction, seek: seek.dot(step), ..Work::default() }
    }
}
