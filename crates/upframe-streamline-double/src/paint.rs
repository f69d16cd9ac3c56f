//! Records real work on the caller's handles, so that the validation layers can judge them and tests can see pixels.

use ash::khr::push_descriptor;
use ash::vk::{self, Handle};
use serde_json::Value;

use crate::evaluate::Tags;
use crate::memory::{Address, number, peek, poke};
use crate::world::{Outcome, ensure};

/// The bytes before the history in the shader's `Memory`, and where its serial number is.
const HEADER: u64 = 80;
const SERIAL: usize = 64;
const BINDINGS: [(&str, vk::DescriptorType); 4] = [
    ("", vk::DescriptorType::STORAGE_BUFFER),
    ("ScalingInputColor", vk::DescriptorType::SAMPLED_IMAGE),
    ("MotionVectors", vk::DescriptorType::SAMPLED_IMAGE),
    ("ScalingOutputColor", vk::DescriptorType::STORAGE_IMAGE),
];

fn handle<H: Handle>(value: &Value) -> H {
    H::from_raw(number(value) as u64)
}

/// The caller's device.
pub struct Vulkan {
    pub physical_device: u64,
    device: ash::Device,
    push: push_descriptor::Device,
    host_memory: u32,
    _loader: ash::Entry,
}

impl Vulkan {
    pub fn new(info: &Value) -> Outcome<Self> {
        // SAFETY: the caller promises live handles.
        unsafe {
            let loader = ash::Entry::load().unwrap();
            let instance = ash::Instance::load(loader.static_fn(), handle(&info["instance"]));
            let device = ash::Device::load(instance.fp_v1_0(), handle(&info["device"]));
            let pushes = instance.get_device_proc_addr(device.handle(), c"vkCmdPushDescriptorSetKHR".as_ptr());
            ensure(pushes.is_some(), "the device lacks a required extension")?;
            let physical_device: vk::PhysicalDevice = handle(&info["physicalDevice"]);
            let kinds = instance.get_physical_device_memory_properties(physical_device).memory_types;
            let host = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let host_memory = kinds.iter().position(|kind| kind.property_flags.contains(host)).unwrap() as u32;
            let (push, physical_device) = (push_descriptor::Device::new(&instance, &device), physical_device.as_raw());
            Ok(Self { physical_device, device, push, host_memory, _loader: loader })
        }
    }

    /// Uses the device, as Streamline does when it shuts down. One that is already destroyed crashes the test.
    pub fn touch(&self) {
        // SAFETY: the caller promises a live device.
        unsafe { self.device.destroy_fence(self.device.create_fence(&Default::default(), None).unwrap(), None) }
    }
}

/// One viewport's pipeline and history.
pub struct Painter {
    pub bytes: u64,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    mapped: Address,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    serial: f32,
}

fn shader(output: vk::Format) -> Vec<u32> {
    let format = match output {
        vk::Format::R8G8B8A8_UNORM => "rgba8unorm",
        vk::Format::R32G32B32A32_SFLOAT => "rgba32float",
        _ => "rgba16float",
    };
    let module = naga::front::wgsl::parse_str(&include_str!("paint.wgsl").replace("OUTPUT_FORMAT", format)).unwrap();
    let info = naga::valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();
    naga::back::spv::write_vec(&module, &info, &Default::default(), None).unwrap()
}

impl Painter {
    pub fn new(vulkan: &Vulkan, output: &Value) -> Self {
        let device = &vulkan.device;
        let bytes = HEADER + 2 * 16 * (number(&output["extent"]["width"]) * number(&output["extent"]["height"])) as u64;
        let code = shader(vk::Format::from_raw(number(&output["resource"]["nativeFormat"]) as i32));
        let (stage, push) = (vk::ShaderStageFlags::COMPUTE, vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR);
        let bindings = [0, 1, 2, 3].map(|i| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(i).stage_flags(stage);
            binding.descriptor_count(1).descriptor_type(BINDINGS[i as usize].1)
        });
        // SAFETY: each object is made from the live device, from structs that outlive the call.
        unsafe {
            let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
            let buffer = device.create_buffer(&vk::BufferCreateInfo::default().size(bytes).usage(usage), None).unwrap();
            // The validation layers allow this flag only if the required feature is on.
            let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let size = device.get_buffer_memory_requirements(buffer).size;
            let allocation =
                vk::MemoryAllocateInfo::default().allocation_size(size).memory_type_index(vulkan.host_memory);
            let memory = device.allocate_memory(&allocation.push_next(&mut flags), None).unwrap();
            device.bind_buffer_memory(buffer, memory, 0).unwrap();
            let mapped = device.map_memory(memory, 0, HEADER, Default::default()).unwrap() as Address;
            poke(mapped + SERIAL, 0_f32);

            let set = vk::DescriptorSetLayoutCreateInfo::default().flags(push).bindings(&bindings);
            let sets = [device.create_descriptor_set_layout(&set, None).unwrap()];
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let layout = device.create_pipeline_layout(&layout, None).unwrap();
            let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None).unwrap();
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main");
            let pipelines = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
            let pipeline = device.create_compute_pipelines(Default::default(), &pipelines, None).unwrap()[0];
            device.destroy_shader_module(module, None);
            Self { bytes, buffer, memory, mapped, set_layout: sets[0], layout, pipeline, serial: 0.0 }
        }
    }

    pub fn paint(&mut self, vulkan: &Vulkan, commands: u64, tags: &Tags, constants: &Value) {
        let (device, commands) = (&vulkan.device, vk::CommandBuffer::from_raw(commands));
        self.serial += 1.0;
        let images = BINDINGS[1..].iter().map(|(kind, _)| &tags[*kind]);
        let rects = images.clone().flat_map(|tag| ["left", "top", "width", "height"].map(|side| &tag["extent"][side]));
        let vectors = ["jitterOffset", "mvecScale"].into_iter().flat_map(|name| constants[name].as_array().unwrap());
        let reset = f32::from(constants["reset"] == 1 || self.serial == 1.0);
        let header = rects.chain(vectors).map(|value| value.as_f64().unwrap() as f32).chain([self.serial, reset]);
        let header: Vec<u8> = header.flat_map(f32::to_ne_bytes).collect();

        let general = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
        let views: Vec<_> = images.map(|tag| [general.image_view(handle(&tag["resource"]["view"]))]).collect();
        let buffer = [vk::DescriptorBufferInfo::default().buffer(self.buffer).range(vk::WHOLE_SIZE)];
        let writes = [0, 1, 2, 3].map(|i| {
            let write = vk::WriteDescriptorSet::default().dst_binding(i as u32).descriptor_type(BINDINGS[i].1);
            if i == 0 { write.buffer_info(&buffer) } else { write.image_info(&views[i - 1]) }
        });
        let groups = |side: &str| number(&tags["ScalingOutputColor"]["extent"][side]).div_ceil(8) as u32;
        let compute = vk::PipelineBindPoint::COMPUTE;
        // As the plugins do, it moves each image away from its stated layout and back.
        barrier(device, commands, tags, |stated| [stated, vk::ImageLayout::GENERAL]);
        // SAFETY: the caller promises an open command buffer and live views.
        unsafe {
            device.cmd_update_buffer(commands, self.buffer, 0, &header);
            barrier(device, commands, &Tags::new(), |same| [same; 2]);
            device.cmd_bind_pipeline(commands, compute, self.pipeline);
            vulkan.push.cmd_push_descriptor_set(commands, compute, self.layout, 0, &writes);
            device.cmd_dispatch(commands, groups("width"), groups("height"), 1);
        }
        barrier(device, commands, tags, |stated| [vk::ImageLayout::GENERAL, stated]);
    }

    /// Whether the GPU has reached the last evaluation.
    pub fn has_finished(&self) -> bool {
        peek::<f32>(self.mapped + SERIAL) == self.serial
    }

    pub fn destroy(self, Vulkan { device, .. }: &Vulkan) {
        // SAFETY: they are this painter's, and the GPU is done with them.
        unsafe {
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
            device.destroy_buffer(self.buffer, None);
            device.free_memory(self.memory, None);
        }
    }
}

/// Orders all memory, and moves each tagged image between the layouts that `layouts` gives for its stated one.
fn barrier(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    tags: &Tags,
    layouts: fn(vk::ImageLayout) -> [vk::ImageLayout; 2],
) {
    let (any, all) =
        (vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE, vk::PipelineStageFlags::ALL_COMMANDS);
    let mut resources: Vec<_> = tags.values().map(|tag| &tag["resource"]).collect();
    resources.sort_by_key(|resource| number(&resource["native"]));
    resources.dedup_by_key(|resource| number(&resource["native"]));
    let first =
        vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
    let images = resources.into_iter().map(|resource| {
        let [from, to] = layouts(vk::ImageLayout::from_raw(number(&resource["state"]) as i32));
        let image = vk::ImageMemoryBarrier::default().image(handle(&resource["native"])).subresource_range(first);
        image.src_access_mask(any).dst_access_mask(any).old_layout(from).new_layout(to)
    });
    let memory = [vk::MemoryBarrier::default().src_access_mask(any).dst_access_mask(any)];
    // SAFETY: the caller promises an open command buffer and live images.
    unsafe {
        device.cmd_pipeline_barrier(commands, all, all, Default::default(), &memory, &[], &images.collect::<Vec<_>>())
    }
}
