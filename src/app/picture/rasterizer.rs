//! Draws a [`DrawList`] to a texture, and reads its pixels back.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

use bevy::{
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};
use wgpu::{BufferUsages, CommandEncoder, Device, PollType, Queue, TextureFormat, TextureUsages};

use super::{
    Picture, PictureError,
    draw_list::DrawList,
    text::{Text, TextRenderer},
};
use crate::app::view::{
    painter::Painter,
    palette::{self, Rgba},
};

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// Each picture comes back with a `Tag` of the caller's, in the order that they were started.
pub(crate) struct Rasterizer<Tag> {
    device: Device,
    queue: Queue,
    painter: Painter,
    text: TextRenderer,
    pending: VecDeque<(Readback, Tag)>,
    /// The next picture reuses these if it has their size.
    texture: Option<wgpu::Texture>,
    spare_buffer: Option<wgpu::Buffer>,
}

/// A picture that the GPU is still making. A browser hands it over only between frames.
struct Readback {
    size: UVec2,
    buffer: wgpu::Buffer,
    /// The flag is set once the buffer can be read, or never will be.
    is_readable: Arc<OnceLock<bool>>,
    texts: Vec<Text>,
}

impl<Tag> Rasterizer<Tag> {
    pub fn new(device: Device, queue: Queue) -> Self {
        let painter = Painter::new(&device, FORMAT);
        Self {
            painter,
            text: default(),
            pending: default(),
            texture: None,
            spare_buffer: None,
            device,
            queue,
        }
    }

    /// Uses the window's own device.
    pub fn of(device: &RenderDevice, queue: &RenderQueue) -> Self {
        Self::new(device.wgpu_device().clone(), wgpu::Queue::clone(queue))
    }

    /// A picture with labels must come back before the next starts, as they share a font atlas.
    pub fn start(&mut self, mut list: DrawList, tag: Tag) {
        list.framing = list.framing.no_larger_than(self.device.limits().max_texture_dimension_2d);
        let size = list.framing.pixels();
        let texts = self.text.lay_out(&mut list);
        for shape in &mut list.shapes {
            shape.center = (Vec2::from(shape.center) - list.framing.area.min).into();
        }
        let (device, queue) = (&self.device, &self.queue);
        self.painter.upload(device, queue, &list.shapes, size, list.framing.pixels_per_point);

        let fitting = self.texture.take().filter(|it| [it.width(), it.height()] == size.to_array());
        let texture = fitting.unwrap_or_else(|| self.new_texture(size));
        let background = wgpu::LoadOp::Clear(palette::color(list.background).to_linear().into());
        let target = wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: background, store: wgpu::StoreOp::Store },
        };
        let mut encoder = self.device.create_command_encoder(&default());
        self.painter.draw(&mut encoder, target, URect { min: UVec2::ZERO, max: size });
        let buffer = self.copy_out(&mut encoder, &texture);
        self.queue.submit([encoder.finish()]);
        self.texture = Some(texture);
        let is_readable = Arc::new(OnceLock::new());
        let outcome = is_readable.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |mapped| _ = outcome.set(mapped.is_ok()));
        self.pending.push_back((Readback { size, buffer, is_readable, texts }, tag));
    }

    pub fn is_busy(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Returns the oldest picture, if it is ready. `PollType::Wait` blocks, except in a browser.
    pub fn poll(&mut self, poll: PollType) -> Option<Result<(Picture, Tag), PictureError>> {
        let poll = if cfg!(target_family = "wasm") { PollType::Poll } else { poll };
        let (Readback { size, buffer, is_readable, texts }, tag) =
            self.pending.pop_front_if(|(it, _)| {
                self.device.poll(poll).is_err() || it.is_readable.get().is_some()
            })?;
        if is_readable.get() != Some(&true) {
            return Some(Err(PictureError::Lost));
        }
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for row in buffer.get_mapped_range(..).chunks(row_bytes(size.x) as usize) {
            pixels.extend_from_slice(&row.as_chunks().0[..size.x as usize]);
        }
        buffer.unmap();
        self.spare_buffer = Some(buffer);
        let mut picture = Picture { size, pixels };
        self.text.write(&texts, &mut picture);
        Some(Ok((picture, tag)))
    }

    fn new_texture(&self, size: UVec2) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("picture"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        })
    }

    fn copy_out(&mut self, encoder: &mut CommandEncoder, texture: &wgpu::Texture) -> wgpu::Buffer {
        let row = row_bytes(texture.width());
        let size = u64::from(row) * u64::from(texture.height());
        let fitting = self.spare_buffer.take().filter(|buffer| buffer.size() == size);
        let buffer = fitting.unwrap_or_else(|| {
            self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("picture"),
                size,
                usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
                mapped_at_creation: false,
            })
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        buffer
    }
}

fn row_bytes(width: u32) -> u32 {
    (width * size_of::<Rgba>() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
