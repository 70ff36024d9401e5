//! Address spaces.

use rstest::rstest;

use crate::ir::Type;
use crate::llvm::parse;

const LAYOUT: &str = r#"target datalayout = "e-p1:16:16-p2(far_away):48:64-p3:32:32-A3-G1-P2""#;

#[rstest]
#[case("\"A\"", 32)]
#[case("\"G\"", 16)]
#[case("\"P\"", 48)]
#[case("\"far_away\"", 48)]
#[case("\"f\\61r_away\"", 48)]
#[case("2", 48)]
fn a_space_goes_by_its_number_its_name_or_its_role(#[case] space: &str, #[case] bits: u32) {
    let text = format!(
        "{LAYOUT}\n@g = addrspace({space}) global i8 0
         define void @f(ptr addrspace({space}) %p) addrspace(\"P\") {{
           %slot = alloca i8, addrspace({space})
           ret void
         }}"
    );
    let module = parse(&text).unwrap();
    let f = module.function("f").unwrap();
    assert!(f.values().all(|value| f.ty(value) == Type::Ptr(bits)));
}

#[test]
fn a_name_that_the_layout_lacks_is_a_mistake() {
    let error = parse("define void @f(ptr addrspace(\"near\") %p) {\n  ret void\n}").unwrap_err();
    assert!(error.message().contains("an address space of the data layout"), "{error}");
}

#[rstest]
fn an_unknown_instruction_leaves_a_globals_type_to_the_others(#[values(0, 1)] first: usize) {
    let uses = [
        "%old = atomicrmw add ptr addrspace(3) @shared, i32 1 monotonic",
        "%at = getelementptr i32, ptr addrspace(3) @shared, i32 1",
    ];
    let (first, second) = (uses[first], uses[1 - first]);
    let module = parse(&format!("{LAYOUT}\ndefine void @f() {{\n{first}\n{second}\nret void\n}}"));
    let f = module.unwrap().function("f").unwrap().clone();
    let shared: Vec<_> = f.values().filter(|&value| f.value_name(value) == "shared").collect();
    assert!(matches!(shared[..], [only] if f.ty(only) == Type::Ptr(32)));
}
