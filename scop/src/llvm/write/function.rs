//! Fitting new nests into a function's text.
//!
//! The code around a nest keeps its names. The header's label goes to a block in front of the
//! tests, and the names of the values that are used later go to phis in a block where the old and
//! the new loops meet. Only the phis behind its exits learn new labels. If a plan starts at a branch,
//! the tests take that branch's place, and the branch moves to the block that they fail to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::additions::Additions;
use super::body::Generator;
use super::emit::Emitter;
use super::loops::run_body;
use super::names::Names;
use super::storage::{can_fall_back, slots, tallies, uses_heap};
use super::surroundings::Surroundings;
use super::syntax;
use crate::codegen::Plan;
use crate::ir::{Block, Function, Op, Value};
use crate::llvm::source::{FunctionSource, InstructionSource, Local, Span};
use crate::program::Refusal;

const LIFETIME: &str = "llvm.lifetime.";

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

/// A rewritten function.
pub(super) struct NewBody {
    /// That of the old body.
    pub span: Span,
    pub text: String,
    /// What it calls and the module does not declare.
    pub declarations: Vec<String>,
    pub additions: Additions,
}

pub(super) struct Writer<'a> {
    names: Names<'a>,
    nests: Vec<NewNest>,
    /// By block: the position of its nest.
    owners: FxHashMap<Block, usize>,
    /// The same for a block whose branch a nest starts at.
    branches: FxHashMap<Block, usize>,
    /// The blocks that the entry does not reach.
    dead: Vec<Block>,
    /// By block: each of its values that another block's text names, and that block.
    mentions: FxHashMap<Block, Vec<(Value, Block)>>,
    allocas: String,
    additions: Additions,
    /// The new loops have no lifetime markers. An object with none at all is always alive.
    drops_lifetimes: bool,
    /// Nor do they declare alias scopes, which may reach beyond them.
    drops_scopes: bool,
}

impl<'a> Writer<'a> {
    pub fn new(f: &'a Function, source: FunctionSource<'a>, additions: Additions) -> Self {
        let names = Names::new(f, source);
        let dead = f.blocks().filter(|&block| f.cfg().rank(block).is_none()).collect();
        let (nests, owners, branches, mentions, allocas) = Default::default();
        let (drops_lifetimes, drops_scopes) = (false, false);
        let writer = Self {
            names,
            nests,
            owners,
            branches,
            dead,
            mentions,
            allocas,
            additions,
            drops_lifetimes,
            drops_scopes,
        };
        Self { mentions: writer.find_mentions(), ..writer }
    }

    /// Writes a nest's new code. After a refusal nothing has changed.
    pub fn add(&mut self, plan: Plan, surroundings: &Surroundings) -> Result<(), Refusal> {
        let (names, f) = (&self.names, self.names.f);
        let blocks: FxHashSet<_> = plan.blocks().iter().copied().collect();
        self.check_nest(&plan, surroundings)?;
        self.check_rest(&plan, &blocks)?;
        let mut allocas = Emitter::new(names);
        let (slots, tallies) = (slots(&plan, &mut allocas)?, tallies(&plan, &mut allocas));
        let mut entering = Vec::new();
        for &param in f.params(plan.header()).iter().filter(|_| !plan.starts_at_branch()) {
            entering.push((param, names.ty(param)?.into_owned(), names.fresh("in")));
        }
        let results = plan.results().iter().map(|result| Local::Value(result.0));
        let renamed =
            results.chain([Local::Block(plan.header())]).map(|old| (old, names.fresh("old")));
        let mut renamed: FxHashMap<_, _> = renamed.collect();
        let [fallback, merge] = ["fallback", "merge"].map(|hint| names.fresh(hint));
        if plan.starts_at_branch() {
            renamed.insert(Local::Block(plan.header()), fallback.clone());
        }

        let is_outside = &|value| {
            f.block_of(value).is_none_or(|block| !blocks.contains(&block))
                && !self.is_gone(value, None)
        };
        let (additions, new) =
            (self.additions.clone(), Generator::new(names, &plan, is_outside, surroundings));
        let mut new = Generator { allocas, additions, slots, tallies, ..new };
        new.out.block = names.label(plan.header());
        new.tests(&fallback)?;
        let heap = new.allocate(&fallback)?;
        for (at, variable) in plan.variables().iter().enumerate() {
            if let Some(entry) = entering.iter().find(|entry| Some(entry.0) == variable.initial()) {
                new.write(at, &format!("%{}", entry.2))?;
            }
        }
        new.declare_scopes()?;
        new.node(plan.root(), &mut Vec::new(), &mut run_body)?;
        new.free(&heap);
        let results = plan.results().iter().map(|result| new.read(result.1));
        let (results, exit) = (results.collect::<Result<Vec<_>, _>>()?, new.exit());
        new.out.jump(&merge);

        let mut out = Emitter::new(names);
        let old_exits = if can_fall_back(&plan) { plan.exits() } else { &[] };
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

        let (code, merge, allocas, additions) =
            (new.out.text, (merge, out.text), new.allocas.text, new.additions);
        let calls = |family| self.lines(&plan).any(|line| self.calls(line, family));
        let (lifetimes, scopes) = (calls(LIFETIME), calls("llvm.experimental.noalias."));
        self.drops_lifetimes |= lifetimes;
        self.drops_scopes |= scopes;
        self.allocas.push_str(&allocas);
        self.additions = additions;
        self.owners.extend(blocks.iter().map(|&block| (block, self.nests.len())));
        self.branches.extend(plan.starts_at_branch().then_some((plan.header(), self.nests.len())));
        let stubs = stubs.into_iter().map(|(edge, stub)| (edge.source(), stub)).collect();
        self.nests.push(NewNest { plan, blocks, entering, code, fallback, merge, stubs, renamed });
        Ok(())
    }

    /// Refuses a nest that must stay as it is.
    fn check_nest(&self, plan: &Plan, surroundings: &Surroundings) -> Result<(), Refusal> {
        let is_taken = |block| self.owners.contains_key(block) || self.branches.contains_key(block);
        let header = plan.header();
        if surroundings.pins(self.names.f.name()) {
            Err(Refusal::Text("a `blockaddress` or `uselistorder`"))
        } else if plan.blocks().iter().chain([&header]).any(is_taken) {
            Err(Refusal::Text("two plans for one block"))
        } else {
            Ok(())
        }
    }

    /// Refuses if the text outside a nest depends on it in a way that the plan does not know of.
    fn check_rest(&self, plan: &Plan, blocks: &FxHashSet<Block>) -> Result<(), Refusal> {
        let f = self.names.f;
        let mut outside = self.dead.iter().filter(|block| !blocks.contains(block));
        if outside.any(|&block| f.successors(block).any(|next| blocks.contains(&next))) {
            return Err(Refusal::Text("an unreachable block that leads into the nest"));
        }
        let is_lost = |&(value, user): &(Value, Block)| {
            !blocks.contains(&user) && plan.results().iter().all(|result| result.0 != value)
        };
        match blocks.iter().filter_map(|home| self.mentions.get(home)).flatten().any(is_lost) {
            true => Err(Refusal::Text("an aggregate that is taken apart after the nest")),
            false => Ok(()),
        }
    }

    fn find_mentions(&self) -> FxHashMap<Block, Vec<(Value, Block)>> {
        let (f, source) = (self.names.f, &self.names.source);
        let mut found = FxHashMap::<_, Vec<_>>::default();
        for &block in f.cfg().order() {
            let text = &source.blocks[block.index()];
            let lines = text.instructions.iter().filter(|line| !self.is_debug(line));
            // A plan knows all that phis use on edges that can be taken.
            let lines = lines.chain([&text.terminator]).filter(|line| !self.is_phi(line));
            for (_, local) in lines.flat_map(|line| source.locals(line.span.clone())) {
                if let Local::Value(value) = local
                    && let Some(home) = f.block_of(value).filter(|&home| home != block)
                {
                    found.entry(home).or_default().push((value, block));
                }
            }
        }
        found
    }

    fn is_debug(&self, line: &InstructionSource) -> bool {
        line.value.is_none() || self.calls(line, "llvm.dbg.")
    }

    fn calls(&self, line: &InstructionSource, family: &str) -> bool {
        syntax::calls(&self.names.source, line.span.clone(), family)
    }

    /// The text of a nest, without its terminators.
    fn lines(&self, plan: &Plan) -> impl Iterator<Item = &InstructionSource> {
        plan.blocks().iter().flat_map(|block| &self.names.source.blocks[block.index()].instructions)
    }

    fn is_phi(&self, line: &InstructionSource) -> bool {
        line.value.is_some_and(|value| matches!(self.names.f.op(value), Op::Param(_)))
    }

    /// The function's new body, if any nest was added.
    pub fn finish(self) -> Option<NewBody> {
        let (names, f, source) = (&self.names, self.names.f, &self.names.source);
        self.nests.first()?;
        let stays =
            |line: &&InstructionSource| !(self.drops_lifetimes && self.calls(line, LIFETIME));

        let mut out = Emitter::new(names);
        for block in f.blocks() {
            let text = &source.blocks[block.index()];
            let nest = self.owners.get(&block).map(|&at| &self.nests[at]);
            let entered = nest.filter(|nest| nest.plan.header() == block);
            if let Some(nest) = entered {
                self.new_version(nest, &mut out);
            }
            if nest.is_some_and(|nest| !can_fall_back(&nest.plan)) {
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
            for line in text.instructions.iter().filter(stays) {
                let line = match entered.filter(|_| self.is_phi(line)) {
                    Some(nest) => self.old_header_phi(line, nest),
                    None => self.line(line, nest, false),
                };
                out.line(format_args!("{line}"));
            }
            let started = self.branches.get(&block).map(|&at| &self.nests[at]);
            if let Some(nest) = started {
                self.new_code(nest, &mut out);
            }
            if started.is_none_or(|nest| can_fall_back(&nest.plan)) {
                out.line(format_args!("{}", self.line(&text.terminator, started.or(nest), true)));
            }
        }
        if source.text[source.body.clone()].contains("\r\n") {
            out.text = out.text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let declarations = match self.nests.iter().any(|nest| uses_heap(&nest.plan)) {
            true => source.allocator.undeclared.clone(),
            false => Vec::new(),
        };
        Some(NewBody {
            span: source.body.clone(),
            text: out.text,
            declarations,
            additions: self.additions,
        })
    }

    fn new_version(&self, nest: &NewNest, out: &mut Emitter) {
        out.start(&self.names.label(nest.plan.header()));
        for (param, ty, name) in &nest.entering {
            let entries = self.entries(*param, None, &|from| !nest.blocks.contains(&from));
            out.line(format_args!("%{name} = phi {ty} {}", entries.join(", ")));
        }
        self.new_code(nest, out);
        if can_fall_back(&nest.plan) {
            out.jump(&self.name(Local::Block(nest.plan.header()), Some(nest)));
        }
    }

    /// From the tests to the start of the block that they fail to, if there is one.
    fn new_code(&self, nest: &NewNest, out: &mut Emitter) {
        self.forget_variables(nest, out);
        out.text.push_str(&nest.code);
        out.start(&nest.merge.0);
        out.text.push_str(&nest.merge.1);
        if can_fall_back(&nest.plan) {
            out.start(&nest.fallback);
        }
    }

    /// Tells a debugger that the variables which the nest changes have no known value from here on,
    /// since the new loops do not describe them.
    fn forget_variables(&self, nest: &NewNest, out: &mut Emitter) {
        let (f, source) = (self.names.f, &self.names.source);
        let is_inside = |(_, local): (Span, Local)| matches!(local, Local::Value(value) if f.block_of(value).is_some_and(|at| nest.blocks.contains(&at)));
        let mut written = FxHashSet::default();
        for line in self.lines(&nest.plan) {
            let describes = source.text[line.span.clone()].starts_with("#dbg_value")
                || self.calls(line, "llvm.dbg.value");
            if describes && source.locals(line.span.clone()).into_iter().any(is_inside) {
                let record = self.respell(line.span.clone(), &|_| "poison".to_owned());
                if written.insert(record.clone()) {
                    out.line(format_args!("{record}"));
                }
            }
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
        let mut edits = if self.drops_scopes {
            syntax::without_scopes(source, span.clone())
        } else {
            Vec::new()
        };
        edits.extend(source.locals(span.clone()).into_iter().map(|(at, local)| (at, spell(local))));
        syntax::edited(source, span, edits)
    }

    fn name(&self, local: Local, within: Option<&NewNest>) -> String {
        let renamed = within.and_then(|nest| nest.renamed.get(&local)).cloned();
        renamed.or_else(|| self.names.of(local)).unwrap_or_default()
    }

    /// Outside its nest, a value that is no result is gone.
    fn is_gone(&self, value: Value, within: Option<&NewNest>) -> bool {
        let nest = self.other_nest(self.names.f.block_of(value), within);
        nest.is_some_and(|nest| !nest.renamed.contains_key(&Local::Value(value)))
    }

    /// Only debug records and code that cannot run still mention a value that is gone.
    fn operand(&self, local: Local, within: Option<&NewNest>) -> String {
        match local {
            Local::Value(value) if self.is_gone(value, within) => "poison".to_owned(),
            _ => format!("%{}", self.name(local, within)),
        }
    }

    fn predecessor(&self, from: Block, within: Option<&NewNest>) -> String {
        let nest = self.owners.get(&from).or(self.branches.get(&from)).map(|&at| &self.nests[at]);
        let other = nest.filter(|&nest| within.is_none_or(|own| !std::ptr::eq(own, nest)));
        let stub = other.and_then(|nest| nest.stubs.get(&from));
        stub.cloned().unwrap_or_else(|| self.name(Local::Block(from), within))
    }

    fn other_nest(&self, block: Option<Block>, within: Option<&NewNest>) -> Option<&NewNest> {
        let nest = &self.nests[*self.owners.get(&block?)?];
        within.is_none_or(|own| !std::ptr::eq(own, nest)).then_some(nest)
    }
}
