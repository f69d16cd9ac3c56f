//! Compiles the code from `source.rs` with `rustc`, and calls it. That trains several times as fast as interpreting it.

#![expect(unsafe_code, reason = "this is the trainer's FFI layer")]

use std::env::consts::DLL_EXTENSION;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::process::Command;
use std::{fs, ptr};

use anyhow::{Context, Result, ensure};
use libloading::Library;
use upframe::Size;

/// Pixels that the compiled code takes at once.
pub const LANES: usize = 16;

/// An image on the tape, with room for whole vectors.
#[derive(Default)]
pub struct Buffer {
    size: [i32; 2],
    values: Vec<[f32; 4]>,
    /// Empty unless it depends on a weight.
    gradients: Vec<[f32; 4]>,
}

impl Buffer {
    /// Makes it a black image, in the memory that it has.
    pub fn reset(&mut self, size: Size, trained: bool) {
        let texels = size.pixels().next_multiple_of(LANES);
        self.size = [size.width() as i32, size.height() as i32];
        self.values.clear();
        self.values.resize(texels, [0.0; 4]);
        self.gradients.clear();
        self.gradients.resize(if trained { texels } else { 0 }, [0.0; 4]);
    }

    pub fn trained(&self) -> bool {
        !self.gradients.is_empty()
    }

    pub fn values(&mut self) -> &mut [[f32; 4]] {
        &mut self.values[..(self.size[0] * self.size[1]) as usize]
    }

    pub fn gradients(&mut self) -> &mut [[f32; 4]] {
        &mut self.gradients
    }

    pub fn bytes(&self) -> usize {
        16 * (self.values.len() + self.gradients.len())
    }
}

/// The same as in `prelude.rs`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Image {
    values: *mut [f32; 4],
    gradients: *mut [f32; 4],
    size: [i32; 2],
}

/// One run of a kernel over an image.
pub struct Call {
    pub size: Size,
    pub uniforms: Vec<f32>,
    pub weights: Vec<f32>,
    /// For each image of the plan, its index among the buffers.
    pub images: Vec<usize>,
}

type Run = extern "C" fn(&[Image; 64], *const f32, *const f32, *mut f32, usize, usize);

pub struct Compiled {
    run: Run,
    _library: Library,
}

impl Compiled {
    /// Keeps the library in `cache`, under a hash of its source.
    pub fn new(source: &str, cache: &Path) -> Result<Self> {
        let stem = cache.join(format!("kernel_{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(source)));
        let path = stem.with_extension(DLL_EXTENSION);
        if !path.exists() {
            let folder = tempfile::tempdir_in(cache).with_context(|| cache.display().to_string())?;
            let (text, built) = (folder.path().join("kernel.rs"), folder.path().join("kernel"));
            fs::write(&text, source)?;
            let mut rustc = Command::new("rustc");
            // `std::simd` is not stable yet. Each `let` of a kernel nests, so the compiler needs a deep stack.
            rustc.env("RUSTC_BOOTSTRAP", "kernel").env("RUST_MIN_STACK", "268435456");
            rustc.args(["--edition=2024", "--crate-type=cdylib", "-Copt-level=2", "-Ctarget-cpu=native"]);
            rustc.args(["--crate-name=kernel", "-Cpanic=abort", "-Ccodegen-units=1"]);
            ensure!(rustc.arg(&text).arg("-o").arg(&built).status().context("rustc")?.success(), "rustc failed");
            fs::rename(built, &path)?;
        }
        // SAFETY: the library is our own code, which runs nothing as it loads.
        let library = unsafe { Library::new(&path) }?;
        // SAFETY: `source.rs` gives `run` this type, and the library lives as long as the pointer.
        let run = *unsafe { library.get::<Run>(b"run") }?;
        Ok(Self { run, _library: library })
    }

    /// Runs it, and for a gradient adds to `totals`.
    ///
    /// `call` must come from the graph that this was compiled from, with a buffer of its size for each image that the
    /// kernel writes, and gradients in those that are trained.
    pub fn call(&self, call: &Call, buffers: &mut [Buffer], totals: &mut [f32]) {
        assert!(totals.is_empty() || totals.len() >= call.weights.len() + LANES);
        let mut images = [Image { values: ptr::null_mut(), gradients: ptr::null_mut(), size: [0; 2] }; 64];
        for (image, &index) in images.iter_mut().zip(&call.images) {
            let Buffer { size, values, gradients } = &mut buffers[index];
            let gradients = if gradients.is_empty() { ptr::null_mut() } else { gradients.as_mut_ptr() };
            *image = Image { values: values.as_mut_ptr(), gradients, size: *size };
        }
        let (width, pixels) = (call.size.width() as usize, call.size.pixels());
        (self.run)(&images, call.uniforms.as_ptr(), call.weights.as_ptr(), totals.as_mut_ptr(), width, pixels);
    }
}
