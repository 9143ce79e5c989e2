//! Every colour in the window.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::color::Color;

/// Red, green and blue in sRGB, and opacity.
pub(crate) type Rgba = [u8; 4];

const fn hex(rgb: u32) -> Rgba {
    (rgb << 8 | 0xff).to_be_bytes()
}

pub(crate) struct Palette {
    pub backdrop: Rgba,
    pub arena: Rgba,
    pub grid: Rgba,
    pub border: Rgba,
    pub panel: Rgba,
    pub control: Rgba,
    pub control_lit: Rgba,
    pub text: Rgba,
    pub faint_text: Rgba,
    pub accent: Rgba,
    pub selected: Rgba,
    pub warning: Rgba,
    pub wall: Rgba,
    pub trampoline: Rgba,
    pub spring: Rgba,
    pub damper: Rgba,
    pub rough: Rgba,
    pub belt: Rgba,
    pub velocity: Rgba,
    pub acceleration: Rgba,
    pub asleep: Rgba,
    pub cone: Rgba,
    pub reversal: Rgba,
    pub drain: Rgba,
    /// Bodies with no colour of their own take these in turn.
    pub bodies: [Rgba; 6],
    /// From slow to fast.
    speeds: [Rgba; 5],
}

const DARK: Palette = Palette {
    backdrop: hex(0x0d1017),
    arena: hex(0x161b28),
    grid: hex(0x1d2334),
    border: hex(0x46506b),
    panel: hex(0x1b2030),
    control: hex(0x2b3248),
    control_lit: hex(0x3b4563),
    text: hex(0xe4e8f2),
    faint_text: hex(0x97a1ba),
    accent: hex(0x7cc4ff),
    selected: hex(0x2d5f8f),
    warning: hex(0xffd166),
    wall: hex(0xaab4cc),
    trampoline: hex(0xff8fa3),
    spring: hex(0x5fe0c8),
    damper: hex(0xb69cff),
    rough: hex(0xe0a96d),
    belt: hex(0x6fd3e8),
    velocity: hex(0x7cc4ff),
    acceleration: hex(0xffa45c),
    asleep: hex(0x3f4f86),
    cone: hex(0x5fe07f),
    reversal: hex(0xff6b7a),
    drain: hex(0x8f9bff),
    bodies: [
        hex(0xff8fa3),
        hex(0x7cc4ff),
        hex(0x5fe0c8),
        hex(0xb69cff),
        hex(0xffa45c),
        hex(0xf2e9d8),
    ],
    speeds: [hex(0x3a4fd0), hex(0x49b6ff), hex(0xc58cff), hex(0xff8fa3), hex(0xffe9a8)],
};

/// For projectors.
const LIGHT: Palette = Palette {
    backdrop: hex(0xdde2ec),
    arena: hex(0xfbfcfe),
    grid: hex(0xe9edf4),
    border: hex(0x8a94ad),
    panel: hex(0xf0f2f7),
    control: hex(0xd9deea),
    control_lit: hex(0xc5cde0),
    text: hex(0x1b2233),
    faint_text: hex(0x525d78),
    accent: hex(0x1667c7),
    selected: hex(0xa5cdf5),
    warning: hex(0x9a5b00),
    wall: hex(0x47516b),
    trampoline: hex(0xd6336c),
    spring: hex(0x0a8f78),
    damper: hex(0x7048e8),
    rough: hex(0xa3611c),
    belt: hex(0x0b7489),
    velocity: hex(0x1667c7),
    acceleration: hex(0xcc5500),
    asleep: hex(0xb4bfdf),
    cone: hex(0x1f8a3b),
    reversal: hex(0xd92638),
    drain: hex(0x4c5bd4),
    bodies: [
        hex(0xe8577a),
        hex(0x2f8be0),
        hex(0x14ad93),
        hex(0x8b66e8),
        hex(0xf08224),
        hex(0x6b7490),
    ],
    speeds: [hex(0x2a3aa8), hex(0x2f8be0), hex(0x9a52e0), hex(0xe8477a), hex(0xf0a000)],
};

/// One for the process, since colours are wanted in many places that have no access to the world.
static IS_LIGHT: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_light(is_light: bool) {
    IS_LIGHT.store(is_light, Ordering::Relaxed);
}

#[inline]
pub(crate) fn colors() -> &'static Palette {
    if IS_LIGHT.load(Ordering::Relaxed) { &LIGHT } else { &DARK }
}

/// A scene's own colour. These are chosen against the dark, so on the light they are deepened.
#[inline]
pub(crate) fn own(color: [u8; 3]) -> Rgba {
    let is_light = IS_LIGHT.load(Ordering::Relaxed);
    let [red, green, blue] = color.map(|part| if is_light { part - part / 5 } else { part });
    [red, green, blue, 255]
}

pub(crate) fn color([red, green, blue, opacity]: Rgba) -> Color {
    Color::srgba_u8(red, green, blue, opacity)
}

pub(crate) fn faded([red, green, blue, _]: Rgba, opacity: f32) -> Rgba {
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
