//! Where a picture lies in OpenEXR's pixel space.

use upframe_core::glam::{I64Vec2, Mat4, Vec3};
use upframe_core::{Error, Rect, Result, Size};

/// A rectangle that may start anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub start: I64Vec2,
    pub size: Size,
}

impl Window {
    /// Refuses an empty or oversized extent, calling it `what`.
    pub fn new(what: &str, start: I64Vec2, extent: I64Vec2) -> Result<Self> {
        let side = |n: i64| u32::try_from(n).unwrap_or(0);
        let size = Size::new(side(extent.x), side(extent.y)).map_err(|_| {
            let needed = format!("a size of 1 to {} pixels a side", Size::MAX_SIDE);
            Error::invalid(what, format!("{}x{}", extent.x, extent.y), needed)
        })?;
        Ok(Self { start, size })
    }

    pub fn extent(self) -> I64Vec2 {
        I64Vec2::new(self.size.width().into(), self.size.height().into())
    }

    pub fn end(self) -> I64Vec2 {
        self.start + self.extent()
    }

    pub fn union(self, other: Self) -> Result<Self> {
        let start = self.start.min(other.start);
        Self::new("data and display windows together", start, self.end().max(other.end()) - start)
    }

    /// The part of this window that lies in `outer`, from `outer`'s corner.
    pub fn within(self, outer: Self) -> Option<Rect> {
        let start = self.start.max(outer.start);
        let size = Self::new("", start, self.end().min(outer.end()) - start).ok()?.size;
        Some(Rect { x: (start.x - outer.start.x) as u32, y: (start.y - outer.start.y) as u32, size })
    }
}

/// The three windows of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Windows {
    /// What the camera framed.
    pub display: Window,
    /// What the file has pixels for.
    pub data: Window,
    /// What the image in memory covers. It contains `data`.
    pub held: Window,
}

impl Windows {
    pub fn whole(size: Size) -> Self {
        let window = Window { start: I64Vec2::ZERO, size };
        Self { display: window, data: window, held: window }
    }

    /// Every window enlarged as `from` is to `to`.
    pub fn scaled(self, from: Size, to: Size) -> Result<Self> {
        let [from, to] = [from, to].map(|size| Self::whole(size).display.extent().as_dvec2());
        let scale = |v: I64Vec2| (v.as_dvec2() * to / from + 0.5).floor().as_i64vec2();
        let window = |w: Window| Window::new("output size", scale(w.start), scale(w.extent()).max(I64Vec2::ONE));
        let (mut data, held) = (window(self.data)?, window(self.held)?);
        data.start = data.start.min(held.end() - data.extent()).max(held.start);
        Ok(Self { display: window(self.display)?, data, held })
    }

    /// The data window within the image in memory.
    pub fn data_rect(self) -> Rect {
        self.data.within(self.held).unwrap_or(self.held.size.into())
    }

    /// Takes the display window's clip space to that of the image in memory.
    pub fn display_to_held(self) -> Mat4 {
        let held = self.held.extent().as_vec2();
        let scale = self.display.extent().as_vec2() / held;
        let shift = (self.display.start + self.display.end() - self.held.start - self.held.end()).as_vec2() / held;
        Mat4::from_translation(Vec3::new(shift.x, -shift.y, 0.0)) * Mat4::from_scale(scale.extend(1.0))
    }
}
