//! Lists of edges, one to a line, as people type them and as spreadsheets save them.
//!
//! A line is `a b`, `a,b`, `a -> b, c` or `a: b c`. Whatever could be read in two ways is an error.

use logos::{Lexer, Logos};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Graph, Mention, plain_number, span};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::Name;
use crate::syntax::join;

const TAILS: &[&str] = &["from", "source", "src", "tail", "parent"];
const HEADS: &[&str] = &["to", "target", "dst", "dest", "destination", "head", "child"];
/// A heading is looked for in this many rows at the top.
const PREAMBLE: usize = 8;

#[derive(Logos, Clone, Copy, PartialEq, Eq)]
enum Kind {
    #[regex(r"[ \x0b\x0c\u{a0}\u{202f}\u{200b}\u{feff}]+", priority = 9)]
    Space,
    /// NetworkX writes an edge's data in braces.
    #[regex("#|%|//|[{]")]
    Ignored,
    #[regex(r"--?>|→|:")]
    Arrow,
    #[regex(r"[,;\t|]")]
    Separator,
    #[regex(r#"["“”]"#, rest_of_string)]
    Quoted,
    #[regex(r"[-+]?[a-zA-Z0-9_]|[^\x00-\x7f]", rest_of_word, priority = 1)]
    #[regex(r"-?[0-9]+(\.[0-9]*)?[eE][-+][0-9]+")]
    Word,
    /// A word that touches the one before, as in `New-York`. Only a separator can show where it ends.
    Glued,
    /// Anything else, such as a spreadsheet's `#REF!`.
    #[regex("#(N/A|[A-Z/0]+[!?])")]
    Unknown,
}

/// The tokens of a line that has any but separators.
type Row = Vec<(Kind, Name)>;

pub fn parse(text: &str, file: u32) -> Result<Graph, Diagnostic> {
    let mut rows = rows(text, file);
    let has_arrow = |row: &Row| row.iter().any(|(kind, _)| *kind == Kind::Arrow);
    let splits = |row: &Row| !has_arrow(row) && cells(row, true).iter().flatten().count() > 1;
    let delimited = rows.iter().any(splits);
    let heading = heading(&rows, delimited);
    if let Some((index, _)) = heading.filter(|_| delimited) {
        keep_separator_of(index, &mut rows);
    }
    let rows = &rows[heading.map_or(0, |(row, _)| row + 1)..];
    let mut graph = Graph::default();
    for row in rows {
        match heading {
            None if has_arrow(row) => arrows(row, &mut graph)?,
            _ => edge(row, delimited, heading.map(|(_, columns)| columns), &mut graph)?,
        }
    }
    check_for_title(&graph)?;
    check_spelling(&graph)?;
    Ok(graph)
}

fn rows(text: &str, file: u32) -> Vec<Row> {
    let (mut rows, mut offset) = (Vec::new(), 0);
    for line in text.split('\n') {
        let tokens =
            Kind::lexer(line).spanned().map(|(kind, at)| (kind.unwrap_or(Kind::Unknown), at));
        let name = |kind, at: std::ops::Range<usize>| {
            let mut chars = line[at.clone()].chars();
            if kind == Kind::Quoted {
                let _quotes = (chars.next(), chars.next_back());
            }
            let text = plain_number(chars.as_str().replace("\"\"", "\"").trim());
            Name { text, span: span(file, offset + at.start..offset + at.end) }
        };
        let mut row: Row = tokens
            .take_while(|(kind, _)| *kind != Kind::Ignored)
            .filter(|(kind, at)| *kind != Kind::Space && (*kind != Kind::Quoted || at.len() > 2))
            .map(|(kind, at)| (kind, name(kind, at)))
            .collect();
        for at in 1..row.len() {
            let ((before, left), (kind, right)) = (&row[at - 1], &row[at]);
            if matches!(before, Kind::Word | Kind::Glued)
                && *kind == Kind::Word
                && left.span.end == right.span.start
            {
                row[at].0 = Kind::Glued;
            }
        }
        if row.iter().any(|(kind, _)| *kind != Kind::Separator) && !line.starts_with("sep=") {
            rows.push(row);
        }
        offset += line.len() + 1;
    }
    rows
}

/// The cells of a row. Between separators, several words make one name.
fn cells(row: &Row, delimited: bool) -> Vec<Option<Name>> {
    let is_separator = |(kind, _): &(Kind, Name)| *kind == Kind::Separator;
    let cell = |words: &[(Kind, Name)]| {
        let span = join(words.first()?.1.span, words.last()?.1.span);
        let spaced = words
            .iter()
            .flat_map(|(kind, word)| [if *kind == Kind::Glued { "" } else { " " }, &word.text]);
        Some(Name { text: spaced.skip(1).collect(), span })
    };
    if delimited {
        row.split(is_separator).map(cell).collect()
    } else {
        row.chunks(1).filter(|word| !is_separator(&word[0])).map(cell).collect()
    }
}

/// The row that names the columns, and the columns of the tails and the heads.
fn heading(rows: &[Row], delimited: bool) -> Option<(usize, [usize; 2])> {
    rows.iter().take(PREAMBLE).enumerate().find_map(|(index, row)| {
        let cells = cells(row, delimited);
        let column = |titles: &[&str]| {
            let titled = |cell: &Name| titles.contains(&cell.text.to_lowercase().as_str());
            cells.iter().position(|cell| cell.as_ref().is_some_and(titled))
        };
        let columns = [column(TAILS)?, column(HEADS)?];
        let titles = columns.map(|column| cells[column].as_ref().map(|cell| &cell.text));
        let uses = rows.iter().flatten().filter(|(_, word)| titles.contains(&Some(&word.text)));
        let arrow = row.iter().any(|(kind, _)| *kind == Kind::Arrow);
        (uses.count() == 2 && !arrow).then_some((index, columns))
    })
}

/// Only the heading's own separator divides cells: between semicolons, a comma is a decimal point.
fn keep_separator_of(heading: usize, rows: &mut [Row]) {
    let own =
        rows[heading].iter().find(|(kind, _)| *kind == Kind::Separator).map(|it| it.1.text.clone());
    for (kind, word) in rows.iter_mut().flatten() {
        if *kind == Kind::Separator && !word.text.is_empty() && Some(&word.text) != own.as_ref() {
            *kind = Kind::Unknown;
        }
    }
}

/// Reads a row of one edge, or of one vertex. With no `columns` it has nothing else.
fn edge(
    row: &Row,
    delimited: bool,
    columns: Option<[usize; 2]>,
    graph: &mut Graph,
) -> Result<(), Diagnostic> {
    let cells = cells(row, delimited);
    let ends: Vec<&Name> = match columns {
        Some(columns) => columns.iter().filter_map(|&at| cells.get(at)?.as_ref()).collect(),
        None => cells.iter().flatten().collect(),
    };
    let within = |word: &Name| {
        ends.iter().any(|end| (end.span.start..end.span.end).contains(&word.span.start))
    };
    let stray = |(kind, word): &&(Kind, Name)| {
        (matches!(kind, Kind::Unknown | Kind::Arrow) || *kind == Kind::Glued && !delimited)
            && within(word)
    };
    if let Some((_, word)) = row.iter().find(stray) {
        return Err(unexpected(word));
    }
    if let Some(third) = ends.get(2) {
        let hint =
            "write `a: b c` for several moves from `a`, or put `from,to,weight` above the columns";
        return Err(Diagnostic::at(
            third.span,
            "this line has more than the two ends of an edge",
            hint,
        ));
    }
    let is_alone = cells.iter().flatten().count() == 1;
    let tail = columns.map_or(0, |[tail, _]| tail);
    if columns.is_some()
        && ends.len() < 2
        && !(is_alone && cells.get(tail).is_some_and(Option::is_some))
    {
        let hint = "give both ends, or only the first for a vertex with no edge";
        return Err(Diagnostic::at(row[0].1.span, "an end of this edge is missing", hint));
    }
    let is_run = |end: &&&Name| end.text.contains(' ') && end.text.split(' ').all(is_number);
    if let Some(run) = ends.iter().find(is_run) {
        let hint = "use the same separator on every line";
        return Err(Diagnostic::at(run.span, "this cell holds several numbers", hint));
    }
    let ends: Vec<_> = ends.into_iter().map(|end| graph.vertex(end.clone())).collect();
    match ends[..] {
        [tail, head] => graph.connect(&[tail], &[head]),
        _ => Ok(()),
    }
}

/// Reads a row such as `a -> b, c; b -> d`.
fn arrows(row: &Row, graph: &mut Graph) -> Result<(), Diagnostic> {
    for statement in row.split(|(kind, word)| *kind == Kind::Separator && word.text == ";") {
        let mut tails: Vec<Mention> = Vec::new();
        for (index, group) in statement.split(|(kind, _)| *kind == Kind::Arrow).enumerate() {
            let mut heads = Vec::new();
            for (kind, word) in group {
                match kind {
                    Kind::Separator => {}
                    Kind::Unknown | Kind::Glued => return Err(unexpected(word)),
                    _ => heads.push(graph.vertex(word.clone())),
                }
            }
            if index > 0 && tails.len() != 1 {
                let hint = "start each line with one vertex, as in `a -> b, c`; a name with spaces goes in quotes";
                return Err(Diagnostic::at(
                    statement[0].1.span,
                    "an arrow needs one vertex before it",
                    hint,
                ));
            }
            graph.connect(&tails, &heads)?;
            tails = heads;
        }
    }
    Ok(())
}

/// Words above a graph of numbers, with no edge to it, are more likely a title than vertices.
fn check_for_title(graph: &Graph) -> Result<(), Diagnostic> {
    let words = graph.vertices.iter().take_while(|vertex| !is_number(&vertex.text)).count();
    let numbers = &graph.vertices[words..];
    let joined = graph.edges.iter().any(|&(tail, head, _)| (tail < words) != (head < words));
    if words == 0 || numbers.is_empty() || joined || !numbers.iter().all(|it| is_number(&it.text)) {
        return Ok(());
    }
    let hint = "start a title with `#`, and call the columns `from` and `to`; if these are vertices, move them down";
    Err(Diagnostic::at(
        graph.vertices[0].span,
        "this line may be a heading or part of the graph",
        hint,
    ))
}

/// Refuses a marker for a missing number, and two spellings of what is probably one name.
fn check_spelling(graph: &Graph) -> Result<(), Diagnostic> {
    const HINT: &str =
        "correct it; if it is meant, write the graph in DOT, which is read as it stands";
    let has_numbers = graph.vertices.iter().any(|vertex| is_number(&vertex.text));
    let mut spellings = FxHashMap::default();
    for Name { text, span } in graph.vertices.iter().filter(|vertex| !is_number(&vertex.text)) {
        let key = text.nfkc().collect::<String>().trim_end_matches('.').to_lowercase();
        if has_numbers && ["na", "nan", "null", "none", "inf", "infinity"].contains(&key.as_str()) {
            return Err(Diagnostic::at(
                *span,
                format!("`{text}` looks like a missing value"),
                HINT,
            ));
        }
        // Mathematics tells `a` from `A`, and `v1` from `V1`.
        let is_word = key.chars().filter(|c| c.is_alphabetic()).count() > 2;
        if let Some(other) = spellings.insert(key, text).filter(|_| is_word) {
            let message = format!("`{text}` looks like another spelling of `{other}`");
            return Err(Diagnostic::at(*span, message, HINT));
        }
    }
    Ok(())
}

fn is_number(text: &str) -> bool {
    text.parse::<i64>().is_ok()
}

fn unexpected(word: &Name) -> Diagnostic {
    let hint = "a line is `a b`, `a,b` or `a -> b, c`; a name with other characters goes in quotes";
    Diagnostic::at(word.span, format!("unexpected {:?} in a list of edges", word.text), hint)
}

fn rest_of_word(lexer: &mut Lexer<'_, Kind>) {
    let ends =
        |c: char| !(c.is_alphanumeric() || matches!(c, '_' | '.' | '\'' | '\u{300}'..='\u{36f}'));
    lexer.bump(lexer.remainder().find(ends).unwrap_or(lexer.remainder().len()));
}

/// As in CSV, two quotes inside quotes stand for one.
fn rest_of_string(lexer: &mut Lexer<'_, Kind>) -> Option<()> {
    let closers: &[char] = if lexer.slice() == "\"" { &['"'] } else { &['"', '“', '”'] };
    loop {
        let rest = lexer.remainder();
        lexer.bump(rest.ceil_char_boundary(rest.find(closers)? + 1));
        if !lexer.remainder().starts_with('"') {
            return Some(());
        }
        lexer.bump(1);
    }
}
