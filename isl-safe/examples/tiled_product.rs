//! Prints the flops and the cache footprint of a tiled matrix product, as polynomials.
//!
//! ```c
//! for (i = 0; i < n; i++)         // all three in tiles of 32
//!   for (j = 0; j < n; j++)
//!     for (k = 0; k < n; k++)
//!       C[i][j] += A[i][k] * B[k][j];
//! ```
#![forbid(unsafe_code)]

use isl_safe::{Context, Result, Set, UnionMap, UnionPwQPolynomial, UnionSet, Val};

/// Functions of `n`.
pub struct Costs {
    /// A product and a sum for each instance.
    pub flops: UnionPwQPolynomial,
    /// The cache lines that each tile touches.
    pub footprint: UnionPwQPolynomial,
    /// The lines that are loaded, if the cache holds one tile and nothing of the tile before.
    pub traffic: UnionPwQPolynomial,
}

/// Counts them.
pub fn costs(ctx: &Context) -> Result<Costs> {
    let domain = UnionSet::parse(ctx, "[n] -> { S[i, j, k] : 0 <= i, j, k < n }")?;
    let flops = domain.clone().card()?.scale_val(Val::from_i64(ctx, 2)?)?;

    // A line holds 8 doubles, and each row starts a new one.
    let tiling = UnionMap::parse(ctx, "{ S[i, j, k] -> Tile[i // 32, j // 32, k // 32] }")?;
    let lines = UnionMap::parse(
        ctx,
        "{ S[i, j, k] -> A[i, k // 8]; S[i, j, k] -> B[k, j // 8]; S[i, j, k] -> C[i, j // 8] }",
    )?;
    let instances = tiling.intersect_domain(domain)?.reverse()?;
    let footprint = instances.apply_range(lines)?.card()?;

    let traffic = footprint.clone().sum()?;
    Ok(Costs { flops, footprint, traffic })
}

fn main() -> Result<()> {
    let ctx = Context::new();
    let Costs { flops, footprint, traffic } = costs(&ctx)?;
    let full = UnionSet::parse(&ctx, "[n] -> { Tile[a, b, c] : 0 <= a, b, c < n // 32 }")?;
    println!("flops:       {flops}");
    println!("a full tile: {}", footprint.gist(full)?);
    println!("traffic:     {traffic}");

    let size = Set::parse(&ctx, "[n] -> { : n = 1000 }")?.sample_point()?;
    println!("at n = 1000: {} flops, {} lines", flops.eval(size.clone())?, traffic.eval(size)?);
    Ok(())
}
