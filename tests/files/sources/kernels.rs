//! The source of `../rustc.ll`.

#[unsafe(no_mangle)]
pub fn running_total(a: &mut [i32], n: usize) {
    for i in 0..n {
        a[i + 1] = a[i].wrapping_add(1);
    }
}

#[unsafe(no_mangle)]
pub fn zipped(a: &mut [i32], b: &[i32]) {
    for (x, y) in a.iter_mut().zip(b) {
        *x ^= y;
    }
}

#[unsafe(no_mangle)]
pub fn inclusive(a: &mut [u32; 256], first: u8, last: u8) {
    for i in first..=last {
        a[usize::from(i)] /= 3;
    }
}

#[unsafe(no_mangle)]
pub fn every_third(a: &mut [i32]) {
    for i in (0..a.len()).step_by(3) {
        a[i] = !a[i];
    }
}

#[unsafe(no_mangle)]
pub fn transpose(to: &mut [i32], from: &[i32], n: usize) {
    for i in 0..n {
        for j in 0..n {
            to[j * n + i] = from[i * n + j];
        }
    }
}

#[unsafe(no_mangle)]
pub fn leading_positives(a: &[i32]) -> usize {
    a.iter().take_while(|&&x| x > 0).count()
}
