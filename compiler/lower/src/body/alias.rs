//! Aliases. One is a view of its target's word, or the address of its place if that may be replaced.

use wo_check::typed::{Expr, ExprKind, LocalId};
use wo_format::types::TypeId;
use wo_ir::{BlockId, ClaimMode, Place, Value, ValueKind};
use wo_ownership::{Role, Site, shape};

use super::Body;
use super::claim::Protection;
use super::hold::Hold;
use super::place::{Guard, Path, Root};
use super::slot::Slot;

/// What an alias remembers for an index that is not on its way. No element has it, and no entry's address is it.
const NO_INDEX: i64 = i64::MIN;

impl<'a> Body<'_, 'a> {
    /// `let alias = value`.
    pub(super) fn bind(&mut self, alias: LocalId, value: &'a Expr) {
        self.prepare(alias, value);
        self.point(alias, value);
    }

    /// `alias = value`.
    pub(super) fn repoint(&mut self, alias: LocalId, value: &'a Expr) {
        self.reserve(alias, value);
        self.point(alias, value);
    }

    /// Points the alias that the ownership pass has set aside for this expression.
    pub(super) fn unnamed_alias(&mut self, value: &'a Expr) -> LocalId {
        let alias = self.facts.unnamed[&value.id];
        if self.slots[alias.index()].is_none() {
            self.prepare(alias, value);
        }
        self.point(alias, value);
        alias
    }

    fn prepare(&mut self, alias: LocalId, value: &'a Expr) {
        self.reserve(alias, value);
        self.declare_alias(alias, Some(value));
    }

    /// Makes room in the current scope for the temporaries that an alias may come to point into. That is done first,
    /// because only some operands of a `??` will be evaluated.
    fn reserve(&mut self, alias: LocalId, value: &'a Expr) {
        for operand in shape::alternatives(self.types, value).unwrap_or(std::slice::from_ref(value)) {
            let (mut root, mut ty) = (operand, operand.ty);
            if shape::moves(self.types, operand) {
                root = shape::unconverted(self.types, operand);
                while let Some((container, _)) = shape::container(root) {
                    root = shape::unconverted(self.types, container);
                    ty = root.ty;
                }
            }
            match root.kind {
                ExprKind::Nil => {}
                ExprKind::Local(_) if shape::moves(self.types, operand) => {}
                _ if shape::alternatives(self.types, root).is_some() => {
                    self.prepare(self.facts.unnamed[&root.id], root)
                }
                _ => {
                    let nil = self.ir.nil();
                    let slot = self.new_slot(ty, nil, self.facts[alias].by_slot);
                    self.reserved.insert(root.id, slot);
                }
            }
        }
    }

    /// Brings an alias into scope, pointing at nothing. `first` is what it will be pointed at, if that is an expression.
    pub(super) fn declare_alias(&mut self, alias: LocalId, first: Option<&Expr>) {
        let variable = &self.facts[alias];
        let ty = if variable.by_slot { TypeId::ADDRESS } else { variable.ty };
        let (zero, nil) = (self.ir.int(0), self.ir.nil());
        self.slots[alias.index()] = Some(if variable.changes_in_try {
            // A cell would own any other type.
            self.new_slot(TypeId::INT, zero, true)
        } else {
            Slot::Variable(self.ir.variable(ty, ValueKind::View, nil), ty)
        });
        for &site in &variable.captures {
            let slot = self.new_slot(TypeId::INT, zero, variable.changes_in_try);
            self.captures.insert((alias, site), slot);
        }
        if variable.keeper == Some(alias) {
            self.declare_keeper(alias, first);
        }
    }

    /// The slot that an alias stands for.
    pub(super) fn alias_slot(&mut self, alias: LocalId) -> Slot {
        let variable = &self.facts[alias];
        let mut word = self.read(self.slot(alias));
        if variable.changes_in_try {
            word = self.ir.cast(word, if variable.by_slot { TypeId::ADDRESS } else { variable.ty });
        }
        if variable.by_slot { Slot::Maybe(word, variable.ty) } else { Slot::Word(word) }
    }

    fn point(&mut self, alias: LocalId, value: &'a Expr) {
        let Some(operands) = shape::alternatives(self.types, value) else {
            return self.point_at(alias, value, None);
        };
        let join = self.ir.new_block();
        for (position, operand) in operands.iter().enumerate() {
            let absent = self.ir.new_block();
            self.point_at(alias, operand, (position + 1 < operands.len()).then_some(absent));
            self.ir.terminate(wo_ir::Terminator::jump(join), absent);
        }
        self.ir.enter(join);
    }

    /// If the place holds nil and there is an `absent`, control goes there and the alias stays as it was.
    fn point_at(&mut self, alias: LocalId, place: &'a Expr, absent: Option<BlockId>) {
        let mark = self.mark();
        self.scoped(|this| {
            let path = this.aliased_path(alias, place);
            let source = match path.root {
                Root::Variable(root) if path.crossing.is_none() && this.facts[root].role == Role::Alias => {
                    Some(root)
                }
                _ => None,
            };
            let mut protection = Protection::Inherited(source.and_then(|source| this.facts[source].keeper));
            let mut slot = this.approach(&path, Guard::Write);
            if let (Some(_), Slot::Memory(field @ Place::Field { object, field: id }, ty)) =
                (path.crossing, slot)
            {
                let variable = &this.facts[alias];
                let is_written = this.facts.exclusive.contains(&place.id) || variable.by_slot;
                // The object needs a count unless a variable is sure to hold one for as long as the claim lasts.
                let is_outlived = !variable.changes && variable.family.is_none() && this.is_kept_alive(&path);
                let object = if is_outlived { this.ir.nil() } else { this.ir.copy(object, id.owner) };
                this.pend(object);
                let access =
                    this.begin(field, if is_written { ClaimMode::Exclusive } else { ClaimMode::Shared });
                slot = Slot::Open(this.pend(access), ty);
                protection = Protection::Claimed { access, object, field: id.index };
            }
            let mut slot = this.descend(&path, slot);
            if let Some(absent) = absent {
                let word = this.read(slot);
                let is_present = this.ir.is_present(word);
                this.guard_or_unwind(is_present, mark, absent);
                slot = if this.facts[alias].by_slot { slot } else { Slot::Word(word) };
            }
            this.settle_on(alias, slot, source, |site| path.chooses(site));
            this.protect(alias, protection);
        });
    }

    fn aliased_path(&mut self, alias: LocalId, place: &'a Expr) -> Path<'a> {
        match place.kind {
            ExprKind::Nil => {
                let nil = self.ir.nil();
                let slot =
                    if self.facts[alias].by_slot { Slot::Maybe(nil, place.ty) } else { Slot::Word(nil) };
                Path::bare(Root::Temporary(slot))
            }
            _ if shape::moves(self.types, place) => self.path(place, Hold::Brief),
            // A `@gc` reference is copied into a temporary.
            _ => Path::bare(self.temporary(place)),
        }
    }

    /// Brings a loop variable or a payload binding into scope, as an alias of a part of `subject`.
    pub(super) fn point_into(&mut self, alias: LocalId, subject: LocalId, part: Slot) {
        self.scoped(|this| this.settle_on(alias, part, Some(subject), |site| site == Site::Turn(alias)));
        self.protect(alias, Protection::Inherited(self.facts[subject].keeper));
    }

    /// Stores where an alias points, and the indexes that it has to remember: those it `chose`, and those of `source`.
    fn settle_on(
        &mut self,
        alias: LocalId,
        target: Slot,
        source: Option<LocalId>,
        chose: impl Fn(Site) -> bool,
    ) {
        let variable = &self.facts[alias];
        let word: Value = if variable.by_slot { self.address(target) } else { self.read(target) };
        match self.slot(alias) {
            Slot::Variable(held, _) => self.ir.set(held, word),
            cell => {
                let number = self.ir.cast(word, TypeId::INT);
                self.store(cell, number);
            }
        }
        for &site in &variable.captures {
            let index = match source.and_then(|source| self.captures.get(&(source, site))) {
                _ if chose(site) => self.indexes[&site],
                Some(&inherited) => self.read(inherited),
                None => self.ir.int(NO_INDEX),
            };
            self.store(self.captures[&(alias, site)], index);
        }
    }
}
