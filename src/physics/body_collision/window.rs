//! The stretches of a tick in which neighbours are looked for.
//!
//! Fast bodies in a crowd would each sweep past hundreds of others in a whole tick. Windows only
//! limit the search: they cut no path, and so their number changes no result.

/// A tick has no more windows than this, however fast the bodies.
const MOST: usize = 32;
/// In a window, most bodies travel no more than this many of their radii.
const RADII: f64 = 3.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Window {
    /// The length of the tick, in seconds.
    pub tick: f64,
    number: u32,
    count: u32,
}

impl Window {
    /// The first window for this many `bodies`, of which most travel up to `radii` in a tick.
    pub fn first(tick: f64, bodies: usize, radii: f64) -> Self {
        let count = ((radii / RADII).ceil() as usize).min(bodies / 64).clamp(1, MOST);
        Self { tick, number: 0, count: count as u32 }
    }

    pub fn next(self) -> Option<Self> {
        Some(Self { number: self.number + 1, ..self }).filter(|next| next.number < self.count)
    }

    #[inline]
    pub fn is_whole(self) -> bool {
        self.count == 1
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.tick / f64::from(self.count)
    }

    #[inline]
    pub fn start(self) -> f64 {
        f64::from(self.number) * self.length()
    }

    /// The last window has no end, so that rounding loses no event.
    #[inline]
    pub fn end(self) -> f64 {
        self.next().map_or(f64::INFINITY, Self::start)
    }

    #[inline]
    pub fn holds(self, time: f64) -> bool {
        self.is_whole() || (self.start()..self.end()).contains(&time)
    }
}
