use wo_format::payload::Marker;

const PAGE: u64 = 0x1_0000;

pub fn find_payload(marker: &Marker) -> Option<&'static [u8]> {
    let memory_size = std::arch::wasm32::memory_size::<0>() as u64 * PAGE;
    let is_in_memory = marker.place != 0 && marker.place.checked_add(marker.length)? <= memory_size;
    // SAFETY: memory never shrinks, and nothing writes to the pages that the packager added for the payload.
    is_in_memory.then(|| unsafe {
        std::slice::from_raw_parts(marker.place as usize as *const u8, marker.length as usize)
    })
}
