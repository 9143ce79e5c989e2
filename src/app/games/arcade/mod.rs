//! Arcade games, such as Pinball: any scene, played for a score until a few lives are gone.

mod launcher;
mod plunger;
mod plunger_input;
pub(crate) mod rules;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::Ui};

use crate::app::{
    edit::Edit,
    language::{Phrase, phrase, tr},
    panel::GameEditors,
    panel::{
        Controls,
        game::{self, GameDisplay, GameOverlays, card, scoreboard::Overlay},
        is_phone,
        number_input::{NumberInput, Unit},
        widgets::{note, switch},
    },
    play::{self, Game, Phase, input::go_on_release},
    session::{FrameSystems, PassSystems, playback::Playback},
    tools::{commands::Command, steering::SteersWhilePaused},
};
use crate::physics::{Score, systems::control::move_paddles_alone, walls::refresh_walls};
use crate::scene::{Scene, game::GameRules, keys::ARCADE};
use launcher::Launcher;
use rules::{Arcade, rules_of};

const FASTEST_PACE: f64 = 3.0;
const LIVES: NumberInput =
    NumberInput::new(phrase!("arcade-lives"), Unit::None, 1.0..=9.0, ARCADE.range("lives"), 0);
const SPEEDUP: NumberInput =
    NumberInput::new(phrase!("arcade-speedup"), Unit::Times, 1.0..=2.0, ARCADE.range("speedup"), 2);
const SPREAD: NumberInput = NumberInput::new(
    phrase!("arcade-spread"),
    Unit::Degrees,
    0.0..=90.0,
    ARCADE.range("spread"),
    0,
);
const PLUNGER: NumberInput =
    NumberInput::new(phrase!("arcade-plunger"), Unit::Times, 0.0..=1.0, ARCADE.range("plunger"), 2);

pub(super) fn plugin(app: &mut App) {
    play::add_game::<Arcade>(app);
    game::add_display::<Arcade>(app);
    app.world_mut().get_resource_or_init::<GameEditors>().0.push(edit);
    let has_no_plunger =
        |arcade: Option<Res<Arcade>>| arcade.is_some_and(|it| it.rules.plunger.is_none());
    let draw = plunger_input::draw.in_set(FrameSystems::DrawTools);
    let pass = (
        (plunger_input::pull, go_on_release.run_if(has_no_plunger)).in_set(PassSystems::Intercept),
        (show_score, card::show_game_over::<Arcade>).chain().in_set(GameOverlays),
    );
    app.add_systems(EguiPrimaryContextPass, pass.run_if(resource_exists::<Arcade>))
        .add_systems(Update, draw.run_if(resource_exists::<Arcade>));
}

impl Game for Arcade {
    fn start(world: &mut World, scene: &Scene) -> Option<Self> {
        let rules = rules_of(scene)?;
        play::spawn_afresh(world, scene);
        Some(Self::new(world, rules, play::fresh_seed(world)))
    }

    fn can_go(&self) -> bool {
        !matches!(self.launcher, Launcher::Plunger(plunger) if plunger.is_held)
    }

    fn update(&mut self, world: &mut World) {
        if **world.resource::<State<Phase>>() != Phase::Ready {
            world.remove_resource::<SteersWhilePaused>();
            return self.launcher.release(world);
        }
        world.insert_resource(SteersWhilePaused);
        let seconds = world.resource::<Time<Real>>().delta_secs_f64();
        let _ = world.run_system_cached_with(move_paddles_alone, seconds);
        refresh_walls(world);
        self.launcher.hold(world);
    }

    fn tick(&mut self, world: &mut World) {
        if self.lives > 0 {
            self.referee(world);
        }
        // The frame's other ticks would move a ball that waits to be served.
        world.resource_mut::<Playback>().paused |= self.is_served;
    }

    fn judge(&mut self, world: &mut World, phase: Phase) -> Phase {
        self.score = world.resource::<Score>().0;
        match std::mem::take(&mut self.is_served) {
            _ if self.lives == 0 => Phase::Over,
            true => Phase::Ready,
            false => phase,
        }
    }

    fn pace(&self) -> f64 {
        self.rules.speedup.powi(self.board as i32 - 1).min(FASTEST_PACE)
    }

    fn score(&self) -> u64 {
        self.score
    }

    fn leave(self, world: &mut World) {
        world.remove_resource::<SteersWhilePaused>();
    }
}

impl GameDisplay for Arcade {
    fn show_status(&mut self, ui: &mut Ui, controls: &mut Controls) {
        // On a phone, the button would lie under the thumb that works a flipper.
        if !is_phone(ui.ctx()) {
            ui.horizontal(|ui| game::go_button(ui, &mut controls.play, true, 0));
        }
        let board = tr!("arcade-board", board = self.board);
        note(ui, format!("{board}  ·  {}", game::best_score(controls)));
    }

    fn show_more(&mut self, ui: &mut Ui, controls: &mut Controls) {
        game::navigation(ui, controls, true, |_, _| {});
    }

    fn instruction(&self, phase: Phase, scene: &Scene) -> Option<Phrase> {
        let own = match (phase, self.launcher) {
            (Phase::Ready, Launcher::None) => phrase!("how-serve"),
            (Phase::Ready, Launcher::Paddle(_)) => phrase!("how-serve-paddle"),
            (Phase::Ready, Launcher::Plunger(_)) => phrase!("how-pull"),
            _ => phrase!("how-retry"),
        };
        game::steering_instruction(phase, scene).or(Some(own))
    }

    fn keys(&self) -> Vec<(String, String)> {
        let has_plunger = self.rules.plunger.is_some();
        game::key_rows(&[
            (
                Command::TogglePause,
                if has_plunger { phrase!("keys-pull") } else { phrase!("keys-serve") },
            ),
            (Command::Reset, phrase!("game-retry")),
            (Command::StepBack, phrase!("keys-steer")),
            (Command::Step, phrase!("keys-steer")),
        ])
    }
}

fn show_score(mut overlay: Overlay, arcade: Res<Arcade>) -> Result {
    let scoreboard = overlay.scoreboard()?;
    scoreboard.score(arcade.score);
    scoreboard.lives(arcade.lives, arcade.rules.lives);
    Ok(())
}

fn edit(ui: &mut Ui, controls: &mut Controls) {
    let (mut rules, mut is_on) = match controls.world.rules.game {
        Some(GameRules::Arcade(rules)) => (rules, true),
        Some(_) => return,
        None => (default(), false),
    };
    controls.time.playback.paused |= switch(ui, phrase!("arcade-switch"), &mut is_on).changed();
    if is_on {
        let has_ball = !controls.world.bodies.is_empty();
        game::try_button(ui, &mut controls.play, phrase!("arcade-try"), has_ball);
        note(ui, if has_ball { tr!("arcade-rules") } else { tr!("level-needs-body") });
        let mut lives = rules.lives as f64;
        LIVES.row(ui, &mut lives);
        rules.lives = lives.round() as u64;
        SPEEDUP.row(ui, &mut rules.speedup);
        SPREAD.row(ui, &mut rules.spread);
        switch(ui, phrase!("arcade-serve-again"), &mut rules.serves_again);
        PLUNGER.optional(ui, &mut rules.plunger, 0.5);
    }
    let game = is_on.then_some(GameRules::Arcade(rules));
    if game != controls.world.rules.game {
        controls.actions.edits.push(Edit::Game(game));
    }
}
