//! Counting and summing over integer points, symbolically. `docs/counting.md` has the method.

#![forbid(unsafe_code)]

mod algebra;
mod brion;
mod direct;
mod laurent;
mod meter;
mod number;
mod overlay;
mod parts;
mod polyhedra;
mod read;
mod summand;
mod tidy;
mod total;
mod write;

pub(crate) use number::number;
use total::{Over, Total, Totals};

use crate::{
    BasicMap, BasicSet, DimType, Error, ErrorKind, Map, PwQPolynomial, Result, Set, Space,
};
use crate::{UnionMap, UnionPwQPolynomial, UnionSet};

impl Set {
    /// The number of points, as a function of the parameters.
    ///
    /// It is infinity where the set is unbounded, and like every `PwQPolynomial` it is 0 outside its
    /// pieces. The time does not depend on the number of points. It can be exponential in the number of
    /// dimensions, so give a set that you do not know [a budget](crate::Context::with_budget).
    ///
    /// Consumes `self`. Fails if the set is rational, the work would pass
    /// [`MAX_COUNTING_ENTRIES`](crate::limits::MAX_COUNTING_ENTRIES), a piece would have more than
    /// [`MAX_DIMS`](crate::limits::MAX_DIMS) floors, or ISL reports an error.
    ///
    /// ```
    /// use isl_safe::{PwQPolynomial, Set};
    ///
    /// let triangle: Set = "[n] -> { [i, j] : 0 <= j <= i < n }".parse()?;
    /// let count = triangle.card()?;
    /// let expected: PwQPolynomial = "[n] -> { 1/2 * n * (n + 1) : n > 0 }".parse()?;
    /// assert!(count.plain_is_equal(&expected)?);
    ///
    /// let point = "[n] -> { : n = 1000 }".parse::<Set>()?.sample_point()?;
    /// assert_eq!(count.eval(point)?.to_i64()?, 500_500);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    #[doc(alias = "count")]
    #[doc(alias = "cardinality")]
    pub fn card(self) -> Result<PwQPolynomial> {
        count(self, Over::Set)
    }

    /// The sum of `f` over the points of the set, as a function of the parameters.
    ///
    /// Consumes both. Fails as [`Map::apply`] does.
    pub fn apply_pw_qpolynomial(self, f: PwQPolynomial) -> Result<PwQPolynomial> {
        apply(self, Over::Set, f)
    }
}

impl BasicSet {
    /// The number of points, as a function of the parameters: see [`Set::card`].
    pub fn card(self) -> Result<PwQPolynomial> {
        self.to_set()?.card()
    }
}

impl Map {
    /// The number of images of each point of the domain. Otherwise it is as [`Set::card`].
    ///
    /// ```
    /// use isl_safe::{Map, PwQPolynomial};
    ///
    /// let row: Map = "[n] -> { [i] -> [j] : 0 <= i <= j < n }".parse()?;
    /// let expected: PwQPolynomial = "[n] -> { [i] -> n - i : 0 <= i < n }".parse()?;
    /// assert!(row.card()?.plain_is_equal(&expected)?);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn card(self) -> Result<PwQPolynomial> {
        let (set, over) = images(self)?;
        count(set, over)
    }

    /// For each point of the domain, the sum of `f` over its images. Parameters align by name.
    ///
    /// Consumes both. Fails if `f` is not a function on the range's space, or as
    /// [`PwQPolynomial::sum`] does.
    ///
    /// ```
    /// use isl_safe::{Map, PwQPolynomial};
    ///
    /// let tile: Map = "{ [t] -> [i] : 4t <= i < 4t + 4 }".parse()?;
    /// let work = tile.apply("{ [i] -> i }".parse()?)?;
    /// assert!(work.plain_is_equal(&"{ [t] -> 16 * t + 6 }".parse::<PwQPolynomial>()?)?);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn apply(self, f: PwQPolynomial) -> Result<PwQPolynomial> {
        let (set, over) = images(self)?;
        apply(set, over, f)
    }

    /// [`Map::apply`], by the name that it has in islpy.
    pub fn apply_pw_qpolynomial(self, f: PwQPolynomial) -> Result<PwQPolynomial> {
        self.apply(f)
    }
}

impl BasicMap {
    /// The number of images of each point of the domain: see [`Map::card`].
    pub fn card(self) -> Result<PwQPolynomial> {
        Map::from_basic_map(self)?.card()
    }
}

impl PwQPolynomial {
    /// The sum over the domain, as a function of the parameters.
    ///
    /// If the domain is a wrapped map, the sum is over its range, and a function on its domain. Over
    /// infinitely many points, a constant sums to infinity of its sign.
    ///
    /// Consumes `self`. Fails if any other polynomial is summed over infinitely many points, or as
    /// [`Set::card`] does.
    ///
    /// ```
    /// use isl_safe::PwQPolynomial;
    ///
    /// let odd: PwQPolynomial = "[n] -> { [i] -> 2 * i + 1 : 0 <= i < n }".parse()?;
    /// assert!(odd.sum()?.plain_is_equal(&"[n] -> { n^2 : n > 0 }".parse()?)?);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn sum(self) -> Result<PwQPolynomial> {
        let (over, domain) = sum_space(&self)?;
        let mut total = Total::new(domain)?;
        add_pieces(&mut total, over, &self)?;
        total.finish()
    }
}

impl UnionSet {
    /// The number of points of all the sets together: see [`Set::card`].
    pub fn card(self) -> Result<UnionPwQPolynomial> {
        count_all(self.space()?, self.sets()?.map(|set| Ok((set, Over::Set))))
    }

    /// The sum of `f` over the points of all the sets. It is 0 in a space where `f` has no piece.
    ///
    /// Consumes both. Fails as [`PwQPolynomial::sum`] does.
    pub fn apply_union_pw_qpolynomial(self, f: UnionPwQPolynomial) -> Result<UnionPwQPolynomial> {
        let sets = self.align_params(f.space()?)?;
        apply_all(sets.space()?, sets.sets()?.map(|set| Ok((set, Over::Set))), f)
    }
}

impl UnionMap {
    /// The number of images of each point of the domain, in all spaces together: see [`Map::card`].
    ///
    /// ```
    /// use isl_safe::{UnionMap, UnionPwQPolynomial};
    ///
    /// let reads: UnionMap = "{ S[i] -> A[j] : i <= j <= i + 2; S[i] -> B[i] }".parse()?;
    /// assert!(reads.card()?.plain_is_equal(&"{ S[i] -> 4 }".parse::<UnionPwQPolynomial>()?)?);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn card(self) -> Result<UnionPwQPolynomial> {
        count_all(self.space()?, self.maps()?.map(images))
    }

    /// For each point of the domain, the sum of `f` over its images in all spaces.
    ///
    /// Consumes both. Fails as [`PwQPolynomial::sum`] does.
    pub fn apply(self, f: UnionPwQPolynomial) -> Result<UnionPwQPolynomial> {
        let maps = self.align_params(f.space()?)?;
        apply_all(maps.space()?, maps.maps()?.map(images), f)
    }

    /// [`UnionMap::apply`], by the name that it has in islpy.
    pub fn apply_union_pw_qpolynomial(self, f: UnionPwQPolynomial) -> Result<UnionPwQPolynomial> {
        self.apply(f)
    }
}

impl UnionPwQPolynomial {
    /// The [`sum`](PwQPolynomial::sum) of each part, added up where they have the same domain.
    pub fn sum(self) -> Result<UnionPwQPolynomial> {
        let mut totals = Totals::new(self.space()?);
        for f in self.pw_qpolynomials()? {
            let (over, domain) = sum_space(&f)?;
            add_pieces(totals.on(domain)?, over, &f)?;
        }
        totals.finish()
    }
}

/// A map as a set. One from parameters alone has the space of a set already.
fn images(map: Map) -> Result<(Set, Over)> {
    match map.space()?.is_map()? {
        true => Ok((map.wrap()?, Over::Range)),
        false => Ok((map.range()?, Over::Set)),
    }
}

fn count(set: Set, over: Over) -> Result<PwQPolynomial> {
    let mut total = Total::new(over.domain(set.space()?)?)?;
    total.add(set, over, None)?;
    total.finish()
}

fn count_all(
    parameters: Space,
    sets: impl Iterator<Item = Result<(Set, Over)>>,
) -> Result<UnionPwQPolynomial> {
    let mut totals = Totals::new(parameters);
    for set in sets {
        let (set, over) = set?;
        totals.on(over.domain(set.space()?)?)?.add(set, over, None)?;
    }
    totals.finish()
}

fn sum_space(f: &PwQPolynomial) -> Result<(Over, Space)> {
    let space = f.domain_space()?;
    let over = if space.is_wrapping()? { Over::Range } else { Over::Set };
    Ok((over, over.domain(space)?))
}

fn add_pieces(total: &mut Total, over: Over, f: &PwQPolynomial) -> Result<()> {
    f.pieces()?.try_for_each(|(set, weight)| total.add(set, over, Some(&weight)))
}

fn apply(set: Set, over: Over, f: PwQPolynomial) -> Result<PwQPolynomial> {
    let same = set.space()?.has_equal_params(&f.space()?)?;
    let set = if same { set } else { set.align_params(f.space()?)? };
    let (summed, given) = (over.summed(set.space()?)?, f.domain_space()?);
    if !summed.has_equal_tuples(&given)? {
        let message = format!("the sum is over {summed}, but the function is on {given}");
        return Err(Error::new(ErrorKind::Invalid, message));
    }
    let mut total = Total::new(over.domain(set.space()?)?)?;
    add_applied(&mut total, &set, over, &f)?;
    total.finish()
}

fn apply_all(
    parameters: Space,
    sets: impl Iterator<Item = Result<(Set, Over)>>,
    f: UnionPwQPolynomial,
) -> Result<UnionPwQPolynomial> {
    let (mut totals, functions) = (Totals::new(parameters), Vec::from_iter(f.pw_qpolynomials()?));
    for set in sets {
        let (set, over) = set?;
        let summed = over.summed(set.space()?)?;
        for f in &functions {
            if summed.has_equal_tuples(&f.domain_space()?)? {
                add_applied(totals.on(over.domain(set.space()?)?)?, &set, over, f)?;
            }
        }
    }
    totals.finish()
}

/// The set has all the parameters of `f`.
fn add_applied(total: &mut Total, set: &Set, over: Over, f: &PwQPolynomial) -> Result<()> {
    let space = set.space()?;
    let is_aligned = space.dim(DimType::Param)? == 0 || space.has_equal_params(&f.space()?)?;
    for (piece, weight) in f.pieces()? {
        let weight = if is_aligned { weight } else { weight.align_params(space.clone())? };
        let part = match over {
            Over::Set => set.clone().intersect(piece)?,
            Over::Range => set.clone().unwrap()?.intersect_range(piece)?.wrap()?,
        };
        let part = if is_aligned { part } else { part.align_params(space.clone())? };
        total.add(part, over, Some(&weight))?;
    }
    Ok(())
}
