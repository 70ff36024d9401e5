//! Telling LLVM what the run-time tests and the dependences have shown.

use super::body::Generator;
use crate::codegen::{Hint, Place, Step};
use crate::ir::Op;
use crate::program::Refusal;

const DECLARE_SCOPE: &str = "llvm.experimental.noalias.scope.decl";

impl Generator<'_> {
    /// Starts an alias scope for each array that is apart from some other. They hold until the new code
    /// is entered again, with other addresses perhaps.
    pub fn declare_scopes(&mut self) -> Result<(), Refusal> {
        let apart = self.plan.alias_classes().apart();
        if apart.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let domain = self.additions.metadata(|own| format!("distinct !{{{own}}}"))?;
        let scope = |_| self.additions.metadata(|own| format!("distinct !{{{own}, {domain}}}"));
        let scopes = apart.iter().map(scope).collect::<Result<Vec<_>, _>>()?;
        self.additions.call("void", DECLARE_SCOPE, "metadata");
        for (scope, others) in scopes.iter().zip(apart) {
            if others.is_empty() {
                self.scopes.push(String::new());
                continue;
            }
            let own = self.additions.metadata(|_| format!("!{{{scope}}}"))?;
            let others =
                Vec::from_iter(others.iter().map(|&other| scopes[other].as_str())).join(", ");
            let others = self.additions.metadata(|_| format!("!{{{others}}}"))?;
            self.out.line(format_args!("call void @{DECLARE_SCOPE}(metadata {own})"));
            self.scopes.push(format!(", !alias.scope {own}, !noalias {others}"));
        }
        Ok(())
    }

    /// Attaches its scopes and its access group to the load or store that a step has just written.
    pub fn annotate(&mut self, step: &Step) {
        let names = self.out.names;
        let touches = match *step {
            Step::Copy(own) => {
                matches!(names.f.op(own), Op::Load { .. } | Op::Store { .. })
                    && names.line(own).is_some()
            }
            Step::Read(..) | Step::Write(..) | Step::Induction(..) | Step::Affine(..) => false,
            _ => true,
        };
        if touches {
            let class = step.place().and_then(|place: Place| self.plan.alias_classes().of(place));
            self.out.attach(class.and_then(|own| self.scopes.get(own)).map_or("", String::as_str));
            self.out.attach(&self.access_group);
        }
    }

    /// The attachment of a loop with a hint. The accesses of an independent one get a group, which the
    /// caller clears behind it.
    pub fn loop_metadata(&mut self, hint: &Hint) -> Result<String, Refusal> {
        let property = if let Hint::Independent = hint {
            let group = self.additions.metadata(|_| "distinct !{}".to_owned())?;
            self.access_group = format!(", !llvm.access.group {group}");
            format!("!{{!\"llvm.loop.parallel_accesses\", {group}}}")
        } else {
            "!{!\"llvm.loop.isvectorized\", i32 1}, !{!\"llvm.loop.unroll.runtime.disable\"}"
                .to_owned()
        };
        Ok(format!(
            ", !llvm.loop {}",
            self.additions.metadata(|own| format!("distinct !{{{own}, {property}}}"))?
        ))
    }
}
