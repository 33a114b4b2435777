//! `woc new`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::failure::{Failure, Outcome};
use crate::project::{Manifest, check_name, directory_name};
use crate::report;

const MAIN: &str = r#"fn greeting(name: Text) -> Text {
  return "Hello, ${name}!"
}

fn main(args: multi Text) {
  let name = "world"
  if len(args) > 0 { name = args[0] }
  print(greeting(name))
}

test "greets by name" {
  assert greeting("Ada") == "Hello, Ada!"
}
"#;

#[derive(clap::Args)]
pub struct Args {
    /// The directory to make, which also names the project
    name: PathBuf,
}

pub fn run(Args { name: directory }: Args) -> Outcome {
    let name = directory_name(&directory);
    check_name(&name).map_err(|fault| Failure::new(format!("the name `{name}` {fault}")))?;
    if !directory.exists() {
        fs::create_dir_all(&directory).map_err(|error| Failure::io("create", &directory, error))?;
    }
    // Only now is it certain what a path such as `absent/../mine` leads to.
    if !is_empty_directory(&directory) {
        let occupied = Failure::new(format!("`{}` already exists", directory.display()));
        return Err(occupied.help("choose another name, or an empty directory"));
    }
    // `check_name` has refused every character that TOML would need escaped.
    let manifest = format!("name = \"{name}\"\nversion = \"0.1.0\"\n");
    for (file, contents) in
        [(Manifest::FILE_NAME, manifest.as_str()), ("main.wo", MAIN), (".gitignore", "/target\n")]
    {
        let path = directory.join(file);
        fs::write(&path, contents).map_err(|error| Failure::io("write", &path, error))?;
    }
    report::print(format!(
        "created `{}`; in it, try `woc run`, `woc test` and `woc build`\n",
        directory.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn is_empty_directory(path: &Path) -> bool {
    fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}
