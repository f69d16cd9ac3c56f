//! Enums that carry Streamline's numbers, and the checks of plain numbers.

use std::fmt::Display;

use glam::Mat4;

use crate::{Error, Result};

/// Declares an enum with `ALL`, `name`, `Display`, `FromStr` and conversions to and from its number.
macro_rules! numbered {
    (
        $(#[$meta:meta])*
        pub enum $name:ident($field:literal) {
            $($(#[$variant_meta:meta])* $variant:ident = $number:literal => $text:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u32)]
        pub enum $name {
            $($(#[$variant_meta])* $variant = $number,)*
        }

        impl $name {
            /// Every value, in rising order.
            pub const ALL: [Self; [$($number),*].len()] = [$(Self::$variant),*];

            /// Its name in messages and on a command line.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            /// Reads its name, whatever the case and the separators.
            fn from_str(text: &str) -> $crate::Result<Self> {
                Self::ALL.into_iter().find(|value| $crate::number::same_name(value.name(), text)).ok_or_else(|| {
                    $crate::Error::invalid($field, format!("{text:?}"), $crate::number::one_of(Self::ALL))
                })
            }
        }

        impl From<$name> for u32 {
            fn from(value: $name) -> u32 {
                value as u32
            }
        }

        impl TryFrom<u32> for $name {
            type Error = $crate::Error;

            fn try_from(number: u32) -> $crate::Result<Self> {
                Self::ALL.into_iter().find(|&value| value as u32 == number).ok_or_else(|| {
                    let known = Self::ALL.map(|value| format!("{} ({value})", value as u32));
                    $crate::Error::invalid($field, number, $crate::number::one_of(known))
                })
            }
        }
    };
}
pub(crate) use numbered;

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| !matches!(c, ' ' | '-' | '_')).map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// "a, b or c".
pub(crate) fn one_of(choices: impl IntoIterator<Item: Display>) -> String {
    let choices: Vec<_> = choices.into_iter().map(|choice| choice.to_string()).collect();
    match choices.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => choices.concat(),
    }
}

/// Refuses `found` unless `holds`. Nothing is formatted when it does.
pub(crate) fn require(holds: bool, field: impl Display, found: impl Display, needed: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(field, found, needed)) }
}

pub(crate) fn require_positive(field: &str, value: f32) -> Result<()> {
    require(value.is_finite() && value > 0.0, field, value, "a finite, positive number")
}

pub(crate) fn require_finite(field: &str, matrix: &Mat4) -> Result<()> {
    require(matrix.is_finite(), field, matrix, "a finite matrix")
}
