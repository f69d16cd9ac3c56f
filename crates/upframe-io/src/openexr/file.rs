//! An open OpenEXR file: its headers, the checks that come before any allocation, and its blocks.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};

use exr::block::UncompressedBlock;
use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock, CompressedTileBlock};
use exr::compression::Compression;
use exr::meta::attribute::{ChannelList, IntegerBounds};
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use upframe_core::Size;
use upframe_core::glam::I64Vec2;

use super::zip::Zip;
use crate::error::Fault;
use crate::window::Window;

/// The most bytes in one decompressed block: 64 float channels of the widest DWAB block.
const MAX_BLOCK: usize = 1 << 30;

impl From<exr::error::Error> for Fault {
    fn from(error: exr::error::Error) -> Self {
        use exr::error::Error;
        match error {
            Error::Io(error) => error.into(),
            Error::Invalid(cause) if cause.contains("missing bytes") => Self::truncated(),
            Error::NotSupported(cause) if cause.contains("subsampling") => subsampled(),
            Error::NotSupported(cause) => convert(&format!("this file ({cause})"), "--compression zip"),
            Error::Invalid(cause) => Self::damaged(cause),
            Error::Aborted => Self::damaged("reading stopped"),
        }
    }
}

fn convert(feature: &str, arguments: &str) -> Fault {
    let command = format!("oiiotool {arguments} -o OUT.exr");
    Fault::Problem(format!("cannot read {feature}; convert it first, as with OpenImageIO 3.2's `{command}`"))
}

fn subsampled() -> Fault {
    convert("subsampled (luminance/chroma) channels", "--oiioattrib openexr:core 0 IN.exr --compression zip")
}

pub(super) fn window(what: &str, bounds: IntegerBounds) -> Result<Window, Fault> {
    let start = I64Vec2::new(bounds.position.0.into(), bounds.position.1.into());
    Ok(Window::new(what, start, I64Vec2::new(bounds.size.0 as i64, bounds.size.1 as i64))?)
}

/// A DWA block opens with eleven sizes and counts, which the `exr` crate allocates unchecked.
fn overstates(header: &Header, packed: &[u8]) -> bool {
    // It codes whole 8x8 squares, and none of its stages doubles their bytes.
    let block = header.max_block_pixel_size();
    let most = 2 * (block.0 + 8) * (block.1 + 8) * header.channels.bytes_per_pixel + packed.len();
    matches!(header.compression, Compression::DWAA(_) | Compression::DWAB(_))
        && packed.as_chunks().0.iter().take(11).any(|&size| u64::from_le_bytes(size) > most as u64)
}

pub(super) struct ExrFile {
    reader: BufReader<File>,
    meta: MetaData,
    /// Where the offset tables start.
    tables: u64,
    length: u64,
    zip: Zip,
}

pub(super) struct Block<'a> {
    pub window: Window,
    pub channels: &'a ChannelList,
    /// For each row, each channel's values in turn.
    pub data: Cow<'a, [u8]>,
}

/// The full-resolution blocks of a part that has passed its checks.
pub(super) struct Blocks {
    pub part: usize,
    pub window: Window,
    pub offsets: Vec<u64>,
}

impl ExrFile {
    pub fn open(mut reader: BufReader<File>) -> Result<Self, Fault> {
        let meta = MetaData::read_from_buffered(&mut reader, false)?;
        if meta.headers.is_empty() {
            return Err(Fault::damaged("it has no parts"));
        }
        Ok(Self {
            tables: reader.stream_position()?,
            length: reader.get_ref().metadata()?.len(),
            reader,
            meta,
            zip: Zip::default(),
        })
    }

    pub fn headers(&self) -> &[Header] {
        &self.meta.headers
    }

    /// Refuses a part that cannot be decoded, or is absurdly large.
    pub fn check(&self, part: usize) -> Result<Window, Fault> {
        let header = &self.meta.headers[part];
        if header.deep || (self.meta.requirements.has_deep_data && self.meta.headers.len() == 1) {
            return Err(convert("deep data", "IN.exr --flatten"));
        }
        if header.channels.list.iter().any(|channel| channel.sampling != (1, 1).into()) {
            return Err(subsampled());
        }
        if matches!(header.compression, Compression::HTJ2K32 | Compression::HTJ2K256) {
            return Err(convert("HTJ2K compression", "IN.exr --compression zip"));
        }
        let data = window("data window", header.data_window())?;
        let block = header.max_block_pixel_size();
        if block.0.max(block.1) > Size::MAX_SIDE as usize || header.max_block_byte_size() > MAX_BLOCK {
            let channels = header.channels.list.len();
            return Err(
                format!("blocks of {}x{} with {channels} channels pass the limit of 1 GiB", block.0, block.1).into()
            );
        }
        header.validate(false, &mut false, false)?;
        Ok(data)
    }

    /// Finds a part's blocks. A file too short for what its header claims is refused here.
    pub fn blocks(&mut self, part: usize) -> Result<Blocks, Fault> {
        let window = self.check(part)?;
        let headers = &self.meta.headers;
        let count = match headers[part].blocks {
            BlockDescription::ScanLines => headers[part].chunk_count,
            BlockDescription::Tiles(tiles) => {
                let size = headers[part].layer_size;
                size.0.div_ceil(tiles.tile_size.0) * size.1.div_ceil(tiles.tile_size.1)
            }
        };
        let skip = |start: u64, chunks: usize| start.saturating_add((chunks as u64).saturating_mul(8));
        let table = headers[..part].iter().map(|header| header.chunk_count).fold(self.tables, skip);
        if skip(table, count) > self.length {
            return Err(Fault::truncated());
        }
        let mut offsets = vec![0_u64; count];
        self.reader.seek(SeekFrom::Start(table))?;
        self.reader.read_exact(bytemuck::cast_slice_mut(&mut offsets))?;
        offsets.iter_mut().for_each(|offset| *offset = u64::from_le(*offset));
        if offsets.iter().any(|offset| !(table..self.length).contains(offset)) {
            return Err(Fault::truncated());
        }
        Ok(Blocks { part, window, offsets })
    }

    /// Decompresses block `index`.
    pub fn block(&mut self, blocks: &Blocks, index: usize) -> Result<Block<'_>, Fault> {
        let here = self.reader.stream_position()?;
        self.reader.seek_relative(blocks.offsets[index] as i64 - here as i64)?;
        let chunk = Chunk::read(&mut self.reader, &self.meta)?;
        let misplaced = || Fault::damaged(format!("block {index} is not where the file's table says"));
        if chunk.layer_index != blocks.part {
            return Err(misplaced());
        }
        let header = &self.meta.headers[blocks.part];
        let place = header.get_block_data_indices(&chunk.compressed_block)?;
        let across = header.layer_size.0.div_ceil(header.max_block_pixel_size().0);
        if place.level_index != (0, 0).into() || place.tile_index != (index % across, index / across).into() {
            return Err(misplaced());
        }
        let bounds = header.get_absolute_block_pixel_coordinates(place)?;
        let length = bounds.size.area() * header.channels.bytes_per_pixel;
        let is_zip =
            matches!(header.compression, Compression::ZIP1 | Compression::ZIP16) && cfg!(target_endian = "little");
        let data = match &chunk.compressed_block {
            // The usual case takes a faster inflater than the `exr` crate's, and allocates less.
            CompressedBlock::ScanLine(lines) if is_zip && lines.compressed_pixels_le.len() < length => {
                self.zip.decompress(&lines.compressed_pixels_le, length).map(Cow::Borrowed)
            }
            CompressedBlock::ScanLine(CompressedScanLineBlock { compressed_pixels_le: packed, .. })
            | CompressedBlock::Tile(CompressedTileBlock { compressed_pixels_le: packed, .. })
                if packed.len() != length && overstates(header, packed) =>
            {
                None
            }
            _ => Some(UncompressedBlock::decompress_chunk(chunk, &self.meta, false)?.data.into()),
        };
        let data = data.filter(|data| data.len() == length);
        let data = data.ok_or_else(|| Fault::damaged(format!("block {index} does not decompress")))?;
        let within = window("block", bounds)?;
        Ok(Block {
            window: Window { start: blocks.window.start + within.start, ..within },
            channels: &header.channels,
            data,
        })
    }
}
