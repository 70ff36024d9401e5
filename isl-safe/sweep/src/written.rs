//! The calls of what isl-safe has written by hand.

use isl_safe::*;

use crate::Call;
use crate::trial::{Sample, Trial};

macro_rules! calls {
    ($($name:literal $t:ident($($arg:ident: $ty:ty),*) => $call:expr;)+ @generic $($function:ident: $($each:ident)+;)+) => {
        pub const CALLS: &[Call] = &[
            $(($name, &[$(stringify!($ty)),*], |$t| {
                $(let $arg = $t.draw::<$ty>()?;)*
                $t.run(|| $call)
            }),)+
            $($((concat!(stringify!($function), " ", stringify!($each)), &[stringify!($each)], $function::<$each>),)+)+
        ];
    };
}

fn portable<T: Sample + ToPortable>(t: &Trial) -> Result<()> {
    let (object, ctx) = (t.draw::<T>()?, t.draw()?);
    t.run(|| object.to_portable()?.restore(&ctx))
}

fn equal<T: Sample + PartialEq>(t: &Trial) -> Result<()> {
    let (a, ctx) = (t.draw::<T>()?, t.draw()?);
    let b = T::make(&ctx, t.draw()?)?;
    t.run(|| Ok(a == b))
}

fn hooked(t: &Trial, build: AstBuild) -> HookedBuild<'_> {
    let replace = |node, build: &AstBuild| {
        t.offer(node);
        t.offer(build.clone());
        t.answer()
    };
    (build.set_at_each_domain(replace).set_after_each_for(replace).set_after_each_mark(replace))
        .set_before_each_for(|_| t.answer())
        .set_before_each_mark(|_, _| t.answer())
}

fn printing(t: &Trial) -> AstPrintOptions<'_> {
    let options = AstPrintOptions::new().set_print_user(|p, _, _| {
        t.offer(p);
        t.answer()
    });
    options.set_print_for(|p, options, node| t.answer().and_then(|()| node.for_print(p, options)))
}

fn flow(t: &Trial, sink: Map, sources: [(Map, bool); 2], shared: usize) -> Result<String> {
    let info =
        AccessInfo::new(sink, 0, move |a: &usize, b| shared.saturating_mul(2) | usize::from(a > b));
    let add =
        |info: AccessInfo<'static, _>, (index, (map, must))| info.add_source(map, must, index + 1);
    let info: AccessInfo<'_, _> = sources.into_iter().enumerate().fold(info, add);
    let restrict = |map: &Map, sink: &Set, _: &usize| {
        Ok(match t.answer::<usize>()? {
            0 => Restriction::None,
            1 => Restriction::Input { source: map.clone().range()?, sink: sink.clone() },
            2 => Restriction::Output(t.answer()?),
            _ => Restriction::Empty,
        })
    };
    Ok(format!("{:?}", info.set_restrict(restrict).compute_flow()?))
}

/// What each loop of `ast` carries.
fn carried(ast: &AstNode, dependences: &UnionMap) -> Result<Vec<UnionMap>> {
    let mut carried = Vec::new();
    ast.foreach_descendant_top_down(|node| {
        if node.type_()? == AstNodeType::For {
            carried.push(node.for_carried(dependences)?);
        }
        Ok(true)
    })?;
    // Also for an AST without loops, so that dependences of another context are refused.
    carried.push(UnionMap::union_all(&ast.ctx(), [dependences])?);
    Ok(carried)
}

fn aligned<T: Sample + Alignable + std::fmt::Debug + 'static>(t: &Trial) -> Result<()> {
    let (object, other) = (t.draw::<T>()?, t.draw::<Set>()?);
    t.run(|| align_two(other, object).map(|(_, object)| object))
}

fn ordered<T: Sample + PartialOrd>(t: &Trial) -> Result<()> {
    let (a, ctx) = (t.draw::<T>()?, t.draw()?);
    let b = T::make(&ctx, t.draw()?)?;
    t.run(|| Ok(a.partial_cmp(&b)))
}

fn graph<T: Sample + Into<Map>>(t: &Trial) -> Result<()> {
    let function = t.draw::<T>()?;
    t.run(|| Ok(function.into()))
}

calls! {
    "isl_ast_build_node_from_schedule" t(b: AstBuild, s: Schedule) => b.node_from_schedule(s);
    "isl_ast_build_node_from_schedule_map" t(b: AstBuild, s: UnionMap) => b.node_from_schedule_map(s);
    "isl_ast_build_ast_from_schedule" t(b: AstBuild, s: UnionMap) => b.ast_from_schedule(s);
    "hooks on a tree" t(b: AstBuild, s: Schedule) => hooked(t, b).node_from_schedule(s);
    "hooks on a map" t(b: AstBuild, s: UnionMap) => hooked(t, b).node_from_schedule_map(s);
    "isl_ast_build_set_create_leaf" t(b: AstBuild, s: UnionMap) => b
        .set_create_leaf(|build| t.answer().and_then(|()| build.node_from_schedule_map(build.schedule()?)))
        .node_from_schedule_map(s);
    "isl_ast_node_print" t(n: AstNode, p: Printer) => n.print(p, &printing(t));
    "isl_ast_node_for_print" t(n: AstNode, p: Printer) => n.for_print(p, &printing(t));
    "isl_ast_node_if_print" t(n: AstNode, p: Printer) => n.if_print(p, &printing(t));
    "isl_access_info_compute_flow" t(s: Map, a: Map, x: bool, b: Map, y: bool, n: usize) => flow(t, s, [(a, x), (b, y)], n);
    "isl_basic_set_dims_get_sign" t(s: BasicSet, k: DimType, at: usize, n: usize) => s.dims_sign(k, at, n);
    "isl_mat_col_add" t(m: Mat, a: usize, b: usize) => m.col_add(a, b);
    "isl_qpolynomial_substitute" t(p: QPolynomial, k: DimType, at: usize, v: QPolynomial) => p.substitute(k, at, &[v]);
    "isl_qpolynomial_fold_substitute" t(p: QPolynomialFold, k: DimType, at: usize, v: QPolynomial) => p.substitute(k, at, &[v]);
    "isl_set_foreach_point" t(s: Set) => s.foreach_point(|_| t.answer());
    "isl_union_set_foreach_point" t(s: UnionSet) => s.foreach_point(|_| t.answer());
    "isl_set_count_val" t(s: Set) => s.count_val();
    "card of a basic set" t(s: BasicSet) => s.card();
    "card of a set" t(s: Set) => s.card();
    "card of a basic map" t(m: BasicMap) => m.card();
    "card of a map" t(m: Map) => m.card();
    "card of sets" t(s: UnionSet) => s.card();
    "card of maps" t(m: UnionMap) => m.card();
    "sum of a polynomial" t(f: PwQPolynomial) => f.sum();
    "sum of polynomials" t(f: UnionPwQPolynomial) => f.sum();
    "sum over a set" t(s: Set, f: PwQPolynomial) => s.apply_pw_qpolynomial(f);
    "sum over a map" t(m: Map, f: PwQPolynomial) => m.apply(f);
    "sum over sets" t(s: UnionSet, f: UnionPwQPolynomial) => s.apply_union_pw_qpolynomial(f);
    "sum over maps" t(m: UnionMap, f: UnionPwQPolynomial) => m.apply(f);
    "isl_id_alloc" t(c: Context, name: String) => Id::new(&c, &name);
    "isl_id_set_free_user" t(s: Set, name: String) => {
        let id = Id::with_data(&s.ctx(), &name, s.clone())?;
        s.set_tuple_id(id)?.lexmin()?.reset_user()
    };
    "isl_val_int_from_chunks" t(c: Context, a: u32, b: u32) => Val::int_from_chunks(&c, &[a, b]);
    "isl_val_get_abs_num_chunks" t(v: Val) => v.abs_num_chunks();
    "a gist that grows its tableau" t(c: Context) => {
        let map = BasicMap::parse(&c, "[n] -> { [i, j] -> [i + 1, j] : 0 <= j <= i < n }")?;
        let known = BasicSet::parse(&c, "[n] -> { [0:3, 0:3] : n = 3 }")?;
        let even = BasicSet::parse(&c, "[n] -> { [i, j] : (i + j) mod 2 = 0 }")?;
        map.neg()?.lower_bound_si(DimType::In, 1, 1)?.gist_domain((known & even)?)
    };
    "to integer" t(v: Val) => v.to_i64();
    "view of an expression" t(e: AstExpr) => e.view();
    "view of an AST" t(n: AstNode) => n.children();
    "view of a schedule" t(n: ScheduleNode) => n.view();
    "key of sets" t(s: UnionSet) => s.key();
    "key of maps" t(m: UnionMap) => m.key();
    "named variable" t(s: Space, name: String) => s.var(&name);
    "named constant" t(s: Space, value: i64) => s.constant(value);
    "named map" t(c: Context, p: String, a: String, b: String) => Space::named_map(&c, &[&p], &[&a], &[&b]);
    "named parameters" t(s: Space, a: String, b: String) => s.with_params([a, b]);
    "named tuple" t(s: Space, tuple: String, a: String) => s.with_tuple(&tuple, [a]);
    "named variables" t(s: Space) => s.expr_dict();
    "named projection of a set" t(s: Set, name: String, k: DimType) => s.project_out_except([name], &[k]);
    "named projection of a map" t(m: BasicMap, name: String) => m.project_out_named([name]);
    "named elimination in a set" t(s: BasicSet, name: String, k: DimType) => s.eliminate_except([name], &[k]);
    "named elimination in a map" t(m: Map, name: String) => m.eliminate_named([name]);
    "named alignment of a map" t(m: Map, s: Space) => m.align_to_extended(&s);
    "named alignment of a function" t(f: MultiPwAff, s: Space) => f.align_to(&s);
    "expression of a sum" t(a: PwAff, b: Aff, c: i64) => (c - AffExpr::from(a) + b).abs().to_pw_aff();
    "expression of a product" t(a: PwAff, b: PwAff) => (AffExpr::from(a) * b).to_aff();
    "expression of a quotient" t(a: PwAff, b: PwAff) => (AffExpr::from(a) / b).to_pw_aff();
    "expression of a remainder" t(a: Aff, b: Val) => a % b;
    "expression of a choice" t(s: Set, a: PwAff, b: i64) => AffCond::from(s).select(a, b).to_pw_aff();
    "expression of a condition" t(a: PwAff, b: Val, s: Set) => cond!(0 <= a < b || !s).to_set();
    "expression of a map" t(m: Map, s: Space) => AffCond::from(m).on(&s).to_map();
    "expression of a tuple" t(s: Set, a: PwAff, name: String) => s.maps_to((a, 1)).named(&name).to_map();
    "expression of a band" t(s: Space) => s.maps_to(()).to_multi_union_pw_aff();
    "operator on functions" t(a: Aff, b: Aff) => a + b;
    "operator on basic sets" t(a: BasicSet, b: BasicSet) => a & b;
    "operator on basic maps" t(a: BasicMap, b: BasicMap) => a & b;
    "operator on polynomials" t(a: QPolynomial, b: QPolynomial) => a * b;
    "operator on pieces of polynomials" t(a: PwQPolynomial, b: PwQPolynomial) => a * b;
    "tiles by numbers" t(n: ScheduleNode, a: i64) => n.band_tile_by([a]);
    "marks by name" t(n: ScheduleNode, name: String) => n.insert_mark_named(&name)?.marks_named(&name);
    "recorded loops of a tree" t(b: AstBuild, s: Schedule, d: UnionMap) => carried(&b.record_loops().node_from_schedule(s)?, &d);
    "recorded loops of a map" t(b: AstBuild, s: UnionMap, d: UnionMap) => carried(&b.record_loops().node_from_schedule_map(s)?, &d);
    "widen a constraint" t(c: Constraint) => Ok(UnionMap::from(BasicMap::from(c)));
    "widen a point" t(p: Point) => Ok(UnionSet::from(p));
    "widen a function" t(f: Aff) => Ok((
        UnionPwMultiAff::from(f.clone()),
        MultiUnionPwAff::from(MultiPwAff::from(f.clone())),
        UnionPwQPolynomial::from(PwQPolynomial::from(QPolynomial::from(f))),
    ));
    "widen pieces" t(f: PwAff) => Ok((UnionPwMultiAff::from(f.clone()), MultiUnionPwAff::from(UnionPwAff::from(f))));
    "widen a tuple" t(f: MultiAff) => Ok((MultiPwAff::from(f.clone()), MultiUnionPwAff::from(f)));
    "widen a piecewise tuple" t(f: PwMultiAff) => Ok(MultiUnionPwAff::from(MultiPwAff::from(f)));
    "widen a tuple of pieces" t(f: MultiPwAff) => Ok(MultiUnionPwAff::from(f));
    "widen a union" t(f: UnionPwAff) => Ok((UnionPwMultiAff::from(f.clone()), MultiUnionPwAff::from(f)));
    "widen a term" t(term: Term) => Ok(QPolynomial::from(term));
    "widen a fold" t(f: QPolynomialFold) => Ok(UnionPwQPolynomialFold::from(PwQPolynomialFold::from(f)));
    @generic
    portable: Val Id Space Point BasicSet Set BasicMap Map UnionSet UnionMap Aff PwAff MultiAff PwMultiAff
        MultiPwAff UnionPwAff UnionPwMultiAff MultiUnionPwAff MultiVal MultiId QPolynomial PwQPolynomial
        UnionPwQPolynomial QPolynomialFold PwQPolynomialFold UnionPwQPolynomialFold Schedule ScheduleConstraints;
    aligned: BasicSet Set BasicMap Map Aff PwAff MultiAff PwMultiAff MultiPwAff;
    ordered: BasicSet BasicMap Set UnionMap;
    graph: Aff PwAff MultiAff PwMultiAff;
    equal: Point Aff PwAff MultiAff PwMultiAff MultiPwAff UnionPwAff UnionPwMultiAff MultiUnionPwAff;
}
