//! The builtins and library members that a program can name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use wo_format::builtins::Builtin;

/// The overloads of each name, by module. A builtin's module is `""`.
static MEMBERS: LazyLock<FxHashMap<&str, FxHashMap<&str, Vec<Builtin>>>> = LazyLock::new(|| {
    let mut members = FxHashMap::<_, FxHashMap<_, Vec<_>>>::default();
    for &builtin in Builtin::ALL.iter().filter(|builtin| !builtin.path().starts_with('$')) {
        let (module, name) = builtin.path().split_once('.').unwrap_or(("", builtin.path()));
        members.entry(module).or_default().entry(name).or_default().push(builtin);
    }
    members
});

pub fn overloads(module: &str, name: &str) -> Option<&'static [Builtin]> {
    MEMBERS.get(module)?.get(name).map(Vec::as_slice)
}

pub fn constant(module: &str, name: &str) -> Option<f64> {
    ((module, name) == ("math", "PI")).then_some(std::f64::consts::PI)
}

pub fn members(module: &str) -> impl Iterator<Item = &'static str> {
    MEMBERS.get(module).into_iter().flat_map(|members| members.keys().copied())
}

/// In alphabetical order.
pub fn modules() -> &'static [&'static str] {
    static MODULES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut modules: Vec<_> = MEMBERS.keys().copied().filter(|module| !module.is_empty()).collect();
        modules.sort_unstable();
        modules
    });
    &MODULES
}

pub fn module(name: &str) -> Option<&'static str> {
    modules().iter().copied().find(|module| *module == name)
}
