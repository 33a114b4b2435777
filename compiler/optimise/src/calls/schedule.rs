//! The order in which functions are optimised: callees first, and on all cores where they do not depend on each other.

use wo_format::graph::{is_cycle, strongly_connected};
use wo_ir::{Cfg, Function, FunctionId, Loops, Op, Program, map_in_parallel};

pub struct Schedule {
    /// The functions of one wave call only those of earlier waves, and those in a cycle with themselves.
    pub waves: Vec<Vec<FunctionId>>,
    recursive: Vec<bool>,
    often: Vec<bool>,
}

impl Schedule {
    pub fn new(program: &Program) -> Self {
        let calls = program.call_graph();
        let mut schedule =
            Self { waves: Vec::new(), recursive: vec![false; calls.len()], often: vec![false; calls.len()] };
        let mut earliest_caller_wave = vec![0; calls.len()];
        strongly_connected(&calls, |group| {
            let callees = group.iter().flat_map(|&member| &calls[member as usize]);
            let wave = callees.map(|&callee| earliest_caller_wave[callee as usize]).max().unwrap_or(0);
            if wave == schedule.waves.len() {
                schedule.waves.push(Vec::new());
            }
            for &member in group {
                earliest_caller_wave[member as usize] = wave + 1;
                schedule.recursive[member as usize] = is_cycle(&calls, group);
                schedule.waves[wave].push(FunctionId(member));
            }
        });
        schedule.find_frequent(program, &calls);
        schedule
    }

    fn find_frequent(&mut self, program: &Program, calls: &[Vec<u32>]) {
        self.often.clone_from(&self.recursive);
        program
            .selectors
            .iter()
            .flat_map(|selector| &selector.targets)
            .for_each(|(_, target)| self.often[target.index()] = true);
        for caller in self.waves.iter().rev().flatten().map(|caller| caller.index()) {
            if self.often[caller] {
                calls[caller].iter().for_each(|&callee| self.often[callee as usize] = true);
                continue;
            }
            let function = &program.functions[caller];
            let loops = Loops::new(function, &Cfg::new(function));
            for inst in function
                .block_ids()
                .filter(|&block| loops.depth(block) > 0)
                .flat_map(|block| &function[block].insts)
            {
                if let Op::Call(callee, _) = inst.op {
                    self.often[callee.index()] = true;
                }
            }
        }
    }

    pub fn is_recursive(&self, function: FunctionId) -> bool {
        self.recursive[function.index()]
    }

    /// Whether a loop or a recursion can lead to it.
    pub fn runs_often(&self, function: FunctionId) -> bool {
        self.often[function.index()]
    }
}

/// Rewrites each of some functions while seeing the program as it was, so the outcome is the same on any number of cores.
pub fn rewrite_functions(
    program: &mut Program,
    ids: &[FunctionId],
    rewrite: impl Fn(&Program, FunctionId, &mut Function) + Sync,
) {
    let work = ids.iter().map(|id| program.functions[id.index()].size()).sum();
    let rewritten = map_in_parallel(ids, work, |&id| {
        let mut function = program.functions[id.index()].clone();
        rewrite(program, id, &mut function);
        function
    });
    for (id, function) in ids.iter().zip(rewritten) {
        program.functions[id.index()] = function;
    }
}
