//! Builds the command for the wheel, as the program that `cargo install` makes.
//!
//! maturin packs a module or a program, but not both. A Python script around the module would not do:
//! the command starts copies of itself, and measures the time and memory of its children.

use std::env::{self, VarError};
use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_FEATURE_WHEEL") == Err(VarError::NotPresent) {
        return Ok(());
    }
    for source in ["src", "data", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed=../{source}");
    }
    let (out, target) = (PathBuf::from(env::var("OUT_DIR")?), env::var("TARGET")?);
    let profile = env::var("PROFILE")?;
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--package", "gridmill", "--bin", "gridmill"])
        .args(["--target", &target])
        .args((profile == "release").then_some("--release"))
        .arg("--target-dir")
        .arg(out.join("target"))
        .status()?;
    if !status.success() {
        return Err("the command did not build".into());
    }
    // An installer puts the files of this folder beside its Python.
    let scripts = out.join(format!("gridmill-{}.data/scripts", env!("CARGO_PKG_VERSION")));
    let built = out.join("target").join(target).join(profile).join("gridmill");
    fs::create_dir_all(&scripts)?;
    fs::copy(built, scripts.join("gridmill"))?;
    Ok(())
}
