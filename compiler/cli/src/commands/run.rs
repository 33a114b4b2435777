//! `woc run`.

use std::ffi::OsString;
use std::process::ExitCode;

use wo_format::Target;

use crate::failure::{Failure, Outcome};
use crate::options::{CompileArgs, ProjectPath};
use crate::packaging::{DiskAssets, PackArgs, runner};
use crate::pipeline::{self, Purpose};

#[derive(clap::Args)]
#[command(override_usage = "woc run [OPTIONS] [PATH] [-- ARGS...]")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,

    /// What `main` receives; put `--` before them if one starts with `-`
    #[arg(value_name = "ARGS")]
    plain: Vec<OsString>,

    #[arg(last = true, hide = true)]
    escaped: Vec<OsString>,

    #[command(flatten)]
    compile: CompileArgs,

    #[command(flatten)]
    pack: PackArgs,
}

pub fn run(Args { project: given, plain, escaped, compile, pack }: Args) -> Outcome {
    let args = [plain, escaped].concat();
    let launch = |image: &[u8], native: Option<&[u8]>, assets| {
        let args = args.iter().map(|arg| arg.as_encoded_bytes().to_vec()).collect();
        let status = wo_vm::run(wo_vm::Launch { image, native, args, assets });
        let status = status.map_err(|error| Failure::new(format!("{} {error}", given.path.display())))?;
        Ok(ExitCode::from(status as u8))
    };
    if let Some(image) = given.image()? {
        if pack.needs_an_executable() {
            let help = "give `woc run` the sources, or leave out --target, --runtime and --layout";
            return Err(Failure::new("an image runs only here, in the interpreter").help(help));
        }
        return launch(&image, None, None);
    }

    let project = given.open()?;
    let compiled = pipeline::compile(&project, &compile, Purpose::App)?;
    if pack.needs_an_executable() {
        return runner::with_each_app(&project, &compiled, &pack, |app| runner::status_of(app().args(&args)));
    }
    let assets = DiskAssets::boxed(pack.assets(&project, &[])?);
    let native = if compile.engine.is_some() || compiled.repays_native_code() {
        compiled.native_code(Target::HOST)?
    } else {
        None
    };
    launch(&compiled.image, native.as_deref(), Some(assets))
}
