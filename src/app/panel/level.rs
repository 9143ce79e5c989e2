//! Makes the sandbox's scene a level or an arcade game, and sets what its player may use.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls,
    essentials::RESTITUTION,
    widgets::{Dial, Unit, note, switch, text_row, wide_button},
};
use crate::app::{
    edit::Edit,
    game::{Request, Requests},
    language::{phrase, tr},
    session::trace,
};
use crate::scene::{
    fixture::Role,
    keys::{ARCADE, LEVEL},
    level::Level,
};

const SECONDS: Dial =
    Dial::new(phrase!("level-seconds"), Unit::Seconds, 1.0..=60.0, LEVEL.range("seconds"), 0);
const PREVIEW: Dial = Dial {
    name: phrase!("level-preview"),
    usual: 0.0..=6.0,
    allowed: LEVEL.range("preview"),
    decimals: 1,
    ..SECONDS
};
const NEEDED: Dial =
    Dial::new(phrase!("level-needed"), Unit::None, 1.0..=100.0, LEVEL.range("needed"), 0);
const WALLS: Dial = Dial {
    name: phrase!("level-walls"),
    usual: 0.0..=20.0,
    allowed: LEVEL.range("walls"),
    ..NEEDED
};
const WALL_LENGTH: Dial =
    Dial::new(phrase!("level-wall-length"), Unit::Length, 0.5..=6.0, LEVEL.range("wall_length"), 1);
const WALL_RESTITUTION: Dial = Dial { name: phrase!("level-wall-k"), ..RESTITUTION };
const SHOT: Dial =
    Dial::new(phrase!("level-shot"), Unit::Speed, 1.0..=20.0, LEVEL.range("shot"), 1);
const K_RANGE: Dial = Dial { name: phrase!("level-k-range"), ..RESTITUTION };
const LIVES: Dial =
    Dial::new(phrase!("arcade-lives"), Unit::None, 1.0..=9.0, ARCADE.range("lives"), 0);
const SPEEDUP: Dial =
    Dial::new(phrase!("arcade-speedup"), Unit::Times, 1.0..=2.0, ARCADE.range("speedup"), 2);
const SPREAD: Dial =
    Dial::new(phrase!("arcade-spread"), Unit::Degrees, 0.0..=90.0, ARCADE.range("spread"), 0);

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, requests: &mut Requests) {
    ui.scope(|ui| controls.world.rules.level.is_none().then(|| arcade(ui, controls, requests)));
    if controls.world.rules.arcade.is_some() {
        return;
    }
    let (mut level, mut is_level) = (
        controls.world.rules.level.clone().unwrap_or_default(),
        controls.world.rules.level.is_some(),
    );
    if switch(ui, phrase!("level-switch"), &mut is_level).changed() && is_level {
        // Its bodies are to stay where they are put.
        controls.time.playback.paused = true;
        level.shot = Some(6.0);
        level.preview = 1.0;
    }
    if is_level {
        let size = egui::vec2(ui.available_width(), 28.0);
        let lack = lack(controls);
        let button = wide_button(format!("{} {}", icon::FLAG, tr!("level-try")), size);
        let button = ui.add_enabled(lack.is_none(), button.selected(lack.is_none()));
        trace::layout(ui.ctx(), "level-try", button.rect);
        requests.0.extend(button.clicked().then_some(Request::Try));
        match (lack, &level.solution) {
            (Some(lack), _) => note(ui, lack),
            (None, Some(_)) if controls.library.audit.is_defeated => {
                ui.colored_label(ui.visuals().warn_fg_color, tr!("level-solution-defeated"));
            }
            (None, Some(_)) => note(ui, tr!("level-has-solution")),
            (None, None) => note(ui, tr!("level-no-solution")),
        }
        let mut title = controls.options.shown.title.clone();
        if text_row(ui, phrase!("level-aim"), &mut title.description) {
            controls.orders.edits.push(Edit::Title(title));
        }
        text_row(ui, phrase!("level-hint"), &mut level.hint);
        SECONDS.row(ui, &mut level.seconds);
        let mut needed = level.needed.map(|needed| needed as f64);
        NEEDED.optional(ui, &mut needed, controls.world.bodies.count().max(1) as f64);
        level.needed = needed.map(|needed| needed.round() as usize);
        means(ui, &mut level);
    }
    let level = is_level.then_some(level);
    if level != controls.world.rules.level {
        controls.orders.edits.push(Edit::Level(level.map(Box::new)));
    }
}

fn arcade(ui: &mut Ui, controls: &mut Controls, requests: &mut Requests) {
    let known = controls.world.rules.arcade;
    let (mut rules, mut is_arcade) = (known.unwrap_or_default(), known.is_some());
    controls.time.playback.paused |= switch(ui, phrase!("arcade-switch"), &mut is_arcade).changed();
    if is_arcade {
        let (size, has_ball) =
            (egui::vec2(ui.available_width(), 28.0), !controls.world.bodies.is_empty());
        let button = wide_button(format!("{} {}", icon::FLAG, tr!("arcade-try")), size);
        let button = ui.add_enabled(has_ball, button.selected(has_ball));
        trace::layout(ui.ctx(), "arcade-try", button.rect);
        requests.0.extend(button.clicked().then_some(Request::Try));
        note(ui, if has_ball { tr!("arcade-rules") } else { tr!("level-needs-body") });
        let mut lives = rules.lives as f64;
        LIVES.row(ui, &mut lives);
        rules.lives = lives.round() as u64;
        SPEEDUP.row(ui, &mut rules.speedup);
        SPREAD.row(ui, &mut rules.spread);
        switch(ui, phrase!("arcade-serve-again"), &mut rules.serves_again);
    }
    if is_arcade.then_some(rules) != known {
        controls.orders.edits.push(Edit::Arcade(is_arcade.then_some(rules)));
    }
}

/// What the scene needs before it can be won.
fn lack(controls: &Controls) -> Option<String> {
    if controls.world.bodies.is_empty() && controls.world.emitters.is_empty() {
        return Some(tr!("level-needs-body"));
    }
    controls.world.zones.iter().all(|zone| zone.role != Role::Goal).then(|| tr!("level-needs-goal"))
}

fn means(ui: &mut Ui, level: &mut Level) {
    note(ui, tr!("level-means"));
    let could_shoot = level.shot.is_some();
    SHOT.optional(ui, &mut level.shot, 6.0);
    PREVIEW.row(ui, &mut level.preview);
    let mut walls = if level.shot.is_some() && !could_shoot { 0.0 } else { level.walls as f64 };
    WALLS.row(ui, &mut walls);
    level.walls = walls.round() as usize;
    ui.scope(|ui| {
        if level.walls > 0 {
            // A shot and a wall both need a drag.
            level.shot = None;
            WALL_LENGTH.row(ui, &mut level.wall_length);
            WALL_RESTITUTION.optional(ui, &mut level.wall_restitution, 1.0);
        }
    });
    let (mut chooses_k, mut range) =
        (level.choose_k.is_some(), DVec2::from(level.choose_k.unwrap_or([0.0, 1.0])));
    switch(ui, phrase!("level-choose-k"), &mut chooses_k);
    ui.scope(|ui| chooses_k.then(|| K_RANGE.pair(ui, &mut range)));
    level.choose_k = chooses_k.then_some([range.min_element(), range.max_element()]);
    switch(ui, phrase!("level-choose-angle"), &mut level.choose_angle);
    switch(ui, phrase!("level-lead"), &mut level.lead);
}
