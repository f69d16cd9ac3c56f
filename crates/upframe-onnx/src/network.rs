//! One run of a model: from a picture to its tensor, and from its output back.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rten::{DataType, Dimension, LoadErrorKind, RunOptions, ThreadPool, Value, ValueType};

use crate::{Problem, Range};

/// The order of a tensor's values, and how many channels it has: 3, or 1 for luma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    channels: usize,
    channels_last: bool,
}

impl Form {
    /// The likeliest first.
    pub const ALL: [Self; 4] = [Self::new(3, false), Self::new(3, true), Self::new(1, false), Self::new(1, true)];

    const fn new(channels: usize, channels_last: bool) -> Self {
        Self { channels, channels_last }
    }

    /// Which dimensions are the width and the height.
    pub fn sides(self) -> [usize; 2] {
        if self.channels_last { [2, 1] } else { [3, 2] }
    }

    /// Whether a shape, with `None` for what is free, can be one picture of this form.
    pub fn fits(self, shape: [Option<usize>; 4]) -> bool {
        let channels = shape[if self.channels_last { 3 } else { 1 }];
        let sides = self.sides().iter().all(|&side| shape[side].is_none_or(|side| side > 4));
        shape[0].is_none_or(|batch| batch == 1) && channels.is_none_or(|channels| channels == self.channels) && sides
    }

    fn shape(self, [width, height]: [usize; 2]) -> [usize; 4] {
        if self.channels_last { [1, height, width, self.channels] } else { [1, self.channels, height, width] }
    }

    fn index(self, pixels: usize, pixel: usize, channel: usize) -> usize {
        if self.channels_last { pixel * self.channels + channel } else { channel * pixels + pixel }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}",
            if self.channels_last { "NHWC" } else { "NCHW" },
            if self.channels == 1 { "luma" } else { "RGB" }
        )
    }
}

/// sRGB codes, 0 to 1.
pub(crate) struct Picture {
    pub size: [usize; 2],
    pub pixels: Vec<[f32; 3]>,
}

impl Picture {
    pub fn from_fn(size: [usize; 2], mut pixel: impl FnMut(usize, usize) -> [f32; 3]) -> Self {
        let mut pixels = Vec::with_capacity(size[0] * size[1]);
        (0..size[1]).for_each(|y| pixels.extend((0..size[0]).map(|x| pixel(x, y))));
        Self { size, pixels }
    }
}

/// BT.601 luma, full range.
pub(crate) fn luma([r, g, b]: [f32; 3]) -> f32 {
    0.299 * r + 0.587 * g + 0.114 * b
}

pub(crate) struct Network {
    model: rten::Model,
    pub threads: Arc<ThreadPool>,
    /// The input's dimensions, where they are fixed.
    pub shape: [Option<usize>; 4],
    takes_bytes: bool,
    /// Its colour channels are blue, green, red.
    reversed: bool,
    pub form: Form,
    pub range: Range,
    pub output_range: Range,
}

impl Network {
    /// Its form and ranges are placeholders until it has been examined.
    pub fn load(path: &Path) -> Result<Self, Problem> {
        // `rten` goes by the extension, and needs the path only to find weights in other files.
        let model = match rten::Model::load_file(path) {
            Err(error) if error.kind() == LoadErrorKind::UnknownFileType => {
                rten::Model::load(std::fs::read(path).map_err(|error| Problem::Unreadable(error.to_string()))?)
            }
            loaded => loaded,
        }?;
        if model.input_ids().is_empty() && model.output_ids().is_empty() {
            return Err(Problem::NotOnnx("it holds no graph".into()));
        }
        let refuse = |found: String| Err(Problem::NotImageToImage(found));
        let (&[input], [_, ..]) = (model.input_ids(), model.output_ids()) else {
            let [inputs, outputs] = [model.input_ids(), model.output_ids()].map(<[_]>::len);
            return refuse(format!(
                "it has {inputs} inputs and {outputs} outputs, but one input and an output are needed"
            ));
        };
        let takes_bytes = match model.node_info(input).and_then(|input| input.dtype()) {
            None | Some(ValueType::Tensor(DataType::Float)) => false,
            Some(ValueType::Tensor(DataType::UInt8)) => true,
            Some(other) => return refuse(format!("its input is a {other}, but floats or bytes are needed")),
        };
        let fixed = |dimension: &Dimension| if let Dimension::Fixed(length) = *dimension { Some(length) } else { None };
        let shape = match model.input_shape(0).map(|shape| <[_; 4]>::try_from(shape).map_err(|shape| shape.len())) {
            None => [None; 4],
            Some(Ok(shape)) => shape.each_ref().map(fixed),
            Some(Err(rank)) => return refuse(format!("its input has {rank} dimensions, but NCHW or NHWC is needed")),
        };
        let reversed =
            model.metadata().get("Image.BitmapPixelFormat").is_some_and(|format| format.eq_ignore_ascii_case("Bgr8"));
        let threads = Arc::new(ThreadPool::with_num_threads(rayon::current_num_threads()));
        let (form, range) = (Form::ALL[0], Range::Unit);
        Ok(Self { model, threads, shape, takes_bytes, reversed, form, range, output_range: range })
    }

    /// The range that the file itself gives, by its input's type or ONNX's image metadata.
    pub fn declared_range(&self) -> Option<Range> {
        match self.model.metadata().get("Image.NominalPixelRange").map(str::to_ascii_lowercase).as_deref() {
            Some("normalized_0_1") => Some(Range::Unit),
            Some("normalized_1_1") => Some(Range::Signed),
            Some("nominalrange_0_255") => Some(Range::Byte),
            _ => self.takes_bytes.then_some(Range::Byte),
        }
    }

    /// The first output, and whether it is luma alone; that comes as grey.
    pub fn run(&self, picture: &Picture) -> Result<(Picture, bool), Problem> {
        let options = RunOptions::default().with_thread_pool(Some(self.threads.clone()));
        let output = self.model.run_one(self.tensor(picture)?.into(), Some(options)).map_err(failed)?;
        let (read, (black, span)) = match output.dtype() {
            ValueType::Tensor(DataType::UInt8) => {
                let read = output.into_shape_vec::<u8, 4>();
                (
                    read.map(|(shape, bytes)| (shape, bytes.into_iter().map(f32::from).collect())),
                    Range::Byte.black_and_span(),
                )
            }
            _ => (output.into_shape_vec::<f32, 4>(), self.output_range.black_and_span()),
        };
        let not_a_picture = |found| {
            Problem::NotImageToImage(format!("its output is no NCHW or NHWC picture of 1 or 3 channels ({found})"))
        };
        let (shape, values) = read.map_err(|error| not_a_picture(error.to_string()))?;
        let form = Form::ALL
            .into_iter()
            .find(|form| form.fits(shape.map(Some)))
            .ok_or_else(|| not_a_picture(format!("{shape:?}")))?;
        let size = form.sides().map(|side| shape[side]);
        let channels = [0, 1, 2].map(|c| self.channel(c).min(form.channels - 1));
        let pixel = |x, y| channels.map(|c| (values[form.index(size[0] * size[1], y * size[0] + x, c)] - black) / span);
        Ok((Picture::from_fn(size, pixel), form.channels == 1))
    }

    fn channel(&self, channel: usize) -> usize {
        if self.reversed { 2 - channel } else { channel }
    }

    fn tensor(&self, picture: &Picture) -> Result<Value, Problem> {
        let (form, count, (black, span)) = (self.form, picture.pixels.len(), self.range.black_and_span());
        let mut values = vec![0.0; count * form.channels];
        for (i, &pixel) in picture.pixels.iter().enumerate() {
            for c in 0..form.channels {
                values[form.index(count, i, c)] =
                    black + span * if form.channels == 1 { luma(pixel) } else { pixel[self.channel(c)] };
            }
        }
        let shape = form.shape(picture.size);
        if self.takes_bytes {
            return Value::from_shape(shape, values.iter().map(|value| value.round() as u8).collect()).map_err(failed);
        }
        Value::from_shape(shape, values).map_err(failed)
    }
}

fn failed(error: impl ToString) -> Problem {
    Problem::Failed(error.to_string())
}
