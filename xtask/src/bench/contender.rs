//! The ways to build and run a program: our two engines, and the peers.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::measure::{Program, time};
use crate::tools;

const GO: &str = "go-nocgo=1.26.3";

#[derive(Clone, Copy, PartialEq)]
pub enum Contender {
    Native,
    Bytecode,
    C,
    Go,
    Bun,
    BunAot,
    Lua,
    LuaJit,
    LuaJitOff,
}

impl Contender {
    pub fn title(self) -> &'static str {
        match self {
            Self::Native => "wo",
            Self::Bytecode => "wo bytecode",
            Self::C => "C",
            Self::Go => "Go",
            Self::Bun => "Bun",
            Self::BunAot => "Bun AOT",
            Self::Lua => "Lua 5.4",
            Self::LuaJit => "LuaJIT",
            Self::LuaJitOff => "LuaJIT -joff",
        }
    }

    /// The name of its source file.
    pub fn port(self) -> &'static str {
        match self {
            Self::Native | Self::Bytecode => "main.wo",
            Self::C => "main.c",
            Self::Go => "main.go",
            Self::Bun | Self::BunAot => "main.js",
            Self::Lua | Self::LuaJit | Self::LuaJitOff => "main.lua",
        }
    }
}

/// Empty until the tool is first needed, and then `None` if it cannot be had.
type Tool = OnceCell<Option<PathBuf>>;

pub struct Toolchains<'a> {
    shell: &'a Shell,
    pub woc: PathBuf,
    gcc: Tool,
    go: Tool,
    bun: Tool,
    lua: Tool,
    luajit: Tool,
}

impl<'a> Toolchains<'a> {
    pub fn new(shell: &'a Shell, woc: PathBuf) -> Self {
        let [gcc, go, bun, lua, luajit] = Default::default();
        Self { shell, woc, gcc, go, bun, lua, luajit }
    }

    fn tool(&self, contender: Contender) -> Option<&Path> {
        let shell = self.shell;
        let on_path = |name: &str| {
            cmd!(shell, "{name} -v").quiet().output()?;
            Ok(PathBuf::from(name))
        };
        let (tool, find): (_, &dyn Fn() -> Result<PathBuf>) = match contender {
            Contender::Native | Contender::Bytecode => return Some(&self.woc),
            Contender::C => (&self.gcc, &|| on_path("gcc")),
            Contender::Go => (&self.go, &|| Ok(tools::conda_packages(shell, "go", &[GO])?.join("bin/go"))),
            Contender::Bun | Contender::BunAot => (&self.bun, &|| tools::bun(shell)),
            Contender::Lua => (&self.lua, &|| on_path("lua5.4")),
            Contender::LuaJit | Contender::LuaJitOff => (&self.luajit, &|| on_path("luajit")),
        };
        let explain = |error| eprintln!("{} is not run: {error:#}", contender.title());
        tool.get_or_init(|| find().map_err(explain).ok()).as_deref()
    }

    /// The command that compiles the port in `folder` to `output`, or `None` if there is no such compiler here.
    pub fn compiler(
        &self,
        contender: Contender,
        folder: &Path,
        output: &Path,
        flags: &[&str],
    ) -> Option<Command> {
        let (shell, tool, source) = (self.shell, self.tool(contender)?, folder.join(contender.port()));
        let compile = match contender {
            Contender::Native => cmd!(shell, "{tool} build {folder} -o {output} --engine native {flags...}"),
            Contender::Bytecode => {
                cmd!(shell, "{tool} build {folder} -o {output} --engine bytecode {flags...}")
            }
            Contender::C => cmd!(shell, "{tool} -O2 -ffp-contract=off {flags...} {source} -o {output} -lm"),
            Contender::Go => cmd!(shell, "{tool} build {flags...} -o {output} {source}")
                .envs([("CGO_ENABLED", "0"), ("GOTOOLCHAIN", "local"), ("GOFLAGS", "")])
                .env("GOCACHE", tools::prefix(shell, "go").join("cache"))
                .env_remove("GOROOT"),
            Contender::Bun => cmd!(shell, "{tool} build --compile {flags...} {source} --outfile {output}"),
            Contender::BunAot => {
                cmd!(shell, "{tool} build --compile --aot --trim {flags...} {source} --outfile {output}")
            }
            Contender::Lua | Contender::LuaJit | Contender::LuaJitOff => return None,
        };
        let mut command = Command::from(compile);
        // Bun writes temporary files where it is run.
        command.current_dir(output.parent()?);
        Some(command)
    }

    /// Makes the port in `folder` ready to run in `scratch`, or gives `None` if the contender is missing.
    pub fn prepare(
        &self,
        contender: Contender,
        folder: &Path,
        scratch: &Path,
        flags: &[&str],
    ) -> Result<Option<Program>> {
        let Some(tool) = self.tool(contender) else { return Ok(None) };
        let output = scratch.join(contender.title().replace(' ', "-"));
        if let Some(mut compiler) = self.compiler(contender, folder, &output, flags) {
            time(&mut compiler)?;
            return Ok(Some(Program::new(&output, scratch)));
        }
        let mut interpreter = Program::new(tool, scratch);
        if contender == Contender::LuaJitOff {
            interpreter = interpreter.arg("-joff");
        }
        Ok(Some(interpreter.arg(folder.join(contender.port()))))
    }

    /// Names each peer that was used.
    pub fn print_versions(&self) -> Result<()> {
        let peers = [
            ("C", &self.gcc, "--version"),
            ("Go", &self.go, "version"),
            ("Bun", &self.bun, "--version"),
            ("Lua", &self.lua, "-v"),
            ("LuaJIT", &self.luajit, "-v"),
        ];
        for (name, tool, flag) in peers {
            match tool.get() {
                Some(Some(tool)) => {
                    let version = cmd!(self.shell, "{tool} {flag}").read()?;
                    let version = version.lines().next().and_then(|line| line.split("Copyright").next());
                    println!("- {name}: {}", version.unwrap_or_default().trim_end_matches([' ', '-']));
                }
                Some(None) => println!("- {name}: not run"),
                None => {}
            }
        }
        Ok(())
    }
}
