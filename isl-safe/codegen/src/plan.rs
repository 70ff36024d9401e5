//! Turns a C signature and its overrides into a [`Method`], or refuses it.

use anyhow::{Context, Result, bail, ensure};

use crate::headers::{self, Ownership, Signature};
use crate::model::{Callback, Check, Explanation, Kind, Method, Param, Returns, Type};
use crate::overrides::Overrides;

/// Rust's keywords that occur as names in ISL.
const KEYWORDS: [&str; 7] = ["box", "fn", "in", "match", "mod", "move", "type"];

pub struct Planner<'a> {
    pub overrides: &'a Overrides,
    pub types: Vec<Type>,
}

impl Planner<'_> {
    pub fn method(&self, c_name: &str, signature: &Signature) -> Result<Method> {
        let overrides = self.overrides;
        let (owner, name) = self.name(c_name)?;
        let checks = overrides.checks.all(c_name);
        let stated = overrides.params.all(c_name);

        let mut params = Vec::new();
        for (index, param) in signature.params.iter().enumerate() {
            let mark = format!("${index}");
            let stated =
                stated.iter().find_map(|rule| rule.strip_prefix(&mark)?.strip_prefix(": "));
            let kind = self.kind(param, stated)?;
            let scalar = match &kind {
                Kind::Count => true,
                Kind::Enum(name) => name == "DimType",
                _ => false,
            };
            ensure!(
                !scalar || stated.is_some() || checks.iter().any(|check| check.contains(&mark)),
                "no guard covers `{}`",
                param.name
            );
            let receiver = match &kind {
                Kind::Take(ty) | Kind::Keep(ty) => *ty == owner,
                Kind::Context => owner.name == "Context",
                _ => false,
            };
            let name = match param.name.to_lowercase() {
                _ if receiver && index == 0 => "self".into(),
                name if name.is_empty() => format!("arg{index}"),
                name if name == "fn" => "f".into(),
                name => escape(name),
            };
            params.push(Param { name, kind });
        }

        let present = overrides.present.one(c_name)?;
        Ok(Method {
            c_name: c_name.into(),
            owner,
            name,
            result: self.result(&signature.result, overrides.results.one(c_name)?)?,
            checks: (checks.iter().map(|check| self.check(check, &params)))
                .collect::<Result<_>>()?,
            present: present.map(|guard| substitute(guard, &params)),
            walk: overrides.walks.one(c_name)?.map(Into::into),
            notes: (overrides.notes.all(c_name).into_iter().map(Into::into)).collect(),
            params,
            explanation: Explanation::default(),
            walk_explanation: Explanation::default(),
        })
    }

    /// The type that the function belongs to, and its name there.
    fn name(&self, c_name: &str) -> Result<(Type, String)> {
        let bare = &c_name["isl_".len()..];
        let rest = |ty: &Type| bare.strip_prefix(&ty.base)?.strip_prefix('_');
        let (owner, rest) = if let Some(option) = bare.strip_prefix("options_") {
            let (base, name) = ("options".into(), "Context".into());
            (Type { base, name }, option)
        } else if let Some(base) = self.overrides.owners.one(c_name)? {
            (self.object(base).context("unknown owner")?, bare)
        } else {
            let candidates = self.types.iter().filter_map(|ty| Some((ty, rest(ty)?)));
            let longest = candidates.min_by_key(|(_, rest)| rest.len());
            let (owner, rest) = longest.context("it belongs to no type")?;
            (owner.clone(), rest)
        };
        let name = match (self.overrides.names.one(c_name)?, rest) {
            (Some(name), _) => name.into(),
            (None, "read_from_str") => "parse".into(),
            (None, "alloc") => "new".into(),
            (None, _) => format!("_{rest}").replacen("_get_", "_", 1)[1..].to_lowercase(),
        };
        Ok((owner, escape(name)))
    }

    fn object(&self, base: &str) -> Option<Type> {
        self.types.iter().find(|ty| ty.base == base).cloned()
    }

    fn pointer(&self, spelling: &str, stars: &str) -> Option<Type> {
        self.object(spelling.strip_prefix("isl_")?.strip_suffix(stars)?)
    }

    fn kind(&self, param: &headers::Param, stated: Option<&str>) -> Result<Kind> {
        if let Some(signature) = &param.callback {
            let params = signature.params.iter().map(|param| self.kind(param, None));
            let result = match signature.result.as_str() {
                "int" => Returns::Ordering,
                other => self.result(other, None)?,
            };
            let params = params.collect::<Result<Vec<_>>>()?;
            ensure!(params.last() == Some(&Kind::User), "a callback has no data");
            return Ok(Kind::Callback(Box::new(Callback { params, result })));
        }
        if let Some(ty) = self.pointer(&param.spelling, " *") {
            return match (stated, param.ownership) {
                (Some("take"), _) | (None, Ownership::Take) => Ok(Kind::Take(ty)),
                (Some("keep"), _) | (None, Ownership::Keep) => Ok(Kind::Keep(ty)),
                _ => bail!("nothing says who owns `{}`", param.name),
            };
        }
        if let Some(ty) = self.pointer(&param.spelling, " **") {
            ensure!(param.ownership != Ownership::Keep, "it takes an array");
            return Ok(Kind::OutObject(ty));
        }
        if let Some(name) = self.overrides.enums.get(&param.spelling) {
            return Ok(Kind::Enum(name.clone()));
        }
        Ok(match (param.spelling.as_str(), stated) {
            ("isl_ctx *", _) => Kind::Context,
            ("const char *", _) => Kind::Text,
            ("void *", _) => Kind::User,
            ("isl_bool *", _) => Kind::OutFlag,
            ("int" | "unsigned int", None) => Kind::Count,
            ("int", Some("number")) => Kind::Number("i32"),
            ("unsigned int", Some("number")) => Kind::Number("u32"),
            ("double", Some("number")) => Kind::Number("f64"),
            ("long", Some("number")) => Kind::Long("i64"),
            ("unsigned long", Some("number")) => Kind::Long("u64"),
            ("int", Some("flag")) => Kind::Flag,
            ("int", Some(name)) => Kind::Enum(name.into()),
            (other, _) => bail!("no rule for `{}` of type {other}", param.name),
        })
    }

    fn result(&self, spelling: &str, stated: Option<&str>) -> Result<Returns> {
        if let Some(ty) = self.pointer(spelling, " *") {
            return Ok(match stated {
                Some("optional") => Returns::MaybeObject(ty),
                _ => Returns::Object(ty),
            });
        }
        if let Some(name) = self.overrides.enums.get(spelling) {
            return Ok(Returns::Enum(name.clone()));
        }
        Ok(match (spelling, stated) {
            ("isl_bool", Some("found")) => Returns::Found,
            ("isl_stat", _) | ("int", Some("status")) => Returns::Status,
            ("isl_bool", _) | ("int", Some("flag")) => Returns::Bool,
            ("isl_size", _) | ("int", Some("size")) => Returns::Size,
            ("int", Some("index")) => Returns::Index,
            ("int", Some("number")) => Returns::Number("i32"),
            ("int", Some(name)) => Returns::Enum(name.into()),
            ("uint32_t", _) => Returns::Number("u32"),
            ("size_t", _) => Returns::Number("usize"),
            ("double", _) => Returns::Number("f64"),
            ("long", _) => Returns::Long,
            ("const char *", _) => Returns::Name,
            ("char *", _) => Returns::Text,
            _ => bail!("no rule for its result of type {spelling}"),
        })
    }

    /// Reads `guard(argument, ...)`.
    fn check(&self, rule: &str, params: &[Param]) -> Result<Check> {
        let (guard, arguments) = rule.split_once('(').context("a check is not a call")?;
        let failure = self.overrides.guards.get(guard);
        let mut failure = failure.with_context(|| format!("no guard {guard}"))?.clone();
        let arguments = arguments.strip_suffix(')').unwrap_or(arguments);
        for (index, argument) in arguments.split(", ").enumerate() {
            let argument = substitute(argument, params).replace(['&', '?'], "");
            failure = failure.replace(&format!("{{{index}}}"), &format!("`{argument}`"));
        }
        let code = substitute(rule, params);
        Ok(Check { code, failure })
    }
}

/// Replaces each `$n` by that parameter, borrowing it if the function owns it.
fn substitute(rule: &str, params: &[Param]) -> String {
    let mut code = rule.to_owned();
    for (index, Param { name, kind }) in params.iter().enumerate() {
        let borrow = if matches!(kind, Kind::Take(_)) { "&" } else { "" };
        code = code.replace(&format!("${index}."), &format!("{name}."));
        code = code.replace(&format!("${index}"), &format!("{borrow}{name}"));
    }
    code
}

fn escape(name: String) -> String {
    match KEYWORDS.contains(&name.as_str()) {
        true => name + "_",
        false => name,
    }
}
