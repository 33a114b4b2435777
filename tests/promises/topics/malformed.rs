//! No file makes `inspect`, `verify`, `extract` or `--runtime` panic, or allocate more than it warrants.
//! `WO_MUTANTS` says how many are tried for each format.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::path::Path;
use std::{env, fs, panic};

use fastrand::Rng;
use wo_format::payload::{self, AssetIndexBuilder, Entry, Marker, PartKind, Payload};
use wo_packager::assets::PackedAssets;
use wo_packager::{App, Artifact, Outputs, Stub};

use crate::harness::*;

pub fn add(suite: &mut Suite) {
    suite.each(&formats()[1..], mutants_of_an_app);
    suite.once(mutants_behind_good_checksums);
    suite.once(things_that_are_not_files);
}

thread_local! {
    static GREATEST_ALLOCATION: Cell<usize> = const { Cell::new(0) };
}

struct Measuring;

#[global_allocator]
static ALLOCATOR: Measuring = Measuring;

// SAFETY: every call is passed to the system's allocator unchanged.
unsafe impl GlobalAlloc for Measuring {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        GREATEST_ALLOCATION.set(GREATEST_ALLOCATION.get().max(layout.size()));
        // SAFETY: the caller's promises are the ones that this needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System.alloc`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn mutant_count() -> u64 {
    env::var("WO_MUTANTS").map_or(200, |count| count.parse().unwrap())
}

/// Overwrites a few fields near `centres` with values that arithmetic tends to get wrong.
fn mutate(bytes: &mut Vec<u8>, centres: &[usize], random: &mut Rng) {
    for _ in 0..random.u32(1..4) {
        let reach = 1 << random.u32(5..12);
        let at = (centres[random.usize(..centres.len())] + random.usize(..reach)).min(bytes.len() - 1);
        let width = 1 << random.u32(..4);
        let values = [
            0,
            1,
            u64::MAX,
            u64::MAX >> 1,
            1 << (8 * width - 1),
            bytes.len() as u64,
            random.u64(..),
            random.u64(..300),
        ];
        let value = values[random.usize(..values.len())].to_le_bytes();
        bytes[at / width * width..].iter_mut().zip(&value[..width]).for_each(|(byte, new)| *byte = *new);
    }
    if random.u32(..8) == 0 {
        bytes.truncate(random.usize(..bytes.len()));
    }
}

fn within_bounds(seed: u64, file_size: usize, work: impl FnOnce()) {
    GREATEST_ALLOCATION.set(0);
    assert!(panic::catch_unwind(panic::AssertUnwindSafe(work)).is_ok(), "mutant {seed} caused a panic");
    let greatest = GREATEST_ALLOCATION.get();
    assert!(
        greatest <= 8 * file_size + 2 * payload::ASSET_BLOCK_SIZE,
        "mutant {seed} allocated {greatest} bytes"
    );
}

fn mutants_of_an_app(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(HELLO, "compressible ".repeat(50));
    let app = project.build(flavour)?;
    let (original, stub) = (fs::read(&app).unwrap(), fs::read(flavour.stub()?).unwrap());
    let payload_at = inspect(&app)["payload_offset"].as_u64().unwrap() as usize;
    for seed in 0..mutant_count() {
        let mut bytes = if seed % 3 == 0 { stub.clone() } else { original.clone() };
        let marker_at = memchr::memmem::find(&bytes, &Marker::magic()).unwrap_or(0);
        let centres =
            [0, 0, 200, marker_at, payload_at - 1200, payload_at - 32, bytes.len() - 1200, bytes.len() - 200];
        mutate(&mut bytes, &centres, &mut Rng::with_seed(seed));
        let mutant = project.write("mutant", &bytes);

        within_bounds(seed, bytes.len(), || {
            drop(
                Artifact::parse(&mutant, bytes)
                    .and_then(|app| wo_packager::extract(&app, &project.path("x"))),
            );
            drop(use_as_stub(&mutant, flavour));
        });
        if seed % 25 == 0 {
            is_taken_calmly(&project, &mutant, flavour)?;
        }
    }
    Ok(())
}

fn use_as_stub(path: &Path, flavour: Flavour) -> wo_packager::Result<()> {
    let stub = Stub::read(path, flavour.target())?;
    [wo_packager::Layout::Section, wo_packager::Layout::Append].into_iter().try_for_each(|layout| {
        let (assets, windows) = (&PackedAssets::default(), &Default::default());
        let app = App {
            name: "app",
            target: flavour.target(),
            layout,
            image: b"image",
            native: None,
            assets,
            windows,
        };
        app.write(&stub, &path.with_extension("out"), &mut Outputs::default()).map(drop)
    })
}

/// Gives the status of each command, which is success or a refusal with a message.
fn is_taken_calmly(project: &Project, file: &Path, flavour: Flavour) -> Attempt<[i32; 4]> {
    let outcomes = [
        woc("inspect").arg(file).run(),
        woc("verify").arg(file).run(),
        woc("extract").arg(file).arg("-o").arg(project.path("x")).run(),
        project.build_command(flavour, &project.path("built"))?.arg("--runtime").arg(file).run(),
    ];
    Ok(outcomes.map(|outcome| {
        if !outcome.status.success() {
            outcome.fails(2, &["error"]);
        }
        outcome.status.code().unwrap()
    }))
}

fn mutants_behind_good_checksums() -> Attempt {
    let contents = "compressible, though not entirely: 0123456789 ".repeat(50);
    for seed in 0..mutant_count() * 10 {
        let random = &mut Rng::with_seed(seed);
        let mut data = payload::AssetEncoder::default().encode_block(contents.as_bytes()).to_vec();
        if seed % 2 == 0 {
            mutate(&mut data, &[0], random);
        }
        let mut index = AssetIndexBuilder::default();
        index.add("name", contents.len() as u64, data.len() as u64, payload::sha256(&data));
        let mut index = index.finish();
        if seed % 2 == 1 {
            mutate(&mut index, &[0], random);
        }
        let mut entries = [Entry::of(PartKind::Assets, &data), Entry::of(PartKind::AssetIndex, &index)];
        if seed % 7 == 0 {
            entries[0].length += random.u64(..100);
            entries[1].length = entries[1].length.saturating_sub(entries[0].length - data.len() as u64);
        }
        let bytes = [data, index, payload::encode_ending(&entries)].concat();
        within_bounds(seed, bytes.len(), || {
            let Ok(assets) = Payload::open(&bytes).and_then(|payload| payload.assets()) else { return };
            for asset in assets.all() {
                let mut size = 0;
                assert!(asset.read(&mut |block| size += block.len()).is_err() || size == asset.size);
            }
        });
    }
    Ok(())
}

fn things_that_are_not_files() -> Attempt {
    let project = Project::new(HELLO);
    tool("mkfifo")?.arg(project.path("pipe")).succeeds();
    fs::File::create(project.path("vast")).unwrap().set_len(1 << 40).unwrap();
    project.write("empty", "");
    for name in ["pipe", "vast", "empty", "demo", "absent", "/dev/zero"] {
        assert_eq!(is_taken_calmly(&project, &project.path(name), HOST)?, [2; 4], "{name}");
    }
    Ok(())
}
