//! A scratch folder to run the program in.

use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use upframe::{CameraJitter, Image, Size};
use upframe_io::{FrameFile, Purpose, WriteOptions, write_frame, write_image};
use upframe_scenes::{Rendered, Scene, measure};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_upframe");
pub const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");
pub const RENDER: Size = Size::fixed(96, 54);
pub const OUTPUT: Size = Size::fixed(192, 108);

pub struct Desk(TempDir);

pub struct Outcome {
    pub out: String,
    pub err: String,
}

pub fn rendered(frame: u32, size: Size) -> Rendered {
    Scene::showcase().render(frame, size, CameraJitter::halton(frame.into(), 32))
}

pub fn name(folder: &str, number: u32) -> String {
    format!("{folder}/shot.{number:04}.exr")
}

fn replacing() -> WriteOptions {
    WriteOptions { overwrite: true, ..WriteOptions::default() }
}

impl Desk {
    /// With these frames of the showcase in the folder `in`.
    pub fn with(frames: Range<u32>) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        frames.for_each(|frame| desk.put(frame, &rendered(frame, RENDER), false));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, number: u32, rendered: &Rendered, cut: bool) {
        write_frame(self.path(&name("in", number)), &rendered.frame().reset(cut), &replacing()).unwrap();
    }

    pub fn put_image<T: upframe::Sample>(&self, name: &str, image: &Image<T>) {
        write_image(self.path(name), image.view(), &replacing()).unwrap();
    }

    pub fn file(&self, name: &str) -> FrameFile {
        FrameFile::read(self.path(name), &Purpose::Colour.into()).unwrap()
    }

    pub fn image(&self, name: &str) -> Image {
        self.file(name).pixels().colour().to_linear()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Everything in a folder, hidden files included.
    pub fn count(&self, folder: &str) -> usize {
        self.path(folder).read_dir().map_or(0, Iterator::count)
    }

    /// Of a result, against that frame of the showcase.
    pub fn psnr(&self, name: &str, frame: u32) -> f64 {
        measure::psnr(measure::mse(&self.image(name), &Scene::showcase().truth(frame, OUTPUT, 16)).unwrap())
    }

    /// `line` is split at spaces. Unless it says otherwise, no GPU is found.
    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(line.split_whitespace().map(|word| word.replace("$SHARED", SHARED)));
        if !line.contains("--device gpu") {
            command.env("WGPU_BACKEND", "noop");
        }
        command
    }

    #[track_caller]
    pub fn exits(&self, status: i32, line: &str) -> Outcome {
        let output = self.command(PROGRAM, line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "upframe {line}\n{out}{err}");
        Outcome { out, err }
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Outcome {
        self.exits(0, line)
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).out).unwrap()
    }

    /// Asserts the exit status, and that the message holds each of `words`.
    #[track_caller]
    pub fn refuses(&self, status: i32, line: &str, words: &[&str]) {
        let Outcome { out, err } = self.exits(status, line);
        let message = err.split_once("error: ").map_or("", |(_, message)| message);
        assert!(out.is_empty() && words.iter().all(|word| message.contains(word)), "{words:?} in {out}{err}");
    }
}
