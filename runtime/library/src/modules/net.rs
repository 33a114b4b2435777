//! `net`.

use std::io;
use std::time::Instant;

use crate::objects::{Text, clamp};
use crate::system::sockets::Sockets;
use crate::trap::{About, Fallible, Trap, trap};
use crate::{Runtime, system};

/// The most that one read gives.
const LONGEST_READ: usize = 256 << 10;

pub fn listen(runtime: &mut Runtime, host: Text, port: i64) -> Fallible<i64> {
    open(runtime, &host, port, Sockets::listen)
}

pub fn connect(runtime: &mut Runtime, host: Text, port: i64) -> Fallible<i64> {
    open(runtime, &host, port, Sockets::connect)
}

fn open(
    runtime: &mut Runtime,
    host: &[u8],
    port: i64,
    opener: fn(&mut Sockets, &str, u16) -> io::Result<i64>,
) -> Fallible<i64> {
    let port = u16::try_from(port).map_err(|_| trap!(Io, "port {port} is outside 0..65535"))?;
    let host = String::from_utf8_lossy(system::os_text(host).about(host)?.as_encoded_bytes());
    runtime.flush()?;
    let opened = opener(&mut runtime.sockets, &host, port);
    opened.map_err(|error| Trap::io(error, format!("{host}:{port}").as_bytes()))
}

pub fn accept(runtime: &mut Runtime, listener: i64) -> Fallible<i64> {
    accept_until(runtime, listener, None)?.ok_or_else(stopped)
}

pub fn accept_dl(runtime: &mut Runtime, listener: i64, milliseconds: i64) -> Fallible<Option<i64>> {
    accept_until(runtime, listener, deadline(milliseconds))
}

fn accept_until(runtime: &mut Runtime, listener: i64, deadline: Option<Instant>) -> Fallible<Option<i64>> {
    runtime.flush()?;
    runtime.sockets.accept(listener, deadline).about(b"")
}

pub fn read(runtime: &mut Runtime, connection: i64, most: i64) -> Fallible<Text> {
    Ok(read_until(runtime, connection, most, None)?.unwrap_or(Text::EMPTY))
}

pub fn read_dl(
    runtime: &mut Runtime,
    connection: i64,
    most: i64,
    milliseconds: i64,
) -> Fallible<Option<Text>> {
    read_until(runtime, connection, most, deadline(milliseconds))
}

fn read_until(
    runtime: &mut Runtime,
    connection: i64,
    most: i64,
    deadline: Option<Instant>,
) -> Fallible<Option<Text>> {
    runtime.flush()?;
    let Runtime { heap, sockets, scratch, .. } = runtime;
    let most = clamp(most, LONGEST_READ);
    if scratch.len() < most {
        scratch.try_reserve(most - scratch.len())?;
        scratch.resize(most, 0);
    }
    let count = sockets.read(connection, &mut scratch[..most], deadline).about(b"")?;
    count.map(|count| Text::new(heap, &scratch[..count])).transpose()
}

pub fn write(runtime: &mut Runtime, connection: i64, text: Text) -> Fallible<()> {
    runtime.flush()?;
    runtime.sockets.write(connection, &text, None).about(b"")?.ok_or_else(stopped)
}

pub fn write_dl(runtime: &mut Runtime, connection: i64, text: Text, milliseconds: i64) -> Fallible<bool> {
    runtime.flush()?;
    Ok(runtime.sockets.write(connection, &text, deadline(milliseconds)).about(b"")?.is_some())
}

pub fn peer(runtime: &mut Runtime, connection: i64) -> Fallible<Text> {
    let address = runtime.sockets.peer(connection).about(b"")?;
    Text::new(&mut runtime.heap, address.to_string().as_bytes())
}

pub fn close(runtime: &mut Runtime, socket: i64) -> Fallible<()> {
    runtime.sockets.close(socket).about(b"")
}

/// `None` is too far off for the clock.
fn deadline(milliseconds: i64) -> Option<Instant> {
    Instant::now().checked_add(super::time::duration(milliseconds))
}

fn stopped() -> Trap {
    trap!(Io, "Interrupted system call")
}
