//! `woc inspect`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Map, Value, json};
use wo_format::image::{self, Image};
use wo_format::payload::{Asset, Attachment, Damage, PartKind, Payload, Program, sha256};
use wo_packager::{Artifact, HashingWriter, hex};

use crate::failure::Outcome;
use crate::packaging::Built;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// An app for any target, or a `.wob`
    file: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// In the order in which people are shown them.
type Facts = Vec<(&'static str, Value)>;

pub fn run(args: Args) -> Outcome {
    let built = Built::read(&args.file)?;
    let verified = built.verify()?;
    let mut facts = vec![("file", json!(args.file.to_string_lossy()))];
    if let Some((bytes, image)) = &verified.image {
        facts.extend(about_program(image));
        if verified.executable.is_none() {
            facts.extend(about_file("image", bytes.len(), hex(&sha256(bytes))));
        }
    }
    if let Some((artifact, payload)) = &verified.executable {
        facts.extend(about_executable(artifact, payload).map_err(|damage| artifact.damaged(&damage))?);
    }
    report::print(if args.json { as_json(facts) } else { as_text(&facts) })?;
    Ok(ExitCode::SUCCESS)
}

fn about_program(image: &Image) -> Facts {
    let description = &image.description;
    let modules: BTreeSet<&str> =
        description.builtins.iter().filter_map(|builtin| Some(builtin.path().split_once('.')?.0)).collect();
    vec![
        ("name", json!(description.name)),
        ("version", json!(description.version)),
        ("modules", json!(modules)),
        ("image_version", json!(image::VERSION)),
    ]
}

fn about_file(kind: &str, size: usize, hash: String) -> Facts {
    vec![("kind", json!(kind)), ("size", json!(size)), ("sha256", json!(hash))]
}

fn about_executable(artifact: &Artifact, payload: &Payload) -> Result<Facts, Damage> {
    let marker = &artifact.marker;
    let kind = if marker.program == Program::Runtime { "app" } else { "compiler" };
    let engine = if payload.part(PartKind::Native).is_some() { "native" } else { "bytecode" };
    let range = artifact.payload_range();
    let parts = payload.parts().map(|part| {
        let offset = range.start + part.offset;
        json!({ "name": part.kind.name(), "offset": offset, "size": part.size(), "sha256": hex(part.hash) })
    });
    let assets = payload.assets()?.all().iter().map(about_asset).collect::<Result<_, _>>()?;

    let mut facts = about_file(kind, artifact.file_size(), hex(&artifact.file_hash()));
    facts.extend([
        ("target", json!(marker.target.name())),
        ("engine", json!(payload.part(PartKind::Image).map(|_| engine))),
        ("layout", json!(if marker.attachment == Attachment::Appended { "append" } else { "section" })),
        ("runtime_version", json!(marker.release())),
        ("abi_fingerprint", json!(format!("{:016x}", marker.abi_fingerprint))),
        ("payload_version", json!(marker.format_version)),
        ("payload_offset", json!(range.start)),
        ("payload_size", json!(range.len())),
        ("parts", parts.collect()),
        ("assets", assets),
    ]);
    Ok(facts)
}

/// The hash shown is that of the contents, which is what `sha256sum` gives for the original.
fn about_asset(asset: &Asset) -> Result<Value, Damage> {
    let mut hasher = HashingWriter::new(io::sink());
    asset.read(&mut |block| drop(hasher.write_all(block)))?;
    let hash = hex(&hasher.finish().1);
    Ok(json!({ "name": asset.name, "size": asset.size, "stored_size": asset.stored_size(), "sha256": hash }))
}

fn as_json(facts: Facts) -> String {
    let object: Map<_, _> = facts.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    format!("{:#}\n", Value::Object(object))
}

fn as_text(facts: &Facts) -> String {
    let mut text = String::new();
    for (key, value) in facts {
        let key = key.replace('_', " ");
        match value.as_array().filter(|rows| rows.iter().any(Value::is_object)) {
            Some(rows) => {
                text += &format!("{key}\n");
                for row in rows {
                    text += &format!(
                        "  {}  {:>10}  {}\n",
                        plain(&row["sha256"]),
                        plain(&row["size"]),
                        plain(&row["name"])
                    );
                }
            }
            None => text += &format!("{key:<17}{}\n", plain(value)),
        }
    }
    text
}

/// Names come from the file, so what a terminal would act on is escaped.
fn plain(value: &Value) -> String {
    let text = match value {
        Value::String(text) if text.contains(char::is_control) => text.escape_debug().to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    if text.is_empty() { "none".into() } else { text }
}
