//! One step of a register tile's sums, for all of its rows and vectors.

use rustc_hash::FxHashMap;

use super::widen::{vector_type, widened};
use super::{Nest, Result, bytes};
use crate::codegen::Step;
use crate::ir::{Terminator, Value, Work};
use crate::llvm::source::Local;
use crate::llvm::write::body::{Copies, Generator};
use crate::llvm::write::syntax;

/// A row and a vector.
type Cell = (usize, usize);

pub(super) struct Kernel<'k> {
    nest: &'k Nest<'k>,
    /// For each row: its old counters, and the scalars that it has computed.
    counters: Vec<Vec<String>>,
    scalars: Vec<Copies>,
    /// The address of this step's panels.
    panels: &'k str,
    /// For each resident, the `alloca` of each cell.
    registers: &'k [Vec<String>],
    /// The vectors at hand. A broadcast has no vector of its own, and a panel no row.
    vectors: FxHashMap<(Value, Option<usize>, Option<usize>), String>,
}

impl<'k> Kernel<'k> {
    pub fn new(
        nest: &'k Nest<'k>,
        counters: Vec<Vec<String>>,
        panels: &'k str,
        registers: &'k [Vec<String>],
    ) -> Self {
        let scalars = vec![Copies::default(); counters.len()];
        Self { nest, counters, scalars, panels, registers, vectors: FxHashMap::default() }
    }

    /// All cells take in one panel before any takes in the next, so that few vectors are live at once.
    pub fn write(&mut self, code: &mut Generator) -> Result<()> {
        let (f, tile) = (code.out.names.f, self.nest.tile);
        let step = |&(piece, at): &(usize, usize)| &self.nest.body.pieces()[piece].steps()[at];
        let (mut parts, mut seen, mut updated) = (vec![Vec::new()], Vec::new(), Vec::new());
        let mut has_update = false;
        for position in &tile.roles.wide {
            let (defined, operands) = step(position).def_use(f);
            let new = Vec::from_iter(
                operands
                    .iter()
                    .filter(|own| tile.roles.panels.contains(own) && !seen.contains(*own))
                    .copied(),
            );
            if !new.is_empty() && std::mem::take(&mut has_update) {
                parts.push(Vec::new());
            }
            seen.extend(new);
            let takes_update = operands.iter().any(|own| updated.contains(own));
            updated.extend(defined.filter(|_| takes_update || step(position).loaded(f).is_some()));
            has_update |= takes_update;
            parts.last_mut().into_iter().for_each(|part| part.push((position.0, step(position))));
        }
        for part in parts {
            for row in 0..tile.rows as usize {
                for vector in 0..tile.vectors as usize {
                    part.iter().try_for_each(|&(piece, step)| {
                        self.step(code, piece, step, (row, vector))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, code: &mut Generator, piece: usize, step: &Step, cell: Cell) -> Result<()> {
        let (names, tile) = (code.out.names, self.nest.tile);
        let (value, copy) =
            match (tile.roles.resident_of(step), step.stored(names.f), step.def_use(names.f).0) {
                (Some(resident), stored, loaded) => {
                    let ty =
                        vector_type(&names.ty(tile.roles.residents[resident].like)?, tile.width);
                    let register =
                        &self.registers[resident][cell.0 * tile.vectors as usize + cell.1];
                    let old = code.out.value(format_args!("load {ty}, ptr {register}"));
                    if let Some(stored) = stored {
                        let mut new = self.operand(code, stored, cell)?;
                        if let Some(mask) = self.mask(code, piece, cell)? {
                            let flags = vector_type("i1", tile.width);
                            new = code.out.value(format_args!(
                                "select {flags} {mask}, {ty} {new}, {ty} {old}"
                            ));
                        }
                        code.out.line(format_args!("store {ty} {new}, ptr {register}"));
                        return Ok(());
                    }
                    (loaded.ok_or(syntax::UNKNOWN)?, old)
                }
                (None, _, Some(value)) if names.f.work(value) == Work::Fused => return Ok(()),
                (None, _, Some(value)) => (value, self.operation(code, value, cell)?),
                _ => return Err(syntax::UNKNOWN),
            };
        self.vectors.insert((value, Some(cell.0), Some(cell.1)), copy);
        Ok(())
    }

    /// It makes no promises, since some of its lanes belong to no instance.
    fn operation(&mut self, code: &mut Generator, value: Value, cell: Cell) -> Result<String> {
        let names = code.out.names;
        let line =
            names.line(value).filter(|own| own.restriction.is_none()).ok_or(syntax::UNKNOWN)?;
        let (span, mut operands) = (syntax::operation(&names.source, line), Copies::default());
        let mut known = Vec::from_iter(names.f.op(value).operands());
        let fused = known.clone().into_iter().filter(|&own| names.f.work(own) == Work::Fused);
        known.extend(fused.flat_map(|own| names.f.op(own).operands()));
        for (_, local) in names.source.locals(span.clone()) {
            match local {
                Local::Value(own) if known.contains(&own) => {
                    operands.insert(own, self.operand(code, own, cell)?);
                }
                _ => return Err(syntax::UNKNOWN),
            }
        }
        let mut text = code.operation(span, true, &mut operands, &|block| names.label(block), 0)?;
        if self.nest.tile.width > 1 {
            text = widened(&text, self.nest.tile.width, &mut code.additions)?;
        }
        Ok(code.out.value(format_args!("{text}")))
    }

    /// A value as a vector: that of a wide step, one from a panel, or a broadcast.
    fn operand(
        &mut self,
        code: &mut Generator,
        value: Value,
        (row, vector): Cell,
    ) -> Result<String> {
        let (names, tile) = (code.out.names, self.nest.tile);
        let panel = tile.roles.panels.iter().position(|&own| own == value);
        let key =
            if panel.is_some() { (value, None, Some(vector)) } else { (value, Some(row), None) };
        if let Some(known) =
            self.vectors.get(&(value, Some(row), Some(vector))).or(self.vectors.get(&key))
        {
            return Ok(known.clone());
        }
        let scalar = names.ty(value)?;
        let (ty, width) = (vector_type(&scalar, tile.width), tile.width);
        let operand = if let Some(panel) = panel {
            let before: u32 =
                tile.roles.panels[..panel].iter().map(|&own| bytes(names.f.ty(own))).sum();
            let offset = before * tile.lanes() + vector as u32 * width * bytes(names.f.ty(value));
            let place =
                code.out.value(format_args!("getelementptr i8, ptr {}, i64 {offset}", self.panels));
            code.out.value(format_args!("load {ty}, ptr {place}, align 1"))
        } else {
            let own =
                code.demand(self.nest.body, value, &self.counters[row], &mut self.scalars[row])?;
            if width == 1 {
                return Ok(own);
            }
            let first =
                code.out.value(format_args!("insertelement {ty} poison, {scalar} {own}, i32 0"));
            code.out.value(format_args!(
                "shufflevector {ty} {first}, {ty} poison, <{width} x i32> zeroinitializer"
            ))
        };
        self.vectors.insert(key, operand.clone());
        Ok(operand)
    }

    /// The lanes in which a piece runs; `None` for all.
    fn mask(&mut self, code: &mut Generator, piece: usize, cell: Cell) -> Result<Option<String>> {
        let (pieces, width) = (self.nest.body.pieces(), self.nest.tile.width);
        let (flags, mut any) = (vector_type("i1", width), None::<String>);
        let all = |flag: &str| match width {
            1 => flag.to_owned(),
            _ => format!("<{}>", vec![format!("i1 {flag}"); width as usize].join(", ")),
        };
        for (from, earlier) in pieces.iter().enumerate().filter(|own| piece > 0 && own.1.branches())
        {
            let terminator = code.out.names.f.terminator(earlier.block());
            for (side, _) in terminator
                .targets()
                .iter()
                .enumerate()
                .filter(|own| own.1.block() == pieces[piece].block())
            {
                if from >= piece {
                    return Err(syntax::UNKNOWN);
                }
                let mut taken = all("true");
                if let Terminator::Branch(condition, _) = *terminator {
                    let (holds, flip) = (
                        self.operand(code, condition, cell)?,
                        all(if side == 0 { "false" } else { "true" }),
                    );
                    taken = code.out.value(format_args!("xor {flags} {holds}, {flip}"));
                }
                if let Some(reached) = self.mask(code, from, cell)? {
                    taken = code.out.value(format_args!(
                        "select {flags} {reached}, {flags} {taken}, {flags} {}",
                        all("false")
                    ));
                }
                any = Some(any.into_iter().fold(taken, |own, any| {
                    code.out.value(format_args!("or {flags} {any}, {own}"))
                }));
            }
        }
        Ok(any)
    }
}
