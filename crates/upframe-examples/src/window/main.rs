//! A rasteriser in a window, upscaled by Upframe: `cargo run --release --bin window [STREAMLINE_FOLDER]`.
//!
//! `view.rs` and `scene.wgsl` hold all that an engine must do. This file is the window and its keys.

mod graphics;
mod scene;
mod view;

use std::sync::Arc;
use std::time::Instant;

use upframe::{Mode, Size};
use upframe_streamline::Config;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

use crate::graphics::Graphics;
use crate::scene::Scene;
use crate::view::{Method, View};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const KEYS: &str = "1 best available, 2 temporal, 3 spatial, 4 bilinear; M mode; Space pause; Esc quit";

struct Running {
    view: Option<View>,
    scene: Scene,
    graphics: Graphics,
    window: Arc<Window>,
    method: Method,
    mode: Mode,
    paused: bool,
    seconds: f32,
    last_frame: Instant,
}

impl Running {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_inner_size(LogicalSize::new(960, 540));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let config = Config { folder: std::env::args_os().nth(1).map(Into::into), ..Config::default() };
        let graphics = Graphics::new(&window, &config)?;
        let (scene, method, mode) = (Scene::new(&graphics), Method::Best, Mode::Performance);
        Ok(Self {
            view: None,
            scene,
            graphics,
            window,
            method,
            mode,
            paused: false,
            seconds: 0.0,
            last_frame: Instant::now(),
        })
    }

    fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::Digit1 => self.method = Method::Best,
            KeyCode::Digit2 => self.method = Method::Temporal,
            KeyCode::Digit3 => self.method = Method::Spatial,
            KeyCode::Digit4 => self.method = Method::Bilinear,
            KeyCode::KeyM => {
                let next = Mode::USABLE.into_iter().skip_while(|&mode| mode != self.mode).nth(1);
                self.mode = next.unwrap_or(Mode::USABLE[0]);
            }
            KeyCode::Space => return self.paused = !self.paused,
            _ => return,
        }
        self.view = None;
    }

    fn draw(&mut self) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        // On a slow device the scene slows down, so that each frame still follows from the last.
        self.seconds += if self.paused { 0.0 } else { elapsed.as_secs_f32().min(1.0 / 30.0) };
        // A minimised window has no size.
        let Ok(size) = Size::new(self.window.inner_size().width, self.window.inner_size().height) else {
            return Ok(());
        };
        self.window.request_redraw();

        let view = match &mut self.view {
            Some(view) => view,
            slot => {
                self.graphics.resize(size);
                let view = slot.insert(View::new(&self.graphics, self.method, self.mode, size)?);
                println!("{}: {}", self.mode, view.description);
                self.window.set_title(&format!("Upframe, {}: {}", self.mode, view.description));
                view
            }
        };
        let had_dlss = self.graphics.has_dlss();
        match view.render(&self.graphics, &self.scene, self.seconds) {
            Ok(picture) => self.graphics.present(picture, size),
            // DLSS has stopped. The next view passes it over, and says why.
            Err(_) if had_dlss && !self.graphics.has_dlss() => self.view = None,
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

/// `None` until the event loop starts; an error ends it.
struct App(Option<Result<Running>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.get_or_insert_with(|| Running::new(event_loop));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Ok(running)) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_) => {
                running.view = None;
                running.window.request_redraw();
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state: ElementState::Pressed, .. },
                ..
            } => match key {
                KeyCode::Escape => event_loop.exit(),
                key => running.press(key),
            },
            WindowEvent::RedrawRequested => {
                if let Err(error) = running.draw() {
                    self.0 = Some(Err(error));
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if matches!(self.0, Some(Err(_))) {
            event_loop.exit();
        }
    }
}

fn run() -> Result<()> {
    println!("{KEYS}");
    let (event_loop, mut app) = (EventLoop::new()?, App(None));
    event_loop.run_app(&mut app)?;
    app.0.transpose().map(drop)
}

fn main() -> std::process::ExitCode {
    u8::from(run().inspect_err(|error| eprintln!("error: {error}")).is_err()).into()
}
