//! The functions of the two plugins.

use serde_json::json;

use crate::evaluate::viewport;
use crate::memory::{Address, number};
use crate::world::{ABI, DATA, INVALID_PARAMETER, Stop, ensure, enter};

pub fn function<const FEATURE: u32>(name: &str) -> extern "C" fn(Address, Address) -> i32 {
    match name {
        _ if name.ends_with("GetOptimalSettings") => get_optimal_settings::<FEATURE>,
        _ if name.ends_with("SetOptions") => set_options::<FEATURE>,
        _ => get_state::<FEATURE>,
    }
}

/// The name of one of a plugin's structs.
fn named(feature: u32, rest: &str) -> String {
    format!("{}{rest}", if feature == 0 { "DLSS" } else { "DLSSD" })
}

extern "C" fn get_optimal_settings<const FEATURE: u32>(options: Address, reply: Address) -> i32 {
    enter("GetOptimalSettings", Some(FEATURE), &mut |world| {
        let options = ABI.read(&named(FEATURE, "Options"), options)?;
        let [mode, width, height] = ["mode", "outputWidth", "outputHeight"].map(|field| number(&options[field]));
        let replayed = measured(FEATURE, mode, [width, height]);
        world.entry["replayed"] = replayed.is_some().into();
        let sides = replayed.unwrap_or_else(|| scaled(mode, [width, height])).ok_or(Stop::Result(INVALID_PARAMETER))?;
        let values = json!({
            "optimalRenderWidth": world.script["render width"].as_u64().unwrap_or(sides[0] as u64),
            "optimalRenderHeight": sides[1], "optimalSharpness": 0.35,
            "renderWidthMin": sides[2], "renderHeightMin": sides[3], "renderWidthMax": sides[4], "renderHeightMax": sides[5],
        });
        ABI.write(&named(FEATURE, "OptimalSettings"), reply, values)
    })
}

/// The optimal, smallest and largest sides, or `None` for a refusal.
type Reply = Option<Vec<usize>>;

/// What a real plugin replied, if it was asked this.
fn measured(feature: u32, mode: usize, [width, height]: [usize; 2]) -> Option<Reply> {
    let table = std::fs::read_to_string(DATA.join("optimal_settings.tsv")).unwrap();
    table.lines().skip(1).find_map(|row| {
        let cells: Vec<_> = row.split('\t').collect();
        let numbers: Vec<usize> = cells[2..11].iter().map(|cell| cell.parse().unwrap()).collect();
        let asked = (cells[0] == "SR") == (feature == 0) && ABI.value("DLSSMode", &format!("e{}", cells[1])) == mode;
        (asked && numbers[..2] == [width, height]).then(|| (numbers[2] == 0).then(|| numbers[3..].to_vec()))
    })
}

/// The same ratios at a size that was not measured.
fn scaled(mode: usize, output: [usize; 2]) -> Reply {
    let three_hundredths = match mode {
        1 => [150, 150, 300],
        2 => [174, 150, 300],
        3 => [200, 150, 300],
        4 => [100; 3],
        6 => [300, 297, 300],
        _ => return None,
    };
    Some(three_hundredths.iter().flat_map(|share| output.map(|side| (side * share + 150) / 300)).collect())
}

extern "C" fn set_options<const FEATURE: u32>(handle: Address, options: Address) -> i32 {
    enter("SetOptions", Some(FEATURE), &mut |world| {
        let options = ABI.read(&named(FEATURE, "Options"), options)?;
        ensure(options["sharpness"] == 0.0, "the sharpness is not 0")?;
        ensure(FEATURE == 0 || options["colorBuffersHDR"] == 1, "Ray Reconstruction needs HDR")?;
        world.options = Some((FEATURE, viewport(handle)?, options));
        Ok(())
    })
}

extern "C" fn get_state<const FEATURE: u32>(handle: Address, reply: Address) -> i32 {
    enter("GetState", Some(FEATURE), &mut |world| {
        let feature = world.features.get(&(FEATURE, viewport(handle)?));
        let bytes = feature.ok_or(Stop::Violation("the viewport was never evaluated".into()))?.painter.bytes;
        ABI.write(&named(FEATURE, "State"), reply, json!({ "estimatedVRAMUsageInBytes": bytes }))
    })
}
