//! What Windows and macOS ask of an executable, checked by code that the packager does not share.

use std::fs;

use goblin::mach::MachO;
use goblin::mach::load_command::CommandVariant;
use goblin::pe::PE;
use sha2::{Digest, Sha256};

use crate::harness::*;

/// One red pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90\x77\x53\xde\
    \0\0\0\x0cIDAT\x78\x9c\x63\xf8\xcf\xc0\0\0\x03\x01\x01\0\xc9\xfe\x92\xef\0\0\0\0IEND\xae\x42\x60\x82";

const MANIFEST: &str = r#"
version = "1.2.3"
[build]
assets = ["files"]
[windows]
icon = "icon.png"
company = "Exämple"
copyright = "Nobody's"
"#;

pub fn add(suite: &mut Suite) {
    suite.each(&WINDOWS, signed_with_an_icon_and_a_version);
    suite.each(&WINDOWS[..1], without_a_console);
    suite.each(&MACOS, mach_o_around_page_boundaries);
    suite.each(&STATIC, elf_is_static_and_small);
}

fn signed_with_an_icon_and_a_version(flavour: Flavour) -> Attempt {
    let project = Project::with_asset(SHOW_ASSETS, "kept");
    project.write("demo/wo.toml", MANIFEST);
    project.write("demo/icon.png", PNG);
    let app = project.build(flavour)?;

    let bytes = fs::read(&app).unwrap();
    let file = PE::parse(&bytes).unwrap();
    let version = file.resource_data.and_then(|resources| resources.version_info).unwrap();
    assert_eq!(version.string_info.company_name().as_deref(), Some("Exämple"));
    assert_eq!(version.string_info.legal_copyright().as_deref(), Some("Nobody's"));
    // goblin's own `file_version` reads the date.
    let fixed = version.fixed_info.unwrap();
    assert_eq!((fixed.file_version_ms, fixed.file_version_ls), (0x0001_0002, 0x0003_0000));
    let is_the_systems = |name: &&str| {
        let name = name.to_lowercase();
        name.starts_with("api-ms-win-")
            || ["kernel32.dll", "ntdll.dll", "ws2_32.dll", "advapi32.dll", "userenv.dll"].contains(&&*name)
    };
    assert!(file.libraries.iter().all(is_the_systems), "{:?}", file.libraries);
    let resources = tool("llvm-readobj")?.arg("--coff-resources").arg(&app).succeeds();
    assert!(resources.contains("Type: ICON") && resources.contains("Type: GROUP_ICON"), "{resources}");
    // osslsigncode shows its own sum only if that differs.
    let unsigned = tool("osslsigncode")?.arg("verify").arg(&app).run();
    assert!(
        unsigned.stdout.contains("PE checksum") && !unsigned.stdout.contains("Calculated"),
        "{}",
        unsigned.describe()
    );

    let in_scratch = |name: &str, args: &str| {
        Ok(tool(name)?.args(args.split(' ')).current_dir(project.path("")).succeeds())
    };
    in_scratch(
        "openssl",
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext extendedKeyUsage=codeSigning -keyout key -out certificate",
    )?;
    in_scratch("osslsigncode", "sign -certs certificate -key key -in out/app.exe -out signed.exe")?;
    assert!(
        in_scratch("osslsigncode", "verify -CAfile certificate signed.exe")?
            .contains("Signature verification: ok")
    );
    flavour.start(&project.path("signed.exe"))?.run().prints("started\nfiles/note=kept\n");
    woc("verify").arg(project.path("signed.exe")).succeeds();
    Ok(())
}

fn without_a_console(flavour: Flavour) -> Attempt {
    let project = Project::new(HELLO);
    for (console, subsystem) in [(true, 3), (false, 2)] {
        project.write("demo/wo.toml", format!("[windows]\nconsole = {console}\n"));
        let app = project.build(flavour)?;
        let header = PE::parse(&fs::read(&app).unwrap()).unwrap().header.optional_header.unwrap();
        assert_eq!(header.windows_fields.subsystem, subsystem);
        flavour.start(&app)?.run().prints("hello\n");
    }
    Ok(())
}

fn mach_o_around_page_boundaries(flavour: Flavour) -> Attempt {
    let stub = fs::read(flavour.stub()?).unwrap();
    let project = Project::with_asset(HELLO, noise(100));
    let payload_size = |app: &std::path::Path| inspect(app)["payload_size"].as_u64().unwrap() as usize;
    let overhead = payload_size(&project.build(flavour)?) - 100;
    for size in [4096, 16384, 32768].into_iter().flat_map(|boundary| [boundary - 1, boundary, boundary + 1]) {
        project.write("demo/files/note", noise(size - overhead));
        let app = project.build(flavour)?;
        assert_eq!(payload_size(&app), size);
        let bytes = fs::read(&app).unwrap();
        check_signature(&bytes);
        check_layout(&bytes, &stub);
        // LLVM refuses a file whose tables overlap or lie outside it.
        tool("llvm-objdump")?
            .args(["--macho", "--private-headers", "--bind", "--rebase"])
            .arg(&app)
            .succeeds();
    }
    Ok(())
}

/// The offsets are those of `CS_SuperBlob` and `CS_CodeDirectory` in XNU's `cs_blobs.h`.
fn check_signature(bytes: &[u8]) {
    let commands = MachO::parse(bytes, 0).unwrap().load_commands;
    let signature = commands.iter().find_map(|command| match command.command {
        CommandVariant::CodeSignature(signature) => Some(signature),
        _ => None,
    });
    let (start, size) = signature.map(|found| (found.dataoff as usize, found.datasize as usize)).unwrap();
    assert_eq!(start + size, bytes.len(), "nothing follows the signature");
    assert_eq!(start % 16, 0);

    let word = |at: usize| u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!([word(start), word(start + 4), word(start + 8), word(start + 12)], [0xfade_0cc0, size, 1, 0]);
    let directory = start + word(start + 16);
    assert_eq!([word(directory), directory + word(directory + 4)], [0xfade_0c02, bytes.len()]);
    assert_eq!(word(directory + 12) & 2, 2, "it is ad hoc");
    assert_eq!([word(directory + 28), word(directory + 32)], [start.div_ceil(4096), start]);
    assert_eq!(bytes[directory + 36..directory + 40], [32, 2, 0, 12], "SHA-256, of 4 KiB pages");
    let hashes: Vec<u8> = bytes[..start].chunks(4096).flat_map(Sha256::digest).collect();
    assert!(bytes[directory + word(directory + 16)..] == hashes);
}

fn check_layout(bytes: &[u8], stub: &[u8]) {
    let (app, bare) = (MachO::parse(bytes, 0).unwrap(), MachO::parse(stub, 0).unwrap());
    let page = if app.header.cputype == goblin::mach::cputype::CPU_TYPE_ARM64 { 16384 } else { 4096 };
    for pair in app.segments.windows(2) {
        assert_eq!(pair[0].vmaddr + pair[0].vmsize, pair[1].vmaddr);
        assert_eq!(pair[0].fileoff + pair[0].filesize, pair[1].fileoff);
        assert!(
            pair[1].vmaddr % page == 0 && pair[1].fileoff % page == 0 && pair[1].filesize <= pair[1].vmsize
        );
    }
    let last = app.segments.last().unwrap();
    assert_eq!((last.name().unwrap(), last.fileoff + last.filesize), ("__LINKEDIT", bytes.len() as u64));

    let imports = |file: &MachO| -> Vec<_> {
        file.imports().unwrap().iter().map(|import| (import.name.to_owned(), import.address)).collect()
    };
    assert!(!imports(&app).is_empty() && imports(&app) == imports(&bare), "the loader's tables moved intact");
    assert_eq!(app.libs, ["self", "/usr/lib/libSystem.B.dylib"]);
    let code = |file: &MachO| {
        file.segments[1]
            .sections()
            .unwrap()
            .into_iter()
            .flat_map(|(_, data)| data.to_vec())
            .collect::<Vec<_>>()
    };
    let changed = code(&app).iter().zip(code(&bare)).filter(|(ours, theirs)| *ours != theirs).count();
    assert!(changed <= 17, "only the marker changes in __TEXT");
}

fn elf_is_static_and_small(flavour: Flavour) -> Attempt {
    let project = Project::new(HELLO);
    let app = project.build(flavour)?;
    let bytes = fs::read(&app).unwrap();
    let file = goblin::elf::Elf::parse(&bytes).unwrap();
    assert!(file.interpreter.is_none() && file.libraries.is_empty());
    assert!(!file.program_headers.iter().any(|segment| segment.is_write() && segment.is_executable()));
    assert!(bytes.ends_with(b"WO-END\n"), "the file ends in the trailer");
    assert!(bytes.len() <= 400_000, "hello takes {} bytes", bytes.len());
    Ok(())
}
