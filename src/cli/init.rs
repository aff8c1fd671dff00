//! `winproof init`.

use std::path::PathBuf;

use super::console::Console;
use super::files::write_new;

const EXAMPLE: &str = include_str!("example.strat");

#[derive(clap::Args)]
pub struct Args {
    /// The folder to start; it is made if it is missing
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &Args, console: &mut Console) {
    let path = args.folder.join("example.strat");
    if write_new(&[(path.clone(), EXAMPLE.as_bytes())], console) {
        let path = path.display();
        console.print(&format!(
            "wrote {path}; next:\n  winproof verify {path} --certs certs\n  winproof check certs\n"
        ));
    }
}
