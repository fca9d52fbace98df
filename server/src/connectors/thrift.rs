//! Thrift calls with the binary protocol, on values that are addressed by field number.
//!
//! The few calls that we make need no generated code, and read the replies of every version.

use std::collections::BTreeMap;
use std::io::{BufReader, BufWriter};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use thrift::protocol::{
    TBinaryInputProtocol, TBinaryOutputProtocol, TFieldIdentifier, TInputProtocol, TListIdentifier,
    TMessageIdentifier, TMessageType, TOutputProtocol, TType,
};

use super::CONNECT_TIMEOUT;

const MAX_DEPTH: usize = 32;

/// A value to send.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    I16(i16),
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
    Text(String),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
    Struct(Vec<(i16, Value)>),
}

/// An exception that the method declares. The connection can still be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Declared(String);

pub struct Client {
    input: TBinaryInputProtocol<BufReader<TcpStream>>,
    output: TBinaryOutputProtocol<BufWriter<TcpStream>>,
}

impl Client {
    /// `patience` is how long the server may stay silent.
    pub fn connect(authority: &str, patience: Duration) -> Result<Self> {
        let mut attempt = Err(anyhow!("it has no address"));
        for address in authority.to_socket_addrs()? {
            attempt =
                attempt.or_else(|_| Ok(TcpStream::connect_timeout(&address, CONNECT_TIMEOUT)?));
        }
        let stream = attempt?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(patience))?;
        stream.set_write_timeout(Some(patience))?;
        Ok(Self {
            input: TBinaryInputProtocol::new(BufReader::new(stream.try_clone()?), true),
            output: TBinaryOutputProtocol::new(BufWriter::new(stream), true),
        })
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
        Argument::I16(number) => output.write_i16(number),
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
                    Argument::I16(_) => TType::I16,
                    Argument::Text(_) => TType::String,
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
        TType::String => Value::Text(String::from_utf8_lossy(&input.read_bytes()?).into_owned()),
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
            Self::Text(text) => text,
            _ => "",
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
