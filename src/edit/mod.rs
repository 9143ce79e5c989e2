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

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;

    use super::*;
    use crate::Simulation;

    fn start(text: &str) -> Simulation {
        Simulation::new(&Scene::parse(text, "test").unwrap()).unwrap()
    }

    fn collide(simulation: &mut Simulation) -> Result<(), Refusal> {
        let settings = WorldSettings { ball_collisions: true, ..default() };
        Edit::Settings(settings).apply(simulation.world_mut())
    }

    #[test]
    fn turning_collisions_on_moves_bodies_apart() {
        let mut simulation = start("swarm = [{ count = 2, region = [-0.2, -0.2, 0.2, 0.2] }]");
        collide(&mut simulation).unwrap();
        let places: Vec<DVec2> = simulation.bodies().map(|body| body.position).collect();
        assert!(places[0].distance(places[1]) > 0.3999);
    }

    #[test]
    fn a_refused_edit_changes_nothing() {
        for count in [170, 1000] {
            let mut simulation = start(&format!("swarm = [{{ count = {count} }}]"));
            let before = simulation.state_hash();
            assert!(matches!(collide(&mut simulation), Err(Refusal::TooCrowded)));
            let giant = BodyKind { hitbox: Hitbox::Circle { radius: 3.0 }, ..default() };
            let spawn = Edit::Spawn(giant, vec![default()]).apply(simulation.world_mut());
            assert!(matches!(spawn, Err(Refusal::NoRoom)));
            assert!(!simulation.world().resource::<WorldSettings>().ball_collisions);
            assert_eq!(simulation.state_hash(), before);
        }
    }

    #[test]
    fn populating_keeps_the_oldest_bodies() {
        let mut simulation = start("swarm = [{ count = 5 }]");
        for count in [3, 6] {
            let edit = Edit::Populate { count, kind: default(), speed: 0.0 };
            edit.apply(simulation.world_mut()).unwrap();
        }
        assert_eq!(simulation.bodies().map(|body| body.id).collect::<Vec<_>>(), [0, 1, 2, 5, 6, 7]);
    }

    #[test]
    fn restarting_keeps_the_settings() {
        let text = "ball = [{ position = [0, 0], velocity = [1, 0] }]";
        let mut simulation = start(text);
        simulation.world_mut().resource_mut::<WorldSettings>().restitution = 0.3;
        simulation.run(10);
        let scene = Box::new(Scene::parse(text, "test").unwrap());
        Edit::Restart(scene).apply(simulation.world_mut()).unwrap();
        assert_eq!(simulation.state_hash(), start(text).state_hash());
        assert_eq!(simulation.world().resource::<WorldSettings>().restitution, 0.3);
    }
}
