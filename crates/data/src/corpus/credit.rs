//! Who made each known corpus, and which of its texts may be quoted.

use super::gum::Layer;
use crate::Document;

/// Which corpus the files were found to be.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    Gum(Layer),
    LitBank,
    Sample,
    Unknown,
}

impl Origin {
    pub fn credit(self) -> Option<&'static str> {
        match self {
            Self::Gum(Layer::Full) => Some(
                "GUM, by Amir Zeldes and the annotators listed at https://gucorpling.org/gum/; \
                 annotations CC BY 4.0, texts under various licences, some non-commercial",
            ),
            Self::Gum(Layer::OntoGum) => Some(
                "OntoGUM, converted from GUM, by Amir Zeldes and the annotators listed at \
                 https://gucorpling.org/gum/; annotations CC BY 4.0, texts under various \
                 licences, some non-commercial",
            ),
            Self::LitBank => Some(
                "LitBank, by David Bamman and its annotators, https://github.com/dbamman/litbank; \
                 CC BY 4.0",
            ),
            Self::Sample => Some(
                "Triad's sample corpus, written by a language model and model-labelled; \
                 MIT OR Apache-2.0",
            ),
            Self::Unknown => None,
        }
    }

    pub fn quotation(self, document: &Document) -> Option<String> {
        match self {
            Self::Gum(_) => gum_quotation(document),
            Self::LitBank | Self::Sample => {
                Some(format!("{}, from {}", document.id(), self.credit()?))
            }
            Self::Unknown => None,
        }
    }
}

/// GUM's `LICENSE.txt` gives each genre's licence. The rest are share-alike, non-commercial or
/// not listed.
fn gum_quotation(document: &Document) -> Option<String> {
    let licence = match document.genre()? {
        "news" | "interview" => "CC BY 2.5",
        "academic" | "court" => "CC BY 4.0",
        _ => return None,
    };
    let provenance = &document.provenance;
    let title = provenance.title.as_deref().unwrap_or(document.id());
    let author = provenance
        .author
        .as_ref()
        .map(|author| format!(" by {author}"));
    let url = provenance.url.as_ref().map(|url| format!(" ({url})"));
    let (author, url) = (author.unwrap_or_default(), url.unwrap_or_default());
    Some(format!(
        "\"{title}\"{author}{url}, {licence}; annotations from GUM, CC BY 4.0"
    ))
}
