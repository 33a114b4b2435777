//! Large programs, stated limits, exhausted resources and released formats, through the real `woc` and its apps.

#[cfg(target_os = "linux")]
mod exhaustion;
mod folder;
#[cfg(target_os = "linux")]
mod limits;
mod released;
mod shapes;
#[cfg(target_os = "linux")]
mod streams;
