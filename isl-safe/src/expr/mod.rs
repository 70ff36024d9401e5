//! Expressions, conditions and tuples that keep their first error until they become an ISL object.

mod arithmetic;
mod cond;
mod operators;
mod syntax;
mod tuple;

use std::fmt;

pub use cond::AffCond;
pub use tuple::{AffTuple, Subscripts};

use crate::internal::*;

/// An integer expression in dimensions and parameters, written with Rust's operators.
///
/// No step returns a `Result`. The first error is kept, and the conversion at the end returns it.
///
/// ```
/// use isl_safe::{Context, Space, assert_same, cond};
///
/// let space = Space::named_set(&Context::new(), &["n"], &["i", "j"])?;
/// let [n, i, j] = &space.exprs(["n", "i", "j"])?;
///
/// let set = cond!(0 <= 2 * i + 3 * j < n).to_set()?;
/// assert_same!(set, "[n] -> { [i, j] : 0 <= 2i + 3j < n }");
///
/// let last = (i / 4 * 4 + 3).min(n - 1).to_pw_aff()?;
/// assert_same!(last, "[n] -> { [i, j] -> [min(4 * floor(i/4) + 3, n - 1)] }");
/// # Ok::<(), isl_safe::Error>(())
/// ```
///
/// The `&` before `space` makes the variables references, which can be used any number of times.
///
/// | Operator | Value | Error |
/// | --- | --- | --- |
/// | `a + b`, `a - b`, `-a` | As usual | |
/// | `a * b` | As usual | [`NotAffine`](ErrorKind::NotAffine) unless one side is constant |
/// | `a / b` | Rounded **down**: `-7 / 4` is -2 | `NotAffine` unless `b` is constant; [`Invalid`](ErrorKind::Invalid) if it is 0 |
/// | `a % b` | **Never negative**: `-7 % 4` is 1 | As for `/` |
///
/// Either side can be an `i64`, or an expression that is owned or borrowed. So can a [`Val`], [`Aff`]
/// or [`PwAff`]. Those need [`AffExpr::from`] only to stand left of a borrowed expression or to
/// divide one, since `aff + &text.parse()?` could otherwise not infer its type.
///
/// Parameters are matched by their ids, and dimensions by their positions. A number, or a function
/// of parameters alone, fits any space.
#[derive(Clone)]
#[must_use = "an expression may hold an error"]
pub struct AffExpr(Result<Value>);

#[derive(Clone)]
enum Value {
    /// Belongs to no context yet.
    Number(i128),
    Function(PwAff),
}

impl Value {
    fn space(&self) -> Result<Option<Space>> {
        match self {
            Value::Number(_) => Ok(None),
            Value::Function(function) => function.domain_space().map(Some),
        }
    }

    /// The same value as a function on `space`, which is that of a set.
    fn on(self, space: &Space) -> Result<PwAff> {
        match self {
            Value::Number(number) => {
                let number = Val::from_i128(&space.ctx(), number)?;
                PwAff::from_aff(Aff::val_on_domain_space(space.clone(), number)?)
            }
            Value::Function(function) => match needs_tuple(&function.domain_space()?, space)? {
                true => function.insert_domain(space.clone()),
                false => Ok(function),
            },
        }
    }
}

/// Whether an object in `own` has parameters alone, and has to get the tuple of `wanted`.
/// Fails if it has another tuple.
fn needs_tuple(own: &Space, wanted: &Space) -> Result<bool> {
    if own.ctx() != wanted.ctx() {
        Err(Error::of_kind(ErrorKind::ContextMismatch))
    } else if own.has_equal_tuples(wanted)? {
        Ok(false)
    } else if own.is_params()? {
        Ok(true)
    } else {
        Err(Error::new(ErrorKind::Invalid, format!("spaces don't match: {wanted} and {own}")))
    }
}

/// Where operands meet: the first space that has a tuple, or else the first of any.
fn common_space<const N: usize>(spaces: [Option<Space>; N]) -> Result<Option<Space>> {
    let mut first = None;
    for space in spaces.into_iter().flatten() {
        if !space.is_params()? {
            return Ok(Some(space));
        }
        first.get_or_insert(space);
    }
    Ok(first)
}

/// Two operands in one space.
enum Pair {
    Numbers(i128, i128),
    Functions(PwAff, PwAff),
}

impl Pair {
    fn new(left: AffExpr, right: AffExpr) -> Result<Pair> {
        let (left, right) = (left.0?, right.0?);
        Ok(match (common_space([left.space()?, right.space()?])?, left, right) {
            (Some(space), left, right) => Pair::Functions(left.on(&space)?, right.on(&space)?),
            (None, Value::Number(left), Value::Number(right)) => Pair::Numbers(left, right),
            (None, ..) => return Err(Error::of_kind(ErrorKind::Internal)),
        })
    }
}

fn lacks_space(what: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Invalid, format!("`{what}` has no space yet: give it one with `on`"))
}

impl AffExpr {
    /// The same expression in `space`, for one that may be a number or have parameters alone.
    ///
    /// ```
    /// use isl_safe::{AffExpr, Space, assert_same};
    ///
    /// let space: Space = "{ S[i] }".parse()?;
    /// assert_same!(AffExpr::from(3).on(&space).to_aff()?, "{ S[i] -> [3] }");
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn on(&self, space: &Space) -> AffExpr {
        self.0.clone().and_then(|value| value.on(&space.as_domain()?)).into()
    }

    /// The function, or the first error. A plain number needs [`on`](Self::on) first.
    pub fn to_pw_aff(&self) -> Result<PwAff> {
        match self.0.clone()? {
            Value::Number(number) => Err(lacks_space(number)),
            Value::Function(function) => Ok(function),
        }
    }

    /// As [`to_pw_aff`](Self::to_pw_aff), but also fails unless one formula holds everywhere.
    pub fn to_aff(&self) -> Result<Aff> {
        let function = self.to_pw_aff()?;
        let function = if function.isa_aff()? { function } else { function.coalesce()? };
        if !function.isa_aff()? {
            let message = format!("{function} has no single formula on its whole space");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        function.as_aff()
    }

    /// The error that a conversion would return, if a step has failed.
    pub fn error(&self) -> Option<&Error> {
        self.0.as_ref().err()
    }
}

/// A number, which fits any space of any context.
impl From<i64> for AffExpr {
    fn from(number: i64) -> AffExpr {
        AffExpr(Ok(Value::Number(number.into())))
    }
}

/// A constant, which fits any space of its context. Infinity and NaN give an error.
impl From<Val> for AffExpr {
    fn from(value: Val) -> AffExpr {
        let constant = || {
            if !value.is_rat()? {
                return Err(Error::new(ErrorKind::Invalid, format!("{value} is not finite")));
            }
            Aff::val_on_domain_space(Space::unit(&value.ctx())?, value)
        };
        constant().into()
    }
}

impl From<Aff> for AffExpr {
    fn from(function: Aff) -> AffExpr {
        PwAff::from_aff(function).into()
    }
}

impl From<PwAff> for AffExpr {
    fn from(function: PwAff) -> AffExpr {
        AffExpr(Ok(Value::Function(function)))
    }
}

/// Keeps the error for later.
impl<T: Into<AffExpr>> From<Result<T>> for AffExpr {
    fn from(result: Result<T>) -> AffExpr {
        result.map_or_else(|error| AffExpr(Err(error)), T::into)
    }
}

impl<T: Clone + Into<AffExpr>> From<&T> for AffExpr {
    fn from(operand: &T) -> AffExpr {
        operand.clone().into()
    }
}

impl fmt::Display for AffExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Ok(Value::Number(number)) => number.fmt(f),
            Ok(Value::Function(function)) => function.fmt(f),
            Err(error) => write!(f, "<{error}>"),
        }
    }
}

impl fmt::Debug for AffExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AffExpr({self})")
    }
}
