//! A body's locals, and which of them each name means at this point.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use wo_format::types::TypeId;
use wo_syntax::{Span, ast};

use crate::typed::{Local, LocalId, Mode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Receiver,
    Param(Mode),
    /// Any local that has no other role.
    Variable,
    /// Bound to `m[k]`: it is optional, and yet can be used untested.
    Lookup,
    /// Its type is T only because it starts as a narrowed `?T`.
    Narrowed,
}

pub struct Binding<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    pub span: Span,
    pub role: Role,
    /// See [`Local::is_alias`].
    pub is_alias: bool,
    /// For an alias, a loop variable or a payload binding, the local that it leads into, if that is known.
    pub owner: Option<LocalId>,
}

#[derive(Default)]
pub struct Scope<'a> {
    bindings: Vec<Binding<'a>>,
    visible: FxHashMap<&'a str, LocalId>,
    /// Each name in scope, oldest first, with what it meant before.
    hidden: Vec<(&'a str, Option<LocalId>)>,
}

impl<'a> Scope<'a> {
    pub fn declare(&mut self, name: ast::Name<'a>, ty: TypeId, role: Role) -> LocalId {
        let local = LocalId::new(self.bindings.len());
        self.bindings.push(Binding {
            name: name.text,
            ty,
            span: name.span,
            role,
            is_alias: false,
            owner: None,
        });
        self.hidden.push((name.text, self.visible.insert(name.text, local)));
        local
    }

    pub fn find(&self, name: &str) -> Option<LocalId> {
        self.visible.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.visible.keys().copied()
    }

    /// The last local of this name, which may have gone out of scope.
    pub fn last_named(&self, name: &str) -> Option<&Binding<'a>> {
        self.bindings.iter().rfind(|binding| binding.name == name)
    }

    /// The local that an alias leads into. Any other local is its own owner.
    pub fn owner(&self, local: LocalId) -> LocalId {
        self[local].owner.unwrap_or(local)
    }

    /// What to give [`Scope::leave`] at the end of a block that starts here.
    pub fn enter(&self) -> usize {
        self.hidden.len()
    }

    pub fn leave(&mut self, entered: usize) {
        for (name, before) in self.hidden.drain(entered..).rev() {
            match before {
                Some(local) => self.visible.insert(name, local),
                None => self.visible.remove(name),
            };
        }
    }

    pub fn count(&self) -> usize {
        self.bindings.len()
    }

    /// Forgets the latest locals, which are out of scope, so that their code can be checked again.
    pub fn truncate(&mut self, count: usize) {
        self.bindings.truncate(count);
    }

    pub fn into_locals(self) -> Vec<Local> {
        let local =
            |Binding { name, ty, span, is_alias, .. }| Local { name: Box::from(name), ty, span, is_alias };
        self.bindings.into_iter().map(local).collect()
    }
}

impl<'a> Index<LocalId> for Scope<'a> {
    type Output = Binding<'a>;

    fn index(&self, local: LocalId) -> &Binding<'a> {
        &self.bindings[local.index()]
    }
}

impl IndexMut<LocalId> for Scope<'_> {
    fn index_mut(&mut self, local: LocalId) -> &mut Self::Output {
        &mut self.bindings[local.index()]
    }
}
