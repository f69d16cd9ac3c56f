//! What a result inherits from its frame.

use exr::meta::attribute::{AttributeValue, Text};
use exr::meta::header::{ImageAttributes, LayerAttributes};
use upframe_core::glam::Mat3;
use upframe_core::{SampleType, Size};

use crate::png::PngMetadata;
use crate::primaries;
use crate::window::Windows;

/// A frame's windows, colour space, precision and header attributes, less those that a result would make untrue.
#[derive(Clone, Debug)]
pub struct Metadata {
    pub(crate) windows: Windows,
    /// The colour's type in the file.
    pub(crate) sample: SampleType,
    pub(crate) shared: ImageAttributes,
    pub(crate) own: LayerAttributes,
    pub(crate) png: PngMetadata,
}

impl Metadata {
    /// That of a picture which came from no file.
    pub fn new(size: Size, sample: SampleType) -> Self {
        let shared = ImageAttributes::with_size((0, 0));
        Self { windows: Windows::whole(size), sample, shared, own: Default::default(), png: Default::default() }
    }

    /// The size of the image in memory. It differs from the display size where the file has a data window of its own.
    pub fn size(&self) -> Size {
        self.windows.held.size
    }

    /// The size of the picture as a user knows it, which `--size` and `--scale` speak of.
    pub fn display_size(&self) -> Size {
        self.windows.display.size
    }

    /// The metadata of a result whose display size is `display`. Its [`size`](Self::size) is the image to compute.
    pub fn resized(&self, display: Size) -> upframe_core::Result<Self> {
        Ok(Self { windows: self.windows.scaled(self.display_size(), display)?, ..self.clone() })
    }

    /// The stereo view, if the file names one.
    pub fn view(&self) -> Option<String> {
        self.own.view_name.as_ref().map(string)
    }

    /// A text attribute, such as Blender's `Camera`.
    pub fn text(&self, name: &str) -> Option<String> {
        match self.own.other.get(name.as_bytes())? {
            AttributeValue::Text(text) => Some(string(text)),
            _ => None,
        }
    }

    /// The matrix that takes the colour to BT.709 primaries, where it has others. Reading converts nothing.
    pub fn to_bt709(&self) -> Option<Mat3> {
        let stated = self.shared.chromaticities.map(|c| [c.red, c.green, c.blue, c.white].map(|xy| [xy.0, xy.1]));
        primaries::to_bt709(stated.or_else(|| primaries::named(&self.text("colorInteropID")?))?)
    }

    /// Sets a text attribute, or removes it if `value` is empty.
    pub(crate) fn set_text(&mut self, name: &str, value: &str) {
        match value {
            "" => self.own.other.remove(name.as_bytes()),
            _ => self.own.other.insert(text(name), AttributeValue::Text(text(value))),
        };
    }
}

/// OpenEXR's text is UTF-8, which the `exr` crate's own conversions take for Latin-1.
pub(crate) fn string(text: &Text) -> String {
    String::from_utf8_lossy(text.as_slice()).into_owned()
}

pub(crate) fn text(string: &str) -> Text {
    Text::from_slice_unchecked(string.as_bytes())
}
