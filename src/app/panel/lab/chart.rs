//! A chart in the lab, with its legend and its export buttons.

use bevy_egui::egui::{self, Align2, RichText, TextFormat, Ui, text::LayoutJob};
use egui_phosphor::regular as icon;
use egui_plot::{
    AxisHints, Bar, BarChart, HoverPosition, Line, LineStyle, Plot, PlotPoint, PlotUi, Points,
    Text, VLine,
};

use crate::app::{
    files::{Export, FileRequest},
    lab::{
        chart::{Chart, Curve, Stroke, round_step},
        table::Table,
    },
    language::{Language, Phrase, fixed, phrase, significant, tr},
    panel::{Controls, names::Named, theme::color32, tips::Tip, touch, widgets::wide_button},
    view::palette::{colors, faded},
};

/// Peaks that are closer than this, in points, share one label.
const LABEL_SPACING: f32 = 48.0;
/// Half the width of a number and its unit on the x axis, in points.
const HALF_MARK: f64 = 20.0;

/// Draws a vertical line at `now`, and gives the x that was clicked.
pub(super) fn show(
    ui: &mut Ui,
    controls: &mut Controls,
    chart: &Chart,
    now: Option<f64>,
    table: impl Fn() -> Table,
) -> Option<f64> {
    let (area, side) = (ui.available_rect_before_wrap(), ui.spacing().interact_size.x);
    let (left, right) = area.split_left_right_at_x(area.right() - side);
    export(&mut ui.new_child(egui::UiBuilder::new().max_rect(right)), controls, chart, table);
    let left = egui::UiBuilder::new().max_rect(left.with_max_x(left.right() - 6.0));
    let clicked = ui.scope_builder(left, |ui| {
        legend(ui, chart);
        plot(ui, chart, now)
    });
    clicked.inner
}

pub(super) fn legend(ui: &mut Ui, chart: &Chart) {
    let mut job = LayoutJob::default();
    let mut add = |text: String, color| {
        let format = TextFormat::simple(egui::FontId::proportional(12.5), color32(color));
        // A line breaks only between two curves' names.
        job.append(&(text.replace(' ', "\u{a0}") + "    "), 0.0, format);
    };
    add(chart.title.clone(), colors().faint_text);
    for curve in chart.curves.iter().filter(|curve| !curve.name.is_empty()) {
        let text = match curve.stroke {
            Stroke::Line => format!("{}, {}", curve.name, chart.y.unit),
            Stroke::Dashes => format!("- - {}", curve.name),
            Stroke::Bars(_) => curve.name.clone(),
        };
        add(text, curve.color);
    }
    ui.label(job);
}

pub(super) fn plot(ui: &mut Ui, chart: &Chart, now: Option<f64>) -> Option<f64> {
    let width = f64::from(ui.available_width());
    let plot = Plot::new(("plot", &chart.x.name, &chart.y.name))
        .include_x(chart.x.least[0])
        .include_x(chart.x.least[1])
        .include_y(chart.y.least[0])
        .include_y(chart.y.least[1])
        .set_margin_fraction(egui::vec2(0.04, if chart.y.unit.is_empty() { 0.04 } else { 0.14 }))
        .allow_zoom([true, false])
        .allow_drag([now.is_some(), false])
        .allow_scroll(false)
        // A finger on the plot must be able to scroll the page.
        .sense(if touch::is_in_use(ui.ctx()) {
            egui::Sense::click()
        } else {
            egui::Sense::click_and_drag()
        })
        .allow_boxed_zoom(false)
        // The default axes fade their numbers out in a small plot.
        .custom_x_axes(vec![AxisHints::new_x().label_spacing(20.0..=21.0)])
        .custom_y_axes(vec![AxisHints::new_y().label_spacing(10.0..=11.0).min_thickness(28.0)])
        // A low plot still has a few numbers on its axis.
        .y_grid_spacer(egui_plot::uniform_grid_spacer(|axis| {
            [round_step((axis.bounds.1 - axis.bounds.0) / 5.0); 3]
        }))
        .x_grid_spacer(egui_plot::uniform_grid_spacer(|axis| {
            [round_step(7.0 * axis.base_step_size); 3]
        }))
        .grid_color(color32(colors().border))
        .x_axis_formatter(|mark, range| {
            // The last number would stick out into the buttons.
            match (range.end() - mark.value) / (range.end() - range.start()) * width < HALF_MARK {
                true => String::new(),
                false => format!("{} {}", significant(mark.value, 5), chart.x.unit),
            }
        })
        .y_axis_formatter(|mark, _| significant(mark.value, 5))
        .label_formatter(|hover| {
            let (HoverPosition::NearDataPoint { position, .. }
            | HoverPosition::Elsewhere { position }) = hover;
            Some(readings(chart, position.x))
        });
    let clicked = plot.show(ui, |plot| {
        chart.curves.iter().for_each(|it| curve(plot, it));
        label_peaks(plot, chart);
        if let Some(now) = now {
            plot.vline(VLine::new("", now).color(color32(colors().faint_text)).allow_hover(false));
        }
        plot.pointer_coordinate().filter(|_| plot.response().clicked())
    });
    name_parts(&clicked.response, chart);
    clicked.inner.map(|point| point.x)
}

/// egui_plot gives no response for its axes, so they are found beside the plot.
fn name_parts(plot: &egui::Response, chart: &Chart) {
    plot.clone().named_with(|| format!("{} / {}", chart.y.name, chart.x.name));
    let is_axis = |it: &&egui::WidgetRect| {
        it.sense == egui::Sense::drag() && it.rect.intersects(plot.rect.expand(1.0))
    };
    let axes: Vec<_> = plot.ctx.viewport(|viewport| {
        viewport.this_pass.widgets.get_layer(plot.layer_id).filter(is_axis).copied().collect()
    });
    for axis in axes {
        let name = if axis.rect.left() < plot.rect.left() { &chart.y.name } else { &chart.x.name };
        plot.ctx.accesskit_node_builder(axis.id, |node| node.set_label(&**name));
    }
}

fn curve(plot: &mut PlotUi, curve @ Curve { name, color, points, stroke, .. }: &Curve) {
    if let Stroke::Bars(width) = *stroke {
        let bar = |x, y| {
            Bar::new(x, y).width(width).fill(color32(faded(*color, 0.4))).stroke(egui::Stroke::NONE)
        };
        let bars = points.iter().map(|top| bar(top.x, top.y)).collect();
        return plot.bar_chart(BarChart::new(name, bars).allow_hover(false));
    }
    let style = if *stroke == Stroke::Line { LineStyle::Solid } else { LineStyle::dashed_dense() };
    for stretch in curve.stretches() {
        let points: Vec<_> = stretch.iter().map(|point| point.to_array()).collect();
        plot.line(Line::new(name, points).color(color32(*color)).width(1.8).style(style));
    }
}

/// The tooltip gives each curve's value at its point nearest to `x`.
fn readings(chart: &Chart, x: f64) -> String {
    let mut nearest = (chart.curves.iter().filter(|curve| !curve.name.is_empty()))
        .filter_map(|curve| {
            let point =
                curve.points.iter().min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()))?;
            Some((&curve.name, point))
        })
        .peekable();
    let x = nearest.peek().map_or(x, |(_, point)| point.x);
    let values = nearest
        .map(|(name, point)| format!("\n{name}: {} {}", significant(point.y, 4), chart.y.unit));
    let values: String = values.collect();
    format!("{}: {} {}{values}", chart.x.name, significant(x, 4), chart.x.unit)
}

fn label_peaks(plot: &mut PlotUi, chart: &Chart) {
    let (mut last_x, color) = (f32::NEG_INFINITY, color32(colors().warning));
    for point in chart.peaks.iter().map(|peak| PlotPoint::new(peak.x, peak.y)) {
        if plot.screen_from_plot(point).x - last_x > LABEL_SPACING {
            last_x = plot.screen_from_plot(point).x;
            let text = RichText::new(format!("{} {}", fixed(point.y, 2), chart.y.unit));
            let text = text.size(12.5).color(color).line_height(Some(20.0));
            let dot = Points::new("", [point.x, point.y]).radius(2.5).color(color);
            plot.points(dot.allow_hover(false));
            plot.text(Text::new("", point, text).anchor(Align2::CENTER_BOTTOM).allow_hover(false));
        }
    }
}

fn export(ui: &mut Ui, controls: &mut Controls, chart: &Chart, table: impl Fn() -> Table) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().button_padding.x = 2.0;
    let (size, language) = (ui.spacing().interact_size, Language::current());
    let mut is_clicked = |text: &str, name: Phrase| {
        ui.add(wide_button(text.to_owned(), size)).tip(name.text()).clicked()
    };
    let actions = &mut controls.actions;
    if is_clicked("CSV", phrase!("plot-export")) {
        let bytes = table().csv(language).into_bytes();
        let export = Export { bytes, ..controls.library.document.export("csv") };
        actions.files.request(FileRequest::ChooseAndExport(export));
    }
    if is_clicked("PNG", phrase!("plot-picture")) {
        actions.figures.write(chart.clone());
    }
    if is_clicked(icon::COPY, phrase!("plot-copy")) {
        let (text, notice) = (table().for_pasting(language), Some(tr!("notice-table-copied")));
        actions.files.request(FileRequest::CopyText { text, notice });
    }
}
