//! What a pass is for, and users' maps from roles to channels.

use std::fmt;
use std::str::FromStr;

use upframe_core::{BufferKind, Error};

use crate::error::list;

/// What a frame file's channels can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Premultiplied colour.
    Colour,
    /// Coverage, held as the colour's fourth channel.
    Alpha,
    /// Distance along the view axis.
    Depth,
    /// The last position less this one, in pixels, y down.
    Motion,
    /// How little to trust history.
    Reactive,
    /// Diffuse albedo.
    Albedo,
    /// Specular albedo.
    SpecularAlbedo,
    /// World-space shading normal.
    Normal,
    /// Perceptual roughness.
    Roughness,
    /// Length of the specular ray.
    SpecularHitDistance,
    /// Motion of what is reflected.
    SpecularMotion,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 11] = [
        Self::Colour,
        Self::Alpha,
        Self::Depth,
        Self::Motion,
        Self::Reactive,
        Self::Albedo,
        Self::SpecularAlbedo,
        Self::Normal,
        Self::Roughness,
        Self::SpecularHitDistance,
        Self::SpecularMotion,
    ];

    /// Its name in `--channel`, its buffer, and its channels in a frame file.
    const fn row(self) -> (&'static str, BufferKind, &'static [&'static str]) {
        use BufferKind as Kind;
        match self {
            Self::Colour => ("colour", Kind::InputColour, &["R", "G", "B"]),
            Self::Alpha => ("alpha", Kind::InputColour, &["A"]),
            Self::Depth => ("depth", Kind::LinearDepth, &["Z"]),
            Self::Motion => ("motion", Kind::Motion, &["motion.X", "motion.Y"]),
            Self::Reactive => ("reactive", Kind::Reactive, &["reactive"]),
            Self::Albedo => ("albedo", Kind::Albedo, &["albedo.R", "albedo.G", "albedo.B"]),
            Self::SpecularAlbedo => {
                ("specular-albedo", Kind::SpecularAlbedo, &["specularAlbedo.R", "specularAlbedo.G", "specularAlbedo.B"])
            }
            Self::Normal => ("normal", Kind::Normals, &["N.X", "N.Y", "N.Z"]),
            Self::Roughness => ("roughness", Kind::Roughness, &["roughness"]),
            Self::SpecularHitDistance => ("specular-hit-distance", Kind::SpecularHitDistance, &["specularHitDistance"]),
            Self::SpecularMotion => {
                ("specular-motion", Kind::SpecularMotion, &["specularMotion.X", "specularMotion.Y"])
            }
        }
    }

    /// The buffer that holds it.
    pub const fn kind(self) -> BufferKind {
        self.row().1
    }

    /// Its channels in Upframe's own frame files.
    pub const fn channels(self) -> &'static [&'static str] {
        self.row().2
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.row().0)
    }
}

impl FromStr for Role {
    type Err = Error;

    /// Case, hyphens and underscores do not matter.
    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = |name: &str| name.trim().replace(['-', '_', ' '], "").to_lowercase();
        match plain(text).as_str() {
            "color" | "rgb" => Ok(Self::Colour),
            "a" => Ok(Self::Alpha),
            "z" => Ok(Self::Depth),
            "n" | "normals" => Ok(Self::Normal),
            name => Self::ALL.into_iter().find(|role| plain(role.row().0) == name).ok_or_else(|| {
                Error::invalid("role", format!("{text:?}"), format!("one of {}", list(Self::ALL.map(|r| r.row().0))))
            }),
        }
    }
}

/// One `--channel ROLE=NAME`.
///
/// `NAME` is a pass (`albedo=diffuse_albedo`), a list of channels in which a minus negates (`motion=mv.x,-mv.y`),
/// or `none` to leave the role out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChannelMapping {
    pub(crate) role: Role,
    /// Each name, and whether to negate it. Empty for `none`.
    pub(crate) names: Vec<(String, bool)>,
}

impl FromStr for ChannelMapping {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |needed: &str| Error::invalid("channel map", format!("{text:?}"), needed);
        let (role, names) = text.split_once('=').ok_or_else(|| refuse("ROLE=NAME, such as depth=Z,"))?;
        let role: Role = role.parse()?;
        if names.trim().eq_ignore_ascii_case("none") && role != Role::Colour {
            return Ok(Self { role, names: Vec::new() });
        }
        let signed = |name: &str| match name.strip_prefix(['-', '−']) {
            Some(name) => (name.trim().to_owned(), true),
            None => (name.to_owned(), false),
        };
        let names: Vec<_> = names.split(',').map(str::trim).map(signed).collect();
        let count = role.channels().len();
        let counted = names.len() == 1 || names.len() == count || (role == Role::Colour && names.len() == 4);
        if !counted || names.iter().any(|(name, _)| name.is_empty() || name.starts_with(['-', '−'])) {
            return Err(refuse(&format!("the name of a pass, or a list of {count} channels,")));
        }
        Ok(Self { role, names })
    }
}

impl fmt::Display for ChannelMapping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> =
            self.names.iter().map(|(name, minus)| ["-".repeat((*minus).into()), name.clone()].concat()).collect();
        write!(f, "{}={}", self.role, if names.is_empty() { "none".into() } else { names.join(",") })
    }
}
