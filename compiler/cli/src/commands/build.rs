//! `woc build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wo_packager::manifest::{self, Manifest};

use crate::failure::Outcome;
use crate::options::{CompileArgs, ProjectPath};
use crate::packaging::{self, PackArgs, Packer, Targets, counted, readable_size};
use crate::pipeline::{self, Purpose};
use crate::project::Project;
use crate::report;

/// A longer list of assets is left to `woc inspect`.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,

    /// The executable or, for several targets, their directory [default: target/NAME]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    pack: PackArgs,

    #[command(flatten)]
    compile: CompileArgs,
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.open()?;
    let targets = args.pack.targets(&project)?;
    let compiled = pipeline::compile(&project, &args.compile, Purpose::App)?;
    let targets = targets.supported_by(&compiled.checked)?;
    let plan = packaging::plan(&targets.choices, &args.pack)?;

    let output = args.output.unwrap_or_else(|| default_output(&project, &targets));
    let mut manifest = targets.is_several.then(|| Manifest::new(&output, &project.name));
    let mut paths = vec![output.clone()];
    if let Some(manifest) = &manifest {
        paths = wo_format::Target::ALL.map(|target| manifest.path_for(target)).to_vec();
        paths.extend([output.join(manifest::FILE_NAME), output.clone()]);
    }
    let packer = Packer::new(&project, &compiled, &args.pack, &paths)?;

    let mut outputs = packer.outputs(&plan);
    let mut summary = describe_assets(&packer);
    for planned in &plan {
        let target = planned.choice.target();
        let path = manifest.as_ref().map_or_else(|| output.clone(), |manifest| manifest.path_for(target));
        let written = packer.write(planned, &path, &mut outputs)?;
        let engine = if written.is_native { "native" } else { "bytecode" };
        let size = readable_size(written.file.metadata()?.len());
        summary.push(format!("built {} ({target}, {engine}, {size})", path.display()));
        if let Some(manifest) = &mut manifest {
            manifest.add(target, written.file)?;
        }
    }
    if let Some(manifest) = manifest {
        manifest.write(project.manifest.version.as_deref(), &mut outputs)?;
    }
    outputs.commit()?;

    summary.extend(targets.left_out.iter().map(|(target, reason)| format!("left out {target}: {reason}")));
    report::print(summary.join("\n") + "\n")?;
    Ok(ExitCode::SUCCESS)
}

fn default_output(project: &Project, targets: &Targets) -> PathBuf {
    let suffix = if targets.is_several { "-targets" } else { targets.choices[0].target().suffix() };
    let root = project.root.strip_prefix(".").unwrap_or(&project.root);
    root.join(Path::new("target")).join(format!("{}{suffix}", project.name))
}

fn describe_assets(packer: &Packer) -> Vec<String> {
    let (files, skipped) = (&packer.assets.files, &packer.assets.skipped);
    let mut lines = Vec::new();
    if !files.is_empty() {
        let (size, stored) = (readable_size(packer.packed.size), readable_size(packer.packed.stored_size()));
        lines.push(format!("embedded {} ({size}, stored in {stored})", counted(files.len(), "asset")));
        lines.extend(listed(files.iter().map(|file| file.name.clone())));
    }
    if !skipped.is_empty() {
        lines.push("not embedded, unless named with --asset".into());
        lines.extend(listed(skipped.iter().map(|skipped| format!("{} ({})", skipped.name, skipped.reason))));
    }
    lines
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = (items.len() > MOST_LISTED).then(|| format!("and {} more", items.len() - MOST_LISTED));
    items.take(MOST_LISTED).chain(more).map(|item| format!("  {item}"))
}
