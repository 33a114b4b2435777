//! The library modules, one a file. `json` is large enough to have a folder of its own.

pub mod assets;
pub mod env;
pub mod fs;
pub mod io;
pub mod math;
pub mod time;

cfg_select! {
    target_os = "wasi" => {
        mod unsupported;
        pub use unsupported::{net, proc};
    }
    _ => {
        pub mod net;
        pub mod proc;
    }
}
