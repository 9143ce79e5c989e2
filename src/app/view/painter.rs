//! Draws shapes on the GPU, for the window and for pictures alike. It uses only vertex and uniform
//! buffers, as WebGL2 requires.

use std::ops::Range;

use bevy::prelude::*;
use wgpu::{Buffer, BufferUsages, Device, Queue, TextureFormat};

use super::canvas::{Form, Shape};

/// These forms cover much of the screen, so each also has a pipeline of its own. That is many times
/// quicker for a software renderer than the one for all forms.
const LARGE_FORMS: [Form; 5] = [Form::Disc, Form::Rectangle, Form::Arc, Form::Glow, Form::Triangle];
/// A shape is large if its width and height add up to this many pixels.
const LARGE_PIXELS: f32 = 160.0;
/// Past this many draw calls, one more takes all the shapes that are left.
const MOST_CALLS: usize = 256;
/// A large arc is drawn on a ring with this many sides, since a quad would be mostly empty.
const RING_SIDES: u32 = 32;

pub(crate) struct Painter {
    pub format: TextureFormat,
    /// There is one pipeline for each large form, and then the one for all forms.
    pipelines: Vec<Pipeline>,
    /// The target's width and height in points, then pixels per point.
    screen: Buffer,
    instances: Buffer,
    /// Each draw call's pipeline and instances.
    calls: Vec<(usize, Range<u32>)>,
}

struct Pipeline {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
    vertices: u32,
}

impl Painter {
    pub fn new(device: &Device, format: TextureFormat) -> Self {
        let module =
            device.create_shader_module(wgpu::include_wgsl!("../../../assets/shaders/shapes.wgsl"));
        let screen = buffer(device, BufferUsages::UNIFORM, size_of::<Vec4>() as u64);
        let forms = LARGE_FORMS.into_iter().map(Some).chain([None]);
        let pipelines =
            forms.map(|form| Pipeline::new(device, &module, format, &screen, form)).collect();
        let instances = buffer(device, BufferUsages::VERTEX, 4096);
        Self { format, pipelines, screen, instances, calls: Vec::new() }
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
        let shapes =
            &shapes[..(shapes.len() as u64).min(most / size_of::<Shape>() as u64) as usize];
        plan_calls(shapes, pixels_per_point, &mut self.calls);
        let bytes: &[u8] = bytemuck::cast_slice(shapes);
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
        pass.set_vertex_buffer(0, self.instances.slice(..));
        for (number, instances) in &self.calls {
            let Pipeline { pipeline, bind_group, vertices } = &self.pipelines[*number];
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bind_group, &[]);
            pass.draw(0..*vertices, instances.clone());
        }
    }
}

/// Cuts the shapes into runs that share a pipeline. They keep their order.
fn plan_calls(shapes: &[Shape], pixels_per_point: f32, calls: &mut Vec<(usize, Range<u32>)>) {
    let (general, least) = (LARGE_FORMS.len(), 0.5 * LARGE_PIXELS / pixels_per_point);
    let pipeline = |shape: &Shape| {
        let is_large = shape.half_size[0].abs() + shape.half_size[1].abs() >= least;
        let own = || LARGE_FORMS.iter().position(|&form| form as u32 == shape.form);
        is_large.then(own).flatten().unwrap_or(general)
    };
    calls.clear();
    let mut start = 0;
    while let Some(first) = shapes.get(start) {
        let (number, rest) = (pipeline(first), &shapes[start..]);
        let (number, count) = match calls.len() < MOST_CALLS {
            true => (number, rest.iter().take_while(|shape| pipeline(shape) == number).count()),
            false => (general, rest.len()),
        };
        calls.push((number, start as u32..(start + count) as u32));
        start += count;
    }
}

fn buffer(device: &Device, usage: BufferUsages, size: u64) -> Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    device.create_buffer(&descriptor)
}

impl Pipeline {
    /// With no `form`, it draws all of them.
    fn new(
        device: &Device,
        module: &wgpu::ShaderModule,
        format: TextureFormat,
        screen: &Buffer,
        form: Option<Form>,
    ) -> Self {
        let sides = if form == Some(Form::Arc) { RING_SIDES } else { 0 };
        let only_form = form.map(|form| ("ONLY_FORM", f64::from(form as u32)));
        let constants =
            &Vec::from_iter(only_form.into_iter().chain([("RING_SIDES", sides.into())]));
        let compilation_options = || wgpu::PipelineCompilationOptions { constants, ..default() };
        let shape = wgpu::VertexBufferLayout {
            array_stride: size_of::<Shape>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Unorm8x4, 3 => Uint32],
        };
        let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
        let target = wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::COLOR };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("shapes"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: compilation_options(),
                buffers: &[shape],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..default()
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: compilation_options(),
                targets: &[Some(target)],
            }),
            depth_stencil: None,
            multisample: default(),
            multiview_mask: None,
            cache: None,
        });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("screen"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: screen.as_entire_binding() }],
        });
        Self { pipeline, bind_group, vertices: 2 * sides.max(1) + 2 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_cover_every_shape_in_order_and_are_few() {
        let shape = |form, half: f32| Shape::new(form, Vec2::ZERO, Vec2::splat(half), [0; 4]);
        let (small, large, ball) =
            (shape(Form::Disc, 5.0), shape(Form::Disc, 99.0), shape(Form::Ball, 99.0));
        let mut calls = Vec::new();
        plan_calls(&[large, large, small, ball, shape(Form::Glow, 99.0)], 1.0, &mut calls);
        assert_eq!(calls, [(0, 0..2), (5, 2..4), (3, 4..5)]);
        plan_calls(&[large, small].repeat(1000), 1.0, &mut calls);
        assert_eq!(calls[MOST_CALLS..], [(5, MOST_CALLS as u32..2000)]);
    }
}
