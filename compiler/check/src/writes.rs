//! Which parts of its arguments a function may overwrite, itself or through its callees.
//!
//! Two rules ask: a call ends the narrowing of what it may write, and a place that a callee may replace wholly must have
//! exactly the parameter's type. The first may miss a write, since a narrowing that outlives a call is checked at run
//! time. The second may not, so aliases are followed too.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use wo_syntax::Span;

use crate::typed::{Callee, LocalId, MethodTable};

/// The fields that lead from a local to a place.
pub type Fields = SmallVec<[u32; 4]>;

/// What a place may be overwritten with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Overwrite {
    Nothing,
    NotNil,
    Anything,
}

/// Something that a body does with a place.
#[derive(Debug)]
pub struct Use {
    pub local: LocalId,
    pub fields: Fields,
    /// What it may do to the place as a whole.
    pub overwrite: Overwrite,
    /// The parameter or alias that the place is lent to, if the body does not write it on the spot.
    pub lent_to: Option<(Callee, LocalId)>,
    pub span: Span,
}

/// May `callee` overwrite this part of one of its locals?
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    pub callee: Callee,
    pub local: LocalId,
    pub fields: Fields,
    /// Milder writes than this do not count.
    pub overwrite: Overwrite,
}

pub struct Writes {
    /// By function, sorted by local.
    uses: Vec<Vec<Use>>,
    method_tables: Vec<MethodTable>,
    answered_no: FxHashSet<Question>,
}

impl Writes {
    pub fn new(mut uses: Vec<Vec<Use>>, method_tables: Vec<MethodTable>) -> Writes {
        uses.iter_mut().for_each(|uses| uses.sort_by_key(|place| place.local));
        Writes { uses, method_tables, answered_no: FxHashSet::default() }
    }

    /// A write that makes the answer yes.
    pub fn find(&mut self, question: &Question) -> Option<Span> {
        let mut seen = FxHashSet::default();
        let mut open = vec![question.clone()];
        while let Some(question) = open.pop() {
            if !self.answered_no.contains(&question)
                && seen.insert(question.clone())
                && let Some(write) = self.find_in_callee(&question, &mut open)
            {
                return Some(write);
            }
        }
        self.answered_no.extend(seen);
        None
    }

    /// Looks at the callee's own writes, and adds to `open` what to ask of those that it lends the place to.
    fn find_in_callee(&self, question: &Question, open: &mut Vec<Question>) -> Option<Span> {
        let uses = match question.callee {
            Callee::Function(function) => &self.uses[function.index()],
            Callee::Interface { interface, method } => {
                let classes = &self.method_tables[interface.index()].implementations;
                let functions = classes.iter().map(|class| Callee::Function(class.methods[method as usize]));
                open.extend(functions.map(|callee| Question { callee, ..question.clone() }));
                return None;
            }
            Callee::Builtin(_) | Callee::SortBy { .. } => return None,
        };
        let first = uses.partition_point(|place| place.local < question.local);
        for place in uses[first..].iter().take_while(|place| place.local == question.local) {
            let Some(rest) = question.fields.strip_prefix(&place.fields[..]) else { continue };
            if rest.is_empty() && place.overwrite < question.overwrite {
                continue;
            }
            let Some((callee, local)) = place.lent_to else { return Some(place.span) };
            open.push(Question { callee, local, fields: rest.into(), overwrite: question.overwrite });
        }
        None
    }
}
