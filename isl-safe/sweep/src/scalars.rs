//! Samples of what is no object.

use std::cmp::Ordering;

use isl_safe::*;

use crate::trial::Sample;

macro_rules! scalars {
    ($($name:ty: [$($value:expr),+ $(,)?];)+) => {$(
        impl Sample for $name {
            const IS_OBJECT: bool = false;

            fn make(_: &Context, number: usize) -> Result<Self> {
                let values = [$($value),+];
                Ok(values[number % values.len()].clone())
            }

            fn share(&self) -> Option<Self> {
                None
            }
        }
    )+};
}

scalars! {
    (): [()];
    bool: [true, false];
    Ordering: [Ordering::Less, Ordering::Greater, Ordering::Equal];
    usize: [0, 1, 0, 2, 1, 3, 0, 1, 2, 5, 40, 4097, 1 << 31, u32::MAX as usize, 1 << 32, usize::MAX];
    i32: [1, 0, -1, 2, 7, -40, i32::MAX, i32::MIN];
    u32: [1, 2, 0, 3, 7, 65537, 1 << 31, u32::MAX];
    i64: [1, 0, -1, 2, 7, 1 << 31, -1 << 31, i64::MAX, i64::MIN];
    u64: [1, 2, 0, 7, 1 << 31, 1 << 63, u64::MAX];
    f64: [1.5, 0.0, f64::NAN, f64::MAX, f64::NEG_INFINITY];
    String: ["n".into(), String::from("i"), "A".into(), "".into(), "a\0b".into(), "%s%n é".into(), "x".repeat(300)];
    DimType: [DimType::Out, DimType::In, DimType::Param, DimType::Out, DimType::Div, DimType::In, DimType::Param, DimType::Cst];
    Fold: [Fold::Max, Fold::Min];
    AstOp: [AstOp::Max, AstOp::FdivQ, AstOp::Min, AstOp::And, AstOp::Call, AstOp::AddressOf];
    AstLoopType: [AstLoopType::Atomic, AstLoopType::Separate, AstLoopType::Unroll, AstLoopType::Default];
    Format: [Format::Isl, Format::C, Format::PolyLib, Format::PolyLibConstraints, Format::Omega, Format::Latex, Format::ExtPolyLib];
    YamlStyle: [YamlStyle::Block, YamlStyle::Flow];
    BoundAlgorithm: [BoundAlgorithm::Range, BoundAlgorithm::Bernstein];
    ScheduleAlgorithm: [ScheduleAlgorithm::Feautrier, ScheduleAlgorithm::Isl];
    SeparationBounds: [SeparationBounds::Implicit, SeparationBounds::Explicit];
}

impl Sample for Context {
    const IS_OBJECT: bool = false;

    fn make(ctx: &Context, _: usize) -> Result<Context> {
        Ok(ctx.clone())
    }

    fn share(&self) -> Option<Context> {
        None
    }
}
