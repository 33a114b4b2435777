//! The programs in `examples/`, each built into an app and used away from its sources.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use walkdir::WalkDir;

use crate::{Folder, Ran};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

/// An app that starts out alone in its directory.
struct App {
    folder: Folder,
    file: String,
}

impl App {
    /// Builds a copy of the example, moves the app out and deletes the copy.
    fn build(name: &str, options: &[&str]) -> App {
        let (example, sources) = (Path::new(EXAMPLES).join(name), Folder::with(&[]));
        let entries = WalkDir::new(&example).into_iter().filter_entry(|entry| entry.file_name() != "target");
        for entry in entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            let relative = entry.path().strip_prefix(&example).unwrap();
            sources.write(relative.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
        let app = App { folder: Folder::with(&[]), file: format!("{name}{EXE_SUFFIX}") };
        let built = sources.woc(&[&["build", "-o", &app.file], options].concat());
        assert!(built.status == Some(0) && built.headlines().is_empty(), "{built:#?}");
        fs::rename(sources.path(&app.file), app.folder.path(&app.file)).unwrap();
        app
    }

    /// The app as it ships, and under the heap audit.
    fn plain_and_audited(name: &str) -> [App; 2] {
        [App::build(name, &[]), App::build(name, &["--audit"])]
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(self.folder.path(&self.file));
        command.args(args).current_dir(self.folder.path("")).env_remove("STORE_FILE").stdin(Stdio::null());
        command
    }

    fn run(&self, args: &[&str]) -> Ran {
        ran(self.command(args).output().unwrap())
    }

    fn feed(&self, args: &[&str], input: &str) -> Ran {
        self.folder.write("input", input);
        let input = File::open(self.folder.path("input")).unwrap();
        ran(self.command(args).stdin(input).output().unwrap())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path(name)).unwrap()
    }
}

fn ran(output: Output) -> Ran {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[test]
fn the_pricing_example_prints_what_it_should_and_leaks_nothing() {
    for pricing in App::plain_and_audited("pricing") {
        assert_eq!(pricing.run(&[]).output(), include_str!("../../examples/pricing/expected"));
    }
}

#[test]
fn each_tool_passes_its_own_tests_and_explains_its_command_line() {
    for name in ["calc", "logsum", "site", "store"] {
        let tested = Folder::with(&[]).woc(&["test", &format!("{EXAMPLES}/{name}")]).output();
        assert!(tested.starts_with("ok"), "{tested}");

        let app = App::build(name, &[]);
        assert!(app.run(&["--help"]).output().starts_with(&format!("Usage: {name} ")));
        assert_eq!(app.run(&["--version"]).output(), format!("{name} 1.0.0\n"));
        app.run(&["--frobnicate"]).fails(2, &["'--frobnicate'", "--help"]);
    }
}

const SAMPLE_LOG: &str = include_str!("../../examples/logsum/sample.log");

#[test]
fn logsum_summarises_files_and_stdin_with_either_line_end() {
    // Of six lines one is cut short. Three pages of 1,000 bytes and an error page of 150 were sent.
    let expected = "\
Requests:  5
Malformed: 1
Bytes:     3150

Statuses
         3  60.0%  200
         1  20.0%  304
         1  20.0%  404

Paths
         3  60.0%  /
         1  20.0%  /login

Clients
         3  60.0%  192.0.2.1
         1  20.0%  198.51.100.7
";
    for logsum in App::plain_and_audited("logsum") {
        logsum.folder.write("a.log", SAMPLE_LOG);
        assert_eq!(logsum.run(&["--top", "2", "a.log"]).output(), expected);
        assert_eq!(logsum.feed(&["--top", "2"], &SAMPLE_LOG.replace('\n', "\r\n")).output(), expected);
        let twice = logsum.feed(&["a.log", "-"], SAMPLE_LOG.trim_end()).output();
        assert!(twice.starts_with("Requests:  10\nMalformed: 2\nBytes:     6300\n"), "{twice}");

        logsum.folder.write("binary.log", b"\xff\x00] \"\\\n\n");
        assert_eq!(logsum.run(&["binary.log"]).output(), "Requests:  0\nMalformed: 1\nBytes:     0\n");
    }
}

#[test]
fn logsum_says_when_it_had_too_many_paths_to_count_exactly() {
    // `/` and 50,000 others are one more than it keeps, so each loses one hit.
    let line = |path: &str| format!("::1 - - [10/Oct/2025:13:55:36 +0000] \"GET /{path} HTTP/1.1\" 200 1\n");
    let mut log = line("").repeat(1000);
    log.extend((0..50_000).map(|n| line(&n.to_string())));
    let report = App::build("logsum", &[]).feed(&[], &log).output();
    assert!(
        report.contains("Paths (each count may be up to 1 too low)\n       999   2.0%  /\n\n"),
        "{report}"
    );
}

#[test]
fn logsum_gives_no_totals_for_bad_arguments() {
    let logsum = App::build("logsum", &[]);
    let partial = logsum.feed(&["-", "missing.log"], SAMPLE_LOG);
    assert_eq!(partial.stdout, "");
    partial.fails(1, &["cannot read missing.log"]);
    logsum.run(&["--top"]).fails(2, &["--top needs a number"]);
    logsum.run(&["--top", "many"]).fails(2, &["'many'"]);
}

#[test]
fn store_keeps_values_between_runs() {
    for store in App::plain_and_audited("store") {
        assert_eq!(store.run(&["list"]).output(), "");
        for (key, value) in [("b", "old"), ("a", "--help"), ("b", "\"é\"\nnext")] {
            assert_eq!(store.run(&["set", key, value]).output(), "");
        }
        assert_eq!(store.run(&["list"]).output(), "a\nb\n");
        assert_eq!(store.run(&["get", "b"]).output(), "\"é\"\nnext\n");
        assert_eq!(store.run(&["remove", "b"]).output(), "");
        assert_eq!(store.read("store.json"), "{\n  \"a\": \"--help\"\n}\n");

        store.run(&["get", "b"]).fails(1, &["no key 'b'"]);
        store.run(&["remove", "b"]).fails(1, &["no key 'b'"]);
        store.run(&["set", "b"]).fails(2, &["a key and a value"]);
        store.run(&[]).fails(2, &["no command"]);
        store.run(&["--file", "nowhere/x.json", "set", "a", "1"]).fails(3, &["nowhere/x.json"]);
        assert_eq!(store.folder.names_in("").len(), 2, "only the app and its file are left");
    }
}

#[test]
fn store_never_overwrites_a_file_that_it_cannot_parse() {
    for store in App::plain_and_audited("store") {
        for damaged in ["", r#"{"a": "1", "b"#, r#"{"a": 1}"#, "[]"] {
            store.folder.write("notes.json", damaged);
            for command in [&["set", "a", "2"][..], &["remove", "a"], &["list"]] {
                store.run(&[&["--file", "notes.json"], command].concat()).fails(3, &["notes.json", "line 1"]);
                assert_eq!(store.read("notes.json"), damaged);
            }
        }
        assert_eq!(store.folder.names_in("").len(), 2, "no lock is left");
    }
}

#[test]
fn store_loses_nothing_to_writers_that_run_at_once() {
    let store = App::build("store", &[]);
    let keys = ["a", "b", "c", "d", "e", "f", "g", "h"];
    for mut writer in keys.map(|key| store.command(&["set", key, "1"]).spawn().unwrap()) {
        assert!(writer.wait().unwrap().success());
    }
    assert_eq!(store.run(&["list"]).output(), keys.join("\n") + "\n");
}

#[test]
fn calc_evaluates_arguments_and_stdin() {
    for calc in App::plain_and_audited("calc") {
        assert_eq!(calc.run(&["1 + 2 * 3", "-(1 + 2) * 3", "1 / 8", "2^-1"]).output(), "7\n-9\n0.125\n0.5\n");
        let script = "a = 3\r\nb = a + 1  # four\n\nsqrt(a^2 + b^2)\nround(pi * 100)";
        assert_eq!(calc.feed(&[], script).output(), "5\n314\n");
    }
}

#[test]
fn calc_points_at_each_mistake_and_goes_on() {
    let expected = "\
calc: 1:5: unknown variable 'x'
  2 * x
      ^
calc: 2:7: expected ')', found the end of the line
  (1 + 2
        ^
calc: 3:3: division by zero
  1 / 0
    ^
";
    for calc in App::plain_and_audited("calc") {
        let ran = calc.run(&["2 * x", "(1 + 2", "1 / 0", "6 * 7"]);
        assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (Some(1), "42\n", expected));
        calc.run(&["sqrt(-1)"]).fails(1, &["1:1: the result is not a finite number"]);
        calc.run(&["1.2.3"]).fails(1, &["'1.2.3' is not a number"]);
    }
}

/// The server is stopped with a signal, so that the audit gets to report.
#[cfg(unix)]
mod site {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpStream;
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use super::{App, ran};

    const INDEX: &str = include_str!("../../examples/site/public/index.html");
    const GUIDE: &str = include_str!("../../examples/site/public/guide/index.html");

    struct Server {
        process: Child,
        port: u16,
    }

    impl Server {
        fn start(app: &App, timeout: &str) -> Server {
            let mut command = app.command(&["--port", "0", "--timeout", timeout]);
            let process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            let mut server = Server { process, port: 0 };
            let mut line = String::new();
            BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
            let port = line.trim_end().strip_prefix("Listening on http://127.0.0.1:");
            server.port = port.expect("it listens on loopback").parse().unwrap();
            server
        }

        /// Checks the status and one header, and gives the body.
        #[track_caller]
        fn curl(&self, options: &[&str], path: &str, status: u16, header: &str) -> String {
            let mut curl = Command::new("curl");
            curl.args(["-q", "-sSi", "--path-as-is", "--noproxy", "*", "--max-time", "120"]);
            curl.args(options).arg(format!("http://127.0.0.1:{}{path}", self.port));
            let answer = ran(curl.output().expect("curl is installed")).output();
            let (head, body) = answer.split_once("\r\n\r\n").unwrap();
            assert!(head.starts_with(&format!("HTTP/1.1 {status} ")), "{answer}");
            assert!(head.lines().any(|line| line == header), "{answer}");
            body.to_owned()
        }

        fn send(&self, text: &str) -> TcpStream {
            let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
            stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
            stream.write_all(text.as_bytes()).unwrap();
            stream
        }

        fn stop(mut self) {
            let kill = format!("kill {}", self.process.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            let stderr = std::io::read_to_string(self.process.stderr.take().unwrap()).unwrap();
            assert_eq!((self.process.wait().unwrap().code(), stderr.as_str()), (Some(0), ""));
        }
    }

    impl Drop for Server {
        fn drop(&mut self) {
            let _ = self.process.kill();
            let _ = self.process.wait();
        }
    }

    /// Ends the request, and reads all of the answer.
    fn finish(mut stream: TcpStream, rest: &str) -> String {
        stream.write_all(rest.as_bytes()).unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    #[test]
    fn serves_its_assets_and_refuses_the_rest() {
        let html = "Content-Type: text/html; charset=utf-8";
        for app in App::plain_and_audited("site") {
            let server = Server::start(&app, "3600");
            assert_eq!(server.curl(&[], "/", 200, html), INDEX);
            assert_eq!(server.curl(&[], "/gu%69de/?from=a.css", 200, html), GUIDE);
            server.curl(&[], "/style.css?v=2", 200, "Content-Type: text/css; charset=utf-8");
            server.curl(&[], "/logo.svg", 200, "Content-Type: image/svg+xml");
            server.curl(&[], "/guide?a=1", 301, "Location: /guide/?a=1");
            server.curl(&["--head"], "/", 200, &format!("Content-Length: {}", INDEX.len()));
            assert!(finish(server.send("HEAD /missing HTTP/1.1\r\n"), "\r\n").ends_with("close\r\n\r\n"));

            server.curl(&["--data", "a=1"], "/", 405, "Allow: GET, HEAD");
            server.curl(&[], "/../wo.toml", 404, html);
            server.curl(&[], "/%zz", 400, html);
            server.curl(&["--header", &format!("Cookie: {}", "a".repeat(20_000))], "/", 431, html);
            assert!(server.curl(&[], "/%3Cb%3E&%22", 404, html).contains("at /&lt;b&gt;&amp;&quot;."));
            let moved = finish(server.send("GET /guide?\rA:b HTTP/1.1\r\n"), "\r\n");
            assert!(moved.contains("\r\nLocation: /guide/?%0DA%3Ab\r\n"), "{moved}");

            app.run(&["--port", &server.port.to_string()]).fails(1, &["cannot listen on 127.0.0.1:"]);
            app.run(&["--port", "65536"]).fails(2, &["from 0 to 65535"]);
            server.stop();
        }
    }

    #[test]
    fn slow_clients_hold_up_nobody_and_are_dropped_in_the_end() {
        let app = App::build("site", &["--audit"]);
        let patient = Server::start(&app, "3600");
        let (_silent, slow) = (patient.send(""), patient.send("GET /gui"));
        assert_eq!(patient.curl(&[], "/", 200, "Connection: close"), INDEX);
        assert!(finish(slow, "de/ HTTP/1.1\r\n\r\n").ends_with(GUIDE));
        patient.stop();

        let impatient = Server::start(&app, "1");
        let answer = std::io::read_to_string(impatient.send("")).unwrap();
        assert!(answer.starts_with("HTTP/1.1 408 "), "{answer}");
        impatient.stop();
    }
}
