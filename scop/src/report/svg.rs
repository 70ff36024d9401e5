//! A picture of two loops' iterations and the dependences between them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use isl_safe::{DimType, Set};

use crate::dependence::Dependences;
use crate::ir::{Block, Function};
use crate::program::{Cell, Kind};
use crate::{Point, Scop};

/// The most iterations of either loop that are drawn.
pub const MAX_SIDE: usize = 64;
/// The most arrows that are drawn.
pub const MAX_ARROWS: usize = 20_000;

/// The distance between two iterations, and the room around all, in pixels.
const PITCH: f64 = 48.0;
const LEFT: f64 = 72.0;
const TOP: f64 = 104.0;
const LINE: f64 = 20.0;
const RADIUS: f64 = 5.0;
/// What a character of the text is taken to need.
const CHARACTER: f64 = 7.5;

/// Why nothing is drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The block heads no loop of the region that lies directly in an outermost one.
    #[error("the loop does not lie directly inside an outermost loop of its region")]
    NotTwoDeep,
    /// A loop has more than [`MAX_SIDE`] iterations, or there are more than [`MAX_ARROWS`] arrows.
    #[error("a picture holds at most {MAX_SIDE} iterations of each loop and {MAX_ARROWS} arrows")]
    TooLarge,
    /// The parameters lie outside [`Scop::accesses_valid`].
    #[error("with these parameters a subscript leaves its row, so the dependences do not hold")]
    OutOfBounds,
    /// ISL failed.
    #[error(transparent)]
    Isl(#[from] isl_safe::Error),
}

/// The counters of the outer and the inner loop.
type Iteration = (i64, i64);

/// Draws the loop `inner` and the outermost loop around it as SVG: a dot for each iteration at the
/// parameters of `point`, and an arrow where one depends on another.
///
/// Deeper loops count as part of the iteration. Dependences that are only feared, because arrays
/// may overlap or an effect is unknown, are named and not drawn.
///
/// # Errors
///
/// If there are no such loops, or too much to draw.
pub fn draw(
    f: &Function,
    scop: &Scop,
    dependences: &Dependences,
    point: &Point,
    inner: Block,
) -> Result<String, DrawError> {
    let found = scop.find_loop(inner).filter(|found| found.depth() == 1);
    let outer = found.and_then(crate::Loop::parent).ok_or(DrawError::NotTwoDeep)?;
    let parameters = point.parameters();
    if let Some(in_bounds) = scop.accesses_valid()
        && !parameters.is_subset(in_bounds)?
    {
        return Err(DrawError::OutOfBounds);
    }
    let is_inside = |block| scop.statement(block).is_some_and(|s| s.loops().get(1) == Some(&inner));
    let at_point = |set: Set| set.intersect_params(parameters.clone())?.project_out_all_params();

    // An iteration that only tests for the end of the loop gets a hollow dot.
    let mut dots = BTreeMap::new();
    let alone = found.is_some_and(crate::Loop::is_rotated);
    for statement in scop.statements().iter().filter(|statement| is_inside(statement.block())) {
        let deeper = statement.loops().len() - 2;
        let domain = at_point(statement.domain().clone().project_out(DimType::Set, 2, deeper)?)?;
        for counters in points(domain, 2)? {
            *dots.entry((counters[0], counters[1])).or_insert(false) |=
                alone || statement.block() != inner;
        }
    }
    let (mut arrows, mut undrawn) = (BTreeSet::new(), BTreeSet::new());
    let mut cells = BTreeMap::<_, BTreeSet<_>>::new();
    for dependence in dependences.all() {
        if !is_inside(dependence.source().block()) || !is_inside(dependence.sink().block()) {
            continue;
        }
        let (kind, cell) = (dependence.kind(), dependence.cell().describe(f, scop));
        if !matches!(dependence.cell(), Cell::Array(_) | Cell::Scalar(_)) {
            undrawn.insert(cell);
            continue;
        }
        let mut pairs = dependence.relation().clone();
        for side in [DimType::In, DimType::Out] {
            let deeper = pairs.dim(side)? - 2;
            pairs = pairs.project_out(side, 2, deeper)?;
        }
        for ends in points(at_point(pairs.wrap()?)?, 4)?.into_iter().filter(|e| e[..2] != e[2..]) {
            arrows.insert((kind, (ends[0], ends[1]), (ends[2], ends[3])));
            cells.entry(kind).or_default().insert(cell.clone());
        }
        if arrows.len() > MAX_ARROWS {
            return Err(DrawError::TooLarge);
        }
    }

    let mut title = f.name().to_owned();
    for (at, parameter) in scop.parameters().iter().enumerate() {
        let Some(position) = parameters.find_dim_by_name(DimType::Param, parameter.name())? else {
            continue;
        };
        let value = parameters.clone().sample_point()?.coordinate_val(DimType::Param, position)?;
        _ = write!(title, "{} {} = {value}", if at == 0 { " at" } else { "," }, parameter.name());
    }
    let list = |cells: BTreeSet<String>| Vec::from_iter(cells).join("; ");
    let legend =
        cells.into_iter().map(|(kind, cells)| (Some(kind), format!("{kind}: {}", list(cells))));
    let note = (!undrawn.is_empty()).then(|| (None, format!("not drawn: {}", list(undrawn))));
    let axes = [outer, inner].map(|header| format!("iteration of {}", f.block_name(header)));
    Ok(Picture { title, axes, dots, arrows, legend: legend.chain(note).collect() }.svg())
}

/// The points of a set without parameters.
fn points(set: Set, dimensions: usize) -> Result<Vec<Vec<i64>>, DrawError> {
    for at in 0..dimensions {
        if !set.clone().lower_bound_si(DimType::Set, at, MAX_SIDE as i32)?.is_empty()? {
            return Err(DrawError::TooLarge);
        }
    }
    let mut found = Vec::new();
    let outcome = set.foreach_point(|point| {
        let coordinates =
            (0..dimensions).map(|at| point.coordinate_val(DimType::Set, at)?.to_i64());
        found.push(coordinates.collect::<Result<_, _>>()?);
        match found.len() > MAX_ARROWS + MAX_SIDE * MAX_SIDE {
            true => Err(isl_safe::Error::custom("too many points")),
            false => Ok(()),
        }
    });
    match outcome {
        Err(error) if error.kind() == isl_safe::ErrorKind::Custom => Err(DrawError::TooLarge),
        other => Ok(other.map(|()| found)?),
    }
}

struct Picture {
    title: String,
    axes: [String; 2],
    /// Whether each is filled.
    dots: BTreeMap<Iteration, bool>,
    arrows: BTreeSet<(Kind, Iteration, Iteration)>,
    legend: Vec<(Option<Kind>, String)>,
}

impl Picture {
    fn svg(&self) -> String {
        let rows = self.dots.keys().map(|dot| dot.0).max().unwrap_or(0);
        let columns = self.dots.keys().map(|dot| dot.1).max().unwrap_or(0);
        let (right, bottom) = centre((rows, columns));
        let bottom = bottom.max(TOP + span(&self.axes[0]) - LINE);
        let texts = self.legend.iter().map(|entry| &entry.1).chain([&self.axes[1], &self.title]);
        let width = texts.map(|text| LEFT + span(text)).fold(right + PITCH, f64::max).ceil();
        let height = (bottom + PITCH + LINE * self.legend.len() as f64).ceil();
        let title = escape(&self.title);

        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
             width=\"{width}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"13\">\n\
             <title>{title}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
        );
        let mut add = |element: std::fmt::Arguments| _ = writeln!(svg, "{element}");
        for kind in [Kind::Flow, Kind::Anti, Kind::Output] {
            add(format_args!(
                "<marker id=\"{kind}\" viewBox=\"0 0 6 6\" refX=\"5\" refY=\"3\" markerWidth=\"5\" \
                 markerHeight=\"5\" orient=\"auto\"><path d=\"M0 0L6 3L0 6z\" fill=\"{}\"/></marker>",
                style(kind).0
            ));
        }
        add(format_args!("<text x=\"16\" y=\"26\" font-weight=\"bold\">{title}</text>"));
        let [outer, inner] = self.axes.each_ref().map(|axis| escape(axis));
        add(format_args!("<text x=\"{}\" y=\"56\">{inner}</text>", LEFT - RADIUS));
        add(format_args!(
            "<text transform=\"translate(26 {}) rotate(-90)\" text-anchor=\"end\">{outer}</text>",
            TOP - RADIUS
        ));
        let across = (0..=columns).map(|at| (at, centre((0, at)).0, TOP - 24.0));
        for (at, x, y) in
            across.chain((0..=rows).map(|at| (at, LEFT - 26.0, centre((at, 0)).1 + 4.0)))
        {
            add(format_args!(
                "<text x=\"{x}\" y=\"{y}\" text-anchor=\"middle\" fill=\"#666\">{at}</text>"
            ));
        }
        for &(kind, from, to) in &self.arrows {
            add(format_args!(
                "<path class=\"{kind}\" d=\"{}\" {}/>",
                curve(kind, from, to),
                stroke(kind)
            ));
        }
        for (&dot, &filled) in &self.dots {
            let ((x, y), fill) = (centre(dot), if filled { "#222" } else { "white" });
            add(format_args!(
                "<circle cx=\"{x}\" cy=\"{y}\" r=\"{RADIUS}\" fill=\"{fill}\" stroke=\"#222\"/>"
            ));
        }
        for (line, (kind, text)) in self.legend.iter().enumerate() {
            let y = bottom + PITCH + LINE * line as f64 - 8.0;
            if let Some(kind) = *kind {
                add(format_args!("<path d=\"M24 {}h32\" {}/>", y - 4.0, stroke(kind)));
            }
            add(format_args!("<text x=\"{}\" y=\"{y}\">{}</text>", LEFT - RADIUS, escape(text)));
        }
        svg + "</svg>\n"
    }
}

fn span(text: &str) -> f64 {
    CHARACTER * text.chars().count() as f64
}

fn centre((outer, inner): Iteration) -> (f64, f64) {
    (LEFT + PITCH * inner as f64, TOP + PITCH * outer as f64)
}

/// A colour that the colour-blind can tell apart, dashes, and how far the arrow bends.
fn style(kind: Kind) -> (&'static str, &'static str, f64) {
    match kind {
        Kind::Flow => ("#0072b2", "none", 0.0),
        Kind::Anti => ("#d55e00", "5 3", 14.0),
        Kind::Output => ("#009e73", "2 2", -14.0),
    }
}

fn stroke(kind: Kind) -> String {
    let (colour, dashes, _) = style(kind);
    format!(
        "fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.5\" stroke-dasharray=\"{dashes}\" \
         marker-end=\"url(#{kind})\""
    )
}

/// A path between two dots' rims. One that would pass through other dots bends around them.
fn curve(kind: Kind, from: Iteration, to: Iteration) -> String {
    let (down, across) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
    let crosses = (2..=down.max(across)).any(|parts| down % parts == 0 && across % parts == 0);
    let bend = style(kind).2;
    let bend = if crosses { bend + 24.0_f64.copysign(bend) } else { bend };
    let (a, b) = (centre(from), centre(to));
    let length = (b.0 - a.0).hypot(b.1 - a.1);
    let middle = (
        a.0.midpoint(b.0) + bend * (b.1 - a.1) / length,
        a.1.midpoint(b.1) - bend * (b.0 - a.0) / length,
    );
    let [a, b] = [a, b].map(|end| {
        let part = (RADIUS + 2.0) / (middle.0 - end.0).hypot(middle.1 - end.1);
        (end.0 + part * (middle.0 - end.0), end.1 + part * (middle.1 - end.1))
    });
    format!("M{:.1} {:.1}Q{:.1} {:.1} {:.1} {:.1}", a.0, a.1, middle.0, middle.1, b.0, b.1)
}

/// A name as XML's text. What XML cannot hold at all is spelled as an escape.
fn escape(text: &str) -> String {
    let character = |c: char| match c {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
            c.escape_unicode().to_string()
        }
        _ => c.to_string(),
    };
    text.chars().map(character).collect()
}
