//! `gridmill completions` and `gridmill man`, both made from the arguments' definition.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::failure::Failure;
use crate::io::output::Output;

pub(super) fn completions(shell: Shell, mut command: Command) -> Result<ExitCode, Failure> {
    // The generator panics if its writer fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "gridmill", &mut script);
    print(Ok(script))
}

pub(super) fn man(command: Command) -> Result<ExitCode, Failure> {
    print(page(command))
}

/// One page for all commands, so that `man -l` shows everything.
fn page(command: Command) -> io::Result<Vec<u8>> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let (mut page, man) = (Vec::new(), Man::new(command.clone()));
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    for subcommand in command.get_subcommands() {
        let (mut text, mut heading) = (Vec::new(), Roff::new());
        let man = Man::new(subcommand.clone());
        man.render_synopsis_section(&mut text)?;
        man.render_description_section(&mut text)?;
        man.render_options_section(&mut text)?;
        heading
            .control("SH", [format!("GRIDMILL {}", subcommand.get_name().to_uppercase()).as_str()]);
        heading.to_writer(&mut page)?;
        // A command's sections are subsections here.
        page.extend(String::from_utf8_lossy(&text).replace("\n.SH", "\n.SS").bytes());
        let mut examples = Roff::new();
        examples.control("PP", []).control("nf", []);
        for (index, line) in subcommand
            .get_after_help()
            .map(ToString::to_string)
            .unwrap_or_default()
            .lines()
            .enumerate()
        {
            examples.text([if index == 0 { bold(line) } else { roman(line) }]);
        }
        examples.control("fi", []).to_writer(&mut page)?;
    }
    Ok(page)
}

fn print(text: io::Result<Vec<u8>>) -> Result<ExitCode, Failure> {
    text.and_then(|text| Output::stdout()?.write_all(&text)).map_err(Failure::writing)?;
    Ok(ExitCode::SUCCESS)
}
