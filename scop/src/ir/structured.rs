//! Building a counted loop in one call, for front ends that start from structured code.

use std::ops::Range;

use super::{BinaryOp, Block, Builder, Flags, Predicate, Target, Value};

impl Builder {
    /// Ends the block `before` with `for (name = start; name < end; name++) body`, for signed integers.
    /// Returns the block after the loop, which has no terminator yet.
    ///
    /// `body` gets its first block and the loop's variable, and returns the block in which it ends,
    /// without a terminator. The new blocks are called `name.head`, `name.body` and `name.after`.
    ///
    /// ```
    /// use scop::ir::{Builder, Type};
    ///
    /// // for (i = 0; i < n; i++) a[i] = i;
    /// let mut b = Builder::new("iota");
    /// let (a, n) = (b.argument("a", Type::Ptr(64)), b.argument("n", Type::Int(64)));
    /// let (entry, zero) = (b.block("entry"), b.int(64, 0));
    /// let done = b.counted_loop(entry, "i", zero..n, |b, block, i| {
    ///     let element = b.offset(block, a, i, 8);
    ///     b.store(block, element, i, 8);
    ///     block
    /// });
    /// b.ret(done, None);
    /// assert!(b.finish()?.block_named("i.head").is_some());
    /// # Ok::<(), scop::ir::InvalidIr>(())
    /// ```
    pub fn counted_loop(
        &mut self,
        before: Block,
        name: &str,
        Range { start, end }: Range<Value>,
        body: impl FnOnce(&mut Self, Block, Value) -> Block,
    ) -> Block {
        let [head, first] = ["head", "body"].map(|part| self.block(&format!("{name}.{part}")));
        let ty = self.ty(start);
        self.jump(before, Target::new(head, [start]));
        let variable = self.param(head, name, ty);
        let more = self.compare(head, Predicate::Slt, variable, end);
        let last = body(self, first, variable);
        let one = self.constant(ty, super::Op::Const(1));
        let next = self.binary(last, BinaryOp::Add, Flags::NSW, variable, one);
        self.jump(last, Target::new(head, [next]));
        let after = self.block(&format!("{name}.after"));
        self.branch(head, more, first, after);
        after
    }
}
