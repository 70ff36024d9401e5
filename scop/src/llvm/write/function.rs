//! Fitting new nests into a function's text.
//!
//! The code around a nest keeps its names. The header's label goes to a block in front of the
//! tests, and the names of the values that are used later go to phis in a block where the old and
//! the new loops meet. Only the phis behind its exits learn new labels.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Generator;
use super::emit::Emitter;
use super::names::Names;
use super::syntax;
use crate::depend::{Plan, Refusal};
use crate::ir::{Block, Function, Op, Value};
use crate::llvm::source::{FunctionSource, InstructionSource, Local, Span};

/// A nest whose new code is written.
struct NewNest {
    plan: Plan,
    blocks: FxHashSet<Block>,
    /// For each of the header's phis: its type, and the name of its value on entry.
    entering: Vec<(Value, String, String)>,
    /// From behind those phis up to the end of the new loops.
    code: String,
    fallback: String,
    /// Where both versions meet, up to the blocks that lead to the exits.
    merge: (String, String),
    /// By exiting block: the block that now stands for its edge.
    stubs: FxHashMap<Block, String>,
    /// What the old nest now calls its header and its results.
    renamed: FxHashMap<Local, String>,
}

pub(super) struct Writer<'a> {
    names: Names<'a>,
    nests: Vec<NewNest>,
    /// By block: the position of its nest.
    owners: FxHashMap<Block, usize>,
    allocas: String,
}

impl<'a> Writer<'a> {
    pub fn new(f: &'a Function, source: FunctionSource<'a>) -> Result<Self, Refusal> {
        if syntax::is_pinned(source.text, f.name()) {
            return Err(Refusal::Text("a `blockaddress` or `uselistorder`"));
        }
        let names = Names::new(f, source);
        Ok(Self { names, nests: Vec::new(), owners: FxHashMap::default(), allocas: String::new() })
    }

    /// Writes a nest's new code. After a refusal nothing has changed.
    pub fn add(&mut self, plan: Plan) -> Result<(), Refusal> {
        let (names, f) = (&self.names, self.names.f);
        let blocks: FxHashSet<_> = plan.blocks().iter().copied().collect();
        self.check_surroundings(&plan, &blocks)?;
        let mut allocas = Emitter::new(names);
        let mut slots = Vec::new();
        for variable in plan.variables() {
            slots.push(allocas.value(format_args!("alloca {}", names.ty(variable.like())?)));
        }
        let mut entering = Vec::new();
        for &param in f.params(plan.header()) {
            entering.push((param, names.ty(param)?.into_owned(), names.fresh("in")));
        }
        let results = plan.results().iter().map(|result| Local::Value(result.0));
        let renamed =
            results.chain([Local::Block(plan.header())]).map(|old| (old, names.fresh("old")));
        let renamed: FxHashMap<_, _> = renamed.collect();
        let [fallback, merge] = ["fallback", "merge"].map(|hint| names.fresh(hint));

        let mut new = Generator { out: Emitter::new(names), plan: &plan, blocks: &blocks, slots };
        new.out.block = names.label(plan.header());
        new.tests(&fallback)?;
        for (at, variable) in plan.variables().iter().enumerate() {
            if let Some(entry) = entering.iter().find(|entry| Some(entry.0) == variable.initial()) {
                new.write(at, &format!("%{}", entry.2))?;
            }
        }
        new.node(plan.root(), &mut Vec::new())?;
        let results = plan.results().iter().map(|result| new.read(result.1));
        let (results, exit) = (results.collect::<Result<Vec<_>, _>>()?, new.exit());
        new.out.jump(&merge);

        let mut out = Emitter::new(names);
        let old_exits = if plan.tests().is_empty() { &[] } else { plan.exits() };
        let entries = |fresh: &str, old: &dyn Fn(usize, Block) -> String| {
            let olds = old_exits.iter().enumerate().map(|(at, (edge, _))| {
                let label = renamed.get(&Local::Block(edge.source())).cloned();
                let label = label.unwrap_or_else(|| names.label(edge.source()));
                format!(", [ {}, %{label} ]", old(at, edge.source()))
            });
            format!("[ {fresh}, %{} ]{}", new.out.block, olds.collect::<String>())
        };
        for (&(value, _), fresh) in plan.results().iter().zip(&results) {
            let name =
                names.of(Local::Value(value)).ok_or(Refusal::Text("a result without a name"))?;
            let old = |_, from| match f.block_of(value).is_some_and(|b| f.cfg().dominates(b, from))
            {
                true => format!("%{}", renamed[&Local::Value(value)]),
                false => "poison".to_owned(),
            };
            out.line(format_args!("%{name} = phi {} {}", names.ty(value)?, entries(fresh, &old)));
        }
        let stubs: Vec<_> = plan.exits().iter().map(|exit| (exit.0, names.fresh("exit"))).collect();
        match stubs.split_last() {
            Some((last, [])) => out.jump(&last.1),
            Some((last, others)) => {
                let taken =
                    out.value(format_args!("phi i32 {}", entries(&exit, &|at, _| at.to_string())));
                let cases = others
                    .iter()
                    .zip(0..)
                    .map(|(stub, at)| format!("i32 {at}, label %{} ", stub.1));
                let cases: String = cases.collect();
                out.line(format_args!("switch i32 {taken}, label %{} [ {cases}]", last.1));
            }
            None => out.line(format_args!("unreachable")),
        }
        for (edge, stub) in &stubs {
            out.start(stub);
            out.jump(&names.label(edge.target(f)));
        }

        let (code, merge) = (new.out.text, (merge, out.text));
        self.allocas.push_str(&allocas.text);
        self.owners.extend(blocks.iter().map(|&block| (block, self.nests.len())));
        let stubs = stubs.into_iter().map(|(edge, stub)| (edge.source(), stub)).collect();
        self.nests.push(NewNest { plan, blocks, entering, code, fallback, merge, stubs, renamed });
        Ok(())
    }

    /// Refuses if the text outside a nest depends on it in a way that the plan does not know of.
    fn check_surroundings(&self, plan: &Plan, blocks: &FxHashSet<Block>) -> Result<(), Refusal> {
        let (f, source) = (self.names.f, &self.names.source);
        for block in f.blocks().filter(|block| !blocks.contains(block)) {
            if f.cfg().rank(block).is_none() {
                if f.successors(block).any(|next| blocks.contains(&next)) {
                    return Err(Refusal::Text("an unreachable block that leads into the nest"));
                }
                continue;
            }
            let is_lost = |(_, local): (Span, Local)| {
                matches!(local, Local::Value(value)
                    if f.block_of(value).is_some_and(|home| blocks.contains(&home))
                        && plan.results().iter().all(|result| result.0 != value))
            };
            let text = &source.blocks[block.index()];
            let lines = text.instructions.iter().filter(|line| !self.is_debug(line));
            // The plan knows all that phis use on edges that can be taken.
            let mut lines = lines.chain([&text.terminator]).filter(|line| !self.is_phi(line));
            if lines.any(|line| source.locals(line.span.clone()).into_iter().any(is_lost)) {
                return Err(Refusal::Text("an aggregate that is taken apart after the nest"));
            }
        }
        Ok(())
    }

    fn is_debug(&self, line: &InstructionSource) -> bool {
        line.value.is_none() || syntax::calls(&self.names.source, line.span.clone(), "llvm.dbg.")
    }

    fn is_phi(&self, line: &InstructionSource) -> bool {
        line.value.is_some_and(|value| matches!(self.names.f.op(value), Op::Param(_)))
    }

    /// The span of the function's body and its new text, if any nest was added.
    pub fn finish(self) -> Option<(Span, String)> {
        let (names, f, source) = (&self.names, self.names.f, &self.names.source);
        self.nests.first()?;
        // The new loops have no lifetime markers. An object with none at all is always alive.
        let is_marker =
            |line: &InstructionSource| syntax::calls(source, line.span.clone(), "llvm.lifetime.");
        let mut inside =
            self.owners.keys().flat_map(|block| &source.blocks[block.index()].instructions);
        let drop_markers = inside.any(is_marker);

        let mut out = Emitter::new(names);
        for block in f.blocks() {
            let text = &source.blocks[block.index()];
            let nest = self.owners.get(&block).map(|&at| &self.nests[at]);
            let entered = nest.filter(|nest| nest.plan.header() == block);
            if let Some(nest) = entered {
                self.new_version(nest, &mut out);
            }
            if nest.is_some_and(|nest| nest.plan.tests().is_empty()) {
                continue;
            }
            if block != f.entry() || text.label.is_some() {
                out.start(&self.name(Local::Block(block), nest));
            } else {
                out.text.push('\n');
            }
            if block == f.entry() {
                out.text.push_str(&self.allocas);
            }
            for line in text.instructions.iter().filter(|line| !(drop_markers && is_marker(line))) {
                let line = match entered.filter(|_| self.is_phi(line)) {
                    Some(nest) => self.old_header_phi(line, nest),
                    None => self.line(line, nest, false),
                };
                out.line(format_args!("{line}"));
            }
            out.line(format_args!("{}", self.line(&text.terminator, nest, true)));
        }
        if source.text[source.body.clone()].contains("\r\n") {
            out.text = out.text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        Some((source.body.clone(), out.text))
    }

    fn new_version(&self, nest: &NewNest, out: &mut Emitter) {
        out.start(&self.names.label(nest.plan.header()));
        for (param, ty, name) in &nest.entering {
            let entries = self.entries(*param, None, &|from| !nest.blocks.contains(&from));
            out.line(format_args!("%{name} = phi {ty} {}", entries.join(", ")));
        }
        out.text.push_str(&nest.code);
        out.start(&nest.merge.0);
        out.text.push_str(&nest.merge.1);
        if !nest.plan.tests().is_empty() {
            out.start(&nest.fallback);
            out.jump(&self.name(Local::Block(nest.plan.header()), Some(nest)));
        }
    }

    fn old_header_phi(&self, line: &InstructionSource, nest: &NewNest) -> String {
        let found = nest.entering.iter().find(|entry| Some(entry.0) == line.value);
        let Some((param, ty, entry)) = found else { return self.line(line, Some(nest), false) };
        let name = self.name(Local::Value(*param), Some(nest));
        let entries = self.entries(*param, Some(nest), &|from| nest.blocks.contains(&from));
        format!("%{name} = phi {ty} [ %{entry}, %{} ], {}", nest.fallback, entries.join(", "))
    }

    /// Some of a phi's entries, as they read `within` an old nest or outside all.
    fn entries(
        &self,
        phi: Value,
        within: Option<&NewNest>,
        keep: &dyn Fn(Block) -> bool,
    ) -> Vec<String> {
        let source = &self.names.source;
        let entries = self.names.line(phi).map(|line| syntax::entries(source, line.span.clone()));
        let entry = |(value, from): (Span, Block)| {
            let value = self.respell(value, &|local| self.operand(local, within));
            format!("[ {value}, %{} ]", self.predecessor(from, within))
        };
        entries.into_iter().flatten().filter(|entry| keep(entry.1)).map(entry).collect()
    }

    /// An old instruction with the new names.
    fn line(&self, line: &InstructionSource, within: Option<&NewNest>, ends_block: bool) -> String {
        let spell = |local| match (local, within) {
            (Local::Block(to), Some(nest)) if ends_block && !nest.blocks.contains(&to) => {
                format!("%{}", nest.merge.0)
            }
            (Local::Block(from), _) if !ends_block => {
                format!("%{}", self.predecessor(from, within))
            }
            _ => self.operand(local, within),
        };
        let operation = self.respell(syntax::operation(&self.names.source, line), &spell);
        match line.value.map(Local::Value).filter(|&result| self.names.of(result).is_some()) {
            Some(result) => format!("%{} = {operation}", self.name(result, within)),
            None => operation,
        }
    }

    fn respell(&self, span: Span, spell: &dyn Fn(Local) -> String) -> String {
        let source = &self.names.source;
        let edits = source.locals(span.clone()).into_iter().map(|(at, local)| (at, spell(local)));
        syntax::edited(source, span, edits.collect())
    }

    fn name(&self, local: Local, within: Option<&NewNest>) -> String {
        let renamed = within.and_then(|nest| nest.renamed.get(&local)).cloned();
        renamed.or_else(|| self.names.of(local)).unwrap_or_default()
    }

    /// Outside its nest, a value that is no result is gone. Only debug records and code that cannot
    /// run still mention it.
    fn operand(&self, local: Local, within: Option<&NewNest>) -> String {
        if let Local::Value(value) = local
            && let Some(nest) = self.other_nest(self.names.f.block_of(value), within)
            && !nest.renamed.contains_key(&local)
        {
            return "poison".to_owned();
        }
        format!("%{}", self.name(local, within))
    }

    fn predecessor(&self, from: Block, within: Option<&NewNest>) -> String {
        let stub = self.other_nest(Some(from), within).and_then(|nest| nest.stubs.get(&from));
        stub.cloned().unwrap_or_else(|| self.name(Local::Block(from), within))
    }

    fn other_nest(&self, block: Option<Block>, within: Option<&NewNest>) -> Option<&NewNest> {
        let nest = &self.nests[*self.owners.get(&block?)?];
        within.is_none_or(|own| !std::ptr::eq(own, nest)).then_some(nest)
    }
}
