//! `c = relu(a * b + bias)`, from the builder through ISL's scheduler and tiling to a plan.
use scop::ir::{BinaryOp::*, Builder, Flags, Type};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut ir, int) = (Builder::new("layer"), Type::Int(64));
    let [n, m, p] = ["n", "m", "p"].map(|name| ir.argument(name, int));
    let [a, b, bias, c] = ["a", "b", "bias", "c"].map(|name| ir.argument(name, Type::Ptr(64)));
    let (entry, zero) = (ir.block("entry"), ir.int(64, 0));
    let mul_add = |ir: &mut Builder, at, [x, y, z]: [_; 3]| {
        let product = ir.binary(at, Mul, Flags::NSW, x, y);
        ir.binary(at, Add, Flags::NSW, product, z)
    };
    let done = ir.counted_loop(entry, "i", zero..n, |ir, at, i| {
        ir.counted_loop(at, "j", zero..m, |ir, at, j| {
            let index = mul_add(ir, at, [i, m, j]);
            let (out, shift) = (ir.offset(at, c, index, 8), ir.offset(at, bias, j, 8));
            ir.store(at, out, zero, 8);
            let at = ir.counted_loop(at, "k", zero..p, |ir, at, k| {
                let [x, y] = [[i, p, k], [k, m, j]].map(|parts| mul_add(ir, at, parts));
                let addresses = [ir.offset(at, a, x, 8), ir.offset(at, b, y, 8), out];
                let terms = addresses.map(|address| ir.load(at, int, address, 8));
                let sum = mul_add(ir, at, terms);
                ir.store(at, out, sum, 8);
                at
            });
            let [sum, shift] = [out, shift].map(|address| ir.load(at, int, address, 8));
            let biased = ir.binary(at, Add, Flags::NSW, sum, shift);
            let relu = ir.binary(at, SMax, Flags::NONE, biased, zero);
            ir.store(at, out, relu, 8);
            at
        })
    });
    ir.ret(done, None);
    let (f, ctx) = (ir.finish()?, scop::isl_safe::Context::new());
    let program = scop::program::detect(&ctx, &f, &Default::default())?.programs()[0].clone();
    let plan = program.plan(&scop::schedule::tile(program.compute_schedule()?, 32.try_into()?)?)?;
    plan.tests().iter().for_each(|test| println!("// if {}", test.describe(&f)));
    print!("{}", plan.ast().to_c_str()?);
    Ok(())
}
