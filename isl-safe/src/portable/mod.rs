//! Objects as plain data, for other threads, other contexts and storage.
//!
//! The forms in this folder are a stored format. A field or variant of version 1 keeps its name
//! and meaning; `tests/data/portable-1.jsonl` holds an example of each.

mod functions;
mod polynomials;
mod schedules;
mod sets;
mod spaces;
#[cfg(feature = "serde")]
mod stored;

use std::fmt;

use crate::{Context, Result};

/// A copy of an object that belongs to no context, and is `Send` and `Sync`.
///
/// Printing and parsing would change or reject names such as `n.addr`, `max` and `0`. This keeps
/// them all. With the `serde` feature it can be stored, in a format that has a version.
///
/// ```
/// use isl_safe::{Context, Portable, Space};
///
/// let ctx = Context::new();
/// let space = Space::named_set(&ctx, &["n.addr"], &["i"])?;
/// let set = space.var("i")?.le_set(space.var("n.addr")?)?;
/// let sent = Portable::new(&set)?;
/// let worker = std::thread::spawn(move || Portable::new(&sent.restore(&Context::new())?.lexmax()?));
/// assert_eq!(worker.join().unwrap()?.restore(&ctx)?, set.lexmax()?);
/// # Ok::<(), isl_safe::Error>(())
/// ```
pub struct Portable<T: ToPortable>(T::Form);

impl<T: ToPortable> Portable<T> {
    /// Copies `object` out of its context.
    ///
    /// Fails if one of its ids has Rust data, which `reset_user` removes, or ISL reports an error.
    /// A schedule with extension or expansion nodes also needs names that ISL's parser can read.
    pub fn new(object: &T) -> Result<Self> {
        object.pack().map(Portable)
    }

    /// Builds the object in `ctx`. Fails if stored data is damaged, or ISL reports an error.
    pub fn restore(&self, ctx: &Context) -> Result<T> {
        T::unpack(&self.0, ctx)
    }
}

impl<T: ToPortable> Clone for Portable<T> {
    fn clone(&self) -> Self {
        Portable(self.0.clone())
    }
}

impl<T: ToPortable> fmt::Debug for Portable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Portable").field(&self.0).finish()
    }
}

/// The types that have a [`Portable`] form: values, ids, spaces, points, sets, maps, affine
/// functions, polynomials, folds, schedules and schedule constraints. No other can implement it.
pub trait ToPortable: Pack {
    /// The same as [`Portable::new`].
    fn to_portable(&self) -> Result<Portable<Self>> {
        Portable::new(self)
    }
}

impl<T: Pack> ToPortable for T {}

/// An object's way to and from its form.
pub trait Pack: Sized {
    /// What stored data calls the type.
    const NAME: &'static str;
    type Form: Clone + fmt::Debug + Send + Sync + Storable + 'static;

    fn pack(&self) -> Result<Self::Form>;
    fn unpack(form: &Self::Form, ctx: &Context) -> Result<Self>;
}

#[cfg(feature = "serde")]
pub trait Storable: serde::Serialize + serde::de::DeserializeOwned {}
#[cfg(feature = "serde")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Storable for T {}

#[cfg(not(feature = "serde"))]
pub trait Storable {}
#[cfg(not(feature = "serde"))]
impl<T> Storable for T {}

type Form<T> = <T as Pack>::Form;

/// Declares forms.
macro_rules! forms {
    ($($item:item)+) => {$(
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
        $item
    )+};
}

/// Implements [`Pack`].
macro_rules! pack {
    ($($name:ident as $form:ty { |$it:ident| $pack:expr, |$data:ident, $ctx:ident| $unpack:expr $(,)? })+) => {$(
        impl Pack for $name {
            const NAME: &'static str = stringify!($name);
            type Form = $form;

            #[inline]
            fn pack(&self) -> Result<$form> {
                let $it = self;
                $pack
            }

            #[inline]
            fn unpack($data: &$form, $ctx: &Context) -> Result<$name> {
                $unpack
            }
        }
    )+};
}

use {forms, pack};

fn pack_all<T: Pack>(items: impl Iterator<Item = T>) -> Result<Vec<T::Form>> {
    items.map(|item| item.pack()).collect()
}

fn damaged() -> crate::Error {
    crate::Error::new(crate::ErrorKind::Invalid, "the stored object does not fit its space")
}
