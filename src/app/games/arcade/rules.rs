//! An arcade game's rules, which need no window.

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};

use super::launcher::Launcher;
use crate::app::edit::Edit;
use crate::physics::{
    Effects, Hitbox, Input, NextIds, Score, Velocity, WallHit, WorldSettings, geometry::direction,
    walls::refresh_walls,
};
use crate::scene::{
    Body, Scene,
    game::{ArcadeRules, GameRules},
    placement::Random,
    spawn::spawn_balls,
};

/// The seconds from losing a ball to the next serve.
const SERVE_DELAY: f64 = 1.2;
/// A ball that lies still for this many seconds is served again.
const STUCK_SECONDS: f64 = 3.0;
/// A ball that is slower than this, in metres per second, is lying still.
const REST_SPEED: f64 = 0.05;
/// A serve's speed varies by this share, so that no two go alike.
const VARIATION: f64 = 0.04;

#[derive(Resource, Clone)]
pub(crate) struct Arcade {
    pub rules: ArcadeRules,
    pub score: u64,
    /// The lives that are left, the one in play too.
    pub lives: u64,
    /// The number of the board, from 1.
    pub board: u32,
    /// Whether a serve has been set out, which waits for the player.
    pub is_served: bool,
    pub launcher: Launcher,
    serve: Vec<Body>,
    /// For how many seconds there has been no ball.
    waiting: Option<f64>,
    /// For how many seconds no ball has moved.
    stuck: f64,
    random: Random,
}

pub(super) fn rules_of(scene: &Scene) -> Option<ArcadeRules> {
    if let Some(GameRules::Arcade(rules)) = scene.rules.game { Some(rules) } else { None }
}

impl Arcade {
    /// `world` has just been given the scene, which may still hold its maker's hits.
    pub fn new(world: &mut World, rules: ArcadeRules, seed: u64) -> Self {
        world.insert_resource(Score(0));
        mend(world);
        let (serve, random) = (Scene::of(world).balls, Random::seed_from_u64(seed));
        Self {
            rules,
            lives: rules.lives,
            score: 0,
            board: 1,
            is_served: false,
            launcher: serve.first().map_or(Launcher::None, |ball| Launcher::of(world, ball, rules)),
            serve,
            waiting: None,
            stuck: 0.0,
            random,
        }
    }

    pub fn referee(&mut self, world: &mut World) {
        let seconds = world.resource::<WorldSettings>().tick_seconds();
        if !world.resource::<Messages<WallHit>>().is_empty() && is_cleared(world) {
            mend(world);
            (self.board, self.lives) = (self.board + 1, (self.lives + 1).min(self.rules.lives));
            if self.rules.serves_again {
                self.take_back(world);
            }
        }
        if let Launcher::Plunger(plunger) = self.launcher
            && plunger.has_caught(world)
        {
            self.take_back(world);
            return self.serve(world);
        }
        let speeds = world
            .query_filtered::<&Velocity, With<Hitbox>>()
            .iter(world)
            .map(|it| it.length())
            .reduce(f64::max);
        match (&mut self.waiting, speeds) {
            (Some(waited), _) if *waited >= SERVE_DELAY => self.serve(world),
            (Some(waited), _) => *waited += seconds,
            (None, None) => (self.lives, self.waiting) = (self.lives - 1, Some(0.0)),
            // A ball that a raised flipper holds is not stuck.
            (None, Some(fastest))
                if fastest < REST_SPEED && world.resource::<Input>().keys == 0 =>
            {
                self.stuck += seconds;
                if self.stuck > STUCK_SECONDS {
                    self.take_back(world);
                }
            }
            (None, Some(_)) => self.stuck = 0.0,
        }
    }

    /// Removes the balls for a new serve, which costs no life.
    fn take_back(&mut self, world: &mut World) {
        let _ = Edit::Clear.apply(world);
        (self.waiting, self.stuck) = (Some(0.0), 0.0);
    }

    fn serve(&mut self, world: &mut World) {
        (self.waiting, self.is_served) = (None, true);
        let mut balls = self.serve.clone();
        for Body { id, motion, .. } in &mut balls {
            let [turn, change] = [(); 2].map(|()| self.random.random::<f64>() - 0.5);
            let way = direction(self.rules.spread * turn) * (1.0 + 2.0 * VARIATION * change);
            *id = world.resource_mut::<NextIds>().take_body();
            motion.velocity = way.rotate(motion.velocity);
        }
        spawn_balls(world, &balls, balls.iter().map(|ball| ball.motion));
        self.launcher.hold(world);
    }
}

/// Whether every wall that can break has broken.
fn is_cleared(world: &mut World) -> bool {
    world.query::<&Effects>().iter(world).filter_map(Effects::hits_left).max() == Some(0)
}

fn mend(world: &mut World) {
    for mut effects in world.query::<&mut Effects>().iter_mut(world).filter(|it| it.struck > 0) {
        effects.struck = 0;
    }
    refresh_walls(world);
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;

    use super::*;
    use crate::physics::{Arrow, Motion, Rope};
    use crate::{Simulation, app::play::Game};

    /// Until the last life is gone, or for five minutes. The player sees the lowest ball.
    fn play(name: &str, seed: u64, player: impl Fn(Motion, &mut Input)) -> (Arcade, u64, f64) {
        let scene = Scene::load(name, &[]).unwrap();
        let mut simulation = Simulation::new(&scene).unwrap();
        let mut arcade = Arcade::new(simulation.world_mut(), rules_of(&scene).unwrap(), seed);
        while arcade.lives > 0 && simulation.seconds() < 300.0 {
            let balls = simulation.bodies().map(|ball| Motion::new(ball.position, ball.velocity));
            if let Some(lowest) = balls.min_by(|a, b| a.position.y.total_cmp(&b.position.y)) {
                player(lowest, &mut simulation.world_mut().resource_mut());
            }
            simulation.run(1);
            arcade.referee(simulation.world_mut());
        }
        (arcade, simulation.world().resource::<Score>().0, simulation.seconds())
    }

    #[test]
    fn a_game_starts_afresh_and_serves_swarms_and_strings() {
        let text = "arcade = {}\nstate = { next_id = 9, score = 50 }\nswarm = [{ count = 3 }]
            ball = [{ position = [0, 0], string = { anchor = [0, 1] } }]
            wall = [{ points = [[1, 1], [2, 1]], hits = 1, struck = 1 }]";
        let scene = Scene::parse(text, "test").unwrap();
        let mut simulation = Simulation::new(&scene).unwrap();
        let world = simulation.world_mut();
        let mut arcade = Arcade::new(world, rules_of(&scene).unwrap(), 1);
        assert!(world.resource::<Score>().0 == 0 && !is_cleared(world));
        arcade.take_back(world);
        arcade.serve(world);
        assert_eq!(world.query::<&Rope>().iter(world).count(), 1);
        assert_eq!(simulation.bodies().count(), 4);
    }

    #[test]
    fn with_no_player_both_games_end() {
        for name in ["pinball", "breakout"] {
            let (arcade, _, seconds) = play(name, 1, |_, _| {});
            assert!(arcade.lives == 0 && seconds < 120.0, "{name}: {seconds}");
        }
    }

    #[test]
    fn a_paddle_under_the_ball_clears_breakouts_board_and_the_next_is_faster() {
        let (arcade, score, _) = play("breakout", 1, |ball, input| {
            input.pointer = Some(ball.position + DVec2::X * 0.3 * ball.position.y.sin())
        });
        assert!(arcade.board > 1 && arcade.pace() > 1.0, "{score}");
    }

    #[test]
    fn flippers_score_far_more_than_none() {
        let flip = |ball: Motion, input: &mut Input| {
            let is_due =
                ball.position.y < -3.85 && ball.position.x.abs() < 1.2 && ball.velocity.y < 0.5;
            [Arrow::Left, Arrow::Right].into_iter().for_each(|key| input.hold(key, is_due));
        };
        let total = |player: &dyn Fn(Motion, &mut Input)| -> u64 {
            (0..3).map(|seed| play("pinball", seed, player).1).sum()
        };
        let (played, idle) = (total(&flip), total(&|_, _| {}));
        assert!(played > 3 * idle, "{played} {idle}");
    }
}
