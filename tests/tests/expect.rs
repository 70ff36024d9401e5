//! The lines of a file test, which `docs/testing.md` describes.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use isl_safe::{Context, DimType, Map, PwAff, Set, difference};
use scop::ir::{Block, Function};
use scop::{
    AccessKind, Analysis, Culprit, Loop, Method, Options, ParameterSource, Scop, Statement,
};

/// Fails with a point that is in only one side, if there is one.
macro_rules! same {
    ($actual:expr, $expected:expr $(,)?) => {
        difference($actual, $expected).map_or(Ok(()), |how| Err(anyhow!("{how}")))
    };
}

/// One function, analysed in one way.
pub struct Subject<'a> {
    ctx: Context,
    f: &'a Function,
    analysis: Analysis,
    /// The parameters for which sets are compared.
    within: Set,
}

impl<'a> Subject<'a> {
    /// Analyses `f` as the words of a `with` line say.
    pub fn new(f: &'a Function, words: &str) -> Result<Self> {
        let (ctx, mut options, mut only) = (Context::new(), Options::default(), None);
        for word in words.split_whitespace() {
            options = match word.split_once('=').unwrap_or((word, "")) {
                ("exact", "") => options.with_method(Method::Exact),
                ("patch", "") => options.with_method(Method::Patch),
                ("assume", "") => options.with_wrapping(scop::Wrapping::Assume),
                ("no-panic", "") => options.with_panics(scop::Panics::Assume),
                ("apart", "") => options.with_overlap(scop::Overlap::Assume),
                ("outer", "") => options.with_nesting(scop::Nesting::Outer),
                ("closed-form", "") => options.with_allow_non_scev_backedge_taken_count(false),
                ("budget", amount) => options.with_budget(amount.parse()?),
                ("loop", header) => {
                    only = Some(f.block_named(header).context("no such header")?);
                    options
                }
                _ => bail!("{word} is not an option"),
            };
        }
        let analysis = match only {
            Some(header) => scop::analyze_loop(&ctx, f, header, &options)?,
            None => scop::analyze(&ctx, f, &options)?,
        };
        Ok(Self { within: Set::parse(&ctx, "{ : }")?, ctx, f, analysis })
    }

    /// Checks one line.
    pub fn expect(&mut self, line: &str) -> Result<()> {
        let (head, text) = line.split_once(": ").unwrap_or((line, ""));
        match *head.split_whitespace().collect::<Vec<_>>() {
            ["where"] => self.within = Set::parse(&self.ctx, text)?,
            ["regions"] => equal(self.analysis.scops().len(), text)?,
            ["reasons"] => {
                let codes = self.analysis.rejected().iter().map(|r| r.reason().code());
                let codes: Vec<_> = codes.collect::<BTreeSet<_>>().into_iter().collect();
                equal(codes.join(" "), text)?;
            }
            ["parameters", block] => equal(parameters(self.statement(block)?.0), text)?,
            ["context", block] => same!(self.statement(block)?.0.context(), &text)?,
            ["invalid", block] => {
                let valid = self.statement(block)?.0.valid();
                ensure!(valid.is_disjoint(&Set::parse(&self.ctx, text)?)?, "valid is {valid}");
            }
            [word @ ("domain" | "inexact"), block] => {
                let (region, statement) = self.statement(block)?;
                self.same_set(region, statement.domain(), text)?;
                ensure!(statement.is_exact() == (word == "domain"), "it differs in exactness");
            }
            ["simple", block] => {
                let domain = self.statement(block)?.1.domain();
                let long_number = domain
                    .to_string()
                    .as_bytes()
                    .windows(4)
                    .any(|w| w.iter().all(u8::is_ascii_digit));
                ensure!(domain.n_basic_set()? == 1 && !long_number, "{domain} is not simple");
            }
            ["instances", block, ref settings @ ..] => {
                let (region, statement) = self.statement(block)?;
                let pairs = settings.iter().map(|setting| {
                    let (name, number) = setting.split_once('=').context("write NAME=NUMBER")?;
                    Ok((name, number.parse()?))
                });
                let count = region.at(&pairs.collect::<Result<Vec<_>>>()?)?.instances(statement)?;
                ensure!(statement.is_exact(), "it is not exact");
                equal(count.map_or("unbounded".to_owned(), |count| count.to_string()), text)?;
            }
            ["rejected", header] => self.expect_rejection(self.block(header)?, text)?,
            ["array", block, base] => self.expect_array(block, base, text)?,
            ["access", block, position, ref words @ ..] => {
                self.expect_access(block, position, words, text)?;
            }
            ["apart", block] => {
                let pairs = self.statement(block)?.0.assumed_apart().iter();
                let pairs = pairs.map(|pair| pair.map(|base| self.f.value_label(base)).join(" "));
                equal(
                    pairs.collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(", "),
                    text,
                )?;
            }
            ["passes", block] => {
                let checks = self.statement(block)?.0.assumed_checks().iter();
                equal(
                    checks.map(|&check| self.f.block_name(check)).collect::<Vec<_>>().join(" "),
                    text,
                )?;
            }
            ["accesses", block] => equal(self.statement(block)?.1.accesses().len(), text)?,
            ["out-of-bounds", block] => {
                let valid = self.statement(block)?.0.accesses_valid().context("no accesses")?;
                ensure!(valid.is_disjoint(&Set::parse(&self.ctx, text)?)?, "it is {valid}");
            }
            [word, header] => self.expect_of_loop(word, header, text)?,
            _ => bail!("this is not an expectation"),
        }
        Ok(())
    }

    fn expect_of_loop(&self, word: &str, header: &str, text: &str) -> Result<()> {
        let (region, found) = self.find_loop(self.block(header)?)?;
        let count = |count: Option<&PwAff>| {
            let graph = Map::from_pw_aff(count.context("it has no such count")?.clone())?;
            let [actual, expected] = [graph, Map::parse(&self.ctx, text)?]
                .map(|map| map.intersect_domain(found.entry_condition().clone()));
            let compared = self.compared(region)?;
            same!(
                &actual?.intersect_params(compared.clone())?,
                &expected?.intersect_params(compared)?,
            )
        };
        match word {
            "trips" => count(found.trip_count()),
            "back-edges" => count(found.backedge_count()?.as_ref()),
            "at-most" => count(found.max_trip_count()),
            "entered" => self.same_set(region, found.entry_condition(), text),
            "never-ends" => self.same_set(region, found.never_ends().context("no count")?, text),
            "rotated" => equal(found.is_rotated(), text),
            "guarded" | "unguarded" => {
                let guarded = found.is_entry_guarded_by(&Set::parse(&self.ctx, text)?)?;
                ensure!(
                    guarded == (word == "guarded"),
                    "it is entered at {}",
                    found.entry_condition()
                );
                Ok(())
            }
            _ => bail!("this is not an expectation"),
        }
    }

    fn expect_rejection(&self, header: Block, text: &str) -> Result<()> {
        let mut rejections = self.analysis.rejected().iter();
        let rejection = rejections.find(|r| r.header() == header).context("it is not rejected")?;
        let mut actual = rejection.reason().code().to_owned();
        if let (Culprit::Value(value), true) = (rejection.culprit(), text.contains(' ')) {
            actual = format!("{actual} {}", self.f.value_label(value));
        }
        equal(actual, text)
    }

    fn expect_array(&self, block: &str, base: &str, text: &str) -> Result<()> {
        let region = self.statement(block)?.0;
        let mut arrays = region.arrays().iter();
        let array = arrays.find(|array| self.f.value_label(array.base()) == base);
        let array = array.context("there is no such array")?;
        let (bytes, sizes) = text.split_once(' ').context("write BYTES SIZES")?;
        equal(array.element_bytes(), bytes)?;
        let mut actual = Set::parse(&self.ctx, "{ [] }")?;
        for size in array.inner_sizes() {
            let size = size.clone().project_domain_on_params()?.from_range()?;
            actual = actual.flat_product(Map::from_pw_aff(size)?.range()?)?;
        }
        self.same_set(region, &actual, sizes)
    }

    fn expect_access(&self, block: &str, position: &str, words: &[&str], text: &str) -> Result<()> {
        let (region, statement) = self.statement(block)?;
        let (mut among, mut access) = (statement.accesses(), None);
        for position in position.split('.') {
            access = among.get(position.parse::<usize>()?);
            among = access.map_or(&[], scop::Access::alternatives);
        }
        let access = access.context("there is no such access")?;
        let kind = if access.kind() == AccessKind::Read { "read" } else { "write" };
        let certainty = if access.is_exact() { "must" } else { "may" };
        let base = access.array().map(|array| self.f.value_label(region.arrays()[array].base()));
        equal(
            format!("{certainty} {kind} {}", base.as_deref().unwrap_or("anything")),
            &words.join(" "),
        )?;
        let Some(relation) = access.relation() else { return Ok(()) };
        let (compared, valid) =
            (self.compared(region)?, region.accesses_valid().context("no accesses")?);
        ensure!(compared.is_subset(valid)?, "the accesses hold only for {valid}");
        let domain = statement.domain().clone().reset_tuple_id()?.intersect_params(compared)?;
        let actual = relation.clone().reset_tuple_id(DimType::In)?.reset_tuple_id(DimType::Out)?;
        let expected = Map::parse(&self.ctx, text)?;
        same!(&actual.intersect_domain(domain.clone())?, &expected.intersect_domain(domain)?)
    }

    fn same_set(&self, region: &Scop, actual: &Set, text: &str) -> Result<()> {
        let compared = self.compared(region)?;
        let actual = actual.clone().reset_tuple_id()?.intersect_params(compared.clone())?;
        same!(&actual, &Set::parse(&self.ctx, text)?.intersect_params(compared)?)
    }

    /// The parameters that the test is about. All of them have to be valid.
    fn compared(&self, region: &Scop) -> Result<Set> {
        let compared = region.context().clone().intersect(self.within.clone())?;
        ensure!(!compared.is_empty()?, "no parameters are left to compare");
        ensure!(compared.is_subset(region.valid())?, "the model holds only for {}", region.valid());
        Ok(compared)
    }

    fn block(&self, name: &str) -> Result<Block> {
        self.f.block_named(name).with_context(|| format!("there is no block {name}"))
    }

    fn statement(&self, name: &str) -> Result<(&Scop, &Statement)> {
        let block = self.block(name)?;
        let mut regions = self.analysis.scops().iter();
        let found = regions.find_map(|region| Some((region, region.statement(block)?)));
        found.with_context(|| format!("it is in no region: {:?}", self.messages()))
    }

    /// A loop of a region, or of an outline that says more.
    fn find_loop(&self, header: Block) -> Result<(&Scop, &Loop)> {
        let found = self.analysis.find_best_loop(header);
        found.with_context(|| format!("it is in no region: {:?}", self.messages()))
    }

    fn messages(&self) -> Vec<&str> {
        self.analysis.rejected().iter().map(scop::Rejection::message).collect()
    }
}

/// The sorted names of the integer parameters, and then the kinds of the derived ones.
fn parameters(region: &Scop) -> String {
    let word = |parameter: &scop::Parameter| match parameter.source() {
        ParameterSource::Product(..) => (1, "product".to_owned()),
        ParameterSource::FloorDiv(..) => (1, "quotient".to_owned()),
        _ => (0, parameter.name().to_owned()),
    };
    let mut words: Vec<_> = region.parameters().iter().map(word).collect();
    words.sort();
    words.into_iter().map(|word| word.1).collect::<Vec<_>>().join(" ")
}

fn equal(actual: impl ToString, expected: &str) -> Result<()> {
    ensure!(actual.to_string() == expected, "it is {}", actual.to_string());
    Ok(())
}
