//! The exported functions of each frame, and the rules that Streamline has but does not enforce.

use std::collections::BTreeMap;

use ash::vk;
use serde_json::{Value, json};

use crate::memory::{Address, number, peek, poke};
use crate::paint::Painter;
use crate::world::{ABI, INVALID_PARAMETER, Outcome, Stop, World, ensure, enter};

/// A frame's tags by the names of their buffer types, less the prefix, each with its resource read.
pub type Tags = BTreeMap<String, Value>;

/// What a viewport's first evaluation made.
pub struct Feature {
    recipe: Value,
    pub painter: Painter,
}

pub fn viewport(handle: Address) -> Outcome<usize> {
    Ok(number(&ABI.read("ViewportHandle", handle)?["value"]))
}

#[unsafe(no_mangle)]
extern "C" fn slGetNewFrameToken(reply: Address, index: Address) -> i32 {
    enter("slGetNewFrameToken", None, &mut |world| {
        // Streamline gives the same token for the same index.
        world.token = if index == 0 { world.token + 1 } else { peek::<u32>(index) as Address + 1 };
        poke(reply, world.token);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn slSetConstants(at: Address, token: Address, handle: Address) -> i32 {
    enter("slSetConstants", None, &mut |world| {
        let constants = ABI.read("Constants", at)?;
        ensure(token == world.token, "the token is stale")?;
        ensure(ABI.padding_is_zero("Constants", at), "the padding is not zero")?;
        for (name, value) in constants.as_object().unwrap() {
            let is_set = |value: &Value| value.as_f64().is_some_and(|value| value < f64::from(f32::MAX));
            let set = value.as_array().map_or(is_set(value) && value.as_u64() < Some(2), |all| all.iter().all(is_set));
            ensure(set || name == "motionVectorsInvalidValue", format_args!("{name} is not set"))?;
        }
        ensure(constants["cameraMotionIncluded"] == 1, "the motion would be read with the opposite sign")?;
        let before = world.constants.insert(viewport(handle)?, (token, constants));
        ensure(before.is_none_or(|(last, _)| last != token), "the constants were set twice")
    })
}

#[unsafe(no_mangle)]
extern "C" fn slEvaluateFeature(feature: u32, token: Address, inputs: Address, count: u32, commands: u64) -> i32 {
    enter("slEvaluateFeature", Some(feature), &mut |world| {
        let inputs: Vec<Address> = (0..count as usize).map(|i| peek(inputs + 8 * i)).collect();
        let (viewport, tags) = (viewport(inputs[0])?, read_tags(&inputs[1..])?);
        let constants = world.constants.get(&viewport).filter(|(set_for, _)| *set_for == token);
        let constants = constants.ok_or(Stop::Violation("the constants are stale".into()))?.1.clone();
        let options = world.options.take().filter(|options| (options.0, options.1) == (feature, viewport));
        let options = options.ok_or(Stop::Violation("the presets may be another viewport's".into()))?.2;
        check_tags(feature, &tags, &options)?;
        for (key, value) in [("viewport", json!(viewport)), ("tags", json!(tags))] {
            world.entry[key] = value;
        }
        (world.entry["constants"], world.entry["options"]) = (constants.clone(), options.clone());

        world.evaluations += 1;
        if world.evaluations == 60 {
            world.log_error("Streamline presentCommon() was not observed".into());
        }
        if let Some(when) = world.script["silent"].as_str() {
            let error = "NVSDK_NGX_VULKAN_EvaluateFeature failed 0xbad00005".into();
            if when == "late" {
                world.late_error = Some(error)
            } else {
                world.log_error(error)
            }
            return Ok(());
        }
        create(world, (feature, viewport), recipe(feature, options, &constants, &tags), &tags)?;
        let World { vulkan: Some(vulkan), features, .. } = world else { unreachable!("`create` needs the device") };
        features.get_mut(&(feature, viewport)).unwrap().painter.paint(vulkan, commands, &tags, &constants);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn slFreeResources(feature: u32, handle: Address) -> i32 {
    enter("slFreeResources", Some(feature), &mut |world| {
        let freed = world.features.remove(&(feature, viewport(handle)?)).ok_or(Stop::Result(INVALID_PARAMETER))?;
        ensure(freed.painter.has_finished(), "the GPU has not run the last evaluation")?;
        freed.painter.destroy(world.vulkan()?);
        Ok(())
    })
}

fn read_tags(inputs: &[Address]) -> Outcome<Tags> {
    let (mut tags, kinds) = (Tags::new(), ABI.0["enums"]["BufferType"]["values"].as_object().unwrap());
    for &input in inputs {
        let mut tag = ABI.read("ResourceTag", input)?;
        let name = &kinds.iter().find(|(_, kind)| **kind == tag["type"]).unwrap().0["kBufferType".len()..];
        tag["resource"] = ABI.read("Resource", number(&tag["resource"]))?;
        let (extent, resource) = (&tag["extent"], &tag["resource"]);
        let broken = |rule| format!("{name} {rule}");
        ensure(tag["lifecycle"] == ABI.value("ResourceLifecycle", "eValidUntilEvaluate"), broken("would be copied"))?;
        for field in ["native", "view", "width", "height", "nativeFormat", "mipLevels", "arrayLayers"] {
            ensure(resource[field] != 0, format_args!("{name} has no {field}"))?;
        }
        for (start, side) in [("left", "width"), ("top", "height")] {
            let within = number(&extent[start]) + number(&extent[side]) <= number(&resource[side]);
            ensure(extent[side] != 0 && within, broken("has a wrong extent"))?;
        }
        let usage =
            if name == "ScalingOutputColor" { vk::ImageUsageFlags::STORAGE } else { vk::ImageUsageFlags::SAMPLED };
        ensure(number(&resource["usage"]) as u32 & usage.as_raw() != 0, broken("has the wrong usage"))?;
        let format = vk::Format::from_raw(number(&resource["nativeFormat"]) as i32);
        let is_depth = (vk::Format::D16_UNORM..=vk::Format::D32_SFLOAT_S8_UINT).contains(&format);
        ensure(!is_depth, broken("would be read through the colour aspect"))?;
        ensure(tags.insert(name.into(), tag).is_none(), broken("is tagged twice"))?;
    }
    Ok(tags)
}

fn check_tags(feature: u32, tags: &Tags, options: &Value) -> Outcome<()> {
    let mut needed = vec!["ScalingInputColor", "ScalingOutputColor", "MotionVectors"];
    let reflections = "SpecularMotionVectors or SpecularHitDistance";
    needed.extend(if feature == 0 { &["Depth"][..] } else { &["Depth or LinearDepth", "Albedo", "SpecularAlbedo"] });
    match options["normalRoughnessMode"].as_u64() {
        Some(0) => needed.extend([reflections, "Normals", "Roughness"]),
        Some(_) => needed.extend([reflections, "NormalRoughness"]),
        None => {}
    }
    if tags.contains_key("ScreenSpaceSubsurfaceScatteringGuide") {
        needed.push("ScreenSpaceRefractionGuide");
    }
    for kinds in needed {
        ensure(kinds.split(" or ").any(|kind| tags.contains_key(kind)), format_args!("{kinds} is not tagged"))?;
    }
    let output = &tags["ScalingOutputColor"]["extent"];
    let agree = output["width"] == options["outputWidth"] && output["height"] == options["outputHeight"];
    ensure(agree, "the output's size is not that of the options")
}

/// All that Streamline either ignores or leaks for, once it has created the feature.
fn recipe(feature: u32, mut options: Value, constants: &Value, tags: &Tags) -> Value {
    for free in ["preExposure", "exposureScale", "worldToCameraView", "cameraViewToWorld"] {
        options[free] = Value::Null;
    }
    let size = |kind: &str| ["width", "height"].map(|side| tags[kind]["extent"][side].clone());
    json!([
        options,
        constants["depthInverted"],
        constants["motionVectorsJittered"],
        tags.contains_key("Exposure"),
        tags.contains_key("LinearDepth"),
        size("MotionVectors") == size("ScalingInputColor"),
        (feature != 0).then(|| size("ScalingInputColor")),
    ])
}

fn create(world: &mut World, key: (u32, usize), recipe: Value, tags: &Tags) -> Outcome<()> {
    if let Some(feature) = world.features.get(&key) {
        return ensure(feature.recipe == recipe, "the feature changed, and was not freed first");
    }
    ensure(world.features.len() < 4, "there are more than four viewports")?;
    let painter = Painter::new(world.vulkan()?, &tags["ScalingOutputColor"]);
    world.features.insert(key, Feature { recipe, painter });
    Ok(())
}
