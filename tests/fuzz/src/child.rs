//! Whatever may crash or hang runs in a copy of this program, under caps on processor time and memory.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use tempfile::TempDir;

/// An unoptimised build is that much slower.
pub const SECONDS: u64 = if cfg!(debug_assertions) { 60 } else { 6 };
const MEMORY: u64 = 4 << 30;
pub const OUTPUT: u64 = 64 << 20;

/// A folder for one child at a time.
pub struct Bench(TempDir);

pub struct Ending {
    pub status: ExitStatus,
    /// Both streams, in the order they were written.
    pub output: String,
}

impl Bench {
    pub fn new() -> Bench {
        Bench(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn input(&self, contents: &[u8]) -> PathBuf {
        let path = self.0.path().join("input");
        fs::write(&path, contents).expect("a temporary file");
        path
    }

    pub fn run(&self, configure: impl FnOnce(&mut Command) -> &mut Command) -> Ending {
        let path = self.0.path().join("output");
        let output = File::create(&path).expect("a temporary file");
        let mut command = Command::new(std::env::current_exe().expect("this program's path"));
        command.stdin(Stdio::null()).stderr(output.try_clone().expect("a second handle")).stdout(output);
        let status = configure(command.env("RUST_BACKTRACE", "0")).status().expect("a child process");
        Ending {
            status,
            output: String::from_utf8_lossy(&fs::read(path).expect("the child's output")).into(),
        }
    }
}

impl Ending {
    pub fn met_a_cap(&self) -> bool {
        cfg_select! {
            unix => {
                use rustix::process::Signal;
                let signal = std::os::unix::process::ExitStatusExt::signal(&self.status);
                [Signal::XCPU, Signal::XFSZ].iter().any(|cap| signal == Some(cap.as_raw()))
            }
            _ => { false }
        }
    }

    /// Tells one crash from another: a panic's place and the words of its message up to any detail, or how the child ended.
    pub fn crash(&self) -> String {
        let Some((_, panic)) = self.output.split_once(" panicked at ") else {
            return self.status.to_string();
        };
        let (place, message) = panic.split_once('\n').unwrap_or_default();
        let is_detail = |character: char| character.is_ascii_digit() || ",`\n".contains(character);
        format!("a panic at {place} {}", message.split(is_detail).next().unwrap_or_default())
    }
}

/// Does a child's work.
pub fn work(job: impl FnOnce() + Send + 'static) {
    set_caps(SECONDS);
    if compiler_thread().spawn(job).expect("a thread").join().is_err() {
        std::process::exit(101);
    }
}

/// Its stack is as deep as the compiler's own.
pub fn compiler_thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(wo_syntax::STACK_SIZE)
}

/// Caps this process's memory and output, and its processor time since it started.
pub fn set_caps(_seconds: u64) {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        for (resource, cap) in [
            (Resource::Cpu, _seconds),
            (Resource::As, MEMORY),
            (Resource::Fsize, OUTPUT),
            (Resource::Core, 0),
        ] {
            // Not every system has every cap.
            let _ = setrlimit(resource, Rlimit { current: Some(cap), ..getrlimit(resource) });
        }
    }
}

/// The processor time that this process has had, which a busy machine does not inflate. Off Unix, the time since `start`.
pub fn time_spent(_start: std::time::Instant) -> Duration {
    cfg_select! {
        unix => { rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().unwrap_or_default() }
        _ => { _start.elapsed() }
    }
}

/// Keeps what failed, and says where.
pub fn keep(folder: &Path, name: &str, contents: &[u8]) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(folder).and_then(|()| fs::write(&path, contents)).expect("a folder for failures");
    path
}
