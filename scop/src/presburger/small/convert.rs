//! From ISL's conjunctions to polyhedra, and back.
//!
//! `columns` gives the column of each dimension of the ISL object: its parameters, then its inputs,
//! then its outputs.

use isl_safe::DimType::{Cst, Div, In, Out, Param};
use isl_safe::{BasicMap, BasicSet, Context, DimType, Mat, Result, Space, Val};

use super::polyhedron::COLUMNS;
use super::row::columns_in;
use super::{Polyhedron, Row};

impl Polyhedron {
    /// The same points, unless the set has a floor, a long number or too many dimensions.
    pub fn of_set(set: &BasicSet, columns: &[usize]) -> Result<Option<Self>> {
        if set.dim(Div)? > 0 {
            return Ok(None);
        }
        let equalities = set.equalities_matrix(Cst, Param, DimType::Set, Div)?;
        read(&equalities, &set.inequalities_matrix(Cst, Param, DimType::Set, Div)?, columns)
    }

    /// The same for a relation.
    pub fn of_map(map: &BasicMap, columns: &[usize]) -> Result<Option<Self>> {
        if map.dim(Div)? > 0 {
            return Ok(None);
        }
        let equalities = map.equalities_matrix(Cst, Param, In, Out, Div)?;
        read(&equalities, &map.inequalities_matrix(Cst, Param, In, Out, Div)?, columns)
    }

    /// Its points in `space`, which must have a dimension for each column that it involves.
    pub fn to_set(&self, space: Space, columns: &[usize]) -> Result<BasicSet> {
        if self.is_void {
            return BasicSet::empty(space);
        }
        let [equalities, inequalities] = self.matrices(&space.ctx(), columns)?;
        let set = DimType::Set;
        BasicSet::from_constraint_matrices(space, equalities, inequalities, Cst, Param, set, Div)
    }

    /// The same as a relation.
    pub fn to_map(&self, space: Space, columns: &[usize]) -> Result<BasicMap> {
        if self.is_void {
            return BasicMap::empty(space);
        }
        let [equalities, inequalities] = self.matrices(&space.ctx(), columns)?;
        BasicMap::from_constraint_matrices(
            space,
            equalities,
            inequalities,
            Cst,
            Param,
            In,
            Out,
            Div,
        )
    }

    fn matrices(&self, ctx: &Context, columns: &[usize]) -> Result<[Mat; 2]> {
        Ok([
            matrix(ctx, &self.equalities, columns, 0)?,
            matrix(ctx, &self.inequalities, columns, 0)?,
        ])
    }
}

/// For each row its constant, its coefficients of `columns`, and `more` zeros.
pub(crate) fn matrix(ctx: &Context, rows: &[Row], columns: &[usize], more: usize) -> Result<Mat> {
    let mut matrix = Mat::new(ctx, 0, 1 + columns.len() + more)?;
    if !rows.is_empty() {
        matrix = matrix.add_zero_rows(rows.len())?;
    }
    for (at, row) in rows.iter().enumerate() {
        matrix = match i32::try_from(row.constant) {
            Ok(0) => matrix,
            Ok(small) => matrix.set_element_si(at, 0, small)?,
            Err(_) => matrix.set_element_val(at, 0, Val::from_i128(ctx, row.constant)?)?,
        };
        for column in columns_in(row.mask()) {
            let lost = || isl_safe::Error::custom("a column has no dimension");
            let position = columns.iter().position(|&own| own == column).ok_or_else(lost)?;
            matrix = matrix.set_element_si(at, 1 + position, row.coefficient(column) as i32)?;
        }
    }
    Ok(matrix)
}

fn read(equalities: &Mat, inequalities: &Mat, columns: &[usize]) -> Result<Option<Polyhedron>> {
    let mut all = Polyhedron::default();
    for (matrix, is_zero) in [(equalities, true), (inequalities, false)] {
        for at in 0..matrix.rows()? {
            let Some(row) = read_row(matrix, at, columns)? else { return Ok(None) };
            if (if is_zero { all.require_zero(row) } else { all.require(row) }).is_err() {
                return Ok(None);
            }
        }
    }
    Ok(Some(all))
}

fn read_row(matrix: &Mat, at: usize, columns: &[usize]) -> Result<Option<Row>> {
    let constant = matrix.element_val(at, 0)?.to_i128().ok();
    let Some(mut row) = constant.and_then(|number| Row::number(number).ok()) else {
        return Ok(None);
    };
    for (position, &column) in columns.iter().enumerate() {
        let entry = matrix.element_val(at, 1 + position)?;
        if !entry.is_zero()?
            && (column >= COLUMNS || !entry.to_i64().is_ok_and(|own| row.set(column, own).is_ok()))
        {
            return Ok(None);
        }
    }
    Ok(Some(row))
}
