//! What the depth buffer shows without a moving camera: its range, and which side of an edge is in front.

use upframe_core::glam::{UVec2, Vec2};
use upframe_core::{DepthEncoding, Frame, Image};

use super::still::{self, Still, lattice};
use super::{Kind, Report};
use crate::geometry::Lens;

/// Counts of stored values, over all frames.
#[derive(Default)]
pub struct Census {
    /// Of projected depth: all values, and those that no projection gives.
    projected: usize,
    outside: usize,
    /// Of linear depth under perspective: all values, and those in each range.
    linear: usize,
    negative: usize,
    zero: usize,
    before_near_plane: usize,
    nearly_one: usize,
    one: usize,
    above_one: usize,
    /// Values that differ from the one before: walls that face the camera have few.
    changes: usize,
}

impl Census {
    pub fn add(&mut self, frame: &Frame<Image>) {
        let Some((image, linear)) = still::depth(frame) else { return };
        let values = lattice(image.size(), 4000, 1, 0).map(|(x, y)| image.pixel(x, y)[0]).filter(|z| !z.is_nan());
        if !linear {
            let least =
                if frame.settings.resolved_depth_encoding() == DepthEncoding::MinusOneToOne { -1.0 } else { 0.0 };
            for z in values {
                self.projected += 1;
                self.outside += usize::from(z.is_finite() && !(least - 0.01..=1.01).contains(&z));
            }
            return;
        }
        let lens = frame.settings.camera.map(|camera| Lens::new(Some(&camera)));
        if lens.as_ref().is_some_and(|lens| lens.orthographic) {
            return;
        }
        let near = lens.map_or(0.0, |lens| lens.nearness(lens.ends[0]).recip() as f32);
        let mut before = 0.0;
        for z in values {
            self.linear += 1;
            self.negative += usize::from(z < 0.0);
            self.zero += usize::from(z.abs() < 1e-8);
            self.before_near_plane += usize::from(z < 0.9 * near);
            self.nearly_one += usize::from(z > 0.9 && z <= 1.0);
            self.one += usize::from(z == 1.0);
            self.above_one += usize::from(z > 1.0 && z < still::SKY);
            self.changes += usize::from(z != std::mem::replace(&mut before, z));
        }
    }

    /// Values that cannot be what they are declared to be.
    pub fn fault(&self) -> Option<&'static str> {
        if 10 * self.outside > self.projected {
            Some("the depth is declared as projected, but leaves that range; tag a distance as linear depth")
        } else if 2 * self.negative > self.linear {
            Some("the depth is negative, as a view-space z is; negate it, to give the distance along the view axis")
        } else if 2 * self.before_near_plane > self.linear {
            Some(
                "most of the depth is before the camera's near plane, as reversed or inverse depth would be; give the \
                 distance along the view axis, in the camera's unit",
            )
        } else if 100 * self.zero > self.linear {
            Some(
                "the depth is 0 where nothing was hit, as reversed or inverse depth is; give the distance along the \
                 view axis, and infinity for the sky",
            )
        } else {
            None
        }
    }

    /// Values that a very small scene could have too, so this is for depth that the camera has not confirmed.
    pub fn suspect(&self, report: &mut Report) {
        let crowded = 2 * self.nearly_one > self.linear || 100 * self.one > self.linear;
        if self.above_one == 0 && crowded && 5 * self.changes > self.linear && !report.has(Kind::Depth) {
            report.undecided.retain(|undecided| undecided.kind != Kind::Depth);
            report.problem(
                Kind::Depth,
                "the depth crowds towards 1 and never passes it, as projected depth does, but is declared as linear; \
                 give the distance along the view axis",
            );
        }
    }
}

/// Where two surfaces are parting, both lay at one place in the last frame, and it showed the one in front.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occlusions {
    /// Edges where that was the one declared nearer, and the other.
    nearer: usize,
    further: usize,
}

impl Occlusions {
    /// `follow` gives a pixel's place among the last frame's.
    pub fn count(last: &Still, now: &Still, follow: impl Fn(u32, u32) -> Vec2) -> Self {
        let (mut count, size) = (Self::default(), now.size);
        let outwards = if still::far(&now.frame) > 0.0 { 1.0 } else { -1.0 };
        let lines = (size.pixels() / 250_000).max(1);
        let rows = (0..size.height()).step_by(lines).flat_map(|y| (3..size.width()).map(move |x| (x - 3, y, UVec2::X)));
        let columns =
            (3..size.height()).flat_map(|y| (0..size.width()).step_by(lines).map(move |x| (x, y - 3, UVec2::Y)));
        for (x, y, axis) in rows.chain(columns) {
            let pixels = [0, 1, 2, 3].map(|i| UVec2::new(x, y) + axis * i);
            let z = pixels.map(|pixel| now.depth(pixel.x, pixel.y));
            let jump = z[2] - z[1];
            if jump.abs() <= 4.0 * (z[1] - z[0]).abs().max((z[3] - z[2]).abs()) {
                continue;
            }
            // The outer pixels' vectors, since an antialiased buffer mixes the inner ones.
            let inwards = axis.as_vec2();
            let from = [follow(x, y) + inwards, follow(pixels[3].x, pixels[3].y) - inwards];
            if (from[1] - from[0]).dot(inwards) > 0.6 {
                continue;
            }
            let at = from[0].midpoint(from[1]).round();
            if at.cmpge(Vec2::ZERO).all() && at.cmplt(last.size.to_f32().into()).all() {
                let seen = last.depth(at.x as u32, at.y as u32);
                let Some(side) = [1, 2].into_iter().find(|&i| (seen - z[i]).abs() < 0.25 * jump.abs()) else {
                    continue;
                };
                let nearer = (side == 1) == (jump * outwards > 0.0);
                *(if nearer { &mut count.nearer } else { &mut count.further }) += 1;
            }
        }
        count
    }

    /// Whether the depth grows the declared way, if the edges tell.
    pub fn sense(all: impl Iterator<Item = Self>) -> Option<bool> {
        let (nearer, further) = all.fold((0, 0), |(a, b), count| (a + count.nearer, b + count.further));
        (nearer.max(further) > 2 * nearer.min(further) + 30).then_some(nearer > further)
    }
}
