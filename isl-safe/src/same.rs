//! [`assert_same!`](crate::assert_same).

use crate::internal::*;

/// Asserts that two sets, maps or affine functions have the same elements.
///
/// Either side may be text in ISL's notation. Both are only borrowed, and their types may differ.
/// A function stands for its graph. On failure, the message shows an element of only one side,
/// and names any ids that print alike but differ in their data.
///
/// ```
/// use isl_safe::{Set, assert_same};
///
/// let even: Set = "{ [i] : 0 <= i < 5 and i mod 2 = 0 }".parse()?;
/// assert_same!(even, "{ [0]; [2]; [4] }");
/// assert_same!(even.clone().lexmax()?, "{ [4] }", "the last of {even}");
/// # Ok::<(), isl_safe::Error>(())
/// ```
#[macro_export]
macro_rules! assert_same {
    ($left:expr, $right:expr $(,)?) => {
        if let Some(difference) = $crate::difference(&$left, &$right) {
            panic!("assertion `left is the same as right` failed\n{difference}");
        }
    };
    ($left:expr, $right:expr, $($message:tt)+) => {
        if let Some(difference) = $crate::difference(&$left, &$right) {
            let message = format!($($message)+);
            panic!("assertion `left is the same as right` failed: {message}\n{difference}");
        }
    };
}

/// One side of the assertion.
pub enum Side {
    Text(String),
    Set(UnionSet),
    Map(UnionMap),
}

/// What can be a side.
pub trait Comparable {
    fn side(&self) -> Result<Side>;
}

impl<T: Comparable + ?Sized> Comparable for &T {
    fn side(&self) -> Result<Side> {
        (**self).side()
    }
}

impl Comparable for str {
    fn side(&self) -> Result<Side> {
        Ok(Side::Text(self.into()))
    }
}

impl Comparable for String {
    fn side(&self) -> Result<Side> {
        self.as_str().side()
    }
}

macro_rules! comparable {
    ($($($name:ident)+ => $side:expr;)+) => {$($(
        impl Comparable for $name {
            #[inline]
            #[allow(clippy::useless_conversion, reason = "one row serves several types")]
            fn side(&self) -> Result<Side> {
                let side: fn($name) -> Result<Side> = $side;
                self.ctx().unmetered(|| side(self.clone()))
            }
        }
    )+)+};
}

comparable! {
    Point BasicSet Set UnionSet => |set| Ok(Side::Set(set.into()));
    BasicMap Map UnionMap => |map| Ok(Side::Map(map.into()));
    Aff PwAff MultiAff PwMultiAff => |function| graph(function.into());
    MultiPwAff => |function| graph(PwMultiAff::from_multi_pw_aff(function)?);
    UnionPwAff UnionPwMultiAff => |function| {
        UnionPwMultiAff::from(function).as_union_map().map(Side::Map)
    };
    MultiUnionPwAff => |function| UnionMap::from_multi_union_pw_aff(function).map(Side::Map);
}

/// The graph of a function of the parameters alone is a set.
fn graph(function: PwMultiAff) -> Result<Side> {
    Ok(match function.space()?.is_map()? {
        true => Side::Map(function.as_map()?.into()),
        false => Side::Set(function.as_set()?.into()),
    })
}

/// Says how the sides differ, or why they cannot be compared.
pub fn difference(left: &dyn Comparable, right: &dyn Comparable) -> Option<String> {
    let compared = left.side().and_then(|left| compare(left, right.side()?));
    compared.unwrap_or_else(|error| Some(format!("they cannot be compared: {error}")))
}

fn compare(left: Side, right: Side) -> Result<Option<String>> {
    let (ctx, maps) = match (&left, &right) {
        (Side::Set(_), Side::Map(_)) | (Side::Map(_), Side::Set(_)) => {
            return Ok(Some("one is a set and the other a map".into()));
        }
        (Side::Set(set), _) | (_, Side::Set(set)) => (set.ctx(), false),
        (Side::Map(map), _) | (_, Side::Map(map)) => (map.ctx(), true),
        (Side::Text(_), Side::Text(_)) => return Ok(Some("both are text".into())),
    };
    let elements = |side| match side {
        Side::Set(set) => Ok(set),
        Side::Map(map) => map.wrap(),
        Side::Text(text) if maps => UnionMap::parse(&ctx, &text)?.wrap(),
        Side::Text(text) => UnionSet::parse(&ctx, &text),
    };
    let show = |set: UnionSet| match maps {
        true => set.unwrap()?.to_str(),
        false => set.to_str(),
    };
    ctx.unmetered(|| {
        let (left, right) = (elements(left)?, elements(right)?);
        for (name, one, other) in [("left", &left, &right), ("right", &right, &left)] {
            let only = one.clone().subtract(other.clone())?;
            if !only.is_empty()? {
                let point = show(only.sample_point()?.into())?;
                let notes = namesakes(&ids(&left)?, &ids(&right)?)?;
                let (left, right) = (show(left.clone())?, show(right.clone())?);
                let sides = format!("  left: {left}\n right: {right}");
                return Ok(Some(format!("only in {name}: {point}\n{sides}{notes}")));
            }
        }
        Ok(None)
    })
}

/// The ids that count in a comparison: those of parameters and tuples.
fn ids(set: &UnionSet) -> Result<Vec<Id>> {
    let (params, mut found) = (set.space()?, Vec::new());
    for at in 0..params.dim(DimType::Param)? {
        found.extend(params.dim_id(DimType::Param, at)?);
    }
    let mut spaces = set.sets()?.map(|set| set.space()).collect::<Result<Vec<_>>>()?;
    while let Some(space) = spaces.pop() {
        if !space.is_params()? {
            found.extend(space.tuple_id(DimType::Set)?.filter(|id| !found.contains(id)));
        }
        if space.is_wrapping()? {
            let pair = space.unwrap()?;
            spaces.extend([pair.clone().domain()?, pair.range()?]);
        }
    }
    Ok(found)
}

/// A line for each name that stands for different ids on the two sides, which print alike.
fn namesakes(left: &[Id], right: &[Id]) -> Result<String> {
    let mut notes = String::new();
    for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
        if !(right.contains(a) && left.contains(b)) && a.name()? == b.name()? {
            let cause = match (a.has_data(), b.has_data()) {
                (true, false) => "only the left one carries data",
                (false, true) => "only the right one carries data",
                _ => "each carries data of its own",
            };
            let name = a.name()?.unwrap_or_default();
            notes += &format!("\n  note: the two ids `{name}` differ: {cause} (see `reset_user`)");
        }
    }
    Ok(notes)
}
