//! Making ids, with or without Rust data.

use std::any::Any;

use crate::context::State;
use crate::internal::*;

/// What the user pointer of an id with data points to.
struct Payload {
    /// Outlives the id, which holds a reference to the C context.
    state: *const State,
    data: Box<dyn Any>,
}

unsafe extern "C" fn free_payload(user: *mut c_void) {
    // SAFETY: ISL calls this once, with the box from `with_data`, while a handle keeps the state.
    unsafe {
        let Payload { state, data } = *Box::from_raw(user.cast::<Payload>());
        (*state).retire(data);
    }
}

impl Id {
    /// The id of this name. The name can be any text without a NUL.
    ///
    /// Within a context, it equals every other id of that name that has no data, including those
    /// that the parser makes. Consumes nothing. Fails if `name` holds a NUL or ISL reports an error.
    ///
    /// ```
    /// use isl_safe::{Context, Id};
    ///
    /// let ctx = Context::new();
    /// let id = Id::new(&ctx, "n.addr")?;
    /// assert_eq!(id.name()?.as_deref(), Some("n.addr"));
    /// assert_eq!(id, Id::new(&ctx, "n.addr")?);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    #[doc(alias = "isl_id_alloc")]
    pub fn new(ctx: &Context, name: &str) -> Result<Id> {
        let call = Call::new(ctx, "isl_id_alloc");
        let name = call.c_string(name)?;
        // SAFETY: the context and the name are live, and the result is ours.
        unsafe { call.object(sys::isl_id_alloc(ctx.as_raw(), name.as_ptr(), null_mut())) }
    }

    /// An id that equals only its own clones, and carries `data` through ISL.
    ///
    /// The data is dropped once no object refers to the id. Fails as [`Id::new`] does.
    ///
    /// ```
    /// use isl_safe::{Context, Id, Set};
    ///
    /// struct Block(u32);
    ///
    /// let ctx = Context::new();
    /// let id = Id::with_data(&ctx, "S", Block(7))?;
    /// let domain = Set::parse(&ctx, "{ [i] : i > 0 }")?.set_tuple_id(id)?.lexmin()?;
    /// let id = domain.tuple_id()?.unwrap();
    /// assert_eq!(id.data::<Block>().unwrap().0, 7);
    /// assert!(id.data::<String>().is_none());
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    #[doc(alias = "isl_id_set_free_user")]
    pub fn with_data<T: Any>(ctx: &Context, name: &str, data: T) -> Result<Id> {
        Id::with_boxed(ctx, name, Box::new(data))
    }

    fn with_boxed(ctx: &Context, name: &str, data: Box<dyn Any>) -> Result<Id> {
        let call = Call::new(ctx, "isl_id_alloc");
        let name = call.c_string(name)?;
        let state = std::ptr::from_ref(ctx.state());
        let user = Box::into_raw(Box::new(Payload { state, data })).cast();
        // SAFETY: no live id has this address, so the id is new, and becomes the box's only owner.
        unsafe {
            let id = sys::isl_id_alloc(ctx.as_raw(), name.as_ptr(), user);
            if id.is_null() {
                free_payload(user);
            }
            call.object(sys::isl_id_set_free_user(id, Some(free_payload)))
        }
    }

    /// The data given to [`Id::with_data`], if it is a `T`.
    #[doc(alias = "isl_id_get_user")]
    pub fn data<T: Any>(&self) -> Option<&T> {
        self.any_data()?.downcast_ref()
    }

    /// Whether the id came from [`Id::with_data`].
    #[doc(alias = "isl_id_get_free_user")]
    pub fn has_data(&self) -> bool {
        self.any_data().is_some()
    }

    fn any_data(&self) -> Option<&dyn Any> {
        // SAFETY: only `with_boxed` gives an id a destructor, and its payload lives as long as it.
        unsafe {
            sys::isl_id_get_free_user(self.as_raw())?;
            Some(&*(*sys::isl_id_get_user(self.as_raw()).cast::<Payload>()).data)
        }
    }
}
