//! Thrift calls with the binary protocol, on values that are addressed by field number.
//!
//! The few calls that we make need no generated code, and read the replies of every version.

use std::collections::BTreeMap;
use std::io::{BufReader, BufWriter, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use thrift::protocol::{
    TBinaryInputProtocol, TBinaryOutputProtocol, TFieldIdentifier, TInputProtocol, TListIdentifier,
    TMessageIdentifier, TMessageType, TOutputProtocol, TType,
};
use thrift::transport::{TFramedReadTransport, TFramedWriteTransport};

use super::CONNECT_TIMEOUT;

const MAX_DEPTH: usize = 32;

/// A value to send.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Bool(bool),
    I16(i16),
    I32(i32),
    I64(i64),
    Bytes(&'a [u8]),
    Text(&'a str),
    Texts(&'a [&'a str]),
    I32s(&'a [i32]),
    Struct(&'a [(i16, Argument<'a>)]),
}

/// A value received. Asking it for what it is not gives an empty answer.
#[derive(Debug)]
pub enum Value {
    /// Missing, or of a type that we never look at.
    Other,
    Integer(i64),
    Double(f64),
    Text(String),
    /// Bytes that are not UTF-8, and what can be read of them.
    Bytes(Vec<u8>, String),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
    Struct(Vec<(i16, Value)>),
}

/// An exception that the method declares. The connection can still be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Declared(String);

pub struct Client {
    input: TBinaryInputProtocol<Box<dyn Read + Send>>,
    output: TBinaryOutputProtocol<Box<dyn Write + Send>>,
}

impl Client {
    /// `patience` is how long the server may stay silent.
    pub fn connect(authority: &str, patience: Duration) -> Result<Self> {
        let stream = Self::stream(authority, patience)?;
        Ok(Self::over(
            BufReader::new(stream.try_clone()?),
            BufWriter::new(stream),
        ))
    }

    /// For a stream on which SASL has been negotiated, and each message follows its length.
    pub fn framed(stream: TcpStream) -> Result<Self> {
        let input = TFramedReadTransport::new(stream.try_clone()?);
        Ok(Self::over(input, TFramedWriteTransport::new(stream)))
    }

    fn over(input: impl Read + Send + 'static, output: impl Write + Send + 'static) -> Self {
        Self {
            input: TBinaryInputProtocol::new(Box::new(input), true),
            output: TBinaryOutputProtocol::new(Box::new(output), true),
        }
    }

    pub fn stream(authority: &str, patience: Duration) -> Result<TcpStream> {
        let mut attempt = Err(anyhow!("it has no address"));
        for address in authority.to_socket_addrs()? {
            attempt =
                attempt.or_else(|_| Ok(TcpStream::connect_timeout(&address, CONNECT_TIMEOUT)?));
        }
        let stream = attempt?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(patience))?;
        stream.set_write_timeout(Some(patience))?;
        Ok(stream)
    }

    /// What the method returns, or `None` if the server does not have it.
    pub fn try_call(
        &mut self,
        method: &str,
        arguments: &[(i16, Argument)],
    ) -> Result<Option<Value>> {
        let call = TMessageIdentifier::new(method, TMessageType::Call, 0);
        self.output.write_message_begin(&call)?;
        write(&mut self.output, Argument::Struct(arguments))?;
        self.output.flush()?;

        if self.input.read_message_begin()?.message_type == TMessageType::Exception {
            let error = thrift::Error::read_application_error_from_in_protocol(&mut self.input)?;
            let is_unknown = error.kind == thrift::ApplicationErrorKind::UnknownMethod;
            ensure!(is_unknown, "{method}: {}", error.message);
            return Ok(None);
        }
        match read_fields(&mut self.input, 0)?.pop() {
            Some((0, value)) => Ok(Some(value)),
            Some((_, error)) => bail!(Declared(format!("{method}: {}", error.field(1).text()))),
            None => bail!("{method} returned nothing"),
        }
    }

    pub fn call(&mut self, method: &str, arguments: &[(i16, Argument)]) -> Result<Value> {
        let result = self.try_call(method, arguments)?;
        result.with_context(|| format!("the server has no method {method}"))
    }
}

fn write(output: &mut impl TOutputProtocol, argument: Argument) -> thrift::Result<()> {
    match argument {
        Argument::Bool(value) => output.write_bool(value),
        Argument::I16(number) => output.write_i16(number),
        Argument::I32(number) => output.write_i32(number),
        Argument::I64(number) => output.write_i64(number),
        Argument::Bytes(bytes) => output.write_bytes(bytes),
        Argument::Text(text) => output.write_string(text),
        Argument::Texts(texts) => {
            output.write_list_begin(&TListIdentifier::new(TType::String, texts.len() as i32))?;
            texts.iter().try_for_each(|text| output.write_string(text))
        }
        Argument::I32s(numbers) => {
            output.write_list_begin(&TListIdentifier::new(TType::I32, numbers.len() as i32))?;
            numbers.iter().try_for_each(|&n| output.write_i32(n))
        }
        Argument::Struct(fields) => {
            for &(id, field) in fields {
                let kind = match field {
                    Argument::Bool(_) => TType::Bool,
                    Argument::I16(_) => TType::I16,
                    Argument::I32(_) => TType::I32,
                    Argument::I64(_) => TType::I64,
                    Argument::Text(_) | Argument::Bytes(_) => TType::String,
                    Argument::Texts(_) | Argument::I32s(_) => TType::List,
                    Argument::Struct(_) => TType::Struct,
                };
                output.write_field_begin(&TFieldIdentifier::new("", kind, id))?;
                write(output, field)?;
            }
            output.write_field_stop()
        }
    }
}

fn read(input: &mut impl TInputProtocol, kind: TType, depth: usize) -> Result<Value> {
    ensure!(depth < MAX_DEPTH, "the reply is nested too deeply");
    Ok(match kind {
        TType::Bool => Value::Integer(input.read_bool()?.into()),
        TType::I08 => Value::Integer(input.read_i8()?.into()),
        TType::I16 => Value::Integer(input.read_i16()?.into()),
        TType::I32 => Value::Integer(input.read_i32()?.into()),
        TType::I64 => Value::Integer(input.read_i64()?),
        TType::Double => Value::Double(input.read_double()?),
        TType::String => String::from_utf8(input.read_bytes()?).map_or_else(
            |error| {
                let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
                Value::Bytes(error.into_bytes(), text)
            },
            Value::Text,
        ),
        TType::Struct => Value::Struct(read_fields(input, depth)?),
        TType::List => {
            let list = input.read_list_begin()?;
            let items = (0..list.size).map(|_| read(input, list.element_type, depth + 1));
            Value::List(items.collect::<Result<_>>()?)
        }
        TType::Map => {
            let map = input.read_map_begin()?;
            let mut entries = BTreeMap::new();
            for _ in 0..map.size {
                let key = read(input, map.key_type.unwrap_or(TType::Stop), depth + 1)?;
                let value = read(input, map.value_type.unwrap_or(TType::Stop), depth + 1)?;
                entries.insert(key.text().to_owned(), value);
            }
            Value::Map(entries)
        }
        other => input.skip(other).map(|()| Value::Other)?,
    })
}

fn read_fields(input: &mut impl TInputProtocol, depth: usize) -> Result<Vec<(i16, Value)>> {
    let mut fields = Vec::new();
    loop {
        let field = input.read_field_begin()?;
        if field.field_type == TType::Stop {
            return Ok(fields);
        }
        let value = read(input, field.field_type, depth + 1)?;
        fields.push((field.id.unwrap_or_default(), value));
    }
}

impl Value {
    pub fn field(&self, id: i16) -> &Value {
        let Self::Struct(fields) = self else {
            return &Self::Other;
        };
        let field = fields.iter().find(|field| field.0 == id);
        field.map_or(&Self::Other, |field| &field.1)
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Bytes(_, text) => text,
            _ => "",
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes, _) => bytes,
            other => other.text().as_bytes(),
        }
    }

    pub fn integer(&self) -> Option<i64> {
        match self {
            Self::Integer(number) => Some(*number),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn texts(&self) -> Vec<&str> {
        self.items().iter().map(Self::text).collect()
    }

    /// A map's text under `key`, unless it is empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        let Self::Map(entries) = self else {
            return None;
        };
        entries.get(key).map(Self::text).filter(|t| !t.is_empty())
    }
}
