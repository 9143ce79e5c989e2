//! Mouse seek: steering toward a target, which the window sets from the pointer.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    Acceleration, Position, Seek, Threads, Velocity, WorldSettings,
    storage::{columns::Columns, threads::CHUNK},
    tolerances::SKIN,
};

impl Seek {
    /// The acceleration of a body throughout a tick of `seconds`.
    #[inline]
    pub(crate) fn applied_acceleration(
        &self,
        position: DVec2,
        velocity: DVec2,
        seconds: f64,
    ) -> DVec2 {
        // If it were aimed from the start of the tick and not its middle, orbits would gain energy.
        let toward = self.target - (position + velocity * (0.5 * seconds));
        let distance = toward.length();
        toward * if distance > SKIN { self.strength / distance } else { 0.0 }
    }
}

pub(in crate::physics) fn apply_mouse_seek(
    seek: Option<Res<Seek>>,
    settings: Res<WorldSettings>,
    threads: Res<Threads>,
    mut bodies: Columns<(&Position, &Velocity, &mut Acceleration)>,
) {
    let Some(&seek) = seek.as_deref().filter(|seek| seek.is_valid()) else { return };
    let seconds = settings.tick_seconds();
    for (positions, velocities, mut accelerations) in
        bodies.contiguous_iter_mut().into_iter().flatten()
    {
        let accelerations = accelerations.bypass_change_detection().chunks_mut(CHUNK);
        let chunks = accelerations.zip(positions.chunks(CHUNK).zip(velocities.chunks(CHUNK)));
        threads.for_each(chunks, |(accelerations, (positions, velocities))| {
            for (total, (position, velocity)) in
                accelerations.iter_mut().zip(positions.iter().zip(velocities))
            {
                total.0 += seek.applied_acceleration(position.0, velocity.0, seconds);
            }
        });
    }
}
