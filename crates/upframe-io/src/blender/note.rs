//! The add-on's note: one line that Blender saves as the attribute `Note`, and cuts at 511 bytes.
//!
//! `upframe/1 jitter=X,Y view=<12 numbers> perspective=<6 numbers> vector=0 reset=1 | the user's own note`

use upframe_core::glam::{Mat4, Vec4};
use upframe_core::{Camera, DepthEncoding, Error, JitterOffset, Result};

/// What the Blender add-on records in each frame.
#[derive(Clone, Debug, PartialEq)]
pub struct BlenderNote {
    /// The frame's jitter.
    pub jitter_offset: JitterOffset,
    /// Its camera, without the jitter. Stereo and panoramic cameras have none.
    pub camera: Option<Camera>,
    /// Its Vector pass can be believed. Cycles' cannot where an orthographic camera moves.
    pub vector_is_right: bool,
    /// It follows a cut.
    pub reset: bool,
    /// The note that the user had set.
    pub user_text: String,
}

impl BlenderNote {
    /// Reads a note. `None` if it is not the add-on's; an error if it is, but is damaged or of another version.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let (ours, user_text) = text.split_once(" | ").unwrap_or((text, ""));
        let mut words = ours.split_ascii_whitespace();
        let version = words.next().and_then(|word| word.strip_prefix("upframe/")?.parse::<u32>().ok());
        match version {
            None => return Ok(None),
            Some(1) => {}
            Some(other) => {
                let needed = "version 1 (use the add-on that came with this Upframe)";
                return Err(Error::invalid("the add-on's note", format!("version {other}"), needed));
            }
        }
        // Unknown fields are skipped, so that later add-ons can say more.
        let fields: Vec<_> = words.filter_map(|word| word.split_once('=')).collect();
        let missing = |what: &str| Error::invalid("the add-on's note", format!("{ours:?}"), what);
        let [x, y] = numbers(&fields, "jitter")?.ok_or_else(|| missing("a jitter field"))?;
        let projection = match (numbers(&fields, "perspective")?, numbers(&fields, "orthographic")?) {
            (Some(lens), _) => Some(projection(lens, true)),
            (None, lens) => lens.map(|lens| projection(lens, false)),
        };
        let camera = match (numbers(&fields, "view")?.map(view), projection) {
            (None, None) => None,
            (Some(view), Some(projection)) if (projection * view).determinant().is_normal() => {
                Some(Camera { view, projection, depth: DepthEncoding::Standard })
            }
            _ => return Err(missing("a view and a projection that can be inverted")),
        };
        let reset = numbers(&fields, "reset")?.is_some_and(|[reset]| reset != 0.0);
        let vector_is_right = numbers(&fields, "vector")? != Some([0.0]);
        Ok(Some(Self {
            jitter_offset: JitterOffset { x, y },
            camera,
            vector_is_right,
            reset,
            user_text: user_text.into(),
        }))
    }
}

fn numbers<const N: usize>(fields: &[(&str, &str)], name: &str) -> Result<Option<[f32; N]>> {
    let Some((_, value)) = fields.iter().find(|(key, _)| *key == name) else { return Ok(None) };
    let parsed: Option<Vec<f32>> = value.split(',').map(|x| x.parse().ok().filter(|x: &f32| x.is_finite())).collect();
    parsed.and_then(|numbers| numbers.try_into().ok()).map(Some).ok_or_else(|| {
        Error::invalid(format!("{name} in the add-on's note"), format!("{value:?}"), format!("a list of {N} numbers"))
    })
}

/// From the top three rows of the matrix that takes the world to the camera.
fn view(rows: [f32; 12]) -> Mat4 {
    let row = |index: usize| Vec4::from_slice(&rows[4 * index..]);
    Mat4::from_cols(row(0), row(1), row(2), Vec4::W).transpose()
}

/// From the scale of x and y, where the view axis lies in clip space, and the clipping distances.
fn projection([scale_x, scale_y, axis_x, axis_y, near, far]: [f32; 6], perspective: bool) -> Mat4 {
    let slope = 1.0 / (near - far);
    let (z, w) = if perspective {
        (Vec4::new(-axis_x, -axis_y, far * slope, -1.0), Vec4::Z * near * far * slope)
    } else {
        (Vec4::Z * slope, Vec4::new(axis_x, axis_y, near * slope, 1.0))
    };
    Mat4::from_cols(Vec4::X * scale_x, Vec4::Y * scale_y, z, w)
}
