//! Sandbox, Play or Learn. The state is the mode's only home, and each part follows it in `OnEnter`
//! and `OnExit`.

use bevy::prelude::*;

use crate::scene::Scene;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// A game that is open here is being made, and not played.
    #[default]
    Sandbox,
    /// Nothing may edit the world.
    Play,
    Learn,
}

impl Mode {
    /// The mode that `scene` opens in.
    pub fn of(scene: &Scene) -> Self {
        match scene.presentation.lesson {
            _ if scene.rules.game.is_some() => Self::Play,
            Some(_) => Self::Learn,
            None => Self::Sandbox,
        }
    }

    pub fn current(world: &World) -> Self {
        **world.resource::<State<Self>>()
    }

    /// Takes effect at once, so that no tick runs in the old mode. Entering the current mode starts
    /// it afresh.
    pub fn enter(self, world: &mut World) {
        world.resource_mut::<NextState<Self>>().set(self);
        world.run_schedule(StateTransition);
    }
}

/// This resource exists while the game shows one scene in a frame of another page.
#[derive(Resource)]
pub(crate) struct Embedded;
