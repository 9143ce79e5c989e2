//! Sends the canvas to the GPU. It uses only vertex and uniform buffers, as WebGL2 requires.

use bevy::{
    core_pipeline::{Core2d, Core2dSystems, core_2d::main_transparent_pass_2d},
    mesh::VertexBufferLayout,
    prelude::*,
    render::{
        MainWorld, Render, RenderApp, RenderSystems,
        render_resource::{binding_types::uniform_buffer, *},
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        view::ViewTarget,
    },
};

use super::{
    camera::Viewpoint,
    canvas::{Canvas, Shape},
};

pub(super) fn plugin(app: &mut App) {
    let source = Shader::from_wgsl(include_str!("../../assets/shaders/shapes.wgsl"), "shapes.wgsl");
    let shader = app.world_mut().resource_mut::<Assets<Shader>>().add(source);
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app
        .insert_resource(Frame { shader, ..default() })
        .add_systems(ExtractSchedule, take_canvas)
        .add_systems(Render, upload.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(Core2d, draw.after(main_transparent_pass_2d).in_set(Core2dSystems::MainPass));
}

#[derive(Resource, Default)]
struct Frame {
    shader: Handle<Shader>,
    shapes: Vec<Shape>,
    count: usize,
    viewport: Rect,
    pixels_per_point: f32,
    instances: Option<Buffer>,
    /// The target's width and height in points, then pixels per point.
    screen: UniformBuffer<Vec4>,
    bind_group: Option<BindGroup>,
    pipeline: Option<(TextureFormat, CachedRenderPipelineId)>,
}

fn take_canvas(mut main: ResMut<MainWorld>, mut frame: ResMut<Frame>) {
    frame.count = main.resource_mut::<Canvas>().swap_shapes(&mut frame.shapes);
    let view = main.resource::<Viewpoint>();
    (frame.viewport, frame.pixels_per_point) = (view.viewport, view.pixels_per_point);
}

fn upload(
    mut frame: ResMut<Frame>,
    target: Single<&ViewTarget>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    pipelines: Res<PipelineCache>,
) {
    let frame = &mut *frame;
    let most = device.limits().max_buffer_size;
    frame.count = frame.count.min((most / size_of::<Shape>() as u64) as usize);
    let bytes: &[u8] = bytemuck::cast_slice(&frame.shapes[..frame.count]);
    frame.instances.take_if(|buffer| buffer.size() < bytes.len() as u64);
    let instances = frame.instances.get_or_insert_with(|| {
        device.create_buffer(&BufferDescriptor {
            label: Some("shapes"),
            size: (bytes.len() as u64 + 1).next_power_of_two().max(4096).min(most),
            usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    });
    queue.write_buffer(instances, 0, bytes);

    let points = pixels(&target).as_vec2() / frame.pixels_per_point;
    frame.screen.set(Vec4::new(points.x, points.y, frame.pixels_per_point, 0.0));
    frame.screen.write_buffer(&device, &queue);
    frame.bind_group.get_or_insert_with(|| {
        let layout = pipelines.get_bind_group_layout(&screen_layout());
        device.create_bind_group("screen", &layout, &BindGroupEntries::single(&frame.screen))
    });

    let format = target.main_texture_format();
    if frame.pipeline.is_none_or(|(known, _)| known != format) {
        let descriptor = pipeline(&frame.shader, format);
        frame.pipeline = Some((format, pipelines.queue_render_pipeline(descriptor)));
    }
}

fn pixels(target: &ViewTarget) -> UVec2 {
    UVec2::new(target.main_texture().width(), target.main_texture().height())
}

fn screen_layout() -> BindGroupLayoutDescriptor {
    let screen = uniform_buffer::<Vec4>(false);
    BindGroupLayoutDescriptor::new(
        "screen",
        &BindGroupLayoutEntries::single(ShaderStages::VERTEX, screen),
    )
}

fn pipeline(shader: &Handle<Shader>, format: TextureFormat) -> RenderPipelineDescriptor {
    use VertexFormat::{Float32x3, Float32x4, Uint32, Unorm8x4};
    let shape = [Float32x4, Float32x3, Unorm8x4, Uint32];
    let blend = Some(BlendState::ALPHA_BLENDING);
    RenderPipelineDescriptor {
        label: Some("shapes".into()),
        layout: vec![screen_layout()],
        vertex: VertexState {
            shader: shader.clone(),
            buffers: vec![VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, shape)],
            ..default()
        },
        primitive: PrimitiveState { topology: PrimitiveTopology::TriangleStrip, ..default() },
        fragment: Some(FragmentState {
            shader: shader.clone(),
            targets: vec![Some(ColorTargetState { format, blend, write_mask: ColorWrites::COLOR })],
            ..default()
        }),
        ..default()
    }
}

fn draw(
    target: ViewQuery<&ViewTarget>,
    frame: Res<Frame>,
    pipelines: Res<PipelineCache>,
    mut context: RenderContext,
) {
    let target = target.into_inner();
    let pipeline = frame.pipeline.and_then(|(_, id)| pipelines.get_render_pipeline(id));
    let (Some(pipeline), Some(instances), Some(bind_group)) =
        (pipeline, &frame.instances, &frame.bind_group)
    else {
        return;
    };
    // The viewport is a frame old, so after a resize it can reach past the target.
    let [min, max] = [frame.viewport.min.floor(), frame.viewport.max.ceil()]
        .map(|corner| (corner * frame.pixels_per_point).ceil().as_uvec2().min(pixels(target)));
    if max.cmple(min).any() {
        return;
    }
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("shapes"),
        color_attachments: &[Some(target.get_color_attachment())],
        ..default()
    });
    pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, bind_group, &[]);
    pass.set_vertex_buffer(0, instances.slice(..));
    pass.draw(0..4, 0..frame.count as u32);
}
