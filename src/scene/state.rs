//! What a scene adds to the state that the physics declares.

use bevy::prelude::*;

use super::{
    Appearance, Presentation, Rules, Switch,
    counter::Counter,
    fixture::{Emitter, FixtureId, Label, Zone},
};
use crate::physics::StateDeclaration;

pub(super) fn declare(world: &mut World) {
    StateDeclaration(world)
        .component::<FixtureId>()
        .component::<Emitter>()
        .component::<Zone>()
        .component_with_heap::<Counter>(|counter| size_of_val(&*counter.entered))
        .component_with_heap::<Label>(|label| label.text.len())
        .component_with_heap::<Switch>(Switch::heap_bytes)
        .repeated_component::<Appearance>()
        .resource::<Rules>()
        // The rest of the presentation only says how to show the world, so undo leaves it alone.
        .part_of_resource(
            |shown: &Presentation| shown.title.clone(),
            |shown, title| shown.title = title,
            |title| title.name.len() + title.description.len(),
        );
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs, path::Path};

    use super::*;
    use crate::physics::{Checkpoint, Snapshot, StateRegistry, Threads};
    use crate::{Scene, Simulation, scene::BUILT_IN};

    /// These are worked out anew from the state, or last only within a tick.
    const DERIVED: &str = "Acceleration Arrivals BodyTrees Entries FormerContacts Gauge MotionStart Moved \
        Parked PlacedBodies Provisional Removals SensorOwners Sensors SolverDiagnostics StartPositions \
        Stride Touches WallIndex";
    /// A plugin of their own adds these to checkpoints.
    const OPTIONAL: &str = "ContactGraph Sleeping";
    /// These configure the plugin or keep its books, and decide no result.
    const NOT_OF_THE_WORLD: &str =
        "Audit Original PhysicsDebugPlugin SceneSensor SpawnOrder StateRegistry Threads";
    /// Only a program can add these, so no file has a key for them.
    const NOT_IN_FILES: &str =
        "ConstantForce CopiedLayers Disabled Faulty FollowPosition Occupants Paddle Painted Sensor";
    /// A file starts these anew.
    const RESTARTED: &str = "Ledger";

    fn declared() -> BTreeSet<&'static str> {
        let simulation = Simulation::with_threads(&default(), Threads::new(1)).unwrap();
        let types = &simulation.world().resource::<StateRegistry>().types;
        types.iter().map(|(name, _)| name.rsplit("::").next().unwrap()).collect()
    }

    /// The types under `path` that derive `Component` or `Resource`.
    fn find_types(path: &Path, found: &mut BTreeSet<String>) {
        if path.is_dir() {
            return path.read_dir().unwrap().for_each(|it| find_types(&it.unwrap().path(), found));
        }
        let text = fs::read_to_string(path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code = Vec::from_iter(code.take_while(|line| *line != "mod tests {")).join(" ");
        for item in code.split("#[derive(").skip(1) {
            let (derives, rest) = item.split_once(')').unwrap();
            if derives.split(',').any(|name| ["Component", "Resource"].contains(&name.trim())) {
                let mut words = rest.split(|it: char| !it.is_alphanumeric());
                words.find(|word| ["struct", "enum"].contains(word));
                found.insert(words.next().unwrap().to_owned());
            }
        }
    }

    #[test]
    fn every_component_and_resource_is_declared_or_has_a_reason_not_to_be() {
        let mut found = BTreeSet::from(["Name", "Disabled"].map(str::to_owned));
        ["src/physics", "src/scene"].iter().for_each(|it| find_types(Path::new(it), &mut found));
        let exempt =
            [DERIVED, OPTIONAL, NOT_OF_THE_WORLD].into_iter().flat_map(|names| names.split(' '));
        let known: BTreeSet<String> = exempt.chain(declared()).map(str::to_owned).collect();
        assert_eq!(Vec::from_iter(found.symmetric_difference(&known)), [""; 0]);
    }

    /// The declared types that `world` has a value of.
    fn in_use(world: &World) -> BTreeSet<&'static str> {
        let registry = world.resource::<StateRegistry>();
        let used = registry.types.iter().filter(|&&(_, id)| {
            world.archetypes().iter().any(|it| !it.is_empty() && it.contains(id))
        });
        used.map(|(name, _)| name.rsplit("::").next().unwrap()).collect()
    }

    #[test]
    fn a_save_a_snapshot_and_a_checkpoint_each_bring_back_all_that_is_declared() {
        let start = |scene: &Scene| Simulation::with_threads(scene, Threads::new(1)).unwrap();
        let rest = "ball = [{ position = [0, 0], layers = [1], friction = 1, drag = 1, gravity_scale = 2 }]
            wall = [{ points = [[2, -2], [2, 2]], piston = 1, color = '#f00' }]";
        let mut saved = BTreeSet::new();
        for text in BUILT_IN.iter().map(|built_in| built_in.text).chain([rest]) {
            let mut simulation = start(&Scene::parse(text, "test").unwrap());
            simulation.run(2);
            let describe = |it: &Simulation| (in_use(it.world()), it.capture().to_toml().unwrap());
            let (before, snapshot) = (describe(&simulation), Snapshot::of(simulation.world()));
            let shown = simulation.world().resource::<Presentation>().clone();
            let shown = Presentation { title: default(), ..shown };
            let checkpoint = Checkpoint::save(simulation.world_mut());
            Scene::default().spawn(simulation.world_mut()).unwrap();
            // Of the presentation, only the title is state.
            simulation.world_mut().insert_resource(shown.clone());
            checkpoint.restore(simulation.world_mut());
            assert_eq!(describe(&simulation), before);
            let mut other = start(&default());
            other.world_mut().insert_resource(shown);
            snapshot.restore(other.world_mut());
            assert_eq!(describe(&other), before);
            let reopened = in_use(start(&Scene::parse(&before.1, "test").unwrap()).world());
            assert!(reopened.is_superset(&before.0), "{text}");
            saved.extend(reopened);
        }
        saved.extend(NOT_IN_FILES.split(' ').chain([RESTARTED]));
        assert_eq!(Vec::from_iter(declared().symmetric_difference(&saved)), [&""; 0]);
    }
}
