#![no_std]

#[inline(never)]
pub fn add(a: &mut [f32], b: &[f32]) {
    a.iter_mut()
        .zip(b)
        .for_each(|(x, y)| *x += y);
}

#[inline(never)]
pub fn prefix(a: &mut [u32], n: usize) {
    for i in 1..n {
        a[i] += a[i - 1];
    }
}
