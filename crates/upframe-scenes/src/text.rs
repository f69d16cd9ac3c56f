//! Lettering, from the public-domain 8x8 font.

use font8x8::legacy::BASIC_LEGACY;
use glam::{FloatExt, Vec2};
use upframe_core::Image;

use crate::noise::floor;

const GLYPH: u32 = 8;

#[inline]
fn inked(letter: u8, x: i32, y: i32) -> bool {
    (0..8).contains(&x) && (0..8).contains(&y) && BASIC_LEGACY[usize::from(letter & 127)][y as usize] >> x & 1 == 1
}

/// Whether `p`, in font pixels, is inside the letter once its staircase outline has been rounded off.
#[inline]
pub fn in_letter(letter: u8, p: Vec2) -> bool {
    let p = p - 0.5;
    let (x, y) = (floor(p.x), floor(p.y));
    let row = |y| f32::from(inked(letter, x, y)).lerp(f32::from(inked(letter, x + 1, y)), p.x - x as f32);
    row(y).lerp(row(y + 1), p.y - y as f32) > 0.48
}

/// The width and height in pixels of one line drawn by [`draw_text`].
pub fn text_size(text: &str, scale: u32) -> [u32; 2] {
    let side = GLYPH.saturating_mul(scale);
    [side.saturating_mul(text.chars().count() as u32), side]
}

/// Draws one line with its top left at `corner`, each font pixel `scale` wide. What falls outside the image is left
/// out, a character outside ASCII becomes `?`, and channels beyond those of `colour` keep their values.
pub fn draw_text<T: upframe_core::Sample>(
    image: &mut Image<T>,
    corner: [u32; 2],
    scale: u32,
    colour: &[T],
    text: &str,
) {
    let letters: Vec<u8> = text.chars().map(|c| if c.is_ascii() { c as u8 } else { b'?' }).collect();
    let ([left, top], [width, height]) = (corner, text_size(text, scale));
    for y in top..top.saturating_add(height).min(image.size().height()) {
        for x in left..left.saturating_add(width).min(image.size().width()) {
            let (column, row) = ((x - left) / scale, (y - top) / scale);
            if inked(letters[(column / GLYPH) as usize], (column % GLYPH) as i32, row as i32) {
                image.pixel_mut(x, y).iter_mut().zip(colour).for_each(|(value, ink)| *value = *ink);
            }
        }
    }
}
