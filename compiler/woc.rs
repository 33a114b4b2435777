//! `woc`, the compiler and packager.

/// The compiler makes millions of small allocations, at which glibc's allocator is slow and musl's slower.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wo_cli::main()
}
