#![no_std]

pub struct Grid<'a> {
    pub cells: &'a mut [u32],
    pub side: usize,
}

impl Grid<'_> {
    #[inline(never)]
    pub fn fold(&mut self, extra: &[u32]) {
        if self.cells.len() < self.side {
            return;
        }
        for i in 0..self.side {
            for j in 0..i {
                self.cells[i - j - 1] ^= extra[j];
            }
        }
    }

    #[inline(never)]
    pub fn number(&mut self) {
        for i in 0..self.cells.len() {
            self.cells[i] = i as u32;
        }
    }
}
