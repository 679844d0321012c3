//! Gathers the message files, and declares each message so that the compiler checks `say!`.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};

fn main() -> Result<(), Box<dyn Error>> {
    // `sqlx::migrate!` does not notice a new file by itself.
    println!("cargo:rerun-if-changed=migrations");
    // Nor do the query macros notice these.
    println!("cargo:rerun-if-changed=sqlx.toml");
    println!("cargo:rerun-if-env-changed=PRETIX_MCP_SCHEMA");
    println!("cargo:rerun-if-changed=messages");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for folder in fs::read_dir("messages")? {
        let (folder, mut all) = (folder?, String::new());
        let files = fs::read_dir(folder.path())?.map(|file| Ok(file?.path()));
        for file in files.collect::<std::io::Result<BTreeSet<_>>>()? {
            all += &(fs::read_to_string(file)? + "\n");
        }
        let declared = declarations(&all)?;
        fs::write(out.join(folder.file_name()).with_extension("rs"), declared)?;
        fs::write(out.join(folder.file_name()).with_extension("ftl"), all)?;
    }
    Ok(())
}

/// One line a message: a struct of its name, with a field for each of its variables.
fn declarations(source: &str) -> Result<String, Box<dyn Error>> {
    let resource = fluent_syntax::parser::parse(source).map_err(|(_, errors)| {
        let places = errors.into_iter().filter_map(|error| source.get(error.slice?));
        format!("These messages are not valid Fluent:\n{}", String::from_iter(places))
    })?;
    let mut code = String::new();
    for entry in &resource.body {
        if let Entry::Message(message) = entry {
            let names = BTreeSet::from_iter(message.value.iter().flat_map(variables));
            let fields = String::from_iter(names.iter().map(|name| format!(" pub {name}: (),")));
            writeln!(code, "pub struct {} {{{fields} }}", message.id.name)?;
        }
    }
    Ok(code)
}

fn variables<'a>(pattern: &Pattern<&'a str>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let (Expression::Inline(inline) | Expression::Select { selector: inline, .. }) = expression;
        if let InlineExpression::VariableReference { id } = inline {
            names.push(id.name);
        }
        if let Expression::Select { variants, .. } = expression {
            names.extend(variants.iter().flat_map(|variant| variables(&variant.value)));
        }
    }
    names
}
