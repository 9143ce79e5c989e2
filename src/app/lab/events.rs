//! The latest bounces and turns, with all that it takes to explain them.

use std::collections::VecDeque;

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    math::DVec2,
    prelude::*,
};

use super::{
    FEW_BODIES, Lab,
    collision::{Collision, Particle},
    explain::{Impact, Rotation, Source, Turn},
};
use crate::app::{
    history::{Moment, tracks::Tracks},
    session::playback::Playback,
};
use crate::physics::{
    BodyId, Bounce, Hitbox, Inertia, Law, Mass, Obstacle, Restitution, Surface, Wheel,
    WorldSettings, contact::RestitutionSource, systems::wheel_reversal::TurnTest,
};
use crate::scene::lesson::Page;

const KEPT: usize = 24;
/// In play, an event stays on show for this many seconds before a later one replaces it.
const HOLD_SECONDS: f64 = 0.8;

/// A bounce, a wheel's turn, or both at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Event {
    pub moment: u64,
    pub body: BodyId,
    pub position: DVec2,
    pub hitbox: Hitbox,
    pub impact: Option<Impact>,
    pub turn: Option<Turn>,
    /// Only one of the two bodies' events has it.
    pub collision: Option<Collision>,
}

impl Event {
    fn holds_at(&self, moment: Moment) -> bool {
        (moment.since + 1..=moment.now).contains(&self.moment)
    }

    pub fn is_for(&self, page: Page) -> bool {
        match page {
            Page::Bounce => self.impact.is_some(),
            Page::Wheel => self.turn.is_some(),
            Page::Impact => self.collision.is_some(),
            _ => false,
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Events {
    /// Oldest first.
    recent: VecDeque<Event>,
    /// The one that is explained.
    pub subject: Option<Event>,
    /// Whether to pause on the next one.
    pub is_armed: bool,
}

impl Events {
    /// Those that `page` can explain at this moment.
    pub fn listed(&self, page: Page, moment: Moment) -> impl DoubleEndedIterator<Item = &Event> {
        self.recent.iter().filter(move |event| event.is_for(page) && event.holds_at(moment))
    }

    pub fn explained(&self, page: Page, moment: Moment) -> Option<&Event> {
        self.subject
            .as_ref()
            .filter(|event| event.is_for(page) && event.holds_at(moment))
            .or(self.listed(page, moment).next_back())
    }
}

#[derive(SystemParam)]
pub(super) struct Witness<'w, 's> {
    settings: Res<'w, WorldSettings>,
    bodies: Query<
        'w,
        's,
        (&'static BodyId, &'static Hitbox, &'static Mass, Option<&'static Restitution>),
    >,
    inertias: Query<'w, 's, &'static Inertia>,
    wheels: Query<'w, 's, (Entity, &'static Wheel)>,
    walls: Query<'w, 's, &'static Surface>,
}

impl Witness<'_, '_> {
    pub fn impact(&self, bounce: &Bounce) -> Option<Impact> {
        let (_, hitbox, mass, own) = self.bodies.get(bounce.body).ok()?;
        let WorldSettings { law, max_speed, restitution, .. } = *self.settings;
        let surface = match bounce.other {
            Obstacle::Wall(wall) => *self.walls.get(wall).ok()?,
            Obstacle::Rope => Surface { friction: Some(0.0), ..default() },
            _ => Surface::default(),
        };
        let (source, law, share) = match (bounce.applied.source, bounce.other) {
            (RestitutionSource::Pair, Obstacle::Body(other)) => {
                let (_, _, its_mass, its_own) = self.bodies.get(other).ok()?;
                let both = [own, its_own].map(|own| own.map_or(restitution, |own| own.0));
                (Source::Mean(both), Law::Normal, Some(its_mass.0 / (mass.0 + its_mass.0)))
            }
            (_, Obstacle::Rope) => (Source::Rope, Law::Normal, None),
            (RestitutionSource::Wall, _) => (Source::Wall, law, None),
            _ => (own.map_or(Source::World, |_| Source::Body), law, None),
        };
        let friction = surface.friction_in(&self.settings);
        let inertia = Inertia::of(self.inertias.get(bounce.body).ok(), hitbox, &self.settings);
        let (radius, grip) = (hitbox.half_size().x, surface.grip.unwrap_or(self.settings.grip));
        let rotation = (inertia > 0.0).then_some(Rotation { inertia, radius, grip });
        Some(Impact { bounce: *bounce, law, friction, max_speed, source, surface, share, rotation })
    }

    fn event(
        &self,
        moment: u64,
        body: Entity,
        test: TurnTest,
        impact: Option<Impact>,
    ) -> Option<Event> {
        let (&id, &hitbox, ..) = self.bodies.get(body).ok()?;
        let turn =
            Turn::new(test, self.settings.reverse_angle).filter(|_| self.wheels.contains(body));
        Some(Event { moment, body: id, position: test.f1, hitbox, impact, turn, collision: None })
    }

    /// From the two messages of one impact.
    fn collision(&self, both: [&Bounce; 2]) -> Option<Collision> {
        let side = |bounce: &Bounce| {
            let (&id, &hitbox, mass, _) = self.bodies.get(bounce.body).ok()?;
            let inertia = Inertia::of(self.inertias.get(bounce.body).ok(), &hitbox, &self.settings);
            let states = [
                (bounce.velocity_before, bounce.spin_before),
                (bounce.velocity_after, bounce.spin_after),
            ];
            let states = states.map(|(velocity, spin)| {
                let rim = spin.to_radians() * hitbox.half_size().x;
                Particle::new(mass.0, bounce.position, velocity, 0.5 * inertia * rim * rim)
            });
            Some((id, hitbox, states))
        };
        let mut sides = [side(both[0])?, side(both[1])?];
        sides.sort_by_key(|side| side.0);
        Some(Collision {
            bodies: sides.map(|side| side.0),
            hitboxes: sides.map(|side| side.1),
            before: sides.map(|side| side.2[0]),
            after: sides.map(|side| side.2[1]),
            time: both[0].time,
            restitution: both[0].restitution,
            is_shared: both[0].applied.is_shared,
        })
    }
}

pub(super) fn record(
    lab: Res<Lab>,
    moment: Res<Moment>,
    tracks: Res<Tracks>,
    witness: Witness,
    mut bounces: MessageReader<Bounce>,
    mut events: ResMut<Events>,
    mut playback: ResMut<Playback>,
    mut reversals: Local<EntityHashMap<u64>>,
) {
    if !lab.is_open && witness.bodies.count() > FEW_BODIES {
        return bounces.clear();
    }
    let now = moment.now;
    let is_watched = |body: Entity| {
        tracks.watched.is_none_or(|id| witness.bodies.get(body).is_ok_and(|found| *found.0 == id))
    };
    let of_bounce = |bounce: &Bounce| {
        let test =
            TurnTest { f1: bounce.position, v1: bounce.velocity_before, v2: bounce.velocity_after };
        witness.event(now, bounce.body, test, Some(witness.impact(bounce)?))
    };
    let (mut new, mut unread) = (Vec::new(), bounces.read());
    while let Some(bounce) = unread.next().filter(|_| new.len() < KEPT) {
        // The two messages of an impact between bodies come together.
        let other = matches!(bounce.other, Obstacle::Body(_)).then(|| unread.next()).flatten();
        let watched = [bounce].into_iter().chain(other).filter(|it| is_watched(it.body));
        let known = new.len();
        new.extend(watched.filter_map(of_bounce));
        if let Some((event, other)) = new.get_mut(known).zip(other) {
            event.collision = witness.collision([bounce, other]);
        }
    }
    bounces.clear();
    // A wheel also reverses with no bounce, as at the top of a ramp.
    reversals.retain(|&wheel, _| witness.wheels.contains(wheel));
    for (body, wheel) in
        witness.wheels.iter().filter(|(body, _)| is_watched(*body)).take(FEW_BODIES)
    {
        if reversals.insert(body, wheel.reversals).is_some_and(|known| known < wheel.reversals)
            && let Some(test) = wheel.last_reversal
            && !new.iter().any(|event| event.position == test.f1)
        {
            let per_second = TurnTest {
                v1: test.v1 * witness.settings.tick_rate,
                v2: test.v2 * witness.settings.tick_rate,
                ..test
            };
            new.extend(witness.event(now, body, per_second, None));
        }
    }
    let hold = (HOLD_SECONDS * witness.settings.tick_rate) as u64;
    events.choose_subject(&new, lab.page, (*moment, hold), &mut playback.paused);
    events.keep(new, now);
}

impl Events {
    /// Pauses on one that the user awaits. Otherwise a subject stays up for `hold` ticks.
    fn choose_subject(
        &mut self,
        new: &[Event],
        page: Page,
        (moment, hold): (Moment, u64),
        paused: &mut bool,
    ) {
        // One from this tick or a later one is of a run that a rewind may have changed.
        self.subject.take_if(|shown| shown.moment <= moment.since || shown.moment >= moment.now);
        let mut wanted = new.iter().copied().filter(|event| event.is_for(page));
        let is_awaited =
            |event: &Event| page != Page::Wheel || event.turn.is_some_and(|turn| turn.reverses);
        let awaited =
            wanted.clone().find(is_awaited).filter(|_| self.is_armed && !moment.is_scrubbing);
        if awaited.is_some() {
            (self.subject, self.is_armed, *paused) = (awaited, false, true);
        } else if *paused
            || self.subject.is_none_or(|shown| shown.moment.abs_diff(moment.now) > hold)
        {
            self.subject = wanted.next().or(self.subject);
        }
    }

    fn keep(&mut self, new: Vec<Event>, now: u64) {
        self.recent.retain(|event| event.moment < now);
        self.recent.extend(new);
        self.recent.drain(..self.recent.len().saturating_sub(KEPT));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::app::{
        edit::Edit,
        history::{tests::open, tracks},
    };
    use crate::scene::{
        Scene,
        fixture::{Fixture, FixtureId},
        tick::{Tick, TickSystems},
    };

    fn recording(text: &str) -> (World, crate::app::history::History) {
        let (mut world, history) = open(text);
        world.init_resource::<Lab>();
        world.init_resource::<Events>();
        world.init_resource::<Playback>();
        let record = record.in_set(TickSystems::Observe).after(tracks::end_tick);
        world.resource_mut::<Schedules>().add_systems(Tick, record);
        (world, history)
    }

    #[test]
    fn an_impact_between_two_bodies_is_listed_once_with_both_before_and_after() {
        let (mut world, mut history) = recording(
            "world = { ball_collisions = true, restitution = 0.5 }
            ball = [{ position = [-1, 0], velocity = [2, 0], mass = 3 }, { position = [0, 0] }]",
        );
        (0..30).for_each(|_| history.advance(&mut world));
        let listed: Vec<_> =
            world.resource::<Events>().listed(Page::Impact, *world.resource()).collect();
        let [Event { collision: Some(collision), .. }] = listed[..] else { panic!("{listed:?}") };
        assert_eq!(collision.after.map(|it| it.velocity.x), [1.25, 2.25]);
        let [before, after] = [collision.before, collision.after].map(Particle::total);
        assert_eq!(
            [before.momentum().x, after.momentum().x, collision.impulse().x],
            [6.0, 6.0, 2.25]
        );
        assert_eq!([before.energy, after.energy], [6.0, 4.875]);
    }

    #[test]
    fn a_bounce_is_explained_only_while_its_wall_and_its_run_are_there() {
        let text = "ball = [{ position = [0, 0], velocity = [4, 0] }]\nwall = [{ center = [2, 0], radius = 1 }]";
        let moved = Fixture::Wall(crate::physics::WallDefinition::circle(DVec2::ONE, 0.1));
        let settings = WorldSettings { restitution: 0.5, ..default() };
        for (edit, stays) in [
            (Edit::Settings(settings), true),
            (Edit::ChangeFixtures(vec![(FixtureId(0), moved)]), false),
            (Edit::Restart(Arc::new(Scene::parse(text, "test").unwrap())), false),
            (Edit::Clear, false),
        ] {
            let (mut world, mut history) = recording(text);
            let is_explained = |world: &World| {
                world.resource::<Events>().explained(Page::Bounce, *world.resource()).is_some()
            };
            (0..20).for_each(|_| history.advance(&mut world));
            assert!(is_explained(&world));
            history.edit(&mut world, edit).unwrap();
            assert_eq!(is_explained(&world), stays);
            history.scrub(&mut world, 18, || true);
            assert!(is_explained(&world));
        }
    }
}
