//! Files in a released format still load and run, and a newer format is named as such.
//!
//! Until a version has been released, `WO_REGENERATE=1 cargo test --test robustness released` writes its files anew.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;

use wo_format::{image, payload};
use wo_packager::Artifact;

use crate::folder::{Folder, wovm};

const OUTPUT: &str = "area 12\ndot\nline of 5\n2.5 6\nbee=2\ncaught 1 in ratio\n{\"w\":3,\"h\":4}\n7\n";

fn version_1(name: &str) -> Vec<u8> {
    static REGENERATE: Once = Once::new();
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/robustness/released/v1");
    if std::env::var_os("WO_REGENERATE").is_some() {
        REGENERATE.call_once(|| regenerate(&files));
    }
    fs::read(files.join(name)).unwrap()
}

/// The payload has no machine code, which is promised to work only with the stub that it was built for.
fn regenerate(files: &Path) {
    assert_eq!((image::VERSION, payload::VERSION), (1, 1), "a later format gets a folder of its own");
    let (folder, source) = (Folder::empty(), files.join("source"));
    let source = source.to_str().unwrap();
    folder.woc(&["emit", source, "-o", "image.wob"]).succeeds();
    fs::write(files.join("image.wob"), fs::read(folder.path("image.wob")).unwrap()).unwrap();
    folder.woc(&["build", source, "--engine", "bytecode", "--asset", "files", "-o", "app"]).succeeds();
    let app = fs::read(folder.path("app")).unwrap();
    let range = Artifact::parse(&PathBuf::from("app"), app.clone()).unwrap().payload_range();
    fs::write(files.join("payload.bin"), &app[range]).unwrap();
}

/// Sets the version at `version_at`, and the hash at `hash_at` of what lies between `hashed_from` and it.
fn with_version(
    mut bytes: Vec<u8>,
    version: u32,
    version_at: usize,
    hashed_from: usize,
    hash_at: usize,
) -> Vec<u8> {
    bytes[version_at..][..4].copy_from_slice(&version.to_le_bytes());
    let hash = payload::sha256(&bytes[hashed_from..hash_at]);
    bytes[hash_at..][..hash.len()].copy_from_slice(&hash);
    bytes
}

#[test]
fn an_image_of_version_1_runs() {
    let folder = Folder::empty();
    folder.write("old.wob", version_1("image.wob"));
    folder.run(wovm(), &["old.wob"]).prints(OUTPUT);
    folder.woc(&["run", "old.wob"]).prints(OUTPUT);
    for command in ["verify", "inspect", "dump-bc"] {
        folder.woc(&[command, "old.wob"]).succeeds();
    }
}

#[test]
fn a_newer_image_is_refused_with_both_versions() {
    let (folder, old, newer) = (Folder::empty(), version_1("image.wob"), image::VERSION + 1);
    let hash_at = old.len() - 32;
    folder.write("new.wob", with_version(old, newer, image::MAGIC.len(), 0, hash_at));
    let versions =
        [&format!("has image format version {newer}")[..], &format!("reads version {}", image::VERSION)];
    folder.run(wovm(), &["new.wob"]).fails(2, &versions);
    for command in ["run", "verify", "inspect", "dump-bc"] {
        folder.woc(&[command, "new.wob"]).fails(2, &versions);
    }
}

/// Only Linux has a layout that needs no header changed.
#[cfg(target_os = "linux")]
mod appended {
    use wo_format::payload::{Attachment, Marker, TRAILER_SIZE};

    use super::*;

    /// A folder whose `app` is today's stub with this payload after it.
    fn attach(payload: &[u8]) -> Folder {
        let mut app = fs::read(wovm()).unwrap();
        let at = memchr::memmem::find(&app, &Marker::magic()).unwrap();
        let mut marker = Marker::decode(&app[at..]).unwrap();
        (marker.attachment, marker.place) = (Attachment::Appended, app.len() as u64);
        marker.length = payload.len() as u64;
        app[at..][..Marker::SIZE].copy_from_slice(&marker.encode());
        app.extend(payload);
        let folder = Folder::empty();
        folder.write("bytes", app);
        // A file that this process had open could still be open in another test's child, and so too busy to run.
        folder.run("install", &["bytes", "app"]).succeeds();
        folder
    }

    #[test]
    fn a_payload_of_version_1_runs_on_this_stub() {
        let folder = attach(&version_1("payload.bin"));
        let assets =
            "files/note.txt: 21 bytes, Stored as it stands.\nfiles/rows.txt: 1100 bytes, compresses\n";
        folder.run(folder.path("app"), &[]).prints(&format!("{OUTPUT}{assets}"));
        folder.woc(&["verify", "app"]).succeeds();
        folder.woc(&["inspect", "app"]).succeeds();
    }

    #[test]
    fn a_newer_payload_is_refused_with_both_versions() {
        let (old, newer) = (version_1("payload.bin"), payload::VERSION + 1);
        let trailer = old.len() - TRAILER_SIZE;
        let table = u64::from_le_bytes(*old[trailer + 12..].first_chunk().unwrap());
        let folder = attach(&with_version(old, newer, trailer + 8, table as usize, trailer + 28));
        let versions = [
            &format!("payload has format version {newer}")[..],
            &format!("reads version {}", payload::VERSION),
        ];
        folder.run(folder.path("app"), &[]).fails(2, &versions);
        folder.woc(&["verify", "app"]).fails(2, &versions);
        folder.woc(&["inspect", "app"]).fails(2, &versions);
    }
}
