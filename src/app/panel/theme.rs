//! Styles egui with the game's palette.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiContexts,
    egui::{self, Color32, CornerRadius, FontId, Stroke, TextStyle},
};

use super::{is_phone, scale::usable_scale};
use crate::app::{
    files::preferences::Preferences,
    view::palette::{self, Rgba, colors},
};

/// The minimum size of a control on a phone, in points.
pub(super) const FINGER: f32 = 44.0;

/// The fonts of formulas.
pub(super) const MATH_UPRIGHT: &str = "math-upright";
pub(super) const MATH_ITALIC: &str = "math-italic";
/// Their letters are small, so a formula in a line of text is this many times the text's size.
pub(super) const MATH_SIZE: f32 = 1.15;

pub(crate) fn color32([red, green, blue, opacity]: Rgba) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}

pub(crate) fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    let faces: [(&str, &[u8]); 2] = [
        (MATH_UPRIGHT, include_bytes!("../../../assets/fonts/KaTeX_Main-Regular.ttf")),
        (MATH_ITALIC, include_bytes!("../../../assets/fonts/KaTeX_Math-Italic.ttf")),
    ];
    // Each of the three falls back on the others.
    let text = fonts.families.entry(egui::FontFamily::Proportional).or_default();
    let (usual, math) = (text.clone(), faces.map(|(name, _)| name.to_owned()));
    text.extend(math.clone());
    for ((name, face), other) in faces.into_iter().zip(math.into_iter().rev()) {
        fonts.font_data.insert(name.to_owned(), egui::FontData::from_static(face).into());
        fonts.families.insert(family(name), [&[name.to_owned(), other][..], &usual].concat());
    }
    fonts
}

pub(super) fn family(name: &str) -> egui::FontFamily {
    egui::FontFamily::Name(name.into())
}

/// Fonts take effect in the pass after they are set, and the first pass may already need them all.
pub(super) fn install_fonts(mut contexts: Query<&mut EguiContext, Added<EguiContext>>) {
    contexts.iter_mut().for_each(|mut context| context.get_mut().set_fonts(fonts()));
}

/// Everything that the style depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct StyleKey {
    is_light: bool,
    scale: u16,
    reduces_motion: bool,
    is_phone: bool,
}

pub(super) fn follow_preferences(
    mut contexts: EguiContexts,
    preferences: Res<Preferences>,
    window: Single<&Window>,
    mut applied: Local<Option<StyleKey>>,
) -> Result {
    let scale = usable_scale(preferences.scale, egui::vec2(window.width(), window.height()));
    let context = contexts.ctx_mut()?;
    let Preferences { is_light, reduces_motion, .. } = *preferences;
    let wanted = StyleKey { is_light, scale, reduces_motion, is_phone: is_phone(context) };
    if applied.is_none() {
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            // A slow frame makes a quick tap look long, and a long press means nothing else here.
            options.input_options.max_click_duration = f64::INFINITY;
        });
    }
    if applied.replace(wanted) != Some(wanted) {
        palette::set_light(is_light);
        context.set_theme(egui::Theme::from_dark_mode(!is_light));
        context.set_zoom_factor(f32::from(scale) / 100.0);
        apply_style(context, wanted);
    }
    prepare_digits(context);
    Ok(())
}

/// Caches the digits' glyphs. A new glyph reaches the screen a frame late, which would make
/// changing numbers flicker. Each digit is repeated, because egui caches every subpixel offset.
fn prepare_digits(context: &egui::Context) {
    static DIGITS: LazyLock<String> = LazyLock::new(|| {
        ('0'..='9').flat_map(|digit| [digit, digit, digit, '.'].repeat(4)).collect()
    });
    let [body, small] =
        [TextStyle::Body, TextStyle::Small].map(|it| it.resolve(&context.global_style()));
    let formula = FontId::new((MATH_SIZE * body.size).round(), family(MATH_UPRIGHT));
    for font in [body, small, formula] {
        context.fonts_mut(|fonts| fonts.layout_no_wrap(DIGITS.clone(), font, Color32::WHITE));
    }
}

fn apply_style(context: &egui::Context, StyleKey { reduces_motion, is_phone, .. }: StyleKey) {
    context.global_style_mut(|style| {
        // Bevy blends in linear light, which leaves egui's dark letters on a light ground too thin.
        style.visuals.text_options.color_transfer_function =
            egui::epaint::FontColorTransferFunction::TwoCoverageMinusCoverageSq;
        for (text, size) in
            [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 12.0)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.spacing.button_padding = egui::vec2(if is_phone { 15.0 } else { 7.0 }, 3.0);
        style.spacing.interact_size = egui::vec2(FINGER, if is_phone { FINGER } else { 22.0 });
        style.spacing.icon_width = if is_phone { 20.0 } else { 14.0 };
        style.spacing.indent = style.spacing.icon_width + 4.0;
        style.spacing.slider_rail_height = if is_phone { 8.0 } else { 5.0 };
        let usual = egui::Style::default();
        (style.animation_time, style.scroll_animation) = match reduces_motion {
            true => (0.0, egui::style::ScrollAnimation::none()),
            false => (usual.animation_time, usual.scroll_animation),
        };
        // A menu scrolls once it is taller than this.
        style.spacing.default_area_size.y = 700.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.spacing.scroll.floating_allocated_width = 0.0;
        // A bar is the only sign that there is more, and a finger cannot hover to bring it out.
        style.spacing.scroll.foreground_color = true;
        style.spacing.scroll.floating_width = 3.0;
        style.spacing.scroll.dormant_handle_opacity = 0.4;
        style.interaction.selectable_labels = false;
        apply_palette(&mut style.visuals);
    });
}

fn apply_palette(visuals: &mut egui::Visuals) {
    // A cursor that blinks would keep the window from resting.
    visuals.text_cursor.blink = false;
    visuals.panel_fill = color32(colors().panel);
    visuals.window_fill = color32(colors().panel);
    visuals.window_stroke = Stroke::new(1.0, color32(colors().border));
    visuals.extreme_bg_color = color32(colors().well);
    visuals.text_edit_bg_color = Some(color32(colors().page));
    visuals.faint_bg_color = color32(colors().control);
    visuals.weak_text_color = Some(color32(colors().faint_text));
    visuals.hyperlink_color = color32(colors().accent);
    visuals.warn_fg_color = color32(colors().warning);
    visuals.selection.bg_fill = color32(colors().selected);
    visuals.selection.stroke = Stroke::new(1.0, color32(colors().text));
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, color32(colors().control));
    for (widget, fill) in [
        (&mut widgets.noninteractive, colors().panel),
        (&mut widgets.inactive, colors().control),
        (&mut widgets.hovered, colors().control_lit),
        (&mut widgets.open, colors().control_lit),
        (&mut widgets.active, colors().selected),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (color32(fill), color32(fill));
        widget.fg_stroke.color = color32(colors().text);
        widget.corner_radius = CornerRadius::same(4);
    }
}
