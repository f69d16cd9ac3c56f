//! OpenEXR's ZIP blocks: even bytes, then odd bytes, each less the one before, in a zlib stream.

use super::deflate;

/// Scratch memory for both directions.
#[derive(Default)]
pub(super) struct Zip {
    split: Vec<u8>,
    differences: Vec<u8>,
    packed: Vec<u8>,
}

impl Zip {
    /// The `length` bytes of a compressed block, or `None` if it is damaged.
    pub fn decompress(&mut self, packed: &[u8], length: usize) -> Option<&[u8]> {
        // With a byte to spare the decoder reaches the checksum, and shows a stream that is too long.
        self.differences.resize(length + 1, 0);
        let mut decoder = fdeflate::Decompressor::new();
        let (_, count) = decoder.read(packed, &mut self.differences, 0, true).ok()?;
        if count != length || !decoder.is_done() {
            return None;
        }
        // Both halves are summed at once; the second starts from the total of the first.
        let (even, odd) = self.differences[..length].split_at(length / 2);
        let add = |sum: u8, difference: &u8| sum.wrapping_add(difference ^ 128);
        let mut sums = [128, even.iter().fold(128, add)];
        self.split.resize(length, 0);
        for ((pair, even), odd) in self.split.as_chunks_mut().0.iter_mut().zip(even).zip(odd) {
            sums = [add(sums[0], even), add(sums[1], odd)];
            *pair = sums;
        }
        Some(&self.split)
    }

    /// What the file stores for `block`: the block itself where compression gains nothing.
    pub fn compress<'a>(&'a mut self, block: &'a [u8]) -> &'a [u8] {
        // The byte before the first counts as 128.
        self.split.resize(block.len() + 1, 0);
        self.split[0] = 128;
        let (even, odd) = self.split[1..].split_at_mut(block.len() / 2);
        for ((even, odd), &pair) in even.iter_mut().zip(odd).zip(block.as_chunks().0) {
            let pair = u16::from_le_bytes(pair);
            (*even, *odd) = (pair as u8, (pair >> 8) as u8);
        }
        self.differences.clear();
        self.differences
            .extend(self.split[1..].iter().zip(&self.split).map(|(this, last)| this.wrapping_sub(*last) ^ 128));
        // Low and high bytes have little in common, so each half gets its own codes.
        let packed = deflate::compress(&<[_; 2]>::from(self.differences.split_at(block.len() / 2)), &mut self.packed);
        if packed.len() < block.len() { packed } else { block }
    }
}
