//! The processor that a function's attributes name.

use super::surroundings::string_attribute;
use crate::schedule::Target;

/// Processors by their vectors, for compilers that name one without listing its features.
const AVX512: &str = "x86-64-v4 znver4 znver5 skylake-avx512 cascadelake cooperlake icelake-client \
    icelake-server tigerlake rocketlake sapphirerapids emeraldrapids graniterapids diamondrapids";
const AVX2: &str = "x86-64-v3 znver1 znver2 znver3 haswell broadwell skylake alderlake raptorlake \
    meteorlake arrowlake lunarlake pantherlake sierraforest";

/// `triple` is the module's, or empty. Caches are the smallest among processors with such vectors.
pub(super) fn of(attributes: &[&str], triple: &str) -> Target {
    let features = string_attribute(attributes, "target-features").unwrap_or_default();
    let cpu = string_attribute(attributes, "target-cpu").unwrap_or_default();
    let has = |feature: &str, models: &str| {
        let stated = features.rsplit(',').find(|own| own.get(1..) == Some(feature));
        stated.map_or_else(
            || models.split_whitespace().any(|own| own == cpu),
            |own| own.starts_with('+'),
        )
    };
    let target = Target::default();
    if triple.starts_with("aarch64") || triple.starts_with("arm64") {
        target.with_registers(32).with_caches([64 << 10, 1 << 20, 16 << 20])
    } else if has("avx512f", AVX512) {
        target.with_vector_bytes(64).with_registers(32).with_caches([32 << 10, 1 << 20, 16 << 20])
    } else if has("avx2", AVX2) || has("avx", "") {
        target.with_vector_bytes(32)
    } else {
        target
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn features_come_before_the_model() {
        let bytes =
            |attributes: &[&str]| super::of(attributes, "x86_64-pc-linux-gnu").vector_bytes();
        assert_eq!(bytes(&[]), 16);
        assert_eq!(bytes(&[r#""target-cpu"="x86-64-v4""#]), 64);
        assert_eq!(bytes(&[r#""target-features"="+avx,+avx2,+sse2""#]), 32);
        assert_eq!(
            bytes(&[r#""target-cpu"="znver4""#, r#""target-features"="+avx2,-avx512f""#]),
            32
        );
        assert_eq!(super::of(&[], "aarch64-apple-darwin").registers(), 32);
    }
}
