//! From results and frames to the parts of an OpenEXR file.

use exr::meta::attribute::AttributeValue;
use upframe_core::{BufferKind, Describe, Error, Frame, MotionConvention, SampleType, View};

use super::attributes;
use super::catalogue::join;
use super::encode::{Layer, Part, encode};
use crate::atomic::Sink;
use crate::error::Fault;
use crate::metadata::text;
use crate::write::Picture;
use crate::{Format, Metadata, Role, WriteOptions, fingerprint};

fn colour_names(image: View<'_>) -> &'static [&'static str] {
    match image.info().channels {
        1 => &["Y"],
        count => &["R", "G", "B", "A"][..count as usize],
    }
}

fn part<'a>(metadata: &Metadata, layers: Vec<Layer<'a>>, options: &WriteOptions) -> Part<'a> {
    let mut own = metadata.own.clone();
    own.other.extend(options.fingerprint.iter().map(|f| (text(fingerprint::KEY), AttributeValue::Text(text(f)))));
    Part { windows: metadata.windows, shared: metadata.shared.clone(), own, layers }
}

/// Views with the same windows share one part, which every reader takes. Otherwise each gets its own.
pub(crate) fn encode_result(pictures: &[Picture<'_>], options: &WriteOptions, sink: &mut Sink) -> Result<(), Fault> {
    let together = pictures.iter().all(|picture| picture.windows.data == pictures[0].windows.data);
    let names = pictures.iter().enumerate().map(|(i, p)| p.metadata.view().unwrap_or_else(|| format!("view{i}")));
    let names: Vec<_> = names.collect();
    let mut parts: Vec<Part<'_>> = Vec::new();
    for (picture, name) in pictures.iter().zip(&names) {
        let prefix = if together && !parts.is_empty() { name } else { "" };
        let layer = Layer {
            image: picture.image.crop(picture.windows.data_rect())?,
            names: colour_names(picture.image).iter().map(|letter| join(prefix, letter)).collect(),
            sample: options.precision.sample(Format::Exr, picture.metadata.sample),
        };
        match parts.first_mut().filter(|_| together) {
            Some(first) => {
                first.layers.push(layer);
                first.own.view_name = None;
                first.own.multi_view_names = Some(names.iter().map(|name| text(name)).collect());
            }
            None => {
                let mut part = Part { windows: picture.windows, ..part(picture.metadata, vec![layer], options) };
                if !together {
                    (part.own.layer_name, part.own.view_name) = (Some(text(&format!("rgba.{name}"))), Some(text(name)));
                }
                parts.push(part);
            }
        }
    }
    encode(&parts, sink)
}

pub(crate) fn encode_frame(frame: &Frame<View<'_>>, options: &WriteOptions, sink: &mut Sink) -> Result<(), Fault> {
    let size = frame.colour().info().size;
    if frame.get(BufferKind::Motion).is_some() && frame.settings.motion != MotionConvention::default() {
        return Err(Error::invalid("motion", format!("{:?}", frame.settings.motion), "the default convention").into());
    }
    let mut layers = Vec::new();
    for (kind, &image) in frame.buffers() {
        let refuse = |found: String, needed: String| Fault::from(Error::invalid(format!("{kind:?}"), found, needed));
        let role = Role::ALL.into_iter().find(|role| role.kind() == kind);
        let role = role.ok_or_else(|| refuse("a buffer".into(), "one of the kinds that frame files hold".into()))?;
        let (info, count) = (image.info(), role.channels().len());
        if info.size != size || (info.channels as usize) < count {
            return Err(refuse(
                format!("{} with {} channels", info.size, info.channels),
                format!("{size} with {count}"),
            ));
        }
        let names = if role == Role::Colour { colour_names(image) } else { role.channels() };
        let sample = options.precision.sample(Format::Exr, image.layout().sample);
        layers.push(Layer { image, names: names.iter().map(|&name| name.into()).collect(), sample });
    }
    let own = attributes::from_settings(&frame.settings)?;
    encode(&[part(&Metadata { own, ..Metadata::new(size, SampleType::F32) }, layers, options)], sink)
}
