//! Dataflow analysis for one sink, where the caller says how statements are nested.

use std::fmt;

use crate::internal::*;

type LevelBefore<'a, T> = dyn FnMut(&T, &T) -> usize + 'a;
type Restrict<'a, T> = dyn FnMut(&Map, &Set, &T) -> Result<Restriction> + 'a;

/// One read, and the writes that may feed it, each with a label of yours.
///
/// [`UnionAccessInfo`] does the same for many reads at once, given a schedule.
///
/// ```
/// use isl_safe::{AccessInfo, assert_same};
///
/// // for i { 0: a[i] = ...; 1: ... = a[i - 1]; }
/// let read = "{ R[i] -> a[i - 1] : 0 <= i < 9 }".parse()?;
/// let write = "{ W[i] -> a[i] : 0 <= i < 9 }".parse()?;
/// let flow = AccessInfo::new(read, 1, |a, b| 2 + usize::from(a < b))
///     .add_source(write, true, 0)
///     .compute_flow()?;
/// let dependence = flow.dependences().next().unwrap();
/// assert_eq!((*dependence.source, dependence.must), (0, true));
/// assert_same!(dependence.map, "{ W[i] -> R[i + 1] : 0 <= i < 8 }");
/// assert_same!(flow.no_source(true), "{ R[0] -> a[-1] }");
/// # Ok::<(), isl_safe::Error>(())
/// ```
#[doc(alias = "isl_access_info")]
#[doc(alias = "isl_access_info_free")]
pub struct AccessInfo<'a, T> {
    /// The sink comes first, then the sources, each with whether it must write.
    accesses: Vec<(Map, bool)>,
    labels: Vec<T>,
    level_before: Box<LevelBefore<'a, T>>,
    restrict: Option<Box<Restrict<'a, T>>>,
}

/// Narrows the search for the last write, in [`AccessInfo::set_restrict`].
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "isl_restriction")]
#[doc(alias = "isl_restriction_free")]
pub enum Restriction {
    /// Every instance of the source is a candidate.
    #[doc(alias = "isl_restriction_none")]
    None,
    /// No instance is.
    #[doc(alias = "isl_restriction_empty")]
    Empty,
    /// The search is among these instances of the source, for these of the sink.
    #[doc(alias = "isl_restriction_input")]
    Input {
        /// The instances of the source.
        source: Set,
        /// The instances of the sink.
        sink: Set,
    },
    /// The search is among all instances, and what it finds is kept if it is one of these.
    #[doc(alias = "isl_restriction_output")]
    Output(Set),
}

/// What [`AccessInfo::compute_flow`] found.
#[derive(Clone, Debug)]
#[doc(alias = "isl_flow")]
#[doc(alias = "isl_flow_free")]
pub struct Flow<T> {
    dependences: Vec<(Map, bool, usize)>,
    labels: Vec<T>,
    /// What may have no source, and what surely has none.
    no_source: [Map; 2],
}

/// The instances of the sink that read what one source wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dependence<'a, T> {
    /// From instances of the source to instances of the sink.
    pub map: &'a Map,
    /// Whether the value surely comes from there.
    pub must: bool,
    /// The label of the source.
    pub source: &'a T,
}

impl<T> Flow<T> {
    /// The dependences that are not plainly empty.
    #[doc(alias = "isl_flow_foreach")]
    pub fn dependences(&self) -> impl ExactSizeIterator<Item = Dependence<'_, T>> {
        self.dependences.iter().map(|(map, must, index)| Dependence {
            map,
            must: *must,
            source: &self.labels[*index],
        })
    }

    /// The part of the sink that surely has no source, or with `must` false, that may have none.
    #[doc(alias = "isl_flow_get_no_source")]
    pub fn no_source(&self, must: bool) -> &Map {
        &self.no_source[usize::from(must)]
    }
}

/// What C knows an access by.
struct Entry {
    index: usize,
    /// `level_before` of this access and each other.
    levels: Vec<c_int>,
}

impl<'a, T> AccessInfo<'a, T> {
    /// The analysis of the read `sink`.
    ///
    /// Given two labels, `level_before` returns twice the number of loops around both accesses,
    /// plus one if the first stands before the second.
    #[doc(alias = "isl_access_info_alloc")]
    pub fn new(sink: Map, label: T, level_before: impl FnMut(&T, &T) -> usize + 'a) -> Self {
        let level_before = Box::new(level_before);
        Self { accesses: vec![(sink, true)], labels: vec![label], level_before, restrict: None }
    }

    /// Adds a write, which surely happens if `must`.
    #[doc(alias = "isl_access_info_add_source")]
    #[must_use]
    pub fn add_source(mut self, source: Map, must: bool, label: T) -> Self {
        self.accesses.push((source, must));
        self.labels.push(label);
        self
    }

    /// Has `restrict` narrow each search. It gets the map from instances of the sink to candidates,
    /// the instances of the sink that still lack a source, and the label of the source.
    #[doc(alias = "isl_access_info_set_restrict")]
    #[must_use]
    pub fn set_restrict(
        self,
        restrict: impl FnMut(&Map, &Set, &T) -> Result<Restriction> + 'a,
    ) -> Self {
        Self { restrict: Some(Box::new(restrict)), ..self }
    }

    /// Finds the last write before each read.
    ///
    /// Fails if the maps belong to different contexts or access different spaces, two accesses are
    /// said to share more loops than one has dimensions, a closure fails, or ISL reports an error.
    #[doc(alias = "isl_access_info_compute_flow")]
    pub fn compute_flow(mut self) -> Result<Flow<T>> {
        let call = Call::on(&self.accesses[0].0, "isl_access_info_compute_flow");
        call.entries(self.accesses.len())?;
        let entries = self.entries(&call)?;
        let entry = |index: usize| (&raw const entries[index]).cast_mut().cast();
        let Self { accesses, labels, mut restrict, .. } = self;
        let mut indexed = |map: &Map, sink: &Set, index: usize| match &mut restrict {
            Some(restrict) => restrict(map, sink, &labels[index]),
            None => Ok(Restriction::None),
        };
        let mut indexed = Closure::<Indexed>::new(&call, &mut indexed);
        let mut dependences = Vec::new();
        let mut collect = |map, must, index| keep(&mut dependences, (map, must, index));
        let mut collect = Closure::<Collect>::new(&call, &mut collect);
        // SAFETY: ISL consumes the maps, which are of one context and checked. The entries and the
        // closures outlive its use of them. Every function here accepts null, and what the last
        // ones return is ours.
        let no_source = unsafe {
            let sources = (accesses.len() - 1) as c_int;
            let mut info = null_mut();
            for (index, (map, must)) in accesses.into_iter().enumerate() {
                let map = call.take(map);
                info = match index {
                    0 => sys::isl_access_info_alloc(map, entry(0), Some(level), sources.max(1)),
                    _ => sys::isl_access_info_add_source(info, map, must.into(), entry(index)),
                };
            }
            info = sys::isl_access_info_set_restrict(info, Some(run_restrict), indexed.user());
            let flow = sys::isl_access_info_compute_flow(info);
            let status = sys::isl_flow_foreach(flow, Some(run_collect), collect.user());
            let [may, must] = [0, 1].map(|must| sys::isl_flow_get_no_source(flow, must));
            sys::isl_flow_free(flow);
            let (may, must) = (call.given(may), call.given(must));
            call.status(status)?;
            [may?, must?]
        };
        Ok(Flow { dependences, labels, no_source })
    }

    /// Checks the accesses, and asks for all levels before C runs.
    fn entries(&mut self, call: &Call) -> Result<Vec<Entry>> {
        let array = self.accesses[0].0.space()?.range()?;
        let mut depths = Vec::new();
        for (map, _) in &self.accesses {
            call.owns(map)?;
            call.map_space(map)?;
            call.same_tuples(&array, &map.space()?.range()?)?;
            depths.push(map.dim(DimType::In)?);
        }
        let entry = |(index, first)| {
            let level = |(second, &depth): (&T, &usize)| {
                let level = (self.level_before)(first, second);
                call.up_to(level / 2, depth.min(depths[index])).map(|()| level as c_int)
            };
            let levels = self.labels.iter().zip(&depths).map(level).collect::<Result<_>>()?;
            Ok(Entry { index, levels })
        };
        self.labels.iter().enumerate().map(entry).collect()
    }
}

impl<T: fmt::Debug> fmt::Debug for AccessInfo<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut info = f.debug_struct("AccessInfo");
        info.field("accesses", &self.accesses).field("labels", &self.labels).finish_non_exhaustive()
    }
}

type Indexed<'a> = dyn FnMut(&Map, &Set, usize) -> Result<Restriction> + 'a;
type Collect<'a> = dyn FnMut(Map, bool, usize) -> Result<()> + 'a;

unsafe extern "C" fn level(first: *mut c_void, second: *mut c_void) -> c_int {
    // SAFETY: ISL hands back two of the entries of `compute_flow`.
    let (first, second) = unsafe { (&*first.cast::<Entry>(), &*second.cast::<Entry>()) };
    first.levels[second.index]
}

unsafe extern "C" fn run_restrict(
    map: *mut sys::isl_map,
    sink: *mut sys::isl_set,
    entry: *mut c_void,
    user: *mut c_void,
) -> *mut sys::isl_restriction {
    // SAFETY: ISL hands back an entry and the closure of `compute_flow`, and lends the map and the
    // set. It consumes the sets of a restriction, whose context is checked.
    unsafe {
        let (call, f) = Closure::<Indexed>::from_user(user);
        let (map, sink) = (call.lent(map), call.lent(sink));
        let restriction = || {
            let map = map?;
            Ok(match f(&map, &sink?, (*entry.cast::<Entry>()).index)? {
                Restriction::None => sys::isl_restriction_none(call.take(map)),
                Restriction::Empty => sys::isl_restriction_empty(call.take(map)),
                Restriction::Input { source, sink } => {
                    call.owns(&source).and(call.owns(&sink))?;
                    sys::isl_restriction_input(call.take(source), call.take(sink))
                }
                Restriction::Output(source) => {
                    call.owns(&source)?;
                    sys::isl_restriction_output(call.take(source))
                }
            })
        };
        call.answer(restriction).unwrap_or(null_mut())
    }
}

unsafe extern "C" fn run_collect(
    map: *mut sys::isl_map,
    must: c_int,
    entry: *mut c_void,
    user: *mut c_void,
) -> c_int {
    // SAFETY: ISL hands back an entry and the closure of `compute_flow`, and gives away the map.
    unsafe {
        let (call, f) = Closure::<Collect>::from_user(user);
        let map = call.given(map);
        call.answer_status(|| f(map?, must != 0, (*entry.cast::<Entry>()).index))
    }
}
