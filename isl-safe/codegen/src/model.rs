//! What a C function becomes in Rust.

/// One of ISL's object types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    /// The C name without `isl_`.
    pub base: String,
    pub name: String,
}

/// How a parameter crosses into C.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Context,
    Take(Type),
    Keep(Type),
    Text,
    /// A position or count, which a guard has to bound.
    Count,
    /// A number that is the same type on both sides.
    Number(&'static str),
    /// A `long` or `unsigned long`, whose width depends on the platform.
    Long(&'static str),
    Flag,
    Enum(String),
    OutObject(Type),
    OutFlag,
    Callback(Box<Callback>),
    /// The `void *` that goes with the callback before it.
    User,
}

/// A closure that ISL calls before the function returns.
#[derive(Clone, Debug, PartialEq)]
pub struct Callback {
    pub params: Vec<Kind>,
    pub result: Returns,
}

/// How a result crosses back.
#[derive(Clone, Debug, PartialEq)]
pub enum Returns {
    Object(Type),
    /// An object, or null without an error.
    MaybeObject(Type),
    Status,
    Bool,
    /// Whether the outputs were written.
    Found,
    Size,
    /// A position, or -1 without an error.
    Index,
    Ordering,
    Number(&'static str),
    Long,
    Enum(String),
    /// A string that stays ISL's, or null without an error.
    Name,
    /// A string that becomes ours.
    Text,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub kind: Kind,
}

/// A call of one of isl-safe's guards.
#[derive(Clone, Debug)]
pub struct Check {
    pub code: String,
    /// Completes "Fails if".
    pub failure: String,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub c_name: String,
    pub owner: Type,
    pub name: String,
    pub params: Vec<Param>,
    pub result: Returns,
    pub checks: Vec<Check>,
    /// A guard that says whether there is a result at all.
    pub present: Option<String>,
    /// The method that collects what the callback is given.
    pub walk: Option<String>,
    pub notes: Vec<String>,
    pub explanation: Explanation,
    /// The explanation of the method that `walk` names.
    pub walk_explanation: Explanation,
}

/// What the reference says that a method computes.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The first is one sentence, which rustdoc shows as the summary.
    pub paragraphs: Vec<String>,
    /// The lines of a doctest, or none.
    pub example: Vec<String>,
}

impl Kind {
    /// The type in a Rust signature, or `None` if the parameter does not appear there.
    pub fn rust(&self) -> Option<String> {
        Some(match self {
            Kind::Context => "&Context".into(),
            Kind::Take(ty) => ty.name.clone(),
            Kind::Keep(ty) => format!("&{}", ty.name),
            Kind::Text => "&str".into(),
            Kind::Count => "usize".into(),
            Kind::Number(name) | Kind::Long(name) => (*name).into(),
            Kind::Flag => "bool".into(),
            Kind::Enum(name) => name.clone(),
            Kind::Callback(callback) => format!("impl {}", callback.rust()),
            Kind::OutObject(_) | Kind::OutFlag | Kind::User => return None,
        })
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Kind::Take(_) | Kind::Keep(_))
    }
}

impl Callback {
    /// The closure's trait.
    pub fn rust(&self) -> String {
        let params: Vec<_> = self.params.iter().filter_map(Kind::rust).collect();
        let (params, result) = (params.join(", "), self.result.rust());
        format!("FnMut({params}) -> Result<{result}>")
    }
}

impl Returns {
    pub fn rust(&self) -> String {
        match self {
            Returns::Object(ty) => ty.name.clone(),
            Returns::MaybeObject(ty) => format!("Option<{}>", ty.name),
            Returns::Status | Returns::Found => "()".into(),
            Returns::Bool => "bool".into(),
            Returns::Size => "usize".into(),
            Returns::Index => "Option<usize>".into(),
            Returns::Ordering => "Ordering".into(),
            Returns::Number(name) => (*name).into(),
            Returns::Long => "i64".into(),
            Returns::Enum(name) => name.clone(),
            Returns::Name => "Option<String>".into(),
            Returns::Text => "String".into(),
        }
    }
}

impl Method {
    /// Whether C's own result says nothing that the outputs do not.
    pub fn has_only_outputs(&self) -> bool {
        self.outputs().next().is_some() && matches!(self.result, Returns::Status | Returns::Found)
    }

    /// Whether the whole result is wrapped in an `Option`.
    pub fn may_find_nothing(&self) -> bool {
        (self.present.is_some() && self.result != Returns::Name) || self.result == Returns::Found
    }

    /// The parameters that C writes results through.
    pub fn outputs(&self) -> impl Iterator<Item = &Param> {
        let params = self.params.iter();
        params.filter(|param| matches!(param.kind, Kind::OutObject(_) | Kind::OutFlag))
    }

    /// The name, parameters and explanation of the method that collects this walk's items. A test
    /// such as `every` has none of its own: it uses that of the `foreach` beside it.
    pub fn collecting_form(&self) -> Option<Method> {
        let name = self.walk.clone()?;
        self.callbacks().next().filter(|(_, callback)| callback.result != Returns::Bool)?;
        let mut form = Method { name, explanation: self.walk_explanation.clone(), ..self.clone() };
        form.params.retain(|param| !matches!(param.kind, Kind::Callback(_)));
        Some(form)
    }

    /// The parameters that take closures.
    pub fn callbacks(&self) -> impl Iterator<Item = (&str, &Callback)> {
        self.params.iter().filter_map(|param| match &param.kind {
            Kind::Callback(callback) => Some((param.name.as_str(), &**callback)),
            _ => None,
        })
    }
}

/// `items` as a tuple, or alone if there is one.
pub fn tuple(items: &[String]) -> String {
    match items {
        [item] => item.clone(),
        _ => format!("({})", items.join(", ")),
    }
}
