//! Gates: walls that open and close between ticks.

use bevy::prelude::*;

use crate::physics::{
    Clock, CollisionLayers, Gate, GateMoved, Hinge, Hitbox, Position, Valid, Wall, WallMotion,
    WallParts, WorldSettings,
    geometry::{Bounds, Piece, Tree},
    tolerances::TOLERATED_OVERLAP,
};

type Bodies<'w, 's> =
    Query<'w, 's, (&'static Position, &'static Hitbox, Option<&'static CollisionLayers>), Valid>;

/// Marks nothing as changed, since only opening and closing concern the wall index.
pub(in crate::physics) fn run_timers(
    settings: Res<WorldSettings>,
    mut gates: Query<(&mut Gate, &mut Wall, Option<&mut WallMotion>, Has<Hinge>), Valid>,
) {
    let tick = settings.tick_seconds();
    for (mut gate, mut wall, motion, is_hinged) in &mut gates {
        let gate = gate.bypass_change_detection();
        gate.elapsed = if gate.is_timing() { gate.elapsed + tick } else { 0.0 };
        // The index advances only the walls that are there.
        if let Some(mut motion) = motion.filter(|_| gate.is_open && !is_hinged) {
            motion.bypass_change_detection().advance(tick);
            wall.bypass_change_detection().pose = Some(motion.pose(0.0));
        }
    }
}

/// Opens and closes the gates whose time is nearer to now than to the end of the next tick.
pub(crate) fn operate_gates(
    settings: Res<WorldSettings>,
    clock: Res<Clock>,
    mut gates: ParamSet<(Query<(Entity, &Gate, WallParts), Valid>, Query<&mut Gate>)>,
    bodies: Bodies,
    mut messages: MessageWriter<GateMoved>,
) {
    let (mut due, mut closing) = (Vec::new(), Vec::new());
    for (entity, gate, wall) in &gates.p0() {
        if gate.is_due_open(0.5 * settings.tick_seconds()) == gate.is_open {
            continue;
        }
        if gate.is_open {
            let (place, layers) = (due.len(), wall.surface.layers);
            wall.shape_at(0.0).pieces(|piece| closing.push(Closing { place, layers, piece }));
        }
        due.push(Some(entity));
    }
    if !closing.is_empty() {
        for_each_blocked(&closing, &bodies, |place| due[place] = None);
    }
    for entity in due.into_iter().flatten() {
        if let Ok(mut gate) = gates.p1().get_mut(entity) {
            gate.is_open = !gate.is_open;
            let time = clock.seconds(&settings);
            messages.write(GateMoved { gate: entity, time, is_open: gate.is_open });
        }
    }
}

/// A piece of a gate that is due to close.
struct Closing {
    /// The gate's place among those that are due.
    place: usize,
    layers: CollisionLayers,
    piece: Piece,
}

/// Visits the place of each gate that has a body in its way.
fn for_each_blocked(closing: &[Closing], bodies: &Bodies, mut visit: impl FnMut(usize)) {
    let tree = Tree::numbered(closing.iter().map(|it| it.piece.bounds()));
    for (&Position(position), hitbox, layers) in bodies {
        let hitbox = hitbox.on(layers);
        tree.search(Bounds::around(position, hitbox.half_size()), |index, _| {
            let Closing { place, layers, piece } = &closing[index as usize];
            if layers.interacts_with(hitbox.layers)
                && piece.separation(position, hitbox).gap < -TOLERATED_OVERLAP
            {
                visit(*place);
            }
        });
    }
}
