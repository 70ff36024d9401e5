//! Nests whose accesses carry `!tbaa`, alias scopes and `!invariant.load`, over arguments, fresh
//! allocations and loaded pointers, beside calls that set `errno`.
//!
//! ```text
//! fresh = m > 0 ? malloc() : dangling;  perhaps capture fresh or a;  row = *box
//! for j < m:
//!     for i < n, or *len:
//!         a few times: x[j][i] = y[i][j] + z[0], perhaps through exp
//! ```
//!
//! The facts are mostly those of each base, so they hold unless the input makes two bases overlap.

use super::Program;
use crate::dice::Dice;

const DECLARATIONS: &str = r#"
@errno = external global i32
@table = constant [16 x [16 x i32]] zeroinitializer
declare noalias ptr @allocate(i64)
declare void @keep(ptr)
declare void @unknown()
declare i32 @exp.i32(i32) nounwind willreturn memory(errnomem: write)
declare void @llvm.experimental.noalias.scope.decl(metadata)
!llvm.errno.tbaa = !{!10}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"another root"}
!6 = !{!"float", !5, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!6, !6, i64 0}
!16 = !{!2, !2, i64 0, i64 1}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = distinct !{!22, !20}
!23 = !{!21}
!24 = !{!22}
!25 = !{!21, !22}
!26 = !{}
"#;

const TYPES: [(u32, &str); 7] = [
    (4, ""),
    (3, ", !tbaa !10"),
    (3, ", !tbaa !11"),
    (1, ", !tbaa !12"),
    (1, ", !tbaa !13"),
    (1, ", !tbaa !14"),
    (1, ", !tbaa !15"),
];

/// The first two are those of two `restrict` arguments that were inlined.
const SCOPES: [&str; 6] = [
    ", !alias.scope !23, !noalias !24",
    ", !alias.scope !24, !noalias !23",
    ", !noalias !25",
    ", !alias.scope !25",
    ", !noalias !23",
    "",
];

/// The blocks in which the scopes can be declared.
const PLACES: [&str; 4] = ["nowhere", "start", "before", "body"];

#[derive(Clone)]
struct Base {
    name: &'static str,
    metadata: String,
    /// Whether it has one element only, as `errno` has.
    scalar: bool,
    read_only: bool,
}

pub(super) fn program(dice: &mut Dice) -> Program {
    let (typed, scoped) = (dice.chance(55), dice.chance(45));
    let shared = dice.chance(12);
    let mut base = |name, scopes: Option<usize>| {
        let scopes = scopes.map_or_else(|| dice.pick(&SCOPES), |at| SCOPES[at]);
        let ty = dice.weighted(&TYPES);
        let metadata = [if typed { ty } else { "" }, if scoped { scopes } else { "" }].concat();
        Base { name, metadata, scalar: name == "%len", read_only: name == "@table" }
    };
    let mut bases = vec![base("%a", Some(0)), Base { read_only: shared, ..base("%b", Some(1)) }];
    let others = ["%len", "%fresh", "%row", "%row", "@table"].map(|name| base(name, None));
    bases.extend(others.iter().filter(|_| dice.chance(25)).cloned());
    if dice.chance(20) {
        // Only the place of the capture tells these two apart.
        bases = ["%fresh", "%row"].map(|name| Base { name, ..others[1].clone() }).into();
    }
    let calls = dice.chance(35);
    if calls && dice.chance(25) {
        let metadata = if typed { ", !tbaa !10" } else { "" }.to_owned();
        bases.push(Base { name: "@errno", metadata, scalar: true, read_only: false });
    }
    let declared_in = if scoped { dice.pick(&PLACES) } else { PLACES[0] };
    let a = if dice.chance(20) { "noalias " } else { "" };
    let b = if shared { "noalias readonly " } else { "" };
    let text = format!(
        "define void @nest(i64 %n, i64 %m, ptr {a}%a, ptr {b}%b, ptr %len, ptr noalias %box) {{\n"
    );
    let mut kernel = Kernel { dice, text, bases, calls, declared_in, names: 0 };
    kernel.entry();
    kernel.nest(&others[0]);
    Program { text: kernel.text + DECLARATIONS, presburger: false }
}

struct Kernel<'a> {
    dice: &'a mut Dice,
    text: String,
    bases: Vec<Base>,
    /// Whether some values go through a call that sets `errno`.
    calls: bool,
    declared_in: &'static str,
    names: usize,
}

impl Kernel<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(["  ", line.as_ref(), "\n"]);
    }

    fn value(&mut self, operation: String) -> String {
        self.names += 1;
        self.line(format!("%t{} = {operation}", self.names));
        format!("%t{}", self.names)
    }

    fn block(&mut self, name: &str) {
        self.text.extend([name, ":\n"]);
        for list in [23, 24].into_iter().filter(|_| name == self.declared_in) {
            self.text +=
                &format!("  call void @llvm.experimental.noalias.scope.decl(metadata !{list})\n");
        }
    }

    /// `%row` is what was last put in the box: `%b`, or an object that is thereby captured.
    fn entry(&mut self) {
        self.block("entry");
        self.line("%some = icmp sgt i64 %m, 0\n  br i1 %some, label %allocating, label %join");
        self.block("allocating");
        self.line("%new = call ptr @allocate(i64 %m)\n  %bits = ptrtoint ptr %new to i64");
        self.line("br label %join");
        self.block("join");
        self.line("%merged = phi i64 [ 4, %entry ], [ %bits, %allocating ]");
        self.line("%fresh = inttoptr i64 %merged to ptr\n  store ptr %b, ptr %box");
        let local = self.dice.pick(&["%fresh", "%fresh", "%a"]);
        let (capture, load) = (format!("store ptr {local}, ptr %box"), "%row = load ptr, ptr %box");
        match self.dice.below(4) {
            0 => self.line(load),
            1 => self.line(format!("{load}\n  {capture}")),
            2 => self.line(format!("call void @keep(ptr {local})\n  {load}")),
            _ => self.line(format!("{capture}\n  {load}")),
        }
        self.line("br label %start");
    }

    fn nest(&mut self, len: &Base) {
        self.block("start");
        self.line("br label %outer");
        self.block("outer");
        self.line("%j = phi i64 [ 0, %start ], [ %j.next, %latch ]\n  %j.next = add nsw i64 %j, 1");
        self.line("%more = icmp slt i64 %j, %m\n  br i1 %more, label %before, label %exit");
        self.block("before");
        self.line("br label %inner");
        self.block("inner");
        self.line("%i = phi i64 [ 0, %before ], [ %i.next, %body ]\n  %i.next = add nsw i64 %i, 1");
        let mut bound = "%n".to_owned();
        if self.dice.chance(30) {
            let invariant = self.invariant(len, 25);
            let loaded = self.value(format!("load i32, ptr %len{}{invariant}", len.metadata));
            bound = self.value(format!("sext i32 {loaded} to i64"));
        }
        self.line(format!("%stays = icmp slt i64 %i, {bound}"));
        self.line("br i1 %stays, label %body, label %latch");
        self.block("body");
        for _ in 0..self.dice.weighted(&[(3, 1), (2, 2)]) {
            self.statement();
        }
        self.line("br label %inner");
        self.block("latch");
        if self.dice.chance(8) {
            self.line("call void @unknown()");
        }
        self.line("br label %outer");
        self.block("exit");
        self.line("ret void\n}");
    }

    fn invariant(&mut self, base: &Base, percent: u32) -> &'static str {
        match self.dice.chance(percent) {
            true if base.metadata.contains("tbaa") || self.dice.chance(50) => {
                ", !invariant.load !26"
            }
            true => ", !tbaa !16",
            false => "",
        }
    }

    fn statement(&mut self) {
        let mut sum = self.value("trunc i64 %i to i32".to_owned());
        for _ in 0..self.dice.weighted(&[(3, 1), (2, 2)]) {
            let base = self.dice.pick(&self.bases);
            let (at, invariant) = (self.address(&base), self.invariant(&base, 6));
            let loaded = self.value(format!("load i32, ptr {at}{}{invariant}", base.metadata));
            let tripled = self.value(format!("mul i32 {sum}, 3"));
            sum = self.value(format!("add i32 {tripled}, {loaded}"));
        }
        if self.calls && self.dice.chance(75) {
            sum = self.value(format!("call i32 @exp.i32(i32 {sum})"));
        }
        let is_written = |base: &&Base| !base.read_only && (!base.scalar || self.dice.chance(30));
        let writable: Vec<_> = self.bases.iter().filter(is_written).cloned().collect();
        let base = self.dice.pick(&writable);
        let at = self.address(&base);
        self.line(format!("store i32 {sum}, ptr {at}{}", base.metadata));
    }

    fn address(&mut self, base: &Base) -> String {
        if base.scalar {
            return base.name.to_owned();
        }
        let [row, column] = self.dice.weighted(&[
            (8, ["%i", "%j"]),
            (5, ["%j", "%i"]),
            (1, ["%j.next", "%i"]),
            (1, ["0", "%i"]),
            (1, ["0", "%j"]),
        ]);
        let name = base.name;
        self.value(format!(
            "getelementptr inbounds [16 x i32], ptr {name}, i64 {row}, i64 {column}"
        ))
    }
}
