//! Writes one function in LLVM's text from variables that can be assigned, placing the phis.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::run::signed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ty {
    Int(u32),
    Ptr,
    Float,
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{width}"),
            Self::Ptr => f.write_str("ptr"),
            Self::Float => f.write_str("float"),
        }
    }
}

/// A value or a constant. It prints with its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Operand {
    pub ty: Ty,
    pub text: String,
}

impl Operand {
    pub fn new(ty: Ty, text: impl Into<String>) -> Self {
        Self { ty, text: text.into() }
    }

    pub fn int(width: u32, number: i128) -> Self {
        match width {
            1 => Self::new(Ty::Int(1), (number & 1 == 1).to_string()),
            _ => Self::new(Ty::Int(width), signed(number as u128, width).to_string()),
        }
    }

    pub fn width(&self) -> u32 {
        match self.ty {
            Ty::Int(width) => width,
            Ty::Ptr => 64,
            Ty::Float => 32,
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

/// What a variable is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// An integer argument.
    Argument,
    /// The counter of a loop that is still open.
    Counter,
    /// Any other integer that expressions may use.
    Scalar,
    /// One that expressions leave alone.
    Hidden,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: &'static str,
    pub role: Role,
    pub value: Operand,
}

/// A block that may not have been started yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label(usize);

struct Block {
    name: String,
    /// The variables that are in scope at its start.
    scope: Vec<Variable>,
    /// Each edge's source, and the values that it brings for those variables.
    edges: Vec<(Label, Vec<String>)>,
    /// Each phi's variable and value.
    phis: Vec<(usize, Operand)>,
    /// Each instruction, and its name if it may go when nothing uses it.
    lines: Vec<(Option<String>, String)>,
}

/// After a terminator nothing is written until a block with an edge into it starts.
#[derive(Default)]
pub(super) struct Writer {
    pub variables: Vec<Variable>,
    blocks: Vec<Block>,
    started: Vec<Label>,
    current: Option<Label>,
    kept_phis: FxHashSet<String>,
    declarations: BTreeSet<String>,
    names: usize,
}

impl Writer {
    pub fn start_entry(&mut self) {
        let entry = self.label("entry");
        self.started.push(entry);
        self.current = Some(entry);
    }

    pub fn variable(&mut self, name: &'static str, role: Role, value: Operand) -> usize {
        self.variables.push(Variable { name, role, value });
        self.variables.len() - 1
    }

    pub fn get(&self, variable: usize) -> Operand {
        self.variables[variable].value.clone()
    }

    pub fn set(&mut self, variable: usize, value: Operand) {
        self.variables[variable].value = value;
    }

    pub fn declare(&mut self, declaration: String) {
        self.declarations.insert(declaration);
    }

    /// A block in which the variables so far are in scope.
    pub fn label(&mut self, name: &str) -> Label {
        let (name, scope) = (format!("{name}{}", self.blocks.len()), self.variables.clone());
        self.blocks.push(Block { name, scope, edges: vec![], phis: vec![], lines: vec![] });
        Label(self.blocks.len() - 1)
    }

    pub fn is_target(&self, label: Label) -> bool {
        !self.blocks[label.0].edges.is_empty()
    }

    /// Starts a block whose edges are all known.
    pub fn start(&mut self, label: Label) {
        self.start_with(label, |_, differs| differs);
    }

    /// Starts a block that back edges will reach.
    pub fn start_header(&mut self, label: Label) {
        self.start_with(label, |variable, _| variable.role != Role::Argument);
    }

    /// Starts a loop's exit in LCSSA form: these variables get a phi even if they need none.
    pub fn start_exit(&mut self, label: Label, closed: &[usize]) {
        let names: Vec<_> = closed.iter().map(|&at| self.blocks[label.0].scope[at].name).collect();
        self.start_with(label, |variable, differs| differs || names.contains(&variable.name));
        self.kept_phis.extend(self.blocks[label.0].phis.iter().map(|phi| phi.1.text.clone()));
    }

    fn start_with(&mut self, label: Label, needs_phi: impl Fn(&Variable, bool) -> bool) {
        self.variables = self.blocks[label.0].scope.clone();
        let block = &mut self.blocks[label.0];
        let Some((_, first)) = block.edges.first() else { return };
        for (at, variable) in self.variables.iter_mut().enumerate() {
            variable.value.text = first[at].clone();
            if needs_phi(variable, block.edges.iter().any(|edge| edge.1[at] != first[at])) {
                self.names += 1;
                variable.value.text = format!("%{}.{}", variable.name, self.names);
                block.phis.push((at, variable.value.clone()));
            }
        }
        self.started.push(label);
        self.current = Some(label);
    }

    /// Appends an instruction that has a result and no effect.
    pub fn value(&mut self, ty: Ty, instruction: String) -> Operand {
        self.names += 1;
        let name = format!("%t{}", self.names);
        self.line(Some(name.clone()), format!("{name} = {instruction}"));
        Operand::new(ty, name)
    }

    pub fn effect(&mut self, instruction: String) {
        self.line(None, instruction);
    }

    pub fn jump(&mut self, to: Label) {
        let to = self.edge(to);
        self.terminate(format!("br {to}"));
    }

    pub fn branch(&mut self, condition: &Operand, yes: Label, no: Label) {
        let (yes, no) = (self.edge(yes), self.edge(no));
        self.terminate(format!("br {condition}, {yes}, {no}"));
    }

    pub fn switch(&mut self, value: &Operand, cases: &[(i128, Label)], default: Label) {
        let mut text = format!("switch {value}, {} [", self.edge(default));
        for &(case, to) in cases {
            text += &format!("\n    {}, {}", Operand::int(value.width(), case), self.edge(to));
        }
        self.terminate(text + "\n  ]");
    }

    pub fn terminate(&mut self, instruction: String) {
        self.effect(instruction);
        self.current = None;
    }

    fn edge(&mut self, to: Label) -> String {
        let block = &mut self.blocks[to.0];
        let values = self.variables[..block.scope.len()].iter().map(|v| v.value.text.clone());
        block.edges.extend(self.current.map(|from| (from, values.collect())));
        format!("label %{}", block.name)
    }

    fn line(&mut self, name: Option<String>, text: String) {
        if let Some(current) = self.current {
            self.blocks[current.0].lines.push((name, text));
        }
    }

    /// The module, without the phis that choose nothing and the values that nothing uses.
    pub fn finish(self, signature: &str) -> Result<String, fmt::Error> {
        let aliases = self.trivial_phis();
        let mut lines: Vec<(Option<&str>, String)> = Vec::new();
        for block in self.started.iter().map(|label| &self.blocks[label.0]) {
            lines.push((None, format!("{}:", block.name)));
            for (at, phi) in block.phis.iter().filter(|phi| !aliases.contains_key(&*phi.1.text)) {
                let mut text = format!("  {} = phi {}", phi.text, phi.ty);
                for (from, values) in &block.edges {
                    write!(text, " [ {}, %{} ],", values[*at], self.blocks[from.0].name)?;
                }
                lines.push((Some(&phi.text), rename(text.trim_end_matches(','), &aliases)));
            }
            for (name, text) in &block.lines {
                lines.push((name.as_deref(), format!("  {}", rename(text, &aliases))));
            }
        }
        let mut unused: FxHashMap<_, _> =
            lines.iter().filter_map(|(name, text)| Some(((*name)?, text))).collect();
        let mut work: Vec<_> = lines.iter().filter(|l| l.0.is_none()).map(|l| &l.1).collect();
        while let Some(text) = work.pop() {
            work.extend(text.split(SEPARATORS).filter_map(|word| unused.remove(word)));
        }
        let mut module = format!("define {signature} {{\n");
        for (_, text) in lines.iter().filter(|l| l.0.is_none_or(|name| !unused.contains_key(name)))
        {
            writeln!(module, "{text}")?;
        }
        module += "}\n";
        self.declarations.iter().try_for_each(|line| writeln!(module, "declare {line}"))?;
        Ok(module)
    }

    /// The phis that only ever pass on one other value, with that value.
    fn trivial_phis(&self) -> FxHashMap<&str, &str> {
        let mut aliases = FxHashMap::default();
        loop {
            let known = aliases.len();
            for block in &self.blocks {
                for (at, Operand { text: name, .. }) in &block.phis {
                    let inputs = block.edges.iter().map(|edge| resolve(&edge.1[*at], &aliases));
                    let mut inputs = inputs.filter(|input| input != name);
                    let only = inputs.next().filter(|&first| inputs.all(|input| input == first));
                    if let Some(only) = only.filter(|_| !self.kept_phis.contains(name)) {
                        aliases.entry(name.as_str()).or_insert(only);
                    }
                }
            }
            if aliases.len() == known {
                return aliases;
            }
        }
    }
}

const SEPARATORS: [char; 3] = [' ', ',', ')'];

fn resolve<'a>(mut name: &'a str, aliases: &FxHashMap<&str, &'a str>) -> &'a str {
    while let Some(alias) = aliases.get(name) {
        name = alias;
    }
    name
}

fn rename(text: &str, aliases: &FxHashMap<&str, &str>) -> String {
    let mut renamed = String::with_capacity(text.len());
    for piece in text.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        renamed.extend([resolve(word, aliases), &piece[word.len()..]]);
    }
    renamed
}
