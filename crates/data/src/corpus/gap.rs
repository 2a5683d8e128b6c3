//! GAP: snippets of Wikipedia, each with a pronoun and two names that it may refer to.

use std::collections::HashSet;
use std::path::Path;

use super::locations::Pin;
use super::{Locations, Split};
use crate::english::Gender;
use crate::error::ContentError;
use crate::formats::numbered_lines;
use crate::io::text;
use crate::split::BySplit;
use crate::{Document, Entity, Error, LayoutCause, Span};

const FILES: [&str; 2] = ["gap-development.tsv", "gap-validation.tsv"];
const HEADER: &str =
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL";
/// One snippet of the development file in this many is held out.
const HELD_OUT: usize = 8;

/// The benchmark of Webster, Recasens, Axelrod and Baldridge (TACL 2018).
///
/// It is no [`Corpus`](super::Corpus), since it leaves most mentions unmarked.
#[derive(Clone, Debug)]
pub struct Gap(BySplit<Vec<Snippet>>);

/// One of [`Gap`]'s texts, and the two questions about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snippet {
    /// Split as raw text is. Its only mentions are the pronoun and the names, each with any
    /// possessive ending.
    pub document: Document,
    /// The pronoun that is asked about.
    pub pronoun: Span,
    /// Whether that is `she`, `her` or `hers`.
    pub is_feminine: bool,
    /// Each name, and whether the pronoun refers to it.
    pub names: [(Span, bool); 2],
    page: String,
}

fn pin() -> Pin {
    Pin {
        owner: "google-research-datasets",
        name: "gap-coreference",
        commit: "83135f26025cdd705c04f77e940d0c9201116b80",
        marker_folder: "",
        paths: FILES.map(String::from).into(),
        checksum: "ea83be75fb26ed2685b5c294f4084216064b7d8a68d6db648774ddb6bf43f698",
        former: None,
    }
}

impl Gap {
    /// One line on who made it, and its licence.
    pub const CREDIT: &str = "GAP, by Kellie Webster, Marta Recasens, Vera Axelrod, Jason \
        Baldridge and their annotators, https://github.com/google-research-datasets/gap-coreference; \
        Apache-2.0, with texts from Wikipedia";

    /// Finds and reads it, downloading it if need be and if `locations` allows.
    pub fn load(locations: &Locations) -> Result<Self, Error> {
        let folder = locations.find("gap", &pin())?;
        let [development, validation] = FILES.map(|name| read(&folder.join(name)));
        let numbered = development?.into_iter().zip(1..);
        let (held, train): (Vec<_>, Vec<_>) =
            numbered.partition(|(_, number)| number % HELD_OUT == 0);
        let pages = HashSet::<_>::from_iter(train.iter().map(|(snippet, _)| snippet.page.clone()));
        let mut splits = BySplit::<Vec<Snippet>>::default();
        splits[Split::Train].extend(train.into_iter().map(|(snippet, _)| snippet));
        splits[Split::Dev].extend(held.into_iter().map(|(snippet, _)| snippet));
        splits[Split::Dev].retain(|snippet| !pages.contains(&snippet.page));
        splits[Split::Test] = validation?;
        match Split::ALL
            .into_iter()
            .find(|&split| splits[split].is_empty())
        {
            Some(split) => Err(Error::layout(&folder, LayoutCause::EmptySplit(split))),
            None => Ok(Self(splits)),
        }
    }

    /// Train is GAP's development file, less every eighth snippet. Dev is those of them whose
    /// page is not in train. Test is its validation file.
    pub fn split(&self, split: Split) -> &[Snippet] {
        &self.0[split]
    }
}

fn read(path: &Path) -> Result<Vec<Snippet>, Error> {
    let error = |line, cause: String| ContentError::malformed(line, cause).in_file(path.display());
    let content = text::read_text(path)?;
    let mut lines = numbered_lines(&content).filter(|(_, line)| !line.trim().is_empty());
    match lines.next() {
        Some((_, header)) if header.trim_end() == HEADER => {}
        other => {
            let line = other.map_or(1, |(line, _)| line);
            return Err(error(line, "this is not the header of a GAP file".into()));
        }
    }
    (lines.map(|(line, row)| snippet(row).map_err(|cause| error(line, cause)))).collect()
}

fn snippet(row: &str) -> Result<Snippet, String> {
    let cells = Vec::from_iter(row.trim_end().split('\t'));
    let [id, text, pronoun, at, a, a_at, is_a, b, b_at, is_b, page] = cells[..] else {
        return Err(format!(
            "a row has 11 columns, and this has {}",
            cells.len()
        ));
    };
    let mut document = Document::from_text(id, text);
    let place = |words: &str, offset: &str| {
        let start = (offset.parse().ok()).and_then(|count| text.char_indices().nth(count));
        let start = start.filter(|&(start, _)| text[start..].starts_with(words));
        let span = start.and_then(|(at, _)| document.layout().touched(&(at..at + words.len())));
        span.ok_or_else(|| format!("the text does not have `{words}` at the offset {offset}"))
    };
    let name = |words, offset, answer: &str| match answer.to_ascii_lowercase().parse() {
        Ok(corefers) => Ok((place(words, offset)?, corefers)),
        Err(_) => Err(format!("`{answer}` is neither TRUE nor FALSE")),
    };
    let (span, names) = (
        place(pronoun, at)?,
        [name(a, a_at, is_a)?, name(b, b_at, is_b)?],
    );

    let mut entities = vec![vec![span.into()]];
    for (name, corefers) in names {
        let next = document.words().get(name.end());
        let ending = usize::from(next.is_some_and(|word| word == "'s"));
        let mention = Span::new(name.start(), name.end() + ending).into();
        match corefers {
            true => entities[0].push(mention),
            false => entities.push(vec![mention]),
        }
    }
    document.entities = entities.into_iter().map(Entity::new).collect();
    Ok(Snippet {
        document,
        pronoun: span,
        is_feminine: Gender::of_pronoun(pronoun) == Some(Gender::Feminine),
        names,
        page: page.into(),
    })
}
