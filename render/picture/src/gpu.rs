//! The adapter and its device.

use std::sync::{Arc, OnceLock, mpsc};

use image::RgbaImage;

use crate::{Error, Quality};

#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Why the device can no longer be used.
    loss: Arc<OnceLock<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AdapterFacts {
    pub name: String,
    pub backend: String,
    pub driver: String,
    pub software: bool,
    /// The level that suits it.
    pub quality: Quality,
}

impl Gpu {
    /// `WGPU_BACKEND` may name the backend to use.
    pub fn instance() -> wgpu::Instance {
        let plain = wgpu::InstanceDescriptor::new_without_display_handle();
        wgpu::Instance::new(
            wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..plain }.with_env(),
        )
    }

    pub fn headless() -> Result<Gpu, Error> {
        Gpu::open(Gpu::instance(), None)
    }

    pub fn open(instance: wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Gpu, Error> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| Error::NoAdapter)?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        // Software and integrated graphics take their blocks out of the program's own memory.
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits,
            memory_hints,
            ..Default::default()
        });
        let (device, queue) =
            pollster::block_on(request).map_err(|error| Error::Device(error.to_string()))?;

        // By default wgpu panics on an error, which would take the session down with the picture.
        let loss = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (loss.clone(), loss.clone());
        device.set_device_lost_callback(move |reason, message| {
            drop(on_loss.set(format!("{reason:?} {message}")))
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        Ok(Gpu { instance, adapter, device, queue, loss })
    }

    /// Once it is, open another and give that to [`crate::Renderer::rebuild`].
    pub fn is_lost(&self) -> bool {
        self.loss().is_some()
    }

    pub fn loss(&self) -> Option<&str> {
        // A loss is only noticed when the device is polled.
        let _ = self.device.poll(wgpu::PollType::Poll);
        self.loss.get().map(String::as_str)
    }

    pub fn facts(&self) -> AdapterFacts {
        let info = self.adapter.get_info();
        AdapterFacts {
            backend: format!("{:?}", info.backend),
            driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            software: info.device_type == wgpu::DeviceType::Cpu,
            quality: match info.device_type {
                wgpu::DeviceType::Cpu => Quality::Low,
                wgpu::DeviceType::DiscreteGpu => Quality::High,
                _ => Quality::Medium,
            },
            name: info.name,
        }
    }

    /// An `Rgba8Unorm` texture to draw on and then [`Gpu::read`].
    pub fn canvas(&self, size: [u32; 2]) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        self.device.create_texture(&crate::textures::descriptor(
            self.fitted(size),
            crate::pipelines::COLOUR,
            usage,
        ))
    }

    /// Waits until all that was submitted has been drawn.
    pub fn finish(&self) -> Result<(), Error> {
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        match self.loss.get() {
            Some(cause) => Err(Error::Lost(cause.clone())),
            None => waited.map(drop).map_err(|error| Error::Lost(error.to_string())),
        }
    }

    pub fn read(&self, texture: &wgpu::Texture) -> Result<RgbaImage, Error> {
        let (width, height) = (texture.width(), texture.height());
        let row_bytes = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.finish()?;
        let lost = |error: &dyn std::error::Error| Error::Lost(error.to_string());
        mapped.recv().map_err(|error| lost(&error))?.map_err(|error| lost(&error))?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| lost(&error))?;
        let mut picture = RgbaImage::new(width, height);
        for (row, padded) in
            picture.chunks_exact_mut(width as usize * 4).zip(bytes.chunks(row_bytes as usize))
        {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(picture)
    }

    /// The nearest size that a texture can have.
    pub(crate) fn fitted(&self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side.clamp(1, self.device.limits().max_texture_dimension_2d))
    }
}

impl std::fmt::Display for AdapterFacts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let how = if self.software { "in software" } else { "on the GPU" };
        write!(f, "{} through {}, {how}; quality {}", self.name, self.backend, self.quality)
    }
}
