//! Windows.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Read, Write};
use std::mem::{ManuallyDrop, zeroed};
use std::os::windows::fs::OpenOptionsExt;
pub use std::os::windows::io::AsRawSocket as Waitable;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{ERROR_FILENAME_EXCED_RANGE, ERROR_PIPE_NOT_CONNECTED, FILETIME};
use windows_sys::Win32::Networking::WinSock::{POLLRDNORM, POLLWRNORM, WSAPOLLFD, WSAPoll};
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_BACKUP_SEMANTICS, GetFileInformationByHandle};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Time::{
    FileTimeToSystemTime, SystemTimeToFileTime, SystemTimeToTzSpecificLocalTime,
};

use super::waiting::{Readiness, Waited, milliseconds_until};
use super::{Finished, LONGEST_NAME, Stream, stop};
use crate::notation::path::is_batch_file;

/// Ctrl-C comes on another thread and interrupts nothing, so waits look for it this often.
const WAIT_SLICE_MILLISECONDS: i32 = 50;

pub fn os_text(bytes: &[u8]) -> io::Result<&OsStr> {
    if bytes.len() > LONGEST_NAME {
        return Err(io::Error::from_raw_os_error(ERROR_FILENAME_EXCED_RANGE as i32));
    }
    str::from_utf8(bytes).map(OsStr::new).map_err(|_| io::Error::other("the name is not valid UTF-8"))
}

pub fn write_stream(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    match stream {
        Stream::Output => write_to(io::stdout(), bytes),
        Stream::Error => write_to(io::stderr(), bytes),
    }
}

fn write_to(mut stream: impl Write + IsTerminal + AsRawHandle, bytes: &[u8]) -> io::Result<()> {
    // A console takes only Unicode. An app without a console has no stream, and Rust discards what it prints.
    if stream.is_terminal() || stream.as_raw_handle().is_null() {
        stream.write_all(String::from_utf8_lossy(bytes).as_bytes())?;
        return stream.flush();
    }
    // SAFETY: the handle belongs to the process for its whole life, and this never closes it.
    let mut file = ManuallyDrop::new(unsafe { File::from_raw_handle(stream.as_raw_handle()) });
    // Rust knows the other two ways in which Windows says that a pipe's reader has gone.
    file.write_all(bytes).map_err(|error| match error.raw_os_error() {
        Some(code) if code == ERROR_PIPE_NOT_CONNECTED as i32 => io::ErrorKind::BrokenPipe.into(),
        _ => error,
    })
}

pub fn read_input(buffer: &mut [u8]) -> io::Result<usize> {
    if stop::ends_waits() { Ok(0) } else { io::stdin().read(buffer) }
}

pub fn end_as_a_filter() -> ! {
    std::process::exit(0)
}

pub fn watch_for_stop() -> io::Result<()> {
    extern "system" fn on_event(event: u32) -> i32 {
        let is_handled = matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT);
        if is_handled {
            stop::request();
        }
        is_handled.into()
    }
    // SAFETY: the handler only stores to atomics.
    match unsafe { SetConsoleCtrlHandler(Some(on_event), 1) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

pub fn sleep(duration: Duration) -> io::Result<()> {
    let waited = in_slices(Instant::now().checked_add(duration), |milliseconds| {
        std::thread::sleep(Duration::from_millis(milliseconds as u64));
        Ok(false)
    });
    waited.map(drop)
}

pub fn wait_for(
    socket: &dyn Waitable,
    readiness: Readiness,
    deadline: Option<Instant>,
) -> io::Result<Waited> {
    let events = match readiness {
        Readiness::Readable => POLLRDNORM,
        Readiness::Writable => POLLWRNORM,
    };
    let mut request = WSAPOLLFD { fd: socket.as_raw_socket() as usize, events, revents: 0 };
    // SAFETY: the pointer is to one request.
    in_slices(deadline, |milliseconds| match unsafe { WSAPoll(&mut request, 1, milliseconds) } {
        ..0 => Err(io::Error::last_os_error()),
        ready => Ok(ready > 0),
    })
}

fn in_slices(
    deadline: Option<Instant>,
    mut is_ready: impl FnMut(i32) -> io::Result<bool>,
) -> io::Result<Waited> {
    while !stop::ends_waits() {
        let left = deadline.map_or(i32::MAX, milliseconds_until);
        if is_ready(left.min(WAIT_SLICE_MILLISECONDS))? {
            return Ok(Waited::Ready);
        }
        if left == 0 {
            return Ok(Waited::TimedOut);
        }
    }
    Ok(Waited::Stopped)
}

/// `command` is the program, and then its arguments.
pub fn spawn(command: &[&[u8]]) -> io::Result<Child> {
    if is_batch_file(command[0]) {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut child = Command::new(os_text(command[0])?);
    for argument in &command[1..] {
        child.arg(os_text(argument)?);
    }
    child.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

/// Pipes cannot be polled here, so the input has a thread of its own. Rust reads both outputs at once.
pub fn run(mut child: Child, input: &[u8]) -> io::Result<Finished> {
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        if let Some(mut pipe) = stdin {
            // A child need not read all of its input.
            std::thread::Builder::new().spawn_scoped(scope, move || drop(pipe.write_all(input)))?;
        }
        child.wait_with_output()
    })?;
    Ok(Finished { code: output.status.code().unwrap_or(1), out: output.stdout, err: output.stderr })
}

/// How many seconds the local zone is ahead of UTC at a moment.
pub fn utc_offset(seconds: i64) -> i64 {
    const TICKS_A_SECOND: i64 = 10_000_000;
    const SECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600;
    let ticks = (seconds + SECONDS_FROM_1601_TO_1970).saturating_mul(TICKS_A_SECOND);
    let mut moment = FILETIME { dwLowDateTime: ticks as u32, dwHighDateTime: (ticks >> 32) as u32 };
    // SAFETY: zeros are a valid `SYSTEMTIME`, every pointer is to a local, and a null zone is the current one.
    let is_known = unsafe {
        let (mut utc, mut local) = (zeroed(), zeroed());
        FileTimeToSystemTime(&moment, &mut utc) != 0
            && SystemTimeToTzSpecificLocalTime(std::ptr::null(), &utc, &mut local) != 0
            && SystemTimeToFileTime(&local, &mut moment) != 0
    };
    let local_ticks = i64::from(moment.dwHighDateTime) << 32 | i64::from(moment.dwLowDateTime);
    if is_known { (local_ticks - ticks) / TICKS_A_SECOND } else { 0 }
}

/// The file's index on its volume, or 0 if it cannot be opened.
pub fn inode(path: &Path, _: &Metadata) -> u64 {
    let opened = File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path);
    let Ok(file) = opened else { return 0 };
    // SAFETY: zeros are valid information, and the handle is open.
    let information = unsafe {
        let mut information = zeroed();
        GetFileInformationByHandle(file.as_raw_handle(), &mut information);
        information
    };
    u64::from(information.nFileIndexHigh) << 32 | u64::from(information.nFileIndexLow)
}
