//! Chooses how the interpreter dispatches. See `src/interpreter/dispatch.rs`.

use std::env::var;

fn main() {
    let setting = |name| var(name).unwrap_or_default();
    let optimised = matches!(&*setting("OPT_LEVEL"), "2" | "3");
    let jumps = matches!(&*setting("CARGO_CFG_TARGET_ARCH"), "x86_64" | "aarch64");
    let instrumented = var("CARGO_CFG_DEBUG_ASSERTIONS").is_ok() || var("CARGO_CFG_SANITIZE").is_ok();
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    if optimised && jumps && !instrumented {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
