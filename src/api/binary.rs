//! The `assemble` and `disassemble` operations. JSON carries a binary as base64.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::lang::{self, Encoding};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AssembleReply {
    binary: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DisassembleReply {
    source: String,
}

pub fn assemble(source: &str) -> Result<AssembleReply> {
    let bytes = lang::assemble(source, &Encoding::default())?;
    Ok(AssembleReply { binary: BASE64_STANDARD.encode(bytes) })
}

pub fn disassemble(binary: &str) -> Result<DisassembleReply> {
    let bad = |error| Error::new("bad-request", format!("`binary` is not base64: {error}"));
    let (source, _) = lang::disassemble(&BASE64_STANDARD.decode(binary).map_err(bad)?)?;
    Ok(DisassembleReply { source })
}
