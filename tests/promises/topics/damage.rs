//! A damaged app says so, and never runs on what is damaged.

use std::fs;
use std::ops::Range;
use std::path::Path;

use wo_format::Os;
use wo_format::payload::TRAILER_SIZE;

use crate::harness::*;

const CONTENTS: &str = "the contents of the asset";

pub fn add(suite: &mut Suite) {
    let mut flavours = runnable();
    flavours.extend(MACOS);
    suite.each(&flavours, any_flipped_byte);
    suite.each(&flavours, any_cut);
    suite.each(&[direct(), ARM64.to_vec()].concat(), a_cut_of_whole_pages);
    suite.each(&loaded(), a_removed_section);
    suite.each(&APPENDED, a_stripped_appendix);
    suite.once(an_image);
}

struct Sample {
    project: Project,
    flavour: Flavour,
    bytes: Vec<u8>,
    /// The asset data and index, which are checked only when they are used.
    lazy: Range<usize>,
    /// Every byte of the payload, or where a start is slow, both ends of each part and of the trailer.
    places: Vec<usize>,
}

impl Sample {
    fn new(flavour: Flavour) -> Attempt<Sample> {
        let project = Project::with_asset(SHOW_ASSETS, CONTENTS);
        let app = project.build(flavour)?;
        if flavour.target().os() != Os::Macos {
            flavour.start(&app)?.run().prints(&format!("started\nfiles/note={CONTENTS}\n"));
        }
        let (bytes, facts) = (fs::read(&app).unwrap(), inspect(&app));
        let number = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
        let start = number(&facts["payload_offset"]);
        let end = start + number(&facts["payload_size"]);
        let parts = facts["parts"].as_array().unwrap().iter();
        let parts: Vec<_> = parts
            .map(|part| number(&part["offset"])..number(&part["offset"]) + number(&part["size"]))
            .collect();
        let [.., data, index] = parts.as_slice() else { panic!("the app has no assets") };

        let mut places: Vec<usize> = parts.iter().flat_map(|part| [part.start, part.end - 1]).collect();
        places.extend([index.end, end - TRAILER_SIZE, end - TRAILER_SIZE + 20, end - 1]);
        let mut lazy = data.start..index.end;
        if STATIC.contains(&flavour) || flavour == APPENDED[1] {
            places = (start..end).collect();
        } else if flavour == JS {
            // The module is in base64, which ends just before the last three characters of the file.
            let in_text = |place: usize| bytes.len() - 3 - (end - place) * 4 / 3;
            places = places.into_iter().map(in_text).chain([bytes.len() - 1]).collect();
            lazy = in_text(lazy.start) - 1..in_text(lazy.end) + 1;
        }
        Ok(Sample { project, flavour, bytes, lazy, places })
    }

    fn write(&self, bytes: &[u8]) -> std::path::PathBuf {
        self.project.write_executable(&format!("broken{}", self.flavour.target().suffix()), bytes)
    }

    /// Starting `woc` for each of a thousand bytes would be slow, so most are verified by its library.
    fn fails_to_verify(&self, app: &Path, index: usize) {
        if index.is_multiple_of(100) || self.places.len() < 100 {
            woc("verify").arg(app).run().fails(2, &["damaged"]);
        } else {
            assert!(
                wo_packager::Artifact::parse(app, fs::read(app).unwrap())
                    .and_then(|app| app.verify().map(drop))
                    .is_err()
            );
        }
    }

    /// `may_be_refused` is for a file that its host might not even load.
    fn does_not_run(&self, app: &Path, output: &str, may_be_refused: bool) -> Attempt {
        if self.flavour.target().os() == Os::Macos {
            return Ok(());
        }
        let outcome = self.flavour.start(app)?.run();
        let wine_refused = may_be_refused && outcome.stdout.starts_with("Application could not be started");
        assert!(wine_refused || output.starts_with(&outcome.stdout), "{}", outcome.describe());
        if may_be_refused {
            assert!(!outcome.status.success(), "{}", outcome.describe());
        } else {
            outcome.fails(2, &["broken", "damaged"]);
            assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.describe());
        }
        Ok(())
    }
}

fn any_flipped_byte(flavour: Flavour) -> Attempt {
    let sample = Sample::new(flavour)?;
    for (index, &place) in sample.places.iter().enumerate() {
        let mut bytes = sample.bytes.clone();
        bytes[place] ^= 1 << (index % 8);
        let app = sample.write(&bytes);
        sample.does_not_run(
            &app,
            if sample.lazy.contains(&place) { "started\n" } else { "" },
            flavour == JS,
        )?;
        sample.fails_to_verify(&app, index);
    }
    Ok(())
}

fn any_cut(flavour: Flavour) -> Attempt {
    let sample = Sample::new(flavour)?;
    for (index, &place) in sample.places.iter().enumerate() {
        let app = sample.write(&sample.bytes[..place]);
        sample.does_not_run(&app, "", flavour.target().os() != Os::Linux)?;
        sample.fails_to_verify(&app, index);
    }
    Ok(())
}

/// Touching what is gone would raise SIGBUS.
fn a_cut_of_whole_pages(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(HELLO, noise(300_000));
    let bytes = fs::read(project.build(flavour)?).unwrap();
    let app = project.write_executable("broken", &bytes[..bytes.len() - 200_000]);
    flavour.start(&app)?.run().fails(2, &["broken is damaged"]);
    Ok(())
}

fn a_removed_section(flavour: Flavour) -> Attempt {
    let project = Project::new(HELLO);
    for objcopy in ["objcopy", "llvm-objcopy"] {
        let app = project.build(flavour)?;
        tool(objcopy)?.args(["--remove-section", ".wo_payload"]).arg(&app).succeeds();
        flavour.start(&app)?.run().fails(2, &["app is damaged"]);
    }
    Ok(())
}

fn a_stripped_appendix(flavour: Flavour) -> Attempt {
    let project = Project::new(HELLO);
    let app = project.build(flavour)?;
    tool("strip")?.arg(&app).succeeds();
    flavour.start(&app)?.run().fails(2, &["app is damaged"]);
    Ok(())
}

fn an_image() -> Attempt {
    let project = Project::new(HELLO);
    project.woc("--emit").args(["-o", "hello.wob"]).succeeds();
    let (image, wovm) = (project.path("hello.wob"), || HOST.stub().map(std::process::Command::new));
    wovm()?.arg(&image).run().prints("hello\n");
    woc("verify").arg(&image).succeeds();

    let bytes = fs::read(&image).unwrap();
    project.write("hello.wob", &bytes[..bytes.len() - 1]);
    wovm()?.arg(&image).run().fails(2, &["hello.wob", "damaged"]);
    woc("verify").arg(&image).run().fails(2, &["hello.wob", "damaged"]);
    wovm()?.arg(project.path("absent.wob")).run().fails(2, &["absent.wob", "No such file"]);
    wovm()?.run().fails(2, &["wovm FILE.wob"]);
    Ok(())
}
