//! The gas page: its readings, its apparatus, and its charts.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{LabData, chart, plot};
use crate::app::{
    edit::Edit,
    lab::{
        chart::{Chart, area_unit},
        gas_readings::GasReadings,
        series::Series,
        speeds::SpeedHistogram,
    },
    language::{Phrase, grouped, phrase, significant, tr},
    panel::{
        Controls,
        number_input::{NumberInput, Unit},
        tips::Tip,
        widgets::{self, equal_button_size, note, switch, wide_button},
    },
};
use crate::physics::{Control, WallDefinition};
use crate::scene::{Experiment, fixture::Fixture, gas, lesson::GasPlot, limits};

pub(super) const PLOTS: [(GasPlot, Phrase); 4] = [
    (GasPlot::Speeds, phrase!("gas-speeds")),
    (GasPlot::Temperature, phrase!("gas-temperature")),
    (GasPlot::Pressure, phrase!("gas-pressure")),
    (GasPlot::Boyle, phrase!("gas-boyle")),
];

/// One press multiplies or divides the temperature by this.
const HEAT_STEP: f64 = 1.25;
/// The width of a column, in points. A page narrower than three columns is stacked vertically.
const COLUMN: f32 = 190.0;
/// There the chart leaves this many points, so that the controls under it can be seen to be there.
const PEEK: f32 = 48.0;
const LOWEST_CHART: f32 = 140.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, data: &LabData, shown: GasPlot) {
    let (world, now) = (&controls.world, data.moment.now as f64);
    let tracks = &controls.time.tracks;
    let mut readings = GasReadings::of(data.bodies, &world.settings, &world.walls, tracks, now);
    // After a reset, the means still belong to the previous run.
    readings.means.take_if(|_| world.clock.ticks == 0);
    let chart = |ui: &mut Ui, controls: &mut Controls| {
        if shown == GasPlot::Speeds {
            let speeds = SpeedHistogram::of(data.speeds.iter(), controls.options.lab.speed_bin);
            controls.options.lab.speed_bin = speeds.width;
            chart::show(ui, controls, &speeds.chart(), None, || speeds.table());
            return;
        }
        let series = Series::of_gas(&controls.time.tracks.totals, now);
        let drawn = Chart::of_gas(&series, shown, readings.ideal);
        match shown {
            _ if series.rows.len() < 2 => drop(ui.label(tr!("plot-waiting"))),
            GasPlot::Boyle => _ = chart::show(ui, controls, &drawn, None, || series.table()),
            _ => plot::over_time(ui, controls, &drawn, &series),
        }
    };
    let width = ui.available_width();
    if width < 3.0 * COLUMN {
        let height = ui.available_height();
        widgets::scroll(ui, "stacked", height, |ui| {
            let size = egui::vec2(ui.available_width(), (height - PEEK).max(LOWEST_CHART));
            let area = egui::UiBuilder::new().max_rect(ui.allocate_space(size).1);
            chart(&mut ui.new_child(area), controls);
            apparatus(ui, controls, readings.temperature);
            show_readings(ui, &readings);
        });
        return;
    }
    let frame = egui::Frame::NONE.inner_margin(egui::Margin { right: 10, ..Default::default() });
    let side = |id| egui::Panel::left(id).resizable(false).exact_size(COLUMN).frame(frame);
    let has_two_sides = width >= 3.6 * COLUMN;
    side("readings").show(ui, |ui| {
        widgets::scroll(ui, "readings", ui.available_height(), |ui| {
            ui.scope(|ui| show_readings(ui, &readings));
            if !has_two_sides {
                apparatus(ui, controls, readings.temperature);
            }
        })
    });
    if has_two_sides {
        side("apparatus").show(ui, |ui| apparatus(ui, controls, readings.temperature));
    }
    chart(ui, controls);
}

pub(super) fn show_readings(ui: &mut Ui, readings: &GasReadings) {
    let GasReadings { count, temperature, area, means, ideal } = *readings;
    let amount = |value: Option<f64>, unit: String| {
        let value = value.filter(|it| it.is_finite());
        value.map_or("–".to_owned(), |it| format!("{} {unit}", significant(it, 3)))
    };
    let ratio = means.zip(ideal).map(|([pressure, area], ideal)| pressure * area / ideal);
    let rows = [
        ("N", phrase!("gas-count"), grouped(count as u64)),
        ("kT", phrase!("gas-temperature"), amount(Some(temperature), tr!("unit-energy"))),
        ("P", phrase!("gas-pressure"), amount(means.map(|it| it[0]), tr!("unit-pressure"))),
        ("A", phrase!("gas-area"), amount(Some(area), area_unit())),
        ("", phrase!("gas-ratio"), amount(ratio, String::new())),
    ];
    ui.spacing_mut().interact_size.y = 18.0;
    for (symbol, name, value) in rows {
        let row = ui.horizontal(|ui| {
            note(ui, format!("{} {symbol}", name.text()));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.label(value.trim_end())
            });
        });
        row.response.tip(name.tip());
    }
}

fn apparatus(ui: &mut Ui, controls: &mut Controls, temperature: f64) {
    let (world, edits) = (&controls.world, &mut controls.actions.edits);
    let height = ui.spacing().interact_size.y.max(24.0);
    let is_clicked = |ui: &mut Ui, icon: &str, name: Phrase, size| {
        let button = wide_button(format!("{icon} {}", name.text()), size);
        ui.add(button).tip(name.tip()).clicked()
    };
    ui.horizontal(|ui| {
        let size = equal_button_size(ui, 2, height);
        if is_clicked(ui, icon::SNOWFLAKE, phrase!("gas-cool"), size) {
            edits.push(Edit::Heat(1.0 / HEAT_STEP));
        }
        if is_clicked(ui, icon::FIRE, phrase!("gas-heat"), size) {
            edits.push(Edit::Heat(HEAT_STEP));
        }
    });
    let experiment = world.rules.experiment;
    let mut is_held = experiment.thermostat.is_some();
    if switch(ui, phrase!("gas-hold"), &mut is_held).changed() {
        let thermostat = Some(temperature).filter(|it| is_held && limits::TEMPERATURE.contains(it));
        edits.push(Edit::Experiment(Experiment { thermostat, ..experiment }));
    }
    let (edge, size) = (0.5 * world.settings.size, egui::vec2(ui.available_width(), height));
    let upright = |x: f64| WallDefinition::line(DVec2::new(x, -edge.y), DVec2::new(x, edge.y));
    let add = |wall| Edit::Add(vec![Fixture::Wall(wall)]);
    let target = world.walls.iter().find_map(|wall| match wall.control {
        Some(Control::Piston { target, .. }) if gas::is_piston(&wall) => Some(*target),
        _ => None,
    });
    if let Some(mut target) = target {
        let reach = -0.8 * edge.x..=edge.x;
        let dial = NumberInput::new(phrase!("gas-piston"), Unit::Length, reach.clone(), reach, 2);
        if dial.show(ui, &mut target).changed() {
            edits.push(Edit::Piston(target));
        }
    } else if is_clicked(ui, icon::PLUS, phrase!("gas-add-piston"), size) {
        // The piston crosses the arena in ten seconds, which a gas can mostly keep up with.
        let piston = Control::Piston { target: edge.x, speed: (0.2 * edge.x).min(1_000.0) };
        edits.push(add(WallDefinition { control: Some(piston), ..upright(edge.x) }));
    }
    let is_out = world.walls.iter().find_map(|wall| wall.divider).map(|it| it.is_taken_out);
    let (icon, name) = match is_out {
        None => (icon::PLUS, phrase!("gas-add-divider")),
        Some(false) => (icon::ARROW_LINE_UP, phrase!("gas-take-out")),
        Some(true) => (icon::ARROW_LINE_DOWN, phrase!("gas-put-back")),
    };
    if is_clicked(ui, icon, name, size) {
        let middle = gas::chamber(&world.settings, &world.walls).center().x;
        edits.push(match is_out {
            Some(is_out) => Edit::Dividers { are_out: !is_out },
            None => add(WallDefinition { is_divider: true, ..upright(middle) }),
        });
    }
}
