//! Lays the compiled pieces end to end, and points their calls at each other.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::{ExternalName, SourceLoc};
use cranelift_codegen::{Context, RelocTarget};
use rustc_hash::FxHashMap;
use wo_format::image::{Site, Sites};
use wo_format::machine::{self, CallSites, MachineCode};
use wo_ir::{Function, SiteId};

use crate::plan::{Plan, Symbol};

const ALIGNMENT: usize = 32;

pub struct Object {
    code: Vec<u8>,
    calls: Vec<Call>,
    /// The return address of each call that a call stack shows.
    sites: Vec<(u32, CallSite)>,
    frame_bytes: u64,
    pub listing: String,
}

/// What a call carries through Cranelift as its source location.
#[derive(Clone, Copy)]
pub struct CallSite {
    pub site: SiteId,
    /// It is in the body of a `try`.
    pub is_tried: bool,
}

impl From<CallSite> for SourceLoc {
    fn from(call: CallSite) -> Self {
        Self::new(call.site.0 << 1 | u32::from(call.is_tried))
    }
}

impl From<SourceLoc> for CallSite {
    fn from(location: SourceLoc) -> Self {
        Self { site: SiteId(location.bits() >> 1), is_tried: location.bits() & 1 == 1 }
    }
}

struct Call {
    offset: usize,
    kind: Reloc,
    addend: i64,
    /// An index into the plan's symbols.
    target: usize,
}

impl Object {
    pub fn new(plan: &Plan, symbol: Symbol, context: &Context) -> Result<Self, String> {
        let compiled = context.compiled_code().ok_or("Cranelift gave no code")?;
        let buffer = &compiled.buffer;
        let mut calls = Vec::new();
        for reloc in buffer.relocs() {
            let RelocTarget::ExternalName(ExternalName::User(name)) = reloc.target else {
                return Err(format!("`{}` needs {:?}, which no stub has", plan.name(symbol), reloc.target));
            };
            let target = context.func.params.user_named_funcs()[name].index as usize;
            calls.push(Call {
                offset: reloc.offset as usize,
                kind: reloc.kind,
                addend: reloc.addend,
                target,
            });
        }
        let spans = buffer.get_srclocs_sorted();
        let site = |return_address: u32| {
            let span = spans.get(spans.partition_point(|span| span.end < return_address))?;
            let location = span.loc.as_abs();
            (span.start < return_address && !location.is_default()).then(|| (return_address, location.into()))
        };
        // The return address, the frame pointer and every stack argument come on top of what Cranelift counts.
        let linkage = 16 + 8 * context.func.signature.params.len() as u64;
        Ok(Self {
            code: buffer.data().to_vec(),
            calls,
            sites: buffer.call_sites().filter_map(|call| site(call.ret_addr)).collect(),
            frame_bytes: linkage
                + buffer.frame_layout().map_or(0, |frame| u64::from(frame.frame_to_fp_offset)),
            listing: compiled
                .vcode
                .as_ref()
                .map(|text| format!("{}:\n{text}\n", plan.name(symbol)))
                .unwrap_or_default(),
        })
    }
}

pub fn link(plan: &Plan, objects: &[Object]) -> Result<Vec<u8>, String> {
    let mut code = Vec::new();
    let mut starts = Vec::new();
    for object in objects {
        code.resize(code.len().next_multiple_of(ALIGNMENT), 0);
        starts.push(code.len());
        code.extend(&object.code);
    }
    let mut site_table = SiteTable::default();
    let mut largest_frame = 0;
    for ((object, &start), &symbol) in objects.iter().zip(&starts).zip(&plan.symbols) {
        for call in &object.calls {
            let at = start + call.offset;
            let distance = starts[call.target] as i64 + call.addend - at as i64;
            patch(&mut code[at..at + 4], call.kind, distance)
                .ok_or("the program's machine code is too large for this CPU's calls")?;
        }
        if let Symbol::Function(id) = symbol {
            let function = &plan.program.functions[id.index()];
            object
                .sites
                .iter()
                .for_each(|&(offset, site)| site_table.add(function, start as u32 + offset, site));
            largest_frame = largest_frame.max(if plan.is_recursive(id) { object.frame_bytes } else { 0 });
        }
    }
    let all_frames = objects.iter().map(|object| object.frame_bytes).sum();
    let call_sites = &machine::encode(&site_table.calls);
    Ok(machine::encode(&MachineCode { code: &code, largest_frame, all_frames, call_sites }))
}

fn patch(instruction: &mut [u8], kind: Reloc, distance: i64) -> Option<()> {
    let bits = match kind {
        Reloc::X86CallPCRel4 => i32::try_from(distance).ok()? as u32,
        Reloc::Arm64Call if (-1 << 27..1 << 27).contains(&distance) => {
            u32::from_le_bytes(instruction.try_into().ok()?) & 0xFC00_0000
                | (distance >> 2) as u32 & 0x03FF_FFFF
        }
        _ => return None,
    };
    instruction.copy_from_slice(&bits.to_le_bytes());
    Some(())
}

#[derive(Default)]
struct SiteTable {
    calls: CallSites,
    indexes: FxHashMap<Site, u32>,
    last_address: u32,
}

impl SiteTable {
    fn add(&mut self, function: &Function, return_address: u32, call: CallSite) {
        let index = self.intern(function, call.site) << 1 | u32::from(call.is_tried);
        self.calls
            .return_addresses
            .push(return_address - std::mem::replace(&mut self.last_address, return_address));
        self.calls.site_indexes.push(index);
    }

    fn intern(&mut self, function: &Function, site: SiteId) -> u32 {
        let site = function.sites[site.index()];
        let site = Site {
            origin: site.origin.0,
            line: site.line,
            inlined_at: site.inlined_at.map(|call| self.intern(function, call)),
        };
        let Sites { all } = &mut self.calls.sites;
        *self.indexes.entry(site).or_insert_with(|| {
            all.push(site);
            all.len() as u32 - 1
        })
    }
}
