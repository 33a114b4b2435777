//! Writing a compiled program, with its assets, onto stubs.

use std::fs::File;
use std::path::{Path, PathBuf};

use wo_packager::assets::{Collected, PackedAssets};
use wo_packager::{App, Artifact, Layout, Outputs, Stub, WindowsDetails, manifest};

use super::{Choice, PackArgs, stub_sources};
use crate::failure::Outcome;
use crate::pipeline::Compiled;
use crate::project::Project;
use crate::report::{counted, readable_size};

/// A longer list of assets is left to `woc inspect`.
const MOST_LISTED: usize = 20;

/// Writes one program for any number of targets. Its assets are packed once.
pub struct Packer<'a> {
    project: &'a Project,
    compiled: &'a Compiled,
    layout: Layout,
    assets: Collected,
    packed: PackedAssets,
    windows: WindowsDetails,
}

/// A target, and the stub that was found for it.
pub struct Planned {
    pub choice: Choice,
    stub: Stub,
}

/// An app that has been written, but not committed.
pub struct Written<'o> {
    pub file: &'o mut File,
    pub is_native: bool,
}

/// Finds every stub first, so that a missing one is reported before any work is done.
pub fn plan(choices: &[Choice], options: &PackArgs) -> Outcome<Vec<Planned>> {
    let sources = stub_sources(options.runtime.clone());
    choices.iter().map(|&choice| Ok(Planned { choice, stub: sources.find(choice.named())? })).collect()
}

impl<'a> Packer<'a> {
    /// `outputs` are the paths that will be written, which are never taken for assets. There is at least one.
    pub fn new(
        project: &'a Project,
        compiled: &'a Compiled,
        options: &PackArgs,
        outputs: &[PathBuf],
    ) -> Outcome<Packer<'a>> {
        let assets = options.assets(project, outputs)?;
        let packed = PackedAssets::pack(&assets.files, Outputs::scratch_directory(&outputs[0]))?;
        let manifest = &project.manifest;
        let windows = WindowsDetails {
            icon: manifest.windows.icon.as_ref().map(|icon| project.root.join(icon)),
            version: manifest.version.clone(),
            description: manifest.description.clone(),
            company: manifest.windows.company.clone(),
            copyright: manifest.windows.copyright.clone(),
            console: manifest.windows.console.unwrap_or(true),
        };
        Ok(Packer { project, compiled, layout: options.layout(), assets, packed, windows })
    }

    /// What was embedded, and what was not.
    pub fn describe_assets(&self) -> Vec<String> {
        let (files, skipped) = (&self.assets.files, &self.assets.skipped);
        let mut lines = Vec::new();
        if !files.is_empty() {
            let (size, stored) = (readable_size(self.packed.size), readable_size(self.packed.stored_size()));
            lines.push(format!("embedded {} ({size}, stored in {stored})", counted(files.len(), "asset")));
            lines.extend(listed(files.iter().map(|file| file.name.clone())));
        }
        if !skipped.is_empty() {
            lines.push("not embedded, unless named with --asset".into());
            lines.extend(listed(
                skipped.iter().map(|skipped| format!("{} ({})", skipped.name, skipped.reason)),
            ));
        }
        lines
    }

    /// A set of outputs that will refuse to replace anything that this build reads.
    pub fn outputs(&self, plan: &[Planned]) -> Outputs {
        let mut inputs = self.project.inputs.clone();
        inputs.extend(plan.iter().filter_map(|planned| planned.stub.origin.path().map(Path::to_owned)));
        inputs.extend(self.assets.files.iter().map(|asset| asset.path.clone()));
        // An earlier output in an asset directory may be replaced, but not an asset that `-o` happens to name.
        let is_ours = |path: &Path| manifest::lists(path) || Artifact::is_at(path);
        inputs.extend(self.assets.in_the_way.iter().filter(|path| !is_ours(path)).cloned());
        inputs.extend(self.windows.icon.clone());
        inputs.extend(std::env::current_exe());
        Outputs::new(inputs)
    }

    pub fn write<'o>(
        &self,
        planned: &Planned,
        path: &Path,
        outputs: &'o mut Outputs,
    ) -> Outcome<Written<'o>> {
        let target = planned.choice.target();
        let native = if self.layout == Layout::Append { None } else { self.compiled.native_code(target)? };
        let app = App {
            name: &self.project.name,
            target,
            layout: self.layout,
            image: &self.compiled.image,
            native: native.as_deref(),
            assets: &self.packed,
            windows: &self.windows,
        };
        Ok(Written { file: app.write(&planned.stub, path, outputs)?, is_native: native.is_some() })
    }
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = (items.len() > MOST_LISTED).then(|| format!("and {} more", items.len() - MOST_LISTED));
    items.take(MOST_LISTED).chain(more).map(|item| format!("  {item}"))
}
