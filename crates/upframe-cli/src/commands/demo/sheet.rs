//! Lays pictures out side by side, labelled, over rows of magnified crops.

use anyhow::Result;
use upframe::{Image, Size};
use upframe_scenes::{draw_text, measure, text_size};

const PAPER: [u8; 3] = [22, 24, 29];
const TITLE: [u8; 3] = [240, 240, 240];
const CAPTION: [u8; 3] = [150, 158, 172];
const MARKS: [[u8; 3]; 2] = [[255, 200, 40], [70, 220, 255]];
const EXPOSURE: f32 = 1.4;
const GUTTER: u32 = 8;
/// The height of a title and its caption.
const HEADING: u32 = 68;

pub struct Panel<'a> {
    pub title: &'a str,
    pub caption: String,
    /// Stretched to the layout's size by nearest texel.
    pub light: &'a Image,
}

/// Places are fractions of the picture.
pub struct Layout {
    pub size: Size,
    /// The left edge and the width of what each panel shows.
    pub shown: [f32; 2],
    /// The centre of each crop.
    pub crops: [[f32; 2]; 2],
    pub zoom: u32,
}

/// A rectangle of the picture, and where it goes on the sheet.
struct Piece {
    corner: [u32; 2],
    extent: [u32; 2],
    zoom: u32,
    top: u32,
}

impl Layout {
    pub fn draw(&self, panels: &[Panel<'_>]) -> Result<Image<u8>> {
        let [wide, high] = self.size.to_f32();
        let (left, width) = ((self.shown[0] * wide) as u32, (self.shown[1] * wide) as u32 / self.zoom * self.zoom);
        let whole = Piece { corner: [left, 0], extent: [width, self.size.height()], zoom: 1, top: HEADING };
        let extent = [width / self.zoom, self.size.height() / 2 / self.zoom];
        let row_top = |row: u32| HEADING + self.size.height() + GUTTER + row * (extent[1] * self.zoom + GUTTER);
        let crops = [0, 1].map(|row| {
            let [x, y] = self.crops[row as usize];
            let corner = [(x * wide) as u32, (y * high) as u32];
            let corner = [0, 1].map(|axis| corner[axis].saturating_sub(extent[axis] / 2));
            Piece { corner, extent, zoom: self.zoom, top: row_top(row) }
        });

        let size = Size::new(GUTTER + panels.len() as u32 * (width + GUTTER), row_top(2))?;
        let mut sheet = Image::from_fn(size, |_, _| PAPER);
        for (panel, at) in panels.iter().zip((GUTTER..).step_by((width + GUTTER) as usize)) {
            for (text, top, largest, ink) in [(panel.title, 10, 3, TITLE), (panel.caption.as_str(), 43, 2, CAPTION)] {
                let scale = (width / text_size(text, 1)[0].max(1)).clamp(1, largest);
                draw_text(&mut sheet, [at, top], scale, &ink, text);
            }
            self.paste(&mut sheet, panel, &whole, at);
            for (crop, mark) in crops.iter().zip(MARKS) {
                self.paste(&mut sheet, panel, crop, at);
                outline(&mut sheet, [at, crop.top], extent.map(|side| side * self.zoom), mark);
                outline(&mut sheet, [at + crop.corner[0].saturating_sub(left), HEADING + crop.corner[1]], extent, mark);
            }
        }
        Ok(sheet)
    }

    fn paste(&self, sheet: &mut Image<u8>, panel: &Panel<'_>, piece: &Piece, left: u32) {
        let ([from, to], zoom) = ([panel.light.size(), self.size].map(<[u32; 2]>::from), piece.zoom);
        let texel = |axis: usize, step: u32| ((piece.corner[axis] + step) * from[axis] / to[axis]).min(from[axis] - 1);
        for (x, y) in grid(piece.extent) {
            let light = panel.light.pixel(texel(0, x), texel(1, y));
            let code = [0, 1, 2].map(|channel| (measure::display(EXPOSURE * light[channel]) * 255.0 + 0.5) as u8);
            grid([zoom; 2]).for_each(|(i, j)| plot(sheet, left + x * zoom + i, piece.top + y * zoom + j, code));
        }
    }
}

fn outline(sheet: &mut Image<u8>, [left, top]: [u32; 2], [width, height]: [u32; 2], ink: [u8; 3]) {
    let rim = grid([width, height]).filter(|&(x, y)| x.min(y).min(width - 1 - x).min(height - 1 - y) < 2);
    rim.for_each(|(x, y)| plot(sheet, left + x, top + y, ink));
}

fn grid([width, height]: [u32; 2]) -> impl Iterator<Item = (u32, u32)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

fn plot(sheet: &mut Image<u8>, x: u32, y: u32, code: [u8; 3]) {
    if x < sheet.size().width() && y < sheet.size().height() {
        sheet.pixel_mut(x, y).copy_from_slice(&code);
    }
}
