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
    explain::{Impact, Lever, Rotation, Source, Turn, turn_test},
};
use crate::app::{
    history::{Moment, tracks::Tracks},
    session::playback::Playback,
};
use crate::physics::{
    BodyId, BodySettings, Bounce, Hinge, Hitbox, Inertia, Law, Mass, Obstacle, Restitution,
    SettingParts, Surface, WallMotion, Wheel, WorldSettings, contact::RestitutionSource,
    contact::Traction, systems::wheel_reversal::TurnTest,
};
use crate::scene::lesson::Page;

const KEPT: usize = 24;
/// In play, an event stays on show for this many seconds before a later one replaces it.
const HOLD_SECONDS: f64 = 0.8;

/// A bounce, a wheel's turn, or both at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LabEvent {
    pub moment: u64,
    pub body: BodyId,
    pub position: DVec2,
    pub hitbox: Hitbox,
    pub impact: Option<Impact>,
    pub turn: Option<Turn>,
    /// Only one of the two bodies' events has it.
    pub collision: Option<Collision>,
}

impl LabEvent {
    /// Whether `page` can explain this event, and no edit or rewind has invalidated it.
    fn is_for(&self, page: Page, moment: Moment) -> bool {
        (moment.since + 1..=moment.now).contains(&self.moment) && self.fits(page)
    }

    fn fits(&self, page: Page) -> bool {
        match page {
            Page::Bounce => self.impact.is_some(),
            Page::Wheel => self.turn.is_some(),
            Page::Impact => self.collision.is_some(),
            _ => false,
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct EventLog {
    /// The oldest event comes first.
    recent: VecDeque<LabEvent>,
    pub selected: Option<LabEvent>,
    pub pauses_on_next: bool,
}

impl EventLog {
    /// The events that `page` can explain at this moment.
    pub fn listed(&self, page: Page, moment: Moment) -> impl DoubleEndedIterator<Item = &LabEvent> {
        self.recent.iter().filter(move |event| event.is_for(page, moment))
    }

    pub fn explained(&self, page: Page, moment: Moment) -> Option<&LabEvent> {
        let selected = self.selected.as_ref().filter(|it| it.is_for(page, moment));
        selected.or(self.listed(page, moment).next_back())
    }
}

/// The world's state that an event records beside its [`Bounce`].
#[derive(SystemParam)]
pub(super) struct EventContext<'w, 's> {
    settings: Res<'w, WorldSettings>,
    bodies: Query<'w, 's, (&'static BodyId, &'static Hitbox, &'static Mass)>,
    restitutions: Query<'w, 's, &'static Restitution>,
    own_settings: Query<'w, 's, SettingParts<'static>>,
    inertias: Query<'w, 's, &'static Inertia>,
    wheels: Query<'w, 's, (Entity, &'static Wheel)>,
    walls: Query<'w, 's, &'static Surface>,
    hinges: Query<'w, 's, (&'static Hinge, &'static WallMotion)>,
}

impl EventContext<'_, '_> {
    pub fn impact(&self, bounce: &Bounce) -> Option<Impact> {
        let (_, hitbox, mass) = self.bodies.get(bounce.body).ok()?;
        let own = self.restitutions.get(bounce.body).ok();
        let WorldSettings { law, max_speed, restitution, .. } = *self.settings;
        let surface = match bounce.other {
            Obstacle::Wall(wall) => *self.walls.get(wall).ok()?,
            Obstacle::Rope | Obstacle::Portal(_) => Surface { friction: Some(0.0), ..default() },
            _ => Surface::default(),
        };
        let hinged = bounce.other.entity().and_then(|wall| self.hinges.get(wall).ok());
        let lever = hinged.map(|(hinge, motion)| Lever {
            mass: mass.0,
            arm: (bounce.point - motion.pivot).perp_dot(bounce.normal).abs(),
            inertia: hinge.inertia,
        });
        let (source, law, share) = match (bounce.applied.source, bounce.other) {
            (RestitutionSource::Pair, Obstacle::Body(other)) => {
                let (.., its_mass) = self.bodies.get(other).ok()?;
                let its_own = self.restitutions.get(other).ok();
                let both = [own, its_own].map(|own| own.map_or(restitution, |own| own.0));
                (Source::Mean(both), Law::Normal, Some(its_mass.0 / (mass.0 + its_mass.0)))
            }
            (_, Obstacle::Rope) => (Source::Rope, Law::Normal, None),
            (_, Obstacle::Portal(_)) => (Source::Portal, Law::Normal, None),
            (RestitutionSource::Wall, _) => (Source::Wall, law, None),
            _ => (own.map_or(Source::World, |_| Source::Body), law, None),
        };
        let of = |body| {
            BodySettings::of(self.own_settings.get(body).unwrap_or_default(), &self.settings)
        };
        let Traction { friction, grip, .. } = match bounce.other {
            Obstacle::Body(other) => {
                Traction::of_pair([&of(bounce.body), &of(other)], &self.settings)
            }
            _ => Traction::of_wall(&surface, &of(bounce.body), &self.settings),
        };
        let inertia = Inertia::of(self.inertias.get(bounce.body).ok(), hitbox, &self.settings);
        let radius = hitbox.half_size().x;
        let rotation = (inertia > 0.0).then_some(Rotation { inertia, radius, grip });
        let bounce = *bounce;
        Some(Impact { bounce, law, friction, max_speed, source, surface, share, lever, rotation })
    }

    fn event(&self, moment: u64, body: Entity, test: TurnTest) -> Option<LabEvent> {
        let (&id, &hitbox, ..) = self.bodies.get(body).ok()?;
        let turn =
            Turn::new(test, self.settings.reverse_angle).filter(|_| self.wheels.contains(body));
        let position = test.f1;
        Some(LabEvent { moment, body: id, position, hitbox, impact: None, turn, collision: None })
    }

    /// Combines the two messages of one impact between bodies.
    fn collision(&self, both: [&Bounce; 2]) -> Option<Collision> {
        let side = |bounce: &Bounce| {
            let (&id, &hitbox, mass) = self.bodies.get(bounce.body).ok()?;
            let inertia = Inertia::of(self.inertias.get(bounce.body).ok(), &hitbox, &self.settings);
            let state = |velocity: DVec2, spin: f64| {
                let surface_speed = spin.to_radians() * hitbox.half_size().x;
                let turning = 0.5 * inertia * surface_speed * surface_speed;
                Particle::new(mass.0, bounce.position, velocity, turning)
            };
            let before = state(bounce.velocity_before, bounce.spin_before);
            Some((id, hitbox, before, state(bounce.velocity_after, bounce.spin_after)))
        };
        let mut sides = [side(both[0])?, side(both[1])?];
        sides.sort_by_key(|side| side.0);
        Some(Collision {
            bodies: sides.map(|side| side.0),
            hitboxes: sides.map(|side| side.1),
            before: sides.map(|side| side.2),
            after: sides.map(|side| side.3),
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
    context: EventContext,
    mut bounces: MessageReader<Bounce>,
    mut events: ResMut<EventLog>,
    mut playback: ResMut<Playback>,
    mut reversals: Local<EntityHashMap<u64>>,
) {
    if !lab.is_open && context.bodies.count() > FEW_BODIES {
        return bounces.clear();
    }
    let now = moment.now;
    let is_watched = |body: Entity| {
        tracks.watched.is_none_or(|id| context.bodies.get(body).is_ok_and(|found| *found.0 == id))
    };
    let of_bounce = |bounce: &Bounce| {
        let event = context.event(now, bounce.body, turn_test(bounce))?;
        Some(LabEvent { impact: Some(context.impact(bounce)?), ..event })
    };
    let (mut new, mut unread) = (Vec::new(), bounces.read());
    while let Some(bounce) = unread.next().filter(|_| new.len() < KEPT) {
        // The two messages of an impact between bodies come together.
        let other = matches!(bounce.other, Obstacle::Body(_)).then(|| unread.next()).flatten();
        let watched = [bounce].into_iter().chain(other).filter(|it| is_watched(it.body));
        let known = new.len();
        new.extend(watched.filter_map(of_bounce));
        if let Some((event, other)) = new.get_mut(known).zip(other) {
            event.collision = context.collision([bounce, other]);
        }
    }
    bounces.clear();
    // A wheel also reverses with no bounce, as at the top of a ramp.
    reversals.retain(|&wheel, _| context.wheels.contains(wheel));
    let wheels = context.wheels.iter().filter(|(body, _)| is_watched(*body));
    for (body, wheel) in wheels.take(FEW_BODIES) {
        if reversals.insert(body, wheel.reversals).is_some_and(|known| known < wheel.reversals)
            && let Some(test) = wheel.last_reversal
            && !new.iter().any(|event| event.position == test.f1)
        {
            let [v1, v2] = [test.v1, test.v2].map(|step| step * context.settings.tick_rate);
            new.extend(context.event(now, body, TurnTest { v1, v2, ..test }));
        }
    }

    // A rewind may have changed the run that an event of this tick or a later one came from.
    events.selected.take_if(|shown| shown.moment <= moment.since || shown.moment >= now);
    let mut wanted = new.iter().copied().filter(|event| event.fits(lab.page));
    let is_awaited =
        |it: &LabEvent| lab.page != Page::Wheel || it.turn.is_some_and(|it| it.reverses);
    let awaited = wanted.clone().find(is_awaited);
    let hold = (HOLD_SECONDS * context.settings.tick_rate) as u64;
    if awaited.is_some() && events.pauses_on_next && !moment.is_scrubbing {
        (events.selected, events.pauses_on_next, playback.paused) = (awaited, false, true);
    } else if playback.paused || events.selected.is_none_or(|it| it.moment.abs_diff(now) > hold) {
        events.selected = wanted.next().or(events.selected);
    }

    let recent = &mut events.recent;
    recent.retain(|event| event.moment < now);
    recent.extend(new);
    recent.drain(..recent.len().saturating_sub(KEPT));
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
        world.init_resource::<EventLog>();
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
            world.resource::<EventLog>().listed(Page::Impact, *world.resource()).collect();
        let [LabEvent { collision: Some(collision), .. }] = listed[..] else {
            panic!("{listed:?}")
        };
        assert_eq!(collision.after.map(|it| it.velocity.x), [1.25, 2.25]);
        let [before, after] = [collision.before, collision.after].map(Particle::total);
        assert_eq!([before.momentum().x, after.momentum().x], [6.0, 6.0]);
        assert_eq!(collision.impulse().x, 2.25);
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
                world.resource::<EventLog>().explained(Page::Bounce, *world.resource()).is_some()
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
