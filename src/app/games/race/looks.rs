//! A look for each racer: a colour, a mark, and in a large field a rim.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use bevy::prelude::*;

use crate::app::view::{
    canvas::{Canvas, Form, Shape},
    palette::Rgba,
};

/// Any two differ to every kind of sight, so they are the same in all themes.
const COLORS: [Rgba; 8] = [
    [0xe7, 0x6f, 0x0b, 0xff],
    [0x7a, 0xd7, 0xea, 0xff],
    [0xb8, 0x38, 0x34, 0xff],
    [0xef, 0xc3, 0x21, 0xff],
    [0x54, 0x58, 0xd2, 0xff],
    [0xf8, 0xfc, 0xe4, 0xff],
    [0x38, 0xa9, 0x95, 0xff],
    [0xb9, 0x81, 0xff, 0xff],
];
const DARK_INK: Rgba = [0x10, 0x12, 0x1c, 0xff];
const LIGHT_INK: Rgba = [0xff; 4];
/// A colour with less green than this is dark, and takes the light ink.
const DARK_GREEN: u8 = 0x60;

/// Their number has no factor in common with that of the colours, so both change from one racer to
/// the next, and every pair comes once.
const MARKS: [Mark; 11] = {
    use Mark::*;
    [Plain, Star, Band, Ring, Cross, Triangle, Dots, Half, Diamond, Stripes, Quarters]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Mark {
    Plain,
    Star,
    Band,
    Ring,
    Cross,
    Triangle,
    Dots,
    Half,
    Diamond,
    Stripes,
    Quarters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Look {
    pub color: Rgba,
    mark: Mark,
    /// Its colour, and whether it goes all the way round.
    rim: Option<(Rgba, bool)>,
}

impl Look {
    pub fn of(racer: usize) -> Self {
        let color = |step: usize| COLORS[(racer + step) % COLORS.len()];
        let (round, others) = (racer / (COLORS.len() * MARKS.len()), COLORS.len() - 1);
        let rim = round.checked_sub(1).map(|rim| (color(1 + rim % others), rim < others));
        Self { color: color(0), mark: MARKS[racer % MARKS.len()], rim }
    }

    pub fn draw(self, canvas: &mut Canvas, center: Vec2, radius: f32) {
        canvas.disc(center, radius + 0.5, DARK_INK);
        let mut radius = radius - 0.5;
        canvas.add(Shape::new(Form::Ball, center, Vec2::splat(radius), self.color));
        if let Some((color, is_whole)) = self.rim {
            let span = [FRAC_PI_2, if is_whole { PI } else { FRAC_PI_2 }];
            canvas.arc(center, 0.86 * radius, span, 0.28 * radius, color);
            radius *= 0.72;
        }
        let ink = if self.color[1] < DARK_GREEN { LIGHT_INK } else { DARK_INK };
        let shape = |form, [x, y]: [f32; 2], half_size: [f32; 2]| {
            Shape::new(form, center + radius * Vec2::new(x, y), radius * Vec2::from(half_size), ink)
        };
        let bar = |half_size| shape(Form::Rectangle, [0.0; 2], half_size);
        match self.mark {
            Mark::Plain => {}
            Mark::Star => canvas.add(shape(Form::Star, [0.0; 2], [0.8; 2])),
            Mark::Band => canvas.add(bar([0.95, 0.24])),
            Mark::Ring => canvas.circle(center, 0.5 * radius, 0.26 * radius, ink),
            Mark::Cross => [FRAC_PI_4, -FRAC_PI_4]
                .into_iter()
                .for_each(|it| canvas.add(bar([0.72, 0.14]).rotated(it))),
            Mark::Triangle => {
                canvas.add(shape(Form::Tip, [0.0, -0.14], [0.55, 0.6]).rotated(-FRAC_PI_2))
            }
            Mark::Dots => [-0.42, 0.42]
                .into_iter()
                .for_each(|x| canvas.add(shape(Form::Disc, [x, 0.0], [0.27; 2]))),
            Mark::Half => canvas.sector(center, 0.8 * radius, [0.0, FRAC_PI_2], ink),
            Mark::Diamond => canvas.add(bar([0.4; 2]).rotated(FRAC_PI_4)),
            Mark::Stripes => [-0.34, 0.34]
                .into_iter()
                .for_each(|x| canvas.add(shape(Form::Rectangle, [x, 0.0], [0.14, 0.82]))),
            Mark::Quarters => [FRAC_PI_4, FRAC_PI_4 - PI]
                .into_iter()
                .for_each(|it| canvas.sector(center, 0.8 * radius, [it, FRAC_PI_4], ink)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::app::view::palette::tests::assert_differ_to_every_sight;
    use crate::scene::limits::RACERS;

    #[test]
    fn no_two_racers_look_alike_to_any_kind_of_sight() {
        assert_differ_to_every_sight(&COLORS);
        let looks = HashSet::<Look>::from_iter((0..RACERS).map(Look::of));
        assert_eq!(looks.len(), RACERS);
        assert!(looks.iter().all(|look| look.rim.is_none_or(|(color, _)| color != look.color)));
    }
}
