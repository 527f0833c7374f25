//! Lays columns out as parquet pages. The `parquet` crate writes the page headers and the footer.
//!
//! Its own column writers would hash every value again to make the dictionary that a [`Column`] already has.

use bytes::Bytes;
use parquet::arrow::{ArrowSchemaConverter, add_encoded_arrow_schema_to_metadata};
use parquet::basic::{CompressionCodec, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::properties::WriterProperties;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use warpwave_schema::table::ColumnType;
use zstd::bulk::Compressor;

use super::column::{Column, Dictionary, NULL};
use crate::table_info::TableInfo;

/// A reader holds a column's dictionary and one of its pages, so a larger dictionary is not written, and a page ends
/// at about this size.
const PAGE_BYTES: usize = 1 << 20;
const DICTIONARY_VALUES: usize = 1 << 16;
/// A column of fewer bytes is not compressed. That would save little, and each reader would set up zstd for it.
const COMPRESSED_BYTES: usize = 512;
/// Parquet packs bits for this many values at a time.
const GROUP: usize = 8;

/// A parquet file of one row group, or of none if the columns are empty.
pub(super) fn file(table: &TableInfo, columns: impl Iterator<Item = Column>) -> Result<Vec<u8>> {
    let schema = table.schema();
    let leaves = ArrowSchemaConverter::new().convert(&schema)?;
    let mut properties = WriterProperties::default();
    add_encoded_arrow_schema_to_metadata(&schema, &mut properties);
    let mut file = SerializedFileWriter::new(Vec::new(), leaves.root_schema_ptr(), properties.into())?;
    let mut columns = columns.peekable();
    if columns.peek().is_some_and(|column| !column.keys.is_empty()) {
        let (mut group, mut compressor) = (file.next_row_group()?, Compressor::new(super::ZSTD_LEVEL)?);
        for (column, leaf) in columns.zip(leaves.columns()) {
            let (bytes, closed) = chunk(&column, leaf, &mut compressor)?;
            group.append_column(&bytes, closed)?;
        }
        group.close()?;
    }
    file.into_inner()
}

/// A column's pages, and what the footer says of them.
fn chunk(column: &Column, leaf: &ColumnDescPtr, compressor: &mut Compressor) -> Result<(Bytes, ColumnCloseResult)> {
    let dictionary = &column.dictionary;
    let by_key = !matches!(dictionary.kind, ColumnType::Bool | ColumnType::Bytes)
        && (1..=DICTIONARY_VALUES).contains(&dictionary.len())
        && dictionary.size() <= PAGE_BYTES;
    let mut unpacked = Vec::new();
    if by_key {
        let num_values = dictionary.len() as u32;
        let mut body = Vec::with_capacity(dictionary.size() + size_of::<u32>() * dictionary.len());
        plain(dictionary, &Vec::from_iter(0..num_values), &mut body);
        unpacked.push(Page::DictionaryPage {
            buf: body.into(),
            num_values,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        });
    }
    let encoding = if by_key { Encoding::RLE_DICTIONARY } else { Encoding::PLAIN };
    let mut rest = &column.keys[..];
    while !rest.is_empty() {
        let keys;
        (keys, rest) = rest.split_at(page_length(rest, (!by_key).then_some(dictionary)));
        let mut body = Vec::with_capacity(keys.len());
        data_page(keys, dictionary, encoding, leaf.max_def_level() > 0, &mut body);
        unpacked.push(Page::DataPage {
            buf: body.into(),
            num_values: keys.len() as u32,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        });
    }

    let is_compressed = unpacked.iter().map(|page| page.buffer().len()).sum::<usize>() >= COMPRESSED_BYTES;
    let mut pages = TrackedWrite::new(Vec::new());
    let (mut unpacked_bytes, mut data_offset) = (0, 0);
    for mut page in unpacked {
        let (length, is_dictionary) = (page.buffer().len(), page.is_dictionary_page());
        if is_compressed && let Page::DictionaryPage { buf, .. } | Page::DataPage { buf, .. } = &mut page {
            *buf = compressor.compress(buf)?.into();
        }
        let written = SerializedPageWriter::new(&mut pages).write_page(CompressedPage::new(page, length))?;
        unpacked_bytes += written.uncompressed_size;
        if is_dictionary {
            data_offset = written.bytes_written;
        }
    }

    let bytes = Bytes::from(pages.into_inner()?);
    let mut metadata = ColumnChunkMetaData::builder(leaf.clone())
        .set_compression_codec(if is_compressed { CompressionCodec::ZSTD } else { CompressionCodec::UNCOMPRESSED })
        .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, encoding])
        .set_num_values(column.keys.len() as i64)
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(unpacked_bytes as i64)
        .set_dictionary_page_offset(by_key.then_some(0))
        .set_data_page_offset(data_offset as i64);
    // No other column's statistics would let a reader skip a part.
    if leaf.name() == "row_id" {
        let ids = || dictionary.numbers().map(|bits| bits as i64);
        metadata = metadata.set_statistics(Statistics::int64(ids().min(), ids().max(), None, Some(0), false));
    }
    let closed = ColumnCloseResult {
        bytes_written: bytes.len() as u64,
        rows_written: column.keys.len() as u64,
        metadata: metadata.build()?,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    };
    Ok((bytes, closed))
}

/// How many of `keys` go into the next page. `written_out` has their values, if the page is to hold those.
fn page_length(keys: &[u32], written_out: Option<&Dictionary>) -> usize {
    let most = keys.len().min(PAGE_BYTES / size_of::<u32>());
    let Some(dictionary) = written_out else { return most };
    let mut bytes = 0;
    let fills_the_page = |&key: &u32| {
        bytes += if key == NULL { 0 } else { dictionary.value(key).len() };
        bytes >= PAGE_BYTES
    };
    keys[..most].iter().position(fills_the_page).map_or(most, |last| last + 1)
}

/// Which records have a value, and then those values.
fn data_page(keys: &[u32], dictionary: &Dictionary, encoding: Encoding, is_nullable: bool, out: &mut Vec<u8>) {
    let present: Vec<u32>;
    let mut known = keys;
    if is_nullable {
        let mut levels = Vec::new();
        if keys.contains(&NULL) {
            runs::<1>(&Vec::from_iter(keys.iter().map(|&key| u32::from(key != NULL))), &mut levels);
            present = keys.iter().copied().filter(|&key| key != NULL).collect();
            known = &present;
        } else {
            repeated::<1>(1, keys.len(), &mut levels);
        }
        out.extend((levels.len() as u32).to_le_bytes());
        out.extend(levels);
    }
    // Keys that never straddle a byte pack quickly, and zstd finds their repeats.
    match dictionary.len() {
        _ if encoding == Encoding::PLAIN => plain(dictionary, known, out),
        ..=2 => keyed::<1>(known, out),
        3..=4 => keyed::<2>(known, out),
        5..=16 => keyed::<4>(known, out),
        17..=256 => keyed::<8>(known, out),
        _ => keyed::<16>(known, out),
    }
}

/// The values themselves.
fn plain(dictionary: &Dictionary, keys: &[u32], out: &mut Vec<u8>) {
    match dictionary.kind {
        ColumnType::Bool => {
            let byte = |keys: &[u32]| keys.iter().rfold(0, |bits, &key| (bits << 1) | dictionary.value(key)[0]);
            out.extend(keys.chunks(GROUP).map(byte));
        }
        ColumnType::Int | ColumnType::Float => keys.iter().for_each(|&key| out.extend(dictionary.value(key))),
        ColumnType::Text | ColumnType::Bytes => {
            for value in keys.iter().map(|&key| dictionary.value(key)) {
                out.extend((value.len() as u32).to_le_bytes());
                out.extend(value);
            }
        }
    }
}

fn keyed<const BITS: usize>(keys: &[u32], out: &mut Vec<u8>) {
    out.push(BITS as u8);
    runs::<BITS>(keys, out);
}

/// Parquet's mix of repeated and bit-packed runs. Here a run of either kind is made of whole groups.
fn runs<const BITS: usize>(values: &[u32], out: &mut Vec<u8>) {
    let (groups, tail) = values.as_chunks::<GROUP>();
    // A repeated run ends the packed one before it, which only pays if it is long.
    let least = (GROUP / BITS).max(2);
    let (mut at, mut unwritten) = (0, 0);
    while let Some([value, ..]) = groups.get(at) {
        let differences = |group: &[u32; GROUP]| group.iter().fold(0, |bits, other| bits | (other ^ value));
        let length = groups[at..].iter().take_while(|group| differences(group) == 0).count();
        if length >= least {
            packed::<BITS>(&groups[unwritten..at], out);
            repeated::<BITS>(*value, length * GROUP, out);
            unwritten = at + length;
        }
        at += length.max(1);
    }
    packed::<BITS>(&groups[unwritten..], out);
    if !tail.is_empty() {
        packed::<BITS>(&[std::array::from_fn(|place| tail.get(place).copied().unwrap_or(0))], out);
    }
}

fn repeated<const BITS: usize>(value: u32, count: usize, out: &mut Vec<u8>) {
    varint(count << 1, out);
    out.extend(&value.to_le_bytes()[..BITS.div_ceil(8)]);
}

fn packed<const BITS: usize>(groups: &[[u32; GROUP]], out: &mut Vec<u8>) {
    if !groups.is_empty() {
        varint((groups.len() << 1) | 1, out);
    }
    for group in groups {
        let bits = group.iter().rfold(0, |bits, &value| (bits << BITS) | u128::from(value));
        out.extend(&bits.to_le_bytes()[..BITS]);
    }
}

fn varint(mut value: usize, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}
