//! `winproof completions` and `winproof man`, both made from the command line's own definition.

use std::io;
use std::path::{Path, PathBuf};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::console::Console;
use super::files::write_atomically;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell to write them for
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Print the page of this command instead of the main one
    #[arg(value_name = "COMMAND")]
    name: Option<String>,
    /// Write every page into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "name")]
    dir: Option<PathBuf>,
}

pub fn completions(args: &CompletionsArgs, mut command: Command, console: &mut Console) {
    let (name, mut script) = (command.get_name().to_string(), Vec::new());
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    console.deliver(&String::from_utf8_lossy(&script), None);
}

pub fn man(args: &ManArgs, command: Command, console: &mut Console) {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let source = format!("{} {}", command.get_name(), env!("CARGO_PKG_VERSION"));
    let page = |command: &Command| Man::new(command.clone()).source(&source);
    if let Some(folder) = &args.dir {
        let pages = [&command].into_iter().chain(command.get_subcommands()).map(page);
        if let Err(error) = write_all(folder, pages) {
            console.error(format!("cannot write the pages to {}: {error}", folder.display()));
        }
        return;
    }
    let chosen = match &args.name {
        Some(name) => command.find_subcommand(name).ok_or(name),
        None => Ok(&command),
    };
    let mut text = Vec::new();
    match chosen.map(|command| page(command).render(&mut text)) {
        Ok(Ok(())) => console.deliver(&String::from_utf8_lossy(&text), None),
        Ok(Err(error)) => console.error(format!("cannot make the page: {error}")),
        Err(name) => console.error(format!("there is no command `{name}`; --help lists them")),
    }
}

fn write_all(folder: &Path, mut pages: impl Iterator<Item = Man>) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    pages.try_for_each(|page| {
        write_atomically(&folder.join(page.get_filename()), |out| page.render(out))
    })
}
