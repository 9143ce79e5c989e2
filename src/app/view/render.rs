//! Paints the canvas in Bevy's render pass.

use bevy::{
    core_pipeline::{Core2d, Core2dSystems, core_2d::main_transparent_pass_2d},
    prelude::*,
    render::{
        MainWorld, Render, RenderApp, RenderSystems,
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        view::ViewTarget,
    },
};

use super::{
    camera::Viewpoint,
    canvas::{Canvas, Shape},
    painter::Painter,
    palette::{self, colors},
};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, |mut clear: ResMut<ClearColor>| {
        clear.0 = palette::color(colors().arena)
    });
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app
        .init_resource::<Frame>()
        .add_systems(ExtractSchedule, take_canvas)
        .add_systems(Render, upload.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(Core2d, draw.after(main_transparent_pass_2d).in_set(Core2dSystems::MainPass));
}

pub(crate) fn camera() -> impl Bundle {
    // The shader smooths edges, at a fraction of multisampling's cost.
    (Camera2d, Msaa::Off)
}

#[derive(Resource, Default)]
struct Frame {
    shapes: Vec<Shape>,
    count: usize,
    viewport: Rect,
    pixels_per_point: f32,
    painter: Option<Painter>,
}

fn take_canvas(mut main: ResMut<MainWorld>, mut frame: ResMut<Frame>) {
    frame.count = main.resource_mut::<Canvas>().swap_shapes(&mut frame.shapes);
    let view = main.resource::<Viewpoint>();
    (frame.viewport, frame.pixels_per_point) = (view.viewport, view.pixels_per_point);
}

fn upload(
    mut frame: ResMut<Frame>,
    target: Single<&ViewTarget>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let (frame, device, format) = (&mut *frame, device.wgpu_device(), target.main_texture_format());
    frame.painter.take_if(|painter| painter.format != format);
    let painter = frame.painter.get_or_insert_with(|| Painter::new(device, format));
    let shapes = &frame.shapes[..frame.count];
    painter.upload(device, &queue, shapes, pixels(&target), frame.pixels_per_point);
}

fn pixels(target: &ViewTarget) -> UVec2 {
    UVec2::new(target.main_texture().width(), target.main_texture().height())
}

fn draw(target: ViewQuery<&ViewTarget>, frame: Res<Frame>, mut context: RenderContext) {
    let target = target.into_inner();
    // The viewport is a frame old, so after a resize it can reach past the target.
    let [min, max] = [frame.viewport.min.floor(), frame.viewport.max.ceil()]
        .map(|corner| (corner * frame.pixels_per_point).ceil().as_uvec2().min(pixels(target)));
    if let Some(painter) = frame.painter.as_ref().filter(|_| min.cmplt(max).all()) {
        painter.draw(context.command_encoder(), target.get_color_attachment(), URect { min, max });
    }
}
