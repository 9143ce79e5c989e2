//! Text over the world: labels, the scene's description, the hint, and notices.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, FontId},
};

use super::{
    game::GameHelp,
    theme::color32,
    title, touch,
    tour::{self, Tour},
    widgets::take_rejection,
    world_rect,
};
use crate::app::{
    files::Document,
    language::{Phrase, tr},
    mode::Mode,
    session::{Notices, Tone, trace},
    tools::{Toolbox, dispatch::UiState},
    view::{
        camera::Viewpoint,
        canvas::Canvas,
        labels::Label,
        palette::{Rgba, colors, faded},
    },
};
use crate::physics::WorldSettings;
use crate::scene::Presentation;

pub(super) fn show(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    canvas: Res<Canvas>,
    ui_state: Res<UiState>,
    shown: Res<Presentation>,
    settings: Res<WorldSettings>,
    document: Res<Document>,
    toolbox: Res<Toolbox>,
    mode: Res<State<Mode>>,
    tour: Res<Tour>,
    game_help: Res<GameHelp>,
    mut notices: ResMut<Notices>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let position = |point: Vec2| egui::pos2(point.x, point.y);
    let viewport = world_rect(&view);
    let corner = |sign: f64| position(view.lens.screen(settings.size * 0.5 * sign));
    trace::layout(context, "arena", egui::Rect::from_two_pos(corner(-1.0), corner(1.0)));
    let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(viewport);

    for label in &canvas.labels {
        let font = FontId::proportional(label.size);
        let text = painter.layout_no_wrap(label.text.clone(), font, color32(label.color));
        if let Some(place) = label.place(Vec2::new(text.size().x, text.size().y), view.viewport) {
            let plate = [place.min - Label::PADDING, place.max + Label::PADDING].map(position);
            painter.rect_filled(
                plate.into(),
                Label::ROUNDING,
                color32(label.background(colors().arena)),
            );
            painter.galley(position(place.min), text, color32(label.color));
        }
    }

    // In a narrow window, a caption takes two lines of smaller letters.
    let line = |text: &str, y: f32, color: Rgba| {
        let room = (viewport.width() - 16.0).max(1.0);
        let mut galley =
            painter.layout_no_wrap(text.to_owned(), FontId::proportional(14.0), color32(color));
        if galley.size().x > room {
            let font = FontId::proportional(11.5);
            let mut job =
                egui::text::LayoutJob::simple(text.to_owned(), font, color32(color), room);
            job.wrap.max_rows = 2;
            galley = painter.layout_job(job);
        }
        let rect =
            Align2::CENTER_CENTER.anchor_size(egui::pos2(viewport.center().x, y), galley.size());
        // The text needs a background, because a zoomed world lies under it.
        if !text.is_empty() {
            let plate = color32(faded(colors().backdrop, 0.85));
            painter.rect_filled(rect.expand2(egui::vec2(6.0, 1.0)), 4.0, plate);
            painter.galley(rect.min, galley, color32(color));
        }
    };
    line(&title::shown(&document, &shown.title).description, viewport.top() + 16.0, colors().text);
    let for_touch = |phrase: Phrase| touch::wording(context, phrase);
    let hint = if *mode == Mode::Play {
        let how = game_help.instruction;
        how.map(|how| for_touch(how).unwrap_or_else(|| how.text())).unwrap_or_default()
    } else if ui_state.is_panel_hidden {
        tr!("hint-panel")
    } else if tour.step(&document).is_some() && tour::has_room(context, &view) {
        String::new()
    } else {
        for_touch(toolbox.tool.name()).unwrap_or_else(|| toolbox.tool.name().tip())
    };
    line(&hint, viewport.bottom() - 15.0, colors().faint_text);
    if let Some(rejection) = take_rejection(context) {
        notices.tell(Tone::Warning, rejection);
    }
    notice(context, viewport, &mut notices);
    Ok(())
}

fn notice(context: &egui::Context, viewport: egui::Rect, notices: &mut Notices) {
    if notices.shown.is_none() && notices.alerts.is_empty() {
        return;
    }
    let has_error = notices.shown.as_ref().is_some_and(|notice| notice.tone == Tone::Error);
    let stays = has_error || !notices.alerts.is_empty();
    let area = egui::Area::new("notice".into())
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(viewport.center_top() + egui::vec2(0.0, 44.0))
        .interactable(stays);
    let contents = |ui: &mut egui::Ui| {
        ui.set_max_width((viewport.width() - 60.0).clamp(100.0, 560.0));
        for alert in &notices.alerts {
            ui.colored_label(color32(colors().warning), alert);
        }
        if let Some(notice) = &notices.shown {
            let color = if notice.tone == Tone::News { colors().text } else { colors().warning };
            ui.colored_label(color32(color), &notice.text);
            notice.news.as_ref().map(|news| ui.label(news));
        }
        stays && ui.button(tr!("dismiss")).clicked()
    };
    let frame = |ui: &mut egui::Ui| {
        egui::Frame::popup(ui.style()).inner_margin(10).show(ui, contents).inner
    };
    if area.show(context, frame).inner {
        *notices = default();
    }
}
