//! From an OpenEXR file to frames.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use exr::compression::Compression;
use exr::meta::attribute::{AttributeValue, SampleType};
use exr::meta::header::Header;
use upframe_core::{BufferKind, Frame, JitterOffset};

use super::catalogue::{self, Channel, distinct};
use super::file::{ExrFile, window};
use super::select::{Selection, select};
use super::{attributes, decode};
use crate::error::{Fault, list};
use crate::metadata::{string, text};
use crate::window::Windows;
use crate::{BlenderNote, FrameFile, Metadata, Note, ReadOptions, Role, blender, fingerprint};

/// The most views that are read from one file.
const MAX_VIEWS: usize = 64;

pub(crate) fn fingerprint(reader: BufReader<File>) -> Result<Option<String>, Fault> {
    Ok(match ExrFile::open(reader)?.headers()[0].own_attributes.other.get(fingerprint::KEY.as_bytes()) {
        Some(AttributeValue::Text(text)) => Some(string(text)),
        _ => None,
    })
}

pub(crate) fn follows_cut(reader: BufReader<File>) -> Result<bool, Fault> {
    let file = ExrFile::open(reader)?;
    let own = &file.headers()[0].own_attributes;
    let note = match own.other.get(b"Note".as_slice()) {
        Some(AttributeValue::Text(text)) => BlenderNote::parse(&string(text))?,
        _ => None,
    };
    Ok(note.map_or(attributes::settings(own)?.reset, |note| note.reset))
}

/// Reads the chosen view, or else the first `most`.
pub(crate) fn read(
    path: &Path,
    reader: BufReader<File>,
    options: &ReadOptions,
    most: usize,
) -> Result<Vec<FrameFile>, Fault> {
    let mut file = ExrFile::open(reader)?;
    if file.headers().iter().all(|header| header.deep) || file.headers().len() == 1 {
        file.check(0)?;
    }
    let views = catalogue::views(file.headers());
    if views.len() > MAX_VIEWS {
        return Err(format!("there are {} views, and the limit is {MAX_VIEWS}", views.len()).into());
    }
    let mut catalogues: Vec<_> = views
        .iter()
        .map(|view| (Some(view.as_str()), catalogue::channels(file.headers(), &views, Some(view))))
        .collect();
    // Blender lists every view in a file that holds one of them.
    catalogues.retain(|(_, channels)| channels.iter().any(|channel| channel.view.is_some()));
    if let Some(wanted) = &options.view {
        let known = list(catalogues.iter().filter_map(|(view, _)| *view));
        catalogues.retain(|(view, _)| view.is_some_and(|view| view.eq_ignore_ascii_case(wanted.trim())));
        if catalogues.is_empty() {
            return Err(format!("no view {wanted:?}; the views are {known}").into());
        }
    }
    if catalogues.is_empty() {
        catalogues.push((None, catalogue::channels(file.headers(), &views, None)));
    }
    catalogues.iter().take(most).map(|(view, channels)| read_view(path, &mut file, *view, channels, options)).collect()
}

fn read_view(
    path: &Path,
    file: &mut ExrFile,
    view: Option<&str>,
    channels: &[Channel],
    options: &ReadOptions,
) -> Result<FrameFile, Fault> {
    let selection = select(channels, options)?;
    let part = selection.roles[0].1[0].0.part;
    let data = file.check(part)?;
    let shared = file.headers()[part].shared_attributes.clone();
    let display = window("display window", shared.display_window)?;
    // History needs a picture that stays in place while the data window follows what is in it.
    let temporal = selection.roles.iter().any(|(role, _)| *role == Role::Depth);
    let windows = Windows { display, data, held: if temporal { data.union(display)? } else { data } };

    let mut own = attributes::merged(file.headers(), part);
    let settings = attributes::settings(&own)?;
    attributes::drop_untrue(&mut own);
    own.view_name = view.map(text);

    let mut images = decode::decode(file, &selection.roles, windows.held)?;
    let guides = images.split_off(1);
    let mut frame = Frame::new(images.swap_remove(0));
    frame.settings = settings;
    selection.roles[1..].iter().zip(guides).for_each(|((role, _), image)| frame.set(role.kind(), image));

    let sample = frame.colour().view().layout().sample;
    let metadata = Metadata { windows, sample, shared, own, png: Default::default() };
    let passes = distinct(channels.iter().map(|channel| channel.pass().to_owned()));
    let notes = selection.notes.iter().cloned().chain(lossy_guides(file.headers(), &selection)).collect();
    let mut result = FrameFile { path: path.into(), frame, metadata, notes, passes };

    let note = result.apply_blender_note()?;
    if let Some(camera) = result.frame.settings.camera.as_mut().filter(|_| windows.held != display) {
        camera.projection = windows.display_to_held() * camera.projection;
    }
    if selection.blender_motion {
        blender::complete_motion(&mut result, note.as_ref());
    }
    if result.has(BufferKind::LinearDepth) && result.frame.settings.jitter_offset == JitterOffset::default() {
        result.notes.push(Note::NoJitter);
    }
    Ok(result)
}

/// DWA takes these letters for colour, whatever the pass; B44 does the same to every half channel.
fn lossy_guides(headers: &[Header], selection: &Selection<'_>) -> Option<Note> {
    let damage = |channel: &Channel| {
        let header = &headers[channel.part];
        let is_colour = matches!(channel.letter(), "R" | "G" | "B" | "Y");
        let is_half = header.channels.list[channel.index].sample_type == SampleType::F16;
        match header.compression {
            Compression::DWAA(_) if is_colour => Some("DWAA"),
            Compression::DWAB(_) if is_colour => Some("DWAB"),
            Compression::B44 | Compression::B44A if is_half => Some("B44"),
            _ => None,
        }
    };
    let guides = selection.roles[1..].iter().flat_map(|(_, sources)| sources);
    let (compressions, channels): (Vec<_>, _) = guides.filter_map(|(c, _)| Some((damage(c)?, c.name.clone()))).unzip();
    Some(Note::LossyGuides { compression: compressions.first()?, channels })
}
