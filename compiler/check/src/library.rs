//! The builtins and library members that a program can name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use wo_format::builtins::Builtin;

/// The overloads of each module and name. A builtin's module is `""`.
static MEMBERS: LazyLock<FxHashMap<(&str, &str), Vec<Builtin>>> = LazyLock::new(|| {
    let mut members: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &builtin in Builtin::ALL.iter().filter(|builtin| !builtin.path().starts_with('$')) {
        members.entry(module_and_name(builtin)).or_default().push(builtin);
    }
    members
});

fn module_and_name(builtin: Builtin) -> (&'static str, &'static str) {
    builtin.path().split_once('.').unwrap_or(("", builtin.path()))
}

pub fn overloads(module: &str, name: &str) -> Option<&'static [Builtin]> {
    let members: &FxHashMap<(&str, &str), _> = &MEMBERS;
    let first = *members.get(&(module, name))?.first()?;
    Some(&MEMBERS[&module_and_name(first)])
}

pub fn constant(module: &str, name: &str) -> Option<f64> {
    ((module, name) == ("math", "PI")).then_some(std::f64::consts::PI)
}

pub fn members(module: &str) -> impl Iterator<Item = &'static str> {
    MEMBERS.keys().filter(move |(owner, _)| *owner == module).map(|&(_, name)| name)
}

/// In alphabetical order.
pub fn modules() -> &'static [&'static str] {
    static MODULES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut modules: Vec<_> = MEMBERS.keys().map(|&(module, _)| module).collect();
        modules.retain(|module| !module.is_empty());
        modules.sort_unstable();
        modules.dedup();
        modules
    });
    &MODULES
}

pub fn module(name: &str) -> Option<&'static str> {
    modules().iter().copied().find(|module| *module == name)
}
