//! Counting and visiting the points of a set, which ISL does without checking that they are finite.

use crate::internal::*;

impl Set {
    /// Calls `f` on each point, parameters included, as it is found.
    ///
    /// Consumes nothing. Fails if the set or one of its parameters is unbounded, `f` fails, or ISL
    /// reports an error.
    #[doc(alias = "isl_set_foreach_point")]
    pub fn foreach_point(&self, mut f: impl FnMut(Point) -> Result<()>) -> Result<()> {
        type Visit<'a> = dyn FnMut(Point) -> Result<()> + 'a;
        unsafe extern "C" fn run(point: *mut sys::isl_point, user: *mut c_void) -> c_int {
            // SAFETY: ISL hands back the closure below, and gives away the point.
            unsafe {
                let (call, f) = Closure::<Visit>::from_user(user);
                let point = call.given(point);
                call.answer_status(|| f(point?))
            }
        }
        let call = Call::on(self, "isl_set_foreach_point");
        let set = self.finite(&call)?;
        let mut f = Closure::<Visit>::new(&call, &mut f);
        // SAFETY: the set and the closure outlive the call.
        call.status(unsafe { sys::isl_set_foreach_point(set.as_raw(), Some(run), f.user()) })
    }

    /// The points, in no particular order. Fails as [`foreach_point`](Self::foreach_point) does.
    ///
    /// ```
    /// use isl_safe::{DimType, Set};
    ///
    /// let set: Set = "{ [i] : 0 <= i < 10 and i mod 4 = 1 }".parse()?;
    /// let mut sum = 0;
    /// for point in set.points()? {
    ///     sum += point.coordinate_val(DimType::Set, 0)?.to_i64()?;
    /// }
    /// assert_eq!(sum, 1 + 5 + 9);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn points(&self) -> Result<Items<Point>> {
        let mut points = Vec::new();
        self.foreach_point(|point| keep(&mut points, point))?;
        Ok(Items::new(points))
    }

    /// The number of points, over all values of the parameters. [`Set::card`] gives it as a function
    /// of them. Neither takes longer for more points.
    ///
    /// Consumes nothing. Fails if the set or one of its parameters is unbounded, or ISL reports an
    /// error.
    #[doc(alias = "isl_set_count_val")]
    pub fn count_val(&self) -> Result<Val> {
        let call = Call::on(self, "isl_set_count_val");
        let set = self.finite(&call)?;
        // SAFETY: the set is live, and the result is ours.
        let walk = || unsafe { call.object(sys::isl_set_count_val(set.as_raw())) };
        for part in set.basic_sets()? {
            if part.is_rational()? {
                return walk();
            }
        }
        crate::count::number(&set, walk)
    }

    /// The same set with only bounded disjuncts. An empty disjunct can be unbounded over the
    /// rationals, and would end ISL's scan early.
    fn finite(&self, call: &Call) -> Result<Set> {
        let mut finite = Set::empty(self.space()?)?;
        for part in self.basic_sets()? {
            let params = part.dim(DimType::Param)?;
            let flat = part.clone();
            let flat = flat.move_dims(DimType::Set, 0, DimType::Param, 0, params)?;
            if flat.is_bounded()? {
                finite = finite.union(Set::from_basic_set(part)?)?;
            } else if !part.is_empty()? {
                let message = "the set has infinitely many points";
                return Err(call.refuse(ErrorKind::Invalid, message.into()));
            }
        }
        Ok(finite)
    }
}

impl UnionSet {
    /// Calls `f` on each point of each set. Consumes nothing. Fails as [`Set::foreach_point`] does.
    #[doc(alias = "isl_union_set_foreach_point")]
    pub fn foreach_point(&self, mut f: impl FnMut(Point) -> Result<()>) -> Result<()> {
        self.foreach_set(|set| set.foreach_point(&mut f))
    }

    /// The points, in no particular order. Fails as [`Set::foreach_point`] does.
    pub fn points(&self) -> Result<Items<Point>> {
        let mut points = Vec::new();
        self.foreach_point(|point| keep(&mut points, point))?;
        Ok(Items::new(points))
    }
}
