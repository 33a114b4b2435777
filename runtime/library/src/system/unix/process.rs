//! Runs a child process. One poll serves all three of its pipes, so none can fill while we wait on another.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};

use super::spawn::{Child, Process};
use super::wait::{self, NOTHING, Waitable};
use crate::system::Finished;
use crate::system::waiting::{Readiness, Waited};

pub fn run(child: Child, input: &[u8]) -> io::Result<Finished> {
    let Child { process, stdin, stdout, stderr } = child;
    let outputs =
        exchange(&process, input, stdin, [stdout, stderr]).inspect_err(|_| process.signal(libc::SIGKILL));
    let code = process.wait()?;
    outputs.map(|(out, err)| Finished { code, out, err })
}

/// A request to stop is passed on to the child, and ends the exchange: its own children may hold the pipes for ever.
fn exchange(
    process: &Process,
    mut input: &[u8],
    stdin: PipeWriter,
    outputs: [PipeReader; 2],
) -> io::Result<(Vec<u8>, Vec<u8>)> {
    wait::make_non_blocking(&stdin);
    outputs.iter().for_each(|pipe| wait::make_non_blocking(pipe));
    let (mut stdin, [mut stdout, mut stderr]) = (Some(stdin), outputs.map(Some));
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let mut was_stopped = false;
    loop {
        feed(&mut stdin, &mut input);
        drain(&mut stdout, &mut out)?;
        drain(&mut stderr, &mut err)?;
        let mut requests = [
            NOTHING,
            request(&stdin, Readiness::Writable),
            request(&stdout, Readiness::Readable),
            request(&stderr, Readiness::Readable),
        ];
        if was_stopped || requests.iter().all(|request| request.fd == NOTHING.fd) {
            return Ok((out, err));
        }
        was_stopped = wait::wait_for_any(&mut requests, None)? == Waited::Stopped;
        if was_stopped {
            process.signal(libc::SIGTERM);
        }
    }
}

fn request(pipe: &Option<impl Waitable>, readiness: Readiness) -> libc::pollfd {
    pipe.as_ref().map_or(NOTHING, |pipe| wait::request(pipe, readiness))
}

/// Writes what fits, and closes the pipe after the last byte. A child need not read all of its input.
fn feed(pipe: &mut Option<PipeWriter>, input: &mut &[u8]) {
    match pipe.as_mut().map(|pipe| pipe.write(input)) {
        Some(Ok(count)) if count < input.len() => *input = &input[count..],
        Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {}
        _ => *pipe = None,
    }
}

/// Reads what is there, and closes the pipe at its end.
fn drain(pipe: &mut Option<PipeReader>, collected: &mut Vec<u8>) -> io::Result<()> {
    let mut chunk = [0; 32 << 10];
    match pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
        None | Some(Ok(0)) => *pipe = None,
        Some(Ok(count)) => {
            collected.try_reserve(count)?;
            collected.extend_from_slice(&chunk[..count]);
        }
        Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {}
        Some(Err(error)) => return Err(error),
    }
    Ok(())
}
