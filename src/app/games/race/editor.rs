//! Makes the sandbox's scene a race course, and moves its start and its finish.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::Ui;

use super::view::{draw_finish, draw_start};
use crate::app::{
    edit::Edit,
    language::{phrase, tr},
    panel::{
        Controls, game,
        number_input::{NumberInput, Unit},
        tips::Tip,
        widgets::{note, switch},
    },
    play::input::{REACH, place_under},
    session::EditQueue,
    tools::pointer::{Pointer, PointerEvent},
    view::{camera::Viewpoint, canvas::Canvas, palette::colors},
};
use crate::physics::{Hitbox, WorldSettings, geometry::Bounds};
use crate::scene::{BodyKind, Role, Rules, game::GameRules, limits, race::RaceRules};

const RADIUS: NumberInput =
    NumberInput::new(phrase!("race-radius"), Unit::Length, 0.02..=0.5, limits::RADIUS, 2);
/// A new start and finish are this high, and new marbles this large, as shares of the arena's shorter side.
const STRIP: f64 = 0.12;
const MARBLE: f64 = 0.02;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let (mut rules, mut is_on) = match &controls.world.rules.game {
        Some(GameRules::Race(rules)) => (rules.clone(), true),
        Some(_) => return,
        None => (Box::new(usual_rules(controls)), false),
    };
    controls.time.playback.paused |= switch(ui, phrase!("race-switch"), &mut is_on).changed();
    if is_on {
        game::try_button(ui, &mut controls.play, phrase!("race-try"), true);
        note(ui, tr!("race-editing"));
        if let Hitbox::Circle { radius } = &mut rules.kind.hitbox {
            RADIUS.row(ui, radius);
        }
        let (name, is_saved_race) =
            (phrase!("race-forget"), !rules.entrants.is_empty() || rules.seed.is_some());
        if is_saved_race && ui.button(name.text()).tip(name.tip()).clicked() {
            (rules.entrants, rules.seed, rules.restitution_changes) = default();
        }
    }
    let game = is_on.then_some(GameRules::Race(rules));
    if game != controls.world.rules.game {
        controls.actions.edits.push(Edit::Game(game));
    }
}

/// The start lies along the top. The finish is the lowest goal, or else lies along the floor.
fn usual_rules(controls: &Controls) -> RaceRules {
    let (size, zones) = (controls.world.settings.size, controls.world.zones.iter());
    let strip =
        |y: f64| Bounds::around(DVec2::Y * y, 0.5 * size.with_y(STRIP * size.min_element()));
    let edge = 0.5 * (size.y - STRIP * size.min_element());
    let goals = zones.filter(|zone| zone.role == Role::Goal).map(|zone| zone.region);
    RaceRules {
        start: strip(edge).grown(DVec2::splat(-MARBLE * size.min_element())),
        finish: goals.min_by(|a, b| a.min.y.total_cmp(&b.min.y)).unwrap_or(strip(-edge)),
        kind: BodyKind::plain(Hitbox::Circle {
            radius: (MARBLE * size.min_element()).max(*limits::RADIUS.start()),
        }),
        ..default()
    }
}

/// Two opposite corners, and the middle.
fn handles(region: Bounds) -> [DVec2; 3] {
    [region.min, region.max, region.center()]
}

#[derive(Default)]
pub(super) struct Drag {
    is_held: bool,
    /// Whether it moves the finish, which handle, and the region as it was.
    grip: Option<(bool, usize, Bounds)>,
}

pub(super) fn drag_handles(
    rules: Res<Rules>,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    mut pointer: ResMut<Pointer>,
    mut edits: ResMut<EditQueue>,
    mut drag: Local<Drag>,
) {
    let Some(race) = rules.race() else { return };
    let grip_at = |at: Vec2| {
        [(false, race.start), (true, race.finish)].into_iter().find_map(|(is_finish, region)| {
            let handle =
                handles(region).iter().position(|&it| view.lens.screen(it).distance(at) < REACH)?;
            Some((is_finish, handle, region))
        })
    };
    for event in pointer.claim(&mut drag.is_held, |at| grip_at(at).is_some()) {
        match (event, drag.grip) {
            (PointerEvent::Press(at), _) => drag.grip = grip_at(at),
            (PointerEvent::Drag(at), Some((is_finish, handle, was))) => {
                let (place, mut race) = (place_under(at, &view, &settings), race.clone());
                let slack = (0.5 * (settings.size - was.size())).max(DVec2::ZERO);
                *if is_finish { &mut race.finish } else { &mut race.start } = match handle {
                    0 => Bounds::between(place, was.max),
                    1 => Bounds::between(was.min, place),
                    _ => Bounds::around(place.clamp(-slack, slack), 0.5 * was.size()),
                };
                edits.push(Edit::Game(Some(GameRules::Race(Box::new(race)))));
            }
            _ => {}
        }
    }
}

pub(super) fn draw(rules: Res<Rules>, view: Res<Viewpoint>, mut canvas: ResMut<Canvas>) {
    let Some(race) = rules.race() else { return };
    draw_start(&mut canvas, view.lens.rect(race.start));
    draw_finish(&mut canvas, view.lens.rect(race.finish));
    for (region, name) in
        [(race.start, tr!("race-start-label")), (race.finish, tr!("race-finish-label"))]
    {
        handles(region).into_iter().for_each(|it| canvas.handle(view.lens.screen(it)));
        canvas.label(view.lens.screen(region.center()) - Vec2::Y * 16.0, name, colors().cone);
    }
}
