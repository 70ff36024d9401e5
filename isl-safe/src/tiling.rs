//! Tiling a band by plain numbers.

use crate::internal::*;

impl ScheduleNode {
    /// Tiles the outer members of this band, one for each of `sizes`. Returns the band of tile loops.
    ///
    /// Its child is the band of point loops, and any further members follow under that. As with
    /// [`band_tile`](Self::band_tile), the order stays valid if the band is permutable, which is
    /// not checked. Consumes `self`. Fails if this is no band, a size is not positive, or there are
    /// no sizes or more than members.
    ///
    /// ```
    /// use isl_safe::{Schedule, assert_same};
    ///
    /// let plain = Schedule::from_domain("{ S[i, j] }".parse()?)?
    ///     .insert_partial_schedule("[{ S[i, j] -> [i] }, { S[i, j] -> [j] }]".parse()?)?;
    /// let tiles = plain.root()?.child(0)?.band_tile_by([32, 32])?;
    /// assert_same!(
    ///     tiles.schedule()?.map()?,
    ///     "{ S[i, j] -> [i - i mod 32, j - j mod 32, i mod 32, j mod 32] }"
    /// );
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn band_tile_by(self, sizes: impl IntoIterator<Item = i64>) -> Result<ScheduleNode> {
        let (ctx, members) = (self.ctx(), self.band_n_member()?);
        let sizes: Vec<i64> = sizes.into_iter().take(members + 1).collect();
        if !(1..=members).contains(&sizes.len()) {
            let message = format!("a band of {members} members needs from 1 to {members} sizes");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        if let Some(size) = sizes.iter().find(|&&size| size <= 0) {
            let message = format!("the tile size {size} is not positive");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        let band = if sizes.len() < members { self.band_split(sizes.len())? } else { self };
        let mut tile = MultiVal::zero(band.band_space()?)?;
        for (pos, size) in sizes.into_iter().enumerate() {
            tile = tile.set_at(pos, Val::from_i64(&ctx, size)?)?;
        }
        band.band_tile(tile)
    }
}
