//! `wovm`, the runtime and the stub of every app.

#![cfg_attr(unix, no_main)]
#![cfg_attr(
    target_env = "musl",
    allow(linker_messages, reason = "Zig looks for a prebuilt standard library")
)]

wo_app::marker!(MARKER, wo_app::Program::Runtime);

#[cfg(unix)]
#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: std::ffi::c_int, values: *const *const std::ffi::c_char) -> std::ffi::c_int {
    wo_app::process::prepare();
    // SAFETY: this is C's `main`.
    wo_app::launch(&MARKER, unsafe { wo_app::process::arguments(count, values) })
}

#[cfg(not(unix))]
fn main() {
    let args = std::env::args_os().map(std::ffi::OsString::into_encoded_bytes).collect();
    std::process::exit(wo_app::launch(&MARKER, args))
}
