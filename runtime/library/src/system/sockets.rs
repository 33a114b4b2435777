//! TCP sockets by number. None of them blocks: a wait is a poll, which a deadline or a request to stop can end.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Instant;

use super::waiting::{Readiness, Waited};
use super::{Waitable, wait_for};

enum Socket {
    Listener(TcpListener),
    Connection(TcpStream),
}

/// A number is never used twice, so a stale one cannot reach somebody else's connection.
#[derive(Default)]
pub struct Sockets {
    /// In order of number.
    open: Vec<(i64, Socket)>,
    last_number: i64,
}

/// `None` if the deadline passed, or a request to stop came, first.
type Timely<T> = io::Result<Option<T>>;

impl Sockets {
    pub fn listen(&mut self, host: &str, port: u16) -> io::Result<i64> {
        let listener = TcpListener::bind((if host.is_empty() { "0.0.0.0" } else { host }, port))?;
        listener.set_nonblocking(true)?;
        self.add(Socket::Listener(listener))
    }

    pub fn connect(&mut self, host: &str, port: u16) -> io::Result<i64> {
        self.add_connection(TcpStream::connect((host, port))?)
    }

    pub fn accept(&mut self, number: i64, deadline: Option<Instant>) -> Timely<i64> {
        let Socket::Listener(listener) = self.find(number)? else {
            return Err(io::Error::other("the socket is a connection, not a listener"));
        };
        let accepted = when_ready(listener, Readiness::Readable, deadline, || match listener.accept() {
            // A client that has already left is no fault of the listener's.
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => Err(ErrorKind::WouldBlock.into()),
            accepted => accepted,
        })?;
        accepted.map(|(stream, _)| self.add_connection(stream)).transpose()
    }

    pub fn read(&self, number: i64, buffer: &mut [u8], deadline: Option<Instant>) -> Timely<usize> {
        let mut stream = self.connection(number)?;
        if buffer.is_empty() {
            return Ok(Some(0));
        }
        when_ready(stream, Readiness::Readable, deadline, || stream.read(buffer))
    }

    pub fn write(&self, number: i64, mut bytes: &[u8], deadline: Option<Instant>) -> Timely<()> {
        let mut stream = self.connection(number)?;
        while !bytes.is_empty() {
            match when_ready(stream, Readiness::Writable, deadline, || stream.write(bytes))? {
                Some(count) => bytes = &bytes[count..],
                None => return Ok(None),
            }
        }
        Ok(Some(()))
    }

    /// A listener has no other end, and gives its own.
    pub fn peer(&self, number: i64) -> io::Result<SocketAddr> {
        match self.find(number)? {
            Socket::Listener(listener) => listener.local_addr(),
            Socket::Connection(stream) => stream.peer_addr(),
        }
    }

    pub fn close(&mut self, number: i64) -> io::Result<()> {
        match self.position(number) {
            Ok(position) => drop(self.open.remove(position)),
            Err(_) if (1..=self.last_number).contains(&number) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn add_connection(&mut self, stream: TcpStream) -> io::Result<i64> {
        stream.set_nonblocking(true)?;
        // A reply written in two parts must not wait for an acknowledgement. macOS refuses if the peer has left.
        drop(stream.set_nodelay(true));
        self.add(Socket::Connection(stream))
    }

    fn add(&mut self, socket: Socket) -> io::Result<i64> {
        self.open.try_reserve(1)?;
        self.last_number += 1;
        self.open.push((self.last_number, socket));
        Ok(self.last_number)
    }

    fn position(&self, number: i64) -> io::Result<usize> {
        let found = self.open.binary_search_by_key(&number, |&(number, _)| number);
        found.map_err(|_| io::Error::other("the socket is not open"))
    }

    fn find(&self, number: i64) -> io::Result<&Socket> {
        Ok(&self.open[self.position(number)?].1)
    }

    fn connection(&self, number: i64) -> io::Result<&TcpStream> {
        match self.find(number)? {
            Socket::Connection(stream) => Ok(stream),
            Socket::Listener(_) => Err(io::Error::other("the socket is a listener, not a connection")),
        }
    }
}

fn when_ready<T>(
    socket: &dyn Waitable,
    readiness: Readiness,
    deadline: Option<Instant>,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> Timely<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            result => return result.map(Some),
        }
        if wait_for(socket, readiness, deadline)? != Waited::Ready {
            return Ok(None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn connected_pair(sockets: &mut Sockets) -> (i64, i64) {
        let listener = sockets.listen("127.0.0.1", 0).unwrap();
        let client = sockets.connect("127.0.0.1", sockets.peer(listener).unwrap().port()).unwrap();
        (client, sockets.accept(listener, None).unwrap().unwrap())
    }

    #[test]
    fn a_deadline_ends_a_write_that_nobody_reads() {
        let mut sockets = Sockets::default();
        let (client, _) = connected_pair(&mut sockets);
        assert_eq!(sockets.write(client, &vec![0; 256 << 20], Some(Instant::now())).unwrap(), None);
    }

    #[test]
    fn a_closed_number_reaches_no_later_socket() {
        let mut sockets = Sockets::default();
        let (stale, _) = connected_pair(&mut sockets);
        sockets.close(stale).unwrap();
        let (client, server) = connected_pair(&mut sockets);
        sockets.close(stale).unwrap();
        assert!(sockets.write(stale, b"x", None).is_err());
        sockets.write(client, b"y", None).unwrap();
        assert_eq!(sockets.read(server, &mut [0; 9], None).unwrap(), Some(1));
    }
}
