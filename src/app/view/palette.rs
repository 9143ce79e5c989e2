//! Every colour in the window.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use bevy::prelude::*;

use crate::scene::{Palette, Presentation};

/// Red, green and blue in sRGB, and opacity.
pub(crate) type Rgba = [u8; 4];

/// The most luminance that has a contrast of 3 with the light arenas.
const BRIGHTEST_ON_LIGHT: f32 = 0.25;

const fn hex(rgb: u32) -> Rgba {
    (rgb << 8 | 0xff).to_be_bytes()
}

const fn hexes([a, b, c, d, e]: [u32; 5]) -> [Rgba; 5] {
    [hex(a), hex(b), hex(c), hex(d), hex(e)]
}

pub(crate) struct Colors {
    pub backdrop: Rgba,
    pub arena: Rgba,
    pub grid: Rgba,
    /// The light that falls on the middle of the arena.
    pub glow: Rgba,
    pub shadow: Rgba,
    /// The colour and the opacity of what a closed wall encloses.
    pub ground: Rgba,
    pub fill: f32,
    pub border: Rgba,
    pub panel: Rgba,
    /// The background of a lesson or a typed field.
    pub page: Rgba,
    /// The background of a plot.
    pub well: Rgba,
    pub control: Rgba,
    pub control_lit: Rgba,
    pub text: Rgba,
    pub faint_text: Rgba,
    pub accent: Rgba,
    pub selected: Rgba,
    pub warning: Rgba,
    pub prompt: Rgba,
    pub on_prompt: Rgba,
    pub wall: Rgba,
    pub trampoline: Rgba,
    pub spring: Rgba,
    pub damper: Rgba,
    pub rough: Rgba,
    pub belt: Rgba,
    pub hinge: Rgba,
    /// Gates, switches, and the links between them.
    pub gate: Rgba,
    pub velocity: Rgba,
    pub acceleration: Rgba,
    pub asleep: Rgba,
    pub cone: Rgba,
    pub reversal: Rgba,
    pub drain: Rgba,
    /// Bodies with no colour of their own take these in turn. A wheel's direction picks one of the
    /// first two.
    pub bodies: [Rgba; 5],
    /// The colours of speeds, from slow to fast.
    speeds: [Rgba; 5],
}

const DARK: Colors = Colors {
    backdrop: hex(0x0d1017),
    arena: hex(0x131829),
    grid: hex(0x1c2339),
    glow: faded(hex(0x3d55b8), 0.1),
    shadow: faded(hex(0x000000), 0.6),
    ground: hex(0x6d83d6),
    fill: 0.14,
    border: hex(0x46506b),
    panel: hex(0x1b2030),
    page: hex(0x11151f),
    well: hex(0x0d1017),
    control: hex(0x2b3248),
    control_lit: hex(0x3b4563),
    text: hex(0xe4e8f2),
    faint_text: hex(0x97a1ba),
    accent: hex(0x7cc4ff),
    selected: hex(0x2d5f8f),
    warning: hex(0xffd166),
    prompt: hex(0xffd166),
    on_prompt: hex(0x0d1017),
    wall: hex(0xc3cce4),
    trampoline: hex(0xff8fa3),
    spring: hex(0x5fe0c8),
    damper: hex(0xb69cff),
    rough: hex(0xe0a96d),
    belt: hex(0x6fd3e8),
    hinge: hex(0xffa45c),
    gate: hex(0xc8e86a),
    velocity: hex(0x7cc4ff),
    acceleration: hex(0xffa45c),
    asleep: hex(0x3f4f86),
    cone: hex(0x5fe07f),
    reversal: hex(0xff6b7a),
    drain: hex(0x8f9bff),
    bodies: hexes([0xffc24b, 0x4eaafe, 0xff6b81, 0x7ff0d4, 0x8e6bfe]),
    speeds: [hex(0x3a4fd0), hex(0x49b6ff), hex(0xc58cff), hex(0xff8fa3), hex(0xffe9a8)],
};

/// The light theme is meant for projectors.
const LIGHT: Colors = Colors {
    backdrop: hex(0xdde2ec),
    arena: hex(0xf0f3fa),
    grid: hex(0xe1e6f2),
    glow: hex(0xffffff),
    shadow: faded(hex(0x1b2233), 0.3),
    ground: hex(0x6d83d6),
    fill: 0.3,
    border: hex(0x8a94ad),
    panel: hex(0xf0f2f7),
    page: hex(0xffffff),
    well: hex(0xdde2ec),
    control: hex(0xd9deea),
    control_lit: hex(0xc5cde0),
    text: hex(0x1b2233),
    faint_text: hex(0x525d78),
    accent: hex(0x1667c7),
    selected: hex(0xa5cdf5),
    warning: hex(0x9a5b00),
    prompt: hex(0xffc94d),
    on_prompt: hex(0x0d1017),
    wall: hex(0x47516b),
    trampoline: hex(0xd6336c),
    spring: hex(0x0a8f78),
    damper: hex(0x7048e8),
    rough: hex(0xa3611c),
    belt: hex(0x0b7489),
    hinge: hex(0xc2500a),
    gate: hex(0x5c7d00),
    velocity: hex(0x1667c7),
    acceleration: hex(0xcc5500),
    asleep: hex(0xb4bfdf),
    cone: hex(0x1f8a3b),
    reversal: hex(0xd92638),
    drain: hex(0x4c5bd4),
    bodies: hexes([0xcb7500, 0x2b8ce6, 0xc52146, 0x1c7c80, 0x5a35c4]),
    speeds: [hex(0x2a3aa8), hex(0x1877d2), hex(0x8a3fd6), hex(0xd42a62), hex(0xc46a00)],
};

/// Gives `theme` with other colours. `scenery` is the backdrop, arena, grid, glow and wall.
const fn tinted(theme: Colors, ground: u32, scenery: [u32; 5], bodies: [u32; 5]) -> Colors {
    let [backdrop, arena, grid, mut glow, wall] = hexes(scenery);
    glow[3] = theme.glow[3];
    let (ground, bodies) = (hex(ground), hexes(bodies));
    Colors { backdrop, arena, grid, glow, wall, ground, bodies, ..theme }
}

/// Each [`Palette`], dark and light.
#[rustfmt::skip]
static PALETTES: [[Colors; 2]; Palette::WORDS.len()] = [
    [DARK, LIGHT],
    [
        tinted(DARK, 0x3aa5b5, [0x07131a, 0x0a212c, 0x11303d, 0x1590a8, 0xb4dde0], [0xff8850, 0x5fe3e0, 0xfff0a8, 0x4981d7, 0x33b6a1]),
        tinted(LIGHT, 0x3aa5b5, [0xd3e6e6, 0xeaf6f5, 0xd7eae9, 0xffffff, 0x2f5a60], [0xe3602d, 0x0f95a5, 0x695800, 0x1f4fc0, 0x094644]),
    ],
    [
        tinted(DARK, 0xc97a5a, [0x150c0e, 0x221317, 0x321d21, 0xb0452c, 0xe8cbbb], [0xffd86c, 0xfa5849, 0xfff6e9, 0xc98bff, 0xff9e5d]),
        tinted(LIGHT, 0xc97a5a, [0xeddfd0, 0xfbf2e6, 0xf0e3d2, 0xffffff, 0x6b4a3e], [0xbc7c03, 0xaf2630, 0x4a2a2a, 0x8b55d8, 0xeb4e89]),
    ],
    [
        tinted(DARK, 0xa472dc, [0x120b22, 0x1e1338, 0x2b1d4d, 0x9440c8, 0xd9c8f5], [0xf76bb9, 0x86eeff, 0xfff07a, 0x7f74ff, 0x61d587]),
        tinted(LIGHT, 0xa472dc, [0xe8dcf0, 0xf8effc, 0xeddff5, 0xffffff, 0x5a4578], [0xe03a8d, 0x088ce0, 0xa68200, 0x4e14c0, 0x136d4b]),
    ],
];

/// The theme and the palette are global, since many places that need colours have no access to the
/// world.
static IS_LIGHT: AtomicBool = AtomicBool::new(false);
static PALETTE: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn set_light(is_light: bool) {
    IS_LIGHT.store(is_light, Ordering::Relaxed);
}

pub(crate) fn is_light() -> bool {
    IS_LIGHT.load(Ordering::Relaxed)
}

pub(crate) fn choose(palette: Palette) {
    PALETTE.store(palette as usize, Ordering::Relaxed);
}

pub(super) fn follow_scene(shown: Res<Presentation>) {
    choose(shown.palette);
}

#[inline]
pub(crate) fn colors() -> &'static Colors {
    &PALETTES[PALETTE.load(Ordering::Relaxed)][usize::from(is_light())]
}

/// A scene's own colours are chosen for the dark theme, so the light theme darkens the pale ones.
#[inline]
pub(crate) fn own(color: [u8; 3]) -> Rgba {
    let mut scale = 1.0;
    if is_light() {
        // Squaring is near enough to the sRGB curve, and is cheap for a crowd.
        let color = Vec3::from(color.map(f32::from)) / 255.0;
        let luminance = (color * color).dot(Vec3::new(0.2126, 0.7152, 0.0722));
        scale = (BRIGHTEST_ON_LIGHT / luminance).sqrt().min(1.0);
    }
    let [red, green, blue] = color.map(|part| (f32::from(part) * scale) as u8);
    [red, green, blue, 255]
}

pub(crate) fn color([red, green, blue, opacity]: Rgba) -> Color {
    Color::srgba_u8(red, green, blue, opacity)
}

pub(crate) const fn faded([red, green, blue, _]: Rgba, opacity: f32) -> Rgba {
    [red, green, blue, (opacity * 255.0) as u8]
}

/// The colour that is `share` of the way from one to another.
pub(crate) fn blend(from: Rgba, to: Rgba, share: f32) -> Rgba {
    std::array::from_fn(|channel| {
        let (from, to) = (f32::from(from[channel]), f32::from(to[channel]));
        (from + (to - from) * share) as u8
    })
}

/// A ramp from slow to fast.
pub(crate) fn speed_ramp() -> [Rgba; 256] {
    let speeds = colors().speeds;
    std::array::from_fn(|step| {
        let place = step * (speeds.len() - 1);
        blend(speeds[place / 256], speeds[place / 256 + 1], (place % 256) as f32 / 256.0)
    })
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// Full protanopia, deuteranopia and tritanopia in linear RGB, by Machado, Oliveira and
    /// Fernandes (2009), after ordinary sight.
    #[rustfmt::skip]
    const SIGHTS: [[f32; 9]; 4] = [
        [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        [0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998],
        [0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.01182, 0.04294, 0.968881],
        [1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367, 0.3039],
    ];

    pub fn assert_differ_to_every_sight(colors: &[Rgba]) {
        for sight in SIGHTS {
            let seen = Vec::from_iter(colors.iter().map(|&body| {
                let light = color(body).to_linear().to_vec3();
                let light = Mat3::from_cols_array(&sight).transpose() * light;
                Oklaba::from(LinearRgba::from_vec3(light.clamp(Vec3::ZERO, Vec3::ONE))).to_vec3()
            }));
            for (index, one) in seen.iter().enumerate() {
                // Five times the least difference that can be noticed.
                assert!(seen[..index].iter().all(|other| one.distance(*other) > 0.1), "{seen:?}");
            }
        }
    }

    #[test]
    fn every_palettes_bodies_differ_to_every_kind_of_sight() {
        PALETTES.iter().flatten().for_each(|colors| assert_differ_to_every_sight(&colors.bodies));
    }

    #[test]
    fn bodies_and_walls_stand_out_from_every_arena() {
        for colors in PALETTES.iter().flatten() {
            let speeds = colors.speeds.into_iter().skip(1);
            for thing in colors
                .bodies
                .into_iter()
                .chain([colors.wall, colors.hinge, colors.gate])
                .chain(speeds)
            {
                let [a, b] = [thing, colors.arena].map(|it| color(it).luminance() + 0.05);
                // WCAG's contrast for graphics.
                assert!(a.max(b) / a.min(b) >= 3.0, "{thing:x?} on {:x?}", colors.arena);
            }
        }
    }
}
