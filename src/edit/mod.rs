//! Every change to the world, from a tool or the panel, is one [`Edit`] applied between ticks.

mod bodies;

use bevy::prelude::*;

use crate::{
    physics::{Hitbox, Seek, WorldSettings, walls::index_walls},
    scene::{
        BodyKind, Presentation, Scene, SceneError, limits,
        spawn::{Motion, despawn_all, set_seek},
    },
};

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Settings(WorldSettings),
    Seek(Option<Seek>),
    /// Adds bodies at or near these places.
    Spawn(BodyKind, Vec<Motion>),
    /// Removes the newest bodies, or scatters more of this kind and speed, to reach a count.
    Populate {
        count: usize,
        kind: BodyKind,
        speed: f64,
    },
    /// Removes every body.
    Clear,
    Load(Box<Scene>),
    /// Starts a scene again, with the world's settings and the overlays as they are now.
    Restart(Box<Scene>),
}

/// Why an edit changed nothing.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("There is no room for that here. Try a smaller size, or another place.")]
    NoRoom,
    #[error("These bodies do not fit side by side, so they cannot collide. Remove some first.")]
    TooCrowded,
    #[error(
        "That many do not fit in the arena. Ask for fewer, or make what a click spawns smaller."
    )]
    NoRoomForAll,
    #[error("A scene can hold {} bodies at most.", limits::BODIES)]
    TooManyBodies,
    #[error(transparent)]
    Scene(#[from] SceneError),
}

impl Edit {
    pub fn apply(self, world: &mut World) -> Result<(), Refusal> {
        // An earlier edit may have changed the walls, with no tick since.
        let _ = world.run_system_cached(index_walls);
        match self {
            Self::Settings(settings) => {
                if settings.ball_collisions && !world.resource::<WorldSettings>().ball_collisions {
                    bodies::separate(world)?;
                }
                world.insert_resource(settings);
            }
            Self::Seek(seek) => set_seek(world, seek),
            Self::Spawn(kind, motions) => bodies::spawn(world, &kind, motions)?,
            Self::Populate { count, kind, speed } => bodies::populate(world, count, kind, speed)?,
            Self::Clear => despawn_all::<Hitbox>(world),
            Self::Load(scene) => scene.spawn(world)?,
            Self::Restart(mut scene) => {
                scene.world = world.resource::<WorldSettings>().clone();
                scene.presentation = world.resource::<Presentation>().clone();
                scene.spawn(world)?;
            }
        }
        Ok(())
    }
}
