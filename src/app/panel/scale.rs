//! The scales of the user interface.

use bevy_egui::egui;

use super::has_room_for_panel;

pub(super) const SCALES: [u16; 5] = [80, 100, 125, 150, 200];

/// The scale for a window of this size, in percent. A scale that hides the panel could not be
/// undone, so the next smaller scale replaces it.
pub(super) fn usable_scale(wanted: u16, window: egui::Vec2) -> u16 {
    let wanted = wanted.clamp(50, 300);
    let mut scales =
        [wanted].into_iter().chain(SCALES.into_iter().rev().filter(|&scale| scale < wanted));
    let fits = |&scale: &u16| scale <= 100 || has_room_for_panel(window * 100.0 / f32::from(scale));
    scales.find(fits).unwrap_or(wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_scale_hides_the_panel() {
        let on = |width, height| SCALES.map(|scale| usable_scale(scale, egui::vec2(width, height)));
        assert_eq!(on(390.0, 844.0), [80, 100, 125, 125, 125]);
        assert_eq!(on(360.0, 640.0), [80, 100, 100, 100, 100]);
        assert_eq!(on(1280.0, 720.0), SCALES);
    }
}
