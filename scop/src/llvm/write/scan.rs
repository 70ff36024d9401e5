//! Writing the tests that walk over the tables of rows behind pointers.

use super::body::{Copies, Generator};
use super::emit::COUNTER_BITS;
use crate::codegen::{Probe, Scan};
use crate::program::Refusal;

type Result<T> = std::result::Result<T, Refusal>;

/// The code that sorts spans and looks for an overlap.
const SORT_AND_SWEEP: &str = include_str!("spans.ll");
/// That code's span is three of these words.
const SPAN: &str = "[3 x i64]";
/// The sort may always make so many passes over the rows, which merge 16 ascending runs.
const FREE_PASSES: u32 = 4;
/// It may make one more for each so many bytes in the mean row. A pass costs for each row about what
/// the old nest takes for four doubles, so with more the test would cost more than it can gain.
const BYTES_PER_PASS: u32 = 32;
/// The width of a probe's condition and span.
const WIDE_BITS: u32 = 128;

impl Generator<'_> {
    /// Runs a scan, which fails to the label `fallback`. `copies` are those of the prologue.
    pub fn scan(&mut self, scan: &Scan, copies: &mut Copies, fallback: &str) -> Result<()> {
        if scan.probes().iter().all(|probe| probe.span().is_none()) {
            return self.node(scan.root(), &mut Vec::new(), &mut |this, probe, counters| {
                this.probe(&scan.probes()[probe], counters, copies, fallback).map(drop)
            });
        }

        // The loops run twice: to count the spans, and to record them.
        let cursor = self.cursor.clone();
        let advance = |this: &mut Self| {
            let at = this.out.value(format_args!("load i64, {cursor}"));
            let next = this.out.value(format_args!("add i64 {at}, 1"));
            this.out.line(format_args!("store i64 {next}, {cursor}"));
            at
        };
        self.out.line(format_args!("store i64 0, {cursor}"));
        self.node(scan.root(), &mut Vec::new(), &mut |this, _, _| Ok(drop(advance(this))))?;
        let prefix = self.out.names.fresh("rows") + ".";
        self.out.line(format_args!("%{prefix}count = load i64, {cursor}"));
        self.out.line(format_args!("store i64 0, {cursor}"));
        let both = self.out.value(format_args!("shl i64 %{prefix}count, 1"));
        // For no bytes, `malloc` may fail.
        let room = self.out.value(format_args!("or i64 {both}, 1"));
        let (block, is_null) = self.malloc(SPAN, &room)?;
        self.out.branch(&is_null, fallback, &format!("{prefix}collect"));
        self.out.start(&format!("{prefix}collect"));

        let failed = format!("{prefix}failed");
        self.node(scan.root(), &mut Vec::new(), &mut |this, probe, counters| {
            let probe = &scan.probes()[probe];
            let counters = this.probe(probe, counters, copies, &failed)?;
            let (at, out) = (advance(this), &mut this.out);
            let mut words = Vec::new();
            for address in probe.span().into_iter().flatten() {
                let address = out.integer(address, WIDE_BITS, &counters);
                words.push(out.resize(&address, WIDE_BITS, 64, false));
            }
            words.push(u8::from(probe.is_written()).to_string());
            for (field, word) in words.iter().enumerate() {
                let place = out.value(format_args!(
                    "getelementptr {SPAN}, ptr {block}, i64 {at}, i64 {field}"
                ));
                out.line(format_args!("store i64 {word}, ptr {place}"));
            }
            Ok(())
        })?;

        let out = &mut self.out;
        out.jump(&format!("{prefix}collected"));
        out.start(&format!("{prefix}collected"));
        out.line(format_args!(
            "%{prefix}spare = getelementptr {SPAN}, ptr {block}, i64 %{prefix}count"
        ));
        let lines = SORT_AND_SWEEP.lines().filter(|line| !line.starts_with(';'));
        let code = lines.flat_map(|line| [line, "\n"]).collect::<String>();
        let code =
            code.replace("%$spans", &block).replace("%$free.passes", &FREE_PASSES.to_string());
        let code = code.replace("%$bytes.per.pass", &BYTES_PER_PASS.to_string());
        out.text.push_str(&code.replace('$', &prefix));
        self.out.start(&failed);
        self.free(std::slice::from_ref(&block));
        self.out.jump(fallback);
        self.out.start(&format!("{prefix}apart"));
        self.free(&[block]);
        Ok(())
    }

    /// Loads one element and tests it. Returns the counters of the probe's wide expressions.
    fn probe(
        &mut self,
        probe: &Probe,
        counters: &[String],
        copies: &mut Copies,
        failed: &str,
    ) -> Result<Vec<String>> {
        let (names, like) = (self.out.names, probe.like());
        let (ty, pointer) = (names.ty(like)?, self.pointer_type(probe.table())?);
        let table = self.operand(probe.table(), copies, 0)?;
        let offset = self.out.integer(probe.offset(), COUNTER_BITS, counters);
        let address = self
            .out
            .value(format_args!("getelementptr i8, {pointer} {table}, i{COUNTER_BITS} {offset}"));
        let loaded = self.out.value(format_args!("load {ty}, {pointer} {address}, align 1"));
        let (loaded, bits) = self.frozen(like, &mut Copies::from_iter([(like, loaded)]))?;

        let out = &mut self.out;
        let wide =
            counters.iter().map(|counter| out.resize(counter, COUNTER_BITS, WIDE_BITS, true));
        let mut wide: Vec<_> = wide.collect();
        wide.push(out.resize(&loaded, bits, WIDE_BITS, probe.is_signed()));
        let (holds, passed) =
            (out.condition(probe.condition(), WIDE_BITS, &wide), names.fresh("passed"));
        out.branch(&holds, &passed, failed);
        out.start(&passed);
        Ok(wide)
    }
}
