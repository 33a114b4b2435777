//! The installers, each in a scratch HOME and against a server on the loopback address.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wo_format::Target;

use super::Candidate;
use super::machine::{output, run};
use super::server::{Behaviour, Server};
use crate::dist::table::{Row, Table};
use crate::tools;

const COLUMNS: &[&str] = &["install", "hello", "again", "upgrade", "altered", "cut", "404", "no hash tool"];
const HELLO: &str = r#"fn main() { print("hello") }"#;
const WAITING: &str = "use io\n\nfn main() {\n  print(\"waiting\")\n  io.flush()\n  let _ = io.read_line()\n  print(\"done\")\n}\n";

struct Installer<'a> {
    candidate: &'a Candidate<'a>,
    server: &'a Server,
    /// The program that runs the script, and its arguments.
    command_line: Vec<PathBuf>,
    target: Target,
}

pub fn check(candidate: &Candidate, targets: &[Target]) -> Result<Table> {
    let server = Server::start(candidate.directory)?;
    let shell = vec!["/bin/sh".into(), candidate.directory.join("install.sh")];
    let powershell = vec![
        tools::powershell(candidate.shell)?,
        "-NoProfile".into(),
        candidate.directory.join("install.ps1"),
    ];
    let for_windows = [powershell.clone(), vec!["-Target".into(), "windows-x64".into()]].concat();
    let installers = [
        ("install.sh", shell, Target::HOST),
        ("install.ps1", powershell, Target::HOST),
        ("install.ps1", for_windows, Target::WindowsX64),
    ];

    let mut table = Table::new("installer", COLUMNS);
    for (script, command_line, target) in installers {
        let mut row = Row::new(format!("{script}, {target}"));
        if targets.contains(&target) {
            candidate.progress.report(&format!("checking {script} for {target}"));
            let installer = Installer { candidate, server: &server, command_line, target };
            installer.check(&mut row)?;
            if script == "install.sh" {
                row.record("no hash tool", installer.without_a_hash_tool());
            }
        }
        table.add(row);
    }
    Ok(table)
}

impl Installer<'_> {
    fn check(&self, row: &mut Row) -> Result<()> {
        let home = self.candidate.place()?;
        if row.record("install", self.install(&home)).is_some() {
            row.record("hello", self.hello(&home));
            row.record("again", self.install(&home).and_then(|()| self.hello(&home)));
            row.record("upgrade", self.upgrade(&home));
        }
        let faults = [
            ("altered", Behaviour::Altered, "checksum"),
            ("cut", Behaviour::Cut, "cannot download"),
            ("404", Behaviour::Missing, "404"),
        ];
        for (column, behaviour, reason) in faults {
            let home = self.candidate.place()?;
            row.record(column, installs_nothing(&mut self.command(&home, behaviour)?, &home, reason));
        }
        Ok(())
    }

    fn command(&self, home: &Path, behaviour: Behaviour) -> Result<Command> {
        let mut command = Command::new(&self.command_line[0]);
        command
            .args(&self.command_line[1..])
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap_or_default());
        command.env("HOME", home).env("WRITEONCE_DOWNLOAD_URL", self.server.url(behaviour));
        // PowerShell's own files stay out of HOME, which can then be seen to be empty. It needs no ICU this way.
        let elsewhere = self.candidate.place()?;
        command.envs(["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, &elsewhere)));
        command.envs(tools::QUIET_POWERSHELL);
        Ok(command)
    }

    fn program(&self, home: &Path, name: &str) -> PathBuf {
        home.join(format!(".local/bin/{name}{}", self.target.suffix()))
    }

    fn install(&self, home: &Path) -> Result<()> {
        output(&mut self.command(home, Behaviour::Faithful)?)?;
        let mut installed = self.candidate.shell.read_dir(home.join(".local/bin"))?;
        installed.sort();
        ensure!(installed == ["woc", "wovm"].map(|name| self.program(home, name)), "it left {installed:?}");
        Ok(())
    }

    /// The installed `woc`, in a directory with `source` as its `main.wo`.
    fn woc(&self, home: &Path, source: &str) -> Result<(Command, PathBuf)> {
        let project = self.candidate.place()?;
        fs::write(project.join("main.wo"), source)?;
        let mut woc = self.candidate.machine.command(self.target, &self.program(home, "woc"))?;
        woc.current_dir(&project);
        Ok((woc, project))
    }

    fn hello(&self, home: &Path) -> Result<()> {
        let (mut woc, project) = self.woc(home, HELLO)?;
        let name = format!("hello{}", self.target.suffix());
        output(woc.args(["build", "-o", &name]))?;
        let printed = output(&mut self.candidate.machine.command(self.target, &project.join(name))?)?;
        ensure!(printed == "hello\n", "hello printed {printed:?}");
        Ok(())
    }

    /// The running `woc` is made to differ from the release's, so that its replacement shows.
    fn upgrade(&self, home: &Path) -> Result<()> {
        let path = self.program(home, "woc");
        let released = fs::read(&path)?;
        fs::write(&path, [&released, &b"an earlier version"[..]].concat())?;

        let (mut woc, _) = self.woc(home, WAITING)?;
        let mut running = woc.arg("run").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut stdout = BufReader::new(running.stdout.take().context("it was piped")?);
        let mut printed = String::new();
        stdout.read_line(&mut printed)?;
        let installed = self.install(home);
        let status = running.wait()?;
        stdout.take("done\n".len() as u64).read_to_string(&mut printed)?;

        installed?;
        ensure!(
            status.success() && printed == "waiting\ndone\n",
            "the running copy gave {status}, {printed:?}"
        );
        ensure!(fs::read(&path)? == released, "woc was not replaced");
        self.hello(home)
    }

    /// PATH has everything else that the script uses.
    fn without_a_hash_tool(&self) -> Result<()> {
        let (home, path) = (self.candidate.place()?, self.candidate.place()?);
        let link = r#"for name; do ln -s "$(command -v "$name")" .; done"#;
        let needed = ["chmod", "cp", "curl", "gzip", "mkdir", "mktemp", "mv", "rm", "tar", "uname"];
        output(Command::new("/bin/sh").args(["-ec", link, "sh"]).args(needed).current_dir(&path))?;
        installs_nothing(self.command(&home, Behaviour::Faithful)?.env("PATH", path), &home, "sha256sum")
    }
}

fn installs_nothing(installer: &mut Command, home: &Path, reason: &str) -> Result<()> {
    let ran = run(installer)?;
    ensure!(!ran.status.success(), "it succeeded");
    ensure!(ran.stderr.contains(reason), "it did not mention `{reason}`: {}", ran.stderr);
    ensure!(fs::read_dir(home)?.next().is_none(), "it left files in HOME");
    Ok(())
}
