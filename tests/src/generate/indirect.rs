//! Nests over a structure in memory: bounds and bases that are loaded again in each iteration, rows
//! behind pointers, and buffers that are swapped in each round.
//!
//! ```text
//! struct { i32 width, height; i32 *data, *other; struct { i32 *row; i64 length; } *table, *table2; }
//! ```
//!
//! The function first fills it in. A word of memory then decides whether the run breaks an
//! assumption: rows may be shared, overlap or be short, and a row or a buffer may lie on the structure
//! or on a table.

use super::Program;
use crate::dice::Dice;

/// The offsets of the fields.
const SIZES: [u32; 2] = [0, 4];
const BUFFERS: [u32; 2] = [8, 16];
const TABLES: [u32; 2] = [24, 32];
/// A table has this many rows of 16 elements. Ordinary bounds stay below that.
const ROWS: u32 = 11;

pub(super) fn program(dice: &mut Dice) -> Program {
    let noalias = if dice.chance(25) { "noalias " } else { "" };
    let mut nest = Indirect {
        is_rotated: dice.chance(60),
        is_checked: dice.chance(35),
        rows_in_100: dice.pick(&[0, 50, 100, 100]),
        dice,
        lines: vec![format!("define i32 @nest(i64 %n, i64 %m, ptr {noalias}%s, ptr %p) {{")],
        block: String::new(),
        counters: Vec::new(),
        width: None,
        row: None,
        swapped: Vec::new(),
    };
    nest.start("entry");
    nest.fill_in();
    for _ in 0..nest.dice.weighted(&[(4, 1), (1, 2)]) {
        let depth = nest.dice.weighted(&[(2, 1), (6, 2), (1, 3)]);
        if nest.dice.chance(25) { nest.rounds(depth.min(2)) } else { nest.repeat(depth) }
    }
    nest.effect("ret i32 0\npanic:\n  call void @panic()\n  unreachable\n}\ndeclare void @panic()");
    Program { text: nest.lines.join("\n") + "\n", presburger: false }
}

struct Indirect<'a> {
    dice: &'a mut Dice,
    lines: Vec<String>,
    block: String,
    is_rotated: bool,
    /// Whether a row's length is checked, as in Rust.
    is_checked: bool,
    /// How many accesses in a hundred go to rows behind pointers.
    rows_in_100: u32,
    counters: Vec<String>,
    /// The phi through which an optimiser has passed the last load of the width.
    width: Option<String>,
    /// The same for the address of the outermost loop's row.
    row: Option<String>,
    /// The buffers or the tables of this round.
    swapped: Vec<String>,
}

impl Indirect<'_> {
    fn fill_in(&mut self) {
        let word = self.offset("%p", "-4096");
        self.effect(format!("%fault = load i32, ptr {word}"));
        for (field, size) in SIZES.into_iter().zip(["%n", "%m"]) {
            let size = self.value(format!("trunc i64 {size} to i32"));
            self.store_field(field, format!("i32 {size}"));
        }
        for (field, start) in BUFFERS.into_iter().zip(["8192", "16384"]) {
            let buffer = self.offset("%p", start);
            let buffer = self.at_fault(0, "ptr", "%s", &buffer);
            self.store_field(field, format!("ptr {buffer}"));
        }
        for (field, start) in TABLES.into_iter().zip([32768, 65536]) {
            let table = self.offset("%p", &(start - 1024).to_string());
            self.store_field(field, format!("ptr {table}"));
            if self.rows_in_100 > 0 {
                self.fill_table(&table, start);
            }
        }
    }

    /// The rows ascend, descend or are shuffled. At a fault, one of them is odd.
    fn fill_table(&mut self, table: &str, start: u32) {
        let (step, odd) = (self.dice.pick(&[1, 1, ROWS - 1, 4]), self.dice.below(3) as u32);
        let place = |row: u32| start + 64 * (row * step % ROWS);
        for row in 0..ROWS {
            let (mut address, mut length) =
                (self.offset("%p", &place(row).to_string()), "16".to_owned());
            if row == odd {
                let shared = (place(row + 1) + self.dice.pick(&[0, 0, 4])).to_string();
                let (shared, first) = (self.offset("%p", &shared), self.offset("%p", "32768"));
                let other = self.dice.pick(&[table, "%s", &first]);
                address = self.at_fault(1, "ptr", &shared, &address);
                address = self.at_fault(2, "ptr", other, &address);
                length = self.at_fault(3, "i64", "1", &length);
            }
            let slots = [0, 8].map(|field| self.offset(table, &(16 * row + field).to_string()));
            self.effect(format!("store ptr {address}, ptr {}", slots[0]));
            self.effect(format!("store i64 {length}, ptr {}", slots[1]));
        }
    }

    /// `odd` in a run whose fault is this one of eight, and otherwise `usual`.
    fn at_fault(&mut self, fault: u32, ty: &str, odd: &str, usual: &str) -> String {
        let strikes = self.value(format!("icmp eq i32 %fault, {fault}"));
        self.value(format!("select i1 {strikes}, {ty} {odd}, {ty} {usual}"))
    }

    /// A loop whose body swaps or rotates buffers or tables, or picks them by the round's parity.
    fn rounds(&mut self, depth: usize) {
        self.rows_in_100 = if self.rows_in_100 == 100 { 100 } else { 0 };
        let fields = if self.rows_in_100 == 100 { TABLES } else { BUFFERS };
        let mut starts = Vec::from(fields.map(|field| self.load_field(field, "ptr")));
        if self.dice.chance(50) {
            // Those loads then say nothing of what the fields hold in the first round.
            self.effect("store i32 1, ptr %p");
        }
        if self.dice.chance(25) {
            let third = self.offset(&starts[0], if fields == TABLES { "16" } else { "2048" });
            starts.push(third);
        }
        let (t, from) = (format!("t{}", self.lines.len()), self.block.clone());
        self.jump(&t);
        self.effect(format!("%{t}.i = phi i64 [ 0, %{from} ], [ %{t}.next, %{t}.latch ]"));
        let mut stores = Vec::new();
        let way = self.dice.weighted(&[(4, 0), (4, 1), (2, 2)]);
        if way == 1 {
            stores = self.swap_in_memory(fields);
        } else if way == 0 {
            for (at, start) in starts.iter().enumerate() {
                let next = (at + 1) % starts.len();
                self.effect(format!(
                    "%{t}.{at} = phi ptr [ {start}, %{from} ], [ %{t}.{next}, %{t}.latch ]"
                ));
                self.swapped.push(format!("%{t}.{at}"));
            }
        } else {
            let data = self.dice.chance(25).then(|| self.value("load i64, ptr %p"));
            let is_odd =
                self.value(format!("trunc i64 {} to i1", data.unwrap_or(format!("%{t}.i"))));
            for [a, b] in [[0, 1], [1, 0]].map(|pair| pair.map(|at| &starts[at])) {
                let chosen = self.value(format!("select i1 {is_odd}, ptr {a}, ptr {b}"));
                self.swapped.push(chosen);
            }
        }
        self.repeat(depth);
        self.jump(&format!("{t}.latch"));
        for (field, value) in stores {
            self.store_field(field, value);
        }
        self.effect(format!("%{t}.next = add nsw i64 %{t}.i, 1"));
        let rounds = self.dice.pick(&["3", "%m"]);
        let more = self.value(format!("icmp slt i64 %{t}.next, {rounds}"));
        self.effect(format!("br i1 {more}, label %{t}, label %{t}.after"));
        self.start(&format!("{t}.after"));
        if self.dice.chance(30) {
            self.repeat(1);
        }
        self.swapped.clear();
    }

    /// Loads both fields as a round starts. Returns what it ends by storing to them, which is now
    /// and then no swap.
    fn swap_in_memory(&mut self, fields: [u32; 2]) -> Vec<(u32, String)> {
        let mut values = Vec::new();
        for field in fields {
            let address = self.load_field(field, "ptr");
            values.push(match self.dice.below(12) {
                0 => format!("ptr {}", self.offset(&address, "16")),
                1..6 => format!("i64 {}", self.load_field(field, "i64")),
                _ => format!("ptr {address}"),
            });
            self.swapped.push(address);
        }
        if self.dice.chance(8) {
            self.store_field(fields[0], values[1].clone());
        }
        fields.into_iter().zip(values.into_iter().rev()).collect()
    }

    /// So many loops around a statement. Each loads its bound wherever it tests it.
    fn repeat(&mut self, depth: usize) {
        if depth == 0 {
            return self.statement();
        }
        let (i, kind) = (
            format!("i{}", self.lines.len()),
            self.dice.weighted(&[(4, 0), (4, 1), (2, 2), (1, 3)]),
        );
        let first = self.bound(kind);
        if self.is_rotated {
            self.go_on("0", &first, &format!("{i}.before"), &i);
            self.start(&format!("{i}.before"));
        }
        let passes_row = depth == 1 && self.rows_in_100 > 0 && self.dice.chance(25);
        let row = self.counters.first().filter(|_| passes_row).cloned();
        let first_row = row.as_ref().map(|row| self.load_row(row));
        let (from, outer_width) = (self.block.clone(), self.width.clone());
        self.jump(&i);
        self.effect(format!("%{i}.i = phi i64 [ 0, %{from} ], [ %{i}.next, %{i}.latch ]"));
        let (carries, phi) = (kind == 0 && self.dice.chance(40), self.lines.len());
        if carries {
            self.effect(format!("%{i}.w = phi i64 [ {first}, %{from} ], "));
            self.width = Some(format!("%{i}.w"));
        }
        let row_phi = self.lines.len();
        if let Some(first) = first_row {
            self.row = Some(self.value(format!("phi ptr [ {first}, %{from} ], ")));
        }
        if !self.is_rotated {
            let bound = if carries { format!("%{i}.w") } else { self.bound(kind) };
            self.go_on(&format!("%{i}.i"), &bound, &format!("{i}.body"), &i);
            self.start(&format!("{i}.body"));
        }
        self.counters.push(format!("%{i}.i"));
        if depth > 1 && self.dice.chance(15) {
            self.statement();
        }
        self.repeat(depth - 1);
        self.counters.pop();
        self.width = outer_width;
        self.jump(&format!("{i}.latch"));
        self.effect(format!("%{i}.next = add nsw i64 %{i}.i, 1"));
        let bound = self.bound(kind);
        if carries {
            self.lines[phi] += &format!("[ {bound}, %{i}.latch ]");
        }
        if let Some((row, _)) = row.zip(self.row.take()) {
            // Now and then it is another row.
            let row = if self.dice.chance(15) { format!("%{i}.i") } else { row };
            let again = self.load_row(&row);
            self.lines[row_phi] += &format!("[ {again}, %{i}.latch ]");
        }
        match self.is_rotated {
            true => self.go_on(&format!("%{i}.next"), &bound, &i, &i),
            false => self.effect(format!("br label %{i}")),
        }
        self.start(&format!("{i}.after"));
    }

    fn go_on(&mut self, counter: &str, bound: &str, to: &str, name: &str) {
        let more = self.value(format!("icmp slt i64 {counter}, {bound}"));
        self.effect(format!("br i1 {more}, label %{to}, label %{name}.after"));
    }

    /// The width, the height, an argument, or a quarter of the length of the outermost loop's row.
    fn bound(&mut self, kind: usize) -> String {
        match (SIZES.get(kind), self.counters.first().cloned()) {
            (Some(&field), _) => {
                let size = self.load_field(field, "i32");
                self.value(format!("sext i32 {size} to i64"))
            }
            (None, Some(row)) if kind == 3 && self.rows_in_100 > 0 => {
                let table = self.load_field(TABLES[0], "ptr");
                let length = self.length(&table, &row);
                self.value(format!("lshr i64 {length}, 2"))
            }
            _ => "%n".to_owned(),
        }
    }

    /// Stores something that shows in which order things ran. Now and then it writes a field or a
    /// table as well.
    fn statement(&mut self) {
        let mut value = self.value(format!("trunc i64 {} to i32", self.counters[0]));
        let (target, written) = (self.dice.below(2), self.subscripts());
        for _ in 0..self.dice.weighted(&[(1, 0), (4, 1), (2, 2)]) {
            let subscripts = if self.dice.chance(60) { written.clone() } else { self.subscripts() };
            let array = self.dice.below(3);
            let address = self.element(array, &subscripts);
            let old = self.value(format!("load i32, ptr {address}"));
            let tripled = self.value(format!("mul i32 {old}, 3"));
            value = self.value(format!("add i32 {tripled}, {value}"));
        }
        let small = self.value(format!("and i32 {value}, 7"));
        let address = self.element(target, &written);
        self.effect(format!("store i32 {small}, ptr {address}"));
        match self.dice.below(30) {
            field @ 0..2 => self.store_field(SIZES[field], format!("i32 {small}")),
            2..5 => self.store_field(40, format!("i32 {value}")),
            5 if self.rows_in_100 > 0 => {
                let table = self.load_field(TABLES[0], "ptr");
                self.effect(format!("store ptr {address}, ptr {table}"));
            }
            _ => {}
        }
    }

    /// A row and a column: mostly two of the counters, in either order.
    fn subscripts(&mut self) -> [String; 2] {
        let first = self.dice.below(self.counters.len());
        [first, first + 1].map(|at| {
            let counter = self.counters[at % self.counters.len()].clone();
            match self.dice.below(14) {
                0 => "0".to_owned(),
                1 | 2 => self.value(format!("add nsw i64 {counter}, 1")),
                3 => {
                    let address = self.value(format!("getelementptr i32, ptr %p, i64 {counter}"));
                    let index = self.value(format!("load i32, ptr {address}"));
                    self.value(format!("zext i32 {index} to i64"))
                }
                _ => counter,
            }
        })
    }

    fn element(&mut self, array: usize, [row, column]: &[String; 2]) -> String {
        let is_behind_pointer = self.dice.chance(self.rows_in_100);
        let base = match self.swapped.len() {
            0 => {
                self.load_field(if is_behind_pointer { TABLES } else { BUFFERS }[array % 2], "ptr")
            }
            count => self.swapped[array % count].clone(),
        };
        let start = if let Some(passed) = self.row.clone().filter(|_| array == 0) {
            passed
        } else if is_behind_pointer {
            if self.is_checked {
                let length = self.length(&base, row);
                let fits = self.value(format!("icmp ult i64 {column}, {length}"));
                let next = format!("ok{}", self.lines.len());
                self.effect(format!("br i1 {fits}, label %{next}, label %panic"));
                self.start(&next);
            }
            let slot = self.slot(&base, row);
            self.value(format!("load ptr, ptr {slot}"))
        } else {
            let width = self.width.clone().unwrap_or_else(|| self.bound(0));
            let before = self.value(format!("mul nsw i64 {row}, {width}"));
            self.value(format!("getelementptr inbounds i32, ptr {base}, i64 {before}"))
        };
        self.value(format!("getelementptr inbounds i32, ptr {start}, i64 {column}"))
    }

    fn load_row(&mut self, row: &str) -> String {
        let table = self.load_field(TABLES[0], "ptr");
        let slot = self.slot(&table, row);
        self.value(format!("load ptr, ptr {slot}"))
    }

    fn slot(&mut self, table: &str, row: &str) -> String {
        self.value(format!("getelementptr inbounds {{ ptr, i64 }}, ptr {table}, i64 {row}"))
    }

    fn length(&mut self, table: &str, row: &str) -> String {
        let slot = self.slot(table, row);
        let address = self.offset(&slot, "8");
        self.value(format!("load i64, ptr {address}"))
    }

    fn load_field(&mut self, field: u32, ty: &str) -> String {
        let address = self.offset("%s", &field.to_string());
        self.value(format!("load {ty}, ptr {address}"))
    }

    fn store_field(&mut self, field: u32, value: String) {
        let address = self.offset("%s", &field.to_string());
        self.effect(format!("store {value}, ptr {address}"));
    }

    fn offset(&mut self, base: &str, bytes: &str) -> String {
        self.value(format!("getelementptr inbounds i8, ptr {base}, i64 {bytes}"))
    }

    fn value(&mut self, instruction: impl AsRef<str>) -> String {
        let name = format!("%v{}", self.lines.len());
        self.effect(format!("{name} = {}", instruction.as_ref()));
        name
    }

    fn effect(&mut self, instruction: impl AsRef<str>) {
        self.lines.push(format!("  {}", instruction.as_ref()));
    }

    fn jump(&mut self, to: &str) {
        self.effect(format!("br label %{to}"));
        self.start(to);
    }

    fn start(&mut self, block: &str) {
        self.lines.push(format!("{block}:"));
        block.clone_into(&mut self.block);
    }
}
