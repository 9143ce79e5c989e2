//! Touch input on sliders and fields, and the wording of hints for touch.

use bevy_egui::egui::{self, PointerButton, Response, Ui, style::ScrollAnimation};

use crate::app::{files::host, language::Phrase, tools::typing::needs_browser_prompt};

/// A finger must move this many points before it counts as sliding or scrolling.
const DECIDING_DISTANCE: f32 = 10.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Swipe {
    #[default]
    Undecided,
    Sliding,
    Scrolling,
}

/// Whether words should name gestures, and not keys or buttons.
pub(crate) fn is_in_use(context: &egui::Context) -> bool {
    super::is_phone(context) || context.input(|input| input.has_touch_screen())
}

/// The touch wording of `phrase`, if it has one and touch is in use.
pub(crate) fn wording(context: &egui::Context, phrase: Phrase) -> Option<String> {
    phrase.for_touch().filter(|_| is_in_use(context))
}

/// The fraction along `slider` of a tap that began and ended within this frame, as a trackpad's tap
/// can. egui's sliders miss such a tap.
pub(crate) fn quick_tap(ui: &Ui, slider: &Response) -> Option<f64> {
    let place = |events: &[egui::Event], is_press: bool| {
        events.iter().find_map(|event| match *event {
            egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                (pressed == is_press && slider.interact_rect.contains(pos)).then_some(pos)
            }
            _ => None,
        })
    };
    let at = ui.input(|input| place(&input.events, true).and(place(&input.events, false)))?;
    // The handle's centre stops short of the ends by its radius.
    let rail = slider.rect.x_range().shrink(slider.rect.height() / 2.5);
    (slider.enabled() && slider.contains_pointer())
        .then(|| egui::remap_clamp(at.x, rail, 0.0..=1.0).into())
}

/// Whether `slider` must ignore the finger on it. A vertical swipe scrolls `ui` instead.
pub(crate) fn is_scrolling(ui: &Ui, slider: &Response) -> bool {
    let known = ui.data_mut(|data| data.remove_temp::<Swipe>(slider.id));
    let origin = ui.input(|input| input.pointer.press_origin().filter(|_| input.any_touches()));
    let held =
        origin.zip(slider.interact_pointer_pos()).filter(|_| slider.is_pointer_button_down_on());
    // A finger that lifts undecided has tapped, which sets the slider.
    let Some((origin, at)) = held else { return known == Some(Swipe::Scrolling) };
    let swipe = match (known.unwrap_or_default(), (at - origin).abs()) {
        (Swipe::Undecided, travel) if travel.length() > DECIDING_DISTANCE => {
            if travel.x > travel.y { Swipe::Sliding } else { Swipe::Scrolling }
        }
        (swipe, _) => swipe,
    };
    ui.data_mut(|data| data.insert_temp(slider.id, swipe));
    if swipe == Swipe::Scrolling {
        let delta = egui::vec2(0.0, slider.drag_delta().y);
        ui.scroll_with_delta_animation(delta, ScrollAnimation::none());
    }
    swipe != Swipe::Sliding
}

/// Asks for the text in the browser's own dialog, if a finger has just tapped `field`.
pub(crate) fn typed_after_tap(
    field: &Response,
    name: Phrase,
    text: impl FnOnce() -> String,
) -> Option<String> {
    if !field.clicked() || !needs_browser_prompt(&field.ctx) {
        return None;
    }
    field.surrender_focus();
    host::prompt(&name.text(), &text())
}
