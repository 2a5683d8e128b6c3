//! Prints the entities of a short text: `cargo run --example resolve`.

use triad_resolver::{Error, Resolver};

fn main() -> Result<(), Error> {
    let resolver = Resolver::new()?;
    for entity in resolver
        .resolve("Ilse sold her kayak. Bram thanked her.")?
        .entities()
    {
        let mentions: Vec<_> = entity
            .mentions
            .iter()
            .map(|mention| &mention.text)
            .collect();
        println!("{}: {mentions:?}", entity.name);
    }
    Ok(())
}
