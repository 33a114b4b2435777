//! Each output really runs, on every host that it is meant for.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::thread;

use crate::harness::*;

/// Arithmetic, the heap and an asset, with results that are easy to work out.
const PROGRAM: &str = r#"
use assets

fn main() -> Int {
  let squares: map<Text, Int> = {}
  for n in range(0, 30000) { squares["key number ${n}"] = n * n }
  print("${squares["key number 12"]} ${len(squares)} ${sqrt(float(len(squares)) / 12.0)}")
  print(assets.read("files/note"))
  return 0
}
"#;
const OUTPUT: &str = "144 30000 50.0\nkept\n";

const FILES: &str = r#"
use fs

fn main() -> Int {
  fs.mkdir("a/b")
  fs.write("a/b/one", "first ")
  fs.append("a/b/one", "second")
  fs.rename("a/b/one", "a/two")
  fs.save("a/three", fs.read_at("a/two", 6, 3))
  print("${join(fs.list("a"), ",")} ${fs.read_all("a/three")} ${fs.exists("a/b/one")}")
  fs.remove("a/three")
  return 7
}
"#;

pub fn add(suite: &mut Suite) {
    suite.each(&runnable(), runs);
    suite.each(&runnable(), uses_files_and_gives_its_status);
    suite.each(&ARM64, with_64_kib_pages);
    suite.each(&X64, on_the_oldest_processor);
    suite.once(wasi_under_node);
    suite.once(js_under_bun_and_deno);
    suite.once(js_in_a_browser);
    suite.once(run_takes_several_targets);
}

fn runs_under(flavour: Flavour, mut host: Command) -> Attempt {
    let project = Project::with_asset(PROGRAM, "kept");
    host.arg(project.build(flavour)?).run().prints(OUTPUT);
    Ok(())
}

fn runs(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(PROGRAM, "kept");
    flavour.start(&project.build(flavour)?)?.run().prints(OUTPUT);
    Ok(())
}

fn uses_files_and_gives_its_status(flavour: Flavour) -> Attempt {
    let project = Project::new(FILES);
    let outcome = flavour.start(&project.build(flavour)?)?.current_dir(project.path("out")).run();
    outcome.fails(7, &[]);
    assert_eq!(outcome.stdout, "b,three,two sec false\n");
    assert_eq!(fs::read_to_string(project.path("out/a/two")).unwrap(), "first second");
    assert!(!project.path("out/a/three").exists());
    Ok(())
}

fn with_64_kib_pages(flavour: Flavour) -> Attempt {
    let project = Project::new(HELLO);
    let bytes = fs::read(project.build(flavour)?).unwrap();
    // qemu would copy in a segment that a kernel with such pages refuses, so the headers are checked too.
    let segments = goblin::elf::Elf::parse(&bytes).unwrap().program_headers;
    for load in segments.iter().filter(|segment| segment.p_type == goblin::elf::program_header::PT_LOAD) {
        assert_eq!(load.p_vaddr % 0x1_0000, load.p_offset % 0x1_0000);
    }
    let mut qemu = tool("qemu-aarch64-static")?;
    qemu.args(["-p", "65536", "-cpu", "cortex-a53"]);
    runs_under(flavour, qemu)
}

fn on_the_oldest_processor(flavour: Flavour) -> Attempt {
    let mut qemu = tool("qemu-x86_64-static")?;
    // The first Opteron had no SSE3, though qemu's model of it does.
    qemu.args(["-cpu", "Opteron_G1,-sse3"]);
    runs_under(flavour, qemu)
}

fn wasi_under_node() -> Attempt {
    WASI.stub()?;
    let project = Project::with_asset(PROGRAM, "kept");
    fs::create_dir(project.path("bin")).unwrap();
    let run = || project.woc("run").args(["--target", "wasi"]).env("PATH", project.path("bin")).run();
    run().fails(2, &["wasmtime", "node"]);
    std::os::unix::fs::symlink(tool("node")?.get_program(), project.path("bin/node")).unwrap();
    run().prints(OUTPUT);
    Ok(())
}

fn js_under_bun_and_deno() -> Attempt {
    runs_under(JS, tool("bun")?)?;
    let mut deno = tool("deno")?;
    deno.args(["run", "--allow-all"])
        .env("DENO_NO_UPDATE_CHECK", "1")
        .env("DENO_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/deno"));
    runs_under(JS, deno)
}

/// The image holds the page's load event back until the app has ended.
const PAGE: &str = r#"<pre id="out"></pre><img src="/held"><script type="module">
    console.log = (_, line) => out.append(line + "\n");
    try { await import("/app.mjs"); } catch (error) { out.append(error); }
    fetch("/done");
</script>"#;

fn js_in_a_browser() -> Attempt {
    let mut chromium = tool("chromium")?;
    let project = Project::with_asset(PROGRAM, "kept");
    let script = fs::read(project.build(JS)?).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    thread::spawn(move || serve(&listener, &script));

    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--dump-dom"]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]);
    chromium.arg(format!("--user-data-dir={}", project.path("profile").display()));
    if fs::metadata(project.path("out")).unwrap().uid() == 0 {
        chromium.arg("--no-sandbox");
    }
    let page = chromium.arg(address).succeeds();
    assert!(page.contains(&format!("<pre id=\"out\">{OUTPUT}</pre>")), "{page}");
    Ok(())
}

fn serve(listener: &TcpListener, script: &[u8]) {
    let mut held = Vec::new();
    for mut stream in listener.incoming().flatten() {
        let request: Vec<String> = BufReader::new(&stream)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        let (kind, body) = match request.first().and_then(|line| line.split(' ').nth(1)) {
            Some("/app.mjs") => ("text/javascript", script),
            Some("/held") => {
                held.push(stream);
                continue;
            }
            Some("/done") => return,
            _ => ("text/html", PAGE.as_bytes()),
        };
        let head = format!("HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n");
        drop(stream.write_all(&[head.as_bytes(), body].concat()));
    }
}

fn run_takes_several_targets() -> Attempt {
    require_every_stub()?;
    tool("node")?;
    let project = Project::new("fn main(args: multi Text) -> Int {\n  print(args[0])\n  return 3\n}");
    let outcome = project.woc("run").args(["--target", "js,host,macos-arm64", "--", "--word"]).run();
    outcome.fails(3, &[]);
    let host = wo_format::Target::HOST;
    let expected = format!(
        "== js\n--word\n== js: exit status 3\n== {host}\n--word\n== {host}: exit status 3\n\
         == macos-arm64\n== macos-arm64: not run: an app for macos-arm64 cannot be run on {host}\n"
    );
    assert_eq!(outcome.stdout, expected);
    Ok(())
}
