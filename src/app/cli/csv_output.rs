//! The CSV that `rebond run` prints.

use std::{
    fmt::{Arguments, Write as _},
    io,
};

use bevy::ecs::entity::{Entity, EntityHashMap};

use crate::Simulation;
use crate::physics::{
    BodyId, Bounce, Ledger, Obstacle, Score, SolverDiagnostics, Totals, WallId, Work,
    systems::removal::Removals,
};
use crate::scene::{
    counter::{Count, Tally},
    gas::Gauge,
};

pub(super) const BODY_COLUMNS: &str = "t,id,name,mass,x,y,vx,vy,bounces,turn,reversals";
/// For a scene that has an inertia.
pub(super) const SPIN_COLUMNS: &str = "t,id,name,mass,x,y,vx,vy,bounces,turn,reversals,angle,spin";
pub(super) const ENERGY_COLUMNS: &str =
    "t,kinetic,potential,bounces,friction,drag,seek,edits,error";
pub(super) const TOTALS_COLUMNS: &str = "t,bodies,score,px,py,kinetic,temperature,pressure";
pub(super) const COUNT_COLUMNS: &str = "t,counter,bin,left,right,inside,entered";
pub(super) const SOLVER_COLUMNS: &str = "t,islands,sleeping,steps,iterations,residual,merged_steps,\
    dropped_impacts,mass_scalings,jams,energy_corrections,overlaps,island_merges,\
    event_limits,trapped_bodies,strips";
pub(super) const BOUNCE_COLUMNS: &str = "t,id,other,x,y,nx,ny,k,vx_in,vy_in,vx_out,vy_out";

pub(super) struct CsvOutput<W: io::Write> {
    writer: csv::Writer<W>,
    cell: String,
    /// The ticks since the latest row of totals, and the sum of their pressures.
    blows: (u64, f64),
}

impl<W: io::Write> CsvOutput<W> {
    /// Starts with a header of these comma-separated `columns`.
    pub fn new(output: W, columns: &str) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(output);
        writer.write_record(columns.split(',')).map_err(into_io)?;
        Ok(Self { writer, cell: String::new(), blows: (0, 0.0) })
    }

    pub fn write_bodies<const HAS_SPIN: bool>(
        &mut self,
        simulation: &Simulation,
    ) -> io::Result<()> {
        let time = simulation.seconds();
        for body in simulation.bodies() {
            self.numbers([time])?;
            self.cell(format_args!("{}", body.id))?;
            self.cell(format_args!("{}{}", formula_guard(body.name), body.name))?;
            let (position, velocity) = (body.position, body.velocity);
            self.numbers([body.mass, position.x, position.y, velocity.x, velocity.y])?;
            self.cell(format_args!("{}", body.bounces))?;
            if let Some(wheel) = body.wheel {
                self.numbers([wheel.turn])?;
                self.cell(format_args!("{}", wheel.reversals))?;
            } else {
                self.cell(format_args!(""))?;
                self.cell(format_args!(""))?;
            }
            match body.spin {
                Some(spin) if HAS_SPIN => self.numbers([spin.angle, spin.rate])?,
                None if HAS_SPIN => (0..2).try_for_each(|_| self.cell(format_args!("")))?,
                _ => {}
            }
            self.end_row()?;
        }
        Ok(())
    }

    pub fn write_ledger(&mut self, simulation: &Simulation) -> io::Result<()> {
        let (ledger, totals) =
            (simulation.world().resource::<Ledger>(), Totals::of(simulation.world()));
        let Work { bounces, friction, drag, seek, edits } = ledger.work;
        self.numbers([simulation.seconds(), totals.kinetic, totals.potential])?;
        self.numbers([bounces, friction, drag, seek, edits, ledger.error(&totals)])?;
        self.end_row()
    }

    pub fn write_solver(&mut self, simulation: &Simulation) -> io::Result<()> {
        let SolverDiagnostics {
            islands,
            sleeping_bodies,
            steps,
            iterations,
            residual,
            fallbacks,
            ..
        } = *simulation.world().resource();
        self.numbers([simulation.seconds(), islands as f64, sleeping_bodies as f64])?;
        self.numbers([steps as f64, iterations as f64, residual])?;
        self.numbers(fallbacks.counts().map(|count| count as f64))?;
        self.end_row()
    }

    /// Takes in the latest tick's pressure.
    pub fn read_gauge(&mut self, simulation: &Simulation) {
        let pressure = simulation.world().resource::<Gauge>().pressure;
        self.blows = (self.blows.0 + 1, self.blows.1 + pressure);
    }

    pub fn write_counts(&mut self, simulation: &Simulation) -> io::Result<()> {
        for (number, count) in Count::take_in(simulation.world()).iter().enumerate() {
            for bin in 0..count.counter.bins {
                self.numbers([simulation.seconds()])?;
                [number, bin].iter().try_for_each(|index| self.cell(format_args!("{index}")))?;
                self.numbers([count.counter.edge(bin), count.counter.edge(bin + 1)])?;
                for tally in [Tally::Inside, Tally::Entered] {
                    self.cell(format_args!("{}", count.get(tally, bin)))?;
                }
                self.end_row()?;
            }
        }
        Ok(())
    }

    pub fn write_totals(&mut self, simulation: &Simulation) -> io::Result<()> {
        let (world, time, count) =
            (simulation.world(), simulation.seconds(), simulation.bodies().count());
        let (totals, (ticks, sum)) = (Totals::of(world), std::mem::take(&mut self.blows));
        let (temperature, pressure) = (totals.temperature(count), sum / ticks.max(1) as f64);
        self.numbers([time])?;
        self.cell(format_args!("{count}"))?;
        self.cell(format_args!("{}", world.resource::<Score>().0))?;
        self.numbers([
            totals.momentum.x,
            totals.momentum.y,
            totals.kinetic,
            temperature,
            pressure,
        ])?;
        self.end_row()
    }

    pub fn write_bounces(
        &mut self,
        simulation: &Simulation,
        mut bounces: Vec<Bounce>,
    ) -> io::Result<()> {
        let world = simulation.world();
        let removals = &world.resource::<Removals>().done;
        let removed: EntityHashMap<BodyId> =
            removals.iter().map(|gone| (gone.entity, gone.id)).collect();
        let id =
            |body: Entity| world.get::<BodyId>(body).or(removed.get(&body)).map_or(0, |id| id.0);
        bounces.sort_by(|a, b| a.time.total_cmp(&b.time).then_with(|| id(a.body).cmp(&id(b.body))));
        for bounce in bounces {
            self.numbers([bounce.time])?;
            self.cell(format_args!("{}", id(bounce.body)))?;
            match bounce.other {
                Obstacle::Border => self.cell(format_args!("border"))?,
                Obstacle::Rope => self.cell(format_args!("string"))?,
                Obstacle::Body(other) => self.cell(format_args!("{}", id(other)))?,
                Obstacle::Wall(wall) => {
                    let id = world.get::<WallId>(wall).map_or(0, |id| id.0);
                    self.cell(format_args!("wall {id}"))?;
                }
            }
            let Bounce { point, normal, velocity_before: before, velocity_after: after, .. } =
                bounce;
            self.numbers([point.x, point.y, normal.x, normal.y, bounce.restitution])?;
            self.numbers([before.x, before.y, after.x, after.y])?;
            self.end_row()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }

    /// Each in the fewest digits that read back to the same bits.
    fn numbers(&mut self, numbers: impl IntoIterator<Item = f64>) -> io::Result<()> {
        // Adding zero turns -0 into 0.
        numbers.into_iter().map(|number| number + 0.0).try_for_each(|number| {
            if number == 0.0 || (1e-5..1e16).contains(&number.abs()) {
                self.cell(format_args!("{number}"))
            } else {
                self.cell(format_args!("{number:e}"))
            }
        })
    }

    fn cell(&mut self, text: Arguments) -> io::Result<()> {
        self.cell.clear();
        self.cell.write_fmt(text).map_err(io::Error::other)?;
        self.writer.write_field(&self.cell).map_err(into_io)
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.writer.write_record(None::<&[u8]>).map_err(into_io)
    }
}

/// The apostrophe that makes a spreadsheet show as text what it would otherwise run as a formula.
fn formula_guard(name: &str) -> &'static str {
    let is_formula =
        name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { "'" } else { "" }
}

/// Keeps the kind of an I/O error, so that a closed pipe is still known as one.
fn into_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
