//! The workloads, as text. The worker for isl-rs shares this file.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// One input.
pub struct Case {
    pub workload: &'static str,
    pub name: String,
    /// How often the timed part runs, so that it lasts well beyond the clock's resolution.
    pub repeats: u32,
    /// The most operations that it may use. Running out is a result like any other.
    pub budget: u64,
    pub task: Task,
}

pub enum Task {
    /// Schedule constraints, and ISL's command-line options for them as names and values.
    Schedule {
        constraints: String,
        options: Vec<(String, String)>,
    },
    /// A schedule tree to generate an AST from.
    Ast {
        schedule: String,
    },
    /// The parts of a dataflow problem by name, the sink first.
    Flow {
        parts: Vec<(String, String)>,
    },
    Sets(Sets),
}

/// The operands of ten small operations.
pub struct Sets {
    pub a: String,
    pub b: String,
    pub context: &'static str,
    pub map: &'static str,
}

/// The workloads whose geometric mean is the headline figure.
pub const MAIN: [&str; 4] = ["schedule", "ast", "flow", "sets"];
/// Timed as well, but outside the mean.
pub const WIDE: &str = "sets-64";
/// Only for comparing results.
const RANDOM: &str = "random";

const UNLIMITED: u64 = 1 << 31;

/// `inputs` is ISL's folder `test_inputs`.
pub fn load(inputs: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    let mut add = |workload, name, repeats, task| {
        let budget = if workload == RANDOM { 20_000 } else { UNLIMITED };
        cases.push(Case { workload, name, repeats, budget, task });
    };
    for (name, constraints) in files(&inputs.join("schedule"), "sc")? {
        let options = options(&constraints);
        add("schedule", name, 3, Task::Schedule { constraints, options });
    }
    for folder in ["codegen", "codegen/cloog"] {
        for (name, schedule) in files(&inputs.join(folder), "st")? {
            add("ast", name, 1, Task::Ast { schedule });
        }
    }
    for (name, text) in files(&inputs.join("flow"), "ai")? {
        add("flow", name, 30, Task::Flow { parts: top_level_entries(&text) });
    }
    for offset in 0..20 {
        add("sets", format!("offset {offset}"), 40, Task::Sets(small_sets(offset)));
        add(WIDE, format!("offset {offset}"), 4, Task::Sets(wide_sets(offset)));
    }
    let mut random = Random(1);
    for _ in 0..400 {
        let sets = sets(&random.constraints(), &random.constraints());
        add(RANDOM, format!("{} with {}", sets.a, sets.b), 1, Task::Sets(sets));
    }
    Ok(cases)
}

/// The name and text of each file with this extension, sorted.
fn files(folder: &Path, extension: &str) -> Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        if path.extension().is_some_and(|found| found == extension) {
            files.push((path.display().to_string(), fs::read_to_string(&path)?));
        }
    }
    files.sort();
    Ok(files)
}

/// The options that a comment in the file asks for. A switch has the value 0 or 1.
fn options(text: &str) -> Vec<(String, String)> {
    let line = text.lines().find_map(|line| line.strip_prefix("# OPTIONS:")).unwrap_or("");
    let option = |word: &str| {
        let word = word.trim_start_matches('-');
        let switch = word.strip_prefix("no-").map_or((word, "1"), |name| (name, "0"));
        let (name, value) = word.split_once('=').unwrap_or(switch);
        (name.to_owned(), value.to_owned())
    };
    line.split_whitespace().map(option).collect()
}

/// ISL reads a dataflow problem only from a C `FILE`, so its YAML is taken apart here.
fn top_level_entries(text: &str) -> Vec<(String, String)> {
    let mut entries: Vec<(String, String)> = Vec::new();
    for line in text.lines() {
        match (line.split_once(':'), entries.last_mut()) {
            (Some((key, value)), _) if !line.starts_with(' ') => {
                entries.push((key.to_owned(), value.trim().trim_matches('"').to_owned()));
            }
            (_, Some((_, value))) => value.extend(["\n", line]),
            _ => {}
        }
    }
    entries.sort_by_key(|(key, _)| key != "sink");
    entries
}

fn sets(a: &str, b: &str) -> Sets {
    let set = |constraints| format!("[n, m] -> {{ [i, j] : {constraints} }}");
    Sets {
        a: set(a),
        b: set(b),
        context: "[n, m] -> { [i, j] : n > 0 and m > 0 and i >= 0 }",
        map: "[n, m] -> { [i, j] -> [i + 1, j - i] }",
    }
}

/// A rectangle and a triangle, as in a loop nest with a guard.
pub fn small_sets(offset: u32) -> Sets {
    sets("0 <= i < n and 0 <= j < m", &format!("j > i and i + j <= n + {offset}"))
}

/// The same with the ranges and the wrapping of machine integers.
fn wide_sets(offset: u32) -> Sets {
    sets(
        "0 <= i < n and 0 <= j < m and -2^63 <= n, m < 2^63",
        &format!("(n + i + {offset}) mod 2^32 > j and i + j < 2^64"),
    )
}

/// A seeded source of constraints whose numbers lie where ISL changes their representation.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    fn number(&mut self) -> i128 {
        const BITS: [u32; 7] = [15, 16, 31, 32, 63, 64, 126];
        let size = match self.below(8) {
            0 => (1 << BITS[self.below(BITS.len())]) + self.below(3) as i128 - 1,
            1..=3 => 0,
            _ => 1 + self.below(3) as i128,
        };
        if self.below(2) == 0 { size } else { -size }
    }

    fn constraints(&mut self) -> String {
        let mut constraints = vec!["i >= 0 and j >= 0".to_owned()];
        for _ in 0..=self.below(3) {
            let terms = ["i", "j", "n", "m"].map(|name| format!("{} * {name}", self.number()));
            let relation = ["<=", "<=", "<=", ">", "="][self.below(5)];
            constraints.push(format!("{} {relation} {}", terms.join(" + "), self.number()));
        }
        constraints.join(" and ")
    }
}
