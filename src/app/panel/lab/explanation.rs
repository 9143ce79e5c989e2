//! The card that explains a bounce or a wheel's turn: the formula, its numbers, and the code.

use bevy::math::DVec2;
use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icon;

use super::LabData;
use crate::app::{
    files::FileRequest,
    lab::{
        chart::momentum_unit,
        code::{self, Dialect},
        explain::{Impact, Lever, Rotation, Rule, Source, Step, Turn},
    },
    language::{pair, phrase, rounded, signed, tr},
    panel::{
        Controls, math,
        theme::color32,
        tips::Tip,
        widgets::{self, icon_button, note},
    },
    view::palette::{Rgba, colors},
};
use crate::physics::{Bounce, Law, Velocity};
use crate::scene::lesson::Page;

/// The code's share of the card's width.
const CODE_SHARE: f32 = 0.4;
/// In a narrower card, the code goes under the formulas.
const WIDTH_FOR_COLUMNS: f32 = 690.0;
/// A row's title takes this many points, or goes above the row in a card that is too narrow.
const TITLE_WIDTH: f32 = 104.0;
const WIDTH_FOR_TITLES: f32 = 400.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, data: &LabData) {
    let page = controls.options.lab.page;
    let Some(&event) = data.events.explained(page, *data.moment) else {
        ui.label(if page == Page::Bounce { tr!("lab-no-bounce") } else { tr!("lab-no-turn") });
        return;
    };
    let impact = event.impact.filter(|_| page == Page::Bounce);
    let program = |dialect| match (&impact, &event.turn) {
        (Some(impact), _) => code::of_impact(impact, dialect),
        (_, turn) => turn.map(|turn| code::of_turn(&turn, dialect)).unwrap_or_default(),
    };
    let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 8, ..Default::default() });
    let code_width = CODE_SHARE * ui.available_width();
    let side = egui::Panel::right("code").resizable(false).exact_size(code_width).frame(frame);
    let is_wide = ui.available_width() >= WIDTH_FOR_COLUMNS;
    if is_wide {
        side.show(ui, |ui| show_code(ui, controls, program));
    }
    let width = ui.available_width();
    widgets::scroll(ui, "steps", ui.available_height(), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        match (&impact, &event.turn) {
            (Some(impact), _) => impact_rows(ui, impact),
            (_, turn) => turn.iter().for_each(|turn| turn_rows(ui, turn)),
        }
        if !is_wide {
            ui.allocate_ui(egui::vec2(width - 12.0, 260.0), |ui| show_code(ui, controls, program));
        }
    });
}

pub(super) fn choose_event(ui: &mut Ui, controls: &mut Controls, data: &mut LabData) {
    let page = controls.options.lab.page;
    let name = match page {
        Page::Wheel => phrase!("lab-next-reversal"),
        Page::Impact => phrase!("lab-next-impact"),
        _ => phrase!("lab-next-bounce"),
    };
    let button = egui::Button::new(format!("{} {}", icon::PLAY_PAUSE, name.text()));
    let (button, side) =
        (button.selected(data.events.pauses_on_next), ui.spacing().interact_size.y);
    let room = egui::vec2(ui.available_width() - 2.0 * (side + 5.0), side);
    if ui.allocate_ui(room, |ui| ui.add(button.wrap())).inner.tip(name.tip()).clicked() {
        data.events.pauses_on_next ^= true;
        controls.time.playback.paused &= !data.events.pauses_on_next;
    }
    let listed: Vec<_> = data.events.listed(page, *data.moment).copied().collect();
    let Some(&shown) = data.events.explained(page, *data.moment) else { return };
    let place = listed.iter().position(|event| *event == shown);
    for (icon, tip, index) in [
        (icon::CARET_LEFT, tr!("lab-earlier"), place.and_then(|place| place.checked_sub(1))),
        (icon::CARET_RIGHT, tr!("lab-later"), Some(place.map_or(0, |place| place + 1))),
    ] {
        let event = index.and_then(|index| listed.get(index));
        let button = icon_button(icon, ui.spacing().interact_size.y.max(24.0));
        if ui.add_enabled(event.is_some(), button).tip(tip).clicked() {
            (data.events.selected, controls.time.playback.paused) = (event.copied(), true);
        }
    }
    if ui.available_width() > 60.0 && page != Page::Impact {
        note(ui, tr!("inspector-body", id = shown.body.0.to_string()));
    }
}

fn show_code(ui: &mut Ui, controls: &mut Controls, program: impl Fn(Dialect) -> String) {
    let chosen = &mut controls.options.lab.dialect;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (dialect, name) in Dialect::NAMED {
            if ui.add(egui::Button::new(name).selected(*chosen == dialect)).clicked() {
                *chosen = dialect;
            }
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.button(format!("{} {}", icon::COPY, tr!("copy"))).clicked() {
                let (text, notice) = (program(*chosen), Some(tr!("notice-code-copied")));
                controls.actions.files.request(FileRequest::CopyText { text, notice });
            }
        });
    });
    let text = RichText::new(program(*chosen).trim_end()).font(egui::FontId::monospace(11.5));
    let frame = egui::Frame::NONE.fill(color32(colors().backdrop)).inner_margin(6).corner_radius(4);
    frame.show(ui, |ui| {
        let scroll = egui::ScrollArea::vertical().id_salt("code").auto_shrink(false);
        scroll.show(ui, |ui| ui.add(egui::Label::new(text).wrap().selectable(true)));
    });
}

fn row(ui: &mut Ui, title: String, text: String) {
    colored_row(ui, title, &text, colors().text);
}

fn result_row(ui: &mut Ui, title: String, text: &str) {
    colored_row(ui, title, text, colors().acceleration);
}

fn colored_row(ui: &mut Ui, title: String, text: &str, color: Rgba) {
    if ui.available_width() < WIDTH_FOR_TITLES {
        if !title.is_empty() {
            note(ui, title);
        }
        math::label(ui, text, color);
        return;
    }
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(TITLE_WIDTH);
            ui.add_space(2.0);
            note(ui, title);
        });
        math::label(ui, text, color);
    });
}

fn change_row(ui: &mut Ui, title: String, [before, after]: [String; 2]) {
    row(ui, title, tr!("before-and-after", before = before, after = after));
}

fn number(value: f64) -> String {
    signed(value, if value.abs() < 0.1 { 4 } else { 2 })
}

/// Puts a negative number in brackets, so that it can follow an operator.
fn factor(value: f64) -> String {
    let text = number(value);
    if text.starts_with('−') { format!("({text})") } else { text }
}

fn vector(value: DVec2) -> String {
    pair(&number(value.x), &number(value.y))
}

fn dot_product(a: DVec2, b: DVec2) -> String {
    let [ax, dot] = [a.x, a.dot(b)].map(number);
    let [bx, ay, by] = [b.x, a.y, b.y].map(factor);
    format!("{ax} × {bx} + {ay} × {by} = {dot}")
}

fn speed(value: f64) -> String {
    format!("{} {}", number(value), tr!("unit-speed"))
}

fn degrees(value: f64, decimals: usize) -> String {
    format!("{}°", signed(value, decimals))
}

fn impact_rows(ui: &mut Ui, impact: &Impact) {
    let bounce = &impact.bounce;
    let k = number(bounce.restitution);
    let source = match impact.source {
        Source::World => tr!("k-from-world", k = k),
        Source::Body => tr!("k-from-body", k = k),
        Source::Wall => tr!("k-from-wall", k = k),
        Source::Rope => tr!("k-from-rope", k = k),
        Source::Portal => tr!("k-from-portal", k = k),
        Source::Mean([own, other]) => {
            tr!("k-from-both", k = k, own = number(own), other = number(other))
        }
    };
    let velocities @ [before, after] = [bounce.velocity_before, bounce.velocity_after];
    let given = format!(
        "$v = {}$ {}      $n = {}$",
        vector(before),
        tr!("unit-speed"),
        vector(bounce.normal)
    );
    row(ui, tr!("step-given"), given);
    row(ui, String::new(), source);
    impact.steps().iter().for_each(|step| step_rows(ui, impact, step));
    let heading = |velocity: DVec2| match velocity.length() {
        ..1e-9 => tr!("heading-none"),
        _ => degrees(Velocity(velocity).heading(), 1),
    };
    change_row(ui, tr!("heading"), velocities.map(heading));
    change_row(ui, tr!("speed"), velocities.map(|it| speed(it.length())));
    if let Some(Rotation { radius, .. }) = impact.textbook_rotation()
        && let Some([slip, ..]) = bounce.applied.friction_impulse
    {
        let along = bounce.normal.perp_dot(after - bounce.other_velocity);
        let slips = [slip.into(), along - bounce.spin_after.to_radians() * radius];
        change_row(ui, tr!("step-slip"), slips.map(speed));
    }
    if impact.rotation.is_some() {
        let rate = |spin| format!("{}/{}", degrees(spin, 0), tr!("unit-time"));
        change_row(ui, tr!("spin"), [bounce.spin_before, bounce.spin_after].map(rate));
    }
}

/// Shows the slip, and the tangential change that would end it. `t` is the tangent.
fn slip_rows(ui: &mut Ui, impact: &Impact, step: &Step, slip: f64, wanted: f64) {
    let (tangent, unit) = (impact.bounce.normal.perp(), tr!("unit-speed"));
    let (mut slipping, mut changing) = ("s".to_owned(), "Δv·t".to_owned());
    if let Some(Rotation { inertia, radius, grip }) = impact.textbook_rotation() {
        let surface_speed = factor(impact.bounce.spin_before.to_radians() * radius);
        slipping =
            format!("s = v·t − ω r = {} − {surface_speed}", number(step.before.dot(tangent)));
        let [gain, kappa, divisor] = [1.0 + grip, inertia, 1.0 + inertia].map(number);
        let (grip, slip) = (tr!("grip").to_lowercase(), factor(slip));
        changing =
            format!("−(1 + \"{grip}\") s κ/(1 + κ)$ $= −{gain} × {slip} × {kappa}/{divisor}");
    }
    row(
        ui,
        tr!("step-slip"),
        format!("${slipping} = {}$ {unit}      $t = {}$", number(slip), vector(tangent)),
    );
    row(ui, tr!("step-impulse"), format!("${changing} = {}$ {unit}", number(wanted)));
}

/// Shows the impulse on a hinged wall, and gives it.
fn lever_rows(ui: &mut Ui, lever: Lever, restitution: f64, approach: f64) -> f64 {
    let impulse = lever.impulse(restitution, approach);
    let [m, d, i, gain, v] =
        [lever.mass, lever.arm, lever.inertia, 1.0 + restitution, approach].map(number);
    let formula = "J = ((1 + K) |v·n|)/(1/m + d^2/I)";
    let numbers = format!("({gain} × {v})/(1/{m} + {d}^2/{i}) = {}", number(impulse));
    row(ui, tr!("step-lever"), format!("${formula}$ $= {numbers}$ {}", momentum_unit()));
    row(ui, String::new(), tr!("step-lever-terms"));
    impulse
}

fn step_rows(ui: &mut Ui, impact: &Impact, step: &Step) {
    let Bounce { normal, velocity_before: first, other_velocity: other, .. } = impact.bounce;
    let [v, n, u] = [step.before, normal, other].map(vector);
    let dot = factor(step.before.dot(normal));
    let (title, formula, numbers) = match step.rule {
        Rule::Relative(_) => (tr!("step-relative"), "$v − u$".into(), format!("{v} − {u}")),
        Rule::Absolute(_) => (tr!("step-absolute"), "$v + u$".into(), format!("{v} + {u}")),
        Rule::Rebound(law, k) => {
            row(ui, tr!("step-dot"), format!("$v·n = {}$", dot_product(step.before, normal)));
            let [k, gain] = [k, 1.0 + k].map(number);
            let (formula, numbers) = match law {
                Law::Normal => ("$v − (1 + K)(v·n) n$", format!("{v} − {gain} × {dot} × {n}")),
                Law::Whole => ("$K (v − 2 (v·n) n)$", format!("{k} × ({v} − 2 × {dot} × {n})")),
            };
            (tr!("lab-bounce"), formula.into(), numbers)
        }
        Rule::Lever(lever, k) => {
            let impulse = lever_rows(ui, lever, k, -step.before.dot(normal));
            let numbers = format!("{v} + {} × {n}", number(impulse / lever.mass));
            (tr!("lab-bounce"), "$v + (J/m) n$".into(), numbers)
        }
        Rule::Friction { coefficient, grip } => {
            let formula = tr!("step-friction", friction = number(coefficient), grip = number(grip));
            (tr!("friction"), formula, String::new())
        }
        Rule::Traction { slip, wanted, limit } => {
            slip_rows(ui, impact, step, slip, wanted);
            let verdict = match wanted.abs() > limit {
                true => tr!("step-capped", limit = number(limit)),
                false => tr!("step-gripped", limit = number(limit)),
            };
            let change = factor(wanted.max(-limit).min(limit));
            (tr!("friction"), verdict, format!("{v} + {change} × {}", vector(normal.perp())))
        }
        Rule::Together => (String::new(), tr!("step-together"), String::new()),
        Rule::Hinge => (String::new(), tr!("step-hinge"), String::new()),
        Rule::Rest => (tr!("step-rest"), "$v − (v·n) n$".into(), format!("{v} − {dot} × {n}")),
        Rule::Share(share) => {
            let change = vector(step.before - (first - other));
            let numbers = format!("{} + {} × {change}", vector(first), number(share));
            (tr!("step-share"), tr!("step-share-formula"), numbers)
        }
        Rule::Spring(_) => (tr!("surface-spring"), tr!("step-spring"), String::new()),
        Rule::Limit(most) => {
            (tr!("max-speed"), format!("$v × {}/|v|$", number(most)), String::new())
        }
        Rule::Other => (String::new(), tr!("step-other"), String::new()),
    };
    row(ui, title, formula);
    let left = if numbers.is_empty() { "v" } else { &numbers };
    result_row(ui, String::new(), &format!("${left}$ $= {}$", vector(step.after)));
}

fn turn_rows(ui: &mut Ui, turn: &Turn) {
    let (v1, v2) = (turn.test.v1, turn.test.v2);
    let cosine = number(v1.dot(v2) / (v1.length() * v2.length()));
    let (angle, limit) = (rounded(turn.angle, 1), rounded(turn.limit, 1));
    let [dot, first, second] = [v1.dot(v2), v1.length(), v2.length()].map(number);
    let quotient = format!("$(V_1·V_2)/(|V_1| |V_2|) = {dot}/({first} × {second}) = {cosine}$");
    row(ui, tr!("turn-in"), format!("$V_1 = {}$ {}", vector(v1), tr!("unit-speed")));
    row(ui, tr!("turn-out"), format!("$V_2 = {}$ {}", vector(v2), tr!("unit-speed")));
    row(ui, tr!("step-dot"), format!("$V_1·V_2 = {}$", dot_product(v1, v2)));
    row(ui, tr!("turn-cosine"), quotient);
    row(ui, tr!("wall-angle"), format!("$acos({cosine}) = {angle}°$"));
    row(ui, tr!("reverse-angle"), format!("{limit}°"));
    let verdict = match turn.reverses {
        true => tr!("turn-reverses", angle = angle, limit = limit),
        false => tr!("turn-keeps", angle = angle, limit = limit),
    };
    result_row(ui, tr!("turn-verdict"), &verdict);
}
