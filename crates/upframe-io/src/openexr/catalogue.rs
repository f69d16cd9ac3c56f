//! A file's channels under one naming, `layer.pass.letter`, however its parts and views are laid out.

use exr::meta::header::Header;

use crate::metadata::string;

/// Names that renderers give the finished colour.
pub(super) const COLOUR_PASSES: [&str; 6] = ["Combined", "Image", "rgba", "rgb", "beauty", "color"];

#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub part: usize,
    /// Its place in the part's channel list.
    pub index: usize,
    /// Its name without the view.
    pub name: String,
    /// `None` if it belongs to every view.
    pub view: Option<String>,
}

impl Channel {
    /// The name before its last dot.
    pub fn group(&self) -> &str {
        split(&self.name).0
    }

    pub fn letter(&self) -> &str {
        split(&self.name).1
    }

    /// The pass that a user would name: the group, or a lone channel.
    pub fn pass(&self) -> &str {
        if self.group().is_empty() { &self.name } else { self.group() }
    }
}

/// Splits at the last dot, since a layer's name may hold others.
pub(super) fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or(("", name))
}

pub(super) fn join(prefix: &str, name: &str) -> String {
    if prefix.is_empty() { name.into() } else { format!("{prefix}.{name}") }
}

/// The file's views, the default first. Empty if it names none.
pub(super) fn views(headers: &[Header]) -> Vec<String> {
    let attributes = headers.iter().map(|header| &header.own_attributes);
    let names = attributes.flat_map(|own| own.multi_view_names.iter().flatten().chain(&own.view_name));
    distinct(names.map(string).filter(|name| !name.is_empty()))
}

/// Each name once, in order of first appearance.
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(names: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(name.clone())).collect()
}

/// The channels that belong to `view`, its own before those that all views share.
pub(super) fn channels(headers: &[Header], views: &[String], view: Option<&str>) -> Vec<Channel> {
    let mut channels = Vec::new();
    for (part, header) in headers.iter().enumerate() {
        let part_view = header.own_attributes.view_name.as_ref().map(string).filter(|name| !name.is_empty());
        for (index, channel) in header.channels.list.iter().enumerate() {
            let full = string(&channel.name);
            let (group, letter) = split(&full);
            let (rest, last) = split(group);
            let (name, view) = if views.iter().any(|view| view == last) {
                (join(rest, letter), Some(last.to_owned()))
            } else {
                let default = views.first().filter(|_| group.is_empty() && headers.len() == 1);
                (full.clone(), part_view.clone().or(default.cloned()))
            };
            channels.push(Channel { part, index, name, view });
        }
    }
    channels.retain(|channel| channel.view.is_none() || channel.view.as_deref() == view);
    channels.sort_by_key(|channel| channel.view.is_none());
    if headers.len() > 1 {
        name_by_part(headers, &mut channels);
    }
    channels
}

/// Where parts are passes, each with a plain `R`, `G` and `B`, puts the part's name before all but the colour's.
fn name_by_part(headers: &[Header], channels: &mut [Channel]) {
    let part_name = |channel: &Channel| {
        let name = headers[channel.part].own_attributes.layer_name.as_ref().map(string).unwrap_or_default();
        let plain = channel.view.as_deref().and_then(|view| name.strip_suffix(view)?.strip_suffix(['.', '_']));
        plain.unwrap_or(&name).to_owned()
    };
    let is_colour = |channel: &Channel| COLOUR_PASSES.iter().any(|pass| pass.eq_ignore_ascii_case(&part_name(channel)));
    let candidates = channels.iter().filter(|channel| channel.name == "R");
    let main = candidates.min_by_key(|channel| !is_colour(channel)).or(channels.first()).map(|channel| channel.part);
    for channel in channels.iter_mut().filter(|channel| Some(channel.part) != main && channel.name.len() == 1) {
        let alone = headers[channel.part].channels.list.len() == 1;
        if !(alone && matches!(channel.name.as_str(), "Z" | "A")) {
            channel.name = join(&part_name(channel), &channel.name);
        }
    }
}
