//! All of a wall's components together: as a query fetches them, and as a scene or an edit holds them.

use std::borrow::Cow;

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};

use super::{insert_or_remove, wall_motion::Stride};
use crate::physics::{Control, Effects, Gate, Hinge, Surface, Wall, WallMotion, WallShape};

/// A wall's colour in sRGB, for whatever draws it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct WallColor(pub [u8; 3]);

/// Marks a wall that the lab can take out and put back.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Divider {
    pub is_taken_out: bool,
}

/// The x of a piston's middle before it first moved.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct PistonHome(pub f64);

#[derive(QueryData)]
#[query_data(derive(Clone, Copy))]
pub(crate) struct WallParts {
    wall: &'static Wall,
    pub surface: &'static Surface,
    own_motion: Option<&'static WallMotion>,
    stride: Option<&'static Stride>,
    effects: Option<&'static Effects>,
    pub control: Option<&'static Control>,
    pub hinge: Option<&'static Hinge>,
    pub gate: Option<&'static Gate>,
    pub color: Option<&'static WallColor>,
    pub divider: Option<&'static Divider>,
    home: Option<&'static PistonHome>,
}

impl<'w> WallPartsItem<'w, '_> {
    pub fn shape(&self) -> &'w WallShape {
        &self.wall.shape
    }

    pub fn motion(&self) -> Option<&'w WallMotion> {
        self.stride.and_then(|stride| stride.0.as_ref()).or(self.own_motion)
    }

    pub fn effects(&self) -> Effects {
        self.effects.copied().unwrap_or_default()
    }

    pub fn is_taken_out(&self) -> bool {
        self.divider.is_some_and(|divider| divider.is_taken_out)
    }

    /// Whether there is nothing of it to see. An open gate is broken, but not gone.
    pub fn is_gone(&self) -> bool {
        self.effects.is_some_and(Effects::is_broken) || self.is_taken_out()
    }

    pub fn is_broken(&self) -> bool {
        self.is_gone() || self.gate.is_some_and(Gate::is_open)
    }

    /// Where its motion has it in `seconds` from now.
    pub fn shape_at(&self, seconds: f64) -> Cow<'w, WallShape> {
        self.shape().moved_by(self.motion(), seconds)
    }

    pub fn definition(&self) -> WallDefinition {
        WallDefinition {
            shape: self.shape().clone(),
            surface: *self.surface,
            motion: self.own_motion.copied(),
            effects: self.effects(),
            control: self.control.copied(),
            hinge: self.hinge.copied(),
            gate: self.gate.cloned().map(Box::new),
            color: self.color.map(|color| color.0),
            is_divider: self.divider.is_some(),
            is_taken_out: self.is_taken_out(),
            home: self.home.map(|home| home.0),
        }
    }
}

/// A wall outside a world, as a `[[wall]]` gives it and an edit changes it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WallDefinition {
    pub shape: WallShape,
    pub surface: Surface,
    pub motion: Option<WallMotion>,
    pub effects: Effects,
    pub control: Option<Control>,
    /// A hinged wall also has a `motion`, with its pivot, its angle and its rate.
    pub hinge: Option<Hinge>,
    pub gate: Option<Box<Gate>>,
    pub color: Option<[u8; 3]>,
    pub is_divider: bool,
    pub is_taken_out: bool,
    pub home: Option<f64>,
}

impl WallDefinition {
    pub fn new(shape: WallShape) -> Self {
        Self {
            shape,
            surface: default(),
            motion: None,
            effects: default(),
            control: None,
            hinge: None,
            gate: None,
            color: None,
            is_divider: false,
            is_taken_out: false,
            home: None,
        }
    }

    pub fn line(from: DVec2, to: DVec2) -> Self {
        Self::new(Wall::line(from, to).shape)
    }

    pub fn circle(center: DVec2, radius: f64) -> Self {
        Self::new(Wall::circle(center, radius).shape)
    }

    /// Whether there is nothing of it to see. An open gate is broken, but not gone.
    pub fn is_gone(&self) -> bool {
        self.effects.is_broken() || self.is_taken_out
    }

    pub fn is_broken(&self) -> bool {
        self.is_gone() || self.gate.as_deref().is_some_and(Gate::is_open)
    }

    /// Where its motion has it in `seconds` from now.
    pub fn shape_at(&self, seconds: f64) -> Cow<'_, WallShape> {
        self.shape.moved_by(self.motion.as_ref(), seconds)
    }

    /// Gives `entity` these components, and takes away those that it had of another wall.
    pub fn insert(self, entity: &mut EntityWorldMut) {
        let Self {
            shape,
            surface,
            motion,
            effects,
            control,
            hinge,
            gate,
            color,
            is_divider,
            is_taken_out,
            home,
        } = self;
        entity.insert((Wall::new(shape), surface));
        insert_or_remove(entity, motion);
        insert_or_remove(entity, Some(effects).filter(|&it| it != default()));
        insert_or_remove(entity, control);
        insert_or_remove(entity, hinge);
        insert_or_remove(entity, gate.map(|gate| *gate));
        insert_or_remove(entity, color.map(WallColor));
        insert_or_remove(entity, is_divider.then_some(Divider { is_taken_out }));
        insert_or_remove(entity, home.map(PistonHome));
    }
}
