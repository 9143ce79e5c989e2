//! Whatever shows a body's path follows it through a portal, and draws nothing across the jump.

use super::*;
use crate::app::{
    history::tracks::{Tracks, steps},
    lab::{chart::Chart, series::Series},
    view::{canvas::Canvas, interpolation::Drawn},
};
use crate::physics::BodyId;
use crate::scene::lesson::Quantity;

/// The ball goes in at (-1.5, -1), within a tick, and comes out at (1.5, 1).
const JUMP: &str = "world.tick_rate = 10
    view.trails = true
    ball = [{ position = [-2.53, -1], velocity = [1, 0], radius = 0.1 }]
    portal = [{ from = [[-1.5, -1.5], [-1.5, -0.5]], to = [[1.5, 0.5], [1.5, 1.5]] }]";

impl Rig {
    /// How many shapes have their middles within 0.2 m of this place. The grid's lines are longer.
    fn shapes_near(&self, x: f64, y: f64) -> usize {
        let (place, reach) = (self.place(x, y), self.place(0.2, 0.0).x - self.place(0.0, 0.0).x);
        let shapes = self.get::<Canvas>().shapes().iter();
        shapes.filter(|shape| Vec2::from(shape.center).distance(place) < reach).count()
    }
}

#[test]
fn a_body_and_its_trail_are_never_drawn_between_the_mouths() {
    let mut rig = Rig::open(JUMP);
    rig.change(|playback: &mut Playback| playback.speed = 0.3);
    let backdrop = rig.shapes_near(0.0, 0.0);
    rig.wait_until(|rig| {
        let drawn = rig.world().try_query::<&Drawn>().unwrap().single(rig.world()).unwrap().0;
        assert!(drawn.y.abs() == 1.0 && drawn.x.abs() > 1.499, "{drawn}");
        assert_eq!(rig.shapes_near(0.0, 0.0), backdrop);
        drawn.x > 2.5
    });
    assert!(rig.shapes_near(-2.0, -1.0) > 0 && rig.shapes_near(2.0, 1.0) > 0);
}

#[test]
fn the_preview_goes_on_from_the_exit() {
    let mut rig = Rig::open(JUMP);
    rig.keys("Space r 2");
    let [between, beyond] = [rig.shapes_near(0.0, 0.0), rig.shapes_near(2.2, 1.0)];
    rig.click(rig.place(-2.53, -1.0));
    assert!(rig.shapes_near(0.0, 0.0) == between && rig.shapes_near(2.2, 1.0) > beyond);
}

#[test]
fn a_track_and_its_chart_have_a_gap_at_the_portal() {
    let mut rig = Rig::open(JUMP);
    rig.wait_until(|rig| rig.motions()[0].position.x > 2.0);
    let track = &rig.get::<Tracks>().live[&BodyId(0)].1;
    let lengths =
        steps(track.samples.iter()).map(|[a, b]| a.value.position.distance(b.value.position));
    near(lengths.sum(), rig.ticks() as f64 / 10.0, 1e-6);
    let series = Series::of_body(track, rig.ticks() as f64, 0.0);
    let chart = Chart::of_motion(String::new(), &series, Quantity::Height);
    let [before, after] = Vec::from_iter(chart.curves[0].stretches())[..] else { panic!() };
    assert!(before.iter().all(|it| it.y == -1.0) && after.iter().all(|it| it.y == 1.0));
    near(after[0].x, 1.03, 1e-6);
    assert_eq!(series.table().csv(Language::En).matches(",portal").count(), 1);
}
