//! How many instances a statement has, and how many elements of an array are touched.
//!
//! [`touched`] finds the set of elements that stands for a footprint, ISL's `card` counts it, and
//! [`simplify`] takes out of the result what the region's context already says.

mod count;
mod simplify;
mod touched;
mod uncounted;

use isl_safe::{DimType, Map, PwQPolynomial, QPolynomial, Set};

use super::point::{Point, size};
use super::{Array, Loop, Options, Scop, Statement};
pub use count::{Accuracy, Count};
pub use uncounted::Uncounted;

/// Counts the instances and the footprints of a region, each when it is asked for.
///
/// ```
/// use scop::isl_safe::Context;
/// # #[cfg(feature = "llvm")] {
/// // for (i = 0; i < n; i++) a[i] = a[i + 1];
/// let module = scop::llvm::parse(
///     "define void @shift(ptr %a, i64 %n) {
///      entry: br label %test
///      test:  %i = phi i64 [ 0, %entry ], [ %next, %body ]
///             %more = icmp slt i64 %i, %n
///             br i1 %more, label %body, label %done
///      body:  %next = add nsw i64 %i, 1
///             %from = getelementptr inbounds i32, ptr %a, i64 %next
///             %to = getelementptr inbounds i32, ptr %a, i64 %i
///             %value = load i32, ptr %from
///             store i32 %value, ptr %to
///             br label %test
///      done:  ret void }",
/// )?;
/// let function = module.function("shift").unwrap();
/// let analysis = scop::analyze(&Context::new(), function, &scop::Options::default())?;
/// let region = &analysis.scops()[0];
///
/// let footprint = region.counts().footprint(&region.arrays()[0])?;
/// assert_eq!(footprint.accuracy(), scop::Accuracy::Exact);
/// println!("{}", footprint.function()); // [n] -> { (1 + n) : n > 0 }
///
/// let counts = region.counts().at(&region.at(&[("n", 100)])?)?;
/// assert_eq!(counts.footprint(&region.arrays()[0])?.number().unwrap().to_u64()?, 101);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Counts<'a> {
    scop: &'a Scop,
    /// The parameters' values, if they are fixed.
    point: Option<Set>,
    budget: u64,
}

impl Scop {
    /// Its counts, as functions of the parameters.
    pub fn counts(&self) -> Counts<'_> {
        Counts { scop: self, point: None, budget: Options::DEFAULT_BUDGET }
    }
}

impl Counts<'_> {
    /// Sets the ISL operations that one count may take. The default is [`Options::DEFAULT_BUDGET`].
    #[must_use]
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// The counts at a point, which then have no parameters. They are often found there when the
    /// function of the parameters is too costly, and may be exact where that is a bound.
    ///
    /// # Errors
    ///
    /// If the point lacks one of the region's parameters, or lies outside its context or `valid`.
    pub fn at(self, point: &Point) -> Result<Self, Uncounted> {
        let point = point.parameters();
        for parameter in self.scop.parameters() {
            point.find_dim_by_name(DimType::Param, parameter.name())?.ok_or(Uncounted::Foreign)?;
        }
        if !point.is_subset(self.scop.context())? || !point.is_subset(self.scop.valid())? {
            return Err(Uncounted::Foreign);
        }
        Ok(Self { point: Some(point.clone()), ..self })
    }

    /// How often a statement runs in one visit. That is an upper bound unless the statement is
    /// [exact](Statement::is_exact). It holds within the region's context and `valid`.
    ///
    /// # Errors
    ///
    /// If the budget runs out, or the region has no such statement.
    pub fn instances(&self, statement: &Statement) -> Result<Count, Uncounted> {
        let own = self.scop.statement(statement.block()).ok_or(Uncounted::Foreign)?;
        let accuracy = if own.is_exact() { Accuracy::Exact } else { Accuracy::AtMost };
        self.metered(|| {
            let points = Map::from_range(own.domain().clone())?;
            self.count(points, Set::from_params(self.parameters()?)?, accuracy)
        })
    }

    /// How many different elements of an array one visit reads or writes, each of
    /// [`Array::element_bytes`]. It holds within the region's context, `valid` and `accesses_valid`.
    ///
    /// Only accesses through the array's own base count, though another array may overlap it.
    ///
    /// # Errors
    ///
    /// If there is no bound on either side, the budget runs out, or the region has no such array.
    pub fn footprint(&self, array: &Array) -> Result<Count, Uncounted> {
        self.metered(|| self.elements(array, None))
    }

    /// The same for one iteration of a loop, with the loops inside it. It is a function of that loop's
    /// counter and those around it too, in a tuple without a name, and holds where the header runs.
    ///
    /// # Errors
    ///
    /// As for [`footprint`](Self::footprint), or if the region has no such loop.
    pub fn iteration_footprint(&self, array: &Array, of: &Loop) -> Result<Count, Uncounted> {
        let own = self.scop.find_loop(of.header()).ok_or(Uncounted::Foreign)?;
        self.metered(|| self.elements(array, Some(own)))
    }

    fn metered(&self, work: impl FnOnce() -> Result<Count, Uncounted>) -> Result<Count, Uncounted> {
        self.scop.valid().ctx().with_budget(self.budget, work)
    }

    /// The parameter values for which counts are wanted.
    fn parameters(&self) -> isl_safe::Result<Set> {
        match &self.point {
            Some(point) => Ok(point.clone()),
            None => self.scop.context().clone().intersect(self.scop.valid().clone()),
        }
    }

    fn elements(&self, array: &Array, scope: Option<&Loop>) -> Result<Count, Uncounted> {
        let scop = self.scop;
        let is_it = |own: &Array| own.name() == array.name() && own.base() == array.base();
        let array = scop.arrays().iter().position(is_it).ok_or(Uncounted::Foreign)?;
        let in_bounds = scop.accesses_valid().ok_or(Uncounted::Foreign)?;
        let parameters = self.parameters()?.intersect(in_bounds.clone())?;
        if self.point.is_some() && parameters.is_empty()? {
            return Err(Uncounted::OutsideAccessesValid);
        }
        let within = match scope {
            None => Set::from_params(parameters)?,
            Some(found) => {
                let header = scop.statement(found.header()).ok_or(Uncounted::Foreign)?;
                header.domain().clone().reset_tuple_id()?.intersect_params(parameters)?
            }
        };
        let (elements, accuracy) = touched::elements(scop, array, scope, &within)?;
        self.count(elements, within, accuracy)
    }

    /// The size of each image of `{ [counters] -> [point] }`, for the counters and the parameters in
    /// `within`. Without counters it is a function of the parameters alone.
    fn count(&self, points: Map, within: Set, accuracy: Accuracy) -> Result<Count, Uncounted> {
        let (points, within) = match &self.point {
            Some(point) => (
                points.intersect_params(point.clone())?.project_out_all_params()?,
                within.project_out_all_params()?,
            ),
            None => (points, within),
        };
        let points = points.coalesce()?.align_params(within.space()?)?;
        let within = within.align_params(points.space()?)?;
        let function = if within.dim(DimType::Set)? > 0 {
            simplify::within(points.card()?, &within)?
        } else if self.point.is_some() {
            let number = size(&points.range()?)?;
            let space = within.params()?.space()?;
            PwQPolynomial::from_qpolynomial(match number {
                Some(number) => QPolynomial::val_on_domain(space, number)?,
                None => QPolynomial::infty_on_domain(space)?,
            })?
        } else {
            simplify::within(points.range()?.card()?, &within.params()?)?
        };
        Ok(Count::new(function, accuracy)?)
    }
}
