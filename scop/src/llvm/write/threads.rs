//! Moving a parallel loop into a function that the OpenMP runtime calls on each thread.
//!
//! It takes a record with a counter, the loop's end and the values that the loop uses. Each thread
//! draws chunks of iterations from the counter, so triangles are shared out evenly.

use std::cell::RefCell;

use super::body::Generator;
use super::emit::{COUNTER_BITS, Emitter};
use super::loops::run_body;
use super::storage::slots;
use super::surroundings::Surroundings;
use super::tile::panel_bytes;
use crate::codegen::{Expr, Node, Temporary};
use crate::llvm::lexer::{Cursor, Token};
use crate::program::Refusal;

/// How many chunks each thread gets if all are equally fast. The last one is the most that it waits.
const CHUNKS_PER_THREAD: u32 = 16;

/// A value that is passed in the record: its type, and its operands outside and inside.
pub(super) struct Capture {
    pub ty: String,
    pub outside: String,
    pub inside: String,
}

impl Generator<'_> {
    /// Writes a loop that runs on all threads where `worth` holds, and on this one elsewhere.
    pub fn threads(
        &mut self,
        (worth, private): (&Expr, &[usize]),
        node: &Node,
        iterators: &[String],
    ) -> Result<(), Refusal> {
        let Node::For { start, end, step: 1, body } = node else {
            return Err(Refusal::Text("a parallel loop with a stride"));
        };
        let name = format!("scop.thread.{}", &self.additions.metadata(|_| "!{}".to_owned())?[1..]);
        let (definition, captures) = self.outline(&name, body, private, iterators)?;
        if self.surroundings.has_function(&name)
            || self.surroundings.names_thread_local(&definition)
        {
            return Err(Refusal::Text("a thread-local variable in a parallel loop"));
        }
        self.additions.definitions += &definition;
        self.additions.call("void", "GOMP_parallel", "ptr, ptr, i32, i32");
        self.additions.call("i32", "omp_get_num_threads", "");

        let (layout, out) = (record(&captures), &mut self.out);
        let record = self.allocas.value(format_args!("alloca {layout}"));
        let bounds = [start, end].map(|own| out.integer(own, COUNTER_BITS, iterators));
        let zero = "0".to_owned();
        let bounds = [&bounds[0], &zero, &bounds[0], &bounds[1]].map(|own| ("i64", own));
        let fields =
            bounds.into_iter().chain(captures.iter().map(|own| (own.ty.as_str(), &own.outside)));
        for (at, (ty, operand)) in fields.enumerate() {
            let field =
                out.value(format_args!("getelementptr {layout}, ptr {record}, i32 0, i32 {at}"));
            out.line(format_args!("store {ty} {operand}, ptr {field}"));
        }
        let [many, one, joined] = ["threads", "alone", "joined"].map(|hint| out.names.fresh(hint));
        let worth = out.condition(worth, COUNTER_BITS, iterators);
        out.branch(&worth, &many, &one);
        out.start(&many);
        out.line(format_args!("call void @GOMP_parallel(ptr @{name}, ptr {record}, i32 0, i32 0)"));
        out.jump(&joined);
        out.start(&one);
        out.line(format_args!("call void @{name}(ptr {record})"));
        out.jump(&joined);
        out.start(&joined);
        Ok(())
    }

    /// The function that runs chunks of a loop's `body`, and what it needs.
    fn outline(
        &mut self,
        name: &str,
        body: &Node,
        private: &[usize],
        iterators: &[String],
    ) -> Result<(String, Vec<Capture>), Refusal> {
        let (names, mut captures) = (self.out.names, Vec::new());
        let mut pass = |ty: &str, outside: &str| {
            let inside = format!("%{}", names.fresh("t"));
            captures.push(Capture {
                ty: ty.to_owned(),
                outside: outside.to_owned(),
                inside: inside.clone(),
            });
            inside
        };
        let (mut allocas, mut out) = (Emitter::new(names), Emitter::new(names));
        let [entry, first, draw, chunk, done] =
            ["entry", "first", "draw", "chunk", "done"].map(|hint| names.fresh(hint));
        out.start(&first);
        let mut iterators = Vec::from_iter(iterators.iter().map(|own| pass("i64", own)));
        let mut inputs = Vec::from_iter(self.out.inputs.clone());
        inputs.sort_unstable_by_key(|own| own.0);
        out.inputs.extend(
            inputs
                .iter()
                .map(|(value, (own, bits))| (*value, (pass(&format!("i{bits}"), own), *bits))),
        );
        let mut slots = slots(self.plan, &mut allocas)?;
        for (at, slot) in slots.iter_mut().enumerate() {
            let temporary = self.plan.temporaries().iter().find(|own| own.variable() == at);
            if temporary.is_some_and(|own| own.is_on_stack() && private.contains(&at)) {
                continue;
            } else if temporary.is_some() {
                let (ty, array) = self.slots[at].rsplit_once(' ').unwrap_or_default();
                *slot = format!("{ty} {}", pass(ty, array));
            } else {
                let ty = names.ty(self.plan.variables()[at].like())?;
                out.line(format_args!("store {ty} {}, {slot}", pass(&ty, &self.read(at)?)));
            }
        }
        let bytes = panel_bytes(self.plan, body, true);
        let panels = allocas.value(format_args!("alloca [{bytes} x i8], align 64"));
        let [record_name, start, end] =
            ["record", "t", "t"].map(|hint| format!("%{}", names.fresh(hint)));
        let mut inner = Generator {
            additions: std::mem::take(&mut self.additions),
            scopes: self.scopes.clone(),
            captures: Some(RefCell::new(captures)),
            slots,
            panels,
            out,
            allocas,
            ..Generator::new(names, self.plan, self.is_outside, self.surroundings)
        };
        let (blocks, out) = (inner.own_temporaries(private, &record_name, &done)?, &mut inner.out);
        let team = out.value(format_args!("call i32 @omp_get_num_threads()"));
        let team = out.resize(&team, 32, COUNTER_BITS, false);
        let chunks = out.value(format_args!("mul i64 {team}, {CHUNKS_PER_THREAD}"));
        let trips = out.value(format_args!("sub i64 {end}, {start}"));
        let size = out.value(format_args!("sdiv i64 {trips}, {chunks}"));
        let size = out.extreme("sgt", &size, "1");
        out.jump(&draw);
        out.start(&draw);
        let from = out.value(format_args!("atomicrmw add ptr {record_name}, i64 {size} monotonic"));
        // Past the end the counter may wrap, so the distance from the start is compared.
        let way = out.value(format_args!("sub i64 {from}, {start}"));
        let all = out.extreme("sgt", &trips, "0");
        let more = out.value(format_args!("icmp ult i64 {way}, {all}"));
        out.branch(&more, &chunk, &done);
        out.start(&chunk);
        let left = out.value(format_args!("sub i64 {end}, {from}"));
        let count = out.extreme("slt", &left, &size);
        let to = out.value(format_args!("add i64 {from}, {count}"));

        let own_bits = inner.additions.vector_bits;
        inner.repeat([&from, &to], 1, "", &mut |inner, iterator| {
            iterators.push(iterator.to_owned());
            inner.node(body, &mut iterators, &mut run_body)?;
            iterators.pop();
            Ok(())
        })?;
        inner.out.jump(&draw);
        inner.out.start(&done);
        inner.free(&blocks);
        inner.out.line(format_args!("ret void"));

        let (captures, mut top) = (inner.captures.unwrap_or_default().into_inner(), inner.allocas);
        let (layout, bounds) = (record(&captures), [("i64", &start), ("i64", &end)]);
        let fields =
            bounds.into_iter().chain(captures.iter().map(|own| (own.ty.as_str(), &own.inside)));
        for (at, (ty, name)) in (2..).zip(fields) {
            let field = top
                .value(format_args!("getelementptr {layout}, ptr {record_name}, i32 0, i32 {at}"));
            top.line(format_args!("{name} = load {ty}, ptr {field}"));
        }
        top.jump(&first);
        self.additions = inner.additions;
        self.additions.vector_bits = own_bits;
        let attributes = inherited(self.surroundings, names.header());
        let code = without_locations(&(top.text + &inner.out.text));
        let header = format!(
            "define internal void @{name}(ptr {record_name}) noinline nounwind {attributes}"
        );
        Ok((format!("\n{header} {{\n{entry}:\n{code}}}\n\n"), captures))
    }

    /// Gives a thread its `private` temporaries on the heap, and returns the blocks to free. The first
    /// thread takes the caller's. Another that finds no memory leaves the work to the rest, at `done`.
    fn own_temporaries(
        &mut self,
        private: &[usize],
        record: &str,
        done: &str,
    ) -> Result<Vec<String>, Refusal> {
        let is_wanted = |own: &&Temporary| !own.is_on_stack() && private.contains(&own.variable());
        let (names, temporaries) =
            (self.out.names, Vec::from_iter(self.plan.temporaries().iter().filter(is_wanted)));
        if temporaries.is_empty() {
            return Ok(Vec::new());
        }
        let started = self.out.value(format_args!("getelementptr i64, ptr {record}, i64 1"));
        let before = self.out.value(format_args!("atomicrmw add ptr {started}, i64 1 monotonic"));
        let is_first = self.out.value(format_args!("icmp eq i64 {before}, 0"));
        let (mut blocks, mut failed) = (Vec::new(), "false".to_owned());
        for temporary in temporaries {
            let variable = temporary.variable();
            let count = self.out.integer(temporary.elements(), COUNTER_BITS, &[]);
            let count = self.out.select(&is_first, "1", &count, COUNTER_BITS);
            let (block, is_null) =
                self.malloc(&names.ty(self.plan.variables()[variable].like())?, &count)?;
            let own = self
                .out
                .value(format_args!("select i1 {is_first}, {}, ptr {block}", self.slots[variable]));
            self.slots[variable] = format!("ptr {own}");
            failed = self.out.value(format_args!("or i1 {failed}, {is_null}"));
            blocks.push(block);
        }
        let (failed, allocated) =
            (self.out.select(&is_first, "false", &failed, 1), names.fresh("allocated"));
        self.out.branch(&failed, done, &allocated);
        self.out.start(&allocated);
        Ok(blocks)
    }
}

/// The counter, the number of threads that have started, the start, the end, and the captures.
fn record(captures: &[Capture]) -> String {
    format!(
        "{{ i64, i64, i64, i64{} }}",
        captures.iter().map(|own| format!(", {}", own.ty)).collect::<String>()
    )
}

/// The attributes that say how to compile a function, and for what. With no `min-legal-vector-width`,
/// vectors of any width are legal.
fn inherited<'a>(surroundings: &Surroundings<'a>, header: &'a str) -> String {
    let is_kept = |own: &&str| {
        (own.contains("\"=\"") && !own.contains("min-legal-vector-width"))
            || own.starts_with("sanitize_")
            || matches!(*own, "null_pointer_is_valid" | "noimplicitfloat" | "noredzone")
    };
    Vec::from_iter(surroundings.attributes(header).into_iter().filter(is_kept)).join(" ")
}

/// A location belongs to the function that it was made for.
fn without_locations(code: &str) -> String {
    let (mut cursor, mut kept, mut copied) = (Cursor::new(code, 0, 0), String::new(), 0);
    while cursor.token != Token::End {
        let (start, is_comma) = (cursor.start(), cursor.token == Token::Comma);
        cursor.advance();
        if is_comma && cursor.text == "!dbg" {
            cursor.advance();
            kept.push_str(&code[copied..start]);
            copied = cursor.span().end;
        }
    }
    kept + &code[copied..]
}
