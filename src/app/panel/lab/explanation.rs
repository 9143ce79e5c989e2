//! The card that explains a bounce or a wheel's turn: the formula, its numbers, and the code.

use bevy::math::DVec2;
use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icon;

use super::Bench;
use crate::app::{
    files::FileRequest,
    lab::{
        code::{self, Dialect},
        explain::{Impact, Rotation, Rule, Source, Step, Turn},
    },
    language::{pair, phrase, rounded, tr},
    panel::{
        Controls, is_phone,
        theme::ink,
        tips::Tip,
        widgets::{icon_button, note},
    },
    session::trace,
    view::palette::colors,
};
use crate::physics::{Law, Velocity};
use crate::scene::lesson::Page;

/// The code's share of the card's width.
const CODE_SHARE: f32 = 0.4;
/// In a narrower card, the code goes under the formulas.
const WIDTH_FOR_COLUMNS: f32 = 690.0;
const WIDTH_FOR_WHOLE_LINES: f32 = 470.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, bench: &Bench) {
    let page = controls.options.lab.page;
    let Some(&event) = bench.events.explained(page, *bench.moment) else {
        ui.label(if page == Page::Bounce { tr!("lab-no-bounce") } else { tr!("lab-no-turn") });
        return;
    };
    let impact = event.impact.filter(|_| page == Page::Bounce);
    let program = |dialect| match (&impact, &event.turn) {
        (Some(impact), _) => code::of_impact(impact, dialect),
        (_, turn) => turn.map(|turn| code::of_turn(&turn, dialect)).unwrap_or_default(),
    };
    let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 8, ..Default::default() });
    let side = egui::Panel::right("code")
        .resizable(false)
        .exact_size(CODE_SHARE * ui.available_width())
        .frame(frame);
    let is_wide = ui.available_width() >= WIDTH_FOR_COLUMNS;
    if is_wide {
        side.show(ui, |ui| show_code(ui, controls, program));
    }
    let width = ui.available_width();
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let rows = impact
            .as_ref()
            .map(impact_rows)
            .or(event.turn.as_ref().map(turn_rows))
            .unwrap_or_default();
        // On a phone the formulas wrap. Elsewhere each keeps to its line.
        let longest = if width < WIDTH_FOR_WHOLE_LINES { 0.68 * width } else { f32::INFINITY };
        egui::Grid::new("steps")
            .min_row_height(16.0)
            .spacing([12.0, 5.0])
            .max_col_width(longest)
            .show(ui, |ui| {
                for (title, text, is_result) in rows {
                    note(ui, title);
                    ui.label(RichText::new(text).color(ink(if is_result {
                        colors().acceleration
                    } else {
                        colors().text
                    })));
                    ui.end_row();
                }
            });
        if !is_wide {
            ui.allocate_ui(egui::vec2(width - 12.0, 260.0), |ui| show_code(ui, controls, program));
        }
    });
}

pub(super) fn choose_event(ui: &mut Ui, controls: &mut Controls, bench: &mut Bench) {
    let page = controls.options.lab.page;
    let name = match page {
        Page::Wheel => phrase!("lab-next-reversal"),
        Page::Impact => phrase!("lab-next-impact"),
        _ => phrase!("lab-next-bounce"),
    };
    let arm = ui.add(
        egui::Button::new(format!("{} {}", icon::PLAY_PAUSE, name.text()))
            .selected(bench.events.is_armed),
    );
    trace::layout(ui.ctx(), name.0, arm.rect);
    if arm.tip(name.tip()).clicked() {
        bench.events.is_armed ^= true;
        controls.time.playback.paused &= !bench.events.is_armed;
    }
    let listed: Vec<_> = bench.events.listed(page, *bench.moment).copied().collect();
    let Some(&shown) = bench.events.explained(page, *bench.moment) else { return };
    let place = listed.iter().position(|event| *event == shown);
    for (icon, tip, index) in [
        (icon::CARET_LEFT, tr!("lab-earlier"), place.and_then(|place| place.checked_sub(1))),
        (icon::CARET_RIGHT, tr!("lab-later"), Some(place.map_or(0, |place| place + 1))),
    ] {
        let event = index.and_then(|index| listed.get(index));
        if ui
            .add_enabled(event.is_some(), icon_button(icon, ui.spacing().interact_size.y.max(24.0)))
            .tip(tip)
            .clicked()
        {
            (bench.events.subject, controls.time.playback.paused) = (event.copied(), true);
        }
    }
    if !is_phone(ui.ctx()) && page != Page::Impact {
        note(ui, tr!("inspector-body", id = shown.body.0.to_string()));
    }
}

fn show_code(ui: &mut Ui, controls: &mut Controls, program: impl Fn(Dialect) -> String) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (dialect, name) in Dialect::NAMED {
            if ui
                .add(egui::Button::new(name).selected(controls.options.lab.dialect == dialect))
                .clicked()
            {
                controls.options.lab.dialect = dialect;
            }
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.button(format!("{} {}", icon::COPY, tr!("copy"))).clicked() {
                let (text, notice) =
                    (program(controls.options.lab.dialect), Some(tr!("notice-code-copied")));
                controls.orders.files.request(FileRequest::CopyText { text, notice });
            }
        });
    });
    egui::Frame::NONE.fill(ink(colors().backdrop)).inner_margin(6).corner_radius(4).show(
        ui,
        |ui| {
            egui::ScrollArea::vertical().id_salt("code").auto_shrink(false).show(ui, |ui| {
                let text = RichText::new(program(controls.options.lab.dialect).trim_end())
                    .font(egui::FontId::monospace(11.5));
                ui.add(egui::Label::new(text).wrap().selectable(true));
            });
        },
    );
}

/// A title, a line, and whether that is an outcome.
type Row = (String, String, bool);

fn number(value: f64) -> String {
    rounded(value, if value.abs() < 0.1 { 4 } else { 2 }).replace('-', "−")
}

/// In brackets if it is negative, so that it can follow a sign.
fn factor(value: f64) -> String {
    let text = number(value);
    if text.starts_with('−') { format!("({text})") } else { text }
}

fn vector(value: DVec2) -> String {
    pair(&number(value.x), &number(value.y))
}

fn dot_product(a: DVec2, b: DVec2) -> String {
    format!(
        "{} × {} + {} × {} = {}",
        number(a.x),
        factor(b.x),
        factor(a.y),
        factor(b.y),
        number(a.dot(b))
    )
}

fn impact_rows(impact: &Impact) -> Vec<Row> {
    let bounce = &impact.bounce;
    let k = number(bounce.restitution);
    let source = match impact.source {
        Source::World => tr!("k-from-world", k = k),
        Source::Body => tr!("k-from-body", k = k),
        Source::Wall => tr!("k-from-wall", k = k),
        Source::Rope => tr!("k-from-rope", k = k),
        Source::Mean([own, other]) => {
            tr!("k-from-both", k = k, own = number(own), other = number(other))
        }
    };
    let given = format!(
        "v = {} {}      n = {}",
        vector(bounce.velocity_before),
        tr!("unit-speed"),
        vector(bounce.normal)
    );
    let mut rows = vec![(tr!("step-given"), given, false), (String::new(), source, false)];
    for step in impact.steps() {
        step_rows(impact, &step, &mut rows);
    }
    let heading = |velocity: DVec2| match velocity.length() {
        ..1e-9 => tr!("heading-none"),
        _ => format!("{}°", rounded(Velocity(velocity).heading(), 1).replace('-', "−")),
    };
    let (before, after) = (heading(bounce.velocity_before), heading(bounce.velocity_after));
    rows.push((tr!("heading"), tr!("before-and-after", before = before, after = after), false));
    let [before, after] = [bounce.velocity_before, bounce.velocity_after]
        .map(|velocity| format!("{} {}", number(velocity.length()), tr!("unit-speed")));
    rows.push((tr!("speed"), tr!("before-and-after", before = before, after = after), false));
    if let Some((Rotation { radius, .. }, [slip, ..])) =
        impact.textbook_rotation().zip(bounce.applied.friction_impulse)
    {
        let along = bounce.normal.perp_dot(bounce.velocity_after - bounce.other_velocity);
        let [before, after] = [slip.into(), along - bounce.spin_after.to_radians() * radius]
            .map(|slip| format!("{} {}", number(slip), tr!("unit-speed")));
        rows.push((
            tr!("step-slip"),
            tr!("before-and-after", before = before, after = after),
            false,
        ));
    }
    if impact.rotation.is_some() {
        let [before, after] = [bounce.spin_before, bounce.spin_after]
            .map(|spin| format!("{}°/{}", rounded(spin, 0).replace('-', "−"), tr!("unit-time")));
        rows.push((tr!("spin"), tr!("before-and-after", before = before, after = after), false));
    }
    rows
}

/// The slip, and the change along the surface that would end it. `t` is the tangent.
fn slip_rows(impact: &Impact, step: &Step, slip: f64, wanted: f64) -> [Row; 2] {
    let (tangent, unit) = (impact.bounce.normal.perp(), tr!("unit-speed"));
    let (slipping, changing) = match impact.textbook_rotation() {
        Some(Rotation { inertia, radius, grip }) => (
            format!(
                "s = v·t − ω r = {} − {}",
                number(step.before.dot(tangent)),
                factor(impact.bounce.spin_before.to_radians() * radius)
            ),
            format!(
                "−(1 + {}) s κ / (1 + κ) = −{} × {} × {} / {}",
                tr!("grip").to_lowercase(),
                number(1.0 + grip),
                factor(slip),
                number(inertia),
                number(1.0 + inertia)
            ),
        ),
        None => ("s".to_owned(), "Δv·t".to_owned()),
    };
    [
        (
            tr!("step-slip"),
            format!("{slipping} = {} {unit}      t = {}", number(slip), vector(tangent)),
            false,
        ),
        (tr!("step-impulse"), format!("{changing} = {} {unit}", number(wanted)), false),
    ]
}

fn step_rows(impact: &Impact, step: &Step, rows: &mut Vec<Row>) {
    let normal = impact.bounce.normal;
    let (v, n, dot) = (vector(step.before), vector(normal), factor(step.before.dot(normal)));
    let (title, formula, numbers) = match step.rule {
        Rule::Relative(other) => {
            (tr!("step-relative"), "v − u".to_owned(), format!("{v} − {}", vector(other)))
        }
        Rule::Rebound(law, k) => {
            rows.push((
                tr!("step-dot"),
                format!("v·n = {}", dot_product(step.before, normal)),
                false,
            ));
            let (formula, numbers) = match law {
                Law::Normal => {
                    ("v − (1 + K)(v·n) n", format!("{v} − {} × {dot} × {n}", number(1.0 + k)))
                }
                Law::Whole => {
                    ("K (v − 2 (v·n) n)", format!("{} × ({v} − 2 × {dot} × {n})", number(k)))
                }
            };
            (tr!("lab-bounce"), formula.to_owned(), numbers)
        }
        Rule::Friction { coefficient, grip } => (
            tr!("friction"),
            tr!("step-friction", friction = number(coefficient), grip = number(grip)),
            String::new(),
        ),
        Rule::Traction { slip, wanted, limit } => {
            rows.extend(slip_rows(impact, step, slip, wanted));
            let verdict = match wanted.abs() > limit {
                true => tr!("step-capped", limit = number(limit)),
                false => tr!("step-gripped", limit = number(limit)),
            };
            let change = factor(wanted.max(-limit).min(limit));
            (tr!("friction"), verdict, format!("{v} + {change} × {}", vector(normal.perp())))
        }
        Rule::Together => (String::new(), tr!("step-together"), String::new()),
        Rule::Rest => (tr!("step-rest"), "v − (v·n) n".to_owned(), format!("{v} − {dot} × {n}")),
        Rule::Absolute(other) => {
            (tr!("step-absolute"), "v + u".to_owned(), format!("{v} + {}", vector(other)))
        }
        Rule::Share(share) => {
            let first = impact.bounce.velocity_before;
            let change = vector(step.before - (first - impact.bounce.other_velocity));
            (
                tr!("step-share"),
                tr!("step-share-formula"),
                format!("{} + {} × {change}", vector(first), number(share)),
            )
        }
        Rule::Spring(_) => (tr!("surface-spring"), tr!("step-spring"), String::new()),
        Rule::Limit(limit) => {
            (tr!("max-speed"), format!("v × {} / |v|", number(limit)), String::new())
        }
        Rule::Other => (String::new(), tr!("step-other"), String::new()),
    };
    rows.push((title, formula, false));
    let equals = if numbers.is_empty() { "v =" } else { "=" };
    rows.push((
        String::new(),
        format!("{numbers} {equals} {}", vector(step.after)).trim_start().to_owned(),
        true,
    ));
}

fn turn_rows(turn: &Turn) -> Vec<Row> {
    let (v1, v2) = (turn.test.v1, turn.test.v2);
    let cosine = number(v1.dot(v2) / (v1.length() * v2.length()));
    let (angle, limit) = (rounded(turn.angle, 1), rounded(turn.limit, 1));
    let verdict = if turn.reverses {
        tr!("turn-reverses", angle = &*angle, limit = &*limit)
    } else {
        tr!("turn-keeps", angle = &*angle, limit = &*limit)
    };
    let lengths =
        format!("{} / ({} × {})", number(v1.dot(v2)), number(v1.length()), number(v2.length()));
    vec![
        (tr!("turn-in"), format!("V1 = {} {}", vector(v1), tr!("unit-speed")), false),
        (tr!("turn-out"), format!("V2 = {} {}", vector(v2), tr!("unit-speed")), false),
        (tr!("step-dot"), format!("V1·V2 = {}", dot_product(v1, v2)), false),
        (tr!("turn-cosine"), format!("V1·V2 / (|V1| |V2|) = {lengths} = {cosine}"), false),
        (tr!("wall-angle"), format!("acos({cosine}) = {angle}°"), false),
        (tr!("reverse-angle"), format!("{limit}°"), false),
        (tr!("turn-verdict"), verdict, true),
    ]
}
