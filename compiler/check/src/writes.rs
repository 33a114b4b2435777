//! Which parts of its arguments a function may overwrite, itself or through its callees.
//!
//! Two rules ask: a call ends the narrowing of what it may write, and a place that a callee may replace wholly must have
//! exactly the parameter's type. The first may miss a write, since a narrowing that outlives a call is checked at run
//! time. The second may not, so aliases are followed too.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wo_syntax::Span;

use crate::typed::{Callee, LocalId, MethodTable};

/// The fields that lead from a local to a place.
pub type Fields = SmallVec<u32, 4>;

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

/// What a body takes for granted until its callees have been checked.
pub enum Assumption {
    AnswerIsNo(Question),
    /// The callee touches no field of this parameter. It stands for a question about each path inside the argument.
    Untouched(Callee, LocalId),
}

/// The fields of a parameter that a callee may write or lend, or do so inside. No other is worth a question.
pub enum Touched {
    Any,
    Only(Vec<u32>),
}

pub struct Writes {
    /// By function, sorted by local.
    uses: Vec<Vec<Use>>,
    method_tables: Vec<MethodTable>,
    answered_no: FxHashSet<Question>,
    touched: FxHashMap<(Callee, LocalId), Touched>,
}

impl Writes {
    pub fn new(mut uses: Vec<Vec<Use>>, method_tables: Vec<MethodTable>) -> Writes {
        uses.iter_mut().for_each(|uses| uses.sort_by_key(|place| place.local));
        Writes { uses, method_tables, answered_no: FxHashSet::default(), touched: FxHashMap::default() }
    }

    pub fn bears_out(&mut self, assumption: &Assumption) -> bool {
        match *assumption {
            Assumption::AnswerIsNo(ref question) => self.find(question).is_none(),
            Assumption::Untouched(callee, param) => {
                matches!(self.touched(callee, param), Touched::Only(fields) if fields.is_empty())
            }
        }
    }

    pub fn touched(&mut self, callee: Callee, param: LocalId) -> &Touched {
        if !self.touched.contains_key(&(callee, param)) {
            self.touched.insert((callee, param), self.gather_touched(callee, param));
        }
        &self.touched[&(callee, param)]
    }

    /// Follows the parameter wherever it is lent as a whole.
    fn gather_touched(&self, callee: Callee, param: LocalId) -> Touched {
        let (mut fields, mut seen, mut open) = (Vec::new(), FxHashSet::default(), vec![(callee, param)]);
        while let Some((callee, local)) = open.pop() {
            if !seen.insert((callee, local)) {
                continue;
            }
            open.extend(self.implementations(callee).map(|method| (method, local)));
            for place in self.uses_of(callee, local) {
                match (place.fields.first(), place.lent_to) {
                    (Some(&field), _) => fields.push(field),
                    (None, Some(borrower)) => open.push(borrower),
                    (None, None) => return Touched::Any,
                }
            }
        }
        fields.sort_unstable();
        fields.dedup();
        Touched::Only(fields)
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
        open.extend(
            self.implementations(question.callee).map(|callee| Question { callee, ..question.clone() }),
        );
        for place in self.uses_of(question.callee, question.local) {
            let Some(rest) = question.fields.strip_prefix(&place.fields[..]) else { continue };
            if rest.is_empty() && place.overwrite < question.overwrite {
                continue;
            }
            let Some((callee, local)) = place.lent_to else { return Some(place.span) };
            open.push(Question { callee, local, fields: rest.into(), overwrite: question.overwrite });
        }
        None
    }

    /// The methods that a call through an interface may reach. There are none for any other callee.
    fn implementations(&self, callee: Callee) -> impl Iterator<Item = Callee> {
        let (classes, method) = match callee {
            Callee::Interface { interface, method } => {
                (&self.method_tables[interface.index()].implementations[..], method as usize)
            }
            _ => (&[][..], 0),
        };
        classes.iter().map(move |class| Callee::Function(class.methods[method]))
    }

    fn uses_of(&self, callee: Callee, local: LocalId) -> &[Use] {
        let Callee::Function(function) = callee else { return &[] };
        let uses = &self.uses[function.index()];
        &uses[uses.partition_point(|place| place.local < local)
            ..uses.partition_point(|place| place.local <= local)]
    }
}
