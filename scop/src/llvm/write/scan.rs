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
/// To record and compare a row costs about as much as the old nest takes for eight doubles. So rows
/// that are shorter on average than twice that are left to the old nest.
const MIN_MEAN_BYTES: u32 = 128;
/// Up to so many rows are tested however short they are: their spans stay in the first-level cache.
const FEW_ROWS: u32 = 256;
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

        let (prefix, count) = (self.out.names.fresh("rows") + ".", self.count(scan, fallback)?);
        let cursor = self.tallies[0].clone();
        self.out.line(format_args!("store i64 0, {cursor}"));
        let both = self.out.value(format_args!("shl i64 {count}, 1"));
        // For no bytes, `malloc` may fail.
        let room = self.out.value(format_args!("or i64 {both}, 1"));
        let (block, is_null) = self.malloc(SPAN, &room)?;
        self.out.branch(&is_null, fallback, &format!("{prefix}collect"));
        self.out.start(&format!("{prefix}collect"));

        let failed = format!("{prefix}failed");
        self.node(scan.root(), &mut Vec::new(), &mut |this, probe, counters| {
            let probe = &scan.probes()[probe];
            let counters = this.probe(probe, counters, copies, &failed)?;
            let mut words = this.span(probe, &counters);
            let (at, out) = (this.add_to(&cursor, "1"), &mut this.out);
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
        out.line(format_args!("%{prefix}spare = getelementptr {SPAN}, ptr {block}, i64 {count}"));
        let lines = SORT_AND_SWEEP.lines().filter(|line| !line.starts_with(';'));
        let code = lines.flat_map(|line| [line, "\n"]).collect::<String>();
        let code =
            code.replace("%$spans", &block).replace("%$free.passes", &FREE_PASSES.to_string());
        let code = code
            .replace("%$count", &count)
            .replace("%$bytes.per.pass", &BYTES_PER_PASS.to_string());
        out.text.push_str(&code.replace('$', &prefix));
        self.out.start(&failed);
        self.free(std::slice::from_ref(&block));
        self.out.jump(fallback);
        self.out.start(&format!("{prefix}apart"));
        self.free(&[block]);
        Ok(())
    }

    /// Counts a scan's spans without loading anything, and fails if they are not worth recording.
    fn count(&mut self, scan: &Scan, fallback: &str) -> Result<String> {
        let [spans, bytes] = self.tallies.clone();
        self.out.line(format_args!("store i64 0, {spans}"));
        self.out.line(format_args!("store i64 0, {bytes}"));
        self.node(scan.root(), &mut Vec::new(), &mut |this, probe, counters| {
            // A span is as long at address 0 as at any other.
            let mut counters = this.widened(counters);
            counters.push("0".to_owned());
            if let [start, end] = &this.span(&scan.probes()[probe], &counters)[..] {
                let length = this.out.value(format_args!("sub i64 {end}, {start}"));
                this.add_to(&bytes, &length);
                this.add_to(&spans, "1");
            }
            Ok(())
        })?;
        let out = &mut self.out;
        let [count, bytes] = [spans, bytes].map(|slot| out.value(format_args!("load i64, {slot}")));
        let are_few = out.value(format_args!("icmp ule i64 {count}, {FEW_ROWS}"));
        let enough = out.value(format_args!("mul i64 {count}, {MIN_MEAN_BYTES}"));
        let are_long = out.value(format_args!("icmp uge i64 {bytes}, {enough}"));
        let (pays, counted) =
            (out.value(format_args!("or i1 {are_few}, {are_long}")), out.names.fresh("counted"));
        out.branch(&pays, &counted, fallback);
        out.start(&counted);
        Ok(count)
    }

    /// Adds to the `i64` in a slot, and returns what it held.
    fn add_to(&mut self, slot: &str, more: &str) -> String {
        let old = self.out.value(format_args!("load i64, {slot}"));
        let new = self.out.value(format_args!("add i64 {old}, {more}"));
        self.out.line(format_args!("store i64 {new}, {slot}"));
        old
    }

    /// The start and the end of a probe's span, if it has one, as `i64`.
    fn span(&mut self, probe: &Probe, counters: &[String]) -> Vec<String> {
        let address = |address| {
            let wide = self.out.integer(address, WIDE_BITS, counters);
            self.out.resize(&wide, WIDE_BITS, 64, false)
        };
        probe.span().into_iter().flatten().map(address).collect()
    }

    fn widened(&mut self, counters: &[String]) -> Vec<String> {
        counters.iter().map(|own| self.out.resize(own, COUNTER_BITS, WIDE_BITS, true)).collect()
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

        let (mut wide, out) = (self.widened(counters), &mut self.out);
        wide.push(out.resize(&loaded, bits, WIDE_BITS, probe.is_signed()));
        let (holds, passed) =
            (out.condition(probe.condition(), WIDE_BITS, &wide), names.fresh("passed"));
        out.branch(&holds, &passed, failed);
        out.start(&passed);
        Ok(wide)
    }
}
