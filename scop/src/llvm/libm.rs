//! The functions of C's `<math.h>` that map numbers to a number, and at most set `errno`.

/// Whether `name` is one of them, for `double`, `float` or `long double`. `lgamma` is not, since it
/// also sets `signgam`.
pub(super) fn is_math_function(name: &str) -> bool {
    is_for_double(name) || name.strip_suffix(['f', 'l']).is_some_and(is_for_double)
}

fn is_for_double(name: &str) -> bool {
    matches!(
        name,
        "acos"
            | "asin"
            | "atan"
            | "atan2"
            | "cos"
            | "sin"
            | "tan"
            | "acosh"
            | "asinh"
            | "atanh"
            | "cosh"
            | "sinh"
            | "tanh"
            | "exp"
            | "exp2"
            | "expm1"
            | "ldexp"
            | "scalbn"
            | "log"
            | "log10"
            | "log1p"
            | "log2"
            | "logb"
            | "ilogb"
            | "cbrt"
            | "fabs"
            | "hypot"
            | "pow"
            | "sqrt"
            | "erf"
            | "erfc"
            | "tgamma"
            | "ceil"
            | "floor"
            | "round"
            | "lround"
            | "llround"
            | "trunc"
            | "nearbyint"
            | "rint"
            | "lrint"
            | "llrint"
            | "fmod"
            | "remainder"
            | "copysign"
            | "nextafter"
            | "fdim"
            | "fmax"
            | "fmin"
            | "fma"
    )
}
