//! Inputs, timing and hashing for the Rust kernels. A program prints `name seconds hash` for each
//! kernel, or only for the one that its argument names. Every loop here makes an opaque call, so
//! that an optimiser spends its time on the kernels alone.

use std::hint::black_box;
use std::num::FpCategory;
use std::time::Instant;

pub struct Bench {
    only: Option<String>,
    name: &'static str,
    noise: u32,
    ran: bool,
}

impl Bench {
    pub fn run(kernels: fn(&mut Self)) {
        let mut bench = Self { only: std::env::args().nth(1), name: "", noise: 0, ran: false };
        kernels(&mut bench);
        if !bench.ran {
            eprintln!("{}: no such kernel", bench.only.unwrap_or_default());
            std::process::exit(1);
        }
    }

    /// Whether to run this kernel. Its inputs do not depend on which others ran.
    #[inline(never)]
    pub fn chosen(&mut self, name: &'static str) -> bool {
        (self.name, self.noise) = (name, 2463534242);
        self.only.as_ref().is_none_or(|only| only == name)
    }

    #[inline(never)]
    fn next(&mut self) -> u32 {
        self.noise ^= self.noise << 13;
        self.noise ^= self.noise >> 17;
        self.noise ^= self.noise << 5;
        black_box(self.noise)
    }

    #[inline(never)]
    pub fn vec<T: Element>(&mut self, length: usize) -> Vec<T> {
        black_box((0..length).map(|_| T::from_noise(self.next())).collect())
    }

    #[inline(never)]
    pub fn rows<T: Element>(&mut self, rows: usize, length: usize) -> Vec<Vec<T>> {
        black_box((0..rows).map(|_| self.vec(length)).collect())
    }

    /// Times `calls` calls, each of which writes to `output`, and prints the chosen kernel's line.
    #[inline(never)]
    pub fn measure<T: Digest>(&mut self, calls: u32, mut output: T, call: &dyn Fn(&mut T)) {
        let began = Instant::now();
        for _ in 0..calls {
            black_box(call)(&mut output);
        }
        let seconds = began.elapsed().as_secs_f64();
        println!("{} {seconds:.7} {:016x}", self.name, output.digest());
        self.ran = true;
    }
}

pub trait Element {
    fn from_noise(noise: u32) -> Self;
}

pub trait Digest {
    fn digest(&self) -> u64;
}

/// Floating-point inputs lie in [0.5, 1.5) and use their low bits, so that a sum in another order
/// shows.
macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Element for $float {
            fn from_noise(noise: u32) -> Self {
                0.5 + noise as Self * 2.3e-10
            }
        }

        impl Digest for $float {
            fn digest(&self) -> u64 {
                let ordinary = matches!(self.classify(), FpCategory::Normal | FpCategory::Zero);
                assert!(ordinary, "a result is infinite, denormal or not a number");
                self.to_bits().into()
            }
        }
    )*};
}
floats!(f32, f64);

/// Integer inputs lie in [0, 1000), or wrap where the type is narrower.
macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Element for $integer {
            fn from_noise(noise: u32) -> Self {
                (noise % 1000) as Self
            }
        }

        impl Digest for $integer {
            fn digest(&self) -> u64 {
                *self as u64
            }
        }
    )*};
}
integers!(i8, u8, i32, u32);

impl<T: Element, const N: usize> Element for [T; N] {
    fn from_noise(mut noise: u32) -> Self {
        std::array::from_fn(|_| {
            noise = black_box(noise.rotate_left(11).wrapping_mul(0x2c9277b5));
            T::from_noise(noise)
        })
    }
}

#[inline(never)]
fn combine(hash: u64, part: &dyn Digest) -> u64 {
    let hash = (!hash).wrapping_add(black_box(part).digest()).wrapping_mul(0xd1342543de82ef95);
    hash ^ (hash >> 29)
}

impl<T: Digest> Digest for Vec<T> {
    fn digest(&self) -> u64 {
        self.iter().fold(0, |hash, part| combine(hash, part))
    }
}

impl<T: Digest, const N: usize> Digest for [T; N] {
    fn digest(&self) -> u64 {
        self.iter().fold(0, |hash, part| combine(hash, part))
    }
}
