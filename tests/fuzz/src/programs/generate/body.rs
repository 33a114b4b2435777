//! Fills the grammar's holes, keeping track of the names in scope.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::grammar::{Family, GRAMMAR, Piece, Rule};

const INDENT: &str = "  ";
/// A rule is given up when a hole needs a place of a type that nothing in scope has.
const ATTEMPTS: usize = 4;

struct Name {
    /// An identifier, or a narrowed path.
    text: String,
    ty: String,
    indent: usize,
    can_move: bool,
}

pub struct Writer {
    pub random: Rng,
    pub types: Vec<&'static str>,
    /// The grammar's rules that use only `types`, and the calls of this program's own functions.
    sections: BTreeMap<(String, String), Vec<Family>>,
    scope: Vec<Name>,
    names_made: usize,
    /// The type that the function returns.
    result: String,
    indent: usize,
    in_loop: bool,
    /// How much deeper expressions and blocks may nest.
    expression_depth: usize,
    block_depth: usize,
}

/// Whether giving a value of this type away leaves the original usable.
fn copies(ty: &str) -> bool {
    matches!(ty.trim_start_matches('?'), "Int" | "Bool" | "Float" | "Text" | "Colour" | "Cell")
}

impl Writer {
    pub fn new(random: Rng, types: Vec<&'static str>) -> Writer {
        Writer {
            random,
            types,
            sections: BTreeMap::new(),
            scope: Vec::new(),
            names_made: 0,
            result: String::new(),
            indent: 0,
            in_loop: false,
            expression_depth: 3,
            block_depth: 2,
        }
    }

    pub fn any_type(&mut self) -> &'static str {
        self.types[self.random.usize(..self.types.len())]
    }

    pub fn new_name(&mut self) -> String {
        self.names_made += 1;
        format!("v{}", self.names_made)
    }

    pub fn start_function(&mut self, result: &str, indent: usize) {
        self.scope.clear();
        (self.result, self.indent) = (result.into(), indent);
    }

    pub fn declare(&mut self, text: &str, ty: &str, can_move: bool) {
        self.scope.push(Name { text: text.into(), ty: ty.into(), indent: self.indent, can_move });
    }

    pub fn add_rule(&mut self, kind: &str, ty: &str, weight: usize, template: &str) {
        self.families(kind, ty).push(Family { weight, rules: vec![Rule::new(template)] });
    }

    pub fn remove_last_rule(&mut self, kind: &str, ty: &str) {
        self.families(kind, ty).pop();
    }

    fn families(&mut self, kind: &str, ty: &str) -> &mut Vec<Family> {
        self.sections.entry((kind.into(), ty.into())).or_insert_with(|| {
            let families = GRAMMAR.families(kind, ty).iter().map(|family| {
                let rules = family.rules.iter().filter(|rule| rule.uses_only(&self.types));
                Family { weight: family.weight, rules: rules.cloned().collect() }
            });
            families.filter(|family| !family.rules.is_empty()).collect()
        })
    }

    /// Fills one of a section's rules.
    pub fn choose(&mut self, kind: &str, ty: &str) -> Option<String> {
        (0..ATTEMPTS).find_map(|_| {
            let rule = self.pick_rule(kind, ty)?;
            self.fill(&rule, None)
        })
    }

    fn pick_rule(&mut self, kind: &str, ty: &str) -> Option<Rule> {
        let mut random = self.random.fork();
        let families = self.families(kind, ty);
        let total: usize = families.iter().map(|family| family.weight).sum();
        let mut ticket = random.usize(..total.max(1));
        let family = families
            .iter()
            .find(|family| ticket.checked_sub(family.weight).map(|rest| ticket = rest).is_none())?;
        random.choice(&family.rules).cloned()
    }

    fn fill(&mut self, rule: &Rule, mut same: Option<String>) -> Option<String> {
        let (base, known) = (self.indent, self.scope.len());
        let mut text = String::new();
        let mut declared = Vec::new();
        let filled = rule.pieces.iter().try_for_each(|piece| {
            match piece {
                Piece::Text(literal) => self.write_lines(literal, base, &mut declared, &mut text),
                Piece::Hole { kind, .. } if kind == "same" => text += same.as_ref()?,
                Piece::Hole { kind, ty } if kind == "let" || kind == "narrowed" => {
                    let is_new = kind == "let";
                    let name = if is_new { self.new_name() } else { self.hole("place", &format!("?{ty}"))? };
                    text += &name;
                    let can_move = is_new
                        && !rule
                            .pieces
                            .iter()
                            .any(|piece| matches!(piece, Piece::Hole { kind, .. } if kind == "alias"));
                    declared.push(Name { text: name, ty: ty.clone(), indent: 0, can_move });
                }
                Piece::Hole { kind, ty } => {
                    let filling = self.hole(kind, ty)?;
                    text += &filling;
                    if matches!(kind.as_str(), "place" | "alias" | "variable") && ty != "Counter" {
                        same.get_or_insert(filling);
                    }
                }
            }
            Some(())
        });
        self.indent = base;
        self.scope.truncate(known);
        filled?;
        self.scope.extend(declared.into_iter().map(|name| Name { indent: base, ..name }));
        Some(text)
    }

    /// Each new line opens the scope of what the last one declared, and closes those that were indented further.
    fn write_lines(&mut self, literal: &str, base: usize, declared: &mut Vec<Name>, text: &mut String) {
        let mut lines = literal.split('\n');
        text.extend(lines.next());
        for line in lines {
            self.indent = base + (line.len() - line.trim_start().len()) / INDENT.len();
            self.scope.retain(|name| name.indent <= self.indent);
            self.scope.extend(declared.drain(..).map(|name| Name { indent: self.indent, ..name }));
            *text += &format!("\n{}{line}", INDENT.repeat(base));
        }
    }

    pub fn hole(&mut self, kind: &str, ty: &str) -> Option<String> {
        match kind {
            "read" if self.chance(55) => self.hole("alias", ty).or_else(|| self.hole("new", ty)),
            "read" => self.hole("new", ty),
            "new" => self.nested("new", ty).or_else(|| self.choose("leaf", ty)),
            "own" => self.owned(ty),
            "alias" if self.chance(15) => self.nested("view", ty).or_else(|| self.hole("place", ty)),
            "alias" | "place" if self.chance(50) => self.variable(ty).or_else(|| self.nested("place", ty)),
            "alias" | "place" => self.nested("place", ty).or_else(|| self.variable(ty)),
            "variable" => self.variable(ty),
            "block" => Some(self.block(self.in_loop)),
            "straight" => Some(self.block(false)),
            "loop" => Some(self.block(true)),
            "jump" => self.in_loop.then(|| if self.chance(50) { "break" } else { "continue" }.into()),
            "leave" if self.chance(30) => Some("abort(\"left\")".into()),
            "leave" => Some(format!("return {}", self.hole("own", &self.result.clone())?)),
            _ => self.choose(kind, ty),
        }
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn nested(&mut self, kind: &str, ty: &str) -> Option<String> {
        let depth = self.expression_depth;
        self.expression_depth = depth.checked_sub(1)?.saturating_sub(self.random.usize(..2));
        let text = self.choose(kind, ty);
        self.expression_depth = depth;
        text
    }

    /// Recent names are the likeliest.
    fn variable(&mut self, ty: &str) -> Option<String> {
        let names: Vec<&Name> = self.scope.iter().rev().filter(|name| name.ty == ty).collect();
        let last = if ty == "Counter" { 0 } else { names.len().checked_sub(1)? };
        let position = self.random.usize(..=last).min(self.random.usize(..=last + 1));
        Some(names.get(position)?.text.clone())
    }

    fn owned(&mut self, ty: &str) -> Option<String> {
        if self.chance(60)
            && let Some(given) = self.choose("given", ty)
        {
            return Some(given);
        }
        if copies(ty) {
            return self.hole("read", ty);
        }
        if self.chance(25)
            && let Some(name) = self.scope.iter_mut().rfind(|name| name.ty == ty && name.can_move)
        {
            // A name that stays in scope may be assigned again. If it is used first, that statement is refused.
            name.can_move = false;
            if self.random.bool() {
                name.ty.clear();
            }
            return Some(name.text.clone());
        }
        self.hole("new", ty)
    }

    fn block(&mut self, in_loop: bool) -> String {
        let outer = (std::mem::replace(&mut self.in_loop, in_loop), self.block_depth);
        self.block_depth = self.block_depth.saturating_sub(1);
        let (known, count) = (self.scope.len(), self.random.usize(1..=3));
        let mut lines = self.statements(count);
        lines.extend(self.show_names(known.saturating_sub(1), 60));
        (self.in_loop, self.block_depth) = outer;
        lines.join(&format!("\n{}", INDENT.repeat(self.indent)))
    }

    pub fn statements(&mut self, count: usize) -> Vec<String> {
        let statement = |_| {
            let is_compound = self.block_depth > 0 && self.chance(15 * self.block_depth as u32);
            self.choose(if is_compound { "compound" } else { "statement" }, "")
        };
        (0..count).filter_map(statement).collect()
    }

    /// Prints some of the names after the first `skipped`. The others end early, and are free to be optimised away.
    pub fn show_names(&mut self, skipped: usize, percent: u32) -> Vec<String> {
        let positions = skipped..self.scope.len();
        let show = |position: usize| {
            let Name { text, ty, .. } = &self.scope[position];
            let (text, ty) = (text.clone(), ty.clone());
            let rule = self.pick_rule("show", &ty).filter(|_| self.chance(percent))?;
            self.fill(&rule, Some(text))
        };
        positions.filter_map(show).collect()
    }
}
