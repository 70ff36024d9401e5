//! A short vector in the lattice that a cone's inverse spans.

use crate::Result;
use crate::count::algebra::Int;
use crate::count::meter::Meter;

/// Up to this index, trying every point takes less time than a reduction, and finds a better one.
const SEARCHED: i64 = 400;

/// A point of the lattice that is not 0, with no coordinate above `index / 2` in magnitude.
///
/// The lattice has the rows of `basis` as a basis. It holds `index` times each unit vector, and more.
/// The coordinates are the indices of the cones that the point makes, so their sum is kept low.
pub fn short_vector(basis: &[Int], d: usize, index: &Int, meter: &Meter) -> Result<Vec<Int>> {
    if let Some(index) = index.small().filter(|&index| index <= SEARCHED) {
        meter.charge(d * index as usize, 2)?;
        return Ok(search(basis, d, index));
    }
    let mut rows = Vec::from_iter(basis.chunks(d).map(<[Int]>::to_vec));
    reduce(&mut rows, meter)?;
    let centred =
        |row: &Vec<Int>| Vec::from_iter(row.iter().map(|x| x - &(&x.div_round(index) * index)));
    let length = |row: &Vec<Int>| row.iter().fold(Int::ZERO, |sum, x| &sum + &x.abs());
    let candidates = rows.iter().map(centred).filter(|row| !length(row).is_zero());
    Ok(candidates.min_by_key(length).unwrap_or_default())
}

/// The best multiple of a row, modulo the index. One row nearly always generates all points.
fn search(basis: &[Int], d: usize, index: i64) -> Vec<Int> {
    let (mut best, mut least) = (Vec::new(), i64::MAX);
    for row in basis.chunks(d) {
        let step = Vec::from_iter(row.iter().filter_map(|x| x.modulo(&Int::Small(index)).small()));
        let order =
            (Int::Small(index).div_floor(&Int::content(row).gcd(&Int::Small(index)))).small();
        let mut point = vec![0; d];
        // The second half are the opposites of the first.
        for _ in 0..order.unwrap_or(0) / 2 {
            for (x, step) in point.iter_mut().zip(&step) {
                *x += step - if *x + step >= index { index } else { 0 };
            }
            let length = point.iter().map(|&x| x.min(index - x)).sum();
            if length < least {
                least = length;
                best.clone_from(&point);
            }
        }
        if order == Some(index) {
            break;
        }
    }
    best.into_iter().map(|x| Int::Small(if 2 * x > index { x - index } else { x })).collect()
}

/// Lenstra, Lenstra and Lovász's reduction, in de Weger's form without fractions.
fn reduce(rows: &mut [Vec<Int>], meter: &Meter) -> Result<()> {
    // `gram[k]` is the Gram determinant of the first `k` rows, and `mu[k][j]` a Gram-Schmidt
    // coefficient times `gram[j + 1]`.
    let d = rows.len();
    meter.charge(d * d * d, 5)?;
    let (mut gram, mut mu) = (vec![Int::ONE], Vec::<Vec<Int>>::new());
    for k in 0..d {
        let mut own = Vec::<Int>::new();
        for j in 0..=k {
            let mut product = Int::dot(&rows[k], &rows[j]);
            for i in 0..j {
                let other = if j == k { &own[i] } else { &mu[j][i] };
                product = Int::cross(&gram[i + 1], &product, &-&own[i], other, &gram[i]);
            }
            own.push(product);
        }
        gram.extend(own.pop());
        mu.push(own);
    }
    let mut k = 1;
    while k < d {
        meter.charge(d * d, 10)?;
        for j in (0..k).rev() {
            let times = mu[k][j].div_round(&gram[j + 1]);
            if !times.is_zero() {
                mu[k][j] = &mu[k][j] - &(&times * &gram[j + 1]);
                subtract(rows, k, &times, j);
                subtract(&mut mu, k, &times, j);
            }
        }
        let last = mu[k][k - 1].clone();
        let swapped = Int::cross(&gram[k - 1], &gram[k + 1], &last, &last, &gram[k]);
        if &swapped * &Int::Small(4) >= &gram[k] * &Int::Small(3) {
            k += 1;
            continue;
        }
        rows.swap(k - 1, k);
        mu[k].pop();
        mu.swap(k - 1, k);
        mu[k].push(last.clone());
        for later in &mut mu[k + 1..] {
            let old = later[k].clone();
            later[k] = Int::cross(&gram[k + 1], &later[k - 1], &-&last, &old, &gram[k]);
            later[k - 1] = Int::cross(&swapped, &old, &last, &later[k], &gram[k + 1]);
        }
        gram[k] = swapped;
        k = (k - 1).max(1);
    }
    Ok(())
}

/// Takes a multiple of an earlier row from a later one, as far as the earlier one goes.
fn subtract(rows: &mut [Vec<Int>], later: usize, times: &Int, earlier: usize) {
    let (before, rest) = rows.split_at_mut(later);
    rest[0].iter_mut().zip(&before[earlier]).for_each(|(x, y)| *x = &*x - &(times * y));
}
