//! The paths of a few bodies over the timeline, and the ghosts of those that a change has replaced.

use std::collections::{BTreeMap, VecDeque};

use bevy::{math::DVec2, prelude::*};

use super::Moment;
use crate::physics::{BodyId, Bounce, Clock, Position, Velocity, WorldSettings};

/// This many bodies are followed: the watched one, and the newest.
const BODIES: usize = 16;
const SAMPLES_PER_BODY: usize = 9000;
const SAMPLES_PER_SECOND: f64 = 60.0;
const BOUNCES_PER_TICK: usize = 4;
const SECONDS: f64 = 62.0;
/// In a larger crowd, only the watched body is followed.
const SMALL_CROWD: usize = 20_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    /// On the timeline. A bounce has a fraction.
    pub moment: f64,
    /// On the clock, in seconds.
    pub time: f64,
    pub position: DVec2,
    pub velocity: DVec2,
}

/// Oldest first.
pub(crate) type Path = VecDeque<Sample>;

#[derive(Resource, Default)]
pub(crate) struct Tracks {
    /// The body that the user has selected.
    pub watched: Option<BodyId>,
    /// The entity is only a guess, since a rewind spawns every body anew.
    live: BTreeMap<BodyId, (Entity, Path)>,
    pub ghosts: BTreeMap<BodyId, Path>,
}

impl Tracks {
    /// Turns all that came after `moment` into ghosts.
    pub(super) fn branch(&mut self, moment: u64) {
        self.ghosts.clear();
        for (&id, (_, path)) in &mut self.live {
            let mut ghost =
                path.split_off(path.partition_point(|sample| sample.moment <= moment as f64));
            if !ghost.is_empty() {
                path.back().into_iter().for_each(|&start| ghost.push_front(start));
                self.ghosts.insert(id, ghost);
            }
        }
    }

    pub fn forget_ghosts(&mut self) {
        self.ghosts.clear();
    }

    /// Decides whom to follow, and finds their entities.
    fn enlist(&mut self, bodies: &Bodies) {
        let is_found =
            |id: &BodyId, entity: Entity| bodies.get(entity).is_ok_and(|body| body.1 == id);
        if bodies.count() > SMALL_CROWD {
            self.live.retain(|&id, _| Some(id) == self.watched);
            let is_known =
                |id| self.live.get(&id).is_some_and(|(entity, _)| is_found(&id, *entity));
            if self.watched.is_none_or(is_known) {
                return;
            }
        }
        let mut newest: Option<(BodyId, Entity)> = None;
        let mut is_any_left = false;
        for (entity, &id, ..) in bodies {
            if let Some((known, _)) = self.live.get_mut(&id) {
                (*known, is_any_left) = (entity, true);
            } else if Some(id) == self.watched
                || (self.live.len() < BODIES && bodies.count() <= SMALL_CROWD)
            {
                self.live.insert(id, (entity, Path::new()));
            } else {
                newest = newest.max(Some((id, entity)));
            }
        }
        // A stream would push each body out before it had gone anywhere.
        let latest = self.live.last_key_value().map(|(&id, (_, path))| (id, path.len()));
        if let Some((id, entity)) = newest.filter(|_| bodies.count() <= SMALL_CROWD)
            && latest.is_none_or(|(known, samples)| !is_any_left || (id > known && samples > 20))
        {
            self.live.insert(id, (entity, Path::new()));
        }
        while self.live.len() > BODIES {
            let Some(&oldest) = self.live.keys().find(|&&id| Some(id) != self.watched) else {
                break;
            };
            self.live.remove(&oldest);
        }
    }
}

type Bodies<'w, 's> =
    Query<'w, 's, (Entity, &'static BodyId, &'static Position, &'static Velocity)>;

pub(super) fn extend(
    (moment, clock, settings): (Res<Moment>, Res<Clock>, Res<WorldSettings>),
    bodies: Bodies,
    mut bounces: MessageReader<Bounce>,
    mut tracks: ResMut<Tracks>,
) {
    let (now, time, rate) = (moment.now as f64, clock.seconds(&settings), settings.tick_rate);
    let stride = (rate / SAMPLES_PER_SECOND).max(1.0) as u64;
    tracks.enlist(&bodies);
    tracks
        .ghosts
        .retain(|_, ghost| ghost.back().is_some_and(|last| last.moment > now - SECONDS * rate));
    let mut paths: Vec<_> = (tracks.live.iter_mut())
        .filter_map(|(id, (entity, path))| {
            Some((bodies.get(*entity).ok().filter(|body| body.1 == id)?, path, 0))
        })
        .filter(|(_, path, _)| path.back().is_none_or(|last| last.moment <= now - 1.0))
        .collect();
    if paths.is_empty() {
        return bounces.clear();
    }
    for bounce in bounces.read() {
        let Some((_, path, count)) = paths.iter_mut().find(|(body, ..)| body.0 == bounce.body)
        else {
            continue;
        };
        *count += 1;
        if *count <= BOUNCES_PER_TICK {
            let (moment, Bounce { time, position, .. }) =
                (now - (time - bounce.time) * rate, *bounce);
            let velocities = [bounce.velocity_before, bounce.velocity_after];
            path.extend(velocities.map(|velocity| Sample { moment, time, position, velocity }));
        }
    }
    for ((_, _, position, velocity), path, _) in paths {
        if moment.now.is_multiple_of(stride) {
            path.push_back(Sample {
                moment: now,
                time,
                position: position.0,
                velocity: velocity.0,
            });
        }
        let expired = path.partition_point(|sample| sample.moment < now - SECONDS * rate);
        path.drain(..expired.max(path.len().saturating_sub(SAMPLES_PER_BODY)));
    }
}

impl Sample {
    /// Whether `next` follows on from it, with no reset, undo or skipped time between them.
    pub fn leads_to(&self, next: &Self, tick_rate: f64) -> bool {
        let seconds = next.time - self.time;
        seconds < 0.11 && (seconds * tick_rate - (next.moment - self.moment)).abs() < 1e-3
    }
}
