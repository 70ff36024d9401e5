//! Writes the Rust code of one method.

use crate::docs;
use crate::model::{Callback, Kind, Method, Param, Returns, tuple};

const SAFETY: &str =
    "// SAFETY: the arguments are live, of one context, guarded, and passed as ISL's header says.";

/// The method, and its collecting form if it is the one that has it.
pub fn method(method: &Method) -> String {
    let docs = docs::method(method);
    let (Some(walk), Some((closure, callback))) = (&method.walk, method.callbacks().next()) else {
        let (result, body) = (result(method), body(method));
        return docs + &function(&method.name, &method.params, &result, &body);
    };

    let plain = |param: &&Param| !matches!(param.kind, Kind::Callback(_) | Kind::User);
    let visible = method.params[1..].iter().filter(plain);
    let arguments: Vec<&str> = visible.map(|param| param.name.as_str()).collect();
    let items = &callback.params[..callback.params.len() - 1];
    let names: Vec<String> = (0..items.len()).map(|index| format!("a{index}")).collect();
    let pattern = tuple(&names);
    let collected = format!("self.{walk}({})?", arguments.join(", "));

    let Some(form) = method.collecting_form() else {
        let borrowed: Vec<String> = names.iter().map(|name| format!("&{name}")).collect();
        let test = format!("{closure}({})", borrowed.join(", "));
        let body = [format!("{collected}.every(|{pattern}| {test})")];
        return docs + &function(&method.name, &method.params, "bool", &body);
    };
    let visit = format!("{closure}({})", names.join(", "));
    let each = [format!("{collected}.try_for_each(|{pattern}| {visit})")];
    let types: Vec<String> = items.iter().filter_map(Kind::rust).collect();
    let mut collect = vec![
        "let mut items = Vec::new();".to_owned(),
        format!("let mut {closure} = |{}| keep(&mut items, {pattern});", names.join(", ")),
    ];
    collect.extend(body(method));
    if let Some(last) = collect.last_mut() {
        *last += "?;";
    }
    collect.push("Ok(Items::new(items))".into());
    docs + &function(&method.name, &method.params, "()", &each)
        + "\n"
        + &docs::walk(&form)
        + &function(walk, &form.params, &format!("Items<{}>", tuple(&types)), &collect)
}

/// Every method is `#[inline]`, so that machine code is made only for those that a program calls.
fn function(name: &str, params: &[Param], result: &str, body: &[String]) -> String {
    let declare = |Param { name, kind }: &Param| {
        let ty = kind.rust()?;
        Some(match kind {
            Kind::Take(_) if name == "self" => "self".into(),
            _ if name == "self" => "&self".into(),
            Kind::Callback(_) => format!("mut {name}: {ty}"),
            _ => format!("{name}: {ty}"),
        })
    };
    let params: Vec<String> = params.iter().filter_map(declare).collect();
    let (params, body) = (params.join(", "), body.join("\n        "));
    format!(
        "    #[inline]\n    pub fn {name}({params}) -> Result<{result}> {{\n        {body}\n    }}\n"
    )
}

fn result(method: &Method) -> String {
    let mut parts = vec![method.result.rust()];
    if method.has_only_outputs() {
        parts.clear();
    }
    parts.extend(method.outputs().map(|out| match &out.kind {
        Kind::OutObject(ty) => ty.name.clone(),
        _ => "bool".into(),
    }));
    match method.may_find_nothing() {
        true => format!("Option<{}>", tuple(&parts)),
        false => tuple(&parts),
    }
}

fn body(method: &Method) -> Vec<String> {
    let c_name = &method.c_name;
    let mut lines = Vec::new();
    for (name, callback) in method.callbacks() {
        lines.extend(thunk(name, callback));
    }

    let mut started = false;
    for Param { name, kind } in &method.params {
        let borrow = if matches!(kind, Kind::Take(_)) { "&" } else { "" };
        lines.push(match kind {
            Kind::Context => format!("let call = Call::new({name}, \"{c_name}\");"),
            _ if !kind.is_object() => continue,
            _ if started => format!("call.owns({borrow}{name})?;"),
            _ => format!("let call = Call::on({borrow}{name}, \"{c_name}\");"),
        });
        started = true;
    }
    lines.extend((method.checks.iter()).map(|check| format!("call.{}?;", check.code)));
    if let Some(present) = &method.present {
        lines.push(format!("if !call.{present}? {{ return Ok(None); }}"));
    }

    let mut arguments: Vec<String> = Vec::new();
    let mut closure = "";
    for Param { name, kind } in &method.params {
        match kind {
            Kind::Text => lines.push(format!("let {name} = call.c_string({name})?;")),
            Kind::Long(_) => lines.push(format!("let {name} = call.narrow({name})?;")),
            Kind::OutObject(_) => lines.push(format!("let mut {name} = null_mut();")),
            Kind::OutFlag => lines.push(format!("let mut {name} = 0;")),
            Kind::Callback(callback) => {
                closure = name;
                lines.push(format!(
                    "let mut {name} = Closure::<dyn {}>::new(&call, &mut {name});",
                    callback.rust()
                ));
            }
            _ => {}
        }
        arguments.push(match kind {
            Kind::Context | Kind::Keep(_) => format!("{name}.as_raw()"),
            Kind::Take(_) => format!("call.take({name})"),
            Kind::Text => format!("{name}.as_ptr()"),
            Kind::Count | Kind::Flag | Kind::Enum(_) => format!("{name} as _"),
            Kind::Number(_) | Kind::Long(_) => name.clone(),
            Kind::OutObject(_) | Kind::OutFlag => format!("&mut {name}"),
            Kind::Callback(_) => format!("Some(run_{name})"),
            Kind::User => format!("{closure}.user()"),
        });
    }

    let reader = match &method.result {
        Returns::Object(_) => "object",
        Returns::MaybeObject(_) => "maybe_object",
        Returns::Status => "status",
        Returns::Bool | Returns::Found => "flag",
        Returns::Size => "size",
        Returns::Index => "index",
        Returns::Ordering | Returns::Number(_) => "value",
        Returns::Long => "long",
        Returns::Enum(_) => "choice",
        Returns::Name => "name",
        Returns::Text => "text",
    };
    let mut value = format!("call.{reader}(sys::{c_name}({}))", arguments.join(", "));
    if method.present.is_some() && method.may_find_nothing() {
        value += ".map(Some)";
    }
    lines.push(SAFETY.into());
    if method.outputs().next().is_none() {
        lines.push(format!("unsafe {{ {value} }}"));
        return lines;
    }

    // Every output is adopted before the first `?`, so that a failure frees them all.
    lines.push("unsafe {".into());
    lines.push(format!("    let result = {value};"));
    if method.result == Returns::Found {
        lines.push("    if matches!(result, Ok(false)) { return Ok(None); }".into());
    }
    let mut parts = vec!["result?".to_owned()];
    for Param { name, kind } in method.outputs() {
        if *kind == Kind::OutFlag {
            parts.push(format!("{name} > 0"));
        } else {
            lines.push(format!("    let {name} = call.object({name});"));
            parts.push(format!("{name}?"));
        }
    }
    if method.has_only_outputs() {
        lines.push(format!("    {};", parts.remove(0)));
    }
    lines.push(match method.result {
        Returns::Found => format!("    Ok(Some({}))", tuple(&parts)),
        _ => format!("    Ok({})", tuple(&parts)),
    });
    lines.push("}".into());
    lines
}

/// The C function through which ISL calls the closure `name`.
fn thunk(name: &str, callback: &Callback) -> Vec<String> {
    let (mut params, mut adopted, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    for (index, kind) in callback.params.iter().enumerate() {
        let (c_type, adopt, borrow) = match kind {
            Kind::Take(ty) => (format!("*mut sys::isl_{}", ty.base), "given", ""),
            Kind::Keep(ty) => (format!("*mut sys::isl_{}", ty.base), "lent", "&"),
            Kind::Enum(_) => ("c_int".into(), "named", ""),
            _ => continue,
        };
        params.push(format!("a{index}: {c_type}"));
        adopted.push(format!("        let a{index} = call.{adopt}(a{index});"));
        arguments.push(format!("{borrow}a{index}?"));
    }
    let (c_result, answer) = match &callback.result {
        Returns::Object(ty) => (format!("*mut sys::isl_{}", ty.base), "object"),
        Returns::Bool => ("c_int".into(), "flag"),
        Returns::Ordering => ("c_int".into(), "ordering"),
        _ => ("c_int".into(), "status"),
    };
    let (params, arguments) = (params.join(", "), arguments.join(", "));
    let mut lines = vec![
        format!("unsafe extern \"C\" fn run_{name}({params}, user: *mut c_void) -> {c_result} {{"),
        "    // SAFETY: ISL hands back the closure below, with arguments as its header says."
            .into(),
        "    unsafe {".into(),
        format!("        let (call, f) = Closure::<dyn {}>::from_user(user);", callback.rust()),
    ];
    lines.extend(adopted);
    lines.push(format!("        call.answer_{answer}(|| f({arguments}))"));
    lines.extend(["    }".into(), "}".into()]);
    lines
}
