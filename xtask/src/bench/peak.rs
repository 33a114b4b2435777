//! The peak memory of a small process.
//!
//! The peak that `wait4` reports includes the pages that a child had before it became the program, so even under GNU
//! time an empty program seems to need half a megabyte. `VmHWM` starts afresh, but is gone once the process is.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use libc::{PTRACE_CONT, PTRACE_EVENT_EXIT, PTRACE_O_TRACEEXIT, PTRACE_SETOPTIONS, PTRACE_TRACEME, SIGTRAP};

/// Runs `command`, stops it as it exits, and reads its peak there, in bytes.
pub fn at_exit(mut command: Command) -> Result<f64> {
    // SAFETY: the hook makes one system call, which takes no pointers.
    unsafe { command.pre_exec(|| check(libc::ptrace(PTRACE_TRACEME, 0, 0usize, 0usize))) };
    let mut child =
        command.stdout(Stdio::null()).spawn().context("cannot trace a child for its peak memory")?;
    let pid = child.id().cast_signed();
    // SAFETY: the two requests that are made take a number, and no pointers.
    let request = |request, data: i32| check(unsafe { libc::ptrace(request, pid, 0usize, data as usize) });

    next_stop(pid)?;
    request(PTRACE_SETOPTIONS, PTRACE_O_TRACEEXIT)?;
    // Any stop but the last is for a signal, which the child should still get.
    let mut stop = 0;
    while stop != SIGTRAP | PTRACE_EVENT_EXIT << 8 {
        request(PTRACE_CONT, stop)?;
        stop = next_stop(pid)?;
    }
    let status = fs::read_to_string(format!("/proc/{pid}/status"));
    request(PTRACE_CONT, 0)?;
    child.wait()?;

    let status = status?;
    let peak = status.lines().find_map(|line| line.strip_circumfix("VmHWM:", "kB"));
    Ok(peak.context("the kernel gave no VmHWM")?.trim().parse::<f64>()? * 1024.0)
}

/// Gives the signal that stopped the child, with any event in the byte above it.
fn next_stop(pid: i32) -> Result<i32> {
    let mut status = 0;
    // SAFETY: the pointer is to a local of the right type.
    check(unsafe { libc::waitpid(pid, &mut status, 0) }.into())?;
    ensure!(libc::WIFSTOPPED(status), "the child ended before its memory was read");
    Ok(status >> 8)
}

fn check(result: libc::c_long) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
