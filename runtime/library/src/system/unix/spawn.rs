//! Starts a child process. Rust's `Command` would add 35 KB to every app, mostly for what is not used here.

use std::ffi::{CString, c_char, c_int};
use std::io::{self, PipeReader, PipeWriter};
use std::mem::zeroed;
use std::os::fd::AsRawFd;
use std::ptr;

use crate::system::retrying;

pub struct Child {
    pub process: Process,
    pub stdin: PipeWriter,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
}

/// One that has not been waited for, so that its number is still its own.
pub struct Process(libc::pid_t);

impl Process {
    pub fn signal(&self, signal: c_int) {
        // SAFETY: it takes no pointers.
        unsafe { libc::kill(self.0, signal) };
    }

    /// The exit status, or 128 plus the signal that killed it.
    pub fn wait(self) -> io::Result<i32> {
        let mut status = 0;
        // SAFETY: the pointer is to a local.
        retrying(|| match unsafe { libc::waitpid(self.0, &mut status, 0) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        })?;
        Ok(if libc::WIFEXITED(status) { libc::WEXITSTATUS(status) } else { 128 + libc::WTERMSIG(status) })
    }
}

/// `command` is the program, and then its arguments.
pub fn spawn(command: &[&[u8]]) -> io::Result<Child> {
    let mut words = Vec::new();
    for &word in command {
        words.push(CString::new(word)?);
    }
    let mut pointers: Vec<*mut c_char> = words.iter().map(|word| word.as_ptr().cast_mut()).collect();
    pointers.push(ptr::null_mut());

    let ((input, stdin), (stdout, output), (stderr, error)) = (io::pipe()?, io::pipe()?, io::pipe()?);
    let streams = [input.as_raw_fd(), output.as_raw_fd(), error.as_raw_fd()];
    let mut id = 0;
    // SAFETY: each structure is initialised before it is used and destroyed after, and `pointers` is C strings and
    // then a null.
    let failure = unsafe {
        let (mut actions, mut attributes, mut signals) = (zeroed(), zeroed(), zeroed());
        let mut failure =
            libc::posix_spawn_file_actions_init(&mut actions) | libc::posix_spawnattr_init(&mut attributes);
        for (number, stream) in (0..).zip(streams) {
            failure |= libc::posix_spawn_file_actions_adddup2(&mut actions, stream, number);
        }
        // We ignore SIGPIPE, and the child would inherit that.
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGPIPE);
        libc::posix_spawnattr_setsigdefault(&mut attributes, &signals);
        libc::posix_spawnattr_setflags(&mut attributes, libc::POSIX_SPAWN_SETSIGDEF as libc::c_short);
        // And if whoever started us ignored SIGCHLD, the child would leave no status.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        if failure == 0 {
            failure = libc::posix_spawnp(
                &mut id,
                pointers[0],
                &actions,
                &attributes,
                pointers.as_ptr(),
                environment(),
            );
        }
        libc::posix_spawn_file_actions_destroy(&mut actions);
        libc::posix_spawnattr_destroy(&mut attributes);
        failure
    };
    match failure {
        0 => Ok(Child { process: Process(id), stdin, stdout, stderr }),
        number => Err(io::Error::from_raw_os_error(number)),
    }
}

fn environment() -> *const *mut c_char {
    #[cfg(not(target_os = "macos"))]
    unsafe extern "C" {
        static environ: *const *mut c_char;
    }
    // SAFETY: nothing in the runtime changes the environment.
    unsafe {
        cfg_select! {
            target_os = "macos" => { *libc::_NSGetEnviron() }
            _ => { environ }
        }
    }
}
