//! An image-to-image ONNX file as a [`Model`] for Upframe's colour bridge, run on the CPU by `rten`.
//!
//! ```no_run
//! use upframe::{Frame, Image, Size, colour::Bridge};
//!
//! let mut model = upframe_onnx::Onnx::load("waifu2x.onnx")?;
//! let light = Image::<f32>::new(Size::new(1920, 1080)?, 4)?;
//! let mut output = light.clone();
//! Bridge::new().enhance(&Frame::new(light.view()), &mut model, output.view_mut())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod network;
mod options;
mod probe;
mod tiles;

use std::fmt;
use std::path::{Path, PathBuf};

pub use error::{Error, Problem};
use network::Network;
pub use options::{Options, Range};
use tiles::Tiling;
use upframe::Image;
use upframe::colour::Model;

/// A loaded model. Its `Display` says how pictures are given to it.
pub struct Onnx {
    path: PathBuf,
    network: Network,
    tiling: Tiling,
}

impl Onnx {
    /// Loads a file, and tries it on a few small pictures to find out how to use it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(path, Options::default())
    }

    /// As [`Onnx::load`], with what it would otherwise find out or choose.
    pub fn load_with(path: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        let path = path.as_ref().to_owned();
        match options.check().and_then(|()| probe::examine(Network::load(&path)?, options)) {
            Ok((network, tiling)) => Ok(Self { path, network, tiling }),
            Err(problem) => Err(Error { path, problem }),
        }
    }

    /// How many times larger its output is than its input, along each side.
    pub fn scale(&self) -> u32 {
        self.tiling.scale as u32
    }

    /// The model's answer to sRGB codes, at its own [`Onnx::scale`]. A luma model's chroma is repeated, not filtered.
    pub fn answer(&self, picture: &Image) -> upframe::Result<Image> {
        self.apply(picture, self.tiling.scale)
    }

    fn apply(&self, picture: &Image, scale: usize) -> upframe::Result<Image> {
        if picture.channels() < 3 {
            return Err(upframe::Error::invalid("channels of the proxy", picture.channels(), "3 or 4"));
        }
        let mut answer = Image::new(picture.size().scaled(scale as f64)?, 3)?.with_encoding(upframe::Encoding::Srgb);
        let failed = |problem| upframe::Error::Device(Error { path: self.path.clone(), problem }.to_string());
        self.tiling.run(&self.network, picture, &mut answer).map_err(failed)?;
        Ok(answer)
    }
}

impl Model for Onnx {
    /// An enlarged answer is reduced by area tile by tile, as the bridge would do, so that it is never held whole.
    fn run(&mut self, proxy: &Image) -> upframe::Result<Image> {
        self.apply(proxy, 1)
    }
}

impl fmt::Display for Onnx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Tiling { scale, window: [width, height], overlap, .. }, network) = (self.tiling, &self.network);
        write!(
            f,
            "{}, range {}, {scale}x, tiles of {width}x{height} that overlap by {overlap}",
            network.form, network.range
        )
    }
}

impl fmt::Debug for Onnx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {self}", self.path.display())
    }
}
