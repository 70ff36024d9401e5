//! The values of `--at`.

use std::str::FromStr;

use anyhow::{Context as _, Result, bail};

use crate::text::Verbatim;

/// A decimal integer of any size, without a plus sign.
#[derive(Clone)]
pub struct Integer(pub String);

impl FromStr for Integer {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| Self(text.trim_start_matches('+').to_owned())).ok_or(())
    }
}

pub fn assignment<N: FromStr>(text: &str) -> Result<(String, N)> {
    let (name, number) = text.rsplit_once('=').context("write it as NAME=NUMBER")?;
    let number = number.trim();
    match number.parse() {
        Ok(number) => Ok((name.trim().replace('"', ""), number)),
        Err(_) if number.parse::<Integer>().is_ok() => bail!("`{number}` does not fit 128 bits"),
        Err(_) => bail!("`{}` is not an integer", Verbatim(number)),
    }
}

pub fn refuse_repeats<N>(values: &[(String, N)]) -> Result<()> {
    for (position, (name, _)) in values.iter().enumerate() {
        if values[..position].iter().any(|earlier| earlier.0 == *name) {
            bail!("--at gives `{}` twice", Verbatim(name));
        }
    }
    Ok(())
}
