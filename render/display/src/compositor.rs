//! Draws the scene and the overlay into one texture. The window and the video both go through here.

use std::path::Path;
use std::sync::Arc;

use egui::{Pos2, Rect, TextureHandle, TextureOptions, pos2, vec2};
use picture::{Frame, Gpu, Quality, Renderer, Scene, Target};
use vocabulary::{Bundle, Ray, Setting, Stage};

use crate::DisplayError;
use crate::keys::Keys;
use crate::overlay::{self, Face, Figure, Mirror, Pictures, Sheet};

/// The overlay's page is at least this large in points, and is scaled to the picture.
const PAGE: egui::Vec2 = vec2(1000.0, 720.0);

/// What a scene needs from the content. Making it takes a while, and needs no GPU.
pub struct Staging {
    pub scene: Scene,
    pub keys: Keys,
    pub warnings: Vec<String>,
}

pub struct Compositor {
    gpu: Gpu,
    quality: Option<Quality>,
    renderer: Option<Renderer>,
    writer: Writer,
    /// Where a page's choices were drawn, from 0 to 1 across and down.
    choices: Vec<Rect>,
}

/// The overlay's state on one device.
struct Writer {
    context: egui::Context,
    renderer: egui_wgpu::Renderer,
    mirror: Option<(Arc<Mirror>, TextureHandle)>,
    inset: Option<Inset>,
}

/// The scene, drawn small for a page to show.
struct Inset {
    view: wgpu::TextureView,
    id: egui::TextureId,
    size: [u32; 2],
    /// What it shows. A page is drawn again whenever a hand moves, and its scene need not be.
    stage: Option<Stage>,
}

impl Staging {
    pub fn build(bundle: &Bundle, setting: &Setting, folder: Option<&Path>) -> Result<Staging, DisplayError> {
        let scene = Scene::build(setting, bundle, folder)?;
        let (keys, diagnostics) = Keys::read(bundle);
        let key_warnings = diagnostics.iter().map(|diagnostic| diagnostic.one_line(bundle));
        Ok(Staging { warnings: scene.warnings.iter().cloned().chain(key_warnings).collect(), scene, keys })
    }
}

impl Compositor {
    /// With no `quality`, it is chosen from the adapter.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, quality: Option<Quality>) -> Compositor {
        Compositor { writer: Writer::new(&gpu, format), gpu, quality, renderer: None, choices: Vec::new() }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Carries on with a new device in place of a lost one.
    pub fn move_to(&mut self, gpu: Gpu, format: wgpu::TextureFormat) {
        if let Some(renderer) = &mut self.renderer {
            renderer.rebuild(&gpu);
            renderer.set_quality(self.quality.unwrap_or(gpu.facts().quality));
        }
        (self.writer, self.gpu) = (Writer::new(&gpu, format), gpu);
    }

    pub fn set_scene(&mut self, scene: Scene) {
        if let Some(inset) = &mut self.writer.inset {
            inset.stage = None;
        }
        match &mut self.renderer {
            Some(renderer) => renderer.set_scene(scene),
            None => {
                self.renderer =
                    Some(Renderer::new(&self.gpu, scene, self.quality.unwrap_or(self.gpu.facts().quality)))
            }
        }
        // Uploads are held in memory until the next submission, and a hidden window makes none.
        self.gpu.queue.submit([]);
    }

    pub fn draw(&mut self, frame: Option<&Frame>, sheet: &Sheet, texture: &wgpu::Texture) {
        let (view, size) = (texture.create_view(&Default::default()), [texture.width(), texture.height()]);
        let pixels = vec2(size[0] as f32, size[1] as f32);
        let page = pixels / (pixels / PAGE).min_elem();
        let (mut faces, mut skeleton) = (Vec::new(), Vec::new());
        let mut load = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
        if let (Some(renderer), Some(frame)) = (&mut self.renderer, frame) {
            renderer.set_sight(&sheet.overlay.sight);
            match &sheet.overlay.page {
                None => {
                    renderer.draw(frame, Target { view: &view, format: texture.format(), size });
                    faces.extend(
                        frame.later.people.iter().filter_map(|person| face_of(renderer, &person.id, page)),
                    );
                    (skeleton, load) = (renderer.skeleton(), wgpu::LoadOp::Load);
                }
                Some(page) if page.figure == Some(Figure::Scene) => {
                    self.writer.draw_inset(&self.gpu, renderer, frame.later, size[0])
                }
                Some(_) => {}
            }
        }
        let (output, choices) = self.writer.lay_out(sheet, faces, &skeleton, page, pixels.y / page.y);
        let on_picture = |point: Pos2| (point.to_vec2() / page).to_pos2();
        self.choices = choices
            .iter()
            .map(|rect| Rect::from_min_max(on_picture(rect.min), on_picture(rect.max)))
            .collect();
        self.writer.render(&self.gpu, output, &view, size, load);
    }

    /// The ray in the room through a place on the last picture.
    pub fn ray_through(&self, place: [f32; 2]) -> Option<Ray> {
        self.renderer.as_ref().map(|renderer| renderer.ray_through(place))
    }

    pub fn choice_at(&self, place: [f32; 2]) -> Option<usize> {
        self.choices.iter().position(|rect| rect.contains(place.into()))
    }
}

fn face_of(renderer: &Renderer, id: &str, page: egui::Vec2) -> Option<Face> {
    const EYES_TO_CHIN_M: f32 = 0.12;
    let on_page = |point| renderer.place_of(point).map(|[across, down]| pos2(across * page.x, down * page.y));
    let eyes = renderer.eyes_of(id)?;
    let (middle, chin) = (on_page(eyes)?, on_page(eyes.with_y(eyes.y - EYES_TO_CHIN_M))?);
    Some(Face { middle, radius: middle.distance(chin) })
}

impl Writer {
    fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Writer {
        let context = egui::Context::default();
        context.set_fonts(overlay::fonts());
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Writer {
            context,
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, options),
            mirror: None,
            inset: None,
        }
    }

    fn draw_inset(&mut self, gpu: &Gpu, renderer: &mut Renderer, stage: &Stage, page_width_px: u32) {
        const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
        let width = (page_width_px / 2).max(16);
        let size = [width, width * 9 / 16];
        if let Some(outgrown) = self.inset.take_if(|inset| inset.size != size) {
            self.renderer.free_texture(&outgrown.id);
        }
        let inset = self.inset.get_or_insert_with(|| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("inset"),
                size: wgpu::Extent3d { width, height: size[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let view = texture.create_view(&Default::default());
            let id = self.renderer.register_native_texture(&gpu.device, &view, wgpu::FilterMode::Linear);
            Inset { view, id, size, stage: None }
        });
        if inset.stage.as_ref() != Some(stage) {
            renderer.draw(&Frame::of(stage), Target { view: &inset.view, format: FORMAT, size });
            inset.stage = Some(stage.clone());
        }
    }

    fn lay_out(
        &mut self,
        sheet: &Sheet,
        faces: Vec<Face>,
        skeleton: &[[[f32; 2]; 2]],
        page: egui::Vec2,
        pixels_per_point: f32,
    ) -> (egui::FullOutput, Vec<Rect>) {
        self.upload_mirror(sheet.overlay.mirror.as_ref());
        let mut input =
            egui::RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, page)), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let mirror = self.mirror.as_ref().map(|(_, texture)| texture);
        let pictures = Pictures { faces, mirror, inset: self.inset.as_ref().map(|inset| inset.id), skeleton };
        let mut choices = Vec::new();
        let output = self.context.run_ui(input, |ui| {
            let painter = ui.ctx().layer_painter(egui::LayerId::background());
            choices = overlay::paint(painter, sheet, &pictures);
        });
        (output, choices)
    }

    fn upload_mirror(&mut self, mirror: Option<&Arc<Mirror>>) {
        /// Every adapter takes a texture of this size, and a mirror needs no more.
        const LONGEST_SIDE: usize = 1024;
        if mirror.map(Arc::as_ptr) == self.mirror.as_ref().map(|(shown, _)| Arc::as_ptr(shown)) {
            return;
        }
        self.mirror = mirror.and_then(|mirror| {
            let (width, height) = (mirror.width as usize, mirror.height as usize);
            let (pixels, []) = mirror.rgb.as_chunks() else { return None };
            (!pixels.is_empty() && pixels.len() == width * height).then_some(())?;
            let stride = width.max(height).div_ceil(LONGEST_SIDE);
            let kept = pixels.chunks(width).step_by(stride).flat_map(|row| row.iter().step_by(stride));
            let colours =
                kept.map(|[red, green, blue]| egui::Color32::from_rgb(*red, *green, *blue)).collect();
            let image = egui::ColorImage::new([width.div_ceil(stride), height.div_ceil(stride)], colours);
            Some((mirror.clone(), self.context.load_texture("mirror", image, TextureOptions::LINEAR)))
        });
    }

    fn render(
        &mut self,
        gpu: &Gpu,
        mut output: egui::FullOutput,
        view: &wgpu::TextureView,
        size: [u32; 2],
        load: wgpu::LoadOp<wgpu::Color>,
    ) {
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: size, pixels_per_point: output.pixels_per_point };
        let meshes = self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.renderer.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let uploads = self.renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &meshes, &screen);
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("overlay"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            ..Default::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), &meshes, &screen);
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }
}
