//! Samples of objects.

use isl_safe::*;

use crate::texts::Texts;
use crate::trial::Sample;

macro_rules! sample {
    ($name:ident, |$ctx:ident, $number:ident| $make:expr $(, $same:expr)?) => {
        impl Sample for $name {
            fn make($ctx: &Context, $number: usize) -> Result<$name> {
                $make
            }

            fn share(&self) -> Option<$name> {
                Some(self.clone())
            }

            $(fn same(&self, other: &$name) -> bool {
                $same(self, other)
            })?
        }
    };
}

macro_rules! parsed {
    ($($name:ident)+) => {$(sample!($name, |ctx, number| $name::parse(ctx, text::<$name>(number)));)+};
}

macro_rules! compared {
    ($($name:ident)+) => {$(
        sample!($name, |ctx, number| $name::parse(ctx, text::<$name>(number)), PartialEq::eq);
    )+};
}

/// As `compared`, with every eighth sample built in a space that the parser does not give.
macro_rules! with_lacking_tuples {
    ($($name:ident: |$ctx:ident, $number:ident| $make:expr;)+) => {$(
        sample!($name, |$ctx, number| match (number / 8, number % 8) {
            ($number, 7) => $make,
            (round, rest) => $name::parse($ctx, text::<$name>(round * 7 + rest)),
        }, PartialEq::eq);
    )+};
}

macro_rules! lists {
    ($($name:ident)+) => {$(sample!($name, |ctx, number| {
        let items = (0..[2, 1, 0, 3][number % 4]).map(|index| make(ctx, number / 4 + index));
        $name::from_items(ctx, items.collect::<Result<Vec<_>>>()?)
    });)+};
}

macro_rules! built {
    ($($name:ident: |$ctx:ident, $number:ident| $make:expr;)+) => {$(sample!($name, |$ctx, $number| $make);)+};
}

/// Types that ISL cannot copy.
macro_rules! unshared {
    ($($name:ident: |$ctx:ident, $number:ident| $make:expr;)+) => {$(
        impl Sample for $name {
            fn make($ctx: &Context, $number: usize) -> Result<$name> {
                $make
            }

            fn share(&self) -> Option<$name> {
                None
            }
        }
    )+};
}

fn text<T: Texts>(number: usize) -> &'static str {
    T::TEXTS[number % T::TEXTS.len()]
}

fn make<T: Sample>(ctx: &Context, number: usize) -> Result<T> {
    T::make(ctx, number)
}

/// Item `number` of `items`, going round.
fn nth<T>(mut items: Items<T>, number: usize) -> Option<T> {
    let count = items.len();
    items.nth(number % count.max(1))
}

/// The first sample from `number` on that `build` can do something with.
fn first<T: Sample, U>(
    ctx: &Context,
    number: usize,
    build: impl Fn(T) -> Result<Option<U>>,
) -> Result<U> {
    for number in number..number + 20 {
        if let Ok(Some(built)) = build(make(ctx, number)?) {
            return Ok(built);
        }
    }
    Err(Error::custom("no sample serves"))
}

fn space(ctx: &Context, number: usize) -> Result<Space> {
    match number % 16 {
        // The parser cannot leave a parameter unnamed.
        14 => Space::set_alloc(ctx, 1, 2),
        15 => Space::new(ctx, 2, 2, 2),
        number => Space::parse(ctx, text::<Space>(number)),
    }
}

fn parameters(ctx: &Context) -> Result<Space> {
    space(ctx, 2)
}

fn ast(ctx: &Context, number: usize) -> Result<AstNode> {
    let text = [
        "[n] -> { A[i, j] -> [i, j] : 0 <= 2j <= i < n, 9 }",
        "[n] -> { B[] -> [0] : n > 0; C[] -> [0] : n <= 0 }",
        "{ B[] -> [0]; C[1] -> [1] }",
        "{ B[1] -> [] }",
    ];
    match number % 5 {
        4 => AstBuild::new(ctx).node_from_schedule(Schedule::parse(
            ctx,
            r#"{ domain: "{ B[] }", child: { mark: "m", child: { leaf } } }"#,
        )?),
        number => AstBuild::new(ctx).node_from_schedule_map(UnionMap::parse(ctx, text[number])?),
    }
}

fn matrix(ctx: &Context, number: usize) -> Result<Mat> {
    let (rows, columns) = [
        (3, 3),
        (2, 4),
        (4, 4),
        (0, 0),
        (0, 3),
        (3, 0),
        (1, 1),
        (3, 2),
        (1, 6),
        (2, 5),
        (1, 7),
        (4, 3),
    ][number % 12];
    let mut mat = Mat::new(ctx, rows, columns)?;
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let entry = [i32::from(row <= column), (row * column % 3) as i32 - 1, 0][number / 12 % 3];
        mat = mat.set_element_si(row, column, entry)?;
    }
    Ok(mat)
}

compared! {
    Val Id BasicSet Set UnionSet Aff PwAff UnionPwAff MultiVal MultiId
}

// ISL lets a set stand for a map from its parameters, and parameters alone for a tuple.
with_lacking_tuples! {
    BasicMap: |ctx, number| match number % 2 {
        0 => BasicMap::from_constraint(make(ctx, number)?),
        _ => BasicMap::identity(parameters(ctx)?),
    };
    Map: |ctx, number| match number % 2 {
        0 => Map::from_domain_and_range(parameters(ctx)?.universe_set()?, make(ctx, 0)?),
        _ => make::<Set>(ctx, 2)?.identity(),
    };
    UnionMap: |ctx, number| make::<UnionMap>(ctx, 0)?.union(make::<Map>(ctx, 8 * number + 7)?.into());
    MultiAff: |ctx, _number| MultiAff::zero(parameters(ctx)?);
    MultiPwAff: |ctx, _number| make::<Set>(ctx, 2)?.max_multi_pw_aff();
    PwMultiAff: |ctx, _number| make::<Set>(ctx, 2)?.lexmin_pw_multi_aff();
    UnionPwMultiAff: |ctx, _number| Ok(make::<PwMultiAff>(ctx, 7)?.into());
    MultiUnionPwAff: |ctx, number| match number % 2 {
        0 => MultiUnionPwAff::from_union_pw_aff_list(parameters(ctx)?, make(ctx, 2)?),
        _ => make::<MultiUnionPwAff>(ctx, 0)?.from_range(),
    };
}

parsed! {
    PwQPolynomial UnionPwQPolynomial PwQPolynomialFold ScheduleConstraints Schedule ValList IdList AffList PwAffList
    UnionPwAffList PwMultiAffList SetList UnionSetList MapList IdToId IdToPwAff MapToBasicSet IdToAstExpr
    FixedBox
}

lists! {
    AstExprList AstNodeList BasicMapList BasicSetList ConstraintList PwQPolynomialFoldList PwQPolynomialList
    QPolynomialList UnionMapList UnionPwMultiAffList
}

built! {
    Space: |ctx, number| space(ctx, number);
    LocalSpace: |ctx, number| match number % 5 {
        3 => make::<Aff>(ctx, 1)?.domain_local_space(),
        4 => make::<BasicSet>(ctx, number / 5)?.local_space(),
        _ => LocalSpace::from_space(space(ctx, number)?),
    };
    Constraint: |ctx, number| match number % 2 {
        0 => first(ctx, number / 2, |set: BasicSet| Ok(nth(set.constraints()?, number / 7))),
        _ => first(ctx, number / 2, |map: BasicMap| Ok(nth(map.constraints()?, number / 7))),
    };
    Point: |ctx, number| make::<Set>(ctx, number)?.sample_point();
    Mat: |ctx, number| matrix(ctx, number);
    Vector: |ctx, number| {
        let size = [3, 4, 0, 1, 2][number % 5];
        (0..size).try_fold(Vector::zero(ctx, size)?, |vector, at| vector.set_element_si(at, ((at + number) % 3) as i32))
    };
    QPolynomial: |ctx, number| match number % 12 {
        11 => QPolynomial::zero_on_domain(space(ctx, 0)?),
        _ => first(ctx, number, |f: PwQPolynomial| Ok(nth(f.pieces()?, number / 9).map(|piece| piece.1))),
    };
    Term: |ctx, number| first(ctx, number, |polynomial: QPolynomial| Ok(nth(polynomial.terms()?, number / 9)));
    QPolynomialFold: |ctx, number| match number % 10 {
        9 => QPolynomialFold::empty(Fold::Max, space(ctx, 0)?),
        _ => first(ctx, number, |f: PwQPolynomialFold| Ok(nth(f.pieces()?, 0).map(|piece| piece.1))),
    };
    UnionPwQPolynomialFold: |ctx, number| Ok(make::<PwQPolynomialFold>(ctx, number)?.into());
    StrideInfo: |ctx, number| make::<Set>(ctx, number % 2)?.stride_info(0);
    ScheduleNode: |ctx, number| {
        let mut nodes = Vec::new();
        make::<Schedule>(ctx, number)?.root()?.foreach_descendant_top_down(|node| {
            nodes.push(node.clone());
            Ok(true)
        })?;
        match number % 23 {
            21 | 22 => ScheduleNode::from_extension(UnionMap::parse(ctx, "{ [] -> E[]; [i] -> E[i] }")?),
            _ => Ok(nodes.swap_remove((1 + number / 7) % nodes.len())),
        }
    };
    UnionAccessInfo: |ctx, number| {
        let map = |text| UnionMap::parse(ctx, text);
        let info = UnionAccessInfo::from_sink(map("{ A[i, j] -> a[j] : 0 <= i, j < 3 }")?)?;
        let info = info.set_must_source(map("{ B[i] -> a[i] : 0 <= i < 3 }")?)?;
        match number % 4 {
            0 => info.set_schedule(make(ctx, 1)?),
            1 => info.set_may_source(map("{ A[i, j] -> a[i] }")?)?.set_schedule_map(make(ctx, 1)?),
            2 => info.set_kill(map("{ B[i] -> a[0] }")?)?.set_schedule(make(ctx, number / 4)?),
            _ => Ok(info),
        }
    };
    UnionFlow: |ctx, number| make::<UnionAccessInfo>(ctx, number % 2)?.compute_flow();
    AstBuild: |ctx, number| match number % 4 {
        0 => AstBuild::from_context(make(ctx, 2)?),
        1 | 2 => Ok(AstBuild::new(ctx)),
        _ => {
            let mut inner = None;
            let build = AstBuild::new(ctx).set_at_each_domain(|node, build| {
                inner = Some(build.clone());
                Ok(node)
            });
            build.node_from_schedule(make(ctx, 0)?)?;
            drop(build);
            inner.ok_or_else(|| Error::custom("no hook ran"))
        }
    };
    AstNode: |ctx, number| ast(ctx, number);
    AstExpr: |ctx, number| match number % 5 {
        0 => ast(ctx, 0)?.for_cond(),
        1 => AstExpr::from_id(make(ctx, 0)?),
        2 => AstExpr::from_val(make(ctx, 0)?),
        3 => ast(ctx, 3)?.user_expr(),
        _ => AstExpr::from_id(make(ctx, 1)?)?.access(make::<AstExpr>(ctx, 2)?.to_list()?),
    };
}

unshared! {
    Vertices: |ctx, number| make::<BasicSet>(ctx, [0, 6, 3, 5, 7][number % 5])?.compute_vertices();
    Vertex: |ctx, number| first(ctx, number, |all: Vertices| Ok(nth(all.vertices()?, number / 5)));
    Cell: |ctx, number| first(ctx, number, |all: Vertices| Ok(nth(all.cells()?, 0)));
    Printer: |ctx, number| {
        let printer = Printer::new(ctx)?.set_output_format(make(ctx, number)?)?;
        match number / 7 % 3 {
            0 => Ok(printer),
            1 => printer.set_yaml_style(YamlStyle::Block)?.yaml_start_mapping(),
            _ => printer.set_note(make(ctx, 0)?, make(ctx, 1)?)?.yaml_start_sequence(),
        }
    };
}
