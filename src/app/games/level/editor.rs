//! Makes the sandbox's scene a level, and sets what its player may use.

use bevy::math::DVec2;
use bevy_egui::egui::Ui;

use crate::app::{
    edit::Edit,
    language::{phrase, tr},
    panel::{
        Controls,
        essentials::RESTITUTION,
        game,
        number_input::{NumberInput, Unit},
        widgets::{note, switch, text_row},
    },
};
use crate::scene::{
    fixture::Role,
    game::{GameRules, Level},
    keys::LEVEL,
};

const SECONDS: NumberInput = NumberInput::new(
    phrase!("level-seconds"),
    Unit::Seconds,
    1.0..=60.0,
    LEVEL.range("seconds"),
    0,
);
const PREVIEW: NumberInput = NumberInput {
    name: phrase!("level-preview"),
    usual: 0.0..=6.0,
    allowed: LEVEL.range("preview"),
    decimals: 1,
    ..SECONDS
};
const NEEDED: NumberInput =
    NumberInput::new(phrase!("level-needed"), Unit::None, 1.0..=100.0, LEVEL.range("needed"), 0);
const WALLS: NumberInput = NumberInput {
    name: phrase!("level-walls"),
    usual: 0.0..=20.0,
    allowed: LEVEL.range("walls"),
    ..NEEDED
};
const WALL_LENGTH: NumberInput = NumberInput::new(
    phrase!("level-wall-length"),
    Unit::Length,
    0.5..=6.0,
    LEVEL.range("wall_length"),
    1,
);
const WALL_RESTITUTION: NumberInput = NumberInput { name: phrase!("level-wall-k"), ..RESTITUTION };
const SHOT: NumberInput =
    NumberInput::new(phrase!("level-shot"), Unit::Speed, 1.0..=20.0, LEVEL.range("shot"), 1);
const K_RANGE: NumberInput = NumberInput { name: phrase!("level-k-range"), ..RESTITUTION };

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let (mut level, mut is_level) = match &controls.world.rules.game {
        Some(GameRules::Level(level)) => (level.clone(), true),
        Some(_) => return,
        None => (Box::default(), false),
    };
    if switch(ui, phrase!("level-switch"), &mut is_level).changed() && is_level {
        // The bodies must stay where the maker puts them.
        controls.time.playback.paused = true;
        level.shot = Some(6.0);
        level.preview = 1.0;
    }
    if is_level {
        let lack = missing_part(controls);
        game::try_button(ui, &mut controls.play, phrase!("level-try"), lack.is_none());
        match (lack, &level.solution) {
            (Some(lack), _) => note(ui, lack),
            (None, Some(_)) if controls.time.session.is_solution_defeated => {
                ui.colored_label(ui.visuals().warn_fg_color, tr!("level-solution-defeated"));
            }
            (None, Some(_)) => note(ui, tr!("level-has-solution")),
            (None, None) => note(ui, tr!("level-no-solution")),
        }
        let mut title = controls.options.shown.title.clone();
        if text_row(ui, phrase!("level-aim"), &mut title.description) {
            controls.actions.edits.push(Edit::Title(title));
        }
        text_row(ui, phrase!("level-hint"), &mut level.hint);
        SECONDS.row(ui, &mut level.seconds);
        let mut needed = level.needed.map(|needed| needed as f64);
        NEEDED.optional(ui, &mut needed, controls.world.bodies.count().max(1) as f64);
        level.needed = needed.map(|needed| needed.round() as usize);
        players_tools(ui, &mut level);
    }
    let game = is_level.then_some(GameRules::Level(level));
    if game != controls.world.rules.game {
        controls.actions.edits.push(Edit::Game(game));
    }
}

/// What the scene needs before it can be won.
fn missing_part(controls: &Controls) -> Option<String> {
    if controls.world.bodies.is_empty() && controls.world.emitters.is_empty() {
        return Some(tr!("level-needs-body"));
    }
    controls.world.zones.iter().all(|zone| zone.role != Role::Goal).then(|| tr!("level-needs-goal"))
}

fn players_tools(ui: &mut Ui, level: &mut Level) {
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
