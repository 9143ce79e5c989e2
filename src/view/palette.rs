//! Every colour in the window.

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
    pub velocity: Rgba,
    pub acceleration: Rgba,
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
    velocity: hex(0x7cc4ff),
    acceleration: hex(0xffa45c),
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

#[inline]
pub(crate) fn colors() -> &'static Palette {
    &DARK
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
