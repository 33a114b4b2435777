//! Headers at offsets that a file claims, and may be lying about.

use object::pod::{self, Pod};

use super::{MALFORMED, Unfit};

pub type Result<T> = std::result::Result<T, Unfit>;

pub fn bytes_at(bytes: &[u8], offset: u64, length: u64) -> Result<&[u8]> {
    let end = offset.checked_add(length).filter(|&end| end <= bytes.len() as u64).ok_or(MALFORMED)?;
    Ok(&bytes[offset as usize..end as usize])
}

pub fn read_all<T: Pod>(bytes: &[u8], offset: u64, count: u32) -> Result<Vec<T>> {
    let bytes = bytes_at(bytes, offset, u64::from(count) * size_of::<T>() as u64)?;
    pod::slice_from_all_bytes(bytes).map(<[T]>::to_vec).map_err(|()| MALFORMED)
}

pub fn read<T: Pod>(bytes: &[u8], offset: u64) -> Result<T> {
    Ok(read_all(bytes, offset, 1)?[0])
}

pub fn write_all<T: Pod>(bytes: &mut [u8], offset: u64, values: &[T]) -> Result<()> {
    let values = pod::bytes_of_slice(values);
    bytes_at(bytes, offset, values.len() as u64)?;
    bytes[offset as usize..][..values.len()].copy_from_slice(values);
    Ok(())
}

pub fn write<T: Pod>(bytes: &mut [u8], offset: u64, value: T) -> Result<()> {
    write_all(bytes, offset, &[value])
}

/// A header with every field zero.
pub fn zeroed<T: Pod>() -> T {
    read(&vec![0; size_of::<T>()], 0).expect("the bytes are as long as the header")
}

/// Pads `bytes` with zeros, and gives their new length.
pub fn align(bytes: &mut Vec<u8>, alignment: u64) -> u64 {
    let length = (bytes.len() as u64).next_multiple_of(alignment);
    bytes.resize(length as usize, 0);
    length
}

pub fn narrow(value: u64) -> Result<u32> {
    u32::try_from(value).map_err(|_| MALFORMED)
}
