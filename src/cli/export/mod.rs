//! `winproof export`: picks the exporter that fits the input and the format.

mod automata;
mod figure;
mod lean;
mod ledger;

use std::path::{Path, PathBuf};

use super::console::Console;

#[derive(clap::Args)]
pub struct Args {
    /// A strategy file (*.strat) or a certificate
    #[arg(value_name = "PATH")]
    input: PathBuf,
    #[command(flatten)]
    format: FormatFlags,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    figure: figure::Args,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct FormatFlags {
    /// A figure as a TikZ picture
    #[arg(long)]
    tikz: bool,
    /// A figure as an SVG image
    #[arg(long)]
    svg: bool,
    /// A LaTeX table of the claims, with their status and certificate digests
    #[arg(long)]
    latex: bool,
    /// A Lean file whose theorem, a certificate's statement, the kernel alone checks
    #[arg(long)]
    lean: bool,
    /// A graph for Graphviz
    #[arg(long)]
    dot: bool,
    /// The obligations of a `proved` certificate, for MONA
    #[arg(long)]
    mona: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Tikz,
    Svg,
    Latex,
    Lean,
    Dot,
    Mona,
}

impl FormatFlags {
    /// The flag that was given, with its name. The group lets exactly one through.
    fn chosen(&self) -> Option<(Format, &'static str)> {
        let flags = [
            (self.tikz, Format::Tikz, "--tikz"),
            (self.svg, Format::Svg, "--svg"),
            (self.latex, Format::Latex, "--latex"),
            (self.lean, Format::Lean, "--lean"),
            (self.dot, Format::Dot, "--dot"),
            (self.mona, Format::Mona, "--mona"),
        ];
        flags.into_iter().find(|flag| flag.0).map(|(_, format, name)| (format, name))
    }
}

#[derive(Clone, Copy)]
enum Input {
    Strategies,
    Certificate,
}

impl Input {
    fn of(path: &Path) -> Input {
        let is_source = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("strat"));
        if is_source || path.is_dir() { Input::Strategies } else { Input::Certificate }
    }
}

pub fn run(args: &Args, console: &mut Console) {
    let Some((format, flag)) = args.format.chosen() else { return };
    let path = args.input.display();
    // An exporter returns the text, or `None` once it has reported why there is none.
    let text: Option<String> = match (Input::of(&args.input), format) {
        (Input::Certificate, Format::Dot) => automata::dot(&args.input, console),
        (Input::Certificate, Format::Mona) => {
            automata::mona(&args.input, args.output.as_deref(), console)
        }
        (Input::Certificate, Format::Lean) => lean::export(&args.input, console),
        (Input::Certificate, _) => {
            return console.error(format!("{flag} needs a .strat file, and {path} is not one"));
        }
        (Input::Strategies, Format::Latex) => ledger::export(&args.input, &args.figure, console),
        (Input::Strategies, _) if matches!(format, Format::Tikz | Format::Svg | Format::Dot) => {
            figure::export(&args.input, &args.figure, console, |figure| match format {
                Format::Tikz => figure.tikz(args.figure.standalone),
                Format::Svg => figure.svg(),
                _ => Some(figure.dot()),
            })
        }
        (Input::Strategies, _) => {
            return console.error(format!("{flag} needs a certificate, and {path} is not one"));
        }
    };
    if let Some(text) = text {
        console.deliver(&text, args.output.as_deref());
    }
}
