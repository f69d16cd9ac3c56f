//! What is particular to Blender's files: its passes' names, the add-on's note, and a Vector pass without the sky.

mod note;
mod sky;

pub use note::BlenderNote;
pub(crate) use sky::complete_motion;

use crate::Role;

/// Motion with y up, and zero in the sky.
pub(crate) const VECTOR: &str = "Vector";
/// The colour from before Cycles' denoiser.
pub(crate) const NOISY_IMAGE: &str = "Noisy Image";
/// Normals in camera space.
pub(crate) const DENOISING_NORMAL: &str = "Denoising Normal";
/// The compositor's output, saved beside the view layers, with no guides.
pub(crate) const COMPOSITE: &str = "Composite";

/// The passes that can play `role`, best first, in Blender 4's and 5's spellings. `has` tells which the file holds.
///
/// Denoising Depth is never one: it is the ray's length, antialiased, and zero in the sky.
pub(crate) fn passes(role: Role, denoising: bool, has: impl Fn(&str) -> bool) -> &'static [&'static str] {
    const DIFFUSE: &[&str] = &["DiffCol", "Diffuse Color"];
    const GLOSSY: &[&str] = &["GlossCol", "Glossy Color"];
    const ALL_LOBES: &str = "Denoising Albedo";
    // Diffuse albedo alone would leave metals black, and glossy albedo beside that of all lobes would count twice.
    let whole = || has(ALL_LOBES) && ![DIFFUSE, GLOSSY].iter().all(|names| names.iter().any(|name| has(name)));
    match role {
        Role::Colour if denoising => &[NOISY_IMAGE],
        Role::Depth => &["Depth"],
        Role::Motion => &[VECTOR],
        Role::Normal => &["Normal", DENOISING_NORMAL],
        Role::Albedo if whole() => &[ALL_LOBES],
        Role::Albedo => DIFFUSE,
        Role::SpecularAlbedo if !whole() => GLOSSY,
        // Shader AOVs that the user has named after the role.
        Role::Roughness => &["roughness"],
        Role::Reactive => &["reactive"],
        _ => &[],
    }
}

/// The pass's name in Blender's View Layer properties.
pub(crate) fn pass_to_turn_on(role: Role) -> Option<&'static str> {
    match role {
        Role::Depth => Some("Z"),
        Role::Motion => Some(VECTOR),
        Role::Normal => Some("Normal"),
        Role::Albedo => Some("Diffuse Color"),
        Role::SpecularAlbedo => Some("Glossy Color"),
        _ => None,
    }
}
