//! Which channels play which role.

use super::catalogue::{COLOUR_PASSES, Channel, distinct, join, split};
use crate::error::{Fault, list};
use crate::{ChannelMapping, Note, Purpose, ReadOptions, Role, blender};

/// A channel, and whether to negate it.
pub(super) type Source<'a> = (&'a Channel, bool);

pub(super) struct Selection<'a> {
    /// The channels of each role found. The colour is first, with its alpha.
    pub roles: Vec<(Role, Vec<Source<'a>>)>,
    /// The motion is Blender's Vector pass.
    pub blender_motion: bool,
    pub notes: Vec<Note>,
}

/// The spellings of a pass's components, in order.
const LETTERS: [&[&str]; 4] = [&["R", "G", "B"], &["X", "Y", "Z"], &["U", "V"], &["red", "green", "blue"]];

struct Chooser<'a> {
    channels: &'a [Channel],
    layer: String,
    options: &'a ReadOptions,
}

pub(super) fn select<'a>(channels: &'a [Channel], options: &'a ReadOptions) -> Result<Selection<'a>, Fault> {
    let mut chooser = Chooser { channels, layer: String::new(), options };
    chooser.layer = chooser.choose_layer()?;

    let mut colour = chooser.role(Role::Colour)?.ok_or_else(|| chooser.no_colour())?;
    let first = colour[0].0;
    let alpha = match chooser.mapping(Role::Alpha) {
        Some(mapping) => chooser.mapped(mapping)?.map(|sources| sources[0]),
        None if colour.len() == 4 => Some(colour[3]),
        None => ["A", "alpha"].iter().find_map(|a| chooser.channel(&join(first.group(), a))).map(|a| (a, false)),
    };
    let grey = first.name == colour[1].0.name && first.letter() != "Y" && chooser.mapping(Role::Colour).is_none();
    colour.truncate(3);
    colour.extend(alpha);

    let mut selection = Selection { roles: vec![(Role::Colour, colour)], blender_motion: false, notes: Vec::new() };
    selection.notes.extend(grey.then(|| Note::Grey(first.name.clone())));
    for role in Role::ALL.into_iter().skip(2).filter(|&role| options.purpose.reads(role)) {
        let Some(mut sources) = chooser.role(role)? else { continue };
        let pass = split(sources[0].0.group()).1;
        let listed = chooser.mapping(role).is_some_and(|mapping| mapping.names.len() > 1);
        if role == Role::Motion && pass == blender::VECTOR {
            selection.blender_motion = true;
            sources[1].1 ^= !listed;
        }
        if role == Role::Normal && pass == blender::DENOISING_NORMAL {
            selection.notes.push(Note::CameraSpaceNormals);
        }
        selection.roles.push((role, sources));
    }

    // A frame file's guides exist only to be consumed; any other pass is something that a user may miss.
    let carried = |channel: &Channel| selection.roles[0].1.iter().any(|(colour, _)| colour.pass() == channel.pass());
    let guide = |channel: &Channel| Role::ALL.iter().any(|role| role.channels().contains(&channel.name.as_str()));
    let left = distinct(channels.iter().filter(|c| !carried(c) && !guide(c)).map(|c| c.pass().to_owned()));
    selection.notes.extend((!left.is_empty()).then_some(Note::NotCarried(left)));
    Ok(selection)
}

impl<'a> Chooser<'a> {
    fn mapping(&self, role: Role) -> Option<&'a ChannelMapping> {
        self.options.channels.iter().rfind(|mapping| mapping.role == role)
    }

    fn channel(&self, name: &str) -> Option<&'a Channel> {
        let exact = self.channels.iter().find(|channel| channel.name == name);
        exact.or_else(|| self.channels.iter().find(|channel| channel.name.eq_ignore_ascii_case(name)))
    }

    fn passes(&self) -> String {
        list(distinct(self.channels.iter().map(Channel::pass)))
    }

    fn no_colour(&self) -> Fault {
        format!("no colour: found {}, but it needs R, G and B, or --channel colour=NAME", self.passes()).into()
    }

    /// The prefix of the channels to read.
    fn choose_layer(&self) -> Result<String, Fault> {
        let is_colour = |pass: &str| {
            pass == blender::NOISY_IMAGE || COLOUR_PASSES.iter().any(|name| name.eq_ignore_ascii_case(pass))
        };
        // Cryptomatte's lower-case letters hold hashes.
        let reds = self.channels.iter().filter(|channel| matches!(channel.letter(), "R" | "red"));
        let groups = distinct(reds.map(Channel::group));
        let mut layers = distinct(groups.iter().filter_map(|group| match split(group) {
            (layer, pass) if pass.is_empty() || is_colour(pass) => Some(layer),
            _ => None,
        }));

        if let Some(wanted) = &self.options.layer {
            let known = || layers.iter().chain(&groups);
            let found = known().find(|name| *name == wanted);
            let found = found.or_else(|| known().find(|name| name.to_lowercase() == wanted.trim().to_lowercase()));
            return found.map(|name| name.to_string()).ok_or_else(|| {
                let named = if layers.iter().any(|layer| !layer.is_empty()) { &layers } else { &groups };
                format!("no layer {wanted:?}; the layers are {}", list(named.iter().filter(|l| !l.is_empty()))).into()
            });
        }
        if layers.len() > 1 {
            layers.retain(|layer| *layer != blender::COMPOSITE);
        }
        if let Some(mapping) = self.mapping(Role::Colour).filter(|_| layers.len() != 1) {
            let name = &mapping.names[0].0;
            let holding = layers.iter().filter(|layer| name.starts_with(&join(layer, "")));
            match holding.max_by_key(|layer| layer.len()) {
                Some(layer) => return Ok(layer.to_string()),
                None if self.mapped(mapping).is_ok() => return Ok(String::new()),
                None => {}
            }
        }
        let plain = |channel: &Channel| matches!(channel.name.as_str(), "R" | "G" | "B" | "Y");
        if layers.contains(&"") || self.channels.iter().any(plain) {
            return Ok(String::new());
        }
        match if layers.is_empty() { &groups[..] } else { &layers[..] } {
            [] => Ok(String::new()),
            [layer] => Ok(layer.to_string()),
            several => Err(format!("there are several layers: {}; choose one with --layer", list(several)).into()),
        }
    }

    /// The first `count` components of a pass.
    fn pass(&self, group: &str, count: usize) -> Result<Option<Vec<Source<'a>>>, Fault> {
        let members: Vec<_> = self.channels.iter().filter(|c| c.group().eq_ignore_ascii_case(group)).collect();
        if let ([only], 1) = (members.as_slice(), count) {
            return Ok(Some(vec![(only, false)]));
        }
        let mut spellings = LETTERS.iter().filter_map(|letters| letters.get(..count));
        let found = spellings.find_map(|letters| {
            let names: Vec<_> = letters.iter().map(|letter| join(group, letter)).collect();
            self.all_or_none(&names).transpose()
        });
        found.transpose()
    }

    /// Some of a set of channels without the others is a broken file.
    fn all_or_none(&self, names: &[String]) -> Result<Option<Vec<Source<'a>>>, Fault> {
        let (present, missing): (Vec<_>, Vec<_>) = names.iter().partition(|name| self.channel(name).is_some());
        if !present.is_empty() && !missing.is_empty() {
            return Err(format!("missing channel {}, which must come with {}", list(missing), list(present)).into());
        }
        Ok(names.iter().map(|name| Some((self.channel(name)?, false))).collect())
    }

    fn role(&self, role: Role) -> Result<Option<Vec<Source<'a>>>, Fault> {
        if let Some(mapping) = self.mapping(role) {
            return self.mapped(mapping);
        }
        if let (Role::Colour, [only]) = (role, self.channels)
            && matches!(only.letter(), "R" | "G" | "B" | "Y")
        {
            return Ok(Some(vec![(only, false); 3]));
        }
        let own: Vec<_> = role.channels().iter().map(|name| join(&self.layer, name)).collect();
        if let Some(sources) = self.all_or_none(&own)? {
            return Ok(Some(sources));
        }
        let has = |pass: &str| self.channel(&join(&join(&self.layer, pass), "R")).is_some();
        let mut passes = blender::passes(role, self.options.purpose == Purpose::Denoise, has).to_vec();
        if role == Role::Colour {
            passes.extend(COLOUR_PASSES.into_iter().chain([blender::NOISY_IMAGE]));
        }
        for pass in passes {
            if let Some(sources) = self.pass(&join(&self.layer, pass), own.len())? {
                return Ok(Some(sources));
            }
        }
        Ok(match role {
            Role::Colour => match self.channel(&join(&self.layer, "Y")) {
                Some(luminance) => Some(vec![(luminance, false); 3]),
                None => self.pass(&self.layer, 3).unwrap_or_default(),
            },
            // A layer that is only a colour pass shares the guides at the top of the file.
            _ => self.all_or_none(&role.channels().iter().map(|&name| name.into()).collect::<Vec<_>>())?,
        })
    }

    fn mapped(&self, mapping: &ChannelMapping) -> Result<Option<Vec<Source<'a>>>, Fault> {
        let count = mapping.role.channels().len();
        let spellings = |name: &str| [join(&self.layer, name), name.to_owned()];
        let one = |name: &str| spellings(name).iter().find_map(|name| self.channel(name));
        let absent = |name: &str, found: String| format!("--channel {mapping}: no {name:?} that fits; found {found}");
        match mapping.names.as_slice() {
            [] => Ok(None),
            [(name, minus)] => {
                let lone = one(name).filter(|_| count == 1 || mapping.role == Role::Colour);
                let whole = || spellings(name).iter().find_map(|group| self.pass(group, count).transpose());
                let sources = lone.map(|channel| Ok(vec![(channel, false); count])).or_else(whole);
                let sources = sources.ok_or_else(|| absent(name, self.passes()))??;
                Ok(Some(sources.into_iter().map(|(channel, _)| (channel, *minus)).collect()))
            }
            names => {
                let all = || list(self.channels.iter().map(|channel| &channel.name));
                let source =
                    |(name, minus): &(String, bool)| Ok((one(name).ok_or_else(|| absent(name, all()))?, *minus));
                names.iter().map(source).collect::<Result<_, Fault>>().map(Some)
            }
        }
    }
}
