//! What every archive and every stub goes through: an app is built, verified, moved, run and damaged.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wo_format::Target;
use wo_format::payload::TRAILER_SIZE;
use wo_packager::{Artifact, runner};

use super::Candidate;
use super::machine::{Ran, output, run};
use crate::dist::table::Row;
use crate::example::{EXAMPLE, require_expected};

/// Where in the trailer the middle of each field is.
const LENGTH_FIELD: usize = 24;
const CHECKSUM_FIELD: usize = 44;

impl Candidate<'_> {
    /// A new directory that has the example's sources in `pricing`.
    pub(super) fn copy_of_example(&self) -> Result<PathBuf> {
        let place = self.place()?;
        let project = self.shell.create_dir(place.join("pricing"))?;
        for file in self.shell.read_dir(EXAMPLE)?.iter().filter(|path| path.is_file()) {
            self.shell.copy_file(file, &project)?;
        }
        Ok(place)
    }

    /// Runs `woc` beside a copy of the example, and gives the directory of both.
    pub(super) fn compile(&self, woc: &mut Command, args: &[&str]) -> Result<PathBuf> {
        let place = self.copy_of_example()?;
        output(woc.args(args).current_dir(&place))?;
        Ok(place)
    }

    /// `builder` makes the app. `verifier` is a `woc` for this machine.
    pub(super) fn check_app(&self, row: &mut Row, target: Target, builder: &mut Command, verifier: &Path) {
        let Some(app) = row.record("build", self.build_and_move(builder, target)) else { return };
        let damaged = self.place().and_then(|place| damaged_copies(&app, target, &place));
        let verified = damaged.and_then(|copies| {
            output(Command::new(verifier).arg("verify").arg(&app))?;
            for (_, copy) in &copies {
                refused(&run(Command::new(verifier).arg("verify").arg(copy))?)?;
            }
            Ok(copies)
        });
        let damaged = row.record("verify", verified);
        if !runner::is_possible(target) {
            return;
        }
        let start = |app: &Path| self.machine.command(target, app);
        row.record("run", start(&app).and_then(|mut app| require_expected(self.shell, &output(&mut app)?)));
        for (column, copy) in damaged.into_iter().flatten() {
            row.record(column, start(&copy).and_then(|mut copy| refused(&run(&mut copy)?)));
        }
    }

    /// The app ends up alone in a directory, and its sources are gone.
    fn build_and_move(&self, woc: &mut Command, target: Target) -> Result<PathBuf> {
        let name = format!("app{}", target.suffix());
        let built = self.compile(woc, &["build", "pricing", "--target", target.name(), "-o", &name])?;
        let moved = self.place()?.join(&name);
        fs::rename(built.join(&name), &moved)?;
        self.shell.remove_path(built)?;
        Ok(moved)
    }
}

/// Copies of the app with one byte changed, each named for its column.
fn damaged_copies(app: &Path, target: Target, directory: &Path) -> Result<Vec<(&'static str, PathBuf)>> {
    let bytes = fs::read(app)?;
    let payload = Artifact::parse(app, bytes.clone())?.payload_range();
    let trailer = payload.end - TRAILER_SIZE;
    let places = [
        ("trailer", trailer + CHECKSUM_FIELD),
        ("payload", payload.start.midpoint(trailer)),
        ("length", trailer + LENGTH_FIELD),
    ];
    let copies = places.into_iter().map(|(column, place)| {
        // A script holds the module in base64, which ends three characters before the file does.
        let place =
            if target == Target::Js { bytes.len() - 3 - (payload.end - place) * 4 / 3 } else { place };
        let mut bytes = bytes.clone();
        let byte = bytes.get_mut(place).context("the payload is not inside the file")?;
        *byte = if *byte == b'A' { b'B' } else { b'A' };
        let copy = directory.join(format!("{column}{}", target.suffix()));
        fs::copy(app, &copy)?;
        fs::write(&copy, bytes)?;
        Ok((column, copy))
    });
    copies.collect()
}

fn refused(ran: &Ran) -> Result<()> {
    let is_clear = ran.status.code() == Some(2) && ran.stdout.is_empty() && ran.stderr.contains("damaged");
    ensure!(is_clear, "damage was not reported: {}: {:.500}", ran.status, ran.stderr);
    Ok(())
}
