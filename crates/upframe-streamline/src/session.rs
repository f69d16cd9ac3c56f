//! Every call into Streamline, from `slInit` to `slShutdown`. None is thread safe, so each takes `&mut self`.

#![expect(unsafe_code, reason = "the FFI layer")]

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::transmute;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use upframe::streamline::OptimalSettings;
use upframe::{Error, Feature, Result};

use crate::abi::{self, AnyOptions, Base, ViewportHandle};
use crate::library::{self, Exports};
use crate::status::{INVALID_PARAMETER, call};
use crate::{Api, Config, log};

/// Streamline's state belongs to the process.
static RUNNING: AtomicBool = AtomicBool::new(false);

/// What a feature asks of a Vulkan device, copied out of Streamline's memory.
#[derive(Clone, Debug)]
pub struct Requirements {
    pub instance_extensions: Vec<CString>,
    pub device_extensions: Vec<CString>,
    pub device_features: Vec<CString>,
    pub extra_queues: bool,
}

/// Each of a plugin's functions takes two structs.
type PluginFunction = unsafe extern "C" fn(*const Base, *mut Base) -> i32;

struct Plugin {
    get_optimal_settings: PluginFunction,
    set_options: PluginFunction,
    get_state: PluginFunction,
}

/// All that one evaluation passes.
pub struct Evaluation<'a> {
    pub feature: Feature,
    pub viewport: u32,
    pub options: &'a AnyOptions,
    pub constants: &'a abi::Constants,
    pub tags: &'a [abi::ResourceTag],
}

pub struct Session {
    pub exports: Exports,
    plugins: [Result<Plugin>; 2],
    frame: u32,
}

fn index(feature: Feature) -> usize {
    usize::from(feature == Feature::RayReconstruction)
}

impl Session {
    pub fn start(config: &Config) -> Result<Self> {
        let (folder, [project, version]) = (library::locate(config)?, config.identity()?);
        if RUNNING.swap(true, Ordering::Acquire) {
            return Err(Error::Device("Streamline is already running in this process; share that one".into()));
        }
        let started = library::load(&folder, config.allow_unsigned).and_then(|exports| {
            let (path, features) = (library::wide(&folder), Feature::ALL.map(u32::from));
            let paths = [path.as_ptr()];
            let preferences = abi::Preferences {
                log_level: abi::LOG_LEVEL_DEFAULT,
                log_message_callback: Some(log::receive),
                paths_to_plugins: paths.as_ptr(),
                num_paths_to_plugins: 1,
                flags: abi::PREFERENCE_FLAGS,
                features_to_load: features.as_ptr(),
                num_features_to_load: features.len() as u32,
                engine_version: version.as_ptr(),
                project_id: project.as_ptr(),
                render_api: config.api as u32,
                ..abi::Preferences::new()
            };
            log::clear();
            // SAFETY: all that the preferences point to lives through the call, and `RUNNING` excludes other threads.
            call("slInit", || unsafe { (exports.init)(&preferences, abi::SDK_VERSION) })?;
            let plugins = Feature::ALL.map(|_| Err(Error::Device("Streamline has no device".into())));
            Ok(Self { exports, plugins, frame: 0 })
        });
        started.inspect_err(|_| RUNNING.store(false, Ordering::Release))
    }

    pub fn requirements(&mut self, feature: Feature, api: Api) -> Result<Requirements> {
        let mut reply = abi::FeatureRequirements::new();
        // SAFETY: the reply is of the type that the function fills.
        call("slGetFeatureRequirements", || unsafe {
            (self.exports.get_feature_requirements)(feature.into(), &mut reply)
        })?;
        // The flags have one bit for each `RenderAPI`.
        if reply.flags & (1 << api as u32) == 0 {
            return Err(Error::Device(format!("this Streamline does not offer {feature} on {api}")));
        }
        let copy = |names: *const *const c_char, count: u32| -> Vec<CString> {
            // SAFETY: Streamline gave `count` zero-terminated strings, which live until it shuts down.
            (0..count as usize).map(|i| unsafe { CStr::from_ptr(*names.add(i)) }.into()).collect()
        };
        let features = [(reply.vk_features12, reply.vk_num_features12), (reply.vk_features13, reply.vk_num_features13)];
        let queues = reply.vk_num_compute_queues_required
            | reply.vk_num_graphics_queues_required
            | reply.vk_num_optical_flow_queues_required;
        Ok(Requirements {
            instance_extensions: copy(reply.vk_instance_extensions, reply.vk_num_instance_extensions),
            device_extensions: copy(reply.vk_device_extensions, reply.vk_num_device_extensions),
            device_features: features.into_iter().flat_map(|(names, count)| copy(names, count)).collect(),
            extra_queues: queues > 0,
        })
    }

    /// Finds out whether a feature's plugin started: setting the device succeeds even if it did not.
    ///
    /// Without the adapter's `luid`, Streamline answers for any adapter.
    pub fn connect(&mut self, feature: Feature, luid: Option<&[u8; 8]>, vk_physical_device: u64) -> Result<()> {
        let adapter = abi::AdapterInfo {
            device_luid: luid.map_or(ptr::null(), |luid| luid.as_ptr()),
            device_luid_size_in_bytes: luid.map_or(0, |luid| luid.len() as u32),
            vk_physical_device,
            ..abi::AdapterInfo::new()
        };
        // SAFETY: the adapter's description lives through the call.
        call("slIsFeatureSupported", || unsafe { (self.exports.is_feature_supported)(feature.into(), &adapter) })?;
        let find = |name: &CStr| {
            let mut function = ptr::null_mut();
            // SAFETY: the name is zero-terminated, and the reply is one pointer.
            call("slGetFeatureFunction", || unsafe {
                (self.exports.get_feature_function)(feature.into(), name.as_ptr(), &mut function)
            })?;
            // SAFETY: it is null, or the function of that name, which takes two pointers.
            let function = unsafe { transmute::<*mut c_void, Option<PluginFunction>>(function) };
            function.ok_or_else(|| Error::Device(format!("Streamline's plugin lacks {name:?}")))
        };
        let [optimal, options, state] = match feature {
            Feature::SuperResolution => [c"slDLSSGetOptimalSettings", c"slDLSSSetOptions", c"slDLSSGetState"],
            Feature::RayReconstruction => [c"slDLSSDGetOptimalSettings", c"slDLSSDSetOptions", c"slDLSSDGetState"],
        };
        let plugin =
            Plugin { get_optimal_settings: find(optimal)?, set_options: find(options)?, get_state: find(state)? };
        self.plugins[index(feature)] = Ok(plugin);
        Ok(())
    }

    /// Gives up on a feature for the rest of the session.
    pub fn stop(&mut self, feature: Feature, why: &Error) {
        self.plugins[index(feature)] = Err(why.clone());
    }

    pub fn support(&self, feature: Feature) -> Result<()> {
        self.plugin(feature).map(drop)
    }

    fn plugin(&self, feature: Feature) -> Result<&Plugin> {
        self.plugins[index(feature)].as_ref().map_err(Error::clone)
    }

    /// The versions of the plugin and of NVIDIA's model library.
    pub fn versions(&mut self, feature: Feature) -> Result<[[u32; 3]; 2]> {
        self.support(feature)?;
        let mut reply = abi::FeatureVersion::new();
        // SAFETY: the reply is of the type that the function fills.
        call("slGetFeatureVersion", || unsafe { (self.exports.get_feature_version)(feature.into(), &mut reply) })?;
        Ok([reply.version_sl, reply.version_ngx])
    }

    pub fn optimal_settings(&mut self, options: &AnyOptions) -> Result<OptimalSettings> {
        macro_rules! ask {
            ($feature:expr, $reply:ty) => {{
                let (function, mut reply) = (self.plugin($feature)?.get_optimal_settings, <$reply>::new());
                // SAFETY: the options and the reply are of this plugin's types.
                call("GetOptimalSettings", || unsafe { function(options.as_ptr(), (&raw mut reply).cast()) })?;
                Ok(OptimalSettings {
                    render: [reply.optimal_render_width, reply.optimal_render_height],
                    sharpness: reply.optimal_sharpness,
                    min: [reply.render_width_min, reply.render_height_min],
                    max: [reply.render_width_max, reply.render_height_max],
                })
            }};
        }
        match options {
            AnyOptions::SuperResolution(_) => ask!(Feature::SuperResolution, abi::DlssOptimalSettings),
            AnyOptions::RayReconstruction(_) => ask!(Feature::RayReconstruction, abi::DlssdOptimalSettings),
        }
    }

    /// The plugin's estimate, in bytes, for a viewport that has been evaluated.
    pub fn memory(&mut self, feature: Feature, viewport: u32) -> Result<u64> {
        let (function, viewport) = (self.plugin(feature)?.get_state, ViewportHandle::from(viewport));
        let (mut sr, mut rr) = (abi::DlssState::new(), abi::DlssdState::new());
        let reply = [(&raw mut sr).cast(), (&raw mut rr).cast()][index(feature)];
        // SAFETY: the reply is of this plugin's type.
        call("GetState", || unsafe { function((&raw const viewport).cast(), reply) })?;
        Ok(sr.estimated_vram_usage_in_bytes.max(rr.estimated_vram_usage_in_bytes))
    }

    /// Sets everything afresh under a token of its own: Streamline would silently reuse another frame's constants, and
    /// shares presets between viewports.
    ///
    /// # Safety
    /// `commands` is an open command buffer of the session's device, in which the tagged resources are in their stated
    /// states. They live until the GPU is done with it. The options are the feature's.
    pub unsafe fn evaluate(&mut self, evaluation: &Evaluation<'_>, commands: *mut c_void) -> Result<()> {
        let Evaluation { feature, viewport, options, constants, tags } = *evaluation;
        let (set_options, viewport) = (self.plugin(feature)?.set_options, ViewportHandle::from(viewport));
        let mut inputs = vec![(&raw const viewport).cast::<Base>()];
        inputs.extend(tags.iter().map(|tag| ptr::from_ref(tag).cast::<Base>()));
        self.frame = self.frame.wrapping_add(1);
        let (exports, mut token) = (&self.exports, ptr::null());
        // SAFETY: every struct lives through its call, and the caller vouches for the rest.
        unsafe {
            call("slGetNewFrameToken", || (exports.get_new_frame_token)(&mut token, &self.frame))?;
            call("slSetConstants", || (exports.set_constants)(constants, token, &viewport))?;
            call("SetOptions", || set_options(inputs[0], options.as_ptr().cast_mut()))?;
            call("slEvaluateFeature", || {
                (exports.evaluate_feature)(feature.into(), token, inputs.as_ptr(), inputs.len() as u32, commands)
            })
        }
    }

    /// # Safety
    /// No command that evaluates this viewport is running, or can still be submitted.
    pub unsafe fn free(&mut self, feature: Feature, viewport: u32) -> Result<()> {
        // SAFETY: the caller vouches that the memory is idle.
        call("slFreeResources", || match unsafe { (self.exports.free_resources)(feature.into(), &viewport.into()) } {
            // Nothing was allocated.
            INVALID_PARAMETER => 0,
            result => result,
        })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: the runtime drops its session only when the GPU is idle, and before the device.
        unsafe { (self.exports.shutdown)() };
        RUNNING.store(false, Ordering::Release);
    }
}
