//! What the source calls a value: `n`, `a.len()`, `self.w` or `m->rows`.

use rustc_hash::FxHashMap;

use super::attachments::Bits;
use super::types::Path;
use super::{Frame, Origins};
use crate::ir::{CastOp, Op, Type, Value};

/// A name goes through at most this many loads, offsets and casts, as `a.b->c->n` does.
const MAX_STEPS: u32 = 8;

/// The variables of the user's code that each value is, in the order of the text.
pub(super) type Variables = FxHashMap<Value, Vec<Variable>>;

pub(super) struct Variable {
    path: Path,
    subprogram: Option<u32>,
    fragment: Option<Bits>,
    is_address: bool,
    /// Whether it has no other value. `n` is a better name than `i` for the start of `i = n; i--`.
    is_constant: bool,
}

impl Origins<'_> {
    /// The source's name for a value, as code in the function of `near` would say it if it can.
    pub fn name(&self, value: Value, near: Option<&Frame>) -> Option<String> {
        let near = near.and_then(|frame| frame.subprogram);
        let path = self.path(value, near, MAX_STEPS).or_else(|| self.variable(value, &|_| true));
        path.map(|path| path.text)
    }

    /// The same, unless it is only one of a variable's values, as `i + 1` is of `i`.
    pub fn lasting_name(&self, value: Value, near: Option<&Frame>) -> Option<String> {
        self.path(value, near.and_then(|frame| frame.subprogram), MAX_STEPS).map(|path| path.text)
    }

    /// For a load from an array that has a name: that, the subscript's variable part, and its
    /// constant. `starts[i + 1]` gives `starts`, `i` and 1.
    pub fn element(&self, load: Value, near: Option<&Frame>) -> Option<(String, Value, i128)> {
        let f = self.f;
        let Op::Load { mut address, bytes, .. } = *f.op(load) else { return None };
        let (mut variable, mut offset) = (None, 0_i128);
        for _ in 0..MAX_STEPS {
            let Op::Offset { base, index, scale, .. } = *f.op(address) else { break };
            match f.constant(index) {
                Some(index) => offset = offset.checked_add(index.checked_mul(scale.into())?)?,
                None if variable.is_none() && scale == i64::from(bytes) => variable = Some(index),
                None => return None,
            }
            address = base;
        }
        (offset.checked_rem(bytes.into())? == 0).then_some(())?;
        Some((self.name(address, near)?, variable?, offset / i128::from(bytes)))
    }

    /// Whether the function has more debug information than line tables.
    pub fn has_variables(&self) -> bool {
        !self.attachments.records.is_empty()
    }

    fn path(&self, value: Value, near: Option<u32>, steps: u32) -> Option<Path> {
        let (f, steps) = (self.f, steps.checked_sub(1)?);
        let is_first = matches!(f.op(value), Op::Argument(_) | Op::Param(_) | Op::Alloca);
        let lasts = |own: &Variable| is_first || own.is_constant;
        let derived = || match *f.op(value) {
            Op::Freeze(from)
            | Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Reinterpret, _, from) => {
                self.path(from, near, steps)
            }
            Op::Load { address, bytes, .. } => self.loaded(address, bytes, near, steps),
            Op::Global if self.has_variables() => {
                Some(Path::new(f.value_name(value).to_owned(), None))
            }
            _ => None,
        };
        self.variable(value, &|own| lasts(own) && own.subprogram == near)
            .or_else(derived)
            .or_else(|| self.variable(value, &lasts))
    }

    fn variable(&self, value: Value, fits: &dyn Fn(&Variable) -> bool) -> Option<Path> {
        self.variables_of(value).iter().filter(|own| fits(own)).find_map(|own| {
            let path = own.path.clone();
            own.fragment.map_or(Some(path.clone()), |bits| self.nodes.part(path, bits))
        })
    }

    /// What a load of `bytes` from `address` reads, if that is a fixed part of something named.
    fn loaded(
        &self,
        mut address: Value,
        bytes: u32,
        near: Option<u32>,
        steps: u32,
    ) -> Option<Path> {
        let (f, mut offset) = (self.f, 0_i128);
        for _ in 0..steps {
            let Op::Offset { base, index, scale, .. } = *f.op(address) else { break };
            offset = offset.checked_add(f.constant(index)?.checked_mul(scale.into())?)?;
            address = base;
        }
        let offset = u64::try_from(offset).ok()?.checked_mul(8)?;
        let bits = Bits { offset, size: 8 * u64::from(bytes) };
        match self.variables_of(address).iter().find(|own| own.is_address) {
            Some(own) if own.fragment.is_none() => self.nodes.part(own.path.clone(), bits),
            Some(_) => None,
            None if *f.op(address) == Op::Global => {
                self.path(address, near, steps).filter(|_| offset == 0)
            }
            None => self.nodes.behind(&self.path(address, near, steps)?, bits),
        }
    }

    fn variables_of(&self, value: Value) -> &[Variable] {
        self.variables.get_or_init(|| self.variables()).get(&value).map_or(&[], Vec::as_slice)
    }

    fn variables(&self) -> Variables {
        let (f, records, mut all) = (self.f, &self.attachments.records, Variables::default());
        if !self.has_variables() {
            return all;
        }
        let locals = f.values().filter(|&own| f.ty(own) != Type::Void && *f.op(own) != Op::Global);
        let by_name: FxHashMap<_, _> = locals.map(|own| (f.value_name(own), own)).collect();
        let mut sole_locals = FxHashMap::default();
        for record in records {
            let sole =
                sole_locals.entry((record.variable, record.fragment)).or_insert(record.local);
            *sole = sole.filter(|_| *sole == record.local);
        }
        for record in records {
            let value = record.local.and_then(|name| name.with_text(|name| by_name.get(name)));
            if let Some(&value) = value
                && let Some((path, subprogram)) = self.declared(record.variable)
            {
                let (fragment, is_address) = (record.fragment, record.is_address);
                let is_constant = sole_locals[&(record.variable, fragment)].is_some();
                let variable = Variable { path, subprogram, fragment, is_address, is_constant };
                all.entry(value).or_default().push(variable);
            }
        }
        all
    }

    /// A `!DILocalVariable` that the user wrote, and its function.
    fn declared(&self, id: u32) -> Option<(Path, Option<u32>)> {
        let node = self.nodes.get(id)?;
        let (file, subprogram) = self.frames.scope(node.link("scope")?)?;
        let text = node.text("name")?;
        // These are what `for` expands to: `iter` in Rust, and `__begin1` and others in C++.
        let is_made_up = text.starts_with("__") || (text == "iter" && file.name.ends_with(".rs"));
        (!file.is_library && !is_made_up).then(|| (Path::new(text, node.link("type")), subprogram))
    }
}
