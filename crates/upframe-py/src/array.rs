//! NumPy arrays as views, through the buffer protocol.

#![expect(unsafe_code, reason = "borrows the memory of Python's arrays")]

use std::slice;

use pyo3::buffer::PyUntypedBuffer;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use upframe::{ImageInfo, Layout, SampleType, Size, View, ViewMut};

use crate::convert::{exception, invalid, side_limit, sides, wrong_type};

/// What an argument may hold.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    channels: &'static [usize],
    /// Integers stand for 0 to 1, which is no use for a distance or a direction.
    integers: bool,
}

impl Form {
    pub const COLOUR: Self = Self::any(&[3, 4]);

    pub const fn any(channels: &'static [usize]) -> Self {
        Self { channels, integers: true }
    }

    pub const fn float(channels: &'static [usize]) -> Self {
        Self { channels, integers: false }
    }

    fn sample(self, name: &str, array: &Bound<'_, PyAny>, format: &[u8]) -> PyResult<SampleType> {
        let native = if cfg!(target_endian = "little") { b'<' } else { b'>' };
        let code = match format {
            [order, code] if b"@=".contains(order) || *order == native => *code,
            [code] => *code,
            _ => 0,
        };
        match code {
            b'f' => Ok(SampleType::F32),
            b'e' => Ok(SampleType::F16),
            b'H' if self.integers => Ok(SampleType::U16),
            b'B' if self.integers => Ok(SampleType::U8),
            _ => {
                let needed = if self.integers { "float32, float16, uint16 or uint8" } else { "float32 or float16" };
                Err(wrong_type(name, format!("dtype {}", array.getattr("dtype")?), needed))
            }
        }
    }

    fn shape(self, name: &str, array: &Bound<'_, PyAny>, shape: &[usize]) -> PyResult<(Size, u32)> {
        let refuse = |needed| Err(invalid(name, format!("shape {}", array.getattr("shape")?), needed));
        let (height, width, channels) = match *shape {
            [height, width] => (height, width, 1),
            [height, width, channels] => (height, width, channels),
            _ => (0, 0, 0),
        };
        if !self.channels.contains(&channels) {
            let shape =
                |&count| if count == 1 { "(height, width)".into() } else { format!("(height, width, {count})") };
            return refuse(self.channels.iter().map(shape).collect::<Vec<String>>().join(" or "));
        }
        sides(width, height).map_or_else(|| refuse(side_limit()), |size| Ok((size, channels as u32)))
    }
}

/// An array whose pixels are tight within each row. While this lives, NumPy neither frees nor moves them.
pub(crate) struct Array<'py> {
    object: Bound<'py, PyAny>,
    buffer: PyUntypedBuffer,
    pub layout: Layout,
}

pub(crate) fn as_array<'py>(name: &str, given: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let array = AS_ARRAY.import(given.py(), "numpy", "asarray")?.call1((given,));
    array.map_err(|error| wrong_type(name, format!("what NumPy cannot read ({error})"), "an array"))
}

impl<'py> Array<'py> {
    /// Takes anything that NumPy can read. It is copied only if [`Layout`] cannot describe it.
    pub fn input(name: &str, given: &Bound<'py, PyAny>, form: Form) -> PyResult<Self> {
        let array = as_array(name, given)?;
        if let Some(borrowed) = Self::borrow(name, &array, form)? {
            return Ok(borrowed);
        }
        Self::in_place(name, &array.call_method0("copy")?, form)
    }

    /// `given`, or else a new array of `size` with the channels and the type of `like`.
    pub fn output(given: Option<&Bound<'py, PyAny>>, size: Size, like: &Self) -> PyResult<Self> {
        let Some(given) = given else {
            return Self::empty(like.object.py(), size, like.layout.info.channels, like.object.getattr("dtype")?);
        };
        if !as_array("out", given)?.is(given) {
            return Err(wrong_type("out", given.get_type().name()?, "a numpy.ndarray"));
        }
        let array = Self::in_place("out", given, Form::COLOUR)?;
        if array.layout.info.size != size {
            let needed = format!("({}, {}, channels)", size.height(), size.width());
            return Err(invalid("out", format!("shape {}", given.getattr("shape")?), needed));
        }
        Ok(array)
    }

    pub fn empty(py: Python<'py>, size: Size, channels: u32, dtype: impl IntoPyObject<'py>) -> PyResult<Self> {
        static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let array = EMPTY.import(py, "numpy", "empty")?.call1(((size.height(), size.width(), channels), dtype))?;
        Self::in_place("dtype", &array, Form::COLOUR)
    }

    fn in_place(name: &str, array: &Bound<'py, PyAny>, form: Form) -> PyResult<Self> {
        Self::borrow(name, array, form)?
            .ok_or_else(|| invalid(name, "scattered pixels", "an array with contiguous rows"))
    }

    fn borrow(name: &str, array: &Bound<'py, PyAny>, form: Form) -> PyResult<Option<Self>> {
        // Only a scalar, or a dtype that no image has, gives no buffer.
        let buffer = PyUntypedBuffer::get(array).map_err(|_| wrong_type(name, format!("{array:?}"), "an image"))?;
        let sample = form.sample(name, array, buffer.format().to_bytes())?;
        let (size, channels) = form.shape(name, array, buffer.shape())?;
        let info = ImageInfo { size, channels, encoding: sample.default_encoding(channels) };
        let (mut layout, unit) = (Layout::tight(info, sample), sample.bytes());

        let (rows, within) = (buffer.strides()[0], buffer.shape().iter().zip(buffer.strides()).skip(1));
        let tight =
            within.zip([channels as usize * unit, unit]).all(|((&n, &is), wanted)| n == 1 || is == wanted as isize);
        layout.row_stride = if size.height() == 1 { layout.row_stride } else { rows.max(0) as usize };
        let aligned = (layout.row_stride | buffer.buf_ptr().addr()).is_multiple_of(unit);
        let usable = tight && aligned && layout.row_stride >= layout.row_bytes();
        Ok(usable.then(|| Self { object: array.clone(), buffer, layout }))
    }

    pub fn view(&self) -> PyResult<View<'_>> {
        // SAFETY: the buffer's shape and strides put its first and last pixel in one allocation, `span` bytes apart. As
        // with NumPy's own functions, the caller must not write to it from another thread meanwhile.
        let bytes = unsafe { slice::from_raw_parts(self.buffer.buf_ptr().cast(), self.layout.span()) };
        View::from_bytes(bytes, self.layout).map_err(exception)
    }

    /// Refuses an array that is read-only, or shares memory with one of `inputs`.
    pub fn view_mut<'a>(&mut self, inputs: impl IntoIterator<Item = View<'a>>) -> PyResult<ViewMut<'_>> {
        if self.buffer.readonly() {
            return Err(invalid("out", "a read-only array", "a writeable one"));
        }
        let own = self.view()?;
        if inputs.into_iter().any(|input| input.overlaps(&own)) {
            return Err(invalid("out", "memory that an input uses too", "memory of its own"));
        }
        // SAFETY: as in `view`; it is writeable, and no other view of this call borrows it.
        let bytes = unsafe { slice::from_raw_parts_mut(self.buffer.buf_ptr().cast(), self.layout.span()) };
        ViewMut::from_bytes(bytes, self.layout).map_err(exception)
    }

    pub fn object(&self) -> Bound<'py, PyAny> {
        self.object.clone()
    }
}
