//! Rally: short-lived walls keep a ball out of the pit, and steer it into targets.

mod rules;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::Ui};

use crate::app::{
    language::{Phrase, phrase, tr},
    panel::{
        Controls,
        game::{self, GameDisplay, GameOverlays, card, scoreboard::Overlay},
        widgets::note,
    },
    play::{
        self, Game, Phase, Play,
        input::{REACH, go_on_release, place_under},
    },
    session::{FrameSystems, PassSystems},
    tools::pointer::{Pointer, PointerEvent},
    view::{
        camera::Viewpoint,
        canvas::Canvas,
        palette::{blend, colors},
        walls,
    },
};
use crate::physics::{Clock, Wall, WorldSettings};
use crate::scene::{Scene, fixture::FixtureId, game::GameRules};
use rules::{BALLS, Rally, TARGETS_PER_STAGE};

pub(super) fn plugin(app: &mut App) {
    play::add_game::<Rally>(app);
    game::add_display::<Rally>(app);
    let pass = (
        (sketch_walls, go_on_release).in_set(PassSystems::Intercept),
        (show_score, card::show_game_over::<Rally>).chain().in_set(GameOverlays),
    );
    app.add_systems(EguiPrimaryContextPass, pass.run_if(resource_exists::<Rally>))
        .add_systems(Update, draw.run_if(resource_exists::<Rally>).in_set(FrameSystems::DrawTools));
}

impl Game for Rally {
    fn start(world: &mut World, scene: &Scene) -> Option<Self> {
        let Some(GameRules::Rally(rules)) = scene.rules.game else { return None };
        play::spawn_afresh(world, scene);
        Some(Self::new(world, scene, rules, play::fresh_seed(world)))
    }

    fn update(&mut self, world: &mut World) {
        std::mem::take(&mut self.drawn).into_iter().for_each(|ends| self.draw_wall(world, ends));
    }

    fn tick(&mut self, world: &mut World) {
        if self.balls > 0 {
            self.referee(world);
        }
    }

    fn judge(&mut self, _: &mut World, phase: Phase) -> Phase {
        if self.balls == 0 { Phase::Over } else { phase }
    }

    fn score(&self) -> u64 {
        self.score
    }
}

impl GameDisplay for Rally {
    fn show_status(&mut self, ui: &mut Ui, controls: &mut Controls) {
        ui.horizontal(|ui| game::go_button(ui, &mut controls.play, true, 0));
        let to_go = TARGETS_PER_STAGE - self.hits % TARGETS_PER_STAGE;
        ui.label(tr!("rally-stage", stage = self.stage(), left = to_go));
        note(ui, game::best_score(controls));
    }

    fn show_more(&mut self, ui: &mut Ui, controls: &mut Controls) {
        game::navigation(ui, controls, false, |_, _| {});
    }

    fn instruction(&self, phase: Phase, scene: &Scene) -> Option<Phrase> {
        let own =
            if phase == Phase::Ready { phrase!("how-start-rally") } else { phrase!("how-rally") };
        game::steering_instruction(phase, scene).or(Some(own))
    }
}

fn show_score(mut overlay: Overlay, rally: Res<Rally>) -> Result {
    let scoreboard = overlay.scoreboard()?;
    scoreboard.score(rally.score);
    scoreboard.lives(rally.balls.into(), BALLS.into());
    Ok(())
}

fn sketch_walls(
    pointer: Res<Pointer>,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    play: Play,
    mut rally: ResMut<Rally>,
) {
    let (place, longest) = (|at| place_under(at, &view, &settings), rally.rules.wall_length);
    for &stroke in &pointer.events {
        rally.sketch = match (stroke, rally.sketch) {
            _ if play.phase() == Phase::Over => None,
            (PointerEvent::Press(at), _) => Some([place(at); 2]),
            (PointerEvent::Drag(at) | PointerEvent::Release(at), Some([from, _])) => {
                Some([from, from + (place(at) - from).clamp_length_max(longest)])
            }
            _ => None,
        };
        if let PointerEvent::Release(_) = stroke
            && let Some([from, to]) = rally.sketch.take()
            && view.lens.points(from.distance(to)) > REACH
        {
            rally.drawn.push([from, to]);
        }
    }
}

/// A wall fades and thins as its time runs out.
fn draw(
    rally: Res<Rally>,
    view: Res<Viewpoint>,
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    all_walls: Query<(&FixtureId, &Wall)>,
    mut canvas: ResMut<Canvas>,
) {
    if let Some([from, to]) = rally.sketch {
        canvas.line(view.lens.screen(from), view.lens.screen(to), 4.0, colors().accent);
    }
    for &(id, drawn) in &rally.walls {
        let age = (clock.seconds(&settings) - drawn) / rally.rules.wall_seconds;
        let life = (1.0 - age).clamp(0.0, 1.0) as f32;
        for (_, wall) in all_walls.iter().filter(|(known, _)| **known == id) {
            let color = blend(colors().arena, colors().accent, 0.25 + 0.75 * life);
            walls::stroke(&mut canvas, &view.lens, &wall.shape, 3.5 + 4.0 * life, color);
        }
    }
}
