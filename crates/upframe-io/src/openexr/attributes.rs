//! Header attributes: a frame's settings, and which of the rest a result keeps.

use exr::meta::attribute::AttributeValue as Value;
use exr::meta::header::{Header, LayerAttributes, standard_names};
use upframe_core::glam::Mat4;
use upframe_core::{Camera, DepthEncoding, Error, FrameSettings, JitterOffset, Result};

use crate::fingerprint;
use crate::metadata::text;

const JITTER: &str = "jitterOffset";
const VIEW: &str = "viewMatrix";
const PROJECTION: &str = "projectionMatrix";
const RESET: &str = "reset";
const PRE_EXPOSURE: &str = "preExposure";
const EXPOSURE: &str = "exposure";

/// The starts of names that describe the frame's own pixels, channels or encoding.
const NOT_CARRIED: [&str; 8] =
    [JITTER, fingerprint::KEY, "cryptomatte/", "BlenderMultiChannel", "idManifest", "oiio:", "openexr:", "arnold/aov"];

/// Whether OpenEXR leaves this name to applications.
pub(crate) fn is_custom(name: &str) -> bool {
    !standard_names::ALL.contains(&name.as_bytes())
}

/// The attributes of the first part and the colour's, less the standard ones that would be untrue of a result.
pub(super) fn merged(headers: &[Header], part: usize) -> LayerAttributes {
    let mut own = headers[0].own_attributes.clone();
    own.other.extend(headers[part].own_attributes.other.clone());
    LayerAttributes { layer_name: None, multi_view_names: None, preview: None, original_data_window: None, ..own }
}

/// Removes the custom attributes that would be untrue of a result.
pub(super) fn drop_untrue(own: &mut LayerAttributes) {
    own.other.retain(|name, _| !NOT_CARRIED.iter().any(|start| name.as_slice().starts_with(start.as_bytes())));
}

/// `N` finite numbers, in whichever of OpenEXR's types they were stored.
fn numbers<const N: usize>(own: &LayerAttributes, name: &str, needed: &str) -> Result<Option<[f32; N]>> {
    let Some(value) = own.other.get(name.as_bytes()) else { return Ok(None) };
    let found = match value {
        Value::F32(x) => vec![*x],
        Value::F64(x) => vec![*x as f32],
        Value::I32(x) => vec![*x as f32],
        Value::FloatVec2(v) => vec![v.0, v.1],
        Value::IntVec2(v) => vec![v.0 as f32, v.1 as f32],
        Value::Matrix4x4(m) => m.to_vec(),
        Value::Custom { kind, bytes } if kind.eq("v2d") || kind.eq("m44d") => {
            bytes.as_chunks().0.iter().map(|&x| f64::from_le_bytes(x) as f32).collect()
        }
        _ => Vec::new(),
    };
    match <[f32; N]>::try_from(found.as_slice()) {
        Ok(numbers) if numbers.iter().all(|x| x.is_finite()) => Ok(Some(numbers)),
        _ if found.is_empty() => {
            Err(Error::invalid(name, format!("the type {}", String::from_utf8_lossy(value.kind_name())), needed))
        }
        _ => Err(Error::invalid(name, format!("{found:?}"), needed)),
    }
}

pub(super) fn settings(own: &LayerAttributes) -> Result<FrameSettings> {
    let [x, y] = numbers(own, JITTER, "a finite v2f")?.unwrap_or_default();
    let matrix = |name| Ok(numbers(own, name, "a finite m44f")?.as_ref().map(Mat4::from_cols_array));
    let camera = matrix(VIEW)?.zip(matrix(PROJECTION)?);
    // Other programs use this common word for shutter times and stops.
    let exposure = numbers(own, EXPOSURE, "").ok().flatten().map(|[x]| x).filter(|&x| x > 0.0);
    Ok(FrameSettings {
        jitter_offset: JitterOffset { x, y },
        camera: camera.map(|(view, projection)| Camera { view, projection, depth: DepthEncoding::Standard }),
        reset: numbers(own, RESET, "an int")?.is_some_and(|[x]| x != 0.0),
        pre_exposure: numbers(own, PRE_EXPOSURE, "a finite float")?.map_or(1.0, |[x]| x),
        exposure,
        ..FrameSettings::default()
    })
}

pub(super) fn from_settings(settings: &FrameSettings) -> Result<LayerAttributes> {
    let mut values = vec![(JITTER, Value::FloatVec2((settings.jitter_offset.x, settings.jitter_offset.y).into()))];
    if let Some(Camera { view, projection, depth }) = settings.camera {
        // Clip z becomes (z − near·w) / (far − near), which runs from 0 to 1.
        let ([near, far], mut standard) = (depth.ends(), Mat4::IDENTITY);
        (standard.z_axis.z, standard.w_axis.z) = (1.0 / (far - near), -near / (far - near));
        values.push((VIEW, Value::Matrix4x4(view.to_cols_array())));
        values.push((PROJECTION, Value::Matrix4x4((standard * projection).to_cols_array())));
    }
    values.extend(settings.reset.then_some((RESET, Value::I32(1))));
    values.extend((settings.pre_exposure != 1.0).then_some((PRE_EXPOSURE, Value::F32(settings.pre_exposure))));
    values.extend(settings.exposure.map(|exposure| (EXPOSURE, Value::F32(exposure))));
    let own = LayerAttributes {
        other: values.into_iter().map(|(name, value)| (text(name), value)).collect(),
        ..Default::default()
    };
    self::settings(&own).map(|_| own)
}
