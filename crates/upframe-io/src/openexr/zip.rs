//! OpenEXR's ZIP blocks: even bytes, then odd bytes, each less the one before, in a zlib stream.

/// A compressor and its scratch memory.
#[derive(Default)]
pub(super) struct Zip {
    split: Vec<u8>,
    differences: Vec<u8>,
    packed: Vec<u8>,
}

impl Zip {
    /// What the file stores for `block`: the block itself where compression gains nothing.
    pub fn compress<'a>(&'a mut self, block: &'a [u8]) -> &'a [u8] {
        // The byte before the first counts as 128.
        self.split.resize(block.len() + 1, 128);
        let (even, odd) = self.split[1..].split_at_mut(block.len() / 2);
        for ((even, odd), &pair) in even.iter_mut().zip(odd).zip(block.as_chunks().0) {
            let pair = u16::from_le_bytes(pair);
            (*even, *odd) = (pair as u8, (pair >> 8) as u8);
        }
        self.differences.clear();
        self.differences
            .extend(self.split[1..].iter().zip(&self.split).map(|(this, last)| this.wrapping_sub(*last) ^ 128));
        self.packed = miniz_oxide::deflate::compress_to_vec_zlib(&self.differences, 1);
        if self.packed.len() < block.len() { &self.packed } else { block }
    }
}
