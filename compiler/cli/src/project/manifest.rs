//! `wo.toml`.

use std::ops::Range;
use std::path::Path;

use semver::{Version, VersionReq};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use wo_syntax::diagnostic::nearest;
use wo_syntax::{Sources, Span};

use super::encoding;
use super::names::check_name;
use crate::failure::{Failure, Outcome};

#[derive(Debug, Default, PartialEq)]
pub struct Manifest {
    pub name: Option<String>,
    pub version: Option<String>,
    pub description: Option<String>,
    pub assets: Vec<String>,
    /// Patterns as in `.gitignore`, for sources and assets alike.
    pub exclude: Vec<String>,
    /// Each is a target's name, its Rust triple, `host` or `all`.
    pub targets: Vec<String>,
    pub windows: Windows,
}

#[derive(Debug, Default, PartialEq)]
pub struct Windows {
    pub icon: Option<String>,
    pub company: Option<String>,
    pub copyright: Option<String>,
    pub console: Option<bool>,
}

type Value<'t> = Spanned<DeValue<'t>>;

/// Stores a key's value, or says what is wrong with it.
type Setter = fn(&mut Manifest, &Value) -> Result<(), String>;

/// Every key, after its table.
const KEYS: [(&str, &str, Setter); 11] = [
    ("", "name", |it, value| text(value).and_then(|name| check_name(it.name.insert(name)))),
    ("", "version", |it, value| text(value).map(|version| it.version = Some(version))),
    ("", "description", |it, value| text(value).map(|description| it.description = Some(description))),
    ("runtime", "wo", |_, value| check_requirement(&text(value)?)),
    ("build", "assets", |it, value| texts(value).map(|assets| it.assets = assets)),
    ("build", "exclude", |it, value| texts(value).map(|exclude| it.exclude = exclude)),
    ("build", "targets", |it, value| {
        texts(value).and_then(check_targets).map(|targets| it.targets = targets)
    }),
    ("windows", "icon", |it, value| text(value).map(|icon| it.windows.icon = Some(icon))),
    ("windows", "company", |it, value| text(value).map(|company| it.windows.company = Some(company))),
    ("windows", "copyright", |it, value| text(value).map(|copyright| it.windows.copyright = Some(copyright))),
    ("windows", "console", |it, value| boolean(value).map(|console| it.windows.console = Some(console))),
];

impl Manifest {
    pub const FILE_NAME: &str = "wo.toml";

    /// `path` is only for messages.
    pub fn parse(path: &Path, bytes: Vec<u8>) -> Outcome<Manifest> {
        let path = path.trim_prefix(".").display().to_string();
        let text = encoding::decode(bytes)
            .map_err(|fault| Failure::new(format!("{path}: {}", fault.message)).help(encoding::HELP))?;
        let mut sources = Sources::default();
        let file = sources.add(path, text);
        let fault_at = |range: Range<usize>, message: String| {
            Failure::new(format!("{}: {message}", sources.location(Span::new(file, range))))
        };
        let document = DeTable::parse(&sources[file].text).map_err(|error| {
            let (range, source) = (error.span().unwrap_or_default(), &sources[file]);
            // Escaped, so that a character that cannot be seen shows.
            let line = source.text[source.line_range(source.line(range.start as u32))].chars();
            let line: String = line
                .take(100)
                .map(|it| if it.is_ascii_graphic() { it.into() } else { it.escape_debug().to_string() })
                .collect();
            fault_at(range, format!("this is not valid TOML: {}", error.message()))
                .help(format!("the line reads: {line}"))
        })?;
        let mut manifest = Manifest::default();
        manifest.read_table("", document.get_ref(), &fault_at)?;
        Ok(manifest)
    }

    fn read_table(
        &mut self,
        name: &str,
        table: &DeTable,
        fault_at: &dyn Fn(Range<usize>, String) -> Failure,
    ) -> Outcome<()> {
        for (key, value) in table {
            let word: &str = key.get_ref();
            if let Some((.., set)) = KEYS.iter().find(|known| (known.0, known.1) == (name, word)) {
                set(self, value).map_err(|fault| fault_at(value.span(), format!("`{word}` {fault}")))?;
            } else if name.is_empty() && !word.is_empty() && KEYS.iter().any(|known| known.0 == word) {
                let DeValue::Table(inner) = value.get_ref() else {
                    return Err(fault_at(
                        value.span(),
                        format!("`{word}` must be a table: write `[{word}]` on a line of its own"),
                    ));
                };
                self.read_table(word, inner, fault_at)?;
            } else {
                return Err(fault_at(key.span(), format!("unknown key `{word}`")).help(advice(name, word)));
            }
        }
        Ok(())
    }
}

/// What to write instead of an unknown key.
fn advice(table: &str, unknown: &str) -> String {
    match KEYS.iter().find(|known| known.1 == unknown) {
        Some(("", ..)) => return format!("`{unknown}` belongs at the top, before any `[table]`"),
        Some((home, ..)) => return format!("`{unknown}` belongs under `[{home}]`"),
        None => {}
    }
    let visible = KEYS.iter().filter(|known| known.0 == table || table.is_empty());
    let mut keys: Vec<&str> = visible.map(|known| if known.0 == table { known.1 } else { known.0 }).collect();
    keys.dedup();
    match nearest(unknown, keys.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the keys here are `{}`", keys.join("`, `")),
    }
}

fn text(value: &Value) -> Result<String, String> {
    value.get_ref().as_str().map(str::to_owned).ok_or_else(|| "must be text between quotes".to_owned())
}

fn boolean(value: &Value) -> Result<bool, String> {
    value.get_ref().as_bool().ok_or_else(|| "must be `true` or `false`, without quotes".to_owned())
}

/// A list of texts, or a single one.
fn texts(value: &Value) -> Result<Vec<String>, String> {
    let elements = value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| &array[..]);
    let texts = elements.iter().map(text).collect::<Result<_, _>>();
    texts.map_err(|_| r#"must be a list of texts, such as `["a", "b"]`"#.to_owned())
}

fn check_requirement(requirement: &str) -> Result<(), String> {
    let ours = env!("CARGO_PKG_VERSION");
    let wanted = VersionReq::parse(requirement)
        .map_err(|error| format!("must be a requirement such as \">= 0.1\": {error}"))?;
    if Version::parse(ours).is_ok_and(|ours| wanted.matches(&ours)) {
        return Ok(());
    }
    Err(format!("asks for version {requirement}, and this woc is {ours}"))
}

fn check_targets(targets: Vec<String>) -> Result<Vec<String>, String> {
    let is_known = |name: &str| name == "all" || name == "host" || wo_format::Target::parse(name).is_some();
    let Some(unknown) = targets.iter().find(|name| !is_known(name)) else { return Ok(targets) };
    let names = wo_format::Target::ALL.map(wo_format::Target::name);
    Err(format!("names the unknown target `{unknown}`; the targets are {}", names.join(", ")))
}
