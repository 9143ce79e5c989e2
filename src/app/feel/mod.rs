//! Game feel: the sounds and the visual effects of impacts. They only read a tick's results.

pub(crate) mod effects;
mod mechanisms;
#[cfg(any(feature = "sound", not(target_os = "linux")))]
mod output;
mod popups;
pub(crate) mod sequencer;
pub(crate) mod sound;
pub(crate) mod soundtrack;
#[cfg_attr(all(target_os = "linux", not(feature = "sound")), allow(dead_code))]
mod synth;

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    history::Moment,
    session::FrameSystems,
    view::{
        bricks,
        palette::{Rgba, colors},
        walls::SurfaceKind,
    },
};
use crate::physics::{
    Bounce, Cause, Clock, Hitbox, Obstacle, Removals, WallHit, WallParts, WallPartsItem,
    WorldSettings,
};
use crate::scene::{
    flow::{Arrivals, Fate},
    tick::{Tick, TickSystems},
};
pub(crate) use sequencer::TimedCue;
pub(crate) use synth::SAMPLE_RATE;

/// A slower impact, in metres per second, is a body settling, and is neither heard nor seen.
const MIN_IMPACT_SPEED: f64 = 0.25;
/// Only this many of a tick's hardest impacts have a visual effect.
const HITS_PER_TICK: usize = 4;

/// These systems write a tick's [`Hit`]s and [`Cue`]s.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FeelSystems;

/// Sound is a plugin of its own, since a headless view has the effects but no speaker.
pub(crate) fn sound_plugin(app: &mut App) {
    app.add_plugins(sound::plugin);
    #[cfg(any(feature = "sound", not(target_os = "linux")))]
    app.add_plugins(output::plugin);
}

pub(crate) fn plugin(app: &mut App) {
    let cues =
        (report_body_cues, report_wall_cues, mechanisms::report_cues, sequencer::schedule_notes)
            .chain();
    let effects = (effects::start_for_hits, effects::start_for_cues, effects::stop).chain();
    app.add_message::<Hit>()
        .add_message::<Cue>()
        .add_message::<TimedCue>()
        .init_resource::<popups::Popups>()
        .add_systems(Update, (popups::start, popups::draw).chain().in_set(FrameSystems::DrawTools))
        .add_systems(Tick, (report_hits, cues).in_set(FeelSystems).in_set(TickSystems::Observe))
        .add_systems(Update, effects.after(FrameSystems::Simulate).before(FrameSystems::Draw));
}

#[derive(Message, Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub bounce: Bounce,
    /// The greater of the closing speed and the parting speed.
    pub speed: f64,
    pub radius: f64,
    /// `None` if the body hit another body.
    pub surface: Option<SurfaceKind>,
    pub is_hinged: bool,
}

/// Something other than an impact that deserves a sound or a mark.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cue {
    /// The user has made a body here.
    Spawn(DVec2),
    /// A drain has taken a body here.
    Drain(DVec2),
    /// A wall of this size has broken.
    Shatter {
        place: DVec2,
        radius: f64,
        color: Rgba,
    },
    Score(DVec2, u64),
    /// One shot has made this many hits.
    Combo(u32),
    Goal(DVec2),
    /// A body is lost here.
    Removal(DVec2),
    Gem(DVec2),
    /// A body has gone through a portal.
    Passage {
        from: DVec2,
        to: DVec2,
    },
    Gate {
        is_open: bool,
    },
    /// The switch that has its middle here has been set.
    Switch(DVec2),
    /// So many seconds are left before a start.
    Countdown(u32),
    Win,
    Loss,
}

impl Cue {
    /// Whether the cue sounds at its exact time within a tick, and so needs a [`TimedCue`] too.
    fn is_timed(&self) -> bool {
        matches!(self, Self::Shatter { .. } | Self::Goal(_) | Self::Removal(_))
            || matches!(self, Self::Passage { .. } | Self::Gate { .. } | Self::Switch(_))
    }

    pub fn shatter(wall: WallPartsItem) -> Self {
        let bounds = wall.shape_at(0.0).bounds();
        let color = bricks::color(&wall).unwrap_or(colors().wall);
        Self::Shatter { place: bounds.center(), radius: 0.5 * bounds.size().max_element(), color }
    }
}

fn impact_speed(bounce: &Bounce) -> f64 {
    let across = |velocity: DVec2| bounce.normal.dot(velocity - bounce.other_velocity).abs();
    across(bounce.velocity_before).max(across(bounce.velocity_after))
}

/// Returns the `N` hardest bounces, the hardest first. Time and place break ties, so the order of
/// the messages does not matter.
fn hardest<'a, const N: usize>(
    bounces: impl Iterator<Item = &'a Bounce>,
) -> impl Iterator<Item = &'a Bounce> {
    let mut kept: [([f64; 4], Option<&Bounce>); N] = [([MIN_IMPACT_SPEED, 0.0, 0.0, 0.0], None); N];
    for bounce in bounces {
        let rank = [impact_speed(bounce), -bounce.time, bounce.position.x, bounce.position.y];
        if rank > kept[0].0 {
            kept[0] = (rank, Some(bounce));
            kept.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        }
    }
    kept.into_iter().rev().filter_map(|(_, bounce)| bounce)
}

#[derive(SystemParam)]
struct HitLookup<'w, 's> {
    hitboxes: Query<'w, 's, &'static Hitbox>,
    walls: Query<'w, 's, WallParts>,
}

impl HitLookup<'_, '_> {
    fn hit(&self, &bounce: &Bounce) -> Option<Hit> {
        let surface = match bounce.other {
            Obstacle::Border | Obstacle::Rope | Obstacle::Portal(_) => Some(SurfaceKind::Plain),
            Obstacle::Wall(wall) => Some(SurfaceKind::of(self.walls.get(wall).ok()?.surface)),
            Obstacle::Body(_) => None,
        };
        // A body that a zone has taken later in the tick still made its sound.
        let radius = self.hitboxes.get(bounce.body).map(|hitbox| hitbox.shape().inradius());
        let radius = radius.unwrap_or(bounce.position.distance(bounce.point));
        let wall = bounce.other.entity().and_then(|other| self.walls.get(other).ok());
        let is_hinged = wall.is_some_and(|wall| wall.hinge.is_some());
        Some(Hit { bounce, speed: impact_speed(&bounce), radius, surface, is_hinged })
    }
}

fn report_hits(
    moment: Res<Moment>,
    lookup: HitLookup,
    mut bounces: MessageReader<Bounce>,
    mut hits: MessageWriter<Hit>,
) {
    if moment.is_scrubbing {
        return bounces.clear();
    }
    hits.write_batch(hardest::<HITS_PER_TICK>(bounces.read()).filter_map(|it| lookup.hit(it)));
}

fn report_body_cues(
    moment: Res<Moment>,
    removals: Res<Removals>,
    arrivals: Res<Arrivals>,
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    mut cues: MessageWriter<Cue>,
    mut timed: MessageWriter<TimedCue>,
) {
    if moment.is_scrubbing {
        return;
    }
    let crushed = removals.done.iter().filter(|gone| gone.cause == Cause::Crushed);
    let end = clock.seconds(&settings);
    let arrived = arrivals.0.iter().filter_map(|arrival| {
        let cue = match arrival.fate {
            Fate::Goal => Cue::Goal(arrival.position),
            Fate::Hazard | Fate::WrongWay => Cue::Removal(arrival.position),
            Fate::Drain => Cue::Drain(arrival.position),
            Fate::Gem => return None,
        };
        Some((end - settings.tick_seconds() + arrival.time, cue))
    });
    let noticed = crushed.map(|gone| (end, Cue::Removal(gone.position))).chain(arrived);
    for (time, cue) in noticed.take(HITS_PER_TICK) {
        cues.write(cue);
        timed.write(TimedCue(time, cue));
    }
}

fn report_wall_cues(
    moment: Res<Moment>,
    walls: Query<WallParts>,
    mut hits: MessageReader<WallHit>,
    mut cues: MessageWriter<Cue>,
    mut timed: MessageWriter<TimedCue>,
) {
    for hit in hits.read().take(if moment.is_scrubbing { 0 } else { 2 * HITS_PER_TICK }) {
        let score = hit.effects.score;
        cues.write_batch((score > 0).then_some(Cue::Score(hit.bounce.point, score)));
        let broken = walls.get(hit.wall).ok().filter(|_| hit.effects.hits_left() == Some(0));
        cues.write_batch(broken.map(Cue::shatter));
        timed.write_batch(broken.map(|wall| TimedCue(hit.bounce.time, Cue::shatter(wall))));
    }
    hits.clear();
}
