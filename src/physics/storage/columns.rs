//! Queries whose columns can always be read as slices.
//!
//! Once an app registers a disabling component with sparse storage, Bevy gives no query slices,
//! since disabled entities then share tables with the rest. So these queries ignore such
//! components, and the bodies that have one are moved to tables of their own.

use bevy::{
    ecs::{
        change_detection::Tick,
        component::{ComponentId, Components, StorageType},
        entity_disabling::DefaultQueryFilters,
        query::{FilteredAccessSet, QueryData, QueryFilter},
        system::{SystemMeta, SystemParam, SystemParamValidationError},
        world::unsafe_world_cell::UnsafeWorldCell,
    },
    prelude::*,
};

use crate::physics::{
    Acceleration, AirDrag, BounceCount, CollisionLayers, Friction, GravityScale, Hitbox, Inertia,
    Mass, Position, Restitution, Rope, SettingParts, Spin, Valid, Velocity,
};

/// The columns that moving a body reads and writes.
#[derive(QueryData)]
#[query_data(mutable, contiguous(all))]
pub(in crate::physics) struct BodyColumns {
    pub entities: Entity,
    pub positions: &'static mut Position,
    pub velocities: &'static mut Velocity,
    pub counts: &'static mut BounceCount,
    pub accelerations: &'static Acceleration,
    pub hitboxes: &'static Hitbox,
    pub masses: &'static Mass,
    pub restitutions: Option<&'static Restitution>,
    pub inertias: Option<&'static Inertia>,
    pub spins: Option<&'static mut Spin>,
    pub ropes: Option<&'static Rope>,
    pub layers: Option<&'static CollisionLayers>,
    pub settings: SettingParts<'static>,
}

/// The columns of [`BodyColumns::settings`].
pub(in crate::physics) type SettingColumns<'a> =
    (Option<&'a [Friction]>, Option<&'a [AirDrag]>, Option<&'a [GravityScale]>);

#[inline]
pub(in crate::physics) fn settings_in(
    (frictions, drags, scales): SettingColumns,
    row: usize,
) -> SettingParts {
    (frictions.map(|own| &own[row]), drags.map(|own| &own[row]), scales.map(|own| &own[row]))
}

/// Marks a body that a sparse component has disabled.
#[derive(Component)]
pub(in crate::physics) struct Parked;

#[derive(Deref, DerefMut)]
pub(in crate::physics) struct Columns<
    'w,
    's,
    D: QueryData,
    F: QueryFilter = (Without<Parked>, Valid),
    const WITH_DISABLED: bool = false,
>(Query<'w, 's, D, F>);

/// A query that finds the disabled entities too.
pub(in crate::physics) type WithDisabled<'w, 's, D> = Columns<'w, 's, D, (), true>;

// SAFETY: it registers the access of the very state that it makes its query from.
unsafe impl<D: QueryData + 'static, F: QueryFilter + 'static, const WITH_DISABLED: bool> SystemParam
    for Columns<'_, '_, D, F, WITH_DISABLED>
{
    type State = QueryState<D, F>;
    type Item<'w, 's> = Columns<'w, 's, D, F, WITH_DISABLED>;

    fn init_state(world: &mut World) -> Self::State {
        let mut dense = DefaultQueryFilters::empty();
        let all = world.resource::<DefaultQueryFilters>();
        for id in
            all.disabling_ids().filter(|&id| !WITH_DISABLED && !is_sparse(id, world.components()))
        {
            dense.register_disabling_component(id);
        }
        let all = std::mem::replace(&mut *world.resource_mut(), dense);
        let state = Query::init_state(world);
        world.insert_resource(all);
        state
    }

    fn init_access(
        state: &Self::State,
        system: &mut SystemMeta,
        access: &mut FilteredAccessSet,
        world: &mut World,
    ) {
        Query::init_access(state, system, access, world);
    }

    unsafe fn get_param<'w, 's>(
        state: &'s mut Self::State,
        system: &SystemMeta,
        world: UnsafeWorldCell<'w>,
        tick: Tick,
    ) -> Result<Self::Item<'w, 's>, SystemParamValidationError> {
        // SAFETY: the caller promises what a query needs.
        unsafe { Query::get_param(state, system, world, tick) }.map(Columns)
    }
}

fn is_sparse(id: ComponentId, components: &Components) -> bool {
    components.get_info(id).is_none_or(|info| info.storage_type() != StorageType::Table)
}

pub(in crate::physics) fn park_disabled_bodies(
    filters: Res<DefaultQueryFilters>,
    components: &Components,
    all: Columns<(Entity, Has<Parked>), With<Hitbox>>,
    enabled: Query<(), With<Hitbox>>,
    mut commands: Commands,
) {
    if filters.disabling_ids().any(|id| is_sparse(id, components)) {
        for (body, is_parked) in all.iter() {
            match (enabled.contains(body), is_parked) {
                (true, true) => _ = commands.entity(body).remove::<Parked>(),
                (false, false) => _ = commands.entity(body).insert(Parked),
                _ => {}
            }
        }
    }
}
