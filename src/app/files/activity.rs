//! What the user has under way in a scene, beyond its world: a game, or a lesson's questions.

use bevy::{prelude::*, state::state::FreelyMutableState};

/// A resource that is kept with a scene which is left, and comes back with it.
pub(crate) trait Activity: Resource + Clone {
    /// Whether the user would lose progress if the scene were opened afresh.
    fn is_under_way(&self) -> bool;

    fn can_be_suspended(&self) -> bool {
        true
    }

    /// Whether it has ended in a result that the user may want to come back to.
    fn has_result(&self) -> bool {
        false
    }
}

type Inserter = Box<dyn FnOnce(&mut World) + Send + Sync>;

/// The copies of the activities that a world had.
#[derive(Default)]
pub(super) struct Activities {
    inserters: Vec<Inserter>,
    pub is_under_way: bool,
    pub has_result: bool,
    pub forbids_suspending: bool,
}

/// For each kind of activity, a function that copies it.
#[derive(Resource, Default)]
struct Copiers(Vec<fn(&World, &mut Activities)>);

pub(crate) fn register<T: Activity>(app: &mut App) {
    register_resource::<T>(app);
    app.world_mut().resource_mut::<Copiers>().0.push(|world, all| {
        if let Some(activity) = world.get_resource::<T>() {
            all.is_under_way |= activity.is_under_way();
            all.has_result |= activity.has_result();
            all.forbids_suspending |= !activity.can_be_suspended();
        }
    });
}

/// Keeps a resource with its scene, without asking it whether the scene is worth keeping.
pub(crate) fn register_resource<T: Resource + Clone>(app: &mut App) {
    app.world_mut().get_resource_or_init::<Copiers>().0.push(|world, all| {
        if let Some(copy) = world.get_resource::<T>().cloned() {
            all.inserters.push(Box::new(|world| world.insert_resource(copy)));
        }
    });
}

pub(crate) fn register_state<S: FreelyMutableState>(app: &mut App) {
    app.world_mut().get_resource_or_init::<Copiers>().0.push(|world, all| {
        if let Some(state) = world.get_resource::<State<S>>().map(|state| state.get().clone()) {
            all.inserters.push(Box::new(|world| world.resource_mut::<NextState<S>>().set(state)));
        }
    });
}

impl Activities {
    pub fn of(world: &World) -> Self {
        let mut all = Self::default();
        let copiers = world.get_resource::<Copiers>().into_iter().flat_map(|copiers| &copiers.0);
        copiers.for_each(|copy| copy(world, &mut all));
        all
    }

    /// Replaces the activities that entering the scene's mode has started.
    pub fn restore(self, world: &mut World) {
        self.inserters.into_iter().for_each(|insert| insert(world));
    }
}
