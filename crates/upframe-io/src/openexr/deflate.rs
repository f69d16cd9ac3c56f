//! A zlib compressor (RFC 1950 and 1951) for prediction residuals: Huffman codes and runs, with no search for repeats.
//!
//! The residuals of a rendered picture seldom repeat, so a general compressor spends most of its time finding nothing.

/// Bytes are taken this many at a time, as literals or as part of a run.
const GROUP: usize = 16;
/// The longest match that is a whole number of groups.
const LONGEST_RUN: usize = 256;
/// One group in this many is counted to choose the codes.
const COUNTED: usize = 5;
/// Four codes and a part byte then fit in 64 bits.
const LONGEST_CODE: u8 = 14;
/// Literals, the end of a block, and match lengths up to 257.
const SYMBOLS: usize = 285;
const END_OF_BLOCK: usize = 256;

/// Compresses `segments` into one stream at the start of `room`, each with its own codes, and returns it.
pub(super) fn compress<'a>(segments: &[&[u8]], room: &'a mut Vec<u8>) -> &'a [u8] {
    let most = segments.iter().map(|segment| 2 * segment.len() + 256).sum::<usize>() + 16;
    room.resize(room.len().max(most), 0);
    let mut bits = Bits { out: room, written: 0, pending: 0, count: 0 };
    let mut checksum = simd_adler32::Adler32::new();
    bits.put(0x0178, 16);
    for (index, segment) in segments.iter().enumerate() {
        bits = write_block(bits, segment, index + 1 == segments.len());
        checksum.write(segment);
    }
    bits.put(0, (8 - bits.count) % 8);
    bits.put(checksum.finish().swap_bytes().into(), 32);
    let length = bits.written;
    &room[..length]
}

/// Writes the least significant bit first.
struct Bits<'a> {
    out: &'a mut [u8],
    written: usize,
    pending: u64,
    count: u32,
}

impl Bits<'_> {
    /// Takes up to 56 bits.
    #[inline(always)]
    fn put(&mut self, bits: u64, count: u32) {
        self.pending |= bits << self.count;
        self.count += count;
        self.out[self.written..self.written + 8].copy_from_slice(&self.pending.to_le_bytes());
        self.written += self.count as usize / 8;
        self.pending >>= self.count & !7;
        self.count &= 7;
    }
}

/// The symbol of a match length from 11 to 257, its extra bits, and how many those are.
fn length_symbol(length: usize) -> (usize, u64, u32) {
    let above = length - 3;
    let extra = above.ilog2() - 2;
    (257 + 4 * extra as usize + (above >> extra), above as u64 & ((1 << extra) - 1), extra)
}

fn write_block<'a>(mut bits: Bits<'a>, segment: &[u8], last: bool) -> Bits<'a> {
    let (groups, tail) = segment.as_chunks::<GROUP>();
    let repeats = |index: usize| index > 0 && groups[index] == [groups[index - 1][GROUP - 1]; GROUP];

    // Four tables, since counting one byte twice in a row stalls the processor.
    let (mut tables, mut repeated) = ([[0_u32; 256]; 4], 0);
    for index in (0..groups.len()).step_by(COUNTED) {
        if repeats(index) {
            repeated += 1;
        } else {
            groups[index].iter().enumerate().for_each(|(i, &byte)| tables[i % 4][usize::from(byte)] += 1);
        }
    }
    let mut counts = [0; SYMBOLS];
    (0..256).for_each(|byte| counts[byte] = tables.iter().map(|table| table[byte]).sum());
    (GROUP..=LONGEST_RUN).step_by(GROUP).for_each(|length| counts[length_symbol(length).0] += repeated / 64);
    let lengths = code_lengths(&counts);
    let codes = canonical_codes(&lengths);
    write_header(&mut bits, &lengths, last);

    let code = |symbol: usize| (u64::from(codes[symbol]), u32::from(lengths[symbol]));
    let join = |(first, width): (u64, u32), (second, more): (u64, u32)| (first | second << width, width + more);
    let mut index = 0;
    while index < groups.len() {
        let run = (index..groups.len()).take(LONGEST_RUN / GROUP).take_while(|&index| repeats(index)).count();
        if run > 0 {
            let (symbol, extra, width) = length_symbol(run * GROUP);
            // The distance is always 1, whose code is one zero bit.
            let (value, width) = join(code(symbol), (extra, width + 1));
            bits.put(value, width);
        } else {
            for four in groups[index].as_chunks::<4>().0 {
                let [a, b, c, d] = four.map(|byte| code(byte.into()));
                let (value, width) = join(join(a, b), join(c, d));
                bits.put(value, width);
            }
        }
        index += run.max(1);
    }
    for (value, width) in tail.iter().map(|&byte| code(byte.into())).chain([code(END_OF_BLOCK)]) {
        bits.put(value, width);
    }
    bits
}

/// A dynamic block's header, with two distance codes and each code length in four plain bits.
fn write_header(bits: &mut Bits<'_>, lengths: &[u8; SYMBOLS], last: bool) {
    bits.put(u64::from(last) | 0b100, 3);
    bits.put(SYMBOLS as u64 - 257, 5);
    bits.put(1, 5);
    bits.put(15, 4);
    // The three repeat codes come first, and are unused.
    bits.put(0, 9);
    (0..16).for_each(|_| bits.put(4, 3));
    lengths.iter().chain(&[1, 1]).for_each(|length| bits.put((length.reverse_bits() >> 4).into(), 4));
}

/// Huffman's lengths, with a code for every symbol. Rare symbols count for more until no code is too long.
fn code_lengths(counts: &[u32; SYMBOLS]) -> [u8; SYMBOLS] {
    let mut order: [usize; SYMBOLS] = std::array::from_fn(|symbol| symbol);
    order.sort_by_key(|&symbol| counts[symbol]);
    let mut least = (counts.iter().sum::<u32>() >> (LONGEST_CODE - 1)).max(1);
    loop {
        // Leaves and then inner nodes, each in rising weight, so the lightest is at the front of one of the two.
        const NODES: usize = 2 * SYMBOLS - 1;
        let (mut weights, mut parents, mut depths) = ([0; NODES], [0; NODES], [0_u8; NODES]);
        weights.iter_mut().zip(order).for_each(|(weight, symbol)| *weight = counts[symbol].max(least));
        let (mut leaf, mut inner) = (0, SYMBOLS);
        for node in (SYMBOLS..NODES).flat_map(|node| [node; 2]) {
            let is_leaf = leaf < SYMBOLS && (inner == node || weights[leaf] <= weights[inner]);
            let front = if is_leaf { &mut leaf } else { &mut inner };
            weights[node] += weights[*front];
            parents[*front] = node;
            *front += 1;
        }
        (0..NODES - 1).rev().for_each(|node| depths[node] = depths[parents[node]] + 1);
        if depths.iter().all(|&depth| depth <= LONGEST_CODE) {
            let mut lengths = [0; SYMBOLS];
            order.iter().zip(depths).for_each(|(&symbol, depth)| lengths[symbol] = depth);
            return lengths;
        }
        least *= 2;
    }
}

/// The codes that a decoder derives from these lengths, reversed for writing.
fn canonical_codes(lengths: &[u8; SYMBOLS]) -> [u16; SYMBOLS] {
    let mut totals = [0_u16; LONGEST_CODE as usize + 1];
    lengths.iter().for_each(|&length| totals[usize::from(length)] += 1);
    let mut next = [0; LONGEST_CODE as usize + 1];
    (1..next.len()).for_each(|length| next[length] = (next[length - 1] + totals[length - 1]) << 1);
    lengths.map(|length| {
        next[usize::from(length)] += 1;
        (next[usize::from(length)] - 1).reverse_bits() >> (16 - length)
    })
}

#[cfg(test)]
mod tests {
    use super::compress;

    fn check(segments: &[&[u8]]) -> usize {
        let mut room = Vec::new();
        let packed = compress(segments, &mut room);
        assert_eq!(miniz_oxide::inflate::decompress_to_vec_zlib(packed).unwrap(), segments.concat());
        packed.len()
    }

    #[test]
    fn another_decoder_gets_the_bytes_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut bytes = Vec::new();
            for _ in 0..random.usize(..12) {
                let (kind, byte) = (random.u8(..3), random.u8(..));
                let scale = random.u32(..14);
                bytes.extend((0..random.usize(..2 << scale)).map(|_| match kind {
                    0 => byte,
                    1 => random.u8(..),
                    // Counts that halve from symbol to symbol give the longest codes.
                    _ => random.u32(..).leading_zeros() as u8,
                }));
            }
            let (first, second) = bytes.split_at(random.usize(..=bytes.len()));
            check(&[first, second]);
        }
    }

    #[test]
    fn bytes_that_the_count_missed_still_fit() {
        let bytes: Vec<_> = (0..1 << 20)
            .map(|i: usize| if (i / 16).is_multiple_of(5) { i.trailing_zeros() as u8 } else { i as u8 | 128 })
            .collect();
        assert!(check(&[&bytes]) > bytes.len());
    }

    #[test]
    fn runs_and_small_residuals_shrink() {
        assert!(check(&[&[128; 100_000]]) < 1000);
        let mut random = fastrand::Rng::with_seed(2);
        assert!(check(&[&[(); 100_000].map(|()| random.u8(126..130))]) < 30_000);
    }
}
