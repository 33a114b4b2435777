//! The builtins that a program can reach, so that a build can say what its target lacks.

use std::collections::BTreeMap;

use wo_syntax::Span;

use crate::typed::{Builtin, Callee, ExprKind, FunctionId, Node, Program};

/// Each builtin and library member that a call reachable from `main` or a test names, with its first such call.
/// Without either, every function counts.
pub fn reachable_builtins(program: &Program) -> Vec<(Builtin, Span)> {
    let mut open: Vec<FunctionId> = program.main.iter().chain(&program.tests).copied().collect();
    if open.is_empty() {
        open.extend((0..program.functions.len()).map(FunctionId::new));
    }
    let mut seen = vec![false; program.functions.len()];
    let mut seen_methods = rustc_hash::FxHashSet::default();
    let mut builtins = BTreeMap::new();
    while let Some(function) = open.pop() {
        if std::mem::replace(&mut seen[function.index()], true) {
            continue;
        }
        Node::Block(&program[function].body).for_each_expr(&mut |expr| {
            let ExprKind::Call { callee, .. } = expr.kind else { return };
            match callee {
                Callee::Function(function) | Callee::SortBy { less: function } => open.push(function),
                Callee::Interface { interface, method } => {
                    if seen_methods.insert(callee) {
                        open.extend(program.implementations(interface, method));
                    }
                }
                Callee::Builtin(builtin) => {
                    if builtin == Builtin::JsonDecode && !builtins.contains_key(&builtin) {
                        open.extend(program.defaults.values());
                    }
                    let first = builtins.entry(builtin).or_insert(expr.span);
                    *first = expr.span.min(*first);
                }
            }
        });
    }
    builtins.into_iter().collect()
}
