//! The exported functions that start, describe and end Streamline.

use std::ffi::CString;
use std::path::Path;

use serde_json::{Value, json};

use crate::memory::{Address, number, peek, poke, utf8, utf16};
use crate::paint::Vulkan;
use crate::settings;
use crate::world::{ABI, FOLDER, World, ensure, enter};

#[unsafe(no_mangle)]
extern "C" fn slInit(preferences: Address, version: u64) -> i32 {
    enter("slInit", None, &mut |world| {
        let it = ABI.read("Preferences", preferences)?;
        ensure(ABI.0["constants"]["kSDKVersion"]["2.14.16"] == format!("{version:#018x}"), "the SDK version is wrong")?;
        let flags = ["eDisableCLStateTracking", "eUseManualHooking"].map(|flag| ABI.value("PreferenceFlags", flag));
        ensure(it["flags"] == flags[0] | flags[1], "the flags allow downloads, or lack manual hooking")?;
        ensure(it["projectId"].is_string() && it["engineVersion"].is_string(), "NGX would be off")?;
        ensure(it["logMessageCallback"] != 0 && it["logLevel"] != 0, "errors would be silent")?;
        ensure(it["numPathsToPlugins"] == 1, "there is not one plugin folder")?;
        let folder = utf16(peek(number(&it["pathsToPlugins"])));
        ensure(FOLDER.is_absolute() && Path::new(&folder) == *FOLDER, "a path is relative or wrong")?;
        let features =
            (0..number(&it["numFeaturesToLoad"])).map(|i| peek::<u32>(number(&it["featuresToLoad"]) + 4 * i));
        world.entry["features"] = features.collect();
        // SAFETY: the field is a function of the log callback's type.
        world.log = unsafe {
            std::mem::transmute::<Address, Option<extern "C" fn(u32, *const _)>>(number(&it["logMessageCallback"]))
        };
        world.entry["preferences"] = it;
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn slShutdown() -> i32 {
    enter("slShutdown", None, &mut |world| {
        let ended = std::mem::replace(world, World { entry: world.entry.clone(), ..World::default() });
        ended.vulkan.iter().for_each(Vulkan::touch);
        ensure(ended.features.is_empty(), "a viewport was never freed")
    })
}

/// The count and the address of a list of names, with one more if the script gives it.
fn names(fixed: &[&str], scripted: &Value) -> (usize, Address) {
    let names = fixed.iter().copied().chain(scripted.as_str());
    let list: Vec<_> = names.map(|name| CString::new(name).unwrap().into_raw()).collect();
    (list.len(), list.leak().as_ptr() as Address)
}

#[unsafe(no_mangle)]
extern "C" fn slGetFeatureRequirements(feature: u32, reply: Address) -> i32 {
    enter("slGetFeatureRequirements", Some(feature), &mut |World { script, .. }| {
        let instance = [
            "VK_KHR_get_physical_device_properties2",
            "VK_KHR_external_memory_capabilities",
            "VK_KHR_external_semaphore_capabilities",
        ];
        let instance = names(&instance, &script["instance extension"]);
        // Streamline also asks for two NVX extensions and descriptor indexing, which lavapipe 22 lacks.
        let device = names(&["VK_KHR_push_descriptor", "VK_EXT_buffer_device_address"], &script["device extension"]);
        let features = names(&["timelineSemaphore", "bufferDeviceAddress"], &script["device feature"]);
        let flags = ["eD3D12Supported", "eVulkanSupported"].map(|flag| ABI.value("FeatureRequirementFlags", flag));
        let values = json!({
            "flags": flags[0] | flags[1], "maxNumViewports": 4,
            "vkNumComputeQueuesRequired": script["queues"].as_u64().unwrap_or(0),
            "vkNumInstanceExtensions": instance.0, "vkInstanceExtensions": instance.1,
            "vkNumDeviceExtensions": device.0, "vkDeviceExtensions": device.1,
            "vkNumFeatures12": features.0, "vkFeatures12": features.1,
        });
        ABI.write("FeatureRequirements", reply, values)
    })
}

#[unsafe(no_mangle)]
extern "C" fn slSetVulkanInfo(info: Address) -> i32 {
    enter("slSetVulkanInfo", None, &mut |world| {
        ensure(world.vulkan.is_none(), "the device was set twice")?;
        world.vulkan = Some(Vulkan::new(&ABI.read("VulkanInfo", info)?)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn slIsFeatureSupported(feature: u32, adapter: Address) -> i32 {
    enter("slIsFeatureSupported", Some(feature), &mut |world| {
        let adapter = ABI.read("AdapterInfo", adapter)?;
        ensure(adapter["vkPhysicalDevice"] == world.vulkan()?.physical_device, "it asks about another adapter")
    })
}

#[unsafe(no_mangle)]
extern "C" fn slGetFeatureVersion(feature: u32, reply: Address) -> i32 {
    enter("slGetFeatureVersion", Some(feature), &mut |_| {
        ABI.write("FeatureVersion", reply, json!({ "versionSL": [2, 14, 16], "versionNGX": [0, 0, 0] }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn slGetFeatureFunction(feature: u32, name: Address, reply: Address) -> i32 {
    enter("slGetFeatureFunction", Some(feature), &mut |world| {
        let name = utf8(name);
        world.vulkan()?;
        ensure(ABI.0["functions"][&name]["via_feature"] == feature, format_args!("the feature has no {name}"))?;
        poke(reply, if feature == 0 { settings::function::<0>(&name) } else { settings::function::<1001>(&name) });
        Ok(())
    })
}
