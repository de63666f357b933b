//! A property's value, as a program's bytes and back.

use mqlet::Value;
use mqlet::mqi::{Ccsid, Encoding, Reason};
use mqlet_core::layout::ByteOrder;
use mqlet_core::program::constants::*;

use crate::memory;
use crate::outcome::Result;

#[derive(Clone)]
pub enum Owned {
    Scalar(Value<'static>),
    Text(String),
    Bytes(Vec<u8>),
}

impl From<Value<'_>> for Owned {
    fn from(value: Value<'_>) -> Self {
        Self::Scalar(match value {
            Value::String(text) => return Self::Text(text.chars().collect()),
            Value::Bytes(bytes) => return Self::Bytes(bytes.iter().collect()),
            Value::Null => Value::Null,
            Value::Bool(value) => value.into(),
            Value::I8(value) => value.into(),
            Value::I16(value) => value.into(),
            Value::I32(value) => value.into(),
            Value::I64(value) => value.into(),
            Value::F32(value) => value.into(),
            Value::F64(value) => value.into(),
        })
    }
}

/// Turns a number's little-endian bytes into those of `encoding`, or back.
fn reorder(bytes: &mut [u8], encoding: Encoding) -> Result<()> {
    if encoding.byte_order().ok_or(Reason::SOURCE_INTEGER_ENC_ERROR)? == ByteOrder::Big {
        bytes.reverse();
    }
    Ok(())
}

fn number<const N: usize>(bytes: &[u8], encoding: Encoding) -> Result<[u8; N]> {
    let mut bytes: [u8; N] = bytes.try_into().or(Err(Reason::BUFFER_LENGTH_ERROR))?;
    reorder(&mut bytes, encoding).map(|()| bytes)
}

fn parse<T: std::str::FromStr + Into<Value<'static>>>(text: &str) -> Result<Value<'static>> {
    Ok(text.trim().parse::<T>().or(Err(Reason::PROP_NUMBER_FORMAT_ERROR))?.into())
}

impl Owned {
    pub fn read(kind: i32, bytes: &[u8], ccsid: Ccsid, encoding: Encoding) -> Result<Self> {
        Ok(Self::Scalar(match kind {
            MQTYPE_STRING => return memory::decode(bytes, ccsid, encoding).map(Self::Text),
            MQTYPE_BYTE_STRING => return Ok(Self::Bytes(bytes.into())),
            MQTYPE_NULL => number::<0>(bytes, encoding).map(|_| Value::Null)?,
            MQTYPE_BOOLEAN => (number(bytes, encoding)? != [0; 4]).into(),
            MQTYPE_INT8 => i8::from_le_bytes(number(bytes, encoding)?).into(),
            MQTYPE_INT16 => i16::from_le_bytes(number(bytes, encoding)?).into(),
            MQTYPE_INT32 => i32::from_le_bytes(number(bytes, encoding)?).into(),
            MQTYPE_INT64 => i64::from_le_bytes(number(bytes, encoding)?).into(),
            MQTYPE_FLOAT32 => f32::from_le_bytes(number(bytes, encoding)?).into(),
            MQTYPE_FLOAT64 => f64::from_le_bytes(number(bytes, encoding)?).into(),
            _ => return Err(Reason::PROPERTY_TYPE_ERROR.into()),
        }))
    }

    pub fn lend(&self) -> Value<'_> {
        match self {
            Self::Scalar(value) => *value,
            Self::Text(text) => text.as_str().into(),
            Self::Bytes(bytes) => bytes.as_slice().into(),
        }
    }

    /// Its `MQTYPE_*` and its bytes.
    pub fn write(&self, ccsid: Ccsid, encoding: Encoding) -> Result<(i32, Vec<u8>)> {
        let (kind, mut bytes) = match *self {
            Self::Text(ref text) => {
                return Ok((MQTYPE_STRING, memory::encode(text, ccsid, encoding)?));
            }
            Self::Bytes(ref bytes) => return Ok((MQTYPE_BYTE_STRING, bytes.clone())),
            Self::Scalar(Value::Bool(value)) => {
                (MQTYPE_BOOLEAN, i32::from(value).to_le_bytes().into())
            }
            Self::Scalar(Value::I8(value)) => (MQTYPE_INT8, value.to_le_bytes().into()),
            Self::Scalar(Value::I16(value)) => (MQTYPE_INT16, value.to_le_bytes().into()),
            Self::Scalar(Value::I32(value)) => (MQTYPE_INT32, value.to_le_bytes().into()),
            Self::Scalar(Value::I64(value)) => (MQTYPE_INT64, value.to_le_bytes().into()),
            Self::Scalar(Value::F32(value)) => (MQTYPE_FLOAT32, value.to_le_bytes().into()),
            Self::Scalar(Value::F64(value)) => (MQTYPE_FLOAT64, value.to_le_bytes().into()),
            Self::Scalar(_) => (MQTYPE_NULL, Vec::new()),
        };
        reorder(&mut bytes, encoding).map(|()| (kind, bytes))
    }

    /// The value as another `MQTYPE_*`. Numbers only widen.
    pub fn convert(&self, kind: i32) -> Result<Self> {
        let refused = Reason::PROP_CONV_NOT_SUPPORTED;
        if kind == MQTYPE_AS_SET || kind == self.write(Ccsid::UTF_8, Encoding::NATIVE)?.0 {
            return Ok(self.clone());
        }
        let value = self.lend();
        let (targets, text) = match value {
            Value::Bool(value) if kind == MQTYPE_STRING => {
                return Ok(Self::Text(if value { "TRUE" } else { "FALSE" }.into()));
            }
            Value::Null => return Err(refused.into()),
            _ if kind == MQTYPE_STRING => return Ok(Self::Text(value.to_string())),
            Value::F32(value) if kind == MQTYPE_FLOAT64 => {
                return Ok(Self::Scalar(f64::from(value).into()));
            }
            Value::Bool(value) => (MQTYPE_INT8..=MQTYPE_INT64, u8::from(value).to_string()),
            Value::I8(_) => (MQTYPE_INT16..=MQTYPE_INT64, value.to_string()),
            Value::I16(_) => (MQTYPE_INT32..=MQTYPE_INT64, value.to_string()),
            Value::I32(_) => (MQTYPE_INT64..=MQTYPE_INT64, value.to_string()),
            Value::String(_) => (MQTYPE_BOOLEAN..=MQTYPE_FLOAT64, value.to_string()),
            _ => return Err(refused.into()),
        };
        Ok(Self::Scalar(match kind {
            _ if !targets.contains(&kind) => return Err(refused.into()),
            MQTYPE_BOOLEAN => match &*text.to_ascii_uppercase() {
                "TRUE" | "1" => true.into(),
                "FALSE" | "0" => false.into(),
                _ => return Err(Reason::PROP_NUMBER_FORMAT_ERROR.into()),
            },
            MQTYPE_INT8 => parse::<i8>(&text)?,
            MQTYPE_INT16 => parse::<i16>(&text)?,
            MQTYPE_INT32 => parse::<i32>(&text)?,
            MQTYPE_INT64 => parse::<i64>(&text)?,
            MQTYPE_FLOAT32 => parse::<f32>(&text)?,
            MQTYPE_FLOAT64 => parse::<f64>(&text)?,
            _ => return Err(refused.into()),
        }))
    }
}
