//! Where each system puts the payload. Whatever has happened to the file, a slice from here can be read.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(target_os = "wasi", path = "wasi.rs")]
#[cfg_attr(target_os = "windows", path = "windows.rs")]
mod current;

pub use current::find_payload;
