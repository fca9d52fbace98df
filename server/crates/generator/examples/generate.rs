//! Writes a generated warehouse to a folder.

use std::env;
use std::error::Error;

use catchment_generator::Warehouse;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (folder, tables, seed) = match arguments.as_slice() {
        [folder, tables] => (folder, tables.parse()?, 1),
        [folder, tables, seed] => (folder, tables.parse()?, seed.parse()?),
        _ => return Err("usage: cargo run --example generate -- FOLDER TABLES [SEED]".into()),
    };
    Ok(Warehouse::new(tables, seed).write_to(folder.as_ref())?)
}
