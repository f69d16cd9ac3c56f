//! The rows of the output, or of a kept image, that one thread may write.

use std::ops::Range;

use upframe_core::{Layout, SampleType, ViewMut};

use super::kept::{self, BORDER};
use crate::Slot;

pub(crate) struct Sink<'a> {
    pub image: Slot,
    pub layout: Layout,
    pub rows: Range<i32>,
    /// From the start of the first of `rows`, or of the border above it, to the end of the last.
    bytes: &'a mut [u8],
    border: usize,
}

impl<'a> Sink<'a> {
    pub fn output(image: Slot, view: ViewMut<'a>) -> Self {
        Self {
            image,
            layout: view.layout(),
            rows: 0..image.size().height() as i32,
            bytes: view.into_bytes(),
            border: 0,
        }
    }

    pub fn kept(image: Slot, layout: Layout, memory: &'a mut [u8]) -> Self {
        let bytes = &mut memory[..kept::bytes(&layout)];
        Self { image, layout, rows: 0..image.size().height() as i32, bytes, border: BORDER }
    }

    /// The rows before `row`, and those from it on.
    pub fn split(self, row: i32) -> (Self, Self) {
        let at = if row == self.rows.start { 0 } else { self.start_of(row).min(self.bytes.len()) };
        let (upper, lower) = self.bytes.split_at_mut(at);
        (
            Self { rows: self.rows.start..row, bytes: upper, ..self },
            Self { rows: row..self.rows.end, bytes: lower, ..self },
        )
    }

    pub fn pixels(&mut self, y: i32, columns: &Range<i32>) -> &mut [u8] {
        let (start, pixel) = (self.start_of(y), self.pixel_bytes());
        &mut self.bytes[start + (self.border + columns.start as usize) * pixel..][..columns.len() * pixel]
    }

    /// Whether an [`Outlet`](super::outlet::Outlet) can write it. The caller's half floats must be kept finite.
    pub fn is_plain(&self) -> bool {
        let kept = self.border > 0;
        self.layout.info.channels == 4 && (kept || self.layout.sample == SampleType::F32)
    }

    /// As many bytes as follow those pixels, or none at the end.
    pub fn after(&self, y: i32, columns: &Range<i32>) -> &[u8] {
        let start = self.start_of(y) + (self.border + columns.end as usize) * self.pixel_bytes();
        self.bytes.get(start..start + columns.len() * self.pixel_bytes()).unwrap_or_default()
    }

    /// Repeats a finished row's edges into the border.
    pub fn finish_row(&mut self, y: i32) {
        if self.border == 0 {
            return;
        }
        let (start, pixel, stride) = (self.start_of(y), self.pixel_bytes(), self.layout.row_stride);
        let (first, last) = (start + BORDER * pixel, start + stride - (BORDER + 1) * pixel);
        for i in 1..=BORDER {
            self.bytes.copy_within(first..first + pixel, first - i * pixel);
            self.bytes.copy_within(last..last + pixel, last + i * pixel);
        }
        for i in 1..=BORDER {
            if y == 0 {
                self.bytes.copy_within(start..start + stride, start - i * stride);
            }
            if y + 1 == self.image.size().height() as i32 {
                self.bytes.copy_within(start..start + stride, start + i * stride);
            }
        }
    }

    fn start_of(&self, y: i32) -> usize {
        let above = if self.rows.start == 0 { self.border } else { 0 };
        ((y - self.rows.start) as usize + above) * self.layout.row_stride
    }

    fn pixel_bytes(&self) -> usize {
        self.layout.info.channels as usize * self.layout.sample.bytes()
    }
}
