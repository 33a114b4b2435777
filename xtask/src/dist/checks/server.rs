//! Serves a release on the loopback address, faithfully or with a fault.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::thread;

/// The URL is `http://ADDRESS/BEHAVIOUR/FILE`.
pub struct Server {
    address: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Behaviour {
    Faithful,
    /// Changes a byte that unpacking ignores, so that only a checksum can tell.
    Altered,
    /// Hangs up half-way.
    Cut,
    Missing,
}

impl Server {
    /// It serves until the process ends.
    pub fn start(directory: &Path) -> io::Result<Server> {
        let (listener, directory) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, directory.to_owned());
        let address = listener.local_addr()?.to_string();
        // A client that goes away is the installer's failure to report.
        thread::spawn(move || {
            listener.incoming().flatten().for_each(|client| drop(answer(client, &directory)))
        });
        Ok(Server { address })
    }

    pub fn url(&self, behaviour: Behaviour) -> String {
        format!("http://{}/{behaviour:?}", self.address)
    }
}

fn answer(mut client: TcpStream, directory: &Path) -> io::Result<()> {
    /// In the time stamp of a gzip header, and in the unchecked version of a zip entry's.
    const IGNORED_BYTE: usize = 4;

    let head: Vec<String> =
        BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|request| request.split(' ').nth(1)).unwrap_or_default();
    let (behaviour, name) = path.trim_start_matches('/').split_once('/').unwrap_or_default();
    let is = |wanted: Behaviour| behaviour == format!("{wanted:?}");

    let file = fs::read(directory.join(Path::new(name).file_name().unwrap_or_default()));
    let (status, mut body) = match file {
        Ok(body) if !is(Behaviour::Missing) => ("200 OK", body),
        _ => ("404 Not Found", b"no such file\n".to_vec()),
    };
    write!(client, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
    if is(Behaviour::Altered) {
        body[IGNORED_BYTE] ^= 1;
    } else if is(Behaviour::Cut) {
        body.truncate(body.len() / 2);
    }
    client.write_all(&body)
}
