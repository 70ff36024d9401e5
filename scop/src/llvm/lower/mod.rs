//! The second pass: one function's text to a [`Function`].

mod address;
mod aggregate;
mod call;
mod edges;
mod facts;
mod instruction;
mod intrinsic;
mod names;
mod operand;
mod table;
mod terminator;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::attributes::ValueAttributes;
use super::error::{Fault, Result};
use super::lanewise::work_of_opcode;
use super::lexer::{Cursor, Token};
use super::metadata::node_id;
use super::name::Name;
use super::outline::{Definition, Outline};
use super::source::{BlockSource, FunctionSource, InstructionSource, Restriction, Span};
use super::types::Ty;
use crate::ir::{Block, Builder, Effects, Function, Location, Op, Type, Value, Work};
use aggregate::Aggregates;
use edges::{Edges, Exit};
use facts::{Attached, Facts};
use names::Names;
use operand::Constant;

/// Reads one function, and notes where its parts stand if `source` is given.
pub(super) fn function<'a>(
    outline: &mut Outline<'a>,
    definition: Definition<'a>,
    source: Option<&mut FunctionSource<'a>>,
) -> Result<Function> {
    let text = &outline.text[..definition.end.0];
    let at = |(offset, line)| Cursor::new(text, offset, line);
    let mut builder = definition.name.with_text(|name| Builder::new(name));
    // A guess that spares most of the growing of tables.
    let bytes = definition.end.0 - definition.body.0;
    let statements = (bytes / 48).min(4096);
    builder.reserve_capacity(statements + 8);
    let (start, line) = definition.start;
    builder.at(Location::new(line, 0));
    let mut lowering = Lowering {
        cursor: at(definition.arguments),
        outline,
        builder,
        source,
        names: Names::new(statements, bytes / 24),
        constants: FxHashMap::with_capacity_and_hasher(statements / 8, FxBuildHasher),
        untyped_globals: FxHashSet::default(),
        restriction: None,
        edges: Edges::default(),
        aggregates: Aggregates::default(),
        facts: Facts::default(),
        block: None,
        entry: None,
        type_span: 0..0,
    };
    lowering.arguments()?;
    lowering.cursor = at(definition.body);
    lowering.cursor.advance();
    while lowering.cursor.token != Token::CloseBrace {
        lowering.block()?;
    }
    let end = lowering.cursor.span();
    if definition.end.1 != 0 && definition.end != (end.end, lowering.cursor.line) {
        return Err(Fault::invalid(end, "the body does not end where it seemed to"));
    }
    if let Some(source) = &mut lowering.source {
        (source.span, source.body) = (start..end.end, definition.body.0 + 1..end.start);
        source.stack_space = lowering.outline.types.layout.stack_space;
    }
    lowering.check_names()?;
    lowering.resolve_extractions();
    lowering.state_facts();
    lowering.connect()?;
    lowering.builder.finish().map_err(|error| Fault::unverified(&error, line))
}

struct Lowering<'a, 'o> {
    cursor: Cursor<'a>,
    outline: &'o mut Outline<'a>,
    builder: Builder,
    source: Option<&'o mut FunctionSource<'a>>,
    names: Names<'a>,
    constants: FxHashMap<Constant<'a>, Value>,
    /// The globals that only unknown instructions have named so far.
    untyped_globals: FxHashSet<Value>,
    /// What limits the copying of the instruction that is being read.
    restriction: Option<Restriction>,
    edges: Edges,
    aggregates: Aggregates,
    facts: Facts,
    /// Where helpers go, if anywhere can take them.
    block: Option<Block>,
    /// The entry, once it is read, unless its last instruction has to stay last.
    entry: Option<Block>,
    /// The text of the type that was read last.
    type_span: Span,
}

/// An instruction that is read but has no name or place yet.
struct Lowered {
    /// `None` if it takes its type from its uses.
    ty: Option<Ty>,
    op: Op,
    attributes: ValueAttributes,
    /// Whether it is a load or a store that is `atomic` and `unordered`.
    unordered: bool,
    work: Work,
}

impl Lowered {
    fn new(ty: impl Into<Option<Ty>>, op: Op) -> Self {
        let (attributes, unordered, work) = Default::default();
        Self { ty: ty.into(), op, attributes, unordered, work }
    }

    fn pure(ty: impl Into<Option<Ty>>, uses: &[Value]) -> Self {
        Self::new(ty, Op::Opaque(Effects::NONE, uses.into()))
    }
}

/// The metadata after an instruction.
#[derive(Default)]
struct Attachments {
    source_line: u32,
    range: Option<u32>,
    dereferenceable: Option<u32>,
    well_defined: bool,
    facts: Attached,
}

/// What is known of the block being read.
struct Progress {
    block: Block,
    line: u32,
    has_source_line: bool,
    past_phis: bool,
}

impl<'a> Lowering<'a, '_> {
    fn ty(&mut self) -> Result<Ty> {
        let start = self.cursor.start();
        let ty = self.outline.types.read(&mut self.cursor)?;
        self.type_span = start..self.cursor.previous_end;
        Ok(ty)
    }

    fn lower(&self, ty: Ty) -> Type {
        self.outline.types.lower(ty)
    }

    /// Appends an instruction that has no text of its own.
    fn helper(&mut self, ty: Type, op: Op) -> Value {
        match self.block {
            Some(block) => self.builder.push(block, ty, op),
            None => self.builder.constant(ty, Op::OpaqueConst),
        }
    }

    fn apply(&mut self, value: Value, attributes: ValueAttributes) {
        if attributes.well_defined {
            self.builder.set_well_defined(value);
        }
        if let Some(bytes) = attributes.dereferenceable {
            self.builder.set_dereferenceable(value, bytes);
        }
        match (self.builder.ty(value), attributes.range) {
            (Type::Int(_), Some((first, last))) => self.builder.set_range(value, first, last),
            (Type::Ptr(_), _) if attributes.unaliased => self.builder.set_unaliased(value),
            _ => {}
        }
    }

    fn arguments(&mut self) -> Result<()> {
        self.cursor.advance();
        while self.cursor.token != Token::CloseParen && !self.cursor.eat_word("...") {
            let ty = self.ty()?;
            let attributes = ValueAttributes::read(&mut self.cursor, operand::at_constant)?;
            let span = self.cursor.span();
            let name = (self.cursor.token == Token::Local).then(|| self.take_name());
            let value = self.builder.argument("", self.lower(ty));
            self.define_value(name, span, Some(ty), Some(value))?;
            self.note_type(value);
            self.apply(value, attributes);
            if attributes.unaliased && attributes.read_only {
                self.builder.set_read_only(value);
            }
            if !self.cursor.eat(Token::Comma) {
                break;
            }
        }
        self.cursor.expect(Token::CloseParen, "`,` or `)`")
    }

    fn at_label(&self) -> bool {
        self.cursor.token == Token::Label
            || (self.cursor.token == Token::String && self.cursor.rest().starts_with(':'))
    }

    fn block(&mut self) -> Result<()> {
        if self.cursor.text.starts_with("uselistorder") && self.cursor.token == Token::Word {
            return self.cursor.skip_statement();
        }
        let (span, line) = (self.cursor.span(), self.cursor.line);
        let name = self.at_label().then(|| {
            let written = self.cursor.take();
            self.cursor.eat(Token::Colon);
            Name::new(written.strip_suffix(':').unwrap_or(written))
        });
        if let Some(source) = &mut self.source {
            let label = name.map(|_| span.start..self.cursor.previous_end);
            source.blocks.push(BlockSource { span: span.clone(), label, ..BlockSource::default() });
        }
        self.builder.at(Location::new(line, 0));
        let block = self.define_block(name, span)?;
        let mut progress = Progress { block, line, has_source_line: false, past_phis: false };
        while !self.statement(&mut progress)? {}
        Ok(())
    }

    /// Reads a phi, an instruction, a debug record or a terminator. True for a terminator.
    fn statement(&mut self, progress: &mut Progress) -> Result<bool> {
        let (span, line, block) = (self.cursor.span(), self.cursor.line, progress.block);
        if self.cursor.token == Token::DebugRecord {
            self.cursor.skip_with_arguments()?;
            self.note_statement(span.start, None, false, false);
            return Ok(false);
        }
        if self.at_label() || self.cursor.token == Token::CloseBrace {
            let message = "the block before this has no terminator, such as `br` or `ret`";
            return Err(Fault::invalid(span, message));
        }
        let name = (self.cursor.token == Token::Local).then(|| self.take_name());
        if name.is_some() {
            self.cursor.expect(Token::Equals, "`=`")?;
        }
        if matches!(self.cursor.text, "define" | "declare") {
            return Err(self.cursor.expected("`}`"));
        }
        if self.cursor.token != Token::Word || !self.cursor.text.starts_with(char::is_lowercase) {
            return Err(self.cursor.expected("an instruction"));
        }
        self.builder.at(Location::new(line, 0));
        self.block = Some(block);
        let opcode = self.cursor.take();
        let (lowered, exit) = match opcode {
            "phi" if progress.past_phis => {
                return Err(Fault::invalid(span, "a phi must stand at the start of its block"));
            }
            "phi" => (Some(self.phi(block, span.clone())?), None),
            _ => match self.instruction(opcode)? {
                Some(lowered) => (Some(lowered), None),
                None => self.terminator_or_unknown(opcode, name.is_some())?,
            },
        };
        progress.past_phis |= opcode != "phi";
        let attachments = self.attachments()?;
        let location = Location::new(line, attachments.source_line);
        self.builder.at(location);
        if attachments.source_line != 0 && !std::mem::replace(&mut progress.has_source_line, true) {
            let location = Location::new(progress.line, attachments.source_line);
            self.builder.set_block_location(block, location);
        }
        if name.is_some() && lowered.as_ref().is_none_or(|lowered| lowered.ty == Some(Ty::Void)) {
            return Err(Fault::invalid(span, "an instruction without a result cannot have a name"));
        }
        let value = match lowered {
            Some(mut lowered) => {
                let range = attachments.range.and_then(|id| self.outline.metadata.range(id));
                lowered.attributes.range = range.or(lowered.attributes.range);
                let bytes =
                    attachments.dereferenceable.and_then(|id| self.outline.metadata.number(id));
                lowered.attributes.dereferenceable = bytes.or(lowered.attributes.dereferenceable);
                lowered.attributes.well_defined |= attachments.well_defined;
                let (unordered, effects) = (lowered.unordered, lowered.op.effects());
                let work = match lowered.op {
                    Op::Opaque(..) => work_of_opcode(opcode).unwrap_or(lowered.work),
                    _ => Work::Call,
                };
                let value = self.place(block, name, span.clone(), lowered)?;
                if work != Work::Call {
                    self.builder.set_work(value, work);
                }
                if unordered {
                    self.builder.set_unordered(value);
                }
                self.note_facts(value, effects, attachments.facts);
                Some(value)
            }
            None => None,
        };
        self.note_statement(span.start, value, name.is_some(), exit.is_some());
        let Some(exit) = exit else { return Ok(false) };
        if block.index() == 0 && !matches!(exit, Exit::Invoke(_)) {
            self.entry = Some(block);
        }
        self.edges.exits.push((block, location, exit));
        Ok(true)
    }

    fn place(
        &mut self,
        block: Block,
        name: Option<Name<'a>>,
        span: Span,
        lowered: Lowered,
    ) -> Result<Value> {
        let Lowered { ty, op, attributes, .. } = lowered;
        if ty == Some(Ty::Void) {
            return Ok(self.builder.push(block, Type::Void, op));
        }
        let (value, ty) = self.define_value(name, span, ty, None)?;
        let ty = ty.map_or(Type::Other, |ty| self.lower(ty));
        if let Op::Param(_) = op {
            self.builder.define_param(value, block, ty);
            self.note_type(value);
        } else {
            self.builder.define(value, block, ty, op);
        }
        self.aggregates.name_latest(value);
        self.apply(value, attributes);
        Ok(value)
    }

    /// Reads the commas that end an instruction: alignment and metadata.
    fn attachments(&mut self) -> Result<Attachments> {
        let mut found = Attachments::default();
        while self.cursor.eat(Token::Comma) {
            if self.cursor.eat_word("align") {
                self.cursor.number::<u64>()?;
                continue;
            }
            let kind = self.cursor.text;
            self.cursor.expect(Token::Metadata, "`align` or metadata")?;
            if self.cursor.token != Token::Metadata {
                return Err(self.cursor.expected("metadata"));
            }
            match (kind, node_id(&self.cursor)) {
                ("!dbg", Some(id)) => found.source_line = self.outline.metadata.source_line(id),
                ("!range", id) => found.range = id,
                ("!dereferenceable", id) => found.dereferenceable = id,
                ("!noundef", _) => found.well_defined = true,
                (kind, id) => found.facts.note(kind, id),
            }
            if self.cursor.text == "!" {
                self.cursor.advance();
            }
            self.cursor.skip_with_arguments()?;
        }
        Ok(found)
    }

    fn note_statement(&mut self, start: usize, value: Option<Value>, named: bool, last: bool) {
        let restriction = self.restriction.take();
        let Some(block) = self.source.as_mut().and_then(|source| source.blocks.last_mut()) else {
            return;
        };
        let span = start..self.cursor.previous_end;
        block.span.end = span.end;
        let statement = InstructionSource { span, value, named, restriction };
        if last { block.terminator = statement } else { block.instructions.push(statement) }
    }

    fn restrict(&mut self, restriction: Restriction) {
        self.restriction = self.restriction.max(Some(restriction));
    }

    /// Notes that what was read since `start` is flags or attributes.
    fn note_qualifiers(&mut self, start: usize) {
        if let Some(source) = &mut self.source
            && self.cursor.previous_end > start
        {
            source.qualifiers.push(start..self.cursor.previous_end);
        }
    }

    /// Notes that a value has the type that was read last.
    fn note_type(&mut self, value: Value) {
        if let Some(source) = &mut self.source {
            source.types.insert(value, self.type_span.clone());
        }
    }
}
