//! Finds what a kernel reads and writes by running it once on no data. The compiler drops the arithmetic.

use std::cell::RefCell;

use arrayvec::ArrayVec;

use crate::machine::REACH;
use crate::real::Plain;
use crate::{Block, Kernel, Machine, Mapping, Site, Slot, Vector};

/// Loads, or taps through one mapping, of one image.
pub(crate) struct Near {
    pub image: Slot,
    pub mapping: Option<Mapping>,
    /// The least and the greatest `dy`.
    pub rows: [i32; 2],
}

/// The images that a kernel touches.
#[derive(Default)]
pub(crate) struct Access {
    pub near: ArrayVec<Near, 16>,
    pub far: ArrayVec<Slot, 16>,
    pub resampled: ArrayVec<Slot, 8>,
    pub writes: ArrayVec<Slot, 4>,
}

impl Access {
    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        self.near.iter().map(|near| near.image).chain(self.far.iter().chain(&self.resampled).copied())
    }
}

pub(crate) fn survey(kernel: &impl Kernel) -> Access {
    let survey = Survey(RefCell::default());
    kernel.run(&survey);
    survey.0.into_inner()
}

struct Survey(RefCell<Access>);

impl Survey {
    #[inline(never)]
    fn near(&self, image: Slot, channels: usize, mapping: Option<Mapping>, dx: i32, dy: i32) {
        assert!(channels <= image.channels(), "a kernel reads a channel that its image lacks");
        assert!(dx.abs() <= REACH && dy.abs() <= REACH, "a kernel reaches too far");
        let list = &mut self.0.borrow_mut().near;
        match list.iter_mut().find(|near| near.image.index() == image.index() && near.mapping == mapping) {
            Some(near) => near.rows = [near.rows[0].min(dy), near.rows[1].max(dy)],
            None => list.push(Near { image, mapping, rows: [dy; 2] }),
        }
    }
}

fn note<const N: usize>(list: &mut ArrayVec<Slot, N>, image: Slot) {
    if !list.contains(&image) {
        list.push(image);
    }
}

impl Machine for Survey {
    type F = Plain;
    type Anchor = Mapping;

    #[inline]
    fn constant(&self, _: f32) -> Plain {
        Plain(0.0)
    }

    #[inline]
    fn position(&self) -> Vector<Plain, 2> {
        Vector([Plain(0.0); 2])
    }

    #[inline]
    fn load<const C: usize>(&self, image: Slot, dx: i32, dy: i32) -> Vector<Plain, C> {
        self.near(image, C, None, dx, dy);
        Vector([Plain(0.0); C])
    }

    #[inline]
    fn tap<const C: usize>(&self, image: Slot, site: &Site<Self>, dx: i32, dy: i32) -> Vector<Plain, C> {
        self.near(image, C, Some(site.anchor), dx, dy);
        Vector([Plain(0.0); C])
    }

    #[inline]
    fn pick<const C: usize>(&self, image: Slot, _: Vector<Plain, 2>) -> Vector<Plain, C> {
        assert!(C <= image.channels(), "a kernel picks a channel that its image lacks");
        note(&mut self.0.borrow_mut().far, image);
        Vector([Plain(0.0); C])
    }

    #[inline]
    fn block<const N: usize>(&self, image: Slot, _: Vector<Plain, 2>) -> Block<Plain, N> {
        note(&mut self.0.borrow_mut().resampled, image);
        Vector([Vector([Vector([Plain(0.0); 4]); N]); N])
    }

    #[inline]
    fn store<const C: usize>(&self, image: Slot, _: Vector<Plain, C>) {
        assert!(C >= image.channels(), "a kernel leaves a channel unwritten");
        note(&mut self.0.borrow_mut().writes, image);
    }

    #[inline]
    fn anchor(&self, mapping: &Mapping, _: Vector<Plain, 2>) -> Mapping {
        assert!(mapping.scale.iter().all(|scale| (0.0..=1.0).contains(scale)), "a site's grid is finer than its pass");
        *mapping
    }
}
