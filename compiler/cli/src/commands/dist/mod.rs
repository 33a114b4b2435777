//! `woc dist`.

mod documents;
mod smoke;

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wo_format::Target;
use wo_packager::release::{ArchiveFormat, Member, Product, Release};
use wo_packager::{Mode, Outputs, manifest};

use crate::failure::{Failure, Outcome};
use crate::options::{CompileArgs, ProjectPath};
use crate::packaging::{self, Built, Choice, PackArgs, Packer, Targets};
use crate::pipeline::{self, Purpose};
use crate::project::{Project, check_name, check_name_for_windows};
use crate::report::{self, readable_size};
use smoke::Smoke;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,

    /// The release's directory [default: target/dist]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Where the files will be published, for the installers [default: they look beside themselves]
    #[arg(long, value_name = "URL", value_parser = base_url)]
    base_url: Option<String>,

    /// Run each app that can be run here with these arguments, split as a shell would, and require status 0
    #[arg(long, value_name = "ARGS", num_args = 0..=1, default_missing_value = "", allow_hyphen_values = true)]
    smoke: Option<String>,

    #[command(flatten)]
    pack: PackArgs,

    #[command(flatten)]
    compile: CompileArgs,
}

fn base_url(text: &str) -> Result<String, &'static str> {
    let is_address = text.contains("://") || Path::new(text).is_absolute();
    is_address
        .then(|| text.to_owned())
        .ok_or("give a whole address, starting with https://, or an absolute path")
}

pub fn run(args: Args) -> Outcome {
    let smoke = args.smoke.as_deref().map(Smoke::parse).transpose()?;
    let project = args.project.open()?;
    check_name(&project.name).map_err(|fault| {
        Failure::new(format!("the name `{}` {fault}", project.name)).help("set `name` in wo.toml")
    })?;
    let targets = released_targets(&args.pack, &project)?;
    let compiled = pipeline::compile(&project, &args.compile, Purpose::App)?;
    let targets = targets.supported_by(&compiled.checked)?;
    let plan = packaging::plan(&targets.choices, &args.pack)?;

    let directory = args.output.unwrap_or_else(|| project.target_directory().join("dist"));
    let product = Product {
        name: &project.name,
        version: project.manifest.version.as_deref(),
        programs: &[&project.name],
        base_url: args.base_url.as_deref(),
    };
    let paths = [manifest::files_in(&directory), vec![directory.clone()]].concat();
    let packer = Packer::new(&project, &compiled, &args.pack, &paths)?;
    let documents = documents::find(&project)?;
    report::lines(packer.describe_assets().into_iter().chain(documents.describe()))?;

    let (mut release, mut outputs) = (Release::new(product, &directory), packer.outputs(&plan));
    for planned in &plan {
        let target = planned.choice.target();
        let name = format!("{}{}", project.name, target.suffix());
        // The app is only on its way into the archive, so it never gets a name on disk.
        let unnamed = directory.join(product.archive_name(target));
        let contents = packer.write(planned, &unnamed, &mut Outputs::default())?.file.try_clone()?;
        let mut members = documents.members()?;
        members.push(Member { name: name.clone(), contents, mode: Mode::Executable });

        let archive = release.add_archive(target, &mut members, &mut outputs)?;
        let app = Path::new(&product.folder(target.name())).join(name);
        let outcome = check_archive(archive, &app, target, smoke.as_ref())?;
        report::lines([format!("{target:<12} {outcome}")])?;
    }
    let files = release.finish(&mut outputs)?;
    outputs.commit()?;

    report::lines(targets.describe_left_out())?;
    report::lines(
        files.iter().map(|(path, size)| format!("wrote {} ({})", path.display(), readable_size(*size))),
    )?;
    Ok(ExitCode::SUCCESS)
}

/// Those that were asked for, or else all. The `wovm` beside `woc` may need this machine's libraries.
fn released_targets(pack: &PackArgs, project: &Project) -> Outcome<Targets> {
    let is_open = pack.target.is_empty() && pack.runtime.is_none() && project.manifest.targets.is_empty();
    let mut targets = if is_open { Targets::parse(&["all".to_owned()])? } else { pack.targets(project)? };
    for choice in &mut targets.choices {
        *choice = Choice::Named(choice.target());
    }
    let windows = Choice::Named(Target::WindowsX64);
    if targets.choices.contains(&windows)
        && let Err(fault) = check_name_for_windows(&project.name)
    {
        if !targets.is_all {
            return Err(Failure::new(fault).help("set another `name` in wo.toml"));
        }
        targets.choices.retain(|choice| *choice != windows);
        targets.left_out.push((windows.target(), fault));
    }
    Ok(targets)
}

/// Tries what a user will get: the `app` that comes out of the archive.
fn check_archive(archive: &mut File, app: &Path, target: Target, smoke: Option<&Smoke>) -> Outcome<String> {
    let unwritable = |error| Failure::io("write in", &env::temp_dir(), error);
    let scratch = tempfile::tempdir().map_err(unwritable)?;
    ArchiveFormat::of(target).unpack(archive, scratch.path()).map_err(unwritable)?;
    let app = scratch.path().join(app);
    Built::read(&app)?.verify()?;
    smoke.map_or(Ok("verified".to_owned()), |smoke| Ok(format!("verified, {}", smoke.run(target, &app)?)))
}
