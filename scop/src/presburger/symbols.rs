//! The table that ties a region's variables to ISL's parameters.

use isl_safe::{Context, DimType, Id, LocalSpace, PwAff, Set, Space, Val};
use rustc_hash::FxHashMap;

use super::forms::{Form, Forms};
use super::{Input, Int, Names, Var, VarKind, Vars};

/// A variable that has become a parameter of ISL.
#[derive(Clone, Debug)]
pub(crate) struct IslParameter {
    pub var: Var,
    pub id: Id,
    pub name: String,
    pub definition: Definition,
}

/// What a parameter stands for.
#[derive(Clone, Debug)]
pub(crate) enum Definition {
    Input(Input),
    /// The product of two functions of earlier parameters.
    Product(PwAff, PwAff),
    /// Their quotient, rounded down.
    FloorDiv(PwAff, PwAff),
}

/// A region's variables, and the ISL parameters that stand for some of them.
///
/// The table only grows, and an entry says what a name means, never what holds of it. So it can
/// outlive the attempt that made an entry.
///
/// A variable becomes an ISL parameter only when it first reaches ISL, so those that cancel never
/// do. New objects have all parameters so far, in one order, which spares ISL most realignment.
pub(crate) struct Symbols {
    pub vars: Vars,
    ctx: Context,
    parameters: Vec<IslParameter>,
    by_var: FxHashMap<Var, usize>,
    by_id: FxHashMap<Id, usize>,
    names: Names,
    space: Space,
    /// By number of counters, for the present parameters.
    local_spaces: FxHashMap<usize, LocalSpace>,
    /// The function of each floor, minimum and choice that has been lowered.
    pub(super) lowered: FxHashMap<Var, PwAff>,
    /// The sets that were made from polyhedra, and the way back.
    pub(super) sets: FxHashMap<Form, Set>,
    pub(super) forms: Forms,
    /// Their spaces, by their parameters and counters as a [`Form`] has them.
    pub(super) narrow_spaces: FxHashMap<(u32, Option<usize>), Space>,
}

impl Symbols {
    pub fn new(ctx: &Context) -> isl_safe::Result<Self> {
        Ok(Self {
            vars: Vars::default(),
            ctx: ctx.clone(),
            parameters: Vec::new(),
            by_var: FxHashMap::default(),
            by_id: FxHashMap::default(),
            names: Names::default(),
            space: Space::params_alloc(ctx, 0)?,
            local_spaces: FxHashMap::default(),
            lowered: FxHashMap::default(),
            sets: FxHashMap::default(),
            forms: Forms::default(),
            narrow_spaces: FxHashMap::default(),
        })
    }

    pub fn ctx(&self) -> &Context {
        &self.ctx
    }

    /// The parameters in their order. A derived one follows those that it uses.
    pub fn parameters(&self) -> &[IslParameter] {
        &self.parameters
    }

    /// What the region's sets and functions were made from, as far as that was rows.
    pub fn into_forms(self) -> Forms {
        self.forms
    }

    /// The input that the parameter `id` stands for, if it is not derived.
    pub fn input_of(&self, id: &Id) -> Option<(Input, Var)> {
        let parameter = &self.parameters[*self.by_id.get(id)?];
        match parameter.definition {
            Definition::Input(input) => Some((input, parameter.var)),
            _ => None,
        }
    }

    /// The parameter for `input`, if that has reached ISL.
    pub fn id_of(&self, input: Input) -> Option<&Id> {
        Some(&self.parameters[self.position(self.vars.find(&VarKind::Input(input))?)?].id)
    }

    /// Whether some parameter is never negative. Cases for its negative values then need removing.
    pub fn has_unsigned(&self) -> bool {
        self.parameters.iter().any(|own| self.vars[own.var].interval.0 >= Some(Int::ZERO))
    }

    /// The parameters that `function` depends on.
    pub fn parameters_of(&self, function: &PwAff) -> isl_safe::Result<Vec<Var>> {
        let mut involved = Vec::new();
        for parameter in &self.parameters {
            if let Some(at) = function.find_dim_by_name(DimType::Param, &parameter.name)?
                && function.involves_dims(DimType::Param, at, 1)?
            {
                involved.push(parameter.var);
            }
        }
        Ok(involved)
    }

    pub fn val(&self, number: &Int) -> isl_safe::Result<Val> {
        match i128::try_from(number) {
            Ok(small) => Val::from_i128(&self.ctx, small),
            Err(_) => Val::parse(&self.ctx, &number.to_string()),
        }
    }

    /// `{ [i0, .., i(dims - 1)] }`, with all parameters so far.
    pub fn universe(&mut self, dims: usize) -> isl_safe::Result<Set> {
        Set::universe(self.local_space(dims)?.space()?)
    }

    pub(super) fn parameter_space(&self) -> Space {
        self.space.clone()
    }

    pub(super) fn local_space(&mut self, dims: usize) -> isl_safe::Result<LocalSpace> {
        if let Some(space) = self.local_spaces.get(&dims) {
            return Ok(space.clone());
        }
        let space = self.parameter_space().set_from_params()?.add_dims(DimType::Set, dims)?;
        let space = LocalSpace::from_space(space)?;
        self.local_spaces.insert(dims, space.clone());
        Ok(space)
    }

    pub(super) fn position(&self, var: Var) -> Option<usize> {
        self.by_var.get(&var).copied()
    }

    pub(super) fn position_of(&self, id: &Id) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// Where a counter or a parameter stands; `counters` is the counters' kind of dimension.
    pub(super) fn dimension(&self, var: Var, counters: DimType) -> Option<(DimType, usize)> {
        match self.vars[var].kind {
            VarKind::Counter(depth) => Some((counters, depth)),
            _ => Some((DimType::Param, self.position(var)?)),
        }
    }

    pub(super) fn add_parameter(
        &mut self,
        var: Var,
        definition: Definition,
    ) -> isl_safe::Result<()> {
        let name = self.names.parameter(match definition {
            Definition::Input(_) => self.vars.name(var),
            Definition::Product(..) => "product",
            Definition::FloorDiv(..) => "quotient",
        });
        let id = Id::new(&self.ctx, &name)?;
        self.space = self.parameter_space().add_param_id(id.clone())?;
        self.local_spaces.clear();
        self.forms.names.push(name.as_str().into());
        self.by_var.insert(var, self.parameters.len());
        self.by_id.insert(id.clone(), self.parameters.len());
        self.parameters.push(IslParameter { var, id, name, definition });
        Ok(())
    }
}
