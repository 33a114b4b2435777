//! The residual sites: borrows that conflict only if some indexes turn out to be equal.

use wo_check::typed::{Expr, ExprId};
use wo_format::types::TypeId;
use wo_ir::{BinaryOp, Op, Value};
use wo_ownership::{IndexValue, Site};

use super::Body;

impl Body<'_, '_> {
    pub(super) fn note_index(&mut self, site: Site, index: Value) {
        if !self.facts.checks.is_empty() {
            self.indexes.insert(site, index);
        }
    }

    /// Entries are told apart by their addresses, which stay put while anything points into the map.
    pub(super) fn note_address(&mut self, site: Site, address: Value) {
        if !self.facts.checks.is_empty() {
            let number = self.ir.cast(address, TypeId::INT);
            self.indexes.insert(site, number);
        }
    }

    pub(super) fn check_arguments(&mut self, args: &[&Expr]) {
        for arg in args.iter().filter(|arg| self.facts.checks.contains_key(&arg.id)) {
            self.at(arg.span);
            self.check_residual(arg.id);
        }
    }

    /// Traps BORROW if a written place has turned out to be one that is borrowed.
    pub(super) fn check_residual(&mut self, written: ExprId) {
        for check in self.facts.checks.get(&written).into_iter().flatten() {
            let pairs: Vec<[Value; 2]> =
                check.iter().map(|pair| pair.map(|index| self.index_value(index))).collect();
            self.conflict_if_equal(&pairs);
        }
    }

    fn index_value(&mut self, index: IndexValue) -> Value {
        match index {
            IndexValue::Fresh(site) => self.indexes[&site],
            IndexValue::Captured(alias, site) => self.read(self.captures[&(alias, site)]),
        }
    }

    pub(super) fn conflict_if_equal(&mut self, pairs: &[[Value; 2]]) {
        let mut all = None;
        for &[left, right] in pairs {
            let equal = self.ir.test(BinaryOp::Eq, left, right);
            all = Some(all.map_or(equal, |all| self.ir.test(BinaryOp::And, all, equal)));
        }
        let meets = all.unwrap_or_else(|| self.ir.function.bool(true));
        self.ir.effect(Op::Conflict(meets));
    }
}
