//! Vulkan: a device with Streamline's extensions, and raw commands in a command buffer of wgpu's.

use std::ffi::{CStr, CString};

use ash::vk::{self, Handle};
use ash::{ext, khr};
use upframe::{Error, Result};
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::{self as hal, conv};

use super::{Keep, Opened, Record, Route, Usable, adapters, cannot, require_any};
use crate::session::{Requirements, Session};
use crate::status::call;
use crate::tags::Tag;
use crate::{Config, abi};

/// The extensions that each feature needs, or why it cannot work.
type Wanted = [Result<Vec<&'static CStr>>; 2];

struct VulkanRoute {
    adapter: wgpu::Adapter,
    device: wgpu::Device,
}

pub fn open<'a>(
    config: &Config,
    mut wanted: [Result<Requirements>; 2],
    describe: impl FnOnce(&wgpu::Adapter) -> wgpu::DeviceDescriptor<'a>,
) -> Result<(Opened, Usable)> {
    let instance = instance(config, &mut wanted)?;
    let wanted = wanted.map(|wanted| device_extensions(&wanted?));
    let mut candidates: Vec<_> = adapters(&instance).into_iter().map(|it| (supported(&it, &wanted), it)).collect();
    candidates.sort_by_key(|(wanted, _)| require_any(wanted).is_err());
    let (wanted, adapter) = candidates.into_iter().next().ok_or_else(|| cannot("find a GPU", "Vulkan lists none"))?;
    require_any(&wanted)?;

    let (device, queue) = device(&adapter, &describe(&adapter), &wanted)?;
    let route = Box::new(VulkanRoute { adapter: adapter.clone(), device: device.clone() });
    Ok((Opened { route, queue, device, adapter, instance }, wanted.map(|wanted| wanted.map(drop))))
}

/// wgpu keeps extensions' names for ever.
fn leak(name: &CString) -> &'static CStr {
    Box::leak(name.clone().into_boxed_c_str())
}

fn add(extensions: &mut Vec<&'static CStr>, more: impl IntoIterator<Item = &'static CStr>) {
    extensions.extend(more);
    extensions.sort_unstable();
    extensions.dedup();
}

fn instance(config: &Config, wanted: &mut [Result<Requirements>; 2]) -> Result<wgpu::Instance> {
    let descriptor = wgpu::hal::InstanceDescriptor {
        name: "upframe",
        flags: config.instance_flags,
        memory_budget_thresholds: Default::default(),
        backend_options: Default::default(),
        telemetry: None,
        display: None,
    };
    let extend = |arguments: hal::CreateInstanceCallbackArgs<'_, '_, '_>| {
        // SAFETY: the loader is loaded.
        let offered = unsafe { arguments.entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
        let lacks = |name: &&CString| !offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name.as_c_str()));
        for feature in wanted {
            let Ok(Requirements { instance_extensions: names, .. }) = feature else { continue };
            match names.iter().find(lacks) {
                Some(name) => *feature = Err(Error::Device(format!("the Vulkan loader lacks {name:?}"))),
                None => add(arguments.extensions, names.iter().map(leak)),
            }
        }
    };
    // SAFETY: the callback only adds extensions that the loader offers.
    let instance = unsafe { hal::Instance::init_with_callback(&descriptor, Some(Box::new(extend))) };
    // SAFETY: the instance was just made by wgpu's own code.
    Ok(unsafe { wgpu::Instance::from_hal::<Vulkan>(instance.map_err(|error| cannot("start Vulkan", error))?) })
}

/// wgpu chains one feature struct for each extension, which rules out Vulkan 1.2's. So features become extensions.
fn device_extensions(wanted: &Requirements) -> Result<Vec<&'static CStr>> {
    if wanted.extra_queues {
        return Err(cannot("open a device", "Streamline asks for queues of its own"));
    }
    // Vulkan forbids the two address extensions together, and wgpu knows only this one.
    let named = wanted.device_extensions.iter().map(leak);
    let named =
        named.map(|it| Ok(if it == ext::buffer_device_address::NAME { khr::buffer_device_address::NAME } else { it }));
    let implied = wanted.device_features.iter().map(|feature| match feature.to_bytes() {
        b"timelineSemaphore" => Ok(khr::timeline_semaphore::NAME),
        b"descriptorIndexing" => Ok(ext::descriptor_indexing::NAME),
        b"bufferDeviceAddress" => Ok(khr::buffer_device_address::NAME),
        _ => Err(cannot("open a device", format!("Streamline asks for {feature:?}, which Upframe cannot turn on"))),
    });
    named.chain(implied).collect()
}

/// Rules out the features whose extensions an adapter lacks. wgpu would panic on them.
fn supported(adapter: &wgpu::Adapter, wanted: &Wanted) -> Wanted {
    // SAFETY: the adapter is only read.
    let raw = unsafe { adapter.as_hal::<Vulkan>() };
    let has = |name| raw.as_ref().is_some_and(|raw| raw.physical_device_capabilities().supports_extension(name));
    wanted.clone().map(|names| match names.iter().flatten().find(|name| !has(name)) {
        Some(name) => Err(Error::Device(format!("{} lacks {name:?}, which DLSS needs", adapter.get_info().name))),
        None => names,
    })
}

fn device(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor<'_>,
    wanted: &Wanted,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    let (features, limits) = (descriptor.required_features, &descriptor.required_limits);
    let mut lacking: Vec<_> = (features - adapter.features()).iter_names().map(|(name, _)| name).collect();
    limits.check_limits_with_fail_fn(&adapter.limits(), false, |name, _, _| lacking.push(name));
    if !lacking.is_empty() {
        return Err(cannot(
            "open a device",
            format!("{} falls short in {}", adapter.get_info().name, lacking.join(", ")),
        ));
    }
    // SAFETY: the adapter is not destroyed.
    let raw = unsafe { adapter.as_hal::<Vulkan>() }.ok_or_else(|| cannot("open a device", "it is not Vulkan's"))?;
    let extend = |arguments: hal::CreateDeviceCallbackArgs<'_, '_, '_>| {
        add(arguments.extensions, wanted.iter().flatten().flatten().copied());
        // The feature bits follow from the extensions, and wgpu's allocator counts on that.
        *arguments.device_features = raw.physical_device_features(arguments.extensions, features);
    };
    // SAFETY: the adapter has the features, the limits and every added extension.
    let opened = unsafe { raw.open_with_callback(features, limits, &descriptor.memory_hints, Some(Box::new(extend))) };
    let opened = opened.map_err(|error| cannot("open a device", error))?;
    // SAFETY: it was opened from this adapter with this descriptor.
    unsafe { adapter.create_device_from_hal(opened, descriptor) }.map_err(|error| cannot("open a device", error))
}

impl Route for VulkanRoute {
    fn attach(&self, session: &mut Session) -> Result<()> {
        // SAFETY: the handles are only lent, to a session that ends before the device does.
        let device = unsafe { self.device.as_hal::<Vulkan>() }.ok_or_else(|| cannot("use the device", "it is lost"))?;
        let info = abi::VulkanInfo {
            device: device.raw_device().handle().as_raw(),
            instance: device.shared_instance().raw_instance().handle().as_raw(),
            physical_device: device.raw_physical_device().as_raw(),
            compute_queue_index: device.queue_index(),
            compute_queue_family: device.queue_family_index(),
            graphics_queue_index: device.queue_index(),
            graphics_queue_family: device.queue_family_index(),
            ..abi::VulkanInfo::new()
        };
        // SAFETY: the device meets the requirements, and this is the one time that it is set.
        call("slSetVulkanInfo", || unsafe { (session.exports.set_vulkan_info)(&info) })
    }

    fn adapter(&self) -> (Option<[u8; 8]>, u64) {
        // SAFETY: the adapter is only read.
        let Some(adapter) = (unsafe { self.adapter.as_hal::<Vulkan>() }) else { return (None, 0) };
        let (mut id, handle) = (vk::PhysicalDeviceIDProperties::default(), adapter.raw_physical_device());
        if adapter.shared_instance().instance_api_version() >= vk::API_VERSION_1_1 {
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut id);
            // SAFETY: the handle is this instance's, and Vulkan 1.1 has the function.
            unsafe {
                adapter.shared_instance().raw_instance().get_physical_device_properties2(handle, &mut properties)
            };
        }
        ((id.device_luid_valid == vk::TRUE).then_some(id.device_luid), handle.as_raw())
    }

    fn resource(&self, tag: &Tag) -> Option<abi::Resource> {
        let (texture, state) = (tag.view.texture(), tag.state());
        // SAFETY: the handles are only lent, and the view is kept until the GPU is done. Each guard ends on its line.
        let (native, view, format) = unsafe {
            let native = texture.as_hal::<Vulkan>()?.raw_handle();
            let view = tag.view.as_hal::<Vulkan>()?.raw_handle();
            (native, view, self.adapter.as_hal::<Vulkan>()?.texture_format_as_raw(texture.format()))
        };
        Some(abi::Resource {
            native: native.as_raw(),
            view: view.as_raw(),
            state: conv::derive_image_layout(state, texture.format()).as_raw() as u32,
            native_format: format.as_raw() as u32,
            usage: conv::map_texture_usage(state).as_raw(),
            ..tag.shape()
        })
    }

    fn run(
        &self,
        list: &mut Vec<wgpu::CommandBuffer>,
        before: Vec<wgpu::CommandBuffer>,
        record: Record<'_>,
        keep: Keep,
    ) -> Result<()> {
        // One encoder cannot hold both wgpu's commands and raw ones.
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("DLSS") });
        // SAFETY: Streamline only records; it neither ends nor destroys the command buffer.
        unsafe {
            encoder.as_hal_mut::<Vulkan, _, _>(|raw| {
                record(raw.ok_or_else(|| cannot("record", "the device is lost"))?.raw_handle().as_raw() as *mut _)
            })
        }?;
        let commands = encoder.finish();
        commands.on_submitted_work_done(move || drop(keep));
        list.extend(before.into_iter().chain([commands]));
        Ok(())
    }
}
