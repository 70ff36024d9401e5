//! Adding what debug information says to a report.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::depend::Cell;
use super::{Function, Position, Scop, Source, Transformed};
use crate::ir::{self, Block, Value};
use crate::llvm::DebugInfo;
use crate::llvm::debug::{Frame, Origins, Pass};

impl Position {
    /// Where the loop at `header` is written, if `debug` says.
    pub fn of_loop(debug: &DebugInfo<'_>, f: &ir::Function, header: Block) -> Option<Self> {
        f.block_location(header).line()?;
        debug.origins(f).loop_frame(header).map(Self::at)
    }

    pub(super) fn at(Frame { file, line, column, .. }: Frame) -> Self {
        let column = (column != 0).then_some(column);
        Self { file: file.name.clone(), line, column, library: file.is_library }
    }
}

impl Transformed {
    pub(super) fn of(origins: &Origins<'_>, header: Block) -> Option<Self> {
        origins.transformed_by(header).map(|pass| match pass {
            Pass::Unroller => Self::Unrolled,
            Pass::Vectorizer => Self::Vectorized,
        })
    }
}

impl Function {
    /// Fills in each `position`, the `source_names`, and which rejected loops were `transformed`.
    /// This must be the report of `f`, and that a function of `debug`'s module.
    pub fn locate(&mut self, f: &ir::Function, debug: &DebugInfo<'_>) {
        if self.rejected.is_empty() && (self.scops.is_empty() || !debug.has_locations()) {
            return;
        }
        let origins = debug.origins(f);
        let blocks = f.blocks().map(|block| (f.block_name(block), block)).collect();
        let mut locator = Locator { origins, blocks, labels: Vec::new() };
        self.scops.iter_mut().for_each(|scop| locator.scop(scop));
        for rejection in &mut self.rejected {
            let header = locator.blocks.get(&*rejection.header);
            rejection.transformed = header.and_then(|&own| Transformed::of(&locator.origins, own));
            rejection.loop_position = locator.of_loop(&rejection.header);
            rejection.position = locator.at_line(rejection.line);
            rejection.outline.iter_mut().for_each(|outline| locator.scop(outline));
        }
        self.source_names = locator.source_names();
    }
}

struct Locator<'a> {
    origins: Origins<'a>,
    blocks: FxHashMap<&'a str, Block>,
    /// The values that the report mentions.
    labels: Vec<String>,
}

impl Locator<'_> {
    fn scop(&mut self, scop: &mut Scop) {
        for found in &mut scop.loops {
            found.position = self.of_loop(&found.header);
        }
        for statement in &mut scop.statements {
            for access in statement.accesses.iter_mut().chain(&mut statement.effects) {
                access.position = self.at_line(access.line);
            }
        }
        for dependence in scop.dependences.iter_mut().flat_map(|found| &mut found.all) {
            for site in [&mut dependence.source, &mut dependence.sink] {
                site.position = self.at_line(site.line);
            }
            if let Cell::Scalar { value } = &dependence.cell {
                self.labels.push(value.clone());
            }
        }
        self.labels.extend(scop.arrays.iter().flatten().map(|array| array.base.clone()));
        self.labels.extend(scop.parameters.iter().filter_map(|own| match &own.source {
            Source::Value { value, .. } => Some(value.clone()),
            Source::Derived { .. } => None,
        }));
    }

    fn of_loop(&self, header: &str) -> Option<Position> {
        self.origins.loop_frame(*self.blocks.get(header)?).map(Position::at)
    }

    fn at_line(&self, line: Option<u32>) -> Option<Position> {
        self.origins.at_line(line).map(Position::at)
    }

    fn source_names(mut self) -> BTreeMap<String, String> {
        let f = self.origins.f;
        if !self.origins.has_variables() {
            return BTreeMap::new();
        }
        self.labels.sort_unstable();
        let named = |value: Value| {
            let label = f.value_label(value);
            self.labels.binary_search(&label).ok()?;
            Some((label, self.origins.name(value, None)?))
        };
        f.values().filter_map(named).collect()
    }
}
