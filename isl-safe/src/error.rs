//! The one error type.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

/// The result of whatever can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in terms that a program can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The budget of [`Context::with_budget`](crate::Context::with_budget) ran out.
    Budget,
    /// A [`CancelHandle`](crate::CancelHandle) stopped the computation.
    Cancelled,
    /// Text is not in ISL's notation, or is past a limit of the parser.
    Syntax,
    /// The objects belong to different contexts.
    ContextMismatch,
    /// A position does not exist, or a number does not fit the type that was asked for.
    OutOfRange,
    /// A size is past one of the [`limits`](crate::limits).
    TooLarge,
    /// The arguments do not suit the operation: their spaces differ, for example.
    Invalid,
    /// ISL does not implement this case.
    Unsupported,
    /// ISL could not allocate memory.
    OutOfMemory,
    /// ISL met a fault of its own.
    Internal,
    /// ISL failed and did not say whose fault that is. Its assertions on arguments end up here.
    Unknown,
    /// The error was made by [`Error::custom`], or stands for one that an
    /// [`ErrorRelay`](crate::ErrorRelay) holds.
    Custom,
    /// An [`AffExpr`](crate::AffExpr) multiplies two variables, or divides by one.
    NotAffine,
}

/// A failure of ISL, of a guard in front of it, or of a closure that it called.
///
/// ```
/// use isl_safe::{ErrorKind, Set};
///
/// let error = "{ [i] : i > }".parse::<Set>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Syntax);
/// assert_eq!(error.function(), Some("isl_set_read_from_str"));
/// ```
#[derive(Clone)]
pub struct Error(Arc<Details>);

#[derive(Debug)]
pub(crate) struct Details {
    pub(crate) kind: ErrorKind,
    pub(crate) message: Cow<'static, str>,
    pub(crate) function: Option<&'static str>,
    pub(crate) position: Option<(usize, usize)>,
    pub(crate) origin: Option<(String, usize)>,
    custom: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl Details {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Cow<'static, str>>) -> Details {
        Details {
            kind,
            message: message.into(),
            function: None,
            position: None,
            origin: None,
            custom: None,
        }
    }

    pub(crate) fn finish(self) -> Error {
        Error(Arc::new(self))
    }
}

impl ErrorKind {
    /// The message for an error that has no better one.
    pub(crate) fn message(self) -> &'static str {
        match self {
            ErrorKind::Budget => "the budget of operations ran out",
            ErrorKind::Cancelled => "the computation was cancelled",
            ErrorKind::ContextMismatch => "the objects belong to different contexts",
            _ => "ISL failed without saying why",
        }
    }
}

impl Error {
    /// Wraps an error of your own, so that a closure can return it through ISL.
    ///
    /// It is this error's [`source`](std::error::Error::source), so it can still be found in the
    /// chain of an `anyhow::Error`.
    ///
    /// ```
    /// use isl_safe::{Error, Set};
    ///
    /// let set: Set = "{ [i] : 0 <= i < 4 }".parse()?;
    /// let error = set.foreach_point(|_| Err(Error::custom(std::fmt::Error))).unwrap_err();
    /// assert!(error.downcast_ref::<std::fmt::Error>().is_some());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn custom(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        let error = error.into();
        let mut details = Details::new(ErrorKind::Custom, error.to_string());
        details.custom = Some(error);
        details.finish()
    }

    /// The error that was given to [`custom`](Self::custom), if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.custom.as_ref()?.downcast_ref()
    }

    /// What went wrong.
    #[doc(alias = "isl_ctx_last_error")]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in words, without the function or position.
    #[doc(alias = "isl_ctx_last_error_msg")]
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The C function whose method failed.
    pub fn function(&self) -> Option<&'static str> {
        self.0.function
    }

    /// The line of a syntax error, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.position.map(|(line, _)| line)
    }

    /// The column of a syntax error, counted in bytes from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.position.map(|(_, column)| column)
    }

    /// The file and line of ISL's source that raised the error, for a report of a fault.
    #[doc(alias = "isl_ctx_last_error_file")]
    #[doc(alias = "isl_ctx_last_error_line")]
    pub fn origin(&self) -> Option<(&str, usize)> {
        let (file, line) = self.0.origin.as_ref()?;
        Some((file, *line))
    }

    /// Whether the two are clones of one error.
    pub(crate) fn is(&self, other: &Error) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Cow<'static, str>>) -> Error {
        Details::new(kind, message).finish()
    }

    #[cold]
    pub(crate) fn of_kind(kind: ErrorKind) -> Error {
        Error::new(kind, kind.message())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.0.position {
            write!(f, "line {line}, column {column}: ")?;
        } else if let Some(function) = self.0.function {
            write!(f, "{function}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)?;
        match self.origin() {
            Some((file, line)) => write!(f, " ({file}:{line})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&**self.0.custom.as_ref()?)
    }
}
