//! The wall index, and one body's flight among the walls.

mod back_off;
mod clearance;
mod context;
mod corner;
mod drag;
mod fixed_contact;
pub(crate) mod flight;
mod hinged;
pub(crate) mod impact;
mod index;
mod indexing;
mod leg;
mod load;
mod loaded_body;
mod moving;
mod moving_contact;
mod passage;
mod portals;
mod pushing;
mod records;
pub(crate) mod room;
mod seam;
mod support;
mod touch;
mod wall_map;

pub(crate) use context::StepContext;
pub(crate) use drag::DraggedWalls;
pub(crate) use index::WallIndex;
pub(crate) use indexing::{
    advance_walls, index_walls, note_removed_component, refresh_walls, update_walls,
};
pub(crate) use load::LoadSolver;
pub(crate) use loaded_body::{LoadedBody, Push};
pub(crate) use moving::HingeView;
pub(crate) use moving_contact::is_overrun;
pub(crate) use pushing::{Trapped, push_by_drag};
pub(crate) use seam::for_each_wall_met;
pub(crate) use touch::WallTouches;
