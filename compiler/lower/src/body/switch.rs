//! `switch`.

use wo_check::typed::{Arm, Label, LocalId, Switch};
use wo_format::layout;
use wo_format::types::{Type, TypeId};
use wo_ir::{BlockId, FieldId, Place, Terminator, UnaryOp, Value};
use wo_ownership::{Role, shape};

use super::Body;
use super::hold::Hold;
use super::slot::Slot;

/// The subject of a `switch` whose arms bind payloads.
#[derive(Clone, Copy)]
struct Subject {
    word: Value,
    ty: TypeId,
    /// Its unnamed alias, unless it has been taken.
    alias: Option<LocalId>,
}

impl<'a> Body<'_, 'a> {
    pub(super) fn switch(&mut self, switch: &'a Switch, ty: TypeId) -> Value {
        let subject = &switch.subject;
        let binds = switch.arms.iter().any(|arm| !arm.bindings.is_empty());
        let takes = switch.takes && shape::moves(self.types, subject);
        let alias = (binds && !switch.takes).then(|| self.unnamed_alias(subject));
        let mark = self.mark();
        let word = if takes || binds {
            self.subject_word(subject, alias)
        } else {
            self.operand(subject, Hold::Brief)
        };
        if takes {
            self.hold(word);
        }

        let (mut entrances, default) = self.choose_arm(switch, word);

        // The subject is done with as soon as an arm has been chosen, and has taken what it binds.
        let mut leave_subject = |block: BlockId| {
            self.ir.enter(block);
            self.unwind(mark);
            self.ir.block
        };
        let default = switch.default.as_ref().map(|body| (leave_subject(default), body));
        for (arm, blocks) in switch.arms.iter().zip(&mut entrances) {
            if arm.bindings.is_empty() {
                blocks[0] = leave_subject(blocks[0]);
            }
        }
        self.forget(mark);

        let join = self.ir.join(ty);
        for (arm, blocks) in switch.arms.iter().zip(entrances).filter(|(arm, _)| !arm.labels.is_empty()) {
            let value = self.scoped(|this| {
                this.ir.enter(blocks[0]);
                if !arm.bindings.is_empty() {
                    this.bind_payload(arm, &blocks, Subject { word, ty: subject.ty, alias });
                }
                this.block_value(&arm.body, ty)
            });
            self.ir.arrive(join, value);
        }
        if let Some((block, body)) = default {
            self.ir.enter(block);
            let value = self.scoped(|this| this.block_value(body, ty));
            self.ir.arrive(join, value);
        }
        self.ir.resume(join)
    }

    /// Ends the block by going to an arm. Gives the ways into each, and that into the `default`.
    fn choose_arm(&mut self, switch: &Switch, word: Value) -> (Vec<Vec<BlockId>>, BlockId) {
        let mut cases = Vec::new();
        let mut entrances = Vec::new();
        for arm in &switch.arms {
            // Each label of an arm that binds has its own way in, since its payload is its own.
            let count = if arm.bindings.is_empty() { 1 } else { arm.labels.len() };
            let blocks: Vec<BlockId> = (0..count).map(|_| self.ir.new_block()).collect();
            cases.extend(arm.labels.iter().zip(blocks.iter().copied().cycle()));
            entrances.push(blocks);
        }
        // Without a `default` the arms cover everything, so the last label needs no test.
        let default = match switch.default {
            None if let Some((_, last)) = cases.pop() => last,
            _ => self.ir.new_block(),
        };
        self.dispatch(word, switch.subject.ty, &cases, default);
        (entrances, default)
    }

    /// Ends the block by going to the case that `word` matches.
    fn dispatch(&mut self, word: Value, ty: TypeId, cases: &[(&Label, BlockId)], default: BlockId) {
        let (mut numbered, mut long_texts) = (Vec::new(), Vec::new());
        for &(label, block) in cases {
            match label {
                Label::Int(number) => numbered.push((*number, block)),
                Label::Bool(truth) => numbered.push(((*truth).into(), block)),
                Label::Variant(variant) => numbered.push(((*variant).into(), block)),
                Label::Text(text) => match layout::short_text(text) {
                    Some(word) => numbered.push((word as i64, block)),
                    None => long_texts.push((text, block)),
                },
            }
        }
        let number = match self.types[ty] {
            Type::Bool => {
                let block_of =
                    |truth| numbered.iter().find(|case| case.0 == truth).map_or(default, |case| case.1);
                let (then, otherwise) = (block_of(1), block_of(0));
                let branch = Terminator::Branch { condition: word, then, otherwise };
                return self.ir.end(if then == otherwise { Terminator::jump(then) } else { branch });
            }
            Type::Int => word,
            Type::Union(union) if !self.types[union].is_bare() => {
                self.ir.unary(UnaryOp::Tag, word, TypeId::INT)
            }
            _ => self.ir.cast(word, TypeId::INT),
        };
        let unmatched = self.ir.new_block();
        self.ir.switch(number, numbered, unmatched);
        self.ir.enter(unmatched);
        for (text, block) in long_texts {
            let label = self.text(text);
            let differs = self.equality(false, ty, [word, label]);
            self.ir.guard(differs, block);
        }
        self.ir.goto(default);
    }

    /// Declares an arm's bindings. `blocks` are where each of its labels comes in.
    fn bind_payload(&mut self, arm: &Arm, blocks: &[BlockId], subject: Subject) {
        let facts = self.facts;
        let is_alias = |binding: LocalId| facts[binding].role == Role::Alias;
        // What each label passes on: a value to own, or the word or the address that an alias points at.
        let bound = self.ir.new_block();
        let mut parts = Vec::new();
        for &binding in &arm.bindings {
            let ty =
                if is_alias(binding) && facts[binding].by_slot { TypeId::ADDRESS } else { facts[binding].ty };
            let kind = if is_alias(binding) { wo_ir::ValueKind::View } else { self.ir.kind(ty) };
            parts.push(self.ir.function.add_parameter(bound, ty, kind));
        }
        for (label, &block) in arm.labels.iter().zip(blocks) {
            let &Label::Variant(variant) = label else { unreachable!("only a variant has a payload") };
            self.ir.enter(block);
            let part = |(index, &binding): (u32, &LocalId)| self.payload(subject, variant, index, binding);
            let passed = (0..).zip(&arm.bindings).map(part).collect();
            self.ir.end(Terminator::Jump(bound, passed));
        }

        self.ir.enter(bound);
        for (&binding, part) in arm.bindings.iter().zip(parts) {
            match subject.alias.filter(|_| is_alias(binding)) {
                Some(alias) => {
                    let variable = &facts[binding];
                    self.declare_alias(binding, None);
                    let slot = if variable.by_slot { Slot::at(part, variable.ty) } else { Slot::Word(part) };
                    self.point_into(binding, alias, slot);
                }
                None => self.declare(binding, part),
            }
        }
        match subject.alias {
            Some(alias) if let Some(keeper) = facts[alias].keeper => self.note_use(keeper),
            Some(_) => {}
            None => self.ir.discard(subject.word),
        }
    }

    fn payload(&mut self, subject: Subject, variant: u32, index: u32, binding: LocalId) -> Value {
        let variable = &self.facts[binding];
        let field = FieldId { owner: subject.ty, variant, index };
        let slot = Slot::Memory(Place::Field { object: subject.word, field }, variable.ty);
        match variable.role {
            Role::Alias if variable.by_slot => self.scoped(|this| this.address(slot)),
            Role::Alias => self.read(slot),
            _ if subject.alias.is_none() && self.types.needs_drop(variable.ty) => self.take(slot),
            _ => {
                let word = self.read(slot);
                self.ir.copy(word, variable.ty)
            }
        }
    }
}
