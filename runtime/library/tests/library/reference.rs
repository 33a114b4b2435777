//! Keeps the tables of `docs/library.md` in step with the builtin table. `UPDATE_DOCS=1` rewrites them.

use std::fs;
use std::path::Path;

use wo_format::builtins::{Builtin, Effect, Pattern};
use wo_format::types::TypeId;

const OPENING: &str = "<!-- generated: ";
const CLOSING: &str = "<!-- end -->";

/// A module's name, or the kind of value that a free function is about.
fn section(builtin: Builtin) -> &'static str {
    if let Some((module, _)) = builtin.path().split_once('.') {
        return module;
    }
    let signature = builtin.signature();
    let takes = |pattern: Pattern| signature.parameters.first().is_some_and(|first| first.ty == pattern);
    let involves = |ty| {
        let exact = Pattern::Exact(ty);
        takes(exact.clone())
            || signature.result == Pattern::Optional(exact.clone().into())
            || signature.result == exact
    };
    match builtin {
        _ if builtin.effect() == Effect::World || involves(TypeId::NEVER) => "program",
        Builtin::Filled => "multis",
        Builtin::CharOf | Builtin::Join => "text",
        Builtin::ParseInt | Builtin::ParseFloat => "numbers",
        _ if takes(Pattern::Any) => "values",
        _ if takes(Pattern::List(Pattern::Any.into())) => "multis",
        _ if takes(Pattern::Map) => "maps",
        _ if involves(TypeId::BYTES) => "bytes",
        _ if takes(Pattern::Exact(TypeId::TEXT)) => "text",
        _ => "numbers",
    }
}

fn public_builtins() -> impl Iterator<Item = Builtin> {
    Builtin::ALL.iter().copied().filter(|builtin| !builtin.path().starts_with('$'))
}

fn table(name: &str) -> String {
    let mut builtins: Vec<Builtin> = public_builtins().filter(|&builtin| section(builtin) == name).collect();
    builtins.sort_by_key(|builtin| builtin.path());
    let row = |builtin: Builtin| format!("| `{}` | {} |\n", builtin.declaration(), builtin.documentation());
    format!("| Signature | Meaning |\n|---|---|\n{}", builtins.into_iter().map(row).collect::<String>())
}

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/library.md");
    let page = fs::read_to_string(&path).unwrap();
    let mut parts = page.split(OPENING);
    let mut current = parts.next().unwrap().to_owned();
    for part in parts {
        let (name, prose) = (part.split_once(' ').unwrap().0, part.split_once(CLOSING).unwrap().1);
        current += &format!("{OPENING}{name} -->\n{}\n{CLOSING}{prose}", table(name));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &current).unwrap();
    } else {
        assert!(page == current, "docs/library.md is out of date: run this test with UPDATE_DOCS=1");
    }
    for builtin in public_builtins() {
        assert!(current.contains(builtin.declaration()), "the page has no `{}` section", section(builtin));
    }
}
