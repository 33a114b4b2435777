//! `woc`, the compiler and packager.

#![cfg_attr(
    target_env = "musl",
    allow(linker_messages, reason = "Zig looks for a prebuilt standard library")
)]

/// The compiler makes millions of small allocations, at which glibc's allocator is slow and musl's slower.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs before Rust's own start-up, which would put `/dev/null` in the place of a closed stdout and so hide the loss.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static PREPARE: extern "C" fn() = {
    extern "C" fn prepare() {
        wo_app::process::prepare();
    }
    prepare
};

fn main() -> std::process::ExitCode {
    wo_cli::main()
}
