//! Building a function.

use super::facts::Facts;
use super::function::{BlockData, Name, ValueData};
use super::{
    BinaryOp, Block, CastOp, Effects, Flags, Function, InvalidIr, InvalidKind, Location, Op,
    Predicate, Target, Terminator, Type, Value, sign_extend, verify,
};

/// Builds a [`Function`]. No method fails: [`finish`](Self::finish) reports the first mistake.
///
/// ```
/// use scop::ir::{BinaryOp, Builder, Flags, Predicate, Target, Type};
///
/// // for (i = 0; i < n; i++) {}
/// let mut b = Builder::new("count");
/// let n = b.argument("n", Type::Int(32));
/// let [entry, head, body, done] = ["entry", "head", "body", "done"].map(|name| b.block(name));
/// let [zero, one] = [0, 1].map(|number| b.int(32, number));
/// b.jump(entry, Target::new(head, [zero]));
/// let i = b.param(head, "i", Type::Int(32));
/// let more = b.compare(head, Predicate::Slt, i, n);
/// b.branch(head, more, body, done);
/// let next = b.binary(body, BinaryOp::Add, Flags::NSW, i, one);
/// b.jump(body, Target::new(head, [next]));
/// b.ret(done, None);
/// let function = b.finish()?;
/// assert_eq!(function.blocks().len(), 4);
/// # Ok::<(), scop::ir::InvalidIr>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder {
    function: Function,
    terminated: Vec<bool>,
    reserved: Vec<bool>,
    location: Location,
    mistake: Option<InvalidIr>,
}

impl Builder {
    /// Starts a function. Its first block will be its entry.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            function: Function { name: name.into(), ..Function::default() },
            terminated: Vec::new(),
            reserved: Vec::new(),
            location: Location::default(),
            mistake: None,
        }
    }

    /// Makes room for about so many more values, to save time.
    pub fn reserve_capacity(&mut self, values: usize) {
        self.function.values.reserve(values);
        self.function.blocks.reserve(values / 8);
        self.function.names.reserve(values * 4);
        self.reserved.reserve(values);
    }

    /// Sets the location of the blocks, values and terminators that follow.
    pub fn at(&mut self, location: Location) {
        self.location = location;
    }

    /// Adds an argument.
    pub fn argument(&mut self, name: &str, ty: Type) -> Value {
        let value = self.value(ty, Op::Argument(self.function.arguments.len() as u32));
        self.function.arguments.push(value);
        self.set_name(value, name);
        value
    }

    /// Adds a block.
    pub fn block(&mut self, name: &str) -> Block {
        let block = Block(self.function.blocks.len() as u32);
        let name = self.intern(name);
        self.function.blocks.push(BlockData {
            params: Default::default(),
            instructions: Default::default(),
            terminator: Terminator::Unreachable,
            name,
            location: self.location,
            terminator_location: self.location,
            tag: block.0.into(),
        });
        self.terminated.push(false);
        block
    }

    /// Adds a parameter to a block.
    pub fn param(&mut self, block: Block, name: &str, ty: Type) -> Value {
        let value = self.reserve();
        self.define_param(value, block, ty);
        self.set_name(value, name);
        value
    }

    /// An integer constant: the low `bits` bits of `number`.
    pub fn int(&mut self, bits: u32, number: i128) -> Value {
        self.constant(Type::Int(bits), Op::Const(number))
    }

    /// The address of a named object. Ask once for each object.
    pub fn global(&mut self, name: &str, ty: Type) -> Value {
        let value = self.constant(ty, Op::Global);
        self.set_name(value, name);
        value
    }

    /// A value outside every block: [`Op::Const`], [`Op::Global`], [`Op::OpaqueConst`] or
    /// [`Op::Undefined`].
    pub fn constant(&mut self, ty: Type, mut op: Op) -> Value {
        if let (Op::Const(number), Some(bits)) = (&mut op, ty.bits()) {
            *number = sign_extend(*number, bits);
        }
        if !op.is_constant() {
            self.fail(InvalidKind::Misplaced);
        }
        self.value(ty, op)
    }

    /// Appends an instruction to a block.
    pub fn push(&mut self, block: Block, ty: Type, op: Op) -> Value {
        let value = self.reserve();
        self.define(value, block, ty, op);
        value
    }

    /// Appends integer arithmetic. `SCmp` and `UCmp` get their operands' type; for another, use
    /// [`push`](Self::push).
    pub fn binary(
        &mut self,
        block: Block,
        op: BinaryOp,
        flags: Flags,
        a: Value,
        b: Value,
    ) -> Value {
        let ty = if op.reports_overflow() { Type::Int(1) } else { self.ty(a) };
        self.push(block, ty, Op::Binary(op, flags, a, b))
    }

    /// Appends a comparison.
    pub fn compare(&mut self, block: Block, predicate: Predicate, a: Value, b: Value) -> Value {
        self.push(block, Type::Int(1), Op::Compare(predicate, Flags::NONE, a, b))
    }

    /// Appends a conversion.
    pub fn cast(&mut self, block: Block, op: CastOp, value: Value, to: Type) -> Value {
        self.push(block, to, Op::Cast(op, Flags::NONE, value))
    }

    /// Appends a choice between two values.
    pub fn select(&mut self, block: Block, condition: Value, yes: Value, no: Value) -> Value {
        self.push(block, self.ty(yes), Op::Select(condition, yes, no))
    }

    /// Appends the address `base + index * scale`, which must not overflow: C's `&base[index]`.
    pub fn offset(&mut self, block: Block, base: Value, index: Value, scale: i64) -> Value {
        self.push(block, self.ty(base), Op::Offset { base, index, scale, flags: Flags::NSW })
    }

    /// Appends a plain load.
    pub fn load(&mut self, block: Block, ty: Type, address: Value, bytes: u32) -> Value {
        self.push(block, ty, Op::Load { address, bytes, ordered: false })
    }

    /// Appends a plain store.
    pub fn store(&mut self, block: Block, address: Value, value: Value, bytes: u32) -> Value {
        self.push(block, Type::Void, Op::Store { address, value, bytes, ordered: false })
    }

    /// Appends an instruction that the analysis cannot look into.
    pub fn opaque(&mut self, block: Block, ty: Type, effects: Effects, uses: &[Value]) -> Value {
        self.push(block, ty, Op::Opaque(effects, uses.into()))
    }

    /// A value to be used before [`define`](Self::define) or [`define_param`](Self::define_param)
    /// says what it is, for front ends that do not visit definitions first.
    pub fn reserve(&mut self) -> Value {
        let value = self.value(Type::Void, Op::Undefined);
        self.reserved[value.index()] = true;
        value
    }

    /// Appends an instruction to a block as a reserved value.
    pub fn define(&mut self, value: Value, block: Block, ty: Type, op: Op) {
        if !op.is_instruction() {
            self.fail(InvalidKind::Misplaced);
        }
        if let Some(data) = self.fill(value, block, ty, op) {
            data.instructions.push(value);
        }
    }

    /// Adds a parameter to a block as a reserved value.
    pub fn define_param(&mut self, value: Value, block: Block, ty: Type) {
        let position = self.block_data(block).map_or(0, |data| data.params.len());
        if let Some(data) = self.fill(value, block, ty, Op::Param(position as u32)) {
            data.params.push(value);
        }
    }

    /// Ends a block. This may come before or after its instructions.
    pub fn terminate(&mut self, block: Block, terminator: Terminator) {
        let location = self.location;
        let Some(data) = self.block_data(block) else { return };
        data.terminator = terminator;
        data.terminator_location = location;
        if std::mem::replace(&mut self.terminated[block.index()], true) {
            self.fail(InvalidKind::DefinedTwice);
        }
    }

    /// Ends a block with one edge.
    pub fn jump(&mut self, block: Block, to: impl Into<Target>) {
        self.terminate(block, Terminator::Jump(to.into()));
    }

    /// Ends a block with a conditional branch.
    pub fn branch(
        &mut self,
        block: Block,
        condition: Value,
        yes: impl Into<Target>,
        no: impl Into<Target>,
    ) {
        self.terminate(block, Terminator::Branch(condition, [yes.into(), no.into()]));
    }

    /// Ends a block by leaving the function.
    pub fn ret(&mut self, block: Block, value: Option<Value>) {
        self.terminate(block, Terminator::Return(value));
    }

    /// A value's type so far; [`Type::Void`] for one that is only reserved.
    pub fn ty(&self, value: Value) -> Type {
        self.function.values.get(value.index()).map_or(Type::Void, |data| data.ty)
    }

    /// Names a value, for reports and for ISL's parameters. Any text will do.
    pub fn set_name(&mut self, value: Value, name: &str) {
        let name = self.intern(name);
        if let Some(data) = self.value_data(value) {
            data.name = name;
        }
    }

    /// Changes a value's type, for front ends that learn it only from a use.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        if let Some(data) = self.value_data(value) {
            data.ty = ty;
        }
    }

    /// Replaces what an instruction does, for front ends that learn more about it later.
    pub fn set_op(&mut self, value: Value, op: Op) {
        match self.value_data(value) {
            Some(data) if data.op.is_instruction() && op.is_instruction() => data.op = op,
            _ => self.fail(InvalidKind::Misplaced),
        }
    }

    /// Attaches the front end's own id to a value. Without one, its tag is its index.
    pub fn set_value_tag(&mut self, value: Value, tag: u64) {
        if let Some(data) = self.value_data(value) {
            data.tag = tag;
        }
    }

    /// Attaches the front end's own id to a block. Without one, its tag is its index, which may be
    /// another block's id: tag all blocks or none.
    pub fn set_block_tag(&mut self, block: Block, tag: u64) {
        if let Some(data) = self.block_data(block) {
            data.tag = tag;
        }
    }

    /// Says where a block starts, if that was not known when it was added.
    pub fn set_block_location(&mut self, block: Block, location: Location) {
        if let Some(data) = self.block_data(block) {
            data.location = location;
        }
    }

    /// Promises that a defined integer is met when counting up from `first` to `last`, both
    /// included, with wrapping.
    pub fn set_range(&mut self, value: Value, first: i128, last: i128) {
        match self.ty(value).bits() {
            Some(bits) => {
                let range = (sign_extend(first, bits), sign_extend(last, bits));
                self.function.ranges.insert(value, range);
            }
            None => self.fail(InvalidKind::TypeMismatch),
        }
    }

    /// Promises that memory which is reached through this address, and written by anyone, is
    /// reached only through addresses derived from it: C's `restrict`, or a fresh allocation.
    pub fn set_unaliased(&mut self, address: Value) {
        self.function.unaliased.insert(address);
    }

    /// Promises that an argument or a result is never poison or undefined: LLVM's `noundef`. A
    /// [plan](crate::depend::Plan) can then take a freeze of it for the value itself.
    pub fn set_well_defined(&mut self, value: Value) {
        self.function.well_defined.insert(value);
    }

    /// Marks a load or store that is atomic but orders nothing else: LLVM's `unordered`, or a
    /// plain field in Java. A [plan](crate::depend::Plan) may move it, but runs it no more often
    /// than before, and stores no other values there.
    pub fn set_unordered(&mut self, access: Value) {
        self.function.unordered.insert(access);
    }

    /// Checks the function and returns it.
    ///
    /// # Errors
    ///
    /// The first way in which it is not well formed.
    pub fn finish(self) -> Result<Function, InvalidIr> {
        let Self { mut function, terminated, reserved, mistake, .. } = self;
        if let Some(mistake) = mistake {
            return Err(mistake);
        }
        if let Some(index) = reserved.iter().position(|&reserved| reserved) {
            let value = Value(index as u32);
            return Err(InvalidIr::at_value(InvalidKind::NeverDefined, &function, value));
        }
        if let Some(index) = terminated.iter().position(|&terminated| !terminated) {
            let block = Block(index as u32);
            return Err(InvalidIr::at_block(InvalidKind::NoTerminator, &function, block));
        }
        verify::shapes(&function)?;
        function.cfg = crate::ir::cfg::Cfg::new(&function);
        verify::dominance(&function)?;
        function.values.shrink_to_fit();
        function.blocks.shrink_to_fit();
        function.names.shrink_to_fit();
        Ok(function)
    }

    fn value(&mut self, ty: Type, op: Op) -> Value {
        let value = Value(self.function.values.len() as u32);
        let (name, location, tag) = (Name::default(), self.location, value.0.into());
        self.function.values.push(ValueData { op, ty, block: None, name, location, tag });
        self.reserved.push(false);
        value
    }

    fn fill(&mut self, value: Value, block: Block, ty: Type, op: Op) -> Option<&mut BlockData> {
        let location = self.location;
        let data = self.value_data(value)?;
        (data.op, data.ty, data.block, data.location) = (op, ty, Some(block), location);
        if !std::mem::replace(&mut self.reserved[value.index()], false) {
            self.fail(InvalidKind::DefinedTwice);
        }
        self.block_data(block)
    }

    fn value_data(&mut self, value: Value) -> Option<&mut ValueData> {
        if value.index() >= self.function.values.len() {
            self.fail(InvalidKind::Foreign);
        }
        self.function.values.get_mut(value.index())
    }

    /// The table in which to state something about `value`.
    pub(super) fn facts(&mut self, value: Value) -> &mut Facts {
        self.value_data(value);
        &mut self.function.facts
    }

    fn block_data(&mut self, block: Block) -> Option<&mut BlockData> {
        if block.index() >= self.function.blocks.len() {
            self.fail(InvalidKind::Foreign);
        }
        self.function.blocks.get_mut(block.index())
    }

    fn intern(&mut self, text: &str) -> Name {
        let start = self.function.names.len();
        if u32::try_from(start + text.len()).is_err() {
            self.fail(InvalidKind::TooLarge);
            return Name::default();
        }
        self.function.names.push_str(text);
        Name { start: start as u32, len: text.len() as u32 }
    }

    fn fail(&mut self, kind: InvalidKind) {
        let subject = format!("function {}", self.function.name);
        self.mistake.get_or_insert(InvalidIr::new(kind, subject, self.location));
    }
}
