//! The running Streamline, its device, and the lifetimes of its viewports.

#![expect(unsafe_code, reason = "the FFI layer")]

use std::fmt;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use upframe::streamline::{OptimalSettings, Options};
use upframe::{Error, Feature, Gpu, Result};

use crate::route::{self, Opened};
use crate::session::Session;
use crate::tags::Initialiser;
use crate::{Config, DlssFeature, log};

const MAX_VIEWPORTS: usize = 4;

/// Streamline, running on a wgpu device that meets its requirements. A process can have one at a time.
///
/// Clones share it. It shuts down when the last clone and the last [`Dlss`](crate::Dlss) are gone.
#[derive(Clone)]
pub struct Streamline(pub(crate) Arc<Runtime>);

pub(crate) struct Runtime {
    state: ManuallyDrop<Mutex<State>>,
    pub opened: ManuallyDrop<Opened>,
    pub gpu: Gpu,
    pub initialiser: Initialiser,
}

pub(crate) struct State {
    pub session: Session,
    viewports: [Option<Viewport>; MAX_VIEWPORTS],
}

struct Viewport {
    feature: Feature,
    /// Whether an upscaler still has it.
    owned: bool,
    /// Shared with each command buffer that evaluates it, until that has run or been dropped. `None` before the first.
    lease: Option<Arc<()>>,
}

impl Streamline {
    /// Verifies, loads and starts Streamline, and opens a device on the best adapter that suits it.
    ///
    /// Call it before any other graphics call. `describe` gives the features and limits that you need of the adapter.
    /// It fails unless at least one of the two DLSS features works.
    pub fn open<'a>(
        config: &Config,
        describe: impl FnOnce(&wgpu::Adapter) -> wgpu::DeviceDescriptor<'a>,
    ) -> Result<Self> {
        let mut session = Session::start(config)?;
        let wanted = Feature::ALL.map(|feature| session.requirements(feature, config.api));
        route::require_any(&wanted)?;
        let (opened, usable) = route::open(config, wanted, describe)?;
        let attached = opened.route.attach(&mut session);
        let (gpu, initialiser) = (Gpu::new(&opened.device), Initialiser::new(&opened.device));
        // From here the runtime's drop keeps the order: Streamline first, then the device.
        let state = ManuallyDrop::new(Mutex::new(State { session, viewports: Default::default() }));
        let runtime = Runtime { state, opened: ManuallyDrop::new(opened), gpu, initialiser };
        attached?;

        let (luid, physical_device) = runtime.opened.route.adapter();
        let connect = |(feature, usable): (Feature, Result<()>)| {
            let session = &mut runtime.lock().session;
            let connected = usable.and_then(|()| session.connect(feature, luid.as_ref(), physical_device));
            connected.inspect_err(|why| session.stop(feature, why))
        };
        route::require_any(&Feature::ALL.into_iter().zip(usable).map(connect).collect::<Vec<_>>())?;
        // What starting up logged must not be taken for a failed evaluation.
        log::settle();
        Ok(Self(Arc::new(runtime)))
    }

    /// The instance, from which to make surfaces.
    pub fn instance(&self) -> &wgpu::Instance {
        &self.0.opened.instance
    }

    /// The adapter.
    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.0.opened.adapter
    }

    /// The device that every texture for DLSS must come from.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.opened.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.opened.queue
    }

    /// Says why a feature cannot be used, if it cannot. One that fails in use stays unusable.
    pub fn support(&self, feature: Feature) -> Result<()> {
        self.0.lock().session.support(feature)
    }

    /// The versions of a feature's plugin and of NVIDIA's library behind it.
    pub fn versions(&self, feature: Feature) -> Result<[String; 2]> {
        Ok(self.0.lock().session.versions(feature)?.map(|[major, minor, build]| format!("{major}.{minor}.{build}")))
    }

    /// The plugin's answer to what size to render at, unchecked. [`Dlss::plan`](crate::Dlss::plan) is the checked one.
    pub fn optimal_settings<F: DlssFeature>(&self, options: &Options<F>) -> Result<OptimalSettings> {
        options.check()?;
        self.0.lock().session.optimal_settings(&F::fill(options))
    }

    /// The last lines of Streamline's log.
    pub fn log(&self) -> Vec<String> {
        log::lines()
    }
}

impl fmt::Debug for Streamline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Streamline").field("device", self.device()).finish_non_exhaustive()
    }
}

impl Runtime {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for all that was submitted. It runs the caller's wgpu callbacks, so the lock must not be held.
    fn wait(&self) -> Result<()> {
        let waited = self.opened.device.poll(wgpu::PollType::wait_indefinitely());
        waited.map(drop).map_err(|error| Error::Device(format!("the GPU failed: {error}")))
    }

    pub fn claim(&self, feature: Feature) -> Result<u32> {
        let mut state = self.lock();
        state.sweep();
        let free = state.viewports.iter().position(Option::is_none);
        let free =
            free.ok_or_else(|| Error::invalid("DLSS viewports", "a fifth", format!("at most {MAX_VIEWPORTS}")))?;
        state.viewports[free] = Some(Viewport { feature, owned: true, lease: None });
        Ok(free as u32)
    }

    /// Frees what DLSS holds for a viewport, so that its next evaluation starts anew.
    pub fn restart(&self, feature: Feature, viewport: u32) -> Result<()> {
        self.wait()?;
        let mut state = self.lock();
        if state.viewports[viewport as usize].as_ref().is_some_and(Viewport::is_busy) {
            let needed = "their submission before DLSS's options or buffers change";
            return Err(Error::invalid("earlier frames' command buffers", "some not yet submitted", needed));
        }
        // SAFETY: no command buffer holds the lease.
        unsafe { state.session.free(feature, viewport) }
    }

    /// Frees a viewport now or, if its commands are not yet submitted, once they have run.
    pub fn release(&self, viewport: u32) {
        // After a failed wait the lease is still held, and nothing is freed.
        let _ = self.wait();
        let mut state = self.lock();
        state.viewports[viewport as usize].iter_mut().for_each(|viewport| viewport.owned = false);
        state.sweep();
    }
}

impl Viewport {
    fn is_busy(&self) -> bool {
        self.lease.as_ref().is_some_and(|lease| Arc::strong_count(lease) > 1)
    }
}

impl State {
    pub fn lease(&mut self, viewport: u32) -> Option<Arc<()>> {
        self.viewports[viewport as usize].as_mut().map(|viewport| viewport.lease.get_or_insert_default().clone())
    }

    fn sweep(&mut self) {
        for (slot, id) in self.viewports.iter_mut().zip(0..) {
            let finished = slot.take_if(|viewport| !viewport.owned && !viewport.is_busy());
            let Some(Viewport { feature, lease: Some(_), .. }) = finished else { continue };
            // SAFETY: no command buffer holds the lease.
            if let Err(error) = unsafe { self.session.free(feature, id) } {
                log::warn(error.to_string());
            }
        }
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        let _ = self.wait();
        self.lock().sweep();
        // Commands that can still be submitted need Streamline's memory, so it then runs until the process ends.
        if self.lock().viewports.iter().all(Option::is_none) {
            // SAFETY: neither field is used again.
            unsafe {
                ManuallyDrop::drop(&mut self.state);
                ManuallyDrop::drop(&mut self.opened);
            }
        }
    }
}
