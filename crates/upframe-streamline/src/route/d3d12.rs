//! Direct3D 12. wgpu lends no command list, so this route records its own and submits it on wgpu's queue.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use upframe::Result;
use wgpu::hal::api::Dx12;
use windows::Win32::Graphics::Direct3D12 as d3d;
use windows::core::Interface;

use super::{Keep, Opened, Record, Route, adapters, cannot};
use crate::session::Session;
use crate::status::call;
use crate::tags::Tag;
use crate::{Config, abi};

struct D3d12Route {
    queue: wgpu::Queue,
    raw_device: d3d::ID3D12Device,
    raw_queue: d3d::ID3D12CommandQueue,
    fence: d3d::ID3D12Fence,
    /// Submitted lists, oldest first.
    lists: Mutex<VecDeque<List>>,
}

struct List {
    allocator: d3d::ID3D12CommandAllocator,
    commands: d3d::ID3D12GraphicsCommandList,
    /// The fence's value once it has run.
    done_at: u64,
}

pub fn open<'a>(
    config: &Config,
    describe: impl FnOnce(&wgpu::Adapter) -> wgpu::DeviceDescriptor<'a>,
) -> Result<Opened> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::DX12,
        flags: config.instance_flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter =
        adapters(&instance).into_iter().next().ok_or_else(|| cannot("find a GPU", "Direct3D 12 lists none"))?;
    let opened = pollster::block_on(adapter.request_device(&describe(&adapter)));
    let (device, queue) = opened.map_err(|error| cannot("open a device", error))?;
    // SAFETY: the interfaces are counted references, which are only released.
    let raw = unsafe { device.as_hal::<Dx12>() }.map(|raw| (raw.raw_device().clone(), raw.raw_queue().clone()));
    let (raw_device, raw_queue) = raw.ok_or_else(|| cannot("use the device", "it is lost"))?;
    // SAFETY: the device is alive.
    let fence = unsafe { raw_device.CreateFence(0, d3d::D3D12_FENCE_FLAG_NONE) };
    let fence = fence.map_err(|error| cannot("make a fence", error))?;
    let route = Box::new(D3d12Route { queue: queue.clone(), raw_device, raw_queue, fence, lists: Mutex::default() });
    Ok(Opened { route, queue, device, adapter, instance })
}

impl D3d12Route {
    /// An open list: the oldest if the GPU is done with it, else a new one.
    fn begin(&self, lists: &mut VecDeque<List>) -> windows::core::Result<List> {
        let (kind, done_at) = (d3d::D3D12_COMMAND_LIST_TYPE_DIRECT, lists.back().map_or(0, |list| list.done_at) + 1);
        // SAFETY: an allocator is reset only after the fence has passed its list.
        unsafe {
            let completed = self.fence.GetCompletedValue();
            let done_at = done_at.max(completed.saturating_add(1));
            if let Some(list) = lists.pop_front_if(|list| list.done_at <= completed) {
                list.allocator.Reset()?;
                list.commands.Reset(&list.allocator, None)?;
                return Ok(List { done_at, ..list });
            }
            let allocator = self.raw_device.CreateCommandAllocator(kind)?;
            Ok(List { commands: self.raw_device.CreateCommandList(0, kind, &allocator, None)?, allocator, done_at })
        }
    }
}

impl Route for D3d12Route {
    fn attach(&self, session: &mut Session) -> Result<()> {
        // SAFETY: the device outlives the session, and this is the one time that it is set.
        call("slSetD3DDevice", || unsafe { (session.exports.set_d3d_device)(self.raw_device.as_raw()) })
    }

    fn adapter(&self) -> (Option<[u8; 8]>, u64) {
        // SAFETY: the device is alive.
        let luid = unsafe { self.raw_device.GetAdapterLuid() };
        (Some((i64::from(luid.HighPart) << 32 | i64::from(luid.LowPart)).to_le_bytes()), 0)
    }

    fn resource(&self, tag: &Tag) -> Option<abi::Resource> {
        let state = match tag.state() {
            wgpu::TextureUses::RESOURCE => d3d::D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE,
            _ => d3d::D3D12_RESOURCE_STATE_UNORDERED_ACCESS,
        };
        // SAFETY: the resource is only lent, and the texture is kept until the GPU is done.
        let (native, format) = unsafe {
            let texture = tag.view.texture().as_hal::<Dx12>()?;
            (texture.raw_resource().as_raw(), texture.raw_resource().GetDesc().Format)
        };
        Some(abi::Resource {
            native: native as u64,
            state: state.0 as u32,
            native_format: format.0 as u32,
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
        let failed = |error| cannot("record Direct3D 12 commands", error);
        let mut lists = self.lists.lock().unwrap_or_else(PoisonError::into_inner);
        let own = self.begin(&mut lists).map_err(failed)?;
        record(own.commands.as_raw())?;
        // SAFETY: the list is open.
        unsafe { own.commands.Close() }.map_err(failed)?;

        self.queue.submit(list.drain(..).chain(before));
        // SAFETY: the list is closed, the transitions are submitted, and it is kept until the fence passes it.
        let signalled = unsafe {
            self.raw_queue.ExecuteCommandLists(&[Some(own.commands.clone().into())]);
            self.raw_queue.Signal(&self.fence, own.done_at)
        };
        lists.push_back(own);
        // A submission after ours makes wgpu's own waits cover it.
        self.queue.submit([]);
        self.queue.on_submitted_work_done(move || drop(keep));
        signalled.map_err(failed)
    }
}
