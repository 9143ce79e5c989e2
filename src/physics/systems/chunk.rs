//! A run of rows of the ECS's tables, which one thread moves among the walls.

use bevy::{ecs::change_detection::Tick, prelude::*};

use crate::physics::{
    Acceleration, BodySettings, Bounce, CollisionLayers, Hitbox, Inertia, Mass, Motion, Position,
    Restitution, Rotor, SolverBody, Spin, Teleported, Velocity,
    components::body::Moved,
    geometry::{Bounds, Path, RoundedBox},
    storage::{
        buffers::scratch,
        columns::{BodyColumns, Columns, SettingColumns, settings_in},
        marking::{Marked, MotionRows, Rows, write},
        threads::{CHUNK, Threads},
    },
    tick_io::TickOutput,
    walls::{
        StepContext,
        flight::{FlightLog, FlightOutcome},
    },
};

pub(in crate::physics) type Bodies<'w, 's> = Columns<'w, 's, (BodyColumns, &'static Moved)>;

pub(crate) struct Chunk<'a> {
    entities: &'a [Entity],
    motions: MotionRows<'a>,
    spins: Option<Rows<'a, Spin>>,
    accelerations: &'a [Acceleration],
    hitboxes: &'a [Hitbox],
    masses: &'a [Mass],
    /// This is `None` unless bodies collide with each other or a hinged wall, since only that moves one earlier.
    moved: Option<&'a [Moved]>,
    restitutions: Option<&'a [Restitution]>,
    inertias: Option<&'a [Inertia]>,
    layers: Option<&'a [CollisionLayers]>,
    /// These are the whole table's, in which the chunk begins at `first_row`.
    settings: SettingColumns<'a>,
    first_row: usize,
    has_ropes: bool,
    context: &'a StepContext<'a>,
    output: &'a mut TickOutput,
}

/// Calls `work` on each chunk of the `bodies`. Each has one of the `outputs`.
/// Returns how many chunks there were.
pub(in crate::physics) fn for_each_chunk(
    bodies: &mut Bodies,
    context: &StepContext,
    threads: &Threads,
    outputs: &mut Vec<TickOutput>,
    work: impl Fn(Chunk) + Sync,
) -> usize {
    let mut count = 0;
    for (table, moved) in bodies.contiguous_iter_mut().into_iter().flatten() {
        let mut positions = Marked::new(table.positions);
        let mut velocities = Marked::new(table.velocities);
        let (mut counts, mut spins) = (Marked::new(table.counts), table.spins.map(Marked::new));
        let first = count;
        count = first + table.entities.len().div_ceil(CHUNK);
        let written = MotionRows::chunks(&mut positions, &mut velocities, &mut counts, CHUNK);
        let written = written.zip(&mut scratch(outputs, count)[first..]).enumerate();
        let chunk = |(number, (motions, output)), spins| {
            let rows = number * CHUNK..table.entities.len().min((number + 1) * CHUNK);
            Chunk {
                motions,
                spins,
                output,
                context,
                entities: &table.entities[rows.clone()],
                accelerations: &table.accelerations[rows.clone()],
                hitboxes: &table.hitboxes[rows.clone()],
                masses: &table.masses[rows.clone()],
                moved: context.has_body_collision().then(|| &moved[rows.clone()]),
                restitutions: table.restitutions.map(|own| &own[rows.clone()]),
                inertias: table.inertias.map(|own| &own[rows.clone()]),
                layers: table.layers.map(|own| &own[rows.clone()]),
                settings: table.settings,
                first_row: rows.start,
                has_ropes: table.ropes.is_some(),
            }
        };
        match spins.as_mut().map(|spins| spins.chunks(CHUNK)) {
            Some(spins) => {
                threads.for_each(written.zip(spins), |(it, spins)| work(chunk(it, Some(spins))))
            }
            None => threads.for_each(written, |it| work(chunk(it, None))),
        }
    }
    count
}

/// Records one body's flight.
pub(crate) struct BodyLog<'a> {
    entity: Entity,
    mass: f64,
    hitbox: RoundedBox,
    bounces: u64,
    passages: u64,
    context: &'a StepContext<'a>,
    output: &'a mut TickOutput,
}

impl FlightLog for BodyLog<'_> {
    #[inline]
    fn path(&mut self, path: &Path, start: f64, duration: f64) {
        self.context.sense(
            self.entity,
            self.hitbox,
            path,
            start,
            duration,
            &mut self.output.entries,
        );
    }

    #[inline]
    fn bounce(&mut self, bounce: Bounce) {
        self.bounces += bounce.count();
        self.output.send(
            Bounce { body: self.entity, impulse: bounce.impulse * self.mass, ..bounce },
            self.bounces,
        );
    }

    fn teleport(&mut self, passage: Teleported) {
        let passage = Teleported { body: self.entity, ..passage };
        self.passages += 1;
        self.context.sense_passage(&passage, &mut self.output.entries);
        self.output.send_passage(passage, self.passages);
    }
}

impl Chunk<'_> {
    /// Moves each body along its path if that comes near no wall, and otherwise by `fly`.
    #[inline]
    pub fn move_bodies(
        mut self,
        start: &TickOutput,
        fly: impl Fn(&mut SolverBody, &mut BodyLog) -> FlightOutcome,
    ) {
        self.output.open_like(start, self.entities.len());
        let mut near_walls = [0u16; CHUNK];
        let near_walls = self.coast(&mut near_walls);
        self.turn_freely(near_walls);
        for row in near_walls.iter().map(|&row| usize::from(row)) {
            let (mut body, entity) = (self.solver_body(row), self.entities[row]);
            let (context, output, mass) = (self.context, &mut *self.output, self.masses[row].0);
            let mut log = BodyLog {
                entity,
                mass,
                hitbox: body.hitbox,
                bounces: 0,
                passages: 0,
                context,
                output,
            };
            let outcome = fly(&mut body, &mut log);
            self.motions.set(row, Motion::new(body.position, body.velocity), log.bounces);
            if let Some(spins) = &mut self.spins {
                spins.set(row, spins[row].after(&body.rotor, body.hitbox.inradius()));
            }
            self.output.enter(|| body.work.unwrap_or_default() * mass);
            self.output.crushed.extend(outcome.is_crushed.then_some(entity));
            self.output.trapped += u64::from(outcome.is_trapped);
        }
    }

    fn shape(&self, row: usize) -> RoundedBox {
        self.hitboxes[row].on(self.layers.map(|own| &own[row]))
    }

    #[inline]
    fn settings(&self, row: usize) -> BodySettings {
        BodySettings::of(settings_in(self.settings, self.first_row + row), self.context.settings)
    }

    fn rotor(&self, row: usize) -> Rotor {
        let parts = (self.inertias.map(|own| &own[row]), self.spins.as_ref().map(|own| &own[row]));
        Rotor::of(parts, &self.hitboxes[row], self.context.settings)
    }

    #[inline]
    fn solver_body(&self, row: usize) -> SolverBody {
        let motion = Motion::new(self.motions.positions[row].0, self.motions.velocities[row].0);
        let restitution =
            self.restitutions.map_or(self.context.settings.restitution, |own| own[row].0);
        SolverBody {
            rotor: self.rotor(row),
            ring: self.has_ropes.then(|| self.context.walls.ring_of(self.entities[row])).flatten(),
            work: self.output.work.map(|_| default()),
            ..SolverBody::new(
                motion,
                self.accelerations[row].0,
                self.shape(row),
                restitution,
                self.settings(row),
            )
        }
    }

    #[inline]
    fn is_unmoved(&self, row: usize) -> bool {
        self.moved.is_none_or(|moved| !moved[row].0)
    }

    /// Moves the bodies that come near no wall, and lists the rows of the others.
    fn coast<'a>(&mut self, near_walls: &'a mut [u16; CHUNK]) -> &'a [u16] {
        // A rope's ring may be anywhere.
        if self.has_ropes {
            let unmoved = (0..self.entities.len()).filter(|&row| self.is_unmoved(row));
            let places = near_walls.iter_mut().zip(unmoved);
            let count = places.map(|(place, row)| *place = row as u16).count();
            return &near_walls[..count];
        }
        let (walls, keeps_ledger) = (self.context.walls, self.output.work.is_some());
        let (_, own_drags, _) = self.settings;
        let is_plain =
            !keeps_ledger && own_drags.is_none() && self.context.settings.cloth_friction == 0.0;
        if !is_plain || self.context.sensors.is_some() {
            let sensors = self.context.sensors.filter(|_| is_plain);
            let is_unwatched = |area: &Bounds| sensors.is_some_and(|it| !it.may_reach(area));
            let left = self
                .coast_within(|area| is_unwatched(area) && walls.is_open(area), near_walls)
                .len();
            return self.coast_and_report(&mut near_walls[..left]);
        }
        // With no search for walls in it, the loop keeps its values in registers.
        match walls.bare_interior() {
            Some(interior) => self.coast_within(move |area| interior.contains(area), near_walls),
            None => self.coast_within(|area| walls.is_open(area), near_walls),
        }
    }

    fn coast_within<'a>(
        &mut self,
        is_open: impl Fn(&Bounds) -> bool,
        near_walls: &'a mut [u16; CHUNK],
    ) -> &'a [u16] {
        let MotionRows { positions, velocities, .. } = &mut self.motions;
        coast(
            self.context,
            is_open,
            positions.values,
            positions.ticks,
            velocities.values,
            velocities.ticks,
            self.accelerations,
            self.hitboxes,
            self.moved,
            positions.now,
            near_walls,
        )
    }

    /// As [`coast`], for some `rows` that are on cloth or have their own drag, or whose paths the ledger
    /// or a sensor must see. It is a separate pass, so that the other bodies pay nothing for it.
    fn coast_and_report<'a>(&mut self, rows: &'a mut [u16]) -> &'a [u16] {
        let (context, span, mut blocked) = (self.context, self.context.span, 0);
        for index in 0..rows.len() {
            let row = usize::from(rows[index]);
            let motion = Motion::new(self.motions.positions[row].0, self.motions.velocities[row].0);
            let (applied, shape) = (self.accelerations[row].0, self.shape(row));
            let settings = self.settings(row);
            let Some(path) =
                context.open_path(motion, applied, settings.drag, shape.half_size(), span)
            else {
                (rows[blocked], blocked) = (rows[index], blocked + 1);
                continue;
            };
            self.output
                .enter(|| context.work_along(&path, applied, &settings, span) * self.masses[row].0);
            context.sense(self.entities[row], shape, &path, 0.0, span, &mut self.output.entries);
            self.motions.set(row, Motion::new(path.position_at(span), path.velocity_at(span)), 0);
        }
        &rows[..blocked]
    }

    /// Turns the bodies that have coasted.
    fn turn_freely(&mut self, near_walls: &[u16]) {
        let mut near_walls = near_walls.iter().map(|&row| usize::from(row)).peekable();
        for row in 0..self.spins.as_ref().map_or(0, |spins| spins.len()) {
            if near_walls.next_if_eq(&row).is_none() && self.is_unmoved(row) {
                let end = self.rotor(row).later(0.0, self.context.span);
                let radius = self.shape(row).inradius();
                if let Some(spins) = &mut self.spins {
                    spins.set(row, spins[row].after(&end, radius));
                }
            }
        }
    }
}

/// Moves the bodies that come near no wall in this tick, and lists the others in `blocked`.
// The columns are separate parameters of a real call, so that the compiler knows that they do not
// overlap.
#[inline(never)]
fn coast<'a>(
    context: &StepContext,
    is_open: impl Fn(&Bounds) -> bool,
    positions: &mut [Position],
    position_ticks: &mut [Tick],
    velocities: &mut [Velocity],
    velocity_ticks: &mut [Tick],
    accelerations: &[Acceleration],
    hitboxes: &[Hitbox],
    moved: Option<&[Moved]>,
    now: Tick,
    blocked: &'a mut [u16; CHUNK],
) -> &'a [u16] {
    let (mut count, span) = (0, context.span);
    let resistance = context.resistance(context.settings.drag, span).without_cloth();
    let velocities = velocities.iter_mut().zip(velocity_ticks);
    let positions = positions.iter_mut().zip(position_ticks);
    let rows = positions.zip(velocities).zip(accelerations.iter().zip(hitboxes));
    for (index, ((position, velocity), (applied, hitbox))) in rows.enumerate() {
        if moved.is_some_and(|moved| moved[index].0) {
            continue;
        }
        let start = Motion::new(position.0.0, velocity.0.0);
        let acceleration = resistance.acceleration(start.velocity, applied.0);
        match context.path_within(&is_open, start, acceleration, hitbox.half_size(), span) {
            Some(path) => {
                write(position.0, position.1, Position(path.position_at(span)), now);
                write(velocity.0, velocity.1, Velocity(path.velocity_at(span)), now);
            }
            None => {
                blocked[count] = index as u16;
                count += 1;
            }
        }
    }
    &blocked[..count]
}
