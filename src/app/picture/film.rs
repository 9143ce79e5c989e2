//! A studio's run, cut into frames that each have their sound.

use super::{
    still::{Framing, Still},
    studio::Studio,
};
use crate::app::feel::{
    band::Band,
    soundtrack::{Sample, Soundtrack},
};

pub(crate) struct Film {
    studio: Studio,
    soundtrack: Soundtrack,
    fps: f64,
    pub frames: u64,
    pub done: u64,
}

impl Film {
    /// It lasts a whole number of frames, and at least one.
    pub fn new(studio: Studio, seconds: f64, fps: f64) -> Self {
        let frames = (seconds * fps).round().max(1.0) as u64;
        Self { studio, soundtrack: Soundtrack::new(frames as f64 / fps), fps, frames, done: 0 }
    }

    /// Runs a tick if any must come before the first frame, and says whether it did.
    pub fn lead_in(&mut self) -> bool {
        (!self.studio.has_led_in()).then(|| self.studio.skip_tick()).is_some()
    }

    pub fn is_over(&self) -> bool {
        self.done == self.frames
    }

    /// The next frame, and the sound until the one after.
    pub fn shoot(&mut self) -> (Still, Framing, Vec<Sample>) {
        let (still, framing) = self.studio.shoot(self.done as f64 / self.fps);
        (still, framing, self.sound())
    }

    /// That sound alone.
    pub fn listen(&mut self) -> Vec<Sample> {
        self.studio.forget_messages();
        self.sound()
    }

    fn sound(&mut self) -> Vec<Sample> {
        self.done += 1;
        let end = self.done as f64 / self.fps;
        self.studio.world().init_resource::<Band>();
        self.studio.run_to(end);
        self.soundtrack.until(end, &mut self.studio.world().resource_mut())
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;
    use crate::app::{edit::Edit, history::tests::open};
    use crate::physics::{Motion, Threads};
    use crate::scene::{Presentation, Scene};

    #[test]
    fn a_film_of_the_last_stretch_ends_on_the_present_bit_for_bit() {
        let (mut world, mut history) =
            open("world.ball_collisions = true\nswarm = [{ count = 20, speed = 4 }]");
        let spawn = Edit::Spawn(default(), vec![Motion::default()]);
        for edit in [spawn.clone(), Edit::Heat(2.0), spawn] {
            (0..47).for_each(|_| history.advance(&mut world));
            history.edit(&mut world, edit).unwrap();
        }
        history.undo(&mut world);
        (0..20).for_each(|_| history.advance(&mut world));
        let (replay, shown) =
            (history.timeline.replay(120).unwrap(), world.resource::<Presentation>().clone());
        assert!(replay.lead_in > 0);
        let mut film = Film::new(
            Studio::replaying(replay, shown, Vec2::splat(400.0), Threads::new(1)),
            2.0,
            25.0,
        );
        while film.lead_in() {}
        let sound: Vec<_> = (0..film.frames).flat_map(|_| film.listen()).collect();
        assert!(sound.len() == 88_200 && sound.iter().any(|sample| sample[0] > 1000));
        assert_eq!(Scene::of(film.studio.world()), Scene::of(&world));
    }
}
