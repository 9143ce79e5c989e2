//! Ghosts that make the mistakes of beginners' tutorials. They share no code with the physics.
//!
//! Like those programs, they count in frames: a velocity is a distance a frame.

use bevy::math::DVec2;

use crate::scene::lesson::Mistake;

/// What a ghost knows of its world.
pub(super) struct Arena {
    /// How far the ghost's centre may go from the middle.
    pub room: DVec2,
    pub radius: f64,
    pub acceleration: DVec2,
    /// Each frame multiplies the velocity by this factor.
    pub drag_factor: f64,
    pub walls: Vec<[DVec2; 2]>,
    /// The angle is in degrees.
    pub reverse_angle: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ghost {
    pub position: DVec2,
    pub velocity: DVec2,
    /// The distance that the ghost has rolled clockwise.
    pub rolled: f64,
    pub is_reversed: bool,
    /// The latest argument of `acos`.
    pub dot: f64,
}

impl Ghost {
    pub fn frame(&mut self, mistake: Mistake, arena: &Arena) {
        let last_move = self.velocity;
        self.velocity = (self.velocity + arena.acceleration) * arena.drag_factor;
        self.position += self.velocity;
        for axis in 0..2 {
            let is_outside = self.position[axis].abs() > arena.room[axis];
            let is_leaving = self.position[axis] * self.velocity[axis] > 0.0;
            // The sinking mistake flips the velocity even when the ghost is on its way back in.
            if is_outside && (is_leaving || mistake == Mistake::Sinking) {
                self.velocity[axis] = -self.velocity[axis];
            }
        }
        // Every ghost can tunnel, since only the end of each move is tested.
        let overlaps = arena.walls.iter().filter_map(|it| overlap(it, self.position, arena.radius));
        for normal in overlaps {
            let velocity = &mut self.velocity;
            if velocity.dot(normal) < 0.0 && mistake == Mistake::NewVx {
                velocity.x -= 2.0 * velocity.dot(normal) * normal.x;
                velocity.y -= 2.0 * velocity.dot(normal) * normal.y;
            } else if velocity.dot(normal) < 0.0 {
                *velocity -= 2.0 * velocity.dot(normal) * normal;
            }
        }
        // The acos mistake does not divide the dot product by the two lengths.
        self.dot = last_move.dot(self.velocity);
        self.is_reversed ^= self.dot.acos().to_degrees() > arena.reverse_angle;
        self.rolled += self.velocity.length() * if self.is_reversed { -1.0 } else { 1.0 };
    }
}

/// The key lines of the faulty program and of the corrected one, in Python.
pub(crate) fn listings(mistake: Mistake) -> [&'static str; 2] {
    match mistake {
        Mistake::Sinking => {
            ["if y < floor:\n    vy = -vy", "if y < floor and vy < 0:\n    y, vy = floor, -vy"]
        }
        Mistake::Tunnelling => [
            "x += vx\nif touches_wall(x): vx = -vx",
            "for step in range(steps):\n    x += vx / steps\n    if touches_wall(x): vx = -vx",
        ],
        Mistake::NewVx => [
            "vx -= 2 * (vx*nx + vy*ny) * nx\nvy -= 2 * (vx*nx + vy*ny) * ny",
            "dot = vx*nx + vy*ny\nvx -= 2 * dot * nx\nvy -= 2 * dot * ny",
        ],
        Mistake::Acos => ["angle = acos(dot)", "angle = acos(dot / (len1 * len2))"],
    }
}

/// The direction from a wall to a disc that overlaps it.
fn overlap([from, to]: &[DVec2; 2], center: DVec2, radius: f64) -> Option<DVec2> {
    let share = ((center - from).dot(to - from) / from.distance_squared(*to)).clamp(0.0, 1.0);
    let offset = center - from.lerp(*to, share);
    offset.try_normalize().filter(|_| offset.length() < radius)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arena(walls: &[[[f64; 2]; 2]]) -> Arena {
        let walls = walls.iter().map(|wall| wall.map(DVec2::from)).collect();
        Arena {
            room: DVec2::new(300.0, 200.0),
            radius: 5.0,
            acceleration: DVec2::ZERO,
            drag_factor: 1.0,
            walls,
            reverse_angle: 45.0,
        }
    }

    fn ghost(position: [f64; 2], velocity: [f64; 2]) -> Ghost {
        Ghost { position: position.into(), velocity: velocity.into(), ..Ghost::default() }
    }

    fn frames(mistake: Mistake, arena: &Arena, mut ghost: Ghost, count: usize) -> Vec<Ghost> {
        let step = |_| {
            ghost.frame(mistake, arena);
            ghost
        };
        (0..count).map(step).collect()
    }

    #[test]
    fn flipping_when_outside_lowers_each_peak_and_sinks_near_frame_5300() {
        let arena = Arena { acceleration: DVec2::new(0.0, -0.1), ..arena(&[]) };
        let path = frames(Mistake::Sinking, &arena, ghost([100.0, 100.0], [5.0, 4.0]), 9000);
        let heights: Vec<f64> = path.iter().map(|ghost| ghost.position.y).collect();
        let last_above = heights.iter().rposition(|&y| y > -200.0).unwrap();
        let peaks =
            heights[..last_above].windows(3).filter(|y| y[0] < y[1] && y[1] >= y[2]).map(|y| y[1]);
        assert!(peaks.collect::<Vec<_>>().is_sorted_by(|earlier, later| earlier > later));
        assert!((5200..5400).contains(&last_above) && heights[8999] < -300.0, "{last_above}");
    }

    #[test]
    fn testing_only_after_the_move_stops_a_slow_ball_and_lets_a_fast_one_through() {
        let arena = arena(&[[[0.0, -200.0], [0.0, 200.0]]]);
        let end = |speed: f64| {
            let start = ghost([-50.0, 0.0], [speed, 0.0]);
            frames(Mistake::Tunnelling, &arena, start, (100.0 / speed) as usize).pop().unwrap()
        };
        assert!(end(2.0).position.x < 0.0 && end(20.0).position.x > 0.0);
    }

    #[test]
    fn using_the_new_vx_is_right_on_an_upright_wall_and_stops_dead_at_45_degrees() {
        let start = ghost([52.0, 0.0], [-5.0, 0.0]);
        let end = |wall| frames(Mistake::NewVx, &arena(&[wall]), start, 20)[19].velocity;
        assert_eq!(end([[0.0, -50.0], [0.0, 50.0]]), DVec2::new(5.0, 0.0));
        assert!(end([[-50.0, 50.0], [50.0, -50.0]]).length() < 1e-12);
    }

    #[test]
    fn acos_of_a_raw_dot_product_misses_a_fast_turn_and_invents_slow_ones() {
        let fast = frames(Mistake::Acos, &arena(&[]), ghost([290.0, 0.0], [5.0, 0.0]), 10);
        assert!(fast[9].velocity.x < 0.0);
        assert!(fast.iter().all(|ghost| ghost.dot.acos().is_nan() && !ghost.is_reversed));
        let slow = frames(Mistake::Acos, &arena(&[]), ghost([0.0, 0.0], [0.5, 0.0]), 3);
        assert!(slow.iter().map(|ghost| ghost.is_reversed).eq([true, false, true]));
    }
}
