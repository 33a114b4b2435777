//! `woc build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wo_format::{Os, Target};
use wo_packager::manifest::{self, Manifest};

use crate::failure::{Failure, Outcome};
use crate::options::{CompileArgs, ProjectPath};
use crate::packaging::{self, PackArgs, Packer, Targets};
use crate::pipeline::{self, Purpose};
use crate::project::{Project, check_name_for_windows, check_output_name};
use crate::report::{self, readable_size};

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
        paths = Target::ALL.map(|target| manifest.path_for(target)).to_vec();
        paths.extend(manifest::files_in(&output));
        paths.push(output.clone());
    }
    let packer = Packer::new(&project, &compiled, &args.pack, &paths)?;

    let mut outputs = packer.outputs(&plan);
    let mut summary = packer.describe_assets();
    for planned in &plan {
        let target = planned.choice.target();
        let path = manifest.as_ref().map_or_else(|| output.clone(), |manifest| manifest.path_for(target));
        check_app_name(&path, target)?;
        let written = packer.write(planned, &path, &mut outputs)?;
        let engine = if written.is_native { "native" } else { "bytecode" };
        let size = readable_size(written.file.metadata()?.len());
        summary.push(format!("built {} ({target}, {engine}, {size})", path.display()));
        if let Some(manifest) = &mut manifest {
            manifest.add(Some(target), manifest::artifact_name(&project.name, target), written.file)?;
        }
    }
    if let Some(manifest) = manifest {
        manifest.write(project.manifest.version.as_deref(), &mut outputs)?;
    }
    outputs.commit()?;

    report::lines(summary.into_iter().chain(targets.describe_left_out()))?;
    Ok(ExitCode::SUCCESS)
}

fn default_output(project: &Project, targets: &Targets) -> PathBuf {
    let suffix = if targets.is_several { "-targets" } else { targets.choices[0].target().suffix() };
    project.target_directory().join(format!("{}{suffix}", project.name))
}

fn check_app_name(path: &Path, target: Target) -> Outcome<()> {
    if target.os() == Os::Windows {
        check_name_for_windows(&path.file_name().unwrap_or_default().to_string_lossy()).map_err(|fault| {
            Failure::new(fault).help("set another `name` in wo.toml, or choose another output with -o")
        })?;
    }
    check_output_name(path)
}
