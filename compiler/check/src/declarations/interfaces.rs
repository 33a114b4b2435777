//! Which classes satisfy an interface, and which of them the program converts to it.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use wo_format::types::{InterfaceId, Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::{Declarations, Signature};
use crate::typed::{Implementation, InterfaceMethod, MethodTable};
use crate::wording::listed;

pub struct InterfaceDecl<'a> {
    methods: Vec<Rc<Signature<'a>>>,
    /// The classes that are converted to it.
    classes: Vec<TypeId>,
    /// The interfaces that it is converted to.
    converted_to: Vec<InterfaceId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conformance {
    Unsatisfied,
    Satisfied,
    Converted,
}

impl<'a> Declarations<'a> {
    pub(super) fn define_interface(
        &mut self,
        ty: TypeId,
        syntax: &ast::Interface<'a>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        self.name_members(ty, syntax.methods.iter().map(|method| method.name), diagnostics);
        let methods =
            syntax.methods.iter().map(|method| self.resolve_signature(method, Some(ty), diagnostics));
        let methods = methods.collect();
        self.interfaces.push(InterfaceDecl { methods, classes: Vec::new(), converted_to: Vec::new() });
    }

    /// Empty for any other type.
    pub fn interface_methods(&self, ty: TypeId) -> &[Rc<Signature<'a>>] {
        match self.types[ty] {
            Type::Interface(interface) => &self.interfaces[interface.index()].methods,
            _ => &[],
        }
    }

    /// A method that a value of this class or interface has.
    pub fn method_signature(&self, ty: TypeId, name: &'a str) -> Option<&Rc<Signature<'a>>> {
        match self.types[ty] {
            Type::Interface(_) => self.interface_methods(ty).get(*self.members.get(&(ty, name))? as usize),
            _ => self.instance_method(ty, name).map(|method| self.signature(method)),
        }
    }

    /// Whether it makes sense to ask if `ty` satisfies `interface`.
    pub fn could_satisfy(&self, ty: TypeId, interface: TypeId) -> bool {
        matches!(
            (self.types[ty], self.types[interface]),
            (Type::Class(_) | Type::Interface(_), Type::Interface(_))
        )
    }

    pub fn satisfies(&mut self, ty: TypeId, interface: TypeId) -> bool {
        if !self.could_satisfy(ty, interface) {
            return false;
        }
        if let Some(&known) = self.conformance.get(&(ty, interface)) {
            return known != Conformance::Unsatisfied;
        }
        let satisfied = self.unmet_methods(ty, interface).next().is_none();
        let conformance = if satisfied { Conformance::Satisfied } else { Conformance::Unsatisfied };
        self.conformance.insert((ty, interface), conformance);
        satisfied
    }

    fn unmet_methods(&self, ty: TypeId, interface: TypeId) -> impl Iterator<Item = &Rc<Signature<'a>>> {
        self.interface_methods(interface).iter().filter(move |wanted| {
            !self.method_signature(ty, wanted.name.text).is_some_and(|found| same_signature(found, wanted))
        })
    }

    /// Records that a value of `ty`, which satisfies `interface`, is held as one.
    pub fn note_conversion(&mut self, ty: TypeId, interface: TypeId) {
        let before = self.conformance.insert((ty, interface), Conformance::Converted);
        match (self.types[ty], self.types[interface]) {
            _ if before == Some(Conformance::Converted) => {}
            (Type::Interface(from), Type::Interface(to)) => {
                self.interfaces[from.index()].converted_to.push(to)
            }
            (_, Type::Interface(to)) => self.interfaces[to.index()].classes.push(ty),
            _ => {}
        }
    }

    pub fn unsatisfied(&self, ty: TypeId, interface: TypeId, span: Span) -> Diagnostic {
        let (name, interface_name) = (self.types.name(ty), self.types.name(interface));
        let unmet: Vec<_> = self.unmet_methods(ty, interface).collect();
        let names = listed(unmet.iter().map(|method| method.name.text), "or");
        let message =
            format!("`{name}` does not satisfy `{interface_name}`: it has no matching method {names}");
        let mut error = Diagnostic::new(Code::InterfaceUnsatisfied, span, message);
        for wanted in unmet.iter().take(3) {
            let declaration = self.sources.text(wanted.span);
            error = error.related(wanted.span, format!("`{interface_name}` asks for this"));
            error = match self.methods.get((ty, wanted.name.text)).map(|method| self.signature(method)) {
                Some(found) if found.has_self => error
                    .related(found.span, format!("`{name}` has this"))
                    .help(format!("declare it as `{declaration}`")),
                Some(found) => error.related(found.span, "this one is `static`"),
                None => error.help(format!("add `{declaration}` to `{name}`")),
            };
        }
        error
    }

    /// The tables for the conversions seen so far. Fills in each interface's `implementers` too.
    pub fn method_tables(&mut self) -> Vec<MethodTable> {
        let mut open = Vec::new();
        for (index, interface) in self.interfaces.iter().enumerate() {
            open.extend(interface.classes.iter().map(|&class| (InterfaceId::new(index), class)));
            self.types.interfaces[index].implementers.clear();
        }
        let mut seen = FxHashSet::default();
        while let Some((interface, class)) = open.pop() {
            if seen.insert((interface, class)) {
                self.types[interface].implementers.push(class);
                open.extend(
                    self.interfaces[interface.index()].converted_to.iter().map(|&next| (next, class)),
                );
            }
        }
        self.types.interfaces.iter_mut().for_each(|interface| interface.implementers.sort_unstable());
        (0..self.interfaces.len()).map(|index| self.method_table(index)).collect()
    }

    fn method_table(&self, interface: usize) -> MethodTable {
        let signatures = &self.interfaces[interface].methods;
        let method = |signature: &Rc<Signature>| InterfaceMethod {
            name: signature.name.text.into(),
            span: signature.name.span,
            params: signature.written_params().iter().map(|param| (param.mode, param.ty)).collect(),
            result: signature.result,
        };
        let implementation = |&class: &TypeId| {
            let methods = signatures.iter().map(|signature| self.instance_method(class, signature.name.text));
            Implementation { class, methods: methods.flatten().collect() }
        };
        MethodTable {
            methods: signatures.iter().map(method).collect(),
            implementations: self.types.interfaces[interface]
                .implementers
                .iter()
                .map(implementation)
                .collect(),
        }
    }
}

fn same_signature(a: &Signature, b: &Signature) -> bool {
    let same_type = |a, b| a == b || a == TypeId::NEVER || b == TypeId::NEVER;
    let (left, right) = (a.written_params(), b.written_params());
    same_type(a.result, b.result)
        && left.len() == right.len()
        && left.iter().zip(right).all(|(a, b)| a.mode == b.mode && same_type(a.ty, b.ty))
}
