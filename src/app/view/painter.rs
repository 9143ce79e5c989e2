//! Draws shapes on the GPU, for the window and for pictures alike. It uses only vertex and uniform
//! buffers, as WebGL2 requires.

use bevy::prelude::*;
use wgpu::{Buffer, BufferUsages, Device, Queue, TextureFormat};

use super::canvas::Shape;

pub(crate) struct Painter {
    pub format: TextureFormat,
    pipeline: wgpu::RenderPipeline,
    /// The target's width and height in points, then pixels per point.
    screen: Buffer,
    bind_group: wgpu::BindGroup,
    instances: Buffer,
    count: u32,
}

impl Painter {
    pub fn new(device: &Device, format: TextureFormat) -> Self {
        let pipeline = pipeline(device, format);
        let screen = buffer(device, BufferUsages::UNIFORM, size_of::<Vec4>() as u64);
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("screen"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: screen.as_entire_binding() }],
        });
        let instances = buffer(device, BufferUsages::VERTEX, 4096);
        Self { format, pipeline, screen, bind_group, instances, count: 0 }
    }

    /// Uploads the shapes to draw next, on a target of this many `pixels`.
    pub fn upload(
        &mut self,
        device: &Device,
        queue: &Queue,
        shapes: &[Shape],
        pixels: UVec2,
        pixels_per_point: f32,
    ) {
        let most = device.limits().max_buffer_size;
        self.count = (shapes.len() as u64).min(most / size_of::<Shape>() as u64) as u32;
        let bytes: &[u8] = bytemuck::cast_slice(&shapes[..self.count as usize]);
        if self.instances.size() < bytes.len() as u64 {
            let size = (bytes.len() as u64).next_power_of_two().min(most);
            self.instances = buffer(device, BufferUsages::VERTEX, size);
        }
        queue.write_buffer(&self.instances, 0, bytes);
        let points = pixels.as_vec2() / pixels_per_point;
        let screen = [points.x, points.y, pixels_per_point, 0.0];
        queue.write_buffer(&self.screen, 0, bytemuck::bytes_of(&screen));
    }

    /// Draws the uploaded shapes within `area` of the target, in pixels.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: wgpu::RenderPassColorAttachment,
        area: URect,
    ) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shapes"),
            color_attachments: &[Some(target)],
            ..default()
        });
        pass.set_scissor_rect(area.min.x, area.min.y, area.width(), area.height());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.draw(0..4, 0..self.count);
    }
}

fn buffer(device: &Device, usage: BufferUsages, size: u64) -> Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    device.create_buffer(&descriptor)
}

fn pipeline(device: &Device, format: TextureFormat) -> wgpu::RenderPipeline {
    let module =
        &device.create_shader_module(wgpu::include_wgsl!("../../../assets/shaders/shapes.wgsl"));
    let shape = wgpu::VertexBufferLayout {
        array_stride: size_of::<Shape>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Unorm8x4, 3 => Uint32],
    };
    let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
    let target = wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::COLOR };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("shapes"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: default(),
            buffers: &[shape],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..default()
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: default(),
            targets: &[Some(target)],
        }),
        depth_stencil: None,
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}
