//! Decides what to run: the executable's own payload or, in a bare `wovm`, the image that it is given.

use std::fs;
use std::io::{self, Write};

use wo_format::Target;
use wo_format::payload::{Damage, PartKind, Payload};
use wo_vm::Launch;

use crate::OwnMarker;
use crate::assets::{Embedded, damaged};

/// The exit status for a damaged or missing image.
const CANNOT_START: i32 = 2;

const USAGE: &str = concat!("wovm ", env!("CARGO_PKG_VERSION"), "\nusage: wovm FILE.wob [ARGS]");

/// Takes the whole command line, and gives the exit status.
pub fn launch(marker: &OwnMarker, args: Vec<Vec<u8>>) -> i32 {
    let mut args = args.into_iter();
    let name = text(&args.next().unwrap_or_else(|| b"the app".to_vec()));
    if cfg!(target_os = "wasi") && marker.read().is_some_and(|marker| marker.target == Target::Js) {
        // WASI has no working directory of its own, so our JavaScript host passes one.
        drop(std::env::set_current_dir(text(&args.next().unwrap_or_default())));
    }
    let outcome = match marker.payload() {
        Some(payload) => run_payload(&name, payload, args.collect()),
        None => args.next().ok_or_else(|| USAGE.to_owned()).and_then(|path| run_file(&path, args.collect())),
    };
    outcome.unwrap_or_else(|message| {
        drop(io::stderr().write_all((message + "\n").as_bytes()));
        CANNOT_START
    })
}

fn run_payload(
    name: &str,
    payload: Result<&'static [u8], Damage>,
    args: Vec<Vec<u8>>,
) -> Result<i32, String> {
    let verified = || {
        let payload = Payload::open(payload?)?;
        Ok(Launch {
            image: payload.verified(PartKind::Image)?.ok_or(Damage::Missing)?,
            native: payload.verified(PartKind::Native)?,
            args,
            assets: Some(Box::new(Embedded::new(name, payload))),
        })
    };
    run(name, verified().map_err(|damage| damaged(name, &damage))?)
}

fn run_file(path: &[u8], args: Vec<Vec<u8>>) -> Result<i32, String> {
    let name = text(path);
    if matches!(path, b"-h" | b"--help" | b"-V" | b"--version") {
        return Ok(writeln!(io::stdout(), "{USAGE}").map_or(CANNOT_START, |()| 0));
    }
    #[cfg(unix)]
    let image = fs::read(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path));
    #[cfg(not(unix))]
    let image = fs::read(&name);
    let image = image.map_err(|error| format!("wovm: cannot read {name}: {error}"))?;
    run(&name, Launch { image: &image, native: None, args, assets: None })
}

fn run(name: &str, launch: Launch) -> Result<i32, String> {
    wo_vm::run(launch).map_err(|error| format!("{name} {error}"))
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
