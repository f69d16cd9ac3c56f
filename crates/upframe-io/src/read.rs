//! A frame, read from its file.

use std::path::{Path, PathBuf};

use upframe_core::{BufferKind, Describe, Frame, SampleType, Size, View};

use crate::error::{Fault, list};
use crate::{BlenderNote, ChannelMapping, Error, Format, Metadata, Note, Pixels, Result, Role, openexr, png};

/// The job that a frame is read for. It decides which passes are decoded, and which of two like ones is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Colour and alpha alone.
    Colour,
    /// Also depth, motion and the reactive mask, where the file has them.
    #[default]
    Upscale,
    /// Every guide that the file has, and the colour from before any denoiser.
    Denoise,
}

impl Purpose {
    pub(crate) fn reads(self, role: Role) -> bool {
        match role {
            Role::Colour | Role::Alpha => true,
            Role::Depth | Role::Motion | Role::Reactive => self != Self::Colour,
            _ => self == Self::Denoise,
        }
    }
}

/// What to take from a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The job.
    pub purpose: Purpose,
    /// `--layer`: needed where a file has several.
    pub layer: Option<String>,
    /// `--view`: one stereo view. By default [`FrameFile::read`] takes the first, and [`FrameFile::read_views`] all.
    pub view: Option<String>,
    /// `--channel`: these win over the names that are known. The last for a role counts.
    pub channels: Vec<ChannelMapping>,
}

impl From<Purpose> for ReadOptions {
    fn from(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }
}

/// One view of one frame, in Upframe's conventions whatever the renderer's.
#[derive(Clone, Debug)]
pub struct FrameFile {
    pub(crate) path: PathBuf,
    pub(crate) frame: Frame<Pixels>,
    pub(crate) metadata: Metadata,
    pub(crate) notes: Vec<Note>,
    /// Every pass in the file, for messages.
    pub(crate) passes: Vec<String>,
}

impl FrameFile {
    /// Reads an OpenEXR or PNG file.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        Ok(Self::read_some(path.as_ref(), options, 1)?.swap_remove(0))
    }

    /// Reads each view of a stereo file, or the one picture of any other. Never empty.
    pub fn read_views(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Vec<Self>> {
        Self::read_some(path.as_ref(), options, usize::MAX)
    }

    /// Whether a file says that it follows a cut, from its header alone.
    pub fn follows_cut(path: impl AsRef<Path>) -> Result<bool> {
        let cut = Format::open(path.as_ref()).and_then(|(format, file)| match format {
            Format::Exr => openexr::follows_cut(file),
            Format::Png => Ok(false),
        });
        cut.map_err(|fault| fault.at("read", path.as_ref()))
    }

    fn read_some(path: &Path, options: &ReadOptions, most: usize) -> Result<Vec<Self>> {
        let views = Format::open(path).and_then(|(format, file)| match format {
            Format::Exr => openexr::read(path, file, options, most),
            Format::Png => Ok(vec![png::read(path, file)?]),
        });
        views.map_err(|fault| fault.at("read", path))
    }

    /// Lends the frame to an upscaler.
    pub fn frame(&self) -> Frame<View<'_>> {
        self.frame.map(|_, pixels| pixels.view())
    }

    /// The frame with its pixels.
    pub fn pixels(&self) -> &Frame<Pixels> {
        &self.frame
    }

    /// The frame with its pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut Frame<Pixels> {
        &mut self.frame
    }

    /// Where it came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The render size.
    pub fn size(&self) -> Size {
        self.metadata.size()
    }

    /// What its result inherits.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// What limits its result. [`Notes`](crate::Notes) gathers them over a run.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Whether it was read with depth, and with motion or a camera to derive that from.
    pub fn supports_history(&self) -> bool {
        self.require_history().is_ok()
    }

    /// Refuses a frame that cannot use history, naming what it lacks.
    pub fn require_history(&self) -> Result<()> {
        self.require(&[Role::Depth])?;
        if self.frame.settings.camera.is_some() { Ok(()) } else { self.require(&[Role::Motion]) }
    }

    /// Refuses a frame that was read without one of `roles`, naming the channels and how to get them.
    pub fn require(&self, roles: &[Role]) -> Result<()> {
        let lacks = |role: Role| match role {
            Role::Alpha => self.frame.colour().info().channels < 4,
            _ => self.frame.get(role.kind()).is_none(),
        };
        let Some(&role) = roles.iter().find(|&&role| lacks(role)) else { return Ok(()) };
        let blender = crate::blender::pass_to_turn_on(role).map(|pass| format!("Blender's {pass} pass, "));
        let problem = format!(
            "no {role}: found {}, but it needs {} ({}or any other with --channel {role}=NAME)",
            list(&self.passes),
            list(role.channels()),
            blender.unwrap_or_default(),
        );
        Err(Error::file(&self.path, problem))
    }

    /// A black image to compute the result in: this frame's channels, in the type that `options` writes to `path`
    /// with the least conversion.
    pub fn result_image(&self, size: Size, path: &Path, options: &crate::WriteOptions) -> Result<Pixels> {
        let colour = self.frame.colour().view().layout();
        let format = crate::write::format_for(path)?;
        let integers = matches!(colour.sample, SampleType::U8 | SampleType::U16);
        let sample = match format {
            Format::Png if !integers => SampleType::F32,
            _ => options.precision.sample(format, self.metadata.sample),
        };
        Pixels::new(size, colour.info.channels, sample).map_err(|error| Error::file(path, error))
    }

    /// Takes jitter and camera from the Blender add-on's note, and leaves the user's own text in its place.
    pub(crate) fn apply_blender_note(&mut self) -> Result<Option<BlenderNote>, Fault> {
        let Some(note) = BlenderNote::parse(&self.metadata.text("Note").unwrap_or_default())? else { return Ok(None) };
        let settings = &mut self.frame.settings;
        (settings.jitter_offset, settings.camera, settings.reset) = (note.jitter_offset, note.camera, note.reset);
        self.metadata.set_text("Note", &note.user_text);
        Ok(Some(note))
    }

    pub(crate) fn has(&self, kind: BufferKind) -> bool {
        self.frame.get(kind).is_some()
    }
}
