//! Cuts the run of a headless view into frames, each with its sound.

use super::{draw_list::DrawList, headless_view::HeadlessView};
use crate::app::feel::{
    sequencer::Sequencer,
    soundtrack::{Sample, Soundtrack},
};

pub(crate) struct VideoSource {
    pub(super) view: HeadlessView,
    soundtrack: Soundtrack,
    fps: f64,
    pub frames: u64,
    pub done: u64,
}

impl VideoSource {
    /// The video lasts a whole number of frames, and at least one.
    pub fn new(view: HeadlessView, seconds: f64, fps: f64) -> Self {
        let frames = (seconds * fps).round().max(1.0) as u64;
        let mut soundtrack = Soundtrack::new(frames as f64 / fps);
        view.cues.iter().for_each(|&(time, cue)| soundtrack.add_cue(time, cue));
        Self { view, soundtrack, fps, frames, done: 0 }
    }

    pub fn is_over(&self) -> bool {
        self.done == self.frames
    }

    /// Returns the next frame, and the sound until the frame after it.
    pub fn next_frame(&mut self) -> (DrawList, Vec<Sample>) {
        (self.view.draw_at(self.done as f64 / self.fps), self.sound())
    }

    /// Returns the next frame's sound, and draws nothing.
    pub fn next_sound(&mut self) -> Vec<Sample> {
        self.view.forget_messages();
        self.sound()
    }

    fn sound(&mut self) -> Vec<Sample> {
        self.done += 1;
        let end = self.done as f64 / self.fps;
        self.view.world().init_resource::<Sequencer>();
        self.view.run_to(end);
        let timing = self.view.timing.clone();
        self.soundtrack
            .add_notes(&mut self.view.world().resource_mut(), |time| timing.filmed(time));
        self.soundtrack.until(end)
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;
    use crate::app::{edit::Edit, history::tests::open};
    use crate::physics::Motion;
    use crate::scene::{Presentation, Scene};

    #[test]
    fn a_video_of_the_last_stretch_ends_on_the_present_bit_for_bit() {
        let (mut world, mut history) =
            open("world.ball_collisions = true\nswarm = [{ count = 20, speed = 4 }]");
        let spawn = Edit::Spawn(default(), vec![Motion::default()]);
        for edit in [spawn.clone(), Edit::Heat(2.0), spawn] {
            (0..47).for_each(|_| history.advance(&mut world));
            history.edit(&mut world, edit).unwrap();
        }
        history.undo(&mut world);
        (0..20).for_each(|_| history.advance(&mut world));
        let replay = history.timeline.replay(120).unwrap();
        assert!(replay.lead_in > 0);
        let shown = world.resource::<Presentation>().clone();
        let mut view = HeadlessView::replaying(replay, shown, Vec2::splat(400.0));
        while view.is_in_pre_roll() {
            view.skip_tick();
        }
        let mut source = VideoSource::new(view, 2.0, 25.0);
        let sound: Vec<_> = (0..source.frames).flat_map(|_| source.next_sound()).collect();
        assert!(sound.len() == 88_200 && sound.iter().any(|sample| sample[0] > 1000));
        assert_eq!(Scene::of(source.view.world()), Scene::of(&world));
    }
}
