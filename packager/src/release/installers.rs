//! `install.sh` and `install.ps1`. Each is a fixed script, with one block that describes the release.
//!
//! Whatever a user wrote reaches that block only through the language's `quote`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use wo_format::{Os, Target};

use super::Product;
use crate::manifest::Listed;

const PLACEHOLDER: &str = "# woc describes the release here.";

pub fn write(product: &Product, artifacts: &[Listed]) -> [(&'static str, String); 2] {
    let native = artifacts.iter().filter_map(|it| Some((it.target.filter(|it| it.os() != Os::Wasi)?, it)));
    let archives: Vec<_> = native.collect();
    let fill = |template: &str, lines: Vec<String>| template.replacen(PLACEHOLDER, &lines.join("\n  "), 1);
    [
        ("install.sh", fill(include_str!("install.sh"), shell_settings(product, &archives))),
        ("install.ps1", fill(include_str!("install.ps1"), powershell_settings(product, &archives))),
    ]
}

fn shell_settings(product: &Product, archives: &[(Target, &Listed)]) -> Vec<String> {
    let quote = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    let prefix = variable_prefix(product.name);
    let calls = product.programs.iter().map(|program| format!("\"$1\" {};", quote(program)));
    let rows = archives.iter().map(|(target, archive)| {
        format!("\n{target} {} {} {}", archive.sha256, archive.name, product.folder(target.name()))
    });
    vec![
        format!("TITLE={}", quote(&title(product))),
        format!("BASE_URL={}", quote(product.base_url.unwrap_or_default())),
        format!("VARIABLES={prefix}"),
        format!("MIRROR=${{{prefix}_DOWNLOAD_URL:-}}"),
        format!("CHOSEN_DIRECTORY=${{{prefix}_INSTALL_DIR:-}}"),
        format!("ARCHIVES={}", quote(&rows.collect::<String>())),
        format!("for_each_program() {{ {} }}", calls.collect::<Vec<_>>().join(" ")),
    ]
}

fn powershell_settings(product: &Product, archives: &[(Target, &Listed)]) -> Vec<String> {
    let quote = powershell_quote;
    let programs: Vec<_> = product.programs.iter().map(|program| quote(program)).collect();
    let mut lines = vec![
        format!("$Name = {}", quote(product.name)),
        format!("$Title = {}", quote(&title(product))),
        format!("$PinnedUrl = {}", quote(product.base_url.unwrap_or_default())),
        format!("$Variables = {}", quote(&variable_prefix(product.name))),
        format!("$Programs = @({})", programs.join(", ")),
        "$Archives = @{}".to_owned(),
    ];
    lines.extend(archives.iter().map(|(target, Listed { name, sha256, .. })| {
        let folder = product.folder(target.name());
        format!("$Archives['{target}'] = @{{ File = '{name}'; Folder = '{folder}'; Sha256 = '{sha256}' }}")
    }));
    lines
}

/// The script stays ASCII: Windows PowerShell guesses a file's encoding, and takes curly quotes for quotes.
fn powershell_quote(text: &str) -> String {
    if text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    format!("[Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('{}'))", STANDARD.encode(text))
}

fn title(product: &Product) -> String {
    product.version.map_or_else(|| product.name.to_owned(), |version| format!("{} {version}", product.name))
}

/// `MY_APP` for `my-app`: how the names of the installers' environment variables start.
fn variable_prefix(name: &str) -> String {
    let prefix = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_").to_ascii_uppercase();
    if prefix.starts_with(|first: char| first.is_ascii_digit()) { format!("_{prefix}") } else { prefix }
}
