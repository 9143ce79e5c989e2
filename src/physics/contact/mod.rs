//! What a touch does: bounce, rest, slide or roll. The rules are plain functions, and search no walls.

mod batch;
mod block;
mod body_vector;
mod bounce;
mod constraints;
mod contact_constraint;
mod corner_spin;
mod goal;
mod iteration;
mod jacobi;
mod mass_scaling;
mod pair;
mod precision;
mod rest;
mod roll;
mod scale_back;
mod slide;
mod solve;
mod solver_body;
mod subdomain;
mod traction;
mod wave;

pub(crate) use super::components::bounce::{Applied, RestitutionSource, Rule};
use bevy::math::DVec2;
pub(crate) use bounce::{Response, bounce};
pub(crate) use constraints::Constraints;
pub(crate) use contact_constraint::{ContactConstraint, Impulse, WALL};
pub(crate) use corner_spin::{CornerWall, spin_in_corner};
pub(crate) use goal::{Convergence, Goal};
pub(crate) use pair::{PairImpact, mean_restitution};
pub(crate) use rest::{comes_to_rest, wake_speed};
pub(crate) use slide::Slide;
pub(crate) use solver_body::{Ring, SolverBody};
pub(crate) use traction::{FrictionImpulse, Traction};
pub(crate) use wave::{WaveContact, rolling_arms, solve_wave};

/// How a body touches a piece of wall.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub piece: u32,
    pub normal: DVec2,
    /// The acceleration that brings the body back to the wall.
    pub pressing: f64,
    pub wall_velocity: DVec2,
    /// The seconds since the start of the tick. They matter only if the wall moves.
    pub time: f64,
}

impl Contact {
    /// How fast a body with this velocity closes on the wall.
    #[inline]
    pub fn approach(&self, velocity: DVec2) -> f64 {
        -self.normal.dot(velocity - self.wall_velocity)
    }
}
