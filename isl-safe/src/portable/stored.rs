//! The envelope of stored objects.

use serde::de::{Deserialize, Deserializer, Error};
use serde::{Serialize, Serializer};

use super::{Pack, Portable};

const VERSION: u32 = 1;

#[derive(serde::Serialize, serde::Deserialize)]
struct Envelope<Name, Form> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    #[serde(rename = "type")]
    name: Name,
    object: Form,
}

fn known_version<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    match u32::deserialize(from)? {
        VERSION => Ok(VERSION),
        other => Err(Error::custom(format!("this isl-safe reads version {VERSION}, not {other}"))),
    }
}

impl<T: Pack> Serialize for Portable<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Envelope { version: VERSION, name: T::NAME, object: &self.0 }.serialize(to)
    }
}

impl<'de, T: Pack> Deserialize<'de> for Portable<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let Envelope::<String, _> { name, object, .. } = Envelope::deserialize(from)?;
        match name == T::NAME {
            true => Ok(Portable(object)),
            false => Err(Error::custom(format!("expected a {}, found a {name}", T::NAME))),
        }
    }
}
