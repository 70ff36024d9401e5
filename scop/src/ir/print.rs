//! A function as text, to see what a front end has built. Nothing reads it back.

use std::fmt::{self, Display, Formatter};

use super::{
    AccessFacts, AliasScope, Block, Effects, Flags, Function, Op, Target, Terminator, Type, Value,
};

const FLAGS: [(Flags, &str); 7] = [
    (Flags::NSW, "nsw"),
    (Flags::NUW, "nuw"),
    (Flags::EXACT, "exact"),
    (Flags::DISJOINT, "disjoint"),
    (Flags::NNEG, "nneg"),
    (Flags::SAMESIGN, "samesign"),
    (Flags::REASSOC, "reassoc"),
];

/// Lists the blocks in the manner of LLVM, with parameters in place of phis. The form may change.
///
/// ```
/// # #[cfg(feature = "llvm")] {
/// let module = scop::llvm::parse(
///     "define i32 @next(ptr noalias %p, i64 %i) {
///      entry:
///        %at = getelementptr inbounds i32, ptr %p, i64 %i
///        %x = load i32, ptr %at
///        %y = add nsw i32 %x, 1
///        ret i32 %y
///      }",
/// )?;
/// let text = module.functions().next().unwrap().to_string();
/// assert!(text.contains("%at: ptr64 = offset nsw %p + %i * 4"), "{text}");
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Display for Function {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let arguments = list(self.arguments(), |&value| declaration(self, value));
        writeln!(out, "function @{}({arguments}) {{", quoted(self.name()))?;
        for block in self.blocks() {
            let params = list(self.params(block), |&value| declaration(self, value));
            writeln!(out, "{}({params}):", label(self, block))?;
            for &value in self.instructions(block) {
                let mut words = vec![operation(self, value)];
                words.extend(fact_names(self.access_facts(value)));
                match self.ty(value) {
                    Type::Void => writeln!(out, "  {}", words.join(" ")),
                    _ => writeln!(out, "  {} = {}", declaration(self, value), words.join(" ")),
                }?;
            }
            writeln!(out, "  {}", terminator(self, block))?;
        }
        out.write_str("}")
    }
}

fn list<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    Vec::from_iter(items.into_iter().map(show)).join(", ")
}

fn quoted(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "._$".contains(c));
    if is_plain { name.to_owned() } else { format!("{name:?}") }
}

fn label(f: &Function, block: Block) -> String {
    match f.block_name(block) {
        "" => format!("#{}", f.block_tag(block)),
        name => quoted(name),
    }
}

fn operand(f: &Function, value: Value) -> String {
    match (f.op(value), f.value_name(value)) {
        (Op::Const(number), _) => number.to_string(),
        (Op::Undefined, _) => "poison".to_owned(),
        (_, "") => f.value_label(value),
        (Op::Global | Op::OpaqueConst, name) => format!("@{}", quoted(name)),
        (_, name) => format!("%{}", quoted(name)),
    }
}

/// `%n: i32 noundef range(0, 99)`, where the range includes both ends.
fn declaration(f: &Function, value: Value) -> String {
    let ty = match f.ty(value) {
        Type::Int(bits) => format!("i{bits}"),
        Type::Ptr(bits) => format!("ptr{bits}"),
        Type::Float(bits) => format!("f{bits}"),
        other => word(other),
    };
    let mut words = vec![format!("{}:", operand(f, value)), ty];
    words.extend(f.is_unaliased(value).then(|| "noalias".to_owned()));
    words.extend(f.is_read_only(value).then(|| "readonly".to_owned()));
    words.extend(f.is_well_defined(value).then(|| "noundef".to_owned()));
    words.extend(f.range(value).map(|(first, last)| format!("range({first}, {last})")));
    words.join(" ")
}

fn word(variant: impl fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn operation(f: &Function, value: Value) -> String {
    let op = f.op(value);
    let access = |name: &str, bytes: u32, ordered: bool| match (ordered, f.is_unordered(value)) {
        (true, _) => format!("{name}.{bytes} ordered"),
        (false, true) => format!("{name}.{bytes} unordered"),
        (false, false) => format!("{name}.{bytes}"),
    };
    let (name, flags) = match *op {
        Op::Binary(op, flags, ..) => (word(op), flags),
        Op::Compare(predicate, flags, ..) => (format!("icmp {}", word(predicate)), flags),
        Op::Cast(op, flags, _) => (word(op), flags),
        Op::Abs(flags, _) => ("abs".to_owned(), flags),
        Op::Offset { flags, .. } => ("offset".to_owned(), flags),
        Op::Float(op, flags, ..) => (format!("f{}", word(op)), flags),
        Op::FloatLess(flags, ..) => ("fless".to_owned(), flags),
        Op::Load { bytes, ordered, .. } => (access("load", bytes, ordered), Flags::NONE),
        Op::Store { bytes, ordered, .. } => (access("store", bytes, ordered), Flags::NONE),
        Op::Opaque(effects, _) => (format!("opaque({})", effect_names(effects)), Flags::NONE),
        Op::Select(..) => ("select".to_owned(), Flags::NONE),
        Op::Freeze(_) => ("freeze".to_owned(), Flags::NONE),
        Op::MemSet { .. } => ("memset".to_owned(), Flags::NONE),
        Op::MemCopy { .. } => ("memcopy".to_owned(), Flags::NONE),
        Op::Assume(_) => ("assume".to_owned(), Flags::NONE),
        _ => (word(op), Flags::NONE),
    };
    let operands = match *op {
        Op::Offset { base, index, scale, .. } => {
            format!("{} + {} * {scale}", operand(f, base), operand(f, index))
        }
        _ => list(op.operands(), |value| operand(f, value)),
    };
    let flags = FLAGS.iter().filter(|own| flags.contains(own.0)).map(|own| own.1);
    let words = [name.as_str()].into_iter().chain(flags).chain([operands.as_str()]);
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// `type(0, 2) scopes(1.4) apart(1.5) invariant`, or nothing.
fn fact_names(facts: &AccessFacts) -> impl Iterator<Item = String> {
    let scopes = |all: &[AliasScope]| list(all, |s| format!("{}.{}", s.domain(), s.id()));
    let lists = [
        ("type", list(facts.type_path(), u32::to_string)),
        ("scopes", scopes(facts.scopes())),
        ("apart", scopes(facts.apart_from())),
    ];
    let given = lists.into_iter().filter(|(_, items)| !items.is_empty());
    let named = given.map(|(name, items)| format!("{name}({items})"));
    named.chain(facts.is_invariant().then(|| "invariant".to_owned()))
}

fn effect_names(effects: Effects) -> String {
    // Of each row, the first that applies: `READS` includes `READS_ARGUMENTS`.
    let rows: [&[_]; 4] = [
        &[(Effects::READS, "reads"), (Effects::READS_ARGUMENTS, "reads arguments")],
        &[
            (Effects::WRITES, "writes"),
            (Effects::WRITES_ERRNO, "writes arguments and errno"),
            (Effects::WRITES_ARGUMENTS, "writes arguments"),
        ],
        &[(Effects::ORDERED, "ordered")],
        &[(Effects::TRAPS, "traps")],
    ];
    let found = rows.into_iter().filter_map(|row| row.iter().find(|own| effects.contains(own.0)));
    list(found, |own| own.1.to_owned())
}

fn terminator(f: &Function, block: Block) -> String {
    let edge = |target: &Target| {
        let arguments = list(target.arguments(), |&value| operand(f, value));
        format!("{}({arguments})", label(f, target.block()))
    };
    let end = f.terminator(block);
    let (name, cases) = match end {
        Terminator::Jump(_) => ("jump", &[][..]),
        Terminator::Branch(..) => ("branch", &[][..]),
        Terminator::Switch(_, cases, _) => ("switch", &cases[..]),
        Terminator::Invoke(_) => ("invoke", &[][..]),
        Terminator::Return(_) => ("return", &[][..]),
        Terminator::Unreachable => ("unreachable", &[][..]),
        Terminator::Opaque(..) => ("opaque", &[][..]),
    };
    let edges = end.targets().iter().enumerate().map(|(at, target)| match cases.get(at) {
        Some(case) => format!("{case} => {}", edge(target)),
        None => edge(target),
    });
    let parts = end.operands().iter().map(|&value| operand(f, value)).chain(edges);
    format!("{name} {}", list(parts, |part| part)).trim_end().to_owned()
}

#[cfg(all(test, feature = "llvm"))]
mod tests {
    #[test]
    fn every_block_edge_and_promise_is_shown() {
        let text = r#"
            declare void @g(ptr) memory(argmem: read) nounwind willreturn nosync
            define void @f(ptr noalias %p, i8 noundef %"two words") {
            entry:
              switch i8 %"two words", label %done [ i8 -1, label %head ]
            head:
              %i = phi i8 [ 0, %entry ], [ %next, %head ]
              store volatile i8 %i, ptr %p
              call void @g(ptr %p)
              %next = add nuw nsw i8 %i, 1
              %more = icmp ult i8 %next, 9
              br i1 %more, label %head, label %done
            done:
              ret void
            }"#;
        let module = crate::llvm::parse(text).unwrap();
        let printed = module.functions().next().unwrap().to_string();
        for line in [
            r#"function @f(%p: ptr64 noalias, %"two words": i8 noundef) {"#,
            r#"  switch %"two words", -1 => head(0), done()"#,
            "head(%i: i8):",
            "  store.1 ordered %p, %i",
            "  %next: i8 = add nsw nuw %i, 1",
            "  branch %more, head(%next), done()",
            "  return",
        ] {
            assert!(printed.lines().any(|own| own == line), "{line} is not in\n{printed}");
        }
        assert!(printed.contains("opaque(reads arguments"), "{printed}");
    }
}
