//! A scene that runs with no window, one tick at a time.

use bevy::{
    app::Plugins,
    ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor},
    math::DVec2,
    prelude::*,
};

use super::{
    Emitted, FlowPlugin, Scene, SceneError, SwitchSet, ZoneEntered,
    tick::{Tick, TickSystems},
};
use crate::physics::{
    BodyId, Bounce, BounceCount, Clock, ContactEnded, ContactStarted, Crushed, Escaped, GateMoved,
    Hitbox, Inertia, Mass, PhysicsPlugin, PhysicsSystems, Position, SensorEntered, SensorLeft,
    Spin, Teleported, Threads, Velocity, WallHit, Wheel, WorldSettings, diagnostics::audit::Audit,
};

/// Adds the physics to the [`Tick`] schedule, for the app to run when it sees fit.
pub(crate) fn plugin(app: &mut App) {
    let mut schedule = Schedule::new(Tick);
    // The systems form a chain, and each spreads its own work over the cores.
    schedule.set_executor(SingleThreadedExecutor::new()).set_build_settings(
        ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() },
    );
    schedule.configure_sets(
        (PhysicsSystems::Finish, TickSystems::Flow, TickSystems::Observe, TickSystems::Referee)
            .chain(),
    );
    let physics = PhysicsPlugin::in_schedule(Tick).unchecked();
    app.add_schedule(schedule).add_plugins((physics, FlowPlugin::in_schedule(Tick)));
}

/// A scene in motion, on the same systems that the window runs.
pub struct Simulation {
    world: World,
}

/// One body at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState<'a> {
    /// Its entity in [`Simulation::world`].
    pub entity: Entity,
    /// Counts from 0: each ball in file order, then each swarm.
    pub id: u64,
    /// Empty if it has none.
    pub name: &'a str,
    /// In kilograms.
    pub mass: f64,
    /// In metres.
    pub position: DVec2,
    /// In metres per second.
    pub velocity: DVec2,
    /// The shape that collides.
    pub hitbox: Hitbox,
    /// Its impacts so far.
    pub bounces: u64,
    /// Its turning, if it is a wheel or a track.
    pub wheel: Option<&'a Wheel>,
    /// Its rotation, if it has an inertia.
    pub spin: Option<Spin>,
}

impl Simulation {
    /// Starts `scene` on every core. Fails if its bodies do not fit.
    pub fn new(scene: &Scene) -> Result<Self, SceneError> {
        Self::with_threads(scene, Threads::default())
    }

    /// Starts `scene` on these threads.
    pub fn with_threads(scene: &Scene, threads: Threads) -> Result<Self, SceneError> {
        Self::with_plugins(scene, threads, ())
    }

    /// As [`Self::with_threads`], with the [`ContactPlugin`](crate::physics::ContactPlugin), the
    /// [`SleepPlugin`](crate::physics::SleepPlugin), or both.
    pub fn with_plugins<M>(
        scene: &Scene,
        threads: Threads,
        plugins: impl Plugins<M>,
    ) -> Result<Self, SceneError> {
        let mut app = App::empty();
        app.insert_resource(threads).add_plugins(plugin).add_plugins(plugins);
        let mut world = std::mem::take(app.world_mut());
        scene.spawn(&mut world)?;
        Ok(Self { world })
    }

    /// Runs one tick, and returns its impacts.
    pub fn tick(&mut self) -> impl Iterator<Item = &Bounce> {
        clear_messages(&mut self.world);
        // Bevy otherwise remembers every despawn.
        self.world.clear_trackers();
        self.world.run_schedule(Tick);
        self.world.resource_mut::<Audit>().is_wanted = false;
        self.world.resource::<Messages<Bounce>>().iter_current_update_messages()
    }

    /// Runs this many ticks.
    pub fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            let _ = self.tick();
        }
    }

    /// The simulated time, in seconds.
    pub fn seconds(&self) -> f64 {
        self.world.resource::<Clock>().seconds(self.world.resource::<WorldSettings>())
    }

    /// Every body, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = BodyState<'_>> {
        bodies_in_order(&self.world).into_iter().filter_map(|(id, entity)| {
            let body = self.world.entity(entity);
            let inertia = Inertia::of(body.get(), body.get()?, self.world.resource());
            Some(BodyState {
                entity,
                id: id.0,
                name: body.get::<Name>().map_or("", Name::as_str),
                mass: body.get::<Mass>()?.0,
                position: body.get::<Position>()?.0,
                velocity: body.get::<Velocity>()?.0,
                hitbox: *body.get::<Hitbox>()?,
                bounces: body.get::<BounceCount>()?.0,
                wheel: body.get::<Wheel>(),
                spin: body.get().copied().filter(|_| inertia > 0.0),
            })
        })
    }

    /// A digest of every bit of the bodies' motion. One version of Rebond gives the same on any
    /// platform and any number of threads.
    pub fn state_hash(&self) -> u64 {
        // FNV-1a, since the standard library's hashers differ between platforms.
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let words = self.bodies().flat_map(
            |BodyState { position, velocity, bounces, wheel, spin, .. }| {
                let turn = wheel.map_or(0.0, |wheel| wheel.turn);
                let numbers = [position.x, position.y, velocity.x, velocity.y, turn];
                let spin = spin.into_iter().flat_map(|spin| [spin.rate, spin.angle]);
                numbers.into_iter().chain(spin).map(f64::to_bits).chain([bounces])
            },
        );
        words.flat_map(u64::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, mix)
    }

    /// The scene that goes on from here, bit for bit.
    pub fn capture(&self) -> Scene {
        Scene::of(&self.world)
    }

    /// The entities and resources.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The entities and resources, to change between ticks.
    pub fn world_mut(&mut self) -> &mut World {
        self.world.resource_mut::<Audit>().is_wanted = true;
        &mut self.world
    }
}

/// An `App` drops old messages in each frame, but a bare `World` never does.
fn clear_messages(world: &mut World) {
    macro_rules! clear {
        ($($kind:ty),+) => { $(world.get_resource_mut::<Messages<$kind>>().into_iter().for_each(|mut all| all.clear());)+ };
    }
    clear!(Bounce, WallHit, Crushed, Escaped, SensorEntered, SensorLeft, Emitted, ZoneEntered);
    clear!(ContactStarted, ContactEnded, Teleported, GateMoved, SwitchSet);
}

pub(crate) fn bodies_in_order(world: &World) -> Vec<(BodyId, Entity)> {
    let Some(mut query) = world.try_query::<(&BodyId, Entity)>() else { return Vec::new() };
    let mut bodies: Vec<_> = query.iter(world).map(|(&id, entity)| (id, entity)).collect();
    bodies.sort_unstable();
    bodies
}
