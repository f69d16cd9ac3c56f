//! Streamline's structs as they lie in memory on a 64-bit system. Field names follow NVIDIA's headers.

#![expect(unsafe_code, reason = "the FFI layer")]

mod fill;
#[cfg(test)]
mod tests;

use std::ffi::{c_char, c_void};

/// The headers that these layouts follow: 2.14.16.
pub const SDK_VERSION: u64 = 2 << 48 | 14 << 32 | 16 << 16 | 0xfedc;
/// The SHA-256 of the public key, as a CNG blob, that signs Streamline's modules.
#[cfg(any(windows, test))]
pub const SIGNING_KEY_SHA256: &str = "0281432f9f20cb6925ddece77d1bf15a17997cd45c7b3ce7243108f8044389c8";
/// No command-list state tracking, and manual hooking. It leaves out the flags that download and load newer plugins.
pub const PREFERENCE_FLAGS: u64 = 1 | 4;
pub const LOG_LEVEL_DEFAULT: u32 = 1;
pub const VALID_UNTIL_EVALUATE: i32 = 2;
pub const REFRACTION_GUIDE: u32 = 61;

pub type LogCallback = unsafe extern "C" fn(u32, *const c_char);
type Names = *const *const c_char;
type Matrix = [f32; 16];

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct StructType(u32, u16, u16, [u8; 8]);

impl StructType {
    const fn new(guid: u128) -> Self {
        Self((guid >> 96) as u32, (guid >> 80) as u16, (guid >> 64) as u16, (guid as u64).to_be_bytes())
    }
}

#[repr(C)]
pub struct Base {
    next: *const Base,
    struct_type: StructType,
    struct_version: u64,
}

/// Declares structs that start with a [`Base`]. `new` gives one whose other fields are zero.
macro_rules! structs {
    ($($name:ident($guid:literal, $version:literal) { $($field:ident: $type:ty),* $(,)? })*) => {
        $(
            #[repr(C)]
            pub struct $name {
                pub base: Base,
                $(pub $field: $type,)*
            }

            impl $name {
                pub fn new() -> Self {
                    let base = Base { next: std::ptr::null(), struct_type: StructType::new($guid), struct_version: $version };
                    // SAFETY: every field is a number, a raw pointer or an optional function, for which zero is valid.
                    Self { base, ..unsafe { std::mem::zeroed() } }
                }
            }
        )*

        #[cfg(test)]
        fn layouts() -> Vec<tests::Layout> {
            vec![$(tests::Layout {
                name: stringify!($name),
                size: size_of::<$name>(),
                align: align_of::<$name>(),
                base: $name::new().base,
                fields: vec![$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$type>())),*],
            }),*]
        }
    };
}

structs! {
    Preferences(0x1ca10965_bf8e_432b_8da1_6716d879fb14, 1) {
        show_console: u8,
        log_level: u32,
        paths_to_plugins: *const *const u16,
        num_paths_to_plugins: u32,
        path_to_logs_and_data: *const u16,
        allocate_callback: *const c_void,
        release_callback: *const c_void,
        log_message_callback: Option<LogCallback>,
        flags: u64,
        features_to_load: *const u32,
        num_features_to_load: u32,
        application_id: u32,
        engine: u32,
        engine_version: *const c_char,
        project_id: *const c_char,
        render_api: u32,
    }
    AdapterInfo(0x0677315f_a746_4492_9f42_cb6142c9c3d4, 1) {
        device_luid: *const u8,
        device_luid_size_in_bytes: u32,
        vk_physical_device: u64,
    }
    FeatureRequirements(0x66714097_ac6d_4bc6_8915_1e0f55a6b61f, 2) {
        flags: u32,
        max_num_cpu_threads: u32,
        max_num_viewports: u32,
        num_required_tags: u32,
        required_tags: *const u32,
        os_version_detected: [u32; 3],
        os_version_required: [u32; 3],
        driver_version_detected: [u32; 3],
        driver_version_required: [u32; 3],
        vk_num_compute_queues_required: u32,
        vk_num_graphics_queues_required: u32,
        vk_num_device_extensions: u32,
        vk_device_extensions: Names,
        vk_num_instance_extensions: u32,
        vk_instance_extensions: Names,
        vk_num_features12: u32,
        vk_features12: Names,
        vk_num_features13: u32,
        vk_features13: Names,
        vk_num_optical_flow_queues_required: u32,
    }
    FeatureVersion(0x6d5b51f0_076b_486d_9995_5a561043f5c1, 1) { version_sl: [u32; 3], version_ngx: [u32; 3] }
    VulkanInfo(0x0eed6fd5_82cd_43a9_bdb5_47a5ba2f45d6, 3) {
        device: u64,
        instance: u64,
        physical_device: u64,
        compute_queue_index: u32,
        compute_queue_family: u32,
        graphics_queue_index: u32,
        graphics_queue_family: u32,
        optical_flow_queue_index: u32,
        optical_flow_queue_family: u32,
        use_native_optical_flow_mode: u8,
        compute_queue_create_flags: u32,
        graphics_queue_create_flags: u32,
        optical_flow_queue_create_flags: u32,
    }
    ViewportHandle(0x171b6435_9b3c_4fc8_9994_fbe52569aaa4, 1) { value: u32 }
    Resource(0x3a9d70cf_2418_4b72_8391_13f8721c7261, 1) {
        r#type: u8,
        native: u64,
        memory: u64,
        view: u64,
        state: u32,
        width: u32,
        height: u32,
        native_format: u32,
        mip_levels: u32,
        array_layers: u32,
        gpu_virtual_address: u64,
        flags: u32,
        usage: u32,
        reserved: u32,
    }
    ResourceTag(0x4c6a5aad_b445_496c_87ff_1af3845be653, 1) {
        resource: *const Resource,
        r#type: u32,
        lifecycle: i32,
        extent: Extent,
    }
    Constants(0xdcd35ad7_4e4a_4bad_a90c_e0c49eb23afe, 2) {
        camera_view_to_clip: Matrix,
        clip_to_camera_view: Matrix,
        clip_to_lens_clip: Matrix,
        clip_to_prev_clip: Matrix,
        prev_clip_to_clip: Matrix,
        jitter_offset: [f32; 2],
        mvec_scale: [f32; 2],
        camera_pinhole_offset: [f32; 2],
        camera_pos: [f32; 3],
        camera_up: [f32; 3],
        camera_right: [f32; 3],
        camera_fwd: [f32; 3],
        camera_near: f32,
        camera_far: f32,
        camera_fov: f32,
        camera_aspect_ratio: f32,
        motion_vectors_invalid_value: f32,
        depth_inverted: u8,
        camera_motion_included: u8,
        motion_vectors_3d: u8,
        reset: u8,
        orthographic_projection: u8,
        motion_vectors_dilated: u8,
        motion_vectors_jittered: u8,
        // Streamline compares constants bytewise, so the padding is a field.
        padding: u8,
        min_relative_linear_depth_object_separation: f32,
    }
    DlssOptions(0x6ac826e4_4c61_4101_a92d_638d421057b8, 3) {
        mode: u32,
        output_width: u32,
        output_height: u32,
        sharpness: f32,
        pre_exposure: f32,
        exposure_scale: f32,
        color_buffers_hdr: u8,
        indicator_invert_axis_x: u8,
        indicator_invert_axis_y: u8,
        dlaa_preset: u32,
        quality_preset: u32,
        balanced_preset: u32,
        performance_preset: u32,
        ultra_performance_preset: u32,
        ultra_quality_preset: u32,
        use_auto_exposure: u8,
        alpha_upscaling_enabled: u8,
    }
    DlssdOptions(0x0ad87504_774e_4bf3_9633_a44d1f7f9cb8, 3) {
        mode: u32,
        output_width: u32,
        output_height: u32,
        sharpness: f32,
        pre_exposure: f32,
        exposure_scale: f32,
        color_buffers_hdr: u8,
        indicator_invert_axis_x: u8,
        indicator_invert_axis_y: u8,
        normal_roughness_mode: u32,
        world_to_camera_view: Matrix,
        camera_view_to_world: Matrix,
        alpha_upscaling_enabled: u8,
        dlaa_preset: u32,
        quality_preset: u32,
        balanced_preset: u32,
        performance_preset: u32,
        ultra_performance_preset: u32,
        ultra_quality_preset: u32,
    }
    DlssOptimalSettings(0xef1d0957_fd58_4df7_b504_8b69d8aa6b76, 1) {
        optimal_render_width: u32,
        optimal_render_height: u32,
        optimal_sharpness: f32,
        render_width_min: u32,
        render_height_min: u32,
        render_width_max: u32,
        render_height_max: u32,
    }
    DlssdOptimalSettings(0xfbd0c637_a28f_41f2_bc91_b421faee8e1e, 1) {
        optimal_render_width: u32,
        optimal_render_height: u32,
        optimal_sharpness: f32,
        render_width_min: u32,
        render_height_min: u32,
        render_width_max: u32,
        render_height_max: u32,
    }
    DlssState(0x9366b056_8c01_463c_bb91_e68782636ce9, 1) { estimated_vram_usage_in_bytes: u64 }
    DlssdState(0x71873c14_f8ca_4767_9eaf_3b4393ea98fa, 1) { estimated_vram_usage_in_bytes: u64 }
}

#[repr(C)]
pub struct Extent {
    pub top: u32,
    pub left: u32,
    pub width: u32,
    pub height: u32,
}

pub use fill::{AnyOptions, Plugin};
