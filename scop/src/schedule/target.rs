//! The processor, as far as the cost model knows it.

/// The sizes that tiles are chosen for. A wrong one costs time, and never changes a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    vector_bytes: u32,
    registers: u32,
    caches: [u64; 3],
}

/// What any x86-64 has: SSE2, with caches of 32 KiB, 512 KiB and 16 MiB.
impl Default for Target {
    fn default() -> Self {
        Self { vector_bytes: 16, registers: 16, caches: [32 << 10, 512 << 10, 16 << 20] }
    }
}

impl Target {
    /// Sets the width of a vector register, which is rounded down to a power of two and to 256. Under
    /// 16, register tiles are made of scalars.
    pub fn with_vector_bytes(self, bytes: u32) -> Self {
        Self { vector_bytes: 1 << bytes.clamp(1, 256).ilog2(), ..self }
    }

    /// Sets how many vector registers there are, from 4 to 64.
    pub fn with_registers(self, registers: u32) -> Self {
        Self { registers: registers.clamp(4, 64), ..self }
    }

    /// Sets the bytes of the first, second and last level of data cache, each at least 1 KiB.
    pub fn with_caches(self, bytes: [u64; 3]) -> Self {
        Self { caches: bytes.map(|size| size.max(1 << 10)), ..self }
    }

    /// The width of a vector register.
    pub fn vector_bytes(&self) -> u32 {
        self.vector_bytes
    }

    /// How many vector registers there are.
    pub fn registers(&self) -> u32 {
        self.registers
    }

    /// The bytes of the first, second and last level of data cache.
    pub fn caches(&self) -> [u64; 3] {
        self.caches
    }

    /// How many elements of so many bytes a vector holds.
    pub(crate) fn lanes(&self, bytes: u32) -> u32 {
        if self.vector_bytes < 16 {
            1
        } else {
            (self.vector_bytes / bytes.next_power_of_two()).max(1)
        }
    }
}
