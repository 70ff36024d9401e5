//! The one thing that keeps a loop from being parallel, in the source's words.

use super::Obstacle;
use crate::depend::{Cell, Dependence, Kind, Reduction, Site};
use crate::ir::{Location, Op, Value};
use crate::llvm::debug::{Frame, Origins};
use crate::report::Position;
use crate::{Culprit, Loop, Rejection, Scop};

/// Words for one loop.
pub(super) struct Wording<'a> {
    pub origins: &'a Origins<'a>,
    /// Where the loop is written.
    pub frame: Option<&'a Frame>,
}

impl Wording<'_> {
    pub fn rejection(&self, rejection: &Rejection) -> Obstacle {
        let mut location = rejection.location();
        if let Culprit::Value(value) = rejection.culprit() {
            location = self.update(value).unwrap_or(location);
        }
        let at = self.place(location);
        let subject = match rejection.culprit() {
            Culprit::Value(value) => format!("it depends on {}{at}, which", self.scalar(value)),
            Culprit::Terminator(_) => format!("the branch{at}"),
            Culprit::Loop(header) if header == rejection.header() => "the loop".to_owned(),
            Culprit::Loop(header) => match self.origins.loop_frame(header) {
                Some(frame) => format!("the loop at {}", self.line(frame)),
                None => format!("the loop{at}"),
            },
        };
        let reason = rejection.reason();
        self.obstacle(reason.code(), format!("{subject} {}", reason.text()), location)
    }

    /// A dependence that the loop `found` carries.
    pub fn dependence(&self, scop: &Scop, found: &Loop, dependence: &Dependence) -> Obstacle {
        let (source, sink) = (dependence.source(), dependence.sink());
        let [from, to] = [source, sink].map(|site| self.place(self.location(site)));
        let distance = dependence.distances().get(found.depth()).and_then(|own| own.constant());
        let later = match distance {
            Some(1) => "in the next iteration".to_owned(),
            Some(distance) => format!("{distance} iterations later"),
            None => "in a later iteration".to_owned(),
        };
        let (first, second) = match dependence.kind() {
            Kind::Flow => ("written", "read"),
            Kind::Anti => ("read", "overwritten"),
            Kind::Output => ("written", "overwritten"),
        };
        let is = if dependence.is_exact() { "is" } else { "may be" };
        let is_opaque = |site: &Site| {
            let op = site.instruction().map(|own| self.origins.f.op(own));
            matches!(
                op,
                Some(
                    Op::Opaque(..)
                        | Op::Load { ordered: true, .. }
                        | Op::Store { ordered: true, .. }
                )
            )
        };
        let opaque = [sink, source].into_iter().find(is_opaque);
        let blamed = opaque.unwrap_or(sink);
        let message = match dependence.cell() {
            Cell::Scalar(value) => {
                let location = self.update(value).unwrap_or(self.location(source));
                let name = self.scalar(value);
                let message =
                    format!("{name}{} is carried to the next iteration", self.place(location));
                return self.obstacle("dependence", message, location);
            }
            Cell::Memory | Cell::Order if opaque.is_some() => {
                let at = self.place(self.location(blamed));
                format!("a call or an ordered access{at} may have side effects")
            }
            Cell::Order => format!("what happens{to} has to stay in order"),
            cell => format!("{} {first}{from} {is} {second}{to} {later}", self.cell(scop, cell)),
        };
        let reason = if dependence.is_exact() { "dependence" } else { "possible-dependence" };
        self.obstacle(reason, message, self.location(blamed))
    }

    pub fn reduction(&self, scop: &Scop, reduction: &Reduction) -> Obstacle {
        let f = self.origins.f;
        let location = reduction.updates().first().map(|&own| f.value_location(own));
        let location = location.unwrap_or_default();
        let (operator, cell) = (reduction.operator(), self.cell(scop, reduction.cell()));
        self.obstacle(
            "reduction",
            format!("{operator} into {cell}{}", self.place(location)),
            location,
        )
    }

    pub fn obstacle(&self, reason: &str, message: String, location: Location) -> Obstacle {
        let position = self.origins.at_line(location.line()).map(Position::at);
        Obstacle { reason: reason.to_owned(), message, line: location.line(), position }
    }

    fn cell(&self, scop: &Scop, cell: Cell) -> String {
        // Rows behind pointers go by their table, with a subscript for each level.
        let tables = |at| std::iter::successors(Some(at), |&at: &usize| scop.arrays()[at].table());
        let base = |at: usize| {
            let base = scop.arrays()[tables(at).last().unwrap_or(at)].base();
            self.origins.name(base, self.frame).unwrap_or_else(|| self.origins.f.value_label(base))
        };
        match cell {
            Cell::Array(array) => base(array) + &"[..]".repeat(tables(array).count()),
            Cell::Overlap(a, b) => format!("an overlap of {} and {}", base(a), base(b)),
            Cell::Errno(array) => format!("an overlap of {} and errno", base(array)),
            Cell::Scalar(value) => self.scalar(value),
            _ => "memory".to_owned(),
        }
    }

    fn scalar(&self, value: Value) -> String {
        let f = self.origins.f;
        let mut forms = [value].into_iter().chain(self.next_value(value));
        let name = forms.find_map(|own| self.origins.name(own, self.frame));
        let element = || Some(format!("{}[..]", self.origins.element(value, self.frame)?.0));
        name.or_else(element).unwrap_or_else(|| match f.op(value) {
            _ if self.frame.is_none() => f.value_label(value),
            Op::Compare(..) | Op::FloatLess(..) => "a comparison".to_owned(),
            _ => "a value".to_owned(),
        })
    }

    /// Where a phi's next value is computed. A phi itself seldom has a line in the source.
    fn update(&self, phi: Value) -> Option<Location> {
        Some(self.origins.f.value_location(self.next_value(phi)?))
    }

    /// What a header's phi becomes on a back edge.
    fn next_value(&self, phi: Value) -> Option<Value> {
        let f = self.origins.f;
        let back_edges = self.origins.forest.headed_by(f.block_of(phi)?)?.back_edges();
        f.incoming(phi).find(|own| back_edges.contains(&own.0)).map(|own| own.1)
    }

    fn location(&self, site: Site) -> Location {
        let f = self.origins.f;
        site.instruction().map_or(f.terminator_location(site.block()), |own| f.value_location(own))
    }

    /// ` at line 12`, with the file if that is not the loop's, or with the line of the IR.
    fn place(&self, location: Location) -> String {
        match (self.origins.at_line(location.line()), location.line()) {
            (Some(frame), _) => format!(" at {}", self.line(frame)),
            (None, Some(line)) => format!(" at IR line {line}"),
            (None, None) => String::new(),
        }
    }

    fn line(&self, frame: Frame) -> String {
        match self.frame.is_some_and(|own| own.file.path == frame.file.path) {
            true => format!("line {}", frame.line),
            false => Position::at(frame).to_string(),
        }
    }
}
