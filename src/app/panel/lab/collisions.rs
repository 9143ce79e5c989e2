//! The table of the bodies, which can be typed into, and the same before and after an impact.

use bevy::math::DVec2;
use bevy_egui::egui::{self, RichText, Ui};

use super::{
    LabData,
    vector_sum::{self, VectorSum},
};
use crate::app::{
    edit::Edit,
    lab::{
        chart::momentum_unit,
        collision::{self, Collision, Particle},
    },
    language::{pair, phrase, significant, tr},
    panel::{
        Controls, is_phone, kind,
        number_input::{NumberInput, Unit},
        overlays,
        theme::color32,
        tips::Tip,
        widgets::{self, note, switch},
    },
    tools::selection::body_of,
    view::{
        bodies,
        palette::{Rgba, colors},
    },
};
use crate::physics::{BodyId, diagnostics::ledger::kinetic};
use crate::scene::{Body, Experiment, lesson::Page, limits};

/// Only the oldest bodies have a row. The totals are of all.
const ROWS: usize = 40;
/// These widths are in points.
const CELLS: [f32; 2] = [52.0, 62.0];
const ROW_TITLES: f32 = 52.0;
const DIAGRAM: f32 = 220.0;
const WIDTH_FOR_DIAGRAM: f32 = 560.0;

#[derive(Clone, Copy, Debug, Hash)]
enum Column {
    Mass,
    Position(usize),
    Velocity(usize),
    Momentum(usize),
    Energy,
}

impl Column {
    fn all(is_on_one_line: bool) -> Vec<Self> {
        let axes = 0..if is_on_one_line { 1 } else { 2 };
        let vectors = [Self::Position, Self::Velocity, Self::Momentum].into_iter();
        let vectors = vectors.flat_map(|vector| axes.clone().map(vector));
        [Self::Mass].into_iter().chain(vectors).chain([Self::Energy]).collect()
    }

    /// Shares the columns out between two tables, one under the other, if one would be too wide.
    fn tables(all: &[Self], width: f32) -> Vec<Vec<Self>> {
        if (CELLS[0] + 4.0) * all.len() as f32 <= width {
            return vec![all.to_vec()];
        }
        let is_motion = |it: &Self| matches!(it, Self::Velocity(_) | Self::Momentum(_));
        let (motion, rest) = all.iter().copied().partition(is_motion);
        vec![motion, rest]
    }

    /// In a narrow cell, the unit goes under the symbol.
    fn heading(self, is_narrow: bool) -> String {
        let (symbol, unit) = match self {
            Self::Mass => ("m", tr!("unit-mass")),
            Self::Position(axis) => (["x", "y"][axis], tr!("unit-length")),
            Self::Velocity(axis) => (["vx", "vy"][axis], tr!("unit-speed")),
            Self::Momentum(axis) => (["px", "py"][axis], momentum_unit()),
            Self::Energy => ("E", tr!("unit-energy")),
        };
        format!("{symbol},{}{unit}", if is_narrow { "\n" } else { " " })
    }

    fn dial(self) -> NumberInput {
        let dial = |name, allowed| NumberInput::new(name, Unit::None, -4.0..=4.0, allowed, 2);
        match self {
            Self::Mass => NumberInput { unit: Unit::None, ..kind::MASS },
            Self::Position(_) => dial(phrase!("position"), limits::COORDINATE),
            Self::Velocity(_) => dial(phrase!("table-velocity"), limits::VELOCITY),
            Self::Momentum(_) => dial(phrase!("table-momentum"), -1e15..=1e15),
            Self::Energy => dial(phrase!("table-energy"), 0.0..=1e18),
        }
    }

    fn of(self, body: &Particle) -> f64 {
        match self {
            Self::Mass => body.mass,
            Self::Position(axis) => body.position[axis],
            Self::Velocity(axis) => body.velocity[axis],
            Self::Momentum(axis) => body.momentum()[axis],
            Self::Energy => body.energy,
        }
    }

    /// Positions and velocities have no useful sum.
    fn is_additive(self) -> bool {
        matches!(self, Self::Mass | Self::Momentum(_) | Self::Energy)
    }

    /// A momentum or an energy changes the velocity, and leaves the mass and the spin.
    fn set(self, Body { kind, motion, .. }: &mut Body, before: &Particle, value: f64) {
        match self {
            Self::Mass => kind.mass = value,
            Self::Position(axis) => motion.position[axis] = value,
            Self::Velocity(axis) => motion.velocity[axis] = value,
            Self::Momentum(axis) => motion.velocity[axis] = value / kind.mass,
            Self::Energy => {
                let travel = kinetic(motion.velocity) + (value - before.energy) / kind.mass;
                motion.velocity =
                    motion.velocity.normalize_or(DVec2::X) * (2.0 * travel).max(0.0).sqrt();
            }
        }
    }
}

/// A row about all the bodies.
#[derive(Clone, Copy, PartialEq)]
enum Summary {
    Total,
    CenterOfMass,
}

impl Summary {
    /// `None` leaves the cell empty.
    fn value(self, column: Column, all: &Particle) -> Option<f64> {
        (column.is_additive() == (self == Self::Total)).then(|| column.of(all))
    }
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, data: &LabData) {
    let event = data.events.explained(Page::Impact, *data.moment);
    let (collision, is_impact) =
        (event.and_then(|it| it.collision), controls.options.lab.page == Page::Impact);
    let (rows, total) = oldest_and_total(controls, data);
    let follows = controls.options.shown.overlays.follow_center;
    let sum = |caption: String, bodies: Vec<(Particle, Rgba)>, total: Particle| {
        let drift = if follows { total.velocity } else { DVec2::ZERO };
        let momentum = |body: &Particle| (body.velocity - drift) * body.mass;
        let mut arrows: Vec<_> = bodies.iter().map(|(it, color)| (momentum(it), *color)).collect();
        let rest = momentum(&total) - arrows.iter().map(|it| it.0).sum::<DVec2>();
        arrows.extend((bodies.len() == ROWS).then_some((rest, colors().faint_text)));
        let caption = if follows { tr!("chain-from-center", caption = caption) } else { caption };
        VectorSum { caption, arrows }
    };
    let mut sums = Vec::new();
    if !is_impact {
        let bodies = rows.iter().map(|(body, it)| (*it, color(body))).collect();
        sums.push(sum(tr!("plot-momentum"), bodies, total));
    } else if let Some(collision) = &collision {
        let tints = collision.bodies.map(|id| name_and_color(data, id).1);
        for (name, two) in before_and_after(collision) {
            sums.push(sum(name, two.into_iter().zip(tints).collect(), Particle::total(two)));
        }
    }
    let (width, has_diagram) = (ui.available_width(), !sums.is_empty());
    if width >= WIDTH_FOR_DIAGRAM && has_diagram {
        let side =
            egui::Panel::right("chain").resizable(false).exact_size(DIAGRAM.min(0.26 * width));
        let side = side.frame(egui::Frame::NONE).show_separator_line(false);
        side.show(ui, |ui| vector_sum::show(ui, &sums, ui.available_size()));
    }
    if !is_phone(ui.ctx()) {
        ui.horizontal_wrapped(|ui| switches(ui, controls));
    }
    let columns = Column::all(controls.world.rules.experiment.is_on_one_line);
    widgets::scroll(ui, "tables", ui.available_height(), |ui| {
        let room = ui.available_width() - ROW_TITLES * if is_impact { 2.0 } else { 1.0 };
        for (index, columns) in Column::tables(&columns, room).iter().enumerate() {
            ui.push_id(index, |ui| match collision {
                _ if !is_impact => bodies_table(ui, controls, columns, &rows, total),
                Some(collision) => impact_table(ui, data, columns, &collision),
                None => {}
            });
        }
        if is_impact && collision.is_none() {
            ui.label(tr!("lab-no-impact"));
        } else if !is_impact && rows.len() == ROWS {
            note(ui, tr!("table-more", count = ROWS));
        }
        if let Some(collision) = collision.filter(|_| is_impact) {
            outcome(ui, data, &collision, columns.len() < 8);
        }
        if width < WIDTH_FOR_DIAGRAM && has_diagram {
            vector_sum::show(ui, &sums, egui::vec2(width - 8.0, 130.0));
        }
        if is_phone(ui.ctx()) {
            ui.horizontal_wrapped(|ui| switches(ui, controls));
        }
    });
}

fn switches(ui: &mut Ui, controls: &mut Controls) {
    if !controls.world.settings.ball_collisions
        && switch(ui, phrase!("collisions"), &mut false).changed()
    {
        let mut settings = controls.world.settings.clone();
        settings.ball_collisions = true;
        controls.actions.edits.push(Edit::Settings(settings));
    }
    let mut experiment: Experiment = controls.world.rules.experiment;
    if switch(ui, phrase!("one-line"), &mut experiment.is_on_one_line).changed() {
        controls.actions.edits.push(Edit::Experiment(experiment));
    }
    overlays::of_momentum(ui, &mut controls.options.shown.overlays);
}

/// Gives the bodies that have a row, and the total of all bodies.
fn oldest_and_total(controls: &Controls, data: &LabData) -> (Vec<(Body, Particle)>, Particle) {
    let particle = |body| Particle::of(body, &controls.world.settings);
    let mut oldest: Vec<_> = data.editable.iter().map(|(entity, &id, ..)| (id, entity)).collect();
    if oldest.len() > ROWS {
        oldest.select_nth_unstable(ROWS);
        oldest.truncate(ROWS);
    }
    oldest.sort_unstable();
    let row = |(_, body)| {
        Some((body_of(data.editable.get(body).ok()?), particle(data.bodies.get(body).ok()?)))
    };
    let total = Particle::total(data.bodies.iter().map(particle));
    (oldest.into_iter().filter_map(row).collect(), total)
}

fn before_and_after(collision: &Collision) -> [(String, [Particle; 2]); 2] {
    [(tr!("table-before"), collision.before), (tr!("table-after"), collision.after)]
}

fn color(body: &Body) -> Rgba {
    bodies::color(&body.kind.appearance, body.id, None)
}

fn name_and_color(data: &LabData, id: BodyId) -> (String, Rgba) {
    let body = data.editable.iter().find(|body| *body.1 == id).map(body_of);
    let name = collision::name(id, body.as_ref().and_then(|body| body.name.as_deref()));
    (name, body.as_ref().map_or(colors().text, color))
}

/// The cells narrow to fit. `ui` carries their width.
fn grid(ui: &mut Ui, columns: &[Column], titles: usize, rows: impl FnOnce(&mut Ui)) {
    let share = (ui.available_width() - ROW_TITLES * titles as f32) / columns.len() as f32 - 4.0;
    ui.spacing_mut().interact_size.x = share.clamp(CELLS[0], CELLS[1]);
    let grid = egui::Grid::new(("table", titles)).min_col_width(0.0).min_row_height(15.0);
    grid.spacing([4.0, 3.0]).show(ui, |ui| {
        (0..titles).for_each(|_| note(ui, ""));
        for column in columns {
            cell(ui, RichText::new(column.heading(share < CELLS[1])).small().weak())
                .tip(column.dial().name.tip());
        }
        ui.end_row();
        rows(ui);
    });
}

/// A long name is cut short, or it would push the last column out of sight.
fn row_title(ui: &mut Ui, name: &str, color: Rgba) {
    ui.scope(|ui| {
        ui.set_max_width(ROW_TITLES - 4.0);
        ui.add(egui::Label::new(RichText::new(name).color(color32(color))).truncate());
    });
}

fn cell(ui: &mut Ui, text: RichText) -> egui::Response {
    let height = 15.0 * text.text().lines().count().max(1) as f32;
    ui.add_sized([ui.spacing().interact_size.x, height], egui::Label::new(text).extend())
}

fn number(value: f64) -> String {
    // Rounding error must not show as a tiny number where the true value is zero.
    significant((value * 1e9).round() / 1e9, 4).replace('-', "−")
}

fn fixed_row(ui: &mut Ui, values: impl Iterator<Item = Option<f64>>, color: Rgba) {
    for value in values {
        cell(ui, RichText::new(value.map(number).unwrap_or_default()).color(color32(color)));
    }
    ui.end_row();
}

fn summary_row(ui: &mut Ui, summary: Summary, columns: &[Column], all: &Particle) {
    let (name, color) = match summary {
        Summary::Total => (phrase!("table-total"), colors().cone),
        Summary::CenterOfMass => (phrase!("table-center"), colors().text),
    };
    ui.colored_label(color32(color), name.text()).tip(name.tip());
    fixed_row(ui, columns.iter().map(|&column| summary.value(column, all)), color);
}

fn bodies_table(
    ui: &mut Ui,
    controls: &mut Controls,
    columns: &[Column],
    rows: &[(Body, Particle)],
    total: Particle,
) {
    grid(ui, columns, 1, |ui| {
        summary_row(ui, Summary::Total, columns, &total);
        summary_row(ui, Summary::CenterOfMass, columns, &total);
        ui.spacing_mut().button_padding.x = 2.0;
        for (before, particle) in rows {
            let name = collision::name(before.id, before.name.as_deref());
            row_title(ui, &name, color(before));
            for column in columns {
                let mut value = column.of(particle);
                // A value that is half typed stays with its body, when an older one goes.
                let scope = egui::UiBuilder::new().id(egui::Id::new(("cell", before.id.0, column)));
                let field = ui.scope_builder(scope, |ui| {
                    column.dial().sized_field(ui, &mut value, ui.spacing().interact_size.x)
                });
                if field.inner.changed() {
                    let mut after = before.clone();
                    column.set(&mut after, particle, value);
                    controls.actions.edits.push(Edit::ChangeBodies(vec![after]));
                }
            }
            ui.end_row();
        }
    });
}

fn impact_table(ui: &mut Ui, data: &LabData, columns: &[Column], collision: &Collision) {
    let names = collision.bodies.map(|id| name_and_color(data, id));
    grid(ui, columns, 2, |ui| {
        for (mut title, two) in before_and_after(collision) {
            for ((name, color), body) in names.iter().zip(&two) {
                note(ui, std::mem::take(&mut title));
                row_title(ui, name, *color);
                fixed_row(ui, columns.iter().map(|column| Some(column.of(body))), colors().text);
            }
            note(ui, "");
            summary_row(ui, Summary::Total, columns, &Particle::total(two));
        }
    });
}

fn outcome(ui: &mut Ui, data: &LabData, collision: &Collision, is_on_one_line: bool) {
    let [x, y] = collision.impulse().to_array().map(number);
    let [before, after] =
        [collision.before, collision.after].map(|two| Particle::total(two).energy);
    let text = tr!(
        "table-impulse",
        body = name_and_color(data, collision.bodies[1]).0,
        impulse = format!("{} {}", if is_on_one_line { x } else { pair(&x, &y) }, momentum_unit()),
        lost = number(before - after),
        k = number(collision.restitution),
        time = significant(collision.time, 4),
    );
    ui.colored_label(color32(colors().acceleration), text).tip(phrase!("table-impulse").tip());
    if collision.is_shared {
        note(ui, tr!("table-shared"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_total_has_only_sums_and_the_centre_of_mass_has_the_rest() {
        let body = |mass, x, vx| Particle::new(mass, DVec2::X * x, DVec2::X * vx, 0.0);
        let all = Particle::total([body(3.0, -3.0, 1.0), body(1.0, 1.0, -1.0)]);
        let row = |summary: Summary| -> Vec<_> {
            Column::all(true).into_iter().map(|column| summary.value(column, &all)).collect()
        };
        assert_eq!(row(Summary::Total), [Some(4.0), None, None, Some(2.0), Some(2.0)]);
        assert_eq!(row(Summary::CenterOfMass), [None, Some(-2.0), Some(0.5), None, None]);
    }
}
