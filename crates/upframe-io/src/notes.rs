//! What a user should hear about their files, though the job can go on.

use std::fmt;

use crate::FrameFile;
use crate::error::list;

/// Something that limits the result. It displays as a sentence, with the mend.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// Passes that the result will not have.
    NotCarried(Vec<String>),
    /// The frame declares no jitter.
    NoJitter,
    /// Blender's Vector pass holds only zeros.
    ZeroVector,
    /// Blender's Vector pass is wrong for this camera, so the frame has no motion buffer.
    VectorLeftOut,
    /// Guide channels went through lossy compression.
    LossyGuides {
        /// The compression's name.
        compression: &'static str,
        /// The channels that it altered.
        channels: Vec<String>,
    },
    /// The sky's motion was fitted to that of the geometry.
    SkyEstimated,
    /// The sky's motion is unknown, so it is marked reactive.
    SkyWithoutHistory,
    /// Blender's Denoising Normal stands in for the Normal pass.
    CameraSpaceNormals,
    /// The one channel named was read as grey.
    Grey(String),
    /// Images in the folder that are no part of the sequence.
    Ignored(Vec<String>),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ADD_ON: &str = "render with the Upframe add-on, which records the camera";
        match self {
            Self::NotCarried(passes) => write!(f, "the result holds colour only, without the passes {}", list(passes)),
            Self::NoJitter => f.write_str(
                "the frames have no jitter, so what stands still gains no detail; render with Upframe's Blender \
                 add-on, or jitter the camera and set the attribute jitterOffset",
            ),
            Self::ZeroVector => f.write_str(
                "the Vector pass is all zero, as it is with motion blur on; if anything moves in this shot, turn \
                 motion blur off and render again",
            ),
            Self::VectorLeftOut => f.write_str(
                "Cycles' Vector pass is wrong for a moving orthographic camera, so only the camera's motion is \
                 followed; where objects move too, use a perspective camera with a long lens",
            ),
            Self::LossyGuides { compression, channels } => write!(
                f,
                "{compression} compression is lossy and has altered {}; save the frames with ZIP or PIZ",
                list(channels)
            ),
            Self::SkyEstimated => write!(f, "the sky's motion is estimated from the geometry's; to know it, {ADD_ON}"),
            Self::SkyWithoutHistory => write!(f, "the sky's motion is unknown, so it gets no history; {ADD_ON}"),
            Self::CameraSpaceNormals => f.write_str(
                "using Denoising Normal, which turns with the camera; turn on the Normal pass for steadier results",
            ),
            Self::Grey(channel) => write!(f, "the only colour channel is {channel:?}; it is read as grey"),
            Self::Ignored(names) => write!(f, "not part of the sequence, and left out: {}", list(names)),
        }
    }
}

/// Gathers a run's notes, so that each kind is said once.
///
/// One frame may well have no jitter or no motion. Those two are said only if they hold for the first eight frames,
/// or for all of a shorter run.
#[derive(Debug, Default)]
pub struct Notes {
    frames: usize,
    said: Vec<std::mem::Discriminant<Note>>,
    pending: Vec<Note>,
}

impl Notes {
    const PATIENCE: usize = 8;

    /// What is newly worth saying after `file`.
    pub fn add(&mut self, file: &FrameFile) -> Vec<Note> {
        let (doubtful, mut news): (Vec<_>, Vec<_>) =
            file.notes().iter().cloned().partition(|note| matches!(note, Note::NoJitter | Note::ZeroVector));
        self.frames += 1;
        match self.frames {
            1 => self.pending = doubtful,
            _ => self.pending.retain(|note| doubtful.contains(note)),
        }
        news.retain(|note| !self.said.contains(&std::mem::discriminant(note)));
        self.said.extend(news.iter().map(std::mem::discriminant));
        if self.frames == Self::PATIENCE {
            news.append(&mut self.pending);
        }
        news
    }

    /// What is left to say at the end.
    pub fn finish(self) -> Vec<Note> {
        self.pending
    }
}
