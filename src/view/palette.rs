//! Every colour in the window.

/// Red, green and blue in sRGB, and opacity.
pub(crate) type Rgba = [u8; 4];

const fn hex(rgb: u32) -> Rgba {
    (rgb << 8 | 0xff).to_be_bytes()
}

pub(crate) const BACKDROP: Rgba = hex(0x0d1017);
pub(crate) const ARENA: Rgba = hex(0x161b28);
pub(crate) const GRID: Rgba = hex(0x1d2334);
pub(crate) const BORDER: Rgba = hex(0x46506b);
pub(crate) const PANEL: Rgba = hex(0x1b2030);
pub(crate) const CONTROL: Rgba = hex(0x2b3248);
pub(crate) const CONTROL_LIT: Rgba = hex(0x3b4563);
pub(crate) const TEXT: Rgba = hex(0xe4e8f2);
pub(crate) const FAINT_TEXT: Rgba = hex(0x97a1ba);
pub(crate) const ACCENT: Rgba = hex(0x7cc4ff);
pub(crate) const SELECTED: Rgba = hex(0x2d5f8f);
pub(crate) const WARNING: Rgba = hex(0xffd166);

pub(crate) const WALL: Rgba = hex(0xaab4cc);
pub(crate) const TRAMPOLINE: Rgba = hex(0xff8fa3);
pub(crate) const SPRING: Rgba = hex(0x5fe0c8);
pub(crate) const DAMPER: Rgba = hex(0xb69cff);
pub(crate) const ROUGH: Rgba = hex(0xe0a96d);

pub(crate) const VELOCITY: Rgba = hex(0x7cc4ff);
pub(crate) const ACCELERATION: Rgba = hex(0xffa45c);
pub(crate) const CONE: Rgba = hex(0x5fe07f);
pub(crate) const REVERSAL: Rgba = hex(0xff6b7a);

/// Bodies with no colour of their own take these in turn.
pub(crate) const BODIES: [Rgba; 6] =
    [hex(0xff8fa3), hex(0x7cc4ff), hex(0x5fe0c8), hex(0xb69cff), hex(0xffa45c), hex(0xf2e9d8)];

const SPEEDS: [Rgba; 5] =
    [hex(0x3a4fd0), hex(0x49b6ff), hex(0xc58cff), hex(0xff8fa3), hex(0xffe9a8)];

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
    std::array::from_fn(|step| {
        let place = step * (SPEEDS.len() - 1);
        blend(SPEEDS[place / 256], SPEEDS[place / 256 + 1], (place % 256) as f32 / 256.0)
    })
}
