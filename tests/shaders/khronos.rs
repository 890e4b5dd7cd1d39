//! glslang and SPIRV-Tools, as sources of input and as judges.

use std::path::PathBuf;
use std::{env, fs};

use tempfile::NamedTempFile;

use crate::support::{Verdict, run};

/// `scripts/setup` puts SPIRV-Tools in the cache when it can get a newer one than the system's.
fn locate(tool: &str) -> String {
    let home = || env::home_dir().unwrap_or_default().join(".cache");
    let cache = env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from);
    let path = cache.join("loopscope/spirv/bin").join(tool);
    if path.exists() { path.to_str().unwrap().into() } else { tool.into() }
}

/// A temporary file with no telling extension.
pub struct Scratch(NamedTempFile);

impl Scratch {
    pub fn new(contents: impl AsRef<[u8]>) -> Self {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, contents).unwrap();
        Self(file)
    }

    pub fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    pub fn read(&self) -> Vec<u8> {
        fs::read(self.path()).unwrap()
    }
}

fn convert(tool: &str, input: &[u8], options: &[&str]) -> Verdict<Vec<u8>> {
    let (input, output) = (Scratch::new(input), Scratch::new(""));
    let finished =
        run(&locate(tool), &[options, &[input.path(), "-o", output.path()]].concat(), "");
    let stdout = finished.stdout.clone();
    finished.output().map_err(|why| format!("{tool}: {why}{stdout}"))?;
    Ok(output.read())
}

pub fn compile(glsl: &str, stage: &str, target: &str, options: &[&str]) -> Verdict<Vec<u8>> {
    let options = [&["-V", "-S", stage, "--target-env", target], options].concat();
    convert("glslangValidator", glsl.as_bytes(), &options)
}

pub fn optimize(binary: &[u8], target: &str, option: &str) -> Verdict<Vec<u8>> {
    convert("spirv-opt", binary, &[&format!("--target-env={target}"), option])
}

pub fn assemble(text: &str, target: &str) -> Verdict<Vec<u8>> {
    convert("spirv-as", text.as_bytes(), &["--target-env", target])
}

pub fn disassemble(binary: &[u8], options: &[&str]) -> Verdict<String> {
    Ok(String::from_utf8(convert("spirv-dis", binary, options)?).unwrap())
}

pub fn validate(binary: &[u8], target: &str) -> Verdict {
    let file = Scratch::new(binary);
    let finished = run(&locate("spirv-val"), &["--target-env", target, file.path()], "");
    finished.output().map(drop).map_err(|why| format!("spirv-val: {why}"))
}
