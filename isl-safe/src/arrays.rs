//! The few functions that read or write a C array, or change a borrowed object.

use crate::internal::*;

impl BasicSet {
    /// For `n` dimensions from `first` on: 1 if it is never negative, -1 if it is never positive,
    /// and else 0.
    ///
    /// Consumes nothing. Fails if there are no such dimensions, or ISL reports an error.
    ///
    /// ```
    /// use isl_safe::{BasicSet, DimType};
    ///
    /// let set: BasicSet = "{ [i, j, k] : i > 0 and j < -i }".parse()?;
    /// assert_eq!(set.dims_sign(DimType::Set, 0, 3)?, [1, -1, 0]);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    #[doc(alias = "isl_basic_set_dims_get_sign")]
    pub fn dims_sign(&self, kind: DimType, first: usize, n: usize) -> Result<Vec<i32>> {
        let call = Call::on(self, "isl_basic_set_dims_get_sign");
        call.variables(self, kind, first, n)?;
        let mut signs = vec![0; n];
        let (set, out) = (self.as_raw(), signs.as_mut_ptr());
        // SAFETY: the set is live, the range is guarded, and there is room for `n` signs.
        call.status(unsafe {
            sys::isl_basic_set_dims_get_sign(set, kind as _, first as _, n as _, out)
        })?;
        Ok(signs)
    }
}

impl Mat {
    /// Adds the column `source` to the column `target`.
    ///
    /// Consumes `self`. Fails if either column does not exist, or ISL reports an error.
    ///
    /// ```
    /// use isl_safe::{Context, Mat};
    ///
    /// let shear = Mat::identity(&Context::new(), 2)?.col_add(1, 0)?;
    /// assert_eq!(shear.element_val(0, 1)?.to_i64()?, 1);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    #[doc(alias = "isl_mat_col_add")]
    pub fn col_add(self, target: usize, source: usize) -> Result<Mat> {
        let call = Call::on(&self, "isl_mat_col_add");
        call.below(target.max(source), self.cols()?)?;
        // C changes the matrix in place. Swapping makes it one that has no other owner.
        let mat = self.swap_cols(target, target)?;
        // SAFETY: the matrix is live and ours alone, and the columns are guarded.
        unsafe { sys::isl_mat_col_add(mat.as_raw(), target as _, source as _) };
        Ok(mat)
    }
}

macro_rules! substitute {
    ($($(#[$meta:meta])* $name:ident by $function:ident;)+) => {$(
        impl $name {
            /// Replaces the variables from `first` on by `values`, which have the same space.
            ///
            /// Consumes `self`. Fails if the objects belong to different contexts, there are no such
            /// variables, a polynomial has a floor in it, or ISL reports an error.
            ///
            $(#[$meta])*
            pub fn substitute(self, kind: DimType, first: usize, values: &[QPolynomial]) -> Result<$name> {
                let call = Call::on(&self, stringify!($function));
                call.range(&self, kind, first, values.len())?;
                values.iter().try_for_each(|value| call.owns(value))?;
                let mut raw: Vec<_> = values.iter().map(QPolynomial::as_raw).collect();
                let (n, raw) = (raw.len() as _, raw.as_mut_ptr());
                // SAFETY: ISL only reads the `n` live values, and the range is guarded.
                unsafe { call.object(sys::$function(call.take(self), kind as _, first as _, n, raw)) }
            }
        }
    )+};
}

substitute! {
    /// ```
    /// use isl_safe::{Aff, DimType, QPolynomial};
    ///
    /// let x = QPolynomial::from("{ [x] -> [x] }".parse::<Aff>()?);
    /// let square = x.clone().pow(2)?;
    /// let fourth = square.clone().substitute(DimType::In, 0, &[square])?;
    /// assert!(fourth.plain_is_equal(&x.pow(4)?)?);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    #[doc(alias = "isl_qpolynomial_substitute")]
    QPolynomial by isl_qpolynomial_substitute;
    /// [`QPolynomial::substitute`] has an example.
    #[doc(alias = "isl_qpolynomial_fold_substitute")]
    QPolynomialFold by isl_qpolynomial_fold_substitute;
}
