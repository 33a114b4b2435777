//! Places in the source, as a call stack names them.

use crate::wire_struct;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// An index into [`Description::origins`](super::Description::origins).
    pub origin: u32,
    pub line: u32,
    /// The call that was inlined to bring this code here: an earlier site.
    pub inlined_at: Option<u32>,
}

/// Each engine's code has a table of these.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sites {
    pub all: Vec<Site>,
}

impl Sites {
    /// The frames that one site stands for, innermost first.
    pub fn frames(&self, site: u32) -> impl Iterator<Item = Site> {
        let at = |index: u32| self.all[index as usize];
        std::iter::successors(Some(at(site)), move |site| site.inlined_at.map(at))
    }

    /// Whether every index is in range, and every chain of inlined calls ends.
    pub(super) fn are_valid(&self, origin_count: usize) -> bool {
        (0..).zip(&self.all).all(|(index, site)| {
            (site.origin as usize) < origin_count && site.inlined_at.is_none_or(|call| call < index)
        })
    }
}

wire_struct!(Site { origin, line, inlined_at });
wire_struct!(Sites { all });
