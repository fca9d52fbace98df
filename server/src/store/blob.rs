//! Large values are stored as JSON, which later versions can still read, under LZ4.

use lz4_flex::block;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    compress(&serde_json::to_vec(value)?)
}

pub fn decode<T: DeserializeOwned>(blob: &[u8]) -> Result<T> {
    Ok(serde_json::from_slice(&decompress(blob)?)?)
}

/// The length in four bytes, then an LZ4 block.
pub fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    let length = u32::try_from(bytes.len()).map_err(Error::internal)?;
    let mut room = vec![0; block::get_maximum_output_size(bytes.len())];
    let used = block::compress_into(bytes, &mut room).map_err(Error::internal)?;
    Ok([&length.to_le_bytes(), &room[..used]].concat())
}

pub fn decompress(blob: &[u8]) -> Result<Vec<u8>> {
    let parts = blob.split_first_chunk();
    let (length, block) = parts.ok_or_else(|| Error::internal("a stored value is cut short"))?;
    let mut bytes = vec![0; u32::from_le_bytes(*length) as usize];
    block::decompress_into(block, &mut bytes).map_err(Error::internal)?;
    Ok(bytes)
}
