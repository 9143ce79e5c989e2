//! The CSV that `rebond run` prints.

use std::{
    fmt::{Display, Write as _},
    io::{self, StdoutLock},
};

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::World};

use crate::Simulation;
use crate::app::spreadsheet;
use crate::physics::{
    BodyId, Bounce, Ledger, Obstacle, Removals, Score, SolverDiagnostics, Totals, WallId, Work,
};
use crate::scene::{
    counter::{Count, Tally},
    gas::Gauge,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Table {
    Bodies { has_spin: bool },
    Bounces,
    Energy,
    Totals,
    Counts,
    Solver,
}

impl Table {
    fn columns(self) -> &'static str {
        match self {
            Self::Bodies { has_spin: false } => "t,id,name,mass,x,y,vx,vy,bounces,turn,reversals",
            Self::Bodies { .. } => "t,id,name,mass,x,y,vx,vy,bounces,turn,reversals,angle,spin",
            Self::Bounces => "t,id,other,x,y,nx,ny,k,vx_in,vy_in,vx_out,vy_out",
            Self::Energy => "t,kinetic,potential,bounces,friction,drag,seek,edits,error",
            Self::Totals => "t,bodies,score,px,py,kinetic,temperature,pressure",
            Self::Counts => "t,counter,bin,left,right,inside,entered",
            Self::Solver => {
                "t,islands,sleeping,steps,iterations,residual,merged_steps,\
                dropped_impacts,mass_scalings,jams,energy_corrections,overlaps,island_merges,\
                event_limits,trapped_bodies,strips"
            }
        }
    }
}

pub(super) struct CsvOutput {
    table: Table,
    writer: csv::Writer<StdoutLock<'static>>,
    row: csv::ByteRecord,
    cell: String,
    /// The ticks since the latest row of totals, and the sum of their pressures.
    pressure_sum: (u64, f64),
    pub bounce_rows: u128,
}

impl CsvOutput {
    /// Prints the header, and turns on what the table needs the simulation to measure.
    pub fn new(table: Table, simulation: &mut Simulation) -> io::Result<Self> {
        match table {
            Table::Energy => Ledger::open(simulation.world_mut()),
            Table::Totals => _ = simulation.world_mut().init_resource::<Gauge>(),
            _ => {}
        }
        let writer = csv::Writer::from_writer(io::stdout().lock());
        let (row, cell) = (table.columns().split(',').collect(), String::new());
        let mut output = Self { table, writer, row, cell, pressure_sum: (0, 0.0), bounce_rows: 0 };
        output.end_row().map(|()| output)
    }

    /// Runs one tick, and takes from it what the table needs.
    pub fn tick(&mut self, simulation: &mut Simulation) -> io::Result<()> {
        if self.table == Table::Bounces {
            let bounces = simulation.tick().copied().collect();
            return self.write_bounces(simulation.world(), bounces);
        }
        simulation.run(1);
        if self.table == Table::Totals {
            self.pressure_sum.0 += 1;
            self.pressure_sum.1 += simulation.world().resource::<Gauge>().pressure;
        }
        Ok(())
    }

    /// Prints the rows for the present time.
    pub fn write_state(&mut self, simulation: &Simulation) -> io::Result<()> {
        let (world, time) = (simulation.world(), simulation.seconds());
        match self.table {
            Table::Bodies { has_spin } => self.write_bodies(simulation, has_spin),
            Table::Bounces => Ok(()),
            Table::Energy => self.write_energy(world, time),
            Table::Totals => self.write_totals(world, time, simulation.bodies().count()),
            Table::Counts => self.write_counts(world, time),
            Table::Solver => self.write_solver(world.resource(), time),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }

    fn write_bodies(&mut self, simulation: &Simulation, has_spin: bool) -> io::Result<()> {
        let time = simulation.seconds();
        for body in simulation.bodies() {
            self.numbers([time]).cell(body.id);
            self.cell(spreadsheet::as_text(body.name));
            self.numbers([body.mass]).vectors([body.position, body.velocity]).cell(body.bounces);
            match body.wheel {
                Some(wheel) => self.numbers([wheel.turn]).cell(wheel.reversals),
                None => self.cell("").cell(""),
            };
            match body.spin {
                _ if !has_spin => self.end_row()?,
                Some(spin) => self.numbers([spin.angle, spin.rate]).end_row()?,
                None => self.cell("").cell("").end_row()?,
            }
        }
        Ok(())
    }

    fn write_energy(&mut self, world: &World, time: f64) -> io::Result<()> {
        let (ledger, totals) = (world.resource::<Ledger>(), Totals::of(world));
        let Work { bounces, friction, drag, seek, edits } = ledger.work;
        self.numbers([time, totals.kinetic, totals.potential]);
        self.numbers([bounces, friction, drag, seek, edits, ledger.error(&totals)]).end_row()
    }

    fn write_totals(&mut self, world: &World, time: f64, bodies: usize) -> io::Result<()> {
        let (totals, (ticks, sum)) = (Totals::of(world), std::mem::take(&mut self.pressure_sum));
        let pressure = sum / ticks.max(1) as f64;
        self.numbers([time]).cell(bodies).cell(world.resource::<Score>().0);
        self.vectors([totals.momentum]);
        self.numbers([totals.kinetic, totals.temperature(bodies), pressure]).end_row()
    }

    fn write_counts(&mut self, world: &World, time: f64) -> io::Result<()> {
        for (number, count) in Count::take_in(world).iter().enumerate() {
            for bin in 0..count.counter.bins {
                self.numbers([time]).cell(number).cell(bin);
                self.numbers([count.counter.edge(bin), count.counter.edge(bin + 1)]);
                self.cell(count.get(Tally::Inside, bin)).cell(count.get(Tally::Entered, bin));
                self.end_row()?;
            }
        }
        Ok(())
    }

    fn write_solver(&mut self, solver: &SolverDiagnostics, time: f64) -> io::Result<()> {
        self.numbers([time]).cell(solver.islands).cell(solver.sleeping_bodies);
        self.cell(solver.steps).cell(solver.iterations).numbers([solver.residual]);
        self.numbers(solver.fallbacks.counts().map(|count| count as f64)).end_row()
    }

    fn write_bounces(&mut self, world: &World, mut bounces: Vec<Bounce>) -> io::Result<()> {
        let removals = &world.resource::<Removals>().done;
        let removed = EntityHashMap::from_iter(removals.iter().map(|gone| (gone.entity, gone.id)));
        let id = |body| world.get::<BodyId>(body).or(removed.get(&body)).map_or(0, |id| id.0);
        let wall_id = |wall| world.get::<WallId>(wall).map_or(0, |id| id.0);
        bounces.sort_by(|a, b| a.time.total_cmp(&b.time).then_with(|| id(a.body).cmp(&id(b.body))));
        self.bounce_rows += bounces.len() as u128;
        for bounce in bounces {
            self.numbers([bounce.time]).cell(id(bounce.body));
            match bounce.other {
                Obstacle::Border => self.cell("border"),
                Obstacle::Rope => self.cell("string"),
                Obstacle::Body(other) => self.cell(id(other)),
                Obstacle::Wall(wall) => self.cell(format_args!("wall {}", wall_id(wall))),
                Obstacle::Portal(portal) => self.cell(format_args!("portal {}", wall_id(portal))),
            };
            self.vectors([bounce.point, bounce.normal]).numbers([bounce.restitution]);
            self.vectors([bounce.velocity_before, bounce.velocity_after]).end_row()?;
        }
        Ok(())
    }

    /// Writes each number in the fewest digits that read back to the same bits.
    fn numbers(&mut self, numbers: impl IntoIterator<Item = f64>) -> &mut Self {
        // Adding zero turns -0 into 0.
        for number in numbers.into_iter().map(|number| number + 0.0) {
            let is_plain = number == 0.0 || (1e-5..1e16).contains(&number.abs());
            if is_plain {
                self.cell(number)
            } else {
                self.cell(format_args!("{number:e}"))
            };
        }
        self
    }

    fn vectors(&mut self, vectors: impl IntoIterator<Item = DVec2>) -> &mut Self {
        self.numbers(vectors.into_iter().flat_map(|vector| vector.to_array()))
    }

    fn cell(&mut self, value: impl Display) -> &mut Self {
        self.cell.clear();
        write!(self.cell, "{value}").expect("a string takes any text");
        self.row.push_field(self.cell.as_bytes());
        self
    }

    fn end_row(&mut self) -> io::Result<()> {
        let written = self.writer.write_byte_record(&self.row);
        self.row.clear();
        // The kind of an I/O error is kept, so that a closed pipe is still known as one.
        written.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}
