//! Upframe's frame files; see `docs/files.md`.

use std::path::Path;

use exr::meta::attribute::AttributeValue;
use exr::prelude::{ReadChannels, ReadLayers, Text};
use half::f16;

use crate::Result;

pub type Size = [u32; 2];

pub struct Frame {
    pub size: Size,
    pub colour: Vec<[f32; 3]>,
    /// Distance along the view axis.
    pub z: Vec<f32>,
    /// Last position less this one, in render pixels.
    pub motion: Vec<[f32; 2]>,
    pub reactive: Option<Vec<f32>>,
    pub jitter: [f32; 2],
    pub camera: Camera,
    pub reset: bool,
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub near: f32,
    /// May be infinite.
    pub far: f32,
    pub fov_y: f32,
}

impl Camera {
    fn from_projection(m: &[f32; 16]) -> Result<Self> {
        if m[11] != -1.0 {
            return Err("projectionMatrix is not a right-handed perspective".into());
        }
        Ok(Self { near: m[14] / m[10], far: (m[14] / (m[10] + 1.0)).abs(), fov_y: 2.0 * m[5].recip().atan() })
    }
}

impl Frame {
    pub fn read(path: &Path) -> Result<Self> {
        let layer = exr::prelude::read()
            .no_deep_data()
            .largest_resolution_level()
            .all_channels()
            .first_valid_layer()
            .all_attributes()
            .from_file(path)?
            .layer_data;
        let channel = |name: &str| {
            let found = layer.channel_data.list.iter().find(|c| c.name == *name);
            found.map(|c| c.sample_data.values_as_f32().collect::<Vec<_>>()).ok_or_else(|| format!("no channel {name}"))
        };
        let attribute = |name: &str| layer.attributes.other.get(&Text::from(name));

        let (r, g, b) = (channel("R")?, channel("G")?, channel("B")?);
        let (x, y) = (channel("motion.X")?, channel("motion.Y")?);
        Ok(Self {
            size: [layer.size.0 as u32, layer.size.1 as u32],
            colour: (0..r.len()).map(|i| [r[i], g[i], b[i]]).collect(),
            z: channel("Z")?,
            motion: x.into_iter().zip(y).map(Into::into).collect(),
            reactive: channel("reactive").ok(),
            jitter: match attribute("jitterOffset") {
                Some(AttributeValue::FloatVec2(v)) => [v.0, v.1],
                None => [0.0; 2],
                Some(_) => return Err("jitterOffset is not a v2f".into()),
            },
            camera: match attribute("projectionMatrix") {
                Some(AttributeValue::Matrix4x4(m)) => Camera::from_projection(m)?,
                _ => return Err("no m44f projectionMatrix".into()),
            },
            reset: matches!(attribute("reset"), Some(AttributeValue::I32(1))),
        })
    }

    /// Frame `t` of a wall of waves that slides behind a grid of squares going the other way.
    pub fn synthetic(size: Size, t: u32, jitter: [f32; 2]) -> Self {
        let mut frame = Self {
            size,
            colour: Vec::new(),
            z: Vec::new(),
            motion: Vec::new(),
            reactive: None,
            jitter,
            camera: Camera { near: 0.1, far: 100.0, fov_y: 1.0 },
            reset: false,
        };
        let t = t as f32;
        for i in 0..size[0] * size[1] {
            let x = (i % size[0]) as f32 + 0.5 - jitter[0];
            let y = (i / size[0]) as f32 + 0.5 - jitter[1];
            let square = (x + 1.7 * t) % 128.0 < 48.0 && y % 128.0 < 48.0;
            let (motion, z) = if square { ([1.7, 0.0], 2.0) } else { ([-0.8, -0.35], 10.0) };
            let (u, v) = (x + motion[0] * t, y + motion[1] * t);
            frame.colour.push([0.3, 0.7, 1.1].map(|f| 0.5 + 0.45 * (f * u + (1.2 - f) * v + z).sin()));
            frame.z.push(z);
            frame.motion.push(motion);
        }
        frame
    }
}

pub fn write(path: &Path, size: Size, pixels: &[[f16; 4]]) -> Result<()> {
    let [width, height] = size.map(|n| n as usize);
    Ok(exr::prelude::write_rgb_file(path, width, height, |x, y| {
        let [r, g, b, _] = pixels[y * width + x];
        (r, g, b)
    })?)
}
