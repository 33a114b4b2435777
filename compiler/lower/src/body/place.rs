//! From a place in the source to its slot.

use smallvec::SmallVec;
use wo_check::typed::{Builtin, Expr, ExprKind, LocalId, NilCheck};
use wo_format::types::TypeId;
use wo_ir::{ClaimMode, FieldId, Place, Value};
use wo_ownership::{Role, Site, shape};

use super::Body;
use super::cleanup::Cleanup;
use super::hold::Hold;
use super::slot::Slot;

/// A place whose indexes have been evaluated.
pub(super) struct Path<'a> {
    pub root: Root,
    pub steps: SmallVec<Step<'a>, 4>,
    /// The last step that is a field of a `@gc` object.
    pub crossing: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Root {
    Variable(LocalId),
    Temporary(Slot),
}

/// A field, an element, an entry or an `Unwrap`.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub expr: &'a Expr,
    pub index: Option<Value>,
}

/// What an operation needs of the `@gc` field that its place lies under.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    /// It only reads, and runs no code of the program.
    Peek,
    /// It writes, and neither runs code nor frees anything before it is done.
    Write,
    /// The object has to be kept alive too.
    Claim(ClaimMode),
}

impl Guard {
    pub const EXCLUSIVE: Guard = Guard::Claim(ClaimMode::Exclusive);
}

impl Path<'_> {
    pub fn bare(root: Root) -> Self {
        Self { root, steps: SmallVec::new(), crossing: None }
    }

    pub fn chooses(&self, site: Site) -> bool {
        self.steps.iter().any(|step| Site::Step(step.expr.id) == site)
    }
}

impl<'a> Body<'_, 'a> {
    /// Evaluates what a place depends on. `hold` is for its keys.
    pub(super) fn path(&mut self, expr: &'a Expr, hold: Hold) -> Path<'a> {
        let mut path = Path::bare(Root::Variable(LocalId(0)));
        self.extend(&mut path, expr, expr, hold);
        path
    }

    fn extend(&mut self, path: &mut Path<'a>, whole: &'a Expr, expr: &'a Expr, hold: Hold) {
        if let Some(value) = shape::converted(self.types, expr) {
            self.extend(path, whole, value, hold);
            if let ExprKind::Unwrap { .. } = expr.kind {
                path.steps.push(Step { expr, index: None });
            }
        } else if let Some((container, index)) = shape::container(expr) {
            self.extend(path, whole, container, hold);
            let index = index.map(|index| {
                let is_disturbed = self.types.needs_drop(index.ty) && !self.is_inert(whole);
                self.operand(index, if is_disturbed { Hold::Firm } else { hold })
            });
            if shape::is_shared_field(self.types, expr) {
                path.crossing = Some(path.steps.len());
            }
            path.steps.push(Step { expr, index });
        } else if let ExprKind::Local(local) = expr.kind {
            path.root = Root::Variable(local);
        } else if shape::alternatives(self.types, expr).is_some() {
            path.root = Root::Variable(self.unnamed_alias(expr));
        } else {
            path.root = self.temporary(expr);
        }
    }

    pub(super) fn temporary(&mut self, expr: &'a Expr) -> Root {
        let value = self.value(expr);
        Root::Temporary(match self.reserved.remove(&expr.id) {
            Some(slot) => {
                self.store(slot, value);
                slot
            }
            None => Slot::Word(self.hold(value)),
        })
    }

    /// Finds a place. What that begins lasts until the current operation ends.
    pub(super) fn find(&mut self, path: &Path<'a>, guard: Guard) -> Slot {
        let mut slot = self.approach(path, guard);
        if path.crossing.is_some() {
            slot = self.open_for(slot, guard);
        }
        self.descend(path, slot)
    }

    /// Begins whatever access the guard calls for, which lasts until the current operation ends.
    pub(super) fn open_for(&mut self, slot: Slot, guard: Guard) -> Slot {
        match guard {
            Guard::Peek => slot,
            Guard::Write => self.open(slot, ClaimMode::Exclusive),
            Guard::Claim(mode) => self.open(slot, mode),
        }
    }

    /// Goes as far as the last field of a `@gc` object, without claiming it. Without one, stays at the root.
    pub(super) fn approach(&mut self, path: &Path<'a>, guard: Guard) -> Slot {
        let (root, keeper) = match path.root {
            Root::Temporary(slot) => (slot, None),
            Root::Variable(alias) if self.facts[alias].role == Role::Alias => {
                (self.alias_slot(alias), self.facts[alias].keeper)
            }
            Root::Variable(local) => (self.slot(local), None),
        };
        let Some(crossing) = path.crossing.filter(|_| guard != Guard::Peek) else {
            if let Some(keeper) = keeper {
                self.defer(Cleanup::Using(keeper));
            }
            return path.crossing.map_or(root, |crossing| self.walk(path, root, 0..crossing + 1));
        };
        let slot = self.walk(path, root, 0..crossing);
        let mut object = self.read(slot);
        if keeper.is_some() || (guard != Guard::Write && !self.is_kept_alive(path)) {
            let ty =
                shape::container(path.steps[crossing].expr).map_or(TypeId::NEVER, |(object, _)| object.ty);
            object = self.ir.copy(object, ty);
            self.hold(object);
        }
        // From here on the alias is not needed, and its claim may be on the very field that is wanted.
        if let Some(keeper) = keeper {
            self.note_use(keeper);
        }
        self.walk(path, Slot::Word(object), crossing..crossing + 1)
    }

    /// Whether the `@gc` object that a place lies in is a variable which never changes, and so needs no further count.
    pub(super) fn is_kept_alive(&self, path: &Path) -> bool {
        let mut steps = path.steps[..path.crossing.unwrap_or(0)].iter();
        matches!(path.root, Root::Variable(local) if matches!(self.slot(local), Slot::Word(_)))
            && steps.all(|step| matches!(step.expr.kind, ExprKind::Unwrap { .. }))
    }

    /// Goes on from where [`Self::approach`] stopped.
    pub(super) fn descend(&mut self, path: &Path<'a>, slot: Slot) -> Slot {
        self.descend_to(path, slot, path.steps.len())
    }

    /// As [`Self::descend`], but stops before step `end`.
    pub(super) fn descend_to(&mut self, path: &Path<'a>, slot: Slot, end: usize) -> Slot {
        self.walk(path, slot, path.crossing.map_or(0, |crossing| crossing + 1)..end)
    }

    fn walk(&mut self, path: &Path<'a>, mut slot: Slot, steps: std::ops::Range<usize>) -> Slot {
        for position in steps {
            let step = path.steps[position];
            if !matches!(step.expr.kind, ExprKind::Field { .. }) || path.crossing.is_some() {
                self.at(step.expr.span);
            }
            slot = match &step.expr.kind {
                ExprKind::Unwrap { value, check } => {
                    let is_proved = *check == NilCheck::Proved && self.is_trusted(value);
                    let word = (!is_proved).then(|| self.read(slot));
                    if let Some(word) = word {
                        self.check_present(word, *check, value);
                    }
                    match (word, slot) {
                        // The next step needs only the word, so it is not read twice.
                        (Some(word), _) if position + 1 < path.steps.len() => Slot::Word(word),
                        (_, Slot::Maybe(address, ty)) => Slot::at(address, ty),
                        _ => slot,
                    }
                }
                _ => {
                    let container = self.read(slot);
                    self.part(container, step)
                }
            };
        }
        slot
    }

    /// The slot of a field, an element or an entry.
    fn part(&mut self, container: Value, Step { expr, index }: Step) -> Slot {
        let (ty, site) = (shape::slot_type(self.types, expr), Site::Step(expr.id));
        match (&expr.kind, index) {
            (ExprKind::Field { object, field }, _) => {
                let field = FieldId { owner: object.ty, variant: 0, index: *field };
                Slot::Memory(Place::Field { object: container, field }, ty)
            }
            (ExprKind::Element { .. }, Some(index)) => self.element(container, index, ty, site),
            (ExprKind::ValueAt { .. }, Some(index)) => {
                let cursor = self.ir.builtin(Builtin::MapCursor, &[container, index], TypeId::INT);
                self.entry_at(container, cursor, ty, site)
            }
            (_, Some(key)) => {
                let address = self.ir.builtin(Builtin::MapFind, &[container, key], TypeId::ADDRESS);
                self.note_address(site, address);
                if let ExprKind::Lookup { .. } = expr.kind {
                    return Slot::Maybe(address, ty);
                }
                let is_missing = self.ir.is_nil(address);
                let found = self.ir.fork(is_missing);
                self.raise(Builtin::MissingKey, &[container, key]);
                self.ir.enter(found);
                Slot::at(address, ty)
            }
            (_, None) => {
                let length = self.ir.length(container);
                let last = self.ir.plus(length, -1);
                self.element(container, last, ty, site)
            }
        }
    }

    pub(super) fn element(&mut self, list: Value, index: Value, ty: TypeId, site: Site) -> Slot {
        self.note_index(site, index);
        Slot::Memory(Place::Element { list, index, ty }, ty)
    }

    pub(super) fn entry_at(&mut self, map: Value, cursor: Value, ty: TypeId, site: Site) -> Slot {
        let address = self.ir.builtin(Builtin::MapValue, &[map, cursor], TypeId::ADDRESS);
        self.note_address(site, address);
        Slot::at(address, ty)
    }
}
