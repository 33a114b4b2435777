//! Calls of builtins and library members, checked against the signatures in their table.

mod decode;
mod exchange;

use wo_format::builtins::Pattern;
use wo_format::types::{Type, TypeId};
use wo_syntax::{Code, Diagnostic, Span, ast};

use super::convert::Reason;
use super::{Checker, Hint, UNKNOWN};
use crate::typed::*;
use crate::wording::{counted, listed};

/// What T, K and V stand for in one call.
#[derive(Default)]
struct Bindings {
    any: Hint,
    key: Hint,
    value: Hint,
}

pub fn only_in_for(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::CannotLower, span, format!("`{name}` can only be the subject of a `for`"))
        .help(format!("write `for x in {name}(…) {{ … }}`"))
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn builtin_call(
        &mut self,
        overloads: &'static [Builtin],
        args: &'a [ast::Expr<'a>],
        hint: Hint,
        span: Span,
    ) -> Expr {
        let mut fitting =
            overloads.iter().copied().filter(|builtin| builtin.signature().parameters.len() == args.len());
        let Some(builtin) = fitting.next() else {
            self.check_loosely(args);
            self.report(wrong_count(overloads, args.len(), span));
            return self.failed_call(overloads, span);
        };
        let error = match builtin {
            Builtin::Replace | Builtin::Swap => return self.exchange(builtin, &args[0], &args[1], span),
            Builtin::FsLines | Builtin::IoLines => only_in_for(builtin.path(), span),
            Builtin::JsonDecode => {
                Diagnostic::new(Code::BuiltinArguments, span, "`json.decode` needs a type")
                    .help("write `json.decode(text) as T`, which gives a `?T`")
            }
            _ => {
                let candidates: smallvec::SmallVec<_, 4> = [builtin].into_iter().chain(fitting).collect();
                return self.resolve_overload(&candidates, args, hint, span);
            }
        };
        self.check_loosely(args);
        self.fail(error)
    }

    /// Stands for a call with wrong arguments. An exit still counts as one.
    fn failed_call(&mut self, overloads: &[Builtin], span: Span) -> Expr {
        if overloads[0].signature().result == Pattern::Exact(TypeId::NEVER) {
            self.flow.stop();
        }
        self.placeholder(span)
    }

    /// Overloads with as many parameters differ in the first.
    fn resolve_overload(
        &mut self,
        candidates: &[Builtin],
        args: &'a [ast::Expr<'a>],
        hint: Hint,
        span: Span,
    ) -> Expr {
        let mut builtin = candidates[0];
        let mut bindings = Bindings::default();
        let mut values: Vec<Expr> = Vec::with_capacity(args.len());
        for (index, syntax) in args.iter().enumerate() {
            let pattern = &builtin.signature().parameters[index].ty;
            let is_decided = index > 0 || candidates.len() == 1;
            if is_decided && let Some(ty) = self.instantiate(pattern, &bindings) {
                values.push(self.expect(syntax, ty, Reason::Builtin(builtin, index)));
                continue;
            }
            let value = if *pattern == Pattern::Any {
                self.any_value(builtin, syntax, hint)
            } else {
                self.expr(syntax, None)
            };
            let chosen = candidates.iter().find(|candidate| {
                self.bind(&candidate.signature().parameters[index].ty, value.ty, &mut bindings)
            });
            let Some(&chosen) = chosen else {
                if value.ty != TypeId::NEVER {
                    self.report(self.no_overload(candidates, index, &value));
                }
                values.push(value);
                self.check_loosely(&args[index + 1..]);
                return if self.flow.is_reachable() {
                    self.failed_call(candidates, span)
                } else {
                    self.abandon(values, span)
                };
            };
            builtin = chosen;
            let ty = self.instantiate(&builtin.signature().parameters[index].ty, &bindings);
            values.push(self.coerce(
                value,
                ty.expect("it has just been bound"),
                Reason::Builtin(builtin, index),
            ));
        }
        self.recheck_all(&mut values);
        let result = self.instantiate(&builtin.signature().result, &bindings);
        self.finish_builtin(builtin, values, result.expect("the parameters bind every variable"), span)
    }

    /// The argument of `clone`, `filled` or `json.encode`. The first two pass on the hint for their result.
    fn any_value(&mut self, builtin: Builtin, syntax: &'a ast::Expr<'a>, hint: Hint) -> Expr {
        let hint = match (builtin, hint.map(|ty| self.program.types[self.required(ty)])) {
            (Builtin::Clone, _) => hint,
            (Builtin::Filled, Some(Type::List(element))) => Some(element),
            _ => hint.filter(|_| hint == UNKNOWN),
        };
        let value = self.value(syntax, hint);
        let value = self.settle_for(value, hint);
        match hint {
            Some(ty) if builtin == Builtin::Filled && self.fits(value.ty, ty) => {
                self.coerce(value, ty, Reason::Evident)
            }
            _ if builtin == Builtin::Filled && value.ty == TypeId::NIL && hint.is_none() => self.fail(
                Diagnostic::new(Code::CannotLower, value.span, "nothing says what this multi holds")
                    .help("give it a type, as in `let x: multi ?Int = filled(n, nil)`"),
            ),
            _ => value,
        }
    }

    /// None while a variable in the pattern is unbound.
    fn instantiate(&mut self, pattern: &Pattern, bindings: &Bindings) -> Option<TypeId> {
        let kind = match pattern {
            Pattern::Exact(ty) => return Some(*ty),
            Pattern::Any => return bindings.any,
            Pattern::Key => return bindings.key,
            Pattern::Value => return bindings.value,
            Pattern::Map => Type::Map(bindings.key?, bindings.value?),
            Pattern::List(element) => Type::List(self.instantiate(element, bindings)?),
            Pattern::Optional(inner) => {
                let inner = self.instantiate(inner, bindings)?;
                Type::Optional(self.required(inner))
            }
        };
        Some(self.program.types.intern(kind))
    }

    /// Whether an argument of type `ty`, once it is unwrapped, matches a parameter.
    fn bind(&self, pattern: &Pattern, ty: TypeId, bindings: &mut Bindings) -> bool {
        match (pattern, self.program.types[self.required(ty)]) {
            _ if ty == TypeId::NEVER => return false,
            (Pattern::Any, _) => bindings.any = Some(ty),
            (Pattern::Map, Type::Map(key, value)) => {
                (bindings.key, bindings.value) = (Some(key), Some(value))
            }
            (Pattern::List(inner), Type::List(element)) => return self.bind(inner, element, bindings),
            (Pattern::Exact(TypeId::TEXT), Type::Json) => {}
            (Pattern::Exact(wanted), _) => return self.required(ty) == *wanted,
            _ => return false,
        }
        true
    }

    fn no_overload(&self, candidates: &[Builtin], index: usize, value: &Expr) -> Diagnostic {
        let kinds = candidates.iter().map(|builtin| match &builtin.signature().parameters[index].ty {
            Pattern::Exact(ty) => self.type_name(*ty),
            Pattern::Map => "map".into(),
            _ => "multi".into(),
        });
        self.wrong_argument(candidates, index, &listed(kinds, "or"), value)
    }

    pub(super) fn wrong_argument(
        &self,
        overloads: &[Builtin],
        index: usize,
        wanted: &str,
        value: &Expr,
    ) -> Diagnostic {
        let (name, found) = (overloads[0].path(), self.type_name(value.ty));
        let position = match overloads[0].signature().parameters.len() {
            1 => String::new(),
            _ => format!(" as its {} argument", ["first", "second", "third", "fourth"][index]),
        };
        let message = format!("`{name}` takes {wanted}{position}, not `{found}`");
        with_forms(Diagnostic::new(Code::BuiltinArguments, value.span, message), overloads)
    }

    /// Gives the call the form that the typed tree has for it.
    fn finish_builtin(&mut self, builtin: Builtin, args: Vec<Expr>, ty: TypeId, span: Span) -> Expr {
        if args.iter().any(|arg| arg.ty == TypeId::NEVER) && ty != TypeId::NEVER {
            return self.abandon(args, span);
        }
        let kind = match builtin {
            Builtin::ListGet | Builtin::MapGet | Builtin::ValAt | Builtin::Latest => {
                element(builtin, &mut args.into_iter())
            }
            Builtin::ListSet | Builtin::MapSet => {
                let mut args = args.into_iter();
                let (place, value) = (element(builtin, &mut args), args.next().expect("`set` has a value"));
                let place = self.node(place, value.ty, span);
                let stmts = vec![Stmt { kind: self.store(place, value, None, span), span }];
                ExprKind::Block(Box::new(Block { stmts, value: None, span }))
            }
            _ => {
                if builtin.signature().parameters.first().is_some_and(|first| first.mode == Mode::Mut) {
                    self.check_writable(&args[0]);
                }
                let callee =
                    if builtin == Builtin::Sort { self.sort(&args[0]) } else { Callee::Builtin(builtin) };
                ExprKind::Call { callee, args }
            }
        };
        if ty == TypeId::NEVER {
            self.flow.stop();
        }
        self.node(kind, ty, span)
    }

    fn sort(&mut self, list: &Expr) -> Callee {
        let Type::List(element) = self.program.types[list.ty] else { unreachable!("`sort` takes a multi") };
        if matches!(element, TypeId::INT | TypeId::FLOAT | TypeId::TEXT | TypeId::BYTES) {
            return Callee::Builtin(Builtin::Sort);
        }
        let name = self.type_name(element);
        let mut error =
            Diagnostic::new(Code::BuiltinArguments, list.span, format!("`sort` cannot order `{name}`"));
        if let Some(less) = self.program.instance_method(element, "less") {
            let signature = self.program.signature(less);
            self.tainted |= signature.has_errors();
            let fits = matches!(signature.written_params(), [other] if other.ty == element && other.mode == Mode::Borrow);
            if (fits && signature.result == TypeId::BOOL) || signature.has_errors() {
                self.flow.disturb();
                return Callee::SortBy { less };
            }
            error = error.related(signature.span, "this has another signature");
        }
        self.report(match self.program.types.class(element) {
            Some(_) => error.help(format!("give the class a method `fn less(other: {name}) -> Bool`")),
            None => error.note("it orders numbers, Texts, and classes that have a method `less`"),
        });
        Callee::Builtin(Builtin::Sort)
    }
}

/// The place that `get`, `set`, `latest` or `val_at` names with its first arguments.
fn element(builtin: Builtin, args: &mut impl Iterator<Item = Expr>) -> ExprKind {
    let mut next = || Box::new(args.next().expect("the arguments have been counted"));
    match builtin {
        Builtin::ListGet | Builtin::ListSet => ExprKind::Element { list: next(), index: next() },
        Builtin::MapGet | Builtin::MapSet => ExprKind::Entry { map: next(), key: next() },
        Builtin::ValAt => ExprKind::ValueAt { map: next(), index: next() },
        _ => ExprKind::Latest(next()),
    }
}

fn wrong_count(overloads: &[Builtin], given: usize, span: Span) -> Diagnostic {
    let counts = overloads.iter().map(|builtin| builtin.signature().parameters.len());
    let (least, most) = (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0));
    let lower = if least == most { String::new() } else { format!("{least} or ") };
    let message =
        format!("`{}` takes {lower}{}, but is given {given}", overloads[0].path(), counted(most, "argument"));
    with_forms(Diagnostic::new(Code::BuiltinArguments, span, message), overloads)
}

fn with_forms(error: Diagnostic, overloads: &[Builtin]) -> Diagnostic {
    error.note(format!(
        "it is declared {}",
        listed(overloads.iter().map(|builtin| builtin.declaration()), "and")
    ))
}
